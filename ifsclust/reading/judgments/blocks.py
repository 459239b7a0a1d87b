"""Finding judgments on a sheet: pairwise matrices, best and worst rows, and members' orders."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from ifsclust.errors import InputError
from ifsclust.judgments.base import Judgment
from ifsclust.judgments.best_worst import BestWorst
from ifsclust.judgments.order import Order
from ifsclust.judgments.pairwise import MOST_COMPARED, Pairwise
from ifsclust.reading.judgments.cells import Cells, Comparison, Place
from ifsclust.text.labels import fold

MEMBER = r"(?:committee )?(?:member|expert|evaluator|judge|respondent|decision maker)s?|专家|评委"
_BEST_WORST = (r"best( to)?( the)? others?|^bo$", r"others?( to)?( the)? worst|^ow$")
_SUM = r"(?:column |row )?(?:sum|total)s?|合计"
# One name too many is read, so that a matrix past the limit is refused and not cut short.
_MOST_NAMES = MOST_COMPARED + 1
# The value of a criterion against itself, as a ratio, a fuzzy preference or an IF pair.
_SELF = (1, 0.5, (0.5, 0.5))


class Block(NamedTuple):
    """A judgment whose member and category are not yet known.

    Attributes:
        make: Builds it, given the names as the file first spells them, `member` and `under`.
        labels: The text around it that may name the member or the category, the nearest first.
    """

    make: Callable[..., Judgment]
    names: Sequence[str]
    labels: Sequence[str]
    address: str
    notes: Sequence[str] = ()


class _Axes(NamedTuple):
    """A matrix's names, and by each name's index, the row and the column that it has on the sheet.

    In a triangle, the first or the last name lacks its row, and the other lacks its column.
    """

    names: list[str]
    rows: dict[int, int]
    columns: dict[int, int]


def matrices(cells: Cells, expected: bool) -> Iterator[Block]:
    """The pairwise matrices. Unless they are `expected`, each must be unmistakable."""
    named = cells.named
    # A matrix's corner has two names to its right, and below those something other than two names.
    two_names = named[:, 1:-1] & named[:, 2:]
    for top, left in np.argwhere(two_names[:-1] & ~two_names[1:]).tolist():
        row = top + 1
        while block := _matrix(cells, top, left, row, expected):
            yield block
            # Several members' matrices may stand under one header.
            row += len(block.names)
            if row >= len(named) or not named[row, left] or named[row, left + 1]:
                break


def _matrix(cells: Cells, top: int, left: int, row: int, expected: bool) -> Block | None:
    """The matrix with column names in row `top`, row names in column `left`, from `row` on."""
    if not cells.named[row, left] and cells.text[row, left + 1] not in ("1", "1.0"):
        return None
    across = cells.names(top, left + 1, False, _MOST_NAMES)
    down = cells.names(row, left, True, _MOST_NAMES)
    first = row, left + 1
    axes = (
        _square_axes(cells, across, down, first)
        or _triangle_axes(across, down, first)
        or _axes_by_position(cells, across, down, first, expected)
    )
    if axes is None:
        return None
    names, rows, columns = axes
    places = {(i, j): (r, c) for i, r in rows.items() for j, c in columns.items()}
    if not _is_pairwise({pair: cells.value(*at) for pair, at in places.items()}, expected):
        return None
    below, beside = row + len(rows), left + 1 + len(columns)
    if len(across) > len(columns):
        _refuse_unmatched(cells, (top, beside), [(r, beside) for r in rows.values()], "row")
    if len(down) > len(rows):
        _refuse_unmatched(cells, (below, left), [(below, c) for c in columns.values()], "column")
    values, notes = _comparisons(cells, places)
    # An empty cell whose mirror image is filled gets no address, so messages name the filled one.
    addresses = {
        pair: cells.address(*at)
        for pair, at in places.items()
        if values[pair] is not None or values.get(pair[::-1]) is None
    }
    indices = range(len(names))
    make = partial(
        Pairwise,
        [[values.get((i, j)) for j in indices] for i in indices],
        cells=[[addresses.get((i, j), "") for j in indices] for i in indices],
    )
    member = [cells.name(row, left - 1)] if _has_column_before(cells, left) else []
    labels = member + _titles(cells, top, left)
    return Block(make, names, labels, cells.address(top, left + 1), notes)


def _square_axes(cells: Cells, across: list[str], down: list[str], first: Place) -> _Axes | None:
    """The largest square whose rows have the names of its columns, in any order.

    `across` and `down` are the names over and beside the values, whose top left cell is `first`.
    """
    (top, left), headers, sides = first, list(map(fold, across)), list(map(fold, down))
    for n in range(min(len(across), len(down)), 1, -1):
        if len(set(headers[:n])) == n and set(headers[:n]) == set(sides[:n]):
            rows = {headers.index(name): top + i for i, name in enumerate(sides[:n])}
            # A last row and column that are both called Total hold sums, unless the cell in which
            # they cross compares a criterion with itself.
            crossing = cells.value(rows[n - 1], left + n - 1)
            if crossing in _SELF or not re.fullmatch(_SUM, headers[n - 1]):
                return _Axes(across[:n], rows, {j: left + j for j in range(n)})
    return None


def _triangle_axes(across: list[str], down: list[str], first: Place) -> _Axes | None:
    """The largest triangle that leaves out its empty row and its empty column.

    An upper triangle of a, b and c has the rows a and b, and the columns b and c. A lower triangle
    has them the other way round.
    """
    (top, left), headers, sides = first, list(map(fold, across)), list(map(fold, down))
    for n in range(min(len(across), len(down)), 1, -1):
        rows, columns = range(top, top + n), range(left, left + n)
        if sides[1:n] == headers[: n - 1]:
            return _Axes(
                [*down[:n], across[n - 1]], dict(enumerate(rows)), dict(enumerate(columns, 1))
            )
        if headers[1:n] == sides[: n - 1]:
            return _Axes(
                [*across[:n], down[n - 1]], dict(enumerate(rows, 1)), dict(enumerate(columns))
            )
    return None


def _axes_by_position(
    cells: Cells, across: list[str], down: list[str], first: Place, expected: bool
) -> _Axes | None:
    """A square whose rows have other names than its columns, or none, if it is surely a matrix.

    Its diagonal must be 1, and its halves must mirror each other. The diagonal alone will do if
    most names match, or if judgments are `expected` and only one half is filled.
    """
    (top, left), n = first, len(across)
    last_is_sum = len(down) >= n and re.fullmatch(_SUM, fold(down[n - 1]))
    if n <= 2 or top + n >= len(cells.text) or last_is_sum:
        return None
    most_match = sum(fold(a) == fold(b) for a, b in zip(across, down, strict=False)) > n / 2
    for i, j in combinations_with_replacement(range(n), 2):
        upper, lower = cells.value(top + i, left + j), cells.value(top + j, left + i)
        one_half = expected and (upper is None) != (lower is None)
        if not (_mirrored(upper, lower) or (i != j and (most_match or one_half))):
            return None
    return _Axes(
        across, dict(enumerate(range(top, top + n))), dict(enumerate(range(left, left + n)))
    )


def _comparisons(
    cells: Cells, places: dict[Place, Place]
) -> tuple[dict[Place, Comparison], list[str]]:
    """The value of each pair of criteria, given its place on the sheet, and any notes.

    Around a diagonal of 0.5, a plain number x is the fuzzy preference <x, 1 - x>.
    """
    typed, notes = cells.comparisons(list(places.values()))
    values = dict(zip(places, typed, strict=True))
    fuzzy = any(value == 0.5 for (i, j), value in values.items() if i == j)
    if fuzzy or any(isinstance(value, tuple) for value in typed):
        for (i, j), value in values.items():
            if not isinstance(value, float):
                continue
            if i != j and not fuzzy:
                address = cells.address(*places[i, j])
                raise InputError(f"{address} is no IF pair, as the others are.")
            values[i, j] = None if i == j else (value, 1 - value)
    return values, notes


def _mirrored(a: Comparison, b: Comparison) -> bool:
    """Whether one number is 1 over the other, as roughly as people type it: 3 and 0.3 are."""
    return isinstance(a, float) and isinstance(b, float) and abs(a * b - 1) < 0.11


def _is_pairwise(values: dict[Place, Any], expected: bool) -> bool:
    """Whether a square is a pairwise matrix, and not one of distances, similarities or marks."""
    diagonal = {value for (i, j), value in values.items() if i == j} - {None}
    others = [value for (i, j), value in values.items() if i != j and value is not None]
    pairs: list[Any] = [(value, values.get((j, i))) for (i, j), value in values.items() if i < j]
    pairs = [pair for pair in pairs if None not in pair]
    reciprocal = [(a, b) for a, b in pairs if _mirrored(a, b) and max(a, b) > 1.1]
    if len(reciprocal) > len(pairs) / 2:
        return True
    if diagonal and diagonal.isdisjoint(_SELF):
        return False
    if any(isinstance(value, tuple) for value in others):
        return diagonal == {(0.5, 0.5)} or (expected and diagonal <= {0.5, 1})
    if diagonal == {0.5}:
        return expected and all(abs(a + b - 1) < 0.011 for a, b in pairs)
    # A matrix of distances has 0 on its diagonal, and one of similarities has nothing over 1.
    if diagonal == {1} and any(value > 1 for value in others):
        return True
    symmetric = all(a == b for a, b in pairs) and any(a != 1 for a, _ in pairs)
    return expected and not symmetric


def _refuse_unmatched(cells: Cells, label: Place, line: list[Place], lacks: str) -> None:
    """Refuse a further row or column of comparisons, which `lacks` its column or its row.

    A line of sums or of weights may follow a matrix. Comparisons are 1 to 9, or 1 over those.
    """
    values = [value for at in line if (value := cells.value(*at)) is not None]
    ratios = [value for value in values if isinstance(value, float)]
    on_scale = all(any(_mirrored(x, k) or x == k for k in np.arange(1.0, 10)) for x in ratios)
    are_weights = not abs(sum(ratios) - 1) > 0.03
    are_sums = re.fullmatch(_SUM, fold(cells.name(*label)))
    if values and on_scale and not (are_weights or are_sums):
        raise InputError(
            f"{cells.name(*label)!r} ({cells.address(*label)}) has no {lacks} of the same name in "
            "the pairwise matrix. Add one, or remove it if it is no criterion."
        )


def _has_column_before(cells: Cells, column: int) -> bool:
    """Whether a filled column stands directly to the left of this one on the user's sheet."""
    numbers = cells.grid.columns
    return column > 1 and bool(numbers[column - 1] - numbers[column - 2] == 1)


