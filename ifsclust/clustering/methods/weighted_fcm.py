"""Fuzzy c-means in which each item counts by its density."""

from typing import Unpack

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.density import weigh_by_density
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.keywords import FUZZY, settings_for
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.robust import fit_robustly, sample_for
from ifsclust.clustering.settings import Options

WEIGHTED_KEYWORDS = FUZZY | {"density", "radius"}


def weighted_fcm(
    data: Data,
    c: int,
    *,
    density: str | None = None,
    radius: float | None = None,
    **options: Unpack[Options],
) -> Partition:
    """Minimize J = sum w u^m d^2, where an isolated item has a weight w near 0.

    Args:
        data: As for `fcm`.
        c: The number of groups.
        density: "gaussian" (the default) sums exp(-d^2 / radius^2) over the other items;
            "inverse" sums 1 / d over those within the radius.
        radius: In the data's own units. By default it typically holds half an average group.
        **options: The shared keywords. `item_weights` replace the density.
    """
    settings = settings_for("weighted_fcm", options, WEIGHTED_KEYWORDS)
    plain = Dataset.of(data, settings)
    sample = sample_for(plain, c, settings)
    dataset = weigh_by_density(plain, c, settings, density, radius)
    fit = fit_robustly(dataset, sample, c, settings, Prototypes)
    return Partition.of("weighted-fcm", dataset, settings, *fit)
