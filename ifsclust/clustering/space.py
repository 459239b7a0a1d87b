"""The one Euclidean space in which every method works.

Since dmu^2 + dnu^2 + dpi^2 = (dmu - dnu)^2 / 2 + 3 (dmu + dnu)^2 / 2, the weighted IF distance is
the ordinary distance between the coordinates sqrt(w/4) (mu - nu) and sqrt(3w/4) (mu + nu).
A number is sqrt(w) x, and a category is its one-hot vector times sqrt(w/2).
"""

from typing import Self

import attrs
import numpy as np

from ifsclust.clustering.features import Layout
from ifsclust.errors import InputError
from ifsclust.values import Floats, Value, seal, sealed_floats

# A criterion of weight 0 is carried at this share of the spread: too small to move any distance,
# yet it gives each center its true mean there.
_CARRIED = 2.0**-40
_FIT_ROWS = 50_000
_EMBED_CELLS = 2**16


@attrs.frozen(eq=False)
class Space(Value):
    """An invertible map from features to coordinates that are centered and near 1 in size.

    Attributes:
        layout: Which feature columns make up each criterion.
        origin: (k,) the features' mean, which maps to 0.
        factors: (k,) what each coordinate is multiplied by.
        shares: (k,) each coordinate's share of the weight; 0 if it does not count.
        unit: The true length of one coordinate step; a power of two, so it adds no rounding.
        norm: (k, k) Cholesky factor L of an A-norm, A = L L', or None.
        multipliers: (k,) Li and Yu's weights, applied to each cell as w * <mu, nu>, or None.
    """

    layout: Layout
    origin: Floats = attrs.field(converter=sealed_floats)
    factors: Floats = attrs.field(converter=sealed_floats)
    shares: Floats = attrs.field(converter=sealed_floats)
    unit: float
    norm: Floats | None = attrs.field(
        default=None, converter=attrs.converters.optional(sealed_floats)
    )
    multipliers: Floats | None = attrs.field(
        default=None, converter=attrs.converters.optional(sealed_floats)
    )

    @classmethod
    def fit(
        cls, values: Floats, layout: Layout, weights: Floats, multipliers: Floats | None = None
    ) -> Self:
        """The space for (n, k) features under (s,) criterion weights."""
        values = values[:: 1 if len(values) <= _FIT_ROWS else len(values) // 4096].astype(
            np.float64, copy=False
        )
        # `embed` refuses an infinite value, and can say in which row it is.
        values = np.where(np.isinf(values), np.nan, values)
        if multipliers is not None:
            multipliers = layout.per_column(multipliers)
            values = _multiplied(values, layout, multipliers)
        known = ~np.isnan(values)
        origin = np.where(known, values / np.maximum(known.sum(axis=0), 1), 0).sum(axis=0)
        reach = np.where(known, np.abs(_rotated(values - origin, layout)), 0).max(axis=0)

        shares = layout.per_column(weights / np.array(layout.widths))
        factors: Floats = np.sqrt(layout.per_column(weights) * _form_factors(layout))
        longest = float((reach * factors).max())
        unit = float(2.0 ** np.floor(np.log2(longest))) if longest > 0 else 1.0
        carried = _CARRIED / np.where(reach > 0, reach, np.maximum(np.abs(origin), 1))
        factors = np.where(shares > 0, factors / unit, carried)
        return cls(layout, origin, factors, shares, unit, None, multipliers)

    def embed(self, values: Floats) -> Floats:
        """(n, k) features as new read-only coordinates of the same float type."""
        points = np.empty(values.shape, values.dtype)
        size = max(1, _EMBED_CELLS // values.shape[1])
        for start in range(0, len(values), size):
            block = values[start : start + size]
            _refuse_infinite(block, self.layout, start)
            if self.multipliers is not None:
                block = _multiplied(block, self.layout, self.multipliers)
            block = _rotated(block - self.origin, self.layout)
            block *= self.factors
            points[start : start + size] = block if self.norm is None else block @ self.norm
        return seal(points)

    def restore(self, points: Floats) -> Floats:
        """Coordinates as features again, with every pair a valid IF number."""
        if self.norm is not None:
            points = np.linalg.solve(self.norm.T, points.T).T
        values: Floats = points / self.factors
        mu = self.layout.first_columns("pair")
        score, accuracy = values[:, mu], values[:, mu + 1]
        values[:, mu], values[:, mu + 1] = (accuracy + score) / 2, (accuracy - score) / 2
        values += self.origin
        if self.multipliers is not None:
            values = _multiplied(values, self.layout, 1 / self.multipliers)
        values[:, mu] = np.clip(values[:, mu], 0, 1)
        values[:, mu + 1] = np.clip(values[:, mu + 1], 0, 1 - values[:, mu])
        return values


def _refuse_infinite(values: Floats, layout: Layout, first_row: int) -> None:
    infinite = np.isinf(values)
    if infinite.any():
        row, column = np.argwhere(infinite)[0]
        criterion = np.searchsorted(layout.starts, column, side="right") - 1
        raise InputError(
            f"The value at row {first_row + row}, column {criterion} (counting from 0) is "
            f"{values[row, column]}. Give a finite number, or NaN for a blank."
        )


def _form_factors(layout: Layout) -> Floats:
    factors = layout.per_column([0.5 if form == "levels" else 1.0 for form in layout.forms])
    mu = layout.first_columns("pair")
    factors[mu], factors[mu + 1] = 0.25, 0.75
    return factors


def _rotated(values: Floats, layout: Layout) -> Floats:
    """Turn each (mu, nu) into (mu - nu, mu + nu), in place."""
    if "pair" in layout.forms:
        first = layout.first_columns("pair")
        mu, nu = values[:, first], values[:, first + 1]
        values[:, first], values[:, first + 1] = mu - nu, mu + nu
    return values


def _multiplied(values: Floats, layout: Layout, multipliers: Floats) -> Floats:
    """w * <mu, nu> = <1 - (1 - mu)^w, nu^w>, reading any other column as the mu of <x, 1 - x>."""
    grades = np.clip(values, 0, 1)
    result: Floats = 1 - (1 - grades) ** multipliers
    nu = layout.first_columns("pair") + 1
    result[:, nu] = grades[:, nu] ** multipliers[nu]
    return result
