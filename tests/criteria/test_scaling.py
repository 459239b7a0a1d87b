"""Scales against figures worked by hand, and the tables that plain min-max gets wrong."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

import ifsclust as ic
from ifsclust.criteria.scaling import guarded
from ifsclust.decision.pipeline import ClusterOptions


def table(**columns):
    return ic.DecisionTable.from_frame(pl.DataFrame(columns))


def test_a_far_out_value_is_compressed():
    # Q1 = 1, Q3 = 3, so the fences are -5 and 9; 0 and 3 become 0 and 1, and 33 exceeds by 10.
    cells = np.array([0.0, 1, 2, 3, 33])
    scale = guarded(cells)
    assert scale.unit(cells) == pytest.approx([0, 1 / 3, 2 / 3, 1, 1 + 0.1 * np.log(101)])
    assert scale.far_out(cells).tolist() == [False] * 4 + [True]


@pytest.mark.parametrize(("rows", "far_out"), [(950, 19), (1000, 0)])
def test_fences_widen_to_the_percentiles_in_a_long_table(rows, far_out):
    cells = np.linspace(0, 1, rows)
    cells[: rows // 50] = 100
    assert guarded(cells).far_out(cells).sum() == far_out


@given(st.lists(st.integers(-(10**6), 10**6), min_size=2, max_size=30, unique=True))
def test_scaling_keeps_the_order_and_can_be_undone(values):
    cells = np.sort(np.array(values, dtype=float))
    scale = guarded(cells)
    assert (np.diff(scale.apply(cells)) > 0).all()
    assert scale.restore(scale.apply(cells)) == pytest.approx(cells, abs=1e-6)


@pytest.mark.parametrize(
    ("scale", "objective"), [("minmax", 1 / 121), ("zscore", 1 / 25.25), ("none", 1)]
)
def test_each_scale_gives_its_objective_and_centers_in_the_tables_units(scale, objective):
    grouping = ic.cluster(table(x=[0.0, 1, 10, 11]), 2, m=1, scale=scale)
    assert grouping.partition.objective == pytest.approx(objective)
    assert [group.center["x"] for group in grouping.groups] == pytest.approx([0.5, 10.5])


@pytest.mark.parametrize("c", [2, "auto", "2..5"])
def test_a_mistyped_value_is_named_and_takes_no_group(c):
    values = np.repeat([22.0, 37.0], 15) + np.random.default_rng(0).normal(size=30)
    values[20] = 3000
    grouping = ic.cluster(table(name=[f"p{i}" for i in range(30)], mpg=values), c)
    assert grouping.labels.tolist() == [0] * 15 + [1] * 15
    assert "p20 (mpg 3000)" in " ".join(grouping.warnings)


def test_a_few_far_items_are_still_a_group():
    values = np.repeat([22.0, 37.0, 3000.0], [15, 15, 3]) + np.random.default_rng(0).normal(size=33)
    assert ic.cluster(table(mpg=values)).partition.sizes.tolist() == [15, 15, 3]


def test_prices_do_not_swamp_ratings():
    rng = np.random.default_rng(1)
    planted = np.repeat([0, 1], 20)
    ratings = {name: 1 + 3 * planted + rng.integers(0, 2, 40) for name in "abc"}
    grouping = ic.cluster(table(price=rng.normal(30_000, 3000, 40), **ratings), 2)
    assert adjusted_rand_score(planted, grouping.labels) == 1


def test_a_trivial_price_does_not_swamp_words():
    rng = np.random.default_rng(2)
    planted = np.repeat([0, 1, 2], 15)
    words = np.array([["very good", "good"], ["medium good", "fair"], ["medium bad", "bad"]])
    rated = {name: words[planted, rng.integers(0, 2, 45)] for name in ("look", "feel", "sound")}
    grouping = ic.cluster(table(price=rng.uniform(100, 101, 45), **rated), 3)
    assert adjusted_rand_score(planted, grouping.labels) > 0.9


def test_a_coin_flip_does_not_swamp_wine():
    x, cultivars = load_wine(return_X_y=True)
    columns = {f"x{j}": column for j, column in enumerate(x.T)}
    coin = np.random.default_rng(3).choice(["yes", "no"], len(x))
    assert adjusted_rand_score(cultivars, ic.cluster(table(**columns, coin=coin), 3).labels) > 0.75


@pytest.mark.parametrize("rows", [1000, 250_000])
def test_a_column_of_almost_only_zeros_still_counts(rows):
    rare = np.zeros(rows)
    rare[[7, 300, 500, 700, 900]] = 5
    noise = np.random.default_rng(4).normal(size=rows)
    prepared = ClusterOptions().prepare(table(rare=rare, noise=noise))
    assert prepared.weights.values[0] > 0.3
    assert np.ptp(prepared.features.values[:, 0]) > 0.5
    assert np.isfinite(prepared.features.values).all()


def test_a_price_in_tiers_keeps_its_say_beside_ratings_and_a_shapeless_one_does_not():
    # The ratings' variance is 0.09, so the caps are 1.5 and 0.5 times that.
    rated = ["(0.8,0.2)", "(0.2,0.8)", "(0.2,0.8)", "(0.8,0.2)"] * 10
    prices = {
        "tiers": np.repeat([100.0, 101, 150, 151], [8, 12, 12, 8]),
        "even": np.arange(40.0)[::-1] * 3,
    }
    features = ClusterOptions().prepare(table(rated=rated, **prices)).features
    assert features.values[:, 2:].var(axis=0) == pytest.approx([0.135, 0.045])
