"""Where the bulk of the items lies and how widely, measured so that outliers do not count."""

import attrs
import numpy as np

from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.settings import check_number
from ifsclust.errors import InputError
from ifsclust.values import Floats

# Lengths in coordinates are near 1; within these bounds their squares stay finite and above 0.
_SHORTEST, _LONGEST = 1e-100, 1e100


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


def typical(lengths: Floats, weights: Floats) -> float:
    """The median of the (n,) lengths above 0, so that copies cannot shrink it; 0 without any."""
    counts = (lengths > 0) & (weights > 0)
    if not counts.any():
        return 0.0
    return float(weighted_medians(lengths[counts, None], weights[counts, None])[0])


def counting(sample: MemoryRows) -> MemoryRows:
    """The sample with 0 on the coordinates that do not count, so that copies are 0 apart."""
    if sample.shares.all():
        return sample
    return attrs.evolve(sample, points=np.where(sample.shares > 0, sample.points, 0.0))


def gaps(block: Block, centers: Floats) -> Floats:
    """(b,) each item's distance from its nearest center."""
    return np.asarray(np.sqrt(block.squared_distances(centers).min(axis=1)))


def squared_gaps(centers: Floats) -> Floats:
    """(c, c) the squared distance between each two centers."""
    return Block.of(centers, None, np.ones(centers.shape[1])).squared_distances(centers)


def bulk(sample: MemoryRows) -> tuple[Floats, float]:
    """The (1, d) median point, and the typical distance from it (1 if all items are equal)."""
    block = counting(sample).whole
    middle = np.nan_to_num(weighted_medians(block.points, cell_weights(block)))[None]
    return middle, typical(gaps(block, middle), block.weights) or 1.0


def in_coordinates(name: str, length: float, unit: float) -> float:
    """A length that the user gave in the data's own units."""
    if check_number(name, length, 0) == 0:
        raise InputError(f"{name} must be above 0; got {length}.")
    return min(max(float(length) / unit, _SHORTEST), _LONGEST)


def closest_gap(centers: Floats) -> float:
    """The distance between the two closest centers; infinite if there is only one."""
    squares = Block.of(centers, None, np.ones(centers.shape[1])).squared_distances(centers)
    np.fill_diagonal(squares, np.inf)
    return float(np.sqrt(squares.min()))
