"""The whole guess: the blocks, then the fields of the sheet that they make."""

from typing import NamedTuple

import attrs

from ifsclust.criteria.criterion import Direction
from ifsclust.doubts import Doubt
from ifsclust.errors import InputError, suggestion
from ifsclust.reading.apply.arrange import arrange
from ifsclust.reading.apply.roll_up import rolled_up
from ifsclust.reading.formats import Book
from ifsclust.reading.guess.fields.headers import category_weights
from ifsclust.reading.guess.fields.proposal import guess_fields
from ifsclust.reading.guess.roll_up import ask_about_repeated_names, propose_roll_up, roll_up_note
from ifsclust.reading.guess.saved import saved_blocks
from ifsclust.reading.guess.stated import refuse_unmatched, stated_roles
from ifsclust.reading.guess.tables.joining import Proposal, propose_blocks
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Reading
from ifsclust.reading.sheet import Sheet
from ifsclust.text.labels import fold, split_names


class Guess(NamedTuple):
    """A reading, the sheet that its blocks make, and the doubts that need not stop a run.

    `direction` is that of every criterion, if the sheet's own totals show it.
    """

    reading: Reading
    sheet: Sheet
    doubts: list[Doubt]
    notes: list[str]
    direction: Direction | None


def guess(book: Book, options: ReadOptions) -> Guess:
    """The likeliest reading of a file. A doubt that always stops a run is raised."""
    given = options.reading or Reading()
    saved = bool(given.blocks) and not _moves_table(options, given)
    if options.roll_up and not (saved or options.layout):
        options = attrs.evolve(options, layout="rows")
    proposal = saved_blocks(book, given, options) if saved else propose_blocks(book, options)
    sheet = arrange(book, proposal.blocks)
    missing = tuple(dict.fromkeys((*given.missing, *options.vocabulary().missing)))
    options = attrs.evolve(options, missing=missing)
    if plan := propose_roll_up(sheet, options, given.roll_up):
        proposal.notes.append(roll_up_note(plan, sheet.cells.height))
        sheet = rolled_up(sheet, plan, options.vocabulary())
    # The saved fields no longer fit if transactions are now rolled up by another column.
    kept = given.fields if (plan and plan.by) == (given.roll_up and given.roll_up.by) else ()
    fields, missing = guess_fields(sheet, options, proposal, kept, saved and bool(kept))
    _check_names(sheet, options, proposal)
    if not (saved or options.layout or options.like):
        ask_about_repeated_names(sheet, fields, options.id is not None)
    read = {fold(block.sheet) for block in proposal.blocks}
    reading = Reading(
        blocks=proposal.blocks,
        roll_up=plan,
        fields=fields,
        category_weights=given.category_weights or category_weights(sheet),
        missing=missing,
        merge=given.merge if options.merge == "mean" else options.merge,
        expert_weights=given.expert_weights,
        other_sheets=[title for title in book.shown if fold(title) not in read and len(read) > 1],
    )
    return Guess(
        reading, sheet, proposal.doubts, [*sheet.notes, *proposal.notes], proposal.direction
    )


def _check_names(sheet: Sheet, options: ReadOptions, proposal: Proposal) -> None:
    """Refuse a --role, an --id or an --expert that names nothing in the file."""
    if options.like is not None and not options.role:
        return
    labels = [*proposal.labels, *sheet.cells.columns]
    refuse_unmatched(stated_roles(options), proposal.matched, labels)
    for option in ("id", "expert") if sheet.moved else ():
        for name in map(str, split_names(getattr(options, option) or (), labels)):
            # A name may be part of a header, as "Quality" is of "Quality [Acme]".
            known = (*labels, "sheets", "sections")
            if not (name.isdecimal() or any(fold(name) in fold(label) for label in known)):
                advice = suggestion(name, filter(None, labels))
                raise InputError(f"--{option}: There is no column {name!r}. {advice}")


def _moves_table(options: ReadOptions, saved: Reading) -> bool:
    """Whether an option such as --area or --layout contradicts the blocks of a saved reading."""
    turned = any(line.role == "criteria" for block in saved.blocks for line in block.columns)
    turns = options.layout and turned == (options.layout == "rows")
    # Where each expert has a sheet, --sheet adds one more.
    other_sheet = options.sheet and not any(block.expert for block in saved.blocks)
    return bool(options.area or options.header is not None or turns or other_sheet)
