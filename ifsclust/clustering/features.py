"""What users hand to an array function, as one matrix and a layout of its columns."""

import os
from collections.abc import Sequence
from typing import Any, Literal, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import FuzzyMatrix, IFMatrix
from ifsclust.errors import InputError, listed
from ifsclust.values import Floats, Ints, Value, seal

Form = Literal["number", "pair", "levels"]
# Lists, arrays, data frames and the algebra's matrices: they share no static type.
Data = Any

MAX_CRITERIA = 10_000


@attrs.frozen
class Layout:
    """How criteria fill a matrix: a number one column, a pair mu and nu, levels one-hot."""

    forms: tuple[Form, ...]
    widths: tuple[int, ...]

    @classmethod
    def uniform(cls, form: Form, count: int) -> Self:
        return cls((form,) * count, (2 if form == "pair" else 1,) * count)

    @property
    def starts(self) -> Ints:
        """(s,) the first column of each criterion."""
        return np.cumsum((0, *self.widths[:-1]))

    def first_columns(self, form: Form) -> Ints:
        return self.starts[np.flatnonzero(np.array(self.forms) == form)]

    def per_column(self, per_criterion: Floats | Sequence[float]) -> Floats:
        return np.repeat(np.asarray(per_criterion, dtype=np.float64), self.widths)

    def is_all(self, form: Form) -> bool:
        return set(self.forms) == {form}


@attrs.frozen(eq=False)
class Features(Value):
    """Items as rows of numbers. It borrows `values`, which nothing here writes to.

    Attributes:
        values: (n, k) float32 or float64, NaN where blank.
        layout: Which columns make up each criterion.
        items: The rows' names, if they have any.
        criteria: The criteria's names, if they have any.
    """

    values: Floats
    layout: Layout
    items: pl.Series | None = None
    criteria: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> Self:
        items = None if self.items is None else self.items.gather(rows)
        return attrs.evolve(self, values=self.values[rows], items=items)

    def by_name(self, criteria: tuple[str, ...] | None) -> Self:
        """Put the columns in the order of `criteria`, where both sides have names."""
        if criteria is None or self.criteria in (None, criteria):
            return self
        place = {name: index for index, name in enumerate(self.criteria or ())}
        if absent := [name for name in criteria if name not in place]:
            raise InputError(f"The data lacks the criteria {listed(absent)}.")
        picks = [place[name] for name in criteria]
        columns = np.split(np.arange(self.values.shape[1]), self.layout.starts[1:])
        layout = Layout(
            tuple(self.layout.forms[pick] for pick in picks),
            tuple(self.layout.widths[pick] for pick in picks),
        )
        values = self.values[:, np.concatenate([columns[pick] for pick in picks])]
        return attrs.evolve(self, values=values, layout=layout, criteria=criteria)


def as_features(data: Data, what: str = "data") -> Features:
    """Accept n numbers, n x s numbers, n x s x 2 IF pairs, a data frame or a fuzzy matrix."""
    if isinstance(data, Features):
        return data
    if isinstance(data, IFMatrix | FuzzyMatrix):
        cells = np.stack([data.mu, data.nu], axis=2) if isinstance(data, IFMatrix) else data.values
        items = None if data.rows is None else pl.Series(data.rows, dtype=pl.String)
        return _laid_out(cells, what, items, data.columns)
    if isinstance(data, str | os.PathLike):
        raise InputError(
            f"The {what} must be numbers, not the file name {str(data)!r}. "
            f"For a file, call cluster(read_table({str(data)!r}), c)."
        )
    if hasattr(data, "criteria"):
        raise InputError(f"The {what} is a table: call cluster(table, c, method=...) for it.")
    if hasattr(data, "dtypes") and hasattr(data, "columns"):
        return _laid_out(_frame_cells(data, what), what, _index(data), _names(data))
    return _laid_out(_array_cells(data, what), what)


def _names(frame: Data) -> tuple[str, ...] | None:
    names = tuple(map(str, frame.columns))
    return names if len(set(names)) == len(names) else None


def _index(frame: Data) -> pl.Series | None:
    index = getattr(frame, "index", None)
    if index is None or type(index).__name__ == "RangeIndex":
        return None
    return pl.Series(list(map(str, index)))


def _frame_cells(frame: Data, what: str) -> Floats:
    is_polars = isinstance(frame, pl.DataFrame)
    other = [
        repr(name)
        for name, dtype in zip(frame.columns, frame.dtypes, strict=True)
        if not (dtype.is_numeric() or dtype == pl.Boolean if is_polars else dtype.kind in "biuf")
    ]
    if other:
        raise InputError(
            f"The {what} has columns that are not numbers: {listed(other)}. Drop them, or call "
            "cluster(DecisionTable.from_frame(frame), c)."
        )
    single = all(str(dtype).lower() == "float32" for dtype in frame.dtypes)
    cells: Floats
    if is_polars:
        cells = frame.cast(pl.Float32 if single else pl.Float64).to_numpy()
    else:
        cells = frame.to_numpy(dtype=np.float32 if single else np.float64, na_value=np.nan)
    return cells


def _array_cells(data: Data, what: str) -> Floats:
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(np.float64), np.nan)
    try:
        cells = np.asarray(data)
        if cells.dtype.kind not in "biufO":
            raise TypeError(f"its cells are of type {cells.dtype.name}")
        return cells if cells.dtype == np.float32 else cells.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"The {what} must be rows of numbers or of (mu, nu) pairs, all of one length, with "
            f"NaN for a blank ({error})."
        ) from None


def _laid_out(
    cells: Floats,
    what: str,
    items: pl.Series | None = None,
    criteria: tuple[str, ...] | None = None,
) -> Features:
    if cells.ndim == 1:
        cells = cells[:, None]
    if cells.size == 0 or not (cells.ndim == 2 or cells.shape[2:] == (2,)):
        raise InputError(
            f"The {what} must be items x criteria, or items x criteria x 2 for IF numbers, with "
            f"at least one of each; its shape is {cells.shape}."
        )
    if cells.shape[1] > MAX_CRITERIA:
        raise InputError(f"The {what} has {cells.shape[1]:,} columns; the limit is 10,000.")
    if cells.ndim == 2:
        return Features(
            seal(cells.view()), Layout.uniform("number", cells.shape[1]), items, criteria
        )
    cells = _checked_pairs(cells)
    layout = Layout.uniform("pair", cells.shape[1])
    return Features(seal(cells.reshape(len(cells), -1)), layout, items, criteria)


def _checked_pairs(cells: Floats) -> Floats:
    blank = np.isnan(cells).all(axis=2, keepdims=True)
    # The algebra names the position of an invalid pair; a blank stands in as <0, 0> for that.
    filled = np.where(blank, 0, cells)
    IFMatrix(filled[..., 0], filled[..., 1])
    return cells.view()
