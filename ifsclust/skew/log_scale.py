"""The shifted log scale for skewed amounts: y = ln(1 + (x - low) / shift)."""

import numpy as np

from ifsclust.values import Floats

# The shifts that are tried, as multiples of the median excess over the least value.
_SHIFTS = np.array([0.03, 0.1, 0.3, 1, 3])


def to_log(x: Floats, low: Floats | float, shift: Floats | float) -> Floats:
    """The log scale, continued linearly below `low` so that it is defined for any new value."""
    excess = (x - low) / shift
    return np.asarray(np.log1p(np.maximum(excess, 0)) + np.minimum(excess, 0))


def from_log(y: Floats, low: Floats | float, shift: Floats | float) -> Floats:
    return np.asarray(low + shift * (np.expm1(np.maximum(y, 0)) + np.minimum(y, 0)))


def winsorized(ordered: Floats) -> Floats:
    """Sorted values clipped at 2% from each end, to limit the effect of a small far group."""
    outer = max(int(len(ordered) > 5), len(ordered) // 50)
    return ordered.clip(ordered[outer], ordered[-1 - outer])


def skewness(x: Floats) -> Floats:
    """m3 / m2^1.5 along the last axis, for values near 1 in size."""
    x = x - x.mean(axis=-1, keepdims=True)
    return np.asarray((x * x * x).mean(axis=-1) / (x * x).mean(axis=-1).clip(1e-100) ** 1.5)


def unskewing_shift(ordered: Floats) -> float:
    """The shift that leaves the least skew in sorted values, which are not all equal."""
    excess = ordered - ordered[0]
    shifts = _SHIFTS * max(np.median(excess[excess > 0]), excess[-1] * 1e-300)
    return float(shifts[np.abs(skewness(to_log(winsorized(excess), 0, shifts[:, None]))).argmin()])
