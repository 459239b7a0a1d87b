"""Conditions on points: an item's score, or its share of the points under a category."""

from collections.abc import Sequence

import attrs
import numpy as np

from ifsclust.criteria.conditions.condition import Column, Subject
from ifsclust.criteria.conditions.parsing import TypedCondition
from ifsclust.criteria.conditions.requirements import reasons
from ifsclust.criteria.criterion import Criterion
from ifsclust.errors import InputError
from ifsclust.ranking.points import Scorecard
from ifsclust.table import DecisionTable
from ifsclust.values import Floats, Value, sealed_floats


@attrs.frozen(eq=False)
class Points(Value):
    """The scales and the weights by which items earn points."""

    scorecard: Scorecard
    weights: Floats = attrs.field(converter=sealed_floats)

    def column(self, subject: Subject, cells: Sequence[Floats]) -> Column:
        """The percentage of the subject's points that each item earns with these cells."""
        shares = self.scorecard.scores(cells, self._within(subject))
        return Column(Criterion(subject.name, "number", unit="%"), 100 * shares)

    def shifts(self, subject: Subject, cells: Sequence[Floats]) -> Floats:
        """(2, n) how far that percentage can fall and rise, given the blanks and the hesitancy."""
        return 100 * self.scorecard.bounds(cells, self._within(subject))

    def _within(self, subject: Subject) -> Floats:
        """The weights of the subject's criteria alone, adding up to 1."""
        own = self.weights * np.isin(np.arange(len(self.weights)), subject.points)
        if not own.any():
            raise InputError(f"{subject.name} has no weight, so no item earns points there.")
        return np.asarray(own / own.sum())

    def qualifying(self, table: DecisionTable) -> DecisionTable:
        """The items that meet the table's `deferred` requirements. The rest are `excluded`."""
        found = [
            reasons(
                text, self.column(TypedCondition.parse(text, table).subject, table.columns), table
            )
            for text in table.deferred
        ]
        return attrs.evolve(table, deferred=()).excluding(found, table.deferred)
