"""The rules for typed text: its header, and what people type around and between the items."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from itertools import accumulate, pairwise

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.errors import InputError, counted, listed
from ifsclust.labels import SPACES, fold
from ifsclust.reading.frames import column_names
from ifsclust.reading.header import (
    EMPTY,
    NUMBER,
    TEXT,
    Header,
    Top,
    classify_top,
    find_header,
    merged_header,
)
from ifsclust.reading.keywords import (
    DIRECTIONS,
    EXPERT,
    LABELLED_DIRECTIONS,
    is_name_header,
    words,
)
from ifsclust.reading.layouts import expert_rows
from ifsclust.reading.non_items import gives_weights
from ifsclust.reading.reshaping import either_way
from ifsclust.reading.sheet import Context, Sheet, are_empty, named_rows
from ifsclust.values import Bools

RowRule = Callable[[Sheet], Sheet]

_EDGE_ROWS = 3
_FOOT_ROWS = 20
_FOOTNOTE = f"(?is){words('footnote')} ?[:：].*"
_TYPED_ROWS = 5_000
_EXPERT_TITLE = rf"{EXPERT}(\b|[0-9])"
_WORKING = r"\b(step|scaled|normali[sz]|weighted|standardi[sz])"


def split_header(grid: Sheet, vocabulary: Vocabulary, row: int | None) -> Sheet:
    """The rows below a grid's titles and header. `row` is the header's, or 0 for none, if known."""
    whole = grid = grid.keep(~grid.empty_in(slice(None)))
    if row and row not in grid.rows:
        raise InputError(f"{grid.source}: --header is {row}, but that row is empty.")
    skipped = int(grid.rows.searchsorted(row)) if row else _preamble(grid) if row is None else 0
    grid = grid.below(skipped) if skipped else grid
    if not len(grid.rows):
        raise InputError(f"{grid.source} is empty. Give a table with one row for each item.")
    used = [index for index, cells in enumerate(grid.cells) if _holds_text(cells)]
    grid = attrs.evolve(grid, cells=grid.cells[:, used], widths=np.searchsorted(used, grid.widths))
    titles = attrs.evolve(whole, cells=whole.cells[:, used])
    top = classify_top(grid.cells, vocabulary)
    if row is None:
        header = find_header(top, grid.rows)
    else:
        header = Header(0, 0, [""] * len(used))
        header = merged_header(top, 0) or Header(0, 1, top.text[0]) if row else header
    first, start, names = header
    above = {
        int(whole.rows[at]): _filled(titles, at) if at >= skipped + first - _EDGE_ROWS else {}
        for at in range(skipped + first)
    }
    nearest = above.get(grid.rows[first] - 1, {})
    spans = start and not names[0] and 0 in nearest and (row or "" in names[1:])
    if spans and len(nearest) > 1 and not _has_number(nearest):
        # A header that is merged over two rows stands in the upper one.
        names = [name or nearest.get(at, "") for at, name in enumerate(names)]
        header = header._replace(names=names)
    gaps, width = np.diff(used, prepend=used[0]) > 1, int(grid.widths[first:start].max(initial=0))
    context = Context(grid, top, header, gaps, width, above)
    sheet = attrs.evolve(grid.below(start), headers=names, context=context, vocabulary=vocabulary)
    if start - first > 1:
        sheet = sheet.noted(f"Read {named_rows(grid.rows[first:start])} as the header.")
    if start == first and row is None:
        sheet = sheet.noted(
            f"Found no header in {grid.source}, so its columns are numbered. "
            f"If row {grid.rows[start]} is one, pass --header {grid.rows[start]}."
        )
    return sheet


def _preamble(grid: Sheet) -> int:
    """How many rows come before the header, where they would pass for items: weights, or sizes."""
    rows = [_filled(grid, at) for at in range(min(len(grid.rows), _EDGE_ROWS + 2))]
    if len(rows) < 3:
        return 0
    sizes = [str(len(grid.rows) - 1), str(len(rows[1]))]
    if list(rows[0].values())[:2] == sizes and len(rows[0]) < len(rows[1]):
        return 1
    for at, (cells, below) in enumerate(pairwise(rows)):
        if gives_weights(cells):
            return (at + 1) * (not any(re.match(r"\W*[0-9]", cell) for cell in below.values()))
        if len(cells) > 1 and not {*map(fold, list(cells.values())[1:])} <= DIRECTIONS.keys():
            break
    return 0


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
        titled = at > 0 and len(_filled(sheet, at - 1)) == 1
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
    for row, cells in (context.above | _edge_rows(sheet, context.grid)).items():
        if any(
            re.match(r"[0-9]{2}|-?[0-9]+\.", c) for i, c in cells.items() if context.top.valued[i]
        ):
            continue
        said = {
            index: re.sub(f" {words('direction suffix')}$", "", fold(cell))
            for index, cell in cells.items()
            if context.top.valued[index]
        }
        labelled = re.fullmatch(f"{words('direction')}:?", fold(cells.get(0, "")))
        known = LABELLED_DIRECTIONS if labelled else DIRECTIONS
        if len(said) < 2 or not set(said.values()) <= set(known):
            continue
        if not labelled and any(fold(sheet.headers[i]).endswith(word) for i, word in said.items()):
            continue  # The header's own second row, as in "size" over "min" and "max".
        headers = [
            f"{name} ({known[said[index]]})" if index in said and name else name
            for index, name in enumerate(sheet.headers)
        ]
        sheet = attrs.evolve(sheet.keep(sheet.rows != row), headers=headers)
        sheet = _taken(sheet, row).noted(f"Took the directions from row {row}.")
    return sheet


@text_rule(header_rows=1)
def take_weights_above(sheet: Sheet, context: Context) -> Sheet:
    for row, cells in reversed(context.above.items()):
        if gives_weights(cells):
            weights = {
                name: [cells.get(at) if at else None] for at, name in enumerate(sheet.cells.columns)
            }
            sheet = attrs.evolve(
                _taken(sheet, row), weights=pl.DataFrame(weights, sheet.cells.schema)
            )
            return sheet.noted(
                f"Took row {row} as the criteria's weights, unless --weights gives others."
            )
    return sheet


@text_rule()
def note_titles(sheet: Sheet, context: Context) -> Sheet:
    if not context.above or sheet.options.header:
        return sheet
    note = f"Passed over {named_rows(np.array(list(context.above)))}, above the table."
    return attrs.evolve(sheet, notes=(note, *sheet.notes))


def _taken(sheet: Sheet, row: int) -> Sheet:
    """The sheet once a row above its header has found a use."""
    if (context := sheet.context) is None:
        return sheet
    above = {number: cells for number, cells in context.above.items() if number != row}
    return attrs.evolve(sheet, context=context._replace(above=above))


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


@text_rule()
def name_columns(sheet: Sheet, context: Context) -> Sheet:
    """Drop the empty columns that have no header, and give the others distinct names."""
    kept = [i for i, cells in enumerate(sheet.cells) if sheet.headers[i] or _holds_text(cells)]
    cells, names = sheet.cells[:, kept], [sheet.headers[i] for i in kept]
    cells.columns = column_names(names)
    pairs = zip(names, cells.columns, strict=True)
    if renamed := [repr(new) for old, new in pairs if old not in ("", new.strip())]:
        sheet = sheet.noted(f"Numbered the repeated headers: {listed(renamed)}.")
    unnamed = frozenset(index for index, name in enumerate(names) if not name)
    if sheet.weights is not None:
        weights = sheet.weights[:, kept]
        weights.columns = cells.columns
        sheet = attrs.evolve(sheet, weights=weights)
    groups = _spanning_headers(context)
    categories = {
        name: groups[at] for name, at in zip(cells.columns, kept, strict=True) if at in groups
    }
    return attrs.evolve(
        sheet, cells=cells, unnamed=unnamed, categories=categories, headers=(), context=None
    )


def _spanning_headers(context: Context) -> dict[int, str]:
    """The heading over each column, where a header's upper row groups those of its lower."""
    first, body, names = context.header
    if body - first != 2:
        return {}
    upper, lower = context.top.text[first:body]
    spread: Iterable[str] = accumulate(upper, lambda last, cell: cell or last)
    return {at: up for at, up in enumerate(spread) if names[at] == lower[at] != ""}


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
    return all(
        top.kinds[i] in (NUMBER, EMPTY) and not re.search("[0-9]", c) for i, c in cells.items()
    )


def _has_number(cells: dict[int, str]) -> bool:
    """Whether a row has a plain number other than 1, which may also be a unit, past its label."""
    return any(index and re.fullmatch(r"(?!1$)-?[0-9][0-9.,]*", c) for index, c in cells.items())


def _filled(grid: Sheet, row: int) -> dict[int, str]:
    cells = ((index, (cell or "").strip(SPACES)) for index, cell in enumerate(grid.cells.row(row)))
    return {index: cell for index, cell in cells if cell}
