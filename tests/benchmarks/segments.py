"""Rolling up, classifying and limiting sizes, each beside a peer, on synthetic tables.

Run: python tests/benchmarks/segments.py [JOB ...]

Each figure is the least processor time of three runs of a whole command.
"""

import os
import shlex
import sys
import tempfile

import numpy as np
import polars as pl
from speed import COMMAND, points, usage

POLARS = """
import polars as pl
pl.read_csv("lines.csv", try_parse_dates=True).group_by("Customer").agg(
    pl.len(), pl.col("Qty", "Amount").sum(), pl.col("Unit price").mean(), pl.col("Date").max()
)
"""
QUADRANTS = "--class 'A: spend>=median, risk>=3' --class 'B: spend>=median' --class 'C: risk>=3'"
COST = "--cost spend,risk,defects --assume"


def write_lines(rows=5_000_000):
    rng = np.random.default_rng(0)
    quantity, price = rng.integers(1, 20, rows), rng.lognormal(2, 0.7, rows).round(2)
    pl.select(
        Date=pl.Series(20_454 + np.sort(rng.integers(365, size=rows))).cast(pl.Date),
        Customer="C" + pl.Series(rng.integers(50_000, size=rows)).cast(pl.String),
        Qty=quantity,
        **{"Unit price": price},
        Amount=(quantity * price).round(2),
    ).write_csv("lines.csv")


def write_items(rows):
    x = points(rows, 5, 6)
    pl.select(
        name="i" + pl.int_range(rows).cast(pl.String),
        spend=np.exp(9 + x[:, 0] / 3).round(),
        risk=(3 + x[:, 1] / 3).round().clip(1, 5),
        punctuality=(80 + x[:, 2]).round(1),
        defects=(500 + 20 * x[:, 3]).round(),
        capacity=(50 + x[:, 4]).round(1),
    ).write_csv("items.csv")


# A job, its peer, and what writes their table.
JOBS = {
    "roll-up": ("inspect lines.csv --roll-up Customer", POLARS, write_lines),
    "quadrants": (
        f"classify items.csv {QUADRANTS} --class D",
        f"rank items.csv {COST}",
        lambda: write_items(1_000_000),
    ),
    "tiers": (
        f"classify items.csv {COST} --class 'A: score>=median' --class B",
        f"rank items.csv {COST}",
        lambda: write_items(1_000_000),
    ),
    "few-sizes": (
        "cluster items.csv --c 4 --sizes 1200..1300",
        "cluster items.csv --c 4",
        lambda: write_items(5_000),
    ),
    "many-sizes": (
        "cluster items.csv --c 167 --sizes 20..40",
        "cluster items.csv --c 167 --method kmeans",
        lambda: write_items(5_000),
    ),
}


def seconds(job):
    command = [sys.executable, "-c", job] if job is POLARS else [COMMAND, *shlex.split(job)]
    return min(usage(*command)[0] for _ in range(3))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or JOBS:
            job, peer, write = JOBS[name]
            write()
            own, other = seconds(job), seconds(peer)
            print(f"{name:11}{own:6.2f} s against {other:5.2f} s: {own / other:.2f} times")
