"""Fuzzy c-means (FCM; Bezdek 1981), its IF form (Xu and Wu 2010), and k-means.

For n items x_i, c centers v_k and a fuzzifier m > 1, with d_ik the distance from x_i to v_k:

    minimize   J = sum_i sum_k u_ik^m d_ik^2,   where sum_k u_ik = 1
    by turns   u_ik = 1 / sum_j (d_ik^2 / d_ij^2)^(1 / (m - 1))     (n, c)
    and        v_k = sum_i u_ik^m x_i / sum_i u_ik^m                (c, s)

At m = 1, u_ik is 1 for the nearest center and else 0, which is k-means. With blanks, d^2 is the
partial distance (Hathaway and Bezdek 2001): taken over the known cells, and scaled up to all.

The methods differ only in d. `Space` maps the items so that d is Euclidean, `Prototypes.step` makes
both updates in one pass, and `fit_cmeans` repeats it.
"""

from typing import Unpack

from ifsclust.clustering.cmeans.noise import NOISE, Noise, fit_with_noise
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.metrics import NORMS, under_norm
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import HARD, FitKeywords
from ifsclust.options import Option


@register_method(
    "fcm",
    "fuzzy c-means",
    own={"norm": Option("The distance.", choices=NORMS), "noise": NOISE},
    runs_on_dask=True,
)
def fcm(
    data: Data,
    c: int,
    *,
    norm: Data = "euclidean",
    noise: Noise = None,
    **options: Unpack[FitKeywords],
) -> Partition:
    """Fuzzy c-means (Bezdek 1981): minimize J = sum u^m d^2, with d^2 = (x - v)' A (x - v).

    `data` is n x s numbers, n x s x 2 IF pairs, a data frame or any matrix of the algebra.
    It is not scaled, and NaN is a blank. `norm` names A, or is a positive definite s x s matrix.
    A matrix and "mahalanobis" take no blanks. `noise` adds a noise cluster (Dave 1991) at that
    distance, in the data's own units.
    """
    settings = METHODS["fcm"].settings(options)
    dataset = under_norm(data, settings, norm)
    return Partition.of("fcm", dataset, settings, *fit_with_noise(dataset, c, settings, noise))


@register_method(
    "ifs-fcm",
    "entropy-weighted IF fuzzy c-means",
    own={"noise": NOISE},
    defaults={"weights": "entropy"},
    weights="auto",
    runs_on_dask=True,
)
def ifs_fcm(
    data: Data, c: int, *, noise: Noise = None, **options: Unpack[FitKeywords]
) -> Partition:
    """Intuitionistic fuzzy c-means (Xu and Wu 2010), under entropy weights w by default.

    d^2 = sum_j w_j (dmu_j^2 + dnu_j^2 + dpi_j^2) / 2 over the criteria j. `data` is as for `fcm`.
    """
    return _euclidean("ifs-fcm", data, c, noise, options)


@register_method(
    "kmeans",
    "hard c-means",
    own={"noise": NOISE},
    shared=HARD,
    defaults={"m": 1.0},
    runs_on_dask=True,
)
def kmeans(data: Data, c: int, *, noise: Noise = None, **options: Unpack[FitKeywords]) -> Partition:
    """K-means (Lloyd 1982): minimize J = sum min_k d^2, with no empty group. Data as in `fcm`."""
    return _euclidean("kmeans", data, c, noise, options)


def _euclidean(name: str, data: Data, c: int, noise: Noise, options: FitKeywords) -> Partition:
    settings = METHODS[name].settings(options)
    dataset = Dataset.of(data, settings)
    return Partition.of(name, dataset, settings, *fit_with_noise(dataset, c, settings, noise))
