"""Stability on synthetic tables in which the shaky items and the close races were planted."""

import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from ifsclust.decision.stability import stability


def table(cells, **options):
    return ic.DecisionTable.from_frame(pl.DataFrame(cells), **options)


def two_groups(size, spread=0.5):
    return np.random.default_rng(0).normal([[[0]], [[10]]], spread, (2, size, 3))


@pytest.mark.parametrize("method", ["ifs-fcm", "kmeans", "hierarchical"])
def test_an_item_halfway_is_shaky_and_the_cores_are_steady(method):
    groups = two_groups(15)
    cells = np.vstack([*groups, np.add(groups.mean(axis=(0, 1)), [0.5, -0.5, 0])])
    held = ic.cluster(table(cells), 2, method=method, stability=True).stability
    assert held.items[-1] < 0.75
    assert held.items[:-1].min() > 0.95
    assert held.best_group is None


@pytest.mark.parametrize("method", ic.METHODS)
def test_every_method_keeps_clear_groups_and_the_best_of_them(method):
    grouping = ic.cluster(table(np.vstack(two_groups(40)), cost="none"), 2, method=method)
    held = stability(
        grouping.table, grouping.recipe, grouping.partition, resamples=4, ranking=grouping.ranking
    )
    assert held.groups.min() > 0.95
    assert (held.best_group, held.resamples) == (1, 4)


def test_a_close_race_for_the_best_group_shows():
    # Each group wins one criterion by as much, so the weights decide.
    cells = np.vstack(two_groups(8, 0.1))[:, :2] * [1, -1] + [0, 10]
    held = ic.cluster(table(cells, cost="none"), 2, method="kmeans", stability=True).stability
    assert 0.3 < held.best_group < 0.75
    assert held.items.min() == 1


def test_an_item_that_the_experts_split_on_is_shaky_though_its_membership_is_high():
    rated = {f"top{i}": ["0.8/0.1"] * 3 for i in range(5)}
    rated |= {f"low{i}": ["0.1/0.8"] * 3 for i in range(5)}
    # Both merge to the same cell.
    rated |= {"agreed": ["0.6/0.3"] * 3, "split": ["0.9/0", "0.9/0", "0/0.9"]}
    rows = [
        {"expert": f"E{e}", "name": name, "x": cell}
        for name, cells in rated.items()
        for e, cell in enumerate(cells)
    ]
    grouping = ic.cluster(table(rows), 2, stability=True)
    assert grouping.memberships[-2:, 0] == pytest.approx(grouping.memberships[-1, 0])
    assert grouping.memberships[-1, 0] > 0.85
    assert grouping.stability.items[-2] == 1
    assert grouping.stability.items[-1] < 0.9


def test_it_is_seeded_and_leaves_out_an_item_with_no_group():
    cells = np.vstack([np.random.default_rng(0).random((20, 2)), [np.nan, np.nan]])
    blank = ic.DecisionTable(
        map(str, range(21)), [ic.Criterion(n, "number") for n in "xy"], cells.T
    )

    def shares(seed):
        found = ic.cluster(blank, 3, seed=seed)
        return stability(blank, found.recipe, found.partition, resamples=10, ranking=None)

    assert shares(0) == shares(0) != shares(1)
    assert shares(0).to_dict()["items"][-1] is None
