"""Frames follow the rules of files, and `like` reads a table as known criteria."""

from decimal import Decimal

import dask.dataframe as dd
import pandas as pd
import polars as pl
import pytest

import ifsclust as ic
from tests.tables import cells, read

from_frame = ic.DecisionTable.from_frame
TEXT = "name,q,size,ok,kind / a,good,1kg,yes,u / b,bad,2.5kg,no,v / c,,4kg,yes,u"
COLUMNS = {
    "name": ["a", "b", "c"],
    "q": ["good", "bad", None],
    "size": ["1kg", "2.5kg", "4kg"],
    "ok": [True, False, True],
    "kind": ["u", "v", "u"],
}


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).set_index("name"),
        pd.DataFrame(COLUMNS, index=[7, 3, 5]).astype({"kind": "category"}),
    ],
)
def test_a_frame_reads_as_its_file(frame):
    assert from_frame(frame, category="kind") == read(TEXT, category="kind")


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame({"q": [[0.1, 0.2], [0.5, 0.5]]}),
        pl.DataFrame({"q": [{"mu": 0.1, "nu": 0.2}, {"mu": 0.5, "nu": 0.5}]}),
        pd.DataFrame({"q": [(0.1, 0.2), ic.IFN(0.5, 0.5)]}),
        pd.DataFrame({("q", "mu"): [0.1, 0.5], ("q", "nu"): [0.2, 0.5]}),
    ],
)
def test_if_numbers_in_a_frame(frame):
    assert cells(from_frame(frame)) == {"q": [(0.1, 0.2), (0.5, 0.5)]}


def test_a_table_comes_back_from_its_own_frame():
    table = read(TEXT)
    assert cells(from_frame(table.to_frame())) == cells(table)


def test_a_total_is_no_item_unless_the_frame_is_a_part():
    frame = pl.DataFrame({"name": ["a", "b", "Total"], "x": [1, 2, 3], "y": [4, 4, 8]})
    table = from_frame(frame)
    assert (len(table), len(from_frame(frame, like=table.criteria))) == (2, 3)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pl.DataFrame({"x": [1.0, float("inf")]}), "row 2 has 'inf'"),
        (pl.DataFrame({"x": []}), "no rows"),
        ("cars.csv", "call read_table"),
    ],
)
def test_a_bad_frame_is_an_error(frame, cause):
    with pytest.raises(ic.InputError, match=cause):
        from_frame(frame)


def test_like_matches_columns_by_name_and_keeps_kinds_and_levels():
    known = read(TEXT, category="kind").criteria
    table = read("KIND,extra,ok,size,q / v,1,,3kg,G", like=known)
    assert table.criteria == known
    assert cells(table) == {"q": [(0.7, 0.2)], "size": [3], "ok": [None], "kind": [1]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("q,size,ok / good,3lb,yes", "known in kg, not in lb"),
        ("q,ok / good,no", "no column 'size'"),
    ],
)
def test_like_refuses_what_does_not_fit(text, cause):
    with pytest.raises(ic.InputError, match=cause):
        read(text, like=read(TEXT).criteria)


def test_bytes_and_nested_lists_are_text():
    frame = pl.DataFrame({"key": [b"a", b"b"], "x": [1, 5], "tree": [[[1], [2]], [[3]]]})
    table = ic.DecisionTable.from_frame(frame, ignore="key,tree")
    assert [criterion.name for criterion in table.criteria] == ["x"]


@pytest.mark.parametrize("number", [Decimal("1.250"), 1.125])
@pytest.mark.parametrize("blank", [None, "n/a"])
def test_number_objects_keep_their_point_beside_decimal_commas(number, blank):
    sizes = pd.Series([number, number + 1, blank], dtype=object)
    table = from_frame(pd.DataFrame({"size": sizes, "price": ["1,5", "2,75", "3,1"]}))
    assert cells(table) == {"size": [number, number + 1, None], "price": [1.5, 2.75, 3.1]}


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame({"x": [1.5, -999.9, 2]}, {"x": pl.Float32}),
        pd.DataFrame({"x": [1.5, -999.9, 2]}, dtype="float32"),
        pd.DataFrame({"x": [1.5, -999.9, 2]}, dtype="Float32"),
        pd.DataFrame({"x": [1.5, -999.9, 2]}, dtype="float32[pyarrow]"),
    ],
)
def test_a_code_for_blanks_is_found_in_single_precision(frame):
    assert cells(from_frame(frame, missing=-999.9)) == {"x": [1.5, None, 2]}


@pytest.mark.parametrize(
    "other",
    [
        pd.cut([0.1, 0.2, 0.35], [0, 0.3, 0.4]),
        pd.cut([0.1, 0.2, 0.35], [0, 0.3, 0.4], right=False).astype(str),
        pd.interval_range(0.0, 0.3, 3, closed="both"),
        pd.period_range("2020", periods=3, freq="Y"),
        pd.to_timedelta(["1h", None, "3 days"]),
    ],
)
def test_intervals_periods_and_durations_are_no_criteria(other):
    assert cells(from_frame(pd.DataFrame({"x": [4, 1, 2], "other": other}))) == {"x": [4, 1, 2]}


def test_a_dask_frame_reads_as_its_rows():
    frame = pd.DataFrame(COLUMNS)
    assert from_frame(dd.from_pandas(frame, npartitions=2)) == from_frame(frame)


@pytest.mark.parametrize("name", ["criteria", "compute", "items", "index"])
def test_a_column_may_be_named_as_an_attribute(name):
    frame = pd.DataFrame({"x": [4.5, 1, 2], name: [0.5, 7, 3]})
    assert list(cells(from_frame(frame))) == ["x", name]
