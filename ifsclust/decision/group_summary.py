"""The figures of each group's own members: mean, median, least and greatest."""

from collections.abc import Sequence
from typing import Any, Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import known_cells
from ifsclust.table import DecisionTable
from ifsclust.values import Floats, Ints

# A mean misleads if it is this many deviations from the median, and this share of the median.
_SKEW, _NOTICEABLE = 0.25, 0.1


@attrs.frozen(eq=False)
class Summary:
    """Some items on one criterion, in the table's units; NaN if none has a value.

    A figure is a number or a share of yes; or (mu, nu), ordered by mu - nu; or the shares of a
    category's levels, which have no order and so only a mean.
    """

    mean: Floats
    median: Floats
    min: Floats
    max: Floats
    skewed: bool = False

    @classmethod
    def of(cls, criterion: Criterion, cells: Floats) -> Self:
        kind = kind_of(criterion)
        mean, ordered = kind.mean_and_order(cells)
        if not (count := len(ordered)):
            blank = mean + np.nan
            return cls(mean, blank, blank, blank)
        median = ordered[(count - 1) // 2] / 2 + ordered[count // 2] / 2
        shift, middle = kind.score(mean - median), kind.score(median)
        skewed = kind.is_amount and abs(shift) > _NOTICEABLE * abs(middle)
        # Overflow is harmless here: an infinite spread rightly makes the shift look small.
        with np.errstate(over="ignore", invalid="ignore"):
            skewed = skewed and _SKEW * ((kind.score(ordered) - middle) / shift).std() < 1
        return cls(mean, median, ordered[0], ordered[-1], bool(skewed))

    def to_dict(self, criterion: Criterion) -> dict[str, Any]:
        """`mean`, `median`, `min` and `max` as plain values."""
        names = "mean", "median", "min", "max"
        return {name: kind_of(criterion).to_plain(getattr(self, name)) for name in names}


def summarize(table: DecisionTable, members: Sequence[Ints]) -> list[list[Summary]]:
    """For each group's rows, a summary of each criterion."""
    pairs = list(zip(table.criteria, table.columns, strict=True))
    return [[Summary.of(criterion, cells[rows]) for criterion, cells in pairs] for rows in members]


def usual_figures(summaries: Sequence[Summary]) -> tuple[Floats, bool]:
    """Each group's figure on one criterion, and whether those are medians.

    Medians are used if some group is skewed, unless all are equal, as in a column of mostly zeros.
    """
    medians = np.array([summary.median for summary in summaries])
    if any(summary.skewed for summary in summaries):
        known = known_cells(medians)
        if len(known) == 1 or np.ptp(known, axis=0).any():
            return medians, True
    return np.array([summary.mean for summary in summaries]), False
