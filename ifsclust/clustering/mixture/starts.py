"""The k-means partitions from which EM starts.

Scores are rounded before the best is taken. Ratings give many ties, and rounding error would
otherwise break them differently for each order of the columns.
"""

import numpy as np

from ifsclust.clustering.mixture.estimation import VOLUME_ROWS, one_hot
from ifsclust.clustering.mixture.sample import Sample
from ifsclust.values import Floats, Ints

_UPDATES, _SEEDS_TRIED, _SPARE_GROUPS = 8, 4, 8
# On a range of 1, this makes two levels of a category half a range apart.
_LEVEL_LENGTH = 0.35


def kmeans_starts(sample: Sample, c: int, rng: np.random.Generator) -> list[Ints]:
    """(n,) labels by k-means under each scaling, and by merging the pieces of a finer k-means."""
    tables, even = scalings(sample), np.ones(len(sample))
    found = [best_kmeans(points, sample.weights, c, rng) for points in tables]
    pieces = batch_kmeans(tables[0][None], even, c + _SPARE_GROUPS, rng)[0][0]
    return [*found, _merged(tables[0], pieces, c)]


def _merged(x: Floats, pieces: Ints, c: int) -> Ints:
    """Merge pieces into c groups, at the least loss of likelihood (Banfield and Raftery 1993).

    Unlike k-means, this keeps a long group whole, and a small group that lies apart.
    """
    groups, labels = np.unique(pieces, return_inverse=True)
    sums = np.tensordot(one_hot(labels, len(groups)), np.stack([x**0, x, x * x], axis=1), 1)
    within = (sums[:, 2] - sums[:, 1] ** 2 / sums[:, 0]).sum(axis=0) / len(x)
    prior = VOLUME_ROWS * (within + 0.05 * x.var(axis=0) + 1e-9)

    def misfit(sums: Floats) -> Floats:
        """Minus the log-likelihood of a diagonal Gaussian, from its count, sum and squares."""
        n, totals, squares = np.moveaxis(sums, -2, 0)
        variances = (squares - totals * totals / n + prior) / (n + VOLUME_ROWS)
        return np.asarray(n[..., 0] * (np.log(variances).sum(axis=-1) / 2 - np.log(n[..., 0])))

    while len(sums) > c:
        costs = misfit(sums[:, None] + sums) - misfit(sums)[:, None] - misfit(sums)
        costs = np.where(np.tri(len(sums), dtype=bool), np.inf, costs.round(6))
        keep, drop = divmod(int(costs.argmin()), len(sums))
        sums[keep] += sums[drop]
        sums = np.delete(sums, drop, axis=0)
        labels = np.where(labels == drop, keep, labels - (labels > drop))
    return labels


def scalings(sample: Sample) -> list[Floats]:
    """The rows under several scalings, in each of which k-means finds groups that others hide."""
    z, (n, d) = sample.z, sample.z.shape
    if d < 2:
        return [sample.points]
    # Min-max scaling favors the variables whose values fall into separate lumps.
    min_max = np.hstack([z / np.ptp(z, axis=0).clip(1e-9), _LEVEL_LENGTH * sample.levels])
    # A variable that depends on no other is likely to be noise, and so is shrunk.
    by_dependence = z * np.sqrt(_dependence(z))
    # The first principal axis is often overall size, which hides groups that differ in shape.
    axes = np.linalg.eigh((z.T * sample.weights) @ z / n + np.diag(sample.floors))[1]
    return [sample.points, min_max, by_dependence, z @ axes[:, :-1]]


def best_kmeans(x: Floats, weights: Floats, c: int, rng: np.random.Generator) -> Ints:
    """(n,) labels from the best of three short runs of k-means on (n, d) points."""
    labels, errors = batch_kmeans(np.broadcast_to(x, (3, *x.shape)), weights, c, rng)
    return np.asarray(labels[errors.round(5).argmin()])


def batch_kmeans(
    tables: Floats, weights: Floats, c: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """One short run of k-means on each of (t, n, d) tables, from greedy k-means++ seeds.

    It returns the (t, n) labels and the (t,) squared errors. On a few hundred rows a NumPy call
    costs more than its arithmetic, so this is many times faster than t runs of the shared loop.
    """
    each, lengths = np.arange(len(tables)), np.einsum("tnd,tnd->tn", tables, tables)[:, None]

    def squares_from(centers: Floats) -> Floats:
        own = (centers * centers).sum(axis=-1, keepdims=True)
        return np.asarray(np.maximum(own - 2 * centers @ tables.mT + lengths, 0))

    seeds = [rng.choice(len(weights), len(tables), p=weights / weights.sum())]
    gaps = squares_from(tables[each, seeds[0], None])[:, 0]
    while len(seeds) < c:
        edges = (gaps * weights).cumsum(axis=1)[:, None]
        draws = rng.random((len(tables), _SEEDS_TRIED, 1)) * edges[..., -1:]
        drawn = (edges[..., :-1] < draws).sum(axis=2)
        tried = np.minimum(squares_from(tables[each[:, None], drawn]), gaps[:, None])
        best = (tried @ weights).round(6).argmin(axis=1)
        seeds.append(drawn[each, best])
        gaps = tried[each, best]
    centers = tables[each[:, None], np.transpose(seeds)]
    for _ in range(_UPDATES):
        squares = squares_from(centers).round(8)
        members = one_hot(squares.argmin(axis=1), c) * weights
        centers = members @ tables / members.sum(axis=2, keepdims=True).clip(1e-9)
    return squares.argmin(axis=1), squares.min(axis=1) @ weights


def _dependence(z: Floats) -> Floats:
    """(d,) each variable's largest chi-square against another, with both cut into quartiles."""
    n, d = z.shape
    quartiles = (z[..., None] > np.quantile(z, [0.25, 0.5, 0.75], axis=0).T).sum(axis=2)
    cells = (quartiles[..., None] == np.arange(4)).reshape(n, -1).astype(np.float64)
    expected = np.outer(cells.sum(axis=0), cells.sum(axis=0)) / n
    terms = (cells.T @ cells - expected) ** 2 / expected.clip(1e-9)
    chi_squares = terms.reshape(d, 4, d, 4).sum(axis=(1, 3))
    np.fill_diagonal(chi_squares, 0)
    # Chance alone gives 9, the degrees of freedom of a 4 x 4 table.
    return np.asarray((chi_squares.max(axis=1) - 9).clip(1))
