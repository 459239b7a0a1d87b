"""The k-means partitions from which EM starts.

Scores are rounded before the best is taken. Ratings give many ties, and rounding error would
otherwise break them differently for each order of the columns.
"""

import numpy as np

from ifsclust.clustering.cmeans.initialization import weighted_choice
from ifsclust.clustering.mixture.estimation import VOLUME_ROWS, one_hot
from ifsclust.clustering.mixture.sample import Sample
from ifsclust.values import Floats, Ints

_UPDATES, _SEEDS_TRIED, _SPARE_GROUPS = 8, 4, 8
# Center k's squared distances are raised by k times this, so that a tie goes to the first center.
_TIE = 1e-9


def kmeans_starts(sample: Sample, c: int, rng: np.random.Generator) -> list[Ints]:
    """(n,) labels by k-means under each scaling, and by merging the groups of a finer k-means."""
    found = best_kmeans(sample.scalings, sample.weights, c, rng)
    pieces = batch_kmeans(sample.points[None], np.ones(len(sample)), c + _SPARE_GROUPS, rng)[0]
    return [*found, _merged(sample.points, pieces.ravel(), c)]


def _merged(x: Floats, pieces: Ints, c: int) -> Ints:
    """Merge pieces into c groups, at the least loss of likelihood (Banfield and Raftery 1993).

    Unlike k-means, this neither cuts a long group in two nor absorbs a small, distant one.
    """
    groups, labels = np.unique(pieces, return_inverse=True)
    sums = np.tensordot(one_hot(labels, len(groups)), np.stack([x**0, x, x * x], axis=1), 1)
    within = (sums[:, 2] - sums[:, 1] ** 2 / sums[:, 0]).sum(axis=0) / len(x)
    prior = VOLUME_ROWS * (within + 0.05 * x.var(axis=0) + 1e-9)

    def negative_log_likelihood(sums: Floats) -> Floats:
        """For a diagonal Gaussian, from its items' count, sum and sum of squares."""
        n, totals, squares = np.moveaxis(sums, -2, 0)
        variances = (squares - totals * totals / n + prior) / (n + VOLUME_ROWS)
        return np.asarray(n[..., 0] * (np.log(variances).sum(axis=-1) / 2 - np.log(n[..., 0])))

    while len(sums) > c:
        separate = negative_log_likelihood(sums)
        costs = negative_log_likelihood(sums[:, None] + sums) - separate[:, None] - separate
        costs = np.where(np.tri(len(sums), dtype=bool), np.inf, costs.round(6))
        keep, drop = divmod(int(costs.argmin()), len(sums))
        sums[keep] += sums[drop]
        sums = np.delete(sums, drop, axis=0)
        labels = np.where(labels == drop, keep, labels - (labels > drop))
    return labels


def best_kmeans(tables: Floats, weights: Floats, c: int, rng: np.random.Generator) -> Ints:
    """(t, n) labels for each of (t, n, d) tables, from the best of three short runs of k-means."""
    labels, errors = batch_kmeans(tables, weights, c, rng, runs=3)
    return np.asarray(labels[np.arange(len(tables)), errors.round(5).argmin(axis=1)])


def batch_kmeans(
    tables: Floats, weights: Floats, c: int, rng: np.random.Generator, runs: int = 1
) -> tuple[Ints, Floats]:
    """Short runs of k-means on each of (t, n, d) tables, from greedy k-means++ seeds.

    It returns the (t, runs, n) labels and the (t, runs) squared errors. On a few hundred rows a
    NumPy call costs more than its arithmetic, so one batch is many times faster than single runs.
    """
    t, n, d = tables.shape
    # As in `Block`, distances and sums are each one product with the rows' x, 1 and |x|^2.
    terms = np.dstack([tables, np.ones((t, n)), np.vecdot(tables, tables)])
    columns, weighted = terms.mT.copy(), terms[..., :-1] * weights[:, None]

    def squares_from(centers: Floats) -> Floats:
        """(t, runs, k, n) squared distances from (t, runs, k, d) centers."""
        own = np.vecdot(centers, centers)[..., None] + _TIE * np.arange(centers.shape[2])[:, None]
        forms = np.concatenate([-2 * centers, own, np.ones_like(own)], axis=3)
        return np.asarray(forms.reshape(t, -1, d + 2) @ columns).reshape(t, runs, -1, n)

    table, run = np.ogrid[:t, :runs]
    seeds: list[Floats] = []
    gaps = np.ones((t, runs, n))
    while len(seeds) < c:
        drawn = weighted_choice(gaps * weights, _SEEDS_TRIED if seeds else 1, rng)
        tried = squares_from(tables[table[..., None], drawn]).clip(
            0, gaps[:, :, None] if seeds else None
        )
        best = (tried @ weights).round(6).argmin(axis=2)
        seeds.append(tables[table, drawn[table, run, best]])
        gaps = tried[table, run, best]
    centers = np.stack(seeds, axis=2)
    for _ in range(_UPDATES):
        squares = squares_from(centers)
        nearest = squares.min(axis=2, keepdims=True)
        sums = ((squares == nearest).reshape(t, -1, n) @ weighted).reshape(t, runs, c, -1)
        centers = sums[..., :-1] / sums[..., -1:].clip(1e-9)
    return squares.argmin(axis=2), nearest[:, :, 0] @ weights
