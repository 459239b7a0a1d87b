"""Weights from judgments, against published figures. Each source is named at its test."""

import numpy as np
import pytest
from scipy.special import expit, logit

from ifsclust import IFMatrix, distance
from ifsclust.judgments.best_worst import BestWorst
from ifsclust.judgments.committee import Judgments
from ifsclust.judgments.order import Order
from ifsclust.judgments.pairwise import Pairwise
from ifsclust.judgments.smaa import smaa


def triangle(names, cells, **whose):
    """From the upper triangle, by rows."""
    names = names.split()
    pairs = [(a, b) for at, a in enumerate(names) for b in names[at + 1 :]]
    return Pairwise(dict(zip(pairs, cells, strict=True)), **whose)


def places(figures, digits=4):
    return pytest.approx(figures, abs=0.51 * 10**-digits)


def test_saatys_drinks():
    """Saaty 2008, as AHPy 2.1 quotes it; the geometric mean is pyDecision 5.1.8's."""
    cells = [9, 5, 2, 1, 1, 1 / 2, 1 / 3, *[1 / 9] * 4, 1 / 3, 1 / 4, 1 / 3, 1 / 9]
    drinks = triangle(
        "coffee wine tea beer soda milk water", [*cells, 0.5, 1, 1 / 3, 2, 0.5, 1 / 3]
    )
    assert drinks.weights().values == places(
        [0.1775, 0.0191, 0.0418, 0.1164, 0.1896, 0.1288, 0.3268]
    )
    by_means = drinks.weights("geometric-mean").values
    assert by_means == places([0.1787, 0.0185, 0.0422, 0.1165, 0.1911, 0.1286, 0.3243])
    assert drinks.consistency().ratio == places(0.022, 3)
    assert drinks.consistency().acceptable


def test_a_matrix_that_is_too_inconsistent():
    """The tests of the R package MCDA 0.1.0."""
    judged = triangle("a b c d", [1 / 4, 4, 1 / 6, 4, 1 / 4, 1 / 5])
    assert judged.consistency().ratio == pytest.approx(0.164, abs=0.002)
    assert not judged.consistency().acceptable
    assert judged.weights().values == places([0.1159, 0.2469, 0.0600, 0.5773])


def test_three_respondents():
    """The first three of city200 in the R package ahpsurvey 0.4.1."""
    answers = {
        "1": [1 / 2, 2, 1 / 2, 6, 4, 4, 8, 1 / 4, 3, 8],
        "2": [1 / 2, 4, 1, 4, 4, 2, 8, 1 / 4, 3, 7],
        "3": [1 / 4, 2, 1, 3, 7, 3, 5, 1 / 4, 3, 6],
    }
    parts = [triangle("a b c d e", cells, member=member) for member, cells in answers.items()]
    own = Judgments(parts).by_member
    assert own["1"].values == places([0.1709, 0.4587, 0.0855, 0.2508, 0.0341])
    assert own["2"].values == places([0.2291, 0.3936, 0.0829, 0.2532, 0.0412])
    assert own["3"].values == places([0.1540, 0.4922, 0.0824, 0.2214, 0.0500])
    assert [part.consistency().ratio for part in parts] == places([0.0613, 0.0296, 0.0633])
    # These two were worked out apart from this code.
    assert Judgments(parts).weights().values == places([0.1825, 0.4473, 0.0846, 0.2440, 0.0416])
    by_means = Judgments(parts, "geometric-mean").weights().values
    assert by_means == places([0.1878, 0.4425, 0.0847, 0.2437, 0.0412])


def test_one_gap():
    """Bozóki, Fülöp and Rónyai 2010, as AHPy 2.1 quotes it."""
    judged = triangle("a b c d", [1, 5, 2, 3, 4, None])
    assert judged.completed()[2, 3] == places(0.7303)
    assert judged.weights().values == places([0.3738, 0.3920, 0.0985, 0.1357])
    # The source divides by Donegan and Dodd's random index.
    assert judged.consistency().ratio * 0.89 / 0.8286 == places(0.0372)
    assert judged.weights("geometric-mean").values == places([0.3742, 0.3916, 0.0988, 0.1353])


