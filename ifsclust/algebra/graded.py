"""The element-wise algebra of grades and IF numbers, written once for every shape and kind."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ifsclust.algebra.axes import Axis
from ifsclust.algebra.base import Elements, Parts, Scored, X, aligned, is_wider
from ifsclust.algebra.entropy import Entropy, entropy_formula
from ifsclust.algebra.validation import (
    Place,
    at_least_zero,
    checked_grades,
    checked_pairs,
    hesitancy,
    invalid_pairs,
    opposite,
    parameter,
    settled,
)
from ifsclust.errors import InputError, choose
from ifsclust.values import Bools, Floats

Pair = tuple[Floats, Floats]


class Norm(NamedTuple):
    """A t-norm, which means "and", with the conorm that means "or"."""

    t_norm: Callable[[Floats, Floats], Floats]
    conorm: Callable[[Floats, Floats], Floats]


def dual_power(x: Floats, k: float | Floats) -> Floats:
    """1 - (1 - x)^k. It stays accurate for a tiny x, such as the q-th power of a grade."""
    tiny = x < 1e-6
    return np.where(tiny, 0.0 - np.expm1(k * np.log1p(-x * tiny)), 1 - (1 - x) ** k)


# The next two formulas are arranged so that rounding error cannot break their laws: swapping
# a and b changes nothing, and the results for 0 and 1 are exact.
def probabilistic_sum(a: Any, b: Any) -> Any:
    """a + b - a b, of two floats or two arrays."""
    if type(a) is float:
        larger, smaller = (a, b) if a > b else (b, a)
    else:
        larger, smaller = np.maximum(a, b), np.minimum(a, b)
    return larger + smaller * (1 - larger)


def _bounded_difference(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.maximum(np.minimum(a, b) - (1 - np.maximum(a, b)), 0))


def _bounded_sum(a: Floats, b: Floats) -> Floats:
    return np.minimum(a + b, 1)


NORMS = {
    "min": Norm(np.minimum, np.maximum),
    "product": Norm(np.multiply, probabilistic_sum),
    "lukasiewicz": Norm(_bounded_difference, _bounded_sum),
}


class Graded(Elements):
    """Values whose parts are grades: memberships, and then any non-memberships.

    Each element stands for one or more IF numbers. A kind says which in `_to_pairs` and
    `_from_pairs`, and gets the operators from them.
    """

    __slots__ = ()

    def union(self, other: Self, norm: str = "min") -> Self:
        """`a | b`, or with `norm` "product" or "lukasiewicz" the union by that norm's conorm."""
        t_norm, conorm = choose("norm", norm, NORMS)
        return self._combine(other, Norm(conorm, t_norm), norm == "min")

    def intersection(self, other: Self, norm: str = "min") -> Self:
        """`a & b`, or with `norm` "product" or "lukasiewicz" the intersection by that t-norm."""
        return self._combine(other, choose("norm", norm, NORMS), norm == "min")

    def complement(self) -> Self:
        """`~a`: 1 - x of a grade, <nu, mu> of an IF number."""
        parts, half = self._parts, len(self._PARTS) // 2
        return self._like(parts[half:] + parts[:half] if half else (opposite(parts[0]),))

    def issubset(self, other: Self) -> bool:
        """Inclusion: no membership is above the other's, and no non-membership below."""
        mine, theirs, _ = aligned(self, other)
        tests = self._by_part(np.less_equal, np.greater_equal)
        return all(test(a, b).all() for test, a, b in zip(tests, mine, theirs, strict=True))

    def entropies(self, formula: Entropy = "default") -> Floats:
        """The entropy of each element, in this value's shape, by a name or by `f(mu, nu)`."""
        return entropy_formula(formula)(*self._pairs[0])

    def entropy(self, formula: Entropy = "default") -> float:
        """The mean entropy of the elements, from 0 (crisp) to 1."""
        return float(self.entropies(formula).mean())

    def __or__(self, other: Self) -> Self:
        return self.union(other)

    def __and__(self, other: Self) -> Self:
        return self.intersection(other)

    def __invert__(self) -> Self:
        return self.complement()

    def __le__(self, other: Self) -> bool:
        return self.issubset(other)

    def __lt__(self, other: Self) -> bool:
        return self <= other and not other <= self

    @property
    def _pairs(self) -> list[Pair]:
        return self._to_pairs(self._parts)

    def _to_pairs(self, parts: Parts) -> list[Pair]:
        """The IF numbers that these parts stand for."""
        return [pairs(parts)]

    def _from_pairs(self, found: list[Pair]) -> Parts:
        """The reverse of `_to_pairs`."""
        return found[0][: len(self._PARTS)]

    def _by_part(self, of_mu: Any, of_nu: Any) -> list[Any]:
        """The first rule for each membership part, and the second for each non-membership."""
        half = len(self._PARTS) // 2
        return [of_mu] * max(half, 1) + [of_nu] * half

    def _combine(self, other: Self, norm: Norm, is_min_max: bool) -> Self:
        mine, theirs, axes = aligned(self, other)
        # Min and max work on the grades as they are. Converting to IF pairs and back could round
        # them.
        if is_min_max or len(mine) == 1:
            rules = zip(self._by_part(*norm), mine, theirs, strict=True)
            return self._like((rule(a, b) for rule, a, b in rules), axes)
        both = zip(self._to_pairs(mine), self._to_pairs(theirs), strict=True)
        return self._of(((norm[0](a[0], b[0]), norm[1](a[1], b[1])) for a, b in both), axes)

    def _of(self, found: Iterable[Pair], axes: tuple[Axis, ...] | None = None) -> Self:
        # A small power magnifies rounding error, so mu + nu may need to be brought back to 1.
        return self._like(self._from_pairs([settled(*pair) for pair in found]), axes)


