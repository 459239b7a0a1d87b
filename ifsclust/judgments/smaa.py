"""Stochastic multicriteria acceptability analysis (Lahdelma and Salminen 2001)."""

from collections.abc import Callable, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.validation import as_floats
from ifsclust.errors import InputError
from ifsclust.system.parallel import one_blas_thread
from ifsclust.values import Floats, Value, seal

# A share that is estimated from this many draws has a standard error of 0.005 at most.
DRAWS = 10_000
MOST_ITEMS = 4096
_TIE = 1e-12
# A block of this many scores stays in the processor's cache.
_BLOCK = 1 << 16


@attrs.frozen(eq=False)
class Acceptability(Value):
    """How the items fare over many draws of the weights.

    Attributes:
        shares: (n, ranks) the share of the draws in which each item takes each rank. Items that
            tie share the better rank.
        central_weights: (n, s) the mean of the weights at which each wins; NaN if it never does.
        confidence: (n,) how often each wins at its central weights, if the cells were drawn too.
    """

    shares: Floats
    central_weights: Floats
    confidence: Floats | None = None

    def to_dict(self, criteria: Sequence[str]) -> dict[str, list[Any]]:
        """Two lists by item, with None for an item that took no part, or that never wins."""
        rows = np.flatnonzero(~np.isnan(self.shares[:, 0]))
        shares: list[Any] = [None] * len(self.shares)
        central = shares.copy()
        for row in rows.tolist():
            shares[row] = self.shares[row].tolist()
            if shares[row][0]:
                central[row] = dict(zip(criteria, self.central_weights[row].tolist(), strict=True))
        return {"acceptability": shares, "central_weights": central}


def smaa(values: ArrayLike, weights: ArrayLike | None = None) -> Acceptability:
    """Rank by weighted sums under each of many weights.

    Args:
        values: (n, s) the items' values, where more is better; or (draws, n, s) if they are unsure.
        weights: (draws, s), as from `Order.draw`. By default they are drawn from all that sum to 1.
    """
    cells = as_floats(values, "The values")
    if cells.ndim not in (2, 3) or not cells.size or not np.isfinite(cells).all():
        raise InputError("smaa needs a row of finite values for each item.")
    if cells.shape[-2] > MOST_ITEMS:
        raise InputError(f"smaa takes at most {MOST_ITEMS:,} items, not {cells.shape[-2]:,}.")
    if weights is None:
        count = len(cells) if cells.ndim == 3 else DRAWS
        weights = np.random.default_rng(0).dirichlet(np.ones(cells.shape[-1]), count)
    drawn = as_floats(weights, "The weights", 2)
    if drawn.shape[1] != cells.shape[-1] or cells.shape[:-2] not in ((), drawn.shape[:1]):
        raise InputError(f"Weights of shape {drawn.shape} do not fit values of {cells.shape}.")
    if cells.ndim == 2:
        columns = cells.T.copy()
        return tally(drawn, lambda rows: drawn[rows] @ columns, len(cells))
    found = tally(drawn, lambda at: np.einsum("dns,ds->dn", cells[at], drawn[at]), cells.shape[1])
    scores = (cells @ central for central in found.central_weights)
    wins = [np.mean(each[:, i] >= each.max(axis=1) - _TIE) for i, each in enumerate(scores)]
    return attrs.evolve(found, confidence=seal(np.array(wins)))


@one_blas_thread(_BLOCK)
def tally(weights: Floats, scores: Callable[[slice], Floats], n: int) -> Acceptability:
    """Count the ranks of n items, given the (rows, n) `scores` for some rows of the weights."""
    counts, sums = np.zeros(n * n, np.int32), np.zeros((n, weights.shape[1]))
    items, mask, step = np.arange(n), (1 << n.bit_length()) - 1, max(_BLOCK // n, 1)
    for start in range(0, len(weights), step):
        rows = slice(start, start + step)
        # Each score's last bits are replaced by its item's number, so that a plain sort, which is
        # several times as fast as argsort, also says whose score each is. The best comes first.
        keys = np.negative(scores(rows), dtype=np.float64)
        bits = keys.view(np.int64)
        bits &= ~mask
        bits |= items
        keys.sort(axis=1)
        order = bits & mask
        bits ^= order
        tied = keys[:, 1:] - keys[:, :-1] <= _TIE
        if tied.any():
            ranks = np.maximum.accumulate(np.insert(~tied, 0, False, axis=1) * items, axis=1)
            draws, places = np.nonzero(ranks == 0)
        else:
            ranks, draws, places = items, np.arange(len(order)), np.zeros(len(order), np.intp)
        np.add.at(sums, order[draws, places], weights[rows][draws])
        order += ranks * n
        np.add.at(counts, order.ravel(), np.int32(1))
    by_item = counts.reshape(n, n).T
    wins = np.where(by_item[:, :1] > 0, by_item[:, :1], np.nan)
    return Acceptability(seal(by_item / len(weights)), seal(sums / wins))
