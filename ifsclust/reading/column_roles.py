"""The job of each column: a criterion, the names, the experts, the known classes, or none."""

from collections.abc import Sequence
from typing import Any

import attrs
import polars as pl

from ifsclust.criteria.criterion import Criterion, Role, find_role
from ifsclust.criteria.kinds import KINDS
from ifsclust.criteria.kinds.text import as_text
from ifsclust.errors import InputError, listed, suggestion
from ifsclust.labels import Cols, find_column, flag, fold, split_names
from ifsclust.reading.column_pairs import fields, part_of, result_columns
from ifsclust.reading.column_types import Column
from ifsclust.reading.identifiers import (
    holds_remarks,
    identifiers,
    is_expert_header,
    is_expert_weight_header,
    labels_of,
    name_column,
)
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import Sheet

BY_SHEET, HOLDS_TEXT, NO_HEADER = "each has a sheet", "it holds text", "it has no header"
_RESULT = "it is the result of an earlier run"
REMEDIES = {
    _RESULT: "use",
    HOLDS_TEXT: "category",
    "it holds dates": "category",
    "it is an identifier": "use",
    "it holds remarks": "use",
    NO_HEADER: "use",
}
_JOBS = {"id": "names", "expert": "experts", "truth": "truth", "ignore": "ignored"}


def named_by(option: str) -> str:
    """The reason for a role that the user gave."""
    return f"--{option} names it"


def assign_roles(sheet: Sheet, columns: Sequence[Column], options: ReadOptions) -> list[Role]:
    """A role for each column or pair of columns: what the user said, else what the rules say."""
    headers = sheet.cells.columns
    known = {fold(criterion.name) for criterion in options.like or ()}

    def graded(index: int) -> bool:
        if known:
            return fold(headers[index]) not in known
        return _grades(columns[index]).is_between(0, 1).all()

    found = fields(headers, [column.kind in ("number", "blank") for column in columns], graded)
    roles = [
        Role(name, tuple(i + 1 for i in at), "criterion", _kind(columns, at), 0, "", direction)
        for name, at, direction in found
    ]
    said = _said(roles, headers, options)
    if options.like is not None:
        said |= dict.fromkeys(_match_known(sheet, roles, options.like, said), "like")

    def change(at: int, **changes: Any) -> None:
        roles[at] = attrs.evolve(roles[at], **changes)

    for at, option in said.items():
        if option == "expert" and sheet.tabs is not None:
            change(at, job="experts", reason=BY_SHEET)
        elif option in _JOBS:
            change(at, job=_JOBS[option], reason=named_by(option))
        elif option == "category":
            change(at, kind="category", reason=named_by(option))
        elif option == "like":
            change(at, reason="it is a known criterion")
        elif roles[at].kind == "blank":
            change(at, job="ignored", reason="it is blank")
        elif roles[at].kind not in KINDS:
            raise InputError(
                f"{sheet.source}: the column {roles[at].name!r} holds no numbers or ratings. "
                f"Pass {flag('category', roles[at].name)}, or a --terms file for its words."
            )
        else:
            change(at, reason=named_by(option))

    results = _earlier_results(columns)
    for at, role in enumerate(roles):
        if at not in said and role.positions[0] - 1 in results:
            change(at, job="ignored", reason=_RESULT)
            said[at] = "ignore"

    free = {r.positions[0] - 1: at for at, r in enumerate(roles) if at not in said}
    singles = {i: columns[i] for i, at in free.items() if len(roles[at].positions) == 1}
    labels = identifiers(sheet, dict(enumerate(columns)))
    labels = {index: reason for index, reason in labels.items() if index in singles}
    given = {role.job: columns[role.positions[0] - 1] for role in roles}
    if "experts" not in given:
        for index in singles:
            if _lists_experts(index, singles, labels, given.get("names")):
                change(free[index], job="experts", reason="its header says so")
                given["experts"] = singles.pop(index)
                break
    weighing = [index for index in singles if is_expert_weight_header(headers[index])]
    if "experts" in given and weighing:
        change(free[weighing[0]], job="expert weights", reason="its header says so")
        del singles[weighing[0]]
    if "names" not in given:
        experts = labels_of(given["experts"].cells).forward_fill() if "experts" in given else None
        if best := name_column(singles, labels, experts):
            change(free[best[0]], job="names", reason=best[1])

    for index, at in free.items():
        if roles[at].job == "criterion":
            reason = _left_out(sheet, roles[at], columns[index], index in labels, options)
            job = "ignored" if reason else "criterion"
            change(at, job=job, reason=reason or f"it holds {KINDS[roles[at].kind].holds}")
    _refuse_half_pairs(sheet, [roles[at] for at in free.values()])
    return roles


