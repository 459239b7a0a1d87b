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
from ifsclust.clustering.settings import Settings, check_count
from ifsclust.clustering.spread import bulk
from ifsclust.values import Floats, seal

# An item is far out beyond this many typical distances from the median point.
_FAR = 3.0


def sample_for(data: Dataset, c: int, settings: Settings) -> MemoryRows:
    """The rows that a method's own scales are measured on."""
    return draw_sample(data.rows, check_count(c, len(data.rows)), settings.generator())


def reweighted(data: Dataset, weights: Floats) -> Dataset:
    return attrs.evolve(data, rows=attrs.evolve(data.rows, weights=seal(weights)))


def discounted(data: Dataset, sample: MemoryRows) -> Dataset:
    """The data with each far-out item weighed so that it adds no more to J than one at the edge."""
    middle, spread = bulk(sample)
    edge = (_FAR * spread) ** 2

    def discount(block: Block) -> Floats:
        return edge / np.maximum(block.squared_distances(middle)[:, 0], edge)

    discounts = data.rows.each(discount)
    if discounts.min() == 1:
        return data
    given = data.rows.weights
    return reweighted(data, discounts if given is None else discounts * given)


def fit_robustly(
    data: Dataset, sample: MemoryRows, c: int, settings: Settings, family: Family[P]
) -> tuple[Run[P], tuple[str, ...]]:
    """As `fit_cmeans`, but far-out items have their full say only in the last run."""
    lead = discounted(data, sample) if settings.search else data
    run, warnings = fit_cmeans(lead, c, settings, family)
    if lead is not data:
        run = iterate(run.prototypes, data.rows, settings, data.space.unit)
    return run, warnings
