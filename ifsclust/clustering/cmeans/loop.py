"""Alternating optimization of J: the one c-means loop, for every method and provider of rows."""

from collections.abc import Callable
from typing import Generic

import attrs
import numpy as np

from ifsclust.clustering.cmeans.lbfgs import LBFGS, longest
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import Rows
from ifsclust.clustering.prototypes import P, P_co, Prototypes, Step
from ifsclust.clustering.settings import Progress, Settings
from ifsclust.values import Floats

DEFAULT_TOLERANCE = 1e-7
# Coordinates are near 1 in size, so a move below this is rounding error.
_ROUNDING = 1e-14
# On fewer rows than this, J of hard c-means is not smooth enough for L-BFGS to help.
_SMOOTH_FROM = 4096
_GIVE_UP_CHECK_EVERY = 3  # updates


@attrs.frozen
class Run(Generic[P_co]):
    """A run's last prototypes, its J in coordinates after each update, and its first centers."""

    prototypes: P_co
    history: tuple[float, ...]
    converged: bool
    start: Floats | None = attrs.field(default=None, eq=False)

    @property
    def objective(self) -> float:
        return self.history[-1]


def iterate(
    prototypes: P,
    rows: Rows,
    settings: Settings,
    unit: float = 1.0,
    curvature: LBFGS | None = None,
    give_up: Callable[[Run[P]], bool] | None = None,
) -> Run[P]:
    """Update until the stopping rule holds.

    `unit` turns J into the data's own units. `curvature` carries what one run learns into the
    next, as from a sample to all rows. `give_up` is asked now and then whether to end early.
    """
    if not settings.accelerate or (prototypes.m == 1 and len(rows) < _SMOOTH_FROM):
        curvature = None
    elif curvature is None:
        curvature = LBFGS()
    step = prototypes.step(rows)
    history: list[float] = []
    settled = False
    for done in range(1, settings.max_iter + 1):
        before = step.objective
        # The last update is a plain one, because L-BFGS neglects columns that add little to J.
        may_accelerate = not settled and done < settings.max_iter
        prototypes, step, accelerated = _advance(prototypes, step, rows, curvature, may_accelerate)
        history.append(step.objective)
        objective = prototypes.true_objective(step.objective, unit)
        settings.tell(Progress("iterating", done, None, objective))
        drop = prototypes.true_objective(before - step.objective, unit)
        settled = _settled(prototypes, step, drop, rows, settings)
        if settled and not accelerated:
            return Run(prototypes, tuple(history), converged=True)
        if settled and _move(prototypes, step) <= DEFAULT_TOLERANCE * step.spread:
            # An update this short changes J only by rounding error, so J is not computed again.
            return Run(step.updated, tuple(history), converged=True)
        if (
            give_up is not None
            and done % _GIVE_UP_CHECK_EVERY == 0
            and give_up(Run(prototypes, tuple(history), False))
        ):
            break
    return Run(prototypes, tuple(history), converged=False)


def _advance(
    current: P, step: Step[P], rows: Rows, curvature: LBFGS | None, may_accelerate: bool
) -> tuple[P, Step[P], bool]:
    """Take the L-BFGS step if it lowers J, or else the plain update. The flag marks the former."""
    plain = step.updated.centers - current.centers

    def step_from(moved: P, share: float) -> Step[P]:
        after = moved.step(rows)
        if curvature is not None:
            remaining = after.updated.centers - moved.centers
            curvature.learn(moved.centers - current.centers, share * plain, plain - remaining)
        return after

    if curvature and may_accelerate and plain.any():
        move, share = curvature.step(plain, step.spread)
        trial = step.updated.moved(current.centers + move)
        if (after := step_from(trial, share)).objective <= step.objective:
            return trial, after, True
    return step.updated, step_from(step.updated, 1.0), False


def _move(current: Prototypes, step: Step[Prototypes]) -> float:
    return longest(step.updated.centers - current.centers)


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
    return _move(current, step) <= max(tolerance * step.spread, _ROUNDING if tolerance else 0)
