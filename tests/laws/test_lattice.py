"""Union, intersection and complement form a De Morgan algebra, but not a Boolean one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifsclust import IFN, FuzzySet
from ifsclust.strategies import (
    fuzzy_matrices,
    fuzzy_sets,
    grades,
    if_matrices,
    if_sets,
    ifns,
    ivifns,
    qrungs,
)

KINDS = {
    "fuzzy": [fuzzy_sets(), fuzzy_matrices(2, 2)],
    "intuitionistic": [ifns(), if_sets(), if_matrices(1, 2), ivifns(), qrungs(2), qrungs(3)],
}
every_norm = pytest.mark.parametrize("norm", ["min", "product", "lukasiewicz"])


def alike(count, family=None):
    """Several values of one kind and shape."""
    kinds = KINDS[family] if family else [kind for kinds in KINDS.values() for kind in kinds]
    return st.one_of([st.tuples(*[kind] * count) for kind in kinds])


@every_norm
@given(alike(2))
def test_commutativity(norm, values):
    a, b = values
    assert a.union(b, norm) == b.union(a, norm)
    assert a.intersection(b, norm) == b.intersection(a, norm)


@every_norm
@given(alike(3))
def test_associativity(norm, values):
    a, b, c = values
    assert a.union(b, norm).union(c, norm).isclose(a.union(b.union(c, norm), norm))
    left = a.intersection(b, norm).intersection(c, norm)
    assert left.isclose(a.intersection(b.intersection(c, norm), norm))


@every_norm
@given(alike(2))
def test_de_morgan(norm, values):
    a, b = values
    assert (~a.union(b, norm)).isclose((~a).intersection(~b, norm))
    assert (~a.intersection(b, norm)).isclose((~a).union(~b, norm))


@every_norm
@given(fuzzy_sets())
def test_identity_and_domination(norm, a):
    nothing, everything = (FuzzySet(dict.fromkeys(a, grade)) for grade in (0, 1))
    assert a.union(nothing, norm) == a == a.intersection(everything, norm)
    assert a.union(everything, norm) == everything
    assert a.intersection(nothing, norm) == nothing


@given(alike(1))
def test_idempotence(values):
    (a,) = values
    assert a | a == a == a & a


@given(alike(2))
def test_absorption(values):
    a, b = values
    assert a | (a & b) == a == a & (a | b)


@given(alike(3))
def test_distributivity(values):
    a, b, c = values
    assert a & (b | c) == (a & b) | (a & c)
    assert a | (b & c) == (a | b) & (a | c)


@given(alike(1, "fuzzy"), alike(1, "intuitionistic"))
def test_involution(fuzzy, intuitionistic):
    assert (~~fuzzy[0]).isclose(fuzzy[0], 2e-16)  # 1 - x can round; swapping mu and nu cannot.
    assert ~~intuitionistic[0] == intuitionistic[0]


@given(alike(2))
def test_inclusion_is_the_order_of_the_lattice(values):
    a, b = values
    assert (a & b).issubset(a)
    assert a.issubset(a | b)
    assert a.issubset(b) == (a | b == b) == (a & b == a)
    assert (~(a | b)).issubset(~a)


@given(fuzzy_sets(), fuzzy_sets())
def test_min_is_the_largest_t_norm_and_lukasiewicz_the_smallest_here(a, b):
    product = a.intersection(b, "product")
    assert product <= a & b
    assert (a.intersection(b, "lukasiewicz") | product).isclose(product)


@given(fuzzy_sets(), fuzzy_sets(), grades(), grades())
def test_cuts_are_nested_and_turn_operators_into_those_of_crisp_sets(a, b, alpha, beta):
    assert a.core <= a.cut(max(alpha, beta)) <= a.cut(min(alpha, beta))
    assert (a | b).cut(alpha) == a.cut(alpha) | b.cut(alpha)
    assert (a & b).cut(alpha) == a.cut(alpha) & b.cut(alpha)


@given(fuzzy_sets())
def test_a_set_is_the_union_of_its_cuts(a):
    assert a == FuzzySet({x: max(level for level in a.values if x in a.cut(level)) for x in a})


@given(fuzzy_sets(), fuzzy_sets())
def test_cardinality_is_additive(a, b):
    total = (a | b).cardinality + (a & b).cardinality
    assert total == pytest.approx(a.cardinality + b.cardinality)


@given(fuzzy_sets(), fuzzy_sets())
def test_fuzzy_sets_are_the_if_sets_without_hesitancy(a, b):
    assert not a.to_if().pi.any()
    assert (a | b).to_if().isclose(a.to_if() | b.to_if())
    assert (~a).to_if().isclose(~a.to_if())


@given(fuzzy_sets(), st.floats(0, 1e6), st.floats(1e-3, 1))
def test_sugeno_and_yager_keep_mu_and_only_lower_nu(a, sugeno, yager):
    for made in a.to_if(sugeno=sugeno), a.to_if(yager=yager):
        np.testing.assert_allclose(made.mu, a.values, atol=1e-15)
        assert (made.nu <= 1 - a.values + 1e-15).all()


class TestLawsThatFail:
    @given(st.floats(0.01, 0.99))
    def test_excluded_middle_and_contradiction_fail_for_every_grade_between_0_and_1(self, grade):
        a = FuzzySet({"x": grade})
        assert (a | ~a)["x"] < 1
        assert (a & ~a)["x"] > 0

    @given(fuzzy_sets())
    def test_lukasiewicz_keeps_those_two(self, a):
        np.testing.assert_allclose(a.union(~a, "lukasiewicz"), 1)
        np.testing.assert_allclose(a.intersection(~a, "lukasiewicz"), 0, atol=1e-15)

    @pytest.mark.parametrize("norm", ["product", "lukasiewicz"])
    def test_only_min_is_idempotent_or_distributive(self, norm):
        a = FuzzySet({"x": 0.5})
        both = a.intersection(a, norm)
        assert both < a
        assert a.intersection(a.union(a, norm), norm) != both.union(both, norm)

    def test_inclusion_is_not_total(self):
        a, b = IFN(0.5, 0.4), IFN(0.3, 0.1)
        assert not a.issubset(b)
        assert not b.issubset(a)
