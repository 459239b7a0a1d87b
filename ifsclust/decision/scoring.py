"""The ranking formulas. Each gives scores in which higher is better.

The three general ones fall as any shortfall grows, so an item that is no better on any criterion
never scores higher. That is why their distance leaves hesitancy out.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Self

import attrs
import numpy as np

from ifsclust.decision.criterion import Criterion
from ifsclust.decision.stand_ins import StandIns
from ifsclust.decision.yardstick import Yardstick
from ifsclust.values import Floats

# Scores are near 1 in size, so a smaller difference is rounding error.
ROUNDING = 1e-12
_BLOCK_ROWS = 2**14


@attrs.frozen(eq=False)
class Contest:
    """Items against the ideal, on the criteria that count.

    Attributes:
        places: Those criteria's places in the table.
        yardsticks: One for each of them.
        columns: Their cells.
        weights: (s,) summing to 1.
        known: (n,) the share of the weight on which each item has a value.
        stand_ins: What the blanks count as; None if there is no blank.
    """

    places: tuple[int, ...]
    yardsticks: tuple[Yardstick, ...]
    columns: tuple[Floats, ...]
    weights: Floats
    known: Floats
    stand_ins: StandIns | None

    @classmethod
    def of(cls, criteria: Sequence[Criterion], columns: Sequence[Floats], weights: Floats) -> Self:
        """Leaves out categories, criteria of weight 0, and columns that are wholly blank."""
        known, places, complete = np.zeros(len(columns[0])), [], True
        for j, (criterion, cells) in enumerate(zip(criteria, columns, strict=True)):
            filled = ~np.isnan(cells if cells.ndim == 1 else cells[:, 0])
            if weights[j] > 0 and criterion.kind != "category" and filled.any():
                known += weights[j] if filled.all() else weights[j] * filled
                complete &= bool(filled.all())
                places.append(j)
        total = weights[places].sum() or 1.0
        yardsticks = tuple(Yardstick.of(criteria[j], columns[j]) for j in places)
        used, shares = tuple(columns[j] for j in places), weights[places] / total
        stand_ins = None if complete else StandIns.of(yardsticks, used, shares)
        return cls(tuple(places), yardsticks, used, shares, known / total, stand_ins)

    def shortfalls(self) -> Iterator[tuple[slice, int, Floats]]:
        """Yield the rows of a block, a criterion's place, and their (t, b) shortfalls."""
        for start in range(0, len(self.known), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            for j, (yardstick, cells) in enumerate(zip(self.yardsticks, self.columns, strict=True)):
                gaps = yardstick.shortfalls(cells[rows])
                if self.stand_ins is not None:
                    self.stand_ins.fill(gaps, rows, j, yardstick.reach)
                yield rows, j, gaps

    def empty_sums(self, count: int) -> Floats:
        """(count, n) zeros to add to, but NaN for an item with no known cell."""
        return np.tile(np.where(self.known > 0, 0.0, np.nan), (count, 1))


@attrs.frozen(eq=False)
class Totals:
    """What the general formulas need, from one pass. Each is (n,), NaN with no known cell.

    Attributes:
        to_best: The squared weighted distance from the ideal.
        to_worst: The same from the worst cells.
        mean: The weighted mean of mu - nu.
        regret: VIKOR's S, the sum of the weighted distances, each over that of the worst.
        worst_regret: VIKOR's R, the largest term of that sum.
    """

    to_best: Floats
    to_worst: Floats
    mean: Floats
    regret: Floats
    worst_regret: Floats

    @classmethod
    def of(cls, contest: Contest) -> Self:
        to_best, to_worst, mean, regret, worst_regret = contest.empty_sums(5)
        for rows, j, gaps in contest.shortfalls():
            yardstick, weight = contest.yardsticks[j], contest.weights[j]
            squares, share = _squares(gaps), weight / len(gaps)
            to_best[rows] += share * squares
            to_worst[rows] += share * _squares(yardstick.reach - gaps)
            mean[rows] += weight * yardstick.best_score - 2 * share * gaps.sum(axis=0)
            if longest := np.linalg.norm(yardstick.reach):
                term = weight / longest * np.sqrt(squares)
                regret[rows] += term
                np.maximum(worst_regret[rows], term, out=worst_regret[rows])
        return cls(to_best, to_worst, mean, regret, worst_regret)


def topsis(totals: Totals) -> Floats:
    """Closeness d- / (d+ + d-), from 0 to 1."""
    return _closeness(totals.to_best, totals.to_worst)


def vikor(totals: Totals) -> Floats:
    """1 - Q, where Q gives equal say (v = 0.5) to the summed and the largest regret."""
    return 1 - (_stretched(totals.regret) + _stretched(totals.worst_regret)) / 2


GENERAL: dict[str, Callable[[Totals], Floats]] = {
    "topsis": topsis,
    "mean": lambda totals: totals.mean,
    "vikor": vikor,
}


def topsis_boran(contest: Contest, importances: Floats) -> Floats:
    """Closeness after Boran et al. 2009, with an IF weight (mu, nu) for each criterion: (s, 2).

    Multiplying a cell by <a, b> scales differences in mu by a, and those in nu by 1 - b.
    """
    to_best, to_worst = contest.empty_sums(2)
    for rows, j, gaps in contest.shortfalls():
        factors = np.array([[importances[j, 0]], [1 - importances[j, 1]]])
        for total, parts in ((to_best, gaps), (to_worst, contest.yardsticks[j].reach - gaps)):
            mu, nu = factors * parts
            # Toward an ideal, mu and nu move opposite ways, so hesitancy moves by their difference.
            total[rows] += mu**2 + nu**2 + (mu - nu) ** 2
    return _closeness(to_best, to_worst)


def _squares(gaps: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->j", gaps, gaps)
    return squares


def _closeness(to_best: Floats, to_worst: Floats) -> Floats:
    above, both = np.sqrt(to_worst), np.sqrt(to_best) + np.sqrt(to_worst)
    closeness: Floats = np.divide(above, both, out=np.full_like(both, 0.5), where=both != 0)
    return closeness


def _stretched(values: Floats) -> Floats:
    above: Floats = values - np.fmin.reduce(values)
    span = float(np.fmax.reduce(above))
    return above / span if span > ROUNDING else 0 * above
