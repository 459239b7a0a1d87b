"""The rules for typed text: its header, and what people type around and between the items."""

import re
from collections.abc import Callable, Sequence
from functools import wraps

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.errors import InputError, counted, listed
from ifsclust.labels import SPACES, fold
from ifsclust.reading.frames import column_names
from ifsclust.reading.header import NUMBER, TEXT, Header, Top, classify_top, find_header
from ifsclust.reading.keywords import DIRECTIONS, EXPERT, is_name_header, meanings, words
from ifsclust.reading.layouts import expert_rows
from ifsclust.reading.sheet import Context, Sheet, are_empty, named_rows
from ifsclust.values import Bools

RowRule = Callable[[Sheet], Sheet]

_EDGE_ROWS = 3
_FOOT_ROWS = 20
_FOOTNOTE = f"(?is){words('footnote')} ?[:：].*"
_LABELLED_DIRECTIONS = DIRECTIONS | meanings("cost", "benefit", prefix="labelled ")


def split_header(grid: Sheet, vocabulary: Vocabulary, row: int | None) -> Sheet:
    """The rows below a grid's titles and header. `row` is the header's, or 0 for none, if known."""
    grid = grid.keep(~grid.empty_in(slice(None)))
    if row:
        if row not in grid.rows:
            raise InputError(f"{grid.source}: --header is {row}, but that row is empty.")
        grid = grid.keep(grid.rows >= row)
    if not len(grid.rows):
        raise InputError(f"{grid.source} is empty. Give a table with one row for each item.")
    used = [index for index, cells in enumerate(grid.cells) if _holds_text(cells)]
    grid = attrs.evolve(grid, cells=grid.cells[:, used], widths=np.searchsorted(used, grid.widths))
    top = classify_top(grid.cells, vocabulary)
    if row is None:
        header = find_header(top, grid.rows)
    else:
        header = Header(0, 1, top.text[0]) if row else Header(0, 0, [""] * len(used))
    first, start, names = header
    gaps, width = np.diff(used, prepend=used[0]) > 1, int(grid.widths[first:start].max(initial=0))
    context = Context(grid, top, header, gaps, width)
    sheet = attrs.evolve(grid.below(start), headers=names, context=context, vocabulary=vocabulary)
    if first:
        sheet = sheet.noted(f"Passed over {named_rows(grid.rows[:first])}, above the table.")
    if start - first > 1:
        sheet = sheet.noted(f"Read {named_rows(grid.rows[first:start])} as the header.")
    if start == first and row is None:
        sheet = sheet.noted(
            f"Found no header in {grid.source}, so its columns are numbered. "
            f"If row {grid.rows[start]} is one, pass --header {grid.rows[start]}."
        )
    return sheet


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


@text_rule(header_rows=1)
def drop_repeated_headers(sheet: Sheet, context: Context) -> Sheet:
    for row in range(context.header.first, context.header.body):
        sheet = sheet.keep(~_repeats(sheet.cells, context.grid.cells.row(row)))
    return sheet


@text_rule(header_rows=2)
def take_corner_row(sheet: Sheet, _: Context) -> Sheet:
    """Under a header of two rows, pandas gives the header over the names a row of its own."""
    cells = _filled(sheet, 0)
    if sheet.headers[0] or list(cells) != [0] or len(sheet.rows) < 2:
        return sheet
    return attrs.evolve(sheet.below(1), headers=[cells[0], *sheet.headers[1:]])


@text_rule(header_rows=1)
def take_directions(sheet: Sheet, context: Context) -> Sheet:
    """Move a row such as "Type, max, min" into the headers."""
    for row, cells in _edge_rows(sheet, context.grid).items():
        said = {
            index: re.sub(f" {words('direction suffix')}$", "", fold(cell))
            for index, cell in cells.items()
            if context.top.valued[index]
        }
        labelled = re.fullmatch(f"{words('direction')}:?", fold(cells.get(0, "")))
        known = _LABELLED_DIRECTIONS if labelled else DIRECTIONS
        if len(said) < 2 or not set(said.values()) <= set(known):
            continue
        if not labelled and any(fold(sheet.headers[i]).endswith(word) for i, word in said.items()):
            continue  # The header's own second row, as in "size" over "min" and "max".
        headers = [
            f"{name} ({known[said[index]]})" if index in said and name else name
            for index, name in enumerate(sheet.headers)
        ]
        sheet = attrs.evolve(sheet.keep(sheet.rows != row), headers=headers)
        sheet = sheet.noted(f"Took the directions from row {row}.")
    return sheet


@text_rule(header_rows=1)
def drop_units(sheet: Sheet, context: Context) -> Sheet:
    if not _gives_units(_filled(sheet, 0), context.top):
        return sheet
    return sheet.below(1).noted(f"Passed over row {sheet.rows[0]}, which gives units.")


