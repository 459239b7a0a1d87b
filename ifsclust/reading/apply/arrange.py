"""Blocks to one `Sheet`: one unpivot and one pivot, both skipped for a plain table."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import as_text
from ifsclust.errors import InputError, listed
from ifsclust.reading.apply.labels import Labels, coalesced, factorize, labels_along, traits_of
from ifsclust.reading.apply.locate import COLUMNS, LABELLING, ROWS, Located, locate
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.frames import column_names
from ifsclust.reading.formats.grid import Grid, check_width, column_letters
from ifsclust.reading.record import ANY, FIELD_ROLES, Block
from ifsclust.reading.sheet import Sheet, Trait, named_rows, place_in, quoted
from ifsclust.text.labels import distinct, find_column, fold
from ifsclust.values import Bools, Ints

# A pivot gives every item a cell for every criterion. Past the first limit, the table is refused
# if it would have more than so many cells for each one that is filled.
_ANY_FILL_CELLS, _MOST_CELLS_PER_VALUE = 2_000_000, 20
_KEYS = ("item", "expert", "criterion")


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
    labels = [(labels_along(found, ROWS), labels_along(found, COLUMNS)) for found in located]
    traits = [trait for pair in zip(located, labels, strict=True) for trait in traits_of(*pair)]
    # A block without values only describes the criteria.
    valued = [
        (found, both)
        for found, both in zip(located, labels, strict=True)
        if found.values(ROWS).any() and found.values(COLUMNS).any()
    ]
    if not valued:
        raise InputError(f"{book.name} has a header and no items. Add one row for each item.")
    first, (by_row, by_column) = valued[0]
    keyed = "criterion" in by_row or by_column.keys() & {"item", "expert"} or first.block.criterion
    sheet = _pivoted(valued, book.name) if len(valued) > 1 or keyed else _plain(*valued[0])
    spelled = {fold(name): name for name in reversed(sheet.cells.columns)}

    def respelled(trait: Trait) -> Trait:
        names = (n if n in sheet.cells else spelled.get(fold(n), n) for n in trait.cells)
        return trait._replace(cells=dict(zip(names, trait.cells.values(), strict=True)))

    notes = (note for found in located for note in (*found.grid.notes, *_hidden(found)))
    return attrs.evolve(sheet, traits=tuple(map(respelled, traits)), notes=(*dict.fromkeys(notes),))


def _plain(found: Located, labels: tuple[Labels, Labels]) -> Sheet:
    """A table that has a row for each item keeps all its columns, in their places and types."""
    grid, block, rows = found.grid, found.block, found.values(ROWS)
    first = int(rows.argmax())
    cells = grid.cells[first:] if rows[first:].all() else grid.cells.filter(rows)
    named = labels[COLUMNS].get("criterion", [None] * cells.width)
    headers = [name or "" for name in named]
    for at in reversed(found.having(ROWS, *LABELLING)):
        for j in found.having(COLUMNS, *LABELLING):
            headers[j] = headers[j] or found.text(ROWS, at)[j] or ""
    cells = cells.clone()
    cells.columns = names = column_names(headers)
    roles = {names[at]: line.role for at, line in found.lines[COLUMNS].items()}
    roles = {name: role for name, role in roles.items() if role in FIELD_ROLES}
    for key, name in ("item", "item"), ("expert", "expert"), ("category", "section"):
        if found.having(ROWS, f"{key} heading") or (key != "category" and getattr(block, key)):
            column = labels[ROWS].get(key, pl.repeat(None, len(rows), dtype=pl.String, eager=True))
            column = column.filter(rows).fill_null(getattr(block, key) or "untitled")
            cells = cells.with_columns(column.alias(name := distinct([*cells.columns, name])[-1]))
            roles[name] = "describes" if key == "category" else f"{key}s"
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
    """A cell such as "good | fair" gives each expert a part. Other cells count for all."""
    parts = cells.select(pl.selectors.string().str.split(separator))
    sizes = parts.select(pl.max_horizontal(pl.all().list.len()).fill_null(1)).to_series().to_numpy()
    rows = np.repeat(np.arange(len(sizes)), sizes)
    turn = pl.Series(np.arange(len(rows)) - np.searchsorted(rows, rows))
    own = (
        each.list.get(turn, null_on_oob=True).zip_with(each.list.len() > 1, each.list.first())
        for each in parts[rows]
    )
    return cells[rows].with_columns(own), numbers[rows]


def _unpivoted(found: Located, labels: tuple[Labels, Labels]) -> pl.DataFrame:
    """A row for each value: its keys, its text, its row and column, and whether it is a total."""
    values = [found.values(axis) for axis in (ROWS, COLUMNS)]
    pairs = [(np.flatnonzero(values[ROWS]), np.flatnonzero(values[COLUMNS]), False)]
    for axis in ROWS, COLUMNS:
        # An item's total may stand under its weighted points, and not under its own marks.
        crossing = np.union1d(np.flatnonzero(values[1 - axis]), found.having(1 - axis, "derived"))
        lines = np.array(found.having(axis, "total")), crossing
        if len(lines[0]):
            pairs.append((lines[axis], lines[1 - axis], True))
    nearest = []
    for axis in ROWS, COLUMNS:
        lines_of_own = values[axis] | np.isin(
            np.arange(len(values[axis])), found.having(axis, "total")
        )
        nearest.append(np.maximum.accumulate(np.arange(len(lines_of_own)) * lines_of_own))
    height = len(found.grid.rows)
    flat = pl.concat(list(map(as_text, found.grid.cells)), rechunk=True)
    frames = []
    for rows, columns, total in pairs:
        at = np.repeat(rows, len(columns)).astype(int), np.tile(columns, len(rows)).astype(int)
        own = (nearest[ROWS][at[ROWS]], nearest[COLUMNS][at[COLUMNS]]) if total else at
        frame = pl.DataFrame(
            {
                **{key: _key_of_cells(found, labels, key, own) for key in _KEYS},
                "text": flat.gather(at[COLUMNS] * height + at[ROWS]),
                "row": found.grid.rows[at[ROWS]].astype(np.int64),
                "column": found.grid.columns[at[COLUMNS]].astype(np.int64),
            }
        ).with_columns(total=total)
        if total:
            frame = frame.with_columns(pl.col("criterion").fill_null("Total"))
            frame = frame.drop_nulls(["text", "item"]).unique(
                _KEYS, keep="last", maintain_order=True
            )
        frames.append(frame)
    return pl.concat(frames)


def _key_of_cells(
    found: Located, labels: tuple[Labels, Labels], key: str, at: tuple[Ints, Ints]
) -> pl.Series:
    """Each cell's item, expert or criterion: from its column, else its row, else its block."""
    given = [labels[axis][key].gather(at[axis]) for axis in (COLUMNS, ROWS) if key in labels[axis]]
    if key == "criterion" and len(given) == 2:
        # Beside a column of criteria, headers such as mu and nu name the parts of each value.
        own = [j for j, line in found.lines[COLUMNS].items() if line.criterion]
        given.insert(
            0, given[0].zip_with(pl.Series(np.isin(at[COLUMNS], own)), given[1] + " " + given[0])
        )
    if given and not given[0].has_nulls():
        return given[0]
    fixed = getattr(found.block, key)
    given.append(
        pl.repeat(
            fixed if fixed and ANY not in fixed else None, len(at[0]), dtype=pl.String, eager=True
        )
    )
    if key == "item" and not fixed and not any(line.item for line in found.lines[COLUMNS].values()):
        # Items without names are called by the place of their line.
        if "criterion" in labels[ROWS] and key not in labels[ROWS]:
            letters = pl.Series(
                [f"column {column_letters(n)}" for n in found.grid.columns.tolist()]
            )
            given.append(letters.gather(at[COLUMNS]))
        elif key not in labels[COLUMNS]:
            given.append("row " + pl.Series(found.grid.rows[at[ROWS]]).cast(pl.String))
    return coalesced(given)


