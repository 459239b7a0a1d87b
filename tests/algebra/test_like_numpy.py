"""The idioms of NumPy and Python, the other kinds of number, and a researcher's own formulas."""

import re
from math import sqrt

import numpy as np
import pandas as pd
import pytest

import ifsclust as ic
from ifsclust import IFN, IVIFN, TFN, IFMatrix, IFSet, InputError, Interval, QRung

approx = pytest.approx
A, B = IFN(0.5, 0.2), IFN(0.4, 0.3)
P = IFMatrix.from_pairs([[A, B], [B, A], [(1, 0), (0, 0)]], [*"pqr"], ["fuel", "price"])
X = IVIFN([0.4, 0.5], [0.3, 0.4])


@pytest.mark.parametrize(
    "weights",
    [
        [2, 1],
        np.array([2, 1]),
        np.array([[2, 1]] * 3),
        {"price": 1, "fuel": 2},
        pd.Series({"price": 1, "fuel": 2}),
    ],
)
def test_weights_multiply_columns_as_given(weights):
    assert tuple((weights * P)["p", "fuel"]) == approx((0.75, 0.04))
    assert (P * weights)["p", "price"].isclose(B)


def test_a_weights_object_or_an_if_set_multiplies_by_name():
    halves = ic.Weights([0, 1], names=["price", "fuel"]) * P
    assert halves["p", :].isclose(IFSet({"fuel": A, "price": (0, 1)}))
    assert (IFSet({"price": A, "fuel": B}) * P)["q", "price"] == A * A
    assert ([0.5, 1] * ic.FuzzyMatrix([[0.8, 0.6]])).values.tolist() == [[0.4, 0.6]]


def test_indexing():
    assert P[:2, :] == P[:2] == P[["p", "q"], ...] == P[np.array([True, True, False])]
    assert P[::-1, 1:].rows == ("r", "q", "p")
    assert P[[0, 2], ["price"]].mu.tolist() == [[0.4], [0]]
    assert P[:2, "price"] == IFSet({"p": B, "q": A})
    assert P[-1, [1]] == IFSet({"price": (0, 0)})


def test_sum_round_format_and_a_set_without_names():
    assert sum([A, B, A]) == A + B + A
    assert round(IFN(1 / 3, 2 / 3), 3) == IFN(0.333, 0.667)
    assert round(QRung(0.7058, 0.7068, 2), 2) == QRung(0.7, 0.7, 2)  # (0.71, 0.71) is invalid.
    assert f"{A:.3f} {X:.1f} {A}" == "<0.500, 0.200> ([0.4, 0.5], [0.3, 0.4]) IFN(0.5, 0.2)"
    assert "<0.50, 0.20>" in f"{P:.2f}"
    assert IFSet([A, (0.4, 0.3)]) == IFSet({0: A, 1: B})
    assert "fuel" in P.row(0)


@pytest.mark.parametrize(
    "value", [X, QRung(0.9, 0.3, 2), TFN(1, 2, 3.5), Interval(-1, 2), ic.QRungSet([(0.9, 0.3)], 3)]
)
def test_a_repr_builds_its_value(value):
    assert eval(repr(value), {name: getattr(ic, name) for name in ic.__all__}) == value


def test_amounts_by_hand():
    a, b = TFN(1, 2, 4), TFN(2, 3, 5)
    assert (a + b, a - b, a * b) == (TFN(3, 5, 9), TFN(-4, -1, 2), TFN(2, 6, 20))
    assert (-a, 4 / a, a**2) == (TFN(-4, -2, -1), TFN(1, 2, 4), TFN(1, 4, 16))
    assert Interval(-1, 2) * Interval(-3, 1) == Interval(-6, 3)
    assert Interval(1e-12, 3e-12) > Interval(0, 4e-12) > Interval(1e-12, 2e-12)
    gaps = [ic.distance(a, TFN(2, 4, 4), name) for name in ("euclidean", "hamming", "hausdorff")]
    assert gaps == approx([sqrt(5 / 3), 1, 2])
    assert Interval(0.5, 0.8).entropy() == TFN(0.4, 0.6, 1).entropy() == approx(A.entropy())


