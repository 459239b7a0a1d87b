"""Small tables beside the main one: its criteria's weights and directions, and legends of words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ifsclust.labels import fold
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area
from ifsclust.reading.guess.cells import NUMBER, Cells
from ifsclust.reading.guess.lines.arithmetic import is_whole
from ifsclust.reading.guess.words import WEIGHTS, direction_of, header_matches, words
from ifsclust.reading.record import Block, Line

# Each word with the number, or the parts of the number, that it stands for.
Legend = dict[str, tuple[float, ...]]
_MOST_CELLS = 2_000


def traits_beside(
    criteria: Sequence[str], blocks: Sequence[Cells], wanted: Sequence[str]
) -> Iterator[tuple[Block, str]]:
    """A block for the "weights" and one for the "directions" that others give, each with its place."""
    small = [cells for cells in blocks if cells.text.size <= _MOST_CELLS]
    lines = [
        line
        for cells in small
        for axis in (ROWS, COLUMNS)
        for line in _trait_lines(criteria, cells, axis)
    ]
    for role in wanted:
        if found := [line for line in lines if line[1] == role]:
            _, _, cells, axis, at, names = max(found, key=lambda line: line[0])
            own, crossing = (
                cells.numbers[axis][[at, at]].tolist(),
                cells.numbers[1 - axis][[min(names), max(names)]].tolist(),
            )
            (top, bottom), (left, right) = (own, crossing) if axis == ROWS else (crossing, own)
            keyed = (
                [Line(cells.position(axis, at), role)],
                [Line(cells.position(1 - axis, j), criterion=name) for j, name in names.items()],
            )
            area = str(Area(top, left, bottom, right))
            block = Block(
                sheet=cells.grid.title, area=area, rows=keyed[axis], columns=keyed[1 - axis]
            )
            yield block, f"{cells.grid.title}!{area}".removeprefix("!")


def _trait_lines(
    criteria: Sequence[str], cells: Cells, axis: int
) -> Iterator[tuple[float, str, Cells, int, int, dict[int, str]]]:
    """Each line that could weigh or direct the criteria: the evidence, and each one's cell."""
    arrays: tuple[Any, ...] = cells.text, cells.kind, cells.value, cells.uses, cells.formula
    text, kind, value, uses, formula = (x if axis == ROWS else x.T for x in arrays)
    named = max((_places(criteria, line) for line in text.tolist()), key=len)
    titled = any(re.search(rf"\b{words('weights')}\b", fold(x)) for x in cells.text[0] if x)
    for at, line in enumerate(text.tolist()):
        # A line that lists no criteria may still have one cell for each, in their order.
        numbers = np.flatnonzero(kind[at] == NUMBER).tolist()
        numbers = (
            numbers[:-1]
            if len(numbers) == len(criteria) + 1
            and np.isclose(2 * value[at, numbers[-1]], value[at, numbers].sum())
            else numbers
        )
        names = (
            named
            if len(named) == len(criteria)
            else dict(zip(numbers, criteria, strict=True))
            if len(numbers) == len(criteria)
            else {}
        )
        if len(names) < 2:
            continue
        own, labels = list(names), [x for x in line[: min(names)] if x]
        if direction_of("".join(labels[-1:]), text[at, own], strict=True):
            yield 1, "directions", cells, axis, at, names
        elif (kind[at, own] >= NUMBER).all() and not (value[at, own] < 0).any():
            stated = any(header_matches(rf"(.* )?{WEIGHTS}( .*)?|w", x) for x in labels)
            used, whole = bool((uses[at, own] > 1).all()), is_whole(value[at, own])
            counts = value[at, own].tolist() == list(range(1, len(own) + 1))
            alone = (kind[:, own] >= NUMBER).all(axis=1).sum() <= 2
            if (
                stated
                or (
                    (used or whole)
                    and (names is named or titled or (used and whole))
                    and (alone or (used and whole))
                )
                or (titled and alone)
            ) and not (counts and not stated):
                yield (
                    4 * used
                    + 2 * stated
                    + whole
                    + (names is named)
                    - bool(formula[at, own].any()) / 2,
                    "weights",
                    cells,
                    axis,
                    at,
                    names,
                )


def _places(criteria: Sequence[str], labels: Sequence[str]) -> dict[int, str]:
    """Where each criterion stands among some labels. "Price (C1)" is both "Price" and "C1"."""
    keys = [set(_parts(label)) for label in labels]
    found = {}
    for name in criteria:
        for part in _parts(name):
            if hits := [at for at, own in enumerate(keys) if part in own and at not in found]:
                found[hits[0]] = name
                break
    return found


def _parts(label: str) -> list[str]:
    return [x for part in (label, *re.split(r"[()\[\]:=]| - ", label)) if (x := fold(part))]


def legend_of(cells: Cells) -> Legend:
    """What the words in a block stand for, if each row has words and then up to three numbers."""
    legend: Legend = {}
    if cells.text.size > _MOST_CELLS:
        return legend
    for text, kind, value in zip(cells.text.tolist(), cells.kind, cells.value, strict=True):
        numbers = np.flatnonzero(kind == NUMBER)
        said = [at for at, x in enumerate(text) if x and kind[at] != NUMBER]
        # A legend may number its rows, or give the number before the word.
        numbers = numbers[numbers > said[0]] if said and (numbers > said[0]).any() else numbers
        if 0 < len(numbers) <= 3:
            legend |= dict.fromkeys((text[at] for at in said), tuple(value[numbers].tolist()))
    return legend
