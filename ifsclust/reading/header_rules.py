"""The rules for the header of typed text, and for the rows that describe its columns."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.errors import InputError, listed
from ifsclust.labels import fold
from ifsclust.reading.formats.frames import column_names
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
    LABELLED_DIRECTIONS,
    is_name_header,
    words,
)
from ifsclust.reading.non_items import gives_weights
from ifsclust.reading.sheet import Context, Sheet, named_rows
from ifsclust.reading.text_rule import (
    EDGE_ROWS,
    edge_rows,
    filled_cells,
    has_number,
    holds_text,
    text_rule,
)


def split_header(grid: Sheet, vocabulary: Vocabulary, row: int | None) -> Sheet:
    """The rows below a grid's titles and header. `row` is the header's, or 0 for none, if known."""
    whole = grid = grid.keep(~grid.empty_in(slice(None)))
    if row and row not in grid.rows:
        raise InputError(f"{grid.source}: --header is {row}, but that row is empty.")
    skipped = int(grid.rows.searchsorted(row)) if row else _preamble(grid) if row is None else 0
    grid = grid.below(skipped) if skipped else grid
    if not len(grid.rows):
        raise InputError(f"{grid.source} is empty. Give a table with one row for each item.")
    used = [index for index, cells in enumerate(grid.cells) if holds_text(cells)]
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
        int(whole.rows[at]): filled_cells(titles, at) if at >= skipped + first - EDGE_ROWS else {}
        for at in range(skipped + first)
    }
    nearest = above.get(grid.rows[first] - 1, {})
    spans = start and not names[0] and 0 in nearest and (row or "" in names[1:])
    if spans and len(nearest) > 1 and not has_number(nearest):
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
    rows = [filled_cells(grid, at) for at in range(min(len(grid.rows), EDGE_ROWS + 2))]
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


@text_rule(header_rows=2)
def take_corner_row(sheet: Sheet, _: Context) -> Sheet:
    """Under a header of two rows, pandas gives the header over the names a row of its own."""
    cells = filled_cells(sheet, 0)
    if sheet.headers[0] or list(cells) != [0] or len(sheet.rows) < 2:
        return sheet
    return attrs.evolve(sheet.below(1), headers=[cells[0], *sheet.headers[1:]])


@text_rule(header_rows=1)
def take_directions(sheet: Sheet, context: Context) -> Sheet:
    """Move a row such as "Type, max, min" into the headers."""
    for row, cells in (context.above | edge_rows(sheet, context.grid)).items():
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
    if not _gives_units(filled_cells(sheet, 0), context.top):
        return sheet
    return sheet.below(1).noted(f"Passed over row {sheet.rows[0]}, which gives units.")


@text_rule(header_rows=1)
def add_missing_corner(sheet: Sheet, context: Context) -> Sheet:
    """R writes no header cell over the items' names."""
    names, width, first = sheet.headers, context.width, sheet.cells.to_series(0)
    short = 1 < width == len(names) - 1 and (sheet.widths == width + 1).all()
    if not (short and names[0]) or is_name_header(names[0]) or first.n_unique() < len(first):
        return sheet
    sheet = sheet.noted("The header is one cell short, so the first column names the items.")
    return attrs.evolve(sheet, headers=["", *names[:-1]], context=context._replace(width=width + 1))


@text_rule()
def name_columns(sheet: Sheet, context: Context) -> Sheet:
    """Drop the empty columns that have no header, and give the others distinct names."""
    kept = [i for i, cells in enumerate(sheet.cells) if sheet.headers[i] or holds_text(cells)]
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


def _gives_units(cells: dict[int, str], top: Top) -> bool:
    """Whether a row is labelled so, or has no label and only words over columns of numbers."""
    if 0 in cells or top.kinds[0] != TEXT:
        return bool(re.fullmatch(words("unit"), fold(cells.get(0, "")))) and not has_number(cells)
    return all(
        top.kinds[i] in (NUMBER, EMPTY) and not re.search("[0-9]", c) for i, c in cells.items()
    )
