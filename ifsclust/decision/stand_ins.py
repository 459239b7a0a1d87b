"""What a blank counts as in a ranking: the shortfall to expect from the item's other cells.

The column's worst would sink an item and its best would lift it. Its mean does both, to a strong
item and to a weak one. So each column gets a least-squares line on how far the items lag behind on
the rest. The line never slopes down, or a better cell could cost an item its place.
"""

from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from ifsclust.decision.yardstick import Yardstick
from ifsclust.values import Floats

# Lags are near 1 in size, so a smaller variance is rounding error.
_NO_VARIANCE = 1e-18


@attrs.frozen(eq=False)
class StandIns:
    """The expected shortfalls.

    Attributes:
        lags: (n,) the weighted sum of each item's known shortfalls, each less its column's mean.
        lines: For each criterion with a blank, by its place: the (t, 1) intercept and slope.
    """

    lags: Floats
    lines: dict[int, tuple[Floats, Floats]]

    @classmethod
    def of(
        cls, yardsticks: Sequence[Yardstick], columns: Sequence[Floats], weights: Floats
    ) -> Self:
        lags, lines = np.zeros(len(columns[0])), {}
        for yardstick, cells, weight in zip(yardsticks, columns, weights, strict=True):
            lags += weight * _lag(yardstick.shortfalls(cells))
        for j, cells in enumerate(columns):
            if np.isnan(cells).any():
                gaps = yardsticks[j].shortfalls(cells)
                known = ~np.isnan(gaps[0])
                lines[j] = _rising_line((lags - weights[j] * _lag(gaps))[known], gaps[:, known])
        return cls(lags, lines)

    def fill(self, gaps: Floats, rows: slice, j: int, reach: Floats) -> None:
        """Replace NaN in the (t, b) shortfalls of these rows, from 0 up to the worst's `reach`."""
        if j in self.lines:
            intercept, slope = self.lines[j]
            blank = np.flatnonzero(np.isnan(gaps[0]))
            gaps[:, blank] = (intercept + slope * self.lags[rows][blank]).clip(0, reach)


def _lag(gaps: Floats) -> Floats:
    """(n,) how much more each item falls short than the column does on average; 0 where blank."""
    shortfalls = gaps.mean(axis=0)
    known = ~np.isnan(shortfalls)
    return np.where(known, shortfalls - shortfalls.mean(where=known), 0)


def _rising_line(lags: Floats, gaps: Floats) -> tuple[Floats, Floats]:
    middle, variance = lags.mean(), lags.var()
    covariances = (gaps @ (lags - middle))[:, None] / len(lags)
    slope = covariances.clip(min=0) / (variance if variance > _NO_VARIANCE else np.inf)
    return gaps.mean(axis=1, keepdims=True) - slope * middle, slope
