"""Regression imputation: what a blank counts as in a ranking.

Filling in the column's mean would penalize a strong item and reward a weak one. So a blank is
predicted by a least-squares line from the item's strength, which is the weighted sum of its other
cells. The slope is never negative, because a better cell could otherwise lower an item's rank.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ifsclust.values import Floats

# Strengths are near 1 in size, so a smaller variance is rounding error.
_NO_VARIANCE = 1e-18


class Regression(NamedTuple):
    """One criterion's regression on the items' strengths.

    `mean` is that of the known cells. The rest are (parts, 1): an estimate is intercept + slope
    times strength, clipped to `low` and `high`.
    """

    mean: float
    intercept: Floats
    slope: Floats
    low: Floats
    high: Floats


def fit_lines(criteria: Sequence[Floats], weights: Floats) -> list[Regression]:
    """A line for each criterion's (parts, n) array. More must be better on all, or on none."""
    means = [float(np.nanmean(parts)) for parts in criteria]
    strengths, lines = _strengths(criteria, weights, means), []
    for parts, weight, mean in zip(criteria, weights, means, strict=True):
        filled = ~np.isnan(parts[0])
        known = parts[:, filled]
        others = strengths[filled] - weight * (known.mean(axis=0) - mean)
        ends = known.min(axis=1, keepdims=True), known.max(axis=1, keepdims=True)
        lines.append(Regression(mean, *_rising_line(others, known), *ends))
    return lines


def worst_lines(criteria: Sequence[Floats]) -> list[Regression]:
    """Lines of slope 0, which give a blank the least value of its (parts, n) array."""
    lows = (np.nanmin(parts, axis=1, keepdims=True) for parts in criteria)
    return [Regression(0.0, low, 0 * low, low, low) for low in lows]


def impute(criteria: Sequence[Floats], weights: Floats, lines: Sequence[Regression] = ()) -> None:
    """Fill the NaN in place, from `lines` or fitted ones. An item that is all NaN stays so."""
    blanks = [np.isnan(parts[0]) for parts in criteria]
    if not any(blank.any() for blank in blanks):
        return
    lines = lines or fit_lines(criteria, weights)
    strengths = _strengths(criteria, weights, [line.mean for line in lines])
    unknown = np.logical_and.reduce(blanks)
    for parts, blank, line in zip(criteria, blanks, lines, strict=True):
        rows = np.flatnonzero(blank & ~unknown)
        parts[:, rows] = (line.intercept + line.slope * strengths[rows]).clip(line.low, line.high)


def _strengths(criteria: Sequence[Floats], weights: Floats, means: Sequence[float]) -> Floats:
    """(n,) the weighted sum of how far each item's known cells lie above their columns' means."""
    total = np.zeros(criteria[0].shape[1])
    for parts, weight, mean in zip(criteria, weights, means, strict=True):
        total += weight * np.nan_to_num(parts.mean(axis=0) - mean, copy=False)
    return total


def _rising_line(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The least-squares intercept and slope of (parts, n) y on x, with no slope below 0."""
    middle, variance = x.mean(), x.var()
    covariances = (y @ (x - middle))[:, None] / len(x)
    slope = covariances.clip(min=0) / (variance if variance > _NO_VARIANCE else np.inf)
    return y.mean(axis=1, keepdims=True) - slope * middle, slope
