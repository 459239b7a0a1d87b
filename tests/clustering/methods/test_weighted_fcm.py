import numpy as np
import pytest
from scipy.spatial.distance import cdist

import ifsclust as ic
from tests.clustering.methods.synthetic import PLAIN, TRIANGLE, P, blobs, textbook_memberships


def item_weights(x, **options):
    return ic.weighted_fcm(x, 1, **options).data.rows.weights


def test_gaussian_density_sums_over_the_other_items():
    sums = np.exp(-np.array([[1, 9], [1, 4], [4, 9]]) / 4).sum(axis=1)
    assert item_weights([0, 100, 300], radius=200) == pytest.approx(sums / sums.mean())


def test_inverse_density_sums_within_the_radius():
    sums = np.array([1, 1 + 1 / 2, 1 / 2, 0])
    found = item_weights([0, 1, 3, 50], density="inverse", radius=2.5)
    assert found == pytest.approx(sums / sums.mean())


def test_a_copy_counts_as_a_neighbor_at_a_hundredth_of_the_radius():
    sums = np.array([50 + 1, 50 + 1, 2])
    found = item_weights([0, 0, 1], density="inverse", radius=2)
    assert found == pytest.approx(sums / sums.mean())


def test_one_update_weighs_each_item_by_its_density():
    x = blobs(TRIANGLE, 10)[0]
    weights = np.exp(-cdist(x, x, "sqeuclidean") / 4).sum(axis=1) - 1
    pulls = weights[:, None] * textbook_memberships(cdist(x, TRIANGLE, "sqeuclidean"), 2) ** 2
    part = ic.weighted_fcm(x, 3, radius=2, m=2, init=TRIANGLE, max_iter=1, **PLAIN)
    assert part.centers == pytest.approx(pulls.T @ x / pulls.sum(axis=0)[:, None])


def test_the_user_s_weights_replace_the_density():
    part = ic.weighted_fcm(P, 1, item_weights=[3, 1, 0, 1])
    assert part.centers.item() == pytest.approx(12 / 5)
    with pytest.raises(ic.InputError, match="item_weights replace the density"):
        ic.weighted_fcm(P, 1, item_weights=[3, 1, 0, 1], radius=2)


def test_a_radius_that_holds_no_neighbor_is_refused():
    with pytest.raises(ic.InputError, match=r"No item has a neighbor within radius = 0\.5"):
        ic.weighted_fcm(P, 2, density="inverse", radius=0.5)


def test_density_against_a_sample_does_not_depend_on_the_order_of_the_rows():
    x = blobs(TRIANGLE, 500)[0]
    assert item_weights(x[::-1])[::-1] == pytest.approx(item_weights(x))
