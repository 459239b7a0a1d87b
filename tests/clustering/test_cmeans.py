"""The whole c-means job on arrays: against other implementations, and on known groups."""

import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import skfuzzy
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score

import ifsclust as ic

P = np.array([0.0, 1.0, 10.0, 11.0])
TEXTBOOK = {"search": False, "accelerate": False}
BENCHMARKS = ["s1", "s2", "s3", "s4", "a1", "a2", "a3", "unbalance", "d31", "r15"]


@pytest.mark.parametrize("m", [1.3, 2.0, 3.0])
@pytest.mark.parametrize("updates", [1, 7])
def test_the_iterates_are_those_of_scikit_fuzzy(m, updates):
    rng = np.random.default_rng(0)
    x, grades = rng.normal(size=(200, 4)), rng.dirichlet(np.ones(3), 200)
    start = (grades**m).T @ x / (grades**m).sum(axis=0)[:, None]
    # Each of their rounds makes centers from memberships, so the first one only reaches our start.
    centers, u, *_ = skfuzzy.cmeans(x.T, 3, m, 0, updates + 1, init=grades.T)
    ours = ic.fcm(x, 3, m=m, init=start, max_iter=updates, tol=0, **TEXTBOOK)
    assert ours.centers == pytest.approx(centers, abs=1e-10)
    assert ours.memberships == pytest.approx(u.T, abs=1e-10)


@pytest.mark.parametrize("name", BENCHMARKS)
def test_every_true_cluster_is_found(public_data, name):
    x = np.loadtxt(public_data / f"benchmarks/{name}.data.gz")
    classes = np.loadtxt(public_data / f"benchmarks/{name}.labels0.gz")
    truth = np.array([x[classes == k].mean(axis=0) for k in np.unique(classes)])
    for seed in range(3):
        gaps = np.linalg.norm(truth[:, None] - ic.fcm(x, len(truth), seed=seed).centers, axis=2)
        assert len(set(gaps.argmin(axis=0))) == len(set(gaps.argmin(axis=1))) == len(truth)


def test_the_fuzzifier_keeps_digits_apart():
    x, digits = load_digits(return_X_y=True)
    assert adjusted_rand_score(digits, ic.fcm(x, 10).labels) >= 0.6


def test_a_given_m_is_obeyed_and_a_merge_names_an_m_that_works():
    x = load_digits().data[:600]
    merged = ic.fcm(x, 10, m=2)
    assert merged.m == 2
    advice = float(merged.warnings[0].split("Use m = ")[1].split(",")[0])
    assert ic.fcm(x, 10, m=advice).warnings == ()


@pytest.mark.parametrize(("n", "c", "s"), [(500, 25, 30), (150, 5, 50), (150, 5, 200)])
def test_wide_planted_groups_get_decisive_memberships(n, c, s):
    x, planted = make_blobs(n, s, centers=c, random_state=1)
    part = ic.fcm(x, c)
    assert adjusted_rand_score(planted, part.labels) == 1
    assert part.memberships.max(axis=1).min() > 0.5


def test_three_pairs():
    assert ic.fcm([0, 1, 4, 5, 30, 31], 3).labels.tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"c": 2, "m": 0.8}, "m must be a number from 1"),
        ({"c": 2, "m": np.nan}, "m must be a number from 1"),
        ({"c": 0}, "c must be a whole number from 1 to 4"),
        ({"c": 5}, "c must be a whole number from 1 to 4"),
        ({"c": 2.5}, "c must be a whole number"),
        ({"c": 2, "maxiter": 3}, "Did you mean 'max_iter'"),
        ({"c": 2, "init": "densty"}, "Did you mean 'density'"),
        ({"c": 2, "init": [0, 1, 2]}, "3 centers, but c is 2"),
        ({"c": 2, "item_weights": [1, -1, 1, 1]}, r"item_weights\[1\]"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ic.InputError, match=message):
        ic.fcm(P, **arguments)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([0, 0, 0, 5], "Too few distinct items"),
        ([[1, 2]] * 6, "Too few distinct items"),
        ([[0, 1], [2, np.inf], [3, 4]], "row 1, column 1"),
        ("cars.csv", "read_table"),
        ([[1, 2], [3]], "all of one length"),
        ([[(0.9, 0.8)], [(0.1, 0.1)], [(0.2, 0.1)]], "0.9"),
        (pl.DataFrame({"name": list("abc"), "x": [1, 2, 3]}), "not numbers: 'name'"),
    ],
)
def test_bad_data_is_named(data, message):
    with pytest.raises(ic.InputError, match=message):
        ic.fcm(data, 3)


