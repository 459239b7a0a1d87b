"""EDAS, WASPAS, ARAS, MAIRCA and VIKOR against figures from elsewhere.

The IF examples are those of Liang 2020, Mishra et al. 2019 and 2020, Ecer 2022 and Wang and Yu
2011, as pyifdm quotes them. The crisp figures are from pymcdm 1.4.0, on a synthetic table.
"""

from pathlib import Path

import polars as pl
import pytest

import ifsclust as ic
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
