"""One pass of fuzzy c-means (Bezdek 1981) over a block of rows, in NumPy and float64.

    u_ik = 1 / sum_j (d_ik^2 / d_ij^2)^(1/(m-1)),  v_k = sum_i u_ik^m x_i / sum_i u_ik^m,
    J = sum_ik u_ik^m d_ik^2.

Blanks follow the partial distance strategy (Hathaway and Bezdek 2001).
"""

import math
from functools import cached_property
from typing import Protocol, Self

import attrs
import numpy as np

from ifsclust.values import Bools, Floats, Ints

NO_GROUP = -1
_BLOCK_CELLS = 2**16
# Below this share of a row's squared length, the expanded square has lost too many digits.
_CANCELLATION = 1e-5


@attrs.frozen(eq=False)
class Sums:
    """What a pass returns. With a = item weight * u^m:

    Attributes:
        totals: (c, d) sums of a * stretch * x, over the known cells.
        masses: (c, d) sums of a * stretch over the known cells, or (c, 1) without blanks.
        objective: J, the sum of a * d^2.
        weight: The sum of the item weights.
    """

    totals: Floats
    masses: Floats
    objective: float
    weight: float

    @property
    def means(self) -> Floats:
        """(c, d) the weighted means; 0 where a group has no mass."""
        return self.totals / np.where(self.masses > 0, self.masses, 1)

    @property
    def spread(self) -> float:
        """The root of J per item, which is a typical distance from an item to its center."""
        return math.sqrt(self.objective / self.weight)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.totals + other.totals,
            self.masses + other.masses,
            self.objective + other.objective,
            self.weight + other.weight,
        )


