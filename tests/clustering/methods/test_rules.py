"""The starts, the stopping rules and the assignment rules that the c-means methods share."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import ifsclust as ic
from ifsclust.clustering.cmeans.initialization import STARTS
from ifsclust.clustering.engine.rows import MemoryRows
from tests.clustering.methods.synthetic import PLAIN, TRIANGLE, P, blobs, same_groups

X, TRUTH = blobs(TRIANGLE, 12)
OVERLAPPING = blobs(TRIANGLE / 3, 20)[0]
STARTED = [name for name, method in ic.METHODS.items() if "init" in method.options]


def start(name, points, c, seed=0):
    points = np.reshape(points, (len(points), -1)).astype(float)
    return STARTS[name](
        MemoryRows(points, np.ones(points.shape[1])), c, np.random.default_rng(seed)
    )


@pytest.mark.parametrize("name", STARTED)
def test_every_start_is_open_to_every_c_means_method(name):
    grades = (X + 5) / 20
    for init in [*STARTS, grades[[0, 12, 24]]]:
        part = ic.METHODS[name].run(grades, 3, init=init, search=True, tol=1e-3)
        assert same_groups(part.labels, TRUTH)


def test_the_density_start_takes_the_densest_item_and_passes_over_an_outlier():
    points = [0, 0.9, 1, 1.1, 2, 10, 10.5, 11, 12, 1000]
    assert start("density", points, 2)[:, 0].tolist() == [1, 12]


def test_li_and_yu_s_start_keeps_only_the_denser_half():
    # A ball holds 4 items. Its radius is 4, 3, 2, 4, 9 and 18, so 10 and 20 are not kept.
    assert start("li-yu", [0, 1, 2, 4, 10, 20], 2)[0, 0] == 2
    assert start("li-yu", [0, 1, 2, 5, 10, 20], 2)[:, 0].tolist() == [2, 5]


def test_kmeans_plus_plus_draws_from_every_group():
    for seed in range(5):
        nearest = cdist(start("kmeans++", X, 3, seed), TRIANGLE).argmin(axis=1)
        assert sorted(nearest) == [0, 1, 2]


def test_random_items_are_distinct_items():
    assert sorted(start("random", [0] * 20 + [1, 2], 3)[:, 0]) == [0, 1, 2]


def test_uniform_centers_fill_the_data_s_range():
    centers = start("uniform", [[0, 10], [1, 30]], 10_000)
    # The median of 10,000 even draws has a deviation of 0.005, a fifth of the tolerance.
    shares, levels = (centers - [0, 10]) / [1, 20], [0, 0.25, 0.5, 0.75, 1]
    assert np.abs(np.quantile(shares, levels, axis=0).T - levels).max() < 0.025


def test_random_memberships_start_near_the_mean():
    x = blobs(TRIANGLE, 300)[0]
    assert 0 < cdist(start("memberships", x, 3), [x.mean(axis=0)]).max() < 1


@pytest.mark.parametrize("init", ["kmeans++", "random", "uniform", "memberships"])
def test_a_random_start_follows_the_seed(init):
    def first(seed):
        return ic.fcm(OVERLAPPING, 3, init=init, seed=seed, m=2, max_iter=1, **PLAIN).objective

    assert first(1) == first(1) != first(2)


def test_given_centers_keep_their_order():
    assert ic.fcm(P, 2, init=[[11], [0]], **PLAIN).labels.tolist() == [1, 1, 0, 0]


def run(**options):
    return ic.fcm(OVERLAPPING, 3, init=OVERLAPPING[:3], m=2, **PLAIN, **options)


def after(updates):
    return run(max_iter=updates, tol=0)


def test_stopping_on_the_drop_in_j():
    drops = -np.diff(run(stop="objective", tol=0.01).history)
    assert drops[-1] <= 0.01 < drops[:-1].min()


def test_stopping_on_the_change_in_memberships():
    done = run(stop="memberships", tol=1e-3).iterations
    grades = [after(done + step).memberships for step in (-1, 0, 1)]
    last, coming = np.abs(np.diff(grades, axis=0)).max(axis=(1, 2))
    assert coming <= 1e-3 < last


def test_stopping_on_the_movement_of_the_centers_relative_to_the_spread():
    part = run(stop="centers", tol=1e-3)
    centers = [after(part.iterations + step).centers for step in (-1, 0, 1)]
    last, coming = np.linalg.norm(np.diff(centers, axis=0), axis=2).max(axis=1)
    assert coming <= 1e-3 * np.sqrt(part.objective / len(OVERLAPPING)) < last


def test_running_out_of_iterations_is_reported():
    part = after(2)
    assert (part.iterations, part.converged) == (2, False)
    assert "raise max_iter" in part.warnings[-1]


@pytest.mark.parametrize("name", STARTED)
@pytest.mark.parametrize("stop", ["memberships", "objective"])
def test_every_stopping_rule_is_open_to_every_c_means_method(name, stop):
    part = ic.METHODS[name].run((X + 5) / 20, 3, stop=stop, tol=1e-6)
    assert part.converged
    assert same_groups(part.labels, TRUTH)


def test_largest_membership_and_nearest_center_differ_where_groups_have_shapes():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(120, 2)) * [5, 0.2] + np.repeat([[0, 0], [6, 3]], 60, axis=0)
    by_membership, by_center = ic.gk(x, 2), ic.gk(x, 2, assign="nearest")
    assert same_groups(by_membership.labels, by_membership.memberships.argmax(axis=1))
    assert by_center.labels.tolist() == cdist(x, by_center.centers).argmin(axis=1).tolist()
    assert not same_groups(by_membership.labels, by_center.labels)


def test_a_threshold_leaves_items_between_groups_without_one():
    part = ic.fcm([0, 1, 5.5, 10, 11], 2, threshold=0.8)
    assert part.labels.tolist() == [0, 0, -1, 1, 1]
    assert part.predict([[5], [12]]).tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"init": "kmeans"}, r"Did you mean 'kmeans\+\+'"),
        ({"init": [[0], [1], [2]]}, "init holds 3 centers, but c is 2"),
        ({"stop": "center"}, "Did you mean 'centers'"),
        ({"assign": "near"}, "Did you mean 'nearest'"),
        ({"threshold": 2}, "threshold must be a number from 0 to 1"),
    ],
)
def test_a_bad_rule_is_named(bad, message):
    with pytest.raises(ic.InputError, match=message):
        ic.fcm(P, 2, **bad)
