"""Which numbers are scores on a scale, such as 1 to 5, and not amounts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.sampling import typical_cells
from ifsclust.criteria.scaling import is_constant, known_cells
from ifsclust.labels import fold
from ifsclust.table import DecisionTable
from ifsclust.values import Floats

_STATED = r"(?:[(\[] ?([01]) ?(?:-|–|to|\.\.) ?|out of |/ ?)([3-9]|10|20|100)\b ?[)\]]?$"
_AMOUNT = (
    r"\b(?:minutes|hours|hrs|days|weeks|months|years|yrs|kg|km|cm|mm|gb|tb|usd|eur|gbp|count|qty"
    r"|number of|no\.? of)\b|[$€£¥₹]"
)
# Where less is better, these head amounts too. Where more is better, they head scores.
_COST = r"\b(?:price|cost|fee|time|defect|error|complaint|return|incident|deliverie)s?\b"
_SCORE = r"\b(?:score|rating|points|level)s?\b"
# Among this many items, a column of two values is a code or a flag.
MANY_ITEMS = 10
# This many cells do not all stay in the lower half of a scale by chance.
_TELLING_CELLS = 16


class ScoreScale(NamedTuple):
    bottom: float
    top: float


def score_scales(table: DecisionTable) -> dict[int, ScoreScale]:
    """The scale of each criterion that is a score, by its place.

    A header or a unit may state one, as in "fit (1-5)". Otherwise it takes a scorecard: two or
    more columns without a unit, and a third of all numbers, that fit one of the usual scales.
    """
    # A mean over experts is no longer a whole number, so look at the cells as typed.
    columns = typical_cells((table.panel or table).columns)
    numbers = {
        j: known_cells(cells)
        for j, (criterion, cells) in enumerate(zip(table.criteria, columns, strict=True))
        if criterion.kind == "number" and not is_constant(cells)
    }
    found, free = {}, {}
    for j, cells in numbers.items():
        criterion = table.criteria[j]
        if criterion.bounds is None and cells.min() >= 0 and cells.max() <= 100:
            if stated := _stated(criterion, cells):
                found[j] = stated
            elif not _is_amount(criterion):
                free[j] = cells
    top, places = _shared(free, table.criteria)
    if len(places) > 1 and 3 * (len(places) + len(found)) >= len(numbers):
        from_zero = top == 100 or any(free[j].min() < 1 for j in places)
        found |= dict.fromkeys(places, ScoreScale(0 if from_zero else 1, top))
    return found


def _is_amount(criterion: Criterion) -> bool:
    header = fold(criterion.name)
    costly = criterion.direction == "cost" and re.search(_COST, header)
    return bool(
        criterion.unit or re.search(_AMOUNT, header) or (costly and not re.search(_SCORE, header))
    )


def _stated(criterion: Criterion, cells: Floats) -> ScoreScale | None:
    match = re.search(_STATED, criterion.unit or criterion.name.lower())
    if not match:
        return None
    scale = ScoreScale(int(match[1] or cells.min() >= 1), int(match[2]))
    return scale if scale.bottom <= cells.min() and cells.max() <= scale.top else None


def _shared(columns: dict[int, Floats], criteria: Sequence[Criterion]) -> tuple[int, list[int]]:
    """The top of the scale that the most columns are on, and those columns."""
    from_zero = any(cells.min() == 0 and cells.max() > 1 for cells in columns.values())
    columns = {j: cells for j, cells in columns.items() if not _is_flag(cells, from_zero)}
    five, ten = ([j for j, cells in columns.items() if _fits(cells, top)] for top in (5, 10))
    # Most amounts lie under 100, so that scale takes more to believe.
    hundred = [
        j
        for j, cells in columns.items()
        if cells.max() >= 50 and criteria[j].direction != "cost" and _has_decimals(cells, 1)
    ]
    if len(hundred) > max(2, len(ten), len(five)):
        return 100, hundred

    def size(places: list[int]) -> int:
        return sum(len(columns[j]) for j in places)

    if len(five) > 1 and (2 * len(five) > len({*five, *ten}) or size(five) >= _TELLING_CELLS):
        return 5, five
    seven = size(ten) >= _TELLING_CELLS and max(columns[j].max() for j in ten) == 7
    return 7 if seven else 10, ten


def _is_flag(cells: Floats, from_zero: bool) -> bool:
    if len(cells) >= MANY_ITEMS:
        return bool(cells.max() <= 2 and np.ptp(cells) <= 1)
    return bool(cells.min() == 0 and cells.max() <= 1 and not from_zero)


def _fits(cells: Floats, top: int) -> bool:
    """Whole scores may lie anywhere on a scale. Mean scores, such as 4.3, come near its top."""
    if cells.max() > top:
        return False
    return _has_decimals(2 * cells, 0) or (cells.max() >= 0.7 * top and _has_decimals(cells, 1))


def _has_decimals(cells: Floats, most: int) -> bool:
    return bool((cells.round(most) == cells).all())
