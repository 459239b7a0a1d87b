"""The rows of a job, wherever they are kept, as the loop sees them."""

from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from operator import add
from typing import Protocol, Self, TypeVar

import attrs
import numpy as np
from numpy.typing import NDArray

from ifsclust.clustering.engine.block import Block, Sums, memberships
from ifsclust.values import Floats, Ints, Value

T = TypeVar("T")
S = TypeVar("S", bound=np.generic)

NO_GROUP = -1
_BLOCK_CELLS = 2**16


class Rows(Protocol):
    """A provider of passes. `c` is the number of groups, which sizes the blocks."""

    def __len__(self) -> int: ...

    def sums(self, centers: Floats, m: float) -> Sums:
        """One pass of hard or fuzzy c-means."""

    def nearest(self, centers: Floats) -> Ints:
        """(n,) each row's nearest center, NO_GROUP for a row with no known cell."""

    def memberships(self, centers: Floats, m: float) -> Floats:
        """(n, c) c-means memberships, NaN for a row with no known cell."""

    def map(self, summarize: Callable[[Block], T], c: int = 1) -> list[T]:
        """Any other pass: a small summary of each block, in row order."""

    def each(self, per_row: Callable[[Block], NDArray[S]], c: int = 1) -> NDArray[S]:
        """A result for every row, joined across blocks."""


@attrs.frozen(eq=False)
class MemoryRows(Value):
    """Rows in one array.

    Attributes:
        points: (n, d) coordinates, NaN where blank.
        shares: (d,) each coordinate's share of the weight; 0 if it does not count.
        weights: (n,) item weights, or None for equal ones.
    """

    points: Floats
    shares: Floats
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def whole(self) -> Block:
        """All rows as one block, for samples and for methods that need all pairs."""
        return Block.of(self.points, self.weights, self.shares)

    def take(self, rows: Ints) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return attrs.evolve(self, points=self.points[rows], weights=weights)

    def sums(self, centers: Floats, m: float) -> Sums:
        return reduce(add, (block.cmeans_sums(centers, m) for block in self.blocks(len(centers))))

    def nearest(self, centers: Floats) -> Ints:
        def label(block: Block) -> Ints:
            groups = block.squared_distances(centers).argmin(axis=1)
            return np.where(block.stretch > 0, groups, NO_GROUP)

        return self.each(label, len(centers))

    def memberships(self, centers: Floats, m: float) -> Floats:
        def grade(block: Block) -> Floats:
            grades = memberships(block.squared_distances(centers), m)
            grades[block.stretch == 0] = np.nan
            return grades

        return self.each(grade, len(centers))

    def map(self, summarize: Callable[[Block], T], c: int = 1) -> list[T]:
        return [summarize(block) for block in self.blocks(c)]

    def each(self, per_row: Callable[[Block], NDArray[S]], c: int = 1) -> NDArray[S]:
        parts = map(per_row, self.blocks(c))
        first = next(parts)
        result = np.empty((len(self), *first.shape[1:]), first.dtype)
        result[: len(first)] = first
        for number, part in enumerate(parts, start=1):
            result[number * len(first) : (number + 1) * len(first)] = part
        return result

    def blocks(self, c: int = 1) -> Iterator[Block]:
        size = max(256, _BLOCK_CELLS // max(c, self.points.shape[1]))
        if len(self) <= size:
            yield self.whole
            return
        for start in range(0, len(self), size):
            rows = slice(start, start + size)
            weights = None if self.weights is None else self.weights[rows]
            yield Block.of(self.points[rows], weights, self.shares)
