"""Max-min and max-product composition of arrays, in memory no larger than the matrices."""

import numpy as np

from ifsclust.algebra.base import Parts
from ifsclust.errors import choose
from ifsclust.system.parallel import allowed_threads, can_compile, in_threads
from ifsclust.values import Floats

# The compiled kernel runs when n * m * p is at least this. Below it, NumPy takes under 50 ms.
COMPILED_FROM = 50_000_000
_TERMS_IN_BLOCK = 2**16
_TERMS_IN_JOB = 2**24


def compose(left: Parts, right: Parts, norm: str, threads: int | None) -> Parts:
    """Compose n x m with m x p grades: mu by max and the norm, nu by min and its conorm."""
    multiply = choose("composition norm", norm, {"min": False, "product": True})
    threads = allowed_threads(threads)
    mu = max_of(left[0], right[0], multiply, threads)
    if len(left) == 1:
        return (mu,)
    if multiply:
        return mu, 1 - max_of(1 - left[1], 1 - right[1], multiply, threads)
    # Negating turns max-min into min-max, and unlike 1 - x it never rounds.
    return mu, -max_of(-left[1], -right[1], multiply, threads)


def max_of(left: Floats, right: Floats, multiply: bool, threads: int) -> Floats:
    """out[i, k] = max over j of min(left[i, j], right[j, k]), or of their product."""
    right = np.ascontiguousarray(right)
    out = np.full((len(left), right.shape[1]), -np.inf)
    if len(left) * right.size < COMPILED_FROM or not can_compile():
        both = np.multiply if multiply else np.minimum
        for rows in spans(len(left), _TERMS_IN_BLOCK // right.size):
            both(left[rows, :, None], right).max(axis=1, out=out[rows])
        return out

    from ifsclust.algebra.composition_kernel import raise_to_product

    # Read-only and writable arrays are different types to numba, which would compile each mix.
    left, right = np.ascontiguousarray(left).view(), right.view()
    left.flags.writeable = right.flags.writeable = False
    jobs = spans(len(left), max(_TERMS_IN_JOB // right.size, 16))
    in_threads(lambda rows: raise_to_product(out[rows], left[rows], right, multiply), jobs, threads)
    return out


def spans(count: int, step: int) -> list[slice]:
    """Slices that cover `count` positions, `step` at a time but at least one."""
    step = max(step, 1)
    return [slice(start, start + step) for start in range(0, count, step)]
