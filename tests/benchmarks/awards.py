"""How often a ranking asks, and what trying its doubts costs. The tables are synthetic.

Run: python -m tests.benchmarks.awards asking [TABLES] [SEED]
     python -m tests.benchmarks.awards speed
"""

import io
import sys
import time
from timeit import repeat

import numpy as np

import ifsclust as ic


def sheet(columns, weights=None):
    """CSV with an item in each row, under any row of weights."""
    rows = [["Supplier", *columns]] + ([] if weights is None else [["Weight", *weights]])
    rows += [
        [f"Bidder {at}", *cells] for at, cells in enumerate(zip(*columns.values(), strict=True))
    ]
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def marks(rng, items, criteria, top):
    names = ["Quality", "Delivery", "Service", "Design", "Safety", "Method", "Staffing"]
    return {name: rng.integers(1, top + 1, items) for name in names[:criteria]}


def scorecard(rng):
    """3 to 8 items with even chances of each mark out of 5 or 10, on 3 to 7 weighted criteria."""
    columns = marks(rng, rng.integers(3, 9), rng.integers(3, 8), rng.choice([5, 10]))
    return sheet(columns, rng.integers(1, 10, len(columns))), "none"


def tender(rng):
    """3 to 8 bids with 2 to 5 marks out of 10, and a price that weighs 30 to 60."""
    columns = marks(rng, bids := rng.integers(3, 9), rng.integers(2, 6), 10)
    weights = [*rng.integers(5, 31, len(columns)), rng.integers(30, 61)]
    return sheet(columns | {"Price": 1000 * rng.integers(80, 151, bids)}, weights), "Price"


def asked(make, count, seed=0):
    """On how many of so many random tables `rank` asks."""
    rng, found = np.random.default_rng(seed), 0
    for _ in range(count):
        text, cost = make(rng)
        try:
            ic.rank(ic.read_table(io.BytesIO(text), cost=cost))
        except ic.InputError as error:
            if not error.doubts:
                raise
            found += 1
    return found


def asking(count=200, seed=0):
    for make in scorecard, tender:
        print(f"{make.__name__}s: asks on {asked(make, int(count), int(seed))} of {count}")


def speed():
    """1,000 items whose marks might be amounts, against the same with their scales stated."""
    rng = np.random.default_rng(0)
    amounts = {name: rng.integers(100, 999, 1000) for name in ("Capacity", "Price")}
    text = sheet(marks(rng, 1000, 4, 10) | {"Risk": rng.integers(1, 11, 1000)} | amounts)
    doubtful = {"cost": "Price,Risk", "assume": True}
    stated = doubtful | {"marks": "2..6=1..10"}

    def cpu(job):
        return min(repeat(job, timer=time.process_time, number=5, repeat=7)) / 5

    def times(options):
        table = ic.read_table(io.BytesIO(text), **options)
        whole = cpu(lambda: ic.rank(ic.read_table(io.BytesIO(text), **options)))
        return sum(len(doubt.choices) for doubt in table.doubts), whole, cpu(lambda: ic.rank(table))

    (choices, *slow), (_, *quick) = times(doubtful), times(stated)
    for job, one, other in zip(("read and rank", "rank alone"), slow, quick, strict=True):
        print(f"{job}: {1000 * one:.1f} ms with {choices} choices, {one / other:.2f} x with none")


if __name__ == "__main__":
    {"asking": asking, "speed": speed}[sys.argv[1]](*sys.argv[2:])
