"""Polars and pandas frames as sheets. Their numbers never pass through text."""

import re
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import IFN
from ifsclust.decision.assembly import build_table
from ifsclust.decision.options import Options
from ifsclust.decision.sheet import Sheet, check_width
from ifsclust.decision.summaries import without_summaries
from ifsclust.decision.table import DecisionTable, distinct
from ifsclust.errors import InputError


def table_from_frame(frame: Any, keywords: Mapping[str, Any]) -> DecisionTable:
    options = Options.from_keywords(keywords)
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        return _table(frame.get_columns(), options)
    if not (hasattr(frame, "iloc") and hasattr(frame, "columns")):
        raise InputError(
            f"from_frame takes a polars or pandas DataFrame, not {type(frame).__name__}. "
            "For a file, call read_table."
        )
    index = frame.index
    # Unnamed integers only record where each row once stood.
    meaningful = index.nlevels > 1 or index.name is not None or index.dtype.kind not in "iu"
    levels = [index.get_level_values(level) for level in range(index.nlevels * meaningful)]
    columns = [_from_pandas(part) for part in (*levels, *(part for _, part in frame.items()))]
    named = [options.expert, options.truth]
    if len(levels) == 1 and options.id is None and columns[0].name not in named:
        options = attrs.evolve(options, id=1)
    return _table(columns, options)


def _table(columns: list[pl.Series], options: Options) -> DecisionTable:
    sheet = frame_sheet(columns, "The frame")
    if options.like is None:  # Else the frame may be one part of a table, and keeps every row.
        sheet = without_summaries(sheet, options.vocabulary())
    return build_table(sheet, options)


def frame_sheet(columns: list[pl.Series], source: str) -> Sheet:
    """Typed columns as a sheet, whose rows count from 1."""
    check_width(len(columns), source)
    if not (columns and len(columns[0])):
        raise InputError(f"{source} has no rows. Give it one row for each item.")
    parts = [part for column in columns for part in _flat(column, source)]
    # pandas stores a header of two levels in Parquet as ('price', 'mu').
    levels = (re.sub(r"^\('([^']*)', '([^']*)'\)$", r"\1_\2", part.name) for part in parts)
    headers = [header.strip() for header in levels]
    cells = pl.DataFrame([p.alias(h) for p, h in zip(parts, column_names(headers), strict=True)])
    unnamed = frozenset(index for index, header in enumerate(headers) if not header)
    return Sheet(cells, np.arange(1, cells.height + 1), source, unnamed=unnamed)


def column_names(headers: list[str]) -> list[str]:
    """Distinct names: "column 3" where the third has no header, and "price (2)" for a repeat."""
    # Polars takes a name such as ^a$ for a pattern, but not with a space after it.
    plain = (f"{h} " if h.startswith("^") and h.endswith("$") else h for h in headers)
    return distinct(header or f"column {index + 1}" for index, header in enumerate(plain))


def _flat(column: pl.Series, source: str) -> list[pl.Series]:
    """A struct, or a list of two or three numbers, as a column for each part."""
    name, dtype = column.name, column.dtype
    if isinstance(dtype, pl.Struct):
        parts = (part.alias(f"{name}_{part.name}") for part in column.struct.unnest())
        return [flat for part in parts for flat in _flat(part, source)]
    if isinstance(dtype, pl.Array):
        return _flat(column.arr.to_list(), source)
    if isinstance(dtype, pl.List):
        sizes = set(column.list.len().drop_nulls().unique())
        if dtype.inner.is_numeric() and sizes in ({2}, {3}):
            suffixes = enumerate(("mu", "nu", "pi")[: sizes.pop()])
            return [column.list.get(i).alias(f"{name}_{suffix}") for i, suffix in suffixes]
        if not dtype.inner.is_nested():
            return [column.cast(pl.List(pl.String)).list.join(" | ")]
    if dtype == pl.Duration:
        return [column.dt.to_string("polars")]
    if dtype == pl.Binary:
        return [column.bin.encode("hex")]
    if dtype.is_nested():
        return [column.to_frame("value").to_struct(name).struct.json_encode()]
    if dtype == pl.Object:
        raise InputError(f"{source}: cannot read {name!r}, of type {dtype}. Drop that column.")
    return [column.cast(pl.String) if dtype in (pl.Categorical, pl.Enum, pl.Null) else column]


def _from_pandas(column: Any) -> pl.Series:
    label = column.name if isinstance(column.name, tuple) else (column.name,)
    parts = (str(part) for part in label if part is not None)
    name = "_".join(part for part in parts if part and not part.startswith("Unnamed: "))
    column = column.infer_objects()
    blank = np.asarray(column.isna())
    kind = column.dtype.kind
    if kind in "biuf":
        dtype = {"b": bool, "i": np.int64, "u": np.uint64, "f": np.float64}[kind]
        values = pl.Series(name, column.to_numpy(dtype=dtype, na_value=dtype(0), copy=True))
    else:
        # Python objects can only be read one by one.
        values = pl.Series(name, [_text(cell) for cell in column.to_numpy(object)], pl.String)
    return values.scatter(np.flatnonzero(blank), None)


def _text(cell: object) -> str:
    if isinstance(cell, IFN):
        cell = (cell.mu, cell.nu)
    if isinstance(cell, tuple | list | np.ndarray):
        return f"({', '.join(map(str, cell))})"
    return str(cell)
