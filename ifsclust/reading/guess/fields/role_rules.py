"""`ROLE_RULES`: the role of each column of an arranged sheet, by the first rule that gives one."""

from collections.abc import Callable

from ifsclust.criteria.criterion import Code
from ifsclust.criteria.kinds import KINDS
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError
from ifsclust.reading.guess.fields.assignment import Assignment, grades
from ifsclust.reading.guess.fields.column_pairs import part_of, result_columns
from ifsclust.reading.guess.fields.column_types import Column
from ifsclust.reading.guess.fields.identifiers import (
    as_identifier,
    holds_addresses,
    holds_remarks,
    is_open_question,
    lists_experts,
    name_column,
)
from ifsclust.reading.guess.fields.measurements import (
    CODED,
    TOTALLED,
    holds_codes,
    holds_ranks,
    is_weighed,
    on_unknown_scale,
    sums_others,
    weighs_items,
)
from ifsclust.reading.guess.words import EXPERT_WEIGHT, bookkeeping, header_matches, words
from ifsclust.reading.sheet import labels_of

RoleRule = Callable[[Assignment], None]


def ignore_earlier_results(state: Assignment) -> None:
    """Leave out the columns that --out added. Their memberships and scores lie from -1 to 1."""
    for run in result_columns(state.sheet.cells.columns):
        own = grades(state.columns[run[1]])
        if own.count() and own.is_between(-1, 1).all():
            for at in state.free.keys() & run:
                state.give(at, "ignored", Code.RESULT)


def ignore_bookkeeping(state: Assignment) -> None:
    """Leave out the columns that a form adds, except those that may name the responses."""
    for at in sorted(bookkeeping(state.sheet.cells.columns) & state.free.keys()):
        naming = header_matches("(respon(se|dent) ?)?id|name", state.fields[at].name)
        if not (naming and state.column_of("items") is None) and not state.options.use:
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
        singles, names = state.singles(), state.column_of("items")
        for at in singles:
            if lists_experts(at, singles, state.identifiers, names):
                state.give(at, "experts", Code.HEADER)
                break


def take_expert_weights(state: Assignment) -> None:
    if state.column_of("experts") is not None:
        for at, column in state.singles().items():
            if header_matches(f"{EXPERT_WEIGHT}|{words('survey weight')}", column.cells.name):
                state.give(at, "expert weights", Code.HEADER)
                break


def take_names(state: Assignment) -> None:
    if state.column_of("items") is None:
        experts = state.column_of("experts")
        raters = None if experts is None else labels_of(experts.cells).forward_fill()
        singles = {at: c for at, c in state.singles().items() if not holds_addresses(c)}
        if experts is None and bookkeeping(state.sheet.cells.columns):
            singles = {at: c for at, c in singles.items() if not is_open_question(c)}
        if best := name_column(singles, state.identifiers, raters):
            state.give(best[0], "items", best[1])


def leave_out(role: str, code: Code, applies: Callable[[Assignment, int], object]) -> RoleRule:
    """A rule that gives this role to each free column to which a test applies."""

    def rule(state: Assignment) -> None:
        for at in [at for at in state.free if applies(state, at)]:
            state.give(at, role, code)

    return rule


def _unless_directed(
    header: str,
    applies: Callable[[Column, list[Column]], bool],
) -> Callable[[Assignment, int], bool]:
    """A test that a column's header matches and that `applies` holds for its cells.

    `applies` gets the other free columns too. A column with a stated direction never passes.
    """

    def test(state: Assignment, at: int) -> bool:
        field, options = state.fields[at], state.options
        if len(field.headers) > 1 or len(state.free) < 2 or not header_matches(header, field.name):
            return False
        directed = field.direction or at in (
            *state.named(options.cost),
            *state.named(options.benefit),
        )
        others = [column for j, column in state.free.items() if j != at]
        return applies(state.columns[at], others) and not directed

    return test


