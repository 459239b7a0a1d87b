"""The rules for what people type between, beside and below the items."""

import re
from collections.abc import Sequence
from itertools import pairwise

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import InputError, counted, listed
from ifsclust.labels import SPACES, fold
from ifsclust.reading.header import (
    NUMBER,
    TEXT,
)
from ifsclust.reading.keywords import (
    EXPERT,
    words,
)
from ifsclust.reading.layouts import expert_rows
from ifsclust.reading.reshaping import either_way
from ifsclust.reading.sheet import Context, Sheet, named_rows
from ifsclust.reading.text_rule import (
    edge_rows,
    filled_cells,
    has_number,
    text_rule,
)
from ifsclust.values import Bools

_FOOT_ROWS = 20
_FOOTNOTE = f"(?is){words('footnote')} ?[:：].*"
_TYPED_ROWS = 5_000
_EXPERT_TITLE = rf"{EXPERT}(\b|[0-9])"
_WORKING = r"\b(step|scaled|normali[sz]|weighted|standardi[sz])"


@text_rule(header_rows=1)
def drop_working_tables(sheet: Sheet, context: Context) -> Sheet:
    """Keep the first table, where later ones under the same header work on its items."""
    header = context.grid.cells.row(context.header.body - 1)
    if sum(map(bool, header[1:])) < 2 or len(sheet.rows) > _TYPED_ROWS:
        return sheet
    labels = [fold(cell or "") for cell in sheet.cells.to_series(0)]
    copies = np.flatnonzero(_repeats(sheet.cells[:, 1:], header[1:])).tolist()
    corners = [header[0] or "", *(sheet.cells[at, 0] or "" for at in copies)]
    titles = [corner for corner in corners if re.match(_EXPERT_TITLE, fold(corner))]
    if copies and len(set(titles)) == len(corners):  # Each corner names an expert.
        rows = np.arange(len(labels))
        experts = pl.Series("expert", titles).gather(np.searchsorted(copies, rows))
        sheet = attrs.evolve(sheet, titles=experts, headers=["item", *sheet.headers[1:]])
        return sheet.keep(~np.isin(rows, copies))
    for at in copies:
        titled = at > 0 and len(filled_cells(sheet, at - 1)) == 1
        working = titled and re.search(_WORKING, labels[at - 1])
        renamed = labels[at] != fold(header[0] or "")
        if (working or renamed) and {*labels[at + 1 : at + 2]} & {*labels[:at]}:
            note = f"Passed over row {sheet.rows[at - titled]} and below: the same items again."
            return sheet.keep(np.arange(len(labels)) < at - titled).noted(note)
    return sheet


@text_rule(header_rows=1)
def drop_repeated_headers(sheet: Sheet, context: Context) -> Sheet:
    for row in range(context.header.first, context.header.body):
        sheet = sheet.keep(~_repeats(sheet.cells, context.grid.cells.row(row)))
    return sheet


@text_rule(header_rows=1)
def drop_ruled_lines(sheet: Sheet, context: Context) -> Sheet:
    """Rows of dashes, as Markdown and databases print them."""
    for row, cells in edge_rows(sheet, context.grid).items():
        if all(re.fullmatch("[-=:+ ]{3,}", cell) for cell in cells.values()):
            sheet = sheet.keep(sheet.rows != row)
    return sheet


@text_rule(header_rows=1)
def drop_side_table(sheet: Sheet, context: Context) -> Sheet:
    """Blank out a smaller table on the right: past an empty column, with its own labels and end."""
    names = sheet.headers
    for edge in np.flatnonzero(context.gaps)[-3:].tolist():
        columns = sheet.cells.get_columns()
        left, right = (~sheet.empty_in(part) for part in (slice(edge), slice(edge, None)))
        length = int(right.sum())
        labelled = context.top.codes[:, edge].max() == TEXT and edge + 1 < len(columns)
        shorter = labelled and right[:length].all() and 0 < length < left.sum() - 1
        again = fold(names[edge]) == fold(names[0]) and not sheet.options.area
        if names[edge] and (shorter or again):
            beside = listed([repr(name) for name in names[edge:] if name])
            sheet = sheet.noted(f"Passed over {beside}: another table, beside this one.")
            blanks = [cells.clear(len(cells)) for cells in columns[edge:]]
            cells = pl.DataFrame([*columns[:edge], *blanks])
            return attrs.evolve(sheet, cells=cells, headers=[*names[:edge], *[""] * len(blanks)])
    return sheet


