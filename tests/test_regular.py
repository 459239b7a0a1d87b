"""The library is regular: its functions take the same inputs, and its messages name keywords."""

import ast
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.spatial.distance import cdist

import ifsclust as ic
from ifsclust.text.spelling import spelled

CELLS = np.array([[1.0, 90], [2, 82], [3, 87], [7, 21], [8, 10], [9.5, 15]]) * 13.7
COLUMNS = ["column_0", "column_1"]
INPUTS = {
    "array": CELLS,
    "list": CELLS.tolist(),
    "polars": pl.DataFrame(CELLS, COLUMNS),
    "pandas": pd.DataFrame(CELLS, columns=COLUMNS),
    "table": ic.DecisionTable.from_frame(pl.DataFrame(CELLS, COLUMNS)),
    "matrix": ic.IntervalMatrix(np.stack([CELLS, CELLS + 1], axis=2)),
}


@pytest.mark.parametrize("kind", INPUTS)
def test_every_function_takes_every_input_and_costs(kind):
    data, cost = INPUTS[kind], {"cost": "column_0"}
    grouping = ic.cluster(data, 2, **cost)
    assert grouping.labels.tolist() == [0, 0, 0, 1, 1, 1]
    # The first item is the cheapest, and has the most of the benefit.
    assert grouping.ranking.ranks[0] == ic.rank(data, **cost).ranks[0] == 1
    assert ic.rank(data, cost="column_1").ranks[0] == 6
    assert all(each.ranks[0] == 1 for each in ic.compare_rankings(data, "points", **cost).rankings)
    assert ic.compare(data, 2, "fcm,kmeans", **cost).agreement[0, 1] == 1
    assert ic.classify(data, ["A: score>=median", "B"], **cost).labels.tolist()[::5] == [0, 1]
    assert ic.weigh(data, "equal", **cost).values.tolist() == [0.5, 0.5]


@pytest.mark.parametrize("kind", INPUTS)
def test_every_input_takes_a_requirement(kind):
    excluded = ic.rank(INPUTS[kind], cost="column_0", require="column_0<=100").table.excluded
    assert excluded.rows.tolist() == [4, 5]
    assert re.fullmatch(r"column_0 is \[?109\.6.*, and must be at most 100", excluded.reasons[0])


def test_an_array_is_never_searched_for_names_and_may_hold_if_pairs():
    counting = np.column_stack([np.arange(1, 7), CELLS])
    assert len(ic.weigh(counting).values) == 3
    pairs = [[(0.2, 0.7), (np.nan, np.nan)], [(0.8, 0.1), (0.6, 0.3)], [(0.5, 0.4), (0.4, 0.5)]]
    assert ic.rank(pairs).ranks.tolist() == [3, 1, 2]
    with pytest.raises(ic.InputError, match="Pass it to read_table"):
        ic.rank(pairs, sheet=1)


