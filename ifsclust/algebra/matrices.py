"""Fuzzy and IF matrices: relations between rows and columns, with optional names."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Self, overload

import attrs
from numpy.typing import ArrayLike

from ifsclust.algebra.elements import FuzzyElements, IFElements, cut
from ifsclust.algebra.graded import Grades
from ifsclust.algebra.grades import as_floats, checked_grades, checked_pairs
from ifsclust.algebra.names import Axis, Names, as_names, place
from ifsclust.algebra.number import IFN
from ifsclust.algebra.relation import Relation
from ifsclust.algebra.sets import FuzzySet, IFSet
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats, Ints

Labels = Iterable[str] | None
Picks = slice | list[int] | Ints | Bools


@attrs.frozen(eq=False, init=False, repr=False)
class FuzzyMatrix(Relation[FuzzySet], FuzzyElements):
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

    @overload
    def __getitem__(self, key: tuple[str | int, str | int]) -> float: ...
    @overload
    def __getitem__(self, key: Picks) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        if (rows := self._rows_at(key)) is not None:
            return rows
        return float(self.values[self._cell(key)])

    @property
    def _grades(self) -> Grades:
        return (self.values,)

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        return cls(grades[0], *axes)


@attrs.frozen(eq=False, init=False, repr=False)
class IFMatrix(Relation[IFSet], IFElements):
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

    @overload
    def __getitem__(self, key: tuple[str | int, str | int]) -> IFN: ...
    @overload
    def __getitem__(self, key: Picks) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        if (rows := self._rows_at(key)) is not None:
            return rows
        cell = self._cell(key)
        return IFN(self.mu[cell], self.nu[cell])

    @property
    def _grades(self) -> Grades:
        return self.mu, self.nu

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
