"""A grid to a header and a body, without the titles, gaps and remarks around them."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import SPACES, Vocabulary
from ifsclust.errors import InputError, counted, listed
from ifsclust.reading import margins
from ifsclust.reading.delimited import Grid, are_empty
from ifsclust.reading.frames import column_names
from ifsclust.reading.header import Header, find_header, look_at
from ifsclust.reading.identifiers import is_name_header
from ifsclust.reading.sheet import Sheet, named_rows
from ifsclust.values import Bools


def to_sheet(grid: Grid, vocabulary: Vocabulary, header: int | None = None) -> Sheet:
    """Find the table in a grid. `header` is its header's row number, 0 for none, if known."""
    grid = grid.keep(~grid.empty_in(slice(None)))
    if header:
        if header not in grid.rows:
            raise InputError(f"{grid.source}: --header is {header}, but that row is empty.")
        grid = grid.keep(grid.rows >= header)
    if not len(grid.rows):
        raise InputError(f"{grid.source} is empty. Give a table with one row for each item.")
    used = [index for index, cells in enumerate(grid.cells) if _holds_text(cells)]
    grid = attrs.evolve(grid, cells=grid.cells[:, used], widths=np.searchsorted(used, grid.widths))
    top = look_at(grid.cells, vocabulary)
    if header is None:
        found = find_header(top, grid.rows)
    else:
        found = Header(0, 1, top.text[0]) if header else Header(0, 0, [""] * len(used))
    first, start, names = found
    notes = [*grid.notes, *_header_notes(grid, found, guessed=header is None)]

    body = grid.below(start)
    for row in range(first, start):
        body = body.keep(~_repeats(body.cells, grid.cells.row(row)))
    repeated = len(body.rows) < len(grid.rows) - start
    _check_items(body)
    if start > first + 1:
        body, names = margins.with_corner_row(body, names)
    if start > first:
        body, names = margins.with_directions(grid, body, names, top, notes)
        gaps = np.diff(used, prepend=used[0]) > 1
        body, names = margins.without_side_table(body, names, gaps, top, notes)
    body = margins.without_remarks(body, notes)
    _check_items(body)

    if start > first:
        width = int(grid.widths[first:start].max())
        if _lacks_corner(names, width, body):
            names, width = ["", *names[:-1]], width + 1
            notes.append("The header is one cell short, so the first column names the items.")
    else:
        width = int(np.bincount(body.widths).argmax())
    named = max((index + 1 for index, name in enumerate(names) if name), default=width)
    if start == first + 1 and (first or (repeated and len(used) > 2)):
        headers = _repeats(grid.cells, grid.cells.row(first))
        body, names = margins.with_sections(grid, body, headers, names, notes)
    if start > first and body.cells.width == len(used):
        body, names = margins.with_expert_rows(body, names)
    _check_widths(body, width, min(named, width), len(used), notes)
    if any(names):  # A remark beside the table may run on below it.
        body = body.keep(~body.empty_in([i for i, name in enumerate(names) if name or not i]))
    _check_items(body)
    return _named(body, names, notes)


def _header_notes(grid: Grid, header: Header, guessed: bool) -> Iterator[str]:
    first, start, _ = header
    if first:
        yield f"Passed over {named_rows(grid.rows[:first])}, above the table."
    if start - first > 1:
        yield f"Read {named_rows(grid.rows[first:start])} as the header."
    if start == first and guessed:
        yield (
            f"Found no header in {grid.source}, so its columns are numbered. "
            f"If row {grid.rows[start]} is one, pass --header {grid.rows[start]}."
        )


def _check_items(body: Grid) -> None:
    if not len(body.rows):
        raise InputError(f"{body.source} has a header and no items. Add one row for each item.")


def _named(body: Grid, names: list[str], notes: list[str]) -> Sheet:
    kept = [i for i, cells in enumerate(body.cells) if names[i] or _holds_text(cells)]
    names = [names[i] for i in kept]
    distinct = column_names(names)
    pairs = zip(names, distinct, strict=True)
    if renamed := [repr(new) for old, new in pairs if old not in ("", new.strip())]:
        notes.append(f"Numbered the repeated headers: {listed(renamed)}.")
    cells = body.cells[:, kept]
    cells.columns = distinct
    unnamed = frozenset(index for index, name in enumerate(names) if not name)
    return Sheet(cells, body.rows, body.source, body.separator, unnamed, notes=tuple(notes))


def _holds_text(cells: pl.Series) -> bool:
    return any((cell or "").strip(SPACES) for cell in cells.head(2)) or not are_empty(cells).all()


def _repeats(cells: pl.DataFrame, header: Sequence[str | None]) -> Bools:
    """The rows that say again what the header says, as where files were joined."""
    last = max(index for index, name in enumerate(header) if name)
    same = (cells.to_series(last) == header[last]).fill_null(False).to_numpy(writable=True)
    for column, name in zip(cells, header, strict=True):
        if same.any():
            text = column.filter(same).fill_null("").str.strip_chars(SPACES)
            same[same.copy()] = (text == (name or "").strip(SPACES)).to_numpy()
    return same


def _lacks_corner(names: list[str], width: int, body: Grid) -> bool:
    """Whether the header has no cell over the items' names, as R writes it."""
    if not (1 < width == len(names) - 1 and (body.widths == width + 1).all()):
        return False
    first = body.cells.to_series(0)
    return bool(names[0]) and not is_name_header(names[0]) and first.n_unique() == len(first)


def _check_widths(body: Grid, width: int, named: int, typed: int, notes: list[str]) -> None:
    """Rows may have `width` cells, and should have `named`. Columns from `typed` on were added."""
    long = body.widths > width
    if long.any():
        long &= ~body.empty_in(slice(named, typed))
    short = body.widths < named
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
        rows = named_rows(body.rows[short])
        notes.append(f"Read the cells missing from the end of {rows} as blank.")
