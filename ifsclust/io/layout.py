"""A grid to a header and a body, without the titles, gaps and totals around them."""

import re
from collections.abc import Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.decision.cells import SPACES, Vocabulary
from ifsclust.decision.frames import column_names
from ifsclust.decision.naming import heads_names
from ifsclust.decision.sheet import Sheet, quoted
from ifsclust.errors import InputError, counted, listed
from ifsclust.io.grid import Grid
from ifsclust.io.header import RATING, Header, Top, find_header, look_at
from ifsclust.values import Bools, Ints

_SUMMARY = (
    r"(?i)((grand|sub|overall|column) ?)?(totals?|sums?|averages?|avg\.?|means?|median"
    r"|min(imum)?|max(imum)?|std\.?( ?dev\.?)?|weights?|合计|总计|平均值?|权重) ?:?"
)
_FOOT_ROWS = 20


def to_sheet(grid: Grid, vocabulary: Vocabulary, header: int | None = None) -> Sheet:
    """Find the table in a grid. `header` is its header's row number, 0 for none, if known."""
    grid = _keep(grid, ~_all_empty(grid.cells.get_columns(), len(grid.rows)))
    if header:
        if header not in grid.rows:
            raise InputError(f"{grid.source}: --header is {header}, but that row is empty.")
        grid = _keep(grid, grid.rows >= header)
    if not len(grid.rows):
        raise InputError(f"{grid.source} is empty. Give a table with one row for each item.")
    used = [index for index, cells in enumerate(grid.cells) if _holds_text(cells)]
    grid = attrs.evolve(grid, cells=grid.cells[:, used], widths=np.searchsorted(used, grid.widths))
    top = look_at(grid.cells, vocabulary)
    if header is None:
        first, start, names = find_header(top, grid.rows)
    else:
        first, start, names = (
            Header(0, 1, top.text[0]) if header else Header(0, 0, [""] * len(used))
        )
    notes = list(grid.notes)
    if first:
        notes.append(f"Passed over {_rows(grid.rows[:first])}, above the table.")
    if start - first > 1:
        notes.append(f"Read {_rows(grid.rows[first:start])} as the header.")
    if start == first and header is None:
        notes.append(
            f"Found no header in {grid.source}, so its columns are numbered. "
            f"If row {grid.rows[start]} is one, pass --header {grid.rows[start]}."
        )
    body = _slice(grid, start, len(grid.rows))
    for row in range(first, start):
        body = _keep(body, ~_repeats(body.cells, grid.cells.row(row)))
    body = _without_foot(body, top, notes)
    if not len(body.rows):
        raise InputError(f"{grid.source} has a header and no items. Add one row for each item.")

    if start > first:
        width = int(grid.widths[first:start].max())
        if _lacks_corner(names, width, body):
            names, width = ["", *names[:-1]], width + 1
            notes.append("The header is one cell short, so the first column names the items.")
    else:
        width = int(np.bincount(body.widths).argmax())
    _check_widths(body, width, names, notes)
    if any(names):  # A remark beside the table may run on below it.
        inside = [cells for i, cells in enumerate(body.cells) if names[i] or not i]
        body = _keep(body, ~_all_empty(inside, len(body.rows)))
    kept = [i for i, cells in enumerate(body.cells) if names[i] or _holds_text(cells)]
    names = [names[i] for i in kept]
    if not (len(body.rows) and kept):
        raise InputError(f"{grid.source} has no values under its header. Add a row for each item.")
    distinct = column_names(names)
    if renamed := [
        repr(new) for old, new in zip(names, distinct, strict=True) if old not in ("", new)
    ]:
        notes.append(f"Numbered the repeated headers: {listed(renamed)}.")
    cells = body.cells[:, kept]
    cells.columns = distinct
    unnamed = frozenset(index for index, name in enumerate(names) if not name)
    return Sheet(cells, body.rows, grid.source, grid.separator, unnamed, notes=tuple(notes))


def _keep(grid: Grid, rows: Bools) -> Grid:
    if rows.all():
        return grid
    cells = grid.cells.filter(rows)
    return attrs.evolve(grid, cells=cells, rows=grid.rows[rows], widths=grid.widths[rows])


def _slice(grid: Grid, start: int, stop: int) -> Grid:
    rows = slice(start, stop)
    return attrs.evolve(
        grid, cells=grid.cells[rows], rows=grid.rows[rows], widths=grid.widths[rows]
    )


def _empty(cells: pl.Series) -> Bools:
    return (cells.str.strip_chars_start(SPACES) == "").fill_null(True).to_numpy()


def _holds_text(cells: pl.Series) -> bool:
    return any((cell or "").strip(SPACES) for cell in cells.head(2)) or not _empty(cells).all()


