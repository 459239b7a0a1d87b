"""A saved reading on today's file. It is obeyed, and what it cannot place is a doubt."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

import attrs
import numpy as np

from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import listed
from ifsclust.reading.apply.arrange import sheet_of
from ifsclust.reading.apply.labels import TRAITS
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area, Located, locate, position_of
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.grid import Grid
from ifsclust.reading.guess.cells import BLANK, Cells
from ifsclust.reading.guess.lines.arrangement import find_lines
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.header import check_widths
from ifsclust.reading.guess.lines.working import Working
from ifsclust.reading.guess.stated import stated_as_ignored, stated_roles
from ifsclust.reading.guess.tables.joining import Proposal, named_sheets
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import EMPTY_LINE, LINE_ROLES, NO_LABEL, Block, Line, Reading
from ifsclust.reading.sheet import named_rows, quoted
from ifsclust.text.labels import fold

# If a saved line with one of these roles is missing from the file, the rest would be misread.
_NEEDED = ("items", "criteria", "experts", *TRAITS)


def saved_blocks(book: Book, reading: Reading, options: ReadOptions) -> Proposal:
    """The reading's blocks, with the roles and the sheets that the options add."""
    options = attrs.evolve(options, missing=(*reading.missing, *options.vocabulary().missing))
    proposal, blocks = Proposal(), _with_new_sheets(book, reading, options)
    # --role may do without any part of the reading, even one that today's file lacks.
    saved_keys = (line.key for block in blocks for line in (*block.rows, *block.columns))
    for name in *book.titles, *saved_keys, *(field.name for field in reading.fields):
        proposal.matched.update(stated_as_ignored(options, name))
    for block in blocks:
        if options.layout and not options.role:
            proposal.blocks.append(block)
            continue
        sheet, alone = sheet_of(book, block), sum(b.sheet == block.sheet for b in blocks) == 1
        if alone:
            block = _with_adjoining_lines(sheet, block, options, proposal)
        found = locate(sheet, block)
        draft = _as_draft(found, options)
        saved = [dict(lines) for lines in draft.lines]
        draft.follow_roles(by_label=True)
        proposal.add_labels(draft)
        lines = [{line.key: line for line in each} for each in (block.rows, block.columns)]
        for axis, at in sorted(draft.stated):
            line = draft.lines[axis][at]
            if at not in saved[axis] or line.role != saved[axis][at].role:
                key = draft.unique_label(axis, at) or draft.cells.position(axis, at)
                lines[axis][key] = attrs.evolve(line, key=key)
        # New items for a model need no weights, and so may come without their line.
        for axis in (ROWS, COLUMNS) if options.like is None else ():
            for key in _absent(draft, axis, (block.rows, block.columns)[axis], saved[axis]):
                del lines[axis][key]
            unmatched = _unplaced((block.rows, block.columns)[axis], saved[axis], ("ignored",))
            if keys := [quoted(line.key) for line in unmatched]:
                note = f"The saved reading leaves out {listed(keys)}, but no line has that label."
                proposal.notes.append(note)
        # Only a table with a line for each item can have gained a line of totals or of weights.
        if not draft.reshaped and draft.body(ROWS) and draft.body(COLUMNS):
            proposal.notes += _left_out(draft)
            _ask_about_new_lines(draft)
        proposal.blocks.append(
            attrs.evolve(block, rows=lines[ROWS].values(), columns=lines[COLUMNS].values())
        )
        proposal.notes += [note for note in draft.notes if "own totals" in note]
        if alone and len(unread := sheet.rows[sheet.rows > found.grid.rows[-1]]):
            note = f"{sheet.source}: the saved reading ends above {named_rows(unread)}."
            proposal.notes.append(note)
    return proposal


def _with_adjoining_lines(
    sheet: Grid, block: Block, options: ReadOptions, proposal: Proposal
) -> Block:
    """A block with a fixed edge stays as it is, but a filled line just past the edge is a doubt."""
    area = Area.parse(block.area)
    for axis, side, lines in (ROWS, "bottom", "rows"), (COLUMNS, "right", "columns"):
        opened = area._replace(**{side: Area._field_defaults[side]})
        if opened == area:
            continue
        ends = (*getattr(block, lines), Line(EMPTY_LINE, "end"))
        changes: dict[str, Any] = {"area": str(opened), lines: ends}
        wider = attrs.evolve(block, **changes)
        draft = _as_draft(locate(sheet, wider), options)
        edge = locate(sheet, block).numbers(axis)[-1]
        past = [at for at in draft.body(axis) if draft.cells.numbers[axis][at] > edge]
        if not past or not draft.labels(axis)[past[0]]:
            continue
        draft.follow_roles(by_label=True)
        if (axis, past[0]) in draft.stated:
            proposal.add_labels(draft)
            block, area = wider, opened
            continue
        choices = {
            "Outside the table": draft.as_role(axis, past[0], "end"),
            "Part of the table, which has grown": draft.as_role(axis, past[0], "values"),
        }
        question = f"{draft.describe(axis, past[0])} lies just past the saved area. Which is it?"
        draft.ask(question, choices, (axis, past[0]), stops=False)
        proposal.doubts += draft.doubts
    return block


def _unplaced(lines: Iterable[Line], placed: dict[int, Line], roles: Sequence[str]) -> list[Line]:
    """The saved lines with one of these roles whose labels are not in today's file."""
    found = {NO_LABEL, *(line.key for line in placed.values())}
    return [x for x in lines if x.role in roles and x.key not in found and not position_of(x.key)]