def _titles(cells: Cells, top: int, left: int) -> list[str]:
    """The corner cell, the titles in up to three rows above it, and the sheet's name.

    A title is one cell of text, or two that are read together, such as "Member" and "Ann".
    """
    found = [cells.name(top, left)]
    for row in range(top - 1, max(top - 4, -1), -1):
        line = [c for c in (left - 1, left, left + 1, left + 2) if cells.text[row, c]]
        if len(line) > 2 or not cells.named[row, line].all():
            break
        found.append(": ".join(cells.name(row, c).rstrip(":") for c in line))
    return [label for label in [*found, cells.grid.title] if label]


def best_worst(cells: Cells) -> Iterator[Block]:
    """Each line labelled "Best to others" with its "Others to worst", as rows or as columns."""
    # For each of the two labels, the sheet and the place of every line that has it.
    lines: tuple[list[tuple[Cells, int, int]], ...] = ([], [])
    for way in (cells, cells.turn()):
        # A bare "Best" counts only on a sheet of three rows. Below a list of items, such a row
        # would hold their best values.
        alone = len(way.text) <= 4
        for row, left in np.argwhere(way.named).tolist():
            label = fold(way.name(row, left))
            for found, words, word in zip(lines, _BEST_WORST, ("best", "worst"), strict=True):
                if re.search(words, label) or (alone and label == word):
                    found += _labelled(way, row, left)
    for way, row, left in lines[0][len(lines[1]) :] + lines[1][len(lines[0]) :]:
        raise InputError(
            f"{way.name(row, left)!r} ({way.address(row, left)}) stands alone. The Best-Worst "
            "Method needs a line 'Best to others' and a line 'Others to worst'."
        )
    for pair in zip(*lines, strict=True):
        (names, b, b_cells, labels), (others, o, o_cells, _) = (_line(*each) for each in pair)
        keys = list(map(fold, others))
        order = [keys.index(key) for key in map(fold, names) if key in keys]
        if not len(order) == len(names) == len(others):
            raise InputError(f"The lines at {b_cells[0]} and {o_cells[0]} name different criteria.")
        rows, places = (b, [o[j] for j in order]), (b_cells, [o_cells[j] for j in order])
        yield Block(partial(BestWorst, *rows, cells=places), names, labels, b_cells[0])


