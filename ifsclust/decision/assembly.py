"""From a header and a body to a decision table."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import attrs
import numpy as np
import polars as pl

from ifsclust.decision.cells import Vocabulary
from ifsclust.decision.criterion import Criterion, Ignored, Kind, Role
from ifsclust.decision.doubts import doubts, refuse_pairs_in_rows
from ifsclust.decision.kinds import Column, classify
from ifsclust.decision.lookup import flag
from ifsclust.decision.naming import labels_of
from ifsclust.decision.options import Options
from ifsclust.decision.panels import merged, unmerged
from ifsclust.decision.parsing import Parsed, Parser
from ifsclust.decision.quantities import DecimalMark
from ifsclust.decision.roles import NO_HEADER, REMEDIES, assign_roles, named_by
from ifsclust.decision.sheet import Sheet, quoted
from ifsclust.decision.table import DecisionTable, WeightsRow
from ifsclust.errors import InputError, listed

_MOST_FAULTS = 8


def build_table(
    sheet: Sheet, options: Options, file: Path | None = None, terms_file: Path | None = None
) -> DecisionTable:
    """Give each column its job, parse the criteria, and merge the experts if there are any."""
    vocabulary = options.vocabulary()
    columns = classify(sheet.cells, vocabulary)
    refuse_pairs_in_rows(sheet, columns)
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
    doubted = () if options.like else doubts(sheet, columns, roles, options)
    texts = [cells_of(role) for role in roles if role.kind == "text" and role.job != "truth"]
    crossed = () if "experts" in labels else unmerged(texts)
    left_out = [role for role in roles if role.job == "ignored"]
    describing = [role for role in left_out if _describes(role)]
    table = DecisionTable(
        names=names.alias("name"),
        criteria=tuple(criterion for criterion, _ in parsed.values()),
        columns=[values for _, values in parsed.values()],
        ignored=tuple(Ignored(role.name, role.reason, _remedy(role, roles)) for role in left_out),
        descriptions=pl.DataFrame([_text(cells_of(role), vocabulary) for role in describing]),
        truth=_text(cells_of(jobs["truth"]), vocabulary) if "truth" in jobs else None,
        weights_rows=tuple(_weights_rows(sheet, roles, vocabulary)),
        original=sheet.cells,
        fingerprint=sheet.fingerprint,
        source=sheet.source,
        file=file,
        terms_file=terms_file,
        missing=vocabulary.missing,
        notes=(*sheet.notes, *parser.notes, *doubted, *crossed),
        roles=tuple(attrs.evolve(role, blanks=blanks(role)) for role in roles),
    )
    if "experts" in labels:
        weights = cells_of(jobs["expert weights"]) if "expert weights" in jobs else None
        table = merged(table, sheet, labels.get("names"), labels["experts"], weights, options)
    elif options.expert_weights is not None or options.merge != "mean":
        given = "--merge" if options.expert_weights is None else "--expert-weights"
        raise InputError(
            f"{given} needs experts, and {sheet.source} shows none. Name their column with "
            "--expert, or pass --expert sheets for one sheet each."
        )
    return table.with_costs(options.cost, options.benefit).with_ranges(options.range)


def _weights_rows(
    sheet: Sheet, roles: Sequence[Role], vocabulary: Vocabulary
) -> Iterator[WeightsRow]:
    """What each row of weights has under the criteria. A pair of columns gives an IF weight."""
    if sheet.weights is None:
        return
    for row in pl.DataFrame([_text(cells, vocabulary) for cells in sheet.weights]).iter_rows():
        expert, cells = "", []
        for role in roles:
            parts = [text for at in role.positions[:2] if (text := row[at - 1])]
            if parts and role.job == "experts":
                expert = parts[0]
            elif parts and role.job == "criterion":
                pair = f"({'; '.join(parts).replace(',', '.')})"
                cells.append((role.name, pair if len(parts) > 1 else parts[0]))
        if cells:
            yield WeightsRow(expert, tuple(cells))


def _parse_all(
    parser: Parser, columns: Sequence[Column], roles: list[Role], like: Sequence[Criterion] | None
) -> dict[str, Parsed]:
    """Every criterion by name, or one error that lists the bad cells of all of them."""
    used = {role.name: role for role in roles if role.job == "criterion"}
    source = parser.sheet.source
    if not used and len(roles) == 1:
        raise InputError(
            f"{source} reads as one column of text, {quoted(roles[0].name)}. Part the cells with "
            "commas, semicolons or tabs."
        )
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
        raise InputError("\n".join([*faults, *_header_hint(parser.sheet)]))
    return parsed


def _header_hint(sheet: Sheet) -> list[str]:
    """Bad cells may all come of one row that was meant as the header."""
    if not sheet.separator:
        return []
    for row, cells in enumerate(sheet.cells.head(5).rows()):
        words = len(cells) > 1 and all((cell or "").strip()[:1].isalpha() for cell in cells)
        numbers_below = any(c.str.contains("^[-0-9(<]").any() for c in sheet.cells[row + 1 :][:1])
        if not sheet.headed or (words and numbers_below):
            return [f"If row {sheet.rows[row]} is the header, pass --header {sheet.rows[row]}."]
    return []


def _describes(role: Role) -> bool:
    unasked = role.reason not in (named_by("ignore"), NO_HEADER)
    return unasked and role.kind in ("text", "date")


def _remedy(role: Role, roles: Sequence[Role]) -> str:
    if role.reason not in REMEDIES:
        return ""
    if role.kind in ("text", "date") or REMEDIES[role.reason] == "category":
        return flag("category", role.name)
    # --use drops what it does not name, so it must name today's criteria too.
    used = (r for r in roles if r is role or (r.job == "criterion" and r.kind != "category"))
    positions = [str(r.positions[0]) for r in used]
    return f"--use {','.join(positions)}" if len(positions) <= 20 else "--use COLS"


def _text(cells: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    text = labels_of(cells)
    return text.scatter(np.flatnonzero(vocabulary.blank(text)), None)
