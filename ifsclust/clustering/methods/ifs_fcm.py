"""The main method: entropy-weighted, density-started fuzzy c-means."""

from typing import Unpack

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data
from ifsclust.clustering.fitting import fit_cmeans
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import Options, Settings


def ifs_fcm(data: Data, c: int, **options: Unpack[Options]) -> Partition:
    """Fuzzy c-means under the weighted IF distance, with entropy weights unless told otherwise.

    `data` is n x s numbers, n x s x 2 IF pairs, a data frame, a FuzzyMatrix or an IFMatrix.
    It is not scaled, and NaN is a blank.
    """
    settings = Settings.of(options, weights="entropy")
    dataset = Dataset.of(data, settings)
    return Partition.of("ifs-fcm", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))