def _labelled(cells: Cells, row: int, left: int) -> list[tuple[Cells, int, int]]:
    """The row of numbers that a label belongs to, if any.

    The numbers follow the label. If names follow it instead, the numbers are in the row below.
    """
    if not cells.named[row, left + 1]:
        typed = cells.named[:row, left + 1].any() and any(cells.text[row, left + 1 :])
        return [(cells, row, left)] if typed else []
    below = slice(left + 1, left + 1 + len(cells.names(row, left + 1, False, _MOST_NAMES)))
    numbers = (cells.text[row + 1, below] != "") & ~cells.named[row + 1, below]
    return [(cells, row + 1, left)] if len(numbers) > 1 and numbers.all() else []


def _line(cells: Cells, row: int, left: int) -> tuple[list[str], list[Any], list[str], list[str]]:
    """A labelled line's names, values, addresses and titles."""
    top = int(np.flatnonzero(cells.named[:row, left + 1])[-1])
    names = cells.names(top, left + 1, False, _MOST_NAMES)
    places = [(row, left + 1 + j) for j in range(len(names))]
    labels = [cells.name(row, left - 1), *_titles(cells, top, left)]
    addresses = [cells.address(*at) for at in places]
    return names, cells.comparisons(places)[0], addresses, list(filter(None, labels))


