"""The distance and the similarity of two values, or of each two rows of a matrix."""

from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

from ifsclust.algebra import validation
from ifsclust.algebra.base import Elements, Parts, aligned
from ifsclust.algebra.distances import (
    AMOUNT_DISTANCES,
    DISTANCES,
    MOST_ITEMS,
    SIMILARITIES,
    Block,
    all_pairs,
)
from ifsclust.algebra.graded import Graded
from ifsclust.algebra.matrices import FuzzyMatrix, IFMatrix
from ifsclust.algebra.matrix import Matrix, require_matrix
from ifsclust.algebra.number import IFN
from ifsclust.algebra.weights import WeightsLike, weights_along
from ifsclust.errors import InputError, choose
from ifsclust.values import Floats

Measure = str | Callable[..., Any]


def distance(
    a: Elements,
    b: Elements,
    measure: Measure = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
    normalized: bool = True,
) -> float:
    """The distance between two numbers, sets or matrices of one kind.

    Args:
        measure: "euclidean", "hamming", "hausdorff", or a function `f(a, b)`. If there are
            weights it is called as `f(a, b, weights)`.
        weights: One for each element of a set or column of a matrix; equal by default.
        hesitancy: Whether the difference in pi counts. It never does for "hausdorff".
        normalized: If true the weights sum to 1, so that IF values are at most 1 apart; else
            they average 1.
    """
    return float(_Job(measure, weights, hesitancy, normalized, alike=False).of_two(a, b)[0].item())


def similarity(
    a: Graded,
    b: Graded,
    measure: Measure = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
) -> Any:
    """How alike two values are, from 0 to 1, to 12 places. Keywords are those of `distance`.

    `measure` is a distance's name, for 1 minus it, or "cosine", "association", "zhang" or a
    function. Zhang's similarity is an IFN, as a function's may be; the others are floats.
    """
    grades = [part.item() for part in _Job(measure, weights, hesitancy).of_two(a, b)]
    return IFN(*grades) if len(grades) == 2 else grades[0]


def distance_matrix(
    matrix: Matrix[Any, Any],
    measure: Measure = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
    normalized: bool = True,
) -> Floats:
    """The n x n array of the `distance` between each two rows of an n x s matrix."""
    return _Job(measure, weights, hesitancy, normalized, alike=False).of_rows(matrix)[0]


def similarity_matrix(
    matrix: Matrix[Any, Any],
    measure: Measure = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
) -> FuzzyMatrix | IFMatrix:
    """The `similarity` of each two rows of an n x s matrix, as a relation on the rows.

    It is an n x n FuzzyMatrix, or an IFMatrix where the similarity is an IFN.
    """
    grades = _Job(measure, weights, hesitancy).of_rows(matrix)
    return (IFMatrix if len(grades) == 2 else FuzzyMatrix)._build(grades, (matrix.rows,) * 2)


@attrs.frozen
class _Job:
    """A measure and its keywords. `alike` tells a similarity from a distance."""

    measure: Measure
    weights: WeightsLike
    hesitancy: bool
    normalized: bool = True
    alike: bool = True

    def of_two(self, a: Elements, b: Elements) -> Parts:
        if not isinstance(a, Elements):
            raise InputError(f"Give two IFNs, sets or matrices, not {type(a).__name__}.")
        mine, theirs, axes = aligned(a, b)
        height, width = np.atleast_2d(mine[0]).shape
        shares = weights_along(self.weights, width, axes[-1] if axes else None)
        if callable(self.measure):
            return tuple(self._own(self.measure, a, b._like(theirs, axes), shares))
        # The two values are two items, whose criteria are their elements.
        parts = tuple(np.array([x.ravel(), y.ravel()]) for x, y in zip(mine, theirs, strict=True))
        block, _ = self._block(a, parts, np.tile(shares / height, height))
        return block(slice(0, 1), slice(1, 2))

    def of_rows(self, matrix: Matrix[Any, Any]) -> Parts:
        require_matrix(matrix, "Comparing all pairs of rows")
        count, width = matrix.shape
        if count > MOST_ITEMS:
            raise InputError(
                f"Comparing all pairs is limited to {MOST_ITEMS:,} items; got {count:,}. "
                "Take a sample."
            )
        shares = weights_along(self.weights, width, matrix.columns)
        if not callable(self.measure):
            return all_pairs(*self._block(matrix, matrix._parts, shares))
        rows = [matrix.row(at) for at in range(count)]
        found = [np.array([self._own(self.measure, a, b, shares) for b in rows]) for a in rows]
        return tuple(np.moveaxis(np.array(found), -1, 0))

    def _block(self, kind: Elements, parts: Parts, shares: Floats) -> tuple[Block, Floats]:
        """The named formula on n x s parts, and its terms. With the items last, loops are long."""
        shares = shares * (1 if self.normalized else len(shares))
        if not isinstance(kind, Graded):
            if self.alike:
                raise InputError(f"{type(kind).__name__} has no bounds, so use a distance.")
            terms = np.array([part.T for part in parts], order="C")
            return choose("distance", self.measure, AMOUNT_DISTANCES)(terms, shares), terms
        # A cell that is several IF numbers is as many criteria, which share its weight.
        pairs = kind._to_pairs(parts)
        mu, nu = (np.hstack(grades).T for grades in zip(*pairs, strict=True))
        terms = np.array((mu, nu, validation.hesitancy(mu, nu))[: 2 + self.hesitancy], order="C")
        shares = np.tile(shares / len(pairs), len(pairs))
        if not self.alike:
            return choose("distance", self.measure, DISTANCES)(terms, shares), terms
        formula = choose("similarity", self.measure, SIMILARITIES)
        if not formula.weighted and (self.weights is not None or not self.hesitancy):
            raise InputError(
                f"The {self.measure} similarity takes no weights, and always counts hesitancy."
            )
        return formula(terms, shares), terms

    def _own(self, function: Callable[..., Any], a: Any, b: Any, shares: Floats) -> Floats:
        """The checked parts of what the user's function says of two values."""
        if not (self.hesitancy and self.normalized):
            raise InputError("hesitancy and normalized apply to a named measure, not a function.")
        found = function(a, b) if self.weights is None else function(a, b, shares)
        if self.alike and isinstance(found, IFN):
            return np.asarray(found)
        name = f"What {getattr(function, '__name__', 'the function')} returns"
        rule, most = ("from 0 to 1", 1) if self.alike else ("at least 0", np.inf)
        value = validation.parameter(name, found, rule, lambda x: -1e-9 <= x <= most + 1e-9)
        return np.array([min(max(round(value, 12) if self.alike else value, 0.0), most)])
