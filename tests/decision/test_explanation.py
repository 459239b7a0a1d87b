"""The reasons given for a grouping, on tables whose reasons were planted."""

from itertools import permutations, product

import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from tests.tables import read


def grouping(c=2, options=None, **columns):
    return ic.cluster(ic.DecisionTable.from_frame(pl.DataFrame(columns)), c, **(options or {}))


def test_traits_name_the_criteria_that_differ_in_the_tables_units_and_words():
    result = grouping(
        options={"m": 1},
        name=list("abcdef"),
        mass=["1kg", "2kg", "3kg", "11kg", "12kg", "13kg"],
        comfort=["very good"] * 3 + ["bad"] * 3,
        noise=[4.0, 5, 6, 4, 5, 6],
        use=["Gaming"] * 3 + ["Office", "Office", "Travel"],
    )
    light = result.groups[0]
    assert {str(trait).lower() for trait in light.traits} == {
        "lower mass: 2 kg (1 kg to 3 kg), others 12 kg",
        "better comfort: very good, others bad",
    }
    assert result.table.items[light.typical] == "b"
    assert light.mostly == (("use", "Gaming", 1.0),)
    assert result.explanation.separation[2] == pytest.approx(0, abs=1e-12)
    assert result.explanation.separation.sum() == pytest.approx(1)


def test_an_item_between_groups_is_pulled_by_one_criterion_each_way():
    result = grouping(
        x=[0.0, 0.1, 0, 0.1, 10, 9.9, 10, 9.9, 0], y=[0.0, 0, 0.1, 0.1, 10, 10, 9.9, 9.9, 10]
    )
    (torn,) = result.explanation.borderline
    assert torn.row == 8
    assert dict(zip(torn.groups, torn.pulls, strict=True)) == {0: ("x",), 1: ("y",)}


def test_a_mostly_blank_item_is_not_the_most_typical():
    result = grouping(
        x=[0.0, 1.1, 2, 1, 20, 21], y=[0.0, 1.1, 2, None, 20, 21], z=[0.0, 1.1, 2, None, 20, 21]
    )
    assert result.groups[0].typical == 1


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ([47.611, 47.613, 47.641, 47.643], "lower x: 47.61 (47.611 to 47.613), others 47.64"),
        ([0.0, 0, 0, 0.3, 0.37, 0.41], "lower x: 0, others 0.36"),
        (["-$4", "-$6", "$20,000", "$22,000"], "lower x: -$5 (-$6 to -$4), others $21,000"),
        (["yes", "yes", "no", "no"], "x: yes, others no"),
        (["0.1/0.1", "0.1/0.1", "0.5/0.5"], "more doubt on x: (0.10, 0.10), others (0.50, 0.50)"),
    ],
)
def test_a_trait_shows_the_difference_and_no_rounding_error(cells, said):
    result = grouping(options={"m": 1}, name=list("abcdef"[: len(cells)]), x=cells)
    assert list(map(str, result.groups[0].traits)) == [said]


def test_a_category_is_described_by_the_level_that_stands_out():
    cells = {"x": [1.0, 2, 2, 3, 21, 22, 22, 23], "make": list("pppqqqqq")}
    table = ic.DecisionTable.from_frame(pl.DataFrame(cells), category="make")
    first = ic.cluster(table, 2, m=1, weights="2,1", scale="minmax").groups[0]
    assert "make: 75% p, others 0%" in map(str, first.traits)
    assert first.center["make"] == pytest.approx({"p": 0.75, "q": 0.25})


def test_separation_is_each_criterions_share_of_the_weighted_gap():
    # The centers lie 0.6 apart on x and 0.3 on y, and x weighs twice as much: 0.72 against 0.09.
    options = {"m": 1, "weights": "2,1", "scale": "none"}
    result = grouping(options=options, x=[0.1, 0.1, 0.7, 0.7], y=[0.2, 0.4, 0.5, 0.7])
    assert result.explanation.separation == pytest.approx([8 / 9, 1 / 9])


