"""The routes that only large matrices take agree with plain ones, in bounded memory."""

import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import cdist, squareform

from ifsclust import FuzzyMatrix, IFMatrix, distance_matrix
from ifsclust.algebra import composition


def ratings(*shape):
    mu, nu, _ = np.moveaxis(np.random.default_rng(shape).dirichlet([1, 1, 1], shape), -1, 0)
    return IFMatrix(mu, nu)


def peak_bytes(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def python(script):
    return subprocess.run([sys.executable, "-c", script], timeout=120).returncode


@pytest.mark.parametrize("compiled_from", [0, 10**18], ids=["compiled", "numpy"])
@pytest.mark.parametrize(("n", "m", "p"), [(1, 1, 1), (3, 2, 5), (50, 67, 515), (40, 33, 1)])
def test_both_routes_give_the_definition_on_ragged_tiles(monkeypatch, compiled_from, n, m, p):
    monkeypatch.setattr(composition, "COMPILED_FROM", compiled_from)
    monkeypatch.setattr(composition, "_TERMS_IN_JOB", 1)
    r, s = ratings(n, m), ratings(m, p)
    mu, nu = r.mu[:, :, None], r.nu[:, :, None]
    expected = IFMatrix(np.minimum(mu, s.mu).max(axis=1), np.maximum(nu, s.nu).min(axis=1))
    assert r @ s == r.compose(s, threads=1) == expected
    expected = IFMatrix((mu * s.mu).max(axis=1), (nu + s.nu - nu * s.nu).min(axis=1))
    assert r.compose(s, "product").isclose(expected, 1e-15)


def test_composition_agrees_with_scikit_fuzzy():
    fuzz = pytest.importorskip("skfuzzy")
    r, s = FuzzyMatrix(ratings(9, 7).mu), FuzzyMatrix(ratings(7, 8).mu)
    assert np.array_equal(r @ s, fuzz.maxmin_composition(r.values, s.values))
    assert np.array_equal(r.compose(s, "product"), fuzz.maxprod_composition(r.values, s.values))


def test_composition_needs_no_cube():
    r = FuzzyMatrix(ratings(200, 200).mu)
    assert peak_bytes(lambda: r @ r) < 5 * r.values.nbytes


def test_all_pairs_across_tiles_agree_with_scipy_and_need_no_cube():
    p = ratings(600, 40)
    points = np.hstack([p.mu, p.nu, p.pi])
    np.testing.assert_allclose(distance_matrix(p), cdist(points, points) / np.sqrt(80))
    np.testing.assert_allclose(
        distance_matrix(p, "hamming"), cdist(points, points, "cityblock") / 80
    )
    assert peak_bytes(lambda: distance_matrix(p)) < 4 * 8 * 600**2


def test_the_closure_is_single_linkage():
    # Rounding makes many ties, which a spanning tree may break either way.
    apart = distance_matrix(ratings(150, 2)).round(2)
    closure = FuzzyMatrix(1 - apart).transitive_closure()
    assert np.array_equal(closure, 1 - squareform(cophenet(linkage(squareform(apart), "single"))))


def test_small_jobs_never_load_numba():
    script = """
import sys, numpy, ifsclust
r = ifsclust.FuzzyMatrix(numpy.tri(100))
assert r @ r == r.transitive_closure() and "numba" not in sys.modules
"""
    assert python(script) == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_large_jobs_run_with_no_cache_folder_and_after_a_fork():
    script = """
import os, sys, numpy, ifsclust
from numba.core.caching import CacheImpl

def read_only(self):
    raise PermissionError
for locator in CacheImpl._locator_classes:
    locator.ensure_cache_path = read_only

r = ifsclust.FuzzyMatrix(numpy.tri(400))
assert r @ r == r
assert sys.modules["ifsclust.algebra.composition_kernel"].raise_to_product.stats.cache_path is None
if os.fork() == 0:
    os._exit(int(r @ r != r))
assert os.wait()[1] == 0
"""
    assert python(script) == 0
