"""Conditions on points: an item's score, or its share of the points under a category."""

from collections.abc import Sequence

import attrs
import numpy as np

from ifsclust.criteria.conditions.condition import Column, Subject
from ifsclust.criteria.conditions.parsing import Typed
from ifsclust.criteria.conditions.requirements import reasons
from ifsclust.errors import InputError
from ifsclust.ranking.points import Scorecard
from ifsclust.table import DecisionTable
from ifsclust.values import Floats


def weights_within(subject: Subject, weights: Floats) -> Floats:
    """The weights of the subject's criteria alone, adding up to 1."""
    own = weights * np.isin(np.arange(len(weights)), subject.points)
    if not own.any():
        raise InputError(f"{subject.name} has no weight, so no item earns points there.")
    return np.asarray(own / own.sum())


def points_column(
    subject: Subject, scorecard: Scorecard, weights: Floats, cells: Sequence[Floats]
) -> Column:
    return Column.of_points(subject.name, scorecard.scores(cells, weights_within(subject, weights)))


def meeting_points(table: DecisionTable, scorecard: Scorecard, weights: Floats) -> DecisionTable:
    """The items that meet the table's `deferred` requirements. The rest are `excluded`."""
    found = []
    for text in table.deferred:
        column = points_column(Typed.parse(text, table).subject, scorecard, weights, table.columns)
        found.append(reasons(text, column, table))
    return attrs.evolve(table, deferred=()).excluding(found, table.deferred)
