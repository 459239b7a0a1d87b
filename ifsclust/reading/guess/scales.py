"""Which numbers are marks, such as 1 to 5, and which are amounts, where nobody has said.

Where that is open, one doubt covers all the columns. "All are amounts" is always among its choices,
and so is each reading that one better cell or one more item would make certain. Two tables that
differ so little therefore have the same winner, or one of them asks.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import attrs

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import known_cells
from ifsclust.criteria.value_scale import MANY_ITEMS, ValueScale, as_keywords
from ifsclust.doubts import Choice, Doubt
from ifsclust.errors import listed
from ifsclust.labels import fold
from ifsclust.reading.guess.directions import COST_WORDS
from ifsclust.values import Floats

TOPIC = "scales"

_STATED = r"(?:[(\[] ?([01]) ?(?:-|–|to|\.\.) ?|out of |/ ?)([3-9]|10|20|100)\b ?[)\]]?$"
_UNITS = (
    r"\b(?:minutes|hours|hrs|days|weeks|months|years|yrs|kg|km|cm|mm|gb|tb|usd|eur|gbp|count|qty"
    r"|number of|no\.? of)\b|[$€£¥₹]|[(\[](?:%|h|g|m|l|s|w|kw|kwh|ghz|mb)[)\]]"
)
_MARK_WORDS = r"\b(?:score|rating|points|mark|level)s?\b"
# So many marks do not all stay at 7 or under by chance.
_TELLING_CELLS = 16
_CELLS_CHECKED = 10_000

# For each column that is taken as marks, by its place, the top mark. The others are amounts.
Tops = dict[int, int]


class _Column(NamedTuple):
    """A column of numbers without a unit. `whole` allows half marks, and `round` two decimals."""

    header: str
    least: float
    greatest: float
    size: int
    whole: bool
    round: bool
    over_ten: int

    @classmethod
    def of(cls, criterion: Criterion, cells: Floats) -> Self:
        some = cells[:: 1 + len(cells) // _CELLS_CHECKED]
        whole, rounded = (bool((x == x.round(d)).all()) for x, d in ((2 * some, 0), (some, 2)))
        ends, over_ten = (float(cells.min()), float(cells.max())), int((some > 10).sum())
        return cls(fold(criterion.name), *ends, len(cells), whole, rounded, over_ten)

    def fits(self, top: int) -> bool:
        return self.least >= 0 and self.greatest <= top

    def reaches(self, top: int) -> bool:
        """Whether it fits this scale and gets into its upper half, by more than one stray cell."""
        return self.fits(top) and self.greatest > top / 2 and (top < 100 or self.over_ten > 1)

    @property
    def is_flag(self) -> bool:
        return self.size >= MANY_ITEMS and self.fits(2) and self.greatest - self.least <= 1


Columns = dict[int, _Column]


def propose_scales(
    criteria: Sequence[Criterion], cells_of: Callable[[int], Floats], weighted: bool
) -> tuple[list[Criterion], list[Doubt]]:
    """The criteria, with a scale for each number that has a direction, and what is in doubt.

    `cells_of` gives a criterion's cells as they were typed, by its place. `weighted` says that the
    table has its own weights, as a scorecard has.
    """
    scales, doubts = {j: c.stated_scale for j, c in enumerate(criteria) if c.stated_scale}, []
    open_ones = [j for j, c in enumerate(criteria) if c.direction and kind_of(c).is_amount]
    open_ones = [j for j in open_ones if j not in scales]
    constant = 0
    benefits: Columns = {}
    costs: Columns = {}
    for j in open_ones:
        criterion = criteria[j]
        if criterion.kind != "number" or not len(cells := known_cells(cells_of(j))):
            continue
        if marks := _in_header(criterion, cells):
            fitting = (marks.low <= cells) & (cells <= marks.high)
            if fitting.mean() >= 0.5:
                scales[j] = marks
            if 0.5 <= fitting.mean() < 1:
                question = (
                    f"Some numbers in {criterion.name!r} lie outside its scale. What are they?"
                )
                doubts.append(
                    _doubt(question, [{criterion.name: s} for s in (marks, ValueScale())])
                )
        elif not (criterion.unit or re.search(_UNITS, fold(criterion.name))):
            column = _Column.of(criterion, cells)
            constant += column.least == column.greatest
            if column.least < column.greatest and not column.is_flag:
                (costs if criterion.direction == "cost" else benefits)[j] = column
    stated = [int(scale.high) for scale in scales.values() if scale and scale.rule == "marks"]
    others = sum(c.direction is not None for c in criteria) - len(benefits) - constant
    if certain := _certain(benefits, stated, weighted, alone=not others):
        readings = [certain, *_out_of_seven(certain, benefits)]
    else:
        readings = _possible(benefits, weighted, alone=not others)
        readings.sort(key=lambda tops: -_evidence(tops, benefits, stated, len(open_ones)))
    readings = _with_costs(readings[::-1] if certain else readings, costs, stated)
    columns = benefits | costs
    places = sorted({j for tops in readings for j in tops})
    choices = [{j: _scale(j, tops, columns) for j in places} for tops in readings]
    if len(choices) > 1:
        named = [{criteria[j].name: scale for j, scale in each.items()} for each in choices]
        doubts.append(_doubt("Are these numbers marks on a scale, or amounts?", named))
    proposed = list(criteria)
    for j in open_ones:
        scale = attrs.evolve(scales.get(j) or choices[0].get(j, ValueScale()), proposed=True)
        proposed[j] = attrs.evolve(criteria[j], value_scale=scale)
    return proposed, doubts


def _in_header(criterion: Criterion, cells: Floats) -> ValueScale | None:
    """The scale that a header or a unit states, as in "fit (1-5)" or 4/5."""
    if match := re.search(_STATED, criterion.unit or criterion.name.lower()):
        return ValueScale("marks", int(match[1] or cells.min() >= 1), int(match[2]))
    return None


def _certain(benefits: Columns, stated: list[int], weighted: bool, alone: bool) -> Tops:
    """Two or more columns that all reach the upper half of one scale are marks on it.

    Among a few items, a column of marks often stays low by chance. So it need not reach that half
    in a table of whole marks `alone`, if that has its own weights or most of its columns do.
    """
    columns = benefits.values()
    # Zeros and ones are a yes or no, unless other marks start at zero too.
    flags = any(c.fits(1) for c in columns) and all(c.least or c.fits(1) for c in columns)
    for top in (5, 10, 100):
        reaching = sum(column.reaches(top) for column in columns)
        whole = alone and not flags and top < 100 and all(c.whole and c.fits(top) for c in columns)
        by_chance = whole and reaching and (weighted or top == 5 or 2 * reaching > len(columns))
        if len(columns) + stated.count(top) > 1 and (reaching == len(columns) or by_chance):
            return dict.fromkeys(benefits, top)
    return {}


def _out_of_seven(tops: Tops, benefits: Columns) -> list[Tops]:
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


def _evidence(tops: Tops, benefits: Columns, stated: list[int], numbers: int) -> float:
    """How much the table looks like a scorecard under this reading. Amounts count 0.

    It takes round marks on one scale, in a third of the columns of numbers. A single column needs
    a header such as "score", and a top of 100, which most amounts fit, needs three columns.
    """
    if not tops:
        return 0
    top, columns = max(tops.values()), [benefits[j] for j in tops]
    count = len(columns) + stated.count(top)
    named = all(re.search(_MARK_WORDS, column.header) for column in columns)
    scorecard = count > (2 if top == 100 else 1) and 3 * count >= numbers
    like_marks = all(column.round and not column.fits(1) for column in columns)
    if len(set(tops.values())) > 1 or not (like_marks and (named or scorecard)):
        return -1
    return sum(column.reaches(top) for column in columns) + len(columns) / (numbers + 1)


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
        if column.fits(max(tops)) and column.greatest > 1 and (column.whole or shared)
    }
    likely = {
        j: top
        for j, top in possible.items()
        if top == shared < 100
        and costs[j].whole
        and (re.search(_MARK_WORDS, costs[j].header) or not re.search(COST_WORDS, costs[j].header))
    }
    first = readings[0] | likely if readings[0] == marked else readings[0]
    found = [first, *readings, marked | possible]
    return [tops for at, tops in enumerate(found) if tops not in found[:at]]


def _scale(j: int, tops: Tops, columns: Columns) -> ValueScale:
    if j not in tops:
        return ValueScale()
    from_zero = tops[j] == 100 or any(columns[k].least < 1 for k in tops)
    return ValueScale("marks", 0 if from_zero else 1, tops[j])


def _doubt(question: str, readings: list[dict[str, ValueScale]]) -> Doubt:
    choices = []
    for scales in readings:
        alike: dict[str, list[str]] = {}
        for name, scale in scales.items():
            said = f"marks out of {scale.high:g}" if scale.rule == "marks" else "amounts"
            alike.setdefault(said, []).append(name)
        label = "; ".join(f"{listed(names)} as {said}" for said, names in alike.items())
        choices.append(Choice(label, as_keywords(scales)))
    return Doubt(question, choices, stops=False, criteria=tuple(readings[0]), topic=TOPIC)
