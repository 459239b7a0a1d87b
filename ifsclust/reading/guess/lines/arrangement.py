"""The guess at one block, from its header to the role of its every line."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from ifsclust.errors import InputError, counted, listed
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import TEXT, Cells
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.forms import as_form
from ifsclust.reading.guess.lines.header import find_header
from ifsclust.reading.guess.lines.long_form import as_long_table
from ifsclust.reading.guess.lines.orientation import find_items
from ifsclust.reading.guess.lines.roles import find_lines
from ifsclust.reading.guess.lines.sections import find_sections
from ifsclust.reading.guess.lines.working import Working
from ifsclust.reading.guess.words import PARTS, SHORT_PARTS, header_matches, is_expert_title, words
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import quoted

_LONGEST_NAME = 60
_SAID = {
    "weights": "Took the criteria's weights from {}, unless --weights gives others.",
    "order": "Took {} as the criteria's order of importance.",
    "maxima": "Took the criteria's most points from {}.",
    "directions": "Took the directions from {}.",
    "derived": "Passed over {}: worked out from other cells.",
    "ignored": "Passed over {}.",
}


def guess_block(
    cells: Cells,
    options: ReadOptions,
    known_items: Collection[str] = (),
    roles: Mapping[tuple[int, int], str] | None = None,
) -> Draft:
    """The roles of a block's lines. Other blocks may show its items, or some `roles` by line."""
    draft = Draft(cells, options)
    draft.follow_roles(by_label=False)
    for (axis, at), role in (roles or {}).items():
        draft.give(axis, at, role)
    find_header(draft)
    draft.follow_roles(by_label=True)
    for axis in ROWS, COLUMNS:
        for end in draft.having(axis, "end")[:1]:
            draft.give(axis, range(end, cells.shape[axis]), "end")
    if as_form(draft) or as_long_table(draft):
        draft.reshaped = True
        draft.give(ROWS, range(max(draft.top, 0)), "ignored")
        return draft
    find_sections(draft)
    working = Working.of(draft)
    find_items(draft, working, known_items)
    if draft.items == COLUMNS and NONE in (draft.top, draft.side):
        raise InputError(
            f"{cells.grid.source} has no row of items and column of criteria. Pass --layout rows"
        )
    if draft.items == COLUMNS:
        draft.give(COLUMNS, draft.unused, "ignored")
        _prefer_names_to_codes(draft)
    find_lines(draft, working)
    (_name_rows if draft.items == ROWS else _name_columns)(draft)
    return draft


def _prefer_names_to_codes(draft: Draft) -> None:
    """Beside codes such as C1 or 2.3, the next column names the criteria better."""
    following = draft.side + 1
    if draft.having(COLUMNS, "criteria") or following not in draft.free(COLUMNS):
        return
    rows = [at for at in draft.body(ROWS) if draft.cells.text[at, following]]
    codes, names = draft.cells.text[np.ix_(rows, [draft.side, following])].T
    worded = rows and (draft.cells.kind[rows, following] == TEXT).all()
    coded = all(re.fullmatch(r"\w{0,3} ?[0-9][0-9.]*|", code) for code in codes)
    if worded and coded and len(set(names)) == len(names) >= len(set(codes) - {""}):
        if max(map(len, names)) <= _LONGEST_NAME:
            draft.side = following


def _name_rows(draft: Draft) -> None:
    """The header names the criteria. Its upper row names their categories, or is part of each name."""
    if draft.top == NONE:
        return
    draft.give(ROWS, draft.top, "criteria")
    if draft.upper != NONE:
        lower = [x for x in draft.cells.text[draft.top, draft.body(COLUMNS)] if x]
        parts = len(set(lower)) < len(lower) or {x.lower() for x in lower} & {*PARTS, *SHORT_PARTS}
        draft.give(ROWS, draft.upper, "criteria" if parts else "categories")
    # pandas gives the header over the names a row of its own, below a header of two rows.
    for first in draft.body(ROWS)[:1] if draft.upper != NONE and not draft.headers[0] else ():
        if not draft.cells.text[first, 1:].any():
            draft.give(ROWS, first, "labels")


