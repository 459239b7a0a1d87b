"""From a header and a body to a decision table."""

from collections.abc import Sequence
from typing import cast

import attrs
import numpy as np
import polars as pl

from ifsclust.decision.cells import Vocabulary
from ifsclust.decision.criterion import Criterion, Ignored, Kind, Role
from ifsclust.decision.experts import merge_panel, one_row_each
from ifsclust.decision.kinds import Column, classify
from ifsclust.decision.lookup import flag
from ifsclust.decision.naming import labels_of
from ifsclust.decision.options import Options
from ifsclust.decision.parsing import Parsed, Parser, unified
from ifsclust.decision.quantities import DecimalMark
from ifsclust.decision.roles import REMEDIES, assign_roles
from ifsclust.decision.sheet import Sheet
from ifsclust.decision.table import DecisionTable, Panel
from ifsclust.decision.words import parse_weights
from ifsclust.errors import InputError, counted, listed
from ifsclust.values import Ints, seal

_MOST_FAULTS = 8


def build_table(sheet: Sheet, options: Options) -> DecisionTable:
    """Give each column its job, parse the criteria, and merge the experts if there are any."""
    vocabulary = options.vocabulary()
    columns = classify(sheet.cells, vocabulary)
    roles = assign_roles(sheet, columns, options)
    numbers = [column.cells for column in columns if column.kind == "number"]
    decimal = DecimalMark(sheet, numbers, options.decimal)
    parser = Parser(sheet, vocabulary, decimal, known=options.like is not None)
    parsed = _parse_all(parser, columns, roles, options.like)

    def cells_of(role: Role) -> pl.Series:
        return columns[role.positions[0] - 1].cells

    def blanks(role: Role) -> int:
        if role.job == "criterion":
            values = parsed[role.name][1]
            return int(np.count_nonzero(np.isnan(values[:, 0] if values.ndim > 1 else values)))
        if role.job in ("names", "experts"):
            return labels[role.job].null_count()
        return int(vocabulary.blank(cells_of(role)).sum())

    jobs = {role.job: role for role in roles}
    labels = {job: labels_of(cells_of(jobs[job])) for job in ("names", "experts") if job in jobs}
    names = labels.get("names")
    if names is None or names.has_nulls():
        numbered = pl.int_range(1, sheet.cells.height + 1, eager=True).cast(pl.String)
        names = numbered if names is None else names.fill_null(numbered)
    left_out = [role for role in roles if role.job == "ignored"]
    describing = [role for role in left_out if _describes(role)]
    table = DecisionTable(
        names=names.alias("name"),
        criteria=tuple(criterion for criterion, _ in parsed.values()),
        columns=[values for _, values in parsed.values()],
        ignored=tuple(Ignored(role.name, role.reason, _remedy(role)) for role in left_out),
        descriptions=pl.DataFrame([_text(cells_of(role), vocabulary) for role in describing]),
        truth=_text(cells_of(jobs["truth"]), vocabulary) if "truth" in jobs else None,
        original=sheet.cells,
        source=sheet.source,
        notes=(*sheet.notes, *parser.notes, *_minutes(sheet, roles)),
        roles=tuple(attrs.evolve(role, blanks=blanks(role)) for role in roles),
    )
    if "experts" in labels:
        table = _merged(table, sheet, labels.get("names"), labels["experts"], options)
    elif options.expert_weights is not None or options.merge != "mean":
        given = "--merge" if options.expert_weights is None else "--expert-weights"
        raise InputError(
            f"{given} needs experts, and {sheet.source} shows none. Name their column with "
            "--expert, or pass --expert sheets for one sheet each."
        )
    return table if options.cost is None else table.with_costs(options.cost)


