"""The whole guess: the blocks, then the fields of the sheet that they make."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from ifsclust.criteria.criterion import Code, Reason
from ifsclust.criteria.kinds.asked import asked_kind
from ifsclust.criteria.kinds.text import as_text
from ifsclust.doubts import Doubt
from ifsclust.errors import InputError, listed, suggestion
from ifsclust.labels import fold
from ifsclust.reading.apply.amounts import amount_parts
from ifsclust.reading.apply.arrange import arrange
from ifsclust.reading.apply.names import item_names
from ifsclust.reading.apply.roll_up import rolled_up
from ifsclust.reading.formats import Book
from ifsclust.reading.guess.fields import details
from ifsclust.reading.guess.fields.assignment import Assignment, stated_fields
from ifsclust.reading.guess.fields.column_types import classify
from ifsclust.reading.guess.fields.decimal_mark import DecimalMark
from ifsclust.reading.guess.fields.identifiers import names_versions
from ifsclust.reading.guess.fields.measurements import refuse_no_answer_codes
from ifsclust.reading.guess.fields.notes import reading_notes, refuse_pairs_in_rows
from ifsclust.reading.guess.fields.number_kinds import settle_kinds, with_ranges
from ifsclust.reading.guess.fields.role_rules import ROLE_RULES
from ifsclust.reading.guess.lines.draft import stated_roles
from ifsclust.reading.guess.roll_up import ask_about_repeated_names, propose_roll_up, roll_up_note
from ifsclust.reading.guess.saved import saved_blocks
from ifsclust.reading.guess.tables.joining import Proposal, propose_blocks
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import FIELD_ROLES, LINE_ROLES, Field, Reading
from ifsclust.reading.sheet import Sheet


class Guess(NamedTuple):
    """A reading, the sheet that its blocks make, and the doubts that need not stop a run."""

    reading: Reading
    sheet: Sheet
    doubts: list[Doubt]
    notes: list[str]


def guess(book: Book, options: ReadOptions) -> Guess:
    """The likeliest reading of a file. A doubt that always stops a run is raised."""
    for _, _, role in stated_roles(options):
        if role not in (known := [*LINE_ROLES, *FIELD_ROLES, "item"]):
            raise InputError(f"--role: there is no role {role!r}. {suggestion(role, known)}")
    given = options.reading or Reading()
    turned = any(line.role == "criteria" for block in given.blocks for line in block.columns)
    # An option that puts the table elsewhere, or turns it, calls for other blocks.
    moved = (
        options.area
        or options.header is not None
        or (options.layout and turned == (options.layout == "rows"))
    )
    moved = moved or bool(options.sheet and not any(block.expert for block in given.blocks))
    saved = bool(given.blocks) and not moved
    if options.roll_up and not (saved or options.layout):
        options = attrs.evolve(options, layout="rows")
    proposal = saved_blocks(book, given, options) if saved else propose_blocks(book, options)
    sheet = arrange(book, proposal.blocks)
    missing = tuple(dict.fromkeys((*given.missing, *options.vocabulary().missing)))
    options = attrs.evolve(options, missing=missing)
    if plan := propose_roll_up(sheet, options, given.roll_up):
        proposal.notes.append(roll_up_note(plan, sheet.cells.height))
        sheet = rolled_up(sheet, plan, options.vocabulary())
    # The saved fields describe other columns if the lines are now added up for other items.
    kept = given.fields if (plan and plan.by) == (given.roll_up and given.roll_up.by) else ()
    fields, missing = guess_fields(sheet, options, proposal, kept, saved and bool(kept))
    if not (saved or options.layout or options.like):
        ask_about_repeated_names(sheet, fields, options.id is not None)
    read = {fold(block.sheet) for block in proposal.blocks}
    reading = Reading(
        blocks=proposal.blocks,
        roll_up=plan,
        fields=fields,
        category_weights=given.category_weights or details.category_weights(sheet),
        missing=missing,
        merge=given.merge if options.merge == "mean" else options.merge,
        expert_weights=given.expert_weights,
        other_sheets=[title for title in book.shown if fold(title) not in read and len(read) > 1],
    )
    return Guess(reading, sheet, proposal.doubts, [*sheet.notes, *proposal.notes])


def guess_fields(
    sheet: Sheet,
    options: ReadOptions,
    proposal: Proposal,
    given: Sequence[Field] = (),
    saved: bool = False,
) -> tuple[list[Field], tuple[str, ...]]:
    """The fields of a sheet, and the words that stand for a blank. The proposal takes the notes."""
    vocabulary, asked = options.vocabulary(), asked_kind(options.kind)
    columns = classify(sheet, vocabulary)
    refuse_pairs_in_rows(sheet, columns)
    forms = details.written_forms(columns, vocabulary, proposal.legends)
    for at, form in forms.items():
        columns[at] = columns[at]._replace(kind=form.get("kind", columns[at].kind))
    if asked.name == "interval":
        columns = with_ranges(columns, vocabulary)
    state = stated_fields(sheet, columns, options, [*given, *proposal.fields], saved)
    proposal.doubts += details.find_must_haves(state)
    for rule in ROLE_RULES:
        rule(state)
    missing, tops = (
        list(vocabulary.missing),
        {at: form["top"] for at, form in forms.items() if "top" in form},
    )
    for at, field in state.fields.items():
        if field.role == "items" and names_versions(field.name):
            state.fields[at] = attrs.evolve(field, form="as typed")
        elif (
            field.role == "criterion"
            and field.why == Reason(Code.OPTION, "number")
            and at not in forms
        ):
            state.fields[at] = attrs.evolve(
                field, form="" if columns[at].plain is not None else "amounts"
            )
        elif field.role == "criterion" and at not in state.given:
            form = {k: v for k, v in forms.get(at, {}).items() if k not in ("top", "missing")}
            form = form if form.get("kind") == field.kind else {}
            marked: dict[str, Any] = {"direction": field.direction} if field.direction else {}
            shared: dict[str, Any] = proposal.shared if field.kind == "number" else {}
            state.fields[at] = attrs.evolve(field, **shared | form | marked)
            missing += forms.get(at, {}).get("missing", ())
        elif options.terms and field.terms:
            state.fields[at] = attrs.evolve(field, terms=())
    details.add_weights_and_directions(state, tops)
    if options.like is None:
        settle_kinds(state, asked)
    names = (
        item_names(sheet, [field for field in state.fields.values() if field.role == "items"])
        if sheet.cells.height <= 2_000
        else None
    )
    if aside := details.words_for_no_mark(state, names):
        proposal.notes.append(
            f"Read {listed(list(map(repr, aside)))} as a blank, where an expert stood aside."
        )
    _add_decimal_marks(state)
    if options.like is None and not saved:
        details.refuse_other_initials(state)
        details.refuse_numbered_pairs(state)
        refuse_no_answer_codes(state)
        proposal.notes += reading_notes(state)
    return list(state.fields.values()), (*dict.fromkeys([*missing, *aside]),)


def _add_decimal_marks(state: Assignment) -> None:
    sheet, given = state.sheet, state.options.decimal
    numbers = [column.cells for column in state.columns if column.kind == "number"]
    marks = DecimalMark(sheet, numbers, given)
    for at, field in state.fields.items():
        numeric = field.kind == "number" or len(field.headers) > 1
        known = at in state.given and not given and field.why is None and field.form != "sum"
        if field.role == "criterion" and numeric and not field.terms and not known:
            found = set()
            for name in field.headers:
                cells, plain = sheet.cells[name], name in sheet.plain
                if field.form == "amounts" and not plain:
                    cells = amount_parts(as_text(cells))["digits"].alias(name)
                found.add(marks.of(cells, plain) if not cells.dtype.is_numeric() else ".")
            state.fields[at] = attrs.evolve(field, decimal=min(found))
