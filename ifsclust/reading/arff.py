"""Weka's ARFF files as grids. SciPy's reader takes no string attributes, so no names."""

import csv
import re

import numpy as np
import polars as pl

from ifsclust.errors import InputError
from ifsclust.reading.sheet import WORKBOOK, Sheet, check_width
from ifsclust.reading.source import to_utf8

_ATTRIBUTE = r"""(?i)\s*@attribute\s+(?:'(.+?)'|"(.+?)"|([^\s{]+))\s*(\{)?"""


def is_arff(raw: bytes) -> bool:
    return bool(re.match(rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\n]*\n)*+@relation\s", raw))


def arff_grid(raw: bytes, source: str, encoding: str | None) -> Sheet:
    """The attributes' names as a first row, and then the data."""
    data, notes = to_utf8(raw, source, encoding)
    names: list[str] = []
    nominal: list[str] = []
    rows, numbers = [names], []
    for number, line in enumerate(data.decode().split("\n"), 1):
        if match := re.match(_ATTRIBUTE, line):
            names.append(match[1] or match[2] or match[3])
            nominal += names[-1:] * bool(match[4])
            numbers = [number]
        elif line.strip()[:1] not in ("", "%", "@"):
            quote = "'" if "'" in re.findall("['\"]", line)[:1] else '"'
            cells = csv.reader(
                [line.strip()], quotechar=quote, escapechar="\\", skipinitialspace=True
            )
            rows.append(next(cells))
            numbers.append(number)
            if len(rows[-1]) != len(names) or line.lstrip().startswith("{"):
                raise InputError(
                    f"{source}, row {number}: give one value for each of the {len(names)} "
                    "attributes. Sparse rows are not read."
                )
    if not names:
        raise InputError(f"{source} has no @attribute line.")
    check_width(len(names), source)
    frame = pl.DataFrame(rows, {str(at): pl.String for at in range(len(names))}, orient="row")
    return Sheet(
        frame, np.array(numbers), source, WORKBOOK, notes=notes, nominal=frozenset(nominal)
    )
