"""Composition, and the transitive closure."""

from functools import reduce
from operator import or_

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifsclust import FuzzyMatrix
from ifsclust.strategies import fuzzy_matrices, grades, if_matrices, tolerances

every_kind = pytest.mark.parametrize("matrices", [fuzzy_matrices, if_matrices])
norms = st.sampled_from(["min", "product"])
# Shared sizes, so that an n x m matrix meets an m x p one.
n, m, p = (st.shared(st.integers(1, 3), key=key) for key in "nmp")
side = st.shared(st.integers(2, 4), key="side")


@every_kind
@given(st.data(), norms)
def test_composition_is_associative(matrices, data, norm):
    r, s, t = (data.draw(matrices(*shape)) for shape in [(n, m), (m, p), (p, 2)])
    assert r.compose(s, norm).compose(t, norm).isclose(r.compose(s.compose(t, norm), norm))


@every_kind
@given(st.data(), norms)
def test_composition_distributes_over_union_and_so_is_monotone(matrices, data, norm):
    r, s, t = (data.draw(matrices(*shape)) for shape in [(n, m), (m, p), (m, p)])
    assert r.compose(s | t, norm).isclose(r.compose(s, norm) | r.compose(t, norm))
    assert r @ (s & t) <= r @ s <= r @ (s | t)


@every_kind
@given(st.data(), norms)
def test_composition_reverses_under_transpose(matrices, data, norm):
    r, s = data.draw(matrices(n, m)), data.draw(matrices(m, p))
    assert s.T.compose(r.T, norm) == r.compose(s, norm).T
    assert r == r.T.T


@every_kind
@given(st.data(), grades())
def test_cuts_commute_with_composition(matrices, data, alpha):
    r, s = data.draw(matrices(n, m)), data.draw(matrices(m, p))
    assert np.array_equal((r @ s).cut(alpha), r.cut(alpha) @ s.cut(alpha))


@given(fuzzy_matrices(n, m), fuzzy_matrices(m, p), norms)
def test_if_composition_extends_fuzzy_composition(r, s, norm):
    assert r.to_if().compose(s.to_if(), norm).isclose(r.compose(s, norm).to_if())
    assert r.compose(s, norm) <= r @ s


@every_kind
@given(st.data(), st.integers(0, 6))
def test_a_power_is_repeated_composition_from_the_identity(matrices, data, k):
    r = data.draw(matrices(3, 3))
    assert r**1 == r
    assert r ** (k + 1) == r**k @ r == r @ r**k


@every_kind
@given(st.data(), st.booleans())
def test_the_closure_is_the_union_of_all_powers(matrices, data, symmetric):
    r = data.draw(matrices(side, side))
    r = r & r.T if symmetric else r
    assert r.transitive_closure() == reduce(or_, (r**k for k in range(1, r.shape[0] + 1)))


@every_kind
@given(st.data(), st.booleans())
def test_the_closure_is_the_least_transitive_relation_above_its_input(matrices, data, symmetric):
    r, more = data.draw(matrices(3, 3)), data.draw(matrices(3, 3))
    r = r & r.T if symmetric else r
    closure, another = r.transitive_closure(), (r | more).transitive_closure()
    assert r <= closure <= another
    assert closure.is_transitive()
    assert closure.transitive_closure() == closure
    assert r.is_transitive() == (closure == r)


@given(tolerances(st.integers(1, 6)), grades(), grades())
def test_a_closed_tolerance_is_an_equivalence_whose_classes_nest(r, alpha, beta):
    closure = r.transitive_closure()
    assert closure == r ** r.shape[0]
    assert closure.is_equivalence()
    assert r.is_equivalence() == (r == closure)
    coarse, fine = (closure.equivalence_classes(level) for level in sorted([alpha, beta]))
    assert sorted(item for members in fine for item in members) == list(range(r.shape[0]))
    assert all(any(set(part) <= set(whole) for whole in coarse) for part in fine)


@given(fuzzy_matrices(3, 3), st.permutations(range(3)), st.permutations(range(3)))
def test_the_order_in_which_names_are_listed_changes_nothing(r, rows, columns):
    names = np.array(["a", "b", "c"])
    named = FuzzyMatrix(r, names, names)
    shuffled = FuzzyMatrix(r.values[rows][:, columns], names[rows], names[columns])
    assert shuffled == named == named | shuffled
    assert hash(shuffled) == hash(named)
    assert shuffled @ shuffled == named @ named == shuffled**2
    assert shuffled.transitive_closure() == named.transitive_closure()
    assert shuffled.is_symmetric() == named.is_symmetric()
    assert shuffled.is_reflexive() == named.is_reflexive()


class TestLawsThatFail:
    def test_composition_does_not_commute(self):
        r, s = FuzzyMatrix([[0, 1], [0, 0]]), FuzzyMatrix([[0, 0], [1, 0]])
        assert r @ s != s @ r

    def test_composition_does_not_distribute_over_intersection(self):
        r, s, t = FuzzyMatrix([[1, 1]]), FuzzyMatrix([[1], [0]]), FuzzyMatrix([[0], [1]])
        assert r @ (s & t) < (r @ s) & (r @ t)

    def test_cuts_do_not_commute_with_max_product_composition(self):
        r = FuzzyMatrix([[0.6]])
        assert (r.cut(0.5) @ r.cut(0.5)).all()
        assert not r.compose(r, "product").cut(0.5).any()
