"""Which row and which column name a block's items, its criteria and its experts."""

import re

import numpy as np

from ifsclust.errors import InputError, counted
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import BLANK, NUMBER, TEXT
from ifsclust.reading.guess.lines.arithmetic import on_one_scale
from ifsclust.reading.guess.lines.draft import NONE, Answers, Draft
from ifsclust.reading.guess.words import PARTS, SHORT_PARTS, header_matches, is_expert_title, words
from ifsclust.reading.sheet import quoted

_CODE, _LONGEST_NAME = r"\w{0,3} ?[0-9][0-9.]*", 60
_MARKS_OR_WORKING = rf"(.* )?{words('value', 'weighted')}s?( \D.*)?"
_LAST_WORD = r"[\s:(_-]+(?=\w+\)?$)"


def prefer_names_to_codes(draft: Draft) -> None:
    """Beside codes such as C1 or 2.3, the next column names the criteria better."""
    following = draft.side + 1
    if draft.having(COLUMNS, "criteria") or following not in draft.free(COLUMNS):
        return
    rows = [at for at in draft.body(ROWS) if draft.cells.text[at, following]]
    if not rows or (draft.cells.kind[rows, following] != TEXT).any():
        return
    codes, names = set(draft.cells.text[rows, draft.side]) - {""}, draft.cells.text[rows, following]
    usable = len(set(names)) == len(names) and max(map(len, names)) <= _LONGEST_NAME
    if usable and all(re.fullmatch(_CODE, code) for code in codes):
        draft.side = following


def name_items_down(draft: Draft) -> None:
    """Where each item has a row, the header names the criteria.

    An upper row names their categories, unless the lower row repeats, as with mu and nu. Then the
    two rows make up each name together.
    """
    if draft.top == NONE:
        return
    draft.give(ROWS, draft.top, "criteria")
    _ask_about_tall_items(draft)
    if draft.upper == NONE:
        return
    lower = [name.lower() for name in draft.cells.text[draft.top, draft.body(COLUMNS)] if name]
    parts = len(set(lower)) < len(lower) or {*PARTS, *SHORT_PARTS}.intersection(lower)
    draft.give(ROWS, draft.upper, "criteria" if parts else "categories")
    # Below a header of two rows, pandas gives the header over the names a row of its own.
    for first in draft.body(ROWS)[:1]:
        if not draft.headers[0] and not draft.cells.text[first, 1:].any():
            draft.give(ROWS, first, "labels")


def _ask_about_tall_items(draft: Draft) -> None:
    """Ask whether each item takes several rows, if names and values fill only some of the rows."""
    rows, options = np.array(draft.body(ROWS), dtype=int), draft.options
    kind = draft.cells.kind[rows]
    named = kind[:, 0] == TEXT
    if options.layout or options.id or not (1 < named.sum() <= 0.6 * len(rows) and named[0]):
        return
    valued = kind[:, draft.valued] >= NUMBER
    only_there = np.count_nonzero((valued == named[:, None]).all(axis=0))
    further = rows[~named & (kind > BLANK).any(axis=1)]
    if only_there > 1 and len(further) and (header := draft.headers[0]):
        choices: Answers = {
            f"Each {quoted(header)}, by its first row alone": {
                "id": header,
                **draft.as_role(ROWS, further, "ignored"),
            },
            "Each row": {"layout": "rows"},
        }
        draft.ask(f"each {quoted(header)} takes several rows. Which are the items?", choices)


def name_items_across(draft: Draft) -> None:
    """Where the items run across the top, the header names them, and one column the criteria."""
    text, items = draft.cells.text, draft.body(COLUMNS)
    if not items:
        raise InputError(f"{draft.cells.grid.source} has no columns of items. Pass --layout rows")
    draft.give(COLUMNS, draft.side, "criteria")
    names = text[draft.top, items].tolist()
    if draft.upper != NONE and len(set(names)) < len(names):
        _name_by_both_rows(draft, names, list(filter(None, text[draft.upper, items])))
    else:
        draft.give(ROWS, draft.top, "items")
        if draft.upper != NONE:
            draft.give(ROWS, draft.upper, "labels")
            for at in items:
                if not text[draft.top, at] and text[draft.upper, at]:
                    draft.give(COLUMNS, at, item=text[draft.upper, at])
        _drop_shared_ending(draft, items, names)
    draft.notes.insert(
        0,
        f"Read the items across the top, and {counted(len(draft.body(ROWS)), 'row')} of criteria. "
        "If the rows are the items, pass --layout rows.",
    )


def _name_by_both_rows(draft: Draft, lower: list[str], upper: list[str]) -> None:
    """Read a header whose lower row repeats under each name in its upper row.

    If the lower row is one word, such as "Score", the upper names the items. Otherwise one row
    names the items and the other the experts.
    """
    if len(set(lower)) == 1 or draft.having(ROWS, "items", "experts"):
        draft.give(ROWS, draft.upper, "items")
        draft.give(ROWS, draft.top, "labels")
        return
    experts_above = all(map(is_expert_title, upper))
    if not experts_above and not all(map(is_expert_title, lower)):
        _ask_about_both_rows(draft, lower, upper)
    items, experts = (
        (draft.top, draft.upper) if upper and experts_above else (draft.upper, draft.top)
    )
    draft.give(ROWS, items, "items")
    draft.give(ROWS, experts, "experts")


def _ask_about_both_rows(draft: Draft, lower: list[str], upper: list[str]) -> None:
    """Under each name of the upper row stand several experts, or else marks and their working."""
    headers, one_column, experts = list(filter(None, dict.fromkeys(lower))), {}, {}
    for kept in headers[:3]:
        others = [f"{header}=ignored" for header in headers if header != kept]
        one_column[f"Only the columns headed {quoted(kept)} hold marks"] = {"role": others}
    examples = {draft.upper: quoted(upper[0]), draft.top: quoted(lower[0])}
    for items, raters in (draft.upper, draft.top), (draft.top, draft.upper):
        roles = draft.as_role(ROWS, items, "items"), draft.as_role(ROWS, raters, "experts")
        label = f"{examples[items]} and the like, as rated by {examples[raters]} and the like"
        experts[label] = {"role": [entry for role in roles for entry in role["role"]]}
    # The first choice is the one that --assume takes, so it must not drop an evaluator's marks.
    marks = draft.numbers(ROWS, draft.body(COLUMNS))[draft.body(ROWS)]
    alike = on_one_scale(marks[:, np.array(lower) == header] for header in headers)
    worded = any(header_matches(_MARKS_OR_WORKING, header) for header in headers)
    choices = experts | one_column if alike and not worded else one_column | experts
    draft.ask("its header has two rows. Which are the items?", choices)


def _drop_shared_ending(draft: Draft, items: list[int], headers: list[str]) -> None:
    """Under "Acme score" and "Brin score", the items are Acme and Brin."""
    parts = [re.split(_LAST_WORD, header) for header in headers]
    endings = {"".join(each[1:]) for each in parts}
    if len(parts) < 2 or len(endings) > 1 or "" in endings:
        return
    if header_matches(rf"{words('value')}\)?", endings.pop()) or draft.having(COLUMNS, "derived"):
        for at, (name, *_) in zip(items, parts, strict=True):
            draft.give(COLUMNS, at, item=name)
