"""What holds for every method, on arrays and on tables."""

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.clustering.features import as_features
from ifsclust.strategies import if_matrices
from tests.clustering.methods.synthetic import PLAIN, P, ratings, same_groups

TREES = {"hierarchical", "equivalence"}
RELATIONAL = {"fcmedoids", "relational-fcm"}
NO_BLANKS = TREES | RELATIONAL | {"gk"}
every = pytest.mark.parametrize("name", ic.METHODS)
# Gath-Geva's updates are shrunk toward the pooled estimate, so they need not lower J.
iterating = pytest.mark.parametrize("name", sorted(ic.METHODS.keys() - TREES - {"gath-geva"}))
seeds = st.integers(0, 2**32 - 1)
few = settings(max_examples=5)


def fit(name, data, c, **options):
    return ic.METHODS[name].run(data, c, **options)


def loose_pairs(seed, n=24):
    """IF pairs without groups, so that a result hangs on the start and the search."""
    return np.random.default_rng(seed).dirichlet([2, 2, 1], (n, 3))[..., :2]


def mixed_frame(seed):
    rng, pairs = np.random.default_rng(seed), loose_pairs(seed)
    return pl.DataFrame(
        {
            "name": [f"item {number}" for number in range(24)],
            "look_mu": pairs[:, 0, 0],
            "look_nu": pairs[:, 0, 1],
            "price": rng.lognormal(5, 0.5, 24),
            "mass": rng.normal(10, 2, 24),
            "brand": rng.choice(["ash", "birch", "cedar"], 24),
        }
    )


def grouped(frame, name, c=3, **reading):
    table = ic.DecisionTable.from_frame(frame, category="brand", **reading)
    return ic.cluster(table, c, method=name)


@every
@settings(max_examples=10)
@given(matrix=if_matrices(st.integers(1, 8), st.integers(1, 3)), c=st.integers(1, 4))
def test_memberships_sum_to_one_and_centers_are_if_numbers(name, matrix, c):
    refusal = ""
    try:
        part = fit(name, matrix, min(c, matrix.shape[0]))
    except ic.InputError as error:
        refusal = str(error)
    assume(not refusal.startswith(("Too few distinct", "No cut level")))
    assert not refusal
    assert ((part.memberships >= 0) & (part.memberships <= 1)).all()
    assert name == "pcm" or part.memberships.sum(axis=1) == pytest.approx(1)
    assert np.isfinite(part.history).all()
    # Valid, and more: each center lies within the ratings' own range of scores.
    scores, found = matrix.mu - matrix.nu, part.centers.mu - part.centers.nu
    assert (part.centers.mu + part.centers.nu <= 1).all()
    assert name == "li-yu" or (found <= scores.max(axis=0) + 1e-5).all()
    assert name == "li-yu" or (found >= scores.min(axis=0) - 1e-5).all()


@iterating
@few
@given(seed=seeds, m=st.sampled_from([1.3, 2, 3]), blanks=st.booleans())
def test_j_never_rises_in_plain_iteration(name, seed, m, blanks):
    pairs = loose_pairs(seed)
    if blanks and name not in NO_BLANKS:
        pairs[np.random.default_rng(seed).random(pairs.shape[:2]) < 0.2] = np.nan
    fuzzy = {"m": m} if "m" in ic.METHODS[name].options else {}
    start = {} if name in RELATIONAL else {"init": "random", **PLAIN}
    history = fit(name, pairs, 3, max_iter=25, **fuzzy, **start).history
    assert (np.diff(history) <= 1e-10 * history[0]).all()


@every
@few
@given(seed=seeds)
def test_the_order_of_rows_and_columns_does_not_matter(name, seed):
    pairs, rng = loose_pairs(seed), np.random.default_rng(seed)
    rows, columns = rng.permutation(24), rng.permutation(3)
    moved = fit(name, pairs[rows][:, columns], 3)
    assert same_groups(moved.labels, fit(name, pairs, 3).labels[rows])


