"""Fuzzy and IF matrices, which are relations between their rows and their columns."""

from typing import Any, Self, TypeVar, overload

import attrs
import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.axes import Axis, Names, as_names, order_of
from ifsclust.algebra.base import Parts, check_same_kind
from ifsclust.algebra.closure import close
from ifsclust.algebra.composition import compose
from ifsclust.algebra.graded import FuzzyElements, Graded, Intuitionistic, cut, pairs
from ifsclust.algebra.matrix import E, Labels, Matrix, mu_and_nu
from ifsclust.algebra.number import IFN
from ifsclust.algebra.sets import FuzzySet, IFSet
from ifsclust.algebra.validation import as_floats
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats

S = TypeVar("S", FuzzySet, IFSet)


class Relation(Matrix[S, E], Graded):
    """A fuzzy or IF relation, whose rows are sets of type S and whose cells are of type E."""

    __slots__ = ()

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
        right = tuple(part[order] for part in other._parts)
        return self._build(compose(self._parts, right, norm, threads), (self.rows, other.columns))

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
        is_set = type(other) is self._LOWER
        return other @ self.T if is_set else self.compose(other)

    def __rmatmul__(self, other: S) -> S:
        """The image of a set over the rows: a set over the columns."""
        if type(other) is not self._LOWER:
            raise InputError(f"Cannot compose {type(other).__name__} with {type(self).__name__}.")
        names = as_names(other.universe, len(other), "The universe")
        line = self._build(tuple(part[None] for part in other._parts), (None, names))
        return line.compose(self).row(0)

    def __pow__(self, k: int) -> Self:
        return self.power(k)

    @property
    def _size(self) -> str:
        return " x ".join(map(str, self.shape))

    def _square(self, what: str) -> tuple[Parts, tuple[Axis, ...]]:
        """The relation on one universe, with its columns in the order of its rows."""
        if self.shape[0] != self.shape[1]:
            raise InputError(f"{what} needs a square matrix, but this one is {self._size}.")
        order = order_of(
            self.rows, self.columns, f"{what} needs one universe. The rows and columns"
        )
        columns = self.columns and (self.rows or self.columns)
        return tuple(part[:, order] for part in self._parts), (self.rows, columns)


@attrs.frozen(eq=False, init=False, repr=False)
class FuzzyMatrix(Relation[FuzzySet, float], FuzzyElements):
    """An n x m matrix of grades in [0, 1]. Named rows and columns align by name.

    `| & ~ <=` are union, intersection, complement and inclusion; `@` is max-min composition,
    and `** k` composes k times.
    """

    values: Floats
    rows: Names
    columns: Names
    _LOWER = FuzzySet

    def __init__(self, values: ArrayLike, rows: Labels = None, columns: Labels = None) -> None:
        self._fill((as_floats(values, "A matrix", 2),), (rows, columns))

    def cut(self, alpha: float, *, strong: bool = False) -> Bools:
        """n x m Booleans: where the grade is at least alpha, or if `strong` above it."""
        return cut(self._parts, alpha, None, strong)

    def to_if(self, *, sugeno: float | None = None, yager: float | None = None) -> "IFMatrix":
        """Add nu: 1 - mu, or Sugeno's (1 - mu) / (1 + L mu), or Yager's (1 - mu^a)^(1/a)."""
        return IFMatrix._build(self._with_nu(sugeno, yager), self._axes)


@attrs.frozen(eq=False, init=False, repr=False)
class IFMatrix(Relation[IFSet, IFN], Intuitionistic[Floats]):
    """An n x s matrix of IF numbers, from two n x s arrays. Named rows and columns align by name.

    `| & ~ <= @ **` are those of a FuzzyMatrix, with min-max on nu. `p + q`, `p * q`, `k * p` and
    `elementwise_power` act on each element as on an IFN.
    """

    mu: Floats
    nu: Floats
    rows: Names
    columns: Names
    _LOWER = IFSet

    def __init__(
        self, mu: ArrayLike, nu: ArrayLike, rows: Labels = None, columns: Labels = None
    ) -> None:
        self._fill(mu_and_nu(mu, nu), (rows, columns))

    @classmethod
    def from_pairs(cls, pairs: Any, rows: Labels = None, columns: Labels = None) -> Self:
        """From rows of pairs or IFNs, or the n x s x 2 array that `np.asarray(matrix)` gives."""
        return cls._from_cells(pairs, rows, columns)

    def cut(self, alpha: float, beta: float | None = None, *, strong: bool = False) -> Bools:
        """n x s Booleans: where mu >= alpha and, if given, nu <= beta. `strong` is strict."""
        return cut(self._parts, alpha, beta, strong)
