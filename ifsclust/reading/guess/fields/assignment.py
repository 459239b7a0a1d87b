"""The fields of an arranged sheet, with the roles that the user or a saved reading gave them."""

from collections.abc import Sequence
from typing import Any

import attrs
import polars as pl

from ifsclust.criteria.criterion import Code, Criterion, Reason
from ifsclust.criteria.kinds import KINDS
from ifsclust.criteria.kinds.asked import asked_kind
from ifsclust.criteria.kinds.text import as_text
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, listed, suggestion
from ifsclust.reading.guess.fields.column_pairs import fields
from ifsclust.reading.guess.fields.column_types import Column
from ifsclust.reading.guess.stated import StatedRole, stated_as_ignored, stated_roles
from ifsclust.reading.guess.words import PASSING
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import FIELD_ROLES, Field
from ifsclust.reading.sheet import Sheet, labels_of, quoted
from ifsclust.text.labels import Col, find_column, flag, fold, split_names

_OPTIONS = {"id": "items", "expert": "experts", "truth": "truth", "ignore": "ignored"}
_OPTIONS |= dict.fromkeys(("use", "category", "number"), "criterion")


@attrs.define
class Assignment:
    """The fields of a sheet while their roles are decided, by the index of their first columns.

    Attributes:
        free: The columns that no rule has given a role yet.
        given: The fields that a saved reading or the arrangement has settled.
        identifiers: The columns that label the rows, each with the reason to think so.
        matched: The entries of --role that named a field.
    """

    sheet: Sheet
    columns: Sequence[Column]
    options: ReadOptions
    fields: dict[int, Field]
    free: dict[int, Column]
    given: set[int]
    identifiers: dict[int, Code] = attrs.Factory(dict)
    matched: set[StatedRole] = attrs.Factory(set)

    def give(self, at: int, role: str, code: Code, detail: str = "", **changes: Any) -> None:
        """Give a field its role. `code` and `detail` are the reason that `inspect` shows."""
        self.fields[at] = attrs.evolve(
            self.fields[at], role=role, why=Reason(code, detail), **changes
        )
        self.free.pop(at, None)

    def singles(self) -> dict[int, Column]:
        """The free columns that are no part of a pair."""
        return {at: c for at, c in self.free.items() if len(self.fields[at].headers) == 1}

    def column_of(self, role: str) -> Column | None:
        taken = (
            at for at, field in self.fields.items() if field.role == role and at not in self.free
        )
        return next((self.columns[at] for at in taken), None)

    def find(self, wanted: Col) -> int:
        """The field with this name, or else the one that holds this column."""
        try:
            names = [field.name for field in self.fields.values()]
            return list(self.fields)[find_column(wanted, names, by_position=False)]
        except InputError:
            header = self.sheet.cells.columns[find_column(wanted, self.sheet.cells.columns)]
        return next(at for at, field in self.fields.items() if header in field.headers)

    def named(self, wanted: Any) -> list[int]:
        """The fields that an option names. Names that match none are skipped."""
        found = []
        for name in () if wanted is None else split_names(wanted, self.sheet.cells.columns):
            try:
                found.append(self.find(name))
            except InputError:
                continue
        return found


def stated_fields(
    sheet: Sheet,
    columns: Sequence[Column],
    options: ReadOptions,
    given: Sequence[Field],
    saved: bool,
) -> Assignment:
    """A field for each column or set of columns, with the roles that are stated and not guessed.

    Under a `saved` reading nothing is guessed, so a column that is new or has gone raises a doubt.
    """
    places = {fold(name): at for at, name in reversed(list(enumerate(sheet.cells.columns)))}
    settled = {}
    for field in given:
        if all(fold(name) in places for name in field.headers):
            at = [places[fold(name)] for name in field.headers]
            own = [sheet.cells.columns[j] for j in at]
            settled[min(at)] = attrs.evolve(field, columns=() if own == [field.name] else own)
        elif saved and field.role in ("criterion", "must-have", "items") and options.like is None:
            _ask_about_absent(sheet, field, options)
    taken = {name for field in settled.values() for name in field.headers}
    found = dict(sorted({**_grouped(sheet, columns, options, taken), **settled}.items()))
    free = {at: columns[at] for at in found if at not in settled}
    state = Assignment(sheet, columns, options, found, free, set(settled))
    follow_options(state)
    if saved and options.like is None:
        _ask_about_new(state)
    return state


