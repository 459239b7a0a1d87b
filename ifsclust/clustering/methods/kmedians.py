"""Hard c-means with city-block distance and medians."""

from typing import Any, Self, Unpack

import attrs
import numpy as np
from numpy.typing import NDArray

from ifsclust.clustering.cmeans.robust_start import fit_robustly, sample_for
from ifsclust.clustering.cmeans.robust_statistics import cell_weights, weighted_medians
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import Rows
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import NonEuclideanPrototypes, Step
from ifsclust.clustering.settings import HARD, FitKeywords
from ifsclust.values import Floats


@attrs.frozen(eq=False)
class Medians(NonEuclideanPrototypes):
    """Centers that minimize the sum of city-block distances."""

    rule = "medians"

    def dissimilarities(self, block: Block) -> Floats:
        columns = np.ascontiguousarray(block.points.T)
        distances = np.empty((len(self.centers), len(block.points)))
        for center, out in zip(self.centers, distances, strict=True):
            gaps = np.abs(columns - center[:, None])
            np.sum(gaps if block.known is None else gaps * block.known.T, axis=0, out=out)
        distances *= block.stretch
        return distances.T

    def step(self, rows: Rows) -> Step[Self]:
        def measure(block: Block) -> tuple[NDArray[Any], ...]:
            distances = self.dissimilarities(block)
            nearest, gaps = distances.argmin(axis=1), distances.min(axis=1)
            return block.points, cell_weights(block), block.weights, nearest, gaps

        # Medians do not add up across blocks, as sums do, so the blocks themselves are joined.
        parts = zip(*rows.map(measure, len(self.centers)), strict=True)
        points, cells, weights, labels, gaps = map(np.concatenate, parts)
        objective = float(gaps @ weights)
        centers = self.centers.copy()
        for group, center in enumerate(centers):
            members = np.flatnonzero((labels == group) & (weights > 0))
            if not len(members):  # An empty group restarts at the worst-served item.
                members = np.argmax(gaps * (weights > 0), keepdims=True)
                gaps[members] = 0
            medians = weighted_medians(points[members], cells[members])
            np.copyto(center, medians, where=~np.isnan(medians))
        return Step(self.moved(centers), objective, objective / float(weights.sum()))

    def true_objective(self, objective: float, unit: float) -> float:
        return objective * unit


@register_method("kmedians", "hard c-medians", shared=HARD, defaults={"m": 1.0}, prototypes=Medians)
def kmedians(data: Data, c: int, **options: Unpack[FitKeywords]) -> Partition:
    """K-medians (Bradley, Mangasarian and Street 1997): minimize J = sum min_k |x - v_k|_1.

    Each center is its group's median, which outliers cannot drag. `data` is as for `fcm`.
    """
    settings = METHODS["kmedians"].settings(options)
    dataset = Dataset.of(data, settings)
    fit = fit_robustly(dataset, sample_for(dataset, c, settings), c, settings, Medians)
    return Partition.of("kmedians", dataset, settings, *fit)
