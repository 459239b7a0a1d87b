"""What holds for every kind of number, and what ties each kind to IF numbers or to intervals."""

import operator
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust import IFN
from ifsclust import strategies as values

MATRICES = {
    "if": values.if_matrices,
    "interval-valued": values.ivif_matrices,
    "pythagorean": values.qrung_matrices,
    "fermatean": lambda *shape: values.qrung_matrices(*shape, q=3),
    "interval": values.interval_matrices,
    "triangular": values.tfn_matrices,
}
GRADED = list(MATRICES)[:4]
every_kind = pytest.mark.parametrize("kind", MATRICES)
amounts = st.one_of([st.tuples(*[kind] * 3) for kind in (values.intervals(), values.tfns())])


def drawn(data, kind, rows=3, columns=1):
    return data.draw(MATRICES[kind](rows, columns))


def cells(matrix):
    return [matrix[at] for at in np.ndindex(matrix.shape)]


def if_numbers(x):
    """The IF numbers that x is, by the definition of its kind."""
    if isinstance(x, ic.IVIFN):
        return [IFN(mu, nu) for mu, nu in zip(x.mu, x.nu, strict=True)]
    return [IFN(x.mu**x.q, x.nu**x.q)] if isinstance(x, ic.QRung) else [x]


@pytest.mark.parametrize("kind", GRADED[1:])
@given(st.data(), st.floats(0.5, 3), values.weights(2))
def test_each_operation_is_that_of_the_if_numbers(kind, data, k, w):
    """So every law of IF arithmetic carries over."""
    # Rounded, since a small power magnifies the last bit of a grade near 0 or 1.
    a, b = cells(round(drawn(data, kind, 2), 3))
    for operation in (
        *(operator.add, operator.mul, operator.or_, operator.and_),
        lambda x, y: x.union(y, "lukasiewicz"),
        lambda x, y: k * ~x,
        lambda x, y: x**k,
        lambda x, y: ic.ifwa([x, y], w),
        lambda x, y: ic.ifwg([x, y], w),
    ):
        expected = list(map(operation, if_numbers(a), if_numbers(b)))
        np.testing.assert_allclose(if_numbers(operation(a, b)), expected, atol=1e-7)
    assert a.score == pytest.approx(np.mean([x.score for x in if_numbers(a)]))
    assert a.accuracy == pytest.approx(np.mean([x.accuracy for x in if_numbers(a)]))


@every_kind
@given(st.data())
def test_ranking_is_a_total_order_that_ranks_follow(kind, data):
    matrix = drawn(data, kind)
    a, b, _ = numbers = cells(matrix)
    assert [a < b, a == b, a > b].count(True) == 1
    order = sorted(range(3), key=numbers.__getitem__)
    assert numbers[order[0]] <= numbers[order[1]] <= numbers[order[2]]
    assert (np.diff(matrix.score[order, 0]) > -1e-6).all()
    assert (np.diff(matrix.ranks()[order, 0]) <= 0).all()


@every_kind
@given(st.data(), values.weights(2))
def test_matrices_do_to_each_element_what_numbers_do(kind, data, w):
    p, q = drawn(data, kind, 2, 2), drawn(data, kind, 2, 2)
    for i, j in np.ndindex(2, 2):
        assert (p + q)[i, j].isclose(p[i, j] + q[i, j])
        assert (p * q[0, :])[i, j].isclose(p[i, j] * q[0, j])
        assert (q[0, 0] + p)[i, j].isclose(q[0, 0] + p[i, j])
        assert (w * p)[i, j].isclose(w.values[j] * p[i, j])
    assert sum([p, q]) == p + q == q + p


@every_kind
@given(st.data(), values.weights(3))
def test_averages_are_idempotent_and_bounded(kind, data, w):
    matrix = drawn(data, kind, 1, 3)
    a, parts = matrix[0, 0], np.asarray(matrix)[0]
    for average in (ic.ifmean, ic.ifwa, ic.ifwg)[: 3 if kind in GRADED else 1]:
        assert average([a, a, a], w) == a
        mean = average(matrix, w)[0]
        assert mean.isclose(average(cells(matrix), w))
        assert (parts.min(axis=0) - 1e-15 <= np.asarray(mean)).all()
        assert (np.asarray(mean) <= parts.max(axis=0) + 1e-15).all()


@every_kind
@given(st.data(), st.sampled_from(["euclidean", "hamming", "hausdorff"]), values.weights(2))
def test_metric_axioms(kind, data, measure, w):
    matrix = drawn(data, kind, 3, 2)
    d = ic.distance_matrix(matrix, measure, weights=w)
    assert not d.diagonal().any()
    assert d[0, 2] <= d[0, 1] + d[1, 2] + 1e-9
    assert d[0, 1] == pytest.approx(ic.distance(matrix[1, :], matrix[0, :], measure, weights=w))
    assert kind not in GRADED or d.max() <= 1 + 1e-12


@pytest.mark.parametrize("kind", GRADED)
@given(st.data(), st.sampled_from(["default", "szmidt-kacprzyk", "ye", "de-luca-termini"]))
def test_entropy_is_within_0_and_1_and_the_same_for_a_complement(kind, data, formula):
    matrix = drawn(data, kind)
    entropies = matrix.entropies(formula)
    assert entropies.min() >= 0
    assert entropies.max() <= 1
    np.testing.assert_allclose((~matrix).entropies(formula), entropies, atol=1e-12)


@every_kind
@given(st.data(), st.integers(0, 4))
def test_values_survive_rounding_frames_and_pickling(kind, data, places):
    matrix = drawn(data, kind, 2, 2)
    assert round(matrix, places).isclose(matrix, 10.0**-places)
    q = {"q": matrix.q} if hasattr(matrix, "q") else {}
    for value in matrix, matrix.row(0):
        assert type(value).from_frame(value.to_frame(), **q) == value
    for value in matrix, matrix.row(0), matrix[0, 0]:
        assert hash(pickle.loads(pickle.dumps(value))) == hash(value)


@given(amounts, st.floats(0, 1), st.floats(0, 1))
def test_arithmetic_on_amounts_holds_every_result_of_their_members(three, s, t):
    a, b, _ = three
    x, y = a.low + s * (a.high - a.low), b.low + t * (b.high - b.low)
    divides = b.low > 1e-3 or b.high < -1e-3
    for operation in operator.add, operator.sub, operator.mul, *[operator.truediv] * divides:
        result = operation(a, b)
        assert result.low - 1e-6 <= operation(x, y) <= result.high + 1e-6


@given(amounts, st.floats(-10, 10))
def test_sums_of_amounts_associate_and_multiples_distribute(three, k):
    a, b, c = three
    assert ((a + b) + c).isclose(a + (b + c))
    assert (k * (a + b)).isclose(k * a + k * b)
    assert a * b == b * a
    assert (a - b).score == pytest.approx(a.score - b.score, abs=1e-9)
