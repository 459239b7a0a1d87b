import numpy as np
import pytest

import ifsclust as ic
from tests.clustering.methods.synthetic import TRIANGLE, P, blobs, far_apart, same_groups


@pytest.mark.parametrize(
    ("c", "each", "columns"),
    [(2, 50, 1), (3, 10, 2), (4, 50, 2), (6, 40, 4), (12, 30, 2), (5, 30, 50)],
)
def test_it_ends_at_the_planted_count_from_below_and_above(c, each, columns):
    x, truth = blobs(far_apart(c, columns, 9), each)
    for start in (1, 3 * c):
        part = ic.isodata(x, start)
        assert part.c == c
        assert same_groups(part.labels, truth)
        assert not part.warnings


def test_a_grid_of_groups_is_not_taken_for_one_even_cloud():
    grid = 10 * np.indices((5, 5)).reshape(2, -1).T
    assert ic.isodata(blobs(grid, 20)[0], 2).c == 25


def test_two_close_groups_are_told_apart_beside_a_distant_one():
    assert ic.isodata(blobs([[0, 0], [8, 0], [500, 0]], 40)[0], 2).c == 3


def test_a_round_cloud_ends_as_one_group():
    assert ic.isodata(blobs(np.zeros((1, 6)), 200)[0], 5).c == 1


def test_a_group_below_min_size_is_dropped():
    x = blobs(TRIANGLE, [40, 40, 6])[0]
    assert ic.isodata(x, 3).c == 3
    assert ic.isodata(x, 3, min_size=10).c == 2


def test_the_thresholds_decide_when_groups_split_and_merge():
    x = blobs([[0, 0], [8, 0]], 50)[0]
    assert ic.isodata(x, 2, merge_below=10).c == 2
    assert ic.isodata(x, 2, merge_below=10, split_above=1.1).c == 1


def test_groups_are_numbered_by_first_member_whatever_the_start():
    assert ic.isodata(P, 2, init=[[11], [0]]).labels.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("bad", [{"min_size": 5}, {"split_above": -1}, {"merge_below": np.nan}])
def test_a_bad_threshold_is_named(bad):
    with pytest.raises(ic.InputError, match=f"{next(iter(bad))} must be"):
        ic.isodata(P, 2, **bad)
