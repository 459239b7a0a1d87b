"""Ranking methods and CRITIC weights against figures from elsewhere.

The IF examples are those of Liang 2020, Mishra et al. 2019 and 2020, Ecer 2022 and Wang and Yu
2011, as pyifdm quotes them. The crisp figures are from pymcdm 1.4.0, on a synthetic table.
"""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from ifsclust.ranking.methods import compromise_set
from tests.tables import read

FOLDER = Path(__file__).parent / "rankings"
PHONES = (
    "item,price,storage,camera,looks / A,250,16,12,5 / B,200,16,8,3 / C,300,32,16,4 / "
    "D,275,32,8,4 / E,225,16,16,2"
)


def ranked(method, costs=True):
    given = pl.read_csv(FOLDER / "weights.csv").filter(example=method)
    cost = given.filter(direction="cost")["criterion"].to_list() * costs or "none"
    weights = given["weight"].to_list()
    if method == "edas":
        # A1 on C4 sums to 1.00013 as quoted, which is taken for a slip.
        text = (FOLDER / "edas.csv").read_text().replace("0.43743", "0.4373")
        return ic.rank(read(text), method, weights=weights, cost=cost)
    return ic.rank(ic.read_table(FOLDER / f"{method}.csv"), method, weights=weights, cost=cost)


@pytest.mark.parametrize(
    ("method", "costs", "column", "expected"),
    [
        ("edas", True, "score", [0.003, 0.881, 0.348, 0.251, 0.363]),
        ("waspas", False, "score", [0.5507, 0.4720, 0.2984, 0.3946, 0.3407]),
        ("mairca", True, "gap", [0.095, 0.078, 0.078, 0.126, 0.103]),
        ("aras", True, "score", [0.9438, 0.9550, 0.9514, 0.9623, 0.9377]),
    ],
)
def test_if_cells(method, costs, column, expected):
    assert ranked(method, costs).working[column] == pytest.approx(expected, abs=1e-3)


def test_vikor_on_if_cells():
    # The paper's distance is Hamming's and ours Euclid's, which moves Q by under 0.003.
    expected = [0.2671, 0.8972, 0, 0.5726]
    assert ranked("vikor", False).working["Q"] == pytest.approx(expected, abs=3e-3)


@pytest.mark.parametrize(
    ("method", "options", "column", "expected"),
    [
        ("edas", {}, "score", [0.442129, 0.168966, 0.805298, 0.469712, 0.401526]),
        ("waspas", {}, "score", [0.733126, 0.672475, 0.846234, 0.738495, 0.724712]),
        ("aras", {}, "score", [0.739059, 0.679774, 0.859413, 0.753799, 0.737693]),
        ("mairca", {}, "gap", [0.11, 0.12, 0.08, 0.1125, 0.0975]),
        ("vikor", {"v": 0.8}, "Q", [0.6, 0.8, 0.2, 0.675, 0.35]),
    ],
)
def test_numbers(method, options, column, expected):
    table = read(PHONES, cost="price")
    ranking = ic.rank(table, method, weights=[0.35, 0.25, 0.25, 0.15], **options)
    assert ranking.working[column] == pytest.approx(expected, abs=1e-6)


def numbers(rows, costs=()):
    columns = list(np.array(rows, float).T)
    criteria = [
        ic.Criterion(f"x{j}", "number", "cost" if j in costs else "benefit")
        for j in range(len(columns))
    ]
    return ic.DecisionTable("ABCDEFGH"[: len(rows)], criteria, columns)


def test_critic_on_eight_firms():
    # Diakoulaki, Mavrotas and Papayannakis 1995, as the tests of scikit-criteria quote them.
    columns = [
        [61, 20.7, 16.3, 9, 5.4, 4, -6.1, -34.6],
        [1.08, 0.26, 1.98, 3.29, 2.77, 4.12, 3.52, 3.31],
        [4.33, 4.34, 2.53, 1.65, 2.33, 1.21, 2.10, 0.98],
    ]
    weights = ic.weigh(numbers(np.transpose(columns)), "critic")
    assert weights.values == pytest.approx([0.2022, 0.4809, 0.3169], abs=5e-5)