@every
@settings(max_examples=2)
@given(seed=seeds)
def test_a_table_s_order_units_and_costs_do_not_matter(name, seed):
    frame, rows = mixed_frame(seed), np.random.default_rng(seed).permutation(24)
    changed = frame[rows].with_columns(pl.col("price") * 1000, pl.col("mass") * 1.8 + 32)
    changed = changed.select("name", "brand", "mass", "look_mu", "look_nu", "price")
    labels = grouped(changed, name, cost="price,look", assume=True).partition.labels
    assert same_groups(labels, grouped(frame, name).partition.labels[rows])


@every
def test_planted_groups_are_found_in_if_numbers_and_in_numbers(name):
    pairs, truth = ratings()
    assert fit(name, pairs, 3).labels.tolist() == truth.tolist()
    assert fit(name, pairs[..., 0].astype(np.float32), 3).labels.tolist() == truth.tolist()


@every
@pytest.mark.parametrize("n", [1, 2, 5])
def test_one_group_and_as_many_groups_as_items(name, n):
    pairs = loose_pairs(0, n)
    for c in (1, n):
        part = fit(name, pairs, c)
        assert np.isfinite(part.memberships).all()
        assert ic.METHODS[name].finds_count or part.sizes.tolist() == [n // c] * c


@every
@pytest.mark.parametrize("rows", [[0, 0, 0, 0.5], [0.5] * 4])
def test_too_few_distinct_items_are_refused(name, rows):
    with pytest.raises(ic.InputError, match="Too few distinct items"):
        fit(name, rows, 3)


@every
@pytest.mark.parametrize("c", [0, 5, 2.5, "2"])
def test_a_count_out_of_range_is_refused(name, c):
    with pytest.raises(ic.InputError, match="c must be a whole number from 1 to 4"):
        fit(name, P / 11, c)


@pytest.mark.parametrize("name", [name for name in ic.METHODS if name != "li-yu"])
@pytest.mark.parametrize("moved", [P + 1e9, P * 1e-12, P * 1e150], ids=["far", "tiny", "huge"])
def test_a_shift_or_a_common_scale_leaves_the_memberships(name, moved):
    assert fit(name, moved, 2).memberships == pytest.approx(fit(name, P, 2).memberships, abs=1e-5)


@every
@pytest.mark.parametrize("constant", [0.0, 7.3])
def test_a_constant_column_gets_weight_zero_and_changes_nothing(name, constant):
    frame = mixed_frame(0)
    grouping = grouped(frame.with_columns(flat=constant), name)
    assert grouping.weights.values[-1] == 0
    assert "flat" in " ".join(grouping.warnings)
    plain = grouped(frame, name).partition.memberships
    assert grouping.partition.memberships == pytest.approx(plain, abs=1e-4)


@every
def test_a_criterion_of_weight_zero_does_not_count_even_where_blank(name):
    pairs, weights = loose_pairs(1), [1, 1 if ic.METHODS[name].learns_space else 2]
    plain = fit(name, pairs[:, :2], 3, weights=weights).memberships
    pairs[3, 2] = np.nan
    assert fit(name, pairs, 3, weights=[*weights, 0]).memberships == pytest.approx(plain, abs=1e-4)


@every
def test_blanks_change_no_group_or_are_refused_with_a_method_that_takes_them(name):
    pairs, truth = ratings()
    pairs[2, 1] = pairs[5] = np.nan
    if name in NO_BLANKS:
        with pytest.raises(ic.InputError, match=r"row 2 has one in column 1.*use ifs-fcm"):
            fit(name, pairs, 3)
        return
    part = fit(name, pairs, 3)
    assert part.labels.tolist() == np.where(np.arange(24) == 5, -1, truth).tolist()
    assert np.isnan(part.memberships).any(axis=1).tolist() == (np.arange(24) == 5).tolist()


@iterating
def test_the_space_and_the_prototypes_suffice_to_grade_the_items_again(name):
    pairs = loose_pairs(2)
    part = fit(name, pairs, 3)
    assert type(part.prototypes) is ic.METHODS[name].prototypes
    assert part.predict_memberships(pairs) == pytest.approx(part.memberships)
    assert part.predict(pairs).tolist() == part.labels.tolist()
    assert part.labels.tolist() == part.memberships.argmax(axis=1).tolist()


@every
def test_the_input_is_left_as_it_was(name):
    features = as_features(ratings()[0].tolist())
    before = features.values.copy()
    fit(name, features, 3)
    assert np.array_equal(features.values, before)
