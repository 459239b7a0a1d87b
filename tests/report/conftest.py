import attrs
import numpy as np
import polars as pl
import pytest

import ifsclust as ic

ODD_NAMES = [
    "=1+1",
    "<b>x</b>",
    "[red]x",
    "$5 & $6",
    "a\x1b[31mb",
    "</script><script>",
    "_x",
    "华为",
]


@pytest.fixture(scope="session")
def suppliers(examples):
    return ic.cluster(ic.read_table(examples / "suppliers.csv"), stability=True)


@pytest.fixture(scope="session")
def cars(examples):
    return ic.cluster(ic.read_table(examples / "cars.csv"), 3)


@pytest.fixture(scope="session")
def tree(examples):
    return ic.cluster(ic.read_table(examples / "cars10.csv"), 3, method="hierarchical")


@pytest.fixture(scope="session")
def scorecard():
    """Scores out of 5, in two categories whose columns are not side by side."""
    frame = pl.DataFrame({"name": [*"abc"], "x": [5, 2, 3], "y": [2, 5, 4], "z": [3, 4, 1]})
    table = ic.DecisionTable.from_frame(frame, cost="none")
    pairs = zip(table.criteria, ("Fit", "Terms", "Fit"), strict=True)
    criteria = [attrs.evolve(criterion, category=category) for criterion, category in pairs]
    return ic.rank(attrs.evolve(table, criteria=criteria), weights=[5, 2, 3])


@pytest.fixture(scope="session")
def odd():
    """Items and criteria whose names look like formulas, markup or control codes."""
    frame = pl.DataFrame(
        {
            "name": ODD_NAMES,
            "<i>$a$</i>": [1, 3, 5, 11, 13, 15, 21, 24],
            "=cmd() --x": [1, 6, 3, 19, 14, 17, 2, 6],
        }
    )
    return ic.cluster(ic.DecisionTable.from_frame(frame, cost="none"), 3)


@pytest.fixture(scope="session")
def odd_names():
    """Those of `odd`, as a reader must see them."""
    return [name.replace("\x1b", r"\x1b") for name in ODD_NAMES]


@pytest.fixture(scope="session")
def planted():
    """Make a table of synthetic items in c tight groups. Later groups are higher on everything."""

    def make(n, c, criteria=3, **options):
        cells = np.random.default_rng(0).normal(0, 0.05, (n, criteria)) + np.arange(n)[:, None] % c
        frame = pl.DataFrame(cells, schema=[f"x{j}" for j in range(criteria)], orient="row")
        return ic.DecisionTable.from_frame(frame, **options)

    return make
