"""Synthetic scorecards, ballots and surveys, whose scores were added up by hand."""

import numpy as np
import pytest

import ifsclust as ic
from tests.tables import read


def scores(text, **options):
    ranking = ic.rank(read(text, cost="none", **options))
    return dict(zip(ranking.table.items, ranking.scores.tolist(), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "Category,Category weight,Criterion,Weight,a,b / Fit,80%,x,75%,5,3 / ,,y,25%,1,3"
        " / Terms,20%,z,100%,2,5",
        "Category,Category weight,Criterion,Weight,a,b / Fit,80,x,60,5,3 / Fit,80,y,20,1,3"
        " / Terms,20,z,20,2,5",
        "Category,Category weight,Criterion,Weight,a,b / ,80,x,3,5,3 / ,,y,1,1,3 / ,20,z,1,2,5",
        "Criterion,Weight,a,b / Fit,80%,, / x,75%,5,3 / y,25%,1,3 / Terms,20%,, / z,100%,2,5",
        "Criterion,Weight,a,b / Fit (80%),,, / x,75%,5,3 / y,25%,1,3 / Terms (20%),,, / z,100%,2,5",
        "Category,Criterion,Weight,a,b / Fit (80%),x,3,5,3 / Fit (80%),y,1,1,3"
        " / Terms (20%),z,1,2,5",
    ],
)
def test_a_categorys_weight_is_shared_by_its_criteria(text):
    assert scores(text) == pytest.approx({"a": 3.6 / 5, "b": 3.4 / 5})


@pytest.mark.parametrize(
    "text",
    [
        "Criterion,Max points,a,b / x,60,54,48 / y,30,25,24 / z,10,2,5 / Total,100,81,77",
        "name,x,y,z / Max points,60,30,10 / a,54,25,2 / b,48,24,5",
        "name,x,y,z,Total / Max points,60,30,10,100 / a,54,25,2,81 / b,48,24,5,77",
        "name,x (max 60),y (30 pts),z /10 / a,54,25,2 / b,48,24,5",
        "Criterion,a,b / x,54/60,48/60 / y,25/30,24/30 / z,2/10,5/10 / Total,81/100,77/100",
    ],
)
def test_points_count_out_of_their_maximum(text):
    assert scores(text) == pytest.approx({"a": 0.81, "b": 0.77})


@pytest.mark.parametrize(
    "text",
    [
        "Proposal,Ann,Bob,Cy / p,For,For,Against / q,Against,Against,For / r,For,Against,Abstain",
        "Proposal,Ann,Bob,Cy / p,Yes,Yes,No / q,No,No,Yes / r,Yes,No,Absent",
        "Member,p,q,r / Ann,Yes,No,Yes / Bob,Yes,No,No / Cy,No,Yes,Abstain",
    ],
)
def test_each_member_has_one_vote(text):
    assert scores(text) == pytest.approx({"p": 2 / 3, "q": 1 / 3, "r": 1 / 2})


def test_another_winner_than_a_plain_sum_gives_is_a_doubt():
    text = "name,Price,Fit,Total / a,5,3,8 / b,1,4,5 / c,3,3,6"
    assert ic.rank(read(text, cost="none")).warnings == ()
    with pytest.raises(ic.InputError, match=r"own 'Total' alone \(a wins\)"):
        ic.rank(read(text, cost="price"))


def test_another_winner_than_the_tables_own_is_warned_of():
    text = "Criterion,Weight,a,b,c / Price,50%,5,1,3 / Fit,50%,3,4,3 / Total,,4,2.5,3"
    assert ic.rank(read(text, cost="none")).warnings == ()
    assert "own total puts a first" in ic.rank(read(text, cost="price")).warnings[0]


def test_scales_that_make_no_whole_are_no_weights():
    assert read("name,stars /5,score /100 / a,4,70 / b,5,60").weights_rows == ()


def test_a_failed_must_have_is_not_passed_over():
    text = "Criterion,Weight,a,b,c / ISO,Mandatory,Fail,Pass,Pass / x,60%,5,4,3 / y,40%,4,4,3"
    assert scores(text) == pytest.approx({"b": 0.8, "c": 0.6})
    assert scores(text, ignore="ISO", require="ISO=Pass") == pytest.approx({"b": 0.8, "c": 0.6})


def test_a_grid_without_its_questions_is_asked_about():
    text = (
        "ID,Start time,Completion time,Email,Acme,Brin,Acme2,Brin2"
        " / 1,2026-03-01,2026-03-01,anonymous,5,3,4,2 / 2,2026-03-02,2026-03-02,anonymous,5,1,4,4"
    )
    with pytest.raises(ic.InputError, match="--layout grid"):
        read(text)
    assert scores(text, layout="grid") == pytest.approx({"Acme": 0.9, "Brin": 0.5})


def test_a_surveys_nines_and_weights_are_no_answers():
    rng = np.random.default_rng(0)
    answers = rng.choice([1, 2, 3, 4, 5, 9], (40, 3), p=[0.18] * 5 + [0.1])
    rows = (f"{rng.uniform(0.6, 2):.2f},{a},{b},{c}" for a, b, c in answers)
    text = " / ".join(["wgt,Q1,Q2,Q3", *rows])
    with pytest.raises(ic.InputError, match="--missing 9"):
        read(text)
    table = read(text, missing="9")
    assert ([each.name for each in table.criteria], len(table.item_weights)) == (
        ["Q1", "Q2", "Q3"],
        40,
    )
