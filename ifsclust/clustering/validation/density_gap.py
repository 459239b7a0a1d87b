"""The density gap test: is the density between two neighboring centers below that at both?

It finds what the null model cannot: many groups, and groups that differ on one criterion.
"""

import numpy as np

from ifsclust.clustering.cmeans.initialization import kmeans_plus_plus
from ifsclust.clustering.cmeans.robust_statistics import squared_gaps
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.values import Floats

_COUNTS = (2, 3, 5, 8, 13, 21, 34)
_ITEMS_PER_GROUP = 4
_ITEMS_PER_AXIS, _MOST_AXES = 10, 30
_UPDATES = 4
# The null hypothesis is that the density halfway is at least this share of the lower peak's.
_DENSITY_RATIO = 0.8


def density_gap_score(points: Floats, rng: np.random.Generator) -> float:
    """The z-score of the deepest density gap among (n, d) points, over several k-means fits."""
    points = _principal_components(points + _jitter(points) * rng.standard_normal(points.shape))
    rows = MemoryRows(points, np.ones(points.shape[1]))
    counts = [c for c in _COUNTS if c * _ITEMS_PER_GROUP <= len(rows)]
    seeds = kmeans_plus_plus(rows, counts[-1], rng)
    counts_along = []
    for c in counts:
        prototypes = Prototypes(seeds[:c], 1.0)
        for _ in range(_UPDATES):
            prototypes = prototypes.step(rows).updated
        counts_along.append(_counts_along(rows.whole, prototypes.centers))
    first, gap, last = np.hstack(counts_along)
    return float(_signed_root_g(gap, np.minimum(first, last), _DENSITY_RATIO).max(initial=0))


def _principal_components(points: Floats) -> Floats:
    """The leading components. In too many dimensions, k-means finds a gap in any cloud."""
    most = min(len(points) // _ITEMS_PER_AXIS, _MOST_AXES)
    if points.shape[1] <= most:
        return points
    points = points - points.mean(axis=0)
    if points.shape[1] < len(points):
        return np.asarray(points @ np.linalg.eigh(points.T @ points)[1][:, -most:])
    variances, directions = np.linalg.eigh(points @ points.T)
    return np.asarray(directions[:, -most:] * np.sqrt(variances[-most:].clip(min=0)))


def _jitter(points: Floats) -> Floats:
    """(d,) the deviation of the noise to add, so that a rating's steps are not taken for gaps."""
    steps = np.sort(np.diff(np.sort(points, axis=0), axis=0), axis=0)
    ties = (steps <= 1e-9 * steps[-1]).sum(axis=0)
    typical: Floats = steps[(ties + len(steps) - 1) // 2, np.arange(points.shape[1])]
    return 0.6 * typical


def _counts_along(block: Block, centers: Floats) -> Floats:
    """(3, pairs) for neighboring centers, the number of items near one, halfway, and the other."""
    c = len(centers)
    spans = squared_gaps(centers)
    # Neighbors have no other center in the ball that has them at its poles (a Gabriel graph).
    blocked = (spans[:, None, :] + spans[None, :, :]).min(axis=2) < spans * (1 - 1e-9)
    left, right = np.nonzero(np.triu(~blocked & (spans > 0)))
    shortest = np.argsort(spans[left, right], kind="stable")[: 2 * c]
    left, right = left[shortest], right[shortest]
    span = spans[left, right][:, None]

    squares = block.squared_distances(centers).T
    along = (squares[left] - squares[right] + span) / (2 * span)
    across = squares[left] - along * along * span
    labels = squares.argmin(axis=0)
    members = (labels == left[:, None]) | (labels == right[:, None])
    # Count within a cylinder. Two groups' regions narrow where they meet, which would mimic a gap.
    radius = (
        1.5 * (across * members).sum(axis=1) / members.sum(axis=1).clip(min=1) + 0.02 * span[:, 0]
    )
    windows = np.abs(along - np.array([0, 0.5, 1])[:, None, None]) < 1 / 6
    return np.asarray((windows & (across <= radius[:, None])).sum(axis=2), np.float64)


def _signed_root_g(gap: Floats, peak: Floats, odds: float) -> Floats:
    """The G-test of gap = odds * peak, as a z-score: sqrt(2 sum O ln(O / E)), > 0 for a dip."""
    seen, expected = np.array([gap, peak]), (gap + peak) / (1 + odds)
    ratios = np.divide(seen, [expected * odds, expected], out=np.ones_like(seen), where=seen > 0)
    g = 2 * (seen * np.log(ratios)).sum(axis=0)
    return np.asarray(np.copysign(np.sqrt(g.clip(min=0)), odds * peak - gap))
