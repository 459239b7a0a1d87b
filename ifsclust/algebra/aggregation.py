"""Aggregation operators: IFWA (Xu 2007), IFWG (Xu and Yager 2006) and the weighted mean."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.base import Intuitionistic, aligned
from ifsclust.algebra.matrices import IFMatrix
from ifsclust.algebra.number import IFN
from ifsclust.algebra.sets import IFSet
from ifsclust.algebra.validation import settled
from ifsclust.algebra.weights import WeightsLike, weights_along
from ifsclust.errors import InputError
from ifsclust.values import Floats

Averaged = IFSet | IFMatrix | Iterable[IFN | IFSet | IFMatrix]
Pair = tuple[Floats, Floats]
Mean = Callable[[Floats, Floats, int], Floats]


def ifmean(values: Averaged, weights: WeightsLike = None) -> Any:
    """The weighted mean, <sum w mu, sum w nu>. Weights are equal by default.

    An IFSet gives one IFN. An n x s IFMatrix, with s weights, gives an IFSet over its n rows.
    A list of IFNs, IFSets or IFMatrices, such as one for each expert, gives one of its kind.
    """
    return _average("mean", values, weights)


def ifwa(values: Averaged, weights: WeightsLike = None) -> Any:
    """The IF weighted average, <1 - prod (1 - mu)^w, prod nu^w>, of what `ifmean` takes."""
    return _average("ifwa", values, weights)


def ifwg(values: Averaged, weights: WeightsLike = None) -> Any:
    """The IF weighted geometric mean, <prod mu^w, 1 - prod (1 - nu)^w>, of what `ifmean` takes."""
    return _average("ifwg", values, weights)


def _average(name: str, values: Averaged, weights: WeightsLike) -> Intuitionistic:
    kind: type[Intuitionistic]
    if isinstance(values, IFSet | IFMatrix):
        kind = IFN if isinstance(values, IFSet) else IFSet
        mu, nu, axes = values.mu, values.nu, values._axes
    else:
        members = list(values) if isinstance(values, Iterable) else []
        if not members or not isinstance(members[0], Intuitionistic):
            raise InputError("Give an IFSet, an IFMatrix, or a list of IFNs, IFSets or IFMatrices.")
        # The union has the names of all, also where the first matrix has none.
        frame = members[0]
        for member in members[1:] if None in frame._axes else ():
            frame = frame.union(member)  # type: ignore[arg-type]
        mu, nu = np.stack([aligned(frame, member)[1] for member in members], axis=-1)
        kind, axes = type(frame), (*frame._axes, None)
    shares = weights_along(weights, mu.shape[-1], axes[-1])
    return kind._build(AGGREGATES[name](mu, nu, shares, -1), axes[:-1])


def _arithmetic(x: Floats, shares: Floats, axis: int) -> Floats:
    return np.asarray(np.sum(x * shares, axis, where=shares > 0))


def _geometric(x: Floats, shares: Floats, axis: int) -> Floats:
    return np.asarray(np.prod(x**shares, axis, where=shares > 0))


def _dual_geometric(x: Floats, shares: Floats, axis: int) -> Floats:
    return 1 - _geometric(1 - x, shares, axis)


def _aggregate(
    of_mu: Mean, of_nu: Mean, mu: Floats, nu: Floats, weights: ArrayLike, axis: int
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
    "mean": partial(_aggregate, _arithmetic, _arithmetic),
    "ifwa": partial(_aggregate, _dual_geometric, _geometric),
    "ifwg": partial(_aggregate, _geometric, _dual_geometric),
}
