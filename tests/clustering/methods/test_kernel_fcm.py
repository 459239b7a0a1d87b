import numpy as np
import pytest
from scipy.spatial.distance import cdist

import ifsclust as ic
from tests.clustering.methods.synthetic import PLAIN, TRIANGLE, P, blobs, textbook_memberships


@pytest.mark.parametrize("m", [1.5, 2])
def test_the_iterates_follow_the_formulas_in_the_data_s_units(m):
    x, centers, width = 100 * blobs(TRIANGLE, 10)[0], 100 * TRIANGLE + 150, 600
    part = ic.kernel_fcm(x, 3, width=width, m=m, init=centers, max_iter=3, **PLAIN)
    for update in range(4):
        kernel = np.exp(-cdist(x, centers, "sqeuclidean") / width**2)
        grades = textbook_memberships(1 - kernel, m)
        pulls = grades**m * kernel
        centers = pulls.T @ x / pulls.sum(axis=0)[:, None] if update < 3 else centers
    assert part.centers == pytest.approx(centers)
    assert part.memberships == pytest.approx(grades)
    assert part.objective == pytest.approx(2 * (grades**m * (1 - kernel)).sum())


def test_the_default_width_follows_the_median_distance_from_the_median():
    # The distances from 5.5 are 4.5 and 5.5, twice each.
    assert ic.kernel_fcm(P, 2).objective == pytest.approx(
        ic.kernel_fcm(P, 2, width=5 * 2**0.5).objective
    )


def test_a_wide_kernel_is_plain_fcm():
    x = blobs(TRIANGLE, 10)[0]
    assert ic.kernel_fcm(x, 3, width=1e6).memberships == pytest.approx(
        ic.fcm(x, 3).memberships, abs=1e-6
    )


@pytest.mark.parametrize("m", [1, 2])
def test_an_item_beyond_every_kernel_still_goes_to_the_nearest_center(m):
    part = ic.kernel_fcm(P, 2, m=m)
    assert part.predict([[-1e6], [1e6]]).tolist() == [0, 1]
    assert part.predict_memberships([[1e6]]).tolist() == [[0, 1] if m == 1 else [0.5, 0.5]]


@pytest.mark.parametrize("width", [0, -1, np.nan, "wide"])
def test_a_bad_width_is_named(width):
    with pytest.raises(ic.InputError, match="width must be"):
        ic.kernel_fcm(P, 2, width=width)
