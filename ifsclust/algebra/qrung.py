"""q-rung orthopairs (Yager 2017): Pythagorean for q = 2, and Fermatean for q = 3.

A pair (mu, nu) with mu^q + nu^q <= 1 is the IF number <mu^q, nu^q>, and has its algebra.
"""

from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.axes import Element, Names
from ifsclust.algebra.base import Parts, X
from ifsclust.algebra.graded import Intuitionistic, Pair
from ifsclust.algebra.matrices import IFMatrix
from ifsclust.algebra.matrix import Labels, Matrix, mu_and_nu
from ifsclust.algebra.number import IFN, Single
from ifsclust.algebra.sets import Cells, IFSet, NamedSet, Universe
from ifsclust.algebra.validation import (
    Place,
    checked_grades,
    first_of,
    hesitancy,
    invalid_pairs,
    parameter,
    settled,
)
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats


def rung(q: object) -> float:
    return parameter("q", q, "at least 1", lambda x: x >= 1)


def invalid_rungs(mu: Floats, nu: Floats, q: float) -> Bools:
    """True where (mu, nu) is no pair of rung q, rounding aside. NaN, a blank, is not invalid."""
    with np.errstate(invalid="ignore", over="ignore"):
        return (mu < 0) | (nu < 0) | invalid_pairs(mu**q, nu**q)


def raised(mu: Floats, nu: Floats, q: float) -> Pair:
    """The IF numbers that pairs of rung q stand for."""
    return settled(mu**q, nu**q)


class Orthopairs(Intuitionistic[X]):
    __slots__ = ()
    q: float
    _TEXT = "({}, {})"

    @property
    def pi(self) -> X:
        """The hesitancy, (1 - mu^q - nu^q)^(1/q)."""
        return self._figure(hesitancy(*self._pairs[0]) ** (1 / self.q))

    @property
    def _parameters(self) -> dict[str, float]:
        return {"q": self.q}

    def _to_pairs(self, parts: Parts) -> list[Pair]:
        return [raised(parts[0], parts[1], self.q)]

    def _from_pairs(self, found: list[Pair]) -> Parts:
        return tuple(part ** (1 / self.q) for part in found[0])

    def _exceeds(self, parts: Parts) -> Bools:
        return invalid_rungs(parts[0], parts[1], self.q)

    @classmethod
    def _checked(cls, parts: Parts, place: Place, **parameters: float) -> Parts:
        q = rung(parameters.get("q"))
        mu, nu = checked_grades(parts[0], place, "mu"), checked_grades(parts[1], place, "nu")
        if (invalid := invalid_rungs(mu, nu, q)).any():
            at, others = first_of(invalid)
            raise InputError(
                f"({mu[at]}, {nu[at]}){place(at)} is no pair of rung {q:g}: mu^{q:g} + nu^{q:g} "
                f"is {mu[at] ** q + nu[at] ** q:.9g}, and must be at most 1.{others}"
            )
        return mu, nu


@attrs.frozen(eq=False, init=False, repr=False)
class QRung(Single, Orthopairs[float]):
    """A pair with mu^q + nu^q <= 1. It has an IFN's operators, with pairs of the same q."""

    mu: float
    nu: float
    q: float

    def __init__(self, mu: float, nu: float, q: float) -> None:
        self._read(mu, nu, q=rung(q))

    def to_if(self) -> IFN:
        """<mu^q, nu^q>."""
        return IFN._build(self._pairs[0], ())


@attrs.frozen(eq=False, init=False, repr=False)
class QRungSet(NamedSet[QRung], Orthopairs[Floats]):
    """A pair of rung q for each element of a universe, given as for an IFSet."""

    universe: tuple[Element, ...]
    mu: Floats
    nu: Floats
    q: float
    _LOWER = QRung

    def __init__(self, pairs: Cells, q: float, universe: Universe = None) -> None:
        self._read(pairs, universe, q=rung(q))

    def to_if(self) -> IFSet:
        """<mu^q, nu^q> of each element."""
        return IFSet._build(self._pairs[0], self._axes)


@attrs.frozen(eq=False, init=False, repr=False)
class QRungMatrix(Matrix[QRungSet, QRung], Orthopairs[Floats]):
    """An n x s matrix of pairs of rung q, from two n x s arrays."""

    mu: Floats
    nu: Floats
    q: float
    rows: Names
    columns: Names
    _LOWER = QRungSet

    def __init__(
        self, mu: ArrayLike, nu: ArrayLike, q: float, rows: Labels = None, columns: Labels = None
    ) -> None:
        self._fill(mu_and_nu(mu, nu), (rows, columns), q=rung(q))

    @classmethod
    def from_pairs(cls, pairs: Any, q: float, rows: Labels = None, columns: Labels = None) -> Self:
        """From rows of pairs or QRungs, or the n x s x 2 array that `np.asarray(matrix)` gives."""
        return cls._from_cells(pairs, rows, columns, q=rung(q))

    def to_if(self) -> IFMatrix:
        """<mu^q, nu^q> of each element."""
        return IFMatrix._build(self._pairs[0], self._axes)
