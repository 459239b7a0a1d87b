"""Whatever carries names is matched by them, at every entry point."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.model_selection import cross_val_score

import ifsclust as ic
from ifsclust.sklearn import FuzzyCMeans, IFSFuzzyCMeans

FRAME = pd.DataFrame({"a": [0.1, 0.2, 0.8, 0.9], "b": [0.9, 0.8, 0.2, 0.1]}, index=list("wxyz"))
MATRIX = ic.IFMatrix(FRAME, (1 - FRAME) / 2, FRAME.index, FRAME.columns)
SWAPPED = ic.IFMatrix(MATRIX.mu[:, ::-1], MATRIX.nu[:, ::-1], MATRIX.rows, ["b", "a"])
FORMS = {
    "pandas": lambda frame: frame,
    "polars": lambda frame: pl.DataFrame(frame.to_dict("list")),
    "arrow": pa.Table.from_pandas,
    "matrix": lambda frame: ic.FuzzyMatrix(frame, columns=frame.columns),
}
forms = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
named_weights = pytest.mark.parametrize(
    "weights", [{"b": 9, "a": 1}, pd.Series({"b": 9, "a": 1}), ic.Weights([9, 1], names=["b", "a"])]
)


@forms
@named_weights
def test_weights_go_by_name(form, weights):
    assert ic.fcm(form(FRAME), 2, weights=weights).weights.values == pytest.approx([0.1, 0.9])
    assert FuzzyCMeans(2, weights=weights).fit(form(FRAME)).weights_ == pytest.approx([0.1, 0.9])


@named_weights
@pytest.mark.parametrize("data", [MATRIX, MATRIX.to_frame().drop("id")], ids=["matrix", "frame"])
def test_weights_of_pairs_go_by_name(data, weights):
    model = IFSFuzzyCMeans(2, pairs=True, weights=weights).fit(data)
    assert model.weights_ == pytest.approx([0.1, 0.9])


def test_a_mapping_is_refused_where_the_columns_have_no_names():
    with pytest.raises(ic.InputError, match="without distinct column names"):
        FuzzyCMeans(2, weights={"b": 9, "a": 1}).fit(FRAME.to_numpy())
    found = ic.fcm(FRAME.to_numpy(), 2, weights={1: 9, 0: 1})
    assert found.weights.values == pytest.approx([0.1, 0.9])


@forms
def test_new_items_and_given_centers_go_by_name(form):
    swapped = FRAME[["b", "a"]]
    for fitted in ic.fcm(form(FRAME), 2), FuzzyCMeans(2).fit(form(FRAME)):
        assert fitted.predict(form(swapped)).tolist() == [0, 0, 1, 1]
    model = FuzzyCMeans(2, init=form(swapped.iloc[[0, 3]])).fit(form(FRAME))
    assert model.labels_.tolist() == [0, 0, 1, 1]


def test_one_item_as_a_series_goes_by_name():
    found = ic.fcm(FRAME, 2)
    assert found.predict(pd.Series({"b": 0.9, "a": 0.1})).tolist() == [0]
    with pytest.raises(ic.InputError, match="lacks the criteria a"):
        found.predict(pd.Series({"b": 0.9, "c": 0.1}))


def test_an_estimator_matches_an_if_matrix_by_name():
    assert IFSFuzzyCMeans(2, pairs=True).fit(MATRIX).predict(SWAPPED).tolist() == [0, 0, 1, 1]


def test_item_weights_and_a_norm_go_by_name():
    counts = pd.Series({"z": 0, "y": 0, "x": 1, "w": 1})
    assert ic.fcm(FRAME, 1, item_weights=counts).centers[0] == pytest.approx([0.15, 0.85])
    norm = pd.DataFrame([[9, 0], [0, 1]], ["b", "a"], ["b", "a"])
    # b has a sum of squares of 0.5, and a, when doubled, one of 2.
    assert ic.fcm(FRAME * [2, 1], 1, norm=norm).objective == pytest.approx(9 * 0.5 + 2)


def test_the_estimators_read_a_masked_cell_as_a_blank():
    cells = np.ma.masked_equal([[0, 1], [2, -999], [4, 3]], -999)
    assert FuzzyCMeans(1).fit(cells).cluster_centers_[0] == pytest.approx([2, 2])


@pytest.mark.parametrize("name", ["criteria", "toarray", "to_dask_array"])
def test_a_column_may_have_any_name(name):
    assert ic.fcm(FRAME.rename(columns={"a": name}), 2).labels.tolist() == [0, 0, 1, 1]


def test_an_if_matrix_can_be_cross_validated():
    model = IFSFuzzyCMeans(1, pairs=True)
    expected = cross_val_score(model, np.asarray(MATRIX), cv=2, error_score="raise")
    assert cross_val_score(model, MATRIX, cv=2, error_score="raise") == pytest.approx(expected)
    assert MATRIX[[3, 0]].rows == ("z", "w")
