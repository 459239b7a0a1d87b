"""What the robust methods exist for, with their default settings."""

import numpy as np
import pytest

import ifsclust as ic
from tests.clustering.methods.synthetic import TRIANGLE, blobs, same_groups, worst_miss

ROBUST = [ic.kmedians, ic.weighted_fcm, ic.kernel_fcm, ic.smoothed_fcm, ic.pcm]
OUTLIERS = {
    "one far off": lambda rng: np.array([[1e4, 1e4]]),
    "a clump": lambda rng: rng.normal(100, 3, (18, 2)),
    "copies": lambda rng: np.full((6, 2), 60.0),
    "to one side": lambda rng: rng.uniform(20, 80, (20, 2)),
    "all around": lambda rng: rng.uniform(-60, 80, (25, 2)),
}


def contaminated(kind):
    return np.vstack([blobs(TRIANGLE, 60)[0], OUTLIERS[kind](np.random.default_rng(1))])


@pytest.mark.parametrize("kind", OUTLIERS)
def test_outliers_drag_plain_fcm(kind):
    assert worst_miss(ic.fcm(contaminated(kind), 3).centers, TRIANGLE) > 3


@pytest.mark.parametrize("method", ROBUST)
@pytest.mark.parametrize("kind", OUTLIERS)
def test_centers_stay_near_the_truth(method, kind):
    assert worst_miss(method(contaminated(kind), 3).centers, TRIANGLE) < 0.8


@pytest.mark.parametrize("method", ROBUST)
@pytest.mark.parametrize("columns", [1, 2, 10])
def test_a_small_real_group_is_not_taken_for_outliers(method, columns):
    x, truth = blobs(10 * np.eye(2, columns, -1), [180, 20])
    assert same_groups(method(x, 2).labels, truth)


@pytest.mark.parametrize("kind", ["one far off", "a clump", "to one side"])
def test_pcm_finds_outliers_typical_of_no_group(kind):
    typicality = ic.pcm(contaminated(kind), 3).memberships.max(axis=1)
    assert typicality[180:].max() < 0.02
    assert np.median(typicality[:180]) > 0.4
    assert typicality[180:].max() < typicality[:180].min()


def test_a_threshold_leaves_pcm_s_outliers_without_a_group():
    labels = ic.pcm(contaminated("a clump"), 3, threshold=0.02).labels
    assert np.flatnonzero(labels < 0).tolist() == list(range(180, 198))
