"""Whether the data holds clear groups at all, whatever the method and the count asked for."""

import numpy as np

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.blas import one_blas_thread
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.references import lead_over_references, lead_over_skewed_clouds
from ifsclust.clustering.settings import check_whole
from ifsclust.clustering.subsets import shuffled_rows
from ifsclust.clustering.valleys import deepest_valley
from ifsclust.errors import require
from ifsclust.values import Floats

# Noise is seldom called clear at any size, but plain groups are often missed in under 20 items.
# So a yes needs fewer items than a no.
_ITEMS_FOR_YES, _ITEMS_FOR_NO = 10, 20
_LEAST_DISTINCT = 10
_REFERENCE_ITEMS, _SKEW_ITEMS, _VALLEY_ITEMS = 300, 600, 3000
_CELLS = 150_000
# In standard deviations: above the usual 2, since the lead is the best of several counts.
_CLEAR_LEAD = 3.0
_LEAD_OVER_SKEW = 1.5


def clear_groups(partition: Partition, seed: int = 0) -> bool | None:
    """Whether the partition's items fall into clear groups; None if they are too few to tell.

    Groups are clear if a valley of low density lies between two of them, or if k-means separates
    them better than it does tables that are alike but have no groups.
    """
    require(partition, Partition, "clear_groups", "Pass what fcm returns, or grouping.partition.")
    rng = np.random.default_rng(check_whole("seed", seed, 0))
    if len(partition.labels) < _ITEMS_FOR_YES:
        return None
    criteria = _sampled_criteria(partition.data, rng)
    if not criteria or len(criteria[0]) < _ITEMS_FOR_YES:
        return None
    points = np.hstack(criteria)
    # The products are many and small, so BLAS threads would mostly wait for each other.
    with one_blas_thread(_CELLS):
        if _has_valley(points, rng) or _beats_references(criteria, points, rng):
            return True
    # A handful of distinct rows, such as one rating's levels, are groups or not as one pleases.
    distinct = len(np.unique(points[:_REFERENCE_ITEMS], axis=0))
    return False if len(points) >= _ITEMS_FOR_NO and distinct >= _LEAST_DISTINCT else None


def _has_valley(points: Floats, rng: np.random.Generator) -> bool:
    # More items give more places to look, and the deepest of n chance dips is about sqrt(2 ln n).
    return bool(deepest_valley(points, rng) > np.sqrt(2 * np.log(len(points))) + 0.6)


def _beats_references(criteria: list[Floats], points: Floats, rng: np.random.Generator) -> bool:
    return (
        lead_over_references([cells[:_REFERENCE_ITEMS] for cells in criteria], rng) > _CLEAR_LEAD
        and lead_over_skewed_clouds(points[:_SKEW_ITEMS], rng) > _LEAD_OVER_SKEW
    )


def _sampled_criteria(data: Dataset, rng: np.random.Generator) -> list[Floats]:
    """Each counting criterion's (n, width) coordinates, for a sample of items in random order."""
    space = data.space
    size = int(np.clip(_CELLS // len(space.shares), _REFERENCE_ITEMS, _VALLEY_ITEMS))
    sample = data.rows.take(shuffled_rows(data.rows, size, rng))
    points: Floats = sample.points[sample.whole.stretch > 0].astype(np.float64)
    if space.norm is not None:
        points = np.linalg.solve(space.norm.T, points.T).T
    starts = space.layout.starts
    criteria = [
        cells
        for cells, share in zip(
            np.split(points, starts[1:], axis=1), space.shares[starts], strict=True
        )
        if share > 0 and not np.isnan(cells).all()
    ]
    # An order by content gives each criterion the same random draws wherever its column stands.
    criteria.sort(key=lambda cells: np.nan_to_num(cells[:8]).astype(np.float32).ravel().tolist())
    return [_filled(cells, rng) for cells in criteria]


def _filled(cells: Floats, rng: np.random.Generator) -> Floats:
    """Fill each blank from a random other item. A mean would pile the blanks into a false group."""
    blank = np.isnan(cells).any(axis=1)
    if blank.any():
        cells[blank] = cells[rng.choice(np.flatnonzero(~blank), blank.sum())]
    return cells
