"""Aggregation operators: IFWA (Xu 2007), IFWG (Xu and Yager 2006) and the weighted mean."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.base import Elements, Scored, aligned
from ifsclust.algebra.graded import Intuitionistic, Pair
from ifsclust.algebra.validation import settled
from ifsclust.algebra.weights import WeightsLike, weights_along
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats

Averaged = Scored[Floats] | Iterable[Scored[Any]]
Mean = Callable[[Floats, Floats, int], Floats]


def ifmean(values: Averaged, weights: WeightsLike = None) -> Any:
    """The weighted mean, <sum w mu, sum w nu>. Weights are equal by default.

    An IFSet gives one IFN. An n x s IFMatrix, with s weights, gives an IFSet over its n rows.
    A list of IFNs, IFSets or IFMatrices, such as one for each expert, gives one of its kind.
    Every other kind of number does the same, part by part: for q-rung pairs it is Yager's mean.
    """
    return _average("mean", values, weights)


def ifwa(values: Averaged, weights: WeightsLike = None) -> Any:
    """The IF weighted average, <1 - prod (1 - mu)^w, prod nu^w>, of what `ifmean` takes."""
    return _average("ifwa", values, weights)


def ifwg(values: Averaged, weights: WeightsLike = None) -> Any:
    """The IF weighted geometric mean, <prod mu^w, 1 - prod (1 - nu)^w>, of what `ifmean` takes."""
    return _average("ifwg", values, weights)


def _average(name: str, values: Averaged, weights: WeightsLike) -> Elements:
    if isinstance(values, Scored) and values._axes:
        like, parts, axes = values, values._parts, values._axes
    else:
        members = list(values) if isinstance(values, Iterable) else []
        if not members or not isinstance(members[0], Scored):
            raise InputError("Give an IFSet, an IFMatrix, or a list of IFNs, IFSets or IFMatrices.")
        like = members[0]
        # The first matrix may lack names that a later one has.
        for member in members[1:] if None in like._axes else ():
            like = like._like(like._parts, aligned(like, member)[2])
        parts = tuple(np.stack([aligned(like, member)[1] for member in members], axis=-1))
        axes = (*like._axes, None)
    shares = weights_along(weights, parts[0].shape[-1], axes[-1])
    if name == "mean":
        means = tuple(_arithmetic(part, shares, -1) for part in parts)
    elif isinstance(like, Intuitionistic):
        means = like._from_pairs([AGGREGATES[name](*x, shares, -1) for x in like._to_pairs(parts)])
    else:
        raise InputError(f"{name} is not defined for {type(like).__name__}. Use ifmean.")
    bounded = tuple(_bounded(mean, x, shares > 0, -1) for mean, x in zip(means, parts, strict=True))
    average: Elements = like._reduced(bounded, axes[:-1])
    return average


def _bounded(mean: Floats, x: Floats, counted: Bools, axis: int) -> Floats:
    """Clip a mean to the range of its terms, so that the mean of equal ratings is exact."""
    low = np.min(x, axis, where=counted, initial=np.inf)
    high = np.max(x, axis, where=counted, initial=-np.inf)
    return np.where(low <= high, np.clip(mean, low, high), np.nan)


def _arithmetic(x: Floats, shares: Floats, axis: int) -> Floats:
    return np.asarray(np.sum(x * shares, axis, where=shares > 0))


def _geometric(x: Floats, shares: Floats, axis: int) -> Floats:
    return np.asarray(np.prod(x**shares, axis, where=shares > 0))


def _dual_geometric(x: Floats, shares: Floats, axis: int) -> Floats:
    # 1 - x would round away a tiny x, such as the q-th power of a grade, so this uses logarithms.
    with np.errstate(divide="ignore", invalid="ignore"):
        return 0.0 - np.expm1(_arithmetic(np.log1p(-x), shares, axis))


def _aggregate(
    of_mu: Mean, of_nu: Mean, mu: Floats, nu: Floats, weights: ArrayLike, axis: int
) -> Pair:
    """Average IF numbers along an axis, with one mean for mu and one for nu. Blanks are skipped."""
    shares = np.where(np.isnan(mu + nu), 0.0, weights)
    total = shares.sum(axis, keepdims=True)
    shares /= np.where(total > 0, total, 1)
    return settled(
        _bounded(of_mu(mu, shares, axis), mu, shares > 0, axis),
        _bounded(of_nu(nu, shares, axis), nu, shares > 0, axis),
    )


AGGREGATES: dict[str, Callable[[Floats, Floats, ArrayLike, int], Pair]] = {
    "mean": partial(_aggregate, _arithmetic, _arithmetic),
    "ifwa": partial(_aggregate, _dual_geometric, _geometric),
    "ifwg": partial(_aggregate, _geometric, _dual_geometric),
}