def test_twelve_gaps():
    """The same source."""
    known = dict(ab=5, ac=3, ad=7, ae=6, af=6, ag=1 / 3, ah=1 / 4, bd=5, bf=3, bh=1 / 7, ce=3)  # noqa: C408
    known |= {"cg": 6, "df": 1 / 4, "dh": 1 / 8, "eg": 1 / 5, "fh": 1 / 6}
    judged = Pairwise({tuple(pair): ratio for pair, ratio in known.items()}, list("abcdefgh"))
    filled = judged.completed()[np.triu(np.isnan(judged.ratios))]
    printed = [
        0.33,
        1.7197,
        0.4664,
        9.9205,
        4.8525,
        0.5696,
        0.5253,
        0.1424,
        0.9312,
        0.1093,
        0.2912,
        0.4031,
    ]
    assert filled == pytest.approx(printed, abs=0.0002)
    by_means = judged.weights("geometric-mean").values
    assert by_means == places([0.1770, 0.0676, 0.1770, 0.0197, 0.0367, 0.0415, 0.1422, 0.3385])


@pytest.mark.parametrize(
    ("best", "worst", "weights", "xi", "ratio"),
    [
        # Rezaei 2016, twice; Liang, Brunelli and Rezaei 2020; Arsu and Uğuz Arsu 2021.
        ("21428", "48241", [0.2105, 0.4211, 0.1053, 0.2105, 0.0526], 0, 0),
        ("21438", "48231", [0.2295, 0.4481, 0.1148, 0.1530, 0.0546], 0.0109, 0.0179),
        ("21438", "48421", [0.2462, 0.4308, 0.1231, 0.1538, 0.0462], 0.0615, 0.1429),
        ("72137", "37731", [0.0750, 0.2625, 0.4375, 0.1750, 0.0500], 0.0875, 0.3333),
    ],
)
def test_the_linear_best_worst_method(best, worst, weights, xi, ratio):
    b, o = np.array([list(best), list(worst)], float)
    judged = BestWorst(b, o)
    w = judged.weights().values
    assert w == places(weights)
    assert np.abs([w[judged.best] - b * w, w - o * w[judged.worst]]).max() == places(xi)
    assert judged.consistency().ratio == places(ratio)
    assert judged.consistency().limit == {8: 0.2958, 7: 0.2819}[b.max()]
    assert judged.consistency().acceptable == (ratio < 0.3)


def test_buying_a_car():
    """Wikipedia's example, as the README of AHPy 2.1 prints it. It rounds before it multiplies."""
    goal = triangle("cost safety style capacity", [3, 7, 3, 9, 1, 1 / 7])
    cost = triangle("price fuel maintenance resale", [2, 5, 3, 2, 2, 1 / 2], under="cost")
    capacity = triangle("cargo passengers", [1 / 5], under="capacity")
    assert goal.weights().values == places([0.510, 0.234, 0.041, 0.215], 3)
    assert cost.weights().values == places([0.488, 0.252, 0.100, 0.161], 3)
    assert capacity.weights().values == places([0.167, 0.833], 3)
    weights = Judgments([goal, cost, capacity]).weights()
    printed = {
        "price": 0.249,
        "fuel": 0.129,
        "maintenance": 0.051,
        "resale": 0.082,
        "cargo": 0.0358,
    }
    printed |= {"passengers": 0.1792, "safety": 0.234, "style": 0.041}
    assert {name: weights[name] for name in weights.names} == pytest.approx(printed, abs=0.001)


def test_choosing_a_leader():
    """The same source."""
    people = {"experience": [1 / 4, 4, 9], "education": [3, 1 / 5, 1 / 7]}
    people |= {"charisma": [5, 9, 4], "age": [1 / 3, 5, 9]}
    parts = [triangle("Tom Dick Harry", cells, under=under) for under, cells in people.items()]
    judged = Judgments([triangle(" ".join(people), [4, 3, 7, 1 / 3, 3, 5]), *parts])
    assert judged.weights().values == pytest.approx([0.548, 0.127, 0.270, 0.056], abs=0.001)
    assert judged.items == ("Tom", "Dick", "Harry")
    scores = judged.item_priorities() @ judged.weights().values
    assert scores == pytest.approx([0.358, 0.493, 0.150], abs=0.001)


