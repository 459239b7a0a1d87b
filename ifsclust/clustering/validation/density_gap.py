"""Is there a valley of low density between two neighboring centers?

This finds what reference tables cannot: many groups, and groups that differ on one criterion.
"""

import numpy as np

from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.initialization import kmeans_plus_plus
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.values import Floats, Ints

_COUNTS = (2, 3, 5, 8, 13, 21, 34)
_ITEMS_PER_GROUP = 4
_ITEMS_PER_AXIS, _MOST_AXES = 10, 30
_UPDATES = 4
# The line from one center to the next is cut into twelfths, and runs on past both.
_STEPS, _MARGIN = 12, 2
# Each is the half-width of the two peaks, then where the valley starts and ends, in twelfths.
_WINDOWS = np.array([(2, 4, 8), (2, 3, 9), (1, 2, 10), (2, 2, 6), (2, 6, 10)])
# A valley counts as far as its density is below this share of the lower peak's.
_DEPTH = 0.8


def deepest_valley(points: Floats, rng: np.random.Generator) -> float:
    """How many deviations deep the deepest valley among (n, d) points is."""
    points = _main_axes(points + _level_blur(points) * rng.standard_normal(points.shape))
    rows = MemoryRows(points, np.ones(points.shape[1]))
    counts = [c for c in _COUNTS if c * _ITEMS_PER_GROUP <= len(rows)]
    seeds = kmeans_plus_plus(rows, counts[-1], rng)
    profiles = []
    for c in counts:
        prototypes = Prototypes(seeds[:c], 1.0)
        for _ in range(_UPDATES):
            prototypes = prototypes.step(rows).updated
        profiles.append(_profiles(rows.whole, prototypes.centers))
    return float(_depths(np.vstack(profiles)).max(initial=0))


def _main_axes(points: Floats) -> Floats:
    """Keep few coordinates for the items: with many, k-means can open a gap in any cloud."""
    most = min(len(points) // _ITEMS_PER_AXIS, _MOST_AXES)
    if points.shape[1] <= most:
        return points
    points = points - points.mean(axis=0)
    if points.shape[1] < len(points):
        return np.asarray(points @ np.linalg.eigh(points.T @ points)[1][:, -most:])
    variances, directions = np.linalg.eigh(points @ points.T)
    return np.asarray(directions[:, -most:] * np.sqrt(variances[-most:].clip(min=0)))


def _level_blur(points: Floats) -> Floats:
    """(d,) noise that just joins a column's levels, since the steps of a rating are no valleys."""
    steps = np.sort(np.diff(np.sort(points, axis=0), axis=0), axis=0)
    ties = (steps <= 1e-9 * steps[-1]).sum(axis=0)
    typical: Floats = steps[(ties + len(steps) - 1) // 2, np.arange(points.shape[1])]
    return 0.6 * typical


def _depths(profiles: Floats) -> Floats:
    """(pairs, windows) how far each valley falls short of its lower peak, in deviations."""
    below = np.pad(profiles.cumsum(axis=1), ((0, 0), (1, 0)))

    def between(start: Ints, end: Ints) -> Floats:
        return np.asarray(below[:, end + _MARGIN] - below[:, start + _MARGIN])

    reach, start, end = _WINDOWS.T
    peak = np.minimum(between(-reach, reach), between(_STEPS - reach, _STEPS + reach))
    return _shortfall(between(start, end), peak, _DEPTH * (end - start) / (2 * reach))


def _profiles(block: Block, centers: Floats) -> Floats:
    """(pairs, bins) counts of items in a tube along the line between each two neighbors."""
    c = len(centers)
    spans = Block.of(centers, None, np.ones(centers.shape[1])).squared_distances(centers)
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
    # A tube, since two groups' cells narrow where they meet, which would look like a valley.
    radius = (
        1.5 * (across * members).sum(axis=1) / members.sum(axis=1).clip(min=1) + 0.02 * span[:, 0]
    )
    size = _STEPS + 2 * _MARGIN
    bins = along * _STEPS + _MARGIN
    pair, item = np.nonzero((across <= radius[:, None]) & (bins >= 0) & (bins < size))
    cells = pair * size + bins[pair, item].astype(np.intp)
    return np.bincount(cells, minlength=len(left) * size).reshape(-1, size).astype(np.float64)


def _shortfall(valley: Floats, peak: Floats, odds: Floats) -> Floats:
    """How many deviations the valley's count is below `odds` times the peak's (a G-test)."""
    expected = (valley + peak) / (1 + odds)

    def term(seen: Floats, due: Floats) -> Floats:
        ratios = np.divide(seen, due, out=np.ones_like(seen), where=seen > 0)
        return np.asarray(seen * np.log(ratios))

    g = 2 * (term(valley, expected * odds) + term(peak, expected))
    return np.asarray(np.copysign(np.sqrt(g.clip(min=0)), odds * peak - valley))
