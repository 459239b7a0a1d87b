"""Lines along the items that hold no item's values: titles, units, remarks and footnotes."""

import re
from itertools import pairwise

import numpy as np

from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import BLANK, EMPTY, NUMBER, TEXT
from ifsclust.reading.guess.lines.arithmetic import are_shares
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import header_matches, words

_REMARKS = rf"(.* )?{words('remarks', 'reasons', 'unit', 'description')}"


def ask_about_unnamed_rows(draft: Draft) -> None:
    """Ask whether the table ends at a gap after which most rows have no label.

    Such rows are usually the steps of a calculation.
    """
    if NONE in (draft.side, draft.top) or not draft.cells.whole:
        return
    rows = np.array(draft.body(ROWS), dtype=int)
    rows = rows[(draft.cells.kind[rows] >= NUMBER).sum(axis=1) > 1]
    named = draft.cells.text[rows, draft.side] != ""
    for at in np.flatnonzero(draft.cells.after_gap(ROWS)[rows]):
        if at > 1 and named[:at].all() and (~named[at:]).sum() > max(named[at:].sum(), 1):
            if (ROWS, first := int(rows[at])) not in draft.stated:
                question = f"does the table go on from {draft.describe(ROWS, first)}?"
                meanings = {"No, the table ends above it": "end", "Yes, it goes on": "values"}
                draft.ask_role(ROWS, first, question, meanings)
                draft.give(ROWS, range(first, draft.cells.shape[ROWS]), "end")
            return


def leave_out_lines_without_values(draft: Draft) -> None:
    start = draft.top
    if draft.items == COLUMNS:
        _leave_out_columns(draft)
    elif weights := [at for at in draft.having(ROWS, "weights") if at > draft.top]:
        # The items may start only after a second row of labels, below the weights.
        start = max((at for at in draft.having(ROWS, "labels") if at > weights[0]), default=start)
    titles = [at for at in draft.free(ROWS) if at < start and at not in (draft.top, draft.upper)]
    draft.give(ROWS, titles, "ignored")
    if draft.items == ROWS:
        _leave_out_rows(draft)
        _ask_about_headings(draft)


def _leave_out_columns(draft: Draft) -> None:
    """Where the items run across the top, the columns that rate too few criteria are no items."""
    columns, rows, labels = draft.body(COLUMNS), draft.body(ROWS), draft.headers
    kind, text = draft.cells.kind[rows], draft.cells.text[rows]
    rated_rows = np.count_nonzero((kind[:, columns] >= NUMBER).any(axis=1))
    has_signs = np.isin(text[:, columns], ["+", "++"]).any()
    for at in columns:
        filled, values = (kind[:, at] > BLANK).sum(), (kind[:, at] >= NUMBER).sum()
        if at < draft.side < columns[-1]:
            # To the left of the criteria stand their numbers, or the names of their categories.
            groups = filled and not values and len(set(text[:, at]) - {""}) < len(rows)
            groups = groups and not draft.having(COLUMNS, "categories")
            if _weighs_categories(draft, at):
                draft.give(COLUMNS, at, "category weights")
            draft.give(COLUMNS, at, "categories" if groups else "ignored")
            continue
        # The datum, which is the baseline item of a Pugh matrix, is often left empty.
        datum = has_signs and labels[at] and filled < 2 and draft.side < at < columns[-1]
        rated = filled and 3 * values >= rated_rows
        # In German and French, "Note" heads marks.
        marks = (kind[:, at] == NUMBER).sum() > 0.7 * rated_rows
        if not (datum or rated) or (header_matches(_REMARKS, labels[at]) and not marks):
            draft.give(COLUMNS, at, "ignored")


def _weighs_categories(draft: Draft, column: int) -> bool:
    """Whether a column has one number for each category, and those add up to 100%."""
    categories = draft.having(COLUMNS, "categories")
    if not categories or draft.having(COLUMNS, "category weights"):
        return False
    rows = [at for at in draft.body(ROWS) if draft.cells.kind[at, column] == NUMBER]
    pairs = {(draft.cells.text[at, categories[0]], draft.cells.value[at, column]) for at in rows}
    weights = dict(pairs)
    return (
        len(weights) == len(pairs)
        and "" not in weights
        and are_shares(np.array([*weights.values()]))
    )


def _ask_about_headings(draft: Draft) -> None:
    """Ask about rows that hold only a name. If the first row is one, they are likely headings."""
    rows = draft.body(ROWS)
    alone = (draft.cells.kind != EMPTY).sum(axis=1) == 1
    headings = [at for at, below in pairwise(rows) if alone[at] and not alone[below]]
    headings = [
        at for at in headings if TEXT in draft.cells.kind[at] and (ROWS, at) not in draft.stated
    ]
    if len(headings) > 1 and headings[0] == rows[0] and draft.valued.sum() > 1:
        question = f"{draft.describe(ROWS, rows[0])} and others have no values. What are they?"
        meanings = {"Headings": "ignored", "Items that were not rated": "item"}
        draft.ask_role(ROWS, headings, question, meanings, stops=False)
        draft.give(ROWS, headings, "ignored")


def _is_sentence(text: str, names: list[str]) -> bool:
    """Whether a text reads like a footnote, and not like one more of the items' `names`."""
    if re.search(r"[:：]|^\W|(\S+ ){4}", text):
        return True  # It has a colon, starts with a sign such as *, or has five words.
    longer = text.count(" ") > max((name.count(" ") for name in names), default=0)
    return longer and (". " in text or any(word.islower() for word in text.split()))


def _leave_out_rows(draft: Draft) -> None:
    """Where each item has a row, leave out units and footnotes, and ask about rows of words."""
    rows, labels, cells = draft.body(ROWS), draft.labels(ROWS), draft.cells
    values, filled = (
        (cells.kind[rows] >= NUMBER).sum(axis=0),
        (cells.kind[rows] > BLANK).sum(axis=0),
    )
    columns = [at for at in draft.body(COLUMNS) if values[at] and 2 * values[at] >= filled[at]]
    kind, text = cells.kind[:, columns], cells.text[:, columns]
    if not kind.size or not rows:
        return
    scored, gaps = np.asarray((kind >= NUMBER).any(axis=1)), cells.after_gap(ROWS)
    last = max((at for at in rows if scored[at]), default=NONE)
    names, in_footnotes = [labels[at] for at in rows if scored[at]], False
    for at in [at for at in rows if not scored[at]]:
        unlabelled = draft.side != NONE and not cells.text[at, draft.side]
        units = unlabelled or header_matches(words("unit"), labels[at])
        if at == rows[0] and units and draft.top != NONE:
            draft.give(ROWS, at, "labels")
        elif at > last:
            sentence = _is_sentence(labels[at], names) and (cells.kind[at] > BLANK).sum() <= 2
            indented = unlabelled and not cells.kind[at, : draft.side + 1].any()
            if in_footnotes := in_footnotes or bool(gaps[at] or sentence or indented):
                draft.give(ROWS, at, "ignored")
        worded = sum(not cell[0].isdigit() for cell in text[at, kind[at] == TEXT])
        if at not in draft.lines[ROWS] and worded > 1 and 2 * worded > kind.shape[1]:
            row = draft.describe(ROWS, at)
            question = f"{row} has words where the items have values. What is it?"
            meanings = {"It is no item": "ignored", "The table ends above it": "end"}
            draft.ask_role(ROWS, at, question, meanings)
            draft.give(ROWS, at, "ignored")
