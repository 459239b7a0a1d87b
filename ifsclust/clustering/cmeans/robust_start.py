"""Outlier-resistant initialization: the local search on downweighted items.

The lowest J often comes from giving a few far-out items their own center and merging two real
groups. The local search would find that optimum, so robust methods search with such items weighted
down.
"""

import attrs
import numpy as np

from ifsclust.clustering.cmeans.fit import Family, finish, fit_cmeans
from ifsclust.clustering.cmeans.local_search import improve, trial_settings
from ifsclust.clustering.cmeans.loop import Run, iterate
from ifsclust.clustering.cmeans.robust_statistics import (
    APART,
    gaps,
    groups_around,
    least_separation,
    median_and_spread,
)
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Features
from ifsclust.clustering.prototypes import P, Prototypes
from ifsclust.clustering.sampling import draw_sample
from ifsclust.clustering.settings import Settings, check_count
from ifsclust.skew.outliers import tukey_fences
from ifsclust.values import Floats, seal

# An item is far out beyond this many typical distances from the median point.
_FAR = 2.0
# A far item's weight falls with this power of its distance, faster than its d^2 rises.
_DISCOUNT_POWER = 4
_CLEARLY_LESS = 0.98  # Other centers win if their error is below this share of the first fit's.
# Two parts of one Gaussian have a `separation` below this. Groups 3 deviations apart are above it.
_ONE_CLOUD = 1.5
# This many far-out items can be a real group.
_REAL_GROUP = 20


def sample_for(data: Dataset, c: int, settings: Settings) -> MemoryRows:
    """The rows on which a method is started, and on which its widths or radii are measured."""
    return draw_sample(data.rows, check_count(c, len(data.rows)), settings.generator())


def starting_at(centers: Floats, data: Dataset, settings: Settings) -> Settings:
    """The settings with these (c, k) coordinates as their start."""
    return attrs.evolve(settings, init=Features(data.space.restore(centers), data.space.layout))


def fit_robustly(
    data: Dataset, sample: MemoryRows, c: int, settings: Settings, family: Family[P]
) -> tuple[Run[P], tuple[str, ...]]:
    """As `fit_cmeans`, but outliers get their full weight only after the search."""
    if not settings.search:
        return fit_cmeans(data, c, settings, family)
    start, warnings = robust_start(data, sample, c, settings, family)
    return finish(start, data, sample, settings), warnings


def robust_start(
    data: Dataset, sample: MemoryRows, c: int, settings: Settings, family: Family[P]
) -> tuple[P, tuple[str, ...]]:
    """Fit with the far-out items weighted down, unless they hold a group that is worth a center.

    To find such a group, hard c-means is rerun with a milder discount, and with none.
    """
    if not settings.search:
        run, warnings = fit_cmeans(data, c, settings, family)
        return run.prototypes, warnings
    median, spread = median_and_spread(sample)
    radius = _FAR * spread

    def fit(around: Floats, radius: float, settings: Settings) -> tuple[P, tuple[str, ...]]:
        rows = _downweighted(sample, around, radius, _DISCOUNT_POWER)
        run, warnings = fit_cmeans(attrs.evolve(data, rows=rows), c, settings, family)
        return run.prototypes, warnings

    found, warnings = fit(median, radius, settings)
    quick = trial_settings(settings)
    steep, *milder = (
        _downweighted(sample, median, radius, power) for power in (_DISCOUNT_POWER, 2, 0)
    )
    own = iterate(Prototypes(found.centers, 1.0), steep, quick).prototypes
    candidates = [improve(iterate(own, rows, quick), rows, settings).prototypes for rows in milder]
    better = _better_centers(own.centers, [each.centers for each in candidates], sample)
    if better is None:
        return found, warnings
    unsearched = starting_at(better, data, attrs.evolve(settings, search=False))
    return fit(better, _fence(gaps(sample.whole, better)), unsearched)


def _better_centers(own: Floats, candidates: list[Floats], sample: MemoryRows) -> Floats | None:
    """The candidate centers, if any, that serve the items clearly better than `own` do."""
    block = sample.whole
    fence = _fence(gaps(block, own))

    def truncated_error(centers: Floats) -> float:
        return float(gaps(block, centers).clip(max=fence) ** 2 @ block.weights)

    best = min(candidates, key=truncated_error)
    if truncated_error(best) < _CLEARLY_LESS * truncated_error(own):
        return best
    # Cutting one large group in two can lower that error more than finding a small group does.
    # So if two centers share one cloud, prefer a candidate whose groups all lie apart.
    near = sample.take(np.flatnonzero(gaps(block, own) <= fence))
    if least_separation(groups_around(own, near)) < _ONE_CLOUD:
        for centers in candidates:
            groups = groups_around(centers, sample)
            fewest = min(len(group.points) for group in groups)
            if fewest >= _REAL_GROUP and least_separation(groups) >= APART:
                return centers
    return None


def _fence(distances: Floats) -> float:
    """Tukey's upper fence of the distances above 0."""
    return tukey_fences(distances[distances > 0])[1] if distances.any() else 1.0


def _downweighted(rows: MemoryRows, centers: Floats, radius: float, power: int) -> MemoryRows:
    """Weigh an item beyond `radius` from every center by (radius / its distance)^power."""

    def weigh(block: Block) -> Floats:
        discounts = (radius / gaps(block, centers).clip(min=radius)).clip(min=1e-20)
        return np.asarray(block.weights * discounts**power)

    return attrs.evolve(rows, weights=seal(rows.each(weigh, len(centers))))
