import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import is_valid_linkage, linkage
from scipy.sparse.csgraph import connected_components

import ifsclust as ic
from tests.clustering.methods.synthetic import TRIANGLE, P, blobs, ratings, same_groups


@pytest.mark.parametrize(
    "similarity", ["euclidean", "hamming", "hausdorff", "cosine", "association", "zhang"]
)
@pytest.mark.parametrize("paired", [True, False])
def test_every_level_gives_the_items_that_chains_of_similarity_link(similarity, paired):
    mu, nu = np.moveaxis(ratings(4)[0], 2, 0)
    matrix = ic.IFMatrix(mu, nu) if paired else ic.FuzzyMatrix(mu)
    alike = ic.similarity_matrix(matrix, similarity)
    alike = alike.mu if similarity == "zhang" else alike.values
    tree = ic.equivalence(matrix, 1, similarity=similarity).tree
    assert is_valid_linkage(tree.linkage.copy())
    assert tree.counts.tolist() == list(range(1, 13))
    for level, c in tree.to_frame().iter_rows():
        linked = connected_components(alike >= level - 1e-11)[1]
        assert same_groups(tree.labels(c), linked)
        assert same_groups(
            ic.equivalence(matrix, level=level, similarity=similarity).labels, linked
        )


def test_the_levels_and_their_groups_by_hand():
    tree = ic.equivalence([0.9, 0.1, 1.0, 0.2, 0.5], 1).tree
    assert tree.to_frame().rows() == [(0.6, 1), (0.7, 2), (0.9, 3), (1.0, 5)]
    assert tree.groups(3) == [[0, 2], [1, 3], [4]]


def test_a_count_that_no_level_gives_is_answered_with_those_that_exist():
    with pytest.raises(ic.InputError, match=r"gives c = 3\. The counts that exist are 1, 2, 4\."):
        ic.equivalence(P, 3)


def test_plain_numbers_are_not_scaled_column_by_column():
    x = blobs(TRIANGLE, 10)[0] * [1000, 1]
    heights = ic.equivalence(x, 2).tree.linkage[:, 2]
    expected = linkage(x, "single")[:, 2] / np.ptp(x[:, 0]) / 2**0.5
    assert heights == pytest.approx(expected)


def test_two_levels_of_a_category_differ_by_its_whole_weight():
    frame = pl.DataFrame({"kind": ["a", "b", "c"], "size": [0.0, 0.5, 1.0]})
    table = ic.DecisionTable.from_frame(frame, category="kind")
    options = {"method": "equivalence", "scale": "minmax"}
    tree = ic.cluster(table, 1, similarity="hamming", **options).partition.tree
    assert tree.levels[0] == pytest.approx(1 - (1 + 0.5) / 2)
    with pytest.raises(ic.InputError, match="cannot compare categories"):
        ic.cluster(table, 1, similarity="cosine", **options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "by c or by level"),
        ({"level": 1.5}, "level must be a number from 0 to 1"),
        ({"c": 2, "similarity": "zang"}, "Did you mean 'zhang'"),
        ({"c": 2, "similarity": "zhang", "weights": [1, 2, 3]}, "takes no weights"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ic.InputError, match=message):
        ic.equivalence(ratings()[0], **arguments)
