"""Textbook fuzzy c-means."""

from typing import Unpack

from ifsclust.clustering.features import Data
from ifsclust.clustering.fitting import fit_cmeans
from ifsclust.clustering.methods.keywords import FUZZY, settings_for
from ifsclust.clustering.norms import under_norm
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import Options

FCM_KEYWORDS = FUZZY | {"norm"}


def fcm(data: Data, c: int, *, norm: Data = "euclidean", **options: Unpack[Options]) -> Partition:
    """Minimize J = sum u^m d^2 over c groups.

    `data` is n x s numbers, n x s x 2 IF pairs, a data frame, a FuzzyMatrix or an IFMatrix.
    It is not scaled, and NaN is a blank. `norm` is "euclidean", "diagonal", "mahalanobis", or a
    positive definite s x s matrix A for d^2 = (x - v)' A (x - v). The last two take no blanks.
    """
    settings = settings_for("fcm", options, FCM_KEYWORDS)
    dataset = under_norm(data, settings, norm)
    return Partition.of("fcm", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))
