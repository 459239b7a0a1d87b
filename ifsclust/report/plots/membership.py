"""Plots of membership functions, and of IF numbers in the triangle mu + nu <= 1."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra import IFN, FuzzySet, IFMatrix, IFSet
from ifsclust.algebra.sets import Membership
from ifsclust.algebra.validation import as_floats
from ifsclust.clustering.partition import Partition
from ifsclust.criteria.criterion import Criterion
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import InputError
from ifsclust.report.names import shortened
from ifsclust.report.plots.data import Result, Scene, at_most
from ifsclust.report.plots.map import draw_groups
from ifsclust.report.plots.style import (
    FAINT,
    MUTED,
    SMALL,
    WASH,
    caption,
    footnote,
    group_color,
    group_marker,
    legend,
    name_ticks,
    styled,
)
from ifsclust.text.labels import Cols
from ifsclust.values import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CURVE_POINTS = 601
_KEYED = 14
_NAMED = 60
_MOST_DOTS = 4000


def plot_functions(
    sets: Mapping[str, Membership | FuzzySet] | Membership | FuzzySet | Result,
    over: ArrayLike | Cols = (),
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """Membership functions and fuzzy sets, one or several by name.

    Functions need `over`: (low, high), or the points to draw them at. For a Grouping or a
    Partition, `over` is one criterion, against which the items' memberships are drawn.
    """
    ax = styled(ax, 3.6)
    if isinstance(sets, Grouping | Partition):
        names, handles = _groups_over(ax, Scene.of(sets, 600), over)
    else:
        named = sets if isinstance(sets, Mapping) else {"": sets}
        names, handles = list(map(str, named)), []
        for k, (x, grades) in enumerate(_curves(ax, list(named.values()), over)):
            marker = group_marker(k) if len(x) <= 30 else ""
            handles += ax.plot(x, grades, color=group_color(k), marker=marker, linewidth=2)
    if any(names) and len(names) <= _KEYED:
        legend(ax, handles, names)
    ax.set_ylim(-0.03, 1.05)
    ax.grid(axis="y", color=FAINT, linewidth=0.5)
    caption(ax, y="membership")
    return ax


def plot_triangle(
    numbers: IFN | IFSet | IFMatrix | Result | Mapping[str, Any] | ArrayLike,
    criteria: Cols = (),
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """IF numbers as points (mu, nu) in the triangle mu + nu <= 1.

    Give an IFN, an IFSet, an IFMatrix, pairs by name or in a list; or a Grouping or a Partition
    with one of its IF `criteria`, by default the one that sets the groups apart most.
    """
    from ifsclust.report.plots.labels import Labels

    ax = styled(ax, 5.4)
    ax.fill([0, 1, 0], [0, 0, 1], facecolor=WASH, edgecolor=MUTED, linewidth=0.8, zorder=0)
    ax.plot([0, 0.5], [0, 0.5], color=FAINT, linestyle="--", zorder=0.5)
    edge = {"color": MUTED, "fontsize": SMALL - 1, "rotation": -45, "ha": "center", "va": "center"}
    ax.text(0.53, 0.53, "no hesitancy: μ + ν = 1", **edge)  # type: ignore[arg-type]
    of = ""
    if isinstance(numbers, Grouping | Partition):
        scene = Scene.of(numbers)
        ranked = scene.leading(len(scene.criteria))
        j = if_criterion(scene.criteria, scene.find(criteria), ranked)
        labels = draw_groups(ax, scene, scene.cells(j), scene.centers(j))
        of = f" of {shortened(scene.criteria[j].name)}"
    else:
        pairs, names = _pairs(numbers)
        shown = pairs[:: 1 + (len(pairs) - 1) // _MOST_DOTS]
        size = 30 if len(pairs) <= _NAMED else 8
        ax.scatter(shown[:, 0], shown[:, 1], s=size, color=group_color(0))
        labels = Labels(ax, shown)
        labels.add(names, pairs[: len(names)])
        footnote(ax, f"{len(shown):,} of {len(pairs):,} numbers" if len(shown) < len(pairs) else "")
    labels.avoid(np.linspace((0.42, 0.64), (0.64, 0.42), 12), radius=5)  # The edge's caption.
    ax.set(xlim=(-0.08, 1.08), ylim=(-0.08, 1.08), aspect="equal")
    ax.spines[:].set_visible(False)
    ax.spines[["left", "bottom"]].set_position(("data", 0))
    caption(ax, f"membership μ{of}", f"non-membership ν{of}")
    return ax


def if_criterion(criteria: Sequence[Criterion], chosen: list[int], ranked: Sequence[int]) -> int:
    """The chosen criterion, or else the first of `ranked` that holds IF numbers."""
    at_most(chosen, 1, "triangle")
    for j in chosen or ranked:
        if criteria[j].kind == "if":
            return j
    lacking = f"{criteria[chosen[0]].name!r} holds" if chosen else "these criteria hold"
    raise InputError(f"The triangle shows IF numbers, and {lacking} none. Plot the map instead.")


def _pairs(numbers: Any) -> tuple[Floats, list[str]]:
    """(n, 2) pairs, and their names if they have any and are few."""
    if isinstance(numbers, Mapping):
        numbers = IFSet(numbers)
    pairs = as_floats(numbers, "The IF numbers")
    if pairs.shape[-1:] != (2,):
        raise InputError(f"Give IF numbers as pairs (mu, nu); got the shape {pairs.shape}.")
    pairs = pairs.reshape(-1, 2)
    IFMatrix(pairs[:, :1], pairs[:, 1:])  # This raises an error that names any invalid pair.
    names = []
    if len(pairs) <= _NAMED and isinstance(numbers, IFSet):
        names = list(map(str, numbers))
    elif len(pairs) <= _NAMED and isinstance(numbers, IFMatrix):
        names = [f"{row}: {name}" for row in numbers.rows or () for name in numbers.columns or ()]
    return pairs, names


def _curves(ax: "Axes", sets: list[Any], over: Any) -> list[tuple[Floats, Floats]]:
    universes = [each.universe for each in sets if isinstance(each, FuzzySet)]
    elements = list(dict.fromkeys(element for universe in universes for element in universe))
    places: dict[Any, Any] = {element: element for element in elements}
    if not all(isinstance(element, Real) for element in elements):
        places = {element: at for at, element in enumerate(elements)}
        ticks = range(0, len(elements), 1 + len(elements) // 25)
        words = [shortened(str(elements[at]), 16) for at in ticks]
        crowded = len(words) * max(map(len, words)) > 60
        name_ticks(ax.xaxis, ticks, words, rotation=90 if crowded else 0)
    curves = []
    for each in sets:
        if isinstance(each, FuzzySet):
            x = np.array([places[element] for element in each], dtype=float)
            curves.append((np.sort(x), each.values[np.argsort(x)]))
        elif callable(each):
            x = as_floats(over, "over", 1) if np.size(over) > 1 else np.empty(0)
            if len(x) < 2:
                raise InputError("To plot a membership function, give over=(low, high).")
            x = np.linspace(x[0], x[1], _CURVE_POINTS) if len(x) == 2 else np.sort(x)
            curves.append((x, each(x)))
        else:
            raise InputError(f"Give membership functions or FuzzySets, not {type(each).__name__}.")
    return curves


def _groups_over(ax: "Axes", scene: Scene, criteria: Any) -> tuple[list[str], list[Any]]:
    chosen = scene.find(criteria)
    at_most(chosen, 1, "functions")
    coordinate = scene.coordinate((chosen or scene.leading(1))[0])
    grades, handles = scene.partition.memberships[scene.rows], []
    size = 6 if len(grades) <= _NAMED else 3
    for k in range(len(scene.groups)):
        # With many groups, nearly every membership is about 0.
        seen = grades[:, k] >= (0.02 if len(scene.groups) > _KEYED else 0)
        x, y = coordinate.items[seen], grades[seen, k]
        handles += ax.plot(x, y, group_marker(k), color=group_color(k), markersize=size, alpha=0.8)
    if coordinate.ticks:
        places = range(0, len(coordinate.ticks), 1 + len(coordinate.ticks) // 7)
        name_ticks(ax.xaxis, places, [shortened(coordinate.ticks[at], 12) for at in places])
    caption(ax, coordinate.label)
    footnote(ax, scene.sampling)
    return list(scene.groups), handles
