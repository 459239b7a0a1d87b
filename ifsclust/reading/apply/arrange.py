"""The blocks of a reading to one `Sheet`. A plain table is kept as it is, and others pivoted."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import InputError, listed
from ifsclust.reading.apply.labels import Labelled, labelled, no_labels, traits_of
from ifsclust.reading.apply.locate import COLUMNS, LABELLING, ROWS, Located, locate
from ifsclust.reading.apply.pivot import pivoted
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.frames import column_names
from ifsclust.reading.formats.grid import Grid
from ifsclust.reading.record import FIELD_ROLES, Block
from ifsclust.reading.sheet import Sheet, Trait, named_rows, place_in, quoted
from ifsclust.text.labels import distinct, find_column, fold
from ifsclust.values import Ints

_ADDED_COLUMNS = {
    "item": ("item", "items"),
    "expert": ("expert", "experts"),
    "category": ("section", "describes"),
}


def sheet_of(book: Book, block: Block) -> Grid:
    """The worksheet that a block names. A file of one sheet may have any title."""
    if len(book.titles) == 1 or not block.sheet:
        return book.grid(book.shown[0])
    return book.grid(book.titles[find_column(block.sheet, book.titles, "sheet", by_position=False)])


def arrange(book: Book, blocks: Sequence[Block]) -> Sheet:
    """The values of these blocks, with a row for each item, or for each expert and item."""
    if not blocks:
        raise InputError("The reading has no block of cells.")
    located = [_with_merges(locate(sheet_of(book, block), block)) for block in blocks]
    every = labelled(located)
    traits = [trait for block in every for trait in traits_of(block)]
    # A block without values only describes the criteria.
    valued = [b for b in every if b.found.values(ROWS).any() and b.found.values(COLUMNS).any()]
    if not valued:
        raise InputError(f"{book.name} has a header and no items. Add one row for each item.")
    is_plain = len(valued) == 1 and _has_item_rows(valued[0])
    sheet = _plain(valued[0]) if is_plain else pivoted(valued, book.name)
    spelled = {fold(name): name for name in reversed(sheet.cells.columns)}

    def respelled(trait: Trait) -> Trait:
        """The trait with the criteria's names spelled as in the sheet's header."""
        names = (n if n in sheet.cells else spelled.get(fold(n), n) for n in trait.cells)
        return trait._replace(cells=dict(zip(names, trait.cells.values(), strict=True)))

    notes = (note for found in located for note in (*found.grid.notes, *_hidden(found)))
    return attrs.evolve(sheet, traits=tuple(map(respelled, traits)), notes=(*dict.fromkeys(notes),))


def _has_item_rows(block: Labelled) -> bool:
    """Whether the columns are the criteria, and the rows are the items or an expert's items."""
    found, (by_row, by_column) = block
    across = by_column.keys() & {"item", "expert"}
    return not ("criterion" in by_row or across or found.block.criterion)


