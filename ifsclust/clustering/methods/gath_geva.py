"""Fuzzy maximum-likelihood clustering (Gath and Geva 1989), with shapes chosen by the data.

For groups of sizes p_k, centers v_k and covariances F_k, with f_k the density of a group:

    d_ik^2 = 1 / (p_k f_k(x_i)),    u_ik = (1 / d_ik^2) / sum_j (1 / d_ij^2)
    p_k = sum_i u_ik / n,    v_k = sum_i u_ik x_i / sum_i u_ik
    F_k = sum_i u_ik (x_i - v_k)(x_i - v_k)' / sum_i u_ik

These are the steps of EM, which lower J = -sum_i ln sum_k p_k f_k(x_i). The package `mixture` adds
what real tables need: heavy tails, shrinkage, rounding floors, categories, blanks, and a vote among
four families of F.
"""

from typing import Unpack

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.clustering.cmeans.loop import Run, iterate
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data, Features, as_features
from ifsclust.clustering.methods.fcm import fcm
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.mixture.estimation import SHAPES, Shape, one_hot
from ifsclust.clustering.mixture.prototypes import Mixture
from ifsclust.clustering.mixture.training import MOST_GROUPS, Survey, Training
from ifsclust.clustering.mixture.vote import closest_fit
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import (
    FUZZY,
    FitKeywords,
    Progress,
    Settings,
    check_count,
    check_whole,
)
from ifsclust.clustering.space import Space
from ifsclust.errors import choose
from ifsclust.options import Option
from ifsclust.parallel import one_blas_thread
from ifsclust.values import Floats

# A coordinate that is modelled keeps some length, so that it can be read back.
_LEAST_IMPORTANCE = 1e-6
_TOLERANCE = 1e-3


@register_method(
    "gath-geva",
    "fuzzy maximum-likelihood clustering with learned shapes",
    own={
        "shape": Option(
            "Fit this one family of covariances, not a vote.", choices=SHAPES, on_dask=True
        )
    },
    shared=FUZZY - {"m", "init", "search", "accelerate"},
    defaults={"stop": "objective", "tol": _TOLERANCE, "accelerate": False},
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
    number is read as a blank. The result's `weights` are what each criterion counted for; a given
    weight of 0 leaves a criterion out. Beyond 50,000 rows, it learns from a random 50,000.

    By default, four families of covariances vote on the groups, and the one that keeps closest to
    the vote is iterated until it settles. With `shape`, that family alone is fitted.
    """
    settings, features = METHODS["gath-geva"].settings(options), as_features(data)
    named = None if shape is None else choose("shape", shape, SHAPES)
    check_whole("c", check_count(c, len(features)), 1, MOST_GROUPS, " for gath-geva")
    settings.tell(Progress("learning shapes", 0))
    with one_blas_thread(features.values.size):
        return _fit(features, c, named, settings)


def _fit(features: Features, c: int, named: Shape | None, settings: Settings) -> Partition:
    if (survey := Survey.of(features, settings)) is None:
        # Equal items have no shape, and make one group at most.
        return attrs.evolve(fcm(features, c, weights=settings.weights), method="gath-geva")
    training = Training.of(survey, c)
    run = _learn(training, c, named, settings)

    mixture = run.prototypes.softened(training.drawn.whole)
    importances = mixture.importances()
    space, gains = _weighted(training.space, importances)
    weights = Weights(features.layout.per_criterion(importances), names=features.criteria)
    dataset = Dataset.within(space, features, settings, weights)
    run = attrs.evolve(run, prototypes=mixture.stretched(gains))
    return Partition.of("gath-geva", dataset, settings, run)


def _learn(training: Training, c: int, named: Shape | None, settings: Settings) -> Run[Mixture]:
    shapes = training.sample.shapes
    if named is not None:
        shapes = [named._replace(full=named.full and len(training.variables.numeric) > 1)]
    vote = training.vote(c, shapes)
    grades = one_hot(training.start, c) if vote is None else vote.grades
    first = Mixture.of(*closest_fit(training.sample, grades, shapes), training.variables)
    first = attrs.evolve(first, offset=training.offset, population=training.population)
    if settings.stop == "objective" and settings.tol is not None:
        # As is usual for EM, the tolerance is on the log-likelihood per item.
        settings = attrs.evolve(settings, tol=settings.tol * training.population)
    return iterate(first, training.rows, settings)


def _weighted(standard: Space, importances: Floats) -> tuple[Space, Floats]:
    """The space in which each z-score has its importance as its weight, and the (k,) gains.

    Maps, reasons and silhouettes then see the groups as the mixture does.
    """
    layout, modelled = standard.layout, standard.shares > 0
    shares = importances.clip(_LEAST_IMPORTANCE) * modelled
    whole = layout.per_column(layout.per_criterion(shares))
    gains = np.sqrt(np.where(modelled, np.where(layout.has_form("levels"), whole, shares), 1))
    return attrs.evolve(standard, factors=standard.factors * gains, shares=shares), gains
