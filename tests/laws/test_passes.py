"""The compiled pass agrees with the NumPy pass, and both with the formulas written out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from ifsclust.clustering.engine.rows import MemoryRows

FUZZIFIERS = [1, 1.0001, 1.01, 1.05, 1.1, 1.25, 1 + 1 / 3, 1.5, 1.7, 2, 2.5, 7, 50]


@st.composite
def jobs(draw):
    """Rows, centers and m, with sizes on both sides of a vector and of a tile."""
    n = draw(st.sampled_from([1, 2, 15, 16, 17, 255, 256, 257, 700]))
    d, c = draw(st.integers(1, 19)), draw(st.integers(1, 9))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    tightness, offset = draw(st.sampled_from([1, 1e-3, 1e-8])), draw(st.sampled_from([0, 1e6]))
    centers = rng.normal(size=(c, d)) + offset
    points = centers[rng.integers(c, size=n)] + tightness * rng.normal(size=(n, d))
    if draw(st.booleans()):
        points[::3] = centers[rng.integers(c, size=len(points[::3]))]
    m = draw(st.sampled_from(FUZZIFIERS) | st.floats(1.001, 5))
    if m > 1 and draw(st.booleans()):  # At m = 1, rounding would choose between twins.
        centers[-1] = centers[0]
    # A low rate leaves some tiles without a blank; a high one leaves some rows without a value.
    points[rng.random((n, d)) < draw(st.sampled_from([0, 0.001, 0.5]))] = np.nan
    weights = rng.integers(4, size=n) / 2 if draw(st.booleans()) else None
    points = points.astype(draw(st.sampled_from([np.float64, np.float32])))
    return points, rng.uniform(0.1, 1, d), weights, centers, m


def both(points, shares, weights=None):
    return [MemoryRows(points, shares, weights, compiled=compiled) for compiled in (False, True)]


@given(jobs())
def test_sums_agree(job):
    *rows, centers, m = job
    plain, compiled = (each.sums(centers, m) for each in both(*rows))
    size = np.abs(centers).max() * plain.masses.max()
    assert_allclose(compiled.totals, plain.totals, rtol=1e-8, atol=1e-10 * size)
    assert_allclose(*np.broadcast_arrays(compiled.masses, plain.masses), rtol=1e-6, atol=1e-200)
    assert compiled.objective == pytest.approx(plain.objective, rel=1e-9, abs=0)
    assert compiled.weight == plain.weight


@given(jobs())
def test_memberships_and_labels_agree(job):
    *rows, centers, m = job
    plain, compiled = both(*rows)
    grades = compiled.memberships(centers, m)
    assert grades.dtype == rows[0].dtype
    assert_allclose(grades, plain.memberships(centers, m), atol=2e-7)
    distinct = np.unique(centers, axis=0)
    assert_array_equal(compiled.nearest(distinct), plain.nearest(distinct))


@pytest.mark.parametrize("m", [1.1, 1 + 1 / 3, 1.5, 1.7, 2, 3])
def test_both_follow_the_textbook(m):
    rng = np.random.default_rng(0)
    points, centers = rng.normal(size=(1001, 5)), rng.normal(size=(6, 5))
    squares = ((points[:, None] - centers) ** 2).sum(axis=2)
    grades = 1 / ((squares[:, :, None] / squares[:, None]) ** (1 / (m - 1))).sum(axis=2)
    for rows in both(points, np.ones(5)):
        sums = rows.sums(centers, m)
        assert_allclose(rows.memberships(centers, m), grades, rtol=1e-11)
        assert_allclose(sums.totals, (grades**m).T @ points, atol=1e-10)
        assert_allclose(sums.masses[:, 0], (grades**m).sum(axis=0), rtol=1e-12)
        assert sums.objective == pytest.approx((grades**m * squares).sum(), rel=1e-12)


@pytest.mark.parametrize("compiled", [False, True])
def test_threads_change_no_bit(compiled):
    rng = np.random.default_rng(1)
    points, centers = rng.normal(size=(70_001, 40)), rng.normal(size=(2, 40))
    one, many = (MemoryRows(points, np.ones(40), None, count, compiled) for count in (1, 8))
    assert many.is_large(2) == compiled
    first, second = one.sums(centers, 1.7), many.sums(centers, 1.7)
    assert_array_equal(first.totals, second.totals)
    assert first.objective == second.objective
    assert_array_equal(one.memberships(centers, 1.7), many.memberships(centers, 1.7))
