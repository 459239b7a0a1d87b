"""A table in Parquet parts, on a real cluster of two worker processes."""

import json
import os
import signal
import sys

import dask
import numpy as np
import polars as pl
import psutil
import pytest
from distributed import Client, LocalCluster

import ifsclust as ic
from ifsclust.criteria.sampling import sampled_rows
from ifsclust.distributed import parquet as parts_module
from ifsclust.distributed.client import workers


def catalogue(rows, seed=0):
    """A synthetic table: three planted groups, two IF criteria, a price with blanks, and text."""
    rng = np.random.default_rng(seed)
    planted = rng.integers(3, size=rows)
    mu = np.array([[0.2, 0.7], [0.7, 0.2], [0.6, 0.6]])[planted] + rng.uniform(-0.1, 0.1, (rows, 2))
    nu = (1 - mu) * rng.uniform(0.5, 0.9, (rows, 2))
    price = np.where(rng.random(rows) < 0.1, np.nan, rng.normal(100 + 40 * planted, 8))
    columns = {"sku": [f"p{row}" for row in range(rows)], "price": price}
    columns |= {"fit_mu": mu[:, 0], "fit_nu": nu[:, 0], "look_mu": mu[:, 1], "look_nu": nu[:, 1]}
    return pl.DataFrame(columns | {"line": np.array(list("xyz"))[planted]}).fill_nan(None)


def split(frame, folder, edges):
    folder.mkdir()
    for number, (start, stop) in enumerate(zip([0, *edges], [*edges, len(frame)], strict=True)):
        frame[start:stop].write_parquet(folder / f"part-{number}.parquet")
    return folder


def read_back(folder):
    return pl.concat(pl.read_parquet(path) for path in sorted(folder.iterdir()))


def centers(grouping):
    return np.array([np.hstack(list(group.center.values())) for group in grouping.groups])


@pytest.fixture(scope="module")
def cluster():
    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=private,
    ) as local:
        yield local


@pytest.fixture
def address(cluster):
    return cluster.scheduler_address


@pytest.fixture
def small(tmp_path):
    return split(catalogue(300), tmp_path / "parts", [0, 3, 200, 200])


