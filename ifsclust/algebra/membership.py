"""Membership functions: each maps a number, or an array of any shape, to grades."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.validation import as_floats, parameter
from ifsclust.errors import InputError
from ifsclust.values import Floats

Membership = Callable[[ArrayLike], Floats]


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

    return _of(lambda x: np.minimum(edge(x - left, low - left), edge(right - x, right - high)))


def gaussian(center: float, sigma: float) -> Membership:
    """exp(-(x - center)^2 / (2 sigma^2))."""
    center = parameter("center", center)
    sigma = parameter("sigma", sigma, "above 0", lambda x: x > 0)
    return _of(lambda x: np.exp(-(((x - center) / sigma) ** 2) / 2))


def sigmoid(center: float, slope: float) -> Membership:
    """1 / (1 + exp(-slope (x - center))). It falls if the slope is negative."""
    center, slope = parameter("center", center), parameter("slope", slope, "not 0", bool)
    return _of(lambda x: 1 / (1 + np.exp(-slope * (x - center))))


def _of(formula: Callable[[Floats], Floats]) -> Membership:
    def membership(x: ArrayLike) -> Floats:
        # Far out, an overflow to infinity gives the right limit, 0 or 1.
        with np.errstate(over="ignore"):
            return formula(as_floats(x, "x"))

    return membership
