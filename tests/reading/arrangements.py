"""One random decision, written out in the ways that people arrange such a sheet.

Every word is made of random letters, so only the sheet's structure can tell what a line is.
"""

import csv
import io
import random
import string
from typing import NamedTuple

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

import ifsclust as ic


class Decision(NamedTuple):
    items: list[str]
    criteria: list[str]
    marks: np.ndarray
    weights: list[float]


class Arrangement(NamedTuple):
    turned: bool  # The items run across the top.
    weights_first: bool  # The weights come before the items, and not after them.
    points: bool  # Each mark has its weighted points beside it.
    totals: bool
    steps: bool  # A second table below works out the weighted points.
    title: bool
    formulas: bool


class Worked(NamedTuple):
    """A cell that is worked out. Each {} in the formula stands for one of the (row, column)s."""

    value: float
    formula: str
    cells: list[tuple[int, int]]


def word(rng):
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 9))).title()


def random_sheet(seed):
    """A decision, its arrangement, and the bytes of the file: a workbook if it has formulas."""
    rng = random.Random(seed)
    how = Arrangement(*(rng.random() < share for share in (0.5, 0.5, 0.35, 0.6, 0.3, 0.3, 0.5)))
    worked = how.points or how.totals or how.steps
    how = how._replace(formulas=how.formulas and worked, steps=how.steps and not how.points)
    n, m, top = rng.randint(3, 7), rng.randint(3, 6), rng.choice([5, 10, 100])
    cuts = sorted(rng.sample(range(5, 100, 5), m - 1))
    percents = np.diff([0, *cuts, 100])
    # Weights such as 3, 1, 2 that nothing uses are, to any reader, the marks of one more item.
    styles = [percents / 100, percents, *([[rng.randint(1, 5) for _ in range(m)]] * worked)]
    decision = Decision(
        [word(rng) for _ in range(n)],
        [word(rng) for _ in range(m)],
        np.array([[rng.randint(1, top) for _ in range(m)] for _ in range(n)]),
        np.array(rng.choice(styles)).tolist(),
    )
    return decision, how, written(decision, how, seed)


def written(decision, how, seed):
    """The bytes of a file. The same seed gives the same headers and title."""
    rng = random.Random(f"words {seed}")
    words = {name: word(rng) for name in ("corner", "weight", "total", "mark", "points", "step")}
    title, top = f"{word(rng)} {word(rng)} {word(rng)}", 2 if how.title else 0

    def placed(line, across):
        """The sheet's row and column of a cell that is given by item and criterion."""
        return (top + across, line) if how.turned else (top + line, across)

    cells = {(0, 0): title} if how.title else {}
    marks, weights = _table(decision, how, words, placed, cells)
    if how.steps:
        top = max(row for row, _ in cells) + 3
        cells[top - 1, 0] = words["step"]
        _steps(decision, words, placed, cells, marks, weights)
    return _workbook(cells) if how.formulas else _text(cells)


def _table(decision, how, words, placed, cells):
    """Write the marks and the weights, and return their places."""
    n, m = decision.marks.shape
    # Across the top, each pair has a header of two rows. Down the side, a pair is two columns.
    tall, wide = how.points and how.turned, how.points and not how.turned
    item_lines = [1 + how.weights_first + (1 + tall) * i for i in range(n)]
    weight_line = 1 if how.weights_first else item_lines[-1] + 1 + tall
    across = [1 + tall + (1 + wide) * j for j in range(m)]
    last = across[-1] + 1 + wide
    cells[placed(0, 0)], cells[placed(weight_line, 0)] = words["corner"], words["weight"]
    weights = [placed(weight_line, at) for at in across]
    for at, name, place, weight in zip(
        across, decision.criteria, weights, decision.weights, strict=True
    ):
        cells[placed(0, at)], cells[place] = name, weight
        if wide:
            cells[placed(0, at + 1)] = f"{name} {words['points']}"
    marks = [[placed(line, at) for at in across] for line in item_lines]
    for line, item, own, typed in zip(
        item_lines, decision.items, marks, decision.marks.tolist(), strict=True
    ):
        cells[placed(line, 0)] = item
        cells.update(zip(own, typed, strict=True))
        points = [placed(line + tall, at + wide) for at in across]
        if how.points:
            cells.update(
                zip(
                    points,
                    (_product(cells, *pair) for pair in zip(own, weights, strict=True)),
                    strict=True,
                )
            )
        if tall:
            cells[placed(line, 1)], cells[placed(line + 1, 1)] = words["mark"], words["points"]
        if how.totals:
            cells[placed(0, last)] = words["total"]
            cells[placed(line + tall, last)] = (
                _sum(cells, points) if how.points else _weighted_sum(cells, own, weights)
            )
    return marks, weights


