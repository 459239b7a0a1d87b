"""One number of any kind, ordered by score and then accuracy (Xu and Yager 2006), and `IFN`."""

from collections.abc import Iterator
from typing import Any, Self

import attrs

from ifsclust.algebra.base import Scored, check_same_kind
from ifsclust.algebra.graded import Intuitionistic, probabilistic_sum
from ifsclust.algebra.validation import as_floats

_set = object.__setattr__


class Single(Scored[float]):
    """One number, whose parts are floats."""

    __slots__ = ("_key",)
    _key: tuple[float, ...]
    _AXES = ()

    def __lt__(self, other: Self) -> bool:
        check_same_kind(self, other)
        return self._sort_key() < other._sort_key()

    def __le__(self, other: Self) -> bool:
        check_same_kind(self, other)
        return self._sort_key() <= other._sort_key()

    def __pow__(self, k: float) -> Self:
        return self.elementwise_power(k)  # type: ignore[attr-defined, no-any-return]

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, name) for name in self._PARTS)

    def __format__(self, spec: str) -> str:
        return self._text((), spec) if spec else str(self)

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value:g}" for name, value in self._parameters.items())
        return f"{type(self).__name__}({self._text((), '.12g')[1:-1]}{settings})"

    def _read(self, *parts: object, **parameters: float) -> None:
        named = zip(parts, self._PARTS, strict=True)
        self._fill(tuple(as_floats(part, name, 0) for part, name in named), (), **parameters)

    def _sort_key(self) -> tuple[float, ...]:
        if not hasattr(self, "_key"):
            # The parts break the remaining ties, so that the order agrees with the exact `==`.
            _set(self, "_key", (*self._rank_key(), *self))
        return self._key


@attrs.frozen(eq=False, init=False, repr=False)
class IFN(Single, Intuitionistic[float]):
    """An IF number <mu, nu>: degrees of membership and non-membership with mu + nu <= 1.

    `| & ~` are union, intersection and complement; `a + b`, `a * b`, `k * a` and `a ** k` are
    Atanassov's arithmetic. `<` ranks by score and then accuracy; inclusion is `issubset`.
    """

    mu: float
    nu: float

    # People loop over IFNs, so the usual cases below stay out of NumPy, which is slow on scalars.

    def __init__(self, mu: float, nu: float) -> None:
        if type(mu) is type(nu) is float and mu >= 0 and nu >= 0 and mu + nu <= 1:
            _set(self, "mu", mu)
            _set(self, "nu", nu)
        else:
            self._read(mu, nu)

    @property
    def score(self) -> float:
        """mu - nu, from -1 to 1."""
        return self.mu - self.nu

    @property
    def accuracy(self) -> float:
        """mu + nu, from 0 to 1."""
        return self.mu + self.nu

    def __add__(self, other: Intuitionistic[Any]) -> "IFN":
        if type(other) is IFN:
            return IFN(probabilistic_sum(self.mu, other.mu), self.nu * other.nu)
        return Intuitionistic.__add__(self, other)

    def __mul__(self, other: Any) -> "IFN":
        if type(other) is IFN:
            return IFN(self.mu * other.mu, probabilistic_sum(self.nu, other.nu))
        return Intuitionistic.__mul__(self, other)

    def __lt__(self, other: "IFN") -> bool:
        if type(other) is IFN:
            # The usual case, in which the scores differ by more than their rounding.
            lead = self.mu - self.nu - (other.mu - other.nu)
            if lead > 2e-9 or lead < -2e-9:
                return lead < 0
            if hasattr(self, "_key") and hasattr(other, "_key"):
                return self._key < other._key
        return Single.__lt__(self, other)

    def __iter__(self) -> Iterator[float]:
        return iter((self.mu, self.nu))
