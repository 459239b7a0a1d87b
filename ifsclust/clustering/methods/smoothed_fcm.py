"""The 3SW-FCM of Xu and Tang 2012, in our reading: density weights and search-space smoothing."""

from typing import Unpack

import attrs
import numpy as np

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.density import weigh_by_density
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Data
from ifsclust.clustering.fitting import first_centers, fit_cmeans
from ifsclust.clustering.loop import iterate
from ifsclust.clustering.methods.keywords import settings_for
from ifsclust.clustering.methods.weighted_fcm import WEIGHTED_KEYWORDS
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.robust import fit_robustly, sample_for, starting_at
from ifsclust.clustering.search import trial_settings
from ifsclust.clustering.settings import Options, Settings, check_whole
from ifsclust.clustering.spread import gaps
from ifsclust.values import Floats

SMOOTHED_KEYWORDS = WEIGHTED_KEYWORDS | {"smoothing"}


def smoothed_fcm(
    data: Data,
    c: int,
    *,
    smoothing: int = 4,
    density: str | None = None,
    radius: float | None = None,
    **options: Unpack[Options],
) -> Partition:
    """`weighted_fcm`, started from its solutions of ever less smoothed copies of the data.

    `smoothing` is the first exponent a, which then falls by 1 each time; 1 is no smoothing.
    If the unsmoothed start leads to a lower J, that is kept instead.
    """
    settings = settings_for("smoothed_fcm", options, SMOOTHED_KEYWORDS)
    smoothing = check_whole("smoothing", smoothing, 1, 20)
    plain = Dataset.of(data, settings)
    sample = sample_for(plain, c, settings)
    dataset = weigh_by_density(plain, c, settings, density, radius)
    last = settings
    if smoothing > 1:
        last = starting_at(_through_stages(dataset, c, settings, smoothing), dataset, settings)
    fit = fit_robustly(dataset, sample, c, last, Prototypes)
    return Partition.of("smoothed-fcm", dataset, settings, *fit)


def _through_stages(data: Dataset, c: int, settings: Settings, smoothing: int) -> Floats:
    sample, quick = sample_for(data, c, settings), trial_settings(settings)
    m = settings.m
    if m == "auto":
        unsearched = attrs.evolve(quick, search=False)
        m = fit_cmeans(attrs.evolve(data, rows=sample), c, unsearched, Prototypes)[0].prototypes.m
    start = eased = Prototypes(first_centers(data, sample, c, settings), m)
    for exponent in range(smoothing, 1, -1):
        eased = iterate(eased, smoothed(sample, exponent), quick).prototypes
    # Smoothing folds together the groups that lie along one ray. Where that misleads, it misleads
    # from nearly every start, so the start's own optimum stays in the running.
    runs = (iterate(each, sample, quick) for each in (eased, start))
    return min(runs, key=lambda run: run.objective).prototypes.centers


def smoothed(sample: MemoryRows, exponent: int) -> MemoryRows:
    """Move each item along its ray from the mean, to q0 + sign(q - q0) |q - q0|^exponent.

    q is its distance from the mean over the largest such distance, and q0 the average q.
    """
    distances = gaps(sample.whole, np.zeros((1, len(sample.shares))))
    q = distances / (distances.max() or 1.0)
    moved = q.mean() + np.sign(q - q.mean()) * np.abs(q - q.mean()) ** exponent
    # An item that misses the mean by rounding alone has no ray.
    factors = np.divide(moved, q, out=np.ones_like(q), where=q > 1e-12)
    return attrs.evolve(sample, points=sample.points * factors[:, None])
