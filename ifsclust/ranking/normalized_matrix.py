"""The decision matrix as the ranking methods take it: with directions, and without blanks."""

from collections.abc import Callable, Iterator, Sequence
from typing import Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import Kind, kind_of
from ifsclust.ranking.imputation import impute
from ifsclust.ranking.points import ValueFunction
from ifsclust.values import Floats


@attrs.frozen(eq=False)
class NormalizedMatrix:
    """The normalized decision matrix, as each cell's distance from the ideal solution.

    An IF criterion has two parts, mu and nu, and its ideal is <max mu, min nu>. A number has one
    part, and its distances are divided by the larger of its range and its largest magnitude. If
    they were divided by the range alone, a price of 101 against 100 would be worst against best.

    Attributes:
        gaps: For each of s criteria, (parts, n) distances from the ideal, with blanks imputed.
        ranges: For each, the (parts, 1) distance of the anti-ideal.
        ideal_scores: (s,) the ideal's mu - nu, or nu - mu on a cost; 1 for a number.
        weights: (s,) summing to 1.
        importances: (s, 2) the weights as IF numbers.
        criteria, columns: The criteria that have weight, and their cells as read.
    """

    gaps: tuple[Floats, ...]
    ranges: tuple[Floats, ...]
    ideal_scores: Floats
    weights: Floats
    importances: Floats
    criteria: tuple[Criterion, ...]
    columns: tuple[Floats, ...]

    @classmethod
    def of(
        cls,
        criteria: Sequence[Criterion],
        columns: Sequence[Floats],
        weights: Floats,
        importances: Floats | None = None,
        worst: bool = False,
    ) -> Self:
        """The matrix of the criteria that have weight. Each needs a direction and a known cell.

        With `worst`, a blank counts as the worst in its column, and is not estimated.
        """
        places = np.flatnonzero(weights).tolist()
        pairs = np.column_stack([weights, 1 - weights]) if importances is None else importances
        simplest = (_monotone(criteria[j], columns[j]) for j in places)
        criteria, columns = zip(*simplest, strict=True)
        gaps, ranges, scores = zip(*map(_from_ideal, criteria, columns), strict=True)
        if worst:
            unknown = np.logical_and.reduce([np.isnan(each[0]) for each in gaps])
            for each, extent in zip(gaps, ranges, strict=True):
                each[:, np.isnan(each[0]) & ~unknown] = extent
        impute(gaps, weights[places])
        return cls(
            gaps, ranges, np.array(scores), weights[places], pairs[places], criteria, columns
        )

    @property
    def rated(self) -> bool:
        """Whether all cells are ratings, so that a method can use its IF variant."""
        return all(kind_of(criterion).rated for criterion in self.criteria)

    @property
    def crisp(self) -> bool:
        """Whether each cell is one plain number. A yes is 1 and a no is 0."""
        return all(cells.ndim == 1 for cells in self.columns)

    def vector_normalized(self) -> Self:
        """For crisp cells, the same matrix with each column divided by its Euclidean length."""
        lengths = [
            np.sqrt(np.nansum((cells / _ideal(kind.criterion, cells)[3]) ** 2)) or 1.0
            for kind, cells in self.filled()
        ]
        return attrs.evolve(
            self,
            gaps=tuple(map(np.divide, self.gaps, lengths)),
            ranges=tuple(map(np.divide, self.ranges, lengths)),
        )

    def filled(self) -> Iterator[tuple[Kind, Floats]]:
        """Each criterion's cells, with blanks estimated."""
        for criterion, cells, gaps in zip(self.criteria, self.columns, self.gaps, strict=True):
            ideal, _, signs, unit = _ideal(criterion, cells)
            estimates = (ideal - signs * gaps * unit).T.reshape(cells.shape)
            yield kind_of(criterion), np.where(np.isnan(cells), estimates, cells)

    def pairs(self) -> Floats:
        """(2, n, s) mu and nu, with more always better. A number of value v is <v, 1 - v>."""
        return np.stack([as_pair(kind, cells) for kind, cells in self.filled()], axis=-1)

    def weighted_sum(self, term: Callable[[Floats, Floats], Floats]) -> Floats:
        """(n,) the sum over the criteria of w * term(gaps, range), averaged over the parts."""
        total = np.zeros(self.gaps[0].shape[1])
        for weight, gaps, extent in zip(self.weights, self.gaps, self.ranges, strict=True):
            total += np.full(len(gaps), weight / len(gaps)) @ term(gaps, extent)
        return total


def as_pair(kind: Kind, cells: Floats) -> Floats:
    """(2, n) mu and nu, swapped on a cost. A positive number's value is x / max, or min / x."""
    if not kind.rated:
        values = ValueFunction.linear(kind.criterion, cells)(cells)
        return np.stack([values, 1 - values])
    mu, nu = np.clip(kind.as_if_numbers(cells), 0, 1)
    pair = np.stack([mu, np.minimum(nu, 1 - mu)])
    return pair[::-1] if kind.criterion.direction == "cost" else pair


def _monotone(criterion: Criterion, cells: Floats) -> tuple[Criterion, Floats]:
    """The methods take only costs and benefits, so closeness to a target becomes a benefit."""
    if criterion.direction != "target":
        return kind_of(criterion).simplest(cells)
    return Criterion(criterion.name, "number", "benefit"), ValueFunction.of(criterion, cells)(cells)


def _ideal(criterion: Criterion, cells: Floats) -> tuple[Floats, Floats, Floats, float]:
    """A criterion's ideal, range, signs and unit.

    The first three are (parts, 1). A sign is +1 where more of a part is better, and else -1. The
    unit is what distances are divided by.
    """
    kind, parts = kind_of(criterion), cells.reshape(len(cells), -1).T
    ends = np.array([(np.fmin.reduce(part), np.fmax.reduce(part)) for part in parts])
    signs = (-1 if criterion.direction == "cost" else 1) * kind.signs[:, None]
    unit = (float(max(np.ptp(ends), np.abs(ends).max())) if kind.is_amount else 0) or 1.0
    return (
        np.where(signs > 0, ends[:, 1:], ends[:, :1]),
        np.ptp(ends, axis=1, keepdims=True),
        signs,
        unit,
    )


def _from_ideal(criterion: Criterion, cells: Floats) -> tuple[Floats, Floats, float]:
    """One criterion's entries for `gaps`, `ranges` and `ideal_scores`."""
    kind, (ideal, extent, _, unit) = kind_of(criterion), _ideal(criterion, cells)
    way = -1 if criterion.direction == "cost" else 1
    score = way * float(kind.score(ideal[:, 0])) if kind.rated else 1.0
    gaps = np.subtract(cells.reshape(len(cells), -1).T, ideal, order="C")
    np.abs(gaps, out=gaps)
    gaps /= unit
    return gaps, extent / unit, score