def orders(cells: Cells, expected: bool) -> list[Block]:
    """A line for each member: places under the criteria's names, or names from first to last.

    Places look like marks. So unless orders are `expected`, the first header must be a word such
    as "Member".
    """
    lines = [
        [cells.name(r, c) for c in range(1, cells.text.shape[1] - 1)]
        for r in range(len(cells.text) - 1)
    ]
    # Each member's order may be typed in one cell, as "a > b > c".
    chains = [
        (r, c)
        for r, line in enumerate(lines)
        for c, x in enumerate(line)
        if re.search(r"[^\W\d] ?> ?[^\W\d]", x)
    ]
    if chains and len(lines[0]) <= 2:
        return [_order(cells, r, lines[r][c], lines[r][0] if c else "") for r, c in chains]
    top = next((r for r, line in enumerate(lines) if len(line) > 2 and all(line[1:])), None)
    if top is None or not (expected or re.fullmatch(MEMBER, fold(lines[top][0]))):
        return []
    if re.fullmatch("criteri(on|a)", fold(lines[top][0])) and not cells.turned:
        return orders(cells.turn(), expected)
    heads, rows = lines[top][1:], dict(enumerate(lines[top + 1 :], top + 1))
    # Rows of names are orders if every member lists the same names.
    if rows and cells.named[top + 1 : -1, 2:-1].all():
        sets = {frozenset(map(fold, line[1:])) for line in rows.values()}
        same = len(sets) == 1 and len(sets.pop()) == len(heads)
        return [_order(cells, r, line[1:], line[0]) for r, line in rows.items()] if same else []
    places = {r: [cells.value(r, c + 2) for c in range(len(heads))] for r in rows}
    odd = [r for r in rows if not _are_places(places[r])]
    if not rows or len(odd) > len(rows) / 2 or not cells.named[top, 2:-1].all():
        return []
    for r in odd[:1]:
        raise InputError(
            f"{cells.address(r, 2)}:{cells.address(r, len(heads) + 1)} is no order, as the other "
            f"members' are. Give each criterion a place from 1 to {len(heads)}."
        )
    note = "Read each member's numbers as an order, in which 1 matters most."
    blocks = (_order(cells, r, dict(zip(heads, places[r], strict=True)), rows[r][0]) for r in rows)
    return [block._replace(notes=[note]) for block in blocks]


def _order(cells: Cells, row: int, given: Any, member: str) -> Block:
    order = Order(given)

    def make(names: Sequence[str], **whose: str) -> Order:
        return Order(dict(zip(names, order.places, strict=True)), **whose)

    return Block(make, order.names, [f"Member: {member}"] if member else [], cells.address(row, 1))


def _are_places(line: list[Comparison]) -> bool:
    """Whether numbers are 1, 2, 3 in any order, with ties as 1, 2, 2, 3 or 4, or as 1, 2.5, 2.5."""
    if not all(isinstance(value, float) and value > 0 for value in line):
        return False
    places, sizes = np.unique(np.array(line), return_counts=True)
    ends = np.cumsum(sizes)
    ways = (np.arange(len(places)) + 1, ends - sizes + 1, ends - (sizes - 1) / 2)
    return any(np.array_equal(places, way) for way in ways)
