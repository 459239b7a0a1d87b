"""Limited-memory BFGS (Nocedal 1980) on the centers, with Powell's damping.

The c-means update is a gradient step on J, scaled by 1 / (2 sum u^m) for each center, so L-BFGS
builds on it at no further pass. Its steps always descend, whereas extrapolating to the update's
fixed point is drawn to saddles too.
"""

import math

import numpy as np

from ifsclust.values import Floats

# The number of curvature pairs to keep. It is lowered where they would exceed `_CELLS` numbers.
_FEWEST, _MOST = 5, 60
_CELLS = 2**18
# Powell's damping: s'y is held to at least this share of the predicted s'Bs.
_LEAST_CURVATURE = 0.2
# The initial inverse Hessian is s'y / y'y times the identity, held between 1 and this.
_LARGEST_HESSIAN_SCALE = 10
# A product of two moves that is below this is too close to underflow to be used.
_TINY = 1e-100


class LBFGS:
    """Recent curvature pairs: a move s of the centers, and the change y in the c-means update.

    With the moves S and the changes Y as rows, it keeps the inverse of the upper triangle of S Y'.
    That turns each of the two loops of L-BFGS into one product.
    """

    def __init__(self) -> None:
        nothing: Floats = np.empty((0, 0))
        self._moves = self._changes = self._inverse = nothing
        self._hessian_scale = 1.0

    def __len__(self) -> int:
        return len(self._moves)

    def step(self, update: Floats, radius: float) -> tuple[Floats, float]:
        """The quasi-Newton step H g for the (c, d) c-means `update` g, and its step length.

        The length is at most 1, and no center moves farther than both `radius` and g's longest.
        """
        moves, changes, inverse = self._moves, self._changes, self._inverse
        first = inverse @ (moves @ update.ravel())
        rest = self._hessian_scale * (update.ravel() - first @ changes)
        second = (first / inverse.diagonal() - changes @ rest) @ inverse
        whole = (rest + second @ moves).reshape(update.shape)
        if (length := longest(whole)) <= radius:
            return whole, 1.0
        share = min(1.0, max(radius, longest(update)) / length)
        return share * whole, share

    def learn(self, move: Floats, expected: Floats, change: Floats) -> None:
        """Add the pair s = `move` and y = `change`, damped toward B s = `expected`."""
        move, expected, change = move.ravel(), expected.ravel(), change.ravel()
        curvature, predicted = float(move @ change), float(move @ expected)
        if not predicted > _TINY:
            return
        if curvature < _LEAST_CURVATURE * predicted:
            theta = (1 - _LEAST_CURVATURE) * predicted / (predicted - curvature)
            change = expected + (change - expected) * theta
            curvature = _LEAST_CURVATURE * predicted
        self._hessian_scale = min(
            max(curvature / float(change @ change), 1.0), _LARGEST_HESSIAN_SCALE
        )
        oldest = int(len(self._moves) == min(max(_CELLS // len(move), _FEWEST), _MOST))
        moves = self._moves[oldest:].reshape(-1, len(move))
        kept = self._inverse[oldest:, oldest:]
        self._inverse = np.zeros((len(kept) + 1, len(kept) + 1))
        self._inverse[:-1, :-1] = kept
        self._inverse[:-1, -1] = kept @ (moves @ change) / -curvature
        self._inverse[-1, -1] = 1 / curvature
        self._moves = np.concatenate([moves, move[None]])
        self._changes = np.append(self._changes[oldest:], change).reshape(self._moves.shape)


def longest(moves: Floats) -> float:
    """The length of the longest of (c, d) moves."""
    return math.sqrt(np.vecdot(moves, moves).max())
