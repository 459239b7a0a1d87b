"""The ranking methods other than points. A higher score is better.

The distances of TOPSIS, VIKOR and the mean leave hesitancy out, so that an item which is no better
on any criterion never scores higher. Each method returns a `Working`, which holds its
intermediate (n,) columns by name, and last the `score`.
"""

from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

from ifsclust.algebra import IFMatrix
from ifsclust.algebra.aggregation import AGGREGATES
from ifsclust.algebra.validation import as_floats
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import InputError, counted
from ifsclust.ranking.normalized_matrix import NormalizedMatrix, as_pair
from ifsclust.values import Bools, Floats

# Scores are near 1 in size, so a smaller difference is rounding error.
ROUNDING = 1e-12

Working = dict[str, Floats]
Formula = Callable[[NormalizedMatrix], Working]
OwnRanking = Callable[[IFMatrix, Floats], Any]


def topsis(matrix: NormalizedMatrix) -> Working:
    """TOPSIS (Hwang and Yoon 1981): the closeness d- / (d+ + d-).

    d+ = sqrt(sum w gap^2) from the ideal, and d- likewise from the anti-ideal, as is usual for IF
    sets. Plain numbers are divided by their column's length and then weighted, so w becomes w^2.
    """
    if matrix.crisp:
        matrix = attrs.evolve(matrix.vector_normalized(), weights=matrix.weights**2)
    to_ideal = np.sqrt(matrix.weighted_sum(lambda gaps, _: gaps**2))
    to_anti_ideal = np.sqrt(matrix.weighted_sum(lambda gaps, extent: (extent - gaps) ** 2))
    return _closeness(to_ideal, to_anti_ideal)


def mean(matrix: NormalizedMatrix) -> Working:
    """The weighted mean of the score function mu - nu, from -1 to 1."""
    shortfall = matrix.weighted_sum(lambda gaps, _: gaps)
    return {"mean gap": shortfall, "score": matrix.weights @ matrix.ideal_scores - 2 * shortfall}


def vikor(matrix: NormalizedMatrix, v: float = 0.5) -> Working:
    """VIKOR (Opricovic 1998): 1 - Q, with Q = v S' + (1 - v) R'.

    A regret is w times the distance from the ideal, over that of the anti-ideal. S is an item's
    summed regret, R its largest, and ' stretches them to [0, 1] over the items.
    """
    summed, largest = np.zeros((2, matrix.gaps[0].shape[1]))
    for weight, gaps, extent in zip(matrix.weights, matrix.gaps, matrix.ranges, strict=True):
        regret = weight * np.linalg.norm(gaps, axis=0) / (np.linalg.norm(extent) or 1.0)
        summed += regret
        np.maximum(largest, regret, out=largest)
    compromise = v * _stretched(summed) + (1 - v) * _stretched(largest)
    return {"S": summed, "R": largest, "Q": compromise, "score": 1 - compromise}


def compromise_set(working: Working) -> Bools:
    """(n,) the items that VIKOR proposes (Opricovic and Tzeng 2004), given its S, R and Q.

    The best by Q is proposed alone if it leads by at least 1 / (n - 1), and is also best by S or by
    R. Without that lead, every item within 1 / (n - 1) of it is proposed too. If it has the lead
    but is best by neither S nor R, the second item is proposed too.
    """
    q, best = working["Q"], are_first(-working["Q"])
    lead_needed = 1 / max(int(np.count_nonzero(~np.isnan(q))) - 1, 1)
    close: Bools = q - np.nanmin(q) < lead_needed - ROUNDING
    stable = (best & (are_first(-working["S"]) | are_first(-working["R"]))).any()
    if close.sum() > 1 or stable:
        return close
    return best | are_first(np.where(best, np.nan, -q))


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
    each = zip(matrix.criteria, matrix.importances, matrix.gaps, matrix.ranges, strict=True)
    for criterion, (a, b), gaps, extent in each:
        # The first half of a rating's parts are mu, and the second half nu. A number x stands for
        # <x, 1 - x>, so its gap is that of both.
        halves = 2 if kind_of(criterion).rated else 1
        for total, parts in zip(squares, (gaps, extent - gaps), strict=True):
            mu, nu = np.array([[[a]], [[1 - b]]]) * parts.reshape(halves, -1, len(total))
            # Toward an ideal, mu and nu move opposite ways, so hesitancy moves by their difference.
            total += (mu**2 + nu**2 + (mu - nu) ** 2).mean(axis=0)
    return _closeness(*np.sqrt(squares))


def edas(matrix: NormalizedMatrix) -> Working:
    """EDAS (Keshavarz Ghorabaee et al. 2015): (P / max P + 1 - N / max N) / 2.

    P and N are the weighted sums of an item's relative distances above and below the average. For
    IF cells (Liang 2020) the average is their IFWA, and cells count as mu (1 + pi).
    """
    above, below = np.zeros((2, matrix.gaps[0].shape[1]))
    for weight, (kind, cells) in zip(matrix.weights, matrix.filled(), strict=True):
        way, x = -1 if kind.criterion.direction == "cost" else 1, kind.score(cells)
        if kind.rated:
            mu, nu = as_pair(kind, cells)
            usual = AGGREGATES["ifwa"](mu, nu, np.ones(len(mu)), 0)
            way, x, average = 1, mu * (2 - mu - nu), float(usual[0] * (2 - usual[0] - usual[1]))
        else:
            # A ratio to the average needs numbers that start at zero.
            x = x - min(float(np.nanmin(x)), 0)
            average = float(np.nanmean(x))
        lead = weight * way * (x - average) / (average or 1.0)
        above, below = above + lead.clip(min=0), below - lead.clip(max=0)
    shares = [each / max(np.nanmax(each), ROUNDING) for each in (above, below)]
    return {"P": above, "N": below, "score": (shares[0] + 1 - shares[1]) / 2}


