"""What a c-means pass does to one part of the rows, and its NumPy form."""

from typing import Protocol

import numpy as np

from ifsclust.clustering.engine.block import Block, Sums, memberships
from ifsclust.values import Floats, Ints

NO_GROUP = -1
_BLOCK_CELLS = 2**16


class Part(Protocol):
    """A run of rows in memory."""

    @property
    def points(self) -> Floats: ...
    @property
    def weights(self) -> Floats | None: ...
    @property
    def whole(self) -> Block: ...


class Pass(Protocol):
    """Centers and m, ready to be run over parts of `size` rows from any thread."""

    size: int

    def sums(self, part: Part) -> Sums: ...

    def nearest(self, part: Part) -> tuple[Ints, Floats]:
        """(b,) each row's nearest center or NO_GROUP, and (b,) its squared distance from it."""

    def memberships(self, part: Part) -> Floats: ...


class NumpyPass:
    """The pass of small jobs, which need not wait for numba."""

    def __init__(self, centers: Floats, m: float) -> None:
        self._centers, self._m = centers, m
        self.size = block_rows(*centers.shape)

    def sums(self, part: Part) -> Sums:
        return part.whole.cmeans_sums(self._centers, self._m)

    def nearest(self, part: Part) -> tuple[Ints, Floats]:
        squares = part.whole.squared_distances(self._centers)
        labels = np.where(part.whole.stretch > 0, squares.argmin(axis=1), NO_GROUP)
        return labels, squares.min(axis=1)

    def memberships(self, part: Part) -> Floats:
        grades = memberships(part.whole.squared_distances(self._centers), self._m)
        grades[part.whole.stretch == 0] = np.nan
        return grades.astype(part.points.dtype, copy=False)


def block_rows(*widths: int) -> int:
    """How many rows NumPy should take at a time, for arrays of these widths to stay in cache."""
    return max(256, _BLOCK_CELLS // max(widths))
