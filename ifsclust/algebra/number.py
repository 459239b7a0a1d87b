"""One intuitionistic fuzzy number, and Xu and Yager's order: by score, then accuracy."""

from collections.abc import Iterator
from typing import Self

import attrs
import numpy as np

from ifsclust.algebra.axes import Axis
from ifsclust.algebra.base import Grades, Intuitionistic, check_same_kind, rank_key
from ifsclust.algebra.validation import as_floats, checked_pairs, hesitancy


@attrs.frozen(eq=False, init=False, repr=False)
class IFN(Intuitionistic):
    """An IF number <mu, nu>: degrees of membership and non-membership with mu + nu <= 1.

    `| & ~` are union, intersection and complement; `a + b`, `a * b`, `k * a` and `a ** k` are
    Atanassov's arithmetic. `<` ranks by score and then accuracy; inclusion is `issubset`.
    """

    mu: float
    nu: float

    def __init__(self, mu: float, nu: float) -> None:
        pair = checked_pairs(as_floats(mu, "mu", 0), as_floats(nu, "nu", 0), lambda _: "")
        self.__attrs_init__(*map(float, pair))

    @property
    def pi(self) -> float:
        """The hesitancy, 1 - mu - nu."""
        return float(hesitancy(*self._grades))

    @property
    def score(self) -> float:
        """mu - nu, from -1 to 1."""
        return self.mu - self.nu

    @property
    def accuracy(self) -> float:
        """mu + nu, from 0 to 1."""
        return self.mu + self.nu

    def __pow__(self, k: float) -> Self:
        return self._power(k)

    def __le__(self, other: Self) -> bool:
        check_same_kind(self, other)
        return self._sort_key() <= other._sort_key()

    def __iter__(self) -> Iterator[float]:
        return iter((self.mu, self.nu))

    def __repr__(self) -> str:
        return f"IFN({self.mu:.12g}, {self.nu:.12g})"

    def _sort_key(self) -> tuple[int, float, float]:
        # The last two only keep the order consistent with `==`, which is exact.
        return int(rank_key(*self._grades)[0]), self.mu, -self.nu

    @property
    def _grades(self) -> Grades:
        return np.array(self.mu), np.array(self.nu)

    @property
    def _axes(self) -> tuple[Axis, ...]:
        return ()

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        return cls(*map(float, grades))
