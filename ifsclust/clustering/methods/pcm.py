"""Possibilistic c-means of Krishnapuram and Keller, started from fuzzy c-means."""

from typing import Self, Unpack

import attrs
import numpy as np

from ifsclust.clustering.cmeans.loop import iterate
from ifsclust.clustering.cmeans.robust_start import robust_start, sample_for
from ifsclust.clustering.cmeans.robust_statistics import (
    closest_gap,
    gaps,
    in_coordinates,
    positive_median,
    squared_gaps,
)
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows, Rows
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.kernel_fcm import WIDTH
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.partition import Partition, group_names
from ifsclust.clustering.prototypes import NOT_SAVED, NonEuclideanPrototypes, Prototypes, Step
from ifsclust.clustering.settings import FitKeywords
from ifsclust.errors import InputError, listed
from ifsclust.values import Bools, Floats, sealed_floats


@attrs.frozen(eq=False)
class Possibilities(NonEuclideanPrototypes):
    """Centers whose typicalities do not depend on each other.

    Attributes:
        widths: (c,) the distance at which typicality is 1/2; eta is its square.
        held: (c,) 1 for a center that stays where it is, else 0.
    """

    rule = "possibilities"
    widths: Floats = attrs.field(converter=sealed_floats)
    held: Floats = attrs.field(
        default=attrs.Factory(lambda self: np.zeros(len(self.widths)), takes_self=True),
        converter=sealed_floats,
        metadata=NOT_SAVED,
    )

    def remoteness(self, block: Block) -> Floats:
        return block.squared_distances(self.centers) / self.widths**2

    def grade(self, block: Block) -> Floats:
        # Near m = 1 the power may overflow, and the typicality is then rightly 0.
        with np.errstate(over="ignore"):
            return 1 / (1 + self.remoteness(block) ** (1 / (self.m - 1)))

    def coefficients_and_costs(self, block: Block) -> tuple[Floats, Floats]:
        grades = self.grade(block)
        powers = grades**self.m
        return powers, (powers * self.remoteness(block) + (1 - grades) ** self.m) @ self.widths**2

    def step(self, rows: Rows) -> Step[Self]:
        sums = self.sums(rows)
        moves = (sums.masses > 0) & (self.held == 0)[:, None]
        centers = np.divide(sums.totals, sums.masses, out=self.centers.copy(), where=moves)
        return Step(self.moved(centers), sums.objective, float(self.widths.mean()))


@register_method("pcm", "possibilistic c-means", own={"width": WIDTH}, prototypes=Possibilities)
def pcm(
    data: Data, c: int, *, width: float | None = None, **options: Unpack[FitKeywords]
) -> Partition:
    """Possibilistic c-means (Krishnapuram and Keller 1993).

    J = sum u^m d^2 + sum eta (1 - u)^m, so u = 1 / (1 + (d^2 / eta)^(1 / (m - 1))).
    The memberships are typicalities, which need not sum to 1. `data` is as for `fcm`. `width` is
    the distance at which typicality is 1/2, in the data's own units; by default it is each
    group's median distance from its center. Centers that would drift together are held at their
    fuzzy c-means places, with a warning.
    """
    settings = METHODS["pcm"].settings(options)
    if settings.m == 1:
        raise InputError("pcm needs m above 1. For hard groups, use kmeans.")
    dataset = Dataset.of(data, settings)
    unit, sample = dataset.space.unit, sample_for(dataset, c, settings)
    given = None if width is None else np.full(c, in_coordinates("width", width, unit))
    start, warnings = robust_start(dataset, sample, c, settings, Prototypes)
    widths = _widths(start, sample) if given is None else given
    held = np.zeros(c, dtype=bool)
    while True:
        first = Possibilities(start.centers, start.m, widths, held)
        run = iterate(first, dataset.rows, settings, unit)
        merging = _coincident(start.centers, run.prototypes.centers) & ~held
        if not merging.any():
            break
        held = held | merging
    return _warn_of_held(Partition.of("pcm", dataset, settings, run, warnings))


def _widths(start: Prototypes, sample: MemoryRows) -> Floats:
    """Each group's median distance. The paper takes the mean square, which outliers inflate."""
    labels, weights = start.labels(sample), sample.whole.weights
    lengths = gaps(sample.whole, start.centers)
    widths = np.array(
        [positive_median(lengths, weights * (labels == k)) for k in range(len(start.centers))]
    )
    # The widths get a floor, since a group of one item, or of copies, has no spread of its own.
    room = 1e-6 * closest_gap(start.centers) if len(widths) > 1 else 0.0
    return np.asarray(widths.clip(min=max(positive_median(lengths, weights) / 4, room) or 1.0))


def _coincident(before: Floats, after: Floats) -> Bools:
    """(c,) whether a center has lost more than half its distance to some other."""
    return np.asarray((squared_gaps(after) < squared_gaps(before) / 4).any(axis=1))


def _warn_of_held(partition: Partition) -> Partition:
    assert isinstance(partition.prototypes, Possibilities)
    held = [group_names(partition.c)[k] for k in np.flatnonzero(partition.prototypes.held)]
    if not held:
        return partition
    note = (
        f"The centers of {listed(held)} would drift together as twins, so they stay where fuzzy "
        "c-means put them. These groups overlap; a smaller c or width may suit the data."
    )
    return attrs.evolve(partition, warnings=(*partition.warnings, note))
