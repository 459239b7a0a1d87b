"""Rankings against figures worked by hand, and on the tables that other tools get wrong."""

import io

import numpy as np
import pytest

import ifsclust as ic
from tests.flags import messages_name_flags  # noqa: F401

every_method = pytest.mark.parametrize(
    "method", ["points", "topsis", "mean", "vikor", "topsis-boran"]
)


def table(*lines, **options):
    return ic.read_table(io.BytesIO("\n".join(lines).encode()), **options)


def said(ranking, start):
    return [warning for warning in ranking.warnings if warning.startswith(start)]


def test_the_three_formulas_by_hand():
    # Shortfalls: in (mu, nu) 0, (.2, .1), (.6, .5); in price, over 100: .5, .25, 0.
    rated = table("name,fit,price (cost)", "a,0.8/0.1,100", "b,0.6/0.2,75", "c,0.2/0.6,50")
    to_best = np.sqrt([0.25 * 0.25, 0.75 * 0.025 + 0.25 * 0.0625, 0.75 * 0.305])
    to_worst = np.sqrt([0.75 * 0.305, 0.75 * 0.16 + 0.25 * 0.0625, 0.25 * 0.25])
    regret = 0.75 * np.sqrt(0.05 / 0.61)
    expected = {
        "topsis": to_worst / (to_best + to_worst),
        "mean": 0.75 * np.array([0.7, 0.4, -0.4]) + 0.25 * np.array([0, 0.5, 1]),
        # S is .25, regret + .125, .75 and R is .25, regret, .75.
        "vikor": [1 - (0.25 - regret) / (0.75 - regret) / 2, 1 - (regret - 0.125) / 0.5 / 2, 0],
    }
    for method, scores in expected.items():
        assert ic.rank(rated, method, weights="3,1").scores == pytest.approx(scores)


@pytest.mark.parametrize("method", ["points", "topsis", "mean"])
def test_one_percent_in_price_does_not_beat_three_better_ratings(method):
    rated = table(
        "name,x,y,z,price (cost)",
        "a" + ",very good" * 3 + ",101",
        "b" + ",medium good" * 3 + ",100",
    )
    assert ic.rank(rated, method).ranks.tolist() == [1, 2]


@every_method
def test_two_experts_prevail_over_one_who_is_certain(method):
    lines = ["1,a,1/0", "2,a,0.1/0.8", "3,a,0.1/0.8", *(f"{e},b,0.5/0.4" for e in "123")]
    assert ic.rank(table("expert,name,x", *lines), method).ranks.tolist() == [2, 1]
    assert ic.rank(table("expert,name,x", *lines, merge="ifwa"), method).ranks.tolist() == [1, 2]


@every_method
@pytest.mark.parametrize("weights", ["auto", "entropy", "shannon", "equal", "critic"])
def test_constant_columns_change_nothing(method, weights):
    rows = ["a,1,good", "b,5,bad", "c,4,very good"]
    plain = table("name,x,y", *rows, cost="none")
    padded = table("name,x,y,flat,zero,same", *(f"{row},7,0,fair" for row in rows), cost="none")
    ranking = ic.rank(padded, method, weights=weights)
    assert ranking.scores == pytest.approx(ic.rank(plain, method, weights=weights).scores)
    assert said(ranking, "Weight 0")[0].endswith("flat, zero, same.")


@every_method
@pytest.mark.parametrize("count", [1, 3])
def test_one_item_or_equal_items_come_first(method, count):
    ranking = ic.rank(table("name,x,y", *["a,good,3"] * count, cost="y"), method)
    assert ranking.ranks.tolist() == [1] * count
    assert np.isfinite(ranking.scores).all()


