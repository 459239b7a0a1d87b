"""Hard c-means: the same loop at m = 1."""

from typing import Unpack

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data
from ifsclust.clustering.fitting import fit_cmeans
from ifsclust.clustering.methods.keywords import HARD, settings_for
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import Options


def kmeans(data: Data, c: int, **options: Unpack[Options]) -> Partition:
    """Put each item wholly in one of c groups, none of them empty. `data` is as for `fcm`."""
    settings = settings_for("kmeans", options, HARD, m=1.0)
    dataset = Dataset.of(data, settings)
    return Partition.of("kmeans", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))
