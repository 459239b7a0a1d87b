import numpy as np
import pytest

import ifsclust as ic
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.methods.smoothed_fcm import smoothed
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


def test_it_reaches_the_best_optimum_from_more_random_starts():
    hits = {1: 0, 4: 0}
    for layout in range(3):
        x = blobs(far_apart(8, 2, 8, layout), 20, layout)[0]
        best = ic.weighted_fcm(x, 8, m=2).objective
        for seed in range(12):
            for smoothing in hits:
                start = {"init": "random", "seed": seed, "search": False, "tol": 1e-3}
                part = ic.smoothed_fcm(x, 8, smoothing=smoothing, m=2, **start)
                hits[smoothing] += part.objective < 1.001 * best
    assert hits[4] > hits[1]


def test_it_runs_on_parkinsons(public_data):
    table = ic.read_table(public_data / "medical" / "parkinsons.data", truth="status")
    part = ic.cluster(table, 2, method="smoothed-fcm").partition
    assert part.converged
    assert not part.warnings
    assert part.sizes.min() > 20
    assert part.memberships.sum(axis=1) == pytest.approx(1)
