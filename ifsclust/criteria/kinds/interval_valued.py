"""Interval-valued IF numbers, such as ([0.4, 0.5], [0.3, 0.4]): two IF numbers each."""

from typing import ClassVar

import numpy as np
import polars as pl

from ifsclust.algebra.aggregation import AGGREGATES
from ifsclust.algebra.generalized import (
    IVIFN,
    RULE,
    IVIFMatrix,
    for_entropy,
    invalid_intervals,
    joined,
)
from ifsclust.criteria.kinds.compound import Compound, partly_blank
from ifsclust.criteria.kinds.intuitionistic import Intuitionistic, parse_pairs
from ifsclust.criteria.kinds.text import TWO_INTERVALS
from ifsclust.criteria.scaling import Scale
from ifsclust.text.labels import tidy
from ifsclust.values import Bools, Floats

# The cell ([a, b], [c, d]) becomes the two IF numbers <a, c> and <b, d>.
_AS_PAIRS = [0, 2, 1, 3]


class IntervalValued(Compound, Intuitionistic):
    name, title, holds = "interval-if", "interval-valued rating", "interval-valued ratings"
    parts: ClassVar[tuple[str, ...]] = IVIFN._PARTS
    number, matrix, example = IVIFN, IVIFMatrix, "([0.4, 0.5], [0.3, 0.4])"
    rule = f"an interval-valued IF number: {RULE}"

    def numbers(self, text: pl.Series) -> Floats:
        halves = tidy(text).str.extract_groups(f"^{TWO_INTERVALS}$").struct.unnest()
        mu, nu = map(parse_pairs, halves)
        values = np.hstack([mu[:, :2], nu[:, :2]])
        fits = ~np.isnan(values).any(axis=1) & np.isnan(mu[:, 2]) & np.isnan(nu[:, 2])
        return np.where(fits[:, None], values, np.nan)

    def invalid(self, cells: Floats) -> Bools:
        return np.asarray(invalid_intervals(*cells.T) | partly_blank(cells))

    def merge(self, ratings: Floats, weights: Floats, how: str) -> Floats:
        ends = (
            AGGREGATES[how](ratings[..., at], ratings[..., at + 2], weights, 1) for at in (0, 1)
        )
        return np.column_stack(joined(*ends))

    def encode(self, cells: Floats, scale: Scale) -> Floats:
        return cells[:, _AS_PAIRS]

    def decode(self, features: Floats, scale: Scale) -> Floats:
        a, c, b, d = features.clip(0, 1).T
        return np.column_stack(joined((a, c), (b, d)))

    @property
    def signs(self) -> Floats:
        return np.array([1.0, 1.0, -1.0, -1.0])

    def as_if_numbers(self, cells: Floats) -> tuple[Floats, Floats]:
        return cells[:, :2].mean(axis=1), cells[:, 2:].mean(axis=1)

    def resolved(self, cells: Floats, upward: float | Floats) -> Floats:
        return np.repeat(super().resolved(cells[:, [0, 2]], upward), 2, axis=1)

    def for_entropy(self, cells: Floats) -> tuple[Floats, Floats]:
        return for_entropy(*cells.T)

    def compare(self, offsets: Floats) -> str:
        return Intuitionistic(self.criterion).compare(np.column_stack(self.as_if_numbers(offsets)))
