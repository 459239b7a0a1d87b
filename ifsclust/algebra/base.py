"""What numbers, sets and matrices of every kind share: their parts, their names and their text.

A concrete class joins a kind of number, such as `Intuitionistic`, to a shape: `Single`,
`NamedSet` or `Matrix`. So each operation is written once for a kind, and once for a shape.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Real
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from ifsclust.algebra.axes import Axis, as_names, order_of, place
from ifsclust.algebra.validation import Place, as_floats, at_least_zero, parameter
from ifsclust.errors import InputError
from ifsclust.text.labels import index_labels
from ifsclust.values import Floats, Ints, Value

Parts = tuple[Floats, ...]
X = TypeVar("X", float, Floats)


class Elements(Value):
    """One array for each part of a number, such as mu and nu, with names along each axis."""

    __slots__ = ()
    # These make NumPy and pandas, on the left of an operator, hand over to this class.
    __array_priority__ = 1000
    __pandas_priority__ = 5000

    _PARTS: ClassVar[tuple[str, ...]]  # The fields that hold the parts.
    _CELL: ClassVar[tuple[int, ...]]  # The shape of one number in an array.
    _TEXT: ClassVar[str]  # How one number is written.
    _TYPED: ClassVar[str]  # What one number is called in a message.
    _AXES: ClassVar[tuple[str, ...]]  # The fields that hold the names.
    _LOWER: ClassVar["type[Elements] | None"] = None  # The class of one row or one element.

    def isclose(self, other: Self, tolerance: float = 1e-9) -> bool:
        """Whether all parts agree within `tolerance`. `==` is exact."""
        tolerance = at_least_zero("tolerance", tolerance)
        mine, theirs, _ = aligned(self, other)
        return all(np.abs(a - b).max() <= tolerance for a, b in zip(mine, theirs, strict=True))

    def __round__(self, places: int = 0) -> Self:
        return self._like(tuple(part.round(places) for part in self._parts))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        """The numbers, with their parts last: mu and nu make a last axis of 2."""
        parts = self._parts
        if self._CELL:
            parts = (np.stack(parts, axis=-1).reshape(parts[0].shape + self._CELL),)
        return np.array(parts[0], dtype=dtype, copy=copy)

    @property
    def _parts(self) -> Parts:
        return tuple(np.asarray(getattr(self, name)) for name in self._PARTS)

    @property
    def _axes(self) -> tuple[Axis, ...]:
        return tuple(getattr(self, name) for name in self._AXES)

    @property
    def _parameters(self) -> dict[str, float]:
        """What all the elements share, such as q."""
        return {}

    @classmethod
    def _checked(cls, parts: Parts, place: Place, **parameters: float) -> Parts:
        """The parts, sealed, or an error that names the first invalid number."""
        raise NotImplementedError

    @classmethod
    def _named(cls, axes: tuple[Any, ...], shape: tuple[int, ...]) -> tuple[Axis, ...]:
        """The names as they are kept, or an error."""
        return ()

    def _fill(self, parts: Parts, axes: tuple[Any, ...], **parameters: float) -> None:
        """Validate the parts and the names, and store them. The arrays are not copied."""
        axes = self._named(axes, parts[0].shape)
        parts = self._checked(parts, partial(place, axes), **parameters)
        fields = (*parts, *axes) if axes else map(float, parts)
        for name, field in (
            *zip(self._PARTS + self._AXES, fields, strict=True),
            *parameters.items(),
        ):
            object.__setattr__(self, name, field)

    @classmethod
    def _build(cls, parts: Iterable[Floats], axes: tuple[Any, ...], **parameters: float) -> Self:
        value = object.__new__(cls)
        value._fill(tuple(np.array(x, np.float64, order="C") for x in parts), axes, **parameters)
        return value

    def _like(self, parts: Iterable[Floats], axes: tuple[Axis, ...] | None = None) -> Self:
        """A value of this kind and class. It keeps these names unless it is given others."""
        return self._build(parts, self._axes if axes is None else axes, **self._parameters)

    def _reduced(self, parts: Parts, axes: tuple[Axis, ...]) -> Any:
        """A value of this kind, as a matrix, a set or a number, by how many axes are left."""
        for shape in _shapes(self):
            if len(shape._AXES) == len(axes):
                return shape._build(parts, axes, **self._parameters)
        return float(parts[0])

    @classmethod
    def _split(cls, cells: Any, ndim: int, what: str, **parameters: float) -> Parts:
        """The parts of numbers that are nested `ndim` deep."""
        _refuse_other_kinds(cls, cells, ndim, parameters)
        array = as_floats(cells, what)
        if array.ndim < ndim or array.shape[ndim:] not in (cls._CELL, (len(cls._PARTS),)):
            if not array.size:
                raise InputError(f"{what} must hold at least one element.")
            wanted = " x ".join(map(str, [*"ns"[:ndim], *cls._CELL]))
            raise InputError(f"Give each element one {cls._TYPED}: {wanted}, not {array.shape}.")
        array = array.reshape(*array.shape[:ndim], len(cls._PARTS))
        return tuple(array[..., at].copy() for at in range(len(cls._PARTS)))

    def _text(self, index: tuple[int, ...], spec: str) -> str:
        return self._TEXT.format(*(format(float(part[index]), spec) for part in self._parts))

    def _broadcast(self, other: Any) -> Any:
        """Repeat a single number for every element, or a set for every row of a matrix."""
        if not is_wider(self, other):
            return other
        shape, axes = self._parts[0].shape, self._axes
        if other._axes:
            (universe,) = other._axes
            shape = shape[0], len(universe)
            axes = None, None if universe == tuple(range(len(universe))) else universe
        parts = (np.broadcast_to(part, shape) for part in other._parts)
        return self._build(parts, axes, **other._parameters)

    def _factors(self, given: Any, what: str, signed: bool = False) -> Any:
        """One number, or numbers that broadcast as in NumPy. Named ones are matched by name."""
        if isinstance(given, Real | str) or not self._AXES or not isinstance(given, Iterable):
            return parameter(what, given) if signed else at_least_zero(what, given)
        names: Axis
        if isinstance(given, Mapping):
            names, given = tuple(given), list(given.values())
        else:
            names = getattr(given, "names", None) or index_labels(given)
        factors, shape = as_floats(given, what), self._parts[0].shape
        if factors.ndim == 1:
            wanted = as_names(self._axes[-1], shape[-1], "names")
            names = as_names(names, len(factors), "names")
            factors = factors[order_of(wanted, names, "The values' names and the weights'")]
        sizes = zip(factors.shape[::-1], shape[::-1], strict=False)
        if factors.ndim > len(shape) or any(size not in (1, whole) for size, whole in sizes):
            raise InputError(f"{what} has the shape {factors.shape}, which does not fit {shape}.")
        for extreme in factors.min(), factors.max():
            self._factors(float(extreme), what, signed)
        return factors

    def _compared(self) -> tuple[object, ...]:
        # Names are sorted first, so that the order of rows and columns does not affect `==`.
        parts, axes = self._parts, list(self._axes)
        for axis, names in enumerate(self._axes):
            if names is not None:
                keys = [(isinstance(name, str), name) for name in names]
                order = sorted(range(len(names)), key=keys.__getitem__)
                parts = tuple(part.take(order, axis) for part in parts)
                axes[axis] = tuple(names[at] for at in order)
        return (*parts, *axes, *self._parameters.values())


class Scored(Elements, Generic[X]):
    """Numbers that rank by a score, and then by accuracy. X is a float, or an array of them."""

    __slots__ = ()

    @property
    def score(self) -> X:
        raise NotImplementedError

    @property
    def accuracy(self) -> X:
        raise NotImplementedError

    def ranks(self) -> Ints:
        """Ranks by score, then accuracy; in a matrix within each column. 1 is best; ties share."""
        score, accuracy = self._rank_key()
        keys = -np.atleast_1d(score + 1j * accuracy)  # NumPy sorts these by the real part first.
        return np.apply_along_axis(lambda x: np.searchsorted(np.sort(x), x) + 1, 0, keys)

    def _rank_key(self) -> tuple[Any, Any]:
        """Score and accuracy, rounded: 0.6 - 0.4 must tie with 0.5 - 0.3 for accuracy to decide."""
        raise NotImplementedError

    def _figure(self, each: Any) -> X:
        figure: X = each if self._AXES else float(each)  # type: ignore[assignment]
        return figure


def check_same_kind(left: Elements, right: object) -> None:
    if type(right) is not type(left):
        kinds = type(left).__name__, type(right).__name__
        lift = {kind.replace("Fuzzy", "IF") for kind in kinds}
        fix = "Call .to_if() on the fuzzy one" if len(lift) == 1 else f"Make both {kinds[0]}"
        raise InputError(f"Cannot combine {kinds[0]} with {kinds[1]}. {fix}.")
    _check_same_parameters(left._parameters, right._parameters)


def aligned(left: Elements, right: Elements) -> tuple[Parts, Parts, tuple[Axis, ...]]:
    """The parts of two values of one kind, both in the order of the first, and their names."""
    check_same_kind(left, right)
    mine, theirs = left._parts, right._parts
    titles = ("The universes",) if len(left._axes) == 1 else ("The rows", "The columns")
    if len(left._axes) == 2 and mine[0].shape != theirs[0].shape:
        shapes = [" x ".join(map(str, parts[0].shape)) for parts in (mine, theirs)]
        raise InputError(f"The shapes differ: {shapes[0]} and {shapes[1]}. They must be equal.")
    axes = []
    for axis, (wanted, given) in enumerate(zip(left._axes, right._axes, strict=True)):
        index = (slice(None),) * axis + (order_of(wanted, given, titles[axis]),)
        theirs = tuple(part[index] for part in theirs)
        axes.append(wanted or given)
    return mine, theirs, tuple(axes)


def is_wider(value: object, other: object) -> bool:
    """Whether `other` is of the class of one row or one element of `value`."""
    return isinstance(value, Elements) and type(other) in _shapes(value)[1:]


def _shapes(value: Elements | type[Elements]) -> list[type[Elements]]:
    """A value's class, and then those of its rows and its elements."""
    own = value if isinstance(value, type) else type(value)
    return [own, *(_shapes(own._LOWER) if own._LOWER else ())]


def _check_same_parameters(mine: Mapping[str, float], theirs: Mapping[str, float]) -> None:
    for name, value in mine.items():
        if value != theirs[name]:
            raise InputError(f"Cannot combine {name} = {value:g} with {name} = {theirs[name]:g}.")


def _refuse_other_kinds(
    cls: type[Elements], cells: Any, depth: int, parameters: Mapping[str, float]
) -> None:
    """Check the cells' class first, since as an array an interval looks like an IF number."""
    if isinstance(cells, Elements):
        if type(cells) not in _shapes(cls):
            raise InputError(f"{cls.__name__} cannot hold {type(cells).__name__}.")
        _check_same_parameters(parameters, cells._parameters)
    elif depth and isinstance(cells, list | tuple):
        for cell in cells:
            if depth > 1 or isinstance(cell, Elements):
                _refuse_other_kinds(cls, cell, depth - 1, parameters)
