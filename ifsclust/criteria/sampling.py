"""The rows from which a long table's scales and weights are measured."""

from collections.abc import Sequence

import numpy as np

from ifsclust.values import Floats, Ints

_SHORT_TABLE = 100_000
# This is below the limit above, so that a sample plus the extreme rows is not sampled again.
_DRAWS = 2**16


def sampled_rows(count: int) -> Ints:
    """Every row of a short table; of a long one, a draw that depends on its length alone."""
    if count <= _SHORT_TABLE:
        return np.arange(count)
    return np.flatnonzero(np.bincount(np.random.default_rng(0).integers(count, size=_DRAWS)))


def extreme_rows(columns: Sequence[Floats]) -> Ints:
    """The first rows that hold each column's least and greatest value."""
    rows = [
        int((values == extreme.reduce(values)).argmax())
        for cells in columns
        if len(cells)
        for values in cells.reshape(len(cells), -1).T
        for extreme in (np.fmin, np.fmax)
    ]
    return np.unique(np.array(rows, dtype=np.intp))


def typical_cells(columns: Sequence[Floats]) -> Sequence[Floats]:
    """The sampled rows with the extreme ones, so that no column wrongly looks constant."""
    count = len(columns[0])
    if count <= _SHORT_TABLE:
        return columns
    is_taken = np.zeros(count, dtype=bool)
    is_taken[sampled_rows(count)] = is_taken[extreme_rows(columns)] = True
    rows = np.flatnonzero(is_taken)
    return [cells[rows] for cells in columns]
