"""The ideal-solution rankings: TOPSIS, VIKOR and the weighted mean. A higher score is better.

Their distances leave hesitancy out, so that an item which is no better on any criterion never
scores higher. Each returns its working: (n,) columns by name, of which the last is the `score`.
"""

from collections.abc import Callable, Sequence
from typing import Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.imputation import impute
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats

# Scores are near 1 in size, so a smaller difference is rounding error.
ROUNDING = 1e-12

Working = dict[str, Floats]


@attrs.frozen(eq=False)
class NormalizedMatrix:
    """The normalized decision matrix, as each cell's distance from the ideal solution.

    An IF criterion has two parts, mu and nu, and its ideal is <max mu, min nu>. A number has one,
    over the larger of its range and its largest magnitude: over the range alone, a price of 101
    against 100 would count as worst against best.

    Attributes:
        gaps: For each of s criteria, (parts, n) distances from the ideal, with blanks imputed.
        ranges: For each, the (parts, 1) distance of the anti-ideal.
        ideal_scores: (s,) the ideal's mu - nu, or nu - mu on a cost; 1 for a number.
        weights: (s,) summing to 1.
        importances: (s, 2) the weights as IF numbers.
    """

    gaps: tuple[Floats, ...]
    ranges: tuple[Floats, ...]
    ideal_scores: Floats
    weights: Floats
    importances: Floats

    @classmethod
    def of(
        cls,
        criteria: Sequence[Criterion],
        columns: Sequence[Floats],
        weights: Floats,
        importances: Floats,
    ) -> Self:
        """From criteria that each have a direction and a known cell."""
        gaps, ranges, scores = zip(*map(_from_ideal, criteria, columns), strict=True)
        impute(gaps, weights)
        return cls(gaps, ranges, np.array(scores), weights, importances)

    def weighted_sum(self, term: Callable[[Floats, Floats], Floats]) -> Floats:
        """(n,) the sum over the criteria of w * term(gaps, range), averaged over the parts."""
        total = np.zeros(self.gaps[0].shape[1])
        for weight, gaps, extent in zip(self.weights, self.gaps, self.ranges, strict=True):
            total += np.full(len(gaps), weight / len(gaps)) @ term(gaps, extent)
        return total


def topsis(matrix: NormalizedMatrix) -> Working:
    """TOPSIS (Hwang and Yoon 1981): the closeness d- / (d+ + d-), from 0 to 1.

    d+ and d- are the weighted Euclidean distances from the ideal and from the anti-ideal.
    """
    to_ideal = np.sqrt(matrix.weighted_sum(lambda gaps, _: gaps**2))
    to_anti_ideal = np.sqrt(matrix.weighted_sum(lambda gaps, extent: (extent - gaps) ** 2))
    return _closeness(to_ideal, to_anti_ideal)


def mean(matrix: NormalizedMatrix) -> Working:
    """The weighted mean of the score function mu - nu, from -1 to 1."""
    shortfall = matrix.weighted_sum(lambda gaps, _: gaps)
    return {"mean gap": shortfall, "score": matrix.weights @ matrix.ideal_scores - 2 * shortfall}


def vikor(matrix: NormalizedMatrix) -> Working:
    """VIKOR (Opricovic 1998): 1 - Q, with Q = (S' + R') / 2.

    A regret is w times the distance from the ideal, over that of the anti-ideal. S is an item's
    summed regret, R its largest, and ' stretches them to [0, 1] over the items.
    """
    summed, largest = np.zeros((2, matrix.gaps[0].shape[1]))
    for weight, gaps, extent in zip(matrix.weights, matrix.gaps, matrix.ranges, strict=True):
        regret = weight * np.linalg.norm(gaps, axis=0) / (np.linalg.norm(extent) or 1.0)
        summed += regret
        np.maximum(largest, regret, out=largest)
    compromise = (_stretched(summed) + _stretched(largest)) / 2
    return {"S": summed, "R": largest, "Q": compromise, "score": 1 - compromise}


def topsis_boran(matrix: NormalizedMatrix) -> Working:
    """IF-TOPSIS (Boran et al. 2009): closeness on cells times IF weights, with hesitancy.

    Multiplying a cell by <a, b> scales differences in mu by a, and those in nu by 1 - b.
    """
    if (largest := matrix.importances.max()) > 1:
        raise InputError(
            f"A weight is {largest:g}, but beside IF weights or importance words, topsis-boran "
            "needs a number from 0 to 1."
        )
    squares = np.zeros((2, matrix.gaps[0].shape[1]))
    for (a, b), gaps, extent in zip(matrix.importances, matrix.gaps, matrix.ranges, strict=True):
        for total, parts in zip(squares, (gaps, extent - gaps), strict=True):
            mu, nu = np.array([[a], [1 - b]]) * parts
            # Toward an ideal, mu and nu move opposite ways, so hesitancy moves by their difference.
            total += mu**2 + nu**2 + (mu - nu) ** 2
    return _closeness(*np.sqrt(squares))


IDEAL_SOLUTION_METHODS: dict[str, Callable[[NormalizedMatrix], Working]] = {
    "topsis": topsis,
    "mean": mean,
    "vikor": vikor,
    "topsis-boran": topsis_boran,
}


def are_first(scores: Floats) -> Bools:
    return np.asarray(scores >= np.fmax.reduce(scores) - ROUNDING)


def _from_ideal(criterion: Criterion, cells: Floats) -> tuple[Floats, Floats, float]:
    kind, parts = kind_of(criterion), cells.reshape(len(cells), -1).T
    ends = np.array([(np.fmin.reduce(part), np.fmax.reduce(part)) for part in parts])
    way = -1 if criterion.direction == "cost" else 1
    ideal = np.where(way * kind.signs > 0, ends[:, 1], ends[:, 0])[:, None]
    score = way * float(kind.score(ideal[:, 0])) if kind.rated else 1.0
    unit = (float(max(np.ptp(ends), np.abs(ends).max())) if kind.is_amount else 0) or 1.0
    gaps = np.subtract(parts, ideal, order="C")
    np.abs(gaps, out=gaps)
    gaps /= unit
    return gaps, np.ptp(ends, axis=1, keepdims=True) / unit, score


def _closeness(to_ideal: Floats, to_anti_ideal: Floats) -> Working:
    both = to_ideal + to_anti_ideal
    closeness: Floats = np.divide(to_anti_ideal, both, out=np.full_like(both, 0.5), where=both != 0)
    return {"d+": to_ideal, "d-": to_anti_ideal, "score": closeness}


def _stretched(values: Floats) -> Floats:
    above: Floats = values - np.fmin.reduce(values)
    span = float(np.fmax.reduce(above))
    return above / span if span > ROUNDING else 0 * above
