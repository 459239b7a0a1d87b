"""Polars and pandas frames as grids. Their numbers never pass through text."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from ifsclust.errors import InputError
from ifsclust.reading.formats.dtypes import flatten, from_pandas
from ifsclust.reading.formats.grid import Grid, check_width
from ifsclust.text.labels import distinct

# What pandas and Dask call an index without a name when they store it.
UNNAMED_INDEX = r"__index_level_[0-9]+__|__null_dask_index__"


def is_frame(value: object) -> bool:
    """Whether this is a polars, pandas or Dask frame. Neither of the last two is imported."""
    return hasattr(type(value), "dtypes") and hasattr(type(value), "columns")


def any_frame_grid(frame: Any) -> Grid:
    """A polars, pandas or Dask frame as a grid."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    elif hasattr(type(frame), "compute") and hasattr(frame, "columns"):  # Dask
        frame = frame.compute()
    if isinstance(frame, pl.DataFrame):
        return frame_grid(frame.get_columns(), "The frame")
    if not (hasattr(frame, "iloc") and hasattr(frame, "columns")):
        raise InputError(
            f"from_frame takes a polars, pandas or Dask DataFrame, not {type(frame).__name__}. "
            "For a file, call read_table."
        )
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    index = [
        from_pandas(v, _header(v.name) or f"__index_level_{k}__") for k, v in enumerate(levels)
    ]
    columns = [from_pandas(column, _header(label)) for label, column in frame.items()]
    return frame_grid([*index, *columns], "The frame", range(len(index)))


def _header(label: object) -> str:
    parts = (str(p) for p in (label if isinstance(label, tuple) else (label,)) if p is not None)
    return "_".join(part for part in parts if part and not part.startswith("Unnamed: "))


def frame_grid(columns: list[pl.Series], source: str, index: Collection[int | str] = ()) -> Grid:
    """Typed columns as a grid, whose rows count from 1.

    `index` has the names or places of the columns that label the rows, as a pandas index does.
    """
    nameless = {at for at, c in enumerate(columns) if re.fullmatch(UNNAMED_INDEX, c.name)}
    labels = nameless | {at for at, c in enumerate(columns) if at in index or c.name in index}
    parts: list[pl.Series] = []
    labelling: set[int] = set()
    check_width(len(columns) - len(nameless), source)
    for at, column in enumerate(columns):
        if at in nameless and len(labels) == 1 and column.dtype.is_integer():
            continue  # An unnamed index of integers holds only the rows' former positions.
        flat = flatten(column.alias("") if at in nameless else column, source)
        if at in labels:
            labelling.update(range(len(parts), len(parts) + len(flat)))
        parts += flat
    if not (parts and len(parts[0])):
        raise InputError(f"{source} has no rows. Give it one row for each item.")
    # pandas stores a header of two levels in Parquet as ('price', 'mu').
    levels = (re.sub(r"^\('([^']*)', '([^']*)'\)$", r"\1_\2", part.name) for part in parts)
    headers = [header.strip() for header in levels]
    cells = pl.DataFrame([p.alias(h) for p, h in zip(parts, column_names(headers), strict=True)])
    rows, numbers = np.arange(1, cells.height + 1), np.arange(1, cells.width + 1)
    return Grid(cells, rows, numbers, source, headers=tuple(headers), index=frozenset(labelling))


def column_names(headers: list[str]) -> list[str]:
    """Distinct names: "column 3" where the third has no header, and "price (2)" for a repeat."""
    # Polars takes a name such as ^a$ for a pattern, but not with a space after it.
    plain = (f"{h} " if h.startswith("^") and h.endswith("$") else h for h in headers)
    return distinct(header or f"column {index + 1}" for index, header in enumerate(plain))
