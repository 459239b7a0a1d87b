"""The guess at one block, from its header to the role of its every line."""

import re
from collections.abc import Collection, Mapping

from ifsclust.errors import InputError, listed
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import Cells
from ifsclust.reading.guess.lines import leftovers, naming, traits
from ifsclust.reading.guess.lines.categories import find_categories
from ifsclust.reading.guess.lines.derived_criteria import find_derived_criteria
from ifsclust.reading.guess.lines.derived_items import find_derived_items
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.forms import as_form
from ifsclust.reading.guess.lines.header import find_header
from ifsclust.reading.guess.lines.long_form import as_long_table
from ifsclust.reading.guess.lines.orientation import find_items
from ifsclust.reading.guess.lines.sections import find_sections
from ifsclust.reading.guess.lines.totals import check_totals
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
    """Give a role to each row and column of a block.

    Other blocks of the file may supply the names of the `known_items`, or the `roles` of some
    lines by their axis and index.
    """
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


def find_lines(draft: Draft, working: Working) -> None:
    """Once it is known which way the items run, find the lines that are no item or criterion."""
    leftovers.ask_about_unnamed_rows(draft)
    traits.find_stated_traits(draft, working)
    if draft.items == COLUMNS:
        traits.find_weights_within_categories(draft)
    find_derived_criteria(draft, working)
    if draft.items == COLUMNS:
        find_categories(draft)
    traits.find_weights_by_shape(draft, working)
    find_derived_items(draft, working)
    leftovers.leave_out_lines_without_values(draft)
    check_totals(draft, working)


def notes_on(draft: Draft) -> list[str]:
    """The notes that tell the user which roles were guessed."""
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
    """Whether a line's role deserves a note.

    It does not if the user stated it, or if the line is a row of dashes, a copy of the header, or
    an unused column of a form.
    """
    text = draft.along(axis, draft.cells.text)[at]
    unused = draft.reshaped and axis == COLUMNS and draft.lines[axis][at].role == "ignored"
    copy = axis == ROWS and draft.top != NONE and (text == draft.cells.text[draft.top]).all()
    worded = any(re.search(r"\w", cell) for cell in text)
    return worded and not (unused or copy or (axis, at) in draft.stated)
