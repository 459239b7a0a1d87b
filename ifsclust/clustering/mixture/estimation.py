"""The two steps of EM for a mixture of Student's t (Peel and McLachlan 2000), with shrinkage.

An item at the squared Mahalanobis distance q from a group has the tail weight (nu + d) / (nu + q),
where nu is the degrees of freedom, so a far item has little influence. A center is the mean
weighted by memberships u times tail weights. A covariance is the scatter so weighted, over sum u.

Any array may have leading axes, which then hold a batch of fits.
"""

from math import lgamma, log
from typing import NamedTuple

import numpy as np

from ifsclust.values import Floats, Ints

# Each group's estimate is shrunk toward the pooled one, as if the group had this many more rows.
VOLUME_ROWS, _DIAGONAL_ROWS, _FULL_ROWS_PER_VARIABLE, _LEVEL_ROWS = 3, 10, 2, 3
# This keeps an empty group or a flat variable finite.
_TINY = 1e-9


class Shape(NamedTuple):
    """A covariance model (Celeux and Govaert 1995), with the weight of its tails.

    Attributes:
        full: Whether variables may be correlated within a group.
        own: Whether each group has its own covariance, or a shared one times its own volume.
        tail: Student's degrees of freedom; 200 is all but Gaussian.
    """

    full: bool
    own: bool
    tail: float

    def is_simpler_than(self, other: "Shape") -> bool:
        """Whether these covariances are a special case of the other model's."""
        return self != other and self.full <= other.full and self.own <= other.own

    def suited_to(self, variables: int) -> "Shape":
        """This model, made diagonal if there are too few variables to have a correlation."""
        return self._replace(full=self.full and variables > 1)


SHAPES = {
    "diagonal": Shape(full=False, own=True, tail=8),
    "shared-diagonal": Shape(full=False, own=False, tail=200),
    "shared-full": Shape(full=True, own=False, tail=8),
    "full": Shape(full=True, own=True, tail=200),
}


class Moments(NamedTuple):
    """The sufficient statistics of an update. Each adds up over blocks of rows."""

    counts: Floats  # (c,) sums of memberships
    masses: Floats  # (c,) sums of memberships times tail weights
    totals: Floats  # (c, d) sums of z, with the same weights as the masses
    squares: Floats  # (c, d, d) such sums of z z', or their diagonals (c, d) if not full
    levels: Floats  # (c, l) sums of memberships over the items that have each level

    def plus(self, other: "Moments") -> "Moments":
        return Moments(*map(np.add, self, other))


class Estimate(NamedTuple):
    sizes: Floats  # (c,) summing to 1
    means: Floats  # (c, d)
    covariances: Floats  # laid out as the squares are
    shares: Floats  # (c, l) each level's share of its category


def estimate(moments: Moments, shape: Shape, categories: Ints) -> Estimate:
    """The M step. `categories` is (l,) each level's criterion."""
    counts, d = moments.counts[..., None] + _TINY, moments.totals.shape[-1]
    n = counts.sum(axis=-2, keepdims=True)
    means = moments.totals / (moments.masses[..., None] + _TINY)
    if shape.full:
        scatters = moments.squares - moments.totals[..., None] * means[..., None, :]
        pooled = scatters.sum(axis=-3, keepdims=True) / n[..., None] + _TINY * np.eye(d)
        # Shrink the correlations by n / (n + d), since few rows show some by chance.
        pooled *= (n[..., None] + d * np.eye(d)) / (n[..., None] + d)
        rows, prior = counts[..., None], _FULL_ROWS_PER_VARIABLE * d
    else:
        scatters = moments.squares - moments.totals * means
        pooled = scatters.sum(axis=-2, keepdims=True) / n + _TINY
        rows, prior = counts, _DIAGONAL_ROWS
    if shape.own:
        covariances = (scatters + prior * pooled) / (rows + prior)
    else:
        ratios = scatters * (np.linalg.inv(pooled) if shape.full else 1 / pooled)
        volumes = ratios.sum(axis=(-2, -1) if shape.full else -1, keepdims=True) / max(d, 1)
        covariances = pooled * (volumes + VOLUME_ROWS) / (rows + VOLUME_ROWS)
    levels = moments.levels + _LEVEL_ROWS * moments.levels.sum(axis=-2, keepdims=True) / n
    levels = levels.clip(_TINY)
    shares = levels / (levels @ (categories[:, None] == categories))
    return Estimate((counts / n)[..., 0], means, covariances, shares)


def student(squares: Floats, d: int, tail: float) -> tuple[Floats, Floats]:
    """ln(density sqrt(det(2 pi covariance))) and the tail weights, from squared distances q."""
    base = 1 + np.maximum(squares, 0) / tail
    constant = lgamma((tail + d) / 2) - lgamma(tail / 2) - d / 2 * log(tail / 2)
    return constant - (tail + d) / 2 * np.log(base), (1 + d / tail) / base


def posterior(scores: Floats) -> tuple[Floats, Floats]:
    """The E step: from (..., c, n) ln(size density), memberships and (..., n) log-likelihoods."""
    top = scores.max(axis=-2, keepdims=True)
    odds = np.exp(np.maximum(scores - top, -40))
    total = odds.sum(axis=-2, keepdims=True)
    return odds / total, (top + np.log(total))[..., 0, :]


def one_hot(labels: Ints, c: int) -> Floats:
    """(..., c, n) hard memberships from (..., n) labels."""
    return np.asarray(labels[..., None, :] == np.arange(c)[:, None], np.float32)
