"""Pareto dominance: one item is at least as good as another on all criteria, and better on one."""

import numpy as np
from numpy.typing import NDArray

from ifsclust.values import Floats, Ints

# Up to this many items every dominating item is listed. Beyond, the lists would grow as n^2.
LISTED_IN_FULL = 1_024
NOT_DOMINATED, UNSETTLED = -1, -2

_BLOCK, _CHUNK = 1_024, 2**14
# Each pass of the search costs the number of unchecked items times the number of criteria. The
# search gives up when the passes have cost this much, which takes a few seconds.
_BUDGET = 40_000_000


def dominators_of(values: Floats, order: Ints, items: Ints) -> list[Ints]:
    """For each of these items, the rows of `order` that dominate it. `values` is (s, n)."""
    nowhere_worse = np.ones((len(items), len(order)), bool)
    somewhere_better = ~nowhere_worse
    for theirs, own in zip(_rounded(values[:, order]), _rounded(values[:, items]), strict=True):
        nowhere_worse &= theirs >= own[:, None]
        somewhere_better |= theirs > own[:, None]
    return [order[each] for each in nowhere_worse & somewhere_better]


def best_dominators(values: Floats, order: Ints) -> Ints:
    """(n,) for each item the first row in `order` that dominates it, or NOT_DOMINATED.

    This is the sort-filter skyline (Chomicki et al. 2003). Each pass takes the best items that are
    still unchecked as a block, and strikes out all items that the block dominates. If most of a
    huge table is undominated, the budget runs out, and the unchecked items are UNSETTLED.
    """
    found, waiting, work = np.full(values.shape[1], NOT_DOMINATED), order, 0
    while len(waiting) and work < _BUDGET:
        block = _with_sums(values[:, waiting[:_BLOCK]])
        tables = list(map(_at_least, block))
        for start in range(0, len(waiting), _CHUNK):
            rows = waiting[start : start + _CHUNK]
            found[rows] = np.append(waiting[:_BLOCK], NOT_DOMINATED)[
                _first_dominator(tables, _with_sums(values[:, rows]))
            ]
        work += len(waiting) * len(values)
        waiting = waiting[_BLOCK:][found[waiting[_BLOCK:]] == NOT_DOMINATED]
    found[waiting] = UNSETTLED
    return found


def _rounded(values: Floats) -> Floats:
    """Drop the rounding error from merging experts, so that it never counts as a lead."""
    return values.round(12)


def _with_sums(values: Floats) -> Floats:
    """Add a row of sums. An item that is nowhere worse dominates if its sum is greater."""
    return np.vstack([_rounded(values), _rounded(values).sum(axis=0)])


def _at_least(values: Floats) -> tuple[Floats, NDArray[np.uint64]]:
    """A block's values on one criterion, sorted, each with the bit set of items that reach it.

    Bit k stands for the block's item k. The last set is empty, for a value that no item reaches.
    """
    order = np.argsort(values)
    sets = np.zeros((len(values) + 1, -(-len(values) // 64)), np.uint64)
    sets[np.arange(len(order)), order // 64] = np.uint64(1) << (order % 64).astype(np.uint64)
    return values[order], np.bitwise_or.accumulate(sets[::-1])[::-1].copy()


def _first_dominator(tables: list[tuple[Floats, NDArray[np.uint64]]], items: Floats) -> Ints:
    """(m,) the index of the block's first item that dominates each of (s + 1, m) items, or -1.

    The dominators are those with a greater sum, ANDed with those no worse on each criterion.
    """
    sums, sets = tables[-1]
    above = sets[sums.searchsorted(items[-1], "right")]
    for (ordered, sets), values in zip(tables, items[:-1], strict=False):
        above &= sets[ordered.searchsorted(values)]
    word = (above != 0).argmax(axis=1)
    bits = above[np.arange(len(above)), word]
    lowest = np.bitwise_count(~bits & (bits - np.uint64(1)))
    return np.where(bits > 0, 64 * word + lowest, -1)
