"""Bar charts: the items' memberships, and the criteria's weights."""

from typing import TYPE_CHECKING

import numpy as np

from ifsclust.algebra import Weights
from ifsclust.errors import InputError
from ifsclust.report.names import shortened
from ifsclust.report.plots.data import Result, Scene, partition_of
from ifsclust.report.plots.style import (
    FAINT,
    MUTED,
    SMALL,
    caption,
    footnote,
    group_color,
    height_for,
    ink_on,
    legend,
    name_rows,
    name_ticks,
    styled,
    width_of,
)
from ifsclust.values import Floats, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED_ITEMS = 40
_COLUMNS = 1500
_KEYED_GROUPS = 10
_MOST_WEIGHTS = 25


def plot_memberships(result: Result, *, ax: "Axes | None" = None) -> "Axes":
    """Each item's memberships, stacked; by group, and the surest first.

    Up to 40 items get a named bar each. More become thin columns, from a sample of 1,500.
    """
    scene = Scene.of(result, _COLUMNS)
    rows = by_membership(scene)
    grades = np.nan_to_num(scene.partition.memberships[rows])
    if len(rows) <= _NAMED_ITEMS:
        ax = styled(ax, height_for(len(rows)))
        _bars(ax, scene, rows, grades)
    else:
        ax = styled(ax, 3.2)
        _columns(ax, scene, scene.partition.labels[rows], grades)
    return ax


def by_membership(scene: Scene) -> Ints:
    """The scene's rows by group, each group's surest first, and those of no group last."""
    own = np.nan_to_num(scene.partition.memberships[scene.rows, scene.labels])
    return scene.rows[np.lexsort([-own, scene.labels, scene.labels < 0])]


def plot_weights(result: Result | Weights, *, ax: "Axes | None" = None) -> "Axes":
    """The weights of the criteria, up to the 25 largest."""
    weights = result if isinstance(result, Weights) else partition_of(result).weights
    if weights is None:
        raise InputError("This partition used no weights. Run it with weights='entropy'.")
    order = np.argsort(-weights.values.round(12), kind="stable")[:_MOST_WEIGHTS]
    ax = styled(ax, height_for(len(order)))
    bars = ax.barh(
        range(len(order)), weights.values[order], height=min(0.62, 0.25 * len(order)), color=MUTED
    )
    ax.bar_label(bars, fmt="{:.3g}", padding=3, color=MUTED, fontsize=SMALL - 1)
    name_rows(ax, [weights.names[j] if weights.names else f"column {j + 1}" for j in order])
    ax.set_xlim(0, 1.15 * weights.values.max())
    caption(ax, "weight")
    if len(order) < len(weights):
        footnote(ax, f"The largest {len(order)} of {len(weights):,} weights")
    return ax


def _bars(ax: "Axes", scene: Scene, rows: Ints, grades: Floats) -> None:
    starts, widest = grades.cumsum(axis=1) - grades, max(1.0, grades.sum(axis=1).max())
    keyed, handles = len(scene.groups) <= _KEYED_GROUPS, []
    for k, name in enumerate(scene.groups):
        color = group_color(k)
        bars = ax.barh(range(len(rows)), grades[:, k], 0.78, starts[:, k], color=color)
        handles.append(bars)
        for row in np.flatnonzero(grades[:, k] > 0.13 * widest).tolist():
            middle, text = starts[row, k] + grades[row, k] / 2, f"{name} {grades[row, k]:.2f}"
            ax.text(middle, row, text, ha="center", va="center", color=ink_on(color), fontsize=7)
    named = zip(scene.names(rows), scene.partition.labels[rows], strict=True)
    name_rows(ax, [name if k >= 0 else f"{shortened(name, 15)} (no group)" for name, k in named])
    ax.set_xlim(0, widest)
    caption(ax, "membership")
    if keyed:
        legend(ax, handles, scene.groups)


def _columns(ax: "Axes", scene: Scene, labels: Ints, grades: Floats) -> None:
    from matplotlib.colors import to_rgb

    # The columns are drawn as one image, which is fast for any number of groups. Each item's own
    # group is at the foot of its column.
    count, c = grades.shape
    order = np.argsort(np.arange(c) != labels[:, None], axis=1, kind="stable")
    tops = np.take_along_axis(grades, order, axis=1).cumsum(axis=1)
    tallest = max(1.0, tops.max())
    heights = (np.arange(200) + 0.5) / 200 * tallest
    layers = np.array([(tops <= height).sum(axis=1) for height in heights])
    groups = np.column_stack([order, np.full(count, c)])[np.arange(count), layers]
    if c > _KEYED_GROUPS:  # The colors would repeat, so an item's other groups are all gray.
        groups[(layers > 0) & (groups < c)] = -1
    palette = np.array([*(to_rgb(group_color(k)) for k in range(c)), (1, 1, 1), to_rgb(FAINT)])
    box = (0, count, 0, tallest)
    ax.imshow(palette[groups], origin="lower", extent=box, aspect="auto", interpolation="nearest")
    edges = np.flatnonzero(np.diff(labels, prepend=-2, append=-2))
    ax.vlines(edges[1:-1], 0, tallest, color="white", linewidth=1.2 if c <= 20 else 0.3)
    places, names, room = [-np.inf], [""], count * 0.4 / width_of(ax)
    for middle, k in zip((edges[:-1] + edges[1:]) / 2, labels[edges[:-1]], strict=True):
        if middle - places[-1] >= room:
            places.append(middle)
            names.append(scene.groups[k] if k >= 0 else "none")
    name_ticks(ax.xaxis, places[1:], names[1:])
    caption(ax, "items by group, the surest first", "membership")
    footnote(ax, scene.sampling)
