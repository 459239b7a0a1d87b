"""Pythagorean, Fermatean and other q-rung pairs: each the IF number <mu^q, nu^q>."""

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra.generalized import QRung, QRungMatrix, invalid_rungs, raised
from ifsclust.criteria.kinds.base import Kind, Parsed
from ifsclust.criteria.kinds.compound import Compound, partly_blank
from ifsclust.criteria.kinds.intuitionistic import PI_ROUNDING, Intuitionistic, parse_pairs
from ifsclust.criteria.scaling import Scale
from ifsclust.values import Bools, Floats


class Orthopairs(Compound, Intuitionistic):
    """Cells and figures hold the grades as typed, and `criterion.q` is their rung."""

    name, title, holds = "q-rung", "q-rung rating", "q-rung pairs"
    number, matrix = QRung, QRungMatrix
    example, rule = "(0.9, 0.3)", "a pair of grades with mu^q + nu^q <= 1"

    @property
    def parameters(self) -> dict[str, float]:
        return {"q": self.criterion.q}

    def numbers(self, text: pl.Series) -> Floats:
        """A third number is the hesitancy, and must agree with the other two."""
        found, q = parse_pairs(text), self.criterion.q
        with np.errstate(invalid="ignore", over="ignore"):
            wrong = np.abs((found**q).sum(axis=1) - 1) > q * PI_ROUNDING
        return np.where(wrong[:, None], np.nan, found[:, :2])

    def invalid(self, cells: Floats) -> Bools:
        mu, nu = cells.T
        return np.asarray(invalid_rungs(mu, nu, self.criterion.q) | partly_blank(cells))

    def merge(self, ratings: Floats, weights: Floats, how: str) -> Floats:
        if how == "mean":  # Yager's mean is that of the raw grades.
            return Kind.merge(self, ratings, weights, how)
        merged = self._roots(super().merge(self._raised(ratings), weights, how))
        return np.asarray(merged.clip(np.fmin.reduce(ratings, 1), np.fmax.reduce(ratings, 1)))

    def encode(self, cells: Floats, scale: Scale) -> Floats:
        return self._raised(cells)

    def decode(self, features: Floats, scale: Scale) -> Floats:
        return self._roots(features)

    def score(self, cells: Floats) -> Floats:
        return super().score(self._raised(cells))

    @property
    def score_formula(self) -> str:
        return f"mu^{self.criterion.q:g} - nu^{self.criterion.q:g}"

    def simplest(self, cells: Floats) -> Parsed:
        plain = attrs.evolve(self.criterion, kind="if", q=1.0, terms=(), words=())
        return plain, self._raised(cells)

    def resolved(self, cells: Floats, upward: float | Floats) -> Floats:
        return self._roots(super().resolved(self._raised(cells), upward))

    def as_if_numbers(self, cells: Floats) -> tuple[Floats, Floats]:
        return super().as_if_numbers(self._raised(cells))

    @property
    def axis(self) -> tuple[str, tuple[str, ...]]:
        return f"score, μ^{self.criterion.q:g} − ν^{self.criterion.q:g}", ()

    def _raised(self, cells: Floats) -> Floats:
        return np.stack(raised(cells[..., 0], cells[..., 1], self.criterion.q), axis=-1)

    def _roots(self, pairs: Floats) -> Floats:
        return np.asarray(pairs.clip(0, 1) ** (1 / self.criterion.q))
