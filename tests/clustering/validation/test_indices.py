import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import davies_bouldin_score, silhouette_samples, silhouette_score
from sklearn.metrics.pairwise import nan_euclidean_distances

import ifsclust as ic

P = np.array([0.0, 1, 10, 11])
WITH_UNITS = {"fukuyama_sugeno": 2, "xu_tang": 1}


def blobs(n, seed=0):
    rng = np.random.default_rng(seed)
    return np.array([[0, 0, 0], [4, 1, 0], [1, 5, 2]])[np.arange(n) % 3] + rng.normal(size=(n, 3))


def test_hard_groups_by_hand():
    # Centers 0.5 and 10.5, the mean 5.5, and every item 0.5 from its center.
    width = (9.5 / 10.5 + 8.5 / 9.5) / 2
    assert ic.validity(ic.kmeans(P, 2)).to_dict() == pytest.approx(
        {
            "partition_coefficient": 1,
            "modified_partition_coefficient": 1,
            "partition_entropy": 0,
            "xie_beni": 4 * 0.25 / (4 * 100),
            "fukuyama_sugeno": 4 * (0.25 - 25),
            "davies_bouldin": (0.5 + 0.5) / 10,
            "silhouette": width,
            "fuzzy_silhouette": width,
            "xu_tang": 5 + 5 + 0.5,
        }
    )


def test_fuzzy_indices_follow_their_formulas():
    x = blobs(90) * 7
    part = ic.fcm(x, 3, m=2.5)
    u, v, indices = part.memberships, part.centers, ic.validity(part)
    d = np.linalg.norm(x[:, None] - v, axis=2)
    offsets = np.linalg.norm(v - x.mean(axis=0), axis=1)
    gap = np.linalg.norm(v - np.roll(v, 1, axis=0), axis=1).min()
    second, first = np.sort(u)[:, -2:].T
    widths = silhouette_samples(x, part.labels)
    assert indices.xie_beni == pytest.approx((u**2.5 * d**2).sum() / (90 * gap**2))
    assert indices.fukuyama_sugeno == pytest.approx((u**2.5 * (d**2 - offsets**2)).sum())
    assert indices.xu_tang == pytest.approx(offsets.sum() + (u * d).sum() / 90)
    assert indices.fuzzy_silhouette == pytest.approx(np.average(widths, weights=first - second))


@pytest.mark.parametrize("method", ["fcm", "kmeans", "kmedians", "hierarchical", "gk", "pcm"])
def test_crisp_indices_match_scikit_learn(method):
    x = np.vstack([blobs(700), [[40, 40, 40]]])
    part = ic.METHODS[method].run(x, 4)
    indices = ic.validity(part)
    assert indices.silhouette == pytest.approx(silhouette_score(x, part.labels))
    assert indices.davies_bouldin == pytest.approx(davies_bouldin_score(x, part.labels))
    assert 0.25 <= indices.partition_coefficient <= 1


def test_if_numbers_are_measured_by_the_if_distance():
    grades = np.random.default_rng(0).dirichlet([1, 1, 1], (30, 4))
    part = ic.fcm(grades[..., :2], 3)
    expected = silhouette_score(grades.reshape(30, -1), part.labels)
    assert ic.validity(part).silhouette == pytest.approx(expected)


def test_blanks_are_measured_over_shared_cells_and_an_empty_row_is_left_out():
    x = blobs(60)
    x[::7, 0] = x[1::7, 2] = np.nan
    part = ic.fcm(x, 3, m=2)
    expected = silhouette_score(nan_euclidean_distances(x), part.labels, metric="precomputed")
    assert ic.validity(part).silhouette == pytest.approx(expected)
    padded = ic.fcm(np.vstack([x, [np.nan] * 3]), 3, m=2)
    assert ic.validity(padded).to_dict() == pytest.approx(ic.validity(part).to_dict(), rel=1e-5)


def test_items_below_the_threshold_are_left_out_of_the_crisp_indices():
    x = blobs(90)
    part = ic.fcm(x, 3, m=2, threshold=0.7)
    kept = part.labels >= 0
    assert not kept.all()
    indices = ic.validity(part)
    assert indices.silhouette == pytest.approx(silhouette_score(x[kept], part.labels[kept]))
    assert indices.partition_coefficient == pytest.approx((part.memberships**2).sum() / 90)
    assert ic.validity(ic.fcm(x, 3, m=2, threshold=1)).silhouette is None


@pytest.mark.parametrize(("shift", "factor"), [(1e9, 1), (0, 1e-12), (0, 1e150)])
def test_shifts_and_scales_change_only_the_units(shift, factor):
    moved = ic.validity(ic.fcm(P * factor + shift, 2)).to_dict()
    unscaled = {name: value / factor ** WITH_UNITS.get(name, 0) for name, value in moved.items()}
    assert unscaled == pytest.approx(ic.validity(ic.fcm(P, 2)).to_dict())


@pytest.mark.parametrize("method", ["fcm", "kmeans", "hierarchical", "pcm"])
def test_undefined_indices_are_none(method):
    def undefined(x, c):
        indices = ic.validity(ic.METHODS[method].run(x, c)).to_dict()
        return {name for name, value in indices.items() if value is None}

    silhouettes = {"silhouette", "fuzzy_silhouette"}
    between = {"modified_partition_coefficient", "xie_beni", "davies_bouldin"}
    assert undefined(P, 1) == silhouettes | between
    assert undefined(P, 4) == silhouettes
    assert undefined([0, 0, 5, 5], 2) == set()


def test_an_index_that_overflows_is_none():
    indices = ic.validity(ic.kmeans(P * 1e200, 2))
    assert indices.fukuyama_sugeno is None
    assert indices.xie_beni == pytest.approx(0.0025)


def test_many_rows_are_sampled_in_bounded_memory_without_missing_a_small_group():
    x = blobs(80_000)
    x[[5, 6, 7]] += 500
    part = ic.fcm(x, 4, m=2, init=x[[0, 1, 2, 5]], search=False)
    assert part.sizes[3] == 3
    tracemalloc.start()
    indices = ic.validity(part)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    expected = silhouette_score(x, part.labels, sample_size=3000, random_state=0)
    assert indices.silhouette == pytest.approx(expected, abs=0.02)
    assert indices.davies_bouldin == pytest.approx(davies_bouldin_score(x, part.labels), rel=0.02)
    exact = (part.memberships**2).sum() / len(x)
    assert indices.partition_coefficient == pytest.approx(exact, abs=0.005)


def test_a_sampled_silhouette_does_not_depend_on_the_order_of_rows():
    x = blobs(6000)
    first, second = (ic.validity(ic.kmeans(rows, 3)) for rows in (x, x[::-1, ::-1]))
    assert first.silhouette == pytest.approx(second.silhouette)
