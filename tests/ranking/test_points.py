"""The points ranking, against scores worked by hand."""

import json

import numpy as np
import pytest

import ifsclust as ic
from tests.flags import messages_name_flags  # noqa: F401
from tests.tables import read


def ranked(cases, name, **options):
    ranking = ic.rank(
        ic.read_table(cases / "ranking" / name, cost="none" * ("bid" not in name) or None),
        **options,
    )
    return ranking, [ranking.table.items[row] for row in ranking.order]


@pytest.mark.parametrize(
    ("name", "weights", "scores"),
    [
        ("dear_bid.csv", "Price=60%", {"Acme": 0.882, "Goldplate": 0.4564}),
        ("cheap_bid.csv", "20,20,60", {"Halfprice": 0.9, "Acme": 0.64}),
        ("scorecard_1to5.csv", "70,10,10,10", {"Acme": 0.82, "Borealis": 0.70}),
        ("weights_row.csv", None, {"Acme": 0.86, "Borealis": 0.58}),
    ],
)
def test_worked_scores(cases, name, weights, scores):
    ranking, order = ranked(cases, name, weights=weights)
    found = dict(zip(ranking.table.items, ranking.scores, strict=True))
    assert {item: found[item] for item in scores} == pytest.approx(scores)
    assert order[0] == next(iter(scores))


@pytest.mark.parametrize("method", ["points", "topsis", "mean", "vikor"])
def test_no_method_compresses_a_far_out_price(cases, method):
    assert ranked(cases, "dear_bid.csv", method=method, weights="Price=60%")[1][-1] == "Goldplate"
    assert ranked(cases, "cheap_bid.csv", method=method, weights="Price=60%")[1][0] == "Halfprice"


def test_a_yes_does_not_beat_three_better_ratings(cases):
    assert ranked(cases, "yesno.csv")[1] == ["Acme", "Cobalt", "Borealis", "Delta"]


def test_the_worst_item_does_not_change_the_winner(cases):
    ranking, order = ranked(cases, "rank_reversal.csv")
    assert order[0] == "Coda"
    assert ic.rank(ranking.table.take(range(4))).ranks.tolist() == ranking.ranks[:4].tolist()


def test_remarks_are_no_criterion(cases):
    ranking, order = ranked(cases, "comment.csv")
    assert order[0] == "Delta"
    assert [(c.name, c.reason) for c in ranking.table.ignored] == [("Comments", "it holds remarks")]


@pytest.mark.parametrize(
    ("header", "cells", "used"),
    [
        ("Buyer's notes", ["good", "poor", "fair"], False),
        ("Remarks (optional)", ["ok", "late twice", "excellent"], False),
        ("Comment", ["", "2", ""], False),
        ("Comments", ["12", "40", "7"], True),
    ],
)
def test_a_column_headed_as_remarks_counts_only_if_it_is_full_of_numbers(header, cells, used):
    rows = " / ".join(f"p{i},{10 + i},{cell}" for i, cell in enumerate(cells))
    assert len(read(f"name,x,{header} / {rows}").criteria) == 1 + used


@pytest.mark.parametrize(
    ("cells", "options", "benefit", "cost"),
    [
        (["0.6/0.2", "0.1/0.7"], {}, [0.7, 0.2], [0.3, 0.8]),
        (["yes", "no"], {}, [1, 0], [0, 1]),
        (["20", "80"], {}, [0.25, 1], [1, 0.25]),
        (["-10", "0", "30"], {}, [0, 0.25, 1], [1, 4 / 14, 4 / 44]),
        (["0", "4", "40"], {}, [0, 0.1, 1], [1, 0.5, 4 / 44]),
        (["1", "4", "40"], {}, [0.025, 0.1, 1], [1, 4 / 7, 4 / 43]),
        (["2", "5"], {"marks": "x=1..5"}, [0.4, 1], [0.8, 0.2]),
        (["2", "4"], {"amount": "x"}, [0.5, 1], [1, 0.5]),
        (["4/5", "2/5"], {}, [0.8, 0.4], [0.4, 0.8]),
        (["20", "80", "300"], {"range": "x=0..200"}, [0.1, 0.4, 1], [0.9, 0.6, 0]),
        (["-5", "5"], {"range": {"x": (-10, 10)}}, [0.25, 0.75], [0.75, 0.25]),
    ],
)
def test_the_value_of_each_kind_of_cell(cells, options, benefit, cost):
    table = read(
        "name,x / " + " / ".join(f"p{i},{cell}" for i, cell in enumerate(cells)), assume=True
    )
    assert ic.rank(table, cost="none", **options).scores == pytest.approx(benefit)
    assert ic.rank(table, cost="x", **options).scores == pytest.approx(cost)


