"""Must-haves: why each item fails a condition, and the record of those that are left out."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.conditions.condition import SIGN_WORDS, Column
from ifsclust.criteria.conditions.parsing import (
    Table,
    TypedCondition,
    absent_words,
    column_of,
    quoting,
    span,
    split_conditions,
    typed_cells,
)
from ifsclust.criteria.experts import Panel
from ifsclust.criteria.kinds.text import as_text
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats, Ints


@attrs.frozen(eq=False)
class Excluded:
    """The items that fail a requirement, and so are in no scale, group or ranking.

    Attributes:
        rows: Their rows among all the file's items, counted from 0, in rising order.
        names, reasons: Each one's name, and what it fails.
        original, columns: Their own columns, and their cells on each criterion, for an export.
        panel: The experts' ratings of all items, kept or not, in the file's order.
    """

    rows: Ints = attrs.field(factory=lambda: np.empty(0, np.intp))
    names: pl.Series = attrs.field(factory=lambda: pl.Series(dtype=pl.String))
    reasons: pl.Series = attrs.field(factory=lambda: pl.Series(dtype=pl.String))
    original: pl.DataFrame = attrs.field(factory=pl.DataFrame)
    columns: tuple[Floats, ...] = ()
    panel: Panel | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def places(self, kept: int) -> Ints:
        """The indices that put the `kept` items, followed by these, back in the file's order."""
        others = np.delete(np.arange(kept + len(self)), self.rows)
        return np.argsort(np.concatenate([others, self.rows]))

    def among(self, cells: Floats, j: int) -> Floats:
        """All items' cells on criterion j in file order, given the `cells` of the kept items."""
        return (
            np.concatenate([cells, self.columns[j]])[self.places(len(cells))]
            if len(self)
            else cells
        )

    def with_more(
        self,
        failed: Bools,
        names: pl.Series,
        reasons: pl.Series,
        original: pl.DataFrame,
        columns: Sequence[Floats],
    ) -> Self:
        """These excluded items, and also the remaining items where `failed` is true."""
        kept = np.delete(np.arange(len(failed) + len(self)), self.rows)
        rows = np.concatenate([self.rows, kept[failed]])
        order, earlier = np.argsort(rows), [self.original] if len(self) else []
        return type(self)(
            rows[order],
            pl.concat([self.names, names.filter(failed)])[order],
            pl.concat([self.reasons, reasons.filter(failed)])[order],
            pl.concat([*earlier, original.filter(failed)])[order] if original.width else original,
            tuple(
                np.concatenate([*self.columns[j : j + 1], cells[failed]])[order]
                for j, cells in enumerate(columns)
            ),
        )

    def to_dicts(self) -> list[dict[str, Any]]:
        return pl.DataFrame(
            {"item": self.names, "row": self.rows, "reason": self.reasons}
        ).to_dicts()


def failures(texts: Iterable[str], table: Table) -> tuple[list[pl.Series], list[str]]:
    """Apply requirements. Return the `reasons` of those on columns, and the texts of the rest.

    The rest are on points, which need weights, so they have to wait for a ranking.
    """
    found, deferred = [], []
    for text in (part for each in texts for part in split_conditions(str(each))):
        with quoting("--require", text):
            typed = TypedCondition.parse(text, table)
            column = None if typed.subject.points else column_of(typed.subject, table)
        if column is None:
            deferred.append(text)
        else:
            found.append(reasons(text, column, table))
    return found, deferred


def reasons(text: str, column: Column, table: Table) -> pl.Series:
    """Why each item fails a requirement on this column, or null."""
    with quoting("--require", text):
        condition = TypedCondition.parse(text, table).settled(column, table)
        for word, advice in absent_words(condition, column).items():
            raise InputError(f"No item has {word!r} there. {advice}")
    if not (met := condition.holds(column)).any():
        raise InputError(f"No item meets --require {text!r}. {span(column)}".strip())
    subject = condition.subject
    if subject.points:
        # Rounded to tenths, 59.96% would read as the 60% that it misses.
        tenths = column.cells.round(1)
        shown = np.where(condition.holds(column.with_cells(tenths)), column.cells.round(4), tenths)
        cells = pl.lit(as_text(pl.Series(shown)) + "%")
    elif not table.roles:
        # A matrix or an array has no cells as typed.
        failing = np.flatnonzero(~met & ~blanks(column.cells))
        said = pl.Series([column.say(cell) for cell in column.cells[failing]], dtype=pl.String)
        cells = pl.lit(pl.repeat("", len(met), eager=True).scatter(failing, said))
    else:
        parts = [pl.lit(as_text(part)) for part in typed_cells(table, subject.name)]
        cells = pl.concat_str(parts, separator=", ").str.strip_chars()
    blank = column.cells.is_null() if subject.as_text else pl.Series(blanks(column.cells))
    reason = pl.concat_str(
        pl.lit(f"{subject.name} is "),
        pl.when(blank).then(pl.lit("blank")).otherwise(cells),
        pl.lit(f", and must be {SIGN_WORDS[condition.sign]}{condition.said}"),
    )
    return pl.select(pl.when(pl.Series(~met)).then(reason)).to_series()
