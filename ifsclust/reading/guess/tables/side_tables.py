"""Small tables beside the main one: its criteria's weights and directions, and legends of words."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area
from ifsclust.reading.guess.cells import NUMBER, Cells
from ifsclust.reading.guess.lines.arithmetic import are_shares
from ifsclust.reading.guess.words import WEIGHTS, direction_of, header_matches, words
from ifsclust.reading.record import Block, Line
from ifsclust.text.labels import fold
from ifsclust.values import Floats, Ints

# Each word with the number, or the parts of the number, that it stands for.
Legend = dict[str, tuple[float, ...]]
_MOST_CELLS = 2_000


class SideLine(NamedTuple):
    """A row or column of a side table that may give the criteria's weights or directions.

    Attributes:
        evidence: A score by which several such lines are ordered.
        names: The criterion of each of its cells, by the cell's index.
        sure: Whether it may be taken without a doubt.
    """

    role: str
    evidence: float
    cells: Cells
    axis: int
    at: int
    names: dict[int, str]
    sure: bool = True

    @property
    def place(self) -> str:
        """As in "Weights!B2:B6"."""
        return self.cells.grid.address(self.block().area)

    @property
    def shares(self) -> Floats:
        """Its numbers as shares of their sum, in the order of the criteria's names."""
        places = sorted(self.names, key=self.names.__getitem__)
        values: Floats = np.take(self.cells.value, [self.at], self.axis).ravel()[places]
        return np.asarray(values / (values.sum() or 1))

    def block(self) -> Block:
        cells, axis = self.cells, self.axis
        own = cells.numbers[axis][[self.at, self.at]].tolist()
        crossing = cells.numbers[1 - axis][[min(self.names), max(self.names)]].tolist()
        (top, bottom), (left, right) = (own, crossing) if axis == ROWS else (crossing, own)
        line = [Line(cells.position(axis, self.at), self.role)]
        named = [Line(cells.position(1 - axis, at), criterion=x) for at, x in self.names.items()]
        rows, columns = (line, named) if axis == ROWS else (named, line)
        area = str(Area(top, left, bottom, right))
        return Block(sheet=cells.grid.title, area=area, rows=rows, columns=columns)


def traits_beside(criteria: Sequence[str], blocks: Sequence[Cells], role: str) -> list[SideLine]:
    """The lines of other blocks that could give the "weights" or "directions", likeliest first."""
    lines = []
    for cells, axis in product(blocks, (ROWS, COLUMNS)):
        if cells.text.size <= _MOST_CELLS:
            lines += cells.cached(
                ("side lines", axis, *criteria), partial(_lines, criteria, cells, axis)
            )
    return sorted((line for line in lines if line.role == role), key=lambda line: -line.evidence)


def _lines(criteria: Sequence[str], cells: Cells, axis: int) -> list[SideLine]:
    """Each line of a block that could weigh the criteria or give their directions."""
    arrays: tuple[Any, ...] = cells.text, cells.kind, cells.value, cells.uses, cells.formula
    text, kind, value, uses, formula = (x if axis == ROWS else x.T for x in arrays)
    places = max((_places(criteria, line) for line in text.tolist()), key=len)
    named = len(places) == len(criteria)
    titled = any(re.search(rf"\b{words('weights')}\b", fold(title)) for title in cells.text[0])
    found = []
    for at, line in enumerate(text.tolist()):
        names = places if named else _in_order(criteria, kind[at], value[at])
        if len(own := list(names)) < 2:
            continue
        labels, numbers = list(filter(None, line[: min(own)])), value[at, own]
        if direction_of("".join(labels[-1:]), text[at, own], strict=True):
            found.append(SideLine("directions", 1, cells, axis, at, names))
        if not (kind[at, own] >= NUMBER).all() or (numbers < 0).any():
            continue
        stated = any(header_matches(rf"(.* )?{WEIGHTS}( .*)?|w", label) for label in labels)
        # Formulas multiply by a weight once for each item.
        used, whole = bool((uses[at, own] > 1).all()), are_shares(numbers)
        # Among several lines of numbers, one may add up to 1 by chance.
        rivals = (kind[:, own] >= NUMBER).all(axis=1).sum()
        alone = rivals <= 2
        # People add up weights, but not targets or limits.
        summed = np.isclose(value[at, max(own) + 1 :][:1], numbers.sum()).any()
        likely = (used and whole) or (alone and (titled or (named and (whole or summed))))
        counts = numbers.tolist() == list(range(1, len(own) + 1))
        if stated or (not counts and (likely or (named and rivals == 1))):
            typed = not formula[at, own].any()
            evidence = 4 * used + 2 * stated + whole + summed + named + typed / 2
            sure = bool(stated or likely)
            found.append(SideLine("weights", evidence, cells, axis, at, names, sure))
    return found


def _in_order(criteria: Sequence[str], kinds: Ints, values: Floats) -> dict[int, str]:
    """Match a line's numbers to the criteria by order, if there is one each and perhaps a sum."""
    places = np.flatnonzero(kinds == NUMBER).tolist()
    if len(places) == len(criteria) + 1 and np.isclose(
        values[places[:-1]].sum(), values[places[-1]]
    ):
        places.pop()
    return dict(zip(places, criteria, strict=True)) if len(places) == len(criteria) else {}


def _places(criteria: Sequence[str], labels: Sequence[str]) -> dict[int, str]:
    """Where each criterion stands among some labels. "Price (C1)" is both "Price" and "C1"."""
    places_of: dict[str, list[int]] = {}
    for at, label in enumerate(labels):
        for part in _parts(label):
            places_of.setdefault(part, []).append(at)
    found: dict[int, str] = {}
    for name in criteria:
        places = (at for part in _parts(name) for at in places_of.get(part, ()) if at not in found)
        if (place := next(places, None)) is not None:
            found[place] = name
    return found


@lru_cache(maxsize=2**14)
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
