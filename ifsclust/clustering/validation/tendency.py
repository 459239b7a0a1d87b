"""Cluster tendency: Monte Carlo tests of whether the data holds groups at all."""

import numpy as np

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.sampling import shuffled_rows
from ifsclust.clustering.settings import check_whole
from ifsclust.clustering.validation.density_gap import density_gap_score
from ifsclust.clustering.validation.indices import silhouette_widths
from ifsclust.errors import require
from ifsclust.parallel import one_blas_thread
from ifsclust.values import Floats, Ints

# Noise is seldom called clear at any size, but plain groups are often missed in under 20 items.
# So a yes needs fewer items than a no.
_ITEMS_FOR_YES, _ITEMS_FOR_NO = 10, 20
_LEAST_DISTINCT = 10
_NULL_ITEMS, _COPULA_ITEMS, _GAP_ITEMS = 300, 600, 3000
_CELLS = 150_000
# In standard deviations: above the usual 2, since the z-score is the best of several counts.
_CLEAR_SCORE = 3.0
_CLEAR_COPULA_SCORE = 1.5
# How many tables each null model gives, and how often k-means runs on the data itself.
_TABLES, _OWN_RUNS = 20, 4
_COUNTS, _ITEMS_PER_GROUP, _UPDATES = (2, 3, 5, 8), 4, 8


