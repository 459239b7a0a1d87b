"""A matrix laid out as a data frame and as text, and read back from a frame."""

import unicodedata
from collections.abc import Callable

import numpy as np
import polars as pl

from ifsclust.algebra.axes import Axis, Names
from ifsclust.algebra.base import Parts
from ifsclust.algebra.validation import as_floats
from ifsclust.errors import InputError
from ifsclust.text.labels import distinct

NAMES_COLUMN = "id"
_EDGE = 4  # Of a long axis, this many are shown at each end.


def suffixes(parts: tuple[str, ...] = ("mu", "nu")) -> tuple[str, ...]:
    """What ends the header of each part of a column."""
    return tuple(f"_{part}" for part in parts) if len(parts) > 1 else ("",)


def default_columns(count: int) -> tuple[str, ...]:
    """What unnamed columns are called where they need a header, as polars calls them."""
    return tuple(f"column_{at}" for at in range(count))


def to_frame(grades: Parts, endings: tuple[str, ...], rows: Names, columns: Names) -> pl.DataFrame:
    series = [
        pl.Series(name + suffix, part[:, at])
        for at, name in enumerate(distinct(columns or default_columns(grades[0].shape[1])))
        for suffix, part in zip(endings, grades, strict=True)
    ]
    if rows is not None:
        title = distinct((*(column.name for column in series), NAMES_COLUMN))[-1]
        series.insert(0, pl.Series(title, rows))
    return pl.DataFrame({column.name: column for column in series})


def from_frame(frame: pl.DataFrame, endings: tuple[str, ...]) -> tuple[Parts, tuple[Axis, ...]]:
    if not isinstance(frame, pl.DataFrame) or frame.is_empty():
        raise InputError("from_frame needs a polars DataFrame that holds at least one grade.")
    rows = None
    if frame.dtypes[0] in (pl.String, pl.Categorical, pl.Enum):
        rows, frame = tuple(frame.to_series()), frame[:, 1:]
    names = tuple(x.removesuffix(endings[0]) for x in frame.columns if x.endswith(endings[0]))
    paired = {name + ending for name in names for ending in endings}
    if odd := paired.symmetric_difference(frame.columns):
        wanted = " and ".join(f"NAME{ending}" for ending in endings)
        raise InputError(f"Columns must come as {wanted}. Check {min(odd)!r}.")
    if not names:
        raise InputError("The frame holds names but no grades.")
    grades = tuple(
        np.column_stack([as_floats(frame[name + ending], f"Column {name!r}") for name in names])
        for ending in endings
    )
    return grades, (rows, None if names == default_columns(len(names)) else names)


def to_text(
    text: Callable[[int, int], str], shape: tuple[int, int], rows: Names, columns: Names
) -> str:
    """An aligned table, with the middle of a large matrix left out."""
    height, width = shape

    def cell(i: int | None, j: int | None) -> str:
        return "..." if i is None or j is None else text(i, j)

    lines = [[_label(rows, i), *(cell(i, j) for j in _shown(width))] for i in _shown(height)]
    if columns is not None:
        lines.insert(0, ["", *(_label(columns, j) for j in _shown(width))])
    widths = [max(map(text_width, column)) for column in zip(*lines, strict=True)]
    padded = (
        "  ".join(x + " " * (size - text_width(x)) for x, size in zip(line, widths, strict=True))
        for line in lines
    )
    return "\n".join(map(str.rstrip, padded))


def _shown(count: int) -> list[int | None]:
    if count <= 3 * _EDGE:
        return list(range(count))
    return [*range(_EDGE), None, *range(count - _EDGE, count)]


def _label(names: Names, at: int | None) -> str:
    if names is None or at is None:
        return ""
    return names[at] if names[at].isprintable() else repr(names[at])


def text_width(text: str) -> int:
    """How many terminal cells the text takes: 2 for an East Asian letter, 0 for an accent mark."""
    if text.isascii():
        return len(text)
    visible = (x for x in text if unicodedata.category(x) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(x) in "WF" else 1 for x in visible)
