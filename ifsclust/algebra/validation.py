"""What makes a grade, or a pair of grades, valid. These functions see only arrays."""

import math
from collections.abc import Callable, Sized
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ifsclust.errors import InputError, counted
from ifsclust.values import Bools, Floats, seal

# How far mu + nu may pass 1: enough for pairs that were once stored as float32.
ROUNDING = 1e-7

# Says where an index is, as " at row 2, column 3".
Place = Callable[[tuple[int, ...]], str]


def invalid_pairs(mu: ArrayLike, nu: ArrayLike) -> Bools:
    """True where <mu, nu> is no IF number, rounding aside. NaN, a blank, is not invalid."""
    mu, nu = np.asarray(mu), np.asarray(nu)
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray((mu < 0) | (nu < 0) | (mu > 1) | (nu > 1) | (mu + nu > 1 + ROUNDING))


def hesitancy(mu: Floats, nu: Floats) -> Floats:
    """pi = 1 - mu - nu. It is never negative, and is exactly the same if mu and nu swap."""
    return np.maximum(1 - (mu + nu), 0)


def opposite(x: Floats) -> Floats:
    """1 - x, exact in decimal to 15 places, so that 1 - 0.8 lies in the cut at 0.2."""
    digits = np.rint(x * 1e15)
    return np.where(digits / 1e15 == x, (1e15 - digits) / 1e15, 1 - x)


def settled(mu: Floats, nu: Floats) -> tuple[Floats, Floats]:
    """Where rounding took mu + nu past 1, take the excess off the smaller of the two."""
    over = mu + nu > 1
    if not over.any():
        return mu, nu
    return np.where(over & (mu < nu), 1 - nu, mu), np.where(over & (mu >= nu), 1 - mu, nu)


def as_floats(values: Any, what: str, ndim: int | None = None) -> Floats:
    """A new float64 array of the numbers in `values`. Text is refused, not parsed."""
    form = {None: "numbers", 0: "a number", 1: "a list of numbers", 2: "rows of numbers"}[ndim]
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(values), np.nan, values.data)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{what} must be {form}{_uneven_row(values)}.") from None
    if array.dtype.kind not in "biuf":
        # Only odd input comes here: fractions, None for a blank, or a mistake to point at.
        for index, cell in np.ndenumerate(np.array(values, dtype=object)):
            if not (cell is None or isinstance(cell, Real)):
                where = f" at index {list(index)}" if index else ""
                raise InputError(f"{what} must be {form}, but got {cell!r:.60}{where}.")
    if ndim is not None and array.ndim != ndim:
        raise InputError(f"{what} must be {form}, but got the shape {array.shape}.")
    try:
        return np.array(array, dtype=np.float64, order="C")
    except OverflowError:
        raise InputError(f"{what} holds a number too large for a float.") from None


def parameter(
    name: str, value: object, rule: str = "", holds: Callable[[float], bool] = math.isfinite
) -> float:
    """One finite number that obeys a rule, such as "at least 0"."""
    if not (isinstance(value, Real) and math.isfinite(value) and holds(float(value))):
        raise InputError(f"{name} must be a finite number{rule and ', '}{rule}; got {value!r:.60}.")
    return float(value)


def at_least_zero(name: str, value: object) -> float:
    return parameter(name, value, "at least 0", lambda x: x >= 0)


def checked_grades(values: Floats, place: Place, what: str = "The grade") -> Floats:
    """Seal an array of grades, or name the first that is outside [0, 1] or NaN."""
    if not values.size:
        raise InputError(f"There are no grades (the shape is {values.shape}). Give at least one.")
    if not (values.min() >= 0 and values.max() <= 1):
        index, others = first_of(~((values >= 0) & (values <= 1)))
        raise InputError(f"{what}{place(index)} is {values[index]}: it must be in [0, 1].{others}")
    return seal(values)


def checked_pairs(mu: Floats, nu: Floats, place: Place) -> tuple[Floats, Floats]:
    """Seal two arrays of one shape in which mu + nu <= 1, or name the first bad pair."""
    invalid = invalid_pairs(checked_grades(mu, place, "mu"), checked_grades(nu, place, "nu"))
    if invalid.any():
        index, others = first_of(invalid)
        raise InputError(
            f"<{mu[index]}, {nu[index]}>{place(index)} is no IF number: mu + nu is "
            f"{mu[index] + nu[index]:.9g}, and must be at most 1.{others}"
        )
    mu, nu = settled(mu, nu)
    return seal(mu), seal(nu)


def first_of(bad: Bools) -> tuple[tuple[int, ...], str]:
    """The index of the first bad cell, and a sentence that counts any others."""
    index = tuple(map(int, np.unravel_index(bad.argmax(), bad.shape)))
    more = int(bad.sum()) - 1
    return index, f" The same goes for {counted(more, 'other')}." if more else ""


def _uneven_row(rows: Any) -> str:
    lengths = [len(row) if isinstance(row, Sized) else 1 for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            return f", but row {index} has {counted(length, 'value')} and row 0 has {lengths[0]}"
    return ", evenly nested"
