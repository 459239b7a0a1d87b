"""Whether a block's items are its rows or its columns."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.intuitionistic import is_ballot
from ifsclust.criteria.terms import BALLOT
from ifsclust.labels import fold
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import NUMBER
from ifsclust.reading.guess.lines.arithmetic import SURE, are_marks, is_whole, spread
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

_MOST_CRITERIA = 300
_MAYBE_CRITERION = rf"(.* )?{words('maybe criterion')}s?:?"


def find_items(draft: Draft, working: Working, known_items: Collection[str] = ()) -> None:
    """Set the draft's `items`. Facts come first, then what headers state, and hints only ask."""
    rows, options = draft.body(ROWS), draft.options
    if options.layout or draft.having(ROWS, "items") or draft.having(COLUMNS, "criteria"):
        draft.items = ROWS if options.layout == "rows" else COLUMNS
        return
    if (
        NONE in (draft.top, draft.side)
        or not 1 < len(rows) <= _MOST_CRITERIA
        or not draft.cells.whole
    ):
        return
    if draft.named(options.id) or len(draft.body(COLUMNS)) < 2 or draft.having(ROWS, "criteria"):
        return
    if draft.side in draft.unused:
        return
    down, across = _labels(draft, ROWS), _labels(draft, COLUMNS)
    if len(set(down)) < 0.6 * len(down):
        return  # Labels that repeat are no criteria.
    if options.like or known_items:
        wanted = [fold(each.name) for each in options.like or ()] or known_items
        counts = [
            sum(
                any(fold(x).replace(" ", "").startswith(name.replace(" ", "")) for x in labels)
                for name in wanted
            )
            for labels in (down, across)
        ]
        if max(counts) > 1 or options.like:
            draft.items = int(counts[0] > counts[1] if options.like else counts[1] > counts[0])
            return
    facts = [
        max(0 if each is None else each.evidence, SURE * bool(draft.having(axis, "weights")))
        for axis, each in enumerate(working.weighing)
    ]
    stated, hints = _statements(draft, working), _hints(draft, working)
    worded = criteria_share(down) - criteria_share(across)
    if all(label[:1].lower() == draft.headers[draft.side][:1].lower() for label in down):
        worded = min(worded, 0)  # C1 and C2 also number customers.
    if max(facts) >= SURE and max(facts) > 1.5 * min(facts):
        draft.items = int(facts[COLUMNS] > facts[ROWS])
        # A flat table may end in a weighted mean, or hold a quantity and two prices.
        if draft.items == ROWS or stated[COLUMNS] or not (stated[ROWS] and hints[ROWS]):
            return
    elif stated[COLUMNS] > stated[ROWS]:
        draft.items = COLUMNS
        if worded <= -1 and stated[COLUMNS] == 1:
            draft.items = ROWS  # "Criteria" may also head the row of C1, C2 and C3.
            return
        if stated[COLUMNS] > 1 or (worded > -0.5 and not hints[ROWS]):
            return
    elif stated[ROWS] > stated[COLUMNS] + 1 or hints[ROWS] > hints[COLUMNS] + stated[COLUMNS]:
        return
    elif worded > 0.5 or stated[COLUMNS] or facts[COLUMNS]:
        draft.items = COLUMNS if worded > 0 else ROWS
    elif stated[ROWS] or not hints[COLUMNS] or worded < 0:
        return
    else:
        draft.items = COLUMNS
    ways = [
        (f"The rows, such as {quoted(down[0])}", {"layout": "rows"}),
        (
            f"The columns, such as {quoted(across[-1 if len(across) < 3 else 1])}",
            {"layout": "columns"},
        ),
    ]
    draft.ask("which are the items?", dict(ways if draft.items == ROWS else ways[::-1]))


def _labels(draft: Draft, axis: int) -> list[str]:
    labels = draft.labels(axis)
    if axis == COLUMNS and draft.upper != NONE:
        labels = [*draft.cells.text[draft.upper]] if len(set(labels)) < len(labels) else labels
    return [labels[at] for at in draft.body(axis) if labels[at]] or [""]