def clear_groups(partition: Partition, seed: int = 0) -> bool | None:
    """Whether the partition's items fall into clear groups; None if they are too few to tell.

    Groups are clear if a gap of low density lies between two of them, or if k-means separates
    them better than it does tables from null models, which are alike but have no groups.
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
        if _has_density_gap(points, rng) or _beats_null_models(criteria, points, rng):
            return True
    # A handful of distinct rows, such as one rating's levels, are groups or not as one pleases.
    distinct = len(np.unique(points[:_NULL_ITEMS], axis=0))
    return False if len(points) >= _ITEMS_FOR_NO and distinct >= _LEAST_DISTINCT else None


def _has_density_gap(points: Floats, rng: np.random.Generator) -> bool:
    # More items give more places to look, and the deepest of n chance dips is about sqrt(2 ln n).
    return bool(density_gap_score(points, rng) > np.sqrt(2 * np.log(len(points))) + 0.6)


def _beats_null_models(criteria: list[Floats], points: Floats, rng: np.random.Generator) -> bool:
    return (
        _null_score([cells[:_NULL_ITEMS] for cells in criteria], rng) > _CLEAR_SCORE
        and _copula_score(points[:_COPULA_ITEMS], rng) > _CLEAR_COPULA_SCORE
    )


def _sampled_criteria(data: Dataset, rng: np.random.Generator) -> list[Floats]:
    """Each counting criterion's (n, width) coordinates, for a sample of items in random order."""
    space = data.space
    size = int(np.clip(_CELLS // len(space.shares), _NULL_ITEMS, _GAP_ITEMS))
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
    return [_imputed(cells, rng) for cells in criteria]


def _imputed(cells: Floats, rng: np.random.Generator) -> Floats:
    """Hot-deck imputation, from random items. A mean would pile the blanks into a false group."""
    blank = np.isnan(cells).any(axis=1)
    if blank.any():
        cells[blank] = cells[rng.choice(np.flatnonzero(~blank), blank.sum())]
    return cells


def _null_score(criteria: list[Floats], rng: np.random.Generator) -> float:
    """The silhouette's z-score against the permutation and Gaussian nulls, whichever is less.

    `criteria` holds each criterion's (n, width) coordinates. Permuted tables keep each criterion's
    values and lose the links between them; Gaussian ones keep the covariance and lose the values.
    Either kind alone is beaten by some tables that have no groups.
    """
    points = np.hstack(criteria)
    points = (points - points.mean(axis=0)).astype(np.float32)
    n = len(points)
    owners = np.repeat(np.arange(len(criteria)), [cells.shape[1] for cells in criteria])
    own = points @ points.T
    variances = np.linalg.eigvalsh(points.T @ points if points.shape[1] < n else own)
    deviations = np.sqrt(variances.clip(min=0) / (n - 1))

    grams = np.empty((_OWN_RUNS + 2 * _TABLES, n, n), np.float32)
    grams[:_OWN_RUNS] = own
    rows = np.broadcast_to(np.arange(n)[:, None], (n, len(criteria)))
    for shuffled, gaussian in grams[_OWN_RUNS:].reshape(2, _TABLES, n, n).swapaxes(0, 1):
        table = np.take_along_axis(points, rng.permuted(rows, axis=0)[:, owners], axis=0)
        np.matmul(table, table.T.copy(), out=shuffled)
        table = rng.standard_normal((n, len(deviations)), np.float32) * deviations
        np.matmul(table, table.T.copy(), out=gaussian)
    return _z_score(grams, rng)


def _copula_score(points: Floats, rng: np.random.Generator) -> float:
    """The same against a Gaussian copula, which keeps the marginals and rank correlations.

    One long-tailed cloud, as amounts of money make, beats both other nulls. The copula also keeps
    some of any real groups, so this z-score is never as large.
    """
    points = (points - points.mean(axis=0)).astype(np.float32)
    n, values, scores = len(points), np.sort(points, axis=0), _normal_scores(points)
    grams = np.empty((_OWN_RUNS + _TABLES, n, n), np.float32)
    grams[:_OWN_RUNS] = points @ points.T
    table = np.empty_like(points)
    for gram in grams[_OWN_RUNS:]:
        cloud = rng.standard_normal((n, n), np.float32) @ scores
        np.put_along_axis(table, cloud.argsort(axis=0), values, axis=0)
        np.matmul(table, table.T.copy(), out=gram)
    return _z_score(grams, rng)


def _normal_scores(points: Floats) -> Floats:
    """Normal scores, (n, d): the Gaussian quantile of each value's midrank, centered."""

    def ranks(cells: Floats) -> Ints:
        return cells.argsort(axis=0, kind="stable").argsort(axis=0)

    # Ties count up in one direction and down in the other, so the sum gives them their midrank.
    shares = (ranks(points) + ranks(points[::-1])[::-1] + 1) / (2 * len(points))
    # Tukey's lambda distribution, which at 0.14 has the Gaussian's shape.
    scores: Floats = (shares**0.14 - (1 - shares) ** 0.14).astype(np.float32)
    scores -= scores.mean(axis=0)
    return scores


def _z_score(grams: Floats, rng: np.random.Generator) -> float:
    """(observed - null mean) / null deviation of the silhouette, at the best count.

    `grams` holds (n, n) Gram matrices: the data's own runs, and then each null model's tables.
    """
    counts = [c for c in _COUNTS if c * _ITEMS_PER_GROUP <= grams.shape[1]]
    scores = _kmeans_silhouettes(grams, counts, rng)
    nulls = scores[_OWN_RUNS:].reshape(-1, _TABLES, len(counts))
    z = np.median(scores[:_OWN_RUNS], axis=0) - nulls.mean(axis=1)
    # The floor is for null tables that all come out the same, as shuffles of one column do.
    z /= nulls.std(axis=1, ddof=1).clip(min=0.002)
    return float(z.min(axis=0).max())


def _kmeans_silhouettes(grams: Floats, counts: list[int], rng: np.random.Generator) -> Floats:
    """(tables, counts) mean silhouettes of k-means, from (tables, n, n) Gram matrices.

    All tables and counts run as one batch: the shared loop would take several times as long.
    """
    lengths = np.einsum("tii->ti", grams)
    squares = grams * np.float32(-2)
    squares += lengths[:, None, :]
    squares += lengths[:, :, None]
    np.maximum(squares, 0, out=squares)
    edges = np.cumsum(counts)[:-1]

    def nearest(gaps: Floats) -> Floats:
        """One-hot members from (tables, all counts' groups, n) distances."""
        parts = np.split(gaps, edges, axis=1)
        labels = [
            part.argmin(axis=1)[:, None] == np.arange(part.shape[1])[:, None] for part in parts
        ]
        return np.concatenate(labels, axis=1, dtype=np.float32)

    seeds = _seed_distances(squares, counts[-1], rng)
    members = nearest(np.concatenate([seeds[:, :c] for c in counts], axis=1))
    for _ in range(_UPDATES):
        sizes = members.sum(axis=2, keepdims=True)
        means = members / sizes.clip(min=1)
        dots = means @ grams
        gaps = (dots * means).sum(axis=2, keepdims=True) - 2 * dots
        members = nearest(np.where(sizes > 0, gaps, np.inf))

    totals = members @ np.sqrt(squares, out=squares)
    scores = [
        silhouette_widths(total.mT, part.mT.sum(axis=1, keepdims=True), part.mT).mean(axis=1)
        for total, part in zip(np.split(totals, edges, 1), np.split(members, edges, 1), strict=True)
    ]
    return np.column_stack(scores)


def _seed_distances(squares: Floats, c: int, rng: np.random.Generator) -> Floats:
    """(tables, c, n) squared distances from each table's greedy k-means++ seeds."""
    tables = np.arange(len(squares))
    seeds = [squares[tables, rng.integers(squares.shape[1], size=len(tables))]]
    gaps = seeds[0]
    while len(seeds) < c:
        edges = gaps.cumsum(axis=1)[:, None, :]
        drawn: Ints = (edges[..., :-1] < rng.random((len(tables), 4, 1)) * edges[..., -1:]).sum(2)
        tried = squares[tables[:, None], drawn]
        seeds.append(tried[tables, np.minimum(tried, gaps[:, None]).sum(axis=2).argmin(axis=1)])
        gaps = np.minimum(gaps, seeds[-1])
    return np.stack(seeds, axis=1)
