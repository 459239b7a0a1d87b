"""Ranking, stability and assignment on a long synthetic table: python decisions.py [ROWS]"""

import sys
import time

import numpy as np
import polars as pl

import ifsclust as ic
from ifsclust.decision.model import Model
from ifsclust.decision.stability import stability
from ifsclust.io.model import assign

COLUMNS, GROUPS = 12, 8


def timed(label, job, peer=None):
    start = time.perf_counter()
    result = job()
    seconds = time.perf_counter() - start
    print(f"{label:32}{seconds:7.2f} s" + (f"{seconds / peer[1]:7.2f} x {peer[0]}" if peer else ""))
    return result, seconds


def textbook_topsis(cells):
    unit = (cells - cells.min(axis=0)) / np.ptp(cells, axis=0)
    above, below = np.linalg.norm(unit, axis=1), np.linalg.norm(1 - unit, axis=1)
    return np.argsort(-above / (above + below))


def main(rows=1_000_000):
    rng = np.random.default_rng(0)
    cells = rng.normal(50, 4, (GROUPS, COLUMNS))[rng.integers(GROUPS, size=rows)]
    cells += rng.normal(size=cells.shape)
    criteria = [ic.Criterion(f"x{j}", "number", "benefit") for j in range(COLUMNS)]
    table = ic.DecisionTable(pl.int_range(rows, eager=True), criteria, list(cells.T))

    _, numpy_time = timed("textbook TOPSIS in NumPy", lambda: textbook_topsis(cells))
    timed("rank, by three methods", lambda: ic.rank(table), ("NumPy", numpy_time))
    grouping, cluster_time = timed("cluster", lambda: ic.cluster(table, GROUPS))
    peer = "cluster", cluster_time
    recipe, partition = grouping.recipe, grouping.partition
    timed("stability", lambda: stability(table, recipe, partition, ranked=True), peer)
    model, _ = timed("model", lambda: Model.of(grouping), peer)
    timed("assign", lambda: assign(model, table), peer)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
