"""Each feature through the command, on a synthetic table and on one ten times as long.

Run: python tests/benchmarks/growth.py [ROWS] [JOB ...]

Time is the processor's, less the command's start. A job that grows with its rows has a ratio of 10.
"""

import os
import shlex
import sys
import tempfile

import numpy as np
import polars as pl
from speed import COMMAND, points, usage

WORDS = np.array(["very bad", "bad", "fair", "good", "very good"])
COST = "--cost price --amount speed"
JOBS = {
    "rank": f"rank mixed.csv {COST}",
    "why": f"rank mixed.csv {COST} --why i1,i2 --require fit>=fair",
    "json": f"rank mixed.csv {COST} --json",
    "wins": f"rank mixed.csv {COST} --stability",
    "rankings": f"compare mixed.csv {COST} --rankings",
    "cluster": f"cluster mixed.csv {COST} --save model.json --json",
    "since": f"cluster mixed.csv {COST} --since cluster.out",
    "assign": "assign model.json mixed.csv --out placed.csv",
    "stability": f"cluster mixed.csv {COST} --c 4 --stability",
    "noise": "cluster mixed.csv --c 4 --noise auto",
    "item": f"item mixed.csv i7 {COST}",
    "page": f"cluster mixed.csv {COST} --c 4 --report page.html",
    "workbook": f"rank mixed.csv {COST} --out book.xlsx",
    "long": "rank long.csv",
    "form": "rank form.csv --layout grid",
    "amounts": "rank amounts.csv --number disk --cost none",
    "interval-if": "cluster ivif.csv --c 4",
    "pythagorean": "cluster pairs.csv --c 4 --kind pythagorean",
    "triangular": "cluster triangles.csv --c 4 --cost none",
}


def write_tables(rows):
    rng, x = np.random.default_rng(rows), points(rows, 6, 4)
    grades = (1 / (1 + np.exp(-x / 2))).round(2)
    words, names = WORDS[(grades * 4.99).astype(int)], [f"i{at}" for at in range(rows)]
    mixed = {
        "price": np.exp(4 + x[:, 0] / 2).round(2),
        "size": pl.Series(20 + x[:, 1].round(1)).scatter(rng.integers(rows, size=rows // 50), None),
        "speed": (50 + 5 * x[:, 2]).round(),
        "fit": words[:, 3],
        "trust": [f"({g:.2f}, {0.9 * (1 - g):.2f})" for g in grades[:, 4]],
        "stock": np.where(x[:, 5] > 0, "yes", "no"),
    }

    def write(name, columns):
        pl.DataFrame({"name": names, **columns}).write_csv(name)

    def cells(cell):
        return {f"x{j}": [cell(g) for g in grades[:, j]] for j in range(6)}

    write("mixed.csv", mixed)
    disks = [f"{size}GB SSD" if size < 900 else "1TB HDD" for size in rng.integers(64, 999, rows)]
    write("amounts.csv", {"disk": disks, "speed": mixed["speed"]})
    interval_valued = "([{:.2f}, {:.2f}], [{:.2f}, {:.2f}])".format
    write("ivif.csv", cells(lambda g: interval_valued(g / 2, g * 0.8, (1 - g) / 2, (1 - g) * 0.8)))
    write("pairs.csv", cells(lambda g: f"({g:.2f}, {0.95 * (1 - g * g) ** 0.5:.2f})"))
    write("triangles.csv", cells(lambda g: f"({8 * g:.1f}, {8 * g + 1:.1f}, {8 * g + 2:.1f})"))
    wide = pl.DataFrame({"item": names, **{f"x{j}": words[:, j] for j in range(6)}})
    wide.unpivot(index="item", variable_name="criterion").write_csv("long.csv")
    grid = {f"{c} [{s}]": rng.choice(WORDS, rows) for c in ("Fit", "Care") for s in "KLMNOP"}
    pl.DataFrame({"Timestamp": ["2026-01-01 10:00:00"] * rows, **grid}).write_csv("form.csv")


def main(rows="20000", *names):
    found = {name: [] for name in names or JOBS}
    for count in int(rows), 10 * int(rows):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            write_tables(count)
            start = usage(COMMAND, "--version")[0]
            for name, runs in found.items():
                seconds, peak = usage(COMMAND, *shlex.split(JOBS[name]), out=f"{name}.out")
                runs.append((seconds - start, peak / 1e6))
    print(f"| Job | {int(rows):,} rows | Ten times | Ratio |\n|---|--:|--:|--:|")
    for name, runs in found.items():
        cells = [f"{seconds:.1f} s, {megabytes:,.0f} MB" for seconds, megabytes in runs]
        print(f"| {name} | {' | '.join(cells)} | {runs[1][0] / runs[0][0]:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