@pytest.mark.parametrize(
    ("text", "values", "top"),
    [
        ("name,x,y / a,4,2 / b,3,3", [0.8, 0.4], 5),
        ("name,x,y / a,8,2 / b,9,7", [0.8, 0.2], 10),
        ("name,x,y,risk (cost) / a,8,6,2 / b,0,5,7", [0.8, 0.6, 0.8], 10),
        ("name,x,y / a,4.3,3.9 / b,4.6,4.1", [0.86, 0.78], 5),
        ("name,x,y,z / a,80,65,70 / b,90,75,40", [0.8, 0.65, 0.7], 100),
        ("name,x (1-7) / a,3 / b,6", [3 / 7], 7),
        ("name,x,y,lead days,price (cost) / a,4,2,2,300 / b,3,3,4,150", [0.8, 0.4, 0.5, 0.5], None),
        ("name,x,y,z / a,4,2,3 / b,3,3,9 / c,1,5,6", [0.8, 0.4, 1 / 3], None),
        ("name,x,y,price (cost) / a,4,2,3 / b,3,3,1", [0.8, 0.4, 1 / 3], None),
        ("name,x,y,flag / a,4,2,1 / b,3,3,0", [0.8, 0.4, 1], None),
        ("name,x,y / a,4 kg,2 / b,3 kg,3", [1, 2 / 3], None),
        ("name,x,y / a,30,40 / b,60,80", [0.3, 0.4], 100),
        ("name,x,y / a,30,20 / b,60,40", [0.5, 0.5], None),
        ("expert,name,x,y / 1,a,4,2 / 2,a,3,2 / 3,a,3,2 / 1,b,1,3", [2 / 3, 0.4], 5),
    ],
)
def test_the_likeliest_scale_of_numbers(text, values, top):
    table = read(text, assume=True)
    costs = [criterion.name for criterion in table.criteria if criterion.direction == "cost"]
    ranking = ic.rank(table, weights="equal", cost=costs or "none")
    assert ranking.points[0] * len(values) == pytest.approx(values)
    assert ranking.out_of == top


def test_random_scorecards_rank_as_their_weighted_sums():
    rng = np.random.default_rng(0)
    for _ in range(200):
        cells = rng.integers(1, 6, (rng.integers(3, 13), rng.integers(2, 8)))
        weights = rng.integers(1, 10, cells.shape[1])
        criteria = [ic.Criterion(f"x{j}", "number", "benefit") for j in range(len(weights))]
        table = ic.DecisionTable(map(str, range(len(cells))), criteria, list(cells.T))
        for given, sums in ((weights, cells @ weights), (None, cells.sum(axis=1))):
            expected = [1 + (sums > each).sum() for each in sums]
            assert ic.rank(table, weights=given).ranks.tolist() == expected


def test_the_command_shows_scores_on_their_scale_and_gives_the_points(run, cases):
    arguments = "rank", cases / "ranking" / "weights_row.csv", "--cost", "none"
    assert "4.3 of 5" in run(*arguments).stdout
    points = json.loads(run(*arguments, "--json").stdout)["points"]
    assert points[0] == pytest.approx(
        {"Quality": 0.7, "Delivery": 0.06, "Service": 0.06, "Price score": 0.04}
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"range": "x=5..1"}, "LOW below HIGH"),
        ({"range": "x"}, "COL=LOW..HIGH"),
        ({"range": "z=1..5"}, "no column 'z'"),
        ({"range": "fit=1..5"}, "holds no numbers"),
        ({"range": "x=1..5,x=0..9"}, "two scales"),
        ({"range": "x=1..5", "method": "topsis"}, "no effect on topsis"),
        ({"benefit": "x"}, "both --cost and --benefit"),
    ],
)
def test_bad_ranges_and_directions_are_refused(options, message):
    with pytest.raises(ic.InputError, match=message):
        ic.rank(read("name,x,fit / a,2,good / b,4,bad"), cost="x", **options)


PRICES = "name,Min.Price,Price,maxPrice,Price score,Power / "
PRICES += "a,9,10,12,5,50 / b,18,20,25,3,90 / c,27,30,33,1,140"


def test_a_column_named_like_a_cost_that_moves_with_it_is_asked_about():
    with pytest.raises(ic.InputError, match=r"^'Min.Price', 'maxPrice' are named like the cost"):
        ic.rank(read(PRICES, cost="Price"))
    twins = "Min.Price,maxPrice"
    for fix, costs in (
        ({"benefit": twins}, 1),
        ({"ignore": twins}, 1),
        ({"cost": ["Price", twins]}, 3),
    ):
        table = read(PRICES, **{"cost": "Price", **fix})
        assert [c.direction for c in table.criteria].count("cost") == costs


def test_benefit_alone_guesses_no_other_direction():
    with pytest.raises(ic.InputError, match=r"better on which of y\?"):
        ic.rank(read("name,x,y / a,20,4 / b,40,3", benefit="x"))
    assert ic.rank(read("name,x,y (cost) / a,20,4 / b,40,3", benefit="x")).ranks.tolist() == [2, 1]


def test_an_instruction_that_may_mean_its_opposite_is_followed_and_spelled_out():
    table = read("name,price,fit,size / a,excellent,good,20 / b,poor,fair,30", cost="price")
    assert "a good rating on 'price' counts against" in table.notes[-1]
    assert ic.rank(table, weights="price=0.5").warnings[0].startswith("price has 20% of the weight")
    assert ic.rank(table, weights="price=50%").warnings == ()


def test_the_text_gives_the_share_that_each_word_earns():
    # (1 + mu - nu) / 2 is 0.85 for <0.8, 0.1>, and 0.3 for <0.2, 0.6>.
    terms = {"sound": (0.8, 0.1), "shaky": (0.2, 0.6)}
    table = read("name,build,grip / a,sound,shaky / b,shaky,shaky", terms=terms)
    assert "sound 85%, shaky 30%" in ic.summary(ic.rank(table))


def test_high_marks_for_price_are_not_called_dear():
    table = read("name,Price / a,38 / b,35 / c,12 / d,11", marks="Price=0..40", cost="none")
    labels = [group.label for group in ic.cluster(table, 2).groups]
    assert labels == ["high price marks", "low price marks"]
