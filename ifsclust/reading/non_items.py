"""Rows of totals, statistics or weights, which are not items."""

import re

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.number import parse_numbers
from ifsclust.criteria.kinds.text import as_text
from ifsclust.criteria.weights import is_whole
from ifsclust.errors import InputError, listed
from ifsclust.labels import fold, folded
from ifsclust.reading.column_types import classify
from ifsclust.reading.identifiers import labels_of
from ifsclust.reading.keywords import WEIGHTS, is_expert_header, words
from ifsclust.reading.sheet import Sheet, named_rows, quoted
from ifsclust.values import Bools, Floats

_TOTAL = words("total", "unspaced total")
_MAYBE_WEIGHTS = rf"(?i){words('maybe weights', 'maxima')}(?: ?\(.*\))? ?:?"
MAXIMA = rf"{words('maxima')}(?: ?\(.*\))? ?:?"
_SYMBOL = r"(?i)[wω](?:_?[jik]|t)?"
_SUMMARY = (
    f"(?i)(?:{words('total prefix')} ?)?(?:{_TOTAL}|{WEIGHTS}|{words('ideal', 'statistic')})"
    r"\.? ?:?"
)
_MENTION = rf"(?i-u:\b{words('total', 'all')}\b)|{words('unspaced total')}"
_FOOT_ROWS = 20
_COLUMNS = 20
_PIVOT_ROWS = 10_000
# Totals and means are typed rounded.
_ROUNDING = 0.005


def set_aside_totals_and_weights(sheet: Sheet) -> Sheet:
    """The sheet with such rows set aside, and a note that names them.

    At the foot a label such as "Total" is enough. Elsewhere, and for a label such as "Total Bran",
    the row's numbers must also be the sums or the means of other rows.
    """
    height = sheet.cells.height
    weights = _weights_of_experts(sheet)
    ends = [row for row in (0, height - 1) if height > 1 and _is_weights_row(sheet, row)]
    weights[ends[:1]] = True
    skipped = weights.copy()
    for row in {0, height - 1} if height > 2 else ():
        index, label = _label(sheet, row)
        if re.fullmatch(_MAYBE_WEIGHTS, label) and not index:
            # Priority is also a kind of delivery, so it takes shares to be sure of that one.
            maxima = bool(re.fullmatch(f"(?i){MAXIMA}", label))
            shares = not weights.any() and (_holds_maxima if maxima else _holds_shares)(sheet, row)
            if maxima and not weights.any():
                sheet = attrs.evolve(sheet, maxima=shares)
            weights[row] |= shares
            skipped[row] |= shares or " " in label
    # The footer is sought twice: a row that adds up may stand below labelled ones.
    for find in _expert_totals, _ideal_solutions, _footer, _verified_totals, _footer:
        skipped |= find(sheet, skipped)
    if not skipped.any():
        return sheet
    _refuse_hidden_subtotals(sheet, skipped)
    for row in np.flatnonzero(skipped & ~weights)[-_FOOT_ROWS:].tolist():
        weights[row] = is_weights_label(_label(sheet, row)[1])
    notes = list(sheet.notes)
    for found, treatment in (
        (weights, "Took {} ({}) as the criteria's weights, unless --weights gives others."),
        (skipped & ~weights, "Passed over {} ({}): not items."),
    ):
        if found.any():
            labels = [_label(sheet, row)[1] for row in np.flatnonzero(found)[:6].tolist()]
            shown = listed([quoted(label) if label else "no label" for label in labels])
            notes.append(treatment.format(named_rows(sheet.rows[found]), shown))
    notes[-1] += " To keep one as an item, rename it."
    rows = sheet.cells.filter(weights) if weights.any() else sheet.weights
    return attrs.evolve(sheet.keep(~skipped), weights=rows, notes=tuple(notes))


def are_parts(points: Floats) -> bool:
    """Whether these add up to 100, or else to the largest of them, which is then their total."""
    return bool(points.sum() == 100 or (len(points) > 3 and points.sum() == 2 * points.max()))


def summary_rows(labels: pl.Series) -> Bools:
    """Where criteria run down a column, the rows that sum up the others."""
    total = rf"(?:{words('total prefix')} ?)?{_TOTAL}(?: {words('value')})?"
    summary = (
        rf"^(?:{total}|{words('total score', 'place')}|score|sub ?total .*|.* (?:sub ?)?total)"
    )
    summary += r"(?: ?\(.*\))?:?$"
    return folded(as_text(labels)).str.contains(summary).fill_null(False).to_numpy()


