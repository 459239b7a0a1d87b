from pathlib import Path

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
