"""A header and a body of cells, with what it takes to point the user at one of them."""

from collections.abc import Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import InputError, listed
from ifsclust.values import Bools, Ints

MOST_COLUMNS = 10_000
WORKBOOK = "workbook"


@attrs.frozen(eq=False)
class Sheet:
    """A table whose cells have not been given a meaning yet.

    Attributes:
        cells: The body as typed, under distinct column names.
        rows: The number that the user's editor gives each row.
        source: The file's name, for messages.
        separator: What stood between the cells: a character, or "" if none did. WORKBOOK
            promises that every point in a plain number is a decimal point.
        unnamed: The columns, by index, whose names were made up for want of a header.
        tabs: Each row's worksheet, where several were stacked.
        notes: Choices made so far that the user should hear of.
        weights: Rows that weigh the criteria, under the same columns as `cells`.
        fingerprint: The size in bytes and the SHA-256 of the file as it was read, still zipped.
        index: The columns, by name, that were a frame's index, and so measure nothing.
    """

    cells: pl.DataFrame
    rows: Ints
    source: str
    separator: str = ""
    unnamed: frozenset[int] = frozenset()
    tabs: pl.Series | None = None
    notes: tuple[str, ...] = ()
    weights: pl.DataFrame | None = None
    fingerprint: tuple[int, str] | None = None
    index: frozenset[str] = frozenset()

    @property
    def headed(self) -> bool:
        return len(self.unnamed) < self.cells.width

    def place(self, index: int) -> str:
        """Where the body's row at this index is, in the user's terms."""
        tab = "" if self.tabs is None else f" of sheet {self.tabs[index]!r}"
        return f"row {self.rows[index]}{tab}"

    def fault(self, columns: Sequence[pl.Series], bad: Bools, problem: str) -> InputError:
        """An error that lists the `bad` cells of a column, or of a pair of columns."""
        at = np.flatnonzero(bad)
        cells = [
            f"{self.place(index)} has {', '.join(quoted(column[index]) for column in columns)}"
            for index in at[:5].tolist()
        ]
        names = " and ".join(repr(column.name) for column in columns)
        return InputError(f"{self.source}, column {names}: {listed(cells, 5, len(at))}. {problem}")


def quoted(cell: object) -> str:
    """A cell for a message, cut short if it is long."""
    text = "" if cell is None else str(cell).strip()
    return repr(text if len(text) <= 40 else text[:39] + "…")


def named_rows(numbers: Ints) -> str:
    """Return "row 3" or "rows 3, 4"."""
    shown = listed([str(number) for number in numbers[:6]], total=len(numbers))
    return f"row {shown}" if len(numbers) == 1 else f"rows {shown}"


def check_width(width: int, source: str) -> None:
    if width > MOST_COLUMNS:
        raise InputError(
            f"{source} has {width:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Give each item a row and each criterion a column."
        )
