"""One column of cells, or a pair of columns, to one criterion, by its kind."""

from collections.abc import Sequence

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.kinds.base import Parsed
from ifsclust.criteria.kinds.compound import Compound
from ifsclust.criteria.kinds.intuitionistic import valid_pairs
from ifsclust.criteria.kinds.number import Number
from ifsclust.criteria.kinds.text import TypedColumn, Vocabulary
from ifsclust.errors import InputError
from ifsclust.reading.column_pairs import vote_of
from ifsclust.reading.column_types import Column
from ifsclust.reading.decimal_mark import DecimalMark
from ifsclust.reading.sheet import Sheet
from ifsclust.values import seal


@attrs.frozen(eq=False)
class Parser:
    """Parses the columns of one sheet. With `known`, a column must fit the criterion given."""

    sheet: Sheet
    vocabulary: Vocabulary
    decimal: DecimalMark
    known: bool = False
    q: float = 1.0
    notes: list[str] = attrs.field(factory=list)

    def parse(self, columns: Sequence[Column], criterion: Criterion) -> Parsed:
        """The criterion with what its cells add to it, and its read-only cells."""
        typed = list(map(self._typed, columns))
        if criterion.kind == "q-rung" and not self.known:
            criterion = attrs.evolve(criterion, q=self.q)
        paired = len(typed) > 1
        criterion, values = (
            self._pair(typed, criterion) if paired else kind_of(criterion).parse(*typed)
        )
        return criterion, seal(values)

    def _typed(self, column: Column) -> TypedColumn:
        return TypedColumn(
            column.cells,
            column.plain,
            self.vocabulary,
            self.known,
            first=column.cells.name == self.sheet.cells.to_series(0).name,
            decimal_mark=lambda: self.decimal.of(column.cells, column.plain is not None),
            fault=self.sheet.fault,
            note=self.notes.append,
        )

    def _pair(self, columns: Sequence[TypedColumn], criterion: Criterion) -> Parsed:
        """A column for each part, such as mu, nu and perhaps pi; or counts of votes."""
        kind = kind_of(criterion)
        if criterion.kind != "if" and not (
            isinstance(kind, Compound) and len(columns) == kind.width
        ):
            raise InputError(
                f"{self.sheet.source}: {criterion.name!r} takes {len(columns)} columns, which do "
                f"not make a {kind.title}. Give it as one column."
            )
        parts = [Number(criterion).parse(attrs.evolve(each, known=False)) for each in columns]
        numbers = [x / 100 if part.unit == "%" and kind.rated else x for part, x in parts]
        if isinstance(kind, Compound):
            if len({part.unit for part, _ in parts}) > 1 and not kind.rated:
                raise InputError(
                    f"{self.sheet.source}: give the columns of {criterion.name!r} one unit."
                )
            return kind.checked(columns, np.column_stack(numbers))
        mu, nu, *pi = numbers
        cells = [column.cells for column in columns]
        if all(vote_of(each.name) for each in cells):
            counts = np.nan_to_num([mu, nu, *pi])
            if (negative := counts.min(axis=0) < 0).any():
                raise self.sheet.fault(cells, negative, "A count of votes is at least 0.")
            voters = counts.sum(axis=0)
            mu, nu, *pi = counts / np.where(voters > 0, voters, np.nan)
            self.notes.append(f"Read {criterion.name!r} as votes: <yes / all, no / all>.")
        if (halves := np.isnan(mu) != np.isnan(nu)).any():
            raise self.sheet.fault(cells[:2], halves, "Give both mu and nu, or leave both blank.")
        pairs = valid_pairs(columns[0], cells, mu, nu, pi[0] if pi else mu + np.nan)
        direction = criterion.direction or (None if self.known else "benefit")
        return attrs.evolve(criterion, direction=direction), pairs