@pytest.mark.parametrize("column", [["3", "5"], ["yes", "no"], ["high", "low"]])
def test_no_direction_is_guessed(column):
    rated = table("name,fit,x", f"a,good,{column[0]}", f"b,bad,{column[1]}")
    with pytest.raises(ic.InputError, match=r"better on which of x\? .*--cost"):
        ic.rank(rated)
    assert ic.cluster(rated, 2).ranking is None
    assert ic.rank(rated, weights="fit=1,x=0").ranks.tolist() == [1, 2]
    costly, welcome = (ic.rank(rated, weights="0,1", cost=cost).ranks for cost in ("x", "none"))
    assert costly.tolist() == welcome[::-1].tolist() != welcome.tolist()


def test_a_category_is_not_ranked_on():
    lines = "name,fit,make", "a,good,p", "b,good,q", "c,bad,q"
    ranking = ic.rank(table(*lines, category="make"))
    assert (ranking.ranks.tolist(), ranking.weights.values.tolist()) == ([1, 1, 3], [1, 0])
    assert said(ranking, "Not ranked on")[0].endswith("make.")
    with pytest.raises(ic.InputError, match="only categories"):
        ic.rank(table(*lines, category="make", ignore="fit"))


def test_each_methods_winner_is_kept():
    # The sums favor the largest total, 20; the others an item with no weak spot.
    lines = "name,x,y,z", "lopsided,10,10,0", "even,6.5,6.5,6.5", "other,0,0,10"
    ranking = ic.rank(table(*lines, cost="none"), weights="equal")
    assert ranking.winners == {
        "points": ("lopsided",),
        "topsis": ("even",),
        "mean": ("lopsided",),
        "vikor": ("even",),
    }


def test_boran_takes_importance_words_as_if_numbers():
    rated = table("name,x,y", "a,good,bad", "b,fair,very good", "c,bad,fair")
    words, pairs, shares = (
        ic.rank(rated, "topsis-boran", weights=weights).scores
        for weights in ("important,medium", [(0.75, 0.2), (0.5, 0.45)], [0.75 / 0.95, 0.5 / 0.95])
    )
    assert words.tolist() == pairs.tolist() != pytest.approx(shares)
    with pytest.raises(ic.InputError, match="from 0 to 1"):
        ic.rank(rated, "topsis-boran", weights="important,3")


LADDER = ["very good", "good", "medium good", "fair", "medium bad", "bad"]


@every_method
@pytest.mark.parametrize("row", range(len(LADDER)))
def test_a_blank_neither_sinks_nor_lifts_an_item(method, row):
    lines = [f"p{i},{word},{word},{word * (i != row)}" for i, word in enumerate(LADDER)]
    assert ic.rank(table("name,x,y,z", *lines), method, blanks="estimate").ranks.tolist() == [
        1,
        2,
        3,
        4,
        5,
        6,
    ]


@pytest.mark.parametrize(("y", "estimate"), [([2, 4, 9], 6.75), ([9, 4, 2], 5)])
def test_a_blank_follows_a_rising_line_or_else_is_the_mean(y, estimate):
    # Through (1, 2), (2, 4), (3, 9) the least-squares line is 5 + 3.5 (x - 2).
    lines = ["name,x,y (kg)", *(f"p{x},{x},{value}" for x, value in enumerate(y, start=1))]
    blank, filled = (
        ic.rank(table(*lines, f"q,2.5,{cell}", cost="none"), weights="equal", assume=True)
        for cell in ("", estimate)
    )
    assert blank.scores == pytest.approx(filled.scores)
    assert said(blank, "Ranked with blanks")[0].endswith(": q.")


@every_method
def test_an_empty_row_has_no_rank_and_moves_no_other(method):
    lines = "name,x,y", "a,good,bad", "b,bad,good", "c,very good,very bad"
    ranking = ic.rank(table(*lines, "d,?,?"), method)
    assert ranking.scores[:3] == pytest.approx(ic.rank(table(*lines), method).scores)
    assert ranking.to_frame().row(3) == ("d", None, None)
    assert ranking.order.size == 3


