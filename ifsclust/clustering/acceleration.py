"""Longer steps than the textbook's, from the curvature of J that the steps so far have shown.

The textbook update is a gradient step: it moves each center by minus the gradient of J over twice
the group's mass. So limited-memory BFGS can build on it at no further pass. Its steps always lead
downhill, whereas extrapolating to the update's fixed point is drawn to saddles too.
"""

import numpy as np

from ifsclust.values import Floats

_DEPTH = 30
# Powell's damping: J is taken to curve at least this share as much as was expected.
_LEAST_CURVE = 0.2
# In a direction not yet tried, a leap is at most this many textbook steps.
_BOLDEST = 10


class Curvature:
    """Remembers recent moves of the centers, and how each changed the slope."""

    def __init__(self) -> None:
        self._moves: list[Floats] = []
        self._changes: list[Floats] = []

    def __bool__(self) -> bool:
        return bool(self._moves)

    def leap(self, step: Floats, reach: float) -> tuple[Floats, float]:
        """What to move by in place of the textbook `step`, and its share of the whole way.

        No center moves farther than `reach` or the textbook's longest move, whichever is more.
        """
        moves, changes = np.array(self._moves), np.array(self._changes)
        products = moves @ changes.T
        boldness = min(max(products[-1, -1] / (changes[-1] @ changes[-1]), 1), _BOLDEST)
        # The two loops of L-BFGS, each as one triangular system.
        upper = np.triu(products)
        first = np.linalg.solve(upper, moves @ step.ravel())
        rest = boldness * (step.ravel() - first @ changes)
        second = np.linalg.solve(upper.T, products.diagonal() * first - changes @ rest)
        whole = (rest + second @ moves).reshape(step.shape)
        allowed = max(reach, longest(step))
        share = allowed / max(allowed, longest(whole))
        return share * whole, share

    def learn(self, move: Floats, expected: Floats, change: Floats) -> None:
        """Note that `move` shortened the textbook step by `change`, where `expected` was due."""
        curve, due = np.vdot(move, change), np.vdot(move, expected)
        if not due > 0:
            return
        if curve < _LEAST_CURVE * due:
            change = expected + (change - expected) * ((1 - _LEAST_CURVE) * due / (due - curve))
        # Scaling a pair changes no leap, and keeps the systems above well conditioned.
        size = np.linalg.norm(move)
        self._moves = [*self._moves[1 - _DEPTH :], move.ravel() / size]
        self._changes = [*self._changes[1 - _DEPTH :], change.ravel() / size]


def longest(moves: Floats) -> float:
    """The length of the longest of (c, d) moves."""
    return float(np.sqrt((moves * moves).sum(axis=1).max()))
