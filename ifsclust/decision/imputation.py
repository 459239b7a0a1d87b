"""Regression imputation: what a blank counts as in a ranking.

The column's worst would sink an item and its best would lift it. Its mean does both, to a strong
item and to a weak one. So each column gets a least-squares line on the items' weighted standing in
the other columns. The line never slopes down, or a better cell could cost an item its place.
"""

from collections.abc import Sequence

import numpy as np

from ifsclust.values import Floats

# Standings are near 1 in size, so a smaller variance is rounding error.
_NO_VARIANCE = 1e-18


def impute(criteria: Sequence[Floats], weights: Floats) -> None:
    """Fill the NaN of each criterion's (parts, n) array in place, between its least and greatest.

    All criteria must run the same way. An item with no known cell stays NaN.
    """
    blanks = [np.isnan(parts[0]) for parts in criteria]
    if not any(blank.any() for blank in blanks):
        return
    standings = sum(w * _deviations(parts) for w, parts in zip(weights, criteria, strict=True))
    unknown = np.logical_and.reduce(blanks)
    for parts, blank, weight in zip(criteria, blanks, weights, strict=True):
        if blank.any():
            others, known = standings - weight * _deviations(parts), parts[:, ~blank]
            intercept, slope = _rising_line(others[~blank], known)
            ends = known.min(axis=1, keepdims=True), known.max(axis=1, keepdims=True)
            rows = np.flatnonzero(blank & ~unknown)
            parts[:, rows] = (intercept + slope * others[rows]).clip(*ends)


def _deviations(parts: Floats) -> Floats:
    """(n,) each item's distance above the column's mean; 0 where blank."""
    values = parts.mean(axis=0)
    known = ~np.isnan(values)
    return np.where(known, values - values.mean(where=known), 0)


def _rising_line(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    middle, variance = x.mean(), x.var()
    covariances = (y @ (x - middle))[:, None] / len(x)
    slope = covariances.clip(min=0) / (variance if variance > _NO_VARIANCE else np.inf)
    return y.mean(axis=1, keepdims=True) - slope * middle, slope
