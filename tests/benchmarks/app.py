"""How soon the app answers, against the command in the same run.

Run: python -m tests.benchmarks.app [ROWS]

The tables are synthetic. A time runs from sending the request to having the whole page, and so
leaves out the browser's drawing. Each figure is the median of several turns.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import polars as pl

from tests.app.driving import Client, started

NAMES = [f"factor {letter}" for letter in "abcdefghijkl"]


def write(path, rows):
    cells = np.random.default_rng(0).normal(500, 50, (rows, len(NAMES))).round(1)
    frame = pl.DataFrame(cells, [f"{name} (benefit)" for name in NAMES])
    frame.insert_column(0, pl.Series("name", [f"item {k}" for k in range(rows)])).write_csv(path)
    return path


def seconds(work, *arguments, **keywords):
    start = perf_counter()
    work(*arguments, **keywords)
    return perf_counter() - start


def command(*words):
    subprocess.run([sys.executable, "-m", "ifsclust_cli", *words], check=True, capture_output=True)


def ranked(client, work, *arguments, **fields):
    work(*arguments, **fields)
    assert len(client.leaders()) == 5


def compare(label, turns):
    app, peer = map(median, zip(*turns, strict=True))
    print(f"{label}: {app:.2f} s against {peer:.2f} s, ratio {app / peer:.2f}")


def steps(client, path, count):
    """The steps that write a page, each against the command that writes the same page."""
    page = ("--report", path.with_suffix(".html"))
    turns = {"The ranking's page": [], "The groups' page": [], "A name for a group": []}
    for _ in range(3):
        client.open(path)
        ranking, grouping = (seconds(command, goal, path, *page) for goal in ("rank", "cluster"))
        times = (
            (seconds(client.go, "decide"), ranking),
            (seconds(client.post, change="goal", goal="cluster"), grouping),
            (seconds(client.post, change="names", group="G1", label="Best"), grouping),
        )
        for found, pair in zip(turns.values(), times, strict=True):
            found.append(pair)
    for label, found in turns.items():
        compare(f"{label} of {count:,} items, against --report", found)


def main(rows=200_000):
    with tempfile.TemporaryDirectory() as folder, started("--no-browser") as (_, address):
        client = Client(address)
        client.open(write(Path(folder, "small.csv"), 1000))

        def changed(**form):
            return seconds(ranked, client, client.post, **form), seconds(command, "rank", "--help")

        turns = [
            changed(change="role", line="column B", field=name, role="describes")
            for name in NAMES[:5]
        ]
        compare("A changed role, against rank --help", turns)
        client.post(change="afresh")
        client.go("weigh")
        turns = [
            changed(change="weights", how="typed", name=NAMES, weight=[str(k), *"1" * 11])
            for k in range(2, 7)
        ]
        compare("A changed weight, against rank --help", turns)

        for count in (1000, 10_000):
            steps(client, write(Path(folder, "steps.csv"), count), count)

        long = write(Path(folder, "long.csv"), rows)
        turns = [
            (seconds(ranked, client, client.open, long), seconds(command, "inspect", long))
            for _ in range(3)
        ]
        compare(f"Opening {rows:,} rows, against inspect", turns)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
