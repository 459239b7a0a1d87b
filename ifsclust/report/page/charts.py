"""The page's plots, as inline SVG."""

import io
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

import attrs
import numpy as np

from ifsclust.decision.grouping import Grouping
from ifsclust.report.findings.groups import LISTED_IN_FULL
from ifsclust.report.plots.bars import plot_memberships
from ifsclust.report.plots.data import Scene
from ifsclust.report.plots.diagnostics import (
    MOST_LEAVES,
    plot_dendrogram,
    plot_indices,
    plot_objective,
)
from ifsclust.report.plots.map import map_axes, plot_map
from ifsclust.report.plots.save import render
from ifsclust.report.plots.style import height_for, new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WIDE, _NARROW = 8.6, 3.9


@attrs.frozen
class Charts:
    """Markup for each plot that a grouping has, and where each row lies on each size of map.

    A wide plot is drawn again for phones, since shrinking it would leave its text unreadable.
    """

    markup: dict[str, str] = attrs.field(factory=dict)
    spots: dict[str, dict[int, list[float]]] = attrs.field(factory=dict)

    @classmethod
    def of(cls, grouping: Grouping) -> Self:
        sizes = {"wide": (_WIDE, 5.0), "narrow": (_NARROW, 4.2)}
        maps = {size: plot_map(grouping, ax=new_axes(*inches)) for size, inches in sizes.items()}
        wide, narrow = (_svg(ax, "Map of the items", size) for size, ax in maps.items())
        scene = Scene.of(grouping)
        spots = {size: _spots(scene, ax) for size, ax in maps.items()}
        return cls({"map": wide + narrow, **_diagnostics(grouping)}, spots)


def _spots(scene: Scene, ax: "Axes") -> dict[int, list[float]]:
    """Each dot's place on a map that has been drawn, in the SVG's points from the top left."""
    dots = np.column_stack([coordinate.items for coordinate in map_axes(scene, [], 2)[1]])
    known = np.isfinite(dots).all(axis=1)
    x, y = ax.transData.transform(dots[known]).T
    places = np.column_stack([x, ax.figure.bbox.height - y]) * 72 / ax.figure.dpi
    return dict(zip(scene.rows[known].tolist(), places.round(1).tolist(), strict=True))


def _diagnostics(grouping: Grouping) -> dict[str, str]:
    def both(plot: Callable[..., "Axes"], about: str, wide: float, narrow: float) -> str:
        first = _svg(plot(grouping, ax=new_axes(_WIDE, wide)), about, "wide")
        return first + _svg(plot(grouping, ax=new_axes(_NARROW, narrow)), about, "narrow")

    def small(plot: Callable[..., "Axes"], about: str) -> str:
        return _svg(plot(grouping, ax=new_axes(_NARROW + 0.3, 2.9)), about, "small")

    count, partition = len(grouping.table), grouping.partition
    found = {}
    if count > LISTED_IN_FULL and partition.m > 1 and partition.c > 1:
        found["memberships"] = both(plot_memberships, "Memberships of the items", 2.8, 2.6)
    if grouping.choice is not None and grouping.choice.votes:
        found["indices"] = small(plot_indices, "Indices against the number of groups")
    # Some methods report only one update, and one point makes no curve.
    if partition.tree is None and partition.iterations > 1:
        found["objective"] = small(plot_objective, "The objective at each iteration")
    if partition.tree is not None:
        height = height_for(min(count, MOST_LEAVES))
        found["dendrogram"] = both(plot_dendrogram, "Tree of merges", height, height)
    return found


def _svg(ax: "Axes", about: str, size: str) -> str:
    from markupsafe import Markup

    drawing = io.StringIO()
    render(ax, drawing, "svg", dpi=130, salt=about + size)
    # Matplotlib has already escaped the text. The XML prologue is removed, and so are the ids of
    # groups, which would repeat from one chart to the next.
    head, _, body = drawing.getvalue().partition("</metadata>")
    box = re.findall(r'viewBox="[^"]*"', head)[0]
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    return Markup(f'<svg class="chart {size}" {box} role="img" aria-label="{about}">{body}')
