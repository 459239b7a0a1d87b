"""The weighted-sum example of Triantaphyllou and Sanchez (1997), and two rank correlations.

The example is quoted from memory; its shifts were worked out again by hand from the paper's
formula. The correlations are those that pyifdm's tests quote.
"""

import numpy as np
import pytest

import ifsclust as ic
from ifsclust.ranking.comparison import weighted_spearman, ws
from tests.tables import read

ROWS = {
    "A1": "0.3088,0.2897,0.3867,0.1922",
    "A2": "0.2163,0.3458,0.1755,0.6288",
    "A3": "0.4509,0.2473,0.1194,0.0575",
    "A4": "0.024,0.1172,0.3184,0.1215",
}
WEIGHTS = np.array([0.3277, 0.3058, 0.2876, 0.0790])


def ranking(*names):
    text = " / ".join(["item,C1,C2,C3,C4", *(f"{name},{ROWS[name]}" for name in names)])
    ranges = {f"C{j}": (0, 1) for j in (1, 2, 3, 4)}
    return ic.rank(read(text, cost="none", range=ranges), weights=WEIGHTS)


def test_the_scores():
    assert ranking(*ROWS).scores == pytest.approx([0.3162, 0.2768, 0.2623, 0.1449], abs=2e-4)


@pytest.mark.parametrize(
    ("rival", "shifts"),
    [
        ("A2", [None, -0.7024, 0.1866, -0.0903]),
        ("A3", [-0.3794, None, 0.2017, None]),
        ("A4", [None] * 4),
    ],
)
def test_the_least_change_that_swaps_two_items(rival, shifts):
    for each, weight, shift in zip(ranking("A1", rival).sensitivity, WEIGHTS, shifts, strict=True):
        ends = {"from": 0, "to": 1, "below": None, "above": None}
        if shift is not None:
            end, side = ("from", "below") if shift > 0 else ("to", "above")
            ends |= {end: (weight - shift) / (1 - shift), side: rival}
        assert {key: each.to_dict()[key] for key in ends} == pytest.approx(ends, abs=2e-4)


def test_the_winner_changes_soonest_through_the_third_criterion():
    third = ranking(*ROWS).sensitivity[2]
    shift = (third.weight - third.low) / (1 - third.low)
    assert (shift / third.weight, third.below) == (pytest.approx(0.6488, abs=2e-4), "A2")


def test_rank_correlations():
    x = np.array([7, 11, 2, 1, 4, 9, 6, 3, 5, 10, 8, 12.0])
    y = np.array([7, 11, 3, 2, 4, 9, 6, 1, 5, 10, 8, 12.0])
    assert (weighted_spearman(x, y), ws(x, y)) == pytest.approx((0.964497, 0.901768), abs=1e-6)