def waspas(matrix: NormalizedMatrix, lam: float = 0.5) -> Working:
    """WASPAS (Zavadskas et al. 2012): lambda sum w x + (1 - lambda) prod x^w.

    On IF cells alone (Mishra et al. 2019) those are the IFWA and IFWG, as (1 + mu - nu) / 2.
    """
    (mu, nu), weights = matrix.pairs(), matrix.weights
    if matrix.rated:
        summed, product = (_value(*AGGREGATES[f](mu, nu, weights, 1)) for f in ("ifwa", "ifwg"))
    else:
        summed, product = _value(mu, nu) @ weights, np.prod(_value(mu, nu) ** weights, axis=1)
    return {"sum": summed, "product": product, "score": lam * summed + (1 - lam) * product}


def aras(matrix: NormalizedMatrix) -> Working:
    """ARAS (Zavadskas and Turskis 2010): the utility S / S0, where S0 is that of the best cells.

    S sums w times a value's share of its column, the best included. On IF cells alone (Mishra et
    al. 2020) it sums 1/2 + (mu - nu) / 4 of the multiples w <mu, nu>. Either way the best
    cell is the one that adds most to S, so no item scores over 1.
    """
    (mu, nu), weights = matrix.pairs(), matrix.weights
    if matrix.rated:
        terms = 0.5 + (1 - (1 - mu) ** weights - nu**weights) / 4
    else:
        values = _value(mu, nu)
        totals = np.nansum(values, axis=0) + np.nanmax(values, axis=0)
        terms = weights * values / totals.clip(min=ROUNDING)
    sums = np.vstack([terms, np.nanmax(terms, axis=0)]).sum(axis=1)
    return {"S": sums[:-1], "score": sums[:-1] / (sums[-1] or 1.0)}


def mairca(matrix: NormalizedMatrix) -> Working:
    """MAIRCA (Pamucar et al. 2014): 1 - n gap, with gap = sum w (1 - x) / n.

    x is a column stretched to [0, 1]. An IF cell (Ecer 2022) counts as its closeness to <1, 0>.
    """
    total = np.zeros(matrix.gaps[0].shape[1])
    for weight, (kind, cells) in zip(matrix.weights, matrix.filled(), strict=True):
        x = kind.score(cells)
        if kind.rated:
            mu, nu = kind.as_if_numbers(cells)
            ends = (
                np.sqrt((1 - a) ** 2 + b**2 + (1 - mu - nu) ** 2) for a, b in ((mu, nu), (nu, mu))
            )
            x = _closeness(*ends)["score"]
        total += weight * _stretched(x if kind.criterion.direction == "cost" else -x)
    return {"gap": total / np.count_nonzero(~np.isnan(total)), "score": 1 - total}


def own_method(function: OwnRanking, matrix: NormalizedMatrix) -> Working:
    """A user's `f(IFMatrix, weights)`, on the items that have a known cell."""
    pairs, name = matrix.pairs(), name_of(function)
    known, columns = ~np.isnan(pairs[0, :, 0]), [criterion.name for criterion in matrix.criteria]
    given = function(
        IFMatrix(pairs[0, known], pairs[1, known], None, columns), matrix.weights.copy()
    )
    found = as_floats(given, f"What {name} returned", 1)
    if found.shape != (count := int(known.sum()),) or not np.isfinite(found).all():
        raise InputError(f"{name} must return a finite score for each of {counted(count, 'item')}.")
    scores = np.full(len(known), np.nan)
    scores[known] = found
    return {"score": scores}


def name_of(method: str | OwnRanking) -> str:
    return method if isinstance(method, str) else getattr(method, "__name__", type(method).__name__)


FORMULAS: dict[str, Formula] = {
    "topsis": topsis,
    "mean": mean,
    "vikor": vikor,
    "topsis-boran": topsis_boran,
    "edas": edas,
    "waspas": waspas,
    "aras": aras,
    "mairca": mairca,
}


def are_first(scores: Floats) -> Bools:
    """(n,) which scores are the highest, but for rounding. NaN never is."""
    return np.asarray(scores >= np.fmax.reduce(scores) - ROUNDING)


def _value(mu: Floats, nu: Floats) -> Floats:
    return (1 + mu - nu) / 2


def _closeness(to_ideal: Floats, to_anti_ideal: Floats) -> Working:
    both = to_ideal + to_anti_ideal
    closeness: Floats = np.divide(to_anti_ideal, both, out=np.full_like(both, 0.5), where=both != 0)
    return {"d+": to_ideal, "d-": to_anti_ideal, "score": closeness}


def _stretched(values: Floats) -> Floats:
    """Min-max scaling to [0, 1]. Equal values all become 0."""
    above: Floats = values - np.fmin.reduce(values)
    span = float(np.fmax.reduce(above))
    return above / span if span > ROUNDING else 0 * above
