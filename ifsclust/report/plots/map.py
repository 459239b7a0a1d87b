"""The map: items and centers on chosen criteria, or on the principal components."""

from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import InputError, counted
from ifsclust.report.names import shortened
from ifsclust.report.plots.classes import class_axes, defining, draw_thresholds
from ifsclust.report.plots.data import Coordinate, Result, Scene, at_most
from ifsclust.report.plots.style import (
    FAINT,
    INK,
    SMALL,
    caption,
    footnote,
    group_color,
    group_marker,
    ink_on,
    name_ticks,
    set_height,
    styled,
    width_of,
)
from ifsclust.text.labels import Cols
from ifsclust.values import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ifsclust.report.plots.labels import Labels

_NAMED_ITEMS = 60
_NAMED_GROUPS = 100
_MOST_TICKS = 12
# Beyond this, an SVG or PDF file holds the dots as one image.
_VECTOR_DOTS = 500


def plot_map(
    result: Result, criteria: Cols = (), *, dimensions: int | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Items as dots and centers as rings, in their groups' colors.

    Args:
        result: A Grouping or a Partition.
        criteria: Up to three, as names or positions from 1. Without any, the axes are the
            principal components of the space in which the items were grouped.
        dimensions: 2 or 3. By default 3 for three criteria or for 3D axes.
        ax: Axes to draw on; for 3D, made with projection="3d".
    """
    scene = Scene.of(result)
    chosen = scene.find(criteria)
    if dimensions is None:
        dimensions = 3 if len(chosen) == 3 or getattr(ax, "name", "") == "3d" else 2
    check_map(chosen, dimensions)
    chosen, coordinates = map_axes(scene, chosen, dimensions)
    ax = styled(ax, 5.6 if dimensions == 3 else 4.8, dimensions)
    items = np.column_stack([coordinate.items for coordinate in coordinates])
    draw_groups(
        ax, scene, items, np.column_stack([coordinate.centers for coordinate in coordinates])
    )
    caption(ax, *(coordinate.label for coordinate in coordinates))
    for name, coordinate in zip("xyz", coordinates, strict=False):
        places = range(0, len(coordinate.ticks), 1 + len(coordinate.ticks) // (_MOST_TICKS + 1))
        if coordinate.ticks:
            words = [shortened(coordinate.ticks[at], 12) for at in places]
            slanted: dict[str, Any] = {"rotation": 30, "ha": "right"}
            crowded = name == "x" and len(words) > 5
            name_ticks(getattr(ax, f"{name}axis"), places, words, **(slanted if crowded else {}))
    if dimensions == 3:
        _frame_box(ax, to_scale=not chosen)
    elif chosen or defining(scene, chosen):
        draw_thresholds(ax, scene, chosen, coordinates)
        ax.margins(0.1)
        ax.grid(color=FAINT, linewidth=0.5)
        if len(chosen or defining(scene, chosen)) == 1:
            ax.set_ylim(len(scene.groups) - 0.4, -0.6 + min(scene.labels.min(), 0))
    else:
        _frame_plane(ax)
    return ax


def map_axes(
    scene: Scene, chosen: list[int], dimensions: int
) -> tuple[list[int], list[Coordinate]]:
    """The criteria on the axes (none for principal components), and the positions on each."""
    coordinates = [] if chosen or dimensions == 3 else class_axes(scene)
    if not (chosen or coordinates) and _shows_as_it_is(scene, dimensions):
        chosen = list(range(len(scene.criteria)))
    coordinates = (
        coordinates or [scene.coordinate(j) for j in chosen] or _components(scene, dimensions)
    )
    if len(coordinates) == 1:
        coordinates.append(
            Coordinate("", 1.0 * scene.labels, np.arange(scene.partition.c) * 1.0, scene.groups)
        )
    return chosen, [_spread_out(coordinate, seed) for seed, coordinate in enumerate(coordinates)]


def check_map(chosen: list[int], dimensions: int) -> None:
    if dimensions not in (2, 3):
        raise InputError(f"dimensions must be 2 or 3; got {dimensions!r}.")
    at_most(chosen, 3, "map")
    if chosen and max(len(chosen), 2) != dimensions:
        got = counted(len(chosen), "criterion", "criteria")
        raise InputError(f"A {dimensions}D map takes {dimensions} criteria or none; got {got}.")


def draw_groups(ax: "Axes", scene: Scene, items: Floats, centers: Floats) -> "Labels":
    """Draw (n, 2 or 3) items and (c, 2 or 3) centers, and name as many as there is room for."""
    from ifsclust.report.plots.labels import Labels

    known = np.isfinite(items).all(axis=1)
    few, flat = len(items) <= _NAMED_ITEMS, items.shape[1] == 2
    style: dict[str, Any] = {
        "alpha": 0.95 if few else 0.65,
        "linewidths": 0.5 if few else 0,
        "edgecolors": "white",
        "rasterized": flat and len(items) > _VECTOR_DOTS,
        **({} if flat else {"depthshade": False}),
    }
    area = float(np.clip(360 / np.sqrt(len(items)), 7, 56))
    # Small groups go on top.
    groups, sizes = np.unique(scene.labels[known], return_counts=True)
    for k in groups[np.argsort(-sizes, kind="stable")]:
        members = items[known & (scene.labels == k)]
        name = scene.groups[k] if k >= 0 else "no group"
        style |= {"s": area, "color": group_color(k), "marker": group_marker(k), "label": name}
        ax.scatter(*members.T, **style)
        if few and k >= 0:
            hub = np.broadcast_to(centers[k], members.shape)
            spokes = np.stack([members, hub], axis=1).reshape(-1, items.shape[1])
            ax.plot(*spokes.T, color=group_color(k), alpha=0.25, linewidth=0.8, zorder=0.9)
    colors = [group_color(k) for k in range(len(centers))]
    ring = 190 if len(centers) <= 12 else 70
    rings: dict[str, Any] = {"s": ring, "facecolors": "none", "linewidths": 1.2, "zorder": 3}
    if flat:
        ax.scatter(*centers.T, edgecolors=colors if few else INK, **rings)
    else:
        ax.plot(*centers.T, "o", markersize=np.sqrt(ring), mfc="none", mec=INK, zorder=999)

    labels = Labels(ax, items[known], np.sqrt(area) / 2)
    labels.avoid(centers, np.sqrt(ring) / 2)
    for k, color in enumerate(colors[:_NAMED_GROUPS]):
        labels.add(
            [scene.groups[k]],
            centers[k : k + 1],
            gap=np.sqrt(ring) / 2 + 1,
            may_cover=True,
            color=ink_on(color),
            fontsize=SMALL if len(centers) <= 12 else SMALL - 2,
            fontweight="bold",
            bbox={"boxstyle": "round,pad=0.2", "facecolor": color, "ec": "white", "lw": 0.6},
        )
    if few:
        labels.add(scene.names(scene.rows), items, gap=np.sqrt(area) / 2 + 2)
    missing = int((~known).sum())
    blank = f"Not shown: {counted(missing, 'item')} with a blank" if missing else ""
    crosses = "A gray cross is in no group" if (groups < 0).any() else ""
    footnote(ax, "\n".join(filter(None, [scene.sampling, blank, crosses])))
    return labels


def _frame_plane(ax: "Axes") -> None:
    """Draw both components to one scale. They get no ticks, as they have no familiar unit."""
    ax.margins(0.1)
    ax.set(xticks=[], yticks=[])
    ax.set_aspect("equal", adjustable="datalim")
    ax.spines[:].set_visible(True)
    across, up = ax.dataLim.size
    shape = up / across if across else 0
    set_height(ax, float(np.clip(0.8 + 1.1 * shape * width_of(ax), 3.4, 5.4)))


def _frame_box(ax: Any, to_scale: bool) -> None:
    ax.locator_params(nbins=4)
    ax.margins(0.1)
    if not to_scale:
        ax.set_box_aspect(None, zoom=0.92)
        return
    reach = np.ptp([ax.get_xlim(), ax.get_ylim(), ax.get_zlim()], axis=1)
    ax.set_box_aspect(np.maximum(reach, 0.5 * reach.max()))
    ax.tick_params(colors="none")
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_major_formatter("")
        axis.labelpad = -10


def _shows_as_it_is(scene: Scene, dimensions: int) -> bool:
    """Whether the criteria themselves fit on the axes, with nothing lost."""
    counts = (1, 2) if dimensions == 2 else (3,)
    return len(scene.criteria) in counts and all(each.kind == "number" for each in scene.criteria)


def _spread_out(coordinate: Coordinate, seed: int) -> Coordinate:
    """Add jitter along an axis of words, where equal items would otherwise hide each other."""
    if not coordinate.ticks:
        return coordinate
    spread = np.random.default_rng(seed).uniform(-0.25, 0.25, len(coordinate.items))
    return attrs.evolve(coordinate, items=coordinate.items + spread)


def _components(scene: Scene, count: int) -> list[Coordinate]:
    space = scene.partition.data.space
    middle = scene.points.mean(axis=0)
    points = (scene.points - middle) * (space.shares > 0)
    _, spreads, found = np.linalg.svd(points, full_matrices=False)
    directions, shares = np.zeros((count, points.shape[1])), np.zeros(count)
    real = int((spreads[:count] > 1e-7 * spreads[0]).sum())
    directions[:real], shares[:real] = found[:real], spreads[:real] ** 2 / (spreads**2).sum()
    blank = np.isnan(scene.partition.memberships[scene.rows, 0])
    coordinates = []
    for number, (direction, share) in enumerate(zip(directions, shares, strict=True), start=1):
        direction = direction * np.sign(direction[np.abs(direction).round(9).argmax()])
        loads = np.add.reduceat(direction**2, space.layout.starts)
        leading = [j for j in np.argsort(-loads)[:2] if loads[j] > max(0.4 * loads.max(), 0.08)]
        places = np.where(blank, np.nan, points @ direction)
        label = f"Component {number} ({share:.0%})"
        if count == 2:
            label = f"Component {number}, {share:.0%} of the spread"
            if rising := [_rising(scene, j, places) for j in leading]:
                label = f"{', '.join(rising)} →\n{label}"
        coordinates.append(
            Coordinate(label, places, (scene.partition.prototypes.centers - middle) @ direction)
        )
    return coordinates


def _rising(scene: Scene, j: int, places: Floats) -> str:
    """How a criterion changes along a component, as in "lower price"."""
    criterion, values = scene.criteria[j], scene.coordinate(j).items
    name, known = shortened(criterion.name, 16), np.isfinite(values + places)
    kind = kind_of(criterion)
    if not (kind.ordered and known.any()):
        return name
    up = np.sign(values[known] - values[known].mean()) @ (places[known] - places[known].mean()) > 0
    ticks = kind.axis[1]
    return f"{name}: {ticks[int(up)]}" if ticks else f"{kind.toward(bool(up))} {name}"
