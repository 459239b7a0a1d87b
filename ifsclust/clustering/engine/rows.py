"""The rows of a job, wherever they are kept, as the loop sees them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextvars import copy_context
from functools import cached_property, reduce
from operator import add
from typing import Any, Self, TypeVar

import attrs
import numpy as np
from numpy.typing import NDArray

from ifsclust.clustering.engine.numpy_pass import NO_GROUP as NO_GROUP
from ifsclust.clustering.engine.numpy_pass import Block, NumpyPass, Pass, Sums, block_rows
from ifsclust.system.parallel import allowed_threads, can_compile, in_threads, one_blas_thread
from ifsclust.values import Floats, Ints, Value

T = TypeVar("T")
S = TypeVar("S", bound=np.generic)
# A function that joins two summaries into one. It is often a NumPy ufunc, hence the loose type.
Join = Callable[[Any, Any], Any]

# From this many rows x groups on, the compiled pass repays the half second that loading it takes.
_COMPILE_FROM = 2**19
# This many coordinates double the cost of a NumPy pass.
_DOUBLING_WIDTH = 32
# Each thread does this many parts before their summaries are joined, which bounds the memory.
_BATCH = 64


class Rows(Value, ABC):
    """Rows that are processed in parts. A subclass visits the parts, and all passes build on that.

    A part is a `MemoryRows` of at most `size` rows, and comes with the number of its first row.
    Parts may be visited in any order, in other threads and in other processes.
    `c` is the number of groups, which sizes the parts.
    """

    __slots__ = ()

    shares: Floats
    compiled: bool
    threads: int | None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def fold(self, summarize: Callable[["MemoryRows", int], T], join: Join, size: int) -> T:
        """A small summary of each part, joined in row order."""

    @abstractmethod
    def per_row(self, work: Callable[["MemoryRows", int], NDArray[S]], size: int) -> NDArray[S]:
        """A result for every row, kept where the rows are."""

    @abstractmethod
    def take(self, rows: Ints) -> "MemoryRows":
        """These rows, in memory."""

    def is_large(self, c: int) -> bool:
        """Whether c-means passes run compiled. It depends on the job alone, so results repeat."""
        cost = len(self) * c * (1 + len(self.shares) / _DOUBLING_WIDTH)
        return (self.compiled or cost >= _COMPILE_FROM) and can_compile()

    def pass_at(self, centers: Floats, m: float) -> Pass:
        if not self.is_large(len(centers)):
            return NumpyPass(centers, m)
        from ifsclust.clustering.engine.numba_pass import CompiledPass

        return CompiledPass(centers, m, self.shares)

    def sums(self, centers: Floats, m: float) -> Sums:
        """One pass of hard or fuzzy c-means."""
        run = self.pass_at(centers, m)
        return self.fold(lambda part, _: run.sums(part), add, run.size)

    def nearest(self, centers: Floats) -> Ints:
        """(n,) each row's nearest center, NO_GROUP for a row with no known cell."""
        run = self.pass_at(centers, 1.0)
        return self.per_row(lambda part, _: run.nearest(part)[0], run.size)

    def memberships(self, centers: Floats, m: float) -> Floats:
        """(n, c) c-means memberships in the rows' float type, NaN for a row with no known cell."""
        run = self.pass_at(centers, m)
        return self.per_row(lambda part, _: run.memberships(part), run.size)

    def map(self, summarize: Callable[[Block], T], c: int = 1) -> list[T]:
        """Any other pass: a small summary of each block, in row order."""
        size = block_rows(c, len(self.shares))
        return self.fold(lambda part, _: [summarize(part.whole)], add, size)

    def each(self, per_row: Callable[[Block], NDArray[S]], c: int = 1) -> NDArray[S]:
        """Any other result for every row."""
        return self.per_row(lambda part, _: per_row(part.whole), block_rows(c, len(self.shares)))


@attrs.frozen(eq=False)
class MemoryRows(Rows):
    """Rows in one array.

    Attributes:
        points: (n, d) coordinates, NaN where blank.
        shares: (d,) each coordinate's share of the weight, which may be 0.
        weights: (n,) item weights, or None for equal ones.
        threads: The most threads for a pass; None for all allowed cores.
        compiled: Run the compiled pass however few the rows, as for a large job's sample.
    """

    points: Floats
    shares: Floats
    weights: Floats | None = None
    threads: int | None = attrs.field(default=None, eq=False)
    compiled: bool = attrs.field(default=False, eq=False)

    def __len__(self) -> int:
        return len(self.points)

    @classmethod
    def joined(cls, parts: list["MemoryRows"]) -> "MemoryRows":
        weights = [part.weights for part in parts if part.weights is not None]
        return attrs.evolve(
            parts[0],
            points=np.concatenate([part.points for part in parts]),
            weights=np.concatenate(weights) if weights else None,
        )

    @cached_property
    def whole(self) -> Block:
        """All rows as one block, for samples and for methods that need all pairs."""
        return Block.of(self.points, self.weights, self.shares)

    def take(self, rows: Ints | slice) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return type(self)(self.points[rows], self.shares, weights, self.threads, self.compiled)

    def pass_at(self, centers: Floats, m: float) -> Pass:
        if self.is_large(len(centers)):
            from ifsclust.clustering.engine.numba_pass import load

            load(self.points.dtype)
        return super().pass_at(centers, m)

    def blocks(self, c: int = 1) -> Iterator[Block]:
        size = block_rows(c, len(self.shares))
        return (self.take(slice(at, at + size)).whole for at in range(0, len(self), size))

    def fold(self, summarize: Callable[["MemoryRows", int], T], join: Join, size: int) -> T:
        if len(self) <= size:
            with one_blas_thread(self.points.size):
                return summarize(self, 0)
        # The parts and the order of joining are fixed, so threads cannot change the result.
        starts, so_far = range(0, len(self), size), []
        threads = min(allowed_threads(self.threads), max(1, len(starts) // 2))
        batch = threads * (_BATCH if len(self.shares) < 256 else 4)
        context = copy_context()  # It holds np.errstate.

        def visit(start: int) -> T:
            return context.copy().run(summarize, self.take(slice(start, start + size)), start)

        with one_blas_thread(self.points.size):
            for first in range(0, len(starts), batch):
                so_far += in_threads(visit, starts[first : first + batch], threads)
                so_far = [reduce(join, so_far)]
        return so_far[0]

    def per_row(self, work: Callable[["MemoryRows", int], NDArray[S]], size: int) -> NDArray[S]:
        with one_blas_thread(self.points.size):
            if len(self) <= size:
                return work(self, 0).copy()
            first = work(self.take(slice(size)), 0)
        result = np.empty((len(self), *first.shape[1:]), first.dtype)

        def fill(part: MemoryRows, start: int) -> None:
            result[start : start + size] = work(part, start) if start else first

        self.fold(fill, lambda *_: None, size)
        return result