@text_rule()
def drop_footnotes(sheet: Sheet, _: Context) -> Sheet:
    """Drop what follows the last item and fills too few cells to be one."""
    stop, width = len(sheet.rows), sheet.cells.width
    # Two cells are little only in a wide table, as where a rate or a weight is listed below it.
    most = min(2, width // 2)
    sparse = stop
    while sparse > max(1, stop - _FOOT_ROWS) and len(filled_cells(sheet, sparse - 1)) <= most:
        sparse -= 1
    for row in range(sparse, stop):
        first, *others = filled_cells(sheet, row).values()
        gaps = np.diff(sheet.rows[: row + 1]) > 1
        set_off = gaps[-1] and (not others or (row + 1 < stop and 2 * gaps.sum() < len(gaps)))
        bare = sheet.widths[row] == 1 < width - 1 and not any(
            sheet.widths[later] == width and has_number(filled_cells(sheet, later))
            for later in range(row + 1, stop)
        )
        if set_off or bare or re.fullmatch(_FOOTNOTE, first):
            note = f"Passed over {named_rows(sheet.rows[row:])}, below the table."
            return sheet.keep(np.arange(stop) < row).noted(note)
    return sheet


@text_rule(header_rows=1)
def take_section_titles(sheet: Sheet, context: Context) -> Sheet:
    """Where each copy of the header has a title over it, move the titles to `Sheet.titles`."""
    grid, (first, start, _) = context.grid, context.header
    dropped = len(sheet.rows) < len(grid.rows) - start
    if start > first + 1 or not (first or (dropped and grid.cells.width > 2)):
        return sheet
    above = np.flatnonzero(_repeats(grid.cells, grid.cells.row(first))) - 1
    if not 1 < len(above) <= 1_000:
        return sheet
    cells = [
        [*filled_cells(grid, row).values()] if row >= 0 else ["untitled"] for row in above.tolist()
    ]
    if any(len(filled) != 1 for filled in cells):
        return sheet
    titles, starts = [filled[0] for filled in cells], grid.rows[above.clip(0)]
    sheet = sheet.keep(~np.isin(sheet.rows, starts))
    experts = all(re.match(_EXPERT_TITLE, fold(title)) for title in titles)
    if not experts:
        note = f"Joined {len(titles)} tables that have the same header: {listed(titles)}."
        sheet = sheet.noted(note)
    column = pl.Series("expert" if experts else "section", titles)
    return attrs.evolve(sheet, titles=column.gather(starts.searchsorted(sheet.rows) - 1))


@text_rule(header_rows=1)
def refuse_second_header(sheet: Sheet, context: Context) -> Sheet:
    """Words over the numbers, below an empty row, head another table."""
    grid, top = context.grid, context.top
    ends = [*np.flatnonzero(np.diff(grid.rows[: len(top.codes)]) > 1).tolist(), len(grid.rows) - 1]
    for end, stop in pairwise(ends):
        codes = top.codes[end + 1 : end + 4]
        heads = len(codes) == 3 and codes[0].max() == TEXT and stop > end + 2
        if not (heads and end >= context.header.body and grid.rows[end + 1] in sheet.rows):
            continue
        if (over := (codes[0] == TEXT) & (codes[1:] == NUMBER).all(axis=0)).sum() < 2:
            continue
        letters, first = grid.cells.columns, context.header.first
        right = max(at for at, name in enumerate(sheet.headers) if name)
        # A few words are captions, and the columns are still those of the first header.
        own = over.sum() == (codes[1] == NUMBER).sum()
        last = letters[int(np.flatnonzero(codes[0])[-1]) if own else right]
        areas = {
            "the lower": f"{letters[0]}{grid.rows[end + 2 - own]}:{last}{grid.rows[stop]}",
            "the upper": f"{letters[0]}{grid.rows[first]}:{letters[right]}{grid.rows[end]}",
        }
        if end == context.header.body:
            del areas["the upper"]
        ways = {which: f"--area {area}" for which, area in areas.items()}
        raise either_way(sheet, f"row {grid.rows[end + 1]} heads another table.", ways)
    return sheet


@text_rule()
def check_widths(sheet: Sheet, context: Context) -> Sheet:
    """Refuse rows that are longer than the header, and note those that are shorter."""
    width = context.width or int(np.bincount(sheet.widths).argmax())
    named = min(width, max((i + 1 for i, name in enumerate(sheet.headers) if name), default=width))
    long, short = sheet.widths > width, sheet.widths < named
    if long.any():
        long &= ~sheet.empty_in(slice(named, None))
    if context.width and short.any():
        short &= ~expert_rows(sheet)
    uneven = long | short if sheet.separator == " " else long
    if context.width and long.all() and np.ptp(sheet.widths) == 0:
        raise InputError(
            f"{sheet.source}: the header has {counted(width, 'name')}, but every row has "
            f"{sheet.widths[0]} values. Add the missing name, or the separator between two."
        )
    if uneven.any():
        at = np.flatnonzero(uneven)
        found = [f"row {sheet.rows[i]} has {counted(sheet.widths[i], 'value')}" for i in at[:6]]
        fix = "Remove the extra separator, or put quotes around a cell that holds one."
        if sheet.separator == " ":
            fix = "Write a blank as ?, and put quotes around a cell that holds a space."
        have = counted(width, "column")
        raise InputError(f"{sheet.source} has {have}, but {listed(found, total=len(at))}. {fix}")
    if short.any():
        rows = named_rows(sheet.rows[short])
        return sheet.noted(f"Read the cells missing from the end of {rows} as blank.")
    return sheet


@text_rule(header_rows=1)
def drop_side_remarks(sheet: Sheet, _: Context) -> Sheet:
    """A remark beside the table may run on below it."""
    named = [index for index, name in enumerate(sheet.headers) if name]
    return sheet.keep(~sheet.empty_in(sorted({0, *named}))) if named else sheet


def _repeats(cells: pl.DataFrame, header: Sequence[str | None]) -> Bools:
    """The rows that say again what the header says, as where files were joined."""
    last = max(index for index, name in enumerate(header) if name)
    same = (cells.to_series(last) == header[last]).fill_null(False).to_numpy(writable=True)
    for column, name in zip(cells, header, strict=True):
        if same.any():
            text = column.filter(same).fill_null("").str.strip_chars(SPACES)
            same[same.copy()] = (text == (name or "").strip(SPACES)).to_numpy()
    return same