def _parse_all(
    parser: Parser, columns: Sequence[Column], roles: list[Role], like: Sequence[Criterion] | None
) -> dict[str, Parsed]:
    """Every criterion by name, or one error that lists the bad cells of all of them."""
    used = {role.name: role for role in roles if role.job == "criterion"}
    source = parser.sheet.source
    if not used:
        reasons = listed([f"{role.name!r} ({role.job}: {role.reason})" for role in roles], 4)
        raise InputError(
            f"{source} has no column of numbers, ratings or yes and no: {reasons}. Give your "
            "rating words in a --terms file, or name categories with --category."
        )
    parsed, faults = {}, []
    for criterion in like or [
        Criterion(r.name, cast(Kind, r.kind), r.marked) for r in used.values()
    ]:
        parts = [columns[position - 1] for position in used[criterion.name].positions]
        try:
            parsed[criterion.name] = parser.parse(parts, criterion)
        except InputError as error:
            faults.append(str(error))
        if len(faults) == _MOST_FAULTS:
            faults.append("Later columns were not checked.")
            break
    if faults:
        raise InputError("\n".join(faults))
    return parsed


def _describes(role: Role) -> bool:
    unasked = not role.reason.startswith("--ignore") and role.reason != "it has no header"
    return unasked and role.kind in ("text", "date")


def _remedy(role: Role) -> str:
    if role.reason not in REMEDIES:
        return ""
    option = "category" if role.kind in ("text", "date") else REMEDIES[role.reason]
    return flag(option, role.name)


def _text(cells: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    text = labels_of(cells)
    return text.scatter(np.flatnonzero(vocabulary.blank(text)), None)


def _minutes(sheet: Sheet, roles: Sequence[Role]) -> list[str]:
    headers = sheet.cells.columns
    marked = [headers[r.positions[0] - 1] for r in roles if r.marked and r.kind == "number"]
    return [
        f"Took {header!r} to say that less is better. If it means minutes, write (minutes)."
        for header in marked
        if header.lower().endswith("(min)")
    ]


def _merged(
    table: DecisionTable, sheet: Sheet, items: pl.Series | None, raters: pl.Series, options: Options
) -> DecisionTable:
    """The table with one row for each item, from one with a row for each expert and item."""
    if items is None:
        raise InputError(
            f"{sheet.source}: no column names the items that the experts in {raters.name!r} "
            f"rated. Name it with --id, or pass {flag('ignore', raters.name)} if it lists none."
        )
    (names, item_of), (experts, expert_of) = (_indexed(sheet, c) for c in (items, raters))
    again = pl.Series(item_of * len(experts) + expert_of).is_duplicated().to_numpy()
    if again.any():
        problem = "An expert may rate an item once. Remove a row, or name the items with --id."
        raise sheet.fault([raters.forward_fill(), items.forward_fill()], again, problem)
    given = [1] * len(experts) if options.expert_weights is None else options.expert_weights
    weights = parse_weights(given, experts.to_list(), "expert")
    kinds = tuple(criterion.kind for criterion in table.criteria)
    panel = Panel(tuple(experts), weights, options.merge, expert_of, item_of, table.columns, kinds)
    note = (
        f"Merged the ratings of {counted(len(experts), 'expert')} ({listed(panel.experts)}) "
        f"on {counted(len(names), 'item')}, by {options.merge}."
    )
    truth = table.truth
    return attrs.evolve(
        table,
        names=names.alias("name"),
        columns=merge_panel(panel),
        descriptions=one_row_each(table.descriptions, item_of),
        truth=None if truth is None else one_row_each(truth.to_frame(), item_of).to_series(),
        panel=panel,
        original=one_row_each(table.original, item_of),
        notes=(*table.notes, note),
    )


def _indexed(sheet: Sheet, labels: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct labels in order, and each row's index. A merged cell labels the rows below."""
    filled = unified(labels.forward_fill())
    if filled.has_nulls():
        raise sheet.fault([labels], filled.is_null().to_numpy(), "Fill in the name.")
    names = filled.unique(maintain_order=True)
    index = filled.replace_strict(names, pl.int_range(len(names), eager=True))
    return names, seal(index.to_numpy())
