"""Fuzzy maximum-likelihood clustering (Gath and Geva 1989), which is the default method.

A group has a mixing proportion p_k, a center v_k, a covariance F_k and so a density f_k. The method
is EM for this mixture. It lowers J = -sum_i ln sum_k p_k f_k(x_i) by alternating two steps:

    E   d_ik^2 = 1 / (p_k f_k(x_i)),    u_ik = (1 / d_ik^2) / sum_j (1 / d_ij^2)
    M   p_k = sum_i u_ik / n,    v_k = sum_i u_ik x_i / sum_i u_ik
        F_k = sum_i u_ik (x_i - v_k)(x_i - v_k)' / sum_i u_ik

`_fit` shows the method from start to finish. The two steps are `posterior` and `estimate` in
`mixture.estimation`, which add Student's tails, shrinkage and categories to these formulas.
`validation.mixture_count` chooses the number of groups.
"""

from collections.abc import Sequence
from typing import Unpack

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.clustering.cmeans.loop import iterate
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data, Features, as_features
from ifsclust.clustering.methods.fcm import fcm, kmeans
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.mixture.estimation import SHAPES, Shape
from ifsclust.clustering.mixture.prototypes import Mixture
from ifsclust.clustering.mixture.sample import Fit, Sample
from ifsclust.clustering.mixture.starts import kmeans_starts
from ifsclust.clustering.mixture.training import TrainingSet
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.sampling import require_distinct, row_keys
from ifsclust.clustering.settings import (
    FUZZY,
    FitKeywords,
    Progress,
    Settings,
    check_count,
    check_whole,
)
from ifsclust.clustering.space import Space
from ifsclust.clustering.validation.agreement import adjusted_rand_matrix
from ifsclust.errors import choose
from ifsclust.options import Option
from ifsclust.system.parallel import one_blas_thread
from ifsclust.values import Floats, Ints

MOST_GROUPS = 100
_FULL_KMEANS_ABOVE = 12  # groups
_VOTE_TEMPERATURE = 0.05  # T in `vote`
# A modelled coordinate is never scaled to 0, since its values could then not be restored.
_LEAST_IMPORTANCE = 1e-6


@register_method(
    "gath-geva",
    "fuzzy maximum-likelihood clustering with learned shapes",
    own={
        "shape": Option(
            "Fit this one family of covariances, not a vote.", choices=SHAPES, on_dask=True
        )
    },
    shared=FUZZY - {"m", "init", "search", "accelerate"},
    defaults={"stop": "objective", "tol": 1e-3, "accelerate": False},
    prototypes=Mixture,
    weights="auto",
    takes_weights=lambda keywords: False,
    runs_on_dask=True,
    learns_space=True,
)
def gath_geva(
    data: Data, c: int, *, shape: str | None = None, **options: Unpack[FitKeywords]
) -> Partition:
    """Gath-Geva clustering (1989): c groups, each with a size and a shape of its own.

    `data` is as for `fcm`, in any units. Skewed amounts get a log scale, and a row's one far-out
    number is read as a blank. The result's `weights` are the criteria's learned importances; a
    given weight of 0 leaves a criterion out. Beyond 50,000 rows, it learns from a random 50,000.

    By default four covariance models are fitted, and the fit that agrees most with the others is
    iterated until J falls by at most `tol` per item. With `shape`, only that model is fitted.
    """
    settings, features = METHODS["gath-geva"].settings(options), as_features(data)
    named = None if shape is None else choose("shape", shape, SHAPES)
    check_whole("c", check_count(c, len(features)), 1, MOST_GROUPS, " for gath-geva")
    settings.tell(Progress("learning shapes", 0))
    with one_blas_thread(features.values.size):
        return _fit(features, c, named, settings)


