"""Text to a grid of cells, as an editor would show it."""

import codecs
import re
from collections import Counter

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import CLOSING, OPENING
from ifsclust.errors import InputError
from ifsclust.reading.formats.grid import (
    CELL_BYTES,
    Grid,
    check_spread,
    check_width,
    lettered,
    without_blanks,
)
from ifsclust.reading.formats.source import to_utf8
from ifsclust.system.memory import require_memory
from ifsclust.values import Ints

_SAMPLE_LINES = 100
_SMALL = 50_000
_MARKUP = rb'(?i)\s*(?:<(?:[?!]|html|table)|\[?\s*\{\s*"[^"\n]*"\s*:)'
# An IF number such as (0.3,0.5), which is one cell even without quotes around it.
_BRACKETED = rf"[{re.escape(OPENING)}（][-+0-9.,;/eE ，；]+[{re.escape(CLOSING)}）]".replace(
    "\\{", "{"
)


def text_grid(raw: bytes, source: str, encoding: str | None = None) -> Grid:
    """Split delimited text into cells."""
    data, notes = to_utf8(raw, source, encoding)
    data = data if data.endswith(b"\n") else data + b"\n"
    if re.match(_MARKUP, data):
        raise InputError(f"{source} is a web page, XML or JSON. Save the table as CSV or .xlsx.")
    separator = _separator(data)
    if separator == "|" and b"**" in data:  # Markdown's bold is no part of a cell.
        data = re.sub(rb"\*\*([^*|\n]+)\*\*", rb"\1", data)
    lines, marks = _count(data, "\n"), _count(data, separator)
    count = lines + (0 if separator == " " else marks)
    require_memory(len(data) + CELL_BYTES * count, f"Reading {source}")
    cells = _regular(data, separator, lines, marks, source) if len(data) > _SMALL else None
    rows: Ints = np.arange(1, lines + 1)
    widths = None
    if cells is None:
        require_memory(2 * len(data) + 3 * CELL_BYTES * count, f"Reading {source}")
        cells, rows, widths = _irregular(data, separator, source)
    cells, columns = _filled_columns(cells, data.isascii())
    if all(column.has_nulls() for column in cells):
        filled = np.zeros(len(rows), dtype=bool)
        for column in cells:
            filled |= column.is_not_null().to_numpy()
        cells, rows = cells.filter(filled) if cells.width else cells, rows[filled]
        widths = None if widths is None else widths[filled]
    if widths is not None and (widths == widths[:1]).all():
        widths = None
    return Grid(cells, rows, columns, source, separator=separator, widths=widths, notes=notes)


def _filled_columns(cells: pl.DataFrame, is_ascii: bool) -> tuple[pl.DataFrame, Ints]:
    """The columns that hold more than spaces, and their numbers."""
    # Find the columns that may have cells of only spaces. Such a cell starts with a character
    # outside printable ASCII, and comparing strings is the fastest test for that.
    suspect = pl.all() < "!" if is_ascii else (pl.all() < "!") | (pl.all() > "~")
    suspects = cells.select(suspect.any()).row(0)
    parts = [without_blanks(c) if s else c for c, s in zip(cells, suspects, strict=True)]
    columns = np.flatnonzero([part.count() for part in parts]) + 1
    return lettered([parts[number - 1] for number in columns], columns), columns


def _separator(data: bytes) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    sample = data[: data.find(b"\n", 200_000) + 1 or None].decode()
    sample = "\n".join(sample.lstrip().split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES])
    lines = [line for line in re.sub(rf'"[^"\n]*"|{_BRACKETED}', "x", sample).split("\n") if line]

    def agreement(widths: list[int]) -> tuple[int, int]:
        """How many lines have the commonest number of cells above 1, and that number."""
        counts = Counter(width for width in widths if width > 1)
        return max(((count, width) for width, count in counts.items()), default=(0, 0))

    # On a tie the comma loses, because it may be a decimal mark, which the others never are.
    scores = {mark: agreement([line.count(mark) + 1 for line in lines]) for mark in "\t;|,"}
    best = max(scores, key=lambda mark: scores[mark][0])
    count, width = scores[best]
    spaced, words = agreement([len(re.sub(r"([,;|]) +", r"\1", line).split()) for line in lines])
    # Columns may be lined up with a mix of tabs and runs of spaces.
    aligned = best == "\t" and all(
        re.search(r"[0-9]  +[-0-9]", line) for line in lines[1:] or lines
    )
    if 2 * spaced > len(lines) and words >= width and (spaced > count or aligned):
        tabbed = best == "\t" and words == width
        return "\t" if tabbed else " "
    lone_numbers = all(re.fullmatch(r"-?[0-9]+(,[0-9]+)? *", line) for line in lines[1:])
    if count and best == "," and "," not in lines[0] and lone_numbers:
        return ";"  # One column with decimal commas.
    return best if count else ","