@attrs.frozen(eq=False)
class Block:
    """Rows ready for arithmetic.

    Attributes:
        points: (b, d) coordinates, with 0 (the column's mean) in place of a blank.
        weights: (b,) item weights, 0 for an item with no known cell.
        known: (b, d) holding 1 or 0, or None if nothing is blank.
        stretch: (b,) the partial-distance factor, total over known weight; 0 with no known cell.
    """

    points: Floats
    weights: Floats
    known: Floats | None
    stretch: Floats

    @classmethod
    def of(cls, points: Floats, weights: Floats | None, shares: Floats) -> Self:
        """Wrap coordinates in which NaN is a blank. `shares` is each coordinate's weight."""
        points = points.astype(np.float64, copy=False)
        ones = np.ones(len(points))
        weights = ones if weights is None else weights
        blank = np.isnan(points)
        if not blank.any():
            return cls(points, weights, None, ones)
        known = (~blank).astype(np.float64)
        share = known @ shares
        stretch = np.divide(shares.sum(), share, out=np.zeros_like(share), where=share > 0)
        return cls(np.where(blank, 0.0, points), weights * (share > 0), known, stretch)

    @property
    def has_known(self) -> Bools:
        """(b,) whether each item has a known cell on a coordinate that has weight."""
        return self.stretch > 0

    @cached_property
    def total_weight(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def _terms(self) -> Floats:
        """A column for each item: its coordinates, which of them are known, and its squared length.

        Since |x - v|^2 = -2 v.x + |v|^2 + |x|^2, all distances are one matrix product with these
        terms, and so are all sums. Without blanks, one row of ones replaces the known marks.
        """
        x = self.points
        known = np.ones(len(x)) if self.known is None else self.known.T
        terms = np.vstack([x.T, known, np.einsum("ij,ij->i", x, x)])
        return terms if self.known is None else terms * self.stretch

    @cached_property
    def _weighted_terms(self) -> Floats:
        return (self._terms[:-1] * self.weights).T

    @cached_property
    def _least_exact(self) -> Floats:
        return np.asarray(_CANCELLATION * self._terms[-1])

    def squared_distances(self, centers: Floats) -> Floats:
        """(b, c) squared partial distances: over the known cells, times total over known weight."""
        d, forms = centers.shape[1], np.empty((len(centers), len(self._terms)))
        forms[:, :d], forms[:, -1] = -2.0 * centers, 1.0
        if self.known is None:
            forms[:, d] = np.vecdot(centers, centers)
        else:
            forms[:, d:-1] = centers * centers
        # The result is stored center by center, so that a minimum over the centers is fast.
        squares: Floats = forms @ self._terms
        if len(inexact := (squares <= self._least_exact).ravel().nonzero()[0]):
            self._recompute(squares, centers, *np.divmod(inexact, len(self.points)))
        return squares.T

    def _recompute(self, squares: Floats, centers: Floats, groups: Ints, rows: Ints) -> None:
        """Work these distances out again from differences, which lose no digits."""
        step = max(len(self.points), 2**16 // centers.shape[1])
        for start in range(0, len(rows), step):
            group, row = groups[start : start + step], rows[start : start + step]
            gaps = self.points[row] - centers[group]
            if self.known is not None:
                gaps *= self.known[row]
            squares[group, row] = np.vecdot(gaps, gaps) * self.stretch[row]

    def sums(self, u_m: Floats, objective: float) -> Sums:
        """Add the rows up by group, with (b, c) coefficients such as u^m."""
        sums, d = u_m.T @ self._weighted_terms, self.points.shape[1]
        return Sums(sums[:, :d], sums[:, d:], objective, self.total_weight)

    def cmeans_sums(self, centers: Floats, m: float) -> Sums:
        """One pass of hard (m = 1) or fuzzy c-means."""
        u_m, costs = powers_and_costs(self.squared_distances(centers), m)
        return self.sums(u_m, float(costs @ self.weights))


def memberships(squares: Floats, m: float) -> Floats:
    """Memberships u from (b, c) d^2. An item that lies on several centers is split evenly."""
    if m == 1:
        return _one_hot(squares, squares.min(axis=1))
    closeness = _ratios(squares, squares.min(axis=1)) ** (1 / (m - 1))
    shared: Floats = closeness / closeness.sum(axis=1, keepdims=True)
    return shared


def powers_and_costs(squares: Floats, m: float) -> tuple[Floats, Floats]:
    """(b, c) u^m and (b,) each item's term of J, from (b, c) d^2, with one power per cell."""
    nearest = squares.min(axis=1)
    if m == 1:
        return _one_hot(squares, nearest), nearest
    ratios = _ratios(squares, nearest)
    closeness = ratios if m == 2 else ratios ** (1 / (m - 1))
    total = closeness.sum(axis=1)
    scale = total**-m
    ratios *= closeness
    ratios *= scale[:, None]
    return ratios, nearest * total * scale


def _ratios(squares: Floats, nearest: Floats) -> Floats:
    # Ratios to the nearest distance lie in [0, 1], so no power of them overflows near m = 1.
    if np.count_nonzero(nearest) == len(nearest):
        return nearest[:, None] / squares
    ratios: Floats = np.divide(
        nearest[:, None], squares, out=np.ones_like(squares), where=squares > 0
    )
    return ratios


def _one_hot(squares: Floats, nearest: Floats) -> Floats:
    """Hard memberships. An item that is equally near to several centers goes to the first."""
    is_nearest = squares == nearest[:, None]
    if np.count_nonzero(is_nearest) > len(squares):
        is_nearest &= is_nearest.cumsum(axis=1) == 1
    return np.asarray(is_nearest, np.float64)


class Part(Protocol):
    """A run of rows in memory."""

    @property
    def points(self) -> Floats: ...
    @property
    def weights(self) -> Floats | None: ...
    @property
    def whole(self) -> Block: ...


class Pass(Protocol):
    """Centers and m, ready to be run over parts of `size` rows from any thread."""

    size: int

    def sums(self, part: Part) -> Sums: ...

    def nearest(self, part: Part) -> tuple[Ints, Floats]:
        """(b,) each row's nearest center or NO_GROUP, and (b,) its squared distance from it."""

    def memberships(self, part: Part) -> Floats: ...


class NumpyPass:
    """The pass of small jobs, which need not wait for numba."""

    def __init__(self, centers: Floats, m: float) -> None:
        self._centers, self._m = centers, m
        self.size = block_rows(*centers.shape)

    def sums(self, part: Part) -> Sums:
        return part.whole.cmeans_sums(self._centers, self._m)

    def nearest(self, part: Part) -> tuple[Ints, Floats]:
        squares = part.whole.squared_distances(self._centers)
        labels = np.where(part.whole.has_known, squares.argmin(axis=1), NO_GROUP)
        return labels, squares.min(axis=1)

    def memberships(self, part: Part) -> Floats:
        grades = memberships(part.whole.squared_distances(self._centers), self._m)
        grades[~part.whole.has_known] = np.nan
        return grades.astype(part.points.dtype, copy=False)


def block_rows(*widths: int) -> int:
    """How many rows NumPy should take at a time, for arrays of these widths to stay in cache."""
    return max(256, _BLOCK_CELLS // max(widths))
