"""Cluster prototypes: the centers that a method learns, and its membership function."""

from functools import reduce
from operator import add
from typing import Any, ClassVar, Generic, Self, TypeVar

import attrs
import numpy as np

from ifsclust.clustering.engine.numpy_pass import Block, Sums, memberships, powers_and_costs
from ifsclust.clustering.engine.rows import NO_GROUP, Rows
from ifsclust.values import Floats, Ints, Value, sealed_floats

P = TypeVar("P", bound="Prototypes")
P_co = TypeVar("P_co", bound="Prototypes", covariant=True)
# This marks a field that only the fit uses. Such a field needs a default, for loaded models.
NOT_SAVED = {"saved": False}


@attrs.frozen
class Step(Generic[P_co]):
    """The outcome of one pass.

    Attributes:
        updated: The prototypes after the textbook update.
        objective: J before it.
        spread: A typical distance from an item to its center, which tolerances are relative to.
    """

    updated: P_co
    objective: float
    spread: float


@attrs.frozen(eq=False)
class Prototypes(Value):
    """Hard (m = 1) or fuzzy c-means, in the coordinates of a space.

    A variant subclasses this, overrides what differs, and names its `rule`. Its extra fields hold
    an array with a row for each group, or one number, so that they reorder and save themselves.

    Attributes:
        rule: The class's name in model files, which never changes.
        centers: (c, k) coordinates.
        m: The fuzzifier.
    """

    rule: ClassVar[str] = "means"
    centers: Floats = attrs.field(converter=sealed_floats)
    m: float

    def step(self, rows: Rows) -> Step[Self]:
        """One alternating-optimization step: u from the centers, then v = sum u^m x / sum u^m."""
        sums = self.sums(rows)
        return Step(self.moved(self.means(sums, rows)), sums.objective, sums.spread)

    def sums(self, rows: Rows) -> Sums:
        return rows.sums(self.centers, self.m)

    def dissimilarities(self, block: Block) -> Floats:
        """(b, c) the method's dissimilarities, which take the place of d^2 in J."""
        return block.squared_distances(self.centers)

    def grade(self, block: Block) -> Floats:
        """(b, c) memberships of one block."""
        return memberships(self.dissimilarities(block), self.m)

    def memberships(self, rows: Rows) -> Floats:
        """(n, c) memberships, NaN for a row with no known cell."""
        return rows.memberships(self.centers, self.m)

    def labels(self, rows: Rows) -> Ints:
        """(n,) each row's group of largest membership, NO_GROUP if it has no known cell."""
        return rows.nearest(self.centers)

    def true_objective(self, objective: float, unit: float) -> float:
        """J in the data's own units, given the length of one coordinate step."""
        return objective * unit * unit

    def to_dict(self) -> dict[str, Any]:
        """The rule and the fields as plain values, for a model file."""
        saved = [each.name for each in attrs.fields(type(self)) if each.metadata.get("saved", True)]
        return {"rule": self.rule} | {key: np.asarray(getattr(self, key)).tolist() for key in saved}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        values = {key: saved[key] for key in attrs.fields_dict(cls) if key in saved}
        values |= {key: sealed_floats(v) for key, v in values.items() if isinstance(v, list)}
        return cls(**values)

    def moved(self, centers: Floats) -> Self:
        return attrs.evolve(self, centers=centers)

    def reordered(self, order: Ints) -> Self:
        fields = attrs.asdict(self, recurse=False).items()
        per_group: dict[str, Any] = {
            name: part[order] for name, part in fields if isinstance(part, np.ndarray)
        }
        return attrs.evolve(self, **per_group)

    def means(self, sums: Sums, rows: Rows) -> Floats:
        """Weighted means. An empty group restarts at the farthest item."""
        if np.count_nonzero(sums.masses) == sums.masses.size:
            return sums.totals / sums.masses
        centers = np.where(sums.masses > 0, sums.means, self.centers)
        for group in np.flatnonzero(~sums.masses.any(axis=1)):
            gap, point = _farthest(rows, centers)
            if gap > 0:
                centers[group] = point
        return centers


def _farthest(rows: Rows, centers: Floats) -> tuple[float, Floats]:
    def within(block: Block) -> tuple[float, Floats]:
        gaps = block.squared_distances(centers).min(axis=1) * (block.weights > 0)
        return float(gaps.max()), block.points[gaps.argmax()].copy()

    return max(rows.map(within, len(centers)), key=lambda found: found[0])


@attrs.frozen(eq=False)
class NonEuclideanPrototypes(Prototypes):
    """Prototypes with their own `dissimilarities`, from which memberships and labels follow."""

    def coefficients_and_costs(self, block: Block) -> tuple[Floats, Floats]:
        """(b, c) each item's coefficient in each center, such as u^m, and (b,) its term of J."""
        return powers_and_costs(self.dissimilarities(block), self.m)

    def sums(self, rows: Rows) -> Sums:
        def add_up(block: Block) -> Sums:
            coefficients, costs = self.coefficients_and_costs(block)
            return block.sums(coefficients, float(costs @ block.weights))

        return reduce(add, rows.map(add_up, len(self.centers)))

    def remoteness(self, block: Block) -> Floats:
        """(b, c) the costs whose least gives an item's label. Memberships could round to a tie."""
        return self.dissimilarities(block)

    def memberships(self, rows: Rows) -> Floats:
        def grade(block: Block) -> Floats:
            return np.where(block.has_known[:, None], self.grade(block), np.nan)

        return rows.each(grade, len(self.centers))

    def labels(self, rows: Rows) -> Ints:
        def label(block: Block) -> Ints:
            return np.where(block.has_known, self.remoteness(block).argmin(axis=1), NO_GROUP)

        return rows.each(label, len(self.centers))
