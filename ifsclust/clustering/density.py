"""Item weights that follow how crowded each item's neighborhood is."""

from collections.abc import Callable

import attrs
import numpy as np

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.block import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.sampling import CANONICAL_ROWS, canonical_order
from ifsclust.clustering.settings import Settings, check_count
from ifsclust.clustering.spread import counting, in_coordinates, typical
from ifsclust.errors import InputError, choose
from ifsclust.values import Floats, Ints, seal

# Density is exact up to this many items, and beyond it is taken against this many of them.
_NEIGHBORS = 1024
_FEWEST = 5
# A neighbor nearer than this share of the radius counts as if it were that near.
_NEAREST = 0.01
# An item with no neighbor keeps this weight, so that it can still be a group of its own.
_LEAST = 1e-30


def _gaussian(squares: Floats) -> Floats:
    return np.exp(-squares)


def _inverse(squares: Floats) -> Floats:
    return (squares <= 1) / np.sqrt(np.maximum(squares, _NEAREST**2))


# What a neighbor adds, given its squared distance in radii.
DENSITIES: dict[str, Callable[[Floats], Floats]] = {"gaussian": _gaussian, "inverse": _inverse}


def weigh_by_density(
    data: Dataset, c: int, settings: Settings, density: str | None, radius: float | None
) -> Dataset:
    """The data with each item weighed by its density, at a mean of 1, unless it has weights."""
    if settings.item_weights is not None:
        if density is not None or radius is not None:
            raise InputError("item_weights replace the density; leave out density and radius.")
        return data
    closeness = choose("density", "gaussian" if density is None else density, DENSITIES)
    rows = counting(data.rows)
    drawn = _neighbors(rows, settings.generator())
    neighbors = rows.take(drawn).whole
    if radius is None:
        reach = _usual_radius(neighbors, check_count(c, len(rows)))
    else:
        reach = in_coordinates("radius", radius, data.space.unit)

    def crowding(block: Block) -> Floats:
        squares = block.squared_distances(neighbors.points)
        return np.asarray(closeness(squares / reach**2).sum(axis=1) * (block.stretch > 0))

    sums = rows.each(crowding, len(drawn))
    sums[drawn] -= closeness(np.zeros(1))  # An item is not its own neighbor.
    if sums.max() > 0:
        weights = seal(np.maximum(sums / sums.mean(), _LEAST))
        return attrs.evolve(data, rows=attrs.evolve(data.rows, weights=weights))
    if radius is not None and len(drawn) > 1:
        raise InputError(f"No item has a neighbor within radius = {radius:g}; give a larger one.")
    return data


def _neighbors(rows: MemoryRows, rng: np.random.Generator) -> Ints:
    order = canonical_order(rows) if len(rows) <= CANONICAL_ROWS else np.arange(len(rows))
    order = order[rows.each(lambda block: block.stretch > 0)[order]]
    return order if len(order) <= _NEIGHBORS else rng.choice(order, _NEIGHBORS, replace=False)


def _usual_radius(neighbors: Block, c: int) -> float:
    """The typical radius of the ball around an item that holds half an average group."""
    squares = np.sort(neighbors.squared_distances(neighbors.points), axis=1)
    # In a tiny table a smaller ball would make an outlier of every other item.
    held = max(len(squares) // (2 * c), min(2 * len(squares) // 3, _FEWEST))
    # Where that ball holds only copies, it grows to the nearest item that differs.
    squares = np.where(squares > 0, squares, np.inf)[:, held:]
    radii = np.sqrt(squares.min(axis=1))
    return typical(radii, np.isfinite(radii) * 1.0) or 1.0
