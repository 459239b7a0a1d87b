"""`ROLE_RULES`: the job of each column, as a criterion, the names, the experts, or none."""

from collections.abc import Callable, Sequence
from typing import Any

import attrs
import polars as pl

from ifsclust.criteria.criterion import Code, Criterion, Reason, Role, find_role
from ifsclust.criteria.kinds import KINDS
from ifsclust.criteria.kinds.asked import asked_kind
from ifsclust.criteria.kinds.text import as_text
from ifsclust.errors import InputError, listed, suggestion
from ifsclust.labels import Cols, find_column, flag, fold, split_names
from ifsclust.reading.column_pairs import fields, part_of, result_columns
from ifsclust.reading.column_types import Column
from ifsclust.reading.identifiers import (
    as_identifier,
    holds_addresses,
    holds_remarks,
    is_open_question,
    labels_of,
    name_column,
)
from ifsclust.reading.keywords import (
    EXPERT_WEIGHT,
    bookkeeping,
    header_matches,
    is_expert_header,
    words,
)
from ifsclust.reading.measurements import (
    CODED,
    TOTALLED,
    holds_codes,
    holds_ranks,
    on_unknown_scale,
    subtotals,
    sums_others,
    weighs_items,
)
from ifsclust.reading.non_items import numbers_of
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.reshaping import named
from ifsclust.reading.sheet import Sheet

_JOBS = {"id": "names", "expert": "experts", "truth": "truth", "ignore": "ignored"}
_REPEATING_EXPERT = f"{words('repeating expert')}( ?{words('expert suffix')})?"


@attrs.define
class Assignment:
    """The roles so far. A role is keyed by the index of its first column.

    Attributes:
        free: The columns that no rule has given a job yet.
        identifiers: The columns that label the rows, each with the reason to think so.
    """

    sheet: Sheet
    columns: Sequence[Column]
    options: ReadOptions
    roles: dict[int, Role]
    free: dict[int, Column]
    identifiers: dict[int, Code] = attrs.Factory(dict)

    def give(self, at: int, job: Any, code: Code, detail: str = "", **changes: Any) -> None:
        self.roles[at] = attrs.evolve(self.roles[at], job=job, why=Reason(code, detail), **changes)
        del self.free[at]

    def singles(self) -> dict[int, Column]:
        """The free columns that are no part of a pair."""
        return {at: c for at, c in self.free.items() if len(self.roles[at].positions) == 1}

    def column_of(self, job: str) -> Column | None:
        return next((self.columns[at] for at, r in self.roles.items() if r.job == job), None)


RoleRule = Callable[[Assignment], None]


def assign_roles(sheet: Sheet, columns: Sequence[Column], options: ReadOptions) -> list[Role]:
    """A role for each column or pair of columns, from the first rule that gives it a job."""
    headers = sheet.cells.columns
    known = {fold(criterion.name) for criterion in options.like or ()}

    def graded(index: int) -> bool:
        if known:
            return fold(headers[index]) not in known
        return _grades(columns[index]).is_between(0, 1).all()

    numeric = [column.kind in ("number", "blank") for column in columns]
    roles = {}
    asked = {criterion.kind for criterion in options.like or ()} | {asked_kind(options.kind).name}
    # A known number keeps its column, even if it is headed like the end of an interval.
    alone = {fold(criterion.name) for criterion in options.like or () if criterion.kind == "number"}
    numeric = [own and fold(name) not in alone for own, name in zip(numeric, headers, strict=True)]
    for name, at, direction, joint in fields(headers, numeric, graded, asked):
        kinds = {columns[index].kind for index in at}
        kind = kinds.pop() if len(at) == 1 or kinds == {"blank"} else joint
        positions = tuple(index + 1 for index in at)
        roles[at[0]] = Role(name, positions, "criterion", kind, 0, Reason(Code.GIVEN), direction)
    state = Assignment(sheet, columns, options, roles, {at: columns[at] for at in roles})
    for rule in ROLE_RULES:
        rule(state)
    return list(roles.values())


