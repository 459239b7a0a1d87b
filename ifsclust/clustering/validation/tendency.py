"""Cluster tendency: tests of whether the data holds groups at all."""

from collections.abc import Iterator

import attrs
import numpy as np

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.mixture.estimation import Shape
from ifsclust.clustering.mixture.sample import SAMPLE_ROWS, Sample
from ifsclust.clustering.mixture.starts import best_kmeans
from ifsclust.clustering.mixture.transform import FEW_VALUES
from ifsclust.clustering.mixture.variables import MOST_COLUMNS, standardize
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.sampling import row_keys, shuffled_rows
from ifsclust.clustering.settings import check_whole
from ifsclust.clustering.validation.density_gap import density_gap_score
from ifsclust.clustering.validation.normal_scores import Scored
from ifsclust.clustering.validation.null_model import NULL_ITEMS, beats_null_models
from ifsclust.errors import require
from ifsclust.system.parallel import one_blas_thread
from ifsclust.values import Floats, Ints

# Noise is seldom called clear at any size, but real groups are often missed in under 20 items.
# So the answer True needs fewer items than the answer False.
_ITEMS_FOR_YES, _ITEMS_FOR_NO = 10, 20
_LEAST_DISTINCT = 10
_MOST_ITEMS, _CELLS = 3000, 150_000  # The limits on the sample's size.
# A criterion whose spread is under this share of the widest did not affect the groups.
_NEGLIGIBLE = 0.1
# How far a gap's z-score must exceed the deepest that chance makes.
_GAP = 0.7
# Kass and Raftery's bar for strong evidence, as a log Bayes factor.
_STRONG = 3.0
_ITEMS_PER_AXIS, _MOST_AXES = 10, 20


def clear_groups(partition: Partition, seed: int = 0) -> bool | None:
    """Whether the partition's items fall into clear groups; None if they are too few to tell.

    Groups are clear if a gap of low density lies between two of them, if a mixture fits the normal
    scores much better than one cloud, or if k-means separates them better than it does tables from
    null models. Copies of a row count once, and skewed amounts are judged on a log scale.
    """
    require(partition, Partition, "clear_groups", "Pass what fcm returns, or grouping.partition.")
    rng = np.random.default_rng(check_whole("seed", seed, 0))
    if len(partition.labels) < _ITEMS_FOR_YES:
        return None
    drawn, spreads = _sampled_features(partition.data, rng)
    values = drawn[rng.permutation(_without_copies(drawn))]
    if len(values) < _ITEMS_FOR_YES:
        return None
    layout, used = partition.data.space.layout, ~np.isnan(values).all(axis=0)
    space, variables = standardize(values, layout, used, lambda: np.zeros(len(values), np.intp))
    z, levels = variables.read(space.embed(values))
    # Sorting the columns by their values gives each the same random draws in any file.
    order = np.lexsort(np.nan_to_num(z[:32]).round(6))
    kept = slice(MOST_COLUMNS)
    sample = Sample(
        z[:, order].round(6),
        levels[:, kept],
        np.ones(len(z)),
        np.zeros(0),
        variables.categories[kept],
    )
    # The products are many and small, so BLAS threads would mostly wait for each other.
    with one_blas_thread(_CELLS):
        scales = None if spreads is None else spreads[variables.numeric[order]]
        if len(variables.columns) and any(_evidence(sample, scales, rng)):
            return True
    if len(variables.columns) == 1 and len(values) < len(drawn) / 2:
        return None  # In a single column, ties look like copies, so most of the evidence is gone.
    # No test can tell whether a handful of distinct rows, such as one rating's levels, are groups.
    distinct = len(np.unique(row_keys(values[:NULL_ITEMS])))
    return False if len(values) >= _ITEMS_FOR_NO and distinct >= _LEAST_DISTINCT else None


