from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import ifsclust as ic
from ifsclust.clustering.validation.agreement import adjusted_rand

PAIRS = st.lists(st.tuples(st.integers(-1, 3), st.integers(-1, 3)), min_size=1, max_size=25)


def alone(labels):
    """Each item without a group as a group of its own."""
    return np.where(labels < 0, 10 + np.arange(len(labels)), labels)


@given(PAIRS)
def test_scores_match_scikit_learn_and_every_matching(pairs):
    labels, truth = np.array(pairs).T
    result = ic.agreement(labels, truth)
    assert result.ari == pytest.approx(adjusted_rand_score(truth, alone(labels)))
    right = (
        ((np.array(classes)[labels] == truth) & (labels >= 0)).mean()
        for classes in permutations(range(-1, 4), 4)
    )
    assert result.accuracy == pytest.approx(max(right))
    expected = adjusted_rand_score(alone(truth), alone(labels))
    assert adjusted_rand(labels, truth) == pytest.approx(expected)


@pytest.mark.parametrize(
    "truth",
    [
        ["b", "b", None, "a", "a", "b"],
        ["b", "b", float("nan"), "a", "a", "b"],
        np.array(["b", "b", None, "a", "a", "b"], dtype=object),
        pl.Series(["b", "b", None, "a", "a", "b"], dtype=pl.Categorical),
        pd.Series(["b", "b", pd.NA, "a", "a", "b"], dtype="string"),
    ],
)
def test_unknown_classes_are_left_out(truth):
    result = ic.agreement([0, 0, 0, 1, 1, 1], truth)
    assert result.accuracy == 0.8
    assert result.to_frame().to_dict(as_series=False) == {
        "group": ["G1", "G2"],
        "a": [0, 2],
        "b": [2, 1],
    }


@pytest.mark.parametrize("truth", [np.array([10, 2, np.nan]), ["10", "2", None]])
def test_classes_that_are_numbers_are_sorted_as_numbers(truth):
    assert ic.agreement([0, 1, 1], truth).classes == ("2", "10")


def test_a_class_may_be_called_group():
    assert ic.agreement([0, 1], ["group", "solo"]).to_frame().shape == (2, 3)


def test_pair_counts_do_not_overflow():
    labels = np.arange(300_000) % 2
    truth = np.where(np.arange(300_000) < 30_000, 0, labels)
    assert ic.agreement(labels, truth).ari == pytest.approx(adjusted_rand_score(truth, labels))


@pytest.mark.parametrize(
    ("labels", "truth", "message"),
    [
        ([0, 1], ["a"], "1 value for 2 items"),
        ([0, 1], [None, None], "but have 0"),
        ([0.5, 1], ["a", "b"], "whole number"),
        ([0, -2], ["a", "b"], "whole number"),
        ([0, 1], "ab", "one class for each item"),
        ([0] * 1001, range(1001), "but have 1,001"),
    ],
)
def test_bad_input_is_named(labels, truth, message):
    with pytest.raises(ic.InputError, match=message):
        ic.agreement(labels, truth)
