"""Each group's share of a column's total, such as spend."""

import re
from collections.abc import Iterable

import numpy as np

from ifsclust.criteria.conditions.parsing import column_of, find_subject
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import InputError
from ifsclust.table import DecisionTable
from ifsclust.text.labels import Cols, fold, split_names
from ifsclust.values import Floats, Ints

# These headers name money that adds up over the items, unless they also name a rate or a mark.
_ADDS_UP = r"\b(spend|spending|spent|revenue|sales|turnover|amount)\b"
_RATE = r"\b(per|average|avg|mean|median|rate|ratio|share|growth|score|rating|rank|days)\b|[%/]"


def _adds_up(criterion: Criterion, table: DecisionTable) -> bool:
    name = fold(criterion.name)
    # "Total" is money only if it has a unit or comes from transactions. Else it is a sum of marks.
    is_total = name.endswith("total") and (criterion.unit not in ("", "%") or table.as_read.roll_up)
    named = is_total or re.search(_ADDS_UP, name)
    return bool(kind_of(criterion).is_amount and named and not re.search(_RATE, name))


def group_totals(
    table: DecisionTable, labels: Ints, c: int, wanted: Cols | None, also: Iterable[str] = ()
) -> dict[str, Floats]:
    """By column, the (c + 1,) sums of each group and then of the items in none.

    The columns are those `wanted`. By default they are those in `also`, and those whose headers
    name money that adds up, such as spend.
    """
    if wanted is None:
        names = [*also, *(each.name for each in table.criteria if _adds_up(each, table))]
    else:
        names = [str(n) for n in split_names(wanted, table.original.columns) if n != "none"]
    totals = {}
    for name in names:
        subject = find_subject(name, ">", table)
        column = None if subject.points or subject.as_text else column_of(subject, table)
        if column is None or not column.kind.is_amount:
            raise InputError(f"--total: {subject.name!r} holds no amounts to add up.")
        sums = np.bincount(labels + 1, np.nan_to_num(column.kind.score(column.cells)), c + 1)
        if sums.sum() > 0:
            totals[subject.name] = np.roll(sums, -1).astype(float)
        elif wanted is not None:
            raise InputError(f"--total: {subject.name!r} does not add up to more than 0.")
    return totals
