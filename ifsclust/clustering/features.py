"""What users hand to an array function, as one matrix and a layout of its columns."""

import math
import os
from collections.abc import Sequence
from typing import Any, Literal, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import FuzzyMatrix
from ifsclust.algebra.axes import Names
from ifsclust.algebra.graded import Graded
from ifsclust.algebra.matrix import Matrix
from ifsclust.algebra.validation import checked_pairs, invalid_pairs
from ifsclust.clustering.engine.dask_rows import in_whole_rows, is_lazy, rows_of
from ifsclust.clustering.engine.numpy_pass import block_rows
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.pairwise.precomputed import (
    checked_distances,
    is_precomputed,
    refuse_distance_matrix,
)
from ifsclust.errors import InputError, listed
from ifsclust.system.memory import require_memory
from ifsclust.values import Bools, Floats, Ints, Value, seal

Form = Literal["number", "pair", "levels"]
# Lists, arrays, data frames and the algebra's matrices: they share no static type.
Data = Any

MAX_CRITERIA = 10_000


@attrs.frozen
class Layout:
    """Which columns of a matrix make up each of s criteria.

    A criterion has one or more components, which share its weight equally. Those of a "number"
    are columns (three for a triangular number), and those of a "pair" are (mu, nu) pairs of
    columns (two for an interval-valued IF number). "levels" is one category, one-hot.
    If the data was a matrix of the algebra, `example` is its first row, to show its kind.
    """

    forms: tuple[Form, ...]
    widths: tuple[int, ...]
    example: Matrix[Any, Any] | None = attrs.field(default=None, eq=False, repr=False)

    @classmethod
    def uniform(cls, form: Form, count: int) -> Self:
        return cls((form,) * count, (2 if form == "pair" else 1,) * count)

    @property
    def starts(self) -> Ints:
        """(s,) the first column of each criterion."""
        return np.cumsum((0, *self.widths[:-1]))

    @property
    def owners(self) -> Ints:
        """(k,) the criterion of each column."""
        return np.repeat(np.arange(len(self.widths)), self.widths)

    @property
    def mu_columns(self) -> Ints:
        """The column of every mu. Its nu is in the next."""
        return np.flatnonzero(self.has_form("pair"))[::2]

    @property
    def component_shares(self) -> Floats:
        """(k,) the share of its criterion's weight that each column's component has.

        A level has half, since two categories differ in two columns.
        """
        widths = self.per_column(self.widths)
        columns_per_component = np.where(self.has_form("pair"), 2, 1)
        return np.where(self.has_form("levels"), 0.5, columns_per_component / widths)

    def has_form(self, form: Form) -> Bools:
        """(k,) whether each column belongs to a criterion of this form."""
        return np.repeat([own == form for own in self.forms], self.widths)

    def per_column(self, per_criterion: Floats | Sequence[float]) -> Floats:
        return np.repeat(np.asarray(per_criterion, dtype=np.float64), self.widths)

    def per_criterion(self, per_column: Floats) -> Floats:
        """(..., k) values, summed within each criterion to (..., s)."""
        return np.add.reduceat(per_column, self.starts, axis=-1)

    def is_all(self, form: Form) -> bool:
        return set(self.forms) == {form}

    def as_matrix(self, values: Floats, rows: Names, columns: Names) -> Matrix[Any, Any]:
        """(n, k) values as a matrix of the kind of `example`."""
        assert self.example is not None
        parts = np.moveaxis(values.reshape(len(values), len(self.widths), -1), 2, 0)
        if isinstance(self.example, Graded):
            pairs = list(zip(parts[::2], parts[1::2], strict=True))
            return self.example._like(self.example._from_pairs(pairs), (rows, columns))
        # Sort the parts, since rounding may have swapped two equal ends.
        return self.example._like(np.sort(parts, axis=0), (rows, columns))


def _with_known_chunks(values: Floats) -> Floats:
    return in_whole_rows(values) if is_lazy(values) else values


