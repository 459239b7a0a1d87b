"""Does k-means separate a table better than it does like tables that have no groups?

Each table is held as the inner products of its rows, so all of them run as one batch at a cost
that does not depend on the number of columns.
"""

import numpy as np

from ifsclust.clustering.silhouette import widths
from ifsclust.values import Floats, Ints

_TABLES = 20
_COUNTS = (2, 3, 5, 8)
_ITEMS_PER_GROUP = 4
_UPDATES = 8
_OWN_RUNS = 4


def lead_over_references(criteria: list[Floats], rng: np.random.Generator) -> float:
    """By how many deviations the silhouette beats both kinds of reference, at the best count.

    `criteria` holds each criterion's (n, width) coordinates. Shuffled tables keep each criterion's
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

    products = np.empty((_OWN_RUNS + 2 * _TABLES, n, n), np.float32)
    products[:_OWN_RUNS] = own
    rows = np.broadcast_to(np.arange(n)[:, None], (n, len(criteria)))
    for shuffled, gaussian in products[_OWN_RUNS:].reshape(2, _TABLES, n, n).swapaxes(0, 1):
        table = np.take_along_axis(points, rng.permuted(rows, axis=0)[:, owners], axis=0)
        np.matmul(table, table.T.copy(), out=shuffled)
        table = rng.standard_normal((n, len(deviations)), np.float32) * deviations
        np.matmul(table, table.T.copy(), out=gaussian)
    return _lead(products, rng)


def lead_over_skewed_clouds(points: Floats, rng: np.random.Generator) -> float:
    """The same lead, over tables that keep each column's values and their rank correlations.

    One long-tailed cloud, as amounts of money make, beats both of the other kinds. These tables
    (a Gaussian copula) also keep some of any real groups, so a lead over them is never as large.
    """
    points = (points - points.mean(axis=0)).astype(np.float32)
    n, values, scores = len(points), np.sort(points, axis=0), _normal_scores(points)
    products = np.empty((_OWN_RUNS + _TABLES, n, n), np.float32)
    products[:_OWN_RUNS] = points @ points.T
    table = np.empty_like(points)
    for product in products[_OWN_RUNS:]:
        cloud = rng.standard_normal((n, n), np.float32) @ scores
        np.put_along_axis(table, cloud.argsort(axis=0), values, axis=0)
        np.matmul(table, table.T.copy(), out=product)
    return _lead(products, rng)


def _normal_scores(points: Floats) -> Floats:
    """(n, d) each value's place in its column, as a centered Gaussian quantile."""

    def places(cells: Floats) -> Ints:
        return cells.argsort(axis=0, kind="stable").argsort(axis=0)

    # Ties count up in one direction and down in the other, so the sum gives them one mean place.
    shares = (places(points) + places(points[::-1])[::-1] + 1) / (2 * len(points))
    # Tukey's lambda distribution, which at 0.14 has the Gaussian's shape.
    scores: Floats = (shares**0.14 - (1 - shares) ** 0.14).astype(np.float32)
    scores -= scores.mean(axis=0)
    return scores


def _lead(products: Floats, rng: np.random.Generator) -> float:
    """The table's own runs come first in `products`, and then each kind of reference."""
    counts = [c for c in _COUNTS if c * _ITEMS_PER_GROUP <= products.shape[1]]
    scores = _kmeans_silhouettes(products, counts, rng)
    references = scores[_OWN_RUNS:].reshape(-1, _TABLES, len(counts))
    leads = np.median(scores[:_OWN_RUNS], axis=0) - references.mean(axis=1)
    # The floor is for references that all come out the same, as shuffles of one column do.
    leads /= references.std(axis=1, ddof=1).clip(min=0.002)
    return float(leads.min(axis=0).max())


def _kmeans_silhouettes(products: Floats, counts: list[int], rng: np.random.Generator) -> Floats:
    """(tables, counts) mean silhouettes of k-means, from (tables, n, n) inner products."""
    lengths = np.einsum("tii->ti", products)
    squares = products * np.float32(-2)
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
        pulls = means @ products
        gaps = (pulls * means).sum(axis=2, keepdims=True) - 2 * pulls
        members = nearest(np.where(sizes > 0, gaps, np.inf))

    totals = members @ np.sqrt(squares, out=squares)
    scores = [
        widths(total.mT, part.mT.sum(axis=1, keepdims=True), part.mT).mean(axis=1)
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
