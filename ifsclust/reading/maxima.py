"""Sheets of points, in which each criterion's most points are also its weight."""

import re

import attrs
import numpy as np
import polars as pl

from ifsclust.reading.non_items import are_parts
from ifsclust.reading.sheet import Sheet

_MOST_COLUMNS = 300
_IN_HEADER = (
    r"(?i)(?:/|out of|\bmax(?:imum|\.)?:?) ?([0-9]{1,3})(?: ?(?:pts|points|marks))?\W*$"
    r"|\b([0-9]{1,3}) ?(?:pts|points|marks)\W*$"
)
_IN_CELL = r"^ *[0-9.,]+ ?/ ?([0-9]{1,3}) *$"


def take_maxima(sheet: Sheet) -> Sheet:
    """From headers such as "Price (max 40)" or cells such as 38/40, if they make up a whole."""
    if sheet.weights is not None or sheet.cells.width > _MOST_COLUMNS or not sheet.cells.height:
        return sheet
    found = {cells.name: most for cells in sheet.cells if (most := _most_points(cells))}
    if len(found) < 2 or not are_parts(np.array(list(found.values()), float)):
        return sheet
    weights = pl.DataFrame({name: [most] for name, most in found.items()})
    return attrs.evolve(sheet, weights=weights, maxima=True).noted(
        "Took the criteria's most points as their weights, unless --weights gives others."
    )


def _most_points(cells: pl.Series) -> str | None:
    if said := re.search(_IN_HEADER, cells.name[-40:]):
        return said[1] or said[2]
    if cells.dtype != pl.String or not re.match(_IN_CELL, cells[0] or ""):
        return None
    tops = cells.head(100).str.extract(_IN_CELL).drop_nulls().unique()
    return str(tops[0]) if len(tops) == 1 else None
