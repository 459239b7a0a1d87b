"""Whole jobs that are large enough for the sample and the compiled pass."""

import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import skfuzzy
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

import ifsclust as ic

TEXTBOOK = {"search": False, "accelerate": False}


def groups(n, d, c, apart, seed=0):
    """Synthetic groups of deviation 1, each `apart` from every other."""
    rng = np.random.default_rng(seed)
    return np.eye(c, d)[rng.integers(c, size=n)] * apart / np.sqrt(2) + rng.normal(size=(n, d))


@pytest.fixture(scope="module")
def x():
    return groups(140_000, 5, 4, apart=4)


@pytest.fixture(scope="module")
def found(x):
    partition = ic.fcm(x, 4)
    assert partition.data.source.is_large(4)
    return partition


def test_the_answer_is_a_fixed_point_of_scikit_fuzzy(x, found):
    centers, grades, *_ = skfuzzy.cmeans(x.T, 4, found.m, 0, 1, init=found.memberships.T)
    assert_allclose(found.centers, centers, atol=1e-6)
    assert_allclose(found.memberships, grades.T, atol=1e-6)


def test_kmeans_ends_where_scikit_learn_cannot_improve(x):
    ours = ic.kmeans(x, 4)
    theirs = KMeans(4, init=ours.centers, tol=0).fit(x)
    assert_array_equal(ours.labels, theirs.labels_)
    assert_allclose(ours.centers, theirs.cluster_centers_, atol=1e-10)
    assert ours.objective == pytest.approx(theirs.inertia_, rel=1e-12)


@pytest.mark.parametrize("method", [ic.fcm, ic.kmeans, ic.ifs_fcm])
def test_the_number_of_threads_changes_no_bit(x, method, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    x = np.vstack([x, x + 0.1])
    x[::1000, 1] = np.nan
    one, *others = (method(x, 4, threads=threads) for threads in (1, 2, 3))
    for other in others:
        assert other == one
        assert_array_equal(other.memberships, one.memberships)


def test_calls_from_several_threads_give_what_each_gives_alone(x):
    def job(seed):
        return ic.fcm(x, 4, m=1.5, seed=seed)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(job, range(3))) == list(map(job, range(3)))


def test_float32_stays_float32_and_agrees(x, found):
    single = ic.fcm(x.astype(np.float32), 4)
    assert single.converged
    assert single.memberships.dtype == single.data.rows.points.dtype == np.float32
    assert_allclose(single.centers, found.centers, atol=1e-5)
    assert_allclose(single.memberships, found.memberships, atol=1e-5)


def test_an_item_weight_counts_as_that_many_copies(x):
    counts = np.random.default_rng(1).integers(3, size=len(x)) * (1 + (x[:, 0] > 1))
    weighted, repeated = ic.fcm(x, 4, item_weights=counts), ic.fcm(x.repeat(counts, axis=0), 4)
    assert weighted.objective == pytest.approx(repeated.objective, rel=1e-10)
    assert_allclose(np.sort(weighted.centers, axis=0), np.sort(repeated.centers, axis=0), atol=1e-5)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_job_holds_one_copy_and_no_table_of_memberships_until_asked(dtype):
    x = groups(600_000, 12, 12, apart=10).astype(dtype)
    ic.kmeans(x[:100_000], 12)  # Loading the kernel is not the job's memory.
    scratch = 12e6  # The sample, and one part of the rows for each of two threads.
    tracemalloc.start()
    try:
        found = ic.fcm(x, 12, threads=2)
        assert tracemalloc.get_traced_memory()[1] < x.nbytes + found.labels.nbytes + scratch
        result = found.memberships.nbytes + found.labels.nbytes
        assert tracemalloc.get_traced_memory()[1] < x.nbytes + result + scratch
    finally:
        tracemalloc.stop()


def test_the_callback_hears_each_stage_and_every_iteration(x, found):
    heard = []
    assert ic.fcm(x, 4, progress=heard.append) == found
    assert list(dict.fromkeys(p.stage for p in heard)) == ["sampling", "searching", "iterating"]
    told = [(p.done, p.objective) for p in heard if p.stage == "iterating"]
    assert told == list(enumerate(found.history, 1))


def test_an_error_in_the_callback_ends_the_run(x):
    def give_up(progress):
        if progress.stage == "iterating":
            raise TimeoutError

    with pytest.raises(TimeoutError):
        ic.fcm(x, 4, progress=give_up)


@pytest.mark.parametrize("distances", [[300], [1e8], [300, 1e8]])
@pytest.mark.parametrize("seed", range(8))
def test_distant_groups_of_one_row_in_ten_thousand_are_found(distances, seed):
    # About one first draw in five meets such a group by chance, which must not matter either.
    x = groups(60_000, 5, 4, apart=8, seed=seed)
    strays = np.random.default_rng(seed).choice(len(x), (len(distances), 6), replace=False)
    for rows, distance in zip(strays, distances, strict=True):
        x[rows, 4] += distance
    labels = ic.fcm(x, 4 + len(distances), seed=seed).labels
    for rows in strays:
        assert np.flatnonzero(labels == labels[rows[0]]).tolist() == sorted(rows)


def test_a_few_rare_items_among_many_copies_are_found():
    x = np.zeros(100_000)
    x[::2], x[[11, 5001, 70_001]] = 1000, (1e-3, 1e-6, 1e9)
    assert sorted(ic.fcm(x, 5).sizes) == [1, 1, 1, 49_997, 50_000]
    with pytest.raises(ic.InputError, match="has 5 distinct items"):
        ic.fcm(x, 6)


@pytest.mark.parametrize("m", [1, 1.3])
def test_where_j_is_flat_leaps_save_most_passes_and_never_raise_it(m):
    # Without groups, turning all centers about the middle barely changes J.
    x = np.random.default_rng(0).normal(size=(120_000, 4))
    fast = ic.fcm(x, 4, m=m, init=x[:4], search=False)
    assert fast.converged
    assert (np.diff(fast.history) <= 1e-14 * fast.objective).all()
    assert not ic.fcm(x, 4, m=m, init=x[:4], max_iter=2 * fast.iterations, **TEXTBOOK).converged


@pytest.mark.parametrize("options", [{}, {"tol": 1e-3}, {"max_iter": 6}, {"stop": "objective"}])
def test_leaps_leave_a_column_that_does_not_count_at_its_mean(x, options):
    # The last column is twice the first, so its centers must be too.
    x = np.column_stack([x, 2 * x[:, 0]])
    centers = ic.fcm(x, 6, m=1.5, weights=[1, 1, 1, 1, 1, 0], **options).centers
    assert_allclose(centers[:, -1], 2 * centers[:, 0], atol=1e-9)
