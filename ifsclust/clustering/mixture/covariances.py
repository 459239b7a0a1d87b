"""A mixture's fitted covariances, taken back from z-scores to the data's own units."""

import numpy as np

from ifsclust.clustering.mixture.prototypes import Mixture
from ifsclust.clustering.space import Space
from ifsclust.values import Floats


def covariances(mixture: Mixture, space: Space) -> Floats:
    """(c, k, k), with NaN for a column that has no part in the densities."""
    numeric, mu = mixture.variables.numeric, space.layout.mu_columns
    # Row j says how far each column moves when the j-th z-score grows by 1.
    steps = np.diag(mixture.variables.units / space.factors)[numeric]
    score, accuracy = steps[:, mu], steps[:, mu + 1]
    steps[:, mu], steps[:, mu + 1] = (accuracy + score) / 2, (accuracy - score) / 2
    unmodelled = ~steps.any(axis=0)
    if space.transform is not None:
        # A log scale is replaced by its tangent at each group's center (the delta method).
        steps = steps / space.transform.slopes(space.restore(mixture.centers))[:, None]
    # Student's t with v degrees of freedom has v / (v - 2) times its scale matrix as covariance.
    scales, v = np.linalg.inv(mixture.factors @ mixture.factors.mT), mixture.shape.tail
    found: Floats = steps.mT @ scales @ steps * (v / (v - 2))
    found[:, unmodelled] = found[:, :, unmodelled] = np.nan
    return found
