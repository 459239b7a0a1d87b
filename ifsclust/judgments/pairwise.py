"""Criteria compared in pairs: the analytic hierarchy process (Saaty 1980), crisp or IF."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from ifsclust.algebra import IFN, IFMatrix, IFSet, Weights
from ifsclust.algebra.validation import as_floats, invalid_pairs
from ifsclust.errors import InputError, choose, listed
from ifsclust.judgments.base import (
    EIGENVECTOR,
    GEOMETRIC_MEAN,
    PRIORITIES,
    Consistency,
    Contradiction,
    Judgment,
    by_name,
    checked_names,
)
from ifsclust.text.labels import index_labels
from ifsclust.values import Bools, Floats, seal

MOST_COMPARED = 50
# The mean consistency index of random matrices of each size, from Saaty's later table.
_RANDOM_INDEX = {3: 0.52, 4: 0.89, 5: 1.11, 6: 1.25, 7: 1.35, 8: 1.40, 9: 1.45, 10: 1.49}
# How far a cell and its mirror image may disagree: 3 and 0.3 pass, but 8 and 1/9 do not.
_RATIO_TOLERANCE, _GRADE_TOLERANCE = 0.101, 0.0101
# A share of 0 or 1 would make a ratio infinite, so hesitancy stops this far from either.
_LEAST_GRADE = 0.01


@attrs.frozen(eq=False, init=False)
class Pairwise(Judgment):
    """How many times each criterion outweighs each other one.

    Give a square matrix with its `names`, or a mapping such as {("price", "quality"): 3}. One
    half is enough, and None is a gap. A cell may be an IF number <mu, nu>, which says how far the
    row is, and is not, preferred to the column: w_i / (w_i + w_j) lies between mu and 1 - nu.

    Attributes:
        ratios: (n, n) w_i / w_j as stated, NaN in a gap. An IF cell gives the middle of its range.
        hesitancy: (n, n) 1 - mu - nu of an IF cell, 0 for a number, and 1 in a gap.
        cells: Each cell's address in a file, for messages; empty if only its mirror was typed.
    """

    ratios: Floats
    hesitancy: Floats
    cells: Sequence[Sequence[str]] | None = attrs.field(eq=False, repr=False)

    def __init__(
        self,
        comparisons: Any,
        names: Iterable[str] | None = None,
        *,
        member: str = "",
        under: str = "",
        cells: Sequence[Sequence[str]] | None = None,
    ) -> None:
        rows, named = _as_rows(comparisons, names)
        typed = _Checker(named, cells)
        graded = any(isinstance(cell, IFN | tuple | list) for row in rows for cell in row)
        ratios, hesitancy = typed.preferences(rows) if graded else typed.ratios(rows)
        self.__attrs_init__(named, seal(ratios), seal(hesitancy), cells, member=member, under=under)

    def weights(self, priority: str = EIGENVECTOR) -> Weights:
        """The principal eigenvector, or with "geometric-mean" the geometric mean of each row."""
        return Weights(priorities(self.completed(priority), priority), names=self.names)

    def completed(self, priority: str = EIGENVECTOR) -> Floats:
        """(n, n) the ratios without gaps. An unsure one moves toward what the others imply.

        For the eigenvector, gaps get the values that make the eigenvalue least (Bozóki, Fülöp and
        Rónyai 2010). For the geometric mean, the result is that of logarithmic least squares.
        """
        choose("priority", priority, dict.fromkeys(PRIORITIES))
        logs = self._logs + self.hesitancy * (self._fitted(self._logs) - self._logs)
        if priority == EIGENVECTOR:
            return _least_eigenvalue(np.exp(logs), np.isnan(self.ratios))
        return np.exp(logs)

    def consistency(self) -> Consistency:
        """Saaty's CR = (lambda - n) / (n - 1) / RI, and the comparison that most raises it."""
        n, gaps = len(self.names), np.isnan(self.ratios)
        matrix = np.where(gaps, np.exp(self._fitted(self._logs)), self.ratios)
        index = "Saaty's later random index" if n <= 10 else "Alonso and Lamata's random index"
        spare = int(np.count_nonzero(~gaps) - n) // 2 - (n - 1)
        if not spare:
            return Consistency(0.0, None, index)
        eigenvalue = np.linalg.eigvals(_least_eigenvalue(matrix, gaps)).real.max()
        random_index = _RANDOM_INDEX.get(n, (1.7699 * n - 4.3513) / (n - 1))
        ratio = abs(round(float(eigenvalue - n) / (n - 1) / random_index, 10))
        # Filled gaps are consistent by construction and lower the ratio. So the limit shrinks with
        # the number of comparisons beyond the n - 1 that weights need.
        limit = 0.1 * (spare / ((n - 1) * (n - 2) // 2))
        return Consistency(ratio, limit, index, self._contradiction() if ratio else None)

    @property
    def partly_known(self) -> bool:
        """Whether the member is unsure of any comparison that was made."""
        return bool(self.hesitancy[~np.isnan(self.ratios)].any())

    def leeway(self) -> Floats:
        """(2, n) each weight's factor if all its unsure comparisons go against it, or for it."""
        if not self.partly_known:
            return super().leeway()
        middle, half = 1 / (1 + np.exp(-self._logs)), self.hesitancy / 2
        least = np.minimum(_LEAST_GRADE, np.minimum(middle, 1 - middle))
        usual = priorities(np.exp(self._fitted(self._logs)), GEOMETRIC_MEAN)
        factors = np.ones((2, len(self.names)))
        for side, way in enumerate((-1, 1)):
            end = np.clip(middle + way * half, least, 1 - least)
            for j, row in enumerate(np.log(end / (1 - end))):
                logs = self._logs.copy()
                logs[j], logs[:, j] = row, -row
                factors[side, j] = (
                    priorities(np.exp(self._fitted(logs)), GEOMETRIC_MEAN)[j] / usual[j]
                )
        return factors

    def xu_liao(self) -> IFSet:
        """The IF priorities of Xu and Liao (2014), from the sums of each row's mu and 1 - nu.

        Their repair of an inconsistent relation is left out, as it depends on the criteria's order.
        """
        middle = 1 / (1 + np.exp(-self._logs))
        low, high = ((middle + way * self.hesitancy / 2).sum(axis=1) for way in (-1, 1))
        return IFSet(np.c_[low / high.sum(), np.maximum(1 - high / low.sum(), 0)], self.names)

    def islands(self) -> list[list[str]]:
        """The sets of names that comparisons connect. Weights need there to be just one."""
        linked = ~np.isnan(self.ratios)
        for _ in range(len(self.names).bit_length()):
            linked = linked @ linked
        firsts = np.unique(linked.argmax(axis=1))
        return [[self.names[j] for j in np.flatnonzero(linked[first])] for first in firsts]

    @cached_property
    def _logs(self) -> Floats:
        return np.asarray(np.nan_to_num(np.log(self.ratios)))

    @cached_property
    def _inverse_laplacian(self) -> Floats:
        """The inverse Laplacian of the graph of comparisons, whose edges weigh 1 - hesitancy."""
        if len(islands := self.islands()) > 1:
            apart = " and ".join(f"({listed(island)})" for island in islands[:2])
            pair = _Checker(self.names, self.cells).pair(
                *(self.names.index(island[0]) for island in islands[:2])
            )
            raise InputError(
                f"{self.title}{self.title and ': '}No comparison connects {apart}, so their "
                f"weights are unknown. Fill in {pair}."
            )
        sure = 1 - self.hesitancy
        return np.linalg.inv(np.diag(sure.sum(axis=1)) - sure + 1)

    def _fitted(self, logs: Floats) -> Floats:
        """(n, n) the consistent log ratios that lie nearest to these, by least squares."""
        log_weights = self._inverse_laplacian @ ((1 - self.hesitancy) * logs).sum(axis=1)
        return np.asarray(np.subtract.outer(log_weights, log_weights))

    def _contradiction(self) -> Contradiction:
        """The comparison whose removal most lowers the squared error of the fit."""
        inverse, sure = self._inverse_laplacian, 1 - self.hesitancy
        leverage = sure * (np.add.outer(inverse.diagonal(), inverse.diagonal()) - 2 * inverse)
        residuals = self._logs - self._fitted(self._logs)
        # A comparison with leverage 1 is the only link between its sides, so nothing checks it.
        misses = np.divide(residuals, 1 - leverage, out=0 * residuals, where=leverage < 1 - 1e-9)
        gains, order = sure * residuals * misses, by_name(self.names)
        worst = [
            (i, j)
            for at, i in enumerate(order)
            for j in order[at + 1 :]
            if gains[i, j] >= gains.max() * (1 - 1e-7)
        ]
        i, j = worst[0]
        # The pair is named in the order in which it was typed. If both halves were, the heavier
        # criterion comes first.
        typed = [(a, b) for a, b in ((i, j), (j, i)) if self.cells is None or self.cells[a][b]]
        i, j = max(typed, key=self._logs.__getitem__)
        cell = "" if self.cells is None else self.cells[i][j]
        stated = float(self.ratios[i, j])
        fitting = stated / float(np.exp(misses[i, j]))
        return Contradiction(self.names[i], self.names[j], stated, fitting, len(worst) == 1, cell)


def priorities(matrix: Floats, priority: str) -> Floats:
    """(n,) weights from a matrix without gaps: its eigenvector, or else its geometric means."""
    vector = np.exp(np.log(matrix).mean(axis=1))
    if priority == EIGENVECTOR:
        values, vectors = np.linalg.eig(matrix)
        vector = vectors[:, values.real.argmax()].real
    return np.asarray(vector / vector.sum())


def fewest_questions(known: Pairwise | Iterable[str], check: bool = False) -> list[tuple[str, str]]:
    """The fewest pairs to compare for weights, given names or the comparisons made so far.

    Each is a comparison with the first name, so that errors do not pile up along a chain. With
    `check`, one more pair closes a circle, without which no answer can contradict another.
    """
    judged = known if isinstance(known, Pairwise) else Pairwise({}, known)
    names, gaps = judged.names, np.triu(np.isnan(judged.ratios))
    pairs = [(names[0], island[0]) for island in judged.islands()[1:]]
    others = [p for i, j in np.argwhere(gaps) if (p := (names[i], names[j])) not in pairs]
    unchecked = len(others) == (len(names) - 1) * (len(names) - 2) // 2
    return pairs + others[:1] if check and unchecked else pairs


def _least_eigenvalue(matrix: Floats, gaps: Bools) -> Floats:
    """Fill the gaps so that the principal eigenvalue is least.

    At the minimum, a gap's a_ij^2 is (w_i / v_i) / (w_j / v_j), where w and v are the right and
    left eigenvectors. Each round moves 90% of the way there, since full steps can oscillate.
    """
    for _ in range(1000 if gaps.any() else 0):
        ends = np.log(priorities(matrix, EIGENVECTOR) / priorities(matrix.T, EIGENVECTOR))
        steps = 0.9 * gaps * (np.subtract.outer(ends, ends) / 2 - np.log(matrix))
        matrix = matrix * np.exp(steps)
        if np.abs(steps).max() < 1e-11:
            break
    return matrix


def _as_rows(given: Any, names: Iterable[str] | None) -> tuple[list[list[Any]], tuple[str, ...]]:
    """The cells of a mapping, an IFMatrix, a pandas frame or nested lists, and their names."""
    if isinstance(given, Mapping):
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in given):
            raise InputError("Give comparisons by pairs of names, as in {('a', 'b'): 3}.")
        mentioned = [name for pair in given for name in pair]
        names = list(dict.fromkeys([*(() if names is None else names), *mentioned]))
        rows = [[given.get((a, b)) for b in names] for a in names]
    elif isinstance(given, IFMatrix):
        rows = np.stack([given.mu, given.nu], axis=-1).tolist()
        names = given.columns if names is None else names
    else:
        if (labels := index_labels(given)) and set(labels) == set(map(str, given.columns)):
            given, names = given[given.index], labels if names is None else names
        table = given.to_numpy() if hasattr(given, "to_numpy") else given
        try:
            rows = [list(row) for row in (table.tolist() if hasattr(table, "tolist") else table)]
        except TypeError:
            raise InputError("Give comparisons as a square matrix, or by pairs of names.") from None
    if any(len(row) != len(rows) for row in rows):
        raise InputError(f"A pairwise matrix is square: each row needs {len(rows):,} cells.")
    if len(rows) > MOST_COMPARED:
        raise InputError(f"At most {MOST_COMPARED} can be compared in pairs, not {len(rows):,}.")
    return rows, checked_names(names, len(rows))


@attrs.frozen
class _Checker:
    """Checks a matrix as it was typed, and makes each half the mirror of the other."""

    names: tuple[str, ...]
    cells: Sequence[Sequence[str]] | None

    def pair(self, i: int, j: int) -> str:
        where = "" if self.cells is None or not self.cells[i][j] else f" ({self.cells[i][j]})"
        return f"{self.names[i]} against {self.names[j]}{where}"

    def ratios(self, rows: list[list[Any]]) -> tuple[Floats, Floats]:
        """The ratios and the hesitancy of a matrix of numbers."""
        typed = as_floats(rows, "Comparisons", 2)
        advice = "A ratio must be above 0 and finite. Leave it blank if it is unknown."
        self._refuse((typed <= 0) | np.isinf(typed), typed, advice)
        self._refuse(np.diag(np.abs(typed.diagonal() - 1) > 0), typed, "It must be 1.")
        contradictory = np.abs(typed * typed.T - 1) > _RATIO_TOLERANCE
        self._refuse(contradictory, typed, "One must be 1 over the other.", both=True)
        # Of a cell and its mirror image, such as 6 and 0.167, the larger is exact and so is kept.
        ratios = np.where(np.isnan(typed) | (typed < typed.T), 1 / typed.T, typed)
        ratios[(typed == typed.T) | np.eye(len(rows), dtype=bool)] = 1
        return ratios, np.isnan(ratios).astype(float)

    def preferences(self, rows: list[list[Any]]) -> tuple[Floats, Floats]:
        """The ratios and the hesitancy of a matrix of IF pairs."""

        def grades(cell: Any) -> Any:
            if isinstance(cell, IFN):
                return cell.mu, cell.nu
            if not isinstance(cell, tuple | list | None):
                raise InputError(f"{cell!r} is no IF pair, as the other comparisons are.")
            return cell or (None, None)

        typed = as_floats([list(map(grades, row)) for row in rows], "IF comparisons")
        if typed.shape[2:] != (2,):
            raise InputError("An IF comparison is a pair, <mu, nu>.")
        mu, nu = typed[..., 0], typed[..., 1]
        self._refuse(invalid_pairs(mu, nu), typed, "Its grades must add up to 1 at most.")
        self._refuse(np.diag(np.abs(mu - nu).diagonal() > 0), typed, "It must be <0.5, 0.5>.")
        self._refuse((mu == 1) | (nu == 1), typed, "That gives one of them a weight of zero.")
        swapped = np.abs(mu - nu.T) > _GRADE_TOLERANCE
        self._refuse(swapped | swapped.T, typed, "One must swap the other's grades.", both=True)
        mu = (np.fmin(mu, nu.T) + np.fmax(mu, nu.T)) / 2
        np.fill_diagonal(mu, 0.5)
        hesitancy = np.nan_to_num(1 - mu - mu.T, nan=1).round(12).clip(min=0)
        return np.where(hesitancy < 1, (1 + mu - mu.T) / (1 - mu + mu.T), np.nan), hesitancy

    def _refuse(self, bad: Bools, typed: Floats, advice: str, both: bool = False) -> None:
        def said(i: int, j: int) -> str:
            parts = ", ".join(f"{part:.3g}" for part in np.atleast_1d(typed[i, j]))
            return f"{self.pair(i, j)} is {parts if typed.ndim == 2 else f'<{parts}>'}"

        if bad.any():
            i, j = np.argwhere(bad)[0]
            mirror = f", but {said(j, i)}" if both else ""
            raise InputError(f"{said(i, j)}{mirror}. {advice}")