def footer_length(sheet: Sheet) -> int:
    """How many of the last rows are labelled as totals or statistics."""
    return int(_footer(sheet, np.zeros(sheet.cells.height, dtype=bool)).sum())


def gives_weights(cells: dict[int, str]) -> bool:
    """Whether the filled cells of a row are numbers under a label of weights, or are shares."""
    label, *typed = [""] * (0 not in cells) + list(cells.values())
    if len(typed) < 2 or not all(re.fullmatch("[0-9.,]+ ?%?", cell) for cell in typed):
        return False
    shares = is_whole(float(numbers_of(pl.Series(typed)).sum()))
    labelled = is_weights_label(label) or bool(re.fullmatch(_SYMBOL, label))
    return labelled or (shares and bool(re.fullmatch(f"{_MAYBE_WEIGHTS}|", label)))


def _label(sheet: Sheet, row: int) -> tuple[int, str]:
    """The first cell of a row that starts with a letter, and its column."""
    for index, cell in enumerate(sheet.cells.row(row)):
        if isinstance(cell, str) and re.match(r"\s*(%|[^\W\d_])", cell):
            return index, cell.strip()
    return 0, ""


def is_weights_label(label: str) -> bool:
    return bool(re.fullmatch(f"(?i){WEIGHTS} ?:?", label))


def _is_weights_row(sheet: Sheet, row: int) -> bool:
    """Whether a row is labelled as weights, or alone has no name and adds up to 1 or 100."""
    names = sheet.cells.to_series(0)
    index, label = _label(sheet, row)
    if not label:
        alone = labels_of(names[row : row + 1]).has_nulls() and labels_of(names).null_count() == 1
        return alone and _holds_shares(sheet, row)
    if re.fullmatch(_SYMBOL, label) and not index:
        # W may be a name among others, but hardly among A1, A2 and A3.
        said = label != "W" or _numbered(names) == len(names) - 1 or _holds_shares(sheet, row)
    else:
        said = is_weights_label(label)
    # A label that repeats is a category.
    return said and (sheet.cells.to_series(index) == sheet.cells[row, index]).sum() == 1


def _numbers_in(sheet: Sheet, row: int) -> Floats:
    values = numbers_of(pl.concat([as_text(cells) for cells in sheet.cells[row]]))
    return values[~np.isnan(values)]


def _holds_maxima(sheet: Sheet, row: int) -> bool:
    return are_parts(_numbers_in(sheet, row))


def _holds_shares(sheet: Sheet, row: int) -> bool:
    """Whether a row adds up to 1 or 100, in a table whose items have names."""
    shares = _numbers_in(sheet, row)
    whole = np.isclose(shares.sum(), [1, 100], rtol=_ROUNDING, atol=0).any()
    return bool(whole and (shares > 0).sum() > 1 and _label(sheet, 1 if row == 0 else 0)[1])


def _ideal_solutions(sheet: Sheet, _: Bools) -> Bools:
    """The last two rows if they are A+ and A-, as a paper ends its table of A1, A2 and so on."""
    names = sheet.cells.to_series(0)
    ideals = as_text(names.tail(2)).str.contains(r"^ *[A-Za-z] *[-+*−⁺⁻] *$").sum() == 2
    found = np.zeros(len(names), dtype=bool)
    found[-2:] = len(names) > 3 and ideals and _numbered(names) == len(names) - 2
    return found


def _numbered(names: pl.Series) -> int:
    """How many names end in a digit."""
    return int(as_text(names).str.contains("[0-9] *$").sum())


def _expert_totals(sheet: Sheet, _: Bools) -> Bools:
    """The rows that have "Total" or "Average" where the others have an expert."""
    for cells in sheet.cells:
        if cells.dtype == pl.String and is_expert_header(cells.name):
            totals = cells.str.contains(rf"(?i)^\s*{_TOTAL}\s*$")
            if totals.any() and not totals.all() and not _holds_ratings(cells, sheet):
                return totals.fill_null(False).to_numpy()
    return np.zeros(sheet.cells.height, dtype=bool)


def _weights_of_experts(sheet: Sheet) -> Bools:
    """Each expert may add a row of weights to the items' rows."""
    found = np.zeros(sheet.cells.height, dtype=bool)
    if any(map(is_expert_header, sheet.cells.columns)):
        for cells in sheet.cells[:, :2].select(pl.selectors.string()):
            found |= cells.str.contains(rf"(?i)^\s*{WEIGHTS}:?\s*$").fill_null(False).to_numpy()
    return found & ~found.all()


