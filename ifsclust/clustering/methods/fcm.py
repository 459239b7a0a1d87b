"""Textbook fuzzy c-means."""

from typing import Unpack

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data
from ifsclust.clustering.fitting import fit_cmeans
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import Options, Settings


def fcm(data: Data, c: int, **options: Unpack[Options]) -> Partition:
    """Minimize J = sum u^m d^2 over c groups.

    `data` is n x s numbers, n x s x 2 IF pairs, a data frame, a FuzzyMatrix or an IFMatrix.
    It is not scaled, and NaN is a blank.
    """
    settings = Settings.of(options)
    dataset = Dataset.of(data, settings)
    return Partition.of("fcm", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))
