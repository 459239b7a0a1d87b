"""The search's splits, and an optimum that only a start from the middle leads to."""

import numpy as np
import pytest

import ifsclust as ic
from ifsclust.clustering.cmeans.splits import best_splits


def test_each_group_is_cut_where_its_squared_error_falls_most():
    # By hand: 0, 1 | 10, 11 saves 4 * 5^2, and the tiny group 2 * (1e-9)^2 at weight 3.
    offsets = np.array([[0.0], [1e-9], [10], [7], [1], [-1e-9], [11], [7]])
    labels, weights = np.array([0, 3, 0, 2, 0, 3, 0, 2]), np.array([1.0, 3, 1, 1, 1, 3, 1, 1])
    gains, halves = best_splits(offsets, weights, labels, 4)
    assert gains == pytest.approx([100, 0, 0, 6e-18], rel=1e-9, abs=0)
    assert sorted(halves[0, :, 0]) == pytest.approx([0.5, 10.5])
    assert not halves[1:3].any()


def test_where_centers_merge_the_search_does_as_well_as_a_start_from_random_memberships():
    rng = np.random.default_rng(7)
    centers = 1.5 * rng.normal(size=(8, 12))
    x = centers[rng.integers(8, size=2**17)] + rng.normal(size=(2**17, 12))
    plain = ic.fcm(x, 8, m=2, init="memberships", search=False)
    assert ic.fcm(x, 8, m=2).objective <= plain.objective * (1 + 1e-6)