def _absent(draft: Draft, axis: int, lines: Iterable[Line], placed: dict[int, Line]) -> list[str]:
    """The keys of the needed lines that the sheet lacks, and that --role has replaced or dropped.

    Any other needed line that is missing raises a doubt.
    """
    restated = {draft.lines[axis][at].role for side, at in draft.stated if side == axis}
    absent = []
    for line in _unplaced(lines, placed, _NEEDED):
        if line.role in restated or stated_as_ignored(draft.options, line.key):
            absent.append(line.key)
            continue
        free, labels = draft.free(axis), draft.labels(axis)
        near = get_close_matches(line.key, [labels[at] for at in free], 1, cutoff=0.5)
        likely = [at for at in free if labels[at] in near][:1] + free[:2] + free[-1:]
        choices = {
            f"It is now {draft.describe(axis, at)}": draft.as_role(axis, at, line.role)
            for at in likely
        }
        without = {"Do without it": {"role": [f"{line.key}=ignored"]}}
        draft.ask(
            f"the saved reading takes the {line.role} from {quoted(line.key)}, which is not there. "
            "Where is it?",
            choices | without if near else without | choices,
        )
        raise unanswered(draft.doubts)
    return absent


def _left_out(draft: Draft) -> list[str]:
    """A note on the lines that the reading drops by position, since an item may now stand there."""
    axis = draft.items
    lines = [
        draft.describe(axis, at)
        for at in draft.having(axis, "ignored", "derived")
        if (position_of(key := draft.lines[axis][at].key) or key == NO_LABEL)
        and np.isfinite(draft.numbers(axis, draft.body(1 - axis))[at]).any()
    ]
    return [f"As the saved reading says, left out {listed(lines)}."] if lines else []


def _as_draft(found: Located, options: ReadOptions) -> Draft:
    """A saved block as a draft, so that the guesser's own checks can run on it."""
    cells = Cells.of(found.grid, options)
    draft = Draft(cells, options)
    for axis in ROWS, COLUMNS:
        places = {number: at for at, number in enumerate(cells.numbers[axis].tolist())}
        for at, line in found.lines[axis].items():
            if (place := places.get(int(found.numbers(axis)[at]))) is not None:
                draft.lines[axis][place] = line
    draft.items = COLUMNS if draft.having(COLUMNS, "criteria") else ROWS
    heads = draft.having(ROWS, "criteria", "items")
    # Where the items run across the top, a row of labels under their names is part of the header.
    below = [
        at for at in draft.having(ROWS, "labels") if at - 1 in heads and draft.items == COLUMNS
    ]
    draft.top = max([*heads, *below], default=NONE)
    draft.upper = heads[0] if heads and heads[0] != draft.top else NONE
    texts = (at for at in draft.free(COLUMNS) if not draft.valued[at])
    draft.side = next(iter(draft.having(COLUMNS, "criteria", "items")), next(texts, NONE))
    keys = len(draft.having(COLUMNS, "criteria", "items", "experts")) > 1 and draft.items == COLUMNS
    draft.reshaped = keys or not heads or bool(found.block.separator)
    return draft


def _ask_about_new_lines(draft: Draft) -> None:
    """Stop at a line that the reading takes for an item, but that does not look like one."""
    axis, known = draft.items, {*draft.lines[draft.items], (draft.top, draft.side)[draft.items]}
    check_widths(draft)
    find_lines(draft, Working.of(draft))
    filled = (draft.along(axis, draft.cells.kind) > BLANK).sum(axis=1)
    for at, line in draft.lines[axis].items():
        # A column that has only its header is an item without marks, and needs no question.
        if at in known or line.role == "values" or (axis == COLUMNS and filled[at] < 2):
            continue
        choices = {
            f"It {LINE_ROLES[line.role].rstrip('.').lower()}": draft.as_role(axis, at, line.role),
            "It is an item like the others": draft.as_role(axis, at, "item"),
        }
        line_name = draft.describe(axis, at)
        question = f"the saved reading does not say what {line_name} is. Which is it?"
        draft.ask(question, choices, (axis, at))
        raise unanswered(draft.doubts[-1:])
    if stops := [doubt for doubt in draft.doubts if doubt.stops and "add up" not in doubt.question]:
        raise unanswered(stops[:1])


def _with_new_sheets(book: Book, reading: Reading, options: ReadOptions) -> list[Block]:
    """The saved blocks, and one more for each new expert's sheet that --sheet adds.

    Where each expert has a sheet, any other sheet that the reading does not know raises a doubt.
    """
    blocks, asked = list(reading.blocks), named_sheets(book, options)
    model = next((block for block in blocks if block.expert and block.expert == block.sheet), None)
    known = {*map(fold, (*reading.other_sheets, *(block.sheet for block in blocks)))}
    known |= {fold(key) for _, key, role in stated_roles(options) if role == "ignored"}
    for title in book.shown if model is not None else ():
        if model is None or fold(title) in known or not len(book.grid(title).rows):
            continue
        if title not in asked:
            choices = [
                Choice("Another expert's ratings", {"sheet": title}),
                Choice("Something else, to pass over", {"role": f"{title}=ignored"}),
            ]
            question = f"the saved reading does not know the sheet {quoted(title)}. What is it?"
            raise unanswered([Doubt(f"{book.name}: {question}", choices)])
        blocks.append(attrs.evolve(model, sheet=title, expert=title))
    return blocks