def follow_options(state: Assignment) -> None:
    keys, roles = list(state.roles), list(state.roles.values())
    said = _said(roles, state.sheet.cells.columns, state.options)
    if state.options.like is not None:
        for index, known in _match_known(state.sheet, roles, state.options.like, said).items():
            state.give(keys[index], "criterion", Code.KNOWN, name=known.name, kind=known.kind)
    for index, option in said.items():
        at, role = keys[index], roles[index]
        if option == "expert" and state.sheet.tabs is not None:
            state.give(at, "experts", Code.SHEETS)
        elif state.sheet.found.get(option):
            state.give(at, _JOBS[option], Code.LAYOUT)
        elif option == "category":
            state.give(at, "criterion", Code.OPTION, option, kind="category")
        elif option == "number" and at not in state.free:
            continue  # It is a known criterion.
        elif option in _JOBS or role.kind in KINDS:
            state.give(at, _JOBS.get(option, "criterion"), Code.OPTION, option)
        elif role.kind == "blank":
            state.give(at, "ignored", Code.BLANK)
        else:
            raise InputError(
                f"{state.sheet.source}: the column {role.name!r} holds no numbers or ratings. "
                f"Pass {flag('category', role.name)}, or a --terms file for its words."
            )


def ignore_earlier_results(state: Assignment) -> None:
    """The columns that --out added. Its memberships and scores lie between -1 and 1."""
    for run in result_columns(state.sheet.cells.columns):
        grades = _grades(state.columns[run[1]])
        if grades.count() and grades.is_between(-1, 1).all():
            for at in state.free.keys() & run:
                state.give(at, "ignored", Code.RESULT)


def ignore_bookkeeping(state: Assignment) -> None:
    """A form's own columns, but for those that may name the responses."""
    for at in sorted(bookkeeping(state.sheet.cells.columns) & state.free.keys()):
        naming = header_matches("(respon(se|dent) ?)?id|name", state.roles[at].name)
        if not (naming and state.column_of("names") is None) and not state.options.use:
            state.give(at, "ignored", Code.FORM)


def take_item_weights(state: Assignment) -> None:
    if state.column_of("experts") is None and state.options.like is None:
        for at, column in state.singles().items():
            if weighs_items(column, state.columns):
                state.give(at, "item weights", Code.HEADER)
                break


def find_identifiers(state: Assignment) -> None:
    codes = {at: as_identifier(state.sheet, at, state.columns) for at in state.singles()}
    state.identifiers = {at: code for at, code in codes.items() if code}


def take_experts(state: Assignment) -> None:
    if state.column_of("experts") is None:
        singles, names = state.singles(), state.column_of("names")
        for at in singles:
            if _lists_experts(at, singles, state.identifiers, names):
                state.give(at, "experts", Code.HEADER)
                break


def take_expert_weights(state: Assignment) -> None:
    if state.column_of("experts") is not None:
        for at, column in state.singles().items():
            if header_matches(f"{EXPERT_WEIGHT}|{words('survey weight')}", column.cells.name):
                state.give(at, "expert weights", Code.HEADER)
                break


def take_names(state: Assignment) -> None:
    if state.column_of("names") is None:
        experts = state.column_of("experts")
        raters = None if experts is None else labels_of(experts.cells).forward_fill()
        singles = {at: c for at, c in state.singles().items() if not holds_addresses(c)}
        if experts is None and bookkeeping(state.sheet.cells.columns):
            singles = {at: c for at, c in singles.items() if not is_open_question(c)}
        if best := name_column(singles, state.identifiers, raters):
            state.give(best[0], "names", best[1])


def ignore(code: Code, applies: Callable[[Assignment, int], object]) -> RoleRule:
    """A rule that leaves out each free column to which a test applies."""

    def rule(state: Assignment) -> None:
        for at in [at for at in state.free if applies(state, at)]:
            state.give(at, "ignored", code)

    return rule