def take_criteria(state: Assignment) -> None:
    """Make a criterion of each remaining column. A mu and a nu that did not pair are an error."""
    halves = {}
    for at, field in [(at, state.fields[at]) for at in state.free]:
        state.give(at, "criterion", Code.KIND, KINDS[field.kind].holds)
        if field.kind == "number":
            halves[part_of(field.name)] = field.name
    if "mu" in halves and "nu" in halves:
        raise InputError(
            f"{state.sheet.source}: the columns {halves['mu']!r} and {halves['nu']!r} look like "
            "halves of IF pairs, but their names differ. Rename them, as in price_mu and price_nu."
        )


def _lacks_header(state: Assignment, at: int) -> bool:
    """Whether a column has no header where others do. That is a doubt if it is full of values."""
    sheet, kind, cells = state.sheet, state.fields[at].kind, state.columns[at].cells
    if not sheet.headed or cells.name not in sheet.unnamed or state.options.use:
        return False
    if kind in KINDS and at not in state.identifiers and 2 * cells.count() > len(cells):
        unnamed = [c.cells.name for c in state.free.values() if c.cells.name in sheet.unnamed]
        choices = [
            Choice("No criterion", {"ignore": unnamed}),
            Choice("A criterion", {"role": [f"{name}=criterion" for name in unnamed]}),
        ]
        question = f"{sheet.source}: column {at + 1} holds {KINDS[kind].holds} but has no header."
        raise unanswered([Doubt(f"{question} What is it?", choices)])
    return True


def _is_nominal(state: Assignment, at: int) -> bool:
    """Whether the file declares that a column holds labels, other than the 0 and 1 of a flag."""
    column = state.columns[at]
    if column.cells.name not in state.sheet.nominal or column.kind not in ("text", "number"):
        return False
    return column.plain is None or not column.plain.is_in([0.0, 1.0]).all()


def _on_unknown_scale(state: Assignment, at: int) -> bool:
    free = state.fields[at].kind == "text" and not (state.options.use or at in state.identifiers)
    if not free:
        return False
    # The table's own weight shows that a column is meant as a criterion.
    weighed = is_weighed(state.sheet.trait("weights").get(state.columns[at].cells.name, ""))
    return weighed or on_unknown_scale(state.columns[at], state.options.vocabulary())


ROLE_RULES: list[RoleRule] = [
    ignore_earlier_results,
    ignore_bookkeeping,
    leave_out("describes", Code.CODES, _is_nominal),
    find_identifiers,
    take_experts,
    take_expert_weights,
    take_item_weights,
    take_names,
    leave_out("ignored", Code.BLANK, lambda state, at: state.fields[at].kind == "blank"),
    leave_out("ignored", Code.ADDRESSES, lambda state, at: holds_addresses(state.columns[at])),
    leave_out("ignored", Code.UNKNOWN, lambda state, at: state.options.like is not None),
    leave_out("ignored", Code.NO_HEADER, _lacks_header),
    leave_out("ignored", Code.REMARKS, lambda state, at: holds_remarks(state.columns[at])),
    leave_out("unrated", Code.UNKNOWN_SCALE, _on_unknown_scale),
    leave_out("describes", Code.TEXT, lambda state, at: state.fields[at].kind == "text"),
    leave_out("describes", Code.DATES, lambda state, at: state.fields[at].kind == "date"),
    leave_out("ignored", Code.IDENTIFIER, lambda state, at: at in state.identifiers),
    leave_out("ignored", Code.NOT_USED, lambda state, at: state.options.use),
    leave_out("describes", Code.CODES, _unless_directed(CODED, holds_codes)),
    leave_out(
        "derived",
        Code.RANK,
        _unless_directed(words("place"), lambda column, _: holds_ranks(column)),
    ),
    leave_out("total", Code.TOTAL, _unless_directed(TOTALLED, sums_others)),
    take_criteria,
]