def _steps(decision, words, placed, cells, marks, weights):
    m = len(decision.criteria)
    for at, name in enumerate([words["corner"], *decision.criteria, words["total"]]):
        cells[placed(0, at)] = name
    for line, (item, own) in enumerate(zip(decision.items, marks, strict=True), 1):
        points = [placed(line, 1 + j) for j in range(m)]
        cells[placed(line, 0)] = item
        cells.update(
            zip(
                points,
                (_product(cells, *pair) for pair in zip(own, weights, strict=True)),
                strict=True,
            )
        )
        cells[placed(line, m + 1)] = _sum(cells, points)


def _product(cells, mark, weight):
    return Worked(round(cells[mark] * cells[weight], 9), "{}*{}", [mark, weight])


def _sum(cells, parts):
    value = round(sum(cells[part].value for part in parts), 9)
    if np.ptp(parts, axis=0).max() == len(parts) - 1:
        return Worked(value, "SUM({}:{})", [parts[0], parts[-1]])
    return Worked(value, "+".join(["{}"] * len(parts)), parts)


def _weighted_sum(cells, marks, weights):
    value = round(
        sum(cells[mark] * cells[weight] for mark, weight in zip(marks, weights, strict=True)), 9
    )
    return Worked(value, "SUMPRODUCT({}:{},{}:{})", [marks[0], marks[-1], weights[0], weights[-1]])


def _workbook(cells):
    raw = io.BytesIO()
    with xlsxwriter.Workbook(raw, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, cell in cells.items():
            if isinstance(cell, Worked):
                formula = cell.formula.format(*(xl_rowcol_to_cell(*each) for each in cell.cells))
                sheet.write_formula(*place, f"={formula}", None, cell.value)
            else:
                sheet.write(*place, cell)
    return raw.getvalue()


def _text(cells):
    height, width = np.max(list(cells), axis=0) + 1
    rows = [[""] * width for _ in range(height)]
    for (row, column), cell in cells.items():
        rows[row][column] = cell.value if isinstance(cell, Worked) else cell
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def holds(table, decision):
    """Whether the table has just the decision's items, criteria, marks and weights."""
    names = [criterion.name for criterion in table.criteria]
    if (list(table.items), names) != (decision.items, decision.criteria):
        return False
    weights = [[float(weight) for _, weight in row.cells] for row in table.weights_rows]
    marks = np.column_stack(table.columns)
    return np.array_equal(marks, decision.marks) and weights == [decision.weights]


def rightly_read(book, decision, most, answers=None):
    """The right table and the number of questions on the way, or None if `most` do not give it."""
    answers = answers or {}
    try:
        table = ic.read_table(book, **answers)
        # Scales and directions have a topic. They are no part of the arrangement.
        doubts = [doubt for doubt in table.doubts if not doubt.topic]
        if holds(table, decision):
            return table, int(bool(doubts))
    except ic.InputError as error:
        doubts = error.doubts
    for choice in doubts[0].choices if doubts and most else ():
        more = dict(answers)
        for name, value in choice.keywords.items():
            more[name] = [*np.ravel(more[name]), *np.ravel(value)] if name in more else value
        if found := rightly_read(book, decision, most - 1, more):
            return found[0], found[1] + 1
    return None
