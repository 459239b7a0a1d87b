"""Criteria of several components, such as triangular and interval-valued numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import ifsclust as ic
from ifsclust.clustering.features import Features, Layout
from ifsclust.clustering.space import Space

NARROW = Layout(("number", "pair", "number"), (1, 2, 1))
WIDE = Layout(("number", "pair", "number"), (3, 4, 1))
WEIGHTS = [0.5, 0.3, 0.2]
NORM = [[2, 0.5, 0.3], [0.5, 1, -0.2], [0.3, -0.2, 1]]


def two_groups(width):
    noise = np.random.default_rng(0).uniform(0, 0.12, (60, width))
    return noise + np.repeat([0.05, 0.35], 30)[:, None]


def test_components_share_their_criterions_weight():
    values = np.array([[0, 0, 0, 0.1, 0.5, 0.2, 0.6, 1], [1, 2, 3, 0.4, 0.4, 0.2, 0.2, 3]])
    space = Space.fit(values, WIDE, np.array(WEIGHTS))
    points = space.embed(values)
    triangular = (1 + 4 + 9) / 3
    interval = ((0.3**2 + 0.1**2 + 0.2**2) / 2 + (0.4**2 + 0.4**2) / 2) / 2
    expected = 0.5 * triangular + 0.3 * interval + 0.2 * 4
    assert np.sum((points[0] - points[1]) ** 2) * space.unit**2 == pytest.approx(expected)
    assert_allclose(space.restore(points), values, atol=1e-12)


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (ic.fcm, {"m": 2}),
        (ic.fcm, {"m": 2, "norm": "diagonal"}),
        (ic.fcm, {"m": 2, "norm": NORM}),
        (ic.fcm, {"m": 2, "weights": "entropy"}),
        (ic.li_yu, {}),
        (ic.hierarchical, {"linkage": "average", "distance": "hamming"}),
        (ic.hierarchical, {"linkage": "average", "distance": "hausdorff"}),
        (ic.equivalence, {"similarity": "association"}),
        (ic.equivalence, {"similarity": "zhang", "weights": "equal"}),
    ],
)
def test_a_criterion_of_equal_components_acts_as_one_of_them(method, options):
    values, options = two_groups(4), {"weights": WEIGHTS, **options}
    narrow = method(Features(values, NARROW), 2, **options)
    wide = method(Features(values[:, [0, 0, 0, 1, 2, 1, 2, 3]], WIDE), 2, **options)
    assert wide.objective == pytest.approx(narrow.objective)
    assert_allclose(wide.memberships, narrow.memberships, atol=1e-6)
    if narrow.tree is not None:
        assert_allclose(wide.tree.linkage[:, 2], narrow.tree.linkage[:, 2], atol=1e-9)


def test_entropy_is_the_mean_over_components():
    values = np.array([[0, 0.5, 1, 0, 0, 1, 0, 0], [0, 0.5, 1, 0, 0, 1, 0, 1]], float)
    # The grade 0.5 has entropy 1/2, the pair <0, 0> has 1, and the crisp ones have 0.
    kept = 1 - np.array([1 / 6, 1 / 2, 0])
    found = ic.kmeans(Features(values, WIDE), 2, weights="entropy")
    assert_allclose(found.weights.values, kept / kept.sum())


@pytest.mark.parametrize("layout", [WIDE, Layout(("pair", "pair"), (4, 4))])
@pytest.mark.parametrize("method", [ic.gk, ic.kmedians, ic.ifs_fcm])
def test_groups_are_found_and_called_clear(method, layout):
    values = two_groups(8)
    found = method(Features(values, layout, criteria=tuple("abc"[: len(layout.forms)])), 2)
    assert found.labels.tolist() == [found.labels[0]] * 30 + [1 - found.labels[0]] * 30
    assert_allclose(found.centers[found.labels[0]], values[:30].mean(axis=0), atol=0.03)
    assert ic.clear_groups(found)
