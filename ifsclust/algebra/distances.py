"""The formulas of distance and similarity, on arrays.

A formula takes `terms`, (t, s, n), which holds mu, nu and perhaps pi of n items on s criteria,
and (s,) weights. It returns a function from two slices of the items to their block of results.
"""

from collections.abc import Callable
from functools import partial
from itertools import product

import attrs
import numpy as np

from ifsclust.algebra.base import Parts
from ifsclust.algebra.composition import spans
from ifsclust.values import Floats

Block = Callable[[slice, slice], Parts]
Formula = Callable[[Floats, Floats], Block]

MOST_ITEMS = 20_000
_TILE, _BUFFER = 512, 64
_TERMS_IN_CACHE = 2**16
# Similarities are rounded, so that rounding error cannot keep 1 - 0.1 out of the cut at 0.9.
_PLACES = 12


@attrs.frozen
class Similarity:
    """A formula, and whether it can be given weights and told to leave out the hesitancy."""

    formula: Formula
    weighted: bool = True

    def __call__(self, terms: Floats, weights: Floats) -> Block:
        return self.formula(terms, weights)


def all_pairs(block: Block, terms: Floats) -> Parts:
    """The symmetric n x n results, a tile at a time."""
    count = terms.shape[2]
    out = tuple(np.empty((count, count)) for _ in block(slice(1), slice(1)))
    tiles = spans(count, _tile_size(terms))
    for at, rows in enumerate(tiles):
        for columns in tiles[at:]:
            for whole, tile in zip(out, block(rows, columns), strict=True):
                if rows == columns:
                    tile = np.minimum(tile, tile.T)
                whole[rows, columns], whole[columns, rows] = tile, tile.T
    return out


def cross_pairs(block: Block, terms: Floats, count: int) -> Parts:
    """The results between each of the first `count` items and each of the rest."""
    total, size = terms.shape[2], _tile_size(terms)
    out = tuple(np.empty((count, total - count)) for _ in block(slice(1), slice(1)))
    for top, left in product(range(0, count, size), range(0, total - count, size)):
        rows = slice(top, min(top + size, count))
        tiles = block(rows, slice(count + left, count + left + size))
        for whole, tile in zip(out, tiles, strict=True):
            whole[rows, left : left + size] = tile
    return out


def _tile_size(terms: Floats) -> int:
    return min(_TILE, max(16, _TERMS_IN_CACHE // terms[..., 0].size))


def _by_gaps(reduce: Callable[[Floats], Parts], terms: Floats) -> Block:
    """Results from the (t, s, rows, columns) differences, a few rows at a time to stay in cache."""

    def block(i: slice, j: slice) -> Parts:
        mine, theirs = terms[:, :, i, None], terms[:, :, None, j]
        steps = spans(mine.shape[2], _TERMS_IN_CACHE // max(theirs.size, 1))
        with np.errstate():
            # With its usual buffer, NumPy copies both sides to join short rows, which is slower.
            np.setbufsize(_BUFFER)
            found = [reduce(mine[:, :, rows] - theirs) for rows in steps]
        return tuple(map(np.concatenate, zip(*found, strict=True)))

    return block


def _total(weights: Floats, each: Floats) -> Floats:
    return (weights @ each.reshape(len(weights), -1)).reshape(each.shape[-2:])


def _root_of_squares(terms: Floats, weights: Floats) -> Block:
    shares = np.tile(weights, len(terms))
    return _by_gaps(lambda gaps: (np.sqrt(_total(shares, np.square(gaps, out=gaps))),), terms)


def _sum_of_gaps(terms: Floats, weights: Floats) -> Block:
    shares = np.tile(weights, len(terms))
    return _by_gaps(lambda gaps: (_total(shares, np.abs(gaps, out=gaps)),), terms)


def _largest_gap(terms: Floats, weights: Floats) -> Block:
    return _by_gaps(lambda gaps: (_total(weights, np.abs(gaps, out=gaps).max(axis=0)),), terms)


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
    # Without pi, <0, 0> is the zero vector, which has no angle. An extra term gives it one: its
    # cosine is then 1 with itself and 0 with every other number.
    terms = np.concatenate([terms, ~terms.any(axis=0, keepdims=True)])
    terms /= terms.max(axis=0)
    vectors = _vectors(terms / np.linalg.norm(terms, axis=0), weights)
    return lambda i, j: (_as_grades(vectors[:, i].T @ vectors[:, j]),)


def _association(terms: Floats, weights: Floats) -> Block:
    """Xu, Chen and Wu's association, G(a, b) / max(G(a, a), G(b, b)), with G = sum w a . b."""
    vectors = _vectors(terms, weights)
    own = (vectors**2).sum(axis=0)

    def block(i: slice, j: slice) -> Parts:
        shared, larger = vectors[:, i].T @ vectors[:, j], np.maximum(own[i, None], own[j])
        return (_as_grades(np.divide(shared, larger, out=np.ones_like(shared), where=larger > 0)),)

    return block


def _zhang(terms: Floats, weights: Floats) -> Block:
    """Zhang, Xu and Chen's <1 - sqrt(max t), sqrt(min t)>, t = (dmu^2 + dnu^2 + dpi^2) / 3."""

    def reduce(gaps: Floats) -> Parts:
        squares = np.square(gaps, out=gaps).sum(axis=0)
        most, least = np.sqrt(squares.max(axis=0) / 3), np.sqrt(squares.min(axis=0) / 3)
        return _as_grades(1 - most), _as_grades(least)

    return _by_gaps(reduce, terms)


# The first two are Szmidt and Kacprzyk's (2000), and the third is Grzegorzewski's (2004).
DISTANCES: dict[str, Formula] = {
    "euclidean": lambda terms, weights: _root_of_squares(terms, weights / 2),
    "hamming": lambda terms, weights: _sum_of_gaps(terms, weights / 2),
    "hausdorff": lambda terms, weights: _largest_gap(terms[:2], weights),
}
# The terms of an amount are its parts. The first is Chen's vertex distance (2000).
AMOUNT_DISTANCES: dict[str, Formula] = {
    "euclidean": lambda terms, weights: _root_of_squares(terms, weights / len(terms)),
    "hamming": lambda terms, weights: _sum_of_gaps(terms, weights / len(terms)),
    "hausdorff": _largest_gap,
}
SIMILARITIES = {
    **{name: Similarity(partial(_one_minus, distance)) for name, distance in DISTANCES.items()},
    "cosine": Similarity(_cosine),
    "association": Similarity(_association),
    "zhang": Similarity(_zhang, weighted=False),
}