def _unless_directed(
    header: str,
    applies: Callable[[Column, list[Column]], bool],
) -> Callable[[Assignment, int], bool]:
    """A test of a column so headed, among the other free ones. A direction overrules it."""

    def test(state: Assignment, at: int) -> bool:
        role = state.roles[at]
        if len(role.positions) > 1 or len(state.free) < 2 or not header_matches(header, role.name):
            return False
        places = (place for j in state.free if j != at for place in state.roles[j].positions)
        others = [state.columns[place - 1] for place in places]
        return applies(state.columns[at], others) and not _is_directed(state, at)

    return test


def _is_directed(state: Assignment, at: int) -> bool:
    said = (*named(state.sheet, state.options.cost), *named(state.sheet, state.options.benefit))
    return bool(state.roles[at].marked) or at in said


def ignore_subtotals(state: Assignment) -> None:
    for at in subtotals(state.singles()):
        if not _is_directed(state, at):
            state.give(at, "ignored", Code.TOTAL)


def take_criteria(state: Assignment) -> None:
    """All that is left. But a mu and a nu column whose names differ are a slip, not two numbers."""
    halves = {}
    for at, role in [(at, state.roles[at]) for at in state.free]:
        state.give(at, "criterion", Code.KIND, KINDS[role.kind].holds)
        if role.kind == "number":
            halves[part_of(role.name)] = role.name
    if "mu" in halves and "nu" in halves:
        raise InputError(
            f"{state.sheet.source}: the columns {halves['mu']!r} and {halves['nu']!r} look like "
            "halves of IF pairs, but their names differ. Rename them, as in price_mu and price_nu."
        )


def _lacks_header(state: Assignment, at: int) -> bool:
    """Whether a column has no header where others do. That is an error if it is full of values."""
    sheet, kind, cells = state.sheet, state.roles[at].kind, state.columns[at].cells
    if not sheet.headed or at not in sheet.unnamed or state.options.use:
        return False
    if kind in KINDS and at not in state.identifiers and 2 * cells.count() > len(cells):
        unnamed = ",".join(str(j + 1) for j in sorted(sheet.unnamed & state.free.keys()))
        raise InputError(
            f"{sheet.source}: column {at + 1} holds {KINDS[kind].holds} but has no header. "
            f"Give it one (for a pair: price_mu, price_nu), or pass --ignore {unnamed}."
        )
    return True


def _is_nominal(state: Assignment, at: int) -> bool:
    """Whether the file declares that a column holds labels, other than the 0 and 1 of a flag."""
    column = state.columns[at]
    if column.cells.name not in state.sheet.nominal or column.kind not in ("text", "number"):
        return False
    return column.plain is None or not column.plain.is_in([0.0, 1.0]).all()


def _is_weighed(cells: pl.Series) -> bool:
    """Whether a column has a weight other than 0, or a word such as "mandatory" in its place."""
    worded = as_text(cells).str.contains(f"(?i){words('must-have')}").any()
    return bool(worded or (numbers_of(cells) > 0).any())


def _on_unknown_scale(state: Assignment, at: int) -> bool:
    free = state.roles[at].kind == "text" and not (state.options.use or at in state.identifiers)
    if not free:
        return False
    # The table's own weight shows that a column is meant as a criterion.
    weights, name = state.sheet.weights, state.columns[at].cells.name
    if weights is not None and name in weights and _is_weighed(weights[name]):
        return True
    return on_unknown_scale(state.columns[at], state.sheet.vocabulary)