def _sampled_features(data: Dataset, rng: np.random.Generator) -> tuple[Floats, Floats | None]:
    """Some items' features in random order, with NaN on criteria of negligible weight.

    It also returns the (k,) relative spreads of the coordinates, or None if the weights were
    learned. Weights that were fitted to the groups would make any groups look clear.
    """
    space, layout = data.space, data.space.layout
    size = int(np.clip(_CELLS // len(space.shares), NULL_ITEMS, _MOST_ITEMS))
    rows = data.rows.take(shuffled_rows(data.rows, size, rng))
    rows = rows.take(np.flatnonzero(rows.whole.has_known))
    values, points = space.restore(rows.points.astype(np.float64)), rows.whole.points
    levels = layout.has_form("levels")
    values[:, levels] = np.sign(values[:, levels].round(5))
    matters, spreads = layout.per_criterion(space.shares) > 0, None
    if space.transform is None and len(points):
        points = points if space.norm is None else np.linalg.solve(space.norm.T, points.T).T
        spreads = points.std(axis=0) / (points.std(axis=0).max() or 1)
        matters &= layout.per_criterion(spreads**2) >= _NEGLIGIBLE**2
    return np.where(matters[layout.owners], values, np.nan), spreads


def _without_copies(values: Floats) -> Ints:
    """The rows to keep once duplicated records are dropped, since those are no evidence of groups.

    Equal rows of ratings can arise by chance, and are kept. Equal rows are taken for duplicates if
    nearly all rows repeat, or if they share an amount that no other row has.
    """
    if not len(values):
        return np.arange(0)
    _, rows, copies = np.unique(row_keys(values), return_index=True, return_counts=True)
    if len(rows) < len(values):
        copies = np.maximum(1, copies // np.quantile(copies, 0.25, method="lower"))
        for column in values[rows].T:
            _, value, uses = np.unique(column, return_inverse=True, return_counts=True)
            copies[(uses[value] == 1) & (len(uses) > FEW_VALUES)] = 1
    return np.sort(np.repeat(rows, copies))


def _evidence(sample: Sample, scales: Floats | None, rng: np.random.Generator) -> Iterator[bool]:
    """The outcome of each test in turn, the cheapest first. `scales` multiply the z-scores."""
    scored = Scored.of(sample.z, rng)
    points, scores = scored.untied, scored.scores
    n, d = points.shape
    scaled = points if scales is None else points * scales
    # More items give more places to look, and the deepest of n chance dips is about sqrt(2 ln n).
    chance = np.sqrt(2 * np.log(n))
    if d:
        yield bool(density_gap_score(scaled, rng) > chance + _GAP)
    axes = scores
    if d > (most := min(max(2, n // _ITEMS_PER_AXIS), _MOST_AXES)):
        axes = scores @ np.linalg.svd(scores[:SAMPLE_ROWS], full_matrices=False)[2][:most].T
    yield (
        _mixture_gain(_first_rows_with(sample, axes), np.hstack([scaled, sample.levels]), rng)
        > _STRONG
    )
    if d:
        # The null tables have the same ties, so tied columns keep their own values here.
        kept = np.s_[:NULL_ITEMS, :MOST_COLUMNS]
        cloud = np.where(scored.tied, scored.values, points) * (1 if scales is None else scales)
        yield beats_null_models(cloud[kept], scored.tied[:MOST_COLUMNS], rng)


def _first_rows_with(sample: Sample, z: Floats) -> Sample:
    """The sample's first rows, with other values for its z-scores."""
    n, floors = min(len(z), SAMPLE_ROWS), np.full(z.shape[1], 1e-3)
    return attrs.evolve(
        sample, z=z[:n], levels=sample.levels[:n], weights=np.ones(n), floors=floors
    )


def _mixture_gain(scores: Sample, points: Floats, rng: np.random.Generator) -> float:
    """The log Bayes factor, by BIC, of the best mixture over one component, on normal scores."""
    n, d = scores.z.shape

    def best(starts: Ints, c: int, tails: tuple[float, ...]) -> float:
        shapes = (Shape(d > 1, False, tail) for tail in tails)
        return max(fit.bic for shape in shapes for fit in scores.fit(starts, c, shape))

    views = scores.scalings[::3], points[None, :n]
    mixed = max(
        best(np.vstack([best_kmeans(view, scores.weights, c, rng) for view in views]), c, (200, 8))
        for c in (2, 3, 5)
        if 5 * c <= n
    )
    return float(n * (mixed - best(np.zeros((1, n), np.intp), 1, (200, 8, 4))))
