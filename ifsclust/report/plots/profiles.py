"""Where each group's members lie on each criterion, between the low and the high items."""

from typing import TYPE_CHECKING

import attrs
import numpy as np

from ifsclust.criteria.kinds import kind_of
from ifsclust.report.names import shortened
from ifsclust.report.plots.data import Result, Scene
from ifsclust.report.plots.heatmap import heat_map
from ifsclust.report.plots.style import (
    FAINT,
    MUTED,
    SMALL,
    caption,
    footnote,
    group_color,
    group_marker,
    height_for,
    legend,
    literal,
    name_rows,
    name_ticks,
    styled,
)
from ifsclust.text.labels import Cols
from ifsclust.values import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CRITERIA = 16
_MOST_DOTS = 8


@attrs.frozen(eq=False)
class Profile:
    """The groups on one criterion.

    Attributes:
        name: The criterion, and for a category the level that is shown.
        places: (c,) each center from 0 at the low end to 1 at the high end, or NaN.
        words: Each center as a reader would say it.
        ends: The same for the low and the high end.
    """

    name: str
    places: Floats
    words: tuple[str, ...]
    ends: tuple[str, str]


def profile(scene: Scene, j: int) -> Profile:
    criterion, cells, centers = scene.criteria[j], scene.cells(j), scene.figures(j)
    kind = kind_of(criterion)
    if not kind.ordered:
        level = int(np.ptp(np.nan_to_num(centers), axis=0).argmax())
        shares = centers[:, level]
        words = tuple("blank" if np.isnan(share) else f"{share:.0%}" for share in shares)
        return Profile(
            f"{criterion.name}: {criterion.levels[level]}", shares, words, ("0%", "100%")
        )
    coordinate = scene.coordinate(j, centers)
    # The lowest and highest 1% are left off, so that an outlier does not flatten the rest.
    order = np.argsort(coordinate.items)[: np.isfinite(coordinate.items).sum()]
    trim = len(order) // 100 if not coordinate.ticks else 0
    kept = order[trim : len(order) - trim]
    numbers = np.concatenate([coordinate.items[kept], coordinate.centers])
    values = np.concatenate([cells[kept], centers])
    low = np.where(np.isnan(numbers), np.inf, numbers).argmin()
    high = np.where(np.isnan(numbers), -np.inf, numbers).argmax()
    span = numbers[high] - numbers[low]
    flat = not span > 1e-12 * np.abs(numbers[[low, high]]).max()
    places = 0 * coordinate.centers + 0.5 if flat else (coordinate.centers - numbers[low]) / span
    (least,), (greatest,) = kind.say(values[low]), kind.say(values[high])
    return Profile(
        criterion.name, places, tuple(kind.say(each)[0] for each in centers), (least, greatest)
    )


def plot_profiles(result: Result, criteria: Cols = (), *, ax: "Axes | None" = None) -> "Axes":
    """Each group's mean on the given criteria, or on the 16 that set the groups apart most.

    Up to eight groups are dots on a line from low to high; more are a heat map.
    """
    scene = Scene.of(result)
    chosen = scene.find(criteria)
    profiles = [profile(scene, j) for j in chosen or scene.leading(_MOST_CRITERIA)]
    places = np.array([each.places for each in profiles])
    names = [each.name for each in profiles]
    ax = styled(ax, max(height_for(len(profiles)) * 1.25, 3))
    if len(scene.groups) > _MOST_DOTS:
        heat_map(ax, places, names, scene.groups, "0 low, 1 high", (0, 1))
    else:
        _dots(ax, profiles, places)
        legend(ax, ax.lines[-len(scene.groups) :], scene.groups)
    if not chosen and len(profiles) < len(scene.criteria):
        footnote(ax, f"The {len(profiles)} of {len(scene.criteria):,} criteria that differ most")
    return ax


def _dots(ax: "Axes", profiles: list[Profile], places: Floats) -> None:
    rows, count = np.arange(len(profiles)), places.shape[1]
    ax.hlines(rows, 0, 1, color=FAINT, linewidth=2, zorder=1)
    # Markers that would hide each other are moved a little above or below the line.
    near = np.abs(places[:, :, None] - places[:, None]) < 0.035
    crowd, before = near.sum(axis=2), np.tril(near, -1).sum(axis=2)
    steps = (before - (crowd - 1) / 2) * min(0.3, 0.08 * len(rows)) / np.maximum(crowd / 2.5, 1)
    for k in range(count):
        marker, color = group_marker(k), group_color(k)
        ax.plot(places[:, k], rows + steps[:, k], marker, color=color, ms=8, mec="white")
    for row, each in enumerate(profiles):
        for x, side, word in zip((-0.03, 1.03), ("right", "left"), each.ends, strict=True):
            text = shortened(word, 14)
            literal(ax.text(x, row, text, ha=side, va="center", color=MUTED, fontsize=SMALL - 1))
    longest = max(len(shortened(word, 14)) for each in profiles for word in each.ends)
    margin = 0.06 + 0.028 * longest
    ax.set_xlim(-margin, 1 + margin)
    name_rows(ax, [each.name for each in profiles])
    name_ticks(ax.xaxis, [0, 1], ["low", "high"])
    ax.spines[["left", "bottom"]].set_visible(False)
    caption(ax, "each group's mean or median, within the items' range")
