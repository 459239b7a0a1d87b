"""Each formula against a calculation by hand, and each misuse against its message."""

import re
from math import exp, log2, sqrt

import numpy as np
import pytest

import ifsclust as ic
from ifsclust import IFN, FuzzyMatrix, FuzzySet, IFMatrix, IFSet, InputError, Weights
from ifsclust.algebra.aggregation import AGGREGATES
from ifsclust.algebra.entropy import ENTROPIES
from ifsclust.algebra.validation import invalid_pairs

approx = pytest.approx

A, B = IFN(0.5, 0.2), IFN(0.4, 0.3)
WARM = FuzzySet({"may": 0.4, "july": 1.0, "march": 0})
DRY = FuzzySet({"march": 0.3, "july": 0.9, "may": 0.8})
R = FuzzyMatrix([[0.2, 0.8], [0.6, 0.5]], ["a", "b"], ["x", "y"])
P = IFMatrix.from_pairs([[A, B], [(1, 0), (0, 0)]], ["p", "q"], ["fuel", "price"])


def test_if_arithmetic():
    assert tuple(A + B) == approx((0.7, 0.06))
    assert tuple(A * B) == approx((0.2, 0.44))
    assert tuple(2 * A) == tuple(np.float64(2) * A) == tuple(A * 2) == approx((0.75, 0.04))
    assert tuple(A**2) == approx((0.25, 0.36))
    assert (A.pi, A.score, A.accuracy) == approx((0.3, 0.3, 0.7))
    assert (A | IFN(0.3, 0.1), A & IFN(0.3, 0.1)) == (IFN(0.5, 0.1), IFN(0.3, 0.2))


def test_accuracy_decides_where_scores_differ_only_by_rounding():
    assert 0.6 - 0.4 < 0.5 - 0.3
    assert IFN(0.6, 0.4) > IFN(0.5, 0.3)
    ratings = IFSet({"a": (0.5, 0.3), "b": (0.6, 0.4), "c": (0.5, 0.3), "d": (0, 0)})
    assert ratings.ranks().tolist() == [2, 1, 2, 4]
    assert P.ranks().tolist() == [[2, 1], [1, 2]]


def test_sets_align_by_name():
    assert (WARM & DRY).values.tolist() == [0.4, 0.9, 0]
    assert WARM.union(DRY, "product").values == approx([0.88, 1, 0.3])
    assert WARM.intersection(DRY, "lukasiewicz").values == approx([0.2, 0.9, 0])
    assert (WARM**2).values == approx([0.16, 1, 0])


def test_the_complement_of_a_typed_grade_is_the_grade_one_would_type():
    thousandths = FuzzyMatrix([np.arange(1001) / 1000])
    assert np.array_equal(~thousandths, thousandths.values[:, ::-1])


def test_parts_of_a_set():
    assert (WARM.support, WARM.core) == ({"may", "july"}, {"july"})
    assert (WARM.height, WARM.cardinality) == (1, 1.4)
    assert (WARM.cut(0.4), WARM.cut(0.4, strong=True)) == ({"may", "july"}, {"july"})
    assert (P.row("p").cut(0.4), P.row("p").cut(0.4, 0.2)) == ({"fuel", "price"}, {"fuel"})


def test_sugeno_and_yager():
    assert WARM.to_if(sugeno=2)["may"].nu == approx(0.6 / 1.8)
    assert WARM.to_if(yager=0.5)["may"].nu == approx((1 - sqrt(0.4)) ** 2)


def test_membership_functions_agree_with_scikit_fuzzy():
    fuzz = pytest.importorskip("skfuzzy")
    x = np.arange(-2, 8, 0.25)
    for corners in (0, 2, 5), (0, 0, 5), (0, 5, 5), (1, 1, 1):
        assert ic.triangular(*corners)(x) == approx(fuzz.trimf(x, corners))
    assert ic.trapezoidal(0, 1, 3, 7)(x) == approx(fuzz.trapmf(x, (0, 1, 3, 7)))
    assert ic.gaussian(1, 2)(x) == approx(fuzz.gaussmf(x, 1, 2))
    assert ic.sigmoid(1, -2)(x) == approx(fuzz.sigmf(x, 1, -2))


