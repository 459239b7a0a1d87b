from pathlib import Path

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score as ari

import ifsclust as ic
from ifsclust.decision.stability import stability
from tests.benchmarks.accuracy import FAMILIES, WORDS, as_table, blobs

CASES = Path(__file__).parent.parent / "cases" / "grouping"
TRUTH = np.arange(120) % 3


@pytest.fixture(scope="module")
def frame():
    """Synthetic customers, with every kind of cell, two unrelated columns, blanks and a typo."""
    rng = np.random.default_rng(0)
    spend = np.exp(rng.normal(3 + 2 * TRUTH, 0.4)).round(1)
    age = rng.normal(30 + 15 * TRUTH, 4).round()
    age[:2] = 3000, np.nan
    mu = (rng.uniform(0.1, 0.3, 120) + 0.2 * TRUTH).round(2)
    return pl.DataFrame(
        {
            "name": [f"c{i}" for i in range(120)],
            "spend": spend,
            "age": pl.Series(age).fill_nan(None),
            "service": WORDS[TRUTH + rng.integers(3, size=120)],
            "trust": [f"({m}, {0.8 - m + 0.1 * rng.random():.2f})" for m in mu],
            "shop": np.array(["north", "east", "west"])[(TRUTH + (rng.random(120) < 0.2)) % 3],
            "mail": rng.choice(["yes", "no"], 120),
            "luck": rng.normal(size=120),
        }
    )


@pytest.fixture(scope="module")
def table(frame):
    return ic.DecisionTable.from_frame(frame, category="shop")


@pytest.fixture(scope="module")
def grouping(table):
    return ic.cluster(table)


def test_mixed_cells_are_grouped_by_what_matters(grouping):
    assert (grouping.partition.method, grouping.c, grouping.clear_groups) == ("gath-geva", 3, True)
    assert ari(TRUTH, grouping.labels) == 1
    criteria = {each["name"]: each for each in grouping.to_dict()["criteria"]}
    assert criteria["mail"]["importance"] + criteria["luck"]["importance"] < 0.03
    assert [name for name, each in criteria.items() if each["log_scale"]] == ["spend"]
    assert not {trait.criterion for g in grouping.groups for trait in g.traits} & {"mail", "luck"}


def test_centers_are_in_the_tables_units_and_the_typo_is_named(grouping):
    assert_allclose([g.center["spend"] for g in grouping.groups], np.exp([3, 5, 7]), rtol=0.2)
    assert_allclose([g.center["age"] for g in grouping.groups], [30, 45, 60], atol=2)
    assert grouping.groups[0].center["shop"]["north"] > 0.7
    assert "1 far-out value counted as blank in the grouping: c0 (age 3000)." in grouping.warnings


def test_a_row_that_is_far_out_everywhere_makes_no_group_and_is_named():
    x, truth = blobs(np.random.default_rng(0), [60] * 3, 4, 8)
    x[0] = 500
    found = ic.cluster(as_table(x), 3)
    assert ari(truth[1:], found.labels[1:]) == 1
    assert found.warnings[0].startswith("4 far-out values counted in full in the grouping: 1 (")


def test_naming_the_method_and_the_count_repeats_the_result(table, grouping):
    again = ic.cluster(table, grouping.c, method="gath-geva")
    assert_allclose(again.memberships, grouping.memberships)
    compared = ic.compare(table, 3, "gath-geva")
    assert compared.outcomes[0].labels.tolist() == grouping.labels.tolist()


@pytest.mark.parametrize(
    "options", [{"weights": "spend=60%"}, {"weights": "equal"}, {"m": 2}, {"scale": "zscore"}]
)
def test_a_stated_priority_keeps_ifs_fcm(table, options):
    found, plain = (ic.cluster(table, 3, **options, method=m) for m in ("auto", "ifs-fcm"))
    assert found.partition == plain.partition


