"""Fuzzy and IF matrices, which are relations between their rows and their columns."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Generic, Self, TypeVar, overload

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.algebra.axes import Axis, Names, as_names, order_of, place, position
from ifsclust.algebra.base import (
    FuzzyElements,
    Graded,
    Grades,
    IFElements,
    check_same_kind,
    cut,
    pairs,
)
from ifsclust.algebra.closure import close
from ifsclust.algebra.composition import compose
from ifsclust.algebra.display import from_frame, to_frame, to_text
from ifsclust.algebra.number import IFN
from ifsclust.algebra.sets import FuzzySet, IFSet
from ifsclust.algebra.validation import as_floats, checked_grades, checked_pairs
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats, Ints, Tabular

S = TypeVar("S", FuzzySet, IFSet)
E = TypeVar("E", float, IFN)
Labels = Iterable[str] | None


class Relation(Graded, Tabular, Generic[S, E]):
    """A fuzzy or IF relation, whose rows are sets of type S and whose cells are of type E."""

    __slots__ = ()
    rows: Names
    columns: Names
    _SET: type[S]

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        """The reverse of `to_frame`. A first column of text names the rows."""
        return cls._build(*from_frame(frame, len(cls._SET._FIELDS)))

    def to_frame(self) -> pl.DataFrame:
        """The row names, if any, then each column: as NAME_mu and NAME_nu in an IF matrix."""
        return to_frame(self._grades, self.rows, self.columns)

    @property
    def shape(self) -> tuple[int, int]:
        height, width = self._grades[0].shape
        return height, width

    @property
    def T(self) -> Self:
        """The transpose, which is the inverse relation."""
        return self._build(tuple(part.T for part in self._grades), self._axes[::-1])

    def row(self, key: str | int) -> S:
        """One row, by name or position from 0, as a set over the columns."""
        at = position(key, self.rows, self.shape[0], "row")
        return self._SET._build(tuple(part[at] for part in self._grades), (self.columns,))

    def column(self, key: str | int) -> S:
        """One column, by name or position from 0, as a set over the rows."""
        at = position(key, self.columns, self.shape[1], "column")
        return self._SET._build(tuple(part[:, at] for part in self._grades), (self.rows,))

    def compose(self, other: Self, norm: str = "min", *, threads: int | None = None) -> Self:
        """`r @ s`: n x m with m x p gives n x p, by max-min, or by max-product if `norm="product"`.

        The columns of the first are matched by name to the rows of the second.
        """
        check_same_kind(self, other)
        if self.shape[1] != other.shape[0]:
            raise InputError(
                f"Cannot compose {self._size} with {other._size}: the first has "
                f"{self.shape[1]:,} columns, so the second needs as many rows."
            )
        order = order_of(self.columns, other.rows, "The first's columns and the second's rows")
        right = tuple(part[order] for part in other._grades)
        return self._build(compose(self._grades, right, norm, threads), (self.rows, other.columns))

    def power(self, k: int, norm: str = "min", *, threads: int | None = None) -> Self:
        """`r ** k`: a square matrix composed with itself k times. The power 0 is the identity."""
        if not isinstance(k, int | np.integer) or k < 0:
            raise InputError(
                f"A matrix power composes, so it needs a whole number, at least 0; got {k!r}. "
                "To raise each element, use elementwise_power."
            )
        square, axes = self._square("A power")
        result = square if k else pairs((np.eye(self.shape[0]),))[: len(square)]
        for bit in f"{k:b}"[1:]:
            result = compose(result, result, norm, threads)
            if bit == "1":
                result = compose(result, square, norm, threads)
        return self._build(result, axes)

    def transitive_closure(self, *, threads: int | None = None) -> Self:
        """The least max-min transitive relation that includes this one. O(n^2) if symmetric."""
        square, axes = self._square("A closure")
        return self._build(close(square, threads), axes)

    def is_reflexive(self) -> bool:
        """Whether each element is fully related to itself."""
        return bool((self._square("Reflexivity")[0][0].diagonal() == 1).all())

    def is_symmetric(self) -> bool:
        """Whether the matrix equals its transpose."""
        return all(np.array_equal(part, part.T) for part in self._square("Symmetry")[0])

    def is_transitive(self) -> bool:
        """Whether r @ r <= r."""
        square = self._build(*self._square("Transitivity"))
        return square @ square <= square

    def is_equivalence(self) -> bool:
        """Whether the relation is reflexive, symmetric and transitive."""
        return self.is_reflexive() and self.is_symmetric() and self.transitive_closure() <= self

    def equivalence_classes(self, alpha: float) -> list[list[Any]]:
        """The classes of the cut at alpha, in order of first member: names, or else positions."""
        square, axes = self._square("A partition into classes")
        related = cut(square, alpha, None, strong=False)
        first = related.argmax(axis=1)
        if not np.array_equal(related, first[:, None] == first):
            raise InputError(
                f"The cut at {alpha} is no equivalence relation. "
                "Take the transitive_closure() of a reflexive, symmetric matrix first."
            )
        names = axes[0] or axes[1] or range(len(first))
        classes: dict[int, list[Any]] = {}
        for name, leader in zip(names, first.tolist(), strict=True):
            classes.setdefault(leader, []).append(name)
        return list(classes.values())

    @overload
    def __matmul__(self, other: Self) -> Self: ...
    @overload
    def __matmul__(self, other: S) -> S: ...
    def __matmul__(self, other: Any) -> Any:
        return other @ self.T if isinstance(other, self._SET) else self.compose(other)

    def __rmatmul__(self, other: S) -> S:
        """The image of a set over the rows: a set over the columns."""
        if not isinstance(other, self._SET):
            raise InputError(f"Cannot compose {type(other).__name__} with {type(self).__name__}.")
        names = as_names(other.universe, len(other), "The universe")
        line = self._build(tuple(part[None] for part in other._grades), (None, names))
        return line.compose(self).row(0)

    def __pow__(self, k: int) -> Self:
        return self.power(k)

    @overload
    def __getitem__(self, key: tuple[str | int, str | int]) -> E: ...
    @overload
    def __getitem__(self, key: slice | list[int] | Ints | Bools) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        """`matrix[row, column]` is a cell; `matrix[positions]` picks rows, as in NumPy."""
        if isinstance(key, tuple) and len(key) == 2:
            if key[1] is not Ellipsis:
                at = tuple(map(position, key, self._axes, self.shape, ("row", "column")))
                cell = [float(part[at]) for part in self._grades]
                return IFN(*cell) if len(cell) == 2 else cell[0]
            key = key[0]
        if not isinstance(key, slice | list | np.ndarray):
            raise InputError("Index a matrix as matrix[row, column], or call .row() or .column().")
        try:
            picks = np.arange(self.shape[0])[key]
        except IndexError as error:
            raise InputError(f"Pick rows by their positions from 0: {error}.") from None
        rows = self.rows and tuple(self.rows[at] for at in picks)
        return self._build(tuple(part[picks] for part in self._grades), (rows, self.columns))

    def __repr__(self) -> str:
        return to_text(type(self).__name__, self._grades, self.rows, self.columns)

    @property
    def _axes(self) -> tuple[Axis, ...]:
        return self.rows, self.columns

    @property
    def _size(self) -> str:
        return " x ".join(map(str, self.shape))

    def _square(self, what: str) -> tuple[Grades, tuple[Axis, ...]]:
        """The relation on one universe, with its columns in the order of its rows."""
        if self.shape[0] != self.shape[1]:
            raise InputError(f"{what} needs a square matrix, but this one is {self._size}.")
        order = order_of(
            self.rows, self.columns, f"{what} needs one universe. The rows and columns"
        )
        columns = self.columns and (self.rows or self.columns)
        return tuple(part[:, order] for part in self._grades), (self.rows, columns)


@attrs.frozen(eq=False, init=False, repr=False)
class FuzzyMatrix(Relation[FuzzySet, float], FuzzyElements):
    """An n x m matrix of grades in [0, 1]. Named rows and columns align by name.

    `| & ~ <=` are union, intersection, complement and inclusion; `@` is max-min composition,
    and `** k` composes k times.
    """

    values: Floats
    rows: Names
    columns: Names
    _SET = FuzzySet

    def __init__(self, values: ArrayLike, rows: Labels = None, columns: Labels = None) -> None:
        grades = as_floats(values, "A matrix", 2)
        axes = _named(grades, rows, columns)
        self.__attrs_init__(checked_grades(grades, partial(place, axes)), *axes)

    def cut(self, alpha: float, *, strong: bool = False) -> Bools:
        """n x m Booleans: where the grade is at least alpha, or if `strong` above it."""
        return cut(self._grades, alpha, None, strong)

    def to_if(self, *, sugeno: float | None = None, yager: float | None = None) -> "IFMatrix":
        """Add nu: 1 - mu, or Sugeno's (1 - mu) / (1 + L mu), or Yager's (1 - mu^a)^(1/a)."""
        return IFMatrix._build(self._with_nu(sugeno, yager), self._axes)

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        return cls(grades[0], *axes)


@attrs.frozen(eq=False, init=False, repr=False)
class IFMatrix(Relation[IFSet, IFN], IFElements):
    """An n x s matrix of IF numbers, from two n x s arrays. Named rows and columns align by name.

    `| & ~ <= @ **` are those of a FuzzyMatrix, with min-max on nu. `p + q`, `p * q`, `k * p` and
    `elementwise_power` act on each element as on an IFN.
    """

    mu: Floats
    nu: Floats
    rows: Names
    columns: Names
    _SET = IFSet

    def __init__(
        self, mu: ArrayLike, nu: ArrayLike, rows: Labels = None, columns: Labels = None
    ) -> None:
        mu, nu = as_floats(mu, "mu", 2), as_floats(nu, "nu", 2)
        if mu.shape != nu.shape:
            raise InputError(f"mu has the shape {mu.shape} and nu {nu.shape}. They must be equal.")
        axes = _named(mu, rows, columns)
        self.__attrs_init__(*checked_pairs(mu, nu, partial(place, axes)), *axes)

    @classmethod
    def from_pairs(cls, pairs: Any, rows: Labels = None, columns: Labels = None) -> Self:
        """From rows of pairs or IFNs, or the n x s x 2 array that `np.asarray(matrix)` gives."""
        cells = as_floats(pairs, "The pairs")
        if cells.ndim != 3 or cells.shape[2] != 2:
            raise InputError(f"Give rows of pairs (mu, nu): n x s x 2, not {cells.shape}.")
        return cls(cells[..., 0], cells[..., 1], rows, columns)

    def cut(self, alpha: float, beta: float | None = None, *, strong: bool = False) -> Bools:
        """n x s Booleans: where mu >= alpha and, if given, nu <= beta. `strong` is strict."""
        return cut(self._grades, alpha, beta, strong)

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        return cls(grades[0], grades[1], *axes)


def check_matrix(matrix: object, needed_by: str) -> None:
    if not isinstance(matrix, IFMatrix | FuzzyMatrix):
        raise InputError(
            f"{needed_by} needs an IFMatrix or a FuzzyMatrix, not {type(matrix).__name__}."
        )


def _named(grades: Floats, rows: Labels, columns: Labels) -> tuple[Names, Names]:
    return as_names(rows, grades.shape[0], "rows"), as_names(columns, grades.shape[1], "columns")
