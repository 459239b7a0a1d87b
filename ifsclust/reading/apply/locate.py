"""Finding a block's cells in its sheet, and the lines that its keys name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import as_text
from ifsclust.errors import InputError
from ifsclust.reading.formats.grid import Grid, column_letters, column_number
from ifsclust.reading.record import ANY, EMPTY_LINE, NO_LABEL, Block, Line
from ifsclust.text.labels import FEW_CELLS, SPACES, fold, folded
from ifsclust.values import Bools, Ints

ROWS, COLUMNS = 0, 1
# Lines with these roles hold the labels of the lines that cross them. For example, the column of
# items labels the rows.
LABELLING = ("items", "criteria", "experts", "categories", "labels")
_OPEN = 2**31  # The number of a side that runs to the edge of the sheet.


class Area(NamedTuple):
    """A rectangle by the user's numbers of its outer rows and columns."""

    top: int
    left: int
    bottom: int = _OPEN
    right: int = _OPEN

    @classmethod
    def parse(cls, text: object) -> "Area":
        form = r"([A-Z]{1,3})([0-9]{1,9})(?::([A-Z]{1,3})?([0-9]{1,9})?)?"
        if not (match := re.fullmatch(form, str(text).replace("$", "").strip().upper())):
            raise InputError(f"An area is two corners, as in B3:H20; got {text!r}.")
        left, right = sorted(column_number(x) if x else _OPEN for x in match.group(1, 3))
        top, bottom = sorted(int(x) if x else _OPEN for x in match.group(2, 4))
        return cls(top, left, bottom, right)

    def __str__(self) -> str:
        right = "" if self.right == _OPEN else column_letters(self.right)
        bottom = "" if self.bottom == _OPEN else self.bottom
        return f"{column_letters(self.left)}{self.top}:{right}{bottom}".rstrip(":")


@attrs.frozen(eq=False)
class Located:
    """A block's cells, without empty lines, and the `Line` of each row and column that has one."""

    block: Block
    grid: Grid
    lines: tuple[dict[int, Line], dict[int, Line]]

    def numbers(self, axis: int) -> Ints:
        return self.grid.columns if axis == COLUMNS else self.grid.rows

    def having(self, axis: int, *roles: str) -> list[int]:
        """The indices of the lines that are listed with one of these roles."""
        return sorted(at for at, line in self.lines[axis].items() if line.role in roles)

    def values(self, axis: int) -> Bools:
        """Which lines hold values."""
        holds = np.ones(len(self.numbers(axis)), dtype=bool)
        holds[[at for at, line in self.lines[axis].items() if line.role != "values"]] = False
        return holds

    def text(self, axis: int, at: int) -> pl.Series:
        return line_text(self.grid, axis, at)


def with_header_row(grid: Grid) -> Grid:
    """A frame's header counts as its row 0. That row stays empty, so columns keep their types."""
    if grid.headers is None or (len(grid.rows) and grid.rows[0] == 0):
        return grid
    cells = pl.concat([grid.cells.clear(1), grid.cells], rechunk=False)
    return attrs.evolve(grid, cells=cells, rows=np.append(0, grid.rows))


def line_text(grid: Grid, axis: int, at: int) -> pl.Series:
    """The cells of one row or column as labels: with single spaces, and null where empty."""
    header = grid.headers if len(grid.rows) and grid.rows[0] == 0 else None
    if axis == COLUMNS:
        text = as_text(grid.cells.to_series(at))
        text = pl.Series([header[at]]).append(text[1:]) if header else text
    elif header and at == 0:
        text = pl.Series(header)
    elif grid.headers is None:
        text = pl.Series(grid.cells.row(at), dtype=pl.String)
    else:
        text = pl.concat([as_text(cells) for cells in grid.cells[at]])
    if len(text) <= FEW_CELLS:
        cells = (cell and " ".join(cell.strip(SPACES).split()) for cell in text.to_list())
        return pl.Series(text.name, [cell or None for cell in cells], pl.String)
    text = text.str.strip_chars(SPACES).str.replace_all(r"\s+", " ")
    return text.replace("", None) if (text == "").any() else text


def cropped(grid: Grid, area: Area) -> Grid:
    """The cells in an area, without the lines that are empty there."""
    rows = slice(*grid.rows.searchsorted([area.top, area.bottom + 1]).tolist())
    columns = np.flatnonzero((area.left <= grid.columns) & (grid.columns <= area.right))
    if len(grid.rows[rows]) == len(grid.rows) and len(columns) == len(grid.columns):
        return grid
    cells, at = grid.cells[rows, columns.tolist()], np.arange(len(grid.rows))[rows]
    if grid.headers is None and not cells.is_empty():
        used = np.array(cells.null_count().row(0)) < cells.height
        cells, columns = cells[:, np.flatnonzero(used).tolist()], columns[used]
        if 0 < len(columns) < len(grid.columns):
            filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            cells, at = cells.filter(filled), at[filled.to_numpy()]
    kept = {old: new for new, old in enumerate(columns.tolist())}
    return attrs.evolve(
        grid,
        cells=cells,
        rows=grid.rows[at],
        columns=grid.columns[columns],
        widths=None if grid.widths is None else grid.widths[at],
        headers=grid.headers and tuple(grid.headers[j] for j in kept),
        index=frozenset(kept[j] for j in grid.index if j in kept),
        nominal=frozenset(kept[j] for j in grid.nominal if j in kept),
    )