def test_a_winner_that_rests_on_blanks_is_named():
    ranking = ic.rank(
        table("name,x,y,z", "a,excellent,,", "b,fair,fair,fair", "c,bad,bad,bad"), blanks="estimate"
    )
    assert said(ranking, "Ranked on little")[0].endswith(": a.")
    assert said(ranking, "The first place rests")[0].endswith(": a.")


def test_a_long_table_with_blanks_is_ranked_alike_in_every_block():
    rng = np.random.default_rng(0)
    cells = rng.random((100, 1)) + rng.random((100, 3))
    cells[rng.random(cells.shape) < 0.1] = np.nan
    criteria = [ic.Criterion(name, "number", "benefit") for name in "xyz"]
    short = ic.DecisionTable(map(str, range(100)), criteria, list(cells.T))
    long = ic.rank(short.take(np.tile(np.arange(100), 400)))
    assert long.scores == pytest.approx(np.tile(ic.rank(short).scores, 400), nan_ok=True)


def test_groups_rank_by_their_members_mean_score():
    lines = "name,x", "a,10", "b,12", "c,50", "d,54", "e,100", "f,96", "g,?"
    grouping = ic.cluster(table(*lines, cost="x"), 3)
    standing = grouping.group_ranking
    assert standing.scores == pytest.approx([5 / 10 + 5 / 12, 5 / 50 + 5 / 54, 5 / 100 + 5 / 96])
    assert (standing.order, standing.best) == ([0, 1, 2], (0, 2, 5))


def test_groups_whose_means_cannot_be_told_apart_are_level():
    # Mirror images but for a hair, and a third group that is poor on both.
    rows = [(90 + i, 20 + i) for i in range(5)] + [(20.5 + i, 90 + i) for i in range(5)]
    rows += [(20 + i, 20 + i) for i in range(5)]
    lines = [f"p{i},{x},{y}" for i, (x, y) in enumerate(rows)]
    grouping = ic.cluster(table("name,x,y", *lines, cost="none"), 3)
    assert grouping.group_ranking.ranks.tolist() == [1, 1, 3]
    assert [group["level_with"] for group in grouping.to_dict()["groups"]] == [["G2"], ["G1"], []]
    assert "(level with G2)" in ic.summary(grouping)


def test_a_groupings_ranking_names_its_weights():
    grouping = ic.cluster(table("name,x", "a,good", "b,bad", "c,fair"), 2)
    assert "points, auto weights" in ic.summary(grouping.ranking, explain=True)


def test_bad_arguments_say_what_to_pass():
    with pytest.raises(ic.InputError, match="read_table"):
        ic.rank("cars.csv")
    with pytest.raises(ic.InputError, match="Did you mean 'vikor'"):
        ic.rank(table("name,x", "a,good", "b,bad"), "vicor")


def test_aras_takes_the_cell_that_counts_most_as_best():
    # The cell of most mu is not the better one here.
    scores = ic.rank(table("name,x", "a,0.5/0.5", "b,0.4/0.0"), "aras").scores
    assert scores == pytest.approx([0.5 / 0.6, 1])


@pytest.mark.parametrize(("asked", "draws"), [(True, 500), (7, 7), (np.int64(1001), 1001)])
def test_stability_makes_as_many_draws_as_asked(asked, draws):
    calls = []

    def counted(matrix, weights):
        calls.append(weights)
        return matrix.mu @ weights

    ranking = ic.rank(table("name,x,y", "a,good,bad", "b,bad,good"), counted, stability=asked)
    # The method is called once for each resample, and once for each draw of the weights alone.
    assert (len(calls) - 1) / 2 == ranking.draws == draws
    assert ranking.wins.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "options",
    [
        {"stability": -1},
        {"stability": 2.5},
        {"stability": "no"},
        {"lam": 0.5},
        {"method": "waspas", "lam": 2},
    ],
)
def test_a_number_that_cannot_be_honored_is_refused(options):
    with pytest.raises(ic.InputError, match=list(options)[-1]):
        ic.rank(table("name,x", "a,good", "b,bad"), **options)