class Intuitionistic(Graded, Scored[X]):
    """Atanassov's arithmetic, element by element.

    A single number combines with every element, and a set with every row of a matrix.
    """

    __slots__ = ()
    _PARTS: ClassVar[tuple[str, ...]] = ("mu", "nu")
    _CELL: ClassVar[tuple[int, ...]] = (2,)
    _TEXT, _TYPED = "<{}, {}>", "pair (mu, nu)"

    @property
    def pi(self) -> X:
        """The hesitancy, 1 - mu - nu."""
        return self._figure(hesitancy(*self._parts))

    @property
    def score(self) -> X:
        """From -1 to 1: mu - nu of the IF number, or its mean where there are two."""
        return self._figure(np.mean([mu - nu for mu, nu in self._pairs], axis=0))

    @property
    def accuracy(self) -> X:
        """From 0 to 1: mu + nu of the IF number, or its mean where there are two."""
        return self._figure(np.mean([mu + nu for mu, nu in self._pairs], axis=0))

    def elementwise_power(self, k: Any) -> Self:
        """<mu^k, 1 - (1 - nu)^k> of each element, for k >= 0: one k, or one for each column."""
        return self._power(k, "An exponent")

    def __add__(self, other: "Intuitionistic[Any]") -> Self:
        if is_wider(other, self):
            return NotImplemented
        return self.union(self._broadcast(other), "product")

    def __radd__(self, other: "Intuitionistic[Any] | int") -> Self:
        # `sum` starts from 0.
        return self if isinstance(other, int) and not other else self + other  # type: ignore[operator]

    def __mul__(self, other: Any) -> Self:
        if is_wider(other, self):
            return NotImplemented
        if isinstance(other, Elements):
            return self.intersection(self._broadcast(other), "product")
        return ~(~self)._power(other, "A multiple")

    def __rmul__(self, other: Any) -> Self:
        return self.__mul__(other)

    def __round__(self, places: int = 0) -> Self:
        """Round to the nearest, but round down where mu + nu would otherwise exceed 1."""
        near = tuple(part.round(places) for part in self._parts)
        over = self._exceeds(near)
        return self._like(
            np.where(over & (x > part), (x - 10.0**-places).round(places), x)
            for x, part in zip(near, self._parts, strict=True)
        )

    def _exceeds(self, parts: Parts) -> Bools:
        """Where membership and non-membership come to more than 1."""
        return invalid_pairs(*self._to_pairs(parts)[-1])

    def _power(self, k: object, what: str) -> Self:
        power = self._factors(k, what)
        if np.all(power == 1):
            return self
        return self._of((mu**power, dual_power(nu, power)) for mu, nu in self._pairs)

    def _rank_key(self) -> tuple[Any, Any]:
        # This rounds to 9 places, and is quick on a plain float as well as on an array.
        return (self.score * 1e9 + 0.5) // 1, (self.accuracy * 1e9 + 0.5) // 1

    @classmethod
    def _checked(cls, parts: Parts, place: Place, **parameters: float) -> Parts:
        return checked_pairs(parts[0], parts[1], place)


class FuzzyElements(Graded):
    """What fuzzy sets and fuzzy matrices share."""

    __slots__ = ()
    values: Floats
    _PARTS, _CELL, _TEXT, _TYPED = ("values",), (), "{}", "number"

    @property
    def height(self) -> float:
        """The largest grade."""
        return float(self.values.max())

    @property
    def cardinality(self) -> float:
        """The sum of the grades."""
        return float(self.values.sum())

    def elementwise_power(self, k: Any) -> Self:
        """x^k of each grade, for k >= 0: 2 is the hedge "very", and 0.5 "more or less"."""
        return self._like((self.values ** self._factors(k, "An exponent"),))

    def __mul__(self, k: Any) -> Self:
        if isinstance(k, Elements):
            return self.intersection(self._broadcast(k), "product")
        return self._like((self.values * self._factors(k, "A multiple"),))

    __rmul__ = __mul__

    @classmethod
    def _checked(cls, parts: Parts, place: Place, **parameters: float) -> Parts:
        return (checked_grades(parts[0], place),)

    def _with_nu(self, sugeno: float | None, yager: float | None) -> Parts:
        mu = self.values
        if sugeno is not None and yager is not None:
            raise InputError("Give sugeno or yager, not both.")
        if yager is not None:
            a = parameter("yager", yager, "above 0 and at most 1", lambda a: 0 < a <= 1)
            return settled(mu, (1 - mu**a) ** (1 / a))
        lam = at_least_zero("sugeno", sugeno or 0)
        return mu, (1 - mu) / (1 + lam * mu)


def cut(grades: Parts, alpha: float, beta: float | None, strong: bool) -> Bools:
    """The (alpha, beta)-cut: where mu >= alpha and, if given, nu <= beta. `strong` is strict."""
    above = np.greater if strong else np.greater_equal
    inside = above(grades[0], _level("alpha", alpha))
    return inside if beta is None else inside & above(_level("beta", beta), grades[1])


def _level(name: str, level: float) -> float:
    return parameter(name, level, "from 0 to 1", lambda x: 0 <= x <= 1)


def pairs(grades: Parts) -> Pair:
    """mu and nu. An ordinary grade x is the IF number <x, 1 - x>."""
    return grades[0], grades[1] if len(grades) == 2 else 1 - grades[0]
