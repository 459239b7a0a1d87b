"""The distance and the similarity of two values, or of each two rows of a matrix."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import attrs
import numpy as np

from ifsclust.algebra import validation
from ifsclust.algebra.axes import order_of
from ifsclust.algebra.base import Elements, Parts, aligned, check_same_kind
from ifsclust.algebra.distances import (
    AMOUNT_DISTANCES,
    DISTANCES,
    MOST_ITEMS,
    SIMILARITIES,
    Block,
    all_pairs,
    cross_pairs,
)
from ifsclust.algebra.graded import Graded
from ifsclust.algebra.matrices import FuzzyMatrix, IFMatrix
from ifsclust.algebra.matrix import Matrix, require_matrix
from ifsclust.algebra.number import IFN
from ifsclust.algebra.sets import IFSet
from ifsclust.algebra.weights import WeightsLike, weights_along
from ifsclust.errors import InputError, choose
from ifsclust.text.labels import index_labels
from ifsclust.values import Floats

Measure = str | Callable[..., Any]
AnyMatrix = Matrix[Any, Any]
Rows = AnyMatrix | Sequence[Any] | Floats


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
    return float(
        _Measurement(measure, weights, hesitancy, normalized, is_similarity=False)
        .of_two(a, b)[0]
        .item()
    )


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
    grades = [part.item() for part in _Measurement(measure, weights, hesitancy).of_two(a, b)]
    return IFN(*grades) if len(grades) == 2 else grades[0]


def distance_matrix(
    matrix: Rows,
    other: Rows | Measure | None = None,
    measure: Measure = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
    normalized: bool = True,
) -> Floats:
    """The `distance` from each row of `matrix` to each row of `other`, as an n x k array.

    Without `other` the rows are compared with each other, and the measure may come second.
    A list of IFSets, or an n x s x 2 array of mu and nu, serves as an IFMatrix.
    """
    matrix, other, measure = _operands(matrix, other, measure)
    job = _Measurement(measure, weights, hesitancy, normalized, is_similarity=False)
    return job.of_rows(matrix, other)[0]


def similarity_matrix(
    matrix: Rows,
    other: Rows | Measure | None = None,
    measure: Measure = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
) -> FuzzyMatrix | IFMatrix:
    """The `similarity` of the rows that `distance_matrix` would compare, as a relation.

    It is a FuzzyMatrix, or an IFMatrix where the similarity is an IFN.
    """
    matrix, other, measure = _operands(matrix, other, measure)
    grades = _Measurement(measure, weights, hesitancy).of_rows(matrix, other)
    names = matrix.rows, (matrix if other is None else other).rows
    return (IFMatrix if len(grades) == 2 else FuzzyMatrix)._build(grades, names)


def _operands(
    first: Rows, second: Any, measure: Measure
) -> tuple[AnyMatrix, AnyMatrix | None, Measure]:
    """The matrix, the other matrix if there is one, and the measure, which may come second."""
    if isinstance(second, str) or callable(second):
        second, measure = None, second
    return _as_matrix(first), None if second is None else _as_matrix(second), measure


def _as_matrix(rows: Any) -> AnyMatrix:
    if isinstance(rows, list | tuple) and rows and all(isinstance(row, IFSet) for row in rows):
        # Each set is put in the order of the first one's universe.
        pairs = [np.stack(aligned(rows[0], row)[1], axis=-1) for row in rows]
        return IFMatrix.from_pairs(pairs, columns=index_labels(rows[0]))
    if isinstance(rows, np.ndarray) and rows.shape[2:] == (2,):
        return IFMatrix.from_pairs(rows)
    require_matrix(rows, "Comparing all pairs of rows")
    return cast(AnyMatrix, rows)


@attrs.frozen
class _Measurement:
    """A measure and its keywords."""

    measure: Measure
    weights: WeightsLike
    hesitancy: bool
    normalized: bool = True
    is_similarity: bool = True

    def of_two(self, a: Elements, b: Elements) -> Parts:
        if not isinstance(a, Elements):
            raise InputError(f"Give two IFNs, sets or matrices, not {type(a).__name__}.")
        mine, theirs, axes = aligned(a, b)
        height, width = np.atleast_2d(mine[0]).shape
        shares = weights_along(self.weights, width, axes[-1] if axes else None)
        if callable(self.measure):
            return tuple(self._own(self.measure, a, b._like(theirs, axes), shares))
        # The formulas compare items, so each value becomes one item with its elements as criteria.
        parts = tuple(np.array([x.ravel(), y.ravel()]) for x, y in zip(mine, theirs, strict=True))
        block, _ = self._block(a, parts, np.tile(shares / height, height))
        return block(slice(0, 1), slice(1, 2))

    def of_rows(self, matrix: AnyMatrix, other: AnyMatrix | None) -> Parts:
        count, width = matrix.shape
        both = matrix if other is None else _stacked(matrix, other)
        first_other = 0 if other is None else count
        if count * (len(both) - first_other) > MOST_ITEMS**2:
            raise InputError(
                f"Comparing all pairs is limited to {MOST_ITEMS:,} items by {MOST_ITEMS:,}; got "
                f"{count:,} by {len(both) - first_other:,}. Take a sample."
            )
        shares = weights_along(self.weights, width, both.columns)
        if not callable(self.measure):
            block, terms = self._block(matrix, both._parts, shares)
            return all_pairs(block, terms) if other is None else cross_pairs(block, terms, count)
        rows = list(both)
        found = [
            np.array([self._own(self.measure, a, b, shares) for b in rows[first_other:]])
            for a in rows[:count]
        ]
        return tuple(np.moveaxis(np.array(found), -1, 0))

    def _block(self, kind: Elements, parts: Parts, shares: Floats) -> tuple[Block, Floats]:
        """The named formula on n x s parts, and its terms.

        The items are on the last axis of the terms, since NumPy is quickest along a long one.
        """
        shares = shares * (1 if self.normalized else len(shares))
        if not isinstance(kind, Graded):
            if self.is_similarity:
                raise InputError(f"{type(kind).__name__} has no bounds, so use a distance.")
            terms = np.array([part.T for part in parts], order="C")
            return choose("distance", self.measure, AMOUNT_DISTANCES)(terms, shares), terms
        # An interval-valued cell counts as two criteria, each with half of its weight.
        pairs = kind._to_pairs(parts)
        mu, nu = (np.hstack(grades).T for grades in zip(*pairs, strict=True))
        terms = np.array((mu, nu, validation.hesitancy(mu, nu))[: 2 + self.hesitancy], order="C")
        shares = np.tile(shares / len(pairs), len(pairs))
        if not self.is_similarity:
            return choose("distance", self.measure, DISTANCES)(terms, shares), terms
        formula = choose("similarity", self.measure, SIMILARITIES)
        if not formula.weighted and (self.weights is not None or not self.hesitancy):
            raise InputError(
                f"The {self.measure} similarity takes no weights, and always counts hesitancy."
            )
        return formula(terms, shares), terms

    def _own(self, function: Callable[..., Any], a: Any, b: Any, shares: Floats) -> Floats:
        """Call the user's own measure on two values, and check what it returns."""
        if not (self.hesitancy and self.normalized):
            raise InputError("hesitancy and normalized apply to a named measure, not a function.")
        found = function(a, b) if self.weights is None else function(a, b, shares)
        if self.is_similarity and isinstance(found, IFN):
            return np.asarray(found)
        name = f"What {getattr(function, '__name__', 'the function')} returns"
        rule, most = ("from 0 to 1", 1) if self.is_similarity else ("at least 0", np.inf)
        value = validation.parameter(name, found, rule, lambda x: -1e-9 <= x <= most + 1e-9)
        return np.array([min(max(round(value, 12) if self.is_similarity else value, 0.0), most)])


def _stacked(top: AnyMatrix, bottom: AnyMatrix) -> AnyMatrix:
    """The rows of both matrices, whose columns are matched by name."""
    check_same_kind(top, bottom)
    if top.shape[1] != bottom.shape[1]:
        raise InputError(f"The matrices have {top.shape[1]} and {bottom.shape[1]} columns.")
    order = order_of(top.columns, bottom.columns, "The columns")
    parts = (np.vstack([a, b[:, order]]) for a, b in zip(top._parts, bottom._parts, strict=True))
    return top._like(parts, (None, top.columns or bottom.columns))
