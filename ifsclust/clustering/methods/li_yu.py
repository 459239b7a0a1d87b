"""The method of Li and Yu 2018, in our reading of the paper."""

from typing import Unpack

import numpy as np

from ifsclust.clustering.cmeans.fit import fit_cmeans
from ifsclust.clustering.dataset import Dataset, criterion_weights
from ifsclust.clustering.features import Data, as_features
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import FitKeywords
from ifsclust.clustering.space import Space
from ifsclust.errors import InputError

_PUBLISHED = {
    "weights": "entropy",
    "init": "li-yu",
    "m": 2.0,
    "search": False,
    "accelerate": False,
    "stop": "objective",
    "tol": 1e-6,
    "max_iter": 100,
}


@register_method(
    "li-yu",
    "Li and Yu's IF fuzzy c-means",
    defaults=_PUBLISHED,
    weights="entropy",
    needs_grades=True,
)
def li_yu(data: Data, c: int, **options: Unpack[FitKeywords]) -> Partition:
    """IF fuzzy c-means of Li and Yu 2018: FCM on the cells w <mu, nu> = <1 - (1 - mu)^w, nu^w>.

    It makes one run at m = 2 from the paper's density start.
    Multiplying cells makes an outlier of any with mu = 1 or nu = 0, so use this to follow the
    paper and `ifs_fcm` otherwise. Plain numbers are grades in [0, 1].
    """
    settings = METHODS["li-yu"].settings(options)
    features = as_features(data)
    # A table's far-out numbers pass [0, 1] a little, and the space clips them.
    if features is not data and len(bad := np.argwhere(np.abs(features.values - 0.5) > 0.5 + 1e-9)):
        raise InputError(
            f"li_yu needs IF numbers or grades in [0, 1], but row {bad[0, 0]}, column {bad[0, 1]} "
            f"is {features.values[tuple(bad[0])]:g}. Scale the data, or use ifs_fcm."
        )
    weights = criterion_weights(features, settings.weights)
    multipliers = np.ones(len(features.layout.forms)) if weights is None else weights.values
    used = multipliers > 0
    space = Space.fit(
        features.values, features.layout, used / used.sum(), np.where(used, multipliers, 1.0)
    )
    dataset = Dataset.within(space, features, settings, weights)
    return Partition.of("li-yu", dataset, settings, *fit_cmeans(dataset, c, settings, Prototypes))
