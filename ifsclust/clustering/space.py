"""The one Euclidean space in which every method works.

Since dmu^2 + dnu^2 + dpi^2 = (dmu - dnu)^2 / 2 + 3 (dmu + dnu)^2 / 2, the weighted IF distance is
the ordinary distance between the coordinates sqrt(w/4) (mu - nu) and sqrt(3w/4) (mu + nu).
A number is sqrt(w) x, and a category is its one-hot vector times sqrt(w/2). In a criterion of p
numbers or p pairs, each has the weight w/p.
"""

from typing import Self

import attrs
import numpy as np

from ifsclust.clustering.engine.dask_rows import is_lazy, rows_of
from ifsclust.clustering.engine.numpy_pass import block_rows
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Layout
from ifsclust.clustering.mixture.transform import Transform
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats, Value, seal, sealed_floats

# A criterion of weight 0 is scaled to this share of its range. That is too small to change any
# distance, but each center still gets its true mean on the criterion.
_ZERO_WEIGHT_SCALE = 2.0**-40
_FIT_ROWS = 50_000
# Beyond this a coordinate's square, summed over rows and columns, may overflow.
_FARTHEST = 1e140


@attrs.frozen(eq=False)
class Space(Value):
    """An invertible map from features to coordinates that are centered and near 1 in size.

    Attributes:
        layout: Which feature columns make up each criterion.
        origin: (k,) the features' mean, which maps to 0.
        factors: (k,) what each coordinate is multiplied by.
        shares: (k,) each coordinate's share of the weight, which may be 0.
        unit: The true length of one coordinate step; a power of two, so it adds no rounding.
        norm: (k, k) Cholesky factor L of an A-norm, A = L L', or None.
        multipliers: (k,) Li and Yu's weights, applied to each cell as w * <mu, nu>, or None.
        transform: The log scales and fences that apply before all else, or None.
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
    transform: Transform | None = None

    @classmethod
    def fit(
        cls, values: Floats, layout: Layout, weights: Floats, multipliers: Floats | None = None
    ) -> Self:
        """The space for (n, k) features under (s,) criterion weights."""
        values = _fit_sample(values)
        # `embed` refuses an infinite value, and can name its row.
        if (infinite := np.isinf(values)).any():
            values = np.where(infinite, np.nan, values)
        if multipliers is not None:
            multipliers = layout.per_column(multipliers)
            values = multiplied(values, layout, multipliers)
        known = ~np.isnan(values)
        origin = (values / np.maximum(known.sum(axis=0), 1)).sum(axis=0, where=known)
        offsets = _rotated(values - origin, layout)
        extents = np.abs(offsets, out=offsets).max(axis=0, where=known, initial=0)

        shares = layout.per_column(weights / np.array(layout.widths))
        factors: Floats = np.sqrt(layout.per_column(weights) * _squared_factors(layout))
        longest = float((extents * factors).max())
        unit = float(2.0 ** np.floor(np.log2(longest))) if longest > 0 else 1.0
        unweighted = _ZERO_WEIGHT_SCALE / np.where(
            extents > 0, extents, np.maximum(np.abs(origin), 1)
        )
        factors = np.where(shares > 0, factors / unit, unweighted)
        return cls(layout, origin, factors, shares, unit, None, multipliers)

    def embed(self, values: Floats, threads: int | None = None, in_place: bool = False) -> Floats:
        """(n, k) features as read-only coordinates of the same float type; lazy for a Dask array.

        `in_place` writes them over `values`, which must be a NumPy array that the caller owns.
        """
        rows, size = rows_of(values, threads=threads), block_rows(2 * values.shape[1])
        # NumPy is slow to broadcast a short row over many, so the row is repeated in advance.
        repeats = (size if size < len(values) and not is_lazy(values) else 1, 1)
        origin, factors = np.tile(self.origin, repeats), np.tile(self.factors, repeats)
        farthest = min(_FARTHEST, float(np.finfo(values.dtype).max))

        def place(part: MemoryRows, start: int) -> Floats:
            block = part.points
            _refuse(np.isinf(block), block, self.layout, start, "Give a finite number, or")
            if self.transform is not None:
                block = self.transform.apply(block)
            if self.multipliers is not None:
                block = multiplied(block, self.layout, self.multipliers)
            with np.errstate(over="ignore"):
                block = _rotated(np.subtract(block, origin[: len(block)], order="C"), self.layout)
                block *= factors[: len(block)]
            advice = "That is too far from the other values to compute with. Correct it, or give"
            _refuse(np.abs(block) > farthest, part.points, self.layout, start, advice)
            block = block if self.norm is None else block @ self.norm
            return block.astype(part.points.dtype, copy=False)

        def overwrite(part: MemoryRows, start: int) -> None:
            part.points[:] = place(part, start)

        if in_place:
            rows.fold(overwrite, lambda *_: None, size)
        points = values if in_place else rows.per_row(place, size)
        return points if is_lazy(points) else seal(points)

    def restore(self, points: Floats) -> Floats:
        """Coordinates as features again, with every pair a valid IF number."""
        if self.norm is not None:
            points = np.linalg.solve(self.norm.T, points.T).T
        values: Floats = points / self.factors
        mu = self.layout.mu_columns
        score, accuracy = values[:, mu], values[:, mu + 1]
        values[:, mu], values[:, mu + 1] = (accuracy + score) / 2, (accuracy - score) / 2
        values += self.origin
        if self.multipliers is not None:
            values = multiplied(values, self.layout, 1 / self.multipliers)
        values[:, mu] = np.clip(values[:, mu], 0, 1)
        values[:, mu + 1] = np.clip(values[:, mu + 1], 0, 1 - values[:, mu])
        return values if self.transform is None else self.transform.restore(values)


def _fit_sample(values: Floats) -> Floats:
    """Enough of the rows, in memory, to estimate each column's mean and extent."""
    rows = rows_of(values)
    step = 1 if len(rows) <= _FIT_ROWS else len(rows) // 4096
    seen = rows.take(np.arange(0, len(rows), step)).points.astype(np.float64, copy=False)
    if step == 1 or (np.fmax.reduce(seen) > np.fmin.reduce(seen)).any():
        return seen
    return np.vstack([seen, *column_ranges(values)])


