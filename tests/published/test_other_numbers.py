"""Interval-valued, q-rung and triangular numbers. Each test says how far its source goes."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from ifsclust import IVIFN, TFN, QRung


def frame(name):
    return pl.read_csv(Path(__file__).parent / "tables" / f"{name}.csv")


def near(printed, within=5.1e-5):
    return pytest.approx(np.ravel(printed), abs=within)


def flat(*values):
    return np.ravel([np.asarray(value) for value in values])


INVESTMENT = ic.IVIFMatrix.from_frame(
    frame("ivif_investment").rename(lambda x: x.replace("up", "high"))
)
YE = [0.35, 0.25, 0.4]
AIRLINES = ic.QRungMatrix.from_frame(frame("pythagorean_airlines"), q=2)
ZHANG_XU = [0.15, 0.25, 0.35, 0.25]


def test_interval_valued_operations_agree_with_a_run_of_axisfuzzy():
    x, y = IVIFN([0.4, 0.5], [0.3, 0.4]), IVIFN([0.6, 0.7], [0.2, 0.3])
    assert flat(x + y) == near([0.76, 0.85, 0.06, 0.12])
    assert flat(x * y) == near([0.24, 0.35, 0.44, 0.58])
    assert flat(0.5 * x) == near([0.2254, 0.2929, 0.5477, 0.6325])
    assert flat(x**2) == near([0.16, 0.25, 0.51, 0.64])
    assert flat(x.score, x.accuracy) == near([0.1, 0.8])


@pytest.mark.parametrize(
    ("q", "printed"),
    [
        (2, [0.68, 0.15, 0.24, 0.5635, 0.4472, 0.5477, 0.36, 0.4146, 0.27, 0.45]),
        (3, [0.6433, 0.15, 0.24, 0.5297, 0.4857, 0.5477, 0.36, 0.3763, 0.189, 0.243]),
    ],
)
def test_q_rung_operations_agree_with_a_run_of_axisfuzzy(q, printed):
    x, y = QRung(0.6, 0.3, q), QRung(0.4, 0.5, q)
    assert [*flat(x + y, x * y, 0.5 * x, x**2), x.score, x.accuracy] == near(printed)


def test_the_averages_of_ye_2009_as_recalled():
    arithmetic = ic.ifwa(INVESTMENT, YE)
    assert flat(arithmetic) == near(
        [
            [0.2944, 0.4590, 0.3325, 0.4704],
            [0.5296, 0.7000, 0.1516, 0.2551],
            [0.4375, 0.6000, 0.1933, 0.3565],
            [0.5476, 0.6565, 0.1000, 0.2213],
        ]
    )
    assert flat(ic.ifwg(INVESTMENT, YE)) == near(
        [
            [0.2297, 0.4266, 0.3674, 0.4898],
            [0.5102, 0.7000, 0.1614, 0.2616],
            [0.4181, 0.6000, 0.2260, 0.3618],
            [0.4799, 0.5864, 0.1000, 0.2263],
        ]
    )
    accuracy = arithmetic.mu.sum(axis=1) - 1 + arithmetic.nu.mean(axis=1)
    assert accuracy == near([0.1548, 0.4329, 0.3124, 0.3648])
    assert arithmetic.score == near([-0.0248, 0.4115, 0.2438, 0.4414])


def test_interval_valued_measures_agree_with_a_separate_calculation():
    a, b = INVESTMENT.row("A1"), INVESTMENT.row("A2")
    apart = [ic.distance(a, b, name, weights=YE) for name in ("euclidean", "hamming")]
    assert apart == near([0.2734, 0.2675])
    x, y = IVIFN([0.4, 0.5], [0.3, 0.4]), IVIFN([0.6, 0.7], [0.2, 0.3])
    assert [ic.distance(x, y)] == near(0.1732)
    wei_wang_zhang = ic.entropy_weights(INVESTMENT, "szmidt-kacprzyk")
    assert wei_wang_zhang.entropies == near([0.6133, 0.5777, 0.6048])
    assert wei_wang_zhang.values == near([0.3211, 0.3507, 0.3282])


def test_two_interval_valued_topsis_agree_with_a_separate_calculation():
    rows = [INVESTMENT.row(name) for name in INVESTMENT.rows]
    best, worst = rows[0] | rows[1] | rows[2] | rows[3], rows[0] & rows[1] & rows[2] & rows[3]
    to_best, to_worst = (
        np.array([ic.distance(row, end, weights=YE) for row in rows]) for end in (best, worst)
    )
    assert to_worst / (to_best + to_worst) == near([0.1519, 0.7755, 0.5517, 0.6498])

    bai = (INVESTMENT.mu * (1 + INVESTMENT.pi[..., ::-1])).mean(axis=2)
    to_best, to_worst = np.linalg.norm([YE * (1 - bai), YE * bai], axis=2)
    assert to_worst / (to_best + to_worst) == near([0.4130, 0.6983, 0.6026, 0.6532])


def test_the_pythagorean_topsis_of_zhang_and_xu_2014_as_quoted_by_pfs_mcdm():
    columns = [[AIRLINES[i, j] for i in range(4)] for j in AIRLINES.columns]
    ends = (ic.QRungSet(map(end, columns), 2, AIRLINES.columns) for end in (max, min))
    to_best, to_worst = (
        np.array([ic.distance(AIRLINES[i, :], end, "hamming", weights=ZHANG_XU) for i in range(4)])
        for end in ends
    )
    assert to_best == near([0.3505, 0.1750, 0.2035, 0.2005])
    assert to_worst == near([0.1650, 0.3955, 0.3595, 0.3155])
    closeness = to_worst / to_worst.max() - to_best / to_best.min()
    assert closeness == near([-1.5857, 0, -0.2539, -0.3480])
    assert ic.ifmean(AIRLINES, ZHANG_XU).score == near([0.1007, 0.4059, 0.3364, 0.4033])


def test_three_scores_and_the_order_of_liu_and_wang_2018_as_recalled():
    companies = ic.QRungMatrix.from_frame(frame("qrung_companies"), q=3)
    average = ic.ifwa(companies, [0.2, 0.1, 0.3, 0.15, 0.15, 0.1])
    assert average.score[[0, 1, 3]] == near([0.3015, 0.1184, 0.1791])
    assert average.ranks().tolist() == [1, 4, 3, 2, 5]


def test_two_figures_and_the_order_of_chen_2000_as_quoted_by_pyfdm():
    ratings = ic.TFNMatrix.from_frame(frame("tfn_chen2000"))
    weights = [(0.7, 0.9, 1), (0.9, 1, 1), (0.77, 0.93, 1), (0.9, 1, 1), (0.43, 0.63, 0.83)]
    weighted = ratings / ratings.high.max(axis=0) * ic.TFNSet(weights)
    to_best, to_worst = (
        np.array([sum(ic.distance(weighted[i, j], end) for j in range(5)) for i in range(3)])
        for end in (TFN(1, 1, 1), TFN(0, 0, 0))
    )
    closeness = to_worst / (to_best + to_worst)
    assert closeness[1:] == near([0.77, 0.71], 0.005)
    assert closeness.argmin() == 0
