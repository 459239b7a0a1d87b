"""The steps are those of BFGS as its formula is written."""

import numpy as np
import pytest

from ifsclust.clustering.cmeans.lbfgs import LBFGS, longest


@pytest.mark.parametrize("count", [1, 5, 30, 200])
def test_the_step_is_that_of_the_bfgs_formula(count):
    rng = np.random.default_rng(count)
    turn = np.linalg.qr(rng.normal(size=(12, 12)))[0]
    hessian = turn * rng.uniform(0.3, 0.9, 12) @ turn.T
    moves, curvature = rng.normal(size=(count, 12)), LBFGS()
    changes = moves @ hessian
    for move, change in zip(moves, changes, strict=True):
        curvature.learn(move, change, change)

    inverse = np.eye(12) * (moves[-1] @ changes[-1]) / (changes[-1] @ changes[-1])
    kept = len(curvature)
    assert min(count, 5) <= kept < 200
    for s, y in zip(moves[-kept:], changes[-kept:], strict=True):
        project = np.eye(12) - np.outer(s, y) / (s @ y)
        inverse = project @ inverse @ project.T + np.outer(s, s) / (s @ y)
    step = rng.normal(size=(4, 3))
    move, share = curvature.step(step, radius=np.inf)
    assert share == 1
    assert move.ravel() == pytest.approx(inverse @ step.ravel())


def test_away_from_a_saddle_the_step_goes_on_downhill_but_within_the_radius():
    # A textbook step of 1 was followed by one of 1.5. The fixed point lies behind, at -3.
    curvature = LBFGS()
    curvature.learn(np.array([[1.0]]), np.array([[1.0]]), np.array([[-0.5]]))
    assert curvature.step(np.array([[1.5]]), radius=100)[0] == pytest.approx(np.array([[7.5]]))
    move, share = curvature.step(np.array([[1.5]]), radius=3)
    assert (longest(move), share) == pytest.approx((3, 0.4))
