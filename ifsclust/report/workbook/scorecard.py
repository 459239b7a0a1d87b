"""The scorecard sheet: weights that a reader may edit, and scores and ranks that follow them."""

from collections.abc import Iterator

import numpy as np
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from ifsclust.errors import counted
from ifsclust.io.worksheet import Formula, Worksheet
from ifsclust.ranking.result import Ranking
from ifsclust.report.answer import NAME_WIDTH, Answer
from ifsclust.report.formulas import rules
from ifsclust.report.listing import MOST_CELLS, WeightedSum
from ifsclust.report.names import shortened
from ifsclust.report.points import estimate_key
from ifsclust.report.workbook.layout import (
    ASIDE,
    CENTER,
    POINTS,
    TITLE,
    VALUE,
    Field,
    Layout,
    group_field,
    name_fields,
)

# The sheet's rows, counted from 0. A title and a paragraph come before these.
_CATEGORIES, _WEIGHTS, _SHARES, _HEADER = 2, 3, 4, 5
_INPUT = {"bg_color": "#fff4c2", "border": 1, "bold": True, "num_format": "0.0", **CENTER}
_PERCENT = {"num_format": "0.0%", **CENTER}
_ESTIMATE = {"italic": True, "num_format": '"~"0.000'}


def write_scorecard(answer: Answer, most: int, sheet: Worksheet) -> None:
    ranking = answer.ranking
    assert ranking is not None
    most = min(most, MOST_CELLS // len(answer.table.criteria))
    rows = np.concatenate([ranking.order[:most], np.flatnonzero(ranking.ranks == 0)[:most]])[:most]
    card = WeightedSum.of(ranking, rows)
    names = name_fields(answer, rows) + group_field(answer, rows)
    score = 1 + len(names)
    cells = _Formulas(card, score, score + 1 + len(card.categories))
    scores, ranks = (100 * ranking.scores[rows]).tolist(), ranking.ranks[rows].tolist()
    positions = range(len(rows))

    fields = [
        Field("Rank", [Formula(cells.rank(at), ranks[at] or "") for at in positions]),
        *names,
        Field(
            "Score",
            [Formula(cells.score(at), scores[at] if ranks[at] else "") for at in positions],
            POINTS | {"bold": True},
        ),
    ]
    for category, part in card.categories.items():
        points = (100 * card.weights[part] @ card.values[part]).tolist()
        sums = [
            Formula(cells.points(at, part), points[at] if ranks[at] else "") for at in positions
        ]
        fields.append(Field(f"{category} points", sums, POINTS))
    for criterion, values, known in zip(card.criteria, card.values, card.known, strict=True):
        looks = [{} if filled else _ESTIMATE for filled in known]
        fields.append(Field(criterion.name, values.tolist(), VALUE, looks))

    page = Layout(sheet, [max(field.width, 9) for field in fields])
    first = f"First under these weights: {answer.name(rows[0])}"
    if tied := ranks.count(1) - 1:
        first += f" and {tied} more, in a tie"
    page.paragraph(Formula(cells.leader(), first), **TITLE)
    page.paragraph(" ".join(_asides(answer, card)), **ASIDE)
    _weights(sheet, cells)
    page.row = _HEADER
    page.table(fields, 2)
    for place in (score, *range(cells.first, len(fields))):
        page.color_scale(place, len(rows))
    page.row += 1
    for line in _valuation(ranking, card):
        page.paragraph(line, **ASIDE)


class _Formulas:
    """The formulas, given the columns of the scores and of the first criterion."""

    def __init__(self, card: WeightedSum, scores: int, first: int) -> None:
        self.card, self.scores, self.first = card, scores, first
        self.every = slice(0, len(card.places))

    def across(self, row: int, part: slice) -> str:
        """The range of some criteria in one row. An item's row is relative, to allow sorting."""
        ends = self.first + part.start, self.first + part.stop - 1
        return ":".join(xl_rowcol_to_cell(row, end, row < _HEADER, True) for end in ends)

    def down(self, place: int) -> str:
        return str(xl_range_abs(_HEADER + 1, place, _HEADER + self.card.values.shape[1], place))

    def share(self, k: int) -> str:
        total = f"SUM({self.across(_WEIGHTS, self.every)})"
        return f"=IF({total}>0,{xl_rowcol_to_cell(_WEIGHTS, self.first + k)}/{total},0)"

    def score(self, at: int) -> str:
        # The score is rounded so that floating-point error cannot break a tie.
        return f'=IF({self._counts(at)},ROUND({self._sum(at, self.every)},10),"")'

    def points(self, at: int, part: slice) -> str:
        return f'=IF({self._counts(at)},{self._sum(at, part)},"")'

    def rank(self, at: int) -> str:
        score = xl_rowcol_to_cell(_HEADER + 1 + at, self.scores)
        return f'=IF({score}="","",RANK({score},{self.down(self.scores)}))'

    def leader(self) -> str:
        ranks = self.down(0)
        tie = f'IF(COUNTIF({ranks},1)>1," and "&(COUNTIF({ranks},1)-1)&" more, in a tie","")'
        name = f"INDEX({self.down(1)},MATCH(1,{ranks},0))&{tie}"
        return f'=IFERROR("First under these weights: "&{name},"Give some criterion a weight")'

    def _sum(self, at: int, part: slice) -> str:
        return f"100*SUMPRODUCT({self.across(_SHARES, part)},{self.across(_HEADER + 1 + at, part)})"

    def _counts(self, at: int) -> str:
        """A formula that is true if the item has a known cell on a criterion with weight."""
        if (known := self.card.known[:, at]).all():
            return f"SUM({self.across(_SHARES, self.every)})>0"
        places = (self.first + np.flatnonzero(known)).tolist()
        return f"SUM({','.join(xl_rowcol_to_cell(_SHARES, p, True, True) for p in places) or 0})>0"


def _weights(sheet: Worksheet, cells: _Formulas) -> None:
    weights, first, categories = cells.card.weights.tolist(), cells.first, cells.card.categories
    sheet.raw.set_row(_CATEGORIES, 16 if categories else 4)
    for category, part in categories.items():
        sheet.put(
            _CATEGORIES, first + part.start, shortened(category, NAME_WIDTH), bold=True, left=1
        )
    sheet.put(_WEIGHTS, 0, "Weight", bold=True)
    for k, weight in enumerate(weights):
        sheet.put(_WEIGHTS, first + k, 100 * weight, **_INPUT)
    rule = {"validate": "decimal", "criteria": ">=", "value": 0}
    rule["error_message"] = "A weight is a number from 0 up."
    sheet.raw.data_validation(_WEIGHTS, first, _WEIGHTS, first + len(weights) - 1, rule)
    sheet.put(_SHARES, 0, "Share", bold=True)
    for place, part in enumerate(categories.values(), start=cells.scores + 1):
        total = Formula(f"=SUM({cells.across(_SHARES, part)})", sum(weights[part]))
        sheet.put(_SHARES, place, total, **_PERCENT)
    for k, weight in enumerate(weights):
        sheet.put(_SHARES, first + k, Formula(cells.share(k), weight), **_PERCENT)


def _asides(answer: Answer, card: WeightedSum) -> Iterator[str]:
    yield "Change the yellow weights, and scores and ranks follow. They need not add up to 100."
    yield f"The other sheets{', and the groups,' if answer.grouping else ''} stay as computed."
    if (count := card.values.shape[1]) < len(answer.table):
        yield (
            f"Only the best {count:,} of {counted(len(answer.table), 'item')} are here, "
            "so under other weights one that is not may win."
        )


def _valuation(ranking: Ranking, card: WeightedSum) -> Iterator[str]:
    yield "Each cell x has a value from 0 to 1. A score out of 100 adds up share times value."
    if not card.known.all():
        yield estimate_key(ranking)
    yield from rules(ranking.scorecard.functions[j] for j in card.places)
