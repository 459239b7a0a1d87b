"""Whether a block's items are its rows or its columns.

Three kinds of evidence count, strongest first:

1. *Proof*: the sheet's own working uses a row, or a column, of weights.
2. *Statements*: a header such as "Criterion", or a line labelled "Weight".
3. *Hints*: the look of the values and of the labels. These can raise a doubt, but a table is never
   read with its items across the top on hints alone.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.intuitionistic import is_ballot
from ifsclust.criteria.terms import BALLOT
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import NUMBER
from ifsclust.reading.guess.lines.arithmetic import SURE, are_marks, are_shares, spread
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.working import MOST_BY_HAND, Working
from ifsclust.reading.guess.words import (
    CRITERION,
    WEIGHTS,
    criteria_share,
    direction_of,
    header_matches,
    is_name_header,
    states_weights,
    words,
)
from ifsclust.reading.sheet import quoted
from ifsclust.text.labels import fold

_MOST_CRITERIA = 300
_MAYBE_CRITERION = rf"(.* )?{words('maybe criterion')}s?:?"
_MAYBE_WEIGHTS = f"{WEIGHTS}|{words('maybe weights', 'maxima')}"


def find_items(draft: Draft, working: Working, known_items: Collection[str] = ()) -> None:
    """Set the draft's `items`. Another table of the same file may give the `known_items`."""
    options = draft.options
    if options.layout or draft.having(ROWS, "items") or draft.having(COLUMNS, "criteria"):
        draft.items = ROWS if options.layout == "rows" else COLUMNS
        return
    if not _may_be_turned(draft):
        return
    down, across = _labels(draft, ROWS), _labels(draft, COLUMNS)
    if options.like:
        known = [criterion.name for criterion in options.like]
        draft.items = COLUMNS if _count(known, down) > _count(known, across) else ROWS
    elif max(counts := (_count(known_items, down), _count(known_items, across))) > 1:
        draft.items = COLUMNS if counts[COLUMNS] > counts[ROWS] else ROWS
    else:
        draft.items, sure = _likeliest(draft, working, down, across)
        ways = [
            (f"The rows, such as {quoted(down[0])}", {"layout": "rows"}),
            (f"The columns, such as {quoted(across[:2][-1])}", {"layout": "columns"}),
        ]
        if not sure:
            draft.ask("which are the items?", dict(ways if draft.items == ROWS else ways[::-1]))


def _may_be_turned(draft: Draft) -> bool:
    """Criteria can run down the side only of a small table, whose rows have distinct labels."""
    if NONE in (draft.top, draft.side) or draft.side in draft.unused or not draft.cells.whole:
        return False
    if draft.named(draft.options.id) or draft.having(ROWS, "criteria"):
        return False
    if not 1 < len(draft.body(ROWS)) <= _MOST_CRITERIA or len(draft.body(COLUMNS)) < 2:
        return False
    labels = _labels(draft, ROWS)
    return len(set(labels)) >= 0.6 * len(labels)


def _count(names: Collection[str], labels: Sequence[str]) -> int:
    """How many of the names some label starts with, whatever its case and spaces."""
    keys = [fold(label).replace(" ", "") for label in labels]
    return sum(any(key.startswith(fold(name).replace(" ", "")) for key in keys) for name in names)


def _likeliest(
    draft: Draft, working: Working, down: Sequence[str], across: Sequence[str]
) -> tuple[int, bool]:
    """The axis whose lines are the items, and whether that is sure."""
    # `proof`, `stated` and `hints` each have an entry for ROWS and one for COLUMNS.
    proof = [
        max(
            0 if weighing is None else weighing.evidence,
            SURE if draft.having(axis, "weights") else 0,
        )
        for axis, weighing in enumerate(working.weighing)
    ]
    stated, hints = _statements(draft, working), _hints(draft, working)
    # This is positive if the labels down the side read more like criteria than those across.
    worded = criteria_share(down) - criteria_share(across)
    if all(label[:1].lower() == draft.headers[draft.side][:1].lower() for label in down):
        worded = min(worded, 0)  # Under "Customer", C1 and C2 are customers.
    if max(proof) >= SURE and max(proof) > 1.5 * min(proof):
        if proof[ROWS] > proof[COLUMNS]:
            return ROWS, True
        # A table with a row for each item may only look weighted: its last row may be a weighted
        # mean, or a column may be a quantity times a price. So contrary evidence still asks.
        return COLUMNS, bool(stated[COLUMNS] or not (stated[ROWS] and hints[ROWS]))
    if stated[COLUMNS] > stated[ROWS]:
        if worded <= -1 and stated[COLUMNS] == 1:
            return ROWS, True  # "Criteria" may also head the row of C1, C2 and C3.
        return COLUMNS, stated[COLUMNS] > 1 or (worded > -0.5 and not hints[ROWS])
    if stated[ROWS] > stated[COLUMNS] + 1 or hints[ROWS] > hints[COLUMNS] + stated[COLUMNS]:
        return ROWS, True
    if worded > 0.5 or stated[COLUMNS] or proof[COLUMNS]:
        return (COLUMNS if worded > 0 else ROWS), False
    if hints[COLUMNS] and worded >= 0 and not stated[ROWS]:
        return COLUMNS, False
    return ROWS, True


