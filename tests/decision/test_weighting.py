"""A table's weights, against figures worked by hand."""

import numpy as np
import polars as pl
import pytest

import ifsclust as ic


def table(category=(), **columns):
    return ic.DecisionTable.from_frame(pl.DataFrame(columns), category=category)


def test_entropy_weights_of_numbers_yes_no_and_a_category():
    # x scales to 0, 0.5, 1 with entropies 0, 0.5, 0; yes/no has none; the category takes the mean.
    weights = ic.weigh(
        table(x=[10.0, 20, 30], sold=["yes", "no", "no"], kind=["p", "q", "q"], category=["kind"])
    )
    assert weights.entropies[:2] == pytest.approx([1 / 6, 0])
    assert weights.values == pytest.approx(np.array([10, 12, 11]) / 33)


def test_critic_is_spread_times_conflict():
    # a and b say the same, c is unrelated to both: the conflicts are 1, 1 and 2 at equal spread.
    weights = ic.weigh(table(a=[0.0, 0, 1, 1], b=[9.0, 9, 5, 5], c=[2.0, 3, 2, 3]), "critic")
    assert weights.values == pytest.approx([0.25, 0.25, 0.5])


@pytest.mark.parametrize("how", ["entropy", "equal", "critic", "x=1,flat=5,zero=5"])
def test_a_constant_criterion_gets_weight_zero_and_is_reported(how):
    grouping = ic.cluster(table(x=[0.0, 1, 10, 11], flat=[3.5] * 4, zero=[0] * 4), 2, weights=how)
    assert grouping.weights.values.tolist() == [1, 0, 0]
    assert grouping.groups[0].center["flat"] == pytest.approx(3.5)
    assert any("flat, zero" in warning for warning in grouping.warnings)


def test_own_weights_as_numbers_or_words():
    rated = table(price=[1.0, 5, 3], quality=[3.0, 9, 1])
    assert ic.weigh(rated, "quality=1, price=3").values == pytest.approx([0.75, 0.25])
    assert ic.weigh(rated, {"price": "very important", "quality": "very unimportant"}).values == (
        pytest.approx([0.9, 0.1])
    )


@pytest.mark.parametrize(
    ("weights", "message"),
    [("price=3", "quality"), ("prise=3,quality=1", "price"), ("entrpy", "Did you mean 'entropy'")],
)
def test_a_list_that_misses_or_misspells_is_an_error(weights, message):
    with pytest.raises(ic.InputError, match=message):
        ic.weigh(table(price=[1.0, 5, 3], quality=[3.0, 9, 1]), weights)


@pytest.mark.parametrize(
    ("formula", "entropies"),
    [
        ("default", [0.5, 0.375]),
        ("burillo-bustince", [0.5, 0]),
        ("szmidt-kacprzyk", [0.5, 1 / 3]),
    ],
)
def test_the_entropy_formula_is_a_choice_and_blanks_do_not_count(formula, entropies):
    rated = table(x=["0.5/0", "0/0.5", None], y=["0.75/0.25", "0.25/0.75", "0.25/0.75"])
    information = 1 - np.array(entropies)
    weights = ic.weigh(rated, entropy=formula)
    assert weights.values == pytest.approx(information / information.sum())