@attrs.frozen(eq=False)
class Features(Value):
    """Items as rows of numbers. It borrows `values`, which nothing here writes to.

    Attributes:
        values: (n, k) float32 or float64, NaN where blank; a NumPy or a Dask array.
        layout: Which columns make up each criterion.
        items: The rows' names, if they have any.
        criteria: The criteria's names, if they have any.
        distances: (n, n) between the items, if the user gave them. `values` are then not used
            to find the groups.
    """

    values: Floats = attrs.field(converter=_with_known_chunks)
    layout: Layout
    items: pl.Series | None = None
    criteria: tuple[str, ...] | None = None
    distances: Floats | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> Self:
        items = None if self.items is None else self.items.gather(rows)
        distances = None if self.distances is None else self.distances[np.ix_(rows, rows)]
        return attrs.evolve(self, values=self.values[rows], items=items, distances=distances)

    def in_order_of_items(self) -> Self:
        """Put the columns in the order of the rows, if each is named for an item."""
        if self.items is None or self.criteria is None or len(self) != len(set(self.criteria)):
            return self
        return self.by_name(tuple(self.items)) if set(self.items) == set(self.criteria) else self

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
    """Accept n numbers, n x s numbers, n x s x 2 IF pairs, a data frame or any fuzzy matrix.

    A Dask array stays one. Other values are read-only if they are the user's own, and writable
    if they are a copy made here.
    """
    if isinstance(data, Features):
        return data
    if isinstance(data, Matrix):
        return _of_matrix(data, what)
    if is_lazy(data):
        return _laid_out(_lazy_cells(data, what), what)
    if isinstance(data, str | os.PathLike):
        raise InputError(
            f"The {what} must be numbers, not the file name {str(data)!r}. "
            f"For a file, call cluster(read_table({str(data)!r}), c)."
        )
    # Look at the type, since a pandas frame has an attribute for each of its column names.
    kind = type(data)
    if hasattr(kind, "criteria"):
        raise InputError(f"The {what} is a table: call cluster(table, c, method=...) for it.")
    if hasattr(kind, "to_dask_array"):
        raise InputError(f"The {what} is a Dask data frame: pass its .to_dask_array().")
    if isinstance(data, pl.LazyFrame):
        raise InputError(f"The {what} is a lazy frame: pass its .collect().")
    if hasattr(kind, "toarray"):
        raise InputError(f"The {what} is a sparse matrix: pass its .toarray().")
    data = as_frame_or_array(data)
    if _is_frame(data):
        return _laid_out(_frame_cells(data, what), what, _index(data), column_names(data))
    return _laid_out(_array_cells(data, what), what)


def _of_matrix(matrix: Matrix[Any, Any], what: str) -> Features:
    """A graded cell becomes its equivalent IF pairs, and an amount becomes its parts."""
    items = None if matrix.rows is None else pl.Series(matrix.rows, dtype=pl.String)
    if isinstance(matrix, FuzzyMatrix):
        return _laid_out(seal(matrix.values.view()), what, items, matrix.columns)
    form: Form = "number"
    parts, (count, width) = matrix._parts, matrix.shape
    if isinstance(matrix, Graded):
        form, parts = "pair", tuple(grades for pair in matrix._pairs for grades in pair)
    layout = Layout((form,) * width, (len(parts),) * width, matrix[:1])
    values = np.stack(parts, axis=2).reshape(count, -1)
    return _within_limit(Features(values, layout, items, matrix.columns), what)


def items_for(data: Data, distance: object) -> Features:
    """As `as_features`, but if `distance` is "precomputed" the data holds the distances."""
    if not is_precomputed(distance):
        return as_features(data)
    features = as_features(data, "matrix of distances")
    if features.distances is not None:
        return features
    features = features.in_order_of_items()
    names = features.criteria if features.items is None else tuple(features.items)
    return attrs.evolve(features, distances=checked_distances(features.values, names))


def as_frame_or_array(data: Data) -> Data:
    """An Arrow table as a polars frame without pandas' index, and masked cells as NaN."""
    if isinstance(data, np.ma.MaskedArray):
        return _unmasked(data)
    if hasattr(type(data), "column_names") and hasattr(data, "schema"):
        index = (data.schema.pandas_metadata or {}).get("index_columns", ())
        return pl.from_arrow(data.select([x for x in data.column_names if x not in index]))
    return data


