"""A table's weights, against figures worked by hand."""

import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from ifsclust.ranking.weighting import resolve_weights
from tests.flags import messages_name_flags  # noqa: F401
from tests.tables import read, workbook


def table(category=(), number=(), **columns):
    return ic.DecisionTable.from_frame(pl.DataFrame(columns), category=category, number=number)


def test_entropy_weights_of_numbers_yes_no_and_a_category():
    # x scales to 0, 0.5, 1 with entropies 0, 0.5, 0; yes/no has none; the category takes the mean.
    weights = ic.weigh(
        table(x=[10.0, 20, 30], sold=["yes", "no", "no"], kind=["p", "q", "q"], category=["kind"]),
        "entropy",
    )
    assert weights.entropies[:2] == pytest.approx([1 / 6, 0])
    assert weights.values == pytest.approx(np.array([10, 12, 11]) / 33)


def test_critic_is_spread_times_conflict():
    # a and b say the same, c is unrelated to both: the conflicts are 1, 1 and 2 at equal spread.
    numbers = table(a=[0.0, 0, 1, 1], b=[9.0, 9, 5, 5], c=[2.0, 3, 2, 3])
    assert ic.weigh(numbers.with_costs("b"), "critic").values == pytest.approx([0.25, 0.25, 0.5])
    # As a benefit, b says the opposite of a: the conflicts are 3, 3 and 2.
    assert ic.weigh(numbers, "critic").values == pytest.approx([3 / 8, 3 / 8, 2 / 8])


def test_critic_stretches_ratings_and_far_out_numbers_like_any_column():
    # Each column is 0, 0, 0, 1 in some order, so spreads and conflicts are all equal.
    rated = read(
        "name,x,y,z / a,good,fair,1 / b,fair,excellent,1 / c,fair,fair,9e9 / d,fair,fair,1"
    )
    assert ic.weigh(rated, "critic").values == pytest.approx([1 / 3] * 3)


def test_critic_names_the_criteria_whose_direction_it_assumed():
    numbers = table(fit=["good", "bad", "fair", "bad"], b=[9.0, 8, 5, 4])
    assumed, known = (resolve_weights(t, "critic") for t in (numbers, numbers.with_costs("none")))
    assert "take more as better on b." in assumed.warnings[0]
    assert not known.warnings


@pytest.mark.parametrize(
    "how", ["auto", "entropy", "shannon", "equal", "critic", "x=1,flat=5,zero=5"]
)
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
    [("3", "one for each"), ("prise=3,quality=1", "price"), ("entrpy", "Did you mean 'entropy'")],
)
def test_a_list_that_is_short_or_misspelt_is_an_error(weights, message):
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


def test_auto_weights_by_hand():
    # The ratings have entropies 0.5 and 0.375, so 1 - E is 0.5 and 0.625, with a mean of 0.5625.
    weights = ic.weigh(
        table(
            x=["0.5/0"] * 5 + ["0/0.5"] * 5,
            y=["0.75/0.25"] * 5 + ["0.25/0.75"] * 5,
            price=[100.0 + 7 * i for i in range(10)],
            year=[2007, 2008, 2009] * 3 + [2009],
            make=list("pqrpqrpqrp"),
            wifi=["yes", "no"] * 5,
            channel=[1, 2] * 5,
            rare=[15.0, 30.0] + [None] * 8,
            category=["make"],
            number=["year", "channel"],
        )
    )
    shares = np.array([0.5, 0.625, *0.5625 * np.array([1, 1, 1, 0.5, 0.5, 0.4])])
    assert weights.values == pytest.approx(shares / shares.sum())


def test_a_score_with_two_values_is_no_flag():
    marks = table(quality=[4, 5] * 5, service=[1, 2, 3, 4, 5] * 2, channel=[1, 2] * 5)
    weights = ic.weigh(marks.with_costs("none"))
    assert weights.values == pytest.approx([0.4, 0.4, 0.2])


def test_shannon_weights_by_hand():
    weights = ic.weigh(table(x=[10.0, 10, 20], y=[0.0, 5, 5]), "shannon")
    entropies = np.array([1.5, 1]) * np.log(2) / np.log(3)
    assert weights.entropies == pytest.approx(entropies)
    assert weights.values == pytest.approx((1 - entropies) / (1 - entropies).sum())
    with pytest.raises(ic.InputError, match="'y' has -5"):
        ic.weigh(table(x=[10.0, 10, 20], y=[0.0, -5, 5]), "shannon")


