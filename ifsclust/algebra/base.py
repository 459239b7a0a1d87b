"""The element-wise algebra, written once for numbers, sets and matrices."""

from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from ifsclust.algebra.axes import Axis, order_of
from ifsclust.algebra.entropy import ENTROPIES
from ifsclust.algebra.tnorms import NORMS, Norm
from ifsclust.algebra.validation import at_least_zero, hesitancy, opposite, parameter, settled
from ifsclust.errors import InputError, choose
from ifsclust.values import Bools, Floats, Ints, Value

Grades = tuple[Floats, ...]


class Graded(Value):
    """Arrays of grades, (values,) or (mu, nu), with optional names along each axis."""

    __slots__ = ()
    # Makes a NumPy scalar on the left of an operator hand over to this class.
    __array_priority__ = 1000

    @property
    def _grades(self) -> Grades:
        raise NotImplementedError

    @property
    def _axes(self) -> tuple[Axis, ...]:
        raise NotImplementedError

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        raise NotImplementedError

    def union(self, other: Self, norm: str = "min") -> Self:
        """`a | b`, or with `norm` "product" or "lukasiewicz" the union by that norm's conorm."""
        t_norm, conorm = choose("norm", norm, NORMS)
        return self._combine(other, Norm(conorm, t_norm))

    def intersection(self, other: Self, norm: str = "min") -> Self:
        """`a & b`, or with `norm` "product" or "lukasiewicz" the intersection by that t-norm."""
        return self._combine(other, choose("norm", norm, NORMS))

    def complement(self) -> Self:
        """`~a`: 1 - x of a grade, <nu, mu> of an IF number."""
        mu, *nu = self._grades
        return self._build((*nu, mu) if nu else (opposite(mu),), self._axes)

    def issubset(self, other: Self) -> bool:
        """Inclusion: no membership is above the other's, and no non-membership below."""
        mine, theirs, _ = aligned(self, other)
        tests = (np.less_equal, np.greater_equal)
        return all(test(a, b).all() for test, a, b in zip(tests, mine, theirs, strict=False))

    def isclose(self, other: Self, tolerance: float = 1e-9) -> bool:
        """Whether all grades agree within `tolerance`. `==` is exact."""
        tolerance = at_least_zero("tolerance", tolerance)
        mine, theirs, _ = aligned(self, other)
        return all(np.abs(a - b).max() <= tolerance for a, b in zip(mine, theirs, strict=True))

    def entropies(self, formula: str = "default") -> Floats:
        """The entropy of each element, in this value's shape."""
        return choose("entropy formula", formula, ENTROPIES)(*pairs(self._grades))

    def entropy(self, formula: str = "default") -> float:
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

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        """The grades; IF values have a last axis that holds mu and nu."""
        grades = self._grades
        whole = grades[0] if len(grades) == 1 else np.stack(grades, axis=-1)
        return np.array(whole, dtype=dtype, copy=copy)

    def _combine(self, other: Self, norm: Norm) -> Self:
        mine, theirs, axes = aligned(self, other)
        grades = tuple(rule(a, b) for rule, a, b in zip(norm, mine, theirs, strict=False))
        return self._build(grades, axes)

    def _compared(self) -> tuple[object, ...]:
        # Values that align by name are equal in any order.
        grades, axes = self._grades, list(self._axes)
        for axis, names in enumerate(self._axes):
            if names is not None:
                keys = [(isinstance(name, str), name) for name in names]
                order = sorted(range(len(names)), key=keys.__getitem__)
                grades = tuple(part.take(order, axis) for part in grades)
                axes[axis] = tuple(names[at] for at in order)
        return (*grades, *axes)


class Intuitionistic(Graded):
    """Atanassov's arithmetic, element by element. A single IFN combines with every element."""

    __slots__ = ()

    def __add__(self, other: "Intuitionistic") -> Self:
        if _is_wider(other, self):
            return NotImplemented
        return self.union(self._broadcast(other), "product")

    def __mul__(self, other: "Intuitionistic | float") -> Self:
        if _is_wider(other, self):
            return NotImplemented
        if isinstance(other, Graded):
            return self.intersection(self._broadcast(other), "product")
        return ~(~self)._power(other, "A multiple")

    # Both commute.
    __radd__ = __add__
    __rmul__ = __mul__

    def _power(self, k: object, what: str = "An exponent") -> Self:
        k = at_least_zero(what, k)
        mu, nu = self._grades
        # A small k magnifies rounding, as in <1e-17, 1>, far past what a constructor accepts.
        return self if k == 1 else self._build(settled(mu**k, 1 - (1 - nu) ** k), self._axes)

    def _broadcast(self, other: Any) -> Any:
        if not _is_wider(self, other):
            return other
        shape = self._grades[0].shape
        return self._build(tuple(np.broadcast_to(x, shape) for x in other._grades), self._axes)