@pytest.mark.parametrize("rows", [300, 120_000], ids=["all rows seen", "sampled"])
def test_uneven_and_empty_parts_give_the_in_memory_groups(address, tmp_path, monkeypatch, rows):
    frame = catalogue(rows)
    folder = split(frame, tmp_path / "parts", [0, 3, rows * 2 // 3, rows * 2 // 3])
    # The longest part then takes several pieces, as a large file does.
    monkeypatch.setattr(parts_module, "CHUNK_CELLS", frame.width * rows // 4)
    expected = ic.cluster(ic.DecisionTable.from_frame(frame), 3)
    found = ic.cluster_parts(folder / "*.parquet", 3, out=tmp_path / "out", dask=address)

    written = read_back(tmp_path / "out")
    assert sorted(os.listdir(tmp_path / "out")) == sorted(os.listdir(folder))  # noqa: PTH208
    assert written[frame.columns].equals(frame)
    assert written["group"].equals(expected.to_frame()["group"])
    assert written["G1", "G2", "G3"].to_numpy() == pytest.approx(expected.memberships, abs=1e-5)
    assert found.weights.values == pytest.approx(expected.weights.values)
    assert centers(found) == pytest.approx(centers(expected), rel=1e-5)
    assert found.partition.objective == pytest.approx(expected.partition.objective)
    assert [group.size for group in found.groups] == [group.size for group in expected.groups]
    assert found.sample_of == rows


def test_a_worker_that_stops_mid_run_changes_nothing(cluster, address, tmp_path):
    folder = split(catalogue(3000), tmp_path / "parts", range(300, 3000, 300))
    plain = {"dask": address, "search": False, "accelerate": False, "m": 2, "init": "random"}
    steady = ic.cluster_parts(folder, 3, out=tmp_path / "steady", **plain)
    stopped = []

    def stop_one(progress):
        if progress.stage == "iterating" and progress.done == 2 and not stopped:
            stopped.append(cluster.workers[0].pid)
            os.kill(stopped[0], signal.SIGTERM)

    shaken = ic.cluster_parts(folder, 3, out=tmp_path / "shaken", progress=stop_one, **plain)
    with Client(cluster) as client:
        client.wait_for_workers(2, timeout=60)
        assert stopped[0] not in client.run(os.getpid).values()
    assert shaken.partition.iterations > 2
    assert np.array_equal(shaken.partition.history, steady.partition.history)
    assert read_back(tmp_path / "shaken").equals(read_back(tmp_path / "steady"))


def test_the_command_starts_and_stops_its_own_cluster(run, small, tmp_path):
    before = {child.pid for child in psutil.Process().children()}
    model = tmp_path / "model.json"
    options = ["--dask", "local", "--out", tmp_path / "out", "--save", model, "--json"]
    result = run("cluster", small / "*.parquet", *options)
    answer = json.loads(result.stdout)
    written = read_back(tmp_path / "out")
    assert (answer["c"], answer["rows"]) == (3, 300)
    assert "labels" not in answer
    assert written.select("group", "line").n_unique() == 3
    placed = ic.assign(model, ic.DecisionTable.from_frame(catalogue(300)))
    assert placed.to_frame()["group"].equals(written["group"])
    left = [child for child in psutil.Process().children() if child.pid not in before]
    assert [child for child in left if "spawn_main" in " ".join(child.cmdline())] == []


@pytest.mark.skipif(sys.platform != "linux", reason="listing sockets needs privileges elsewhere")
def test_a_local_cluster_listens_on_loopback_alone():
    with workers("local", 2):
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [each for process in family for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop("price"), "lacks 'price'"),
        (lambda frame: frame.with_columns(extra=1), "adds 'extra'"),
        (lambda frame: frame.cast({"price": pl.String}), "holds 'price' as String"),
        (lambda frame: frame.with_columns(fit_mu=0.99, fit_nu=0.99), "0.99"),
    ],
)
def test_a_faulty_part_is_named_and_nothing_is_written(address, tmp_path, change, message):
    # So long that the sample misses the faulty row, which a worker must then find.
    folder = split(catalogue(400_000).drop("sku"), tmp_path / "parts", [200_000])
    change(catalogue(1).drop("sku")).write_parquet(folder / "part-0b.parquet")
    with pytest.raises(ic.InputError, match=r"part-0b\.parquet") as caught:
        ic.cluster_parts(folder, 3, out=tmp_path / "out", dask=address)
    assert message in str(caught.value)
    assert list(tmp_path.iterdir()) == [folder]


def test_a_bad_cell_in_the_sample_is_named_by_its_own_file_and_row(small):
    frame = pl.read_parquet(small / "part-4.parquet")
    frame[5, "fit_mu"] = 1.5
    frame.write_parquet(small / "part-4.parquet")
    with pytest.raises(ic.InputError, match=r"(?s)part-4\.parquet.*row 6\b"):
        ic.cluster_parts(small, 3)


def test_columns_may_differ_in_order_and_number_type(small, tmp_path):
    frame = pl.read_parquet(small / "part-4.parquet").cast({"price": pl.Int32})
    frame.select(reversed(frame.columns)).write_parquet(small / "part-4.parquet")
    ic.cluster_parts(small, 3, out=tmp_path / "out")
    written = [pl.read_parquet(path) for path in sorted((tmp_path / "out").iterdir())]
    assert pl.concat(part["group", "line"] for part in written).n_unique() == 3


def test_an_interrupted_run_leaves_nothing(small, tmp_path, monkeypatch):
    def interrupt(*_):
        assert len(list(tmp_path.glob(".*/*.parquet"))) == 5
        raise KeyboardInterrupt

    monkeypatch.setattr("ifsclust.distributed.cluster.describe_sample", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ic.cluster_parts(small, 3, out=tmp_path / "out")
    assert list(tmp_path.iterdir()) == [small]


def test_a_folder_that_holds_files_is_never_written(small):
    before = read_back(small)
    with pytest.raises(ic.InputError, match="new or an empty folder"):
        ic.cluster_parts(small, 3, out=small)
    assert read_back(small).equals(before)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "add --dask local"),
        (["--dask", "local", "--method", "gk"], "not gk"),
        (["--dask", "local", "--truth", "line"], "--truth needs"),
        (["--dask", "local", "--report", "page.html"], "--report needs"),
        (["--dask", "local", "--out", "groups.csv"], "is a folder"),
    ],
)
def test_what_cannot_run_in_parts_is_refused(run, small, options, message):
    result = run("cluster", small / "*.parquet", "--c", 3, *options)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_failed_connection_leaves_dask_as_it_was(small):
    with pytest.raises(ic.InputError, match="No Dask scheduler"):
        ic.cluster_parts(small, 3, dask="nonsense://")
    assert dask.config.get("scheduler", None) is None


