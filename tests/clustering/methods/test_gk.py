import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import ifsclust as ic
from tests.benchmarks.accuracy import as_table, planted_words
from tests.clustering.methods.synthetic import (
    PLAIN,
    TRIANGLE,
    blobs,
    far_apart,
    same_groups,
    textbook_memberships,
)


def turned(x, angle):
    return x @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def bands(count, each=80):
    rng, labels = np.random.default_rng(0), np.repeat(np.arange(count), each)
    along, across = rng.uniform(-10, 10, len(labels)), rng.normal(2 * labels, 0.2)
    return np.column_stack([along, across]), labels


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("angle", [0, 0.7])
def test_it_separates_parallel_bands_that_fcm_cuts_across(count, angle):
    x, truth = bands(count)
    x = turned(x, angle)
    assert adjusted_rand_score(truth, ic.fcm(x, count).labels) < 0.1
    part = ic.gk(x, count)
    assert same_groups(part.labels, truth)
    assert not part.warnings


def test_it_separates_bands_that_cross_at_one_center():
    x, truth = bands(1, 160)[0], np.repeat([0, 1], 80)
    x[80:] = turned(x[80:], 1.2)
    assert (ic.gk(x, 2).labels == truth).mean() > 0.9


def test_the_iterates_are_the_textbook_s():
    x, centers = blobs(TRIANGLE, 15)[0] * [100, 3], TRIANGLE * [100, 3]
    part = ic.gk(x, 3, regularization=1e-9, m=2, init=centers, max_iter=3, **PLAIN)
    squares = cdist(x, centers, "sqeuclidean")
    for _ in range(3):
        pulls = textbook_memberships(squares, 2) ** 2
        centers = pulls.T @ x / pulls.sum(axis=0)[:, None]
        for k in range(3):
            spread = np.cov(x.T, aweights=pulls[:, k], bias=True)
            norm = np.linalg.det(spread) ** 0.5 * np.linalg.inv(spread)
            squares[:, k] = cdist(x, centers[[k]], "mahalanobis", VI=norm)[:, 0] ** 2
    grades = textbook_memberships(squares, 2)
    assert part.centers == pytest.approx(centers)
    assert part.memberships == pytest.approx(grades, abs=1e-6)
    assert part.objective == pytest.approx((grades**2 * squares).sum())


def test_singular_covariance_does_no_harm():
    x, truth = blobs(TRIANGLE, 20)
    assert same_groups(ic.gk(np.column_stack([x, x.sum(axis=1)]), 3).labels, truth)
    wide, truth = blobs(far_apart(3, 30, 20), 8)
    assert same_groups(ic.gk(wide, 3).labels, truth)


def test_groups_that_blur_at_a_given_m_are_reported():
    x = blobs(np.zeros((1, 12)), 150)[0]
    assert "blur together at m = 3" in ic.gk(x, 3, m=3, search=False).warnings[0]


def test_a_new_item_with_a_blank_is_refused():
    with pytest.raises(ic.InputError, match="gk cannot take blanks"):
        ic.gk(blobs(TRIANGLE, 10)[0], 3).predict([[1, np.nan]])


def test_too_many_columns_are_refused():
    with pytest.raises(ic.InputError, match="limited to 200 columns"):
        ic.gk(np.eye(3, 201), 2)


@pytest.mark.parametrize(("n", "c", "columns"), [(18, 3, 5), (60, 2, 6), (120, 3, 4)])
def test_items_that_share_a_rating_word_are_not_taken_for_a_flat_group(n, c, columns):
    rng = np.random.default_rng(0)
    tables = [as_table(planted_words(rng, n, c, columns)) for _ in range(3)]
    found = [ic.cluster(table, c, method="gk", tol=1e-3).labels for table in tables]
    assert np.mean([ic.agreement(labels, np.arange(n) % c).ari for labels in found]) > 0.8
