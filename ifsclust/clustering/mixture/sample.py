"""A few hundred weighted rows, on which many mixtures are fitted by EM as one batch.

Choosing a model compares about thirty fits for each number of groups. Running them one at a time
through the shared loop would take several times as long as the rest of the job.
"""

from functools import cached_property
from math import log
from typing import NamedTuple

import attrs
import numpy as np

from ifsclust.clustering.mixture.estimation import (
    SHAPES,
    Moments,
    Shape,
    estimate,
    one_hot,
    posterior,
    student,
)
from ifsclust.clustering.mixture.transform import most_strays
from ifsclust.values import Floats, Ints

SAMPLE_ROWS = 800
# `covering_rows` divides the rows into this many strata, and draws at least so many from each.
_STRATA, _ROWS_PER_STRATUM = 24, 8
# Under min-max scaling, this puts two levels of a category half a range apart.
_LEVEL_LENGTH = 0.35
# With more variables than this, full covariances take too long to compare.
_MOST_FULL = 64
# A fit stops after this many updates, or when the log-likelihood per row changes by this little.
_UPDATES, _TOLERANCE = 12, 4e-4
# A fit is abandoned if, after this many more gains like its last, its ICL would not be the best.
_PATIENCE = 2


class Fit(NamedTuple):
    """One fitted mixture. Its criteria are per row, and higher is better."""

    shape: Shape
    memberships: Floats  # (c, n)
    tail_weights: Floats  # (c, n)
    labels: Ints  # (n,)
    bic: float  # (log-likelihood - parameters ln(n) / 2) / n
    entropy: float  # -sum u ln u / n

    @property
    def icl(self) -> float:
        """The integrated completed likelihood (Biernacki, Celeux and Govaert 2000)."""
        return self.bic - self.entropy

    @property
    def has_strays(self) -> bool:
        """Whether some group is so small that its items may just be outliers."""
        sizes = np.bincount(self.labels, minlength=len(self.memberships))
        return bool(sizes.min() <= most_strays(len(self.labels)))


