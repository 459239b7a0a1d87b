"""The transform of numbers before a mixture is fitted: log scales, and typos read as blanks."""

from collections.abc import Callable
from typing import Self

import attrs
import numpy as np

from ifsclust.clustering.features import Layout
from ifsclust.skew.log_scale import from_log, skewness, to_log, unskewing_shift, winsorized
from ifsclust.values import Bools, Floats, Ints, Value, sealed_floats

# A column with no more distinct values than this is a rating or a code, not an amount.
FEW_VALUES = 12
_SKEWED = 1.0  # A log scale is considered above this skewness.
# The preliminary groups were found without logs, so they favor the plain scale. To make up for
# that, a log may lose this much log-likelihood per item, times the share of variance within groups.
_ALLOWED_LOSS = 0.4
# This is used in place of infinity, which a model file cannot hold.
_NO_FENCE = float(np.finfo(np.float64).max)

# It returns (n,) labels, and is called only if a column is skewed. None asks for no log scales.
PreliminaryLabels = Callable[[], Ints] | None


def most_strays(n: int) -> int:
    """Up to this many of n items are strays: too few to be a group, and possibly typos."""
    return max(2, n // 500)


@attrs.frozen(eq=False)
class Transform(Value):
    """The log scales and outlier fences that are applied to (n, k) features before z-scores.

    Model files store this under the key "warp".

    Attributes:
        lows, shifts: (k,) each column's log scale; a shift of 0 leaves the column as it is.
        least, most: (k,) the fences. A row's only value beyond them is a typo.
        varied: (k,) 0 for a constant column, else 1.
    """

    lows: Floats = attrs.field(converter=sealed_floats)
    shifts: Floats = attrs.field(converter=sealed_floats)
    least: Floats = attrs.field(converter=sealed_floats)
    most: Floats = attrs.field(converter=sealed_floats)
    varied: Floats = attrs.field(converter=sealed_floats)

    @classmethod
    def fit(cls, values: Floats, layout: Layout, groups: PreliminaryLabels) -> Self:
        """A skewed number gets a log scale if that fits better within the preliminary `groups`."""
        columns = zip(values.T, layout.has_form("number"), strict=True)
        return cls(*np.transpose([_fit_column(x, groups, is_number) for x, is_number in columns]))

    def beyond(self, values: Floats) -> Bools:
        """(n, k) which cells lie beyond the fences."""
        return (values < self.least) | (values > self.most)

    def typos(self, values: Floats) -> Bools:
        """(n, k) marks a row's only cell beyond the fences, unless it has no other known cell."""
        typos = self.beyond(values)
        if typos.any():
            rows = np.flatnonzero(typos.any(axis=1))
            alone = (typos[rows].sum(axis=1) == 1) & (~np.isnan(values[rows]) @ self.varied > 1)
            typos[rows[~alone]] = False
        return typos

    def apply(self, values: Floats) -> Floats:
        transformed, at = values.astype(np.float64), np.flatnonzero(self.shifts)
        transformed[self.typos(transformed)] = np.nan
        transformed[:, at] = to_log(transformed[:, at], self.lows[at], self.shifts[at])
        return transformed

    def slopes(self, values: Floats) -> Floats:
        """(n, k) the derivative of each transformed value by the value itself."""
        slopes, at = np.ones(values.shape), np.flatnonzero(self.shifts)
        slopes[:, at] = 1 / (self.shifts[at] + (values[:, at] - self.lows[at]).clip(0))
        return slopes

    def restore(self, transformed: Floats) -> Floats:
        values, at = transformed.copy(), np.flatnonzero(self.shifts)
        values[:, at] = from_log(transformed[:, at], self.lows[at], self.shifts[at])
        return values


def _fit_column(cells: Floats, groups: PreliminaryLabels, is_number: bool) -> tuple[float, ...]:
    """One column's entry in each field of a Transform."""
    order = np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))]
    x = cells[order]
    varied = len(x) > 0 and x[-1] - x[0] > 1e-14 * np.abs(x).max()
    if not (varied and is_number):
        return 0.0, 0.0, -_NO_FENCE, _NO_FENCE, varied
    shift = _log_shift(x, groups()[order]) if groups and _is_skewed(x) else 0.0
    fences = _fences(to_log(x, x[0], shift) if shift else x)
    with np.errstate(over="ignore"):
        fences = from_log(fences, x[0], shift) if shift else fences
    return x[0], shift, *fences.clip(-_NO_FENCE, _NO_FENCE), varied


def _fences(ordered: Floats) -> Floats:
    """The fences: drop the strays at both ends, and widen what is left by its own range.

    Tukey's fences would treat a small, distant group as outliers, whereas these enclose it.
    """
    strays = most_strays(len(ordered))
    inner = ordered[strays:-strays]
    if len(inner) <= 2 * strays or inner[0] == inner[-1]:
        return np.array([-np.inf, np.inf])
    # The extra 0.1% keeps a rating that lies exactly on a fence inside it, despite rounding error.
    reach = 1.001 * (inner[-1] - inner[0])
    return np.array([inner[0] - reach, inner[-1] + reach])


def _is_skewed(ordered: Floats) -> bool:
    x = (ordered - ordered[0]) / (ordered[-1] - ordered[0])
    return bool(np.count_nonzero(np.diff(x)) >= FEW_VALUES and skewness(winsorized(x)) > _SKEWED)


def _log_shift(ordered: Floats, groups: Ints) -> float:
    """The shift of a log scale for sorted, skewed values, or 0 if they are better without one.

    Groups of unequal size also skew a column, so the log must also fit within the groups.
    """
    span = ordered[-1] - ordered[0]
    x = (ordered - ordered[0]) / span
    shift, sizes = unskewing_shift(x), np.bincount(groups)

    def residuals(y: Floats) -> Floats:
        return np.asarray(y - (np.bincount(groups, y) / sizes.clip(1))[groups])

    def negative_log_likelihood(y: Floats) -> float:
        """For a Gaussian in each group, with its variance shrunk toward the pooled one."""
        squares = np.bincount(groups, residuals(y) ** 2)
        pooled = squares.mean() / sizes.mean() + 1e-100
        return float(sizes @ np.log((squares + 3 * pooled) / (sizes + 3)) / 2)

    logs = np.log(x + shift)
    # The sum is the Jacobian of the log.
    loss = (negative_log_likelihood(logs) + logs.sum() - negative_log_likelihood(x)) / len(x)
    return float(span * shift) if loss < _ALLOWED_LOSS * residuals(x).var() / x.var() else 0.0