def test_a_row_of_weights_keeps_ifs_fcm(tmp_path):
    rows = [f"i{i},{i % 7},{i * i % 11}" for i in range(60)]
    (tmp_path / "t.csv").write_text("\n".join(["item,a,b", "Weight,70%,30%", *rows]))
    assert not ic.cluster(ic.read_table(tmp_path / "t.csv"), 2).learned


@pytest.mark.parametrize(("rows", "c"), [(23, 2), (120, 1), (120, 16)])
def test_too_few_items_for_the_groups_keep_ifs_fcm(table, rows, c):
    assert ic.cluster(table.take(np.arange(rows)), c).partition.method == "ifs-fcm"


@pytest.mark.parametrize("dropped", [[], ["mail"]])
def test_learning_starts_at_24_items_with_or_without_a_yes_no(frame, dropped):
    table = ic.DecisionTable.from_frame(frame.drop(dropped))
    methods = [ic.cluster(table.take(np.arange(n)), 2).partition.method for n in (23, 24)]
    assert methods == ["ifs-fcm", "gath-geva"]


def test_39_items_make_three_groups():
    found = ic.cluster(ic.read_table(CASES / "items_39.csv", truth="true"))
    assert (found.c, found.truth.ari) == (3, 1)


@pytest.mark.parametrize(
    "options",
    [
        {"max_iter": 500, "tol": 1e-6},
        {"stop": "memberships", "threshold": 0.9999},
        {"assign": "membership", "accelerate": False},
        {"m": "auto", "init": "density", "search": True, "noise": None, "weights": "auto"},
    ],
)
def test_a_shared_option_or_a_spelled_out_default_keeps_the_method(table, grouping, options):
    found = ic.cluster(table, 3, **options)
    assert found.partition.method == "gath-geva"
    assert ari(found.memberships.argmax(axis=1), grouping.labels) == 1


@pytest.mark.parametrize(
    ("c", "options", "reason"),
    [(3, {}, None), (3, {"m": 2}, "has no option m"), (16, {}, "fewer than 8 items to a group")],
)
def test_auto_gives_its_reason_for_ifs_fcm(table, c, options, reason):
    found = ic.cluster(table, c, **options).method_reason
    assert found is None if reason is None else reason in found


def test_learning_leaves_the_ranking_alone(frame):
    table = ic.DecisionTable.from_frame(frame.drop("shop"), cost="age")
    learned, plain = (ic.cluster(table, 3, method=m) for m in ("auto", "ifs-fcm"))
    assert learned.learned
    assert learned.weights == plain.weights
    assert_allclose(learned.ranking.scores, ic.rank(table).scores)
    weighted = ic.cluster(table, 3, method="gath-geva", weights="spend=60%")
    assert any("ranking alone" in warning for warning in weighted.warnings)


@pytest.mark.parametrize("name", FAMILIES)
def test_planted_families_are_found(name):
    x, truth = FAMILIES[name](np.random.default_rng(11))
    assert ari(truth, ic.cluster(as_table(x), 3).labels) > 0.9


def test_a_coin_flip_makes_no_groups():
    found = ic.cluster(ic.read_table(CASES / "unrelated_yes_no.csv"))
    assert found.labels.tolist() == [0, 1, 2] * 20


@pytest.mark.parametrize("c", [3, "auto"])
def test_a_group_of_one_percent_is_found(c):
    assert ic.cluster(ic.read_table(CASES / "rare_group.csv", truth="class"), c).truth.ari == 1


def test_repeated_noise_is_not_clear():
    assert ic.cluster(ic.read_table(CASES / "repeated_noise.csv")).clear_groups is False


def test_answers_without_their_code_for_dont_know_make_three_groups():
    table = ic.read_table(CASES / "dont_know_code_99.csv", missing="99")
    assert ari(np.arange(90) % 3, ic.cluster(table).labels) > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_an_even_cloud_is_not_cut_in_halves(seed):
    rng, truth = np.random.default_rng(seed), np.arange(240) % 3
    x = 6 * np.eye(3)[truth] + rng.uniform(-1, 1, (240, 3)) * (0.5 + np.eye(3)[truth])
    assert ic.cluster(as_table(x)).c == 3


