"""Results as CSV, Parquet or a workbook, beside the columns that they came from."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from ifsclust.errors import InputError
from ifsclust.io.writers import Sheets, write_csv, write_parquet, write_workbook
from ifsclust.reading.formats.dtypes import MAYBE_THOUSANDS
from ifsclust.reading.guess.fields.column_types import CLOCK
from ifsclust.system.atomic import Inputs, PathLike, replacing
from ifsclust.table import DecisionTable

TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet")

_EXCEL_ROWS = 1_048_575
_EXCEL_COLUMNS = 16_384
_FLOAT_DIGITS = 17
# Text that is safe to store as a number: it has no leading zero, as 007 does, and no more digits
# than a spreadsheet keeps.
_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?$"
# An item's name is stored as a number only if it is whole, since 1.10 would be shown as 1.1.
_WHOLE = r"^(0|[1-9][0-9]{0,14})$"
# Text that a float would change: it has leading zeros, or more whole digits than a float keeps.
_NOT_A_FLOAT = r"^\s*(0[0-9]|[-+]?[0-9]{16})"
_DAY = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r" [0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,6})?"


def write_beside(
    table: DecisionTable,
    results: pl.DataFrame,
    path: PathLike,
    before: Sheets | None = None,
    after: Sheets | None = None,
) -> None:
    """Write each item's own columns and its results, but never over the table's file.

    A workbook also gets the sheets `before` and `after` this one.
    """
    items = beside_original(table, results)
    if Path(path).suffix.lower() != ".csv":
        items = items.with_columns(_typed_as_read(table, items))
    sheets = {**(before or {}), "items": items, **(after or {})}
    write_sheets(sheets, path, keep=[table.file, table.terms_file])


def beside_original(table: DecisionTable, results: pl.DataFrame) -> pl.DataFrame:
    """The table's own columns, then those of `results` other than `item`.

    An excluded item keeps its place, with no results but the reason under `excluded`.
    """
    original = table.original if table.original.width else table.names.to_frame("item")
    if not len(out := table.excluded):
        return beside(original, results)
    results = pl.concat([results, out.reasons.to_frame("excluded")], how="diagonal")
    return beside(pl.concat([original, out.original]), results)[out.places(len(table))]


def beside(original: pl.DataFrame, results: pl.DataFrame) -> pl.DataFrame:
    """The two frames side by side.

    Scripts rely on the names of the results, so if both have a column such as `group`, it is the
    input's that is renamed, to `group_input`.
    """
    results = results.drop("item", strict=False)
    taken, renamed = {*original.columns, *results.columns}, {}
    for name in sorted(set(original.columns) & set(results.columns)):
        free = name
        while free in taken:
            free += "_input"
        renamed[name] = free
        taken.add(free)
    return original.rename(renamed).hstack(results)


def check_fits(path: PathLike, rows: int, columns: int = 1) -> None:
    """Refuse a workbook for more rows or columns than Excel opens."""
    if Path(path).suffix.lower() != ".xlsx":
        return
    for count, limit, what in ((rows, _EXCEL_ROWS, "rows"), (columns, _EXCEL_COLUMNS, "columns")):
        if count > limit:
            raise InputError(
                f"Cannot write {path}: a sheet holds {limit:,} {what}, and this needs {count:,}. "
                "Write a .csv or .parquet file."
            )


def write_sheets(sheets: Sheets, path: PathLike, keep: Inputs = ()) -> None:
    """Write sheets as a workbook, or the first frame as CSV or Parquet, never over `keep`."""
    frames = [sheet for sheet in sheets.values() if isinstance(sheet, pl.DataFrame)]
    suffix, first = Path(path).suffix.lower(), frames[0]
    for frame in frames:
        check_fits(path, *frame.shape)
    with replacing(path, TABLE_SUFFIXES, keep) as draft:
        if suffix == ".csv":
            write_csv(first, draft)
        elif suffix == ".parquet":
            write_parquet(first, draft)
        else:
            write_workbook(sheets, draft)


def _typed_as_read(table: DecisionTable, items: pl.DataFrame) -> Iterable[pl.Series]:
    """The table's text columns as numbers, dates or durations, where that loses nothing.

    A criterion takes the values that the reader parsed, since text such as 1.234,5 depends on the
    decimal mark that it found.
    """
    places = {criterion.name: at for at, criterion in enumerate(table.criteria)}
    headers = items.columns
    read = {
        headers[role.positions[0] - 1]: table.excluded.among(table.columns[at], at)
        for role in table.roles
        if role.job == "criterion" and role.kind == "number"
        if not table.criteria[at := places[role.name]].unit
    }
    naming = [headers[role.positions[0] - 1] for role in table.roles if role.job == "names"]
    for column, header in zip(items[:, : table.original.width], headers, strict=False):
        if column.dtype != pl.String:
            continue
        if column.name in read and not column.str.contains(_NOT_A_FLOAT).any():
            numbers = pl.Series(header, read[column.name], nan_to_null=True)
            whole = numbers.cast(pl.Int64, strict=False)
            yield whole if whole.cast(numbers.dtype).equals(numbers) else numbers
        elif (times := _as_times(column)) is not None:
            yield times.alias(header)
        else:
            yield _as_numbers(column, _WHOLE if header in naming else _NUMBER).alias(header)


def _as_times(column: pl.Series) -> pl.Series | None:
    """Text as dates or durations, if every cell is one in the form that workbooks are read in."""
    known = column.filter(column != "")

    def all_match(pattern: str) -> bool:
        return known.head(1).str.contains(pattern).any() and known.str.contains(pattern).all()

    if all_match(f"{_DAY}$"):
        times = column.str.to_date("%F", strict=False)
    elif all_match(f"{_DAY}({_TIME})?$"):
        whole = column.str.replace(f"({_DAY})$", "${1} 00:00:00")
        times = whole.str.to_datetime("%F %T%.f", time_unit="us", strict=False)
    elif all_match(CLOCK):
        sign, *parts = column.str.extract_groups(CLOCK).struct.unnest()
        hours, minutes, seconds = (part.cast(pl.Float64) for part in parts)
        span = (3600 * hours + 60 * minutes + seconds) * (1 - 2 * (sign == "-").cast(pl.Int8))
        times = (span * 1e6).round().cast(pl.Int64).cast(pl.Duration("us"))
    else:
        return None
    return times if times.count() == len(known) else None


def _as_numbers(column: pl.Series, pattern: str) -> pl.Series:
    """Text as numbers if every cell matches `pattern` and can be read only one way."""
    known = column.filter(column != "")
    if known.is_empty() or not known.str.contains(pattern).all():
        return column
    decimals = known.filter(known.str.contains("[.eE]"))
    if decimals.is_empty():
        return column.cast(pl.Int64, strict=False)
    if decimals.str.contains(MAYBE_THOUSANDS).all():
        return column
    # A float would round a longer number, and could not tell the versions 1.1 and 1.10 apart.
    digits = known.str.replace_all(r"^[-0.]*|\.|[eE].*", "").str.len_bytes()
    if (digits > _FLOAT_DIGITS).any() or known.cast(pl.Float64).n_unique() < known.n_unique():
        return column
    return column.cast(pl.Float64, strict=False)
