"""What the rules for typed text share."""

import re
from collections.abc import Callable
from functools import wraps

import polars as pl

from ifsclust.errors import InputError
from ifsclust.labels import SPACES
from ifsclust.reading.sheet import Context, Sheet, are_empty

RowRule = Callable[[Sheet], Sheet]
EDGE_ROWS = 3


def text_rule(header_rows: int = 0) -> Callable[[Callable[[Sheet, Context], Sheet]], RowRule]:
    """Make a rule that passes over frames, and text whose header has fewer rows than these."""

    def decorate(step: Callable[[Sheet, Context], Sheet]) -> RowRule:
        @wraps(step)
        def rule(sheet: Sheet) -> Sheet:
            context = sheet.context
            if context is None or context.header.body - context.header.first < header_rows:
                return sheet
            if not len(sheet.rows):
                raise InputError(
                    f"{sheet.source} has a header and no items. Add one row for each item."
                )
            return step(sheet, context)

        return rule

    return decorate


def edge_rows(sheet: Sheet, grid: Sheet) -> dict[int, dict[int, str]]:
    """The filled cells of the row above the body and of its first and last rows, by row number."""
    start, stop = int(grid.rows.searchsorted(sheet.rows[0])), len(grid.rows)
    near = sorted({*range(start - 1, start + EDGE_ROWS), *range(stop - EDGE_ROWS, stop)})
    return {
        grid.rows[row]: filled_cells(grid, row) for row in near if max(start - 1, 1) <= row < stop
    }


def holds_text(cells: pl.Series) -> bool:
    return any((cell or "").strip(SPACES) for cell in cells.head(2)) or not are_empty(cells).all()


def has_number(cells: dict[int, str]) -> bool:
    """Whether a row has a plain number other than 1, which may also be a unit, past its label."""
    return any(index and re.fullmatch(r"(?!1$)-?[0-9][0-9.,]*", c) for index, c in cells.items())


def filled_cells(grid: Sheet, row: int) -> dict[int, str]:
    cells = ((index, (cell or "").strip(SPACES)) for index, cell in enumerate(grid.cells.row(row)))
    return {index: cell for index, cell in cells if cell}
