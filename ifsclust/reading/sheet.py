"""A table with a header and a row for each item, which can point the user at any of its cells."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.criteria.kinds.text import as_text
from ifsclust.errors import InputError, listed
from ifsclust.reading.formats.grid import Grid, column_letters
from ifsclust.text.labels import SPACES
from ifsclust.values import Bools, Ints


class Trait(NamedTuple):
    """A row or column that describes the criteria, such as that of their weights.

    `cells` holds its text for each criterion. `expert` is empty unless it is one expert's.
    """

    role: str
    expert: str
    cells: dict[str, str]


@attrs.frozen(eq=False, slots=False)
class Sheet:
    """A table whose cells have no meaning yet.

    Attributes:
        cells: The body as typed, under distinct column names.
        source: The file's name, for messages.
        place: Takes a row's index and a column's name, and describes where that cell is in the
            user's file, as in "row 7".
        separator: As for a `Grid`.
        moved: Whether the user's table had to be reshaped to give each item a row.
        roles: The role that the blocks give some columns, by name.
        traits: The lines that describe the criteria.
        unnamed, index, nominal: The columns that have no header, that were a frame's index, and
            that the file declares to hold labels.
        passed_over: The folded labels of the user's columns that it no longer has.
        notes: Choices made so far that the user should hear of.
    """

    cells: pl.DataFrame
    source: str
    place: Callable[[int, str], str]
    separator: str = ""
    moved: bool = False
    roles: Mapping[str, str] = attrs.Factory(dict)
    traits: tuple[Trait, ...] = ()
    unnamed: frozenset[str] = frozenset()
    index: frozenset[str] = frozenset()
    nominal: frozenset[str] = frozenset()
    passed_over: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()

    @property
    def headed(self) -> bool:
        return len(self.unnamed) < self.cells.width

    @cached_property
    def plain(self) -> dict[str, pl.Series]:
        """The values of each column that holds only plain numbers and empty cells."""
        numbers = self.cells.select(
            pl.selectors.by_dtype(pl.String).cast(pl.Float64, strict=False),
            pl.selectors.numeric().cast(pl.Float64),
        )
        empty = dict(zip(self.cells.columns, self.cells.null_count().row(0), strict=True))
        return {each.name: each for each in numbers if each.null_count() <= empty[each.name]}

    def trait(self, role: str) -> dict[str, str]:
        """The cells of the first `Trait` with this role, by criterion."""
        return next((trait.cells for trait in self.traits if trait.role == role), {})

    def noted(self, note: str) -> Self:
        return attrs.evolve(self, notes=(*self.notes, note))

    def reshaped(self, cells: pl.DataFrame, rows: ArrayLike, columns: ArrayLike) -> "Sheet":
        """A sheet of these `cells`, whose messages still point at the user's own table.

        `rows` and `columns` broadcast to the shape of `cells`, and give the indices of each cell
        in this sheet's body. Row -1 is the header.
        """
        at, sides = (np.broadcast_to(indices, cells.shape) for indices in (rows, columns))

        def place(index: int, column: str) -> str:
            cell = index, cells.columns.index(column)
            row, name = int(at[cell]), self.cells.columns[sides[cell]]
            return f"{'the header' if row < 0 else self.place(row, name)} in column {name!r}"

        return Sheet(cells, self.source, place, self.separator, moved=True, notes=self.notes)

    def fault(self, columns: Sequence[pl.Series], bad: Bools, problem: str) -> InputError:
        """An error that lists the `bad` cells of a column, or of a pair of columns."""
        at = np.flatnonzero(bad)
        cells = [
            f"{self.place(index, columns[0].name)} has "
            + ", ".join(quoted(column[index]) for column in columns)
            for index in at[:5].tolist()
        ]
        names = " and ".join(repr(column.name) for column in columns)
        where = names if self.moved else f"column {names}"
        return InputError(f"{self.source}, {where}: {listed(cells, 5, len(at))}. {problem}")


@attrs.frozen(eq=False)
class TracedGrid(Grid):
    """A grid whose cells stand elsewhere in the user's files. `place` takes a row and a column."""

    place: Callable[[int, int], str] = attrs.field(kw_only=True)


def traced(grid: Grid, place: Callable[[int, int], str]) -> TracedGrid:
    return TracedGrid(**attrs.asdict(grid, recurse=False), place=place)


def place_in(grid: Grid, row: int, column: int, with_column: bool = False) -> str:
    """Where a cell is, in the user's terms, by the numbers of its row and column."""
    if isinstance(grid, TracedGrid):
        return grid.place(row, column)
    return f"row {row} in column {column_letters(column)}" if with_column else f"row {row}"


def labels_of(cells: pl.Series) -> pl.Series:
    """Cells as text without the space around them, null where empty."""
    return as_text(cells).str.strip_chars(SPACES).replace("", None)


def quoted(cell: object) -> str:
    """A cell for a message, cut short if it is long."""
    text = "" if cell is None else str(cell).strip()
    return repr(text if len(text) <= 40 else text[:39] + "…")


def named_rows(numbers: Ints) -> str:
    """Return "row 3" or "rows 3, 4"."""
    shown = listed([str(number) for number in numbers[:6]], total=len(numbers))
    return f"row {shown}" if len(numbers) == 1 else f"rows {shown}"
