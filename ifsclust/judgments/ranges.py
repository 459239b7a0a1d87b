"""Weights that are only known to lie in ranges, or not known at all."""

from collections.abc import Mapping

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.algebra.validation import as_floats
from ifsclust.errors import InputError, listed
from ifsclust.judgments.base import EIGENVECTOR, Judgment, by_name
from ifsclust.values import Floats, seal

_ROUNDING = 1e-9


@attrs.frozen(eq=False, init=False)
class WeightRanges(Judgment):
    """The least and the most that each criterion may weigh, as in {"price": (0.5, 0.6), ...}.

    Attributes:
        low, high: (n,) shares of 1. A criterion of which nothing is known has 0 and 1.
    """

    low: Floats
    high: Floats

    def __init__(self, ranges: Mapping[str, tuple[float, float]]) -> None:
        ends = as_floats(list(ranges.values()), "The ranges", 2)
        if ends.shape[1] != 2:
            raise InputError("A range of weights has two ends, as in (0.5, 0.6).")
        said = [
            f"{name}={100 * a:g}..{100 * b:g}%" for name, (a, b) in zip(ranges, ends, strict=True)
        ]
        low, high = ends.T.copy()
        for j in np.flatnonzero(~((low >= 0) & (low <= high) & (high <= 1)))[:1]:
            raise InputError(f"{said[j]} is no range. Give LOW..HIGH, between 0 and 100%.")
        if low.sum() > 1 + _ROUNDING or high.sum() < 1 - _ROUNDING:
            side, end = ("at least", low) if low.sum() > 1 else ("at most", high)
            raise InputError(
                f"The weights cannot sum to 100%: {listed([said[j] for j in end.nonzero()[0]], 15)}"
                f" come to {side} {100 * end.sum():g}%. Widen a range."
            )
        self.__attrs_init__(tuple(map(str, ranges)), seal(low), seal(high))

    def weights(self, priority: str = EIGENVECTOR) -> Weights:
        """The middle of each range. Criteria of which nothing is known share the rest equally.

        If that cannot sum to 1, all weights move the same part of the way along their ranges.
        """
        unknown = self.high - self.low == 1
        widths, spare = (self.high - self.low) * ~unknown, max(1 - self.low.sum(), 0)
        along = min(spare / (widths.sum() or 1.0), 0.5 if unknown.any() else 1.0)
        values = self.low + along * widths
        values[unknown] = max(round(1 - values.sum(), 12), 0) / max(unknown.sum(), 1)
        return Weights(values, names=self.names)

    @property
    def partly_known(self) -> bool:
        return True

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """(count, n) weights, drawn evenly from all that lie in the ranges and sum to 1."""
        widths, spare = self.high - self.low, 1 - self.low.sum()
        # Either share out what the lows leave of 1, or take off what the highs exceed it by. Both
        # give the same distribution, and the smaller amount needs fewer rejected draws.
        start, way = (self.low, 1) if spare <= widths.sum() / 2 else (self.high, -1)
        total, drawn = way * (1 - start.sum()), np.tile(start, (count, 1))
        if total > _ROUNDING:
            free = sorted((j for j in by_name(self.names) if widths[j]), key=widths.__getitem__)
            drawn[:, free] += way * total * _shares(widths[free] / total, count, rng)
        return drawn


def _shares(caps: Floats, count: int, rng: np.random.Generator) -> Floats:
    """(count, n) shares of 1, drawn evenly from all that keep under their (n,) rising caps.

    This is rejection sampling. Given their sum, independent exponential variables of one rate are
    uniform. So all but the last share are drawn from exponentials truncated at their caps, the last
    takes the rest, and the row is accepted in proportion to the density of that rest. Any rate
    gives the right distribution, and the one whose mean sum is 1 rejects the fewest rows.
    """
    if caps[0] >= 1:
        return rng.dirichlet(np.ones(len(caps)), count)
    rates = np.geomspace(0.01, len(caps), 200)[:, None]
    means = 1 / rates - caps / np.expm1(np.minimum(rates * caps, 700))
    rate = float(rates[np.abs(means.sum(axis=1) - 1).argmin(), 0])
    kept: list[Floats] = []
    while sum(map(len, kept)) < count:
        first = -np.log1p(rng.random((count, len(caps) - 1)) * np.expm1(-rate * caps[:-1])) / rate
        last = 1 - first.sum(axis=1)
        fits = (last >= 0) & (last <= caps[-1]) & (rng.exponential(size=count) > rate * last)
        kept.append(np.column_stack([first, last])[fits])
    return np.concatenate(kept)[:count]
