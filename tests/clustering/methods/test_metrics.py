import numpy as np
import pytest
from scipy.spatial.distance import cdist

import ifsclust as ic
from tests.clustering.methods.synthetic import (
    PLAIN,
    TRIANGLE,
    blobs,
    ratings,
    same_groups,
    textbook_memberships,
)

X = blobs(np.column_stack([TRIANGLE, [0, 3, 1]]), 12)[0] @ [[100, 2, 0], [30, 1, 0], [0, 1, 0.01]]
GIVEN = np.array([[0.002, 0.01, 0], [0.01, 3, 1], [0, 1, 50]])
MATRICES = {
    "euclidean": np.eye(3),
    "diagonal": np.diag(1 / X.var(axis=0)),
    "mahalanobis": np.linalg.inv(np.cov(X.T, bias=True)),
    "given": GIVEN,
}
NAMED = ["euclidean", "diagonal", "mahalanobis"]


@pytest.mark.parametrize("name", MATRICES)
def test_the_iterates_are_the_textbook_s_under_each_norm(name):
    def squares(centers):
        return cdist(X, centers, "mahalanobis", VI=MATRICES[name]) ** 2

    centers = X[[0, 12, 24]] + 0.01
    norm = GIVEN if name == "given" else name
    part = ic.fcm(X, 3, norm=norm, m=2, init=centers, max_iter=3, **PLAIN)
    for _ in range(3):
        pulls = textbook_memberships(squares(centers), 2) ** 2
        centers = pulls.T @ X / pulls.sum(axis=0)[:, None]
    grades = textbook_memberships(squares(centers), 2)
    assert part.centers == pytest.approx(centers)
    assert part.memberships == pytest.approx(grades)
    assert part.predict_memberships(X) == pytest.approx(grades)
    assert part.objective == pytest.approx((grades**2 * squares(centers)).sum())


@pytest.mark.parametrize("norm", ["diagonal", "mahalanobis"])
def test_units_and_the_order_of_columns_do_not_matter(norm):
    changed = (X * [1e-9, 1, 1e6] + [0, 1e5, 0])[:, ::-1]
    assert ic.fcm(changed, 3, norm=norm).memberships == pytest.approx(
        ic.fcm(X, 3, norm=norm).memberships, abs=1e-5
    )


@pytest.mark.parametrize("norm", NAMED)
@pytest.mark.parametrize("constant", [0, 0.1, 1e9 / 3])
def test_a_constant_column_changes_nothing(norm, constant):
    part = ic.fcm(np.column_stack([X, np.full(len(X), constant)]), 3, norm=norm)
    assert part.memberships == pytest.approx(ic.fcm(X, 3, norm=norm).memberships, abs=1e-5)
    assert part.centers[:, 3] == pytest.approx(constant)


@pytest.mark.parametrize("name", MATRICES)
def test_a_column_of_weight_zero_does_not_count_but_has_its_means(name):
    full, cut = (GIVEN, GIVEN[:2, :2]) if name == "given" else (name, name)
    part = ic.fcm(X, 3, norm=full, weights=[1, 3, 0])
    grades = ic.fcm(X[:, :2], 3, norm=cut, weights=[1, 3]).memberships
    pulls = grades**part.m
    assert part.memberships == pytest.approx(grades, abs=1e-5)
    assert part.centers[:, 2] == pytest.approx(X[:, 2] @ pulls / pulls.sum(axis=0), abs=1e-5)


@pytest.mark.parametrize("norm", ["diagonal", "mahalanobis"])
def test_weights_still_count_under_a_norm(norm):
    corners = np.array([[0, 0], [0, 20], [20, 0], [20, 20]])
    x, corner = blobs(corners, 10)
    for column, weights in enumerate([[3, 1], [1, 3]]):
        assert same_groups(ic.fcm(x, 2, norm=norm, weights=weights).labels, corners[corner, column])


def test_rounding_error_in_a_constant_hesitancy_is_not_blown_up():
    mu = ratings()[0][..., 0]
    paired = ic.fcm(np.stack([mu, 0.9 - mu], axis=2), 3, norm="mahalanobis")
    assert paired.memberships == pytest.approx(
        ic.fcm(mu, 3, norm="mahalanobis").memberships, abs=1e-5
    )


def test_a_repeated_column_adds_nothing_under_mahalanobis():
    assert ic.fcm(X[:, [0, 1, 2, 0]], 3, norm="mahalanobis").memberships == pytest.approx(
        ic.fcm(X, 3, norm="mahalanobis").memberships, abs=1e-5
    )


def test_a_diagonal_matrix_over_if_criteria_is_their_weights():
    pairs = ratings()[0]
    assert ic.fcm(pairs, 3, norm=np.diag([1, 2, 5])).memberships == pytest.approx(
        ic.fcm(pairs, 3, weights=[1, 2, 5]).memberships, abs=1e-5
    )


def test_the_diagonal_norm_takes_blanks_and_a_full_matrix_says_that_it_cannot():
    x, truth = blobs([[0, 0], [10, 10]], 10)
    x[3, 1] = np.nan
    assert same_groups(ic.fcm(x, 2, norm="diagonal").labels, truth)
    for norm in ("mahalanobis", np.eye(2)):
        with pytest.raises(ic.InputError, match=r"row 3 has one in column 1.*use ifs-fcm"):
            ic.fcm(x, 2, norm=norm)


@pytest.mark.parametrize(
    ("norm", "message"),
    [
        ("mahalonobis", "Did you mean 'mahalanobis'"),
        (np.eye(2), "must be 3 x 3"),
        (np.full((3, 3), np.nan), "must be 3 x 3 finite"),
        (np.diag([1, -1, 1]), "positive definite"),
        (np.ones((3, 3)), "positive definite"),
        (np.triu(GIVEN), "symmetric"),
    ],
)
def test_a_bad_norm_is_named(norm, message):
    with pytest.raises(ic.InputError, match=message):
        ic.fcm(X, 3, norm=norm)
