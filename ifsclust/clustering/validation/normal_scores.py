"""Normal scores: each column made Gaussian by its ranks, which removes its own modes."""

from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from ifsclust.values import Bools, Floats

# A column is tied if over the first share of its items have one value. With over the second, as in
# a column of mostly zeros, it is censored.
_TIED, _CENSORED = 0.15, 0.4
_RATING_LEVELS = 5
_SWEEPS, _MOST_COLUMNS = 12, 200


class Scored(NamedTuple):
    """(n, d) z-scores with their blanks filled, their normal scores, and (d,) which are tied."""

    values: Floats
    scores: Floats
    tied: Bools

    @classmethod
    def of(cls, z: Floats, rng: np.random.Generator) -> Self:
        """Fill each blank by its drawn score. Blanks filled with the mean would form a group."""
        blank = np.isnan(z)
        tallies = [np.unique(x[~np.isnan(x)], return_counts=True)[1] for x in z.T]
        commonest = np.array([each.max() / each.sum() for each in tallies])
        censored = (commonest > _CENSORED) & (np.array(list(map(len, tallies))) > _RATING_LEVELS)
        values, scores = z.copy(), normal_scores(z, censored | blank.any(axis=0), rng)
        for j in np.flatnonzero(blank.any(axis=0)):
            known = ~blank[:, j]
            at = np.searchsorted(np.sort(scores[known, j])[1:], scores[~known, j])
            values[~known, j] = np.sort(z[known, j])[at]
        return cls(values, scores, commonest > _TIED)

    @property
    def untied(self) -> Floats:
        """The values, but scores for a tied column, whose steps would look like density gaps."""
        return np.where(self.tied, self.scores, self.values)


def normal_scores(z: Floats, redrawn: Bools, rng: np.random.Generator) -> Floats:
    """(n, d) normal scores. Ties are broken at random, and blanks get random scores.

    In the (d,) `redrawn` columns, those draws are conditioned on the other columns by Gibbs
    sampling under a Gaussian copula (Hoff 2007). Independent draws would weaken the correlations,
    and make a column's many zeros look like a group.
    """
    (n, d), blank = z.shape, np.isnan(z)
    quantiles = np.array([NormalDist().inv_cdf((rank + 0.5) / n) for rank in range(n)])
    scores = rng.standard_normal((n, d))

    def rank(j: int, draws: Floats) -> None:
        known = np.flatnonzero(~blank[:, j])
        scores[:, j] = draws
        places = ((np.arange(len(known)) + 0.5) * n / len(known)).astype(np.intp)
        scores[known[np.lexsort([draws[known], z[known, j]])], j] = quantiles[places]

    for j in range(d):
        rank(j, scores[:, j].copy())
    # Without a ridge, many columns would predict each other's few rows exactly.
    ridge = 1e-3 + (d / n) ** 2 / 4
    for _ in range(_SWEEPS if redrawn.any() and d <= _MOST_COLUMNS else 0):
        inverse = np.linalg.inv(scores.T @ scores / n + ridge * np.eye(d))
        for j in np.flatnonzero(redrawn).tolist():
            noise = rng.standard_normal(n) * inverse[j, j] ** -0.5
            rank(j, scores[:, j] - scores @ inverse[j] / inverse[j, j] + noise)
    return scores