def _grouped(
    sheet: Sheet, columns: Sequence[Column], options: ReadOptions, taken: set[str]
) -> dict[int, Field]:
    """The columns that are not `taken`, alone or in the sets that their headers make."""
    headers, like = sheet.cells.columns, options.like or ()
    known = {fold(criterion.name): criterion.kind for criterion in like}

    def graded(index: int) -> bool:
        """Whether a column could hold mu or nu."""
        if known:
            return fold(headers[index]) not in known
        return grades(columns[index]).is_between(0, 1).all()

    # A known criterion such as "price_low" stays one column, and joins no pair or interval.
    numeric = [
        column.kind in ("number", "blank")
        and known.get(fold(name)) != "number"
        and name not in taken
        for column, name in zip(columns, headers, strict=True)
    ]
    asked = {*known.values(), asked_kind(options.kind).name}
    if sheet.moved:
        # In a reshaped table, such as a pivoted long one, the columns l, m and u are read as one
        # triangular number even if the user did not ask for that kind.
        asked.add("triangular")
    found = {}
    for name, at, direction, joint, form in fields(headers, numeric, graded, asked):
        kinds, own = {columns[index].kind for index in at}, [headers[index] for index in at]
        if own[0] not in taken:
            kind = kinds.pop() if len(at) == 1 or kinds == {"blank"} else joint
            if form and not _holds_counts(
                [columns[j] for j in at], graded(at[0]) and graded(at[1])
            ):
                form = ""
            parts = () if own == [name] else own
            found[at[0]] = Field(name, "criterion", parts, kind, direction, form=form)
    return found


def _holds_counts(votes: Sequence[Column], graded: bool) -> bool:
    """Whether columns of votes count them, and do not give their shares."""
    percent = as_text(votes[0].cells.head(20)).str.contains("%").any()
    return not (percent or (graded and (grades(votes[0]) % 1).any()))


def _ask_about_absent(sheet: Sheet, field: Field, options: ReadOptions) -> None:
    if not stated_as_ignored(options, field.name):
        name = next(
            name for name in field.headers if fold(name) not in map(fold, sheet.cells.columns)
        )
        near = suggestion(name, sheet.cells.columns)
        question = f"{sheet.source} has no {quoted(name)}, which the saved reading has."
        choice = Choice(f"Do without {quoted(field.name)}", {"role": f"{field.name}=ignored"})
        raise unanswered(
            [Doubt(f"{question} {near}" if near.startswith("Did") else question, [choice])]
        )


def _ask_about_new(state: Assignment) -> None:
    doubts = []
    for at in list(state.free):
        name, kind = state.fields[at].name, state.fields[at].kind
        if kind == "blank" or state.sheet.roles.get(name):
            continue
        roles = {
            "A criterion": "criterion",
            "A description": "describes",
            "Something to leave out": "ignored",
        }
        choices = [Choice(label, {"role": f"{name}={role}"}) for label, role in roles.items()]
        offered = choices[::2] if kind in KINDS else choices[1:]
        question = f"{state.sheet.source}: the saved reading does not say what {quoted(name)} is."
        doubts.append(Doubt(f"{question} Which is it?", offered))
    if doubts:
        raise unanswered(doubts[:3])