def _refuse_hidden_subtotals(sheet: Sheet, skipped: Bools) -> None:
    """A pivot table's subtotals bear their group's name. Each level of them counts all again."""
    label = _label(sheet, len(skipped) - 1)[1]
    total = skipped[-1] and re.search(words("pivot total"), fold(label))
    if not (total and 3 < (~skipped).sum() <= _PIVOT_ROWS):
        return
    values = _first_columns(sheet)
    given = np.nan_to_num(values[-1]) != 0
    times = np.nansum(values[~skipped], axis=0)[given] / values[-1, given]
    for levels in 2, 3:
        if 2 * np.isclose(times, levels, rtol=_ROUNDING / 10).sum() > len(times):
            raise InputError(
                f"{sheet.source}: the rows add up to {levels} times the {quoted(label)} in row "
                f"{sheet.rows[-1]}, so some of them are subtotals. Remove those."
            )


def _holds_ratings(cells: pl.Series, sheet: Sheet) -> bool:
    return classify(cells.to_frame(), sheet.vocabulary)[0].kind == "if"


def _footer(sheet: Sheet, skipped: Bools) -> Bools:
    """The last rows, while their labels name a total or a statistic."""
    foot, labels = np.zeros(len(skipped), dtype=bool), []
    for row in np.flatnonzero(~skipped)[:0:-1][:_FOOT_ROWS].tolist():
        index, label = _label(sheet, row)
        if not re.fullmatch(_SUMMARY, label):
            break
        # "Average" is also a rating, and a word that its column has used before is a value.
        above = sheet.cells.to_series(index)[:row].filter(~skipped[:row])
        if re.fullmatch(words("also a rating"), fold(label)) and _holds_ratings(above, sheet):
            break
        if (index or is_weights_label(label)) and (above == label).any():
            break
        foot[row] = True
        labels.append(label)
    return foot & (len(labels) != 1 or not re.fullmatch(words("also a name"), labels[0]))


def _verified_totals(sheet: Sheet, skipped: Bools) -> Bools:
    """The rows that mention a total, or end the table unnamed, and whose numbers bear that out."""
    found = np.zeros(len(skipped), dtype=bool)
    index, label = _label(sheet, int(skipped.argmin()))
    names = sheet.cells.to_series(index)
    if not label or index > 1:
        return found
    suspect = names.str.contains(_MENTION).fill_null(False).to_numpy() & ~skipped
    last = int(np.flatnonzero(~skipped)[-1])
    unnamed = labels_of(names[last : last + 1]).has_nulls() and names.null_count() <= 1
    suspect[last] |= unnamed
    if not suspect.any() or 2 * suspect.sum() > len(suspect) or _holds_ratings(names, sheet):
        return found
    values = _first_columns(sheet)
    at = np.flatnonzero(suspect)
    known = ~np.isnan(values) & ~(suspect | skipped)[:, None]
    sums, counts = (_block_sums(cells, at) for cells in (np.where(known, values, 0), known))
    with np.errstate(all="ignore"):
        equal = np.isclose(values[at], [sums, sums / counts], rtol=_ROUNDING, atol=0)
    # Of the three blocks, the one that fits best. A share or a ratio need not add up.
    fitting = (equal.any(axis=0) & (counts > 1)).sum(axis=2).max(axis=0)
    filled = (~np.isnan(values[at])).sum(axis=1)
    fits = (3 * fitting >= 2 * filled) & (fitting > (unnamed & (at == last)))
    # Rows of one label go together: of many in a category "All", one may add up by chance.
    votes = pl.DataFrame({"label": names.gather(at), "fits": fits})
    found[at] = votes.select(pl.col("fits").mean().over("label") > 0.5).to_series().to_numpy()
    return found


def _block_sums(cells: Floats | Bools, at: np.ndarray) -> Floats:
    """(3, rows, columns) sums: back to the last row of `at`, on to the next, and over all."""
    running = np.cumsum(cells, axis=0, dtype=np.float64)
    runs = np.diff(running[at], axis=0, prepend=0, append=running[-1:])
    return np.stack([runs[:-1], runs[1:], np.broadcast_to(running[-1], runs[1:].shape)])


def _first_columns(sheet: Sheet) -> Floats:
    return np.column_stack([numbers_of(cells) for cells in sheet.cells[:, :_COLUMNS]])


def numbers_of(cells: pl.Series, marks: str = ".,") -> Floats:
    """The cells under whichever decimal mark reads more of them, NaN where one is no number."""
    readings = (parse_numbers(as_text(cells), mark)[0] for mark in marks)
    values = max(readings, key=lambda reading: np.isfinite(reading).sum())
    return np.where(np.abs(values) < 1e300, values, np.nan)
