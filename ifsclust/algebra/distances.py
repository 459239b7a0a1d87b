"""Distance and similarity measures between fuzzy or IF values.

A formula takes `terms`, (t, s, n), which holds mu, nu and perhaps pi of n items on s criteria,
and (s,) weights. It returns a function from two slices of the items to their block of results.
"""

from collections.abc import Callable
from functools import partial
from math import isqrt
from typing import Any

import numpy as np

from ifsclust.algebra.base import Graded, Grades, aligned, pairs
from ifsclust.algebra.composition import spans
from ifsclust.algebra.matrices import FuzzyMatrix, IFMatrix, check_matrix
from ifsclust.algebra.number import IFN
from ifsclust.algebra.validation import hesitancy
from ifsclust.algebra.weights import WeightsLike, weights_along
from ifsclust.errors import InputError, choose
from ifsclust.values import Floats

Block = Callable[[slice, slice], Grades]
Formula = Callable[[Floats, Floats], Block]
Matrix = FuzzyMatrix | IFMatrix

MOST_ITEMS = 20_000
_TERMS_IN_TILE = 2**18
# Similarities are rounded, so that 1 - 0.1 is in the cut at 0.9 however the 0.1 was summed.
_PLACES = 12


def as_terms(mu: Floats, nu: Floats, with_pi: bool = True) -> Floats:
    """(t, s, n) from two n x s arrays. With the items last, every inner loop is long."""
    return np.array([part.T for part in (mu, nu, hesitancy(mu, nu))[: 2 + with_pi]], order="C")


def all_pairs(block: Block, terms: Floats) -> Grades:
    """The symmetric n x n results, a tile at a time."""
    count = terms.shape[2]
    out = tuple(np.empty((count, count)) for _ in block(slice(1), slice(1)))
    tiles = spans(count, isqrt(_TERMS_IN_TILE // terms[..., 0].size))
    for at, rows in enumerate(tiles):
        for columns in tiles[at:]:
            for whole, tile in zip(out, block(rows, columns), strict=True):
                if rows == columns:
                    tile = np.minimum(tile, tile.T)
                whole[rows, columns], whole[columns, rows] = tile, tile.T
    return out


def _differences(terms: Floats, rows: slice, columns: slice) -> Floats:
    return terms[:, :, rows, None] - terms[:, :, None, columns]


def _squares(terms: Floats, rows: slice, columns: slice) -> Floats:
    differences = _differences(terms, rows, columns)
    return np.asarray(np.einsum("tsij,tsij->sij", differences, differences))


def _euclidean(terms: Floats, weights: Floats) -> Block:
    """Szmidt and Kacprzyk's Euclidean distance, sqrt(sum w (dmu^2 + dnu^2 + dpi^2) / 2)."""
    return lambda i, j: (np.sqrt(np.tensordot(weights / 2, _squares(terms, i, j), 1)),)


def _hamming(terms: Floats, weights: Floats) -> Block:
    """Szmidt and Kacprzyk's Hamming distance, sum w (|dmu| + |dnu| + |dpi|) / 2."""
    return lambda i, j: (
        np.tensordot(weights / 2, np.abs(_differences(terms, i, j)).sum(axis=0), 1),
    )


def _hausdorff(terms: Floats, weights: Floats) -> Block:
    """The Hausdorff distance, sum w max(|dmu|, |dnu|)."""
    return lambda i, j: (
        np.tensordot(weights, np.abs(_differences(terms[:2], i, j)).max(axis=0), 1),
    )


def _as_grades(values: Floats) -> Floats:
    return np.clip(values, 0, 1).round(_PLACES)


def _one_minus(distance: Formula, terms: Floats, weights: Floats) -> Block:
    block = distance(terms, weights)
    return lambda i, j: (_as_grades(1 - block(i, j)[0]),)


def _vectors(terms: Floats, weights: Floats) -> Floats:
    """One column for each item, such that dot products are weighted sums."""
    return (terms * np.sqrt(weights)[:, None]).reshape(-1, terms.shape[2])


def _cosine(terms: Floats, weights: Floats) -> Block:
    """The cosine similarity, sum w cos(a, b), between each criterion's vectors of terms."""
    # Without pi, <0, 0> has no direction. It gets one of its own: like itself, unlike all else.
    terms = np.concatenate([terms, ~terms.any(axis=0, keepdims=True)])
    terms /= terms.max(axis=0)
    vectors = _vectors(terms / np.linalg.norm(terms, axis=0), weights)
    return lambda i, j: (_as_grades(vectors[:, i].T @ vectors[:, j]),)


def _association(terms: Floats, weights: Floats) -> Block:
    """Xu, Chen and Wu's association, G(a, b) / max(G(a, a), G(b, b)), with G = sum w a . b."""
    vectors = _vectors(terms, weights)
    own = (vectors**2).sum(axis=0)

    def block(i: slice, j: slice) -> Grades:
        shared, larger = vectors[:, i].T @ vectors[:, j], np.maximum(own[i, None], own[j])
        return (_as_grades(np.divide(shared, larger, out=np.ones_like(shared), where=larger > 0)),)

    return block


def _zhang(terms: Floats, weights: Floats) -> Block:
    """Zhang, Xu and Chen's <1 - sqrt(max t), sqrt(min t)>, t = (dmu^2 + dnu^2 + dpi^2) / 3."""

    def block(i: slice, j: slice) -> Grades:
        squares = _squares(terms, i, j)
        most, least = np.sqrt(squares.max(axis=0) / 3), np.sqrt(squares.min(axis=0) / 3)
        return _as_grades(1 - most), _as_grades(least)

    return block


DISTANCES: dict[str, Formula] = {
    "euclidean": _euclidean,
    "hamming": _hamming,
    "hausdorff": _hausdorff,
}
SIMILARITIES: dict[str, Formula] = {
    **{name: partial(_one_minus, distance) for name, distance in DISTANCES.items()},
    "cosine": _cosine,
    "association": _association,
    "zhang": _zhang,
}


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
