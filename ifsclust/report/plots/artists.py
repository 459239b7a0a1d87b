"""Subclasses of matplotlib's own. Importing this module loads matplotlib."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from mpl_toolkits.mplot3d.proj3d import proj_transform

from ifsclust.report.plots.canvas import SMALL, literal, shortened
from ifsclust.report.plots.colors import INK
from ifsclust.values import Floats

_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
# How much farther than its gap, in points, a name may stand to get clear of a ring.
_REACHES = (0, 3.5, 7)


class Picture(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


class Labels(Artist):
    """Names beside points. Each takes the first free side, or is hidden if none is free.

    They are placed as the axes are drawn, since only then is the layout known.
    """

    def __init__(self, ax: Axes, dots: Floats, radius: float = 3) -> None:
        """No name may cover the (n, 2 or 3) `dots`, whose radius is in points."""
        super().__init__()
        self._ax, self._dots, self._radii = ax, dots, np.full(len(dots), radius)
        self._labels: list[tuple[Annotation, Floats, float, bool]] = []
        self.set(zorder=-1, in_layout=False)
        ax.add_artist(self)

    def avoid(self, dots: Floats, radius: float) -> None:
        self._dots = np.vstack([self._dots, dots])
        self._radii = np.append(self._radii, np.full(len(dots), radius))

    def add(
        self,
        names: Sequence[str],
        points: Floats,
        gap: float = 6,
        insist: bool = False,
        **style: Any,
    ) -> None:
        """Earlier names choose first. With `insist`, a name may cover points, but never a name."""
        for name, point in zip(names, points, strict=True):
            if np.isfinite(point).all():
                text = self._ax.annotate(
                    shortened(name, 22),
                    (point[0], point[1]),
                    (0, 0),
                    textcoords="offset points",
                    **{
                        "color": INK,
                        "fontsize": SMALL - 1,
                        "ha": "center",
                        "va": "center",
                        **style,
                    },
                )
                literal(text).set(in_layout=False, zorder=1000)
                self._labels.append((text, point, gap, insist))

    def draw(self, renderer: Any) -> None:
        scale, frame = renderer.points_to_pixels(1), self._ax.bbox
        dots = self._ax.transData.transform(self._flat(self._dots))
        taken, sides = np.empty((0, 4)), np.array(_SIDES)
        outward = sides / np.hypot(*sides.T)[:, None]
        for text, point, gap, insist in self._labels:
            text.xy = tuple(self._flat(point[None])[0])
            text.set(visible=True, position=(0, 0))
            at = self._ax.transData.transform(text.xy)
            half = text.get_window_extent(renderer).size / 2 + scale * np.array(
                (2, 2) if insist else (1.5, 0.5)
            )
            shifts = np.vstack([sides * half + outward * (gap + r) * scale for r in _REACHES])
            middles = at + shifts
            inside = ((middles - half >= frame.min) & (middles + half <= frame.max)).all(axis=1)
            apart = np.abs(middles[:, None] - taken[:, :2]) >= half + taken[:, 2:]
            gaps = np.maximum(np.abs(middles[:, None] - dots) - half, 0)
            covered = (self._radii * scale > np.hypot(*gaps.T).T).sum(axis=1)
            free = inside & apart.any(axis=2).all(axis=1) & (insist | (covered == 0))
            text.set_visible(bool(free.any()))
            if free.any():
                side = np.flatnonzero(free)[covered[free].argmin()]
                text.set_position(tuple(shifts[side] / scale))
                taken = np.vstack([taken, [*middles[side], *half]])

    def _flat(self, points: Floats) -> Floats:
        if points.shape[1] == 2:
            return points
        return np.column_stack(proj_transform(*points.T, self._ax.get_proj())[:2])  # type: ignore[attr-defined]
