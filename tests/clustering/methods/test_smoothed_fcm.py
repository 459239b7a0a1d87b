import numpy as np
import pytest

import ifsclust as ic
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.methods.weighted_fcm import smoothed
from tests.clustering.methods.synthetic import TRIANGLE, blobs, far_apart


def test_items_move_along_their_rays_by_hand():
    # q is 1, 1/4, 1/4 and 1/2, so q0 is 1/2.
    rows = MemoryRows(np.array([[-4.0], [1], [1], [2]]), np.ones(1))
    assert smoothed(rows, 2).points[:, 0] == pytest.approx([-3, 1.75, 1.75, 2])
    assert smoothed(rows, 1).points == pytest.approx(rows.points)


def test_without_smoothing_it_is_weighted_fcm():
    x = blobs(TRIANGLE, 10)[0]
    plain = ic.weighted_fcm(x, 3).memberships
    assert ic.smoothed_fcm(x, 3, smoothing=1).memberships == pytest.approx(plain)


def objective(x, c, smoothing, seed):
    start = {"init": "random", "seed": seed, "search": False, "tol": 1e-3}
    return ic.smoothed_fcm(x, c, smoothing=smoothing, m=2, **start).objective


def test_it_reaches_the_best_optimum_from_more_random_starts():
    # Smoothing leads most starts to one place, so it takes many layouts, not many starts, to judge.
    # The unsmoothed run is kept too, so this shows that the smoothed one adds optima.
    gained = 0
    for layout in range(40):
        x = blobs(far_apart(12, 2, 6, layout), 12, layout)[0]
        best = 1.002 * ic.weighted_fcm(x, 12, m=2, tol=1e-3).objective
        plain, eased = (objective(x, 12, smoothing, layout) for smoothing in (1, 4))
        assert eased <= 1.002 * plain
        gained += eased < best < plain
    assert gained >= 4


def test_it_runs_on_parkinsons(public_data):
    table = ic.read_table(public_data / "medical" / "parkinsons.data", truth="status")
    part = ic.cluster(table, 2, method="smoothed-fcm").partition
    assert part.converged
    assert not part.warnings
    assert part.sizes.min() > 20
    assert part.memberships.sum(axis=1) == pytest.approx(1)