def _fit(features: Features, c: int, shape: Shape | None, settings: Settings) -> Partition:
    # 1. Put skewed amounts on a log scale, and turn all numbers into z-scores.
    if (training := TrainingSet.of(features, settings)) is None:
        # All items are equal, so there is no covariance. FCM returns one group, or refuses c > 1.
        return attrs.evolve(fcm(features, c, weights=settings.weights), method="gath-geva")
    require_distinct(training.rows, c)

    # 2. On a sample, fit each covariance model from several starts, and select one fit.
    sample = training.sample(c, settings.generator())
    shapes = sample.shapes if shape is None else [shape.suited_to(sample.z.shape[1])]
    fit = vote(best_fits(sample, c, shapes, settings.seed), sample.width)

    # 3. From that fit, run EM (`Mixture.step`) on all training rows, integrating out the blanks.
    moments = sample.moments(fit.memberships, fit.tail_weights, fit.shape)
    initial = Mixture.of(moments, fit.shape, training.variables)
    initial = attrs.evolve(initial, offset=training.offset, population=training.population)
    if settings.stop == "objective" and settings.tol is not None:
        # As is usual for EM, the tolerance is on the log-likelihood per item.
        settings = attrs.evolve(settings, tol=settings.tol * training.population)
    run = iterate(initial, training.rows, settings)

    # 4. Temper the posterior probabilities into fuzzy memberships.
    mixture = run.prototypes.softened(training.rows)

    # 5. Weigh each variable by how well it tells the groups apart, and label all items.
    importances = mixture.importances()
    space, factors = _weighted(training.space, importances)
    weights = Weights(features.layout.per_criterion(importances), names=features.criteria)
    dataset = Dataset.within(space, features, settings, weights)
    run = attrs.evolve(run, prototypes=mixture.rescaled(factors))
    return Partition.of("gath-geva", dataset, settings, run)


def best_fits(sample: Sample, c: int, shapes: Sequence[Shape], seed: int) -> list[Fit]:
    """For each covariance model, its fit of the highest ICL (integrated completed likelihood).

    EM runs in two rounds. The first starts from several k-means partitions. The second starts from
    every model's best labels, since one model often finds groups that another then fits better.
    """
    starts = kmeans_starts(sample, c, np.random.default_rng([seed, c]))
    if c > _FULL_KMEANS_ABOVE and len(np.unique(row_keys(sample.points))) >= c:
        # Short runs of k-means miss some of many groups, so add a run with the local search.
        starts.append(kmeans(sample.points, c, item_weights=sample.weights, tol=1e-3).labels)
    for _ in range(2):
        found = [sample.fit(_distinct(starts), c, shape) for shape in shapes]
        # A group of a few outliers raises the likelihood, so such fits are only a last resort.
        without_strays = [[fit for fit in fits if not fit.has_strays] for fits in found]
        candidates = [fits for fits in without_strays if fits] or found
        best = [max(fits, key=lambda fit: round(fit.icl, 5)) for fits in candidates]
        starts = [fit.labels for fit in best]
    return best


def _distinct(labelings: list[Ints]) -> Ints:
    """(f, n) the labelings, without those that repeat another under other group numbers."""
    distinct = {}
    for labels in labelings:
        _, first_members, groups = np.unique(labels, return_index=True, return_inverse=True)
        distinct[first_members[groups].tobytes()] = labels
    return np.array(list(distinct.values()))


def vote(fits: Sequence[Fit], variables: int) -> Fit:
    """The consensus fit: the one with the highest weighted adjusted Rand index to all of them.

    Each fit votes with the weight exp(-gap / T), where gap is how far its ICL per cell lies below
    the best. The best ICL alone would often reward fitting the correlations, not the groups.
    """
    icls = np.array([fit.icl for fit in fits])
    weights = np.exp((icls - icls.max()) / variables / _VOTE_TEMPERATURE)
    support = (adjusted_rand_matrix([fit.labels for fit in fits]) @ weights).round(6)
    return fits[int(np.lexsort([icls.round(5), support])[-1])]


def _weighted(standard: Space, importances: Floats) -> tuple[Space, Floats]:
    """The space in which each z-score is weighted by its importance, and the (k,) multipliers.

    Maps, reasons and silhouettes use Euclidean distances, which then reflect what the fit learned.
    """
    layout, modelled = standard.layout, standard.shares > 0
    shares = importances.clip(_LEAST_IMPORTANCE) * modelled
    of_criterion = layout.per_column(layout.per_criterion(shares))
    # Each level of a category gets the importance of the whole category.
    weights = np.where(layout.has_form("levels"), of_criterion, shares)
    factors = np.sqrt(np.where(modelled, weights, 1))
    return attrs.evolve(standard, factors=standard.factors * factors, shares=shares), factors
