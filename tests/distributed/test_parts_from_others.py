"""Parts as pandas, Dask and Arrow write them, and a job in parts that is cut short."""

import os
import signal
import subprocess
import sys
from datetime import timedelta
from decimal import Decimal

import distributed
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ifsclust as ic
from ifsclust.distributed import parquet as parts_module
from ifsclust.distributed.client import workers

ROWS = 60
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(RNG.normal(10 * (np.arange(ROWS)[:, None] % 3), 1, (ROWS, 2)), columns=[*"xy"])
NUMBERS = RNG.integers(40, size=ROWS)
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")


def written(table, folder):
    folder.mkdir()
    pq.write_table(table[:30], folder / "0.parquet")
    pq.write_table(table[30:], folder / "1.parquet")
    return folder


def check(grouping):
    assert [criterion.name for criterion in grouping.table.criteria] == ["x", "y"]
    assert [group.size for group in grouping.groups] == [20, 20, 20]


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(NUMBERS),
        pd.Index(NUMBERS, name="__null_dask_index__"),
        pd.Index(NUMBERS, name="shelf"),
        pd.Index(NUMBERS / 7),
        pd.MultiIndex.from_arrays([NUMBERS, NUMBERS[::-1]]),
        pd.MultiIndex.from_arrays([NUMBERS, NUMBERS[::-1]], names=["shelf", "bay"]),
    ],
    ids=["unnamed", "dask", "named", "floats", "unnamed levels", "levels"],
)
def test_an_index_is_no_criterion(tmp_path, index):
    folder = written(pa.Table.from_pandas(FRAME.set_axis(index)), tmp_path / "parts")
    check(ic.cluster_parts(folder, 3, out=tmp_path / "out"))


def test_only_some_parts_may_store_their_row_numbers(tmp_path):
    FRAME[:30].to_parquet(tmp_path / "0.parquet")
    FRAME[30:].sort_values("x").to_parquet(tmp_path / "1.parquet")
    check(ic.cluster_parts(tmp_path, 3))


def odd_types():
    odd = {
        "period": pd.period_range("2020-01", periods=ROWS, freq="M"),
        "interval": pd.interval_range(0, ROWS),
        "zoned": pd.date_range("2020-01-01", periods=ROWS, tz="+05:30"),
    }
    table = pa.Table.from_pandas(FRAME.assign(**odd))
    for name, cells in {
        "json": pa.array(["{}"] * ROWS, pa.json_()),
        "bool8": pa.array(NUMBERS % 2, pa.int8()).cast(pa.bool8()),
        "waits": pa.array([[timedelta(1), timedelta(2)]] * ROWS),
        "wide": pa.array(map(Decimal, NUMBERS.tolist()), pa.decimal256(50, 2)),
    }.items():
        table = table.append_column(name, cells)
    return table


@pytest.mark.parametrize("dask", [None, "local"])
def test_odd_types_are_carried_to_the_output(tmp_path, monkeypatch, dask):
    table = odd_types()
    monkeypatch.setattr(parts_module, "CHUNK_CELLS", 20 * table.num_columns)
    folder, out = written(table, tmp_path / "parts"), tmp_path / "out"
    check(ic.cluster_parts(folder, 3, out=out, dask=dask, ignore=table.column_names[2:]))
    found = pq.read_table(out)
    assert found["wide"].to_pylist() == NUMBERS.tolist()
    assert found["zoned"].to_pylist() == table["zoned"].to_pylist()


def test_odd_types_are_read_as_in_memory(tmp_path):
    pq.write_table(odd_types(), path := tmp_path / "0.parquet")
    expected, found = ic.cluster(ic.read_table(path), 3), ic.cluster_parts(path, 3)
    assert found.table.criteria == expected.table.criteria
    assert found.partition.objective == pytest.approx(expected.partition.objective)


@posix
def test_a_failed_write_is_one_line_and_leaves_nothing(tmp_path):
    frame = pd.DataFrame(RNG.normal(size=(5000, 2)), columns=[*"xy"])
    frame.to_parquet(tmp_path / "part.parquet")
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000));"
        "from ifsclust_cli.__main__ import run; run()"
    )
    arguments = ["cluster", "part.parquet", "--c=2", "--dask=local", "--threads=1", "--out=out"]
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    )
    assert result.stderr.startswith("Error: Cannot write out: File too large")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["part.parquet"]


@posix
def test_sigterm_waits_until_the_cluster_can_be_stopped(monkeypatch):
    started, start = [], distributed.LocalCluster

    def terminated(**options):
        signal.raise_signal(signal.SIGTERM)
        started.append(start(**options))
        return started[0]

    monkeypatch.setattr(distributed, "LocalCluster", terminated)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), workers("local", 1):
            pass
    finally:
        signal.signal(signal.SIGTERM, before)
    assert started[0].status.name == "closed"
