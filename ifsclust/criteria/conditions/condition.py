"""A condition with a fixed threshold, and the test of which cells meet it."""

import operator
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import Kind, kind_of
from ifsclust.criteria.kinds.number import with_unit
from ifsclust.text.labels import fold, folded
from ifsclust.values import Bools, Floats

SIGN_WORDS = {
    "<=": "at most ",
    ">=": "at least ",
    "<": "under ",
    ">": "over ",
    "=": "",
    "!=": "other than ",
    "contains": "text that contains ",
}
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
# Merging experts leaves rounding error. This slack lets a merged "good" still meet ">=good".
ROUNDING = 1e-12


class Subject(NamedTuple):
    """What a condition is about.

    Attributes:
        name: A column's name, a category's, or "score".
        as_text: Whether the column is compared as text.
        points: For a score or a category, the indices of the criteria whose points it adds up.
    """

    name: str
    as_text: bool = False
    points: tuple[int, ...] = ()


@attrs.frozen(eq=False)
class Column:
    """A subject's value for each item: a criterion's cells, or else text with null for a blank.

    Numbers that differ by less than `rounding`, as a share of their size, count as equal.
    """

    criterion: Criterion
    cells: Any
    rounding: float = ROUNDING

    @property
    def kind(self) -> Kind:
        return kind_of(self.criterion)

    @cached_property
    def in_order(self) -> Floats:
        """The known cells in rising order. Several medians and top shares may need them."""
        return self.kind.mean_and_order(self.cells)[1]

    def say(self, cell: Floats) -> str:
        """A known cell with all its digits, and with commas in a long number."""
        if self.criterion.kind == "number" and abs(cell) >= 10_000:
            return with_unit(f"{cell:,.12g}", self.criterion.unit)
        return self.kind.format_cell(cell)

    def with_cells(self, cells: Any) -> Self:
        return attrs.evolve(self, cells=cells)


@attrs.frozen
class Condition:
    """One comparison.

    Attributes:
        subject: What is compared.
        sign: A key of `SIGN_WORDS`.
        values: The threshold, or the alternatives, as text or as the numbers of a cell.
        said: The values in words, as in "$1,200 (median)".
        top: Whether the threshold came from a share of the column's total.
    """

    subject: Subject
    sign: str
    values: tuple[Any, ...]
    said: str
    top: bool = attrs.field(default=False, eq=False)

    def __str__(self) -> str:
        return f"{self.subject.name} {self.sign} {self.said}"

    def holds(self, column: Column, upward: float | None = None) -> Bools:
        """(n,) whether each cell meets it. A blank does not.

        With `upward`, hesitancy is first given to mu or to nu, as in `Kind.resolved`. The same is
        done to the threshold, so that "good" is always at least "good".
        """
        if self.subject.as_text:
            return self._holds_of_text(column.cells)
        kind, cells, thresholds = column.kind, column.cells, np.array(self.values, float)
        if upward is not None:
            cells, thresholds = kind.resolved(cells, upward), kind.resolved(thresholds, upward)
        scores, thresholds = kind.score(cells), kind.score(thresholds)
        slack = column.rounding * (
            np.abs(thresholds) if kind.is_amount else np.ones(len(thresholds))
        )
        if self.sign in _ORDERS:
            way = 1 if self.sign in ("<=", ">") else -1
            return np.asarray(_ORDERS[self.sign](scores, thresholds[0] + way * slack[0]))
        level = (np.abs(scores - thresholds[:, None]) <= slack[:, None]).any(axis=0)
        return np.asarray(level if self.sign == "=" else ~level & ~np.isnan(scores))

    def _holds_of_text(self, cells: pl.Series) -> Bools:
        spellings, words = cells.drop_nulls().unique(), list(map(fold, self.values))
        text = folded(spellings)
        if self.sign in _ORDERS:
            met = _ORDERS[self.sign](text, words[0])
        elif self.sign == "contains":
            met = text.str.contains_any(words)
        else:
            met = text.is_in(words) == (self.sign == "=")
        return cells.is_in(spellings.filter(met).implode()).fill_null(False).to_numpy()

    def to_dict(self) -> dict[str, Any]:
        return {
            "subject": self.subject.name,
            "points": list(self.subject.points),
            "sign": self.sign,
            "values": list(self.values),
            "said": self.said,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        values = tuple(saved["values"])
        subject = Subject(saved["subject"], isinstance(values[0], str), tuple(saved["points"]))
        return cls(subject, saved["sign"], values, saved["said"])