def test_critic_with_a_cost_and_negative_values():
    # From the tests of JMcDM.
    rows = [
        [12.9918, 0.7264, -1.1009, 1.598139592],
        [4.1201, 5.8824, 3.4483, 1.021563567],
        [4.1039, 0, -0.5076, 0.984469444],
    ]
    weights = ic.rank(numbers(rows, costs=[2]), weights="critic", assume=True).weights
    assert weights.values == pytest.approx([0.1688, 0.4184, 0.2491, 0.1636], abs=5e-5)


def test_topsis_of_tzeng_and_huang():
    # Multiple Attribute Decision Making, 2011, as the tests of scikit-criteria quote it.
    table, weights = numbers([[5, 8, 4], [7, 6, 8], [8, 8, 6], [7, 4, 6]]), [0.3, 0.4, 0.3]
    ranking = ic.rank(table, "topsis", weights=weights)
    assert ranking.scores == pytest.approx([0.5037, 0.6581, 0.7482, 0.3340], abs=5e-5)
    to_ideal = pytest.approx([0.1175, 0.0635, 0.0487, 0.1307], abs=5e-5)
    assert ranking.working["d+"] == to_ideal
    assert np.linalg.norm(np.vstack(ranking.gaps).T * weights, axis=1) == to_ideal


def test_topsis_of_hodgetts_cars():
    # From the tests of the R package MCDA 0.1.0.
    rows = [[5490, 51.4, 8.5, 285], [6500, 70.6, 7, 288], [6489, 54.3, 7.5, 290]]
    ranking = ic.rank(numbers(rows, costs=[0]), "topsis", weights=[0.35, 0.25, 0.25, 0.15])
    assert ranking.scores == pytest.approx([0.4817, 0.5182, 0.1780], abs=1e-4)


MOUNTAINS = numbers([[1, 3000], [2, 3750], [5, 4500]], costs=[0])


def test_topsis_of_opricovic_and_tzeng():
    # European Journal of Operational Research 156, 2004, as public test suites quote it.
    ranking = ic.rank(MOUNTAINS, "topsis", weights="equal")
    assert ranking.scores == pytest.approx([0.762, 0.722, 0.238], abs=5e-4)


@pytest.mark.parametrize(
    ("table", "weights", "expected"),
    [
        # Q is 1, 0, 1, and a lead of 1/2 is enough.
        (MOUNTAINS, [1, 1], "B"),
        # Q is 0.1, 0, 1: A is within 1/2 of B.
        (numbers([[9], [10], [0]]), [1], "BA"),
    ],
)
def test_vikors_compromise_set_by_hand(table, weights, expected):
    ranking = ic.rank(table, "vikor", weights=weights)
    assert ranking.compromise == tuple(expected) == tuple(ranking.to_dict()["compromise"])
    assert any("compromise set" in each for each in ranking.warnings) == (len(expected) > 1)


def test_a_clear_leader_that_is_best_on_neither_s_nor_r_is_joined_by_the_second():
    s, r = np.array([[0.1, 0, 1, 1, 1], [0.1, 0.8, 0, 1, 0.9]])
    proposed = compromise_set({"S": s, "R": r, "Q": (s + r) / 2})
    assert proposed.tolist() == [True, True, False, False, False]


@pytest.mark.parametrize("lam", [0, 0.3, 1])
def test_waspas_mixes_the_sum_and_the_product_by_lambda(lam):
    # The values are (1, 1/4) and (1/4, 1): the sum is 5/8 and the product 1/2.
    ranking = ic.rank(numbers([[40, 10], [10, 40]]), "waspas", weights="equal", lam=lam)
    assert ranking.scores == pytest.approx([lam * 5 / 8 + (1 - lam) / 2] * 2)
