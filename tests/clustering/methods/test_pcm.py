import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import ifsclust as ic
from tests.clustering.methods.synthetic import TRIANGLE, P, blobs


@pytest.mark.parametrize("m", [1.5, 2])
def test_the_result_solves_the_equations_in_the_data_s_units(m):
    x, eta = 100 * blobs(TRIANGLE, 20)[0], 120.0**2
    part = ic.pcm(x, 3, m=m, width=120)
    squares = cdist(x, part.centers, "sqeuclidean")
    grades = 1 / (1 + (squares / eta) ** (1 / (m - 1)))
    pulls = grades**m
    assert part.memberships == pytest.approx(grades)
    assert part.centers == pytest.approx(pulls.T @ x / pulls.sum(axis=0)[:, None], abs=1e-3)
    assert part.objective == pytest.approx((pulls * squares + eta * (1 - grades) ** m).sum())
    assert not part.warnings


def test_each_group_gets_its_own_width():
    x, truth = blobs([[0, 0], [15, 0]], 100)
    x[truth == 1] *= 3
    own = ic.pcm(x, 2).memberships[np.arange(200), truth]
    assert np.median(own.reshape(2, -1), axis=1) == pytest.approx([0.5, 0.5], abs=0.05)


def test_centers_that_would_become_twins_are_held_apart_and_named():
    x = blobs([[0, 0], [1, 0], [30, 0]], 60)[0]
    part = ic.pcm(x, 3, width=3)
    assert pdist(part.centers).min() > 1
    assert "The centers of G1, G2 would drift together as twins" in part.warnings[0]


def test_a_fuzzifier_near_one_stays_finite_and_one_is_refused():
    assert np.isfinite(ic.pcm(1000 * P, 2, m=1.001).memberships).all()
    with pytest.raises(ic.InputError, match="pcm needs m above 1"):
        ic.pcm(P, 2, m=1)