def _name_columns(draft: Draft) -> None:
    """The side names the criteria, and the header the items, less any word that they all end in."""
    text, items = draft.cells.text, draft.body(COLUMNS)
    draft.give(COLUMNS, draft.side, "criteria")
    lower = text[draft.top, items].tolist()
    if not items:
        raise InputError(f"{draft.cells.grid.source} has no columns of items. Pass --layout rows")
    if draft.upper != NONE and len(set(lower)) < len(lower):
        crossed = len(set(lower)) > 1 and not draft.having(ROWS, "items", "experts")
        upper = [x for x in text[draft.upper, items] if x]
        if (
            crossed
            and not all(map(is_expert_title, upper))
            and not all(map(is_expert_title, lower))
        ):
            choices = {
                f"{quoted(names[0])} and the like, as rated by {quoted(others[0])} and the like": {
                    "role": [
                        *draft.as_role(ROWS, a, "items")["role"],
                        *draft.as_role(ROWS, b, "experts")["role"],
                    ]
                }
                for names, others, a, b in (
                    (upper or [""], lower, draft.upper, draft.top),
                    (lower, upper or [""], draft.top, draft.upper),
                )
            }
            columns = {
                f"Only the columns headed {quoted(x)} hold marks": {
                    "role": [f"{y}=ignored" for y in dict.fromkeys(lower) if y != x and y]
                }
                for x in list(dict.fromkeys(lower))[:3]
                if x
            }
            draft.ask("its header has two rows. Which are the items?", columns | choices)
        by_upper = not (crossed and upper and all(map(is_expert_title, upper)))
        draft.give(ROWS, draft.upper, "items" if by_upper else "experts")
        draft.give(ROWS, draft.top, ("experts" if by_upper else "items") if crossed else "labels")
    else:
        draft.give(ROWS, draft.top, "items")
        if draft.upper != NONE:
            draft.give(ROWS, draft.upper, "labels")
            for at in items:
                if not text[draft.top, at] and text[draft.upper, at]:
                    draft.give(COLUMNS, at, item=text[draft.upper, at])
        endings = [re.split(r"[\s:(_-]+(?=\w+\)?$)", name) for name in lower]
        shared = {tuple(parts[1:]) for parts in endings}
        if len(lower) > 1 and len(shared) == 1 and (ending := "".join(shared.pop())):
            scored = header_matches(rf"{words('value')}\)?", ending) or draft.having(
                COLUMNS, "derived"
            )
            for at, parts in zip(items, endings, strict=True) if scored else ():
                draft.give(COLUMNS, at, item=parts[0])
    rows = counted(len(draft.body(ROWS)), "row")
    draft.notes.insert(
        0,
        f"Read the items across the top, and {rows} of criteria. If the rows are the items, pass --layout rows.",
    )


def notes_on(draft: Draft) -> list[str]:
    """What the user should hear of the lines that were given a role unasked."""
    notes = []
    for role, sentence in _SAID.items():
        lines = [
            draft.describe(axis, at)
            for axis in (ROWS, COLUMNS)
            for at in draft.having(axis, role)[:20]
            if (axis, at) not in draft.stated
            and _is_news(draft, axis, at)
            and not (draft.reshaped and axis == COLUMNS and role == "ignored")
        ]
        if lines:
            notes.append(sentence.format(listed(lines)))
    if draft.top == NONE and draft.options.header is None:
        first = draft.cells.numbers[ROWS][draft.body(ROWS)[0]]
        notes.append(
            f"Found no header in {draft.cells.grid.source}, so its columns are numbered. "
            f"If row {first} is one, pass --header {first}."
        )
    return [*draft.notes, *notes]


def _is_news(draft: Draft, axis: int, at: int) -> bool:
    """Nobody needs telling that a ruled line or a repeat of the header is no item."""
    text = draft.along(axis, draft.cells.text)[at]
    repeat = axis == ROWS and draft.top != NONE and (text == draft.cells.text[draft.top]).all()
    return not repeat and any(re.search(r"\w", cell) for cell in text)
