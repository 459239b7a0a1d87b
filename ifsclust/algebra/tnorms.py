"""T-norms, which mean "and", each with the conorm that means "or"."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ifsclust.values import Floats


class Norm(NamedTuple):
    t_norm: Callable[[Floats, Floats], Floats]
    conorm: Callable[[Floats, Floats], Floats]


# These two are arranged to commute, and to treat 0 and 1, without rounding.
def _probabilistic_sum(a: Floats, b: Floats) -> Floats:
    larger = np.maximum(a, b)
    return np.asarray(larger + np.minimum(a, b) * (1 - larger))


def _bounded_difference(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.maximum(np.minimum(a, b) - (1 - np.maximum(a, b)), 0))


def _bounded_sum(a: Floats, b: Floats) -> Floats:
    return np.minimum(a + b, 1)


NORMS = {
    "min": Norm(np.minimum, np.maximum),
    "product": Norm(np.multiply, _probabilistic_sum),
    "lukasiewicz": Norm(_bounded_difference, _bounded_sum),
}
