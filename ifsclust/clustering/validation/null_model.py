"""A Monte Carlo test: does k-means split the data better than similar tables without groups?

The main null model is a Gaussian copula, which keeps each column's values and the rank
correlations. It also keeps part of any real groups, so its threshold is low. A Gaussian and a
shuffled model, with a higher threshold, then stop most of the noise that passes the first test.
"""

import numpy as np

from ifsclust.clustering.mixture.estimation import one_hot
from ifsclust.clustering.mixture.starts import batch_kmeans
from ifsclust.clustering.validation.indices import all_distances, silhouette_widths
from ifsclust.clustering.validation.normal_scores import normal_scores
from ifsclust.values import Bools, Floats

NULL_ITEMS = 300
# How many tables are drawn, and how often k-means runs on the data itself.
_TABLES, _OWN_RUNS = 20, 4
_COUNTS, _ITEMS_PER_GROUP = (2, 3, 5, 8), 4
# A floor for the null silhouettes' deviation, which can be 0, as it is for a single column.
_LEAST_DEVIATION = 0.002
_COPULA_BAR, _SIMPLE_BAR = 2.0, 3.0  # The z-scores that the data must exceed.


def beats_null_models(points: Floats, tied: Bools, rng: np.random.Generator) -> bool:
    """Test (n, d) points, given the (d,) columns in which many items share a value."""
    mixing = rng.standard_normal((_TABLES, len(points), len(points)))
    ranks = (mixing @ normal_scores(points, tied, rng)).argsort(axis=1).argsort(axis=1)
    copula = np.take_along_axis(np.sort(points, axis=0)[None], ranks, axis=1)
    if _z_scores(points, copula, rng).max() <= _COPULA_BAR:
        return False
    gaussian = mixing @ (points - points.mean(axis=0))
    shuffled = rng.permuted(np.broadcast_to(points, copula.shape), axis=1)
    scores = [_z_scores(points, drawn, rng) for drawn in (gaussian, shuffled)]
    return bool(np.minimum(*scores).max() > _SIMPLE_BAR)


def _z_scores(points: Floats, drawn: Floats, rng: np.random.Generator) -> Floats:
    """For each count, by how many deviations the silhouette beats that of the drawn tables."""
    n = len(points)
    tables = np.concatenate([np.broadcast_to(points, (_OWN_RUNS, *points.shape)), drawn])
    widths = _kmeans_silhouettes(tables, [c for c in _COUNTS if c * _ITEMS_PER_GROUP <= n], rng)
    own, null = np.median(widths[:, :_OWN_RUNS], axis=1), widths[:, _OWN_RUNS:]
    deviations = null.std(axis=1, ddof=1).clip(min=_LEAST_DEVIATION)
    return np.asarray((own - null.mean(axis=1)) / deviations)


def _kmeans_silhouettes(tables: Floats, counts: list[int], rng: np.random.Generator) -> Floats:
    """(counts, t) the mean silhouette of k-means on each of (t, n, d) tables."""
    distances = all_distances(tables)
    means = []
    for c in counts:
        members = one_hot(batch_kmeans(tables, np.ones(tables.shape[1]), c, rng)[0][:, 0], c).mT
        sizes = members.sum(axis=1, keepdims=True)
        means.append(silhouette_widths(distances @ members, sizes, members).mean(axis=1))
    return np.array(means)
