"""Distances and similarities by name: of two values, or of all pairs of a matrix's rows."""

from typing import Any

import numpy as np

from ifsclust.algebra.formulas import DISTANCES, SIMILARITIES, Block, Formula, all_pairs, as_terms
from ifsclust.algebra.graded import Graded, aligned, pairs
from ifsclust.algebra.matrices import FuzzyMatrix, IFMatrix, check_matrix
from ifsclust.algebra.number import IFN
from ifsclust.algebra.weights import WeightsLike, weights_along
from ifsclust.errors import InputError, choose
from ifsclust.values import Floats

MOST_ITEMS = 20_000
Matrix = FuzzyMatrix | IFMatrix


def distance(
    a: Graded,
    b: Graded,
    measure: str = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
    normalized: bool = True,
) -> float:
    """The distance between two IF numbers, or two sets or matrices of one kind.

    Args:
        measure: "euclidean", "hamming" or "hausdorff".
        weights: One for each element of a set or column of a matrix; equal by default.
        hesitancy: Whether the difference in pi counts. It never does for "hausdorff".
        normalized: If true the weights sum to 1, so the distance is at most 1; else they
            average 1.
    """
    block = _distances(*_two(a, b, weights, hesitancy), measure, normalized)
    return float(block(slice(0, 1), slice(1, 2))[0].item())


def similarity(
    a: Graded,
    b: Graded,
    measure: str = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
) -> Any:
    """How alike two values are, from 0 to 1, to 12 places. Keywords are those of `distance`.

    `measure` is a distance, for 1 minus it, or "cosine", "association" or "zhang".
    Zhang's similarity is an IFN; the others are floats.
    """
    formula = _similarity(measure, weights, hesitancy)
    block = formula(*_two(a, b, weights, hesitancy))
    grades = [part.item() for part in block(slice(0, 1), slice(1, 2))]
    return IFN(*grades) if len(grades) == 2 else grades[0]


def distance_matrix(
    matrix: Matrix,
    measure: str = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
    normalized: bool = True,
) -> Floats:
    """The n x n array of the `distance` between each two rows of an n x s matrix."""
    terms, shares = _rows(matrix, weights, hesitancy)
    return all_pairs(_distances(terms, shares, measure, normalized), terms)[0]


def similarity_matrix(
    matrix: Matrix,
    measure: str = "euclidean",
    *,
    weights: WeightsLike = None,
    hesitancy: bool = True,
) -> Matrix:
    """The `similarity` of each two rows of an n x s matrix, as a reflexive, symmetric relation.

    It is an n x n FuzzyMatrix, or for "zhang" an IFMatrix, with the rows' names on both axes.
    """
    terms, shares = _rows(matrix, weights, hesitancy)
    grades = all_pairs(_similarity(measure, weights, hesitancy)(terms, shares), terms)
    return (IFMatrix if len(grades) == 2 else FuzzyMatrix)._build(grades, (matrix.rows,) * 2)


def _distances(terms: Floats, shares: Floats, measure: str, normalized: bool) -> Block:
    return choose("distance", measure, DISTANCES)(
        terms, shares * (1 if normalized else len(shares))
    )


def _similarity(measure: str, weights: WeightsLike, hesitancy: bool) -> Formula:
    formula = choose("similarity", measure, SIMILARITIES)
    if measure == "zhang" and (weights is not None or not hesitancy):
        raise InputError("Zhang's similarity takes no weights, and always counts hesitancy.")
    return formula


def _two(a: Graded, b: Graded, weights: WeightsLike, hesitancy: bool) -> tuple[Floats, Floats]:
    """The terms of two items, whose criteria are the elements of a and b, and their weights."""
    if not isinstance(a, Graded):
        raise InputError(f"Give two IFNs, sets or matrices, not {type(a).__name__}.")
    mine, theirs, axes = aligned(a, b)
    mu, nu = pairs(
        tuple(np.array([x.ravel(), y.ravel()]) for x, y in zip(mine, theirs, strict=True))
    )
    height, width = np.atleast_2d(mine[0]).shape
    shares = weights_along(weights, width, axes[-1] if axes else None)
    return as_terms(mu, nu, hesitancy), np.tile(shares / height, height)


def _rows(matrix: Matrix, weights: WeightsLike, hesitancy: bool) -> tuple[Floats, Floats]:
    check_matrix(matrix, "Comparing all pairs of rows")
    count, width = matrix.shape
    if count > MOST_ITEMS:
        raise InputError(
            f"Comparing all pairs is limited to {MOST_ITEMS:,} items; got {count:,}. Take a sample."
        )
    shares = weights_along(weights, width, matrix.columns)
    return as_terms(*pairs(matrix._grades), hesitancy), shares