class FuzzyElements(Graded):
    """What fuzzy sets and fuzzy matrices share."""

    __slots__ = ()
    values: Floats

    @property
    def _grades(self) -> Grades:
        return (self.values,)

    @property
    def height(self) -> float:
        """The largest grade."""
        return float(self.values.max())

    @property
    def cardinality(self) -> float:
        """The sum of the grades."""
        return float(self.values.sum())

    def elementwise_power(self, k: float) -> Self:
        """x^k of each grade, for k >= 0: 2 is the hedge "very", and 0.5 "more or less"."""
        return self._build((self.values ** at_least_zero("An exponent", k),), self._axes)

    def _with_nu(self, sugeno: float | None, yager: float | None) -> Grades:
        mu = self.values
        if sugeno is not None and yager is not None:
            raise InputError("Give sugeno or yager, not both.")
        if yager is not None:
            a = parameter("yager", yager, "above 0 and at most 1", lambda a: 0 < a <= 1)
            return settled(mu, (1 - mu**a) ** (1 / a))
        lam = at_least_zero("sugeno", sugeno or 0)
        return mu, (1 - mu) / (1 + lam * mu)


class IFElements(Intuitionistic):
    """What IF sets and IF matrices share."""

    __slots__ = ()
    mu: Floats
    nu: Floats

    @property
    def _grades(self) -> Grades:
        return self.mu, self.nu

    @property
    def pi(self) -> Floats:
        """The hesitancy of each element, 1 - mu - nu."""
        return hesitancy(*self._grades)

    @property
    def score(self) -> Floats:
        """mu - nu of each element."""
        return self.mu - self.nu

    @property
    def accuracy(self) -> Floats:
        """mu + nu of each element."""
        return self.mu + self.nu

    def ranks(self) -> Ints:
        """Ranks by score, then accuracy; in a matrix within each column. 1 is best; ties share."""
        keys = -rank_key(self.mu, self.nu)
        return np.apply_along_axis(lambda x: np.searchsorted(np.sort(x), x) + 1, 0, keys)

    def elementwise_power(self, k: float) -> Self:
        """<mu^k, 1 - (1 - nu)^k> of each element, for k >= 0."""
        return self._power(k)


def cut(grades: Grades, alpha: float, beta: float | None, strong: bool) -> Bools:
    """The (alpha, beta)-cut: where mu >= alpha and, if given, nu <= beta. `strong` is strict."""
    above = np.greater if strong else np.greater_equal
    inside = above(grades[0], _level("alpha", alpha))
    return inside if beta is None else inside & above(_level("beta", beta), grades[1])


def _level(name: str, level: float) -> float:
    return parameter(name, level, "from 0 to 1", lambda x: 0 <= x <= 1)


def rank_key(mu: Floats, nu: Floats) -> Ints:
    """Score and then accuracy as one sortable integer.

    Both are rounded to 9 places, since 0.6 - 0.4 must tie with 0.5 - 0.3 for accuracy to decide.
    """
    score, accuracy = (np.rint(np.atleast_1d(x) * 1e9).astype(np.int64) for x in (mu - nu, mu + nu))
    return score * 2 * 10**9 + accuracy


def pairs(grades: Grades) -> tuple[Floats, Floats]:
    """mu and nu. An ordinary grade x is the IF number <x, 1 - x>."""
    return grades[0], grades[1] if len(grades) == 2 else 1 - grades[0]


def check_same_kind(left: Graded, right: object) -> None:
    if type(right) is not type(left):
        kinds = type(left).__name__, type(right).__name__
        lift = {kind.replace("Fuzzy", "IF") for kind in kinds}
        fix = "Call .to_if() on the fuzzy one" if len(lift) == 1 else f"Make t_norm {kinds[0]}"
        raise InputError(f"Cannot combine {kinds[0]} with {kinds[1]}. {fix}.")


def aligned(left: Graded, right: Graded) -> tuple[Grades, Grades, tuple[Axis, ...]]:
    """The grades of two values of one kind, both in the order of the first, and their names."""
    check_same_kind(left, right)
    mine, theirs = left._grades, right._grades
    titles = ("The universes",) if len(left._axes) == 1 else ("The rows", "The columns")
    if len(left._axes) == 2 and mine[0].shape != theirs[0].shape:
        shapes = [" x ".join(map(str, grades[0].shape)) for grades in (mine, theirs)]
        raise InputError(f"The shapes differ: {shapes[0]} and {shapes[1]}. They must be equal.")
    axes = []
    for axis, (wanted, given) in enumerate(zip(left._axes, right._axes, strict=True)):
        index = (slice(None),) * axis + (order_of(wanted, given, titles[axis]),)
        theirs = tuple(part[index] for part in theirs)
        axes.append(wanted or given)
    return mine, theirs, tuple(axes)


def _is_wider(value: object, number: object) -> bool:
    """Whether these are an IF set or matrix, and a single IF number."""
    if isinstance(value, Intuitionistic) and isinstance(number, Intuitionistic):
        return bool(value._axes) and not number._axes
    return False
