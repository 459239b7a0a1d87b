"""Longer steps than the textbook's, from the curvature of J that the steps so far have shown.

The textbook update is a gradient step: it moves each center by minus the gradient of J over twice
the group's mass. So limited-memory BFGS can build on it at no further pass. Its steps always lead
downhill, whereas extrapolating to the update's fixed point is drawn to saddles too.
"""

import math

import numpy as np

from ifsclust.values import Floats

# How many moves to remember: fewer where they would hold more than `_CELLS` numbers.
_FEWEST, _MOST = 5, 60
_CELLS = 2**18
# Powell's damping: J is taken to curve at least this share as much as was expected.
_LEAST_CURVE = 0.2
# In a direction not yet tried, a leap is at most this many textbook steps.
_LARGEST_HESSIAN_SCALE = 10
# Products of two moves below this are close to underflow, and teach nothing.
_TINY = 1e-100


class LBFGS:
    """Remembers recent moves of the centers, and how each changed the textbook step.

    With the moves S and the changes Y as rows, it keeps the inverse of the upper triangle of S Y'.
    That turns each of the two loops of L-BFGS into one product.
    """

    def __init__(self) -> None:
        nothing: Floats = np.empty((0, 0))
        self._moves = self._changes = self._inverse = nothing
        self._hessian_scale = 1.0

    def __bool__(self) -> bool:
        return len(self._moves) > 0

    def leap(self, step: Floats, reach: float) -> tuple[Floats, float]:
        """What to move by in place of the textbook `step`, and its share of the whole way.

        No center moves farther than `reach` or the textbook's longest move, whichever is more.
        """
        moves, changes, inverse = self._moves, self._changes, self._inverse
        first = inverse @ (moves @ step.ravel())
        rest = self._hessian_scale * (step.ravel() - first @ changes)
        second = (first / inverse.diagonal() - changes @ rest) @ inverse
        whole = (rest + second @ moves).reshape(step.shape)
        if (length := longest(whole)) <= reach:
            return whole, 1.0
        share = min(1.0, max(reach, longest(step)) / length)
        return share * whole, share

    def learn(self, move: Floats, expected: Floats, change: Floats) -> None:
        """Note that `move` shortened the textbook step by `change`, where `expected` was due."""
        move, expected, change = move.ravel(), expected.ravel(), change.ravel()
        curve, due = float(move @ change), float(move @ expected)
        if not due > _TINY:
            return
        if curve < _LEAST_CURVE * due:
            change = expected + (change - expected) * ((1 - _LEAST_CURVE) * due / (due - curve))
            curve = _LEAST_CURVE * due
        self._hessian_scale = min(max(curve / float(change @ change), 1.0), _LARGEST_HESSIAN_SCALE)
        oldest = int(len(self._moves) == min(max(_CELLS // len(move), _FEWEST), _MOST))
        moves = self._moves[oldest:].reshape(-1, len(move))
        kept = self._inverse[oldest:, oldest:]
        self._inverse = np.zeros((len(kept) + 1, len(kept) + 1))
        self._inverse[:-1, :-1] = kept
        self._inverse[:-1, -1] = kept @ (moves @ change) / -curve
        self._inverse[-1, -1] = 1 / curve
        self._moves = np.concatenate([moves, move[None]])
        self._changes = np.append(self._changes[oldest:], change).reshape(self._moves.shape)


def longest(moves: Floats) -> float:
    """The length of the longest of (c, d) moves."""
    return math.sqrt(np.vecdot(moves, moves).max())