@attrs.frozen(eq=False)
class Sample:
    """Rows without blanks.

    Attributes:
        z, levels: (n, d) and (n, l), as from `Variables.read`.
        weights: (n,) of mean 1.
        floors, categories: As in `Variables`.
        design_effect: By how much unequal item weights raise the cost of a parameter.
    """

    z: Floats
    levels: Floats
    weights: Floats
    floors: Floats
    categories: Ints
    design_effect: float = 1.0

    def __len__(self) -> int:
        return len(self.z)

    @property
    def points(self) -> Floats:
        """(n, d + l) the z-scores and the levels side by side."""
        return np.hstack([self.z, self.levels])

    @property
    def allows_full(self) -> bool:
        """Whether the rows are enough, and the variables few enough, to learn correlations."""
        return bool(1 < self.z.shape[1] <= min(_MOST_FULL, len(self) / 2))

    @property
    def shapes(self) -> list[Shape]:
        return [shape for shape in SHAPES.values() if self.allows_full or not shape.full]

    @property
    def width(self) -> int:
        """The number of variables, of which a category is one."""
        return int(self.z.shape[1] + len(np.unique(self.categories)))

    @cached_property
    def scalings(self) -> Floats:
        """(t, n, d + l) the rows scaled in t ways, under which k-means finds different groups."""
        z, (n, d) = self.z, self.z.shape
        if d < 2:
            return self.points[None]
        scaled = np.zeros((4, *self.points.shape))
        scaled[0] = self.points
        # Min-max scaling favors the variables whose values fall into separate clumps.
        scaled[1] = np.hstack([z / np.ptp(z, axis=0).clip(1e-9), _LEVEL_LENGTH * self.levels])
        # A variable that depends on no other is likely to be noise, and so is shrunk.
        scaled[2, :, :d] = z * np.sqrt(_dependence(z))
        # The first principal axis is left out. It is often overall size, which hides other groups.
        axes = np.linalg.eigh((z.T * self.weights) @ z / n + np.diag(self.floors))[1]
        scaled[3, :, : d - 1] = z @ axes[:, :-1]
        return scaled

    def fit(self, starts: Ints, c: int, shape: Shape) -> list[Fit]:
        """Run EM from each of f starts, given as (f, n) labels. Hopeless runs are ended early."""
        n, weights = len(self), self.weights / len(self)
        grades = one_hot(starts, c)
        tail_weights = np.ones_like(grades)
        likelihoods, active = np.full(len(grades), -np.inf), np.arange(len(grades))
        best = -np.inf
        for done in range(_UPDATES):
            moments = self.moments(grades[active], tail_weights[active], shape)
            scores, tail_weights[active] = self.scores(moments, shape)
            updated, per_row = posterior(scores)
            grades[active], before = updated, likelihoods[active]
            likelihoods[active] = per_row @ weights
            changes = np.abs(likelihoods[active] - before)
            # This is the ICL, but for the cost of the parameters, which all starts share.
            icls = np.einsum("fcn,fcn->fn", updated, scores) @ weights
            if done:
                has_no_strays = updated.sum(axis=2).min(axis=1) > most_strays(n) + 1
                best = icls.max(where=has_no_strays, initial=best)
            active = active[(changes > _TOLERANCE) & (icls + _PATIENCE * changes >= best)]
            if not len(active):
                break
        bics = likelihoods - self._parameters(c, shape) * self._penalty / n
        bics = bics + self._pooling_gain(grades)
        entropies = -(grades * np.log(grades)).sum(axis=1) @ weights
        parts = zip(grades, tail_weights, grades.argmax(axis=1), bics, entropies, strict=True)
        return [Fit(shape, *fields) for fields in parts]

    def moments(self, grades: Floats, tail_weights: Floats, shape: Shape) -> Moments:
        """The sufficient statistics, from (..., c, n) memberships and tail weights."""
        (n, d), grades = self.z.shape, grades * self.weights
        sums = (grades * tail_weights).reshape(-1, n) @ self._terms(shape)
        sums = sums.reshape(*grades.shape[:-1], -1)
        totals, squares = sums[..., 1 : d + 1], sums[..., d + 1 :]
        if shape.full:
            places = np.empty((d, d), np.intp)
            places[self._pairs] = places.T[self._pairs] = np.arange(squares.shape[-1])
            squares = squares[..., places]
        return Moments(grades.sum(axis=-1), sums[..., 0], totals, squares, grades @ self.levels)

    def scores(self, moments: Moments, shape: Shape) -> tuple[Floats, Floats]:
        """(..., c, n) ln(size density) under the updated fits, and the tail weights."""
        n, d = self.z.shape
        sizes, means, covariances, shares = estimate(moments, shape, self.categories)
        if shape.full:
            # Shared matrices differ by a factor, so one inverse serves all of a fit's groups.
            distinct = covariances if shape.own else covariances[..., :1, :, :]
            times = covariances[..., 0, 0] / distinct[..., 0, 0]
            inverses = np.linalg.inv(distinct) / times[..., None, None]
            volumes = np.linalg.slogdet(distinct)[1] + d * np.log(times)
            slopes = (inverses @ means[..., None])[..., 0]
            products = (inverses * (2 - np.eye(d)))[..., self._pairs[0], self._pairs[1]]
        else:
            products, volumes = 1 / covariances, np.log(covariances).sum(axis=-1)
            slopes = products * means
        constants = (slopes * means).sum(axis=-1, keepdims=True)
        forms = np.concatenate([constants, -2 * slopes, products], axis=-1)
        squares = (forms.reshape(sizes.size, -1) @ self._terms(shape).T).astype(np.float32)
        scores, tail_weights = student(squares.reshape(*sizes.shape, n), d, shape.tail)
        scores += (np.log(sizes) - volumes / 2)[..., None].astype(np.float32)
        if shares.size:
            scores += np.log(shares) @ self.levels.T
        return scores, tail_weights

    def _terms(self, shape: Shape) -> Floats:
        """Each row's 1, z and products, so that either step of EM is one matrix product."""
        return self._full_terms if shape.full else self._diagonal_terms

    @cached_property
    def _diagonal_terms(self) -> Floats:
        return np.hstack([np.ones((len(self), 1)), self.z, self.z * self.z + self.floors])

    @cached_property
    def _full_terms(self) -> Floats:
        z, (i, j) = self.z, self._pairs
        return np.hstack([np.ones((len(z), 1)), z, z[:, i] * z[:, j] + np.diag(self.floors)[i, j]])

    @cached_property
    def _pairs(self) -> tuple[Ints, ...]:
        return np.triu_indices(self.z.shape[1])

    @property
    def _penalty(self) -> float:
        """BIC's penalty for one parameter."""
        return self.design_effect * log(len(self)) / 2

    def _pooling_gain(self, grades: Floats) -> Floats:
        """(f,) the BIC per row that is gained by pooling a category's level shares over the groups.

        A category is pooled only if that raises BIC. Without pooling, an unrelated category of many
        levels would add a large penalty for every further group.
        """
        n, owners = len(self), self.categories[:, None] == np.unique(self.categories)
        counts = (grades * self.weights) @ self.levels + 1e-9
        shares = counts / (counts @ owners @ owners.T)
        common = counts.sum(axis=1, keepdims=True)
        gains = (counts * np.log(shares / common * (common @ owners @ owners.T))).sum(axis=1)
        costs = (grades.shape[1] - 1) * (owners.sum(axis=0) - 1) * self._penalty
        return np.asarray((costs - gains @ owners).clip(0).sum(axis=1) / n)

    def _parameters(self, c: int, shape: Shape) -> float:
        d = self.z.shape[1]
        matrix = d * (d + 1) / 2 if shape.full else d
        each = 1 + d + len(self.categories) - len(np.unique(self.categories))
        return float(c * each - 1 + (c * matrix if shape.own else matrix + c - 1))