def column_ranges(values: Floats, threads: int | None = None) -> tuple[Floats, Floats]:
    """(k,) each column's least and greatest value, NaN if it has none."""

    def extremes(part: MemoryRows, _: int) -> Floats:
        columns = np.array(part.points.T, np.float64, order="C")
        return np.array([-np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)])

    ends = rows_of(values, threads=threads).fold(extremes, np.fmax, block_rows(values.shape[1]))
    return -ends[0], ends[1]


def _refuse(bad: Bools, values: Floats, layout: Layout, first_row: int, advice: str) -> None:
    if bad.any():
        row, column = np.argwhere(bad)[0]
        raise InputError(
            f"The value at row {first_row + row}, column {layout.owners[column]} "
            f"(counting from 0) is {values[row, column]!s}. {advice} NaN for a blank."
        )


def _squared_factors(layout: Layout) -> Floats:
    factors, mu = layout.component_shares, layout.mu_columns
    factors[mu] *= 0.25
    factors[mu + 1] *= 0.75
    return factors


def _rotated(values: Floats, layout: Layout) -> Floats:
    """Turn each (mu, nu) into (mu - nu, mu + nu), in place."""
    if layout.is_all("pair"):
        mu, nu = values[:, ::2], values[:, 1::2]
        values[:, ::2], values[:, 1::2] = mu - nu, mu + nu
    elif "pair" in layout.forms:
        first = layout.mu_columns
        mu, nu = values[:, first], values[:, first + 1]
        values[:, first], values[:, first + 1] = mu - nu, mu + nu
    return values


def multiplied(values: Floats, layout: Layout, multipliers: Floats) -> Floats:
    """The scalar multiple w <mu, nu> = <1 - (1 - mu)^w, nu^w>; a number x is <x, 1 - x>."""
    grades = np.clip(values, 0, 1)
    result: Floats = 1 - (1 - grades) ** multipliers
    nu = layout.mu_columns + 1
    result[:, nu] = grades[:, nu] ** multipliers[nu]
    return result
