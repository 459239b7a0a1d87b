"""A suggested change to one cell."""

from typing import Any, NamedTuple, Self

import numpy as np

from ifsclust.criteria.conditions.condition import Column
from ifsclust.table import DecisionTable
from ifsclust.values import Floats


class CellChange(NamedTuple):
    """A change to one cell that would move its item to first place, or to another group.

    Attributes:
        row, criterion: The item's row, and the criterion's name.
        before, after: The cell in words.
        value: The new cell as plain values.
        size: The change over the column's range, or for a class over its interquartile range.
        group: The group or class that it leads to; None for first place, or for no class.
    """

    row: int
    criterion: str
    before: str
    after: str
    value: Any
    size: float
    group: str | None

    @classmethod
    def of(
        cls, table: DecisionTable, row: int, j: int, cell: Floats, size: float, group: str | None
    ) -> Self:
        column = Column(table.criteria[j], table.columns[j])
        said = _in_words(column, column.cells[row]), column.say(cell)
        return cls(
            row, column.criterion.name, *said, column.kind.to_plain(cell), float(size), group
        )


def _in_words(column: Column, cell: Floats) -> str:
    """A cell in words. A rating merged from several experts is placed by its nearest word."""
    kind, terms = column.kind, {term.word: term.cell for term in column.criterion.scale}
    if np.isnan(cell).any():
        return "blank"
    if not terms:
        return column.say(cell)
    word = kind.format(cell)
    lead = kind.score(cell) - kind.score(np.array(terms[word]))
    return word if np.isclose(lead, 0) else f"just {'over' if lead > 0 else 'under'} {word}"
