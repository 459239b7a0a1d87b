"""One table gives one result, however it is stored and whatever the order of its columns."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

import ifsclust as ic
from tests.tables import cells, read

WORDS = {"good": (0.7, 0.2), "very good": (0.8, 0.1), "bad": (0.25, 0.6), "fair": (0.5, 0.4)}


def synthetic(rng, rows):
    """A table's columns as typed, and the cells that its criteria stand for."""
    pairs = [tuple(pair) for pair in (rng.integers(0, 50, (rows, 2)) / 100).tolist()]
    words = rng.permutation(np.resize(list(WORDS), rows)).tolist()
    numbers = {
        "mass": (rng.integers(1_000, 9_999, rows) / 1_000).tolist(),
        "price": rng.integers(-50, 5_000, rows).tolist(),
        "sealed": (rng.permutation(rows) % 2 == 0).tolist(),
    }
    numbers["mass"][rng.integers(rows)] = None
    typed = {
        "name": [f"Gerät {k}" for k in range(rows)],
        "look": [str(pair) for pair in pairs],
        "service": words,
    }
    return typed | numbers, numbers | {"look": pairs, "service": [WORDS[word] for word in words]}


def in_every_format(columns, rng):
    def frame():
        order = rng.permutation(list(columns)).tolist()
        # As after a filter, the index no longer counts the rows.
        return pd.DataFrame(columns, index=np.sort(rng.choice(999, len(columns["name"]), False)))[
            order
        ]

    yield "CSV", read(frame().to_csv(index=False).encode())
    frame().to_excel(book := io.BytesIO(), index=False)
    yield "workbook", read(book.getvalue())
    yield "Parquet by pandas", read(frame().to_parquet())
    yield "Parquet with the names as index", read(frame().set_index("name").to_parquet())
    with TemporaryDirectory() as folder:
        dd.from_pandas(frame(), npartitions=1).to_parquet(
            folder, compute_kwargs={"scheduler": "sync"}
        )
        yield "Parquet by Dask", ic.read_table(Path(folder, "part.0.parquet"))
    yield "pandas", ic.DecisionTable.from_frame(frame())
    yield "polars", ic.DecisionTable.from_frame(pl.DataFrame(columns).select(*frame().columns))


@settings(max_examples=6, derandomize=True, deadline=None)
@given(seed=st.integers(0, 2**32), rows=st.integers(6, 30))
def test_one_table_gives_one_result(seed, rows):
    rng = np.random.default_rng(seed)
    columns, meant = synthetic(rng, rows)
    first = None
    for form, table in in_every_format(columns, rng):
        assert (table.items, cells(table)) == (tuple(columns["name"]), meant), form
        result = ic.cluster(table, 2).to_frame()
        first = first or (result["group"].to_list(), result.select(pl.selectors.float()).to_numpy())
        assert result["group"].to_list() == first[0], form
        np.testing.assert_allclose(result.select(pl.selectors.float()), first[1], atol=1e-4)