def test_a_set_from_a_membership_function():
    made = FuzzySet.from_function(ic.sigmoid(0, 1), [-10_000, 1, 10_000])
    assert made.isclose(FuzzySet({-10_000: 0, 1: 1 / (1 + exp(-1)), 10_000: 1}))


def test_composition_matches_columns_to_rows_by_name():
    s = FuzzyMatrix([[0.5], [0.9]], ["y", "x"], ["z"])
    assert FuzzyMatrix([[0.5], [0.6]], ["a", "b"], ["z"]) == R @ s
    assert R.compose(s, "product").values.ravel() == approx([0.4, 0.54])


def test_a_set_composes_with_a_relation():
    assert FuzzySet({"b": 1, "a": 0.7}) @ R == FuzzySet({"x": 0.6, "y": 0.7})
    assert FuzzySet({"a": 0.8, "b": 0.5}) == R @ FuzzySet({"x": 0, "y": 1})
    by_number = FuzzySet({10: 1, 20: 0}) @ FuzzyMatrix(R.values, [20, 10], R.columns)
    assert by_number == R.row("b")


def test_averages():
    assert tuple(ic.ifmean([A, B], [1, 3])) == approx((0.425, 0.275))
    assert tuple(ic.ifwa([A, B])) == approx((1 - sqrt(0.3), sqrt(0.06)))
    assert tuple(ic.ifwg([A, B])) == approx((sqrt(0.2), 1 - sqrt(0.56)))


def test_averages_of_a_set_of_rows_and_of_matrices():
    named = {"price": 3, "fuel": 1}
    assert ic.ifwa(P.row("p"), named) == ic.ifwa([A, B], [1, 3])
    assert ic.ifmean(P, named).isclose(IFSet({"p": (0.425, 0.275), "q": (0.25, 0)}))
    upside_down = IFMatrix(P.mu[::-1], P.nu[::-1], P.rows[::-1], P.columns)
    assert ic.ifwg([IFMatrix(P.mu, P.nu), P, upside_down]) == P


@pytest.mark.parametrize("average", AGGREGATES.values())
def test_averages_on_arrays_skip_blanks(average):
    mu = np.array([[0.5, np.nan, 0.4], [np.nan] * 3, [np.nan, np.nan, 0.4]])
    nu = 0.7 - mu
    found = np.transpose(average(mu, nu, np.array([1, 5, 0.0]), 1))
    np.testing.assert_allclose(found, [[0.5, 0.2], [np.nan] * 2, [np.nan] * 2])
    assert not invalid_pairs(mu, nu).any()


def test_entropies():
    by_hand = {
        "default": (1 - 0.09 + 0.09) / 2,
        "burillo-bustince": 0.3,
        "szmidt-kacprzyk": 0.5 / 0.8,
        "vlachos-sergiadis": 0.3 - (0.5 * log2(0.5) + 0.2 * log2(0.2) - 0.7 * log2(0.7)),
        "de-luca-termini": -(0.65 * log2(0.65) + 0.35 * log2(0.35)),
    }
    assert {formula: A.entropy(formula) for formula in by_hand} == approx(by_hand)
    assert FuzzySet({"a": 0.25, "b": 1}).entropy("de-luca-termini") == approx(0.811278 / 2)


@pytest.mark.parametrize("formula", ENTROPIES.values())
def test_entropy_on_arrays_passes_blanks_through(formula):
    assert np.isnan(formula(np.array([np.nan]), np.array([np.nan]))).all()


def test_entropy_weights():
    w = ic.entropy_weights(P)
    assert w.entropies == approx([0.25, 0.77])
    assert w.values == approx([0.75 / 0.98, 0.23 / 0.98])
    assert w.names == P.columns
    assert list(Weights.from_entropies([1, 1 - 1e-16])) == list(Weights([1e308] * 2)) == [0.5, 0.5]


def test_similarities():
    # Both have pi = 0.3: the gaps are (0.1, 0.1, 0), and the dot products 0.38, 0.35 and 0.34.
    assert ic.similarity(A, B, "hausdorff") == 0.9
    assert ic.similarity(A, B, "association") == approx(0.35 / 0.38)
    assert ic.similarity(A, B, "cosine") == approx(0.35 / sqrt(0.38 * 0.34))
    assert ic.similarity(A, B, "cosine", hesitancy=False) == approx(0.26 / sqrt(0.29 * 0.25))
    assert ic.similarity(A, IFN(0, 0), "cosine", hesitancy=False) == 0
    zhang = ic.similarity(IFSet([A, A], ["x", "y"]), IFSet([B, ~A], ["x", "y"]), "zhang")
    assert tuple(zhang) == approx((1 - sqrt(0.18 / 3), sqrt(0.02 / 3)))