def test_without_dask_the_option_says_what_to_install(run, small, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install '.[dask]'" in run("cluster", small, "--dask", "local").stderr


def test_a_part_may_be_blank_in_a_whole_column(tmp_path):
    frame = catalogue(300).with_columns(pl.when(pl.int_range(300) >= 3).then("price"))
    ic.cluster_parts(split(frame, tmp_path / "parts", [1, 3]), 3, out=tmp_path / "out")
    assert read_back(tmp_path / "out").select("group", "line").n_unique() == 3


def test_a_counting_column_is_no_criterion_in_a_sample_either(tmp_path):
    frame = catalogue(110_000).drop("sku").with_row_index("n")
    grouping = ic.cluster_parts(split(frame, tmp_path / "parts", [50_000]), 3)
    assert [criterion.name for criterion in grouping.table.criteria] == ["price", "fit", "look"]


def test_words_and_a_code_for_blank_are_read_as_in_memory(tmp_path):
    words = pl.col("line").replace({"x": "very good", "y": "fair", "z": "bad"}).alias("service")
    frame = catalogue(300).with_columns(pl.col("price").fill_null(-999))
    for name, table in ("numbers", frame), ("words", frame.with_columns(words)):
        expected = ic.cluster(ic.DecisionTable.from_frame(table, missing=-999), 3)
        found = ic.cluster_parts(split(table, tmp_path / name, [100]), 3, missing=-999)
        assert centers(found) == pytest.approx(centers(expected), rel=1e-5)


def test_a_folder_gives_its_parts_in_counting_order_and_no_leftovers(tmp_path):
    frame, folder = catalogue(120), tmp_path / "parts" / "year=2020"
    (folder / "_temporary").mkdir(parents=True)
    for number in range(12):
        suffix = ("parquet", "parq", "PARQUET")[number % 3]
        frame[10 * number : 10 * number + 10].write_parquet(folder / f"part.{number}.{suffix}")
    frame.write_parquet(folder / "_temporary" / "part.0.parquet")
    (folder / "more.csv").touch()
    table = ic.cluster_parts(folder.parent, 3).table
    assert list(table.items) == frame["sku"].to_list()
    assert "more.csv" in table.notes[0]
    assert "'year'" in table.notes[1]
    with pytest.raises(ic.InputError, match="lies inside"):
        ic.cluster_parts(folder.parent, 3, out=folder / "groups")


@pytest.mark.parametrize("use", [(), "price,rare,never"])
def test_a_column_that_the_sample_misses_is_read_as_in_memory(tmp_path, use):
    row = pl.int_range(120_000)
    unsampled = np.setdiff1d(np.arange(60_000, 61_000), sampled_rows(120_000))[:3].tolist()
    frame = catalogue(120_000).with_columns(
        rare=pl.when(row.is_in(unsampled)).then(row / 7), never=pl.lit(None, pl.Float64)
    )
    expected = ic.weigh(ic.DecisionTable.from_frame(frame, use=use))
    found = ic.cluster_parts(split(frame, tmp_path / "parts", [50_000]), 3, use=use).weights
    assert "rare" in found.names
    assert found.values == pytest.approx(expected.values)


def test_the_decimal_mark_is_that_of_the_whole_and_not_of_a_part(tmp_path):
    typed = [f"{k},50" for k in range(100, 110)] + [f"5.{k}" for k in range(200, 210)]
    folder = split(
        pl.DataFrame({"name": list("abcdefghijklmnopqrst"), "x": typed}), tmp_path / "p", [10]
    )
    assert centers(ic.cluster_parts(folder, 2)).ravel() == pytest.approx([105, 5204.5], abs=0.01)
    with pytest.raises(ic.InputError, match="lies inside"):
        ic.cluster_parts(folder / "**" / "*.parquet", 2, out=folder / "groups")


def test_the_workers_obey_a_reading(address, tmp_path):
    frame = catalogue(300).with_columns(price=pl.format("{} EUR net", pl.col("price").round(1)))
    table = ic.DecisionTable.from_frame(frame, number="price", ignore="look")
    folder = split(frame, tmp_path / "parts", [100, 200])
    found = ic.cluster_parts(folder, 3, reading=table.reading, out=tmp_path / "out", dask=address)
    assert list(found.groups[0].center) == ["price", "fit"]
    assert read_back(tmp_path / "out")["group"].equals(ic.cluster(table, 3).to_frame()["group"])
