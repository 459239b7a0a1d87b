"""Which numbers are marks, such as 1 to 5, and which are amounts, if the user has not stated that.

Here a *reading* is one way to give each column a scale. If several are possible, one doubt offers
them all. Its choices always include "all are amounts", and every reading that would be certain if
one cell were better or one item were added. So two tables that differ that little either have the
same winner, or one of them asks.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import known_cells
from ifsclust.criteria.value_scale import MANY_ITEMS, ValueScale, as_keywords, described
from ifsclust.doubts import Choice, Doubt
from ifsclust.reading.guess.fields.directions import COST_WORDS
from ifsclust.reading.guess.fields.headers import OUT_OF
from ifsclust.text.labels import fold
from ifsclust.values import Floats

TOPIC = "scales"

# "fit (1-5)", "fit (grade 1 to 6)", "fit out of 10" and "fit /20" each state a scale.
_STATED = (
    r"(?:[(\[](?:[^\d()\[\]]*[ :])?([01]) ?(?:-|–|\.\.|to|bis|à|a|tot|до) ?"
    rf"|{OUT_OF} ?)([3-9]|[1-9]0|[1-4]5|100)\b ?[)\]]?$"
)
# These top marks are rarer than 5, 10 and 100, so they are mostly offered as later choices.
_RARER_TOPS = (20, 25, 30, 40, 50)
_UNITS = (
    r"\b(?:minutes|hours|hrs|days|weeks|months|years|yrs|kg|km|cm|mm|gb|tb|usd|eur|gbp|count|qty"
    r"|age|number of|no\.? of)\b|[$€£¥₹]|[(\[](?:h|g|m|l|s|w|kw|kwh|ghz|mb)[)\]]"
)
_MARK_WORDS = r"\b(?:score|rating|points|mark|level)s?\b"
# If this many marks out of 10 all stay at 7 or under, the scale probably ends at 7.
_TELLING_CELLS = 16
_MANY_VALUES = 50
_CELLS_CHECKED = 10_000

# For each column that is taken as marks, by its place, the top mark. The others are amounts.
Tops = dict[int, int]


class _Column(NamedTuple):
    """A column of numbers without a unit.

    Attributes:
        whole: Whether its numbers are all whole or halves.
        round: Whether they have at most two decimals.
        measured: Whether it has many distinct fractions. Even if those are marks, the greatest is
            then near the top mark, so that scaling them as amounts changes little.
        over_ten: How many of its numbers exceed 10.
    """

    header: str
    least: float
    greatest: float
    size: int
    whole: bool
    round: bool
    measured: bool
    over_ten: int

    @classmethod
    def of(cls, criterion: Criterion, cells: Floats) -> Self:
        some = cells[:: 1 + len(cells) // _CELLS_CHECKED]
        whole, rounded = (bool((x == x.round(d)).all()) for x, d in ((2 * some, 0), (some, 2)))
        ends, over_ten = (float(cells.min()), float(cells.max())), int((some > 10).sum())
        measured = not whole and len(np.unique(some)) > _MANY_VALUES
        return cls(fold(criterion.name), *ends, len(cells), whole, rounded, measured, over_ten)

    def fits(self, top: int) -> bool:
        return self.least >= 0 and self.greatest <= top

    def reaches(self, top: int) -> bool:
        """Whether it fits this scale and gets into its upper half.

        For a scale of 100, one cell over 10 is not enough, since it may be 65 typed for 6.5.
        """
        return self.fits(top) and self.greatest > top / 2 and (top < 100 or self.over_ten > 1)

    @property
    def is_flag(self) -> bool:
        """Whether it codes a yes or no, as 0 and 1 or as 1 and 2, in a long table."""
        return self.size >= MANY_ITEMS and self.fits(2) and self.greatest - self.least <= 1


Columns = dict[int, _Column]


def propose_scales(
    criteria: Sequence[Criterion], cells_of: Callable[[int], Floats], weighted: bool
) -> tuple[list[Criterion], list[Doubt]]:
    """The criteria, with a scale for each number that has a direction, and what is in doubt.

    `cells_of` gives a criterion's cells as they were typed, by its place. `weighted` says that the
    table has its own weights, as a scorecard has.
    """
    numbers = {c.name: j for j, c in enumerate(criteria) if c.direction and kind_of(c).is_amount}
    scales = {c.name: c.stated_scale for c in criteria if c.stated_scale}
    unstated = [name for name in numbers if name not in scales]
    outgrown, percentages, unitless = {}, {}, {}
    for name in unstated:
        criterion = criteria[j := numbers[name]]
        if criterion.kind != "number" or not len(cells := known_cells(cells_of(j))):
            continue
        if marks := _in_header(criterion, cells):
            if (fitting := (marks.low <= cells) & (cells <= marks.high)).all():
                scales[name] = marks
            elif fitting.mean() >= 0.5:
                outgrown[name] = marks
        elif "%" in criterion.unit + name:
            if criterion.direction == "benefit" and _Column.of(criterion, cells).reaches(100):
                percentages[name] = ValueScale("marks", 0, 100)
        elif not (criterion.unit or re.search(_UNITS, fold(name))):
            unitless[j] = _Column.of(criterion, cells)
    stated = [int(scale.high) for scale in scales.values() if scale.rule == "marks"]
    readings = {
        "Some numbers lie outside the scale in their header. What are they?": [
            outgrown,
            dict.fromkeys(outgrown, ValueScale()),
        ],
        "Are these percentages marks, or amounts to measure against the best?": [
            dict.fromkeys(percentages, ValueScale()),
            percentages,
        ],
        "Are these numbers marks on a scale, or amounts?": _readings(
            criteria, unitless, stated, weighted
        ),
    }
    doubts = []
    for question, choices in readings.items():
        scales |= choices[0]
        if choices[0] != choices[-1]:
            offered = [Choice(described(each), as_keywords(each)) for each in choices]
            doubts.append(Doubt(question, offered, False, criteria=tuple(choices[0]), topic=TOPIC))
    proposed = list(criteria)
    for name in unstated:
        scale = attrs.evolve(scales.get(name, ValueScale()), proposed=True)
        proposed[numbers[name]] = attrs.evolve(criteria[numbers[name]], value_scale=scale)
    return proposed, doubts


def _readings(
    criteria: Sequence[Criterion], unitless: Columns, stated: list[int], weighted: bool
) -> list[dict[str, ValueScale]]:
    """The scales that these columns could have, likeliest first, given the `stated` top marks."""
    varied = {j: column for j, column in unitless.items() if column.least < column.greatest}
    columns = {j: column for j, column in varied.items() if not column.is_flag}
    costs = {j: column for j, column in columns.items() if criteria[j].direction == "cost"}
    benefits = {j: column for j, column in columns.items() if j not in costs}
    directed = sum(criterion.direction is not None for criterion in criteria)
    # `alone` means that the table has no other criteria, such as a price or rating words.
    alone = len(benefits) == directed - (len(unitless) - len(varied))
    if certain := _certain(benefits, stated, weighted, alone):
        readings = [*_out_of_seven(certain, benefits), certain]
    else:
        countable = {j: column for j, column in benefits.items() if not column.measured}
        readings = _possible(countable, weighted, alone)
        readings.sort(key=lambda tops: _evidence(tops, benefits, stated, weighted), reverse=True)
        if weighted and (tops := _on_one_rarer_scale(benefits)):
            readings.insert(0, tops)
    readings = _with_costs(readings, costs, stated)
    if not certain:
        rarer = _on_rarer_scales(benefits, next(filter(None, readings), {}))
        readings += [tops for tops in rarer if tops not in readings]
    # A column on which all items are equal is no evidence, but is on the scale of those beside it.
    tied = {
        j: column
        for j, column in unitless.items()
        if j not in varied and (criteria[j].direction != "cost" or _cost_like_marks(column))
    }
    for tops in readings:
        top = max([*tops.values(), *stated], default=0)
        tops |= {j: top for j, column in tied.items() if top and column.fits(top)}
    places = sorted({j for tops in readings for j in tops})
    return [{criteria[j].name: _scale(j, tops, unitless) for j in places} for tops in readings]


def _in_header(criterion: Criterion, cells: Floats) -> ValueScale | None:
    """The scale that a header or a unit states, as in "fit (1-5)" or 4/5."""
    if match := re.search(_STATED, criterion.unit or criterion.name.lower()):
        return ValueScale("marks", int(match[1] or cells.min() >= 1), int(match[2]))
    return None


def _certain(benefits: Columns, stated: list[int], weighted: bool, alone: bool) -> Tops:
    """The reading that needs no question, if two or more columns all reach one scale.

    Among a few items, a column of marks often stays low by chance. So in a table of nothing but
    whole marks, one column that reaches the scale is enough if the scale is 5 or the table has
    weights. Otherwise most columns must reach it.
    """
    columns = benefits.values()
    # Zeros and ones are a yes or no, unless other marks start at zero too.
    flags = any(c.fits(1) for c in columns) and all(c.least or c.fits(1) for c in columns)
    for top in (5, 10, 100):
        reaching = sum(column.reaches(top) for column in columns)
        whole = alone and not flags and top < 100 and all(c.whole and c.fits(top) for c in columns)
        by_chance = whole and reaching and (weighted or top == 5 or 2 * reaching > len(columns))
        several = len(columns) + (stated.count(top) if top < 100 else 0) > 1
        if several and (reaching == len(columns) or by_chance):
            return dict.fromkeys(benefits, top)
    return {}


def _out_of_seven(tops: Tops, benefits: Columns) -> list[Tops]:
    """The reading as a Likert scale of 1 to 7, if many whole marks end exactly at 7."""
    columns = benefits.values()
    telling = sum(c.size for c in columns) >= _TELLING_CELLS and all(c.whole for c in columns)
    return [dict.fromkeys(tops, 7)] if telling and max(c.greatest for c in columns) == 7 else []


def _possible(benefits: Columns, weighted: bool, alone: bool) -> list[Tops]:
    """The ways to read these columns. The last takes them all as amounts."""
    five, ten, hundred = ([j for j, c in benefits.items() if c.fits(top)] for top in (5, 10, 100))
    own = {j: top for top in (100, 10, 5) for j, c in benefits.items() if c.reaches(top)}
    found: list[Tops] = []
    if own.keys() & ten or (alone and all(column.whole for column in benefits.values())):
        if 2 * len(five) >= len(ten):
            found.append(dict.fromkeys(five, 5))
        if len(ten) > len(five) or weighted:
            found.append(dict.fromkeys(ten, 10))
    if not ten and any(benefits[j].greatest > 50 for j in hundred):
        found.append(dict.fromkeys(hundred, 100))
    return [*filter(None, [*found, own]), {}]


def _on_one_rarer_scale(benefits: Columns) -> Tops:
    """Several columns that all reach the upper half of a scale such as 20, as French marks do."""
    columns = benefits.values()
    tops = (top for top in _RARER_TOPS if all(c.round and c.reaches(top) for c in columns))
    top = next(tops, None)
    return dict.fromkeys(benefits, top) if top and len(columns) > 1 else {}


def _on_rarer_scales(benefits: Columns, others: Tops) -> list[Tops]:
    """Readings in which columns that end between 10 and 50 are marks, beside the `others`.

    In one, each has the nearest top above it. In the other, they share the highest of those.
    """
    own = {
        j: top
        for top in reversed(_RARER_TOPS)
        for j, column in benefits.items()
        if column.fits(top) and column.greatest > 10 and column.round and not column.measured
    }
    shared = dict.fromkeys(own, max(own.values(), default=0))
    return [others | tops for tops in ([own] if own == shared else [shared, own]) if tops]


def _evidence(tops: Tops, benefits: Columns, stated: list[int], weighted: bool) -> tuple[int, int]:
    """A key by which to sort the readings, with the likeliest greatest.

    If the reading makes the table look like a scorecard, the key counts the columns that reach
    its scale, and those on it. That takes round numbers on one scale, in several columns or under
    headers such as "score". "All are amounts" has the key (0, 0), and other readings have less.
    """
    if not tops:
        return 0, 0
    top, columns = max(tops.values()), [benefits[j] for j in tops]
    reaching = sum(column.reaches(top) for column in columns)
    # Most amounts are under 100, so that scale takes more to believe.
    several = len(columns) + stated.count(top) > (2 if top == 100 else 1)
    named = all(re.search(_MARK_WORDS, column.header) for column in columns)
    several = several or (weighted and reaching == len(columns))
    scorecard = named or (several and 2 * reaching >= len(benefits))
    like_marks = all(column.round and not column.fits(1) for column in columns)
    if scorecard and like_marks and len(set(tops.values())) == 1:
        return reaching, len(columns)
    return -1, 0


def _with_costs(readings: list[Tops], costs: Columns, stated: list[int]) -> list[Tops]:
    """The readings, in which all costs are amounts, and those in which costs are marks too.

    A cost is likelier to be marks if the benefits are, unless it is headed like a price.
    """
    marked = next(filter(None, readings), {})
    shared = max([*marked.values(), *stated], default=0)
    tops = [top for top in (shared, 5, 10) if top >= shared and top]
    possible = {
        j: next(top for top in tops if column.fits(top))
        for j, column in costs.items()
        if column.fits(max(tops))
        and not column.fits(1)
        and (column.whole or (shared and not column.measured))
    }
    likely = {
        j: top for j, top in possible.items() if top == shared < 100 and _cost_like_marks(costs[j])
    }
    first = readings[0] | likely if readings[0] == marked else readings[0]
    found = [first, *readings, marked | possible]
    return [tops for at, tops in enumerate(found) if tops not in found[:at]]


def _cost_like_marks(column: _Column) -> bool:
    priced = re.search(COST_WORDS, column.header) and not re.search(_MARK_WORDS, column.header)
    return column.whole and not priced


def _scale(j: int, tops: Tops, columns: Columns) -> ValueScale:
    if j not in tops:
        return ValueScale()
    from_zero = tops[j] == 100 or any(columns[k].least < 1 for k in tops)
    return ValueScale("marks", 0 if from_zero else 1, tops[j])
