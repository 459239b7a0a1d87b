"""Sets over a named universe, and the membership functions that build fuzzy ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress
from typing import Any, Generic, Self, TypeVar

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.algebra.axes import Axis, Element, as_tuple, repeated
from ifsclust.algebra.base import Elements
from ifsclust.algebra.graded import FuzzyElements, Intuitionistic, cut
from ifsclust.algebra.number import IFN
from ifsclust.algebra.validation import as_floats, parameter
from ifsclust.errors import InputError, suggestion
from ifsclust.values import Floats, Tabular

E = TypeVar("E")
Cells = Mapping[Any, Any] | Iterable[Any] | ArrayLike
Universe = Iterable[Element] | None
Membership = Callable[[ArrayLike], Floats]

_SHOWN = 12


class NamedSet(Elements, Tabular, Generic[E]):
    """One number of type E for each element of a universe, which by default is 0, 1, ..."""

    __slots__ = ("_positions",)
    _positions: dict[Element, int]
    universe: tuple[Element, ...]
    _AXES = ("universe",)

    @classmethod
    def from_frame(cls, frame: pl.DataFrame, **parameters: float) -> Self:
        """The reverse of `to_frame`: the elements, and then the parts. A QRungSet needs `q=`."""
        titles = cls._titles()
        if not isinstance(frame, pl.DataFrame) or frame.width != 1 + len(titles):
            raise InputError(f"Give a polars frame of the columns element, {', '.join(titles)}.")
        universe, *parts = frame.get_columns()
        if {part.name for part in parts} == set(titles):
            parts = [frame[title] for title in titles]
        return cls._build((as_floats(x, x.name) for x in parts), (tuple(universe),), **parameters)

    def to_frame(self) -> pl.DataFrame:
        """One row for each element."""
        elements = pl.Series(self.universe, strict=False)
        return pl.DataFrame(
            {"element": elements, **dict(zip(self._titles(), self._parts, strict=True))}
        )

    def items(self) -> Iterator[tuple[Element, E]]:
        """Each element with its number. As with a dict, iterating the set gives only the former."""
        return ((element, self._at(at)) for at, element in enumerate(self.universe))

    def __len__(self) -> int:
        return len(self.universe)

    def __iter__(self) -> Iterator[Element]:
        return iter(self.universe)

    def __contains__(self, element: Element) -> bool:
        return self._position(element) is not None

    def __getitem__(self, element: Element) -> E:
        at = self._position(element)
        if at is None:
            hint = suggestion(str(element), map(str, self.universe))
            raise InputError(f"{element!r} is not in the universe. {hint}")
        return self._at(at)

    def __pow__(self, k: Any) -> Self:
        return self.elementwise_power(k)  # type: ignore[attr-defined, no-any-return]

    def __format__(self, spec: str) -> str:
        cells = [
            f"{element!r}: {self._text((at,), spec or '.6g').replace('<', '(').replace('>', ')')}"
            for at, element in enumerate(self.universe[:_SHOWN])
        ]
        if len(self) > _SHOWN:
            cells.append(f"... {len(self) - _SHOWN:,} more")
        settings = "".join(f", {name}={value:g}" for name, value in self._parameters.items())
        return f"{type(self).__name__}({{{', '.join(cells)}}}{settings})"

    def __repr__(self) -> str:
        return format(self)

    def _at(self, position: int) -> E:
        return self._reduced(tuple(part[position] for part in self._parts), ())  # type: ignore[no-any-return]

    def _position(self, element: Element) -> int | None:
        if not hasattr(self, "_positions"):
            positions = {name: at for at, name in enumerate(self.universe)}
            object.__setattr__(self, "_positions", positions)
        try:
            return self._positions.get(element)
        except TypeError:  # It cannot be hashed, so it is no element.
            return None

    def _read(self, cells: Cells, universe: Universe, **parameters: float) -> None:
        if isinstance(cells, Mapping | NamedSet):
            if universe is not None:
                raise InputError(
                    "Give a mapping from elements to grades, or grades and a universe."
                )
            universe = tuple(cells)
        if isinstance(cells, Mapping | Iterator):
            cells = list(cells.values() if isinstance(cells, Mapping) else cells)
        self._fill(self._split(cells, 1, "A set", **parameters), (universe,), **parameters)

    @classmethod
    def _titles(cls) -> tuple[str, ...]:
        return cls._PARTS if cls._CELL else ("grade",)

    @classmethod
    def _named(cls, axes: tuple[Any, ...], shape: tuple[int, ...]) -> tuple[Axis, ...]:
        if not shape[0]:
            raise InputError("A set needs at least one element in its universe.")
        given = range(shape[0]) if axes[0] is None else axes[0]
        elements = as_tuple(given, shape[0], "The universe")
        if not set(map(type, elements)) <= {str, int}:
            elements = tuple(map(_element, elements))
        if len(set(elements)) < len(elements):
            raise InputError(f"The universe holds {repeated(elements)[0]!r} twice. Rename one.")
        return (elements,)


@attrs.frozen(eq=False, init=False, repr=False)
class FuzzySet(NamedSet[float], FuzzyElements):
    """A grade in [0, 1] for each element of a universe. Two sets align by name.

    Give a mapping from elements (text or numbers) to grades, or n grades and any `universe`.
    `| & ~ <=` are union, intersection, complement and inclusion; `** k` raises each grade.
    """

    universe: tuple[Element, ...]
    values: Floats

    def __init__(self, grades: Cells, universe: Universe = None) -> None:
        self._read(grades, universe)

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
        return frozenset(compress(self.universe, cut(self._parts, alpha, None, strong)))

    def to_if(self, *, sugeno: float | None = None, yager: float | None = None) -> "IFSet":
        """Add nu: 1 - mu, or Sugeno's (1 - mu) / (1 + L mu), or Yager's (1 - mu^a)^(1/a)."""
        return IFSet._build(self._with_nu(sugeno, yager), self._axes)

    def _at(self, position: int) -> float:
        return self.values.item(position)


@attrs.frozen(eq=False, init=False, repr=False)
class IFSet(NamedSet[IFN], Intuitionistic[Floats]):
    """An IF number for each element of a universe. Two sets align by name.

    Give a mapping from elements to pairs or IFNs, or n of those and any `universe`.
    `| & ~ + * **` act on each element as on an IFN; `<=` is inclusion.
    """

    universe: tuple[Element, ...]
    mu: Floats
    nu: Floats
    _LOWER = IFN

    def __init__(self, pairs: Cells, universe: Universe = None) -> None:
        self._read(pairs, universe)

    def cut(
        self, alpha: float, beta: float | None = None, *, strong: bool = False
    ) -> frozenset[Element]:
        """The elements with mu >= alpha and, if beta is given, nu <= beta; `strong` is strict."""
        return frozenset(compress(self.universe, cut(self._parts, alpha, beta, strong)))

    def _at(self, position: int) -> IFN:
        return IFN(self.mu.item(position), self.nu.item(position))


def _element(name: object) -> Element:
    plain = name.item() if isinstance(name, np.generic) else name
    if not isinstance(plain, str | int | float) or plain != plain:
        raise InputError(f"An element must be text or a number, but got {name!r:.60}.")
    return plain


def triangular(left: float, peak: float, right: float) -> Membership:
    """Rises from 0 at `left` to 1 at `peak`, and falls to 0 at `right`."""
    return trapezoidal(left, peak, peak, right)


def trapezoidal(left: float, low: float, high: float, right: float) -> Membership:
    """Rises from `left`, is 1 from `low` to `high`, and falls to 0 at `right`."""
    corners = [parameter("A corner", x) for x in (left, low, high, right)]
    if corners != sorted(corners):
        raise InputError(f"The corners must run from left to right; got {corners}.")

    def edge(inside: Floats, width: float) -> Floats:
        return np.clip(inside / width, 0, 1) if width else np.heaviside(inside, 1)

    return _membership(
        lambda x: np.minimum(edge(x - left, low - left), edge(right - x, right - high))
    )


def gaussian(center: float, sigma: float) -> Membership:
    """exp(-(x - center)^2 / (2 sigma^2))."""
    center = parameter("center", center)
    sigma = parameter("sigma", sigma, "above 0", lambda x: x > 0)
    return _membership(lambda x: np.exp(-(((x - center) / sigma) ** 2) / 2))


def sigmoid(center: float, slope: float) -> Membership:
    """1 / (1 + exp(-slope (x - center))). It falls if the slope is negative."""
    center, slope = parameter("center", center), parameter("slope", slope, "not 0", bool)
    return _membership(lambda x: 1 / (1 + np.exp(-slope * (x - center))))


def _membership(formula: Callable[[Floats], Floats]) -> Membership:
    def membership(x: ArrayLike) -> Floats:
        # Far out, an overflow to infinity gives the right limit, 0 or 1.
        with np.errstate(over="ignore"):
            return formula(as_floats(x, "x"))

    return membership
