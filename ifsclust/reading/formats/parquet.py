"""Parquet files, whole or a run of rows at a time, with the index that pandas stored in them."""

import base64
import io
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import InputError
from ifsclust.reading.formats.frames import frame_grid
from ifsclust.reading.formats.grid import Grid, check_width
from ifsclust.system.memory import require_memory

_MOST_DIGITS = 38  # Of a decimal that polars can decode.


@attrs.frozen(eq=False)
class ParquetFile:
    """What a file's footer says, and the way to its rows.

    Attributes:
        source: The file, or its content.
        name: What messages call it.
        schema: The columns that `read` gives.
        height: The number of rows.
        index: The columns that were a frame's index. Pass them to `frame_grid`.
        counter: The values of a named index that pandas stored only as a range.
        wide: The decimal columns that polars cannot decode. They are read as floats.
    """

    source: Path | bytes = attrs.field(repr=False)
    name: str
    schema: pl.Schema
    height: int
    index: tuple[str, ...] = ()
    counter: range | None = None
    wide: tuple[str, ...] = ()

    @classmethod
    def open(cls, source: Path | bytes, name: str) -> Self:
        """Read only the footer."""
        with _reading(name):
            rows = scan(source)
            schema, height = rows.collect_schema(), rows.select(pl.len()).collect().item()
            pandas = _metadata(source).get("pandas", "{}")
        check_width(len(schema), name)
        wide = tuple(
            column
            for column, dtype in schema.items()
            if isinstance(dtype, pl.Decimal) and (dtype.precision or 0) > _MOST_DIGITS
        )
        schema.update(dict.fromkeys(wide, pl.Float64()))
        index, counter = _stored_index(pandas, schema, height)
        if counter is not None:
            schema[index[0]] = pl.Int64()
        return cls(source, name, schema, height, index, counter, wide)

    def read(
        self, start: int = 0, rows: int | None = None, columns: Sequence[str] | None = None
    ) -> pl.DataFrame:
        """So many `rows` from `start`, or all the rest, in the types that they are stored in."""
        wanted = list(self.schema if columns is None else columns)
        span = range(self.height)[start:][:rows]
        found = {}
        if self.counter is not None:
            part = self.counter[span.start : span.stop]
            found[self.index[0]] = pl.int_range(part.start, part.stop, part.step, eager=True)
        with _reading(self.name):
            found |= {name: self._decimals(name, span) for name in self.wide if name in wanted}
            # pl.col would take a name such as "^a$" or "*" as a pattern.
            rest = pl.selectors.by_name([name for name in wanted if name not in found])
            frame = scan(self.source).slice(span.start, len(span)).select(rest).collect()
        found |= frame.to_dict()
        return pl.DataFrame({name: found[name] for name in wanted})

    def _decimals(self, column: str, span: range) -> pl.Series:
        if not find_spec("pyarrow"):
            raise InputError(
                f"{self.name}, column {column!r}: decimals of over {_MOST_DIGITS} digits need "
                "pyarrow. Run pip install pyarrow, or store the column as floats."
            )
        import pyarrow.parquet

        with _opened(self.source) as stream, pyarrow.parquet.ParquetFile(stream) as file:
            sizes = [file.metadata.row_group(k).num_rows for k in range(file.num_row_groups)]
            edges = np.cumsum([0, *sizes])
            groups = np.flatnonzero((edges[1:] > span.start) & (edges[:-1] < span.stop)).tolist()
            if not groups:
                return pl.Series(dtype=pl.Float64)
            cells = file.read_row_groups(groups, [column]).column(0)
        # By way of text, each becomes the float that is nearest to it.
        text = cells.slice(span.start - edges[groups[0]], len(span)).cast("string")
        return pl.Series(text).cast(pl.Float64)


def is_parquet(raw: bytes) -> bool:
    return raw.startswith(b"PAR1") and b"\0" in raw


def parquet_grid(raw: bytes, name: str) -> Grid:
    """A whole file as a grid."""
    file = ParquetFile.open(raw, name)
    # Each cell is held as stored and as a float, however well the file compresses.
    require_memory(12 * len(file.schema) * file.height, f"Reading {name}")
    return frame_grid(file.read().get_columns(), name, file.index)


def scan(source: Path | bytes | list[Path]) -> pl.LazyFrame:
    """These very files, whatever their names look like. Several must have the same columns."""
    arrow = _metadata(source[0] if isinstance(source, list) else source).get("ARROW:schema", "")
    if re.search(rb"[-+][0-9]{2}:[0-9]{2}", base64.b64decode(arrow)):
        # Polars panics at a time zone such as +05:30, and this is its only switch for that.
        os.environ["POLARS_IGNORE_TIMEZONE_PARSE_ERROR"] = "1"
    return pl.scan_parquet(source, glob=False, hive_partitioning=False)


def _opened(source: Path | bytes) -> IO[bytes]:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def _metadata(source: Path | bytes) -> dict[str, str]:
    # Given a path, polars would take brackets in it for a pattern.
    with _opened(source) as file:
        return pl.read_parquet_metadata(file)


def _stored_index(
    pandas: str, schema: pl.Schema, height: int
) -> tuple[tuple[str, ...], range | None]:
    """The index in pandas' metadata, which other programs may have carried over to other rows."""
    try:
        levels = json.loads(pandas)["index_columns"]
        for level in levels:
            if isinstance(level, dict) and level["name"] and str(level["name"]) not in schema:
                counter = range(level["start"], level["stop"], level["step"])
                return ((str(level["name"]),), counter) if len(counter) == height else ((), None)
        return tuple(level for level in levels if isinstance(level, str) and level in schema), None
    except (ValueError, KeyError, TypeError):
        return (), None


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        if re.search("not yet|not implemented|not supported|unsupported|precision", cause, re.I):
            raise InputError(
                f"{name} holds a type of column that cannot be read ({cause}). "
                "Export it with plain numbers and text."
            ) from None
        if getattr(error, "strerror", None):
            raise InputError(f"Cannot read {name}: {cause}.") from None
        raise InputError(
            f"{name} is a damaged Parquet file, or not Parquet. Export it again."
        ) from None