def test_a_yes_or_no_is_told_by_the_members_and_not_by_the_fuzzy_center():
    rows = "a,1,no,red / b,5,no,red / c,9,no,red / d,3,yes,blue / e,7,yes,blue / f,11,yes,blue"
    grouping = ic.cluster(read(f"name,x,wifi,color / {rows}", category="color"), 2, m=3)
    assert 0.005 < grouping.groups[0].center["wifi"] < 0.5
    said = set(map(str, grouping.groups[0].traits))
    assert said >= {"wifi: no, others yes", "color: 100% red, others 0%"}


def test_a_criterion_that_few_members_have_explains_little():
    rare = [0.0] + [None] * 98 + [1.0]
    found = grouping(x=[0.0, 1.0] * 25 + [10.0, 11.0] * 25, rare=rare)
    assert [trait.criterion for trait in found.groups[0].traits] == ["x"]
    assert found.explanation.separation[1] < 0.1


def test_twin_groups_are_told_apart():
    far = [0.0] * 8 + [10.0] * 4
    found = grouping(3, {"scale": "none"}, x=far, y=far, z=[0.0] * 8 + [2.0, 2.0, -2.0, -2.0])
    said = [[trait.brief for trait in group.traits[:2]] for group in found.groups[1:]]
    assert said == [["higher x: 10", "higher z: 2"], ["higher x: 10", "lower z: -2"]]


def test_figures_are_the_members_own_and_not_the_fuzzy_center():
    found = grouping(power=[99.0, 99, 20, 24, 31, 45], load=[3000.0, 2000, 700, 610, 350, 340])
    vans, rest = found.to_dict()["groups"]
    assert vans["center"]["power"] < 99
    assert vans["summary"]["power"] == {"mean": 99, "median": 99, "min": 99, "max": 99}
    assert rest["summary"]["power"] == {"mean": 30, "median": 27.5, "min": 20, "max": 45}
    assert "higher power: 99, others 30" in map(str, found.groups[0].traits)


def test_each_kind_has_a_summary():
    rows = "a,1,good,yes,p, / b,2,very good,no,q, / c,3,good,yes,p,"
    rows += " / d,90,bad,no,q,7 / e,91,bad,no,q,8"
    table = read(f"name,x,fit,wifi,make,rare / {rows}", category="make")
    summary = ic.cluster(table, 2, weights="x=90%").to_dict()["groups"][0]["summary"]
    assert summary["fit"]["mean"] == pytest.approx([2.2 / 3, 0.5 / 3])
    assert (summary["fit"]["min"], summary["fit"]["max"]) == ([0.7, 0.2], [0.8, 0.1])
    assert summary["wifi"] == pytest.approx({"mean": 2 / 3, "median": 1, "min": 0, "max": 1})
    assert summary["make"]["mean"] == pytest.approx({"p": 2 / 3, "q": 1 / 3})
    assert set(summary["rare"].values()) == {None}


def test_a_skewed_group_is_told_by_its_median():
    found = grouping(x=[1.0] * 5 + [9.0] * 5, price=[10.0, 11, 12, 13, 90, 200, 210, 220, 230, 240])
    assert "lower price: median 12 (10 to 90), others 220" in map(str, found.groups[0].traits)


def test_a_middle_group_is_said_to_be_in_the_middle():
    income = [19.0, 20, 21, 49, 50, 51, 99, 100, 101]
    found = grouping(3, income=income, noise=[3.1, 3.2, 3.3] * 3, options={"weights": "9,1"})
    assert [str(group.traits[0]) for group in found.groups] == [
        "lower income: 20 (19 to 21), others 75",
        "middle income: 50 (49 to 51), others 20 to 100",
        "higher income: 100 (99 to 101), others 35",
    ]


def test_each_groups_reasons_tell_it_from_every_other():
    # The corners of a cube, whose first side is measured four times over.
    corners = np.repeat(list(product([0.0, 10.0], repeat=3)), 5, axis=0)
    cells = corners[:, [0, 0, 0, 0, 1, 2]] + np.random.default_rng(0).normal(0, 0.1, (40, 6))
    found = grouping(8, **dict(zip("pqrsyz", cells.T, strict=True)))
    for group, other in permutations(found.groups, 2):
        gaps = [
            abs(group.summary[t.criterion].mean - other.summary[t.criterion].mean)
            for t in group.traits
        ]
        assert max(gaps) > 9
