"""The sum, product, multiple and power of IF numbers, their ranking, and their averages."""

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from ifsclust import IFN, ifmean, ifwa, ifwg
from ifsclust.strategies import if_matrices, if_sets, ifns, weights

# A small power magnifies the last bit of a grade near 0 or 1, so laws with powers hold only
# between the corners. Validity is tested at the corners too.
inner = st.builds(lambda a, b: IFN(a / 100, min(b, 100 - a) / 100), *[st.integers(0, 100)] * 2)
factors = st.floats(0.25, 3)
every_average = pytest.mark.parametrize("average", [ifmean, ifwa, ifwg])


def three(values):
    return st.tuples(values, values, values)


def is_valid(value):
    mu, nu = np.moveaxis(np.asarray(value), -1, 0)
    return bool(np.all((mu >= 0) & (nu >= 0) & (mu + nu <= 1)))


def nearly_within(a, b):
    return (a | b).isclose(b)


@given(ifns(), ifns(), st.floats(0, 1e3))
@example(IFN(1, 1e-17), IFN(1e-17, 1), 0.01)
@example(IFN(0.7, 0.3000000000000001), IFN(0.6, 0.40000001), 50)
def test_every_operation_gives_a_valid_number(a, b, k):
    results = [a | b, a & b, ~a, a + b, a * b, k * a, a**k, k * b, b**k]
    results += [a.union(b, "lukasiewicz"), a.intersection(b, "lukasiewicz")]
    results += [average([a, b], [k, 1]) for average in (ifmean, ifwa, ifwg)]
    assert all(map(is_valid, results))


@given(ifns(), ifns())
def test_sum_and_product_commute_and_are_dual(a, b):
    assert a + b == b + a
    assert a * b == b * a
    assert (~(a + b)).isclose(~a * ~b)


@given(three(ifns()))
def test_sum_and_product_associate(values):
    a, b, c = values
    assert ((a + b) + c).isclose(a + (b + c))
    assert ((a * b) * c).isclose(a * (b * c))


@given(ifns())
def test_neutral_elements(a):
    assert a + IFN(0, 1) == a == a * IFN(1, 0)
    assert 1 * a == a == a**1
    assert (0 * a, a**0) == (IFN(0, 1), IFN(1, 0))


@given(ifns())
def test_a_multiple_is_a_repeated_sum_and_a_power_a_repeated_product(a):
    assert (3 * a).isclose(a + a + a)
    assert (a**3).isclose(a * a * a)


@given(inner, inner, factors, factors)
def test_multiples_and_powers_distribute(a, b, k, j):
    assert (k * (a + b)).isclose(k * a + k * b)
    assert ((k + j) * a).isclose(k * a + j * a)
    assert ((a * b) ** k).isclose(a**k * b**k)
    assert (a ** (k + j)).isclose(a**k * a**j)


@given(if_matrices(2, 2), if_matrices(2, 2), ifns(), factors)
def test_matrices_do_to_each_element_what_numbers_do(p, q, c, k):
    for cell in np.ndindex(2, 2):
        a, b = p[cell], q[cell]
        assert ((p + q)[cell], (p * q)[cell]) == (a + b, a * b)
        assert ((c + p)[cell], (p * c)[cell]) == (c + a, a * c)
        assert (k * p)[cell].isclose(k * a)
        assert p.elementwise_power(k)[cell].isclose(a**k)
        assert (p.pi[cell], p.score[cell], p.accuracy[cell]) == (a.pi, a.score, a.accuracy)


@given(three(ifns()))
def test_ranking_is_a_total_order(values):
    a, b, c = values
    assert [a < b, a == b, a > b].count(True) == 1
    low, middle, high = sorted([a, b, c])
    assert low <= middle <= high
    assert low <= high


@given(inner, inner)
def test_ranking_extends_inclusion(a, b):
    assert a & b <= a <= a | b


@given(if_sets())
def test_ranks_follow_the_order_of_the_numbers(a):
    ranked = list(zip(a.ranks(), (a[x] for x in a), strict=True))
    assert min(a.ranks()) == 1
    for rank, value in ranked:
        for other_rank, other in ranked:
            assert (
                value.isclose(other, 2e-9)
                if rank == other_rank
                else (rank < other_rank) == (value > other)
            )


@every_average
@given(ifns(), weights(3))
def test_averages_are_idempotent(average, a, w):
    assert average([a, a, a], w) == a


@every_average
@given(three(ifns()), weights(3))
def test_averages_are_bounded(average, values, w):
    a, b, c = values
    assert nearly_within(a & b & c, average(values, w))
    assert nearly_within(average(values, w), a | b | c)


@every_average
@given(three(inner), inner, weights(3))
def test_averages_are_monotone(average, values, more, w):
    a, b, c = values
    assert nearly_within(average([a, b, c], w), average([a | more, b, c], w))


@given(three(inner), weights(3))
def test_ifwa_is_the_weighted_sum_and_ifwg_the_weighted_product(values, w):
    (a, b, c), (i, j, k) = values, w
    assert ifwa(values, w).isclose(i * a + j * b + k * c)
    assert ifwg(values, w).isclose(a**i * b**j * c**k)


@given(three(inner), weights(3))
def test_the_mean_lies_between_ifwg_and_ifwa(values, w):
    assume(min(w) > 0)
    assert nearly_within(ifwg(values, w), ifmean(values, w))
    assert nearly_within(ifmean(values, w), ifwa(values, w))


class TestLawsThatFail:
    def test_the_product_does_not_distribute_over_the_sum(self):
        a = IFN(0.5, 0.5)
        assert not (a * (a + a)).isclose(a * a + a * a, 0.01)

    def test_a_multiple_can_reverse_a_ranking(self):
        a, b = IFN(0.5, 0.4), IFN(0.3, 0.21)
        assert a > b
        assert 0.5 * a < 0.5 * b

    def test_one_full_rating_overrides_all_others_under_ifwa_but_not_in_the_mean(self):
        ratings = [IFN(1, 0), IFN(0.1, 0.8), IFN(0.1, 0.8)]
        assert ifwa(ratings) == IFN(1, 0)
        assert ifmean(ratings).score < 0