def _pivoted(blocks: Sequence[tuple[Located, tuple[Labels, Labels]]], name: str) -> Sheet:
    grids = [found.grid for found, _ in blocks]
    frames = (_unpivoted(*block).with_columns(block=at) for at, block in enumerate(blocks))
    long = pl.concat(frames, rechunk=True)
    several = len({grid.title for grid in grids}) > 1
    source = name if several else grids[0].source

    def place(spot: int) -> str:
        grid = grids[long["block"][spot]]
        cell = place_in(grid, long["row"][spot], long["column"][spot], with_column=True)
        return f"{cell} of sheet {grid.title!r}" if several else cell

    nameless = long["criterion"].is_null()
    if len(lost := (nameless & long["text"].is_not_null()).arg_true()):
        raise InputError(
            f"{source}: {place(lost[0])} has {quoted(long['text'][lost[0]])}, but no header names "
            "its criterion. Give its line a header, or a role with --role."
        )
    long = long.filter(~nameless)
    (items, item_of), (experts, expert_of), (fields, field_of) = map(factorize, long[_KEYS])
    owned = (item_of >= 0) & ((expert_of >= 0) | experts.is_empty())
    owners = pl.DataFrame({"item": item_of, "expert": expert_of}).filter(owned)
    # An item that no expert rated still has a row, which the first expert holds.
    unrated = np.setdiff1d(np.arange(len(items)), owners["item"].to_numpy())
    owners = pl.concat(
        [owners, pl.DataFrame({"item": unrated, "expert": 0 * unrated}, owners.schema)]
    ).unique(maintain_order=True)
    filled = long["text"].is_not_null().to_numpy()
    _check_size(owners.height, len(fields), int(filled.sum()), source)

    cells = pl.DataFrame({"item": item_of, "expert": expert_of, "field": field_of})
    cells, owners = cells.with_row_index("spot"), owners.with_row_index("owner")
    # A value without an expert, such as a price, counts for all. So does one without an item.
    joined = pl.concat(
        cells.filter(which & filled).join(owners, on=keys).select("owner", "field", "spot")
        for which, keys in (
            (owned, ["item", "expert"]),
            (~owned & (item_of >= 0), ["item"]),
            (~owned & (item_of < 0), ["expert"]),
        )
    ).sort("spot", descending=True)
    spots = np.full((len(fields), owners.height), long.height)
    owner, field, spot = (column.to_numpy() for column in joined)
    spots[field, owner] = spot
    text = long["text"].extend_constant(None, 1)
    if len(clash := (text.gather(spot) != text.gather(spots[field, owner])).arg_true()):
        both = int(spots[field, owner][clash[-1]]), int(spot[clash[-1]])
        raise InputError(
            f"{source}: {place(both[0])} and {place(both[1])} both give "
            f"{long['criterion'][both[0]]!r} of {long['item'][both[0]]!r}. Remove one, or say "
            "whose each is in a column of experts."
        )

    keys = {"items": items.gather(owners["item"])}
    if len(experts):
        keys["experts"] = experts.gather(owners["expert"])
    headers = [_key_header(blocks[0][0], role) if len(blocks) == 1 else role[:-1] for role in keys]
    names = column_names([*fields, *headers])
    rows = dict(zip(names, spots, strict=False))
    columns = [
        labels.alias(name) for name, labels in zip(names[len(fields) :], keys.values(), strict=True)
    ]
    totals = np.unique(field_of[long["total"].to_numpy()])
    return Sheet(
        pl.DataFrame([*columns, *(text.gather(at).alias(name) for name, at in rows.items())]),
        source,
        lambda index, name: place(min(int(rows.get(name, spots.min(0))[index]), long.height - 1)),
        min(grid.separator for grid in grids),
        moved=True,
        passed_over=frozenset(
            fold(line.key) for found, _ in blocks for line in found.block.columns
        ),
        roles={names[at]: "total" for at in totals}
        | dict(zip(names[len(fields) :], keys, strict=True)),
    )


