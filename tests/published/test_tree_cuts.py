"""The tree methods on published examples. The cars' ratings are reconstructed."""

import pytest

import ifsclust as ic
from tests.published.test_zhao_xu_liu_wang_2012 import PLANS, WEIGHTS


def numbered(tree, c):
    """The groups of two or more, by the items' numbers from 1."""
    return [[row + 1 for row in rows] for rows in tree.groups(c) if len(rows) > 1]


def test_five_cars_of_zhang_xu_and_chen_2007(examples):
    """The groups are published; the levels are computed."""
    cars, zhang = (
        ic.read_table(examples / "cars.csv"),
        {"method": "equivalence", "similarity": "zhang"},
    )
    part = ic.cluster(cars, 3, **zhang).partition
    assert part.labels.tolist() == [0, 0, 0, 1, 2]
    assert part.tree.counts.tolist() == [1, 3, 5]
    assert part.tree.levels == pytest.approx([0.7056, 0.7840, 1], abs=5e-5)
    with pytest.raises(ic.InputError, match="The counts that exist are 1, 3, 5"):
        ic.cluster(cars, 2, **zhang)


@pytest.mark.parametrize(
    ("level", "joined"),
    [
        (0.70, [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]]),
        (0.75, [[1, 6], [2, 3, 4, 5, 7, 8, 9, 10]]),
        (0.93, [[3, 7], [4, 9]]),
        (0.95, [[4, 9]]),
        (0.98, []),
    ],
)
def test_ten_cars_of_xu_and_wu_2010(examples, level, joined):
    cars, weights = ic.read_table(examples / "cars10.csv"), [0.15, 0.1, 0.3, 0.2, 0.15, 0.1]
    options = {"similarity": "association", "weights": weights, "level": level}
    part = ic.cluster(cars, method="equivalence", **options).partition
    assert numbered(part.tree, part.c) == joined


def test_six_plans_of_zhao_xu_liu_and_wang_2012():
    """The book prints 0.088 for the second height, but its inputs give 0.0935."""
    single = {"linkage": "single", "distance": "hamming", "weights": WEIGHTS}
    tree = ic.hierarchical(PLANS, 2, **single).tree
    assert tree.counts.tolist() == [1, 2, 4, 5, 6]
    assert tree.levels == pytest.approx([0.1115, 0.1, 0.0935, 0.0715, 0])
    assert [numbered(tree, c) for c in (5, 4, 2)] == [[[3, 6]], [[3, 4, 6]], [[2, 3, 4, 5, 6]]]
    assert ic.hierarchical(PLANS, height=0.1, **single).labels.tolist() == [0, 1, 1, 1, 1, 1]
