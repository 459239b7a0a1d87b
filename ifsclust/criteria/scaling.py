"""Putting criteria on one footing: min-max, guarded against far-out values."""

from collections.abc import Callable

import attrs
import numpy as np

from ifsclust.skew.log_scale import from_log, skewness, to_log, unskewing_shift
from ifsclust.skew.outliers import tukey_fences
from ifsclust.values import Bools, Floats

_WIDE_FENCES_FROM = 1000  # From this many rows, the fences enclose the 1st to 99th percentiles.
_COMPRESSION = 10.0  # See `Scale.fences`.
# If the logs are skewed to the left by more than this, a few tiny amounts would dominate them.
_LONG_TAIL = 1.0
# Keeps a value that lies on a fence inside it, in whatever unit it was typed.
_SLACK = 1e-9


@attrs.frozen
class Scale:
    """How one criterion's cells become features. The defaults change nothing.

    Attributes:
        low: The value that becomes 0.
        span: The distance from there to the value that becomes 1, on the log scale if any.
        fences: Values beyond these are far out. Where they are set, an excess e over [0, 1] is
            compressed to 0.1 ln(1 + 10 e).
        shrink: The factor that keeps this criterion from swamping the others.
        shift: If not 0, values are first put on the log scale ln(1 + (x - low) / shift).
        levels: If not empty, the only levels of a category that get a feature, by index.
    """

    low: float = 0.0
    span: float = 1.0
    fences: tuple[float, float] | None = None
    shrink: float = 1.0
    shift: float = 0.0
    levels: tuple[int, ...] = ()

    @property
    def high(self) -> float:
        """The value that becomes 1, before any shrinking."""
        return float(attrs.evolve(self, shrink=1.0).restore(np.ones(1))[0])

    def unit(self, cells: Floats) -> Floats:
        """Numbers on the unit interval, before any shrinking."""
        excess = to_log(cells, self.low, self.shift) if self.shift else cells - self.low
        with np.errstate(over="ignore"):
            return self._map_excess(np.clip(excess / self.span, -1e300, 1e300), np.log1p)

    def apply(self, cells: Floats) -> Floats:
        values = self.unit(cells)
        return values if self.shrink == 1 else 0.5 + self.shrink * (values - 0.5)

    def restore(self, features: Floats) -> Floats:
        values = features.copy() if self.shrink == 1 else 0.5 + (features - 0.5) / self.shrink
        excess = self.span * self._map_excess(values, np.expm1)
        return from_log(excess, self.low, self.shift) if self.shift else self.low + excess

    def far_out(self, cells: Floats) -> Bools:
        low, high = self.fences or (-np.inf, np.inf)
        return (cells < low) | (cells > high)

    def _map_excess(self, values: Floats, function: Callable[[Floats], Floats]) -> Floats:
        if self.fences is not None:
            outside = np.flatnonzero((values < 0) | (values > 1))
            edge = values[outside].clip(0, 1)
            excess = values[outside] - edge
            mapped = function(_COMPRESSION * np.abs(excess)) / _COMPRESSION
            values[outside] = edge + np.sign(excess) * mapped
        return values


def blanks(cells: Floats) -> Bools:
    """(n,) which cells are blank, of any kind."""
    return np.isnan(cells if cells.ndim == 1 else cells[:, 0])


def known_cells(cells: Floats) -> Floats:
    blank = blanks(cells)
    return cells[~blank] if blank.any() else cells


def is_constant(cells: Floats) -> bool:
    """Whether the known cells are all equal, but for the rounding that merging experts leaves."""
    known = known_cells(cells)
    return len(known) == 0 or bool(np.ptp(known, axis=0).max() <= 1e-15 * np.abs(known).max())


def is_two_valued(numbers: Floats) -> bool:
    """Whether no known number lies strictly between the least and the greatest."""
    known = known_cells(numbers)
    return not len(known) or not ((known > known.min()) & (known < known.max())).any()


def guarded(cells: Floats) -> Scale:
    """Min-max over the values inside the fences."""
    known = known_cells(cells)
    if is_constant(known):
        return min_max(known)
    low, high = tukey_fences(known)
    if len(known) >= _WIDE_FENCES_FROM:
        lowest, highest = np.quantile(known, [0.01, 0.99])
        low, high = min(low, lowest), max(high, highest)
    fences = float(low - _SLACK * (high - low)), float(high + _SLACK * (high - low))
    inside = known[(known >= fences[0]) & (known <= fences[1])]
    return min_max(known) if is_constant(inside) else attrs.evolve(min_max(inside), fences=fences)


def min_max(cells: Floats) -> Scale:
    known = known_cells(cells)
    if is_constant(known):
        return Scale(float(known[0]) if len(known) else 0.0, float(np.abs(known).sum()) or 1.0)
    return Scale(float(known.min()), float(np.ptp(known)))


def z_score(cells: Floats) -> Scale:
    known, plain = known_cells(cells), min_max(cells)
    if is_constant(known):
        return plain
    # Measured on the unit interval, where no square can overflow.
    return Scale(float(known.mean()), float(plain.unit(known).std()) * plain.span)


def logarithmic(cells: Floats) -> Scale:
    """Min-max of ln x. If x reaches 0, or its logs have a long left tail, x is shifted first."""
    known, plain = known_cells(cells), min_max(cells)
    if is_constant(known):
        return plain
    shift = plain.low
    # A shift that is too small for the range would make their ratio overflow.
    if shift <= plain.span * 1e-300 or (
        skewness(plain.unit(known)) > 0 and skewness(np.log(known)) < -_LONG_TAIL
    ):
        shift = max(shift, unskewing_shift(np.sort(known)))
    return Scale(plain.low, float(np.log1p(plain.span / shift)), shift=shift)


SCALINGS: dict[str, Callable[[Floats], Scale]] = {
    "auto": guarded,
    "minmax": min_max,
    "zscore": z_score,
    "log": logarithmic,
    "none": lambda cells: Scale(),
}