def _key_header(found: Located, role: str) -> str:
    """The header over the column of items or of experts, if they have one."""
    columns, rows = found.having(COLUMNS, role), found.having(ROWS, *LABELLING)
    return (columns and rows and found.text(ROWS, rows[0])[columns[0]]) or role[:-1]


def _check_size(height: int, width: int, filled: int, source: str) -> None:
    check_width(width, source)
    if height * width > max(_ANY_FILL_CELLS, _MOST_CELLS_PER_VALUE * filled):
        raise InputError(
            f"{source} would be {height:,} rows by {width:,} criteria, with only {filled:,} cells "
            f"filled. Past {_ANY_FILL_CELLS:,} cells, the limit is {_MOST_CELLS_PER_VALUE} for "
            "each filled one. Keep the commonest criteria."
        )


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
            # A name that is merged over the values beside it is a title, and none of them.
            across: Bools = values[COLUMNS][columns] & (
                columns[0] > 0 and values[COLUMNS][columns[0]]
            )
            for at in {columns[0], *columns[across]}:
                cells.replace_column(
                    int(at), cells.to_series(at).scatter(rows[values[ROWS][rows]], text)
                )
    return attrs.evolve(found, grid=attrs.evolve(grid, cells=cells))


def _hidden(found: Located) -> Iterator[str]:
    """Notes on the parts of the table that its user cannot see."""
    grid = found.grid
    if grid.hidden_rows and len(
        rows := np.intersect1d(grid.rows[found.values(ROWS)], grid.hidden_rows)
    ):
        yield f"Read the hidden or filtered {named_rows(rows)} too. Delete a row to leave it out."
    hidden = np.flatnonzero(np.isin(grid.columns, grid.hidden_columns) & found.values(COLUMNS))
    if headers := [quoted(found.text(COLUMNS, at).drop_nulls()[0]) for at in hidden.tolist()]:
        which = "columns" if len(headers) > 1 else "column"
        yield f"Read the hidden {which} {listed(headers)} too. Leave a column out with --ignore."
