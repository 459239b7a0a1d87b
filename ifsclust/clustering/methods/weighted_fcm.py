"""Density-weighted fuzzy c-means, and its smoothed start."""

from collections.abc import Callable
from typing import Unpack

import attrs
import numpy as np

from ifsclust.clustering.cmeans.fit import first_centers, fit_cmeans
from ifsclust.clustering.cmeans.local_search import trial_settings
from ifsclust.clustering.cmeans.loop import iterate
from ifsclust.clustering.cmeans.robust_start import fit_robustly, sample_for, starting_at
from ifsclust.clustering.cmeans.robust_statistics import (
    gaps,
    in_coordinates,
    positive_median,
    zero_unweighted,
)
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.sampling import CANONICAL_ROWS, canonical_order
from ifsclust.clustering.settings import FitKeywords, Settings, check_count, check_whole
from ifsclust.errors import InputError, choose
from ifsclust.options import Option
from ifsclust.values import Floats, Ints, seal

# Density is exact up to this many items, and beyond it is taken against this many of them.
_NEIGHBORS = 1024
_FEWEST = 5  # The default radius holds at least this many neighbors, unless the table is tiny.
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
_DENSITY_OPTIONS = {
    "density": Option("What a neighbor adds. Default: gaussian.", choices=DENSITIES),
    "radius": Option("How far a neighbor may be.", parse=float),
}


@register_method("weighted-fcm", "density-weighted fuzzy c-means", own=_DENSITY_OPTIONS)
def weighted_fcm(
    data: Data,
    c: int,
    *,
    density: str | None = None,
    radius: float | None = None,
    **options: Unpack[FitKeywords],
) -> Partition:
    """Density-weighted fuzzy c-means: minimize J = sum w u^m d^2, with (n,) densities w.

    "gaussian" sums exp(-d^2 / radius^2) over the other items, and "inverse" sums 1 / d over those
    within the radius. That is in the data's own units, and by default holds about half an average
    group. `item_weights` replace the density. `data` is as for `fcm`.
    """
    settings = METHODS["weighted-fcm"].settings(options)
    plain = Dataset.of(data, settings)
    sample = sample_for(plain, c, settings)
    dataset = weigh_by_density(plain, c, settings, density, radius)
    fit = fit_robustly(dataset, sample, c, settings, Prototypes)
    return Partition.of("weighted-fcm", dataset, settings, *fit)


def weigh_by_density(
    data: Dataset, c: int, settings: Settings, density: str | None, radius: float | None
) -> Dataset:
    """The data with each item weighed by its density, at a mean of 1, unless it has weights."""
    if settings.item_weights is not None:
        if density is not None or radius is not None:
            raise InputError("item_weights replace the density; leave out density and radius.")
        return data
    closeness = choose("density", "gaussian" if density is None else density, DENSITIES)
    rows = zero_unweighted(data.rows)
    drawn = _neighbors(rows, settings.generator())
    neighbors = rows.take(drawn).whole
    if radius is None:
        reach = _usual_radius(neighbors, check_count(c, len(rows)))
    else:
        reach = in_coordinates("radius", radius, data.space.unit)

    def density_of(block: Block) -> Floats:
        squares = block.squared_distances(neighbors.points)
        return np.asarray(closeness(squares / reach**2).sum(axis=1) * block.has_known)

    sums = rows.each(density_of, len(drawn))
    sums[drawn] -= closeness(np.zeros(1))  # An item is not its own neighbor.
    if sums.max() > 0:
        weights = seal(np.maximum(sums / sums.mean(), _LEAST))
        return attrs.evolve(data, rows=attrs.evolve(data.rows, weights=weights))
    if radius is not None and len(drawn) > 1:
        raise InputError(f"No item has a neighbor within radius = {radius:g}; give a larger one.")
    return data


def _neighbors(rows: MemoryRows, rng: np.random.Generator) -> Ints:
    order = canonical_order(rows) if len(rows) <= CANONICAL_ROWS else np.arange(len(rows))
    order = order[rows.each(lambda block: block.has_known)[order]]
    return order if len(order) <= _NEIGHBORS else rng.choice(order, _NEIGHBORS, replace=False)


def _usual_radius(neighbors: Block, c: int) -> float:
    """The typical radius of the ball around an item that holds half an average group."""
    squares = np.sort(neighbors.squared_distances(neighbors.points), axis=1)
    # In a tiny table a smaller ball would make an outlier of every other item.
    held = max(len(squares) // (2 * c), min(2 * len(squares) // 3, _FEWEST))
    # Where that ball holds only copies, it grows to the nearest item that differs.
    squares = np.where(squares > 0, squares, np.inf)[:, held:]
    radii = np.sqrt(squares.min(axis=1))
    return positive_median(radii, np.isfinite(radii) * 1.0) or 1.0


@register_method(
    "smoothed-fcm",
    "Xu and Tang's smoothed fuzzy c-means",
    own={**_DENSITY_OPTIONS, "smoothing": Option("The first exponent; 1 is none.", parse=int)},
)
def smoothed_fcm(
    data: Data,
    c: int,
    *,
    smoothing: int = 4,
    density: str | None = None,
    radius: float | None = None,
    **options: Unpack[FitKeywords],
) -> Partition:
    """Search-space smoothing (Xu and Tang): `weighted_fcm` on ever less smoothed data.

    `smoothing` is the first exponent a, which then falls by 1 each time; 1 is no smoothing.
    If the unsmoothed start leads to a lower J, that is kept instead.
    """
    settings = METHODS["smoothed-fcm"].settings(options)
    smoothing = check_whole("smoothing", smoothing, 1, 20)
    plain = Dataset.of(data, settings)
    sample = sample_for(plain, c, settings)
    dataset = weigh_by_density(plain, c, settings, density, radius)
    last = settings
    if smoothing > 1:
        last = starting_at(_through_stages(dataset, c, settings, smoothing), dataset, settings)
    fit = fit_robustly(dataset, sample, c, last, Prototypes)
    return Partition.of("smoothed-fcm", dataset, settings, *fit)


def _through_stages(data: Dataset, c: int, settings: Settings, smoothing: int) -> Floats:
    sample, quick = sample_for(data, c, settings), trial_settings(settings)
    m = settings.m
    if m == "auto":
        unsearched = attrs.evolve(quick, search=False)
        m = fit_cmeans(attrs.evolve(data, rows=sample), c, unsearched, Prototypes)[0].prototypes.m
    start = smooth = Prototypes(first_centers(data, sample, c, settings), m)
    for exponent in range(smoothing, 1, -1):
        smooth = iterate(smooth, smoothed(sample, exponent), quick).prototypes
    # Smoothing can merge groups that lie in the same direction from the mean, whatever the start.
    # So the unsmoothed run is tried too, and the lower J wins.
    runs = (iterate(each, sample, quick) for each in (smooth, start))
    return min(runs, key=lambda run: run.objective).prototypes.centers


def smoothed(sample: MemoryRows, exponent: int) -> MemoryRows:
    """Move each item along its ray from the mean, to q0 + sign(q - q0) |q - q0|^exponent.

    q is its distance from the mean over the largest such distance, and q0 the average q.
    """
    distances = gaps(sample.whole, np.zeros((1, len(sample.shares))))
    q = distances / (distances.max() or 1.0)
    moved = q.mean() + np.sign(q - q.mean()) * np.abs(q - q.mean()) ** exponent
    # An item that misses the mean by rounding alone has no ray.
    factors = np.divide(moved, q, out=np.ones_like(q), where=q > 1e-12)
    return attrs.evolve(sample, points=sample.points * factors[:, None])
