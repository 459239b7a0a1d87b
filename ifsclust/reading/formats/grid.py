"""One sheet of cells, whatever format it came from."""

from collections.abc import Mapping, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import InputError
from ifsclust.text.labels import SPACES
from ifsclust.values import Ints

WORKBOOK = "workbook"
MOST_COLUMNS = 10_000
# The least memory that a cell takes: 16 bytes as text in polars, and 8 as a number.
CELL_BYTES = 24
# Empty cells take memory too. So in a sheet of over 5,000,000 cells, 1 in 20 must be filled.
_ANY_SPREAD_CELLS, _MOST_SPREAD = 5_000_000, 20

Merge = tuple[int, int, int, int]


@attrs.frozen(eq=False)
class Grid:
    """Cells that have no meaning yet, and where the user sees each of them.

    Attributes:
        cells: Text, or null where a cell is empty or holds only spaces. Wholly empty rows and
            columns are left out. A frame or a Parquet file keeps its types, rows and columns.
        rows: Each row's number in the user's editor, from 1.
        columns: Each column's number in the user's sheet, from 1 for A.
        source: What messages call the sheet.
        title: The worksheet's name.
        separator: The character between the cells of delimited text, which hints at the decimal
            mark. It is WORKBOOK if every point in a plain number is known to be a decimal point,
            and "" if nothing is known.
        headers: The header of a frame, Parquet or ARFF, where it is not among the rows.
        index: The columns, by index, that were a frame's index.
        nominal: The columns, by index, that ARFF declares to hold labels.
        widths: In delimited text, the number of the last column that each row was typed with.
            None if all rows are alike.
        formulas: By row and column number, in A1 spelling without the "=". A large sheet has none.
        merges: The top, left, bottom and right of each merged range, as the user's numbers.
        hidden_rows, hidden_columns: Those of `rows` and `columns` that the user cannot see.
        notes: Sentences for the user, such as on a guessed encoding.
    """

    cells: pl.DataFrame
    rows: Ints
    columns: Ints
    source: str
    title: str = ""
    separator: str = ""
    headers: tuple[str, ...] | None = None
    index: frozenset[int] = frozenset()
    nominal: frozenset[int] = frozenset()
    widths: Ints | None = None
    formulas: Mapping[tuple[int, int], str] = attrs.Factory(dict)
    merges: tuple[Merge, ...] = ()
    hidden_rows: tuple[int, ...] = ()
    hidden_columns: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()

    def address(self, place: object) -> str:
        """A place with the sheet's title, if it has one, as in "Scores!A3:H9"."""
        return f"{self.title}!{place}".removeprefix("!")


def without_blanks(cells: pl.Series) -> pl.Series:
    """Text with null in place of each cell that holds only spaces."""
    blank = cells.str.strip_chars_start(SPACES) == ""
    return cells.set(blank, None) if blank.any() else cells


def lettered(cells: Sequence[pl.Series], columns: Ints) -> pl.DataFrame:
    """The columns under the letters that a spreadsheet gives them."""
    return pl.DataFrame(dict(zip(map(column_letters, columns.tolist()), cells, strict=True)))


def column_number(letters: str) -> int:
    """The number of a column, such as 1 for A and 27 for AA."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def check_width(width: int, source: str) -> None:
    if width > MOST_COLUMNS:
        raise InputError(
            f"{source} has {width:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Give each item a row and each criterion a column."
        )


def check_spread(widths: Ints, rows: Ints, width: int, source: str) -> None:
    """Refuse a grid that is nearly all empty. `widths` counts the values in each of the `rows`."""
    check_width(width, source)
    filled = int(np.sum(widths))
    if width * len(rows) > max(_ANY_SPREAD_CELLS, _MOST_SPREAD * filled):
        raise InputError(
            f"{source} spreads {filled:,} values over {len(rows):,} rows and {width:,} columns; "
            f"the longest is row {rows[widths.argmax()]}, with {widths.max():,}. Past "
            f"{_ANY_SPREAD_CELLS:,} cells, 1 in {_MOST_SPREAD} must be filled. "
            "Remove the values that are no part of the table."
        )