@pytest.mark.parametrize(
    ("weights", "shares"),
    [
        ("x=3", [3, 1, 1, 0]),
        ("x=0", [0, 1, 1, 0]),
        ({"y": 2}, [1, 2, 1, 0]),
        ("x=60%", [60, 20, 20, 0]),
        ("x=60%,z=40%", [60, 0, 40, 0]),
        ("x=very important", [0.9, 0.5 / 0.95, 0.5 / 0.95, 0]),
    ],
)
def test_a_list_may_name_only_some_criteria(weights, shares):
    rated = table(x=[1.0, 50, 3], y=[3.0, 90, 1], z=[4.0, 2, 70], flat=[7.0] * 3)
    assert ic.weigh(rated, weights).values == pytest.approx(np.array(shares) / sum(shares))


@pytest.mark.parametrize("weights", ["x=70%,y=50%", "x=60%,y=20,z=20"])
def test_percentages_must_be_of_one_whole(weights):
    with pytest.raises(ic.InputError, match="add up to"):
        ic.weigh(table(x=[1.0, 50, 3], y=[3.0, 90, 1], z=[4.0, 2, 70]), weights)


def test_a_percentage_holds_in_a_ranking_beside_a_category():
    rated = read("name,x,y,make / a,100,300,p / b,200,150,q", category="make", cost="none")
    assert ic.rank(rated, weights="x=60%").weights.values == pytest.approx([0.6, 0.4, 0])


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("name,x,y,z / Weight,70%,20%,10% / a,5,3,3 / b,2,5,4", [7, 2, 1]),
        ("name,x,y,z / Weight,70%,, / a,5,3,3 / b,2,5,4", [70, 15, 15]),
        ("name,x,y,z / a,5,3,3 / b,2,5,4 / Importance,3,2,1", [3, 2, 1]),
        ("name,x,y,z / a,5,3,3 / b,2,5,4 / Weights,3,2,1 / Total,7,8,7", [3, 2, 1]),
        ("name;x;y;z / w;0,5;0,3;0,2 / a;5;3;3 / b;2;5;4", [5, 3, 2]),
        ("name,x,y,sum / Weight,0.6,0.4, / a,5,3,4.2 / b,2,5,3.2", [6, 4]),
        ("name,x,y,sum / Weight,60,40,100 / a,5,3,4.2 / b,2,5,3.2", [6, 4]),
        ("name,x,y / a,good,bad / b,bad,good / Weight,very important,low", [0.9, 0.25 / 0.85]),
        ("name,x_mu,x_nu,y_mu,y_nu / a,.5,.2,.3,.3 / b,.6,.1,.2,.7 / Weight,.6,.2,.2,.6", [3, 1]),
    ],
)
def test_the_tables_own_weights_count_unless_others_are_given(text, shares):
    rated = read(text, cost="none")
    assert rated.items == ("a", "b")
    ranking, grouping = ic.rank(rated), ic.cluster(rated, 2, method="kmeans")
    for found in ic.weigh(rated), ranking.weights, grouping.weights:
        assert found.values == pytest.approx(np.array(shares) / sum(shares))
    assert ranking.weighting == grouping.weighting == "the table's own"
    assert np.ptp(ic.weigh(rated, "equal").values) == 0


def test_the_experts_rows_of_weights_are_merged_as_their_ratings_are():
    rows = {"Expert 1": ["Weight", 3, 1], "Expert 2": ["Weight", 0.25, 0.75]}
    items = [["name", "x", "y"], ["a", "good", "bad"], ["b", "bad", "good"]]
    book = workbook({title: [*items, row] for title, row in rows.items()})
    assert ic.weigh(read(book, expert_weights="3,1")).values == pytest.approx([0.625, 0.375])


@pytest.mark.parametrize("row", ["Weight,30,40,", "Weight,3,lots,1"])
def test_an_unclear_row_of_weights_stops_only_those_who_need_it(row):
    rated = read(f"name,x,y,z / {row} / a,5,3,3 / b,2,5,4")
    with pytest.raises(ic.InputError, match=r"row of weights.*--weights auto"):
        ic.weigh(rated)
    assert ic.weigh(rated, "auto").values == pytest.approx([1 / 3] * 3)


def test_the_total_in_a_row_of_weights_is_no_weight():
    sheet = read("name,a,b,Zed / Weight,40,60,100 / x,4,3,7 / y,2,5,3 / z,3,3,9")
    assert ic.weigh(sheet).values.tolist() == [0.4, 0.6, 0]
