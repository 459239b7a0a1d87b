import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import lognorm, multivariate_t
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.mixture import GaussianMixture

import ifsclust as ic
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.skew.log_scale import from_log, to_log
from tests.benchmarks.accuracy import blobs


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def tilted(rng, n=100):
    x, truth = blobs(rng, [n] * 3, 4, 6)
    return x @ rng.normal(size=(4, 4)), truth


def test_the_full_shape_finds_the_means_and_sizes_of_scikit_learns_mixture(rng):
    x, truth = blobs(rng, [1500, 500], 2, 4)
    x[truth == 1] *= [1, 0.5]
    found = ic.gath_geva(x, 2, shape="full", tol=1e-7)
    peer = GaussianMixture(2, tol=1e-8, means_init=found.centers, max_iter=500).fit(x)
    assert found.converged
    assert_allclose(found.centers, peer.means_, atol=0.02)
    assert_allclose(found.prototypes.sizes, peer.weights_, atol=0.005)


def test_converged_says_whether_the_centers_settled(rng):
    x = blobs(rng, [300, 100], 2, 3.5)[0]
    cut_short, settled = (
        ic.gath_geva(x, 2, stop="centers", tol=1e-6, max_iter=most) for most in (1, 500)
    )
    assert (cut_short.converged, settled.converged) == (False, True)
    assert "without converging" in cut_short.warnings[0]
    after = settled.prototypes.step(settled.data.rows).updated
    assert_allclose(after.centers, settled.prototypes.centers, atol=1e-5)


@pytest.mark.parametrize("rows", [1000, 30_000])
def test_the_objective_is_minus_the_log_likelihood_of_all_rows_in_their_units(rng, rows):
    x = blobs(rng, [rows] * 2, 2, 5)[0] * [1000, 0.3]
    peer = GaussianMixture(2, random_state=0).fit(x)
    found = ic.gath_geva(x, 2, shape="full")
    assert found.objective / len(x) == pytest.approx(-peer.score(x), abs=0.01)


def test_the_objective_counts_log_scales_blanks_and_item_weights(rng):
    x, weights = rng.lognormal(3, 1, (2000, 2)), rng.integers(1, 4, 2000)
    x[::3, 1] = np.nan
    due = -weights @ np.nansum(lognorm(1, scale=np.exp(3)).logpdf(x), axis=1)
    found = ic.gath_geva(x, 1, shape="full", item_weights=weights)
    assert found.objective == pytest.approx(due, rel=0.005)


@pytest.mark.parametrize("shape", ["diagonal", "shared-full"])
@pytest.mark.parametrize("blank", [0, 0.3])
def test_densities_are_scipys_marginals_of_the_known_cells(rng, shape, blank):
    x = tilted(rng)[0]
    found = ic.gath_geva(x, 3, shape=shape)
    variables = attrs.evolve(found.prototypes.variables, floors=np.zeros(4))
    mixture = attrs.evolve(found.prototypes, variables=variables)
    points = found.data.rows.points[::15].copy()
    points[:, 1:][rng.random((20, 3)) < blank] = np.nan
    scores = -mixture.dissimilarities(Block.of(points, None, np.ones(4)))
    for z, row in zip(points / variables.units, scores, strict=True):
        known = ~np.isnan(z)
        for k, factor in enumerate(mixture.factors):
            covariance = np.linalg.inv(factor @ factor.T)[np.ix_(known, known)]
            group = multivariate_t((mixture.centers[k] / variables.units)[known], covariance, df=8)
            due = np.log(mixture.sizes[k] * group.pdf(z[known]))
            assert row[k] - known.sum() * np.log(2 * np.pi) / 2 == pytest.approx(due)


def test_groups_are_found_behind_a_common_size_factor(rng):
    x, truth = blobs(rng, [80] * 4, 12, 5)
    assert ari(truth, ic.gath_geva(x + 3 * rng.normal(size=(320, 1)), 4).labels) > 0.85


def test_amounts_that_only_far_groups_correlate_both_count(rng):
    truth = np.arange(150) % 3
    x = np.array([[0, 0], [0, 8], [900, 900]])[truth] + rng.normal(size=(150, 2))
    assert ic.gath_geva(x, 3).weights.values.min() > 0.1


def test_blanks_leave_the_groups_and_their_centers(rng):
    x, truth = blobs(rng, [100] * 3, 6, 9)
    found = ic.gath_geva(np.where(rng.random(x.shape) < 0.2, np.nan, x), 3)
    assert ari(truth, found.labels) > 0.95
    assert_allclose(found.centers, [x[truth == k].mean(axis=0) for k in range(3)], atol=0.2)


@pytest.mark.parametrize(("gap", "sizes"), [(4, [100, 100]), (20, [100, 100]), (6, [300, 60])])
def test_an_item_halfway_between_two_groups_gets_about_a_half(rng, gap, sizes):
    found = ic.gath_geva(blobs(rng, sizes, 3, gap)[0], 2)
    assert found.predict_memberships([found.centers.mean(axis=0)]).max() < 0.7
    assert np.median(found.memberships.max(axis=1)) > 0.9


def test_units_and_the_order_of_rows_and_columns_do_not_matter(rng):
    x, order = blobs(rng, [60] * 3, 4, 3)[0], rng.permutation(180)
    found = ic.gath_geva(x, 3)
    other = ic.gath_geva((x * [1e-12, 1, 1e150, 7] + [0, 1e6, 0, 0])[order, ::-1], 3)
    assert ari(found.labels[order], other.labels) == 1
    assert_allclose(other.weights.values[::-1], found.weights.values, atol=1e-6)


def test_a_weight_of_zero_leaves_a_column_out_and_other_weights_are_refused(rng):
    x, truth = blobs(rng, [50, 50], 2, 8)
    x = np.c_[x, rng.normal(size=100) + 100 * (np.arange(100) % 2)]
    found = ic.gath_geva(x, 2, weights=[1, 1, 0])
    assert ari(truth, found.labels) == 1
    assert found.weights.values[2] == 0
    assert_allclose(found.centers[:, 2], [x[:50, 2].mean(), x[50:, 2].mean()], atol=0.1)
    with pytest.raises(ic.InputError, match="use ifs-fcm"):
        ic.gath_geva(x, 2, weights=[1, 2, 3])


def test_a_row_far_out_in_two_columns_is_no_typo(rng):
    x = blobs(rng, [50, 50], 3, 8)[0]
    x[0, 0], x[1, :2] = 500, 500
    blank = np.isnan(ic.gath_geva(x, 2).data.rows.points)
    assert np.argwhere(blank).tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("columns", "c", "options", "message"),
    [
        (201, 2, {}, "200"),
        (2, 101, {}, "1 to 100"),
        (2, 2, {"shape": "round"}, "shape"),
    ],
)
def test_refusals(rng, columns, c, options, message):
    with pytest.raises(ic.InputError, match=message):
        ic.gath_geva(rng.random((120, columns)), c, **options)


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e6, 1e6), st.floats(-1e3, 1e3), st.floats(1e-3, 1e3))
def test_the_log_scale_is_undone_on_both_sides_of_its_least_value(x, low, shift):
    assert from_log(to_log(np.array(x), low, shift), low, shift) == pytest.approx(x, abs=1e-6)