def _statements(draft: Draft, working: Working) -> Sequence[int]:
    """For each axis, how many headers say that its lines are the items."""
    corner, counts = draft.headers[draft.side], [0, 0]
    first = re.split(r" ?[/\\] ?", corner)[0]
    # In "Criteria \ Option" the first word heads the rows, though not every author keeps to that.
    counts[ROWS] += is_name_header(first)
    counts[COLUMNS] += header_matches(CRITERION, first) and not is_name_header(first)
    counts[COLUMNS] += 2 * _holds_ballots(draft)
    for axis in ROWS, COLUMNS:
        labels, across = draft.labels(axis), _unsummed(draft, working, 1 - axis)
        numbers, text = draft.numbers(axis, across), draft.along(axis, draft.cells.text)[:, across]
        lines = [at for at in draft.free(axis) if at != (draft.top, draft.side)[axis]]
        for at in dict.fromkeys([*lines[:5], *lines[-3:]]):
            counts[axis] += 2 * bool(direction_of(labels[at], text[at], strict=True))
            if states_weights(labels[at]):
                # "Weight" may also be a mass. Then it is no share, and stands among other amounts.
                others = numbers[[j for j in lines if j != at and j not in working.computed[axis]]]
                whole, leading = is_whole(numbers[at]), at in (*lines[:3], lines[-1])
                counts[axis] += bool(whole or (leading and are_marks(others, 0.8)))
    return counts


def _hints(draft: Draft, working: Working) -> Sequence[int]:
    """For each axis, how many features of the values suggest that its lines are the items."""
    rows, columns = (_unsummed(draft, working, axis) for axis in (ROWS, COLUMNS))
    valued, labels = draft.valued, draft.labels(ROWS)
    columns = [at for at in columns if valued[at] and at > draft.side]
    rows = [
        at
        for at in rows
        if labels[at] and not (at == rows[0] and is_whole(draft.numbers(ROWS, columns)[at]))
    ]
    if len(rows) < 2 or len(columns) < 2:
        return 0, 0
    values, kinds = (
        draft.cells.value[np.ix_(rows, columns)],
        draft.cells.kind[np.ix_(rows, columns)],
    )
    by_hand = len(rows) <= MOST_BY_HAND / 2
    shares = by_hand and is_whole(values[:, 0]) and not any(map(is_whole, values.T[1:]))
    weighed = shares or header_matches(
        f"{WEIGHTS}|{words('maybe weights', 'maxima')}", draft.headers[columns[0]]
    )
    if weighed and len(columns) > 2:
        values, kinds = values[:, 1:], kinds[:, 1:]
    # One criterion's cells are alike in kind and size, but one item's are not.
    in_rows, in_columns = spread(values, kinds), spread(values.T, kinds.T)
    flat = in_rows > max(0.25, 2 * in_columns)
    turned = (
        by_hand
        and len(columns) > 2
        and in_columns > max(0.25, 2.5 * in_rows)
        and not draft.headers[columns[0]].isdecimal()
    )
    marks = are_marks(values) and bool((kinds >= NUMBER).mean() > 0.5)
    totals = [
        any(each.how == "sum" and len(each.parts) >= len(lines) for each in working.summaries[axis])
        for axis, lines in enumerate((rows, columns))
    ]
    # Marks are added up over the criteria, and hardly over the items.
    added = marks and by_hand and totals[ROWS] and not totals[COLUMNS]
    likely = header_matches(_MAYBE_CRITERION, draft.headers[draft.side])
    return (
        flat + (marks and totals[COLUMNS] and not totals[ROWS] and not weighed),
        turned + added + (weighed and not flat and len(columns) > 2 and (shares or marks)) + likely,
    )


def _unsummed(draft: Draft, working: Working, axis: int) -> list[int]:
    """The lines that hold values of their own."""
    derived = {
        *working.computed[axis],
        *(
            each.line
            for each in working.summaries[axis]
            if len(each.parts) > 2 or each.line == working.lines[axis][-1]
        ),
    }
    labels = draft.labels(axis)
    return [
        at
        for at in draft.body(axis)
        if at not in derived and not header_matches(words("total"), labels[at])
    ]


def _holds_ballots(draft: Draft) -> bool:
    """Whether each row is a voter, with a vote under each proposal."""
    if not header_matches(words("voter"), draft.headers[draft.side]):
        return False
    votes = {fold(x) for x in draft.cells.text[np.ix_(draft.body(ROWS), draft.body(COLUMNS))].flat}
    return is_ballot(pl.Series(list(votes))) and votes <= {"", *(term.word for term in BALLOT)}
