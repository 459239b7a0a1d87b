"""Monte Carlo tests: does k-means split the data better than like tables that have no groups?"""

import numpy as np

from ifsclust.clustering.validation.indices import silhouette_widths
from ifsclust.clustering.validation.normal_scores import normal_scores
from ifsclust.values import Bools, Floats, Ints

NULL_ITEMS, COPULA_ITEMS = 300, 600
# In standard deviations: above the usual 2, since the z-score is the best of several counts.
_CLEAR_SCORE = 3.0
_CLEAR_COPULA_SCORE = 2.0
# How many tables each null model gives, and how often k-means runs on the data itself.
_TABLES, _OWN_RUNS = 20, 4
_COUNTS, _ITEMS_PER_GROUP, _UPDATES = (2, 3, 5, 8), 4, 8


def beats_null_models(points: Floats, tied: Bools, rng: np.random.Generator) -> bool:
    """For (n, d) points in random order, of which (d,) columns are heavily tied."""
    return (
        _null_score(points[:NULL_ITEMS], rng) > _CLEAR_SCORE
        and _copula_score(points[:COPULA_ITEMS], tied, rng) > _CLEAR_COPULA_SCORE
    )


def _null_score(points: Floats, rng: np.random.Generator) -> float:
    """The silhouette's z-score against the permutation and Gaussian nulls, whichever is less.

    Permuted tables keep each column's values and lose the links between them; Gaussian ones keep
    the covariance and lose the values. Either kind alone is beaten by some tables without groups.
    """
    points = (points - points.mean(axis=0)).astype(np.float32)
    n = len(points)
    own = points @ points.T
    variances = np.linalg.eigvalsh(points.T @ points if points.shape[1] < n else own)
    deviations = np.sqrt(variances.clip(min=0) / (n - 1))

    grams = np.empty((_OWN_RUNS + 2 * _TABLES, n, n), np.float32)
    grams[:_OWN_RUNS] = own
    for shuffled, gaussian in grams[_OWN_RUNS:].reshape(2, _TABLES, n, n).swapaxes(0, 1):
        table = rng.permuted(points, axis=0)
        np.matmul(table, table.T.copy(), out=shuffled)
        table = rng.standard_normal((n, len(deviations)), np.float32) * deviations
        np.matmul(table, table.T.copy(), out=gaussian)
    return _z_score(grams, rng)


def _copula_score(points: Floats, tied: Bools, rng: np.random.Generator) -> float:
    """The same against a Gaussian copula, which keeps the marginals and rank correlations.

    One long-tailed cloud, as amounts of money make, beats both other nulls. The copula also keeps
    some of any real groups, so this z-score is never as large.
    """
    points = (points - points.mean(axis=0)).astype(np.float32)
    n, values = len(points), np.sort(points, axis=0)
    scores = normal_scores(points, tied, rng).astype(np.float32)
    grams = np.empty((_OWN_RUNS + _TABLES, n, n), np.float32)
    grams[:_OWN_RUNS] = points @ points.T
    table = np.empty_like(points)
    for gram in grams[_OWN_RUNS:]:
        cloud = rng.standard_normal((n, n), np.float32) @ scores
        np.put_along_axis(table, cloud.argsort(axis=0), values, axis=0)
        np.matmul(table, table.T.copy(), out=gram)
    return _z_score(grams, rng)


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
