"""Fuzzy c-means under a Gaussian kernel, whose cost for a far item is bounded."""

from functools import partial
from typing import Self, Unpack

import attrs
import numpy as np

from ifsclust.clustering.cmeans.robust_start import fit_robustly, sample_for
from ifsclust.clustering.cmeans.robust_statistics import in_coordinates, median_and_spread
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block, memberships, powers_and_costs
from ifsclust.clustering.engine.rows import Rows
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import NonEuclideanPrototypes, Step
from ifsclust.clustering.settings import FitKeywords
from ifsclust.options import Option
from ifsclust.values import Floats

WIDTH = Option("How far a center reaches.", parse=float)


@attrs.frozen(eq=False)
class Kernels(NonEuclideanPrototypes):
    """Centers with K = exp(-d^2 / width^2), and 2 (1 - K) in place of d^2."""

    rule = "kernels"
    width: float

    def dissimilarities(self, block: Block) -> Floats:
        return -2 * np.expm1(-self.remoteness(block))

    def remoteness(self, block: Block) -> Floats:
        return block.squared_distances(self.centers) / self.width**2

    def grade(self, block: Block) -> Floats:
        # Far from every center 1 - K rounds to 1, which would make a hard label arbitrary.
        costs = self.remoteness(block) if self.m == 1 else self.dissimilarities(block)
        return memberships(costs, self.m)

    def coefficients_and_costs(self, block: Block) -> tuple[Floats, Floats]:
        gaps = self.dissimilarities(block)
        powers, costs = powers_and_costs(gaps, self.m)
        return powers * (1 - gaps / 2), costs

    def step(self, rows: Rows) -> Step[Self]:
        # J is in units of the kernel's width, so convert the spread back to coordinates.
        step = super().step(rows)
        return attrs.evolve(step, spread=step.spread * self.width / 2**0.5)

    def true_objective(self, objective: float, unit: float) -> float:
        return objective


@register_method(
    "kernel-fcm", "Gaussian kernel fuzzy c-means", own={"width": WIDTH}, prototypes=Kernels
)
def kernel_fcm(
    data: Data, c: int, *, width: float | None = None, **options: Unpack[FitKeywords]
) -> Partition:
    """Kernel fuzzy c-means (Zhang and Chen 2003): minimize J = 2 sum u^m (1 - K).

    A center is v = sum u^m K x / sum u^m K, so a far item does not move it.
    `data` is as for `fcm`. `width` is b in K = exp(-d^2 / b^2), in the data's own units. By default
    it is sqrt(2) times the median distance of an item from the data's median.
    """
    settings = METHODS["kernel-fcm"].settings(options)
    dataset = Dataset.of(data, settings)
    sample = sample_for(dataset, c, settings)
    if width is None:
        reach = 2**0.5 * median_and_spread(sample)[1]
    else:
        reach = in_coordinates("width", width, dataset.space.unit)
    fit = fit_robustly(dataset, sample, c, settings, partial(Kernels, width=reach))
    return Partition.of("kernel-fcm", dataset, settings, *fit)
