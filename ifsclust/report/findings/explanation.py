"""The intermediate tables that --explain prints, numbered and captioned."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ifsclust.criteria.kinds.number import short_number
from ifsclust.decision.grouping import Grouping
from ifsclust.ranking.result import Ranking
from ifsclust.report.finding import Finding, Table, heading, tabled
from ifsclust.report.steps import steps

_MOST_ITEMS = 200


def of_steps(result: Grouping | Ranking) -> Iterator[Finding]:
    if len(result.table) > _MOST_ITEMS:
        yield Finding("result", "", [f"Tables of items show the first {_MOST_ITEMS}."])
    for number, (caption, frame) in enumerate(steps(result, _MOST_ITEMS), start=1):
        yield heading(f"Table {number}. {caption}")
        # The objective J changes only in its later digits as a run converges.
        digits = 9 if frame.columns == ["update", "J"] else 4
        columns = [[each.name, *(_text(x, digits) for x in each.to_list())] for each in frame]
        align = "".join("r" if dtype.is_numeric() else "l" for dtype in frame.dtypes)
        yield tabled(Table(columns, align, keys=1))


def _text(value: Any, digits: int) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "" if np.isnan(value[0]) else f"({', '.join(f'{x:.3f}' for x in value)})"
    if isinstance(value, float):
        small = 0.001 <= abs(value) < 1
        return f"{value:.{digits}f}" if small else short_number(value, digits + 1)
    return "" if value is None else str(value)
