"""The five cars of Zhang, Xu and Chen 2007, as reused by Li and Yu 2018.

The groups are published. The cells are reconstructed, and the other figures were computed apart
from this library with a few lines of NumPy.
"""

import pytest

import ifsclust as ic

PUBLISHED = [["y1", "y2", "y3"], ["y4"], ["y5"]]


@pytest.fixture
def cars(examples):
    return ic.read_table(examples / "cars.csv")


def members(grouping):
    return [grouping.members(k) for k in range(grouping.c)]


@pytest.mark.parametrize("method", ["ifs-fcm", "li-yu"])
def test_the_published_groups(cars, method):
    assert members(ic.cluster(cars, 3, method=method)) == PUBLISHED


def test_the_default_weights_objective_and_memberships(cars):
    grouping = ic.cluster(cars, 3)
    weights = [0.146778, 0.165871, 0.177804, 0.200477, 0.159905, 0.149165]
    assert grouping.weights.values == pytest.approx(weights, abs=1e-6)
    assert grouping.partition.m == 2
    assert grouping.partition.objective == pytest.approx(0.0255706, abs=1e-7)
    assert grouping.memberships[0] == pytest.approx([0.5936, 0.2526, 0.1539], abs=1e-4)


def test_the_search_leaves_the_worse_optimum(cars):
    start = {"init": ["y2", "y4", "y1"], "m": 2}
    stuck = ic.cluster(cars, 3, search=False, accelerate=False, **start)
    assert members(stuck) == [["y2", "y3", "y5"], ["y4"], ["y1"]]
    assert stuck.partition.objective == pytest.approx(0.032891, abs=1e-6)
    assert sorted(members(ic.cluster(cars, 3, **start))) == PUBLISHED


def test_li_yu_clusters_the_multiplied_cells(cars):
    weights = ic.weigh(cars).values
    cells = [
        [float(w) * ic.IFN(*column[row]) for w, column in zip(weights, cars.columns, strict=True)]
        for row in range(5)
    ]
    plain = ic.fcm([[(cell.mu, cell.nu) for cell in row] for row in cells], 3, m=2)
    paper = ic.cluster(cars, 3, method="li-yu", tol=1e-15)
    assert paper.partition.objective == pytest.approx(plain.objective)
    assert paper.memberships == pytest.approx(plain.memberships, abs=1e-5)