def follow_options(state: Assignment) -> None:
    """Give the roles that the blocks, `like` and the options state. The options overrule all."""
    said, sheet = _said(state), state.sheet
    for at, field in state.fields.items():
        role = sheet.roles.get(field.headers[0])
        if role and at not in said and (at in state.free or role in ("items", "experts")):
            state.give(at, role, Code.TOTAL if role in ("total", "derived") else Code.LAYOUT)
    if state.options.like is not None:
        for at, known in _match_known(state, state.options.like, said).items():
            state.give(
                at,
                "criterion",
                Code.KNOWN,
                name=known.name,
                kind=known.kind,
                columns=state.fields[at].headers,
            )
    for at, (option, role) in said.items():
        field = state.fields[at]
        if role in ("items", "experts", "truth"):
            # The named column replaces the one that had this role in the saved reading.
            for other in state.given - said.keys():
                if state.fields[other].role == role:
                    state.give(other, "describes", Code.TEXT)
        if option in ("category", "number"):
            state.give(at, role, Code.OPTION, option, kind=option)
        elif role != "criterion" or field.kind in KINDS:
            state.give(at, role, Code.OPTION, option)
        elif field.kind == "blank":
            state.give(at, "ignored", Code.BLANK)
        elif len(terms := _passing(state.columns[at])) > 1:
            points = {"kind": "number", "direction": "benefit", "scale": "range 0..1"}
            state.give(at, role, Code.OPTION, option, terms=terms, **points)
        else:
            raise InputError(
                f"{sheet.source}: the column {field.name!r} holds no numbers or ratings. "
                f"Pass {flag('category', field.name)}, or --terms for its words."
            )
    for at in state.given - said.keys() if state.options.use else ():
        if state.fields[at].role == "criterion":
            state.give(at, "ignored", Code.NOT_USED)


def _passing(column: Column) -> dict[str, list[float]]:
    """The points for each of a column's words such as Pass and Fail."""
    said = labels_of(column.cells).drop_nulls().unique(maintain_order=True).head(10)
    return {word: [PASSING[fold(word)]] for word in said if fold(word) in PASSING}


def _said(state: Assignment) -> dict[int, tuple[str, str]]:
    """For each field that the user named, the option that named it and its role."""
    said: dict[int, tuple[str, str]] = {}
    names = [*state.sheet.cells.columns, *(field.name for field in state.fields.values())]
    for option, role in _OPTIONS.items():
        value = getattr(state.options, option)
        wanted = [] if value is None else split_names(value, names)
        if option in ("expert", "truth") and len(wanted) > 1:
            raise InputError(f"--{option} takes one column, not {listed(list(map(str, wanted)))}.")
        if (
            role in state.sheet.roles.values()
            and option in ("id", "expert")
            and (state.sheet.moved or not state.named(value))
        ):
            continue  # The option was already used to lay out the blocks.
        for name in wanted:
            try:
                at = state.find(name)
            except InputError as error:
                if (
                    option == "ignore"
                    and state.sheet.moved
                    and fold(str(name)) in state.sheet.passed_over
                ):
                    continue
                raise InputError(f"--{option}: {error}") from None
            earlier = said.setdefault(at, (option, role))[0]
            if (earlier, option) in (("use", "category"), ("use", "number")):
                said[at] = option, role
            elif earlier == "ignore" and option in ("category", "number"):
                continue  # A user who tried --number may then give up and add --ignore.
            elif earlier != option and option != "ignore":
                raise InputError(
                    f"The column {state.fields[at].name!r} is named by both "
                    f"--{earlier} and --{option}. Keep one."
                )
    for stated in stated_roles(state.options):
        if stated.role in FIELD_ROLES and not stated.key.isdecimal():
            for at in state.named([stated.key]):
                said[at] = "role", stated.role
                state.matched.add(stated)
    return said


def _match_known(
    state: Assignment, known: Sequence[Criterion], said: dict[int, tuple[str, str]]
) -> dict[int, Criterion]:
    """Each known criterion, by the key of its field."""
    free = [at for at in state.fields if said.get(at, ("number",))[0] == "number"]
    names = [state.fields[at].name for at in free]
    matched: dict[int, Criterion] = {}
    absent = []
    for criterion in known:
        try:
            at = free[find_column(criterion.name, names, by_position=False)]
        except InputError:
            absent.append(criterion.name)
            continue
        if at in matched:
            absent.append(criterion.name)
        matched[at] = criterion
    if absent:
        near = suggestion(absent[0], [state.fields[at].name for at in free if at not in matched])
        fix = (
            f"{near} If so, rename it." if near.startswith("Did") else "Add it; cells may be blank."
        )
        raise InputError(
            f"{state.sheet.source} has no column {listed(list(map(repr, absent)))}. {fix}"
        )
    for at in state.given - matched.keys():
        if state.fields[at].role in ("criterion", "must-have"):
            state.give(at, "ignored", Code.UNKNOWN)
    return matched


def grades(column: Column) -> pl.Series:
    """A column of numbers such as 0.3 or 0,3 as floats. Any other cell is null."""
    return as_text(column.cells).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
