from pathlib import Path

import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from ifsclust.decision.short_names import short_names

CASES = Path(__file__).parent.parent / "cases" / "grouping"


def test_a_surveys_groups_are_labelled_by_its_statements():
    labels = [group.label for group in ic.cluster(ic.read_table(CASES / "survey.csv"), 3).groups]
    assert not any("agree" in label for label in labels)
    assert any("high price matters most to me" in label for label in labels)


@pytest.mark.parametrize(
    ("headers", "names"),
    [
        (
            ["Agree? [I like tea]", "Agree? [I like jam]", "Age (y)"],
            ["I like tea", "I like jam", "age"],
        ),
        (["Please rate: Taste", "Please rate: Smell"], ["Taste", "Smell"]),
        (["How happy are you with price?", "How happy are you with staff?"], ["price", "staff"]),
        (["Price (2024)", "Price (2025)"], ["Price 2024", "Price 2025"]),
        (["sepal length", "sepal width"], ["sepal length", "sepal width"]),
        (
            ["Good? [tea]", "Good? [jam]", "Dear? [tea]", "Dear? [ham]"],
            ["Good? tea", "jam", "Dear? tea", "ham"],
        ),
    ],
)
def test_names_keep_the_words_that_differ(headers, names):
    assert short_names([ic.Criterion(header, "number") for header in headers]) == names


def grouped(c, method="kmeans", **columns):
    return ic.cluster(ic.DecisionTable.from_frame(pl.DataFrame(columns)), c, method=method).groups


def test_two_middle_groups_are_told_apart_by_a_figure():
    groups = grouped(4, spend=np.repeat([10.0, 20, 30, 40], 4) + [-0.5, 0.5, -0.25, 0.25] * 4)
    assert [group.label for group in groups[1:3]] == ["mid spend: 20", "mid spend: 30"]


def test_nearly_all_the_items_are_not_labelled_by_contrast_with_a_few():
    sizes = np.repeat([10.0, 40], [95, 5]) + np.random.default_rng(0).normal(size=100)
    assert [group.label for group in grouped(2, "auto", spend=sizes)] == [
        "most items",
        "high spend",
    ]


def test_a_trait_that_few_others_differ_on_shows_their_two_ends():
    noise = np.random.default_rng(0).normal(0, 0.01, (2, 105))
    a, b = np.repeat([[1.0, 9, 1], [4, 4.1, 8]], [50, 50, 5], axis=1) + noise * [[1], [30]]
    (trait,) = (each for each in grouped(3, a=a, b=b)[0].traits if each.criterion == "b")
    assert [round(float(end)) for end in trait.others.split(" to ")] == [4, 8]
