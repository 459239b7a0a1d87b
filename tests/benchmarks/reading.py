"""Time read_table against polars.read_csv and read_excel on the same synthetic files.

Run: python tests/benchmarks/reading.py
The .ods and .xls files are timed only if LibreOffice is there to write them.
"""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from ifsclust import read_table
from ifsclust.reading.formats import open_book

ROWS = (100_000, 1_000_000)
REPEATS = 5


def numbers(rows, rng):
    return pl.DataFrame(rng.normal(50, 20, (rows, 12)).round(4))


def if_cells(rows, rng):
    def column(name):
        mu = rng.random(rows)
        parts = pl.DataFrame({"mu": mu, "nu": rng.random(rows) * (0.999 - mu).clip(0)})
        return parts.select(
            pl.format("({},{})", *(pl.col(p).round(4) for p in parts.columns)).alias(name)
        )

    return pl.DataFrame([column(f"c{index}").to_series() for index in range(6)])


def seconds(read, path):
    start = time.perf_counter()
    read(path)
    return time.perf_counter() - start


def main():
    print(f"{'table':<12}{'rows':>10}{'read_csv':>10}{'read_table':>12}{'ratio':>7}")
    for name, make in (("12 numbers", numbers), ("6 IF cells", if_cells)):
        best = []
        for rows in ROWS:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "table.csv")
                make(rows, np.random.default_rng(0)).write_csv(path)
                assert len(read_table(path)) == rows
                runs = [
                    (seconds(pl.read_csv, path), seconds(read_table, path)) for _ in range(REPEATS)
                ]
            peer, ours = np.min(runs, axis=0)
            best.append(ours)
            print(f"{name:<12}{rows:>10,}{peer:>9.3f}s{ours:>11.3f}s{ours / peer:>7.1f}")
        more, longer = ROWS[1] // ROWS[0], best[1] / best[0]
        print(f"{name}: {more} times the rows took {longer:.1f} times as long")


def cells_of(path):
    book = open_book(path)
    return book.grid(book.titles[0])


def converted(path, suffix):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, path.name]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
    return path.with_suffix(f".{suffix}")


def workbooks():
    print(f"{'rows':>15}{'read_excel':>12}{'cells':>9}{'ratio':>7}{'read_table':>12}{'ratio':>7}")
    others = [("ods", 20_000), ("xls", 20_000)] if shutil.which("soffice") else []
    for suffix, rows in [("xlsx", 20_000), ("xlsx", 200_000), *others]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.xlsx")
            names = pl.format("item {}", pl.int_range(rows)).alias("name")
            numbers(rows, np.random.default_rng(0)).select(names, pl.all()).write_excel(path)
            path = path if suffix == "xlsx" else converted(path, suffix)
            readers = (pl.read_excel, cells_of, read_table)
            runs = [[seconds(read, path) for read in readers] for _ in range(REPEATS)]
        peer, cells, table = np.min(runs, axis=0)
        print(
            f"{suffix:<5}{rows:>10,}{peer:>11.3f}s{cells:>8.3f}s{cells / peer:>7.1f}"
            f"{table:>11.3f}s{table / peer:>7.1f}"
        )


if __name__ == "__main__":
    main()
    workbooks()