ROLE_RULES: list[RoleRule] = [
    follow_options,
    ignore_earlier_results,
    ignore_bookkeeping,
    ignore(Code.CODES, _is_nominal),
    find_identifiers,
    take_experts,
    take_expert_weights,
    take_item_weights,
    take_names,
    ignore(Code.BLANK, lambda state, at: state.roles[at].kind == "blank"),
    ignore(Code.ADDRESSES, lambda state, at: holds_addresses(state.columns[at])),
    ignore(Code.UNKNOWN, lambda state, at: state.options.like is not None),
    ignore(Code.NO_HEADER, _lacks_header),
    ignore(Code.REMARKS, lambda state, at: holds_remarks(state.columns[at])),
    ignore(Code.UNKNOWN_SCALE, _on_unknown_scale),
    ignore(Code.TEXT, lambda state, at: state.roles[at].kind == "text"),
    ignore(Code.DATES, lambda state, at: state.roles[at].kind == "date"),
    ignore(Code.IDENTIFIER, lambda state, at: at in state.identifiers),
    ignore(Code.NOT_USED, lambda state, at: state.options.use),
    ignore(Code.CODES, _unless_directed(CODED, holds_codes)),
    ignore(Code.RANK, _unless_directed(words("place"), lambda column, _: holds_ranks(column))),
    ignore(Code.TOTAL, _unless_directed(TOTALLED, sums_others)),
    ignore_subtotals,
    take_criteria,
]


def _grades(column: Column) -> pl.Series:
    """Small numbers under either decimal mark, null where a cell is none."""
    return as_text(column.cells).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def _said(roles: Sequence[Role], headers: Sequence[str], options: ReadOptions) -> dict[int, str]:
    """For each role that the user named, the option that named it."""
    said: dict[int, str] = {}
    names = [*headers, *(role.name for role in roles)]
    for option in ("id", "expert", "truth", "ignore", "use", "category", "number"):
        value: Cols | None = getattr(options, option)
        wanted = [] if value is None else split_names(value, names)
        if option in ("expert", "truth") and len(wanted) > 1:
            raise InputError(f"--{option} takes one column, not {listed(list(map(str, wanted)))}.")
        for name in wanted:
            try:
                at = find_role(name, roles, headers)
            except InputError as error:
                raise InputError(f"--{option}: {error}") from None
            earlier = said.setdefault(at, option)
            if earlier == "use" and option in ("category", "number"):
                said[at] = option
            elif earlier != option and option != "ignore":
                raise InputError(
                    f"The column {roles[at].name!r} is named by both --{earlier} and --{option}. "
                    "Keep one."
                )
    return said


def _match_known(
    sheet: Sheet, roles: list[Role], known: Sequence[Criterion], said: dict[int, str]
) -> dict[int, Criterion]:
    """Each known criterion, by the index of its role."""
    free = [at for at in range(len(roles)) if said.get(at, "number") == "number"]
    names = [roles[at].name for at in free]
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
        spare = [roles[at].name for at in free if at not in matched]
        near = suggestion(absent[0], spare)
        fix = (
            f"{near} If so, rename it." if near.startswith("Did") else "Add it; cells may be blank."
        )
        raise InputError(f"{sheet.source} has no column {listed(list(map(repr, absent)))}. {fix}")
    return matched


def _lists_experts(
    index: int, columns: dict[int, Column], labels: dict[int, Code], names: Column | None
) -> bool:
    """Whether a column is headed like one of experts, and some item has a row from two of them."""
    column = columns[index]
    repeating = header_matches(_REPEATING_EXPERT, column.cells.name)
    repeating = repeating and 3 * column.cells.n_unique() <= 2 * len(column.cells)
    if not (repeating or is_expert_header(column.cells.name)) or column.kind in ("blank", "date"):
        return False
    others = {at: other for at, other in columns.items() if at != index}
    if names is not None:
        others, labels = {0: names}, {0: Code.GIVEN}
    experts = labels_of(column.cells).forward_fill()
    if experts.n_unique() < 2:
        return False
    shared, alone = name_column(others, labels, experts), name_column(others, labels)
    if shared is None:
        # Experts who rate no named item are an error, unless the column may be their scores.
        counted = experts.unique(maintain_order=True).head(2).to_list() == ["1", "2"]
        return alone is None and (column.kind == "text" or counted)
    # Where each row has a name of its own before it, a label that repeats is only a category.
    return alone is None or alone[0] >= shared[0] or others[alone[0]].kind != "text"
