"""Weka's ARFF files as grids. SciPy's reader takes no string attributes, so no names."""

import re

import numpy as np
import polars as pl

from ifsclust.errors import InputError
from ifsclust.reading.formats.frames import column_names
from ifsclust.reading.formats.grid import WORKBOOK, Grid, check_width, without_blanks
from ifsclust.reading.formats.source import to_utf8

_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+(?:'(.+?)'|"(.+?)"|([^\s{]+))\s*(\{)?""")
# A value in either kind of quotes or in none, and the comma or the tabs that end it.
_VALUE = re.compile(
    r""" *+(?:'((?:[^'\\]|\\.)*+)' *+|"((?:[^"\\]|\\.)*+)" *+|([^,\t]*+))"""
    r"(?:[ \t]*+,[ \t]*+|\t[ \t]*+)"
)


def is_arff(raw: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\n]*\n)*+@relation\s", raw))


def arff_grid(raw: bytes, source: str, encoding: str | None) -> Grid:
    """The data under the attributes' names."""
    data, notes = to_utf8(raw, source, encoding)
    names: list[str] = []
    rows: list[list[str]] = []
    nominal, numbers = set(), []
    for number, line in enumerate(map(str.strip, data.decode().split("\n")), 1):
        if not rows and (match := _ATTRIBUTE.match(line)):
            if match[4]:
                nominal.add(len(names))
            names.append((match[1] or match[2] or match[3]).strip())
        elif line[:1] not in ("", "%", "@"):
            values = ["".join(parts).strip() for parts in _VALUE.findall(f"{line},")]
            if len(values) != len(names) or line.startswith("{"):
                raise InputError(
                    f"{source}, row {number}: give one value for each of the {len(names)} "
                    "attributes. Sparse rows are not read."
                )
            rows.append([re.sub(r"\\(.)", r"\1", v) for v in values] if "\\" in line else values)
            numbers.append(number)
    if not names:
        raise InputError(f"{source} has no @attribute line.")
    check_width(len(names), source)
    cells = pl.DataFrame(rows, dict.fromkeys(column_names(names), pl.String), orient="row")
    return Grid(
        pl.DataFrame([without_blanks(column) for column in cells]),
        np.array(numbers, dtype=np.int64),
        np.arange(1, len(names) + 1),
        source,
        separator=WORKBOOK,
        headers=tuple(names),
        nominal=frozenset(nominal),
        notes=notes,
    )
