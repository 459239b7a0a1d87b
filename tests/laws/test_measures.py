"""The axioms of distance, similarity and entropy, and of the weights that entropy gives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifsclust import (
    IFN,
    FuzzySet,
    distance,
    distance_matrix,
    entropy_weights,
    similarity,
    similarity_matrix,
)
from ifsclust.algebra.distances import DISTANCES, SIMILARITIES
from ifsclust.algebra.entropy import ENTROPIES
from ifsclust.strategies import fuzzy_sets, grades, if_matrices, if_sets, ifns, weights

every_distance = pytest.mark.parametrize("measure", DISTANCES)
formulas = st.sampled_from(list(ENTROPIES))
# Burillo and Bustince measure hesitancy alone, so they count no ordinary fuzzy set as fuzzy.
OF_FUZZINESS = [name for name in ENTROPIES if name != "burillo-bustince"]
sets = if_sets("ab")


@every_distance
@given(sets, sets, sets, st.booleans())
def test_metric_axioms(measure, a, b, c, hesitancy):
    def d(x, y):
        return distance(x, y, measure, weights={"a": 1, "b": 3}, hesitancy=hesitancy)

    assert d(a, a) == 0
    assert d(a, b) > 0 or a.isclose(b)
    assert d(a, b) == pytest.approx(d(b, a))
    assert d(a, c) <= d(a, b) + d(b, c) + 1e-12
    assert d(a, b) <= 1 + 1e-12
    assert d(~a, ~b) == pytest.approx(d(a, b))


@given(fuzzy_sets(), fuzzy_sets())
def test_on_fuzzy_sets_the_distances_are_the_classical_ones(a, b):
    gaps = np.array([abs(a[x] - b[x]) for x in a])
    assert distance(a, b, "hamming", normalized=False) == pytest.approx(gaps.sum())
    assert distance(a, b, "euclidean", normalized=False) == pytest.approx(np.linalg.norm(gaps))
    assert distance(a, b, "hausdorff") == pytest.approx(gaps.mean())


@pytest.mark.parametrize("measure", SIMILARITIES)
@given(if_matrices(3, 2), weights(2), st.booleans())
def test_a_similarity_is_a_tolerance_relation_of_the_values_for_pairs(measure, p, w, hesitancy):
    options = {"weights": w, "hesitancy": hesitancy} if SIMILARITIES[measure].weighted else {}
    relation = similarity_matrix(p, measure, **options)
    assert relation.is_reflexive()
    assert relation.is_symmetric()
    pair = similarity(p.row(0), p.row(2), measure, **options)
    np.testing.assert_allclose(relation[0, 2], pair, atol=2e-12)


@given(if_matrices(3, 2), weights(2), st.sampled_from(list(DISTANCES)))
def test_a_distance_and_its_similarity_sum_to_1(p, w, measure):
    apart = distance_matrix(p, measure, weights=w)
    np.testing.assert_allclose(apart + similarity_matrix(p, measure, weights=w).values, 1)
    assert apart[1, 2] == pytest.approx(distance(p.row(1), p.row(2), measure, weights=w))


@pytest.mark.parametrize("formula", ENTROPIES)
@given(ifns())
def test_entropy_is_0_if_crisp_at_most_1_and_the_same_for_a_complement(formula, a):
    assert IFN(1, 0).entropy(formula) == IFN(0, 1).entropy(formula) == 0
    assert IFN(0, 0).entropy(formula) == 1
    assert 0 <= a.entropy(formula) <= 1
    assert a.entropy(formula) == (~a).entropy(formula)


@given(ifns())
def test_the_default_entropy_is_0_only_if_crisp_and_1_only_if_nothing_is_known(a):
    assert a.entropy() > 0 or abs(a.score) > 1 - 1e-9
    assert a.entropy() < 1 or a.accuracy < 1e-9


@pytest.mark.parametrize("formula", OF_FUZZINESS)
@given(grades(), grades())
def test_sharpening_a_grade_lowers_its_entropy(formula, x, y):
    sharp, vague = (FuzzySet({"x": grade}) for grade in sorted([x / 2, y / 2]))
    assert sharp.entropy(formula) <= vague.entropy(formula) + 1e-12


@given(st.floats(0, 0.5))
def test_entropy_is_1_where_mu_equals_nu(x):
    for formula in "szmidt-kacprzyk", "ye", "vlachos-sergiadis", "de-luca-termini":
        assert IFN(x, x).entropy(formula) == pytest.approx(1)


@given(if_matrices(), formulas)
def test_entropy_weights_sum_to_1_and_favor_low_entropy(p, formula):
    w = entropy_weights(p, formula)
    assert w.values.min() >= 0
    assert w.values.sum() == pytest.approx(1)
    assert (np.diff(w.values[np.argsort(w.entropies)]) <= 0).all()


@given(weights())
def test_any_weights_sum_to_1(w):
    assert sum(w) == pytest.approx(1)


class TestLawsThatFail:
    def test_the_cosine_without_hesitancy_cannot_tell_proportional_numbers_apart(self):
        assert similarity(IFN(0.2, 0.1), IFN(0.6, 0.3), "cosine", hesitancy=False) == 1
        assert similarity(IFN(0.2, 0.1), IFN(0.6, 0.3), "cosine") < 1

    @given(fuzzy_sets())
    def test_burillo_bustince_is_0_on_sets_that_are_not_crisp(self, a):
        assert a.entropy("burillo-bustince") == 0
