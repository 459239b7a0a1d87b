"""Blocks of any arrangement to a `Sheet`, by one unpivot and one pivot.

The unpivot gives a long frame with a row for each value and its three keys: item, expert and
criterion. The pivot gives that a row for each item and expert, and a column for each criterion.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import as_text
from ifsclust.errors import InputError
from ifsclust.reading.apply.labels import Labelled, coalesced, factorize, no_labels
from ifsclust.reading.apply.locate import COLUMNS, LABELLING, ROWS, Located
from ifsclust.reading.formats.frames import column_names
from ifsclust.reading.formats.grid import check_width, column_letters
from ifsclust.reading.record import ANY
from ifsclust.reading.sheet import Sheet, place_in, quoted
from ifsclust.text.labels import fold
from ifsclust.values import Bools, Ints

# A pivot gives every item a cell for every criterion, and empty cells take memory too. So in a
# table of over 2,000,000 cells, 1 in 20 must be filled.
_ANY_FILL_CELLS, _MOST_CELLS_PER_VALUE = 2_000_000, 20
_KEYS = ("item", "expert", "criterion")

# The row indices and the column indices of some cells in a block.
Cells = tuple[Ints, Ints]


def pivoted(blocks: Sequence[Labelled], book_name: str) -> Sheet:
    """The values of all the blocks, joined by item and expert."""
    grids = [block.found.grid for block in blocks]
    # Neighbors that share their labels, such as the sheets of many experts, are unpivoted at once.
    runs = groupby(range(len(blocks)), lambda at: id(blocks[at].labels))
    frames = (frame for _, run in runs for frame in _unpivoted(blocks, list(run)))
    long = pl.concat(frames, rechunk=True)
    several_sheets = len({grid.title for grid in grids}) > 1
    source = book_name if several_sheets else grids[0].source

    def place(value: int) -> str:
        """Where the user sees the value in this row of the long frame."""
        grid = grids[long["block"][value]]
        cell = place_in(grid, long["row"][value], long["column"][value], with_column=True)
        return f"{cell} of sheet {grid.title!r}" if several_sheets else cell

    nameless = long["criterion"].is_null()
    if len(lost := (nameless & long["text"].is_not_null()).arg_true()):
        raise InputError(
            f"{source}: {place(lost[0])} has {quoted(long['text'][lost[0]])}, but no header names "
            "its criterion. Give its line a header, or a role with --role."
        )
    long = long.filter(~nameless)
    (items, item_of), (experts, expert_of), (fields, field_of) = map(factorize, long[_KEYS])
    keys = pl.DataFrame({"item": item_of, "expert": expert_of, "field": field_of})
    has_both = (item_of >= 0) & ((expert_of >= 0) | experts.is_empty())
    rows = _result_rows(keys.filter(has_both), len(items))
    _check_size(rows.height, len(fields), long["text"].count(), source)
    origins = _origins(long, keys, has_both, rows, len(fields), source, place)

    labels = {"items": items.gather(rows["item"])}
    if len(experts):
        labels["experts"] = experts.gather(rows["expert"])
    headers = [_key_header(blocks, role) for role in labels]
    names = column_names([*fields, *headers])
    label_names, origin_of = names[len(fields) :], dict(zip(names, origins, strict=False))
    text = long["text"].extend_constant(None, 1)
    columns = dict(zip(label_names, labels.values(), strict=True))
    columns |= {name: text.gather(values) for name, values in origin_of.items()}

    def place_of_cell(row: int, name: str) -> str:
        value = origin_of[name][row] if name in origin_of else origins[:, row].min()
        return place(min(int(value), long.height - 1))

    totals = {names[at]: "total" for at in np.unique(field_of[long["total"].to_numpy()])}
    return Sheet(
        pl.DataFrame(columns),
        source,
        place_of_cell,
        min(grid.separator for grid in grids),
        moved=True,
        passed_over=frozenset(fold(line.key) for b in blocks for line in b.found.block.columns),
        roles=totals | dict(zip(label_names, labels, strict=True)),
    )


def _unpivoted(blocks: Sequence[Labelled], run: list[int]) -> Iterator[pl.DataFrame]:
    """Long frames of the values, and of the totals, in a run of blocks with the same labels."""
    first, found = blocks[run[0]], [blocks[at].found for at in run]
    grid = first.found.grid
    height = grid.cells.height
    stacked = pl.concat([each.grid.cells for each in found])
    text = pl.concat(list(map(as_text, stacked)), rechunk=True)
    for cells, labelled_as, total in _cell_sets(first.found):
        # Each of these cells is taken once from each block of the run.
        block, cell = np.divmod(np.arange(len(run) * len(cells[ROWS])), len(cells[ROWS]))
        rows, columns = cells[ROWS][cell], cells[COLUMNS][cell]
        keys = {}
        for key in _KEYS:
            keys[key] = _key_of_cells(first, key, labelled_as).gather(cell)
            if keys[key].has_nulls():
                stated = (getattr(each.block, key) for each in found)
                names = pl.Series(
                    [x if x and ANY not in x else None for x in stated], dtype=pl.String
                )
                keys[key] = coalesced([keys[key], names.gather(block)])
        frame = pl.DataFrame(
            {
                **keys,
                "text": text.gather((columns * len(run) + block) * height + rows),
                "block": block + run[0],
                "row": grid.rows[rows].astype(np.int64),
                "column": grid.columns[columns].astype(np.int64),
                "total": np.full(len(cell), total),
            }
        )
        if total:
            frame = frame.with_columns(pl.col("criterion").fill_null("Total"))
            frame = frame.drop_nulls(["text", "item"])
            frame = frame.unique([*_KEYS, "block"], keep="last", maintain_order=True)
        yield frame


def _cell_sets(found: Located) -> Iterator[tuple[Cells, Cells, bool]]:
    """The cells of the values, and then those of any totals.

    Each set comes with the cells whose labels it takes, and with whether it holds totals.
    """

    def crossed(rows: Ints, columns: Ints) -> Cells:
        return np.repeat(rows, len(columns)), np.tile(columns, len(rows))

    def lines(axis: int, *roles: str) -> Ints:
        """The lines of values, and those with any of these roles."""
        holds = found.values(axis)
        holds[found.having(axis, *roles)] = True
        return np.flatnonzero(holds)

    def nearest(axis: int, indices: Ints) -> Ints:
        """The last line of values or of totals at or before each of these lines."""
        own = np.append(0, lines(axis, "total"))
        return own[own.searchsorted(indices, side="right") - 1]

    values = crossed(lines(ROWS), lines(COLUMNS))
    yield values, values, False
    for axis in ROWS, COLUMNS:
        if totals := found.having(axis, "total"):
            # An item's total may stand under its weighted points, which are a derived line. It then
            # takes the labels of the item's marks, in the line before.
            both = np.array(totals), lines(1 - axis, "derived")
            rows, columns = crossed(both[axis], both[1 - axis])
            yield (rows, columns), (nearest(ROWS, rows), nearest(COLUMNS, columns)), True


def _key_of_cells(block: Labelled, key: str, cells: Cells) -> pl.Series:
    """Each cell's item, expert or criterion: from its column, else from its row, else null."""
    found, labels = block
    lines = found.lines[COLUMNS]
    given = [
        labels[axis][key].gather(cells[axis]) for axis in (COLUMNS, ROWS) if key in labels[axis]
    ]
    if key == "criterion" and len(given) == 2:
        # Beside a column of criteria, headers such as mu and nu name the parts of each value. So
        # both labels are joined, unless the reading itself gives the column a criterion.
        stated = np.isin(cells[COLUMNS], [at for at, line in lines.items() if line.criterion])
        given.insert(0, given[0].zip_with(pl.Series(stated), given[1] + " " + given[0]))
    if given and not given[0].has_nulls():
        return given[0]
    if key == "item" and not found.block.item and not any(line.item for line in lines.values()):
        # An item without a name is called after its column or its row.
        if "criterion" in labels[ROWS] and key not in labels[ROWS]:
            letters = pl.Series(map(column_letters, found.grid.columns.tolist()), dtype=pl.String)
            given.append("column " + letters.gather(cells[COLUMNS]))
        elif key not in labels[COLUMNS]:
            given.append("row " + pl.Series(found.grid.rows[cells[ROWS]]).cast(pl.String))
    return coalesced(given or [no_labels(len(cells[ROWS]))])


