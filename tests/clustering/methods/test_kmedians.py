import numpy as np
import pytest
from scipy.spatial.distance import cdist

import ifsclust as ic
from tests.clustering.methods.synthetic import PLAIN, TRIANGLE, blobs


def test_medians_and_city_block_cost_by_hand():
    part = ic.kmedians([[0, 0], [1, 3], [5, 1], [20, 20], [22, 24]], 2)
    assert part.centers == pytest.approx(np.array([[1, 1], [21, 22]]))
    assert part.objective == pytest.approx(2 + 2 + 4 + 3 + 3)


def test_an_item_goes_to_the_nearest_center_by_city_block():
    part = ic.kmedians([[3, 3], [5, 0]], 2)
    # From the origin: 6 against 5 by city block, but 4.2 against 5 as the crow flies.
    assert part.predict([[0, 0]]).tolist() == [1]
    assert part.predict_memberships([[0, 0]]).tolist() == [[0, 1]]


def test_one_update_is_the_textbook_s():
    x = blobs(TRIANGLE / 3, 20)[0]
    nearest = cdist(x, x[:3], "cityblock").argmin(axis=1)
    expected = [np.median(x[nearest == k], axis=0) for k in range(3)]
    part = ic.kmedians(x, 3, init=x[:3], max_iter=1, **PLAIN)
    assert part.centers == pytest.approx(np.array(expected))


@pytest.mark.parametrize("counts", [[1, 1, 1, 4], [3, 1, 1, 1], [2, 0, 1, 3]])
def test_an_item_weight_counts_as_copies(counts):
    x = np.array([1.0, 2.0, 4.0, 9.0])
    part = ic.kmedians(x, 1, item_weights=counts)
    assert part.centers.item() == pytest.approx(np.median(np.repeat(x, counts)))


def test_a_blank_is_left_out_of_its_median():
    part = ic.kmedians([[0, 1], [1, 2], [2, 9], [3, np.nan]], 1)
    assert part.centers[0, 1] == pytest.approx(2)
