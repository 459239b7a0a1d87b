"""Textbook fuzzy c-means."""

from typing import Unpack

from ifsclust.clustering.cmeans import fit_cmeans
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data
from ifsclust.clustering.metrics import under_norm
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import FUZZY, HARD, FitKeywords, Settings, settings_for

FCM_KEYWORDS = FUZZY | {"norm"}


def fcm(
    data: Data, c: int, *, norm: Data = "euclidean", **options: Unpack[FitKeywords]
) -> Partition:
    """Minimize J = sum u^m d^2 over c groups.

    `data` is n x s numbers, n x s x 2 IF pairs, a data frame, a FuzzyMatrix or an IFMatrix.
    It is not scaled, and NaN is a blank. `norm` is "euclidean", "diagonal", "mahalanobis", or a
    positive definite s x s matrix A for d^2 = (x - v)' A (x - v). The last two take no blanks.
    """
    settings = settings_for("fcm", options, FCM_KEYWORDS)
    dataset = under_norm(data, settings, norm)
    return Partition.of("fcm", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))


def ifs_fcm(data: Data, c: int, **options: Unpack[FitKeywords]) -> Partition:
    """Fuzzy c-means under the weighted IF distance, with entropy weights unless told otherwise.

    `data` is n x s numbers, n x s x 2 IF pairs, a data frame, a FuzzyMatrix or an IFMatrix.
    It is not scaled, and NaN is a blank.
    """
    settings = Settings.of(options, weights="entropy")
    dataset = Dataset.of(data, settings)
    return Partition.of("ifs-fcm", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))


def kmeans(data: Data, c: int, **options: Unpack[FitKeywords]) -> Partition:
    """Put each item wholly in one of c groups, none of them empty. `data` is as for `fcm`."""
    settings = settings_for("kmeans", options, HARD, m=1.0)
    dataset = Dataset.of(data, settings)
    return Partition.of("kmeans", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))
