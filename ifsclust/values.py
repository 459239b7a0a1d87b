"""What every value in the library shares: read-only arrays, equality, pickling and display."""

from importlib import import_module
from typing import Any, TypeVar

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

A = TypeVar("A", bound=NDArray[Any])


def seal(array: A) -> A:
    """Make an array that the caller owns read-only, without copying it."""
    array.flags.writeable = False
    return array


def sealed_floats(values: ArrayLike) -> Floats:
    """A read-only float64 copy, so that later changes to the source cannot reach it."""
    return seal(np.array(values, dtype=np.float64))


class Value:
    """Base of the `attrs.frozen(eq=False)` classes that hold arrays or frames.

    Two values are equal when their fields are, with blanks (NaN) equal to each other.
    Copies and pickles come back read-only.
    """

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return _same(self._compared(), other._compared())

    def __hash__(self) -> int:
        return hash((type(self), _digest(self._compared())))

    def __reduce__(self) -> tuple[Any, ...]:
        state = {field.name: getattr(self, field.name) for field in _fields(self)}
        return _restore, (type(self), state)

    def _compared(self) -> tuple[object, ...]:
        return tuple(getattr(self, field.name) for field in _fields(self) if field.eq)


class Tabular:
    """Base of the values that a notebook shows as their own data frame."""

    __slots__ = ()

    def to_frame(self) -> pl.DataFrame:
        raise NotImplementedError

    def to_markdown(self, digits: int = 4, caption: str = "", *, explain: bool = False) -> str:
        """As `ifsclust.to_markdown`, which the package loads on first use."""
        return str(import_module("ifsclust").to_markdown(self, explain, digits, caption))

    def to_latex(self, digits: int = 4, caption: str = "", *, explain: bool = False) -> str:
        """As `ifsclust.to_latex`, which the package loads on first use."""
        return str(import_module("ifsclust").to_latex(self, explain, digits, caption))

    def _repr_html_(self) -> str:
        return self.to_frame()._repr_html_()


def _fields(value: Any) -> tuple["attrs.Attribute[Any]", ...]:
    return tuple(attrs.fields(type(value)))


def _same(left: Any, right: Any) -> bool:
    if type(left) is not type(right) and (left is None or right is None):
        return False
    if isinstance(left, np.ndarray):
        return np.array_equal(left, right, equal_nan=left.dtype.kind == "f")
    if isinstance(left, pl.Series | pl.DataFrame):
        return bool(left.equals(right))
    if isinstance(left, dict):
        return left.keys() == right.keys() and all(_same(left[key], right[key]) for key in left)
    if isinstance(left, tuple):
        return len(left) == len(right) and all(map(_same, left, right))
    return bool(left == right)


def _digest(part: object) -> object:
    """A hashable stand-in for a field, which is equal wherever `_same` is true."""
    if isinstance(part, np.ndarray):
        # Adding zero turns -0.0 into 0.0, which compares equal to it.
        return part.shape, (np.nan_to_num(part.astype(np.float64)) + 0.0).tobytes()
    if isinstance(part, pl.Series | pl.DataFrame):
        return part.shape
    if isinstance(part, tuple):
        return tuple(map(_digest, part))
    return None if isinstance(part, dict) else part


def _restore(cls: type[Value], state: dict[str, Any]) -> Value:
    value = object.__new__(cls)
    for name, part in state.items():
        for array in part if isinstance(part, tuple) else (part,):
            if isinstance(array, np.ndarray):
                seal(array)
        object.__setattr__(value, name, part)
    return value