def test_a_yes_no_does_not_split_the_groups_of_a_small_table():
    rng, truth = np.random.default_rng(0), np.arange(30) % 3
    columns = {"age": rng.normal(25 + 20 * truth, 4), "spend": np.exp(rng.normal(4 + truth, 0.2))}
    frame = pl.DataFrame({**columns, "mail": rng.choice(["yes", "no"], 30)})
    assert ari(truth, ic.cluster(ic.DecisionTable.from_frame(frame)).labels) == 1


def test_a_stark_trait_is_named_beside_a_starker_one():
    rng, far = np.random.default_rng(0), np.arange(200) < 20
    frame = pl.DataFrame({"visits": rng.normal(20 + 60 * far), "age": rng.normal(30 + 9 * far)})
    group = ic.cluster(ic.DecisionTable.from_frame(frame), 2).groups[0]
    assert [trait.title for trait in group.traits] == ["higher visits", "higher age"]


def test_near_groups_are_told_apart_beside_a_far_one():
    truth = np.arange(300) % 3
    x = np.array([[0, 0], [5, 0], [0, 60]])[truth] + np.random.default_rng(0).normal(size=(300, 2))
    assert ari(truth, ic.cluster(as_table(x)).labels) > 0.95


def test_profiles_a_few_steps_apart_on_two_ratings_are_counted():
    truth = np.arange(150) % 5
    profiles = np.array([[1, 1], [1, 5], [3, 3], [5, 1], [5, 5]])
    x = (profiles[truth] + np.random.default_rng(0).normal(0, 0.55, (150, 2))).round()
    assert ic.cluster(as_table(x)).c == 5


def test_more_than_a_dozen_skewed_groups_are_counted():
    x, truth = blobs(np.random.default_rng(0), [25] * 14, 4, 8)
    assert ari(truth, ic.cluster(as_table(np.exp(x / 4))).labels) > 0.95


def test_an_unrelated_amount_in_three_units_makes_no_groups():
    rng = np.random.default_rng(0)
    (x, truth), metres = blobs(rng, [100] * 3, 3, 6), rng.uniform(10, 50, 300)
    x = np.c_[x, metres, (metres / 0.3048).round(1), (metres / 0.9144).round(1)]
    found, flipped = (ic.cluster(as_table(cells), 3) for cells in (x, x[:, ::-1]))
    assert ari(truth, found.labels) > 0.95
    assert_allclose(found.memberships, flipped.memberships, atol=1e-6)


def test_an_unrelated_category_of_many_levels_costs_no_group():
    rng = np.random.default_rng(0)
    x, towns = blobs(rng, [100] * 3, 3, 5)[0], [f"t{k}" for k in rng.integers(100, size=300)]
    frame = pl.DataFrame(x).with_columns(town=pl.Series(towns))
    assert ic.cluster(ic.DecisionTable.from_frame(frame, category="town")).c == 3


def test_survey_weights_count_in_the_learned_centers():
    rng = np.random.default_rng(0)
    x, truth = blobs(rng, [100] * 3, 2, 9)
    means = np.array([x[truth == k].mean(axis=0) for k in range(3)])
    weights = np.where(x[:, 0] > means[truth, 0], 3.5, 0.5)
    frame = pl.DataFrame(np.c_[x, rng.random((300, 3))]).with_columns(survey_weight=weights)
    found = ic.cluster(ic.DecisionTable.from_frame(frame))
    assert found.learned
    assert ari(truth, found.labels) == 1
    due = [np.average(x[truth == k, 0], weights=weights[truth == k]) for k in range(3)]
    assert_allclose([g.center["column_0"] for g in found.groups], due, atol=0.1)


def test_a_few_tiny_amounts_make_no_group_on_the_log_scale():
    truth = np.arange(200) % 2
    x = np.exp(np.random.default_rng(0).normal(8 + 2 * truth, 0.3))
    x[:12:2] = 1, 2, 2, 3, 4, 5
    assert ari(truth, ic.cluster(as_table(x[:, None]), 2, scale="log", m=2).labels) == 1


