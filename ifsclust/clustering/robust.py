"""Fitting without spending a center on outliers.

The least J of all may give a few far-out items a center and join two real groups to pay for it.
The search would find that optimum, so the robust methods search with such items discounted.
"""

import attrs
import numpy as np

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.block import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.fitting import Family, fit_cmeans
from ifsclust.clustering.loop import Run, iterate
from ifsclust.clustering.prototypes import P
from ifsclust.clustering.sampling import draw_sample
from ifsclust.clustering.search import improve, trial_settings
from ifsclust.clustering.settings import Settings, check_count
from ifsclust.clustering.spread import bulk
from ifsclust.values import Floats, seal

# An item is far out beyond this many typical distances from the median point.
_FAR = 2.0
# Under this power of the discount, the farther out an item is, the less it adds to any J.
_STEEP = 4
_LEAST = 1e-20


def sample_for(data: Dataset, c: int, settings: Settings) -> MemoryRows:
    """The rows that a method's own scales are measured on."""
    return draw_sample(data.rows, check_count(c, len(data.rows)), settings.generator())


def reweighted(data: Dataset, weights: Floats) -> Dataset:
    return attrs.evolve(data, rows=attrs.evolve(data.rows, weights=seal(weights)))


def fit_robustly(
    data: Dataset, sample: MemoryRows, c: int, settings: Settings, family: Family[P], power: float
) -> tuple[Run[P], tuple[str, ...]]:
    """As `fit_cmeans`, but far-out items have their full say only in the last run."""
    discounts = _discounts(data, sample) if settings.search else None
    if discounts is None or discounts.min() == 1:
        return fit_cmeans(data, c, settings, family)
    lead, warnings = _search(data, discounts, c, settings, family, power)
    return iterate(lead, data.rows, settings, data.space.unit), warnings


def robust_centers(
    data: Dataset, sample: MemoryRows, c: int, settings: Settings, family: Family[P], power: float
) -> tuple[P, tuple[str, ...]]:
    """The same without the last run, as a start for another method."""
    return _search(data, _discounts(data, sample), c, settings, family, power)


def _search(
    data: Dataset, discounts: Floats, c: int, settings: Settings, family: Family[P], power: float
) -> tuple[P, tuple[str, ...]]:
    """Fit the bulk, then let far-out items win a center where that pays at their discounted cost.

    An item's cost grows as the `power` of its distance, which the discount cancels beyond the edge.
    """
    given = 1.0 if data.rows.weights is None else data.rows.weights
    run, warnings = fit_cmeans(reweighted(data, given * discounts**_STEEP), c, settings, family)
    if settings.search and discounts.min() < 1:
        sample = sample_for(reweighted(data, given * discounts**power), c, settings)
        run = improve(iterate(run.prototypes, sample, trial_settings(settings)), sample, settings)
    return run.prototypes, warnings


def _discounts(data: Dataset, sample: MemoryRows) -> Floats:
    """(n,) 1 for an item of the bulk, and beyond its edge the edge's distance over the item's."""
    middle, spread = bulk(sample)
    edge = _FAR * spread

    def discount(block: Block) -> Floats:
        distances = np.sqrt(block.squared_distances(middle)[:, 0])
        return (edge / distances.clip(min=edge)).clip(min=_LEAST)

    return data.rows.each(discount)
