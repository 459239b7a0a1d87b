"""Amounts that are not known exactly: intervals, as [3, 5], and triangles, as (1, 2, 3)."""

from typing import ClassVar

import numpy as np
import polars as pl

from ifsclust.algebra.amounts import TFN, Interval, IntervalMatrix, TFNMatrix, out_of_order
from ifsclust.criteria.kinds.base import Parsed, known_shares
from ifsclust.criteria.kinds.compound import Compound, partly_blank
from ifsclust.criteria.kinds.number import Number
from ifsclust.criteria.kinds.text import TypedColumn
from ifsclust.criteria.scaling import Scale
from ifsclust.text.labels import tidy
from ifsclust.values import Bools, Floats

RANGE = r"^(-?[0-9][0-9.,]*?) ?(?:-|–|~|\.\.|to) ?(-?[0-9][0-9.,]*)$"
# In a cell such as [1,200; 1,500], the comma could mark either thousands or decimals.
_THOUSANDS = r"(?:^|[^0-9.,])[1-9][0-9]{0,2},[0-9]{3}(?:[^0-9.]|$)"
# The comma is unclear only if something else separates the cell's numbers.
_PARTED = r"[0-9](?:,? +|.*[-–~;/]|\.\.).*[0-9]"


def unclear_commas(text: pl.Series) -> Bools:
    return (text.str.contains(_THOUSANDS) & text.str.contains(_PARTED)).fill_null(False).to_numpy()


class Amounts(Compound):
    """Cells whose parts rise from low to high and share one scale.

    A plain number is read as a cell whose parts are all equal.
    """

    def numbers(self, text: pl.Series) -> Floats:
        values = super().numbers(text)
        plain = text.str.strip_chars().cast(pl.Float64, strict=False).to_numpy()
        return np.where(np.isfinite(plain)[:, None], plain[:, None], values)

    def parse(self, column: TypedColumn) -> Parsed:
        if (unclear := unclear_commas(column.text)).any():
            problem = "A comma may mark thousands or decimals there. Write 1200, or 1.2."
            raise column.fault([column.cells], unclear, problem)
        return super().parse(column)

    def invalid(self, cells: Floats) -> Bools:
        return np.asarray(
            super().invalid(cells) | partly_blank(cells) | out_of_order(tuple(cells.T))
        )

    def merge(self, ratings: Floats, weights: Floats, how: str) -> Floats:
        """Part by part. Under "ifwg", parts from 0 up get the geometric mean (Buckley 1985)."""
        if how != "ifwg" or (ratings < 0).any():
            return super().merge(ratings, weights, how)
        mean = np.nanprod(ratings ** known_shares(ratings, weights[..., None]), axis=1)
        return np.asarray(np.clip(mean, np.fmin.reduce(ratings, 1), np.fmax.reduce(ratings, 1)))

    def decode(self, features: Floats, scale: Scale) -> Floats:
        return np.sort(super().decode(features, scale), axis=1)

    def resolved(self, cells: Floats, upward: float | Floats) -> Floats:
        low, high = cells[:, 0], cells[:, -1]
        return np.repeat((low + upward * (high - low))[:, None], len(self.parts), axis=1)

    def path(self, cell: Floats, column: Floats, up: bool, limit: float) -> Floats:
        """The cell shifted by ever larger round numbers, keeping its width.

        It stays at or above 0 if all the column's cells do, and likewise at or below 1 or 10.
        """
        last = limit + cell[0] - float(self.score(cell))
        last = max(last, 0) if np.nanmin(column) >= 0 else last
        lows = Number(self.criterion).steps(cell[0], column.ravel(), up, last)
        top = next((top for top in (1, 10) if np.nanmax(column) <= top), np.inf)
        return np.asarray((cell + (lows - cell[0])[:, None]).round(12).clip(max=top))

    @property
    def axis(self) -> tuple[str, tuple[str, ...]]:
        return self.score_formula, ()


class Intervals(Amounts):
    """An amount from low to high, whose score is its middle."""

    name, title, holds = "interval", "interval", "intervals"
    parts: ClassVar[tuple[str, ...]] = Interval._PARTS
    number, matrix = Interval, IntervalMatrix
    score_formula = "middle"
    example, rule = "[3, 5]", "an interval, with low <= high"

    def numbers(self, text: pl.Series) -> Floats:
        values = super().numbers(text)
        if (rest := np.flatnonzero(np.isnan(values[:, 0]))).size:
            values[rest] = super().numbers(tidy(text.gather(rest)).str.replace(RANGE, "[$1; $2]"))
        return values


class Triangles(Amounts):
    """A triangular fuzzy number, whose score is its centroid."""

    name, title, holds = "triangular", "triangular number", "triangular numbers"
    parts: ClassVar[tuple[str, ...]] = TFN._PARTS
    number, matrix = TFN, TFNMatrix
    score_formula = "centroid"
    example, rule = "(5, 7, 9)", "a triangular number in decimals, with low <= peak <= high"

    def resolved(self, cells: Floats, upward: float | Floats) -> Floats:
        """The triangle's quantile `upward`, so that random draws gather at its peak."""
        low, peak, high = cells.T
        rising = low + np.sqrt(upward * (high - low) * (peak - low))
        falling = high - np.sqrt((1 - upward) * (high - low) * (high - peak))
        drawn = np.where(upward * (high - low) < peak - low, rising, falling)
        return np.repeat(drawn[:, None], 3, axis=1)