def _regular(
    data: bytes, separator: str, lines: int, marks: int, source: str
) -> pl.DataFrame | None:
    """The cells if every line is one row of strict CSV, which polars reads many times faster.

    `lines` and `marks` count the line ends and the separators in `data`. The result is None if
    they show that polars has padded a short row or joined lines.
    """
    first = data[: data.index(b"\n")].decode()
    width = re.sub('"[^"]*"', "", first).count(separator) + 1
    check_width(width, source)
    sample = data[: data.index(b"\n", _SMALL - 1) + 1].decode()
    mark = rf"\x{ord(separator):02x}"
    strict = rf'^(?:(?:"(?:[^"\n]|"")*"|[^"\n{mark}]*)[{mark}\n])*$'
    bare = re.sub('"[^"]*"', "", sample)
    if not pl.Series([sample]).str.contains(strict)[0] or re.search(_BRACKETED, bare):
        return None
    if marks < lines * (width - 1) or (separator == " " and b"\t" in data):
        return None
    # Polars takes x^ for the start of a zlib stream, but not after a byte order mark.
    if data.startswith(b"x"):
        data = codecs.BOM_UTF8 + data
    try:
        cells = pl.read_csv(data, has_header=False, separator=separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    if cells.shape != (lines, width) or (separator == " " and any(c.has_nulls() for c in cells)):
        return None
    if marks > lines * (width - 1) and cells.to_series(-1).has_nulls():
        # The extra separators may all be inside quotes, or some may make up for a short row.
        inside = cells.select(pl.all().str.count_matches(separator, literal=True).sum()).row(0)
        if marks - sum(inside) != lines * (width - 1):
            return None
    return cells


def _count(data: bytes, character: str) -> int:
    # In pieces that fit the cache, this is several times faster than bytes.count.
    codes = np.frombuffer(data, np.uint8)
    pieces = np.array_split(codes, 1 + len(codes) // 2**18)
    return sum(int(np.count_nonzero(piece == ord(character))) for piece in pieces)


def _irregular(data: bytes, separator: str, source: str) -> tuple[pl.DataFrame, Ints, Ints]:
    """Cells, row numbers and widths of any text: ragged, padded, or with unquoted IF numbers."""
    mark = rf"\x{ord(separator):02x}"
    pad, end = " *", rf" *[{mark}\n]"
    if separator == " ":
        mark, pad, end = r" \t", r"[ \t]*", r"(?:[ \t]*\n|[ \t]+)"
    quoted = '"(?:[^"]|"")*"'
    cell = rf"{pad}(?:{quoted}|{_BRACKETED}|[^{mark}\n]*){end}"
    tokens = pl.Series([data]).cast(pl.String).str.extract_all(cell).explode()
    ends = np.flatnonzero(tokens.str.ends_with("\n").to_numpy())
    widths = np.diff(ends, prepend=-1)
    starts, width = ends - widths + 1, int(widths.max())
    breaks = tokens.str.count_matches("\n", literal=True).cum_sum().to_numpy().astype(np.int64)
    rows = np.concatenate([[0], breaks[ends[:-1]]]) + 1
    check_spread(widths, rows, width, source)
    token = pl.col("token")
    text = token.str.strip_chars() if separator == " " else token.str.head(-1)
    inside = text.str.strip_chars(" ").str.slice(1).str.head(-1).str.replace_all('""', '"')
    unquoted = pl.when(text.str.contains(f"^ *{quoted} *$")).then(inside).otherwise(text)
    values = tokens.to_frame("token").select(unquoted.replace("", None)).to_series()
    padded = values.extend_constant(None, 1).rechunk()
    columns = {
        str(index): padded.gather(np.where(index < widths, starts + index, len(values)))
        for index in range(width)
    }
    return pl.DataFrame(columns), rows, widths