def locate(sheet: Grid, block: Block) -> Located:
    """The cells of a block and their roles."""
    sheet, area = with_header_row(sheet), Area.parse(block.area)
    shift = _shift(cropped(sheet, area._replace(top=0, bottom=_OPEN)), area.top, block.first_cell)
    area = area._replace(top=area.top + shift)
    if area.bottom != _OPEN:
        area = area._replace(bottom=area.bottom + shift)
    # The columns end first, since a table beside this one may be longer.
    for axis, side in (COLUMNS, "right"), (ROWS, "bottom"):
        if any(line.role == "end" for line in (block.rows, block.columns)[axis]):
            found = _with_roles(cropped(sheet, area), block, shift)
            if (end := min(_ends(found, axis), default=None)) is not None:
                area = area._replace(**{side: end - 1})
    return _with_roles(cropped(sheet, area), block, shift)


def _shift(grid: Grid, top: int, first_cell: str) -> int:
    """How many rows a block has moved down since the reading was saved.

    It now begins in the row nearest to `top` whose first text is `first_cell`.
    """
    if not first_cell or grid.cells.is_empty() or grid.headers is not None:
        return 0
    for at in np.flatnonzero(grid.rows == top).tolist():
        if fold(next(filter(None, grid.cells.row(at)), "")) == fold(first_cell):
            return 0
    firsts = grid.cells.select(pl.coalesce(pl.all())).to_series()
    rows = grid.rows[(folded(firsts) == fold(first_cell)).fill_null(False).to_numpy()]
    return int(rows[np.abs(rows - top).argmin()]) - top if len(rows) else 0


def _ends(found: Located, axis: int) -> Iterator[int]:
    """The numbers of the lines at which the block may end."""
    numbers = found.numbers(axis)
    yield from (int(numbers[at]) for at in found.having(axis, "end") if at)
    if Line(EMPTY_LINE, "end") in (found.block.rows, found.block.columns)[axis]:
        if axis == COLUMNS:
            # Only the header and the first row of values count: a wider table may lie below.
            top = found.grid.cells.head(int(found.values(ROWS).argmax()) + 1)
            numbers = numbers[np.array(top.null_count().row(0)) < top.height]
        else:
            numbers = numbers[int(found.values(ROWS).argmax()) :]
        yield from (numbers[:-1][np.diff(numbers) > 1] + 1).tolist()


def _with_roles(grid: Grid, block: Block, shift: int) -> Located:
    if grid.cells.is_empty():
        raise InputError(f"{grid.source} has nothing in {block.area}.")
    rows = _by_position(block.rows, grid.rows, shift)
    columns = _by_position(block.columns, grid.columns, 0)
    found = Located(block, grid, (rows, columns))
    # The header rows are given by position, and their labels find the columns. Only then are the
    # columns of labels known, by which the other rows are found.
    for axis, lines in (COLUMNS, block.columns), (ROWS, block.rows):
        if keyed := [line for line in lines if position_of(line.key) is None]:
            for at, line in _by_label(keyed, label_lines(found, axis)):
                found.lines[axis].setdefault(at, line)
    return found


def label_lines(found: Located, axis: int) -> list[pl.Series]:
    """The crossing lines in which the labels of the rows, or of the columns, stand."""
    crossing = {*found.having(1 - axis, *LABELLING), *([0] if axis == ROWS else [])}
    return [found.text(1 - axis, at) for at in sorted(crossing)]


def position_of(key: str) -> tuple[int, int] | None:
    """The axis and the number that a key such as "row 3" or "column B" gives."""
    if match := re.fullmatch(r"row (-?[0-9]{1,9})|column (-[0-9]{1,9})|column ([A-Z]{1,3})", key):
        number = column_number(match[3]) if match[3] else int(match[1] or match[2])
        return ROWS if match[1] else COLUMNS, number
    return None


def _by_position(lines: Sequence[Line], numbers: Ints, shift: int) -> dict[int, Line]:
    """By its index, each line whose key is a position. A negative one counts from the end."""
    found = {}
    for line in lines:
        if position := position_of(line.key):
            number = position[1]
            at = len(numbers) + number if number < 0 else int(numbers.searchsorted(number + shift))
            if 0 <= at < len(numbers) and (number < 0 or numbers[at] == number + shift):
                found[at] = line
    return found


def _by_label(lines: Sequence[Line], labels: Sequence[pl.Series]) -> Iterator[tuple[int, Line]]:
    """Each line that a key finds: first by whole labels, and then by patterns."""
    exact = {fold(line.key): line for line in lines if ANY not in line.key}
    for text in map(folded, labels):
        if len(text) <= FEW_CELLS:
            yield from ((at, exact[key]) for at, key in enumerate(text.to_list()) if key in exact)
        else:
            yield from ((at, exact[text[at]]) for at in text.is_in(list(exact)).arg_true())
    for line in (line for line in lines if ANY in line.key):
        before, _, after = map(pl.escape_regex, line.key.partition(ANY))
        for text in labels:
            matched = text.str.extract(f"(?i)^{before}(.+){after}$").str.strip_chars()
            for at in matched.is_not_null().arg_true():
                item, criterion, expert = (
                    label.replace(ANY, matched[at])
                    for label in (line.item, line.criterion, line.expert)
                )
                yield at, Line(line.key, line.role, item, criterion, expert)
    if labels and (line_without := exact.get(NO_LABEL)):
        unlabelled = np.logical_and.reduce([text.is_null().to_numpy() for text in labels])
        yield from ((at, line_without) for at in np.flatnonzero(unlabelled).tolist())
