"""From a header and a body to the fields of a decision table."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion, Ignored, Role
from ifsclust.criteria.kinds.base import Parsed
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.criteria.weights import WeightsRow
from ifsclust.errors import InputError, listed
from ifsclust.labels import flag
from ifsclust.reading.column_roles import NO_HEADER, REMEDIES, assign_roles, named_by
from ifsclust.reading.column_types import Column, classify
from ifsclust.reading.decimal_mark import DecimalMark
from ifsclust.reading.fields import Fields
from ifsclust.reading.identifiers import labels_of
from ifsclust.reading.notes import reading_notes, refuse_pairs_in_rows
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.panels import merged, unmerged
from ifsclust.reading.parsing import Parser
from ifsclust.reading.sheet import Sheet, quoted

_MOST_FAULTS = 8


def build_fields(sheet: Sheet, options: ReadOptions) -> Fields:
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
    doubted = () if options.like else reading_notes(sheet, columns, roles, options)
    texts = [cells_of(role) for role in roles if role.kind == "text" and role.job != "truth"]
    crossed = () if "experts" in labels else unmerged(texts)
    left_out = [role for role in roles if role.job == "ignored"]
    describing = [role for role in left_out if _describes(role)]
    fields = Fields(
        names=names.alias("name"),
        criteria=tuple(criterion for criterion, _ in parsed.values()),
        columns=tuple(values for _, values in parsed.values()),
        ignored=tuple(Ignored(role.name, role.reason, _remedy(role, roles)) for role in left_out),
        descriptions=pl.DataFrame([_text(cells_of(role), vocabulary) for role in describing]),
        truth=_text(cells_of(jobs["truth"]), vocabulary) if "truth" in jobs else None,
        weights_rows=tuple(_weights_rows(sheet, roles, vocabulary)),
        original=sheet.cells,
        fingerprint=sheet.fingerprint,
        source=sheet.source,
        panel=None,
        missing=vocabulary.missing,
        notes=(*sheet.notes, *parser.notes, *doubted, *crossed),
        roles=tuple(attrs.evolve(role, blanks=blanks(role)) for role in roles),
    )
    if "experts" in labels:
        weights = cells_of(jobs["expert weights"]) if "expert weights" in jobs else None
        return merged(fields, sheet, labels.get("names"), labels["experts"], weights, options)
    if options.expert_weights is not None or options.merge != "mean":
        given = "--merge" if options.expert_weights is None else "--expert-weights"
        raise InputError(
            f"{given} needs experts, and {sheet.source} shows none. Name their column with "
            "--expert, or pass --expert sheets for one sheet each."
        )
    return fields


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
    for criterion in like or [Criterion(r.name, r.kind, r.marked) for r in used.values()]:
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