def column_names(data: Data) -> tuple[str, ...] | None:
    """The column names of a frame or a fuzzy matrix; None if a frame repeats a name."""
    if isinstance(data, Matrix):
        return data.columns
    names = tuple(map(str, data.columns)) if _is_frame(data) else ()
    return names if names and len(set(names)) == len(names) else None


def _is_frame(data: Data) -> bool:
    return hasattr(type(data), "dtypes") and hasattr(type(data), "columns")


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
    require_room(frame.shape, 4 if single else 8, what)
    if is_polars:
        floats = frame.cast(pl.Float32 if single else pl.Float64)
        return np.asarray(floats.to_numpy(order="c", writable=True))
    cells = frame.to_numpy(dtype=np.float32 if single else np.float64, na_value=np.nan)
    return seal(np.asarray(cells).view())


def require_room(shape: tuple[int, ...], cell_bytes: int, what: str) -> None:
    """Refuse data if one copy of it, and a label for each row, cannot fit in memory."""
    require_memory(math.prod(shape) * cell_bytes + 8 * shape[0], f"Working on the {what}")


def _lazy_cells(data: Data, what: str) -> Floats:
    if data.dtype.kind not in "biuf":
        raise InputError(f"The {what} must be numbers, but its cells are of type {data.dtype}.")
    array = in_whole_rows(data)
    if isinstance(array._meta, np.ma.MaskedArray):
        array = array.map_blocks(_unmasked, meta=np.empty((0,) * array.ndim))
    cells: Floats = array if array.dtype == np.float32 else array.astype(np.float64)
    return cells


def _unmasked(data: Data) -> Floats:
    return np.asarray(np.ma.filled(data.astype(np.float64), np.nan))


def _array_cells(data: Data, what: str) -> Floats:
    if isinstance(data, np.ndarray) and data.ndim:
        require_room(data.shape, 4 if data.dtype == np.float32 else 8, what)
    try:
        cells = np.asarray(data)
        if cells.dtype.kind not in "biufO":
            raise TypeError(f"its cells are of type {cells.dtype.name}")
        if cells.dtype in (np.float32, np.float64):
            return seal(cells.view())
        return cells.astype(np.float64, order="C")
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
    layout = Layout.uniform("number" if cells.ndim == 2 else "pair", cells.shape[1])
    if cells.ndim == 2:
        features = _within_limit(Features(cells, layout, items, criteria), what)
        if what == "data":
            refuse_distance_matrix(features.in_order_of_items().values)
        return features
    features = _within_limit(Features(_side_by_side(cells), layout, items, criteria), what)
    rows_of(features.values).fold(_check_pairs, lambda *_: None, block_rows(2 * cells.shape[1]))
    return features


def _within_limit(features: Features, what: str) -> Features:
    if (count := len(features.layout.forms)) > MAX_CRITERIA:
        raise InputError(f"The {what} has {count:,} columns; the limit is 10,000.")
    return features


def _side_by_side(cells: Data) -> Floats:
    """(n, s, 2) pairs as (n, 2s)."""
    width = 2 * cells.shape[1]
    if not is_lazy(cells):
        return np.asarray(cells).reshape(-1, width)
    values: Floats = cells.map_blocks(
        np.reshape, (-1, width), chunks=(cells.chunks[0], (width,)), drop_axis=2, dtype=cells.dtype
    )
    return values


def _check_pairs(part: MemoryRows, start: int) -> None:
    mu, nu = (part.points[:, half::2].astype(np.float64) for half in (0, 1))
    blank = np.isnan(mu)
    if invalid_pairs(mu, nu).any() or (blank != np.isnan(nu)).any():
        # `checked_pairs` raises the error. Blanks become <0, 0>, so that it does not blame them.
        blank &= np.isnan(nu)
        mu[blank] = nu[blank] = 0
        checked_pairs(mu, nu, lambda at: f" at row {start + at[0]}, column {at[1]}")
