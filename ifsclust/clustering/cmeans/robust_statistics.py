"""Robust location and scale (weighted medians), and the separation of clusters."""

from functools import cached_property

import attrs
import numpy as np

from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.settings import check_number
from ifsclust.errors import InputError
from ifsclust.values import Floats

# Lengths in coordinates are near 1; within these bounds their squares stay finite and above 0.
_SHORTEST, _LONGEST = 1e-100, 1e100
# The halves of a uniform cloud have a separation of sqrt(3), so more than that is a gap.
APART = 1.8
_NEIGHBORS = 3


def weighted_medians(values: Floats, weights: Floats) -> Floats:
    """(d,) the median of each column of (n, d) values under (n, d) weights; NaN without weight."""
    if (weights == weights.flat[0]).all() and weights.flat[0] > 0:
        return np.asarray(np.median(values, axis=0))
    order, columns = np.argsort(values, axis=0), np.arange(values.shape[1])
    below = np.cumsum(weights[order, columns], axis=0)
    # Where the weight divides evenly, any point between the two middle values is a median.
    low = (below >= below[-1] * (0.5 - 1e-12)).argmax(axis=0)
    high = (below > below[-1] * (0.5 + 1e-12)).argmax(axis=0)
    middle = (values[order[low, columns], columns] + values[order[high, columns], columns]) / 2
    return np.where(below[-1] > 0, middle, np.nan)


def cell_weights(block: Block) -> Floats:
    """(b, d) what each cell weighs in a center: nothing where it is blank."""
    weights = (block.weights * block.stretch)[:, None]
    if block.known is None:
        return np.broadcast_to(weights, block.points.shape)
    return weights * block.known


def positive_median(lengths: Floats, weights: Floats) -> float:
    """The median of the (n,) lengths, without the zeros that copies give; 0 if all are zero."""
    kept = (lengths > 0) & (weights > 0)
    if not kept.any():
        return 0.0
    return float(weighted_medians(lengths[kept, None], weights[kept, None])[0])


def zero_unweighted(sample: MemoryRows) -> MemoryRows:
    """The sample with 0 on the coordinates that have no weight, so that copies are 0 apart."""
    if sample.shares.all():
        return sample
    return attrs.evolve(sample, points=np.where(sample.shares > 0, sample.points, 0.0))


def gaps(block: Block, centers: Floats) -> Floats:
    """(b,) each item's distance from its nearest center."""
    return np.asarray(np.sqrt(block.squared_distances(centers).min(axis=1)))


def squared_gaps(centers: Floats) -> Floats:
    """(c, c) the squared distance between each two centers."""
    return Block.of(centers, None, np.ones(centers.shape[1])).squared_distances(centers)


def median_and_spread(sample: MemoryRows) -> tuple[Floats, float]:
    """The (1, d) median of each coordinate, and the median distance from it (1 if that is 0)."""
    block = zero_unweighted(sample).whole
    middle = np.nan_to_num(weighted_medians(block.points, cell_weights(block)))[None]
    return middle, positive_median(gaps(block, middle), block.weights) or 1.0


def in_coordinates(name: str, length: float, unit: float) -> float:
    """Check a length that was given in the data's own units, and convert it to coordinates."""
    if check_number(name, length, 0) == 0:
        raise InputError(f"{name} must be above 0; got {length}.")
    return min(max(float(length) / unit, _SHORTEST), _LONGEST)


def closest_gap(centers: Floats) -> float:
    """The distance between the two closest centers; infinite if there is only one."""
    squares = squared_gaps(centers)
    np.fill_diagonal(squares, np.inf)
    return float(np.sqrt(squares.min()))


@attrs.frozen(eq=False)
class Cluster:
    """The (b, d) items nearest to a (d,) center, with their (b,) weights."""

    center: Floats
    points: Floats
    weights: Floats

    @property
    def size(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def mean(self) -> Floats:
        return self.weights @ self.points / self.size if self.size else self.center

    @cached_property
    def spread(self) -> float:
        """The standard deviation along the principal axis."""
        if len(self.points) < 2 or not (self.points != self.points[0]).any():
            return 0.0
        offsets = (self.points - self.mean) * np.sqrt(self.weights / self.size)[:, None]
        return float(np.linalg.norm(offsets, 2))


def groups_around(centers: Floats, sample: MemoryRows) -> list[Cluster]:
    """The sample by nearest center, with a blank at its center's value."""
    labels, weights = sample.nearest(centers), sample.whole.weights
    points = np.where(np.isnan(sample.points), centers[labels], sample.points)
    return [
        Cluster(center, points[labels == k], weights[labels == k])
        for k, center in enumerate(centers)
    ]


def least_separation(groups: list[Cluster]) -> float:
    """The `separation` of the two groups that overlap most."""
    return min((separation(*pair) for pair in neighbors(groups)), default=np.inf)


def neighbors(groups: list[Cluster]) -> list[tuple[Cluster, Cluster]]:
    """Each group paired with each of its few nearest groups."""
    squares = squared_gaps(np.array([group.mean for group in groups]))
    np.fill_diagonal(squares, np.inf)
    nearest = np.argsort(squares, axis=1)[:, : min(_NEIGHBORS, len(groups) - 1)]
    return [(groups[k], groups[j]) for k, row in enumerate(nearest) for j in row]


def separation(first: Cluster, second: Cluster) -> float:
    """|mean_1 - mean_2| / (s_1 + s_2), with each spread s widened by 1 + 2/n for a small n."""
    spreads = sum(group.spread * (1 + 2 / len(group.points)) for group in (first, second))
    return float(np.linalg.norm(first.mean - second.mean)) / spreads if spreads else np.inf
