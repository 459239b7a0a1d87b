"""Partitions from which EM starts. Each kind finds groups that the others miss.

Scores are rounded before the best is taken, so that ties, of which ratings have many, do not fall
by the order of the columns.
"""

import numpy as np

from ifsclust.clustering.cmeans.robust_statistics import squared_gaps
from ifsclust.clustering.mixture.estimation import VOLUME_ROWS, one_hot
from ifsclust.clustering.mixture.sample import Sample
from ifsclust.values import Floats, Ints

_SPARE_GROUPS = 8
_UPDATES = 8


def views_of(sample: Sample) -> list[Floats]:
    """The rows as z-scores, and with two or more of those, in four more ways.

    Min-max favors variables with gaps, and weighing by dependence mutes noise. Whitening, or in
    many variables dropping the first principal axis, uncovers groups behind a common size factor.
    """
    z, floors, (n, d) = sample.z, sample.floors, sample.z.shape
    views = [np.hstack([z, sample.levels])]
    if d > 1:
        lengths, axes = np.linalg.eigh((z.T * sample.weights) @ z / n + np.diag(floors))
        views += [
            np.hstack([z / np.ptp(z, axis=0).clip(1e-9), 0.35 * sample.levels]),
            z @ axes / np.sqrt(lengths + 1e-3),
            z * np.sqrt(_dependence(z) / (1 + 3 * floors)),
            z @ axes[:, :-1],
        ]
    return views


def starts(views: list[Floats], weights: Floats, c: int, rng: np.random.Generator) -> list[Ints]:
    """(n,) labels by k-means in each view, and by merging too many groups."""
    x, even = views[0], np.ones(len(weights))
    if c == 1:
        return [np.zeros(len(x), np.intp)]
    found = [batch_kmeans(view, weights, c, rng) for view in views]
    many = batch_kmeans(x, even, min(c + _SPARE_GROUPS, len(x) // 2), rng, runs=1)
    return [
        *found,
        _merged(x, many, c, by_distance=True),
        _merged(x, many, c, by_distance=False),
        _merged(x, batch_kmeans(x, even, c + 1, rng), c, by_distance=False),
    ]


def batch_kmeans(
    x: Floats, weights: Floats, c: int, rng: np.random.Generator, runs: int = 3
) -> Ints:
    """(n,) labels from the best of a few short runs of k-means, with greedy k-means++ seeds."""
    each, lengths = np.arange(runs), (x * x).sum(axis=1)

    def squares_from(centers: Floats) -> Floats:
        own = (centers * centers).sum(axis=-1, keepdims=True)
        return np.asarray(np.maximum(own - 2 * centers @ x.T + lengths, 0))

    seeds = [rng.choice(len(x), runs, p=weights / weights.sum())]
    gaps = squares_from(x[seeds[0]])
    while len(seeds) < c:
        edges = (gaps * weights).cumsum(axis=1)[:, None]
        drawn = (edges[..., :-1] < rng.random((runs, 4, 1)) * edges[..., -1:]).sum(axis=2)
        tried = np.minimum(squares_from(x[drawn]), gaps[:, None])
        best = (tried @ weights).round(6).argmin(axis=1)
        seeds.append(drawn[each, best])
        gaps = tried[each, best]
    centers = x[np.transpose(seeds)]
    for _ in range(_UPDATES):
        squares = squares_from(centers).round(8)
        members = one_hot(squares.argmin(axis=1), c) * weights
        centers = members @ x / members.sum(axis=2, keepdims=True).clip(1e-9)
    return np.asarray(squares[(squares.min(axis=1) @ weights).round(5).argmin()].argmin(axis=0))


def _dependence(z: Floats) -> Floats:
    """(d,) each variable's largest chi-square against another, by quartiles, beyond chance."""
    n, d = z.shape
    quartiles = (z[..., None] > np.quantile(z, [0.25, 0.5, 0.75], axis=0).T).sum(axis=2)
    cells = (quartiles[..., None] == np.arange(4)).reshape(n, -1).astype(np.float64)
    expected = np.outer(cells.sum(axis=0), cells.sum(axis=0)) / n
    terms = (cells.T @ cells - expected) ** 2 / expected.clip(1e-9)
    chi_squares = terms.reshape(d, 4, d, 4).sum(axis=(1, 3))
    np.fill_diagonal(chi_squares, 0)
    return np.asarray((chi_squares.max(axis=1) - 9).clip(1))


def _merged(x: Floats, pieces: Ints, c: int, by_distance: bool) -> Ints:
    """Agglomerate pieces into c groups.

    Merging the nearest means spares a small, far group. Merging at the least loss of Gaussian
    likelihood (Banfield and Raftery 1993) makes long groups.
    """
    groups, labels = np.unique(pieces, return_inverse=True)
    sums = np.tensordot(one_hot(labels, len(groups)), np.stack([x**0, x, x * x], axis=1), 1)
    within = (sums[:, 2] - sums[:, 1] ** 2 / sums[:, 0]).sum(axis=0) / len(x)
    prior = VOLUME_ROWS * (within + 0.05 * x.var(axis=0) + 1e-9)

    def misfit(sums: Floats) -> Floats:
        n, totals, squares = np.moveaxis(sums, -2, 0)
        variances = (squares - totals * totals / n + prior) / (n + VOLUME_ROWS)
        return np.asarray(n[..., 0] * (np.log(variances).sum(axis=-1) / 2 - np.log(n[..., 0])))

    while len(sums) > c:
        if by_distance:
            costs = squared_gaps(sums[:, 1] / sums[:, 0])
        else:
            costs = misfit(sums[:, None] + sums) - misfit(sums)[:, None] - misfit(sums)
        costs = np.where(np.tri(len(sums), dtype=bool), np.inf, costs.round(6))
        keep, drop = divmod(int(costs.argmin()), len(sums))
        sums[keep] += sums[drop]
        sums = np.delete(sums, drop, axis=0)
        labels = np.where(labels == drop, keep, labels - (labels > drop))
    return labels
