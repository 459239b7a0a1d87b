"""The linear Best-Worst Method (Rezaei 2016)."""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra import Weights
from ifsclust.algebra.validation import as_floats
from ifsclust.errors import InputError
from ifsclust.judgments.base import (
    EIGENVECTOR,
    Consistency,
    Contradiction,
    Judgment,
    by_name,
    checked_names,
)
from ifsclust.values import Floats, seal

# The limits of Liang, Brunelli and Rezaei (2020), by how far the best outweighs the worst (rows,
# 3 to 9) and by the number of criteria (columns, 3 to 9).
_LIMITS = (
    (0.1667, 0.1667, 0.1667, 0.1667, 0.1667, 0.1667, 0.1667),
    (0.1121, 0.1529, 0.1898, 0.2206, 0.2527, 0.2577, 0.2683),
    (0.1354, 0.1994, 0.2306, 0.2546, 0.2716, 0.2844, 0.2960),
    (0.1330, 0.1990, 0.2643, 0.3044, 0.3144, 0.3221, 0.3262),
    (0.1294, 0.2457, 0.2819, 0.3029, 0.3144, 0.3251, 0.3403),
    (0.1309, 0.2521, 0.2958, 0.3154, 0.3408, 0.3620, 0.3657),
    (0.1359, 0.2681, 0.3062, 0.3337, 0.3517, 0.3620, 0.3662),
)


@attrs.frozen(eq=False, init=False)
class BestWorst(Judgment):
    """How many times the best criterion outweighs each, and each outweighs the worst.

    Attributes:
        rows: (2, n) best to others, and others to worst. A criterion may be NaN in one of them.
        best, worst: The indices of those two criteria.
        cells: Each cell's address in a file, for messages.
    """

    rows: Floats
    best: int
    worst: int
    cells: Sequence[Sequence[str]] | None = attrs.field(eq=False, repr=False)

    def __init__(
        self,
        best_to_others: ArrayLike,
        others_to_worst: ArrayLike,
        names: Iterable[str] | None = None,
        *,
        member: str = "",
        under: str = "",
        cells: Sequence[Sequence[str]] | None = None,
    ) -> None:
        rows = as_floats([best_to_others, others_to_worst], "The best and worst comparisons", 2)
        named, (b, o) = checked_names(names, rows.shape[1]), rows
        bad = (rows < 1) | np.isinf(rows) | np.isnan(rows).all(axis=0)
        for row, j in np.argwhere(bad)[:1]:
            pair = f"The best against {named[j]}" if row == 0 else f"{named[j]} against the worst"
            where = "" if cells is None else f" ({cells[row][j]})"
            value = "blank" if np.isnan(rows[row, j]) else f"{rows[row, j]:g}"
            raise InputError(f"{pair}{where} is {value}. Give a number from 1 up.")
        # A row may hold several 1s. So the best and the worst are found as a pair, for which both
        # rows give the same number for the best against the worst.
        order = by_name(named)
        ends = [(i, j) for i in order for j in order if i != j and b[i] == 1 == o[j]]
        ends = [(i, j) for i, j in ends if np.fmin(o[i], b[j]) == np.fmax(o[i], b[j])]
        if not ends:
            where = "" if cells is None else " and ".join(f"{r[0]}:{r[-1]}" for r in cells) + ": "
            raise InputError(
                f"{where}The two rows contradict each other. The best is 1 in the first, the worst "
                "is 1 in the second, and both must give the same number for the best against the "
                "worst."
            )
        best, worst = max(ends, key=lambda pair: np.fmax(o[pair[0]], b[pair[1]]))
        b[worst] = o[best] = np.fmax(o[best], b[worst])
        self.__attrs_init__(named, seal(rows), best, worst, cells, member=member, under=under)

    def weights(self, priority: str = EIGENVECTOR) -> Weights:
        """Those with the least xi, the largest of |w_best - b_j w_j| and |w_j - o_j w_worst|."""
        from scipy.optimize import linprog

        (b, o), unit = self.rows[:, :, None], np.eye(len(self.names))
        misses = np.vstack([unit[self.best] - b * unit, unit - o * unit[self.worst]])
        misses = misses[~np.isnan(misses).any(axis=1)]
        limits = np.column_stack([np.vstack([misses, -misses]), -np.ones(2 * len(misses))])
        xi = np.append(np.zeros(len(unit)), 1)
        solved = linprog(xi, limits, np.zeros(len(limits)), [1 - xi], [1])
        return Weights(solved.x[:-1].clip(min=0), names=self.names)

    def consistency(self) -> Consistency:
        """The input-based ratio, max |b_j o_j - a| / (a^2 - a), where a is best against worst."""
        (b, o), index = self.rows, "Liang, Brunelli and Rezaei's input-based ratio"
        a, misses = float(b[self.worst]), np.abs(b * o - b[self.worst])
        if np.count_nonzero(~np.isnan(misses)) == 2:
            return Consistency(0.0, None, index)
        ratio = round(float(np.nanmax(misses)) / (a * a - a), 10) if a > 1 else 0.0
        limit = _LIMITS[min(round(a), 9) - 3][min(len(b), 9) - 3] if round(a) > 2 else 0.0
        if not ratio:
            return Consistency(ratio, limit, index)
        # Either of this criterion's two comparisons could be changed to fit the other.
        j = max(by_name(self.names), key=lambda j: np.nan_to_num(misses[j]))
        pair, cell = (self.names[j], self.names[self.worst]), self.cells[1][j] if self.cells else ""
        contradiction = Contradiction(*pair, float(o[j]), a / float(b[j]), False, cell)
        return Consistency(ratio, limit, index, contradiction)
