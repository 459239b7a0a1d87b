"""Fuzzy c-medoids and relational FCM, which need only the distance between each two items."""

import attrs
import numpy as np

from ifsclust.clustering.cmeans.loop import Run
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.pairwise.distances import (
    DISTANCE,
    Distance,
    distance_name,
    square_distances,
    takes_weights,
)
from ifsclust.clustering.pairwise.job import PairwiseJob
from ifsclust.clustering.pairwise.relational import Fitter, fit_medoids, fit_mixes, fit_relation
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.sampling import require_distinct
from ifsclust.clustering.settings import check_count
from ifsclust.system.parallel import one_blas_thread
from ifsclust.values import seal

# Every iteration reads all pairs.
MOST_ITEMS = 5000
_SHARED = frozenset({"weights", "m", "seed", "max_iter", "threshold", "progress"})
_DECLARED = {"own": {"distance": DISTANCE}, "takes_blanks": False, "takes_weights": takes_weights}


@register_method("fcmedoids", "fuzzy c-medoids", shared=_SHARED, **_DECLARED)
def fcmedoids(
    data: Data, c: int, *, distance: Distance = "euclidean", **options: Data
) -> Partition:
    """Fuzzy c-medoids (Krishnapuram, Joshi and Yi 1999): minimize J = sum u^m D, to c of the items.

    D is the squared Euclidean distance, or any other `distance` as it is. `data` is as for `fcm`,
    without blanks, and of at most 5,000 items. The result's `medoids` are the centers' rows.
    """
    return _run("fcmedoids", fit_medoids, data, c, distance, options)


@register_method(
    "relational-fcm", "relational fuzzy c-means", shared=_SHARED | {"tol"}, **_DECLARED
)
def relational_fcm(
    data: Data, c: int, *, distance: Distance = "euclidean", **options: Data
) -> Partition:
    """Relational FCM (Dave and Sen 2002): J = sum_k sum_ij u_ik^m u_jk^m D_ij / (2 sum_i u_ik^m).

    `data` and D are as for `fcmedoids`, so the Euclidean distance gives FCM's result. On a matrix
    of plain distances at m = 2, this is FANNY (Kaufman and Rousseeuw 1990).
    """
    return _run("relational-fcm", fit_mixes, data, c, distance, options)


def _run(
    name: str, fitter: Fitter, data: Data, c: int, distance: Distance, options: dict[str, Data]
) -> Partition:
    settings = METHODS[name].settings(options)
    distance_name(distance)
    job = PairwiseJob.of(name, data, settings, distance, MOST_ITEMS)
    rows, unit, euclidean = job.data.rows, job.data.space.unit, distance == "euclidean"
    require_distinct(rows, check_count(c, len(rows)))
    matrix = square_distances(job, distance)
    power = 2 if euclidean else 1
    matrix **= power
    # Scale to at most 1, since the search compares sums in single precision.
    matrix /= (largest := float(matrix.max()) or 1.0)
    with one_blas_thread(matrix.size):
        fit, warnings = fit_relation(matrix, c, settings, fitter)
    places = np.argsort(job.leaves)
    mixes, grades = fit.mixes[places], fit.grades[places]
    if fit.spread:
        added = f"{fit.spread * largest * unit:.3g}"
        warnings += (f"These distances are far from Euclidean, so {added} was added to each.",)
    run = Run(Prototypes(rows.whole.sums(mixes, 0.0).means, fit.m), fit.history, fit.converged)
    partition = Partition.of(
        name,
        job.data,
        settings,
        run,
        warnings,
        fixed=None if euclidean else grades,
        medoids=mixes.argmax(axis=0) if fitter is fit_medoids else None,
    )
    history = np.array(fit.history) * largest * unit**power
    return attrs.evolve(partition, history=seal(history))