def _all_empty(columns: Sequence[pl.Series], height: int) -> Bools:
    """The rows that are empty in all these columns. Each column looks only at those left."""
    left = np.arange(height)
    if columns:
        # Every kind of space sorts outside printable ASCII, and comparing is the cheapest test.
        left = left[((columns[0] < "!") | (columns[0] > "~")).fill_null(True).to_numpy()]
    for cells in columns:
        if left.size:
            left = left[_empty(cells.gather(left))]
    empty = np.zeros(height, dtype=bool)
    empty[left] = True
    return empty


def _repeats(cells: pl.DataFrame, header: Sequence[str | None]) -> Bools:
    """The rows that say again what the header says, as where files were joined."""
    last = max(index for index, name in enumerate(header) if name)
    same = (cells.to_series(last) == header[last]).fill_null(False).to_numpy(writable=True)
    for column, name in zip(cells, header, strict=True):
        if same.any():
            text = column.filter(same).fill_null("").str.strip_chars(SPACES)
            same[same.copy()] = (text == (name or "").strip(SPACES)).to_numpy()
    return same


def _without_foot(body: Grid, top: Top, notes: list[str]) -> Grid:
    """Drop the totals and remarks that follow the last item."""
    stop = len(body.rows)
    floor = max(1, stop - _FOOT_ROWS)
    lone = stop
    while lone > floor and top.kinds.size > 1 and len(_filled(body, lone - 1)) == 1:
        lone -= 1
    # A lone cell is a remark if a gap sets it off or its row has no separator; else it is an item.
    for row in range(lone, stop):
        if body.rows[row] > body.rows[row - 1] + 1 or body.widths[row] == 1 < top.kinds.size - 1:
            notes.append(f"Passed over {_rows(body.rows[row:stop])}, below the table.")
            stop = row
            break
    labels: list[str] = []
    while stop - len(labels) > floor and (
        label := _summary_label(body, stop - len(labels) - 1, top)
    ):
        labels.insert(0, label)
    if labels and labels not in (["Max"], ["Min"]):  # Alone, these are as likely to be people.
        totals = _rows(body.rows[stop - len(labels) : stop])
        notes.append(f"Passed over {totals} ({listed(list(map(quoted, labels)))}): not items.")
        stop -= len(labels)
    return _slice(body, 0, stop)


def _filled(body: Grid, row: int) -> list[tuple[int, str]]:
    cells = ((index, (cell or "").strip(SPACES)) for index, cell in enumerate(body.cells.row(row)))
    return [(index, cell) for index, cell in cells if cell]


def _summary_label(body: Grid, row: int, top: Top) -> str:
    for index, cell in _filled(body, row):
        if not any(map(str.isalpha, cell)):
            continue
        if not re.fullmatch(_SUMMARY, cell):
            return ""
        # "Average" is also a rating, and a word that its column has used before is a value.
        rates = top.kinds[index] == RATING and cell.lower() == "average"
        return "" if rates or (body.cells.to_series(index)[:row] == cell).any() else cell
    return ""


def _lacks_corner(names: list[str], width: int, body: Grid) -> bool:
    """Whether the header has no cell over the items' names, as R writes it."""
    if not (1 < width == len(names) - 1 and (body.widths == width + 1).all()):
        return False
    first = body.cells.to_series(0)
    return bool(names[0]) and not heads_names(names[0]) and first.n_unique() == len(first)


def _check_widths(body: Grid, width: int, names: list[str], notes: list[str]) -> None:
    named = max((index + 1 for index, name in enumerate(names) if name), default=width)
    long = body.widths > width
    if long.any():
        long &= ~_all_empty(body.cells.get_columns()[min(named, width) :], len(long))
    short = body.widths < min(named, width)
    uneven = long | short if body.separator == " " else long
    if uneven.any():
        at = np.flatnonzero(uneven)
        found = [f"row {body.rows[i]} has {counted(body.widths[i], 'value')}" for i in at[:6]]
        fix = "Remove the extra separator, or put quotes around a cell that holds one."
        if body.separator == " ":
            fix = "Write a blank as ?, and put quotes around a cell that holds a space."
        have = counted(width, "column")
        raise InputError(f"{body.source} has {have}, but {listed(found, total=len(at))}. {fix}")
    if short.any():
        notes.append(f"Read the cells missing from the end of {_rows(body.rows[short])} as blank.")


def _rows(numbers: Ints) -> str:
    shown = listed([str(number) for number in numbers[:6]], total=len(numbers))
    return f"row {shown}" if len(numbers) == 1 else f"rows {shown}"
