import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import ifsclust as ic
from ifsclust.decision.comparison import compare


@pytest.fixture(scope="module")
def cars(examples):
    return ic.read_table(examples / "cars10.csv")


def test_each_method_gives_what_cluster_gives(cars):
    result = compare(cars, 3)
    assert [outcome.method for outcome in result.outcomes] == list(ic.METHODS)
    for outcome, row in zip(result.outcomes, result.agreement, strict=True):
        partition = ic.cluster(cars, 3, method=outcome.method).partition
        assert outcome.labels.tolist() == partition.labels.tolist()
        assert outcome.iterations == partition.iterations
        expected = [adjusted_rand_score(outcome.labels, other.labels) for other in result.outcomes]
        assert row == pytest.approx(expected)
    assert result.to_frame()["method"].to_list() == list(ic.METHODS)


def test_silhouettes_share_one_distance(cars):
    cells = np.stack(cars.columns, axis=1)
    terms = np.dstack([cells, 1 - cells.sum(axis=2)]) * np.sqrt(ic.weigh(cars).values)[:, None]
    for outcome in compare(cars, 3, "li-yu, kmeans").outcomes:
        expected = silhouette_score(terms.reshape(10, -1), outcome.labels)
        assert outcome.validity.silhouette == pytest.approx(expected)


def test_an_option_goes_to_the_methods_that_act_on_it(cars):
    result = compare(cars, 3, ["fcm", "kmeans", "hierarchical"], m=1.5, seed=3, linkage="single")
    assert [outcome.m for outcome in result.outcomes] == [1.5, 1, 1]


def test_a_method_that_cannot_take_the_table_is_skipped():
    frame = pl.DataFrame({"a": [1, 2, None, 11, 12], "b": [1, 2, 1, 9, 8], "kind": list("xxxyy")})
    table = ic.DecisionTable.from_frame(frame, truth="kind")
    result = compare(table, 2, ["hierarchical", "fcm"])
    assert "blanks" in result.skipped["hierarchical"]
    assert result.to_frame().select("method", "sizes", "ari").rows() == [("fcm", [3, 2], 1.0)]
    with pytest.raises(ic.InputError, match="blanks"):
        compare(table, 2, "hierarchical")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"c": 11}, "from 1 to 10"),
        ({"methods": "fcm,kmean"}, "Did you mean 'kmeans'"),
        ({"methods": []}, "Unknown method"),
        ({"m": 0.5}, "m must be"),
        ({"methods": "kmeans", "m": 2}, "no effect"),
        ({"sed": 2}, "Did you mean 'seed'"),
    ],
)
def test_bad_input_is_named(cars, arguments, message):
    with pytest.raises(ic.InputError, match=message):
        compare(cars, **{"c": 3, **arguments})


def test_the_entropy_formula_reaches_the_methods(examples):
    table = ic.read_table(examples / "cars10.csv")
    alone = ic.cluster(table, 3, entropy="burillo-bustince").validity.xie_beni
    assert alone != pytest.approx(ic.cluster(table, 3).validity.xie_beni, rel=1e-3)
    frame = ic.compare(table, 3, "ifs-fcm", entropy="burillo-bustince").to_frame()
    assert frame["xie_beni"][0] == pytest.approx(alone)
