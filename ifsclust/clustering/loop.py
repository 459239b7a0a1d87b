"""The one c-means loop, for every method and every provider of rows."""

from typing import Generic

import attrs
import numpy as np

from ifsclust.clustering.acceleration import Anderson
from ifsclust.clustering.engine.block import Block
from ifsclust.clustering.engine.rows import Rows
from ifsclust.clustering.prototypes import P, P_co, Prototypes, Step
from ifsclust.clustering.settings import Progress, Settings

DEFAULT_TOLERANCE = 1e-7
# Coordinates are near 1 in size, so a move below this is rounding error.
_ROUNDING = 1e-14


@attrs.frozen
class Run(Generic[P_co]):
    """Where iteration ended, and J (in coordinates) after each update."""

    prototypes: P_co
    history: tuple[float, ...]
    converged: bool

    @property
    def objective(self) -> float:
        return self.history[-1]


def iterate(prototypes: P, rows: Rows, settings: Settings, unit: float = 1.0) -> Run[P]:
    """Update until the stopping rule holds. `unit` turns J into the data's own units."""
    anderson = Anderson() if settings.accelerate and prototypes.m > 1 else None
    step = prototypes.step(rows)
    history: list[float] = []
    for done in range(1, settings.max_iter + 1):
        before = step.objective
        prototypes, step = _advance(prototypes, step, rows, anderson)
        history.append(step.objective)
        objective = prototypes.true_objective(step.objective, unit)
        settings.tell(Progress("iterating", done, None, objective))
        drop = prototypes.true_objective(before - step.objective, unit)
        if _settled(prototypes, step, drop, rows, settings):
            return Run(prototypes, tuple(history), converged=True)
    return Run(prototypes, tuple(history), converged=False)


def _advance(current: P, step: Step[P], rows: Rows, anderson: Anderson | None) -> tuple[P, Step[P]]:
    """Take the extrapolated centers if they lower J, and else the textbook update."""
    if anderson is not None:
        guess = anderson.guess(current.centers, step.updated.centers)
        if guess is not None:
            leap = step.updated.moved(guess)
            after = leap.step(rows)
            if after.objective <= step.objective:
                return leap, after
            anderson.forget()
    return step.updated, step.updated.step(rows)


def _settled(
    current: Prototypes, step: Step[Prototypes], drop: float, rows: Rows, settings: Settings
) -> bool:
    tolerance = DEFAULT_TOLERANCE if settings.tol is None else settings.tol
    if settings.stop == "objective":
        return drop <= tolerance
    if settings.stop == "memberships":

        def change(block: Block) -> float:
            return float(np.abs(step.updated.grade(block) - current.grade(block)).max())

        return max(rows.map(change, len(current.centers))) <= tolerance
    move = np.linalg.norm(step.updated.centers - current.centers, axis=1).max()
    return bool(move <= max(tolerance * step.spread, _ROUNDING if tolerance else 0))
