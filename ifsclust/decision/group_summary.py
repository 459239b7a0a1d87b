"""The figures of each group's own members: mean, median, least and greatest."""

from collections.abc import Sequence
from typing import Any, Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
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
        known = cells[~np.isnan(cells if cells.ndim == 1 else cells[:, 0])]
        shape = (len(criterion.levels),) if criterion.levels else cells.shape[1:]
        blank = np.full(shape, np.nan)
        if not (count := len(known)):
            return cls(blank, blank, blank, blank)
        if criterion.levels:
            shares = np.bincount(known.astype(np.intp), minlength=len(blank)) / count
            return cls(shares, blank, blank, blank)
        if criterion.kind == "if":
            ordered = known[np.lexsort([known[:, 0], (known @ [1, -1]).round(12)])]
        else:
            ordered = np.sort(known)
        median = ordered[(count - 1) // 2] / 2 + ordered[count // 2] / 2
        # Taken about the median, the mean of equal cells is exactly their value.
        offsets = ordered - median
        shift = offsets.mean(axis=0)
        skewed = criterion.kind == "number" and abs(shift) > _NOTICEABLE * abs(median)
        skewed = skewed and _SKEW * (offsets / shift).std() < 1
        return cls(median + shift, median, ordered[0], ordered[-1], bool(skewed))

    def to_dict(self, criterion: Criterion) -> dict[str, Any]:
        """`mean`, `median`, `min` and `max` as plain values."""
        names = "mean", "median", "min", "max"
        return {name: plain_value(criterion, getattr(self, name)) for name in names}


def summarize(table: DecisionTable, members: Sequence[Ints]) -> list[list[Summary]]:
    """For each group's rows, a summary of each criterion."""
    pairs = list(zip(table.criteria, table.columns, strict=True))
    return [[Summary.of(criterion, cells[rows]) for criterion, cells in pairs] for rows in members]


def usual_figures(summaries: Sequence[Summary]) -> tuple[Floats, bool]:
    """Each group's figure on one criterion, and whether those are medians.

    They are where some group is skewed, unless most members tie, as on a column of mostly zeros.
    """
    medians = np.array([summary.median for summary in summaries])
    if any(summary.skewed for summary in summaries):
        known = medians[~np.isnan(medians)]
        if len(known) == 1 or np.ptp(known) > 0:
            return medians, True
    return np.array([summary.mean for summary in summaries]), False


def plain_value(criterion: Criterion, value: Floats) -> Any:
    """A number, [mu, nu], or the share of each level by name; None if it is unknown."""
    if np.isnan(value).any():
        return None
    plain = value.tolist()
    return dict(zip(criterion.levels, plain, strict=True)) if criterion.levels else plain
