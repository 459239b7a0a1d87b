"""Principal-direction splits (Boley 1998) of many groups at once."""

import numpy as np

from ifsclust.values import Floats, Ints

_POWER_ITERATIONS = 8


def best_splits(offsets: Floats, weights: Floats, labels: Ints, c: int) -> tuple[Floats, Floats]:
    """Cut each group of (b, d) offsets in two, across its principal axis.

    Returns the (c,) drops in squared error, and the (c, 2, d) means of the halves. Both are 0 for
    a group that cannot be cut.
    """
    rows = np.argsort(labels, kind="stable")
    groups, starts, sizes = np.unique(labels[rows], return_index=True, return_counts=True)

    def summed(values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, starts, axis=-1))

    def spread(values: Floats | Ints) -> Floats:
        return np.asarray(np.repeat(values, sizes, axis=-1))

    def running(values: Floats) -> Floats:
        sums = np.cumsum(values)
        return sums - spread((sums - values)[starts])

    def first_largest(values: Floats) -> Ints:
        hits = np.flatnonzero(values == spread(np.maximum.reduceat(values, starts)))
        return hits[hits.searchsorted(starts)]

    # All groups share one running sum. Each is scaled to unit weight and size, so that a large
    # group does not drown the next one in rounding error.
    x, mass = np.ascontiguousarray(offsets[rows].T), summed(weights[rows])
    shares, origins = weights[rows] / spread(_or_one(mass)), x[:, starts]
    x -= spread(origins)
    means = summed(shares * x)
    x -= spread(means)
    lengths = np.einsum("ij,ij->j", x, x)
    farthest = first_largest(lengths)
    scales = np.sqrt(lengths[farthest])
    x /= spread(_or_one(scales))

    along = np.einsum("ij,ij->j", x, spread(x[:, farthest]))
    for _ in range(_POWER_ITERATIONS):
        axes = summed(x * (shares * along))
        along = np.einsum("ij,ij->j", x, spread(axes / _or_one(np.linalg.norm(axes, axis=0))))
    order = np.argsort(along + spread(4.0 * np.arange(len(groups))))
    x, shares = x[:, order], shares[order]
    below = running(shares)
    gains = running(shares * along[order]) ** 2 / (below * (1 - below)).clip(min=1e-12)
    gains[starts + sizes - 1] = 0
    cuts = first_largest(gains)

    lower = np.arange(len(rows)) <= spread(cuts)
    sides = [summed(x * half) / _or_one(summed(half)) for half in (shares * lower, shares * ~lower)]
    drops, halves = np.zeros(c), np.zeros((c, 2, len(x)))
    drops[groups] = gains[cuts] * mass * scales**2
    halves[groups] = (np.array(sides) * scales + means + origins).transpose(2, 0, 1)
    return drops, halves * (drops > 0)[:, None, None]


def _or_one(values: Floats) -> Floats:
    return np.where(values > 0, values, 1.0)
