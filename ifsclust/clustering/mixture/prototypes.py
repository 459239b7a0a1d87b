"""Gath and Geva's prototypes: each group's size, center and covariance."""

from collections.abc import Iterator
from functools import reduce
from operator import add
from typing import Any, NamedTuple, Self

import attrs
import numpy as np

from ifsclust.clustering.engine.numpy_pass import Block, Sums
from ifsclust.clustering.engine.rows import MemoryRows, Rows
from ifsclust.clustering.mixture.estimation import Moments, Shape, estimate, posterior, student
from ifsclust.clustering.mixture.variables import Variables
from ifsclust.clustering.prototypes import NOT_SAVED, NonEuclideanPrototypes, Step
from ifsclust.values import Floats, Ints, sealed_floats

_TYPICAL_MEMBERSHIP = 0.97


class _Conditioned(NamedTuple):
    """The r rows of a block that have m blanks each, under each group's distribution."""

    rows: Ints  # (r,)
    scores: Floats  # (c, r) ln(size density) of the known cells
    tail_weights: Floats  # (c, r)
    offsets: Floats  # (c, r, d) from each mean, with a blank at its conditional mean
    blanks: Ints  # (r, m)
    residuals: Floats  # (c, r, m, m) the blanks' conditional covariance


@attrs.frozen(eq=False)
class Mixture(NonEuclideanPrototypes):
    """Groups with densities f_k and sizes p_k. J = -sum_i ln sum_k p_k f_k(x_i).

    A squared distance is (z - v)' A (z - v) + trace(A diag(floors)). The second term averages over
    the error with which z was rounded. Memberships are proportional to (p_k f_k)^softening.

    Attributes:
        centers: (c, k) the means and the levels' shares, as coordinates.
        sizes: (c,) p.
        factors: (c, d, d) triangular L, where A = L L' is the inverse of the covariance.
        softening: The exponent that tempers the posterior probabilities; 1 during EM.
        offset: The log-Jacobian per item, which turns J of z-scores into J in the data's units.
        population: The summed weight of all items, of which a fit may see only a sample.
    """

    rule = "mixture"
    sizes: Floats = attrs.field(converter=sealed_floats)
    factors: Floats = attrs.field(converter=sealed_floats)
    shape: Shape
    variables: Variables
    softening: float = 1.0
    offset: float = attrs.field(default=0.0, metadata=NOT_SAVED)
    population: float = attrs.field(default=1.0, metadata=NOT_SAVED)

    @classmethod
    def of(
        cls, moments: Moments, shape: Shape, variables: Variables, rest: Floats | float = 0.0
    ) -> Self:
        """The M step. `rest` holds the centers on the coordinates that are not modelled."""
        sizes, means, covariances, shares = estimate(moments, shape, variables.categories)
        if not shape.full:
            covariances = covariances[..., None] * np.eye(means.shape[1])
        factors = np.linalg.inv(np.linalg.cholesky(covariances)).mT
        return cls(variables.write(means, shares, rest), 2.0, sizes, factors, shape, variables)

    def dissimilarities(self, block: Block) -> Floats:
        """(b, c) -ln(p f), the log of Gath and Geva's exponential distance."""
        z, levels = self._read(block)
        if block.known is None:
            return -self._scores(z, levels).T
        scores = np.empty((len(self.sizes), len(z)))
        for part in self._conditioned(z, levels):
            scores[:, part.rows] = part.scores
        return -scores.T

    def grade(self, block: Block) -> Floats:
        return posterior(-self.softening * self.dissimilarities(block).T)[0].T

    def step(self, rows: Rows) -> Step[Self]:
        """One step of EM, on the memberships before softening."""
        moments, sums = zip(*rows.map(self._add_up, len(self.sizes)), strict=True)
        total = reduce(add, sums)
        updated = self.of(reduce(Moments.plus, moments), self.shape, self.variables, total.means)
        updated = attrs.evolve(updated, offset=self.offset, population=self.population)
        return Step(updated, self.population * (total.objective / total.weight + self.offset), 1.0)

    def true_objective(self, objective: float, unit: float) -> float:
        return objective

    def softened(self, rows: MemoryRows) -> Self:
        """Lower the exponent `softening` from 1 until the median top membership is at most 0.97.

        Posterior probabilities are nearly all 0 or 1. Once they are softened, a typical item still
        clearly belongs to its group, and one halfway between two groups is split between them.
        """
        block = rows.take(slice(None, None, 1 + len(rows) // 1000)).whole
        scores = -self.dissimilarities(block).T
        for softening in 0.9 ** np.arange(200 if len(scores) > 1 else 1):
            if np.median(posterior(softening * scores)[0].max(axis=0)) <= _TYPICAL_MEMBERSHIP:
                break
        return attrs.evolve(self, softening=float(softening))

    def rescaled(self, factors: Floats) -> Self:
        """The same groups, in a space whose coordinates are multiplied by these (k,) factors."""
        variables = attrs.evolve(self.variables, units=self.variables.units * factors)
        return attrs.evolve(self, centers=self.centers * factors, variables=variables)

    def importances(self) -> Floats:
        """(k,) each coordinate's share of the divergence between two groups, averaged over pairs.

        Jeffreys' divergence is taken one variable at a time after ZCA whitening. That removes the
        correlations within groups, and keeps each whitened variable closest to its original.
        """
        means, shares = self.variables.read(self.centers)
        left, right = np.triu_indices(len(self.sizes), len(self.sizes) > 1)
        covariances = np.linalg.inv(self.factors @ self.factors.mT)
        within = np.tensordot(self.sizes, covariances, 1)
        deviations = np.sqrt(within.diagonal())
        lengths, axes = np.linalg.eigh(within / np.outer(deviations, deviations))
        whitening = axes / np.sqrt(lengths) @ axes.T / deviations[:, None]
        means, variances = means @ whitening, (covariances @ whitening * whitening).sum(axis=1)
        ratios, a, b = variances[left] / variances[right], shares[left], shares[right]
        apart = (means[left] - means[right]) ** 2 + (ratios + 1 / ratios) / 2 - 1
        parts = np.hstack([apart, (a - b) * (_log(a) - _log(b))]).clip(1e-300)
        mean = (parts / parts.sum(axis=1, keepdims=True)).mean(axis=0)
        return np.bincount(self.variables.columns, mean, self.centers.shape[1]).astype(np.float64)

    def to_dict(self) -> dict[str, Any]:
        plain = {key: part.tolist() for key, part in attrs.asdict(self.variables).items()}
        return super().to_dict() | {"shape": self.shape._asdict(), "variables": plain}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        variables = Variables(**saved["variables"])
        d = len(variables.numeric)
        factors = np.reshape(saved["factors"], (len(saved["sizes"]), d, d))
        parts = {"shape": Shape(**saved["shape"]), "variables": variables, "factors": factors}
        return super().from_dict(saved | parts)

    def _read(self, block: Block) -> tuple[Floats, Floats]:
        known = block.known
        return self.variables.read(
            block.points if known is None else np.where(known > 0, block.points, np.nan)
        )

    def _log_constants(self, levels: Floats) -> Floats:
        """(c, b) the terms of ln(p f) without z: ln(p sqrt(det A)), and the levels' log shares."""
        volumes = np.log(self.factors.diagonal(axis1=1, axis2=2)).sum(axis=1)
        shares = self.variables.read(self.centers)[1]
        return np.asarray((np.log(self.sizes) + volumes)[:, None] + _log(shares) @ levels.T)

    def _scores(self, z: Floats, levels: Floats) -> Floats:
        """(c, b) ln(p f) for rows without blanks: the fast path of `_conditioned`."""
        means, diagonals = self.variables.read(self.centers)[0], (self.factors**2).sum(axis=2)
        if self.shape.full:
            squares = np.empty((len(means), len(z)))
            for mean, factor, out in zip(means, self.factors, squares, strict=True):
                whitened = factor.T @ z.T
                whitened -= (mean @ factor)[:, None]
                np.einsum("ij,ij->j", whitened, whitened, out=out)
        else:
            squares = diagonals @ (z * z).T - 2 * diagonals * means @ z.T
            squares += (diagonals * means * means).sum(axis=1, keepdims=True)
        squares += (diagonals @ self.variables.floors)[:, None]
        return self._log_constants(levels) + student(squares, z.shape[1], self.shape.tail)[0]

    def _conditioned(self, z: Floats, levels: Floats) -> Iterator[_Conditioned]:
        """Integrate out the blanks exactly. A row with m blanks needs only an m x m inverse."""
        means, floors = self.variables.read(self.centers)[0], self.variables.floors
        blank, inverses = np.isnan(z), self.factors @ self.factors.mT
        traces, missing = inverses.diagonal(axis1=1, axis2=2) @ floors, blank.sum(axis=1)
        floored = inverses * floors @ inverses if missing.any() else inverses
        for m in np.unique(missing).tolist():
            rows = np.flatnonzero(missing == m)
            at = np.nonzero(blank[rows])[1].reshape(len(rows), m)
            offsets = np.where(blank[rows], 0, z[rows] - means[:, None])
            slopes = offsets @ inverses
            squares = np.einsum("crd,crd->cr", offsets, slopes) + traces[:, None]
            scores, residuals = self._log_constants(levels[rows]), np.empty((*squares.shape, 0, 0))
            if m:
                cells = (slice(None), at[:, :, None], at[:, None, :])
                residuals = np.linalg.inv(inverses[cells])
                slopes = np.take_along_axis(slopes, at[None], 2)
                expected = -(residuals @ slopes[..., None])[..., 0]
                np.put_along_axis(offsets, at[None], expected, 2)
                squares += (expected * slopes).sum(2) - (residuals * floored[cells]).sum((2, 3))
                scores += np.linalg.slogdet(residuals)[1] / 2
            densities, tail_weights = student(squares, z.shape[1] - m, self.shape.tail)
            yield _Conditioned(rows, scores + densities, tail_weights, offsets, at, residuals)

    def _add_up(self, block: Block) -> tuple[Moments, Sums]:
        """One block's moments for the M step, and its `Sums` for J and the unmodelled columns."""
        (z, levels), means = self._read(block), self.variables.read(self.centers)[0]
        memberships, objective, parts = np.empty((len(means), len(z))), 0.0, []
        for part in self._conditioned(z, levels):
            memberships[:, part.rows], likelihoods = posterior(part.scores)
            objective -= float(likelihoods @ block.weights[part.rows])
            grades = memberships[:, part.rows] * block.weights[part.rows]
            masses, points = grades * part.tail_weights, part.offsets + means[:, None]
            weighted = points * masses[..., None]
            floors = masses @ ~np.isnan(z[part.rows]) * self.variables.floors
            squares = weighted.mT @ points + floors[..., None] * np.eye(z.shape[1])
            if part.blanks.size:
                cells: Any = (slice(None), part.blanks[:, :, None], part.blanks[:, None, :])
                np.add.at(squares, cells, grades[..., None, None] * part.residuals)
            squares = squares if self.shape.full else squares.diagonal(axis1=1, axis2=2)
            totals = grades.sum(axis=1), masses.sum(axis=1), weighted.sum(axis=1)
            parts.append(Moments(*totals, squares, grades @ levels[part.rows]))
        return reduce(Moments.plus, parts), block.sums(memberships.T, objective)


def _log(shares: Floats) -> Floats:
    return np.asarray(np.log(shares.clip(1e-12)))
