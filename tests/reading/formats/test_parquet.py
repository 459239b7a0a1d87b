"""Parquet as pandas, Dask and Arrow write it."""

import io
from datetime import datetime, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ifsclust as ic
from ifsclust.reading.formats import parquet
from tests.tables import cells, read

FRAME = pd.DataFrame({"x": [1.5, 2.5, 9.0], "y": [4, 2, 7]})
CELLS = {"x": [1.5, 2.5, 9], "y": [4, 2, 7]}
WIDE = pa.array([Decimal("-1.25"), None, Decimal("0.1")], pa.decimal256(76, 38))
INDIA = pa.timestamp("us", "+05:30")


def stored(column, **options):
    raw = io.BytesIO()
    pq.write_table(pa.table({"c": column, **CELLS}), raw, **options)
    return raw.getvalue()


@pytest.mark.parametrize(
    ("index", "items"),
    [
        (pd.Index([70, 3, 51]), "1 2 3"),
        (pd.Index([70, 3, 51], name="__null_dask_index__"), "1 2 3"),
        (pd.Index([70, 3, 51], name="lot"), "70 3 51"),
        (pd.RangeIndex(10, 40, 10, name="lot"), "10 20 30"),
        (pd.Index([0.5, 0.25, 3.5], name="dose"), "0.5 0.25 3.5"),
        (pd.Index(["good", "bad", "fair"]), "good bad fair"),
        (pd.MultiIndex.from_arrays([[5, 5, 9], [2, 8, 8]]), "1 2 3"),
        (pd.MultiIndex.from_arrays([[5, 5, 9], list("abc")], names=["shelf", "box"]), "a b c"),
    ],
)
def test_an_index_is_never_a_criterion(index, items):
    frame = FRAME.set_axis(index)
    for table in read(frame.to_parquet()), ic.DecisionTable.from_frame(frame):
        assert (cells(table), table.items) == (CELLS, tuple(items.split()))


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (pd.period_range("2020", periods=3, freq="Y"), datetime(2020, 1, 1)),
        (pd.PeriodIndex(["2020Q3", None, "2021Q1"], freq="Q"), datetime(2020, 7, 1)),
        (pd.period_range("1970-01-01", periods=3, freq="W"), "W-SUN period 1"),
        (pd.interval_range(0.0, 0.75, 3), "0.0 to 0.25"),
        (pa.array(["{}", "[1]", None], pa.json_()), "{}"),
        (pa.array([[timedelta(1)], [], None]), '["1 day, 0:00:00"]'),
        (pa.array([[b"\xff"], [], None]), "[\"b'\\\\xff'\"]"),
        (pa.array([timedelta(hours=30), timedelta(seconds=-1.5), None]), "30:00:00"),
        (pa.array([0, 1, None], INDIA), datetime.fromisoformat("1970-01-01T05:30+05:30")),
        (pa.array([[0], [], None], pa.list_(INDIA)), '["1970-01-01 05:30:00+05:30"]'),
        (pa.array([[("a", 1)], [], None], pa.map_(pa.string(), pa.int8())), None),
    ],
)
def test_a_column_of_a_rare_type_is_kept_beside_the_criteria(column, first, capfd, tmp_path):
    raw = FRAME.assign(c=column).to_parquet() if isinstance(column, pd.Index) else stored(column)
    table = read(raw)
    assert cells(table) == cells(read(raw, ignore="c")) == CELLS
    assert first is None or table.original["c"][0] == first
    for suffix in ("csv", "xlsx", "parquet"):
        ic.write_table(ic.cluster(table, c=2), tmp_path / f"out.{suffix}")
    assert capfd.readouterr().err == ""


def test_bool8_is_yes_or_no():
    table = read(stored(pa.array([1, 0, None], pa.int8()).cast(pa.bool8())))
    assert (table.criteria[0].kind, cells(table)["c"]) == ("yes/no", [1, 0, None])


def test_wide_decimals_are_numbers_or_name_what_they_need(monkeypatch):
    assert cells(read(stored(WIDE)))["c"] == [-1.25, None, 0.1]
    monkeypatch.setattr(parquet, "find_spec", lambda name: None)
    with pytest.raises(ic.InputError, match=r"column 'c'.*pip install pyarrow"):
        read(stored(WIDE))


def test_a_run_of_rows_is_read_from_a_path(tmp_path):
    path = tmp_path / "part[1].parquet"
    path.write_bytes(stored(WIDE, row_group_size=2))
    file = parquet.ParquetFile.open(path, "part")
    assert file.read(2, 5, ["y", "c"]).rows() == [(7, 0.1)]
    assert file.read(3).schema == file.schema
    path.write_bytes(FRAME.set_axis(pd.RangeIndex(10, 40, 10, name="lot")).to_parquet())
    assert parquet.ParquetFile.open(path, "part").read(1, 1).rows() == [(2.5, 2, 20)]


def test_an_index_of_ratings_does_not_name_the_items_that_experts_share():
    ratings = {"expert": list("AABB"), "name": list("pqpq"), "x": [1, 2, 3, 6]}
    table = read(pd.DataFrame(ratings, pd.Index([7, 3, 9, 4], name="entry")).to_parquet())
    assert (table.items, cells(table)) == (("p", "q"), {"x": [2, 4]})
