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
_MARKER_RADIUS = 3.5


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

    def __init__(self, ax: Axes, obstacles: Floats) -> None:
        """`obstacles` holds the (n, 2 or 3) points that a name should not cover."""
        super().__init__()
        self._ax, self._obstacles = ax, obstacles
        self._labels: list[tuple[Annotation, Floats, float, bool]] = []
        self.set(zorder=-1, in_layout=False)
        ax.add_artist(self)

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
        dots = self._ax.transData.transform(self._flat(self._obstacles))
        taken = np.empty((0, 4))
        for text, point, gap, insist in self._labels:
            text.xy = tuple(self._flat(point[None])[0])
            text.set(visible=True, position=(0, 0))
            at = self._ax.transData.transform(text.xy)
            half = text.get_window_extent(renderer).size / 2 + scale * (2 if insist else 0.5)
            sides = np.array(_SIDES)
            shifts = sides * (half + gap * scale / np.hypot(*sides.T)[:, None])
            middles = at + shifts
            inside = ((middles - half >= frame.min) & (middles + half <= frame.max)).all(axis=1)
            apart = np.abs(middles[:, None] - taken[:, :2]) >= half + taken[:, 2:]
            near = np.abs(middles[:, None] - dots) < half + _MARKER_RADIUS * scale
            covered = near.all(axis=2).sum(axis=1)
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
