"""Principal-direction splits (Boley 1998) of many groups at once."""

import numpy as np

from ifsclust.values import Floats, Ints

# The axis need not be exact, since the centers are iterated after the split.
_POWER_ITERATIONS = 4


def best_splits(offsets: Floats, weights: Floats, labels: Ints, c: int) -> tuple[Floats, Floats]:
    """Cut each group of (b, d) offsets in two, across its principal axis.

    Returns the (c,) drops in squared error, and the (c, 2, d) means of the halves. Both are 0 for
    a group that cannot be cut.
    """
    rows = np.argsort(labels, kind="stable")
    all_sizes = np.bincount(labels)
    groups = np.flatnonzero(all_sizes)
    sizes = all_sizes[groups]
    starts: Ints = sizes.cumsum() - sizes

    # The items are sorted by group. These helpers go between one value per item and one per group.
    def summed(values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, starts, axis=-1))

    def repeated(values: Floats | Ints) -> Floats:
        return np.asarray(values.repeat(sizes, axis=-1))

    def running(values: Floats) -> Floats:
        sums: Floats = values.cumsum()
        return sums - repeated((sums - values)[starts])

    def first_largest(values: Floats) -> Ints:
        hits = np.flatnonzero(values == repeated(np.maximum.reduceat(values, starts)))
        return hits[hits.searchsorted(starts)]

    # All groups share one running sum. Each is scaled to unit weight and size, so that a large
    # group does not drown the next one in rounding error.
    x, mass = np.ascontiguousarray(offsets[rows].T), summed(weights[rows])
    shares, origins = weights[rows] / repeated(_or_one(mass)), x[:, starts]
    x -= repeated(origins)
    means = summed(shares * x)
    x -= repeated(means)
    lengths = np.einsum("ij,ij->j", x, x)
    farthest = first_largest(lengths)
    scales = np.sqrt(lengths[farthest])
    x /= repeated(_or_one(scales))

    # Power iteration finds each principal axis, and `along` is every item's position on it.
    along = np.einsum("ij,ij->j", x, repeated(x[:, farthest]))
    for _ in range(_POWER_ITERATIONS):
        axes = summed(x * (shares * along))
        along = np.einsum(
            "ij,ij->j", x, repeated(axes / _or_one(np.sqrt(np.vecdot(axes.T, axes.T))))
        )

    # Try a cut after every item. Positions lie in [-1, 1], so steps of 4 keep the groups in order.
    order = np.argsort(along + repeated(4.0 * np.arange(len(groups))))
    x, shares = x[:, order], shares[order]
    below = running(shares)
    gains = running(shares * along[order]) ** 2 / (below * (1 - below)).clip(min=1e-12)
    gains[starts + sizes - 1] = 0
    cuts = first_largest(gains)

    lower = np.arange(len(rows)) <= repeated(cuts)
    sides = [summed(x * half) / _or_one(summed(half)) for half in (shares * lower, shares * ~lower)]
    drops, halves = np.zeros(c), np.zeros((c, 2, len(x)))
    drops[groups] = gains[cuts] * mass * scales**2
    halves[groups] = (np.array(sides) * scales + means + origins).transpose(2, 0, 1)
    return drops, halves * (drops > 0)[:, None, None]


def _or_one(values: Floats) -> Floats:
    return np.where(values > 0, values, 1.0)