def test_hesitancy_and_a_high_rung():
    assert X.pi == approx((0.1, 0.3))
    assert QRung(0.6, 0, 2).pi == approx(0.8)
    small, smaller = QRung(0.1, 0.5, 20), QRung(0.05, 0.5, 20)
    assert (2 * small).mu == approx(0.1 * 2 ** (1 / 20))
    assert ic.ifwa([small, smaller]).mu == approx(((0.1**20 + 0.05**20) / 2) ** (1 / 20))


def gap(a, b, weights=None):
    return np.average(np.abs(a.score - b.score), weights=weights) / 2


def test_a_function_stands_for_a_name():
    assert ic.distance(IFSet({"x": A, "y": B}), IFSet({"y": B, "x": B}), gap) == approx(0.05)
    assert ic.distance_matrix(P, gap, weights={"price": 0, "fuel": 1})[0] == approx([0, 0.1, 0.35])
    assert ic.similarity_matrix(P, lambda a, b: 1 - gap(a, b))["p", "q"] == 0.9
    assert ic.similarity(A, B, lambda a, b: a & b) == B
    assert P.entropy(lambda mu, nu: 1 - mu - nu) == approx(2.2 / 6)
    assert ic.entropy_weights(P, lambda mu, nu: nu).entropies == approx([0.5 / 3] * 2)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: IVIFN([0.5, 0.4], [0.1, 0.2]), "([0.5, 0.4], [0.1, 0.2]) is no interval-valued"),
        (lambda: IVIFN(0.5, 0.4), "each as [low, high]"),
        (lambda: ic.IVIFMatrix.from_pairs([[X, ([0, 0.9], [0, 0.2])]]), "at row 0, column 1"),
        (lambda: QRung(0.9, 0.8, 2), "mu^2 + nu^2 is 1.45"),
        (lambda: QRung(0.1, 0.1, 0.5), "q must be"),
        (lambda: ic.QRungMatrix([[0.9]], [[0.9]], 3, ["r"], ["c"]), "at row 'r', column 'c'"),
        (lambda: ic.TFNMatrix([[(1, 2, 3), (1, 3, 2)]]), "(1.0, 3.0, 2.0) at row 0, column 1"),
        (lambda: ic.IntervalSet({"a": (1, np.inf)}), "of 'a' is no interval"),
        (lambda: QRung(0.1, 0.1, 2) + QRung(0.1, 0.1, 3), "q = 2 with q = 3"),
        (lambda: QRung(0.1, 0.1, 2) < A, "Cannot combine QRung with IFN"),
        (lambda: IFSet([Interval(0.1, 0.2)]), "IFSet cannot hold Interval"),
        (lambda: ic.QRungMatrix.from_pairs([[QRung(0.1, 0.1, 2)]], 3), "q = 3 with q = 2"),
        (lambda: TFN(1, 2, 3) / TFN(-1, 1, 2), "may be 0"),
        (lambda: ic.ifwa([TFN(1, 2, 3)]), "Use ifmean"),
        (lambda: ic.similarity(TFN(1, 2, 3), TFN(1, 2, 3)), "use a distance"),
        (lambda: [1, 2, 3] * P, "does not fit (3, 2)"),
        (lambda: [1, -2] * P, "at least 0; got -2.0"),
        (lambda: {"fuel": 1, "cost": 1} * P, "'cost'"),
        (lambda: P[:, ["cost"]], "no column 'cost'"),
        (lambda: P[:0], "no grades"),
        (lambda: ic.distance(A, B, lambda a, b: -1), "at least 0; got -1"),
        (lambda: ic.similarity(A, B, lambda a, b: 2), "from 0 to 1"),
        (lambda: ic.distance(A, B, gap, hesitancy=False), "not a function"),
        (lambda: A.entropy(lambda mu, nu: 3 * mu), "gives 1.5 for <0.5, 0.2>"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(InputError, match=re.escape(message)):
        misuse()
