"""Small, wide and unusual jobs, each beside a peer in the same run.

All data but s1 and wine is synthetic.

Run: python tests/benchmarks/everyday.py [JOB ...]

The job s1 needs the folder of public data sets, named by IFSCLUST_DATA.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import xlsxwriter
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from speed import COMMAND, duration, points, usage
from speed_contender import best

import ifsclust as ic

SCRIPT = (
    "import sys, polars, sklearn.cluster; "
    "sklearn.cluster.KMeans(4, random_state=0).fit(polars.read_csv(sys.argv[1]).to_numpy())"
)
SWEEP = (
    "import sys, polars; from sklearn.mixture import GaussianMixture as G; "
    "x = polars.read_csv(sys.argv[1]).to_numpy(); x = (x - x.mean(0)) / x.std(0); "
    "min((G(c, random_state=0).fit(x) for c in range(1, 10)), key=lambda g: g.bic(x)).predict(x)"
)
WORDS = np.array(["bad", "fair", "good", "very good"])


def against_kmeans(x, c, starts):
    peer = KMeans(c, n_init=starts, random_state=0)
    return lambda: ic.fcm(x, c), f"KMeans, n_init={starts}", lambda: peer.fit(x)


def process(*arguments):
    """A job that runs a command, and returns its peak memory in bytes."""
    return lambda: usage(*arguments)[1]


def csv(x):
    pl.DataFrame(x.round(4)).write_csv("table.csv")
    return "table.csv"


def small():
    """fcm, 150 x 4, c = 3"""
    return against_kmeans(points(150, 4, 3), 3, 10)


def wine():
    """fcm, wine, 178 x 13, c = 3"""
    return against_kmeans(load_wine().data, 3, 10)


def flat():
    """fcm, 100 x 200, c = 4"""
    return against_kmeans(points(100, 200, 4), 4, 10)


def medium():
    """fcm, 2,000 x 10, c = 4"""
    return against_kmeans(points(2000, 10, 4), 4, 10)


def sweep(rows, columns):
    def job():
        path = csv(points(rows, columns, 5))
        peer = process(sys.executable, "-c", SWEEP, path)
        return process(COMMAND, "cluster", path), "mixtures of 1 to 9 groups by BIC", peer

    job.__name__, job.__doc__ = "sweep", f"cluster, {rows:,} x {columns}, c chosen"
    return job


def s1():
    """fcm, s1, c = 15"""
    return against_kmeans(np.loadtxt(DATA / "benchmarks" / "s1.data.gz"), 15, 10)


def many_groups():
    """fcm, 20,000 x 8, c = 500"""
    return against_kmeans(points(20_000, 8, 500), 500, 1)


def kernel():
    """kernel_fcm, 273,000 x 1, c = 4"""
    x = points(273_000, 1, 4)
    return lambda: ic.kernel_fcm(x, 4), "fcm", lambda: ic.fcm(x, 4)


def gk():
    """gk, 2,000 x 6, c chosen"""
    table = ic.read_table(csv(points(2000, 6, 4)))
    return (
        lambda: ic.cluster(table, method="gk"),
        "c given",
        lambda: ic.cluster(table, 4, method="gk"),
    )


def wide():
    """cluster, 200 x 5,000"""
    path = csv(points(200, 5000, 4))
    ours = process(COMMAND, "cluster", path, "--c", "4")
    return ours, "polars and KMeans", process(sys.executable, "-c", SCRIPT, path)


def explain():
    """cluster --explain, 200 x 500"""
    plain = COMMAND, "cluster", csv(points(200, 500, 4)), "--c", "4"
    return process(*plain, "--explain"), "without", process(*plain)


def workbook():
    """read_table, a workbook of 200,000 x 6"""
    with xlsxwriter.Workbook("long.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([list("abcdef"), *points(200_000, 6, 4).round(3).tolist()]):
            sheet.write_row(at, 0, row)
    return lambda: ic.read_table("long.xlsx"), "polars", lambda: pl.read_excel("long.xlsx")


def expert_sheets():
    """read_table, 1,000 experts' sheets of 10 x 5"""
    rng = np.random.default_rng(0)
    with xlsxwriter.Workbook("experts.xlsx", {"in_memory": True}) as book:
        for expert in range(1000):
            sheet = book.add_worksheet(f"E{expert}")
            sheet.write_row(0, 0, ["item", *"abcde"])
            for row in range(10):
                sheet.write_row(row + 1, 0, [f"S{row}", *rng.choice(WORDS, 5).tolist()])
    ours = lambda: ic.read_table("experts.xlsx", expert="sheets")  # noqa: E731
    return ours, "polars", lambda: pl.read_excel("experts.xlsx", sheet_id=0)


def levels():
    """cluster, 20,000 rows with a category of 1,000 levels"""
    kinds = pl.Series("kind", np.random.default_rng(0).integers(1000, size=20_000)).cast(str)
    pl.DataFrame(points(20_000, 4, 4).round(4)).with_columns(kind="k" + kinds).write_csv(
        "table.csv"
    )
    plain = COMMAND, "cluster", "table.csv", "--c", "4"
    return process(*plain, "--category", "kind"), "without", process(*plain, "--ignore", "kind")


def compare():
    """compare, 20,000 x 6"""
    path = csv(points(20_000, 6, 4))
    ours, peer = (process(COMMAND, name, path, "--c", "4") for name in ("compare", "cluster"))
    return ours, "cluster", peer


def dask():
    """cluster --dask local, 5,000,000 x 12"""
    Path("parts").mkdir()
    frame = pl.DataFrame(points(5_000_000, 12, 8))
    frame.write_parquet("whole.parquet")
    for at, part in enumerate(frame.iter_slices(500_000)):
        part.write_parquet(f"parts/{at}.parquet")
    ours = process(COMMAND, "cluster", "parts", "--c", "8", "--dask", "local")
    return ours, "in memory", process(COMMAND, "cluster", "whole.parquet", "--c", "8")


JOBS = (
    small,
    wine,
    flat,
    medium,
    *(sweep(*shape) for shape in ((200, 10), (2000, 10), (2000, 40), (20_000, 10), (5000, 2))),
    s1,
    many_groups,
    kernel,
    gk,
    wide,
    explain,
    workbook,
    expert_sheets,
    levels,
    compare,
    dask,
)
DATA = Path(os.environ.get("IFSCLUST_DATA", "absent")).resolve()


def main(names):
    print("| Job | Time | Peer | Ratio |\n|---|--:|---|--:|")
    for job in JOBS:
        if (names and job.__name__ not in names) or (job is s1 and not DATA.is_dir()):
            continue
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            ours, name, peer = job()
            (seconds, peak), (theirs, _) = best(ours), best(peer)
        memory = f", {peak / 1e6:,.0f} MB" if isinstance(peak, int) else ""
        cells = job.__doc__, duration(seconds) + memory, f"{name}: {duration(theirs)}"
        print(f"| {' | '.join(cells)} | {seconds / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