def _labels(draft: Draft, axis: int) -> list[str]:
    labels = draft.labels(axis)
    if axis == COLUMNS and draft.upper != NONE and len(set(labels)) < len(labels):
        labels = draft.cells.text[draft.upper].tolist()
    return [labels[at] for at in draft.body(axis) if labels[at]] or [""]


def _statements(draft: Draft, working: Working) -> Sequence[int]:
    """For each axis, how strongly the headers say that its lines are the items."""
    # In "Criteria \ Option" the first word heads the rows, though not every author keeps to that.
    corner = re.split(r" ?[/\\] ?", draft.headers[draft.side])[0]
    counts = [0, 2 if _holds_ballots(draft) else 0]
    if is_name_header(corner):
        counts[ROWS] += 1
    elif header_matches(CRITERION, corner):
        counts[COLUMNS] += 1
    for axis, header in (ROWS, draft.top), (COLUMNS, draft.side):
        labels, across = draft.labels(axis), _own_lines(draft, working, 1 - axis)
        numbers, text = draft.numbers(axis, across), draft.along(axis, draft.cells.text)[:, across]
        lines = [at for at in draft.free(axis) if at != header]
        for at in {*lines[:5], *lines[-3:]}:
            if direction_of(labels[at], text[at], strict=True):
                counts[axis] += 2
            if states_weights(labels[at]):
                # "Weight" may also be a mass. It counts only if it adds up to 100%, or if it
                # stands at the edge of a table of marks.
                others = numbers[[j for j in lines if j != at and j not in working.computed[axis]]]
                at_an_end = at in (*lines[:3], lines[-1])
                if are_shares(numbers[at]) or (at_an_end and are_marks(others, 0.8)):
                    counts[axis] += 1
    return counts


def _hints(draft: Draft, working: Working) -> Sequence[int]:
    """For each axis, how many features of the values suggest that its lines are the items."""
    rows, columns = (_own_lines(draft, working, axis) for axis in (ROWS, COLUMNS))
    valued, labels = draft.valued, draft.labels(ROWS)
    columns = [at for at in columns if valued[at] and at > draft.side]
    if rows and are_shares(draft.numbers(ROWS, columns)[rows[0]]):
        rows = rows[1:]
    rows = [at for at in rows if labels[at]]
    if len(rows) < 2 or len(columns) < 2:
        return 0, 0
    by_hand = len(rows) <= MOST_BY_HAND / 2
    wholes = [at for at in columns if by_hand and are_shares(draft.cells.value[rows, at])]
    shares = wholes if wholes in (columns[:1], columns[-1:]) else []
    weights = shares or [
        at for at in columns[:1] if header_matches(_MAYBE_WEIGHTS, draft.headers[at])
    ]
    items = [at for at in columns if at not in weights or len(columns) == 2]
    values, kinds = draft.cells.value[np.ix_(rows, items)], draft.cells.kind[np.ix_(rows, items)]
    # One criterion's cells are alike in kind and size, but one item's are not.
    in_rows, in_columns = spread(values, kinds), spread(values.T, kinds.T)
    flat = in_rows > max(0.25 if not shares else 0.6, 2 * in_columns)
    turned = in_columns > max(0.25, 2.5 * in_rows) and not draft.headers[columns[0]].isdecimal()
    # Measurements of items in distinct groups look the same way. They are known by a data frame's
    # index, or by fractions in every row. Rows of criteria include some whole prices or counts.
    turned = turned and not (draft.cells.grid.index or (values % 1 > 0).any(axis=1).all())
    marks = are_marks(values) and bool((kinds >= NUMBER).mean() > 0.5)
    # Marks are added up over the criteria, and hardly ever over the items.
    sum_row, sum_column = (
        marks and any(x.how == "sum" and len(x.parts) >= len(own) for x in working.summaries[axis])
        for axis, own in enumerate((rows, columns))
    )
    for_rows = [flat, sum_column and not sum_row and not weights]
    for_columns = [
        turned and by_hand and len(columns) > 2,
        sum_row and not sum_column and by_hand,
        (shares or (weights and marks)) and not flat and len(columns) > 2,
        header_matches(_MAYBE_CRITERION, draft.headers[draft.side]),
    ]
    return sum(map(bool, for_rows)), sum(map(bool, for_columns))


def _own_lines(draft: Draft, working: Working, axis: int) -> list[int]:
    """The lines that hold values of their own, and not sums of others."""
    labels, derived = draft.labels(axis), set(working.computed[axis])
    for each in working.summaries[axis]:
        if len(each.parts) > 2 or each.line == working.lines[axis][-1]:
            derived.add(each.line)
    lines = (at for at in draft.body(axis) if at not in derived)
    return [at for at in lines if not header_matches(words("total"), labels[at])]


def _holds_ballots(draft: Draft) -> bool:
    """Whether each row is a voter, with a vote under each proposal."""
    if not header_matches(words("voter"), draft.headers[draft.side]):
        return False
    votes = {fold(x) for x in draft.cells.text[np.ix_(draft.body(ROWS), draft.body(COLUMNS))].flat}
    return is_ballot(pl.Series(list(votes))) and votes <= {"", *(term.word for term in BALLOT)}
