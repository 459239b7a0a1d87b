"""What the user states of a table: scales, targets, lists of costs, exclusions and blanks."""

import json
from pathlib import Path

import numpy as np
import pytest

import ifsclust as ic
from ifsclust.ranking.rank import RANKINGS
from tests.flags import messages_name_flags  # noqa: F401
from tests.tables import read

RIVERS = "river,oxygen,pH / a,80,7.0 / b,80,9.1 / c,80,5.2 / d,70,7.1 / e,75,8"
WIDE = "name,a,b,c,d (benefit) / p,10,20,30,40 / q,15,12,35,45"


def directions(table):
    return "".join(criterion.direction[0] for criterion in table.criteria)


@pytest.mark.parametrize(
    "text", ["marks 1..5", "range -0.5..500", "target 6.5..7.5", "target 7", "amount"]
)
def test_a_scale_prints_as_it_is_typed(text):
    assert str(ic.ValueScale.parse(text)) == text


@pytest.mark.parametrize(
    "text",
    ["", "ratio", "marks 5..1", "marks -1..1", "range 5", "range 0..inf", "target nan", "amount 3"],
)
def test_what_is_no_scale_is_refused(text):
    with pytest.raises(ic.InputError):
        ic.ValueScale.parse(text)


def test_a_later_scale_replaces_an_earlier_one_in_the_options_too():
    table = ic.rank(read(WIDE, cost="none", range="a,b=0..50"), marks={"a": (0, 20)}).table
    assert [str(c.value_scale) for c in table.criteria[:2]] == ["marks 0..20", "range 0..50"]
    assert (table.options.marks, table.options.range) == (("a=0..20",), ("b=0..50",))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"cost": "all"}, "cccb"),
        ({"cost": "all", "benefit": "b"}, "cbcb"),
        ({"cost": "all", "target": "c=33"}, "cctb"),
        ({"cost": ["none", "b"]}, "bcbb"),
        ({"cost": "3..4"}, "bccb"),
        ({"cost": "a,4..5"}, "cbcc"),
        ({"cost": "a,b", "ignore": "b"}, "cbb"),
        ({"cost": "none", "ignore": "2..3"}, "bb"),
    ],
)
def test_lists_of_costs(options, expected):
    assert directions(read(WIDE, **options)) == expected


def test_a_column_may_be_named_like_a_range_or_all():
    text = "name,2..3,all,x / p,10,20,30 / q,15,12,35"
    assert [directions(read(text, cost=cost)) for cost in ("2..3", "all")] == ["cbb", "bcb"]


def test_a_later_benefit_overrules_an_earlier_cost():
    assert directions(read(WIDE, cost="a,b").with_costs(None, "a")) == "bcbb"


@pytest.mark.parametrize("method", RANKINGS)
def test_every_method_prefers_the_target(method):
    ranks = ic.rank(read(RIVERS, cost="none", target="pH=6.5..7.5"), method).ranks
    assert ranks[0] == 1 < ranks[2] < ranks[1]


def test_an_item_is_told_to_move_toward_the_target():
    table = read("river,oxygen,pH / a,79,7 / b,80,9 / c,80,5", cost="none", target="pH=7")
    grouping = ic.cluster(table, 2)
    for name, low, high in (("b", 7, 9), ("c", 5, 7)):
        ways = {way[0].criterion: way[0].value for way in ic.item(grouping, name).to_first}
        assert low <= ways["pH"] <= high


@pytest.mark.parametrize("blanks", ["estimate", "worst"])
def test_a_model_keeps_targets_and_costs_near_zero(tmp_path, blanks):
    text = "name,pH,defects / a,7,0 / b,9,4 / c,5,40 / d,,20"
    grouping = ic.cluster(read(text, cost="defects", target="pH=7", blanks=blanks), 2)
    ic.save_model(grouping, path := tmp_path / "model.json")
    assert ic.assign(path, read(text)).scores == pytest.approx(grouping.ranking.scores)


@pytest.mark.parametrize("method", ["points", "topsis", "vikor"])
def test_a_blank_counts_as_the_worst_in_its_column(method):
    text = "name,fit,price / a,good,{} / b,fair,200 / c,bad,300 / d,excellent,400"
    blank, filled = (
        ic.rank(read(text.format(cell), cost="price"), method, weights="equal", blanks="worst")
        for cell in ("", 400)
    )
    assert blank.scores == pytest.approx(filled.scores)


@pytest.mark.parametrize(
    ("exclude", "name", "reason"),
    [
        ("Ace, Ltd=late, by a day", "Ace, Ltd", "late, by a day"),
        ("E=mc=price=0", "E=mc", "price=0"),
        ("e=withdrew", "E", "withdrew"),
        ({"E=mc": "withdrew"}, "E=mc", "withdrew"),
        ("E=mc", "E=mc", "left out by name"),
    ],
)
def test_an_exclusion_keeps_its_reason(exclude, name, reason):
    table = read('name,x / "Ace, Ltd",10 / E=mc,20 / E,30 / Fox,40', exclude=exclude)
    assert [(each["item"], each["reason"]) for each in table.excluded.to_dicts()] == [
        (name, reason)
    ]
    assert name not in table.items


def test_an_excluded_item_sets_no_amount_but_still_shows_the_scale_of_the_marks():
    text = "name,fit,feel,price / a,4,5,200 / b,5,3,400 / c,9,8,100"
    ranking = ic.rank(read(text, cost="price", exclude="c=late"), weights="equal")
    assert 3 * ranking.points == pytest.approx(np.array([[0.4, 0.5, 1], [0.5, 0.3, 0.5]]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": "r=late"}, "no item 'r'"),
        ({"exclude": ["p=late", "q=late"]}, "No item"),
        ({"slip": "p:e"}, "no column 'e'"),
        ({"raters_of": "p"}, "needs experts"),
        ({"blanks": "zero"}, "estimate, worst"),
        ({"target": "a=low"}, "--target takes"),
        ({"marks": "a=1..5", "amount": "a"}, "two scales"),
    ],
)
def test_a_bad_instruction_is_refused(options, message):
    with pytest.raises(ic.InputError, match=message):
        read(WIDE, **options)


def test_a_model_of_release_0_2_keeps_its_formulas():
    """It holds marks, a range, least / x over a wide spread, and min-max on a cost with a zero."""
    models = Path(__file__).parents[1] / "io" / "models"
    scores = ic.assign(models / "v1-scales.json", models / "scales.csv").scores
    saved = json.loads((models / "v1-scales.json").read_text())["ranking"]["scores"]
    assert sorted(scores, reverse=True) == pytest.approx(saved)
