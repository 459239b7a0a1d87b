"""Names placed beside points. Importing this module loads matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform
from mpl_toolkits.mplot3d.proj3d import proj_transform

from ifsclust.report.names import shortened_apart
from ifsclust.report.plots.style import FIXED, INK, MUTED, SMALL, literal
from ifsclust.values import Bools, Floats

_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
# The extra distances from its dot, in typographic points, at which a name is tried.
_OFFSETS = np.array([0, 3.5, 9, 16, 25])
# A name at this offset or more gets a leader line to its dot.
_LEADER_FROM = 9
_ALONG_LEADER = np.linspace(0, 1, 8)[:, None]


class Labels(Artist):
    """Names beside points. Each takes the nearest free place, or is hidden if none is free.

    They are placed as the axes are drawn, since only then is the layout known.
    """

    def __init__(self, ax: Axes, dots: Floats, radius: float = 3) -> None:
        """No name may cover the (n, 2 or 3) `dots`, whose radius is in points."""
        super().__init__()
        self._ax, self._dots, self._radii = ax, dots, np.full(len(dots), radius)
        self._labels: list[tuple[Annotation, Floats, float, bool]] = []
        self.set(zorder=0.8, in_layout=False)
        ax.add_artist(self)

    def avoid(self, dots: Floats, radius: float) -> None:
        self._dots = np.vstack([self._dots, dots])
        self._radii = np.append(self._radii, np.full(len(dots), radius))

    def add(
        self,
        names: Sequence[str],
        points: Floats,
        gap: float = 6,
        may_cover: bool = False,
        **style: Any,
    ) -> None:
        """Earlier names are placed first. With `may_cover`, a name may hide dots, but no name."""
        style = {"color": INK, "fontsize": SMALL - 1, "ha": "center", "va": "center", **style}
        for name, point in zip(shortened_apart(names, 22), points, strict=True):
            if np.isfinite(point).all():
                text = self._ax.annotate(name, (0, 0), (0, 0), textcoords="offset points", **style)
                literal(text).set(in_layout=False, zorder=1000)
                self._labels.append((text, point, gap, may_cover))

    def draw(self, renderer: Any) -> None:
        scale, frame = renderer.points_to_pixels(1), self._ax.bbox
        dots, radii = self._ax.transData.transform(self._flat(self._dots)), self._radii * scale
        sides, offsets = np.tile(_SIDES, (len(_OFFSETS), 1)), _OFFSETS.repeat(len(_SIDES))
        outward = scale * sides / np.hypot(*sides.T)[:, None]
        fixed = (t.get_window_extent(renderer) for t in self._ax.texts if t.get_label() == FIXED)
        low, high = np.reshape([box.extents for box in fixed], (-1, 2, 2)).swapaxes(0, 1)
        taken = np.hstack([high + low, high - low]) / 2
        leaders = []
        for text, point, gap, may_cover in self._labels:
            text.xy = tuple(self._flat(point[None])[0])
            text.set(visible=True, position=(0, 0))
            at = self._ax.transData.transform(text.xy)
            padding = scale * np.array((2, 2) if may_cover else (1.5, 0.5))
            half = np.array(text.get_window_extent(renderer).size) / 2 + padding
            starts, ends = at + outward * (gap - 2), at + outward * (gap + offsets[:, None])
            middles = ends + sides * half
            paths = starts[:, None] + _ALONG_LEADER * (ends - starts)[:, None]
            clearance = np.hypot(*np.maximum(np.abs(middles[:, None] - dots) - half, 0).T).T
            covered = (clearance < radii).sum(axis=1)
            # Without a leader line, a name must lie nearer to its own dot than to any other.
            misleading = (clearance - radii < scale * (offsets[:, None] + 1)).any(axis=1)
            free = ((middles - half >= frame.min) & (middles + half <= frame.max)).all(axis=1)
            free &= _clear_of(taken, middles, half) & _clear_of(taken, paths, 0).all(axis=1)
            if not may_cover:
                free &= (covered == 0) & (~misleading | (offsets >= _LEADER_FROM))
            text.set_visible(bool(free.any()))
            if not free.any():
                continue
            # Prefer a near position that covers few dots. Any count over four is equally bad.
            place = np.where(free, np.minimum(covered, 4) + offsets / 6, np.inf).argmin()
            text.set_position(tuple((middles[place] - at) / scale))
            taken = np.vstack([taken, [*middles[place], *half]])
            if offsets[place] >= _LEADER_FROM:
                leaders.append(paths[place, [0, -1]])
                taken = np.vstack([taken, np.hstack([paths[place], 0 * paths[place]])])
        lines = LineCollection(leaders, colors=MUTED, linewidths=0.5, transform=IdentityTransform())
        lines.set(figure=self._ax.figure)
        lines.draw(renderer)

    def _flat(self, points: Floats) -> Floats:
        if points.shape[1] == 2:
            return points
        return np.column_stack(proj_transform(*points.T, self._ax.get_proj())[:2])  # type: ignore[attr-defined]


def _clear_of(boxes: Floats, middles: Floats, half: Floats | float) -> Bools:
    """Whether boxes around (..., 2) middles miss all `boxes`, each a middle and a half size."""
    apart = np.abs(middles[..., None, :] - boxes[:, :2]) >= half + boxes[:, 2:]
    return np.asarray(apart.any(axis=-1).all(axis=-1))