def test_the_distance_of_two_matrices_weighs_their_columns():
    # From their complements, the cells lie at the Hamming distances [[0.3, 0.1], [1, 0]].
    assert ic.distance(P, ~P, "hamming", weights=[1, 3]) == approx(0.25 * 0.65 + 0.75 * 0.05)
    assert ic.distance(P, ~P, "hamming", normalized=False) == approx(1.4)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: WARM | FuzzySet({"may": 1, "june": 1}), "only the second has 'june'"),
        (lambda: WARM | WARM.to_if(), "to_if()"),
        (lambda: WARM & 0.5, "Cannot combine FuzzySet with float"),
        (lambda: WARM["mai"], "Did you mean 'may'?"),
        (lambda: WARM.cut(50), "alpha must be a finite number, from 0 to 1"),
        (lambda: WARM.union(DRY, "prodcut"), "Did you mean 'product'?"),
        (lambda: WARM.to_if(sugeno=-0.5), "sugeno"),
        (lambda: WARM.to_if(yager=2), "yager"),
        (lambda: WARM.to_if(sugeno=1, yager=1), "not both"),
        (lambda: -1 * A, "at least 0"),
        (lambda: A**np.nan, "finite"),
        (lambda: A + 0.5, "Cannot combine IFN with float"),
        (lambda: R | FuzzyMatrix([[0.5]]), "The shapes differ: 2 x 2 and 1 x 1"),
        (lambda: R | R.T, "The rows differ"),
        (lambda: R @ FuzzyMatrix([[0.5]]), "Cannot compose 2 x 2 with 1 x 1"),
        (lambda: R @ R, "only the first has 'x', 'y'"),
        (lambda: R.compose(R.T, threads=0), "threads"),
        (lambda: R**2, "one universe"),
        (lambda: P**0.5, "elementwise_power"),
        (lambda: R["a", "z"], "no column 'z'"),
        (lambda: R.row(2), "from 0 to 1"),
        (lambda: FuzzyMatrix([[0, 1]]).transitive_closure(), "square"),
        (lambda: FuzzyMatrix([[1, 1], [0, 1]]).equivalence_classes(0.5), "no equivalence"),
        (lambda: FuzzyMatrix([[1, 0], [1, 0]]).equivalence_classes(0.5), "no equivalence"),
        (lambda: FuzzyMatrix([[0]]).equivalence_classes(0.5), "no equivalence"),
        (lambda: FuzzyMatrix([[0]] * 3, [*"aab"]) | FuzzyMatrix([[0]] * 3, [*"aba"]), "repeats"),
        (lambda: ic.triangular(3, 2, 1), "left to right"),
        (lambda: ic.gaussian(0, 0), "sigma"),
        (lambda: ic.ifwa([]), "list of IFNs"),
        (lambda: ic.ifwa([A, B], [1]), "Got 1 weight, but need 2"),
        (lambda: ic.ifwa(P, {"fuel": 1, "cost": 1}), "'cost'"),
        (lambda: ic.similarity(A, B, "zhang", weights=[1]), "no weights"),
        (lambda: ic.distance(A, B, "cosine"), "Unknown distance"),
        (lambda: ic.distance_matrix(np.eye(2)), "not ndarray"),
        (lambda: ic.distance_matrix(FuzzyMatrix(np.zeros((20_001, 1)))), "20,000 items"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(InputError, match=re.escape(message)):
        misuse()


def test_distances_between_lists_of_sets_match_their_elements_by_name():
    first = [ic.IFSet({"x": (1, 0), "y": (0, 1)}), ic.IFSet({"y": (1, 0), "x": (1, 0)})]
    second = [ic.IFSet({"y": (0, 1), "x": (1, 0)})]
    assert ic.distance_matrix(first, second, "hamming").tolist() == [[0], [0.5]]
    pairs = np.array([[(1, 0), (0, 1)], [(1, 0), (1, 0)]])
    assert ic.distance_matrix(pairs, "hamming").tolist() == [[0, 0.5], [0.5, 0]]
