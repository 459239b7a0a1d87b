"""The sheet's own totals as a checksum: they confirm a reading, or else put it in doubt."""

import re

import numpy as np

from ifsclust.criteria.criterion import Direction
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.fields.directions import RISK_WORDS
from ifsclust.reading.guess.lines.arithmetic import are_shares, ranks_of
from ifsclust.reading.guess.lines.draft import Answers, Draft
from ifsclust.reading.guess.lines.working import MOST_BY_HAND, Working
from ifsclust.reading.guess.words import header_matches, states_weights, words
from ifsclust.reading.sheet import quoted
from ifsclust.text.labels import fold, split_names
from ifsclust.values import Floats

_HIGHEST_MARK = 100


def check_totals(draft: Draft, working: Working) -> None:
    """Note that the reading reproduces the totals, or else ask whether they should count instead.

    Totals that add up prices make the table one criterion. Totals that add up marks show what a
    blank counts as, and perhaps the direction of the criteria.
    """
    axis, weighing = 1 - draft.items, working.weighing[draft.items]
    items, totals = draft.body(draft.items), draft.having(axis, "total")
    numbers = draft.numbers(axis, items)
    cells = numbers[[at for at in draft.body(axis) if at in working.lines[axis]]]
    if not totals or not cells.size:
        return
    total = totals[-1]
    name, line = draft.labels(axis)[total] or "Total", draft.describe(axis, total)
    weighed = weighing is not None and total in weighing.totals
    dropped = working.computed[axis].difference(draft.body(axis))
    summed = any(x.line == total and dropped.isdisjoint(x.parts) for x in working.summaries[axis])
    summed = summed and not draft.having(draft.items, "weights")
    marks = np.nanmax(np.abs(cells), initial=0) <= _HIGHEST_MARK
    known = np.isfinite(numbers[total]).any()
    addable = (weighed or summed) and axis == ROWS and not _has_weights(draft)
    if addable and (not marks or _has_quantities(draft, cells)):
        _read_as_one_amount(draft, working, total, name)
        return
    if weighed or summed:
        how = "weights reproduce" if weighed else "criteria add up to"
        draft.notes.append(f"The {how} the sheet's own totals in {line}.")
        by_hand = axis == ROWS or len(items) <= MOST_BY_HAND
        if marks and by_hand and known and np.isnan(cells).any():
            draft.blank = 0.0
            draft.notes.append("A blank counts as 0, as it does in those totals.")
        if marks and by_hand and (summed or draft.weights()[1][working.criteria(draft)].all()):
            draft.direction = _direction_of_total(draft, total, numbers)
    # Our ranking is sure to agree with the totals only if they are weighted sums of marks. A plain
    # sum of marks may differ, as each criterion may have its own top, so that is a doubt. But a
    # column that adds up amounts, or the rows of a long table, is not meant to name a winner.
    plain_sum = summed and axis == COLUMNS and not (marks and len(items) <= MOST_BY_HAND)
    if known and not ((marks and weighed) or plain_sum or draft.options.use):
        alone = {"use": name}
        if _direction_of_total(draft, total, numbers) == "cost":
            alone["cost"] = name
        choices: Answers = {
            "The criteria, as they were read": draft.as_role(axis, total, "derived"),
            f"The sheet's own {quoted(name)} alone": alone,
        }
        question = f"{line} gives totals that this reading may not. Which should count?"
        draft.ask(question, choices, (axis, total), stops=False)


def _direction_of_total(draft: Draft, total: int, numbers: Floats) -> Direction | None:
    """Whether the highest total wins ("benefit") or the lowest ("cost"), if the sheet shows it.

    A total alone does not show it, since school grades and risks are added up too. A line of ranks
    does, and so does a line of maxima or a label such as "Total score".
    """
    axis = 1 - draft.items
    labels, totals = draft.labels(axis), numbers[total]
    for at in draft.having(axis, "derived"):
        if ranks_of(numbers[at], totals):
            return "cost" if numbers[at, np.nanargmin(totals)] == 1 else "benefit"
    if any(re.search(RISK_WORDS, fold(label)) for label in labels):
        return None
    scored = header_matches(rf"({words('total score')}|score|points)( ?\(.*\))?:?", labels[total])
    return "benefit" if scored or draft.having(draft.items, "maxima") else None


def _has_weights(draft: Draft) -> bool:
    """Whether the rows are weighed by shares or maxima, and not multiplied by quantities."""
    factors = draft.numbers(COLUMNS, draft.body(ROWS))[draft.having(COLUMNS, "weights")]
    return any(map(are_shares, factors)) or bool(draft.having(COLUMNS, "maxima"))


def _has_quantities(draft: Draft, cells: Floats) -> bool:
    """Whether the column that was taken for weights holds quantities, beside unit prices."""
    columns = draft.having(COLUMNS, "weights")
    if not columns or states_weights(label := draft.headers[columns[0]]):
        return False
    many = (draft.cells.value[draft.body(ROWS), columns[0]] > _HIGHEST_MARK).any()
    cents = np.nan_to_num(cells * 2 % 1).any()
    return bool(many or cents or header_matches(words("quantity"), label))


def _read_as_one_amount(draft: Draft, working: Working, total: int, name: str) -> None:
    """Make one criterion of rows that add up to a price, each times any quantity."""
    joined = len(split_names(draft.options.sheet or ())) > 1
    if joined and " " not in name and fold(name) not in draft.directed_among([name]):
        # Beside the criteria of other sheets, a plain "Total" would read as the sum of them all.
        name = f"{draft.cells.grid.title} {name.lower()}"
    if not {fold(name), "all"} & draft.directed_among([name]) and (ROWS, total) not in draft.stated:
        choices: Answers = {
            f"By {quoted(name)}, where less is better": {"cost": name},
            f"By {quoted(name)}, where more is better": {"benefit": name},
            "By each row as a criterion of its own": draft.as_role(ROWS, total, "derived"),
        }
        question = f"the rows add up to {quoted(name)}. How should the items be compared?"
        draft.ask(question, choices, (ROWS, total))
    draft.sum_name = name
    draft.lines[ROWS].pop(total)
    draft.give(ROWS, total, "derived")
    # The sum is computed again from the rows, so no note should call the total unused.
    draft.stated.add((ROWS, total))
    if (weighing := working.weighing[COLUMNS]) and weighing.points:
        for at in weighing.weights, *(each.line for each in weighing.points):
            del draft.lines[COLUMNS][at]
        unit_prices = [each.parts[0] for each in weighing.points]
        draft.give(COLUMNS, [weighing.weights, *unit_prices], "ignored")
