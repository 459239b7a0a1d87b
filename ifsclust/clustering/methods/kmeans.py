"""Hard c-means: the same loop at m = 1."""

from typing import Unpack

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data
from ifsclust.clustering.fitting import fit_cmeans
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import Options, Settings
from ifsclust.errors import InputError


def kmeans(data: Data, c: int, **options: Unpack[Options]) -> Partition:
    """Put each item wholly in one of c groups, none of them empty. `data` is as for `fcm`."""
    settings = Settings.of(options, m=1.0)
    if settings.m != 1:
        raise InputError(f"kmeans always has m = 1; for m = {settings.m}, use fcm.")
    dataset = Dataset.of(data, settings)
    return Partition.of("kmeans", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))
