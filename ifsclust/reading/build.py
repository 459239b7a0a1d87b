"""From a header and a body to the fields of a decision table."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Code, Criterion, Ignored, Reason, Role
from ifsclust.criteria.experts import Panel, merge_panel, one_row_each
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.kinds.asked import asked_kind
from ifsclust.criteria.kinds.base import Parsed
from ifsclust.criteria.kinds.compound import Compound
from ifsclust.criteria.kinds.text import Vocabulary, canonical_labels
from ifsclust.criteria.terms import built_in
from ifsclust.criteria.value_scale import ValueScale
from ifsclust.criteria.weights import WeightsRow, parse_weights
from ifsclust.errors import InputError, counted, listed
from ifsclust.labels import flag, fold, named_items
from ifsclust.reading.amounts import starts_with_amounts, with_cells_read
from ifsclust.reading.column_pairs import fields, header_weights
from ifsclust.reading.column_roles import assign_roles
from ifsclust.reading.column_types import Column, classify
from ifsclust.reading.decimal_mark import DecimalMark
from ifsclust.reading.identifiers import addresses, labels_of, shown_experts, without_addresses
from ifsclust.reading.measurements import highest, is_total, item_weights, refuse_no_answer_codes
from ifsclust.reading.non_items import numbers_of
from ifsclust.reading.notes import reading_notes, refuse_pairs_in_rows, unmerged_experts
from ifsclust.reading.number_kinds import settle_kinds, with_ranges
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.parsing import Parser
from ifsclust.reading.reshaping import factorize, named
from ifsclust.reading.sheet import Sheet, quoted
from ifsclust.values import Floats, Ints, seal

_MOST_FAULTS = 8
_MOST_GRADES = 11
# An option can bring in a column that was left out for one of these reasons.
_USABLE = {Code.RESULT, Code.TEXT, Code.DATES, Code.IDENTIFIER, Code.REMARKS, Code.NO_HEADER}
_USABLE |= {Code.UNKNOWN_SCALE, Code.CODES}


class Fields(TypedDict):
    """The arguments of a `DecisionTable`, which describes them."""

    names: pl.Series
    criteria: tuple[Criterion, ...]
    columns: tuple[Floats, ...]
    ignored: tuple[Ignored, ...]
    descriptions: pl.DataFrame
    truth: pl.Series | None
    panel: Panel | None
    weights_rows: tuple[WeightsRow, ...]
    item_weights: Floats | None
    leaders: tuple[str, ...]
    original: pl.DataFrame
    source: str
    fingerprint: tuple[int, str] | None
    missing: tuple[str, ...]
    notes: tuple[str, ...]
    roles: tuple[Role, ...]


def build_fields(sheet: Sheet, options: ReadOptions) -> Fields:
    """Give each column its job, parse the criteria, and merge the experts if there are any."""
    options = attrs.evolve(options, **sheet.found)
    if sheet.tabs is not None:  # Stacked sheets end in a column of their titles.
        options = attrs.evolve(options, expert=sheet.cells.width)
    vocabulary = options.vocabulary()
    columns = classify(sheet.cells, vocabulary)
    refuse_pairs_in_rows(sheet, columns)
    numbers = [column.cells for column in columns if column.kind == "number"]
    decimal = DecimalMark(sheet, numbers, options.decimal)
    columns = with_cells_read(columns, _forced(sheet, options), vocabulary, decimal)
    asked = asked_kind(options.kind)
    if asked.name == "interval":
        columns = with_ranges(columns, vocabulary)
    roles = assign_roles(sheet, columns, options)
    if options.like is None:
        roles = settle_kinds(sheet.source, columns, roles, asked, vocabulary)
    parser = Parser(sheet, vocabulary, decimal, known=options.like is not None, q=asked.q)
    parsed = _parse_all(parser, columns, roles, options.like)

    if options.like is None:
        guessed = [r.name for r in roles if r.job == "criterion" and r.kind == "number"]
        forced = {r.name for r in roles if r.why == Reason(Code.OPTION, "number")}
        scores = {n: parsed[n][1] for n in guessed if n not in forced and not parsed[n][0].unit}
        refuse_no_answer_codes(sheet.source, scores)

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
    if len(naming := [labels_of(cells_of(role)) for role in roles if role.job == "names"]) > 1:
        parts = (cells.scatter(addresses(cells).arg_true(), None) for cells in naming)
        joined = pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()
        labels["names"] = joined.replace("", None)
    if "experts" in labels:
        labels["experts"] = shown_experts(labels["experts"], options)
    if "names" in labels:
        labels["names"] = without_addresses(labels["names"], "Item")
    names = labels.get("names")
    if names is None or names.has_nulls():
        numbered = pl.int_range(1, sheet.cells.height + 1, eager=True).cast(pl.String)
        names = numbered if names is None else names.fill_null(numbered)
    column_notes = () if options.like else reading_notes(sheet, columns, roles, options)
    texts = [cells_of(role) for role in roles if role.kind == "text" and role.job != "truth"]
    crossed = () if "experts" in labels else unmerged_experts(texts)
    left_out = [role for role in roles if role.job == "ignored"]
    describing = [role for role in left_out if _describes(role)]
    totals = [role for role in left_out if role.why.code == Code.TOTAL and is_total(role.name)]
    leaders = highest(names, cells_of(totals[-1])) if totals else sheet.leaders
    table = Fields(
        names=names.alias("name"),
        criteria=tuple(_with_headings(sheet, roles, parsed)),
        columns=tuple(values for _, values in parsed.values()),
        ignored=tuple(
            Ignored(role.name, role.why, _remedy(role, roles, cells_of(role))) for role in left_out
        ),
        descriptions=pl.DataFrame([_text(cells_of(role), vocabulary) for role in describing]),
        truth=_text(cells_of(jobs["truth"]), vocabulary) if "truth" in jobs else None,
        weights_rows=tuple(_weights_rows(sheet, roles, parsed, vocabulary)),
        item_weights=(
            seal(item_weights(sheet, cells_of(jobs["item weights"])))
            if "item weights" in jobs
            else None
        ),
        leaders=() if "experts" in labels else leaders,
        original=sheet.cells,
        fingerprint=sheet.fingerprint,
        source=sheet.source,
        panel=None,
        missing=vocabulary.missing,
        notes=(*sheet.notes, *parser.notes, *column_notes, *crossed),
        roles=tuple(attrs.evolve(role, blanks=blanks(role)) for role in roles),
    )
    if "experts" in labels:
        weights = cells_of(jobs["expert weights"]) if "expert weights" in jobs else None
        return _merge_experts(
            table, sheet, labels.get("names"), labels["experts"], weights, options
        )
    if options.expert_weights is not None or options.merge != "mean":
        given = "--merge" if options.expert_weights is None else "--expert-weights"
        raise InputError(
            f"{given} needs experts, and {sheet.source} shows none. Name their column with "
            "--expert, or pass --expert sheets for one sheet each."
        )
    return table


def _forced(sheet: Sheet, options: ReadOptions) -> set[int]:
    """The columns that --number names, by their headers or by the names in those."""
    if not options.number:
        return set()
    headers = sheet.cells.columns
    plain = [field.name for field in fields(headers, [False] * len(headers))]
    renamed = attrs.evolve(sheet, cells=pl.DataFrame(schema=dict.fromkeys(plain, pl.String)))
    return {*named(sheet, options.number), *named(renamed, options.number)}


def _with_headings(
    sheet: Sheet, roles: Sequence[Role], parsed: dict[str, Parsed]
) -> Iterator[Criterion]:
    """The criteria, each with any category and any most points that the table gives it."""
    names = sheet.cells.columns
    headers = {role.name: names[role.positions[0] - 1] for role in roles}
    for name, (criterion, cells) in parsed.items():
        if category := sheet.categories.get(header := headers[name]):
            criterion = attrs.evolve(criterion, category=category)
        if sheet.maxima and sheet.weights is not None and criterion.kind == "number":
            most = float(numbers_of(sheet.weights[header])[0]) if header in sheet.weights else 0
            if most > 0 and not ((cells < 0) | (cells > most)).any():
                criterion = attrs.evolve(criterion, value_scale=ValueScale("marks", 0, most))
        yield criterion


def _weights_rows(
    sheet: Sheet, roles: Sequence[Role], parsed: dict[str, Parsed], vocabulary: Vocabulary
) -> Iterator[WeightsRow]:
    """What each row of weights has under the criteria. A pair of columns gives an IF weight."""
    headers = sheet.cells.columns
    if sheet.weights is None:
        rows = [{headers[at]: weight for at, (_, weight) in header_weights(headers).items()}]
    else:
        rows = pl.DataFrame([_text(cells, vocabulary) for cells in sheet.weights]).to_dicts()
    for row in rows:
        expert, cells = "", []
        for role in roles:
            parts = [text for at in role.positions if (text := row.get(headers[at - 1]))]
            if parts and role.job == "experts":
                expert = parts[0]
            elif parts and role.job == "criterion":
                cells.append((role.name, _weight(parsed[role.name][0], parts)))
        if cells:
            yield WeightsRow(expert, tuple(cells))


def _weight(criterion: Criterion, parts: list[str]) -> str:
    kind = kind_of(criterion)
    if isinstance(kind, Compound):
        return kind.as_weight(parts) or " ".join(parts)
    return f"({'; '.join(parts[:2]).replace(',', '.')})" if len(parts) > 1 else parts[0]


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
        texts = [columns[role.positions[0] - 1].cells for role in roles if role.job == "ignored"]
        if amounts := [flag("number", cells.name) for cells in texts if starts_with_amounts(cells)]:
            fix = f"For each cell's first amount, pass {' '.join(amounts[:_MOST_FAULTS])}"
        else:
            fix = "Give your rating words in a --terms file, or name categories with --category."
        raise InputError(
            f"{source} has no column of numbers, ratings or yes and no: {reasons}. {fix}"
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
    if not sheet.separator or sheet.origins is not None:
        return []
    for row, cells in enumerate(sheet.cells.head(5).rows()):
        words = len(cells) > 1 and all((cell or "").strip()[:1].isalpha() for cell in cells)
        words = words and not any(fold(cell) in built_in() for cell in cells)
        numbers_below = any(c.str.contains("^[-0-9(<]").any() for c in sheet.cells[row + 1 :][:1])
        if not sheet.headed or (words and numbers_below):
            return [f"If row {sheet.rows[row]} is the header, pass --header {sheet.rows[row]}."]
    return []


def _describes(role: Role) -> bool:
    private = role.why.code in (Code.NO_HEADER, Code.ADDRESSES, Code.FORM)
    unasked = not private and role.why != Reason(Code.OPTION, "ignore")
    return unasked and (role.kind in ("text", "date") or role.why.code == Code.CODES)


def _remedy(role: Role, roles: Sequence[Role], cells: pl.Series) -> str:
    amounts = role.why.code in (Code.TEXT, Code.UNKNOWN_SCALE) and starts_with_amounts(cells)
    if amounts or (role.why.code in (Code.CODES, Code.TOTAL, Code.RANK) and role.kind == "number"):
        return flag("number", role.name)
    if role.why.code not in _USABLE:
        return ""
    if role.kind in ("text", "date"):
        return flag("category", role.name)
    # --use drops what it does not name, so it must name today's criteria too.
    used = (r for r in roles if r is role or (r.job == "criterion" and r.kind != "category"))
    positions = [str(r.positions[0]) for r in used]
    return f"--use {','.join(positions)}" if len(positions) <= 20 else "--use COLS"


def _text(cells: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    text = labels_of(cells)
    return text.scatter(np.flatnonzero(vocabulary.blank(text)), None)


def _merge_experts(
    rows: Fields,
    sheet: Sheet,
    items: pl.Series | None,
    raters: pl.Series,
    weights: pl.Series | None,
    options: ReadOptions,
) -> Fields:
    """Merge the `rows`, given the columns of items, of experts and of their weights."""
    if items is None:
        raise InputError(
            f"{sheet.source}: no column names the items that the experts in {raters.name!r} "
            f"rated. Name it with --id, or pass {flag('ignore', raters.name)} if it lists none."
        )
    (names, item_of), (experts, expert_of) = (factorize(sheet, c) for c in (items, raters))
    again = pl.Series(item_of * len(experts) + expert_of).is_duplicated().to_numpy()
    if again.any():
        problem = (
            "An expert has one row for an item, with a column for each criterion. "
            "Remove a row, or name the items with --id."
        )
        raise sheet.fault([raters.forward_fill(), items.forward_fill()], again, problem)
    given = options.expert_weights
    if given is None and weights is not None:
        given = _expert_weights(sheet, weights, expert_of)
    shares = seal(np.full(len(experts), 1 / len(experts)))
    if given is not None:
        shares = parse_weights(given, experts.to_list(), "expert").values
    criteria, truth = rows["criteria"], rows["truth"]
    worded = {criterion.name for criterion in criteria if criterion.terms}
    typed = {r.name: sheet.cells[:, r.positions[0] - 1] for r in rows["roles"] if r.name in worded}
    panel = Panel(
        tuple(experts), shares, options.merge, expert_of, item_of, rows["columns"], criteria, typed
    )
    columns, hints = merge_panel(panel), _unknown_scales(rows["descriptions"], item_of)
    return {
        **rows,
        "names": names.alias("name"),
        "columns": columns,
        "descriptions": one_row_each(rows["descriptions"], item_of),
        "truth": None if truth is None else one_row_each(truth.to_frame(), item_of).to_series(),
        "panel": panel,
        "original": one_row_each(rows["original"], item_of, "?"),
        "notes": (*rows["notes"], *_merge_notes(panel, names, columns), *hints),
    }


def _expert_weights(sheet: Sheet, cells: pl.Series, expert_of: Ints) -> list[str]:
    """Each expert's weight, from a column that gives it once or on each of that expert's rows."""
    weight = canonical_labels(labels_of(cells)).str.replace(r"^([0-9]+),([0-9]+)$", "${1}.${2}")
    rows = pl.DataFrame({"expert": expert_of, "weight": weight})
    given = pl.col("weight").drop_nulls()
    unsure = rows.select(given.n_unique().over("expert") != 1).to_series().to_numpy()
    if unsure.any():
        raise sheet.fault([cells], unsure, "Give each expert one weight.")
    return rows.group_by("expert").agg(given.first()).sort("expert")["weight"].to_list()


def _unknown_scales(texts: pl.DataFrame, item_of: Ints) -> Iterator[str]:
    """A note on text columns that hold few words, on which an item's experts differ."""
    graded = []
    for cells in texts:
        said = pl.DataFrame({"item": item_of, "word": cells}).drop_nulls()
        few = said["word"].n_unique() <= min(_MOST_GRADES, 0.7 * said.height)
        if few and said.n_unique() > said["item"].n_unique():
            graded.append(repr(cells.name))
    if graded:
        yield f"If the words in {listed(graded)} are ratings, give their meanings with --terms."


def _merge_notes(panel: Panel, names: pl.Series, merged: Sequence[Floats]) -> Iterator[str]:
    """What was merged, and the two slips that merging would hide."""
    yield (
        f"Merged the ratings of {counted(len(panel.experts), 'expert')} ({listed(panel.experts)}) "
        f"on {counted(len(names), 'item')}, by {panel.merge}."
    )
    if (partial := np.bincount(panel.item_of) < len(panel.experts)).any():
        yield f"Not every expert has a row for {named_items(names, partial)}."
    for criterion, cells, mean in zip(panel.criteria, panel.columns, merged, strict=True):
        if criterion.kind == "number":
            differs = np.bincount(panel.item_of, np.abs(cells - mean[panel.item_of]) > 0) > 0
            # A number on which the experts nearly always agree is a fact, such as a price.
            if 0 < 4 * differs.sum() <= len(names):
                yield (
                    f"Took the mean where {criterion.name!r} differs between the rows of "
                    f"{named_items(names, differs)}."
                )
