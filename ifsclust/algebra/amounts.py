"""Amounts that are not known exactly: intervals, and triangular fuzzy numbers."""

import operator
from collections.abc import Callable
from itertools import pairwise
from typing import Any, Self

import attrs
import numpy as np

from ifsclust.algebra.axes import Element, Names
from ifsclust.algebra.base import Elements, Parts, Scored, X, aligned, is_wider
from ifsclust.algebra.entropy import Entropy, entropy_formula
from ifsclust.algebra.matrix import Labels, Matrix
from ifsclust.algebra.number import Single
from ifsclust.algebra.sets import Cells, NamedSet, Universe
from ifsclust.algebra.validation import Place, first_of
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats, seal


def out_of_order(parts: Parts) -> Bools:
    """True where some part is above the next. NaN, a blank, is not."""
    return np.asarray(np.any([a > b for a, b in pairwise(parts)], axis=0))


class Amounts(Scored[X]):
    """Parts that rise from `low` to `high`, with interval arithmetic (Moore 1966).

    The other operand may be a plain number, or weights. A peak combines with a peak, which for
    a product or a quotient is the usual triangular approximation.
    """

    __slots__ = ()

    @property
    def score(self) -> X:
        """The mean of the parts: an interval's middle, and a triangle's centroid."""
        return self._figure(np.mean(self._parts, axis=0))

    @property
    def accuracy(self) -> X:
        """low - high, so that of two equal scores the narrower ranks higher."""
        return self._figure(self._parts[0] - self._parts[-1])

    def elementwise_power(self, k: Any) -> Self:
        """Each part to the power k >= 0. No part may be negative."""
        if (self._parts[0] < 0).any():
            raise InputError("A power needs amounts of at least 0. Multiply instead.")
        return self._like(part ** self._factors(k, "An exponent") for part in self._parts)

    def entropies(self, formula: Entropy = "default") -> Floats:
        """For amounts in [0, 1]: the entropy of <a, 1 - b>, where [a, b] is the mean cut."""
        parts = self._parts
        if parts[0].min() < 0 or parts[-1].max() > 1:
            raise InputError("Entropy needs amounts from 0 to 1. Divide by the largest first.")
        return entropy_formula(formula)(np.mean(parts[:-1], 0), 1 - np.mean(parts[1:], 0))

    def entropy(self, formula: Entropy = "default") -> float:
        """The mean entropy of the elements."""
        return float(self.entropies(formula).mean())

    def __add__(self, other: Any) -> Self:
        return self._apply(operator.add, other)

    def __sub__(self, other: Any) -> Self:
        return self._apply(operator.sub, other)

    def __mul__(self, other: Any) -> Self:
        return self._apply(operator.mul, other)

    def __truediv__(self, other: Any) -> Self:
        return self._apply(operator.truediv, other)

    def __rsub__(self, other: Any) -> Self:
        return self._apply(operator.sub, other, reflected=True)

    def __rtruediv__(self, other: Any) -> Self:
        return self._apply(operator.truediv, other, reflected=True)

    def __neg__(self) -> Self:
        return 0 - self

    __radd__ = __add__
    __rmul__ = __mul__

    def _apply(self, rule: Callable[[Any, Any], Any], other: Any, reflected: bool = False) -> Self:
        if is_wider(other, self):
            return NotImplemented  # type: ignore[no-any-return]
        if isinstance(other, Elements):
            a, b, axes = aligned(self, self._broadcast(other))
        else:
            a, axes = self._parts, self._axes
            b = (self._factors(other, "An operand", signed=True),) * len(a)
        if reflected:
            a, b = b, a
        if rule is operator.truediv and np.any((b[0] <= 0) & (b[-1] >= 0)):
            raise InputError("Cannot divide by an amount that may be 0.")
        with np.errstate(over="ignore"):
            corners = [rule(x, y) for x in (a[0], a[-1]) for y in (b[0], b[-1])]
            peaks: Parts = tuple(map(rule, a[1:-1], b[1:-1]))
        return self._like((np.min(corners, axis=0), *peaks, np.max(corners, axis=0)), axes)

    def _rank_key(self) -> tuple[Any, Any]:
        # Amounts may have any size, so they are rounded to 32 significant bits, not to fixed
        # places.
        fractions, exponents = np.frexp([self.score, self.accuracy])
        score, accuracy = np.ldexp(np.rint(np.ldexp(fractions, 32)), exponents - 32)
        return score, accuracy

    @classmethod
    def _checked(cls, parts: Parts, place: Place, **parameters: float) -> Parts:
        if not parts[0].size:
            raise InputError(f"There are no amounts (the shape is {parts[0].shape}).")
        if (invalid := out_of_order(parts) | ~np.isfinite(parts).all(axis=0)).any():
            at, others = first_of(invalid)
            raise InputError(
                f"{cls._TEXT.format(*(part[at] for part in parts))}{place(at)} is no {cls._TYPED}: "
                f"its parts must be finite, with {' <= '.join(cls._PARTS)}.{others}"
            )
        return tuple(map(seal, parts))


