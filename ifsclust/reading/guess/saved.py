"""A saved reading on today's file. It is obeyed, and what it cannot place is a doubt."""

import attrs

from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.labels import fold
from ifsclust.reading.apply.arrange import sheet_of
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Located, locate, position_of
from ifsclust.reading.formats import Book
from ifsclust.reading.guess.cells import Cells
from ifsclust.reading.guess.lines.draft import NONE, Draft, stated_roles
from ifsclust.reading.guess.lines.header import check_widths
from ifsclust.reading.guess.lines.roles import find_lines
from ifsclust.reading.guess.lines.working import Working
from ifsclust.reading.guess.tables.joining import Proposal, named_sheets
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import LINE_ROLES, Block, Line, Reading
from ifsclust.reading.sheet import quoted


def saved_blocks(book: Book, reading: Reading, options: ReadOptions) -> Proposal:
    """The reading's blocks, with the roles and the sheets that the options add."""
    proposal = Proposal()
    for block in _with_new_sheets(book, reading, options):
        if options.layout and not options.role:
            proposal.blocks.append(block)
            continue
        found = locate(sheet_of(book, block), block)
        draft = _as_draft(found, options)
        draft.follow_roles(by_label=True)
        stated = [
            (axis, at)
            for axis, at in sorted(draft.stated)
            if found.lines[axis].get(at, Line("", "end")).role != draft.lines[axis][at].role
        ]
        # Only a table with a line for each item can have gained a line of totals or of weights.
        if not draft.reshaped and draft.body(ROWS) and draft.body(COLUMNS):
            _ask_about_new_lines(draft)
        lines = [list(block.rows), list(block.columns)]
        for axis, at in stated:
            lines[axis].append(attrs.evolve(draft.lines[axis][at], key=_key(draft, axis, at)))
        keyed = [list({line.key: line for line in each}.values()) for each in lines]
        proposal.blocks.append(attrs.evolve(block, rows=keyed[ROWS], columns=keyed[COLUMNS]))
        proposal.notes += [note for note in draft.notes if "own totals" in note]
    return proposal


def _key(draft: Draft, axis: int, at: int) -> str:
    key = draft.as_role(axis, at, "values")["role"][0].rpartition("=")[0]
    return line if position_of(line := key.rpartition("!")[2]) else key


def _as_draft(found: Located, options: ReadOptions) -> Draft:
    cells = Cells.of(found.grid, options.vocabulary())
    draft = Draft(cells, options)
    for axis in ROWS, COLUMNS:
        places = {number: at for at, number in enumerate(cells.numbers[axis].tolist())}
        for at, line in found.lines[axis].items():
            if (place := places.get(int(found.numbers(axis)[at]))) is not None:
                draft.lines[axis][place] = line
    draft.items = COLUMNS if draft.having(COLUMNS, "criteria") else ROWS
    heads = draft.having(ROWS, "criteria", "items")
    draft.top = max(
        [
            *heads,
            *(
                at
                for at in draft.having(ROWS, "labels")
                if at - 1 in heads and draft.items == COLUMNS
            ),
        ],
        default=NONE,
    )
    draft.upper = heads[0] if heads and heads[0] != draft.top else NONE
    texts = (at for at in draft.free(COLUMNS) if not draft.valued[at])
    draft.side = next(iter(draft.having(COLUMNS, "criteria", "items")), next(texts, NONE))
    keys = len(draft.having(COLUMNS, "criteria", "items", "experts")) > 1 and draft.items == COLUMNS
    draft.reshaped = keys or not heads or bool(found.block.separator)
    return draft


def _ask_about_new_lines(draft: Draft) -> None:
    axis, listed = draft.items, set(draft.lines[draft.items])
    check_widths(draft)
    find_lines(draft, Working.of(draft))
    for at, line in draft.lines[axis].items():
        filled = (draft.along(axis, draft.cells.text)[at] != "").sum() > 1 or axis == ROWS
        if (
            at not in listed
            and line.role != "values"
            and filled
            and at != (draft.top, draft.side)[axis]
        ):
            choices = {
                LINE_ROLES[line.role].rstrip("."): draft.as_role(axis, at, line.role),
                "An item like the others": draft.as_role(axis, at, "item"),
            }
            draft.doubts.clear()
            draft.ask(
                f"the saved reading does not say what {draft.describe(axis, at)} is. Which is it?",
                choices,
                (axis, at),
            )
            break
    if stops := [doubt for doubt in draft.doubts if doubt.stops and "add up" not in doubt.question]:
        raise unanswered(stops[:1])


def _with_new_sheets(book: Book, reading: Reading, options: ReadOptions) -> list[Block]:
    """Where each expert has a sheet, a sheet that the reading does not know may be another's."""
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
            question = f"{book.name}: the saved reading does not know the sheet {quoted(title)}. What is it?"
            raise unanswered([Doubt(question, choices)])
        blocks.append(attrs.evolve(model, sheet=title, expert=title))
    return blocks
