"""What is shared by the kinds for intervals, triangles, q-rung and interval-valued pairs."""

from collections.abc import Sequence
from typing import Any, ClassVar

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra.matrix import Matrix
from ifsclust.algebra.number import Single
from ifsclust.criteria.kinds.base import Kind, Parsed, Tally
from ifsclust.criteria.kinds.intuitionistic import parse_pairs
from ifsclust.criteria.kinds.number import parse_numbers, short_number
from ifsclust.criteria.kinds.text import TypedColumn, Vocabulary, looked_up
from ifsclust.criteria.terms import words_of_scale
from ifsclust.errors import suggestion
from ifsclust.text.labels import fold
from ifsclust.values import Bools, Floats


class Compound(Kind):
    """Several numbers in brackets, the words of a terms file, or a column for each part.

    One cell cannot show which of these kinds it is, so none of them votes. The column is first
    taken for the kind "if", and the reader's `number_kinds` then decides from all of its cells.

    Attributes:
        number, matrix: The algebra's classes for one cell, and for a matrix of them.
        example: One cell, for messages.
    """

    number: ClassVar[type[Single]]
    matrix: ClassVar[type[Matrix[Any, Any]]]
    example: ClassVar[str]

    @classmethod
    def recognize(cls, key: pl.Expr, vocabulary: Vocabulary) -> pl.Expr:
        return pl.lit(False)

    @classmethod
    def votes(cls, tallies: Sequence[Tally], vocabulary: Vocabulary) -> list[int]:
        return [0] * len(tallies)

    def numbers(self, text: pl.Series) -> Floats:
        """(n, parts) from text, NaN where a cell has not that many numbers."""
        found = parse_pairs(text)
        fits = np.count_nonzero(~np.isnan(found), axis=1) == len(self.parts)
        return np.where(fits[:, None], found[:, : len(self.parts)], np.nan)

    def to_number(self, cell: Sequence[float]) -> Single:
        """One cell as the algebra's number."""
        return self.number._build(np.array(cell), (), **self.parameters)

    @property
    def parameters(self) -> dict[str, float]:
        """What the algebra's numbers need beside their parts."""
        return {}

    def parse(self, column: TypedColumn) -> Parsed:
        criterion, text = self.criterion, column.text
        offered = criterion.terms if column.known else column.vocabulary.terms
        terms = tuple(term for term in offered if type(term.number) is self.number)
        places = looked_up(text, {fold(term.word): at for at, term in enumerate(terms)})
        values, worded = self.numbers(text), ~np.isnan(places)
        if worded.any():
            at = places[worded].astype(np.intp)
            values[worded] = np.array([term.cell for term in terms])[at]
            words = words_of_scale(terms, {terms[each] for each in np.unique(at)})
            if not column.known:
                q = getattr(terms[0].number, "q", 1.0)
                criterion = attrs.evolve(criterion, terms=terms, words=words, q=q)
        if column.vocabulary.missing:
            values[column.vocabulary.blank(text)] = np.nan

        def hint(cell: str) -> str:
            if not criterion.terms:
                return f"The column holds {self.holds} such as {self.example}."
            near = suggestion(cell[:40], [term.word for term in terms])
            return f"The column holds rating words. {near}"

        column.refuse_unread(np.isnan(values[:, 0]), hint)
        return type(self)(criterion).checked([column], values)

    def checked(self, columns: Sequence[TypedColumn], cells: Floats) -> Parsed:
        """The criterion and its cells, or an error that quotes those which break the rule."""
        if (bad := self.invalid(cells)).any():
            problem = f"Each cell must be {self.rule}. Correct the values."
            raise columns[0].fault([column.cells for column in columns], bad, problem)
        criterion = self.criterion
        if (self.rated or criterion.terms) and not (columns[0].known or criterion.direction):
            criterion = attrs.evolve(criterion, direction="benefit")
        return criterion, cells

    def steps(self, cell: Floats, column: Floats, up: bool, limit: float) -> Floats:
        terms = self.criterion.scale
        cells = np.array([t.cell for t in terms]) if terms else self.path(cell, column, up, limit)
        return self._beyond(cell, cells, up)

    def path(self, cell: Floats, column: Floats, up: bool, limit: float) -> Floats:
        """The cells to choose `steps` from. A rating moves in hundredths to its best or worst."""
        end = (self.signs > 0) == up
        # The grades are rounded down, so that mu + nu cannot pass 1.
        return np.asarray(np.floor(100 * np.linspace(cell, end, 101) + 1e-9) / 100)

    def as_weight(self, texts: Sequence[str]) -> str | None:
        """A weight that was typed as this kind, rewritten as a number or an IF pair; else None.

        `texts` holds the one cell, or a cell for each part.
        """
        whole = self.numbers(pl.Series(texts[:1]))[0]
        cell = (
            whole if len(texts) == 1 else parse_numbers(pl.Series(texts).str.replace(",", "."))[0]
        )
        if cell.shape != self.shape or np.isnan(cell).any() or self.invalid(cell[None]).any():
            return None
        if not self.rated:
            return str(self.score(cell))
        mu, nu = self.as_if_numbers(cell[None])
        return f"({mu[0]:.12f}; {nu[0]:.12f})"

    def format(self, figure: Floats) -> str:
        if self.criterion.scale:
            return self._nearest_word(figure)
        parts = (f"{x:.2f}" if self.rated else short_number(x).replace(",", "") for x in figure)
        return self.number._TEXT.format(*parts)

    def format_cell(self, cell: Floats) -> str:
        words = (term.word for term in self.criterion.scale if term.cell == tuple(cell))
        return next(words, self.number._TEXT.format(*(f"{part:.12g}" for part in cell)))

    def say_range(self, low: Floats, high: Floats) -> str:
        return Kind.say_range(self, low, high) if self.criterion.terms else ""


def partly_blank(cells: Floats) -> Bools:
    blank = np.isnan(cells)
    return np.asarray(blank.any(axis=1) & ~blank.all(axis=1))