class Intervals(Amounts[X]):
    __slots__ = ()
    _PARTS, _CELL, _TEXT, _TYPED = ("low", "high"), (2,), "[{}, {}]", "interval"


class Triangles(Amounts[X]):
    __slots__ = ()
    _PARTS, _CELL = ("low", "peak", "high"), (3,)
    _TEXT, _TYPED = "({}, {}, {})", "triangular number"


@attrs.frozen(eq=False, init=False, repr=False)
class Interval(Single, Intervals[float]):
    """An amount from low to high, with `+ - * / **`. `<` ranks by the middle, then narrowness."""

    low: float
    high: float

    def __init__(self, low: float, high: float) -> None:
        self._read(low, high)


@attrs.frozen(eq=False, init=False, repr=False)
class TFN(Single, Triangles[float]):
    """A triangular fuzzy number, with `+ - * / **`. `<` ranks by centroid, then narrowness."""

    low: float
    peak: float
    high: float

    def __init__(self, low: float, peak: float, high: float) -> None:
        self._read(low, peak, high)


@attrs.frozen(eq=False, init=False, repr=False)
class IntervalSet(NamedSet[Interval], Intervals[Floats]):
    """An interval for each element of a universe, given as for an IFSet."""

    universe: tuple[Element, ...]
    low: Floats
    high: Floats
    _LOWER = Interval

    def __init__(self, cells: Cells, universe: Universe = None) -> None:
        self._read(cells, universe)


@attrs.frozen(eq=False, init=False, repr=False)
class TFNSet(NamedSet[TFN], Triangles[Floats]):
    """A triangular number for each element of a universe, given as for an IFSet."""

    universe: tuple[Element, ...]
    low: Floats
    peak: Floats
    high: Floats
    _LOWER = TFN

    def __init__(self, cells: Cells, universe: Universe = None) -> None:
        self._read(cells, universe)


@attrs.frozen(eq=False, init=False, repr=False)
class IntervalMatrix(Matrix[IntervalSet, Interval], Intervals[Floats]):
    """An n x s matrix of intervals, from rows of them or an n x s x 2 array."""

    low: Floats
    high: Floats
    rows: Names
    columns: Names
    _LOWER = IntervalSet

    def __init__(self, cells: Any, rows: Labels = None, columns: Labels = None) -> None:
        self._fill(self._split(cells, 2, "A matrix"), (rows, columns))


@attrs.frozen(eq=False, init=False, repr=False)
class TFNMatrix(Matrix[TFNSet, TFN], Triangles[Floats]):
    """An n x s matrix of triangular numbers, from rows of them or an n x s x 3 array."""

    low: Floats
    peak: Floats
    high: Floats
    rows: Names
    columns: Names
    _LOWER = TFNSet

    def __init__(self, cells: Any, rows: Labels = None, columns: Labels = None) -> None:
        self._fill(self._split(cells, 2, "A matrix"), (rows, columns))
