"""The filled cells of a worksheet, as each workbook format lists them, to a grid."""

from collections.abc import Iterator

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import counted
from ifsclust.reading.formats.dtypes import MAYBE_THOUSANDS
from ifsclust.reading.formats.grid import (
    CELL_BYTES,
    WORKBOOK,
    Grid,
    Merge,
    check_spread,
    lettered,
    without_blanks,
)
from ifsclust.reading.formats.number_formats import shown_text
from ifsclust.system.memory import require_memory
from ifsclust.text.labels import SPACES
from ifsclust.values import Ints

# A cell's form is null if it holds text. See number_formats.py for the others.
CELLS = pl.Schema({"row": pl.Int32, "column": pl.Int32, "text": pl.String, "form": pl.String})
# Asking the system for its free memory takes longer than reading a small sheet.
_SMALL_CELLS = 200_000


@attrs.define
class Worksheet:
    """What a format's reader collects. Rows and columns have the user's numbers.

    Attributes:
        cells: Filled cells that were read one by one, with the fields of CELLS.
        blocks: More of them, in frames.
        errors, unsolved: How many formulas failed, and how many have no stored value.
    """

    cells: list[tuple[int, int, str, str | None]] = attrs.Factory(list)
    blocks: list[pl.DataFrame] = attrs.Factory(list)
    formulas: dict[tuple[int, int], str] = attrs.Factory(dict)
    merges: list[Merge] = attrs.Factory(list)
    hidden_rows: list[range] = attrs.Factory(list)
    hidden_columns: list[range] = attrs.Factory(list)
    errors: int = 0
    unsolved: int = 0

    def add(self, row: int, column: int, text: str, form: str | None = None) -> None:
        if text.strip(SPACES):
            self.cells.append((row, column, text, form))
            if len(self.cells) >= _SMALL_CELLS:  # A frame takes a fraction of a list's memory.
                self.pack()

    def add_many(self, rows: Ints, columns: Ints, text: pl.Series, form: str | None) -> None:
        """Add cells of one form."""
        text = without_blanks(text) if form is None else text
        forms = pl.repeat(form, len(text), dtype=pl.String, eager=True)
        cells = pl.DataFrame([rows.astype(np.int32), columns.astype(np.int32), text, forms], CELLS)
        self.blocks.append(cells.drop_nulls("text") if text.has_nulls() else cells)

    def add_error(self, code: str) -> None:
        """Count a failed formula. #N/A does not count, since users type it to mean a blank."""
        if code != "#N/A":
            self.errors += 1

    def grid(self, source: str, title: str) -> Grid:
        self.pack()
        cells = pl.concat(self.blocks, rechunk=True)
        self.blocks.clear()
        rows, down = _numbered(cells["row"])
        columns, across = _numbered(cells["column"])
        check_spread(np.bincount(down), rows, len(columns), source)
        check_memory(len(rows) * len(columns), source)
        text, separator = _text(cells["text"], cells["form"])
        # Each place in the grid points to its cell, or to the null after the last cell.
        places = np.full((len(columns), len(rows)), len(text), dtype=np.uint32)
        places[across, down] = np.arange(len(text), dtype=np.uint32)
        flat = text.extend_constant(None, 1).rechunk().gather(places.ravel())
        parts = [flat.slice(at * len(rows), len(rows)) for at in range(len(columns))]
        return Grid(
            lettered(parts, columns),
            rows,
            columns,
            source,
            title,
            separator,
            formulas=self.formulas,
            merges=tuple(self.merges),
            hidden_rows=_within(rows, self.hidden_rows),
            hidden_columns=_within(columns, self.hidden_columns),
            notes=tuple(self._notes(source)),
        )

    def pack(self) -> None:
        """Move the single cells into a block."""
        self.blocks.append(pl.DataFrame(self.cells, CELLS, orient="row"))
        self.cells.clear()

    def _notes(self, source: str) -> Iterator[str]:
        if self.errors:
            errors = counted(self.errors, "formula error")
            yield f"{source} has {errors} such as #DIV/0!, read as blank."
        if self.unsolved:
            yield (
                f"{source} has {counted(self.unsolved, 'formula')} with no stored value, read as "
                "blank. Open it in a spreadsheet program and save it."
            )


def check_memory(cells: int, source: str) -> None:
    if cells > _SMALL_CELLS:
        require_memory(3 * CELL_BYTES * cells, f"Reading {source}")


def _numbered(numbers: pl.Series) -> tuple[Ints, Ints]:
    """The distinct numbers in rising order, and the index of each number among them."""
    values = numbers.to_numpy()
    if values.max(initial=0) > 4 * len(values):  # Sorting is slower, but needs no table of all.
        distinct, indices = np.unique(values, return_inverse=True)
        return distinct.astype(np.int64), indices
    used = np.bincount(values) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[values]


def _text(stored: pl.Series, forms: pl.Series) -> tuple[pl.Series, str]:
    """The text that the cells show, and the value for `Grid.separator`."""
    typed = forms.is_null()
    doubtful = stored.filter(typed).str.contains("[0-9][.,][0-9]{3}").any()
    text = shown_text(stored, forms)
    if not doubtful:
        return text, WORKBOOK
    # Some text cell, such as 1.200, may have a thousands separator. So the decimal mark is guessed
    # as in a text file, and true numbers get a fourth decimal, which cannot be misread.
    return text.zip_with(typed, text.str.replace(MAYBE_THOUSANDS, "${0}0")), ""


def _within(numbers: Ints, spans: list[range]) -> tuple[int, ...]:
    """Those of the rising numbers that lie in any of the spans."""
    inside = np.zeros(len(numbers), dtype=bool)
    for start, stop in numbers.searchsorted([(span.start, span.stop) for span in spans]):
        inside[start:stop] = True
    return tuple(numbers[inside].tolist())
