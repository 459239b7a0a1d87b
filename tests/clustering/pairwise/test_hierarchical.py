import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import ifsclust as ic
from tests.clustering.methods.synthetic import TRIANGLE, P, blobs, ratings, same_groups

X = 37 * blobs(TRIANGLE / 3, 20)[0]


@pytest.mark.parametrize("rule", ["ward", "average", "complete", "single"])
def test_heights_and_cuts_are_those_of_scipy(rule):
    peer, part = linkage(X, rule), ic.hierarchical(X, 4, linkage=rule)
    assert part.tree.linkage[:, 2:] == pytest.approx(peer[:, 2:])
    assert same_groups(part.labels, fcluster(peer, 4, "maxclust"))
    height = peer[-7:-5, 2].mean()
    by_height = ic.hierarchical(X, height=height, linkage=rule)
    assert same_groups(by_height.labels, fcluster(peer, height, "distance"))


def test_hamming_distance_on_numbers_is_the_city_block():
    part = ic.hierarchical(X, 2, linkage="average", distance="hamming")
    assert part.tree.linkage[:, 2] == pytest.approx(linkage(X, "average", "cityblock")[:, 2])


@pytest.mark.parametrize("distance", ["euclidean", "hamming", "hausdorff"])
def test_heights_on_if_numbers_are_the_weighted_if_distances(distance):
    pairs, weights = ratings()[0], [1, 0, 3]
    matrix = ic.IFMatrix(pairs[..., 0], pairs[..., 1])
    apart = ic.distance_matrix(matrix, distance, weights=weights)[np.triu_indices(len(pairs), 1)]
    part = ic.hierarchical(matrix, 2, linkage="complete", distance=distance, weights=weights)
    assert part.tree.linkage[:, 2] == pytest.approx(linkage(apart, "complete")[:, 2])


def test_centers_are_means_and_j_is_the_squared_error():
    part = ic.hierarchical(P, 2)
    assert part.centers[:, 0] == pytest.approx([0.5, 10.5])
    assert part.objective == pytest.approx(1)


def test_a_merge_at_exactly_the_height_is_kept():
    assert ic.hierarchical([0, 0.1, 0.4, 2], height=0.3, linkage="single").c == 2


def test_a_cut_through_tied_merges_says_so():
    part = ic.hierarchical(P, 3)
    assert part.c == 3
    assert "Merges tie" in part.warnings[0]


def test_tied_distances_give_the_same_groups_in_any_order():
    rng = np.random.default_rng(0)
    x = rng.choice([0.1, 0.4, 0.7], (40, 5), p=[0.5, 0.3, 0.2])
    rows, columns = rng.permutation(40), rng.permutation(5)
    moved = ic.hierarchical(x[rows][:, columns], 4, linkage="average")
    assert same_groups(moved.labels, ic.hierarchical(x, 4, linkage="average").labels[rows])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "by c or by height"),
        ({"c": 2, "height": 1}, "by c or by height"),
        ({"height": -1}, "height must be"),
        ({"c": 2, "linkage": "wart"}, "Did you mean 'ward'"),
        ({"c": 2, "distance": "hamming"}, "Ward's linkage needs the Euclidean distance"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ic.InputError, match=message):
        ic.hierarchical(P, **arguments)


def test_a_cut_into_too_many_groups_is_refused():
    with pytest.raises(ic.InputError, match="1,001 groups; the limit is 1,000"):
        ic.hierarchical(np.arange(1001), height=0.5)