def test_a_range_bounds_the_count():
    table = as_table(blobs(np.random.default_rng(0), [30] * 3, 3, 9)[0])
    found = ic.cluster(table, "4..5")
    assert found.learned
    assert set(found.choice.indices) == {4, 5}


def test_the_mall_has_its_five_textbook_groups(public_data):
    found = ic.cluster(ic.read_table(public_data / "products/Mall_Customers.csv"))
    keys = "Annual Income (k$)", "Spending Score (1-100)"
    thirds = [tuple(np.digitize([g.center[key] for key in keys], [40, 70])) for g in found.groups]
    assert sorted(thirds) == [(0, 0), (0, 2), (1, 1), (2, 0), (2, 2)]


@pytest.mark.parametrize("seed", range(2))
def test_laptops_get_a_log_scale_and_no_group_of_nearly_all(public_data, seed):
    found = ic.cluster(ic.read_table(public_data / "products/laptop_data.csv"), seed=seed)
    assert "Weight" in found.log_scaled
    assert found.partition.sizes.max() < 700


def test_a_saved_model_places_items_as_the_grouping_did(grouping, table, tmp_path):
    ic.save_model(grouping, path := tmp_path / "model.json")
    placed = ic.assign(path, table)
    assert_allclose(placed.memberships, grouping.memberships)
    assert placed.far[0]


@pytest.mark.parametrize("scale", ["auto", "log"])
def test_a_model_of_ifs_fcm_keeps_its_scales(table, tmp_path, scale):
    found = ic.cluster(table, 3, method="ifs-fcm", scale=scale)
    ic.save_model(found, path := tmp_path / "model.json")
    assert_allclose(ic.assign(path, table).memberships, found.memberships)


def test_the_log_scale_makes_centers_geometric_means():
    found = ic.cluster(as_table(np.array([[1.0], [4], [1000], [9000]])), 2, scale="log", m=1)
    assert_allclose([[*g.center.values()] for g in found.groups], [[2], [3000]])


def test_names_follow_an_earlier_result_and_reach_the_model(grouping, table, tmp_path):
    later = ic.cluster(table.take(np.flatnonzero(TRUTH != 1)[::-1]), 2, since=grouping.to_dict())
    assert later.learned
    assert later.partition.names == ("G1", "G3")
    assert later.memberships.argmax(axis=1).tolist() == later.labels.tolist()


def test_the_command_says_what_ran_and_what_counted(run, frame, tmp_path):
    frame.write_csv(path := tmp_path / "customers.csv")
    page = tmp_path / "page.html"
    result = run(
        "cluster", path, "--c", "2..4", "--category", "shop", "--explain", "--report", page
    )
    assert result.exit_code == 0, result.stderr
    assert "gath-geva, learned shapes" in result.stdout
    assert "Grouped by" in result.stdout
    assert "What each criterion counted for" in result.stdout
    assert "<dt>Grouped by</dt>" in page.read_text()


def test_a_number_of_resamples_is_obeyed(table):
    assert ic.cluster(table, 3, stability=3).stability.resamples == 3


def test_plain_groups_are_stable(table, grouping):
    held = stability(table, grouping.recipe, grouping.partition, resamples=4, ranking=None)
    assert held.groups.min() > 0.95


@pytest.mark.parametrize("scale", ["log", "auto"])
@pytest.mark.filterwarnings("error")
def test_amounts_500_orders_of_magnitude_apart_do_not_overflow(scale):
    x = np.array([1e-300, 2e-300, 3e-300, 4e-300, 5e-300, 1e200])
    assert ic.cluster(as_table(x[:, None]), 2, scale=scale).labels.tolist() == [0] * 5 + [1]


def test_near_groups_are_not_blurred_by_a_few_far_items():
    x = np.repeat([22.0, 37, 3000], [30, 30, 3]) + np.random.default_rng(0).normal(size=63)
    assert ic.cluster(as_table(x[:, None])).partition.sizes.tolist() == [30, 30, 3]
