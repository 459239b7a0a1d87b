"""A matrix of any kind of number: its names, its rows and columns, and its frame."""

from collections.abc import Iterable, Iterator
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
import polars as pl

from ifsclust.algebra.axes import Axis, Names, as_names, position
from ifsclust.algebra.base import Elements, Parts
from ifsclust.algebra.display import from_frame, suffixes, to_frame, to_text
from ifsclust.algebra.validation import as_floats
from ifsclust.errors import InputError
from ifsclust.values import Bools, Ints, Tabular

S = TypeVar("S")
E = TypeVar("E")
Labels = Iterable[str] | None
One = str | int
Several = slice | list[int] | list[str] | Ints | Bools


class Matrix(Elements, Tabular, Generic[S, E]):
    """An n x s matrix, whose rows and columns are sets of type S and whose cells are of type E."""

    __slots__ = ()
    rows: Names
    columns: Names
    _AXES = ("rows", "columns")

    @classmethod
    def from_frame(cls, frame: pl.DataFrame, **parameters: float) -> Self:
        """The reverse of `to_frame`. A first column of text names the rows."""
        parts, axes = from_frame(frame, suffixes(cls._PARTS))
        return cls._build(parts, axes, **parameters)

    def to_frame(self) -> pl.DataFrame:
        """The row names, if any, then each part of each column, as in NAME_mu and NAME_nu."""
        return to_frame(self._parts, suffixes(self._PARTS), self.rows, self.columns)

    @property
    def shape(self) -> tuple[int, int]:
        height, width = self._parts[0].shape
        return height, width

    @property
    def T(self) -> Self:
        """The transpose, which is the inverse relation."""
        return self._like((part.T for part in self._parts), self._axes[::-1])

    def row(self, key: One) -> S:
        """One row, by name or position from 0, as a set over the columns."""
        return self[key, :]

    def column(self, key: One) -> S:
        """One column, by name or position from 0, as a set over the rows."""
        return self[:, key]

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[S]:
        return map(self.row, range(len(self)))

    @overload
    def __getitem__(self, key: tuple[One, One]) -> E: ...
    @overload
    def __getitem__(self, key: int | tuple[One, Several] | tuple[Several, One]) -> S: ...
    @overload
    def __getitem__(self, key: Several | tuple[Several, Several]) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        """`matrix[rows, columns]`, each a name, a position, a slice, a list or a mask."""
        if isinstance(key, int | np.integer | slice | list | np.ndarray):
            key = key, slice(None)
        if not isinstance(key, tuple) or len(key) != 2:
            raise InputError("Index a matrix as matrix[row, column], or call .row() or .column().")
        (rows, row_names), (columns, column_names) = map(
            _picked, key, self._axes, self.shape, ("row", "column")
        )
        parts = tuple(part[rows][..., columns] for part in self._parts)
        return self._reduced(parts, row_names + column_names)

    def __format__(self, spec: str) -> str:
        settings = "".join(f", {name}={value:g}" for name, value in self._parameters.items())
        table = to_text(lambda *at: self._text(at, spec or ".4g"), self.shape, *self._axes)
        return f"{type(self).__name__} {self.shape[0]:,} x {self.shape[1]:,}{settings}\n{table}"

    def __repr__(self) -> str:
        return format(self)

    @classmethod
    def _from_cells(cls, cells: Any, rows: Labels, columns: Labels, **parameters: float) -> Self:
        parts = cls._split(cells, 2, "A matrix", **parameters)
        return cls._build(parts, (rows, columns), **parameters)

    @classmethod
    def _named(cls, axes: tuple[Any, ...], shape: tuple[int, ...]) -> tuple[Axis, ...]:
        return tuple(map(as_names, axes, shape, cls._AXES))


def require_matrix(matrix: object, needed_by: str) -> None:
    if not isinstance(matrix, Matrix):
        raise InputError(
            f"{needed_by} needs a matrix, such as an IFMatrix or a FuzzyMatrix, "
            f"not {type(matrix).__name__}."
        )


def mu_and_nu(mu: Any, nu: Any, ndim: int | None = 2) -> Parts:
    mu, nu = as_floats(mu, "mu", ndim), as_floats(nu, "nu", ndim)
    if mu.shape != nu.shape:
        raise InputError(f"mu has the shape {mu.shape} and nu {nu.shape}. They must be equal.")
    return mu, nu


def _picked(key: Any, names: Names, count: int, what: str) -> tuple[Any, tuple[Axis, ...]]:
    """A NumPy index along one axis, and the names of what it picks.

    The names come in a tuple of one axis, which is empty if a single row or column is picked.
    """
    if key is Ellipsis:
        key = slice(None)
    if not isinstance(key, slice | list | np.ndarray):
        return position(key, names, count, what), ()
    if not isinstance(key, slice) and any(isinstance(each, str) for each in key[:1]):
        key = [position(each, names, count, what) for each in key]
    try:
        if isinstance(key, slice):
            range(count)[key]
            return key, (names and names[key],)
        picks = np.arange(count)[key]
    except (IndexError, TypeError) as error:
        raise InputError(f"Pick {what}s by their positions from 0: {error}.") from None
    if picks.ndim != 1:
        raise InputError(f"Pick {what}s by a flat list, not one of the shape {picks.shape}.")
    return picks, (names and tuple(names[at] for at in picks),)