def _result_rows(keys: pl.DataFrame, item_count: int) -> pl.DataFrame:
    """The item and the expert of each row of the result, in the order of their first values."""
    pairs = keys.select("item", "expert")
    # An item that no expert rated still gets a row, under the first expert.
    unrated = np.setdiff1d(np.arange(item_count), pairs["item"].to_numpy())
    extra = pl.DataFrame({"item": unrated, "expert": np.zeros_like(unrated)}, pairs.schema)
    return pl.concat([pairs, extra]).unique(maintain_order=True)


def _origins(
    long: pl.DataFrame,
    keys: pl.DataFrame,
    has_both: Bools,
    rows: pl.DataFrame,
    width: int,
    source: str,
    place: Callable[[int], str],
) -> Ints:
    """(criteria, rows) the row of `long` that fills each cell of the result.

    An empty cell points just past the last row. Two different values for one cell are an error.
    """
    filled, has_item = long["text"].is_not_null().to_numpy(), keys["item"].to_numpy() >= 0
    keys, rows = keys.with_row_index("value"), rows.with_row_index("row")
    # A value without an expert, such as a price, counts for all experts. A value without an item
    # counts for all the items of its expert.
    matches = pl.concat(
        keys.filter(which & filled).join(rows, on=on).select("field", "row", "value")
        for which, on in (
            (has_both, ["item", "expert"]),
            (~has_both & has_item, ["item"]),
            (~has_item, ["expert"]),
        )
    )
    # Of several values for one cell, the first is assigned last, and so it is the one that stays.
    field, row, value = (each.to_numpy() for each in matches.sort("value", descending=True))
    origins = np.full((width, rows.height), long.height)
    origins[field, row] = value
    kept = origins[field, row]
    if len(clashes := (long["text"].gather(value) != long["text"].gather(kept)).arg_true()):
        first, second = int(kept[clashes[-1]]), int(value[clashes[-1]])
        raise InputError(
            f"{source}: {place(first)} and {place(second)} both give "
            f"{long['criterion'][first]!r} of {long['item'][first]!r}. Remove one, or say "
            "whose each is in a column of experts."
        )
    return origins


def _key_header(blocks: Sequence[Labelled], role: str) -> str:
    """The header for the "items" or the "experts": a lone block's own, or else the singular."""
    found = blocks[0].found
    columns, rows = found.having(COLUMNS, role), found.having(ROWS, *LABELLING)
    own = found.text(ROWS, rows[0])[columns[0]] if len(blocks) == 1 and columns and rows else None
    return own or role.removesuffix("s")


def _check_size(height: int, width: int, filled: int, source: str) -> None:
    check_width(width, source)
    if height * width > max(_ANY_FILL_CELLS, _MOST_CELLS_PER_VALUE * filled):
        raise InputError(
            f"{source} would be {height:,} rows by {width:,} criteria, with only {filled:,} cells "
            f"filled. Past {_ANY_FILL_CELLS:,} cells, the limit is {_MOST_CELLS_PER_VALUE} for "
            "each filled one. Keep the commonest criteria."
        )