def _dependence(z: Floats) -> Floats:
    """(d,) each variable's largest chi-square against another, with both cut into quartiles."""
    n, d = z.shape
    quartiles = (z[..., None] > np.quantile(z, [0.25, 0.5, 0.75], axis=0).T).sum(axis=2)
    cells = (quartiles[..., None] == np.arange(4)).reshape(n, -1).astype(np.float64)
    expected = np.outer(cells.sum(axis=0), cells.sum(axis=0)) / n
    terms = (cells.T @ cells - expected) ** 2 / expected.clip(1e-9)
    chi_squares = terms.reshape(d, 4, d, 4).sum(axis=(1, 3))
    np.fill_diagonal(chi_squares, 0)
    # Chance alone gives 9, the degrees of freedom of a 4 x 4 table.
    return np.asarray((chi_squares.max(axis=1) - 9).clip(1))


def covering_rows(points: Floats, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """A weighted sample of about `size` rows, which misses no small, distant group.

    The rows are divided among farthest-first centers (Gonzalez 1985), so that such a group has a
    stratum of its own. Every stratum gives at least a few rows.
    """
    if len(points) <= size:
        return np.arange(len(points)), np.ones(len(points))
    lengths = np.einsum("ij,ij->i", points, points)
    gaps, strata = lengths, np.zeros(len(points), np.intp)
    for stratum in range(1, _STRATA):
        farthest = gaps.round(8).argmax()
        new = lengths - 2 * (points @ points[farthest]) + lengths[farthest]
        strata[new < gaps - 1e-8], gaps = stratum, np.minimum(gaps, new)
    chances = np.clip(_ROWS_PER_STRATUM / np.bincount(strata)[strata], 0.9 * size / len(points), 1)
    order = np.lexsort([rng.random(len(points)), strata])
    rows = order[np.diff(np.floor(chances[order].cumsum()), prepend=0) > 0]
    return rows, 1 / chances[rows] / (1 / chances[rows]).mean()


def imputed(z: Floats) -> Floats:
    """Nearest-neighbor imputation: each blank takes the value of the nearest row that has one."""
    known, x = ~np.isnan(z), np.nan_to_num(z)
    if not known.all():
        has = known.astype(np.float64)
        gaps = (x * x) @ has.T
        # This is the mean squared difference over the cells that both rows have. One imagined cell
        # adds 2, as unrelated z-scores do, so that rows with few shared cells do not seem near.
        gaps = ((gaps + gaps.T - 2 * x @ x.T + 2) / (has @ has.T + 1)).round(8)
        for j in np.flatnonzero(known.any(axis=0) & ~known.all(axis=0)):
            donors = np.flatnonzero(known[:, j])
            x[~known[:, j], j] = x[donors[gaps[~known[:, j]][:, donors].argmin(axis=1)], j]
    return x
