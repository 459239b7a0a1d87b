"""Precomputed distances and distance functions, in the methods that compare all pairs."""

import json

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, cityblock, squareform
from sklearn.metrics import silhouette_score

import ifsclust as ic
from tests.clustering.methods.synthetic import TRIANGLE, blobs, ratings, same_groups
from tests.tables import read

X, TRUTH = blobs(TRIANGLE, 8)
D = cdist(X, X, "cityblock")
every = pytest.mark.parametrize(
    "name", ["hierarchical", "equivalence", "fcmedoids", "relational-fcm"]
)


def as_csv(places, columns):
    rows = [",".join([a, *(str(abs(places[a] - places[b])) for b in columns)]) for a in places]
    return "\n".join([",".join(["name", *columns]), *rows])


@every
def test_a_matrix_and_a_function_give_the_same_groups(name):
    run = ic.METHODS[name].run
    given, computed = run(D, 3, distance="precomputed"), run(X, 3, distance=cityblock)
    assert same_groups(given.labels, TRUTH)
    assert given.memberships == pytest.approx(computed.memberships, abs=1e-6)
    indices = ic.validity(given)
    assert indices.silhouette == pytest.approx(silhouette_score(D, TRUTH, metric="precomputed"))
    assert indices.xie_beni is None
    with pytest.raises(ic.InputError, match="no centers"):
        computed.predict(X)


@pytest.mark.parametrize("linkage", ["ward", "average", "complete", "single"])
def test_the_merges_are_scipy_s(linkage):
    tree = ic.hierarchical(D, 3, linkage=linkage, distance="precomputed").tree
    assert tree.linkage[:, 2] == pytest.approx(hierarchy.linkage(squareform(D), linkage)[:, 2])


def test_a_level_is_one_minus_the_distance():
    matrix = [[0, 0.1, 0.7], [0.1, 0, 0.6], [0.7, 0.6, 0]]
    assert ic.equivalence(matrix, level=0.9, distance="precomputed").labels.tolist() == [0, 0, 1]


def test_a_function_of_if_sets_gives_what_its_name_gives():
    pairs = ratings()[0]
    own = ic.relational_fcm(pairs, 3, distance=lambda a, b: ic.distance(a, b, "hamming"))
    assert own.objective == pytest.approx(ic.relational_fcm(pairs, 3, distance="hamming").objective)


def test_a_function_is_called_once_for_each_pair_while_c_is_chosen():
    calls = []
    chosen = ic.choose_count(
        X, method="fcmedoids", distance=lambda a, b: calls.append(1) or cityblock(a, b)
    )
    assert (chosen.c, len(calls)) == (3, 24 * 23 // 2)


def test_relational_fcm_on_squared_distances_is_fcm():
    part = ic.relational_fcm(cdist(X, X, "sqeuclidean"), 3, m=2, distance="precomputed")
    assert part.memberships == pytest.approx(ic.fcm(X, 3, m=2).memberships, abs=1e-5)


def test_distances_far_from_euclidean_are_spread():
    part = ic.relational_fcm(D**4, 3, m=2, distance="precomputed")
    assert "far from Euclidean" in part.warnings[0]
    assert same_groups(part.labels, TRUTH)


@pytest.mark.parametrize("name", ic.METHODS)
def test_distances_are_never_taken_as_features(name):
    with pytest.raises(ic.InputError, match="precomputed"):
        ic.METHODS[name].run(D / D.max(), 3)


@every
@pytest.mark.parametrize("columns", ["abcdef", "fdbeca"])
@pytest.mark.parametrize("steps", [(0, 1, 2, 10, 11, 12), (0, 0.5, 0.7, 9, 9.5, 9.9)])
def test_a_file_of_distances(run, name, columns, steps):
    text = as_csv(dict(zip("abcdef", steps, strict=True)), columns)
    refused = run("cluster", "-", "--method", name, stdin=text)
    assert (refused.exit_code, "--distance precomputed" in refused.stderr) == (1, True)
    done = run("cluster", "-", "--method", name, "--distance", "precomputed", "--json", stdin=text)
    assert json.loads(done.stdout)["labels"] == [0, 0, 0, 1, 1, 1]


def test_a_column_that_looks_like_row_numbers_is_still_a_distance():
    table = read(as_csv({f"p{k}": k for k in range(30)}, [f"p{k}" for k in range(30)]))
    with pytest.raises(ic.InputError, match="precomputed"):
        ic.cluster(table, 2)
    assert ic.cluster(
        table, 2, method="relational-fcm", distance="precomputed"
    ).partition.sizes.tolist() == [15, 15]
    assert len(ic.compare(table, 1, distance="precomputed").outcomes) == 4


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 2], [1, 0, 2]], "got 2 x 3"),
        ([[0, 1], [2, 0]], "same both ways, but row 0, column 1"),
        ([[1, 0.5], [0.5, 1]], "0 on the diagonal"),
        ([[0, -1], [-1, 0]], "at least 0"),
        ([[0, np.nan, 2], [1, 0, 2], [2, 2, 0]], "is blank"),
    ],
)
def test_a_bad_matrix_is_refused(matrix, message):
    with pytest.raises(ic.InputError, match=message):
        ic.fcmedoids(matrix, 1, distance="precomputed")


def test_a_bad_function_and_idle_weights_are_refused():
    with pytest.raises(ic.InputError, match=r"at least 0, but for row \d+ and row \d+ it gave -1"):
        ic.hierarchical(X, 2, distance=lambda a, b: -1)
    with pytest.raises(ic.InputError, match="Weights cannot act"):
        ic.hierarchical(X, 2, distance=lambda a, b: 1, weights=[1, 2])
    with pytest.raises(ic.InputError, match="returns must be a number from 0 to 1; got 2"):
        ic.equivalence(X, 2, similarity=lambda a, b: 2)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_function_gets_the_weights_as_in_the_algebra(weighted):
    pairs = ratings()[0]
    weights = np.arange(pairs.shape[1]) if weighted else None

    def cosine(a, b, weights):
        return ic.similarity(a, b, "cosine", weights=weights)

    own, named = (
        ic.equivalence(pairs, 3, similarity=each, weights=weights) for each in (cosine, "cosine")
    )
    assert own.tree.linkage[:, 2] == pytest.approx(named.tree.linkage[:, 2], abs=1e-9)


def test_a_triangle_of_distances_gives_groups_without_criteria():
    text = (
        "name,a,b,c,d,e / a,0,,,, / b,1.5,0,,, / c,2.5,1.2,0,, / d,9.5,8.5,7.5,0, / e,9.9,9,8,1,0"
    )
    with pytest.raises(ic.InputError, match="looks like the distances"):
        ic.cluster(read(text), 2)
    grouping = ic.cluster(read(text, cost="none"), 2, method="fcmedoids", distance="precomputed")
    assert grouping.labels.tolist() == [0, 0, 0, 1, 1]
    assert (grouping.groups[0].label, grouping.ranking) == ("near b", None)
    assert "Weights" not in ic.summary(grouping)
