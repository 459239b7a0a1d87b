"""T-norms, which mean "and", each with the conorm that means "or"."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ifsclust.values import Floats


class Norm(NamedTuple):
    t_norm: Callable[[Floats, Floats], Floats]
    conorm: Callable[[Floats, Floats], Floats]


def dual_power(x: Floats, k: float | Floats) -> Floats:
    """1 - (1 - x)^k, which keeps its digits for a tiny x, as the q-th power of a grade may be."""
    tiny = x < 1e-6
    return np.where(tiny, 0.0 - np.expm1(k * np.log1p(-x * tiny)), 1 - (1 - x) ** k)


# These two are arranged to commute, and to treat 0 and 1, without rounding.
def probabilistic_sum(a: Any, b: Any) -> Any:
    """a + b - a b, of two floats or two arrays."""
    if type(a) is float:
        larger, smaller = (a, b) if a > b else (b, a)
    else:
        larger, smaller = np.maximum(a, b), np.minimum(a, b)
    return larger + smaller * (1 - larger)


def _bounded_difference(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.maximum(np.minimum(a, b) - (1 - np.maximum(a, b)), 0))


def _bounded_sum(a: Floats, b: Floats) -> Floats:
    return np.minimum(a + b, 1)


NORMS = {
    "min": Norm(np.minimum, np.maximum),
    "product": Norm(np.multiply, probabilistic_sum),
    "lukasiewicz": Norm(_bounded_difference, _bounded_sum),
}
