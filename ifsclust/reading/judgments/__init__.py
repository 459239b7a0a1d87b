"""A committee's judgments from a file."""

import re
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
        for cells in _small_sheets(book)
        for block in [*matrices(cells, True), *best_worst(cells)] or orders(cells, expected)
    ]
    return _arranged(blocks, book) if blocks else None


def compared_items(book: Book) -> Grid | None:
    """The table of a book that compares its items in pairs; None if it is an ordinary table.

    Each criterion's column holds the items' local priorities, and the first row its weight. On a
    scale from 0 to 1, their weighted sum is the synthesis of the analytic hierarchy process.
    """
    sheets = _small_sheets(book)
    count = sum(len(list(matrices(cells, False))) for cells in sheets)
    if not count or count == 1 < len(_filled(book)):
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
    small = grid.cells.width * grid.cells.height <= _MOST_CELLS
    if small and (found := list(matrices(Cells.of(grid), False))):
        raise InputError(
            f"{grid.source} is a pairwise matrix of {listed(found[0].names)}, not a table. "
            "`ifsclust weights FILE` gives its weights, and --weights FILE ranks a table by them."
        )


def _filled(book: Book) -> list[Grid]:
    return [grid for grid in map(book.grid, book.shown) if not grid.cells.is_empty()]


def _small_sheets(book: Book) -> list[Cells]:
    return [Cells.of(g) for g in _filled(book) if g.cells.width * g.cells.height <= _MOST_CELLS]


def _arranged(blocks: Sequence[Block], book: Book) -> Judgments:
    """Work out from each block's labels which category it is under, and whose it is."""
    spelling = {fold(name): name for block in reversed(blocks) for name in block.names}
    sets = [frozenset(map(fold, block.names)) for block in blocks]
    unders = [
        _mentioned(b.labels, spelling.keys() - own) for b, own in zip(blocks, sets, strict=True)
    ]
    top = sets[unders.index("") if "" in unders else 0]
    unders = ["" if own == top else under for own, under in zip(sets, unders, strict=True)]
    parts: list[Judgment] = []
    for block, own, under in zip(blocks, sets, unders, strict=True):
        if not under and own != top:
            first = blocks[sets.index(top)]
            raise InputError(
                f"{book.name}: {first.address} judges {listed(first.names)}, but {block.address} "
                f"judges {listed(block.names)}. Give both the same names, or give one the title "
                "of the criterion or category that it is under."
            )
        peers = [other for other, its in zip(blocks, unders, strict=True) if its == under]
        member = _member(block, peers, under, parts)
        names = [spelling[fold(name)] for name in block.names]
        try:
            parts.append(block.make(names, member=member, under=spelling.get(under, "")))
        except InputError as error:
            raise InputError(f"{book.name}: {error}") from None
    notes = tuple(dict.fromkeys(note for block in blocks for note in block.notes))
    return Judgments(parts, notes=notes)


def _member(block: Block, peers: Sequence[Block], under: str, before: Sequence[Judgment]) -> str:
    """Whose block this is: a member that a label names, else a label of its own, or a number."""
    for label in block.labels:
        if stated := re.fullmatch(rf"(?i)(?:{MEMBER}) ?[:：] ?(.+)", label):
            return stated[1]
    taken = {part.member for part in before if fold(part.under) == under}
    known = {fold(part.member): part.member for part in before if part.member not in taken}
    if member := _mentioned(block.labels, known.keys() - {"", under}):
        return known[member]
    if len(peers) == 1:
        return ""
    for label in block.labels:
        if fold(label) != under and sum(label in peer.labels for peer in peers) == 1:
            return label
    # A member's name may stand only above the first of that member's matrices.
    last = before[-1].member if before else ""
    return last if last and last not in taken else f"Member {len(taken) + 1}"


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