@text_rule(header_rows=1)
def drop_ruled_lines(sheet: Sheet, context: Context) -> Sheet:
    """Rows of dashes, as Markdown and databases print them."""
    for row, cells in _edge_rows(sheet, context.grid).items():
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
        if names[edge] and labelled and right[:length].all() and 0 < length < left.sum() - 1:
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
    while sparse > max(1, stop - _FOOT_ROWS) and len(_filled(sheet, sparse - 1)) <= most:
        sparse -= 1
    for row in range(sparse, stop):
        first, *others = _filled(sheet, row).values()
        gaps = np.diff(sheet.rows[: row + 1]) > 1
        set_off = gaps[-1] and (not others or (row + 1 < stop and 2 * gaps.sum() < len(gaps)))
        bare = sheet.widths[row] == 1 < width - 1 and not any(
            sheet.widths[later] == width and _has_number(_filled(sheet, later))
            for later in range(row + 1, stop)
        )
        if set_off or bare or re.fullmatch(_FOOTNOTE, first):
            note = f"Passed over {named_rows(sheet.rows[row:])}, below the table."
            return sheet.keep(np.arange(stop) < row).noted(note)
    return sheet


@text_rule(header_rows=1)
def add_missing_corner(sheet: Sheet, context: Context) -> Sheet:
    """R writes no header cell over the items' names."""
    names, width, first = sheet.headers, context.width, sheet.cells.to_series(0)
    short = 1 < width == len(names) - 1 and (sheet.widths == width + 1).all()
    if not (short and names[0]) or is_name_header(names[0]) or first.n_unique() < len(first):
        return sheet
    sheet = sheet.noted("The header is one cell short, so the first column names the items.")
    return attrs.evolve(sheet, headers=["", *names[:-1]], context=context._replace(width=width + 1))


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
    cells = [[*_filled(grid, row).values()] if row >= 0 else ["untitled"] for row in above.tolist()]
    if any(len(filled) != 1 for filled in cells):
        return sheet
    titles, starts = [filled[0] for filled in cells], grid.rows[above.clip(0)]
    sheet = sheet.keep(~np.isin(sheet.rows, starts))
    experts = all(re.match(rf"{EXPERT}(\b|[0-9])", fold(title)) for title in titles)
    if not experts:
        note = f"Joined {len(titles)} tables that have the same header: {listed(titles)}."
        sheet = sheet.noted(note)
    column = pl.Series("expert" if experts else "section", titles)
    return attrs.evolve(sheet, titles=column.gather(starts.searchsorted(sheet.rows) - 1))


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


@text_rule()
def name_columns(sheet: Sheet, _: Context) -> Sheet:
    """Drop the empty columns that have no header, and give the others distinct names."""
    kept = [i for i, cells in enumerate(sheet.cells) if sheet.headers[i] or _holds_text(cells)]
    cells, names = sheet.cells[:, kept], [sheet.headers[i] for i in kept]
    cells.columns = column_names(names)
    pairs = zip(names, cells.columns, strict=True)
    if renamed := [repr(new) for old, new in pairs if old not in ("", new.strip())]:
        sheet = sheet.noted(f"Numbered the repeated headers: {listed(renamed)}.")
    unnamed = frozenset(index for index, name in enumerate(names) if not name)
    return attrs.evolve(sheet, cells=cells, unnamed=unnamed, headers=(), context=None)


def _edge_rows(sheet: Sheet, grid: Sheet) -> dict[int, dict[int, str]]:
    """The filled cells of the row above the body and of its first and last rows, by row number."""
    start, stop = int(grid.rows.searchsorted(sheet.rows[0])), len(grid.rows)
    near = sorted({*range(start - 1, start + _EDGE_ROWS), *range(stop - _EDGE_ROWS, stop)})
    return {grid.rows[row]: _filled(grid, row) for row in near if max(start - 1, 1) <= row < stop}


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


def _gives_units(cells: dict[int, str], top: Top) -> bool:
    """Whether a row is labelled so, or has no label and only words over columns of numbers."""
    if 0 in cells or top.kinds[0] != TEXT:
        return bool(re.fullmatch(words("unit"), fold(cells.get(0, "")))) and not _has_number(cells)
    return all(top.kinds[i] == NUMBER and not re.search("[0-9]", c) for i, c in cells.items())


def _has_number(cells: dict[int, str]) -> bool:
    """Whether a row has a plain number other than 1, which may also be a unit, past its label."""
    return any(index and re.fullmatch(r"(?!1$)-?[0-9][0-9.,]*", c) for index, c in cells.items())


def _filled(grid: Sheet, row: int) -> dict[int, str]:
    cells = ((index, (cell or "").strip(SPACES)) for index, cell in enumerate(grid.cells.row(row)))
    return {index: cell for index, cell in cells if cell}
