import numpy as np
import pytest
from sklearn.datasets import load_iris

import ifsclust as ic
from tests.benchmarks.accuracy import NOISE, as_table, planted_numbers, planted_words, read


def verdict(x, c=2, **options):
    return ic.clear_groups(ic.fcm(x, c, search=False, **options))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("name", ["iris", "wine", "seeds", "WDBC", "Wisconsin", "penguins", "a1"])
def test_public_sets_are_clear_even_at_a_wrong_count(public_data, name):
    assert ic.cluster(read(public_data, name), 5, method="kmeans").clear_groups is True


@pytest.mark.parametrize(
    "kind",
    [
        "uniform",
        "Gaussian",
        "lognormal",
        "random words",
        "with yes/no",
        "correlated words",
        "repeated rows",
        "mostly zero",
    ],
)
def test_nine_in_ten_tables_of_noise_are_not_clear(rng, kind):
    shapes = [(n, columns) for n in (25, 40, 60, 100, 400) for columns in (2, 6)]
    tables = (as_table(NOISE[kind](rng, shape)) for shape in shapes)
    said = [ic.cluster(table, 3, method="kmeans").clear_groups for table in tables]
    assert said.count(False) >= 9


def test_choosing_the_best_of_many_counts_does_not_make_noise_clear(rng):
    assert ic.cluster(as_table(NOISE["random words"](rng, (30, 8)))).clear_groups is False


def test_wide_noise_is_not_clear(rng):
    assert verdict(rng.normal(size=(50, 2000))) is False


@pytest.mark.parametrize("shape", [(500, 25, 30, 0.5), (500, 25, 2, 0.1), (150, 5, 200, 3)])
def test_planted_groups_are_clear(rng, shape):
    assert verdict(planted_numbers(rng, *shape)) is True


def test_planted_words_are_clear(rng):
    tables = [as_table(planted_words(rng, 20, c, 8)) for c in (2, 3, 4)]
    assert all(ic.cluster(table, 2).clear_groups for table in tables)
    assert ic.cluster(as_table(planted_words(rng, 24, 3, 6)), 3).clear_groups is True


@pytest.mark.parametrize(("n", "columns"), [(30, 1), (100, 3)])
def test_groups_on_one_criterion_are_clear_though_shuffling_keeps_them(rng, n, columns):
    x = rng.normal(size=(n, columns))
    x[::2, 0] += 12
    assert verdict(x) is True


def test_blanks_neither_make_nor_hide_groups(rng):
    blanks = np.where(rng.random((200, 5)) < 0.2, np.nan, 0)
    assert verdict(rng.random((200, 5)) + blanks) is False
    assert verdict(planted_numbers(rng, 200, 3, 5, 1) + blanks) is True


def test_a_criterion_of_weight_zero_has_no_say(rng):
    x = np.c_[rng.random((100, 2)), planted_numbers(rng, 100, 2, 2, 0.1)]
    assert verdict(x, weights=[1, 1, 0, 0]) is False


def test_the_verdict_ignores_the_norm_and_the_order_of_rows_and_columns(rng):
    # Groups so faint that the verdict goes either way, and any change of random draws would show.
    said = []
    for _ in range(12):
        x = rng.normal(size=(40, 4)) + 1.9 * (np.arange(40) % 2)[:, None]
        said.append(verdict(x))
        assert verdict(x[::-1, ::-1] * 3) is said[-1]
    assert set(said) == {True, False}
    assert verdict(planted_numbers(rng, 60, 3, 4, 1), norm="mahalanobis") is True


def test_a_small_table_can_be_clear_but_is_never_said_to_have_no_groups(rng, examples):
    assert ic.cluster(ic.read_table(examples / "suppliers.csv")).clear_groups is True
    said = [verdict(rng.random((n, 4))) for n in range(10, 20)]
    assert False not in said
    assert said.count(None) >= 9


def test_one_long_tailed_cloud_of_correlated_columns_is_not_clear(rng):
    shapes = [(n, columns) for n in (30, 50, 80, 120, 200) for columns in (4, 12)]
    said = [verdict(NOISE["correlated lognormal"](rng, shape)) for shape in shapes]
    assert said.count(False) >= 7


def test_too_few_items_or_distinct_items_get_no_verdict(rng):
    assert verdict(planted_numbers(rng, 9, 2, 3, 0.1)) is None
    assert verdict(rng.integers(5, size=100)) is None
    assert verdict(np.zeros(30), c=1) is None


@pytest.mark.parametrize("column", [2, 3])
def test_one_rounded_column_with_a_gap_is_not_said_to_have_no_groups(column):
    # No petal of Iris setosa is as long or as wide as any of the other two species.
    assert verdict(load_iris().data[:, column]) is not False
