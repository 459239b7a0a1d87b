"""The fields of an arranged sheet, from their roles to the way in which their cells are written."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import attrs

from ifsclust.criteria.criterion import Code, Reason
from ifsclust.criteria.kinds.asked import asked_kind
from ifsclust.criteria.kinds.text import as_text
from ifsclust.errors import listed
from ifsclust.reading.apply.amounts import amount_parts
from ifsclust.reading.guess.fields import questions
from ifsclust.reading.guess.fields.assignment import Assignment, stated_fields
from ifsclust.reading.guess.fields.column_types import classify
from ifsclust.reading.guess.fields.decimal_mark import DecimalMark
from ifsclust.reading.guess.fields.headers import add_weights_and_directions
from ifsclust.reading.guess.fields.identifiers import names_versions
from ifsclust.reading.guess.fields.measurements import ask_about_no_answer_codes
from ifsclust.reading.guess.fields.notes import reading_notes, refuse_pairs_in_rows
from ifsclust.reading.guess.fields.number_kinds import settle_kinds, with_ranges
from ifsclust.reading.guess.fields.role_rules import ROLE_RULES
from ifsclust.reading.guess.fields.written_forms import Notation, written_forms
from ifsclust.reading.guess.tables.joining import Proposal
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Field
from ifsclust.reading.sheet import Sheet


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
    forms = written_forms(columns, vocabulary, proposal.legends)
    for at, form in forms.items():
        columns[at] = columns[at]._replace(kind=form.kind)
    if asked.name == "interval":
        columns = with_ranges(columns, vocabulary)
    state = stated_fields(sheet, columns, options, [*given, *proposal.fields], saved)
    proposal.matched |= state.matched
    proposal.doubts += questions.find_must_haves(state)
    for rule in ROLE_RULES:
        rule(state)
    for at in state.fields:
        state.fields[at] = _as_written(state, at, forms.get(at), proposal.blank)
    add_weights_and_directions(state, {at: form.top for at, form in forms.items() if form.top})
    _move_weights_from_remarks(state)
    if options.like is None:
        settle_kinds(state, asked)
    if aside := questions.words_for_no_mark(state):
        said = listed(list(map(repr, aside)))
        proposal.notes.append(f"Read {said} as a blank, where an expert stood aside.")
    _add_decimal_marks(state)
    if options.like is None and not saved:
        questions.ask_about_initials(state)
        questions.ask_about_numbered_pairs(state)
        ask_about_no_answer_codes(state)
        proposal.notes += reading_notes(state)
    blanks = (word for form in forms.values() for word in form.blanks)
    return list(state.fields.values()), tuple(dict.fromkeys([*vocabulary.missing, *blanks, *aside]))


def _as_written(state: Assignment, at: int, form: Notation | None, blank: float | None) -> Field:
    """The field, with the notation of its cells. A saved field keeps the one that it has."""
    field = state.fields[at]
    if field.role == "items" and names_versions(field.name):
        return attrs.evolve(field, form="as typed")
    if field.role != "criterion":
        return field
    if form is None and field.why == Reason(Code.OPTION, "number"):
        return attrs.evolve(field, form="amounts" if state.columns[at].plain is None else "")
    if at in state.given:
        return attrs.evolve(field, terms=()) if state.options.terms else field
    parts: dict[str, Any] = {"blank": blank} if field.kind == "number" else {}
    if form is not None and form.kind == field.kind:
        parts |= form.parts
    # A direction in the header wins over one that the cells imply.
    parts["direction"] = field.direction or parts.get("direction")
    return attrs.evolve(field, **parts)


def _move_weights_from_remarks(state: Assignment) -> None:
    """Give "Cost score" the weight that stands over "Cost rationale", the column before it."""
    weights = state.sheet.trait("weights")
    for (_, remarks), (at, field) in pairwise(list(state.fields.items())):
        stem = remarks.name.rpartition(" ")[0]
        if remarks.why == Reason(Code.REMARKS) and stem and field.name.startswith(stem):
            weight = "" if field.name in weights else weights.get(remarks.name, "")
            state.fields[at] = attrs.evolve(field, weight=field.weight or weight)


def _add_decimal_marks(state: Assignment) -> None:
    sheet, stated = state.sheet, state.options.decimal
    marks = DecimalMark(sheet, [c.cells for c in state.columns if c.kind == "number"], stated)

    def mark_of(header: str, field: Field) -> str:
        cells, plain = sheet.cells[header], header in sheet.plain
        if field.form == "amounts" and not plain:
            cells = amount_parts(as_text(cells))["digits"].alias(header)
        return "." if cells.dtype.is_numeric() else marks.of(cells, plain)

    for at, field in state.fields.items():
        numeric = (field.kind == "number" or len(field.headers) > 1) and not field.terms
        saved = at in state.given and field.why is None and not field.is_sum
        if field.role == "criterion" and numeric and (stated or not saved):
            found = {mark_of(header, field) for header in field.headers}
            state.fields[at] = attrs.evolve(field, decimal="," if "," in found else ".")
