"""The leaps are those of BFGS as its formula is written."""

import numpy as np
import pytest

from ifsclust.clustering.lbfgs import LBFGS, longest


@pytest.mark.parametrize("count", [1, 5, 60, 71])
def test_a_leap_is_the_bfgs_step_from_the_last_sixty_moves(count):
    rng = np.random.default_rng(count)
    turn = np.linalg.qr(rng.normal(size=(12, 12)))[0]
    hessian = turn * rng.uniform(0.3, 0.9, 12) @ turn.T
    moves, curvature = rng.normal(size=(count, 12)), LBFGS()
    changes = moves @ hessian
    for move, change in zip(moves, changes, strict=True):
        curvature.learn(move, change, change)

    inverse = np.eye(12) * (moves[-1] @ changes[-1]) / (changes[-1] @ changes[-1])
    for s, y in zip(moves[-60:], changes[-60:], strict=True):
        project = np.eye(12) - np.outer(s, y) / (s @ y)
        inverse = project @ inverse @ project.T + np.outer(s, s) / (s @ y)
    step = rng.normal(size=(4, 3))
    leap, share = curvature.leap(step, reach=np.inf)
    assert share == 1
    assert leap.ravel() == pytest.approx(inverse @ step.ravel())


def test_away_from_a_saddle_the_leap_goes_on_downhill_but_within_reach():
    # A textbook step of 1 was followed by one of 1.5. The fixed point lies behind, at -3.
    curvature = LBFGS()
    curvature.learn(np.array([[1.0]]), np.array([[1.0]]), np.array([[-0.5]]))
    assert curvature.leap(np.array([[1.5]]), reach=100)[0] == pytest.approx(np.array([[7.5]]))
    leap, share = curvature.leap(np.array([[1.5]]), reach=3)
    assert (longest(leap), share) == pytest.approx((3, 0.4))
