"""The noise cluster (Dave 1991): one more group, at the same distance delta from every item.

J = sum u^m d^2 + delta^2 sum_i (1 - sum_k u_ik)^m
"""

from typing import Literal

import attrs
import numpy as np

from ifsclust.clustering.cmeans.fit import first_centers, fit_cmeans
from ifsclust.clustering.cmeans.loop import Run, iterate
from ifsclust.clustering.cmeans.robust_start import robust_start, sample_for
from ifsclust.clustering.cmeans.robust_statistics import in_coordinates
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block, memberships, powers_and_costs
from ifsclust.clustering.engine.rows import NO_GROUP, MemoryRows, Rows
from ifsclust.clustering.prototypes import NonEuclideanPrototypes, Prototypes
from ifsclust.clustering.settings import Settings, check_number, number_or_auto
from ifsclust.errors import InputError
from ifsclust.options import Option
from ifsclust.values import Bools, Floats, Ints

Noise = float | Literal["auto"] | None
NOISE = Option(
    "Give no group to items farther than this from every center. On a table the distance is "
    "scaled and weighted, so 1 is about the full range of every criterion.",
    "D|auto",
    parse=number_or_auto,
)
# If plain c-means regroups more than this share of the items, outliers have dragged a center away.
_DRAGGED = 0.1


@attrs.frozen(eq=False)
class NoisePrototypes(NonEuclideanPrototypes):
    """Centers whose memberships sum to 1 less the noise's. `distance` is delta, in coordinates."""

    rule = "noise"
    distance: float

    def _with_noise(self, block: Block) -> Floats:
        """(b, c + 1) squared distances, with the noise's last."""
        squares = block.squared_distances(self.centers).T
        return np.vstack([squares, np.full(len(block.points), self.distance**2)]).T

    def grade(self, block: Block) -> Floats:
        return memberships(self._with_noise(block), self.m)[:, :-1]

    def labels(self, rows: Rows) -> Ints:
        def label(block: Block) -> Ints:
            nearest = self._with_noise(block).argmin(axis=1)
            return np.where(block.has_known & (nearest < len(self.centers)), nearest, NO_GROUP)

        return rows.each(label, len(self.centers))

    def coefficients_and_costs(self, block: Block) -> tuple[Floats, Floats]:
        powers, costs = powers_and_costs(self._with_noise(block), self.m)
        return powers[:, :-1], costs


def is_noise(prototypes: Prototypes, grades: Floats) -> Bools:
    """(n,) whether each item belongs more to the noise than to any group, given (n, c) grades."""
    if not isinstance(prototypes, NoisePrototypes):
        return np.zeros(len(grades), dtype=bool)
    return np.asarray(1 - grades.sum(axis=1) > grades.max(axis=1))


def fit_with_noise(
    data: Dataset, c: int, settings: Settings, noise: Noise
) -> tuple[Run[Prototypes], tuple[str, ...]]:
    """Plain c-means, with a noise cluster unless `noise` is None."""
    if noise is None:
        return fit_cmeans(data, c, settings, Prototypes)
    if settings.assign == "nearest":
        raise InputError("With noise, the nearest center has the largest membership: omit assign.")
    unit, distance = data.space.unit, None
    if not (isinstance(noise, str) and noise == "auto"):
        distance = in_coordinates(
            "noise", check_number("noise", noise, 0, also=', or "auto"'), unit
        )
    sample = sample_for(data, c, settings)
    warnings: tuple[str, ...] = ()
    if settings.search or settings.m == "auto" or distance is None:
        start, warnings = robust_start(data, sample, c, settings, Prototypes)
    else:
        start = Prototypes(first_centers(data, sample, c, settings), float(settings.m))
    first = NoisePrototypes(
        start.centers, start.m, distance or _default_distance(start, sample, settings)
    )
    return iterate(first, data.rows, settings, unit), warnings


def _default_distance(start: Prototypes, sample: MemoryRows, settings: Settings) -> float:
    """Dave's delta: the root mean square distance from every item to every plain center."""
    plain = iterate(start, sample, attrs.evolve(settings, progress=None)).prototypes
    block = sample.whole
    dragged = (
        np.average(plain.labels(sample) != start.labels(sample), weights=block.weights) > _DRAGGED
    )
    squares = block.squared_distances((start if dragged else plain).centers)
    means, nearest, weights = squares.mean(axis=1), squares.min(axis=1), block.weights
    while True:
        square = float(np.average(means, weights=weights))
        # Repeat without the outliers. They would inflate delta until they were no longer noise.
        if not (dragged and weights[nearest > square * (1 + 1e-9)].any()):
            return square**0.5 or 1.0
        weights = weights * (nearest <= square)