def _plain(labelled_block: Labelled) -> Sheet:
    """A table that has a row for each item keeps all its columns, in their places and types."""
    found, labels = labelled_block
    grid, block, rows = found.grid, found.block, found.values(ROWS)
    first = int(rows.argmax())
    cells = (grid.cells[first:] if rows[first:].all() else grid.cells.filter(rows)).clone()
    headers = [name or "" for name in labels[COLUMNS].get("criterion", no_labels(cells.width))]
    # A column of labels belongs to no criterion, so it takes the lowest header that stands over it.
    for at in reversed(found.having(ROWS, *LABELLING)):
        for j in found.having(COLUMNS, *LABELLING):
            headers[j] = headers[j] or found.text(ROWS, at)[j] or ""
    cells.columns = names = column_names(headers)
    roles = {names[at]: line.role for at, line in found.lines[COLUMNS].items()}
    roles = {name: role for name, role in roles.items() if role in FIELD_ROLES}
    # What headings, or the block itself, say of the rows becomes a column.
    for key, (header, role) in _ADDED_COLUMNS.items():
        stated = getattr(block, key)
        if found.having(ROWS, f"{key} heading") or (stated and key != "category"):
            column = labels[ROWS].get(key, no_labels(len(rows))).filter(rows)
            name = distinct([*cells.columns, header])[-1]
            cells = cells.with_columns(column.fill_null(stated or "untitled").alias(name))
            roles[name] = role
    numbers, columns = grid.rows[rows], dict(zip(names, grid.columns.tolist(), strict=True))
    if block.separator:
        cells, numbers = _one_row_each_expert(cells, numbers, block.separator)
    return Sheet(
        cells,
        grid.source,
        lambda index, name: place_in(grid, int(numbers[index]), columns.get(name, 1)),
        grid.separator,
        roles=roles,
        unnamed=frozenset(name for name, header in zip(names, headers, strict=True) if not header),
        index=frozenset(names[at] for at in grid.index),
        nominal=frozenset(names[at] for at in grid.nominal),
    )


def _one_row_each_expert(
    cells: pl.DataFrame, numbers: Ints, separator: str
) -> tuple[pl.DataFrame, Ints]:
    """Split each row into one for each expert, and return the new rows with their numbers.

    A cell such as "good | fair" gives each expert a part. Any other cell counts for all of them.
    """
    parts = cells.select(pl.selectors.string().str.split(separator))
    sizes = parts.select(pl.max_horizontal(pl.all().list.len()).fill_null(1)).to_series().to_numpy()
    rows = np.repeat(np.arange(len(sizes)), sizes)
    expert = pl.Series(np.arange(len(rows)) - np.searchsorted(rows, rows))
    own = (
        each.list.get(expert, null_on_oob=True).zip_with(each.list.len() > 1, each.list.first())
        for each in parts[rows]
    )
    return cells[rows].with_columns(own), numbers[rows]


def _with_merges(found: Located) -> Located:
    """A merged value counts in each of its cells, and a merged label in each of its lines."""
    grid = found.grid
    if not grid.merges:
        return found
    cells, values = grid.cells.clone(), [found.values(axis) for axis in (ROWS, COLUMNS)]
    for top, left, bottom, right in grid.merges:
        rows = np.arange(*grid.rows.searchsorted([top, bottom + 1]))
        columns = np.arange(*grid.columns.searchsorted([left, right + 1]))
        if len(rows) and len(columns) and values[ROWS][rows[0]]:
            text = cells[int(rows[0]), int(columns[0])]
            # Text that starts among the labels and is merged over values is a title. It is
            # copied down its own column, but not into the values beside it.
            starts_in_values = columns[0] > 0 and values[COLUMNS][columns[0]]
            targets = columns[values[COLUMNS][columns]] if starts_in_values else columns[:1]
            for at in targets.tolist():
                filled = cells.to_series(at).scatter(rows[values[ROWS][rows]], text)
                cells.replace_column(at, filled)
    return attrs.evolve(found, grid=attrs.evolve(grid, cells=cells))


def _hidden(found: Located) -> Iterator[str]:
    """Notes on the parts of the table that its user cannot see."""
    grid = found.grid
    if not (grid.hidden_rows or grid.hidden_columns):
        return
    if len(rows := np.intersect1d(grid.rows[found.values(ROWS)], grid.hidden_rows)):
        yield f"Read the hidden or filtered {named_rows(rows)} too. Delete a row to leave it out."
    hidden = np.flatnonzero(np.isin(grid.columns, grid.hidden_columns) & found.values(COLUMNS))
    if headers := [quoted(found.text(COLUMNS, at).drop_nulls()[0]) for at in hidden.tolist()]:
        which = "columns" if len(headers) > 1 else "column"
        yield f"Read the hidden {which} {listed(headers)} too. Leave a column out with --ignore."
