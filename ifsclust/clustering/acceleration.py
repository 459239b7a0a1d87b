"""Anderson acceleration: guess the fixed point from the last few updates."""

from collections import deque

import numpy as np

from ifsclust.values import Floats

_DEPTH = 6


class Anderson:
    """Remembers recent centers with their updates, and extrapolates."""

    def __init__(self) -> None:
        self._updates: deque[Floats] = deque(maxlen=_DEPTH)
        self._residuals: deque[Floats] = deque(maxlen=_DEPTH)

    def guess(self, centers: Floats, updated: Floats) -> Floats | None:
        """The mix of recent updates whose residuals cancel best; None until there are two."""
        self._updates.append(updated.ravel())
        self._residuals.append((updated - centers).ravel())
        if len(self._updates) < 2:
            return None
        residuals, updates = np.array(self._residuals), np.array(self._updates)
        mix = np.linalg.lstsq(np.diff(residuals, axis=0).T, residuals[-1], rcond=1e-10)[0]
        guess: Floats = updates[-1] - mix @ np.diff(updates, axis=0)
        return guess.reshape(centers.shape)

    def forget(self) -> None:
        self._updates.clear()
        self._residuals.clear()
