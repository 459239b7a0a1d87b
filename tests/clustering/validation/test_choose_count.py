import numpy as np
import pytest

import ifsclust as ic
from tests.benchmarks.accuracy import as_table, planted_numbers, planted_words, read
from tests.clustering.methods.synthetic import blobs, far_apart

PAIRS = [0, 1, 4, 5, 30, 31]


def numbers(*shape):
    return planted_numbers(np.random.default_rng(0), *shape)


@pytest.mark.parametrize(("name", "c"), [("wine", 3), ("WDBC", 2), ("r15", 15), ("unbalance", 8)])
def test_auto_finds_the_classes_of_a_public_set(public_data, name, c):
    assert ic.cluster(read(public_data, name)).c == c


def test_auto_refines_to_a_count_between_its_coarse_steps():
    choice = ic.choose_count(numbers(250, 25, 30, 0.5))
    assert choice.c == 25
    assert {24, 26} <= choice.indices.keys()
    assert len(choice.indices) < 30


@pytest.mark.parametrize("method", ["ifs-fcm", "gk"])
def test_the_survey_ends_where_more_groups_are_hopeless(method):
    choice = ic.choose_count(numbers(300, 3, 4, 0.5), method=method)
    assert choice.c == 3
    assert max(choice.indices) < 20


def test_m_is_lowered_where_it_suits_a_dozen_groups_but_not_the_many_that_are_there():
    x = blobs(far_apart(16, 6, 7), [50, 50, 50, 8] * 4)[0]
    choice = ic.choose_count(x)
    assert ic.ifs_fcm(x, 12).m > choice.m == ic.ifs_fcm(x, 16).m


def test_the_chosen_count_and_its_neighbors_are_judged_by_their_searched_fits():
    x = np.random.default_rng(0).random((120, 3))
    choice = ic.choose_count(x)
    searched = ic.choose_count(x, range(choice.c - 1, choice.c + 2), m=choice.m).indices
    assert {c: choice.indices[c] for c in searched} == searched


@pytest.mark.parametrize("shape", [(9, 3, 5), (20, 2, 3), (30, 4, 5), (200, 3, 3)])
def test_repeated_ratings_do_not_each_become_a_group(shape):
    table = as_table(planted_words(np.random.default_rng(1), *shape))
    assert ic.cluster(table).c == shape[1]


def test_a_few_profiles_that_all_repeat_are_the_groups():
    assert ic.choose_count([0, 0, 0, 5, 5, 5, 9, 9, 9, 20, 20, 20]).c == 4


def test_noise_is_not_cut_into_crumbs():
    choice = ic.choose_count(np.random.default_rng(0).random((40, 4)))
    assert choice.c <= 7
    assert choice.too_fine[-1] == 20
    assert choice.to_frame()["votes"].null_count() == len(choice.too_fine)


def test_the_table_shows_why():
    choice = ic.choose_count(PAIRS)
    frame = choice.to_frame()
    assert frame["c"].to_list() == [2, 3]
    for row in frame.iter_rows(named=True):
        indices = ic.validity(ic.ifs_fcm(PAIRS, row["c"], m=choice.m))
        assert row["xie_beni"] == pytest.approx(indices.xie_beni, rel=1e-2)
        assert row["silhouette"] == pytest.approx(indices.silhouette)
    assert choice.votes["silhouette"] == frame["c"][frame["silhouette"].arg_max()]
    assert choice.votes["xie_beni"] == frame["c"][frame["xie_beni"].arg_min()]
    assert choice.c == frame["c"][frame["votes"].arg_max()] == 2


@pytest.mark.parametrize("n", [2, 3, 5])
def test_a_tiny_table_gets_two_groups(n):
    assert ic.choose_count(PAIRS[:n]).to_frame()["c"].to_list() == [2]


def test_a_range_skips_what_the_data_cannot_give_and_single_items_do_not_win():
    choice = ic.choose_count([0, 0, 1, 10, 11], range(1, 10**15))
    assert list(choice.indices) == [1, 2, 3, 4]
    assert choice.c == 2
    assert ic.choose_count(PAIRS, range(1, 2)).c == 1
    assert ic.choose_count(PAIRS, [5, 6]).c in (5, 6)


@pytest.mark.parametrize("method", ic.METHODS)
def test_every_method_can_choose(method):
    x = 0.5 + numbers(60, 3, 2, 0.3) / 25
    assert ic.choose_count(x, range(2, 5), method=method, seed=1).c == 3


def test_equivalence_skips_counts_that_no_level_gives():
    choice = ic.choose_count([0, 1, 10, 11, 20, 21, 50, 51], method="equivalence")
    assert list(choice.indices) == [2, 4]
    assert "modified_partition_coefficient" not in choice.votes


def test_a_tree_method_refuses_too_many_items_before_any_fit():
    with pytest.raises(ic.InputError, match="20,000"):
        ic.choose_count(np.arange(20_001), method="hierarchical")


def test_m_is_the_users_or_low_enough_that_no_fit_collapses():
    x = numbers(60, 3, 60, 3)
    assert ic.choose_count(x, range(2, 5), m=1.7).m == 1.7
    assert ic.choose_count(x, range(2, 5), m=1).c == 3
    choice = ic.choose_count(x, range(2, 6))
    assert choice.c == 3
    assert choice.to_frame()["xie_beni"].max() < 100


def test_a_sample_does_not_depend_on_the_order_of_rows_or_columns():
    x, weights = numbers(2500, 3, 3, 1), np.linspace(1, 2, 2500)
    first = ic.choose_count(x, range(2, 5), item_weights=weights)
    second = ic.choose_count(x[::-1, ::-1], range(2, 5), item_weights=weights[::-1])
    assert first.sample == 2000
    assert first.to_frame().to_numpy() == pytest.approx(second.to_frame().to_numpy())


def test_progress_counts_up_to_its_total():
    heard = []
    ic.choose_count(PAIRS, range(2, 5), progress=heard.append)
    assert [step.done for step in heard] == sorted(step.done for step in heard)
    assert {step.total for step in heard} == {3} == {heard[-1].done}


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (PAIRS, {"counts": range(3)}, "c must be"),
        (PAIRS, {"counts": range(7, 9)}, "from 1 to 6"),
        (PAIRS, {"counts": 3}, "counts must list"),
        (PAIRS, {"counts": []}, "counts must list"),
        (PAIRS, {"m": 0.5}, "m must be"),
        (PAIRS, {"sed": 1}, "seed"),
        (PAIRS, {"method": "kmean"}, "kmeans"),
        ([1, 1, 1, 1], {}, "Too few distinct"),
    ],
)
def test_bad_input_is_named(data, arguments, message):
    with pytest.raises(ic.InputError, match=message):
        ic.choose_count(data, **arguments)


def test_the_tail_of_a_skewed_group_is_not_counted_as_another(public_data):
    # Wolberg's tumors are benign or malignant. A few of the malignant have many mitoses.
    table = ic.read_table(public_data / "medical" / "breast-cancer-wisconsin.data", truth=11)
    assert ic.cluster(table).c == 2
