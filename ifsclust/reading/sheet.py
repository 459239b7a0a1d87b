"""A header and a body of cells, with what it takes to point the user at one of them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.errors import InputError, listed
from ifsclust.labels import SPACES, distinct
from ifsclust.reading.formats.frames import frame_grid
from ifsclust.reading.formats.grid import Grid, column_letters, column_number
from ifsclust.reading.header import Header, Top
from ifsclust.reading.options import ReadOptions
from ifsclust.values import Bools, Ints


class Context(NamedTuple):
    """What the row rules know of typed text until its columns are named."""

    grid: "Sheet"  # Every row that is not empty, with the titles and the header.
    top: Top
    header: Header
    gaps: Bools  # The columns that follow an empty one.
    width: int  # How many cells the header was typed with; 0 if there is none.
    above: dict[int, dict[int, str]]  # The filled cells of the rows over the header, by row number.


@attrs.frozen(eq=False)
class Sheet:
    """A table whose cells have no meaning yet. A grid is one whose header is still among its rows.

    Attributes:
        cells: The body as typed, under distinct column names.
        rows: The number that the user's editor gives each row.
        source: The file's name, for messages.
        separator: What stood between the cells: a character, or "" if none did. WORKBOOK
            promises that every point in a plain number is a decimal point.
        unnamed: The columns, by index, whose names were made up for want of a header.
        tabs: Each row's worksheet, where several were stacked.
        notes: Choices made so far that the user should hear of.
        weights: Rows that weigh the criteria, under the names of `cells`' columns.
        maxima: Whether those weights are also the most points that each criterion can earn.
        fingerprint: The size in bytes and the SHA-256 of the file as it was read, still zipped.
        index: The columns, by name, that were a frame's index, and so measure nothing.
        vocabulary: The user's rating words and blanks.
        options: What the user said of the table.
        nominal: The columns, by name, that the file declares to hold labels.
        found: Options that a layout has settled, such as the position of the `id` column.
        categories: The heading that a criterion stands under, by the name of its column.
        leaders: The items that a scorecard's own row of totals puts first.
        widths: How many cells each row was typed with.
        headers, context: The headers as typed, and what surrounds them, until columns are named.
        titles: The title of each row's section, where the header is repeated under titles.
        origins: After `reshaped`, each cell's row number and column name in the user's table.
    """

    cells: pl.DataFrame
    rows: Ints
    source: str
    separator: str = ""
    unnamed: frozenset[int] = frozenset()
    tabs: pl.Series | None = None
    notes: tuple[str, ...] = ()
    weights: pl.DataFrame | None = None
    maxima: bool = False
    fingerprint: tuple[int, str] | None = None
    index: frozenset[str] = frozenset()
    vocabulary: Vocabulary = attrs.Factory(Vocabulary)
    options: ReadOptions = attrs.Factory(ReadOptions)
    nominal: frozenset[str] = frozenset()
    found: Mapping[str, Any] = attrs.Factory(dict)
    categories: Mapping[str, str] = attrs.Factory(dict)
    leaders: tuple[str, ...] = ()
    widths: Ints = attrs.field()
    headers: Sequence[str] = ()
    context: Context | None = None
    titles: pl.Series | None = None
    origins: pl.DataFrame | None = None

    @widths.default
    def _full_widths(self) -> Ints:
        return np.broadcast_to(self.cells.width, self.cells.height)

    @property
    def headed(self) -> bool:
        return len(self.unnamed) < self.cells.width

    def noted(self, note: str) -> Self:
        return attrs.evolve(self, notes=(*self.notes, note))

    def keep(self, rows: Bools) -> Self:
        """The sheet with only these rows."""
        if rows.all():
            return self
        return attrs.evolve(
            self,
            cells=self.cells.filter(rows),
            rows=self.rows[rows],
            widths=self.widths[rows],
            titles=None if self.titles is None else self.titles.filter(rows),
            origins=None if self.origins is None else self.origins.filter(rows),
        )

    def below(self, start: int) -> Self:
        """A grid from this index on, without a copy."""
        cells, rows, widths = self.cells[start:], self.rows[start:], self.widths[start:]
        return attrs.evolve(self, cells=cells, rows=rows, widths=widths)

    def with_column(self, name: str, cells: pl.Series) -> Self:
        """The sheet with a last column, whose name is numbered if it is taken."""
        free = distinct([*self.cells.columns, name])[-1]
        sheet = attrs.evolve(self, cells=self.cells.with_columns(cells.alias(free)))
        return sheet if free == name else sheet.noted(f"Numbered the repeated headers: {free!r}.")

    def reshaped(self, cells: pl.DataFrame, rows: ArrayLike, columns: ArrayLike) -> "Sheet":
        """A sheet of these `cells`, whose messages still point at the user's own table.

        `rows` and `columns` broadcast to the shape of `cells`, and give the indices of each cell
        in this sheet's body. Row -1 is the header.
        """
        at, sides = (np.broadcast_to(indices, cells.shape) for indices in (rows, columns))
        height = self.cells.height
        places = []
        for name in self.cells.columns:
            own = pl.DataFrame({"row": self.rows}).with_columns(column=pl.lit(name)).to_struct()
            body = own if self.origins is None else self.origins.get_column(name, default=own)
            places += [pl.Series([{"row": None, "column": name}], dtype=body.dtype), body]
        flat, spots = pl.concat(places, rechunk=True), sides * (height + 1) + at + 1
        return Sheet(
            cells,
            self.rows[np.where(at < 0, height - 1, at).min(axis=1)],
            self.source,
            self.separator,
            notes=self.notes,
            vocabulary=self.vocabulary,
            options=self.options,
            origins=pl.DataFrame(
                {n: flat.gather(spots[:, j]) for j, n in enumerate(cells.columns)}
            ),
        )

    def empty_in(self, which: slice | list[int]) -> Bools:
        """The rows that are empty in all these columns. Each column looks only at those left."""
        columns = self.cells[:, which].get_columns()
        left = np.arange(len(self.rows))
        if columns:
            # Every space sorts outside printable ASCII, and comparing is the cheapest test.
            left = left[((columns[0] < "!") | (columns[0] > "~")).fill_null(True).to_numpy()]
        for cells in columns:
            if left.size:
                left = left[are_empty(cells.gather(left))]
        empty = np.zeros(len(self.rows), dtype=bool)
        empty[left] = True
        return empty

    def place(self, index: int, column: str = "") -> str:
        """Where the body's row at this index is, or its cell in a column, in the user's terms."""
        tab = "" if self.tabs is None else f" of sheet {self.tabs[index]!r}"
        if self.origins is None or column not in self.origins or not self.origins[index, column]:
            return f"row {self.rows[index]}{tab}"
        row, name = self.origins[index, column].values()
        return f"{f'row {row}' if row else 'the header'}{tab} in column {name!r}"

    def fault(self, columns: Sequence[pl.Series], bad: Bools, problem: str) -> InputError:
        """An error that lists the `bad` cells of a column, or of a pair of columns."""
        at = np.flatnonzero(bad)
        cells = [
            f"{self.place(index, columns[0].name)} has "
            + ", ".join(quoted(column[index]) for column in columns)
            for index in at[:5].tolist()
        ]
        names = " and ".join(repr(column.name) for column in columns)
        where = f"column {names}" if self.origins is None else names
        return InputError(f"{self.source}, {where}: {listed(cells, 5, len(at))}. {problem}")


def cropped(grid: Sheet, places: Sequence[int], area: str | None) -> tuple[Sheet, list[int]]:
    """A grid's cells in an area such as B3:H20, under their columns' letters, and their places.

    `places` say where each column stands in the user's sheet, from 0.
    """
    cells = grid.cells.clone()
    cells.columns = [column_letters(place + 1) for place in places]
    grid = attrs.evolve(grid, cells=cells)
    if area is None:
        return grid, list(places)
    corner = r"\$?([A-Z]{1,3})\$?([0-9]{1,9})"
    if not (match := re.fullmatch(f"{corner}:{corner}", str(area).strip().upper())):
        raise InputError(f"--area takes two corners, as in B3:H20; got {area!r}.")
    left, right = sorted(column_number(match[at]) - 1 for at in (1, 3))
    top, bottom = sorted(int(match[at]) for at in (2, 4))
    kept = [at for at, place in enumerate(places) if left <= place <= right]
    grid = grid.keep((top <= grid.rows) & (grid.rows <= bottom))
    if not (kept and len(grid.rows)):
        raise InputError(f"{grid.source} has nothing in {area}. Check --area.")
    grid = attrs.evolve(grid, cells=grid.cells[:, kept], widths=np.searchsorted(kept, grid.widths))
    return grid, [places[at] for at in kept]


def are_empty(cells: pl.Series) -> Bools:
    return (cells.str.strip_chars_start(SPACES) == "").fill_null(True).to_numpy()


def quoted(cell: object) -> str:
    """A cell for a message, cut short if it is long."""
    text = "" if cell is None else str(cell).strip()
    return repr(text if len(text) <= 40 else text[:39] + "…")


def named_rows(numbers: Ints) -> str:
    """Return "row 3" or "rows 3, 4"."""
    shown = listed([str(number) for number in numbers[:6]], total=len(numbers))
    return f"row {shown}" if len(numbers) == 1 else f"rows {shown}"


def sheet_of(grid: Grid, area: str | None = None) -> Sheet:
    """A grid as the row rules take it, with one empty column in each gap."""
    if grid.headers is not None:
        names = grid.cells.columns
        return Sheet(
            grid.cells,
            grid.rows,
            grid.source,
            grid.separator,
            frozenset(at for at, header in enumerate(grid.headers) if not header),
            notes=grid.notes,
            index=frozenset(names[at] for at in grid.index),
            nominal=frozenset(names[at] for at in grid.nominal),
        )
    filled = dict(zip(grid.columns.tolist(), grid.cells, strict=True))
    places = sorted({*filled, *(number - 1 for number in filled if number > 1)})
    empty = (
        pl.Series([None] * len(grid.rows), dtype=pl.String) if len(places) > len(filled) else None
    )
    cells = pl.DataFrame({str(number): filled.get(number, empty) for number in places})
    sheet = Sheet(cells, grid.rows, grid.source, grid.separator, notes=grid.notes)
    if grid.widths is not None:
        sheet = attrs.evolve(sheet, widths=np.searchsorted(places, grid.widths, "right"))
    return cropped(sheet, [number - 1 for number in places], area)[0]


def frame_sheet(columns: list[pl.Series], source: str, index: Any = ()) -> Sheet:
    return sheet_of(frame_grid(columns, source, index))
