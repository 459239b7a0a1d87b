"""The cells of one field to a criterion and its values, by the field's kind and form."""

from collections.abc import Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of, terms_of
from ifsclust.criteria.kinds.base import Parsed
from ifsclust.criteria.kinds.compound import Compound
from ifsclust.criteria.kinds.intuitionistic import valid_pairs
from ifsclust.criteria.kinds.number import Number, numbers_of
from ifsclust.criteria.kinds.text import TypedColumn, Vocabulary, as_text
from ifsclust.errors import InputError
from ifsclust.reading.apply.amounts import first_amounts, points
from ifsclust.reading.record import Field
from ifsclust.reading.sheet import Sheet
from ifsclust.text.labels import fold, folded
from ifsclust.values import Floats, seal


@attrs.frozen(eq=False)
class Parser:
    """Parses the fields of one sheet, and gathers the notes that arise."""

    sheet: Sheet
    vocabulary: Vocabulary
    notes: list[str] = attrs.field(factory=list)

    def parse(self, field: Field, known: Criterion | None = None) -> Parsed:
        """The criterion, and its read-only cells. They must fit any criterion that is `known`."""
        criterion = known or Criterion(field.name, field.kind, field.direction, q=field.q)
        columns = [self._typed(field, name, criterion, known is not None) for name in field.headers]
        if len(columns) == 1:
            criterion, values = kind_of(criterion).parse(*columns)
        else:
            criterion, values = self._from_parts(field, columns, criterion)
        if field.blank is not None:
            values = np.where(np.isnan(values), field.blank, values)
        return criterion, seal(values)

    def _typed(self, field: Field, name: str, criterion: Criterion, known: bool) -> TypedColumn:
        """One of a field's columns, with the field's own terms or its form applied."""
        cells, plain = self.sheet.cells[name], self.sheet.plain.get(name)
        vocabulary = self.vocabulary
        if field.terms and field.kind == "number":
            numbers = {fold(word): f"{cell[0]:g}" for word, cell in field.terms}
            found = folded(as_text(cells)).replace_strict(numbers, default=None)
            cells, plain = found.fill_null(as_text(cells)), None
        elif field.terms and not known:
            vocabulary = Vocabulary(terms_of(criterion, field.terms), vocabulary.missing)
        elif field.form == "amounts" and plain is None:
            amounts = first_amounts(as_text(cells), field.decimal, criterion.unit or field.unit)
            cells = amounts.zip_with(pl.Series(~vocabulary.blank(cells)), as_text(cells))
        elif field.form == "points" and plain is None:
            cells = points(as_text(cells), vocabulary)
        first = name == self.sheet.cells.columns[0]
        return TypedColumn(
            cells,
            plain,
            vocabulary,
            known,
            first,
            field.decimal,
            self.sheet.fault,
            self.notes.append,
        )

    def _from_parts(
        self, field: Field, columns: Sequence[TypedColumn], criterion: Criterion
    ) -> Parsed:
        """Parse a field of several columns: mu, nu and perhaps pi, votes, or amounts to add up."""
        kind, cells = kind_of(criterion), [column.cells for column in columns]
        width = kind.width if isinstance(kind, Compound) else 0
        if not (field.is_sum or criterion.kind == "if" or len(columns) == width):
            raise InputError(
                f"{self.sheet.source}: {criterion.name!r} takes {len(columns)} columns, which do "
                f"not make a {kind.title}. Give it as one column."
            )
        parts = [Number(criterion).parse(attrs.evolve(each, known=False)) for each in columns]
        units = {part.unit for part, _ in parts}
        if not kind.rated and len(units - {""}) > 1:
            raise InputError(f"{self.sheet.source}: give the parts of {criterion.name!r} one unit.")
        numbers = np.array([x / 100 if p.unit == "%" and kind.rated else x for p, x in parts])
        if field.form == "unit prices":
            numbers *= self._quantities(field)[:, None]
        if field.is_sum:
            return attrs.evolve(criterion, unit=max(units)), numbers.sum(axis=0)
        if isinstance(kind, Compound):
            return kind.checked(columns, numbers.T.copy())
        if field.form == "votes":
            numbers = self._shares_of_votes(cells, numbers)
        mu, nu, *pi = numbers
        if (halves := np.isnan(mu) != np.isnan(nu)).any():
            raise self.sheet.fault(cells[:2], halves, "Give both mu and nu, or leave both blank.")
        pairs = valid_pairs(columns[0], cells, mu, nu, pi[0] if pi else np.full_like(mu, np.nan))
        direction = criterion.direction or (None if columns[0].known else "benefit")
        return attrs.evolve(criterion, direction=direction), pairs

    def _quantities(self, field: Field) -> Floats:
        typed = self.sheet.trait("weights")
        quantities = numbers_of(pl.Series([typed.get(name, "") for name in field.headers]))
        if len(lacking := np.flatnonzero(np.isnan(quantities))):
            name = field.headers[lacking[0]]
            raise InputError(f"{self.sheet.source}: {name!r} has no quantity. Give it a number.")
        return quantities

    def _shares_of_votes(self, cells: Sequence[pl.Series], counts: Floats) -> Floats:
        counts = np.nan_to_num(counts)
        if (negative := counts.min(axis=0) < 0).any():
            raise self.sheet.fault(cells, negative, "A count of votes is at least 0.")
        voters = counts.sum(axis=0)
        return np.asarray(counts / np.where(voters > 0, voters, np.nan))
