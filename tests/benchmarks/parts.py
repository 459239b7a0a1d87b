"""The main job on more data than the workers may hold. Run: python tests/benchmarks/parts.py

It needs Linux and about 12 GB of temporary disk.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
import psutil
from distributed import LocalCluster

import ifsclust as ic
from ifsclust.distributed.parquet import Parts

WORKERS, WORKER_BYTES = 2, 750e6
PART_ROWS, COLUMNS, C = 1_000_000, 12, 8
SIZES = 5, 50


def write_part(path, seed):
    """Synthetic: 8 groups on 3 IF column pairs and 6 numbers, of which 2% are blank."""
    rng = np.random.default_rng(seed)
    centers = np.random.default_rng(0).uniform(0.1, 0.4, (C, COLUMNS))
    cells = centers[rng.integers(C, size=PART_ROWS)] + rng.normal(0, 0.04, (PART_ROWS, COLUMNS))
    cells = cells.clip(0, 0.5)
    cells[:, 6:][rng.random((PART_ROWS, 6)) < 0.02] = np.nan
    names = [f"rating{j}_{half}" for j in range(3) for half in ("mu", "nu")]
    names += [f"number{j}" for j in range(6)]
    pl.DataFrame(cells, names).fill_nan(None).write_parquet(path, compression="uncompressed")


def command(*arguments):
    """Seconds, the process's peak megabytes, and what it printed."""
    began = time.perf_counter()
    line = [sys.executable, "-m", "ifsclust_cli", "cluster", "--c", C, *arguments]
    with subprocess.Popen(list(map(str, line)), stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6, printed


def one_pass(folder, address):
    """Seconds and bytes between all processes, as the difference that ten more passes make."""
    spent = []
    for passes in 2, 12:
        began = time.perf_counter(), psutil.net_io_counters(pernic=True)["lo"].bytes_sent
        textbook = {"m": 2, "search": False, "accelerate": False, "tol": 0, "max_iter": passes}
        ic.cluster_parts(folder, C, dask=address, **textbook)
        ended = time.perf_counter(), psutil.net_io_counters(pernic=True)["lo"].bytes_sent
        spent.append(np.subtract(ended, began))
    return (spent[1] - spent[0]) / 10


def main(scratch):
    few, many = (scratch / f"parts{size}" for size in SIZES)
    for folder, size in zip((few, many), SIZES, strict=True):
        folder.mkdir()
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, str(folder), str(size)], check=True)
    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        memory_limit=WORKER_BYTES,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=private,
    ) as cluster:
        address, pids = cluster.scheduler_address, [w.pid for w in cluster.workers.values()]
        print("| Run | Rows | Data | Data / workers' limit | Iterations | Time | Client's peak |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for folder, size in zip((few, many), SIZES, strict=True):
            out, data = scratch / f"out{size}", size * PART_ROWS * COLUMNS * 8
            seconds, peak, printed = command(folder, "--dask", address, "--out", out, "--json")
            print(
                f"| `--dask` | {size} million | {data / 1e9:.1f} GB "
                f"| {data / WORKERS / WORKER_BYTES:.1f} | {json.loads(printed)['iterations']} "
                f"| {seconds:.0f} s | {peak:.0f} MB |"
            )
        assert pids == [worker.pid for worker in cluster.workers.values()], "a worker was killed"
        pl.scan_parquet(few).sink_parquet(scratch / "all.parquet")
        seconds, peak, _ = command(scratch / "all.parquet", "--out", scratch / "all-out.parquet")
        print(f"| in memory | {SIZES[0]} million | | | | {seconds:.0f} s | {peak:.0f} MB |\n")
        seconds, traffic = one_pass(few, address)
        pieces = len(Parts.find(few).pieces)
        print(
            f"One pass over {SIZES[0]} million rows in {pieces} pieces: {seconds:.2f} s, ", end=""
        )
        print(f"{traffic / 1e3:.0f} kB of traffic, {traffic / 1e3 / pieces:.1f} kB a piece")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        for number in range(int(sys.argv[2])):
            write_part(Path(sys.argv[1], f"part-{number:02}.parquet"), number + 1)
    else:
        with tempfile.TemporaryDirectory() as temporary:
            main(Path(temporary))
