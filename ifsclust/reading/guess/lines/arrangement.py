"""The guess at one block, from its header to the role of its every line."""

import re
from collections.abc import Collection, Mapping

from ifsclust.errors import InputError, listed
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import Cells
from ifsclust.reading.guess.lines import naming
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.forms import as_form
from ifsclust.reading.guess.lines.header import find_header
from ifsclust.reading.guess.lines.long_form import as_long_table
from ifsclust.reading.guess.lines.orientation import find_items
from ifsclust.reading.guess.lines.roles import find_lines
from ifsclust.reading.guess.lines.sections import find_sections
from ifsclust.reading.guess.lines.working import Working
from ifsclust.reading.options import ReadOptions

_NOTES = {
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
    if not draft.body(ROWS):
        raise draft.without_items()
    if as_form(draft) or as_long_table(draft):
        draft.reshaped = True
        draft.give(ROWS, range(max(draft.top, 0)), "ignored")
        return draft
    find_sections(draft)
    working = Working.of(draft)
    find_items(draft, working, known_items)
    if draft.items == ROWS:
        find_lines(draft, working)
        naming.name_items_down(draft)
        return draft
    if NONE in (draft.top, draft.side):
        source = cells.grid.source
        raise InputError(f"{source} has no row of items and column of criteria. Pass --layout rows")
    draft.give(COLUMNS, draft.unused, "ignored")
    naming.prefer_names_to_codes(draft)
    draft.follow_roles(by_label=True)  # The rows may now have names in place of their codes.
    find_lines(draft, working)
    naming.name_items_across(draft)
    return draft


def notes_on(draft: Draft) -> list[str]:
    """What the user should hear of the lines that were given a role unasked."""
    notes = list(draft.notes)
    for role, sentence in _NOTES.items():
        lines = [(axis, at) for axis in (ROWS, COLUMNS) for at in draft.having(axis, role)[:20]]
        if described := [draft.describe(*line) for line in lines if _is_news(draft, *line)]:
            notes.append(sentence.format(listed(described)))
    if draft.top == NONE and draft.options.header is None:
        first = draft.cells.numbers[ROWS][draft.body(ROWS)[0]]
        notes.append(
            f"Found no header in {draft.cells.grid.source}, so its columns are numbered. "
            f"If row {first} is one, pass --header {first}."
        )
    return notes


def _is_news(draft: Draft, axis: int, at: int) -> bool:
    """Nobody needs telling of their own roles, a ruled line, or a form's unused columns."""
    text = draft.along(axis, draft.cells.text)[at]
    unused = draft.reshaped and axis == COLUMNS and draft.lines[axis][at].role == "ignored"
    copy = axis == ROWS and draft.top != NONE and (text == draft.cells.text[draft.top]).all()
    worded = any(re.search(r"\w", cell) for cell in text)
    return worded and not (unused or copy or (axis, at) in draft.stated)