def test_python_names_keywords_and_the_command_names_flags(run, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("name,price,speed\na,310,45\nb,420,71\nc,250,33\n")
    table = ic.read_table(path)
    with pytest.raises(ic.InputError, match=r"^v= has no effect on points. Use method='vikor'"):
        ic.rank(table, cost="price", v=0.3)
    assert "Use --method vikor" in run("rank", path, "--cost", "price", "--v", 0.3).stderr
    with pytest.raises(ic.InputError, match=r"^linkage= has no effect on the method auto"):
        ic.cluster(table, 2, linkage="ward")
    with pytest.raises(ic.InputError, match="cost=") as asked:
        ic.rank(table)
    assert "--" not in str(asked.value) + asked.value.doubts[0].question
    assert "--cost" in run("rank", path).stderr
    marked = pl.DataFrame({"name": [*"abc"], "price (cost)": [310, 420, 250]})
    assert ic.DecisionTable.from_frame(marked, cost="none").notes[-1].startswith("cost='none' ")


def test_a_users_own_text_is_not_taken_for_a_flag():
    frame = pl.DataFrame({"name": ["--cost none", "b", "c"], "--id": [310, 420, 250]})
    with pytest.raises(ic.InputError, match=r"^'--id' is named by both cost= and benefit="):
        ic.rank(frame, cost="--id", benefit="--id")
    with pytest.raises(ic.InputError, match="Choose from: '--cost none', b, c"):
        ic.DecisionTable.from_frame(frame).find_item("zzz")
    with pytest.raises(ic.InputError, match="'--cost none' is first with 2 for '--id'"):
        ic.rank(frame.with_columns(pl.Series("--id", [2, 420, 250])), cost="--id", amount="--id")
    for text in "a--cost.csv", "--id.csv", "Plan --x", "the item's 'a --use b' and \"it's --v\"":
        assert spelled(text) == text


def test_every_flag_in_a_message_has_a_keyword():
    package, left = Path(ic.__file__).parent, set()
    for path in set(package.rglob("*.py")) - set(package.glob("report/**/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings:
                left |= set(re.findall(r"(?<!\S)--[a-z-]+\b", spelled(str(node.value))))
    assert left == {"--json"}


def test_agreement_and_fuzzy_rand_take_results():
    soft, hard = ic.fcm(CELLS, 2), ic.kmeans(CELLS, 2)
    truth = [*"aaabbb"]
    assert ic.agreement(soft, truth).accuracy == ic.agreement(soft, hard).ari == 1
    assert ic.agreement(ic.cluster(CELLS, 2), truth).confusion.tolist() == [[3, 0], [0, 3]]
    assert ic.fuzzy_rand(hard, truth).rand == 1
    assert ic.fuzzy_rand(soft, hard) == ic.fuzzy_rand(soft.memberships, truth)


def test_distances_between_two_matrices_match_scipy():
    rng = np.random.default_rng(0)
    first, second = rng.dirichlet([1, 1, 1], (600, 2)), rng.dirichlet([1, 1, 1], (530, 2))
    a = ic.IFMatrix.from_pairs(first[..., :2], columns=["x", "y"])
    b = ic.IFMatrix.from_pairs(second[:, ::-1, :2], columns=["y", "x"])
    expected = cdist(first.reshape(-1, 6), second.reshape(-1, 6), "cityblock") / 4
    assert np.allclose(ic.distance_matrix(a, b, "hamming"), expected)
    assert np.allclose(ic.similarity_matrix(a[:2], b[:3], "hamming").values, 1 - expected[:2, :3])
    own = ic.distance_matrix(a[:2], b[:3], lambda x, y: ic.distance(x, y, "hamming"))
    assert np.allclose(own, expected[:2, :3])
    assert ic.distance_matrix(a[:4], "hamming").shape == (4, 4)


GRADES = np.array([[0.1, 0.2], [0.2, 0.1], [0.6, 0.7], [0.7, 0.5]])
MATRICES = [
    ic.IVIFMatrix(np.dstack([GRADES, GRADES + 0.1]), np.dstack([0.7 - GRADES, 0.8 - GRADES])),
    ic.QRungMatrix(GRADES, 0.9 - GRADES, q=2),
    ic.IntervalMatrix(np.dstack([GRADES, 2 * GRADES])),
    ic.TFNMatrix(np.dstack([GRADES, GRADES, 3 * GRADES])),
]


@pytest.mark.parametrize("matrix", MATRICES, ids=lambda matrix: type(matrix).__name__)
def test_ifs_fcm_takes_every_kind_of_matrix(matrix):
    found = ic.ifs_fcm(matrix, 2, m=2)
    assert found.labels.tolist() == found.predict(matrix).tolist() == [0, 0, 1, 1]
    assert type(found.centers) is type(matrix)
    # At m = 2, the memberships are in inverse proportion to the squared distances.
    pulls = ic.distance_matrix(matrix, found.centers, weights=found.weights) ** -2.0
    assert np.allclose(found.memberships, pulls / pulls.sum(axis=1, keepdims=True))


def test_initial_memberships_give_their_weighted_means_as_first_centers():
    u = np.array([[0.2, 0.8], [0.3, 0.7], [0.9, 0.1], [0.6, 0.4]])
    centers = (u**3).T @ GRADES / (u**3).sum(axis=0)[:, None]
    once = {"m": 3, "max_iter": 1, "search": False}
    found = ic.ifs_fcm(GRADES, 2, init=u, **once)
    assert np.allclose(found.centers, ic.ifs_fcm(GRADES, 2, init=centers, **once).centers)
    assert ic.ifs_fcm(GRADES, 2, init=u).labels.tolist() == [1, 1, 0, 0]
    with pytest.raises(ic.InputError, match="leave a group empty"):
        ic.ifs_fcm(GRADES, 2, init=[[1, 0]] * 4)


def test_a_mixture_shows_the_covariances_that_were_planted():
    rng = np.random.default_rng(0)
    planted = np.array([[[4.0, 150], [150, 10_000]], [[9, -200], [-200, 12_000]]])
    groups = map(rng.multivariate_normal, ([0, 0], [20, 500]), planted, (3000, 3000))
    cells = np.column_stack([np.vstack(list(groups)), np.ones(6000)])
    found = ic.gath_geva(cells, 2, shape="full").covariances
    assert np.allclose(found[:, :2, :2], planted, rtol=0.2)
    assert np.isnan(found[:, 2]).all()
    assert ic.fcm(CELLS, 2).covariances is None


def test_items_without_a_group_count_against_a_partition_on_either_side():
    # The middle item is halfway, so the threshold leaves it out. Of the ten pairs, 2 are together
    # in the partition, 4 in the classes and 2 in both: ARI = (2 - 0.8) / (3 - 0.8).
    partition = ic.fcm([0, 1, 5, 9, 10], 2, threshold=0.8)
    classes = np.array([0, 0, 0, 1, 1])
    for found in ic.agreement(partition, classes), ic.agreement(classes, partition):
        assert (found.accuracy, found.ari) == pytest.approx((0.8, 6 / 11))
    assert ic.fuzzy_rand(classes, partition) == ic.fuzzy_rand(partition, classes)


@pytest.mark.parametrize(
    ("call", "keyword"), [(ic.fcm, "search"), (ic.cluster, "stability"), (ic.cluster, "assume")]
)
def test_text_is_refused_for_a_switch(call, keyword):
    with pytest.raises(ic.InputError, match=f"{keyword} must be True or False; got 'no'"):
        call(CELLS, 2, **{keyword: "no"})


def test_negative_digits_are_refused():
    with pytest.raises(ic.InputError, match="digits must be a whole number from 0"):
        ic.to_latex(ic.fcm(CELLS, 2), digits=-1)
