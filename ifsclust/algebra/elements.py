"""Element-wise measures, hedges and alpha-cuts, shared by sets and matrices."""

from typing import Self

import numpy as np

from ifsclust.algebra.base import Graded, Grades, Intuitionistic
from ifsclust.algebra.number import ranks
from ifsclust.algebra.validation import at_least_zero, hesitancy, parameter, settled
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats, Ints


class FuzzyElements(Graded):
    __slots__ = ()

    @property
    def height(self) -> float:
        """The largest grade."""
        return float(self._grades[0].max())

    @property
    def cardinality(self) -> float:
        """The sum of the grades."""
        return float(self._grades[0].sum())

    def elementwise_power(self, k: float) -> Self:
        """x^k of each grade, for k >= 0: 2 is the hedge "very", and 0.5 "more or less"."""
        return self._build((self._grades[0] ** at_least_zero("An exponent", k),), self._axes)

    def _with_nu(self, sugeno: float | None, yager: float | None) -> Grades:
        (mu,) = self._grades
        if sugeno is not None and yager is not None:
            raise InputError("Give sugeno or yager, not both.")
        if yager is not None:
            a = parameter("yager", yager, "above 0 and at most 1", lambda a: 0 < a <= 1)
            return settled(mu, (1 - mu**a) ** (1 / a))
        lam = at_least_zero("sugeno", sugeno or 0)
        return mu, (1 - mu) / (1 + lam * mu)


class IFElements(Intuitionistic):
    __slots__ = ()

    @property
    def pi(self) -> Floats:
        """The hesitancy of each element, 1 - mu - nu."""
        return hesitancy(*self._grades)

    @property
    def score(self) -> Floats:
        """mu - nu of each element."""
        mu, nu = self._grades
        return mu - nu

    @property
    def accuracy(self) -> Floats:
        """mu + nu of each element."""
        mu, nu = self._grades
        return mu + nu

    def ranks(self) -> Ints:
        """Ranks by score, then accuracy; in a matrix within each column. 1 is best; ties share."""
        return ranks(*self._grades)

    def elementwise_power(self, k: float) -> Self:
        """<mu^k, 1 - (1 - nu)^k> of each element, for k >= 0."""
        return self._power(k)


def cut(grades: Grades, alpha: float, beta: float | None, strong: bool) -> Bools:
    """Where mu >= alpha and, if beta is given, nu <= beta. A strong cut leaves out equality."""
    above = np.greater if strong else np.greater_equal
    inside = above(grades[0], _level("alpha", alpha))
    return inside if beta is None else inside & above(_level("beta", beta), grades[1])


def _level(name: str, level: float) -> float:
    return parameter(name, level, "from 0 to 1", lambda x: 0 <= x <= 1)
