"""Normal scores: each column made Gaussian by its ranks, so that its own lumps are no evidence."""

from statistics import NormalDist

import numpy as np

from ifsclust.values import Floats

# The share of a column's items on one value from which it is tied, and from which it is censored.
_TIED, _CENSORED = 0.15, 0.4
_RATING_LEVELS = 5
_SWEEPS = 6


def without_ties(z: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """(n, d) z-scores with neither blanks nor heavy ties, and the normal scores of all columns.

    The gaps beside a value that many items share are no gaps between groups, so such a column
    keeps only its order. A blank gets the value at its score, since means would pile up.
    """
    tallies = [np.unique(x[~np.isnan(x)], return_counts=True)[1] for x in z.T]
    commonest = np.array([each.max() / each.sum() for each in tallies])
    censored = (commonest > _CENSORED) & (np.array(list(map(len, tallies))) > _RATING_LEVELS)
    scores = _normal_scores(z, np.flatnonzero(censored | np.isnan(z).any(axis=0)).tolist(), rng)
    points = np.where(commonest > _TIED, scores, z)
    for j in np.flatnonzero(np.isnan(points).any(axis=0)):
        blank = np.isnan(points[:, j])
        known = np.sort(scores[~blank, j]), np.sort(points[~blank, j])
        points[blank, j] = np.interp(scores[blank, j], *known)
    return points, scores


def _normal_scores(z: Floats, redrawn: list[int], rng: np.random.Generator) -> Floats:
    """Ties fall in random order, and blanks get random scores.

    In the `redrawn` columns both then follow the other columns, by Gibbs sampling under a Gaussian
    copula (Hoff 2007). The zeros of a mostly-zero column would else form a block, like a group.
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
    for _ in range(_SWEEPS if redrawn and n > 2 * d else 0):
        inverse = np.linalg.inv(scores.T @ scores / n + 1e-3 * np.eye(d))
        for j in redrawn:
            noise = rng.standard_normal(n) * inverse[j, j] ** -0.5
            rank(j, scores[:, j] - scores @ inverse[j] / inverse[j, j] + noise)
    return scores
