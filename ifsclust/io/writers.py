"""Frames as CSV, Parquet and workbooks, in which a spreadsheet takes no text for a formula."""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ifsclust.errors import InputError
from ifsclust.io.worksheet import Worksheet
from ifsclust.reading.formats.dtypes import clock_text

# By name, a frame or the function that fills the sheet.
Sheets = Mapping[str, pl.DataFrame | Callable[[Worksheet], None]]

_FORMULA_START = r"^\s*(?:[=@]|[+-][0-9.]*[^0-9.])"
# Text that starts like a formula but cannot be one: a blank such as "-", or one signed number with
# its currency or unit.
_HARMLESS = r"^\s*(?:[+-]+|[+-] ?\p{Sc}?[0-9.,' ]*[0-9]\.?(?:[eE][+-]?[0-9]+)? ?[\pL\p{Sc}%°]*)\s*$"
_CELL_CHARACTERS = 32_767
_WIDTH_ROWS = 200


def write_csv(frame: pl.DataFrame, path: Path) -> None:
    """Write UTF-8, with any text that looks like a formula escaped."""
    header = pl.DataFrame([[name] for name in frame.columns])
    texts = pl.col(pl.String)
    wide = (texts.str.len_bytes() > texts.str.len_chars()).any()
    # Excel reads UTF-8 only after a byte order mark. The mark upsets some other programs, so it is
    # written only if there is text outside ASCII.
    marked = any(found.item() for part in (header, frame) for found in part.select(wide))
    with os_errors(), path.open("wb") as file:
        escape_formulas(header).write_csv(file, include_header=False, include_bom=marked)
        escape_formulas(frame).write_csv(file, include_header=False)


def write_parquet(frame: pl.DataFrame, path: Path) -> None:
    with os_errors():
        frame.write_parquet(path)


@contextmanager
def os_errors() -> Iterator[None]:
    """Raise a failed write by polars, such as on a full disk, as the OSError that it was."""
    try:
        yield
    except (pl.exceptions.PolarsError, OSError) as error:
        if found := re.search(r"([^:]+) \(os error ([0-9]+)\)", str(error)):
            raise OSError(int(found[2]), found[1].strip()) from None
        raise


class _Unclosed(io.BytesIO):
    """A buffer that stays open.

    After an error, the abandoned ZipFile still writes to it when it is garbage-collected, and would
    print a second error if it were closed.
    """

    def close(self) -> None:
        pass


def write_workbook(sheets: Sheets, path: Path) -> None:
    """Write the sheets in order. A frame gets a frozen header and filters.

    The first frame prints in full, and later ones print only the columns that fit on a page.
    """
    import xlsxwriter

    frames = [name for name, sheet in sheets.items() if isinstance(sheet, pl.DataFrame)]
    fills = {
        name: partial(_fill, pl.DataFrame(list(map(_for_cells, sheet))), name == frames[0])
        if isinstance(sheet, pl.DataFrame)
        else sheet
        for name, sheet in sheets.items()
    }
    zipped = _Unclosed()
    with TemporaryDirectory(prefix="ifsclust-") as scratch:
        # `with` is avoided, since it would still zip the workbook after an error or Ctrl-C.
        book = xlsxwriter.Workbook(zipped, {"constant_memory": True, "tmpdir": scratch})
        book.use_zip64()
        try:
            for name, fill in fills.items():
                fill(Worksheet(book, name))
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():  # Windows deletes no open file.
                for file in filter(None, (sheet.fh, sheet.row_data_fh)):
                    with suppress(OSError):
                        file.close()
    path.write_bytes(zipped.getbuffer())


def escape_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before each text that a spreadsheet would run as a formula."""
    changed = []
    for suspects in frame.select(pl.col(pl.String).str.contains(_FORMULA_START)):
        texts, rows = frame[suspects.name], suspects.arg_true()
        rows = rows.filter(~texts.gather(rows).str.contains(_HARMLESS))
        if len(rows):
            changed.append(texts.clone().scatter(rows, "'" + texts.gather(rows)))
    return frame.with_columns(changed)


def _for_cells(column: pl.Series) -> pl.Series:
    """A column as what a cell can hold without loss: a number, a truth value, a date or text."""
    if column.dtype.is_float():
        column = column.fill_nan(None)
        fits = not column.is_infinite().any()
    elif column.dtype.is_numeric():
        fits = not (column.cast(pl.Float64).abs() >= 1e15).any()
    elif column.dtype in (pl.Date, pl.Datetime):
        fits = not (getattr(column.dtype, "time_zone", None) or (column.dt.year() < 1900).any())
    elif column.dtype == pl.Duration:
        if (column.to_physical() >= 0).all():  # Excel shows a negative one as ####.
            return column
        return clock_text(column)
    else:
        fits = column.dtype == pl.Boolean
    if fits:
        return column
    column = column.cast(pl.String)
    if (row := (column.str.len_chars() > _CELL_CHARACTERS).arg_true().first()) is not None:
        raise InputError(
            f"Item {int(str(row)) + 1:,} has more text in the column {column.name!r} than the "
            f"{_CELL_CHARACTERS:,} characters that a cell holds. Write a .csv or .parquet file."
        )
    return column


def _fill(frame: pl.DataFrame, printed_whole: bool, sheet: Worksheet) -> None:
    writers, widths = [], []
    for place, column in enumerate(frame):
        head = column.head(_WIDTH_ROWS)
        texts = clock_text(head) if column.dtype == pl.Duration else head.cast(pl.String)
        shown = pl.concat([pl.Series([column.name]), texts])
        longest = (
            len(column.name) if column.dtype.is_float() else max(shown.str.len_bytes().fill_null(0))
        )
        widths.append(min(max(longest + 3, 9), 50))
        sheet.raw.set_column(
            place, place, widths[-1], sheet.style(num_format=_number_format(column))
        )
        sheet.put(0, place, column.name, bold=True, bottom=1)
        # `write_number` is faster than `write`, which tests the type of each cell.
        other = sheet.raw.write_number if column.dtype.is_numeric() else sheet.raw.write
        writers.append(sheet.text if column.dtype == pl.String else other)
    for row, values in enumerate(frame.iter_rows(), start=1):
        for place, value in enumerate(values):
            if value is not None:
                writers[place](row, place, value)
    sheet.set_table(0, frame.height, widths)
    if not printed_whole:
        sheet.print_leading(frame.height + 1, widths)


def _number_format(column: pl.Series) -> str:
    if column.dtype == pl.Duration:
        return "[h]:mm:ss"
    if column.dtype.is_temporal():
        return "yyyy-mm-dd" if column.dtype == pl.Date else "yyyy-mm-dd hh:mm:ss"
    if column.dtype.is_float() and column.is_between(0, 1).all() and (column > 0.01).any():
        # Computed shares would fill their cells with digits, or turn into 9.55E-05.
        return "General" if (column.round(6) == column).all() else "0.0000"
    if column.dtype.is_float() and (column.round(6) != column).any() and (column.abs() >= 1).all():
        return "0.00##"
    return "@" if column.dtype == pl.String else "General"
