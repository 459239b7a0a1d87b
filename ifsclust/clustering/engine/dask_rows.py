"""Rows in a Dask array. Workers run each pass on their chunks, and only summaries come back.

Nothing is persisted: a pass makes each chunk anew from its source, so the data may be far larger
than the workers' memory, and the work of a lost worker is simply done again.
"""

import sys
from collections.abc import Callable
from functools import partial, reduce
from operator import add
from typing import Any, TypeVar

import attrs
import numpy as np
from numpy.typing import NDArray

from ifsclust.clustering.engine.rows import Join, MemoryRows, Rows
from ifsclust.values import Floats, Ints

T = TypeVar("T")
S = TypeVar("S", bound=np.generic)
# Dask is optional, so its types cannot be named here.
DaskArray = Any

_FAN_IN = 16  # One task joins this many summaries.


def is_lazy(array: object) -> bool:
    """Whether this is a Dask array. Nobody can hold one without having imported Dask."""
    return isinstance(array, getattr(sys.modules.get("dask.array"), "Array", ()))


def in_whole_rows(array: DaskArray) -> DaskArray:
    """The array in chunks of known size, each of whole rows. Unknown sizes cost one read."""
    if np.isnan(array.shape).any():
        array = array.copy().compute_chunk_sizes()
    return array.rechunk(dict.fromkeys(range(1, array.ndim), -1))


def rows_of(
    points: Floats,
    shares: Floats | None = None,
    weights: Floats | None = None,
    threads: int | None = None,
) -> Rows:
    """The provider for an (n, d) NumPy or Dask array."""
    shares = np.ones(points.shape[1]) if shares is None else shares
    if not is_lazy(points):
        return MemoryRows(points, shares, None if weights is None else np.asarray(weights), threads)
    chunked = in_whole_rows(points)
    if weights is not None:
        column = sys.modules["dask.array"].asarray(weights)[:, None]
        weights = column.rechunk((chunked.chunks[0], 1))
    return DaskRows(chunked, shares, weights, threads)


@attrs.frozen(eq=False)
class DaskRows(Rows):
    """Rows in a Dask array, from `rows_of`.

    Attributes:
        points: (n, d) coordinates in known chunks of whole rows.
        shares: (d,) each coordinate's share of the weight, which may be 0.
        weights: (n, 1) item weights in the same chunks, or None for equal ones.
        threads: The most threads for Dask's local scheduler. A cluster has its own setting.
    """

    points: DaskArray = attrs.field(eq=False)
    shares: Floats
    weights: DaskArray = attrs.field(eq=False)
    threads: int | None = attrs.field(eq=False)
    compiled: bool = attrs.field(default=True, init=False, eq=False)

    def __len__(self) -> int:
        return len(self.points)

    def fold(self, summarize: Callable[[MemoryRows, int], T], join: Join, size: int) -> T:
        from dask.delayed import delayed

        def fold_chunk(chunk: MemoryRows, first: int) -> T:
            return chunk.fold(lambda part, start: summarize(part, first + start), join, size)

        # As blocks of an array, reading a chunk and summarizing it fuse into one task.
        blocks = self._map_chunks(fold_chunk, np.empty((0, 0))).to_delayed().ravel()
        tasks = [block for block, rows in zip(blocks, self.points.chunks[0], strict=True) if rows]
        # The workers join the summaries in a fixed tree, so the result is the same on every run.
        join_all = delayed(partial(_join_all, join), name="join", pure=False)
        while len(tasks) > 1:
            tasks = [join_all(*tasks[at : at + _FAN_IN]) for at in range(0, len(tasks), _FAN_IN)]
        summary: T = tasks[0].compute(num_workers=self.threads)
        return summary

    def per_row(self, work: Callable[[MemoryRows, int], NDArray[S]], size: int) -> NDArray[S]:
        # One blank row shows the type and the width of the result.
        blank = np.full((1, len(self.shares)), np.nan, self.points.dtype)
        nothing = work(MemoryRows(blank, self.shares), 0)[:0]

        def work_on_chunk(chunk: MemoryRows, first: int) -> NDArray[S]:
            if not len(chunk):
                return nothing
            return chunk.per_row(lambda part, start: work(part, first + start), size)

        result: NDArray[S] = self._map_chunks(work_on_chunk, nothing)
        return result

    def take(self, rows: Ints) -> MemoryRows:
        wanted, places = np.unique(rows, return_inverse=True)

        def pick(part: MemoryRows, start: int) -> list[MemoryRows]:
            low, high = np.searchsorted(wanted, [start, start + len(part)])
            return [part.take(wanted[low:high] - start)] if high > low else []

        taken = MemoryRows.joined(self.fold(pick, add, len(self))).take(places)
        return attrs.evolve(taken, threads=self.threads)

    def _map_chunks(self, work: Callable[[MemoryRows, int], Any], like: NDArray[Any]) -> DaskArray:
        """Call `work(chunk, first row)` lazily. Its results have the type and width of `like`."""
        shares = self.shares

        def run(points: Floats, weights: Floats | None, block_info: Any) -> Any:
            # Dask runs the chunks side by side, so each keeps to one thread.
            chunk = MemoryRows(points, shares, None if weights is None else weights[:, 0], 1, True)
            return work(chunk, block_info[0]["array-location"][0][0])

        return self.points.map_blocks(
            run,
            self.weights,
            chunks=(self.points.chunks[0], *((width,) for width in like.shape[1:])),
            drop_axis=[1] if like.ndim == 1 else None,
            meta=like,
        )


def _join_all(join: Callable[[T, T], T], *summaries: T) -> T:
    return reduce(join, summaries)
