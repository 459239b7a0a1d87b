"""A reading laid over its sheets, for showing it to the user."""

from typing import Any

import attrs
import numpy as np

from ifsclust.reading.apply.arrange import sheet_of
from ifsclust.reading.apply.labels import labels_along
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area, Located, locate
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.grid import column_letters
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.reader import prepared
from ifsclust.reading.record import Field, Reading


@attrs.frozen
class LineView:
    """One row or column of a block.

    Attributes:
        number: Its number in the sheet, from 1. A frame's header is row 0.
        role: Its role in the block, or its field's if it has one. A line of values that has no
            field is an "item", an "expert", or just "values".
        field: The name of the field that it holds, if it holds one.
    """

    number: int
    role: str
    field: str = ""


@attrs.frozen
class BlockView:
    """The shown rows and columns of a block, with their text. `shape` is the whole block's."""

    sheet: str
    area: str
    rows: tuple[LineView, ...]
    columns: tuple[LineView, ...]
    cells: tuple[tuple[str, ...], ...]
    shape: tuple[int, int]

    def to_dict(self) -> dict[str, Any]:
        return {
            "sheet": self.sheet,
            "area": self.area,
            "rows": {str(line.number): line.role for line in self.rows},
            "columns": {column_letters(line.number): line.role for line in self.columns},
        }


def view_blocks(
    book: Book, reading: Reading, most: tuple[int, int] = (200, 100)
) -> list[BlockView]:
    """Each block of a reading. `most` limits how many rows and columns of values are shown."""
    views = []
    book, _ = prepared(book, ReadOptions(reading=reading))
    for block in reading.blocks:
        found = locate(sheet_of(book, block), block)
        (rows, down), (columns, across) = (
            _lines(found, axis, reading, most[axis]) for axis in (ROWS, COLUMNS)
        )
        cells = tuple(tuple(found.text(ROWS, at).gather(across).fill_null("")) for at in down)
        grid = found.grid
        area = Area(*map(int, (grid.rows[0], grid.columns[0], grid.rows[-1], grid.columns[-1])))
        views.append(BlockView(block.sheet, str(area), rows, columns, cells, grid.cells.shape))
    return views


def _lines(
    found: Located, axis: int, reading: Reading, most: int
) -> tuple[tuple[LineView, ...], list[int]]:
    """The rows or the columns to show, and their indices in the block."""
    fields = {name: field for field in reading.fields for name in field.headers}
    if (plan := reading.roll_up) is not None:
        roles = {
            each.name: "ignored" if each.rule == "none" else "criterion" for each in plan.columns
        }
        fields = {name: Field(name, role) for name, role in (roles | {plan.by: "items"}).items()}
    labels, numbers = labels_along(found, axis), found.numbers(axis)
    others = np.flatnonzero(~found.values(axis))[:most]
    shown = np.union1d(others, np.flatnonzero(found.values(axis))[:most]).tolist()
    # These are what the lines' labels name: some of "item", "criterion" and "expert". Rows whose
    # labels name none of them are the items of a plain table.
    keys = labels.keys() - {"category"}
    plain = axis == ROWS and not keys
    lines = []
    for at in shown:
        role = line.role if (line := found.lines[axis].get(at)) else "values"
        name = labels["criterion"][at] if "criterion" in labels else None
        field = fields.get(
            name or (f"column {at + 1}" if axis == COLUMNS and keys <= {"criterion"} else "")
        )
        if role == "values" and field and keys <= {"criterion"}:
            role = field.role
        elif role == "values" and (plain or len(keys) == 1):
            role = "item" if plain else min(keys)
        lines.append(LineView(int(numbers[at]), role, field.name if field else ""))
    return tuple(lines), shown
