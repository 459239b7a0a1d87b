"""Conditions on points: an item's score, or its share of the points under a category."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import attrs
import numpy as np

from ifsclust.criteria.conditions.condition import Column, Subject
from ifsclust.criteria.conditions.parsing import Typed
from ifsclust.criteria.conditions.requirements import reasons
from ifsclust.errors import InputError
from ifsclust.ranking.points import Scorecard
from ifsclust.ranking.saved import SavedRanking
from ifsclust.table import DecisionTable
from ifsclust.values import Floats


class Points(NamedTuple):
    """The scales and the weights by which items earn points."""

    scorecard: Scorecard
    weights: Floats

    @classmethod
    def of(cls, saved: SavedRanking | None) -> Self | None:
        return None if saved is None else cls(saved.scorecard, saved.weights)

    def column(self, subject: Subject, cells: Sequence[Floats]) -> Column:
        return Column.of_points(subject.name, self.scorecard.scores(cells, self._within(subject)))

    def shifts(self, subject: Subject, cells: Sequence[Floats]) -> Floats:
        """(2, n) how far those points fall and rise if blanks and hesitancy all go one way."""
        weights = self._within(subject)
        return 100 * self.scorecard.bounds(cells, weights, self.scorecard.values(cells, weights))

    def _within(self, subject: Subject) -> Floats:
        """The weights of the subject's criteria alone, adding up to 1."""
        own = self.weights * np.isin(np.arange(len(self.weights)), subject.points)
        if not own.any():
            raise InputError(f"{subject.name} has no weight, so no item earns points there.")
        return np.asarray(own / own.sum())

    def qualifying(self, table: DecisionTable) -> DecisionTable:
        """The items that meet the table's `deferred` requirements. The rest are `excluded`."""
        found = [
            reasons(text, self.column(Typed.parse(text, table).subject, table.columns), table)
            for text in table.deferred
        ]
        return attrs.evolve(table, deferred=()).excluding(found, table.deferred)