def test_xu_and_liaos_if_priorities():
    """Xu and Liao 2014, as the notebook of MeghneelG0/IFAHP-VIKOR quotes it. Their repair depends
    on the order of the criteria and is not offered, so its printed result is the input here."""
    a, b, c, d = (0.6, 0.2), (0.6748, 0.0762), (0.7022, 0.0893), (0.7082, 0.0924)
    repaired = triangle("a b c d e", [a, b, c, d, a, (0.6841, 0.0803), c, a, b, a]).xu_liao()
    assert repaired.mu == pytest.approx([0.2174, 0.1834, 0.1400, 0.1003, 0.0654], abs=1e-4)
    assert repaired.nu == pytest.approx([0.6095, 0.6589, 0.7151, 0.7765, 0.8247], abs=1e-4)
    b = (0.65, 0.25)
    as_given = triangle("a b c d e", [a, a, b, b, a, b, b, a, a, a]).xu_liao()
    assert as_given.mu == places([0.2128, 0.1844, 0.1489, 0.1277, 0.0993])
    assert as_given.nu == places([0.6697, 0.7064, 0.7339, 0.7798, 0.8165])


def test_xu_and_liaos_repair_from_their_input_to_their_weights():
    """The same source. The package has no repair step, so the test makes one by their formulas,
    and the package gives their distances before and after it, and then their weights."""
    a, b, upper = (0.6, 0.2), (0.65, 0.25), np.triu_indices(5, 1)

    def relation(cells):
        mu = np.full((5, 5), 0.5)
        mu[upper], mu[upper[::-1]] = np.transpose(cells)
        return IFMatrix(mu, mu.T)

    def gap(first, second):
        total = distance(relation(first), relation(second), "hamming", normalized=False)
        return total / ((5 - 1) * (5 - 2))

    stated = np.array([a, a, b, b, a, b, b, a, a, a])
    r = logit(np.asarray(relation(stated)))
    consistent = [
        expit(np.mean([r[i, t] + r[t, k] for t in range(i + 1, k)] or [r[i, k]], axis=0))
        for i, k in zip(*upper, strict=True)
    ]
    repaired = expit(0.2 * logit(stated) + 0.8 * logit(consistent))
    assert repaired[1:4].ravel() == places([0.6748, 0.0762, 0.7022, 0.0893, 0.7082, 0.0924])
    assert [gap(stated, consistent), gap(repaired, consistent)] == places([0.1698, 0.0204])
    weights = Pairwise(relation(repaired)).xu_liao()
    assert weights.mu == places([0.2174, 0.1834, 0.1400, 0.1003, 0.0654])
    assert weights.nu == places([0.6095, 0.6589, 0.7151, 0.7765, 0.8247])


@pytest.mark.parametrize(
    ("order", "weights"),
    [
        ("a>b>c", [0.6111, 0.2778, 0.1111]),
        ("a>b>c>d", [0.5208, 0.2708, 0.1458, 0.0625]),
        ("a>b>c>d>e", [0.4567, 0.2567, 0.1567, 0.0900, 0.0400]),
        ("a > b = c > d", [0.5208, 0.2083, 0.2083, 0.0625]),
    ],
)
def test_rank_order_centroids(order, weights):
    """Barron and Barrett 1996, as pymcdm's documentation and other test suites quote them."""
    assert Order(order).weights().values == places(weights)


def test_two_drugs():
    """The example output of the R package smaa 0.3-3. Distributions stand in for its draws."""
    shapes = np.array([[(20, 116), (40, 96), (1, 135)], [(8, 121), (32, 97), (5, 124)]])
    risks = np.random.default_rng(0).beta(shapes[..., 0], shapes[..., 1], (200_000, 2, 3))
    found = smaa((np.array([0.25, 0.40, 0.10]) - risks) / [0.25, 0.25, 0.10])
    assert found.shares[:, 0] == pytest.approx([0.3504, 0.6496], abs=0.015)
    central = [[0.1865, 0.2772, 0.5363], [0.4073, 0.3641, 0.2285]]
    assert found.central_weights == pytest.approx(np.array(central), abs=0.015)
    assert found.confidence == pytest.approx([0.6682, 0.8956], abs=0.02)


def test_acceptability_worked_out_by_hand():
    values = [(1, 0), (0.6, 0.6), (0, 1)]
    found = smaa(values)
    assert found.shares == pytest.approx(
        np.array([[0.4, 0.1, 0.5], [0.2, 0.8, 0], [0.4, 0.1, 0.5]]), abs=0.015
    )
    assert found.central_weights == pytest.approx(
        np.array([[0.8, 0.2], [0.5, 0.5], [0.2, 0.8]]), abs=0.01
    )
    ordered = smaa(values, Order("a>b").draw(10_000, np.random.default_rng(0)))
    assert ordered.shares == pytest.approx(
        np.array([[0.8, 0.2, 0], [0.2, 0.8, 0], [0, 0, 1]]), abs=0.015
    )
    assert np.isnan(ordered.central_weights[2]).all()
