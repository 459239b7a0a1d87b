"""The compiled pass as Python calls it: arrays in the form that the kernel needs, and its sums."""

from functools import cache
from typing import Any

import numpy as np

from ifsclust.clustering.engine.kernel import ITEM_ROWS, TILE, sweep
from ifsclust.clustering.engine.numpy_pass import Part, Sums
from ifsclust.values import Floats, Ints, seal

# One cache line more than a tile, so that the rows of a tile do not compete for cache sets.
_LINE = 8
_STRIDE = TILE + _LINE
# One call takes about this many rows x groups x coordinates. That makes its overhead negligible,
# and still leaves several calls for the threads to share on a sample.
_CALL = 2**23
# A part's labels and memberships should stay in the cache.
_MOST_TILES = 128


class CompiledPass:
    """The pass of large jobs. It works in float64 also on float32 rows, as NumPy's does."""

    def __init__(self, centers: Floats, m: float, shares: Floats) -> None:
        self._c, self._d = centers.shape
        self._centers = np.zeros((-(-self._c // 4) * 4, self._d))
        self._centers[: self._c] = centers
        self._shares = _fixed(shares)
        tiles = min(_CALL // ((self._c + 4) * (self._d + 8) * TILE), _MOST_TILES)
        self.size = TILE << max(0, tiles.bit_length() - 1)
        power = 1 / (m - 1) if m > 1 else 0.0
        # The kernel has a faster path for whole exponents. Round away floating-point error, since
        # 1 / (m - 1) is not exactly 3 for m = 1 + 1/3.
        self._power = float(round(power)) if abs(power - round(power)) < 1e-14 * power else power

    def sums(self, part: Part) -> Sums:
        c, d = self._c, self._d
        sums = np.zeros((len(self._centers), 2 * d + 2))
        objective, weight = self._sweep(part.points, part.weights, sums=sums)
        masses = sums[:c, d : d + 1] + sums[:c, d + 1 : -1]
        return Sums(sums[:c, :d], masses, objective, weight)

    def nearest(self, part: Part) -> tuple[Ints, Floats]:
        labels, gaps = np.empty(len(part.points), np.intp), np.empty(len(part.points))
        self._sweep(part.points, labels=labels, gaps=gaps)
        return labels, gaps

    def memberships(self, part: Part) -> Floats:
        grades = np.empty((len(part.points), self._c), part.points.dtype)
        self._sweep(part.points, grades=grades)
        return grades

    def _sweep(
        self,
        points: Floats,
        weights: Floats | None = None,
        sums: Floats | None = None,
        labels: Ints | None = None,
        gaps: Floats | None = None,
        grades: Floats | None = None,
    ) -> tuple[float, float]:
        tile_end = 2 * self._d + 2
        table_end = tile_end + len(self._centers)
        scratch = _aligned(table_end + ITEM_ROWS)
        return sweep(
            _fixed(points),
            _fixed(np.empty(0) if weights is None else weights.astype(np.float64, copy=False)),
            self._shares,
            self._centers,
            self._c,
            self._power,
            scratch[:tile_end],
            scratch[tile_end:table_end],
            scratch[table_end:],
            np.empty((0, 0)) if sums is None else sums,
            np.empty(0, np.intp) if labels is None else labels,
            np.empty(0) if gaps is None else gaps,
            np.empty((0, 0), points.dtype) if grades is None else grades,
        )


@cache
def load(dtype: np.dtype[Any]) -> None:
    """Load or compile the kernel in this thread. Ctrl-C would have to wait for a helper thread."""
    CompiledPass(np.zeros((1, 1)), 1.0, np.ones(1))._sweep(np.zeros((1, 1), dtype))


def _fixed(array: Floats) -> Floats:
    """Contiguous and read-only, since numba would compile again for each other kind of array."""
    return seal(np.ascontiguousarray(array).view())


def _aligned(rows: int) -> Floats:
    """Scratch rows that each start on a cache line."""
    scratch = np.empty(rows * _STRIDE + _LINE)
    skip = -scratch.__array_interface__["data"][0] // scratch.itemsize % _LINE
    return scratch[skip : skip + rows * _STRIDE].reshape(rows, _STRIDE)
