"""Two generalizations of IF numbers, which both take their algebra from IF numbers.

An interval-valued IF number ([a, b], [c, d]) has b + d <= 1 (Atanassov and Gargov 1989). It stands
for the two IF numbers <a, c> and <b, d>.

A q-rung orthopair (mu, nu) has mu^q + nu^q <= 1 (Yager 2017), and is Pythagorean for q = 2 and
Fermatean for q = 3. It stands for the IF number <mu^q, nu^q>.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import attrs
import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.axes import Element, Names
from ifsclust.algebra.base import Parts, X
from ifsclust.algebra.entropy import Entropy, entropy_formula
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

PARTS = ("mu_low", "mu_high", "nu_low", "nu_high")
RULE = "each interval must rise, and the two high ends must add up to at most 1"


def invalid_intervals(a: Floats, b: Floats, c: Floats, d: Floats) -> Bools:
    """True where ([a, b], [c, d]) breaks the `RULE`, rounding aside. NaN is not invalid."""
    return (a > b) | (c > d) | invalid_pairs(a, c) | invalid_pairs(b, d)


def joined(low: Pair, high: Pair) -> Parts:
    """a, b, c and d from <a, c> and <b, d>, with a <= b and c <= d in spite of any rounding."""
    return np.minimum(low[0], high[0]), high[0], np.minimum(low[1], high[1]), high[1]


def for_entropy(a: Floats, b: Floats, c: Floats, d: Floats) -> Pair:
    """<larger grade, smaller grade>, each averaged over the two ends."""
    return (np.maximum(a, c) + np.maximum(b, d)) / 2, (np.minimum(a, c) + np.minimum(b, d)) / 2


class IntervalValued(Intuitionistic[X]):
    __slots__ = ()
    _PARTS, _CELL = PARTS, (2, 2)
    _TEXT, _TYPED = "([{}, {}], [{}, {}])", "pair of intervals ([a, b], [c, d])"

    @property
    def mu(self) -> Any:
        """The low and high ends of the membership, along a last axis."""
        return self._ends(*self._parts[:2])

    @property
    def nu(self) -> Any:
        """The ends of the non-membership."""
        return self._ends(*self._parts[2:])

    @property
    def pi(self) -> Any:
        """The ends of the hesitancy, [1 - b - d, 1 - a - c]."""
        low, high = self._pairs
        return self._ends(hesitancy(*high), hesitancy(*low))

    def entropies(self, formula: Entropy = "default") -> Floats:
        """The entropy of <larger grade, smaller grade>, each averaged over the two ends.

        With "szmidt-kacprzyk" this is the entropy of Wei, Wang and Zhang (2011).
        """
        return entropy_formula(formula)(*for_entropy(*self._parts))

    def _ends(self, low: Floats, high: Floats) -> Any:
        return np.stack([low, high], axis=-1) if self._AXES else (float(low), float(high))

    def _read_ends(self, mu: Any, nu: Any, axes: tuple[Any, ...]) -> None:
        mu, nu = mu_and_nu(mu, nu, None)
        if mu.shape[len(axes) :] != (2,):
            wanted = "n x s x 2" if axes else "[low, high]"
            raise InputError(f"Give mu and nu each as {wanted}, not in the shape {mu.shape}.")
        self._fill(tuple(x[..., end].copy() for x in (mu, nu) for end in (0, 1)), axes)

    def _to_pairs(self, parts: Parts) -> list[Pair]:
        return [settled(parts[0], parts[2]), settled(parts[1], parts[3])]

    def _from_pairs(self, found: list[Pair]) -> Parts:
        return joined(*found)

    def _exceeds(self, parts: Parts) -> Bools:
        return invalid_intervals(*parts)

    @classmethod
    def _checked(cls, parts: Parts, place: Place, **parameters: float) -> Parts:
        parts = tuple(checked_grades(x, place, name) for x, name in zip(parts, PARTS, strict=True))
        if (invalid := invalid_intervals(*parts)).any():
            at, others = first_of(invalid)
            typed = cls._TEXT.format(*(part[at] for part in parts))
            raise InputError(f"{typed}{place(at)} is no interval-valued IF number: {RULE}.{others}")
        return parts


@attrs.frozen(eq=False, init=False, repr=False)
class IVIFN(Single, IntervalValued[float]):
    """An interval-valued IF number, `IVIFN([0.4, 0.5], [0.3, 0.4])`, with an IFN's operators."""

    mu_low: float
    mu_high: float
    nu_low: float
    nu_high: float

    def __init__(self, mu: Sequence[float], nu: Sequence[float]) -> None:
        self._read_ends(mu, nu, ())

    def __iter__(self) -> Iterator[tuple[float, float]]:
        return iter((self.mu, self.nu))


@attrs.frozen(eq=False, init=False, repr=False)
class IVIFSet(NamedSet[IVIFN], IntervalValued[Floats]):
    """An interval-valued IF number for each element of a universe, given as for an IFSet."""

    universe: tuple[Element, ...]
    mu_low: Floats
    mu_high: Floats
    nu_low: Floats
    nu_high: Floats
    _LOWER = IVIFN

    def __init__(self, pairs: Cells, universe: Universe = None) -> None:
        self._read(pairs, universe)


@attrs.frozen(eq=False, init=False, repr=False)
class IVIFMatrix(Matrix[IVIFSet, IVIFN], IntervalValued[Floats]):
    """An n x s matrix of interval-valued IF numbers, from two n x s x 2 arrays of ends."""

    mu_low: Floats
    mu_high: Floats
    nu_low: Floats
    nu_high: Floats
    rows: Names
    columns: Names
    _LOWER = IVIFSet

    def __init__(
        self, mu: ArrayLike, nu: ArrayLike, rows: Labels = None, columns: Labels = None
    ) -> None:
        self._read_ends(mu, nu, (rows, columns))

    @classmethod
    def from_pairs(cls, pairs: Any, rows: Labels = None, columns: Labels = None) -> Self:
        """From rows of IVIFNs, of pairs of intervals, or of (a, b, c, d)."""
        return cls._from_cells(pairs, rows, columns)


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