def test_m_of_one_is_hard_and_just_above_it_is_finite():
    hard = [[1, 0], [1, 0], [0, 1], [0, 1]]
    assert ic.fcm(P, 2, m=1).memberships.tolist() == hard
    assert ic.fcm(P, 2, m=1).objective == pytest.approx(1)
    assert ic.fcm(P * 1000, 2, m=1.01).memberships == pytest.approx(np.array(hard))


@pytest.mark.parametrize("moved", [P + 1e9, P * 1e-12, P * 1e150])
def test_shifts_and_scales_leave_the_memberships(moved):
    assert ic.fcm(moved, 2).memberships == pytest.approx(ic.fcm(P, 2).memberships, abs=1e-7)


def test_one_group_and_as_many_groups_as_items():
    assert ic.fcm(P, 1).centers.tolist() == [[5.5]]
    assert ic.fcm(P, 1).objective == pytest.approx(101)
    assert ic.fcm(P, 4).memberships == pytest.approx(np.eye(4))


def test_an_item_on_two_centers_shares_itself():
    part = ic.fcm([0, 0, 1, 9], 3, m=2, init=[0, 0, 9], max_iter=1, **TEXTBOOK)
    assert part.predict_memberships(part.centers[:1]).tolist() == [[0.5, 0.5, 0.0]]


def test_a_blank_changes_no_group_and_an_all_blank_item_gets_none():
    x, planted = make_blobs(60, 4, centers=3, random_state=2)
    x[5, 1] = x[9] = np.nan
    part = ic.fcm(x, 3)
    assert adjusted_rand_score(np.delete(planted, 9), np.delete(part.labels, 9)) == 1
    assert part.labels[9] == -1
    assert np.isnan(part.memberships[9]).all()


def test_distances_over_known_cells_are_stretched_to_the_full_weight():
    # The center is (1 + 3 + 2 * 8) / 4 = 5 and 0, so J = 16 + 4 + 2 * 9.
    part = ic.fcm([[1, 0], [3, 0], [8, np.nan]], 1)
    assert part.centers == pytest.approx(np.array([[5, 0]]))
    assert part.objective == pytest.approx(38)


def test_a_criterion_of_weight_zero_moves_nothing_but_has_its_mean():
    x = np.column_stack([P, [1e9, -3e9, 5e9, 7e9]])
    part = ic.kmeans(x, 2, weights=[1, 0])
    assert part.centers == pytest.approx(np.array([[0.5, -1e9], [10.5, 6e9]]))
    assert part.objective == pytest.approx(1)


def test_lists_frames_and_matrices_agree_and_names_travel():
    rows = [[0.1, 0.2], [0.2, 0.1], [0.8, 0.9], [0.9, 0.7]]
    named = pd.DataFrame(rows, index=list("abcd"), columns=["x", "y"])
    for data in (np.array(rows), pl.DataFrame(rows, orient="row"), named, ic.FuzzyMatrix(rows)):
        assert ic.fcm(data, 2).memberships == pytest.approx(ic.fcm(rows, 2).memberships)
    part = ic.fcm(named, 2)
    assert part.matrix.rows == tuple("abcd")
    assert part.fuzzy_set(1)["c"] == part.memberships[2, 1]
    assert part.predict_memberships(named[["y", "x"]]) == pytest.approx(part.memberships)


def test_input_and_global_random_state_are_untouched_and_the_result_is_sealed():
    x = make_blobs(50, random_state=0)[0]
    before, state = x.copy(), pickle.dumps(np.random.get_state())  # noqa: NPY002
    part = ic.fcm(x, 3)
    assert np.array_equal(x, before)
    assert pickle.dumps(np.random.get_state()) == state  # noqa: NPY002
    x[:] = 0
    assert part.memberships == pytest.approx(ic.fcm(before, 3).memberships)
    for twin in (pickle.loads(pickle.dumps(part)), copy.deepcopy(part)):
        assert twin == part
        assert not twin.labels.flags.writeable
        assert not twin.memberships.flags.writeable


def test_given_centers_keep_their_order_when_the_search_moves_one():
    rows = [0, 1, 2, 3, 20, 21, 40, 41]
    for start, first in ([[30], [0], [3]], [1, 2, 0]), ([[3], [30], [0]], [2, 0, 1]):
        assert ic.fcm(rows, 3, init=start).labels[[0, 4, 6]].tolist() == first
