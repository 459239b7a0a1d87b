"""Fuzzy and IF sets over a named universe."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import compress, islice
from typing import Any, Self

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.algebra.axes import Axis, Element, as_tuple, place, repeated
from ifsclust.algebra.base import FuzzyElements, Graded, Grades, IFElements, cut
from ifsclust.algebra.number import IFN
from ifsclust.algebra.validation import as_floats, checked_grades, checked_pairs
from ifsclust.errors import InputError, suggestion
from ifsclust.values import Floats, Tabular

_SHOWN = 12


class _Set(Graded, Tabular):
    __slots__ = ()
    universe: tuple[Element, ...]
    _FIELDS: tuple[str, ...]

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        """The reverse of `to_frame`: the elements, and then the grades, or mu and nu."""
        if not isinstance(frame, pl.DataFrame) or frame.width != 1 + len(cls._FIELDS):
            raise InputError(
                f"Give a polars frame of the columns element, {', '.join(cls._FIELDS)}."
            )
        universe, *grades = frame.get_columns()
        if tuple(part.name for part in grades) == cls._FIELDS[::-1]:
            grades.reverse()
        return cls._build(tuple(as_floats(x, x.name) for x in grades), (tuple(universe),))

    def to_frame(self) -> pl.DataFrame:
        """One row for each element."""
        elements = pl.Series(self.universe, strict=False)
        return pl.DataFrame(
            {"element": elements, **dict(zip(self._FIELDS, self._grades, strict=True))}
        )

    def __len__(self) -> int:
        return len(self.universe)

    def __iter__(self) -> Iterator[Element]:
        return iter(self.universe)

    def __repr__(self) -> str:
        cells = []
        for element, *grades in islice(zip(self.universe, *self._grades, strict=True), _SHOWN):
            text = ", ".join(f"{grade:.6g}" for grade in grades)
            cells.append(f"{element!r}: {text if len(grades) == 1 else f'({text})'}")
        if len(self) > _SHOWN:
            cells.append(f"... {len(self) - _SHOWN:,} more")
        return f"{type(self).__name__}({{{', '.join(cells)}}})"

    def _index(self, element: Element) -> int:
        try:
            return self.universe.index(element)
        except ValueError:
            hint = suggestion(str(element), map(str, self.universe))
            raise InputError(f"{element!r} is not in the universe. {hint}") from None

    @property
    def _axes(self) -> tuple[Axis, ...]:
        return (self.universe,)


@attrs.frozen(eq=False, init=False, repr=False)
class FuzzySet(_Set, FuzzyElements):
    """A grade in [0, 1] for each element of a universe. Two sets align by name.

    Give a mapping from elements (text or numbers) to grades, or n grades and their `universe`.
    `| & ~ <=` are union, intersection, complement and inclusion; `** k` raises each grade.
    """

    universe: tuple[Element, ...]
    values: Floats
    _FIELDS = ("grade",)

    def __init__(
        self, grades: Mapping[Any, float] | ArrayLike, universe: Iterable[Element] | None = None
    ) -> None:
        elements, values = _split(grades, universe, ())
        self.__attrs_init__(elements, checked_grades(values, partial(place, (elements,))))

    @classmethod
    def from_function(cls, function: Callable[[Floats], ArrayLike], universe: ArrayLike) -> Self:
        """Grade a universe of n numbers by a membership function, such as `triangular(0, 1, 2)`."""
        points = as_floats(universe, "The universe", 1)
        return cls(function(points), np.asarray(universe))

    @property
    def support(self) -> frozenset[Element]:
        """The elements with a grade above 0."""
        return self.cut(0, strong=True)

    @property
    def core(self) -> frozenset[Element]:
        """The elements with the grade 1."""
        return self.cut(1)

    def cut(self, alpha: float, *, strong: bool = False) -> frozenset[Element]:
        """The elements with a grade of at least alpha, or if `strong` above it."""
        return frozenset(compress(self.universe, cut(self._grades, alpha, None, strong)))

    def to_if(self, *, sugeno: float | None = None, yager: float | None = None) -> "IFSet":
        """Add nu: 1 - mu, or Sugeno's (1 - mu) / (1 + L mu), or Yager's (1 - mu^a)^(1/a)."""
        return IFSet._build(self._with_nu(sugeno, yager), self._axes)

    def __pow__(self, k: float) -> Self:
        return self.elementwise_power(k)

    def __getitem__(self, element: Element) -> float:
        return float(self.values[self._index(element)])

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        return cls(grades[0], axes[0] or range(len(grades[0])))


@attrs.frozen(eq=False, init=False, repr=False)
class IFSet(_Set, IFElements):
    """An IF number for each element of a universe. Two sets align by name.

    Give a mapping from elements to pairs or IFNs, or an n x 2 array and its `universe`.
    `| & ~ + * **` act on each element as on an IFN; `<=` is inclusion.
    """

    universe: tuple[Element, ...]
    mu: Floats
    nu: Floats
    _FIELDS = ("mu", "nu")

    def __init__(
        self, pairs: Mapping[Any, Any] | ArrayLike, universe: Iterable[Element] | None = None
    ) -> None:
        elements, values = _split(pairs, universe, (2,))
        mu, nu = values[:, 0].copy(), values[:, 1].copy()
        self.__attrs_init__(elements, *checked_pairs(mu, nu, partial(place, (elements,))))

    def cut(
        self, alpha: float, beta: float | None = None, *, strong: bool = False
    ) -> frozenset[Element]:
        """The elements with mu >= alpha and, if beta is given, nu <= beta; `strong` is strict."""
        return frozenset(compress(self.universe, cut(self._grades, alpha, beta, strong)))

    def __pow__(self, k: float) -> Self:
        return self.elementwise_power(k)

    def __getitem__(self, element: Element) -> IFN:
        at = self._index(element)
        return IFN(self.mu[at], self.nu[at])

    @classmethod
    def _build(cls, grades: Grades, axes: tuple[Axis, ...]) -> Self:
        return cls(np.stack(grades, axis=-1), axes[0] or range(len(grades[0])))


def _split(
    grades: Any, universe: Iterable[Element] | None, cell: tuple[int, ...]
) -> tuple[tuple[Element, ...], Floats]:
    """The elements, and an array with one `cell` for each."""
    if isinstance(grades, Mapping) == (universe is not None):
        raise InputError("Give a mapping from elements to grades, or else grades and a universe.")
    if universe is None:
        universe, grades = tuple(grades), list(grades.values())
    values = as_floats(grades, "The grades")
    if not values.size:
        raise InputError("A set needs at least one element in its universe.")
    if not values.ndim or values.shape[1:] != cell:
        raise InputError(f"Give each element one {'pair (mu, nu)' if cell else 'number'}.")
    elements = as_tuple(universe, len(values), "The universe")
    if not set(map(type, elements)) <= {str, int}:
        elements = tuple(map(_element, elements))
    if len(set(elements)) < len(elements):
        raise InputError(f"The universe holds {repeated(elements)[0]!r} twice. Rename one.")
    return elements, values


def _element(name: object) -> Element:
    plain = name.item() if isinstance(name, np.generic) else name
    if not isinstance(plain, str | int | float) or plain != plain:
        raise InputError(f"An element must be text or a number, but got {name!r:.60}.")
    return plain
