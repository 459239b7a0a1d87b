"""The reasons given for a grouping, on tables whose reasons were planted."""

import polars as pl
import pytest

import ifsclust as ic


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
        "lower mass: 2 kg, others 12 kg",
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
