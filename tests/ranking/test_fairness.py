"""Ties, slips, rarer scales and short names, on small synthetic tenders worked by hand."""

import numpy as np
import pytest
from click.testing import CliRunner

import ifsclust as ic
from ifsclust.ranking.rank import RANKINGS
from ifsclust_cli.questions import ask
from tests.tables import read

# Everyone has 4 out of 5 for support, so a has 50 + 24 + 12, b 30 + 24 + 20 and c 20 + 24 + 8.
TIED = "name,fit,support,plan / Weight,50,30,20 / a,5,4,3 / b,3,4,5 / c,2,4,2"
UNWEIGHTED = TIED.replace("Weight,50,30,20 / ", "")


def doubt_of(table):
    with pytest.raises(ic.InputError) as raised:
        ic.rank(table)
    return raised.value.doubts[0]


@pytest.mark.parametrize(
    ("text", "weights"),
    [(TIED, None), (TIED, "fit=50%"), (UNWEIGHTED, "fit=50%,support=30%"), (UNWEIGHTED, "5,3,2")],
)
def test_a_tied_criterion_keeps_its_stated_weight(text, weights):
    table = read(text, cost="none")
    assert ic.weigh(table, weights).values == pytest.approx([0.5, 0.3, 0.2])
    assert ic.rank(table, weights=weights).scores == pytest.approx([0.86, 0.74, 0.52])


def test_a_tied_criterion_counts_in_a_requirement_and_after_an_exclusion():
    assert ic.rank(read(TIED, cost="none", require="score>=73%")).table.items == ("a", "b")
    table = read(TIED.replace("c,2,4", "c,2,1"), cost="none", exclude="c=late")
    assert ic.rank(table).scores == pytest.approx([0.86, 0.74])


@pytest.mark.parametrize("method", RANKINGS)
@pytest.mark.parametrize("cell", ["4", "0", "-2", "good", "yes"])
def test_every_method_takes_a_tied_criterion(method, cell):
    text = "name,fit,same,plan / Weight,50,30,20 / a,5,X,5 / b,3,X,4 / c,2,X,2".replace("X", cell)
    ranking = ic.rank(read(text, cost="none"), method)
    assert (ranking.ranks.tolist(), ranking.weights["same"]) == ([1, 2, 3], pytest.approx(0.3))


def test_a_tied_criterion_forms_no_groups_but_counts_in_their_ranking():
    grouping = ic.cluster(read(TIED + " / d,1,4,1", cost="none"), 2)
    assert grouping.weights.values == pytest.approx([5 / 7, 0, 2 / 7])
    assert grouping.ranking.scores == pytest.approx([0.86, 0.74, 0.52, 0.38])


def test_a_dropped_digit_is_asked_about_though_an_estimate_would_still_win():
    # At 1,230, a has 40 * 700 / 1230 + 54 = 76.8, and b has 40 + 48.
    text = "name,price,fit (0-10) / Weight,40,60 / a,123,9 / b,700,8 / c,720,5"
    doubt = doubt_of(read(text, cost="price"))
    assert "With 1230, b would win" in doubt.question
    assert [choice.winner for choice in doubt.choices] == ["a", "a", "b"]
    # At 730, it would win all the same.
    assert ic.rank(read(text.replace("123", "73"), cost="price")).ranks[0] == 1


@pytest.mark.parametrize(
    ("header", "scale"),
    [
        ("Note sur 20", "marks 1..20"),
        ("Punkte von 10", "marks 1..10"),
        ("Балл из 10", "marks 1..10"),
        ("Qualität (Schulnote 1-6)", "marks 1..6"),
        ("Note (1 bis 6)", "marks 1..6"),
        ("Code 20", "amount"),
    ],
)
def test_a_header_states_marks_in_several_languages(header, scale):
    table = read(f"name,{header},price / a,2,900 / b,4,700", cost="price")
    assert str(table.criteria[0].value_scale) == scale


@pytest.mark.parametrize("top", [20, 30, 50])
def test_marks_on_a_rarer_scale_are_tried_without_any_word(top):
    # As amounts, a has 0.5 + 0.39 against 0.375 + 0.5.
    # As marks, it has 0.425 + 0.39 against 0.319 + 0.5.
    marks = np.array([0.85, 0.6375]) * top
    text = f"name,x,price / a,{marks[0]:.2f},1000 / b,{marks[1]:.2f},780"
    doubt = doubt_of(read(text, cost="price"))
    assert [choice.winner for choice in doubt.choices] == ["a", "b"]
    assert doubt.choices[1].arguments == ["--marks", f"x=1..{top}"]


@pytest.mark.parametrize(
    ("header", "is_cost"),
    [
        *((x, True) for x in ("Precio", "Gesamtpreis", "Plazo", "报价", "交货期", "Supply risk")),
        *((x, True) for x in ("Bid (EUR)", "Lead time")),
        *((x, False) for x in ("On-time %", "Revenue ($)", "Price score", "Risk management")),
    ],
)
def test_the_likeliest_directions(header, is_cost):
    doubt = doubt_of(read(f"name,{header},size / a,71,300 / b,93,410 / c,85,350"))
    assert doubt.choices[0].keywords == {"cost": (header if is_cost else "none",)}


def test_costs_can_be_picked_at_a_terminal():
    doubt = doubt_of(read("name,p,q,r,s / a,71,300,12,5 / b,93,410,17,8 / c,85,350,11,9"))
    with CliRunner().isolation(input=f"{len(doubt.choices) + 1}\n1,9\nx\n1, 3\n"):
        added = ask(doubt, ["rank"], first=False)
    assert added == ["--cost", "p", "--cost", "r", "--benefit", "q", "--benefit", "s"]


def test_one_word_names_a_criterion_in_every_option():
    text = "name,Annual price,Build quality,Service quality / a,900,good,bad / b,700,fair,good"
    table = read(text, cost="price", require="price<1000")
    assert ic.weigh(table, "price>build>service").values * 18 == pytest.approx([11, 5, 2])
    with pytest.raises(ic.InputError, match="could be 'Build quality' or 'Service quality'"):
        ic.weigh(table, "quality=50%")


def test_how_safe_says_when_the_slightest_change_of_weight_decides(run):
    # The two draw level when x weighs 49.99%.
    text = "name,x (kg),y (kg)\na,1000,500.2\nb,500,1000\n"
    shown = run("rank", "-", "--cost", "none", "--weights", "1,1", stdin=text).stdout
    assert "weighs even slightly" in " ".join(shown.split())
