"""Cutting a sheet into blocks at its empty rows and columns and its headers. It needs no words."""

from collections.abc import Iterator

import numpy as np

from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import BLANK, EMPTY, NUMBER, TEXT, Cells
from ifsclust.values import Bools

_MOST_BLOCKS = 200


def blocks_of(cells: Cells) -> list[Cells]:
    """The tables of a sheet, each with the titles above it and the remarks below it."""
    if cells.grid.headers is not None:
        return [cells]
    # A block is cut again and again until no cut is left: at gaps first, and then at headers.
    found, waiting = list[Cells](), [cells]
    while waiting and len(found) < _MOST_BLOCKS:
        block = waiting.pop()
        parts = _cut(block, ROWS, _new_tables_below(block, at_gaps=True))
        parts = parts or _cut(block, COLUMNS, _new_tables_beside(block))
        parts = parts or _cut(block, ROWS, _new_tables_below(block, at_gaps=False))
        found += [] if parts else [block]
        waiting += reversed(parts)
    return [*found, *reversed(waiting)]


def _cut(cells: Cells, axis: int, starts: Iterator[int]) -> list[Cells]:
    if not (edges := sorted(set(starts) - {0})):
        return []
    spans = map(slice, [0, *edges], [*edges, None])
    return [cells.part(span) if axis == ROWS else cells.part(columns=span) for span in spans]


def header_like(cells: Cells) -> Bools:
    """The rows that have text where the next rows have values."""
    values, text = cells.kind >= NUMBER, cells.kind == TEXT
    following = np.zeros_like(values)
    for step in 1, 2, 3:
        following[:-step] |= values[step:]
    over = (text & following).sum(axis=1)
    return np.asarray((over > 1) & (over > 2 * values.sum(axis=1)))


def _new_tables_below(cells: Cells, at_gaps: bool) -> Iterator[int]:
    """The rows at which another table starts, with its titles."""
    filled, values = cells.kind != EMPTY, np.asarray((cells.kind >= NUMBER).any(axis=1))
    gap, heads, counts = cells.after_gap(ROWS), header_like(cells), filled.sum(axis=1)
    if not values.any():
        # In a sheet of words alone, a table ends at a gap after which other columns are filled.
        yield from (
            row for row in np.flatnonzero(gap).tolist() if (filled[row] != filled[row - 1]).any()
        )
        return
    # The current table starts at the row `top`, and has reached the row `last`. Any rows between
    # `last` and `row` hold one text each, so they may be the titles of the next table.
    top, last, holds_values = 0, 0, values & ~heads
    for row in range(1, len(gap)):
        if gap[row] and last < row - 1 and counts[last + 1 : row].max() > 1:
            last = row - 1
        if counts[row] < 2 and not values[row]:
            continue
        start, last = last + 1, row
        apart = bool(gap[start : row + 1].any())
        rows_of_values = np.count_nonzero(holds_values[top:start])
        # What stands above must be a table itself, and not just this one's header.
        if rows_of_values < 2 and not (apart and (counts[top:start] > 1).sum() > 2):
            continue
        may_start = apart or (heads[row] and not at_gaps)
        if may_start and _starts_table(cells, top, start, row, heads[row]):
            top = start
            yield start
        elif heads[row] and not values[row]:
            last = start - 1  # It may be the upper row of the next table's header.


def _starts_table(cells: Cells, top: int, start: int, row: int, heads: bool) -> bool:
    """Whether a row, after any titles from `start`, belongs to another table than those above."""
    text, kind, apart = cells.text, cells.kind, cells.after_gap(ROWS)[start : row + 1].any()
    before, after = kind[top:start], kind[row : row + 4]
    side = int((before == TEXT).sum(axis=0).argmax())
    labels = text[top:start, side][before[:, side] == TEXT]
    # `again` means that the labels start over: the next two were used above, where few repeat.
    again = np.isin(text[row + heads :][:2, side], labels).sum() == 2
    again = again and len(set(labels)) > 0.7 * len(labels)
    if heads:
        # Files that were joined repeat their header, with no gap and no title.
        same = any(np.array_equal(header, text[row]) for header in text[top:start][:3])
        return bool(apart or start < row or (again and not same))
    # After a gap, a table without a header starts if it lists the headers above (as a list of
    # weights does), if it is much narrower, or if it mostly fills other columns.
    headers = set(text[top:start][:3].flat) - {"", *labels}
    lists_headers = len(headers.intersection(text[row : row + 2, side])) == 2
    if again or lists_headers or ((kind[row] < NUMBER).all() and (kind[row] == TEXT).sum() > 1):
        return True
    valued = (before >= NUMBER).any(axis=0)
    narrower = 2 * (after[:, valued] != EMPTY).any(axis=0).sum() < valued.sum()
    if narrower and (after[1:2] >= NUMBER).any():
        return True
    old, new = (before > BLANK).any(axis=0), (after > BLANK).any(axis=0)
    return bool((new & ~old).sum() > (new & old).sum())


def _new_tables_beside(cells: Cells) -> Iterator[int]:
    """The columns after a gap at which another table starts. A gap may also be a mere spacer."""
    edges = np.flatnonzero(cells.after_gap(COLUMNS)).tolist()
    start = 0
    for edge, end in zip(edges, [*edges[1:], cells.shape[COLUMNS]], strict=False):
        if _stands_apart(cells, slice(start, edge), slice(edge, end)):
            start = edge
            yield edge


def _stands_apart(cells: Cells, left: slice, right: slice) -> bool:
    """Whether the right columns have their own labels, their own header, or their own rows."""
    filled, values = cells.kind != EMPTY, cells.kind >= NUMBER
    on_left, on_right = filled[:, left].any(axis=1), filled[:, right].any(axis=1)
    wide = filled[:, left].sum(axis=1) > 1
    if not wide.any():
        # The left part is one column. It names the rows on the right if it fills half of them.
        return bool(2 * (on_left & on_right).sum() < on_right.sum())
    if not values[:, left].any():
        return False
    first = cells.kind[on_right, right.start]
    if right.stop > right.start + 1 and 2 * (first == TEXT).sum() > len(first) + 1:
        return True
    header = cells.text[wide.argmax()]
    if header[right.start] and header[right.start] in header[left]:
        return True
    rated_left, rated_right = values[:, left].any(axis=1), values[:, right].any(axis=1)
    most = max(rated_left.sum(), rated_right.sum())
    if 4 * (rated_left & rated_right).sum() >= 3 * most:
        return False
    return bool(4 * (on_left & on_right).sum() < 3 * max(on_right.sum(), wide.sum()))
