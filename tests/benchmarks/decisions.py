"""How fast the decision steps are, and how far a blank moves an item in a ranking.

Run: python tests/benchmarks/decisions.py speed [ROWS]
     python tests/benchmarks/decisions.py smaa [ITEMS]
     python tests/benchmarks/decisions.py blanks DATA_FOLDER

The long table is synthetic. The folder holds the public sets named below.
"""

import sys
import time
from itertools import product
from pathlib import Path
from timeit import timeit

import attrs
import numpy as np
import polars as pl

import ifsclust as ic
from ifsclust.decision.stability import stability
from ifsclust.ranking.resampling import acceptability
from ifsclust.report.findings.award import safety

COLUMNS, GROUPS = 12, 8
PUBLIC = {
    "mtcars": ("products/mtcars.csv", {"use": "mpg,hp,drat,wt,qsec", "cost": "wt,qsec"}),
    "cereal": ("products/cereal.csv", {"cost": "calories,fat,sodium,sugars"}),
    "auto-mpg": ("products/auto-mpg.data", {"use": "1,2,3,5", "cost": "2,3,5"}),
    "laptops": ("products/laptop_data.csv", {"cost": "price,weight"}),
}
ITEMS_BLANKED = 30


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


def speed(rows=1_000_000):
    rng, rows = np.random.default_rng(0), int(rows)
    cells = rng.normal(50, 4, (GROUPS, COLUMNS))[rng.integers(GROUPS, size=rows)]
    cells += rng.normal(size=cells.shape)
    criteria = [ic.Criterion(f"x{j}", "number", "benefit") for j in range(COLUMNS)]
    table = ic.DecisionTable(pl.int_range(rows, eager=True), criteria, list(cells.T))
    gappy = attrs.evolve(table, columns=np.where(rng.random(cells.shape) < 0.05, np.nan, cells).T)

    _, numpy_time = timed("textbook TOPSIS in NumPy", lambda: textbook_topsis(cells))
    _, bare = timed("rank", lambda: ic.rank(table).order, ("NumPy", numpy_time))
    timed("rank, and how safe", lambda: safety(ic.rank(table)), ("rank", bare))
    timed("rank, and who dominates whom", lambda: ic.rank(table).dominated_by, ("rank", bare))
    timed("the same with 5% blanks", lambda: ic.rank(gappy).order, ("NumPy", numpy_time))
    ic.cluster(table, GROUPS)  # Loads the compiled pass, which would flatter the ratios.
    grouping, cluster_time = timed("cluster", lambda: ic.cluster(table, GROUPS))
    peer = "cluster", cluster_time
    recipe, partition = grouping.recipe, grouping.partition
    timed("stability", lambda: stability(table, recipe, partition, ranking=grouping.ranking), peer)
    model, _ = timed("model", lambda: ic.Model.of(grouping), peer)
    timed("assign", lambda: ic.assign(model, table), peer)


def plain_smaa(values, draws=10_000):
    rng, n = np.random.default_rng(0), len(values)
    counts, sums, places = np.zeros((n, n)), np.zeros(values.shape), np.arange(n)
    for weights in rng.dirichlet(np.ones(values.shape[1]), draws):
        order = np.argsort(-(values @ weights))
        counts[order, places] += 1
        sums[order[0]] += weights
    return counts / draws


def smaa(items=1_000):
    """SMAA against a loop, and what a ranking's text pays for it when no weights were stated."""
    cells = np.random.default_rng(0).uniform(10, 100, (COLUMNS, int(items)))
    criteria = [ic.Criterion(f"x{j}", "number", "benefit") for j in range(COLUMNS)]
    table = ic.DecisionTable(pl.int_range(int(items), eager=True), criteria, list(cells))
    ranking = ic.rank(table)

    def ratio(label, job, peer):
        pairs = [
            [timeit(each, number=1, timer=time.process_time) for each in (job, peer)]
            for _ in range(7)
        ]
        ours, theirs = np.min(pairs, axis=0)
        print(f"{label:56}{ours:7.3f} s against {theirs:.3f} s: {ours / theirs:.2f}")

    def text(weights):
        return lambda: ic.summary(ic.rank(table, weights=weights))

    if int(items) <= 2_000:
        values = ranking.values.T.copy()
        label = "10,000 draws, to a plain NumPy loop"
        ratio(label, lambda: acceptability(ranking), lambda: plain_smaa(values))
    ratio("rank as text, to the same under equal weights", text(None), text("equal"))


def rank_with(table, row, j, value):
    columns = list(table.columns)
    columns[j] = np.where(np.arange(len(table)) == row, value, columns[j])
    return ic.rank(attrs.evolve(table, columns=columns), weights="equal").ranks[row]


def blanks(folder):
    """Blank each cell of some items in turn, or fill it as other tools do, and rank again."""
    print("Places gained, in % of the items: the mean, and the mean size")
    for name, (file, options) in PUBLIC.items():
        table = ic.read_table(Path(folder) / file, **options)
        true = ic.rank(table, weights="equal").ranks
        rows = np.random.default_rng(0).choice(len(table), ITEMS_BLANKED, replace=False)
        gains = {"blank": [], "column's mean": [], "column's worst": []}
        for row, j in product(rows, range(len(table.criteria))):
            rest = np.delete(table.columns[j], row)
            worst = rest.max() if table.criteria[j].direction == "cost" else rest.min()
            for found, value in zip(gains.values(), (np.nan, rest.mean(), worst), strict=True):
                found.append(100 * (true[row] - rank_with(table, row, j, value)) / len(table))
        print(
            name,
            *(f"{k} {np.mean(v):+.1f}, {np.abs(v).mean():.1f}" for k, v in gains.items()),
            sep=" | ",
        )


if __name__ == "__main__":
    {"speed": speed, "smaa": smaa, "blanks": blanks}[sys.argv[1]](*sys.argv[2:])
