"""A committee's judgments from a file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import InputError, listed
from ifsclust.judgments.base import EIGENVECTOR, Judgment
from ifsclust.judgments.committee import Judgments
from ifsclust.reading.formats import Book, open_book
from ifsclust.reading.formats.grid import WORKBOOK, Grid
from ifsclust.reading.formats.source import Source
from ifsclust.reading.judgments.blocks import MEMBER, Block, best_worst, matrices, orders
from ifsclust.reading.judgments.cells import Cells
from ifsclust.text.labels import fold

# Judgments are typed by hand, so a sheet with more cells holds something else.
_MOST_CELLS = 50_000


def read_judgments(
    source: Source, priority: str = EIGENVECTOR, *, encoding: str | None = None
) -> Judgments:
    """Read the pairwise matrices, best and worst rows, or members' orders in a file.

    Args:
        source: A path or an open file, in any format that `read_table` takes.
        priority: How pairwise comparisons are weighed: "eigenvector" or "geometric-mean".
        encoding: As for `read_table`.
    """
    book = open_book(source, encoding)
    if (found := judgments_in(book, expected=True)) is None:
        raise InputError(
            f"{book.name} holds no judgments: no pairwise matrix with the same names across and "
            "down, no lines 'Best to others' and 'Others to worst', and no order for each member."
        )
    return attrs.evolve(found, priority=priority)


def judgments_in(book: Book, expected: bool = False) -> Judgments | None:
    """The book's judgments, if any. Unless they are `expected`, it may be an ordinary table."""
    blocks = [
        block
        for cells in _small_sheets(_filled(book))
        for block in [*matrices(cells, True), *best_worst(cells)] or orders(cells, expected)
    ]
    return _arranged(blocks, book) if blocks else None


def compared_items(book: Book) -> Grid | None:
    """The table of a book that compares its items in pairs; None if it is an ordinary table.

    Each criterion's column holds the items' local priorities, and the first row its weight. On a
    scale from 0 to 1, their weighted sum is the synthesis of the analytic hierarchy process.
    """
    sheets = _small_sheets(_filled(book))
    count = sum(len(list(matrices(cells, False))) for cells in sheets)
    # A lone matrix beside other sheets gives the weights for an ordinary table in one of them.
    if not count or (count == 1 and len(_filled(book)) > 1):
        return None
    judged = _arranged([block for cells in sheets for block in matrices(cells, True)], book)
    if not judged.items:
        return None
    values = np.vstack([judged.weights().values, judged.item_priorities()])
    headers = ("Item", *(f"{name} (benefit)" for name in judged.criteria))
    columns = [pl.Series(["Weights", *judged.items]), *map(pl.Series, values.T)]
    return Grid(
        pl.DataFrame({str(j): each.cast(pl.String) for j, each in enumerate(columns)}),
        np.arange(len(values)) + 2,
        np.arange(len(headers)) + 1,
        book.name,
        separator=WORKBOOK,
        headers=headers,
        notes=(*judged.notes, *judged.warnings()),
    )


def refuse_pairwise(grid: Grid) -> None:
    """Refuse a sheet whose table is a pairwise matrix of the criteria."""
    if found := [block for cells in _small_sheets([grid]) for block in matrices(cells, False)]:
        raise InputError(
            f"{grid.source} is a pairwise matrix of {listed(found[0].names)}, not a table. "
            "`ifsclust weights FILE` gives its weights, and --weights FILE ranks a table by them."
        )


def _filled(book: Book) -> list[Grid]:
    return [grid for grid in map(book.grid, book.shown) if not grid.cells.is_empty()]


def _small_sheets(grids: Sequence[Grid]) -> list[Cells]:
    return list(Cells.of([g for g in grids if g.cells.width * g.cells.height <= _MOST_CELLS]))


@attrs.define
class _Level:
    """The blocks under one category: their number, how many have each label, and whose they are."""

    size: int = 0
    labels: Counter[str] = attrs.Factory(Counter)
    members: set[str] = attrs.Factory(set)


def _arranged(blocks: Sequence[Block], book: Book) -> Judgments:
    """Work out from each block's labels which category it is under, and whose it is."""
    spelling = {fold(name): name for block in reversed(blocks) for name in block.names}
    name_sets = [frozenset(map(fold, block.names)) for block in blocks]
    # A block is under the category or criterion that its labels mention, if another block has it.
    parents = [
        _mentioned(block.labels, spelling.keys() - own)
        for block, own in zip(blocks, name_sets, strict=True)
    ]
    # The top level is that of the first block without a parent, and of all with the same names.
    top = name_sets[parents.index("") if "" in parents else 0]
    parents = ["" if own == top else under for own, under in zip(name_sets, parents, strict=True)]
    levels: dict[str, _Level] = defaultdict(_Level)
    for block, under in zip(blocks, parents, strict=True):
        levels[under].size += 1
        levels[under].labels.update(set(block.labels))
    members: list[str] = []
    parts: list[Judgment] = []
    for block, own, under in zip(blocks, name_sets, parents, strict=True):
        if not under and own != top:
            first = blocks[name_sets.index(top)]
            raise InputError(
                f"{book.name}: {first.address} judges {listed(first.names)}, but {block.address} "
                f"judges {listed(block.names)}. Give both the same names, or give one the title "
                "of the criterion or category that it is under."
            )
        member = _member(block, under, levels[under], members)
        levels[under].members.add(member)
        members.append(member)
        names = [spelling[fold(name)] for name in block.names]
        try:
            parts.append(block.make(names, member=member, under=spelling.get(under, "")))
        except InputError as error:
            raise InputError(f"{book.name}: {error}") from None
    notes = tuple(dict.fromkeys(note for block in blocks for note in block.notes))
    return Judgments(parts, notes=notes)


def _member(block: Block, under: str, level: _Level, earlier: Sequence[str]) -> str:
    """Whose block this is, given the members of the `earlier` blocks on all levels.

    It is the member that a label names. Failing that it is a label that no other block on its
    level has, or else a number.
    """
    for label in block.labels:
        if stated := re.fullmatch(rf"(?i)(?:{MEMBER}) ?[:：] ?(.+)", label):
            return stated[1]
    known = {fold(member): member for member in earlier if member not in level.members}
    if member := _mentioned(block.labels, known.keys() - {"", under}):
        return known[member]
    if level.size == 1:
        return ""
    for label in block.labels:
        if fold(label) != under and level.labels[label] == 1:
            return label
    # A member's name may stand only above the first of that member's matrices.
    last = earlier[-1] if earlier else ""
    return last if last and last not in level.members else f"Member {len(level.members) + 1}"


def _mentioned(labels: Sequence[str], names: Iterable[str]) -> str:
    """The name that equals a label, or else the longest that a label contains; or ""."""
    keys, longest = list(map(fold, labels)), sorted(names, key=lambda name: (-len(name), name))
    held = (
        name
        for key in keys
        for name in longest
        if name in key and re.search(rf"(?a)(?<!\w){re.escape(name)}(?!\w)", key)
    )
    return next((key for key in keys if key in longest), None) or next(held, "")
