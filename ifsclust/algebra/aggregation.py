"""Weighted averages of IF numbers along one axis of two arrays.

The weights broadcast against mu and need not sum to 1. NaN is a blank: it is skipped, and the
other weights are scaled up. A slice with no weight left gives NaN.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.grades import settled
from ifsclust.values import Floats

Pair = tuple[Floats, Floats]


def _mean(mu: Floats, nu: Floats, weights: ArrayLike, axis: int) -> Pair:
    return _average(mu, nu, weights, axis, _arithmetic, _arithmetic)


def _ifwa(mu: Floats, nu: Floats, weights: ArrayLike, axis: int) -> Pair:
    return _average(mu, nu, weights, axis, _dual_geometric, _geometric)


def _ifwg(mu: Floats, nu: Floats, weights: ArrayLike, axis: int) -> Pair:
    return _average(mu, nu, weights, axis, _geometric, _dual_geometric)


def _arithmetic(x: Floats, shares: Floats, axis: int) -> Floats:
    return np.asarray(np.sum(x * shares, axis, where=shares > 0))


def _geometric(x: Floats, shares: Floats, axis: int) -> Floats:
    return np.asarray(np.prod(x**shares, axis, where=shares > 0))


def _dual_geometric(x: Floats, shares: Floats, axis: int) -> Floats:
    return 1 - _geometric(1 - x, shares, axis)


Mean = Callable[[Floats, Floats, int], Floats]


def _average(
    mu: Floats, nu: Floats, weights: ArrayLike, axis: int, of_mu: Mean, of_nu: Mean
) -> Pair:
    shares = np.where(np.isnan(mu + nu), 0.0, weights)
    total = shares.sum(axis, keepdims=True)
    shares /= np.where(total > 0, total, 1)
    counted = shares > 0

    def bounded(mean: Mean, x: Floats) -> Floats:
        # Held between the extremes, equal ratings average to exactly themselves.
        low = np.min(x, axis, where=counted, initial=1)
        high = np.max(x, axis, where=counted, initial=0)
        return np.where(counted.any(axis), np.clip(mean(x, shares, axis), low, high), np.nan)

    return settled(bounded(of_mu, mu), bounded(of_nu, nu))


AGGREGATES: dict[str, Callable[[Floats, Floats, ArrayLike, int], Pair]] = {
    "mean": _mean,
    "ifwa": _ifwa,
    "ifwg": _ifwg,
}
