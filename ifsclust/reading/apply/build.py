"""A sheet and the fields of its reading to the arguments of a `DecisionTable`."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Code, Criterion, Ignored, Reason, Role
from ifsclust.criteria.experts import merge_panel, one_row_each
from ifsclust.criteria.kinds.base import Parsed
from ifsclust.criteria.kinds.number import numbers_of
from ifsclust.criteria.kinds.text import Vocabulary, as_text
from ifsclust.criteria.value_scale import ValueScale
from ifsclust.errors import InputError, listed
from ifsclust.reading.apply.amounts import starts_with_amounts
from ifsclust.reading.apply.experts import merge_notes, panel_of
from ifsclust.reading.apply.names import item_names, without_addresses
from ifsclust.reading.apply.parsing import Parser
from ifsclust.reading.apply.weights import said_of, weights_rows
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Field, Reading
from ifsclust.reading.sheet import Sheet, labels_of, quoted
from ifsclust.text.labels import flag
from ifsclust.values import Floats, seal

_MOST_LISTED = 8
_JOBS = {
    "items": "names",
    **{job: job for job in ("criterion", "experts", "expert weights", "item weights", "truth")},
}
_REASONS = {
    "unrated": Code.UNKNOWN_SCALE,
    "total": Code.TOTAL,
    "derived": Code.DERIVED,
    "must-have": Code.MUST_HAVE,
}


def build(sheet: Sheet, reading: Reading, options: ReadOptions) -> dict[str, Any]:
    """Parse the criteria, and merge the experts if there are any."""
    vocabulary = attrs.evolve(options, missing=reading.missing).vocabulary()
    parser = Parser(sheet, vocabulary)
    parsed = _parse_all(parser, reading, options.like)

    def having(*roles: str) -> list[Field]:
        return [field for field in reading.fields if field.role in roles]

    def cells_of(field: Field) -> pl.Series:
        return sheet.cells[field.headers[0]]

    def text_of(field: Field) -> pl.Series:
        text = labels_of(cells_of(field))
        return text.scatter(np.flatnonzero(vocabulary.blank(text)), None)

    named = item_names(sheet, having("items"))
    names = named  # An item without a name is called by its row's number.
    if names is None or names.has_nulls():
        numbered = pl.int_range(1, sheet.cells.height + 1, eager=True).cast(pl.String)
        names = numbered if names is None else names.fill_null(numbered)
    roles = _roles(sheet, reading, parsed, vocabulary)
    criteria = {name: criterion for name, (criterion, _) in parsed.items()}
    table: dict[str, Any] = {
        "names": names.alias("name"),
        "criteria": tuple(criteria.values()),
        "columns": tuple(values for _, values in parsed.values()),
        "ignored": tuple(
            Ignored(role.name, role.why, _remedy(role, cells_of(field)))
            for role, field in zip(roles, reading.fields, strict=True)
            if role.job == "ignored"
        ),
        "descriptions": pl.DataFrame(list(map(text_of, having("describes", "unrated")))),
        "truth": next(map(text_of, having("truth")), None),
        "weights_rows": tuple(weights_rows(sheet, reading, criteria, vocabulary)),
        "item_weights": next(
            (_item_weights(sheet, cells_of(f)) for f in having("item weights")), None
        ),
        "original": sheet.cells,
        "source": sheet.source,
        "missing": vocabulary.missing,
        "notes": tuple(parser.notes),
        "roles": roles,
    }
    if not (experts := having("experts")):
        if options.expert_weights is not None or options.merge != "mean":
            given = "--merge" if options.expert_weights is None else "--expert-weights"
            raise InputError(
                f"{given} needs experts, and {sheet.source} shows none. Name their column with "
                "--expert, or pass --expert sheets for one sheet each."
            )
        leaders = (_highest(names, cells_of(total)) for total in reversed(having("total")))
        return table | {"leaders": next(leaders, ())}
    if named is None:
        raise InputError(
            f"{sheet.source}: no column names the items that the experts in {experts[0].name!r} "
            f"rated. Name it with --id, or pass {flag('ignore', experts[0].name)} if it lists none."
        )
    weights = options.expert_weights
    if weights is None:
        typed_weights = next(map(cells_of, having("expert weights")), None)
        weights = dict(reading.expert_weights) or typed_weights
    raters = labels_of(cells_of(experts[0]))
    # Mail addresses are hidden, unless the user's weights name the experts by them.
    if "@" not in str(options.expert_weights or reading.expert_weights):
        raters = without_addresses(raters, "Expert")
        table["original"] = sheet.cells.with_columns(raters) if sheet.moved else sheet.cells
    typed = {f.name: cells_of(f) for f in reading.criteria if criteria[f.name].terms}
    names, panel = panel_of(
        sheet, (named, raters), [*parsed.values()], typed, weights, reading.merge
    )
    columns, truth = merge_panel(panel), table["truth"]
    return table | {
        "names": names.alias("name"),
        "columns": columns,
        "descriptions": one_row_each(table["descriptions"], panel.item_of),
        "truth": None if truth is None else one_row_each(truth.to_frame(), panel.item_of)[:, 0],
        "panel": panel,
        "original": one_row_each(table["original"], panel.item_of, "?"),
        "notes": (*table["notes"], *merge_notes(panel, names, columns)),
    }


def _parse_all(
    parser: Parser, reading: Reading, like: Sequence[Criterion] | None
) -> dict[str, Parsed]:
    """Every criterion by name, or one error that lists the bad cells of all of them."""
    sheet, fields = parser.sheet, {field.name: field for field in reading.criteria}
    if not fields and len(reading.fields) == 1:
        raise InputError(
            f"{sheet.source} reads as one column of text, {quoted(reading.fields[0].name)}. Part "
            "the cells with commas, semicolons or tabs."
        )
    if not fields:
        reasons = listed([f"{f.name!r} ({_reason(f)})" for f in reading.fields], 4)
        raise InputError(
            f"{sheet.source} has no column of numbers, ratings or yes and no: {reasons}. Give your "
            'rating words in order, as in --terms "top>fine>weak", or name categories with '
            "--category."
        )
    known = {criterion.name: criterion for criterion in like or ()}
    parsed, faults = {}, []
    for name in known or fields:
        try:
            criterion, cells = parser.parse(fields[name], known.get(name))
            if name in known:
                parsed[name] = attrs.evolve(known[name], unit=criterion.unit), cells
            else:
                parsed[name] = _described(criterion, cells, fields[name], sheet), cells
        except InputError as error:
            faults.append(error)
        if len(faults) == _MOST_LISTED:
            break
    if faults:
        stop = InputError("\n".join(map(str, faults)))
        if all(fault.doubts for fault in faults):
            stop.doubts = tuple(doubt for fault in faults for doubt in fault.doubts)
        raise stop
    return parsed


def _described(criterion: Criterion, cells: Floats, field: Field, sheet: Sheet) -> Criterion:
    """The criterion with the category and the scale that the reading or the sheet gives it."""
    category = field.category or "".join(said_of(field, sheet.trait("categories"))[:1])
    scale = ValueScale.parse(field.scale) if field.scale else None
    if not scale and field.kind == "number" and (most := said_of(field, sheet.trait("maxima"))):
        top = float(numbers_of(pl.Series(most))[0])
        if top > 0 and not ((cells < 0) | (cells > top)).any():
            scale = ValueScale("marks", 0, top)
    return attrs.evolve(criterion, category=category, value_scale=scale)


def _reason(field: Field) -> Reason:
    return field.why or Reason(_REASONS.get(field.role, Code.READING))


def _roles(
    sheet: Sheet, reading: Reading, parsed: dict[str, Parsed], vocabulary: Vocabulary
) -> tuple[Role, ...]:
    """What became of each field, as `inspect` lists it."""
    places = {name: at for at, name in enumerate(sheet.cells.columns, 1)}

    def role_of(field: Field) -> Role:
        cells = sheet.cells[field.headers[0]]
        if field.role == "criterion":
            values = parsed[field.name][1]
            blanks = int(np.isnan(values[:, 0] if values.ndim > 1 else values).sum())
        elif field.role in ("items", "experts"):
            blanks = cells.null_count()
        else:
            blanks = int(vocabulary.blank(cells).sum())
        job: Any = _JOBS.get(field.role, "ignored")
        positions = tuple(places[name] for name in field.headers)
        return Role(field.name, positions, job, field.kind, blanks, _reason(field), field.direction)

    return tuple(map(role_of, reading.fields))


def _remedy(role: Role, cells: pl.Series) -> str:
    """The option that would make a column a criterion; "" if the user chose to leave it out."""
    if role.kind == "blank" or role.why.code in (Code.OPTION, Code.NOT_USED, Code.UNKNOWN):
        return ""
    if role.kind == "number" or starts_with_amounts(cells):
        return flag("number", role.name)
    if role.kind in ("text", "date"):
        return flag("category", role.name)
    return flag("role", f"{role.name}=criterion")


def _item_weights(sheet: Sheet, cells: pl.Series) -> Floats:
    weights = numbers_of(cells)
    if (bad := ~(weights >= 0) | (not weights.any())).any():
        fix = f"Give each item a weight from 0 up, or pass {flag('ignore', cells.name)}"
        raise sheet.fault([cells], bad, fix)
    return seal(weights)


def _highest(names: pl.Series, totals: pl.Series) -> tuple[str, ...]:
    """The items with the highest of the table's own totals, which are such as 82 or 82/100."""
    values = numbers_of(as_text(totals).str.replace(" ?/.*", ""))
    return tuple(names.filter(values == np.fmax.reduce(values)))
