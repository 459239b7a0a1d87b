"""Distances and similarities between blocks of items, on arrays.

A formula takes `terms`, (t, s, n), which holds mu, nu and perhaps pi of n items on s criteria,
and (s,) weights. It returns a function from two slices of the items to their block of results.
"""

from collections.abc import Callable
from functools import partial
from math import isqrt

import numpy as np

from ifsclust.algebra.composition import spans
from ifsclust.algebra.graded import Grades
from ifsclust.algebra.grades import hesitancy
from ifsclust.values import Floats

Block = Callable[[slice, slice], Grades]
Formula = Callable[[Floats, Floats], Block]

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


def _gaps(terms: Floats, rows: slice, columns: slice) -> Floats:
    return terms[:, :, rows, None] - terms[:, :, None, columns]


def _squares(terms: Floats, rows: slice, columns: slice) -> Floats:
    gaps = _gaps(terms, rows, columns)
    return np.asarray(np.einsum("tsij,tsij->sij", gaps, gaps))


def _euclidean(terms: Floats, weights: Floats) -> Block:
    return lambda i, j: (np.sqrt(np.tensordot(weights / 2, _squares(terms, i, j), 1)),)


def _hamming(terms: Floats, weights: Floats) -> Block:
    return lambda i, j: (np.tensordot(weights / 2, np.abs(_gaps(terms, i, j)).sum(axis=0), 1),)


def _hausdorff(terms: Floats, weights: Floats) -> Block:
    return lambda i, j: (np.tensordot(weights, np.abs(_gaps(terms[:2], i, j)).max(axis=0), 1),)


def _as_grades(values: Floats) -> Floats:
    return np.clip(values, 0, 1).round(_PLACES)


def _one_minus(distance: Formula, terms: Floats, weights: Floats) -> Block:
    block = distance(terms, weights)
    return lambda i, j: (_as_grades(1 - block(i, j)[0]),)


def _vectors(terms: Floats, weights: Floats) -> Floats:
    """One column for each item, such that dot products are weighted sums."""
    return (terms * np.sqrt(weights)[:, None]).reshape(-1, terms.shape[2])


def _cosine(terms: Floats, weights: Floats) -> Block:
    # Without pi, <0, 0> has no direction. It gets one of its own: like itself, unlike all else.
    terms = np.concatenate([terms, ~terms.any(axis=0, keepdims=True)])
    terms /= terms.max(axis=0)
    vectors = _vectors(terms / np.linalg.norm(terms, axis=0), weights)
    return lambda i, j: (_as_grades(vectors[:, i].T @ vectors[:, j]),)


def _association(terms: Floats, weights: Floats) -> Block:
    vectors = _vectors(terms, weights)
    own = (vectors**2).sum(axis=0)

    def block(i: slice, j: slice) -> Grades:
        shared, larger = vectors[:, i].T @ vectors[:, j], np.maximum(own[i, None], own[j])
        return (_as_grades(np.divide(shared, larger, out=np.ones_like(shared), where=larger > 0)),)

    return block


def _zhang(terms: Floats, weights: Floats) -> Block:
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
