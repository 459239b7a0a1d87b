"""A whole sheet as its author sees it, with the roles that a reading gives its cells."""

import attrs
import numpy as np

from ifsclust.reading.apply.locate import ROWS, Area, line_text, with_header_row
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.grid import column_letters
from ifsclust.reading.record import Reading
from ifsclust.reading.views import LineView, view_blocks
from ifsclust.values import Ints

# Totals and notes stand at a table's end, so its last lines are shown too.
_LAST = 5


@attrs.frozen
class CellView:
    """A cell's text, and the roles of its row and its column. Outside every block it has none."""

    text: str
    roles: tuple[str, ...]


@attrs.frozen
class SheetView:
    """The first and the last lines of a sheet.

    Attributes:
        rows, columns: The lines by their numbers and letters. One outside every block has no role.
        cells: The cells, row by row.
        left_out: How many filled rows, and how many filled columns, are not shown.
    """

    title: str
    rows: dict[str, LineView]
    columns: dict[str, LineView]
    cells: tuple[tuple[CellView, ...], ...]
    left_out: tuple[int, int]

    def within(self, cells: str) -> set[str]:
        """The addresses of the shown cells in a range such as a doubt's "Scores!B3:H9"."""
        title, _, corners = cells.rpartition("!")
        if not corners or title != self.title:
            return set()
        area = Area.parse(corners if ":" in corners else f"{corners}:{corners}")
        return {
            f"{letter}{number}"
            for number, row in self.rows.items()
            for letter, column in self.columns.items()
            if _holds(area, row.number, column.number)
        }


def view_sheet(
    book: Book, title: str, reading: Reading | None = None, most: tuple[int, int] = (100, 60)
) -> SheetView:
    """One sheet of a book: its first `most` rows and columns, and the last few of each."""
    grid = with_header_row(book.grid(title))
    blocks = [
        (
            Area.parse(block.area),
            {x.number: x for x in block.rows},
            {x.number: x for x in block.columns},
        )
        for block in (view_blocks(book, reading, most) if reading else ())
        if block.sheet == title
    ]
    (rows, down), (columns, across) = _shown(grid.rows, most[0]), _shown(grid.columns, most[1])
    cells = []
    for row in rows.values():
        texts = line_text(grid, ROWS, down[row.number]).to_list() if row.number in down else []
        line = []
        for column in columns.values():
            roles: tuple[str, ...] = ()
            for area, own_rows, own_columns in blocks:
                if not roles and _holds(area, row.number, column.number):
                    own_row = own_rows.get(row.number, LineView(row.number, "values"))
                    own_column = own_columns.get(column.number, LineView(column.number, "values"))
                    roles = own_row.role, own_column.role
                    if row.number in down and column.number in across:
                        rows[row.number], columns[column.number] = own_row, own_column
            text = texts[across[column.number]] if texts and column.number in across else None
            line.append(CellView(text or "", roles))
        cells.append(tuple(line))
    return SheetView(
        title,
        {str(number): row for number, row in rows.items()},
        {column_letters(number): column for number, column in columns.items()},
        tuple(cells),
        (len(grid.rows) - len(down), len(grid.columns) - len(across)),
    )


def _shown(numbers: Ints, most: int) -> tuple[dict[int, LineView], dict[int, int]]:
    """The lines to show by number, with an empty one for each gap, and each filled one's index."""
    places = np.arange(len(numbers))
    places = np.union1d(places[:most], places[-_LAST:])
    filled = dict(zip(numbers[places].tolist(), places.tolist(), strict=True))
    gaps = np.setdiff1d(numbers[places] - 1, [-1, 0, *numbers[places - 1]]).tolist()
    return {number: LineView(number, "") for number in sorted([*filled, *gaps])}, filled


def _holds(area: Area, row: int, column: int) -> bool:
    return area.top <= row <= area.bottom and area.left <= column <= area.right