def _kind(columns: Sequence[Column], at: tuple[int, ...]) -> str:
    kinds = {columns[index].kind for index in at}
    return kinds.pop() if len(at) == 1 or kinds == {"blank"} else "if"


def _grades(column: Column) -> pl.Series:
    """Small numbers under either decimal mark, null where a cell is none."""
    return as_text(column.cells).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def _earlier_results(columns: Sequence[Column]) -> set[int]:
    """The columns that --out added. Its memberships and scores lie between -1 and 1."""
    found: set[int] = set()
    for run in result_columns([column.cells.name for column in columns]):
        grades = _grades(columns[run[1]])
        if grades.count() and grades.is_between(-1, 1).all():
            found.update(run)
    return found


def _said(roles: Sequence[Role], headers: Sequence[str], options: ReadOptions) -> dict[int, str]:
    """For each role that the user named, the option that named it."""
    said: dict[int, str] = {}
    names = [*headers, *(role.name for role in roles)]
    for option in ("id", "expert", "truth", "ignore", "use", "category"):
        value: Cols | None = getattr(options, option)
        wanted = [] if value is None else split_names(value, names)
        if option in ("id", "expert", "truth") and len(wanted) > 1:
            raise InputError(f"--{option} takes one column, not {listed(list(map(str, wanted)))}.")
        for name in wanted:
            try:
                at = find_role(name, roles, headers)
            except InputError as error:
                raise InputError(f"--{option}: {error}") from None
            earlier = said.setdefault(at, option)
            if (earlier, option) == ("use", "category"):
                said[at] = option
            elif earlier != option and option != "ignore":
                raise InputError(
                    f"The column {roles[at].name!r} is named by both --{earlier} and --{option}. "
                    "Keep one."
                )
    return said


def _match_known(
    sheet: Sheet, roles: list[Role], known: Sequence[Criterion], said: dict[int, str]
) -> list[int]:
    """Give each known criterion's column its name and kind, and return where they are."""
    free = [at for at in range(len(roles)) if at not in said]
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
    for at, criterion in matched.items():
        roles[at] = attrs.evolve(roles[at], name=criterion.name, kind=criterion.kind)
    return list(matched)


def _lists_experts(
    index: int, columns: dict[int, Column], labels: dict[int, str], names: Column | None
) -> bool:
    """Whether a column is headed like one of experts, and some item has a row from two of them."""
    column = columns[index]
    if not is_expert_header(column.cells.name) or column.kind in ("blank", "date"):
        return False
    others = {at: other for at, other in columns.items() if at != index}
    if names is not None:
        others, labels = {0: names}, {0: "given"}
    experts = labels_of(column.cells).forward_fill()
    if experts.n_unique() < 2:
        return False
    shared, alone = name_column(others, labels, experts), name_column(others, labels)
    if shared is None:
        # Experts who rate no named item are an error, unless the column may be their scores.
        counted = experts.unique(maintain_order=True).head(2).to_list() == ["1", "2"]
        return alone is None and (column.kind == "text" or counted)
    # Where each row has a name of its own before it, a label that comes back is only a category.
    return alone is None or alone[0] >= shared[0] or others[alone[0]].kind != "text"


def _left_out(sheet: Sheet, role: Role, column: Column, labels: bool, options: ReadOptions) -> str:
    """Why a column that the user did not name is no criterion, or "" if it is one."""
    if role.kind == "blank":
        return "it is blank"
    if options.like is not None:
        return "it is not among the known criteria"
    if sheet.headed and role.positions[0] - 1 in sheet.unnamed and not options.use:
        if role.kind in KINDS and not labels and 2 * column.cells.count() > len(column.cells):
            raise InputError(
                f"{sheet.source}: column {role.positions[0]} holds {KINDS[role.kind].holds} but "
                "has no header. Give it one (for a pair: price_mu, price_nu), or pass "
                f"--ignore {role.positions[0]}."
            )
        return NO_HEADER
    if holds_remarks(column):
        return "it holds remarks"
    if role.kind in ("text", "date"):
        return HOLDS_TEXT if role.kind == "text" else "it holds dates"
    if labels:
        return "it is an identifier"
    return "--use does not name it" if options.use else ""


def _refuse_half_pairs(sheet: Sheet, roles: Sequence[Role]) -> None:
    """A mu and a nu column whose names differ are a slip, not two numbers."""
    numbers = (role.name for role in roles if role.job == "criterion" and role.kind == "number")
    halves = {part_of(name): name for name in numbers}
    if "mu" in halves and "nu" in halves:
        raise InputError(
            f"{sheet.source}: the columns {halves['mu']!r} and {halves['nu']!r} look like "
            "halves of IF pairs, but their names differ. Rename them, as in price_mu and price_nu."
        )
