"""Columns of any polars, Arrow or pandas type as numbers, truth values, dates or text."""

import json
import re
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

from ifsclust.algebra import IFN, IVIFN, TFN, Interval
from ifsclust.errors import InputError

# The pandas periods that NumPy counts in the same way, from 1970.
_PERIODS = {
    "Y-DEC": "Y",
    "A-DEC": "Y",
    "Q-DEC": "3M",
    "M": "M",
    "D": "D",
    "h": "h",
    "H": "h",
    "min": "m",
    "T": "m",
    "s": "s",
    "S": "s",
}
# A number such as 1.200, whose point could be a thousands separator. Writing it as 1.2000 makes
# plain that it is a decimal point.
MAYBE_THOUSANDS = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"


def flatten(column: pl.Series, source: str) -> list[pl.Series]:
    """A column in a plain type. A struct, or a list of two or three numbers, gives several."""
    name, dtype = column.name, column.dtype
    if isinstance(dtype, pl.BaseExtension):
        return flatten(_from_extension(column, dtype), source)
    if isinstance(dtype, pl.Struct):
        parts = (part.alias(f"{name}_{part.name}") for part in column.struct.unnest())
        return [flat for part in parts for flat in flatten(part, source)]
    if isinstance(dtype, pl.Array):
        return flatten(column.arr.to_list(), source)
    if isinstance(dtype, pl.List):
        sizes = set(column.list.len().drop_nulls().unique())
        if dtype.inner.is_numeric() and sizes in ({2}, {3}):
            suffixes = enumerate(("mu", "nu", "pi")[: sizes.pop()])
            return [column.list.get(i).alias(f"{name}_{suffix}") for i, suffix in suffixes]
        if _casts_to_text(dtype.inner):
            return [column.cast(pl.List(pl.String)).list.join(" | ")]
    if dtype.is_nested():
        cells = (
            None if x is None else json.dumps(x, default=str, ensure_ascii=False)
            for x in column.to_list()
        )
        return [pl.Series(name, cells, pl.String)]
    if isinstance(dtype, pl.Datetime) and _has_offset(dtype):
        return [column.to_physical().cast(pl.Datetime(dtype.time_unit, "UTC"))]
    if dtype == pl.Duration:
        return [clock_text(column)]
    if dtype == pl.Binary:
        return [column.bin.encode("hex")]
    if dtype == pl.Object:
        raise InputError(f"{source}: cannot read {name!r}, of type {dtype}. Drop that column.")
    return [column.cast(pl.String) if dtype in (pl.Categorical, pl.Enum, pl.Null) else column]


def clock_text(durations: pl.Series) -> pl.Series:
    """Durations as a spreadsheet shows them, such as 30:05:00."""
    signed, hour = pl.first().dt.total_microseconds(), 3_600_000_000
    sign = pl.when(signed < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    rest = (signed.abs() % hour * 1_000).cast(pl.Time).dt.to_string(":%M:%S%.f")
    text = durations.to_frame("span").select(pl.concat_str(sign, signed.abs() // hour, rest))
    return text.to_series().alias(durations.name)


def from_pandas(column: Any, name: str) -> pl.Series:
    """A pandas Series or Index. Numbers pass through text only if words stand among them."""
    column = column.infer_objects()
    blank, kind = np.asarray(column.isna()), column.dtype.kind
    if kind in "biuf":
        single = kind == "f" and getattr(column.dtype, "itemsize", 8) == 4
        dtypes = {"b": bool, "i": np.int64, "u": np.uint64, "f": np.float32 if single else float}
        dtype = dtypes[kind]
        values = pl.Series(name, column.to_numpy(dtype=dtype, na_value=dtype(0), copy=True))
    elif kind == "m":
        values = pl.Series(name, column.to_numpy("timedelta64[us]", na_value=np.timedelta64(0)))
    elif str(column.dtype).startswith("period"):
        values = pl.Series(name, column.array.to_timestamp().to_numpy("datetime64[us]"))
    else:
        # Python objects can only be read one by one.
        cells = column.to_numpy(object)
        if all(isinstance(cell, Decimal | float | int) for cell in cells[~blank]) and any(
            isinstance(cell, float) or "." in str(cell) for cell in cells[~blank]
        ):
            values = pl.Series(name, np.where(blank, 0, cells).astype(float))
        else:
            values = pl.Series(name, [_text(cell) for cell in cells], pl.String)
    return values.scatter(np.flatnonzero(blank), None)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, IFN | IVIFN | Interval | TFN):  # As text, a QRung would lose its q.
        return cell._TEXT.format(*np.ravel(cell).tolist()).replace("<", "(").replace(">", ")")
    if isinstance(cell, tuple | list | np.ndarray):
        return f"({', '.join(map(str, cell))})"
    if hasattr(cell, "closed_left"):  # An interval, which in brackets looks like an IF number.
        return f"{cell.left} to {cell.right}"
    return re.sub(MAYBE_THOUSANDS, r"\g<0>0", str(cell))


def _from_extension(column: pl.Series, dtype: pl.BaseExtension) -> pl.Series:
    stored, kind = column.ext.storage(), dtype.ext_name()
    if kind == "arrow.bool8":
        return stored != 0
    if kind == "pandas.interval":
        left, right = (flatten(end, kind)[0].cast(pl.String) for end in stored.struct.unnest())
        return (left + " to " + right).alias(column.name)
    if kind == "pandas.period":
        frequency = json.loads(dtype.ext_metadata() or "{}").get("freq")
        if frequency not in _PERIODS:
            return (f"{frequency} period " + stored.cast(pl.String)).alias(column.name)
        starts = stored.fill_null(0).to_numpy().astype(f"datetime64[{_PERIODS[frequency]}]")
        dates = pl.Series(column.name, starts.astype("datetime64[us]"))
        return dates.scatter(stored.is_null().arg_true(), None)
    return stored


def _has_offset(dtype: Any) -> bool:
    """Whether a time zone is one such as +05:30, which polars can hold but not work with."""
    return (getattr(dtype, "time_zone", None) or "").startswith(("+", "-"))


def _casts_to_text(dtype: Any) -> bool:
    unusual = isinstance(dtype, pl.Duration | pl.Binary | pl.BaseExtension) or dtype.is_nested()
    return not (unusual or _has_offset(dtype))
