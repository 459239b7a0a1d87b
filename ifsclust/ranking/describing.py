"""The unused columns that describe the items, and are safe to show beside a result."""

import re
from typing import Any

import polars as pl

from ifsclust.table import DecisionTable
from ifsclust.text.labels import Cols, find_column, split_names
from ifsclust.values import Ints

_MOST_UNASKED = 8
# A mail or web address, a postal code, a phone number or a street address.
_CONTACT = r"@|://|www\.|\d{5}|(\d[ ()./-]{0,2}){7}|^\d+\pL?,? \pL{3,} \pL"
# A long text, a sentence's punctuation, or three lowercase words in a row.
_PROSE = r"(?s).{61}|[\n!?。，！？]|\b\p{Ll}{2,} \p{Ll}{2,} \p{Ll}{2,}\b"
# Cells cannot tell a person's name from a brand's, so a column with such a header is hidden.
_PRIVATE_HEADER = re.compile(
    "contact|phone|mobile|mail|address|street|manager|owner|person|birth|comment|remark|note"
    "|feedback|(first|last|full|your|user|sur) ?name",
    re.IGNORECASE,
)


def describing_columns(table: DecisionTable, show: Cols = ()) -> pl.DataFrame:
    """The columns named in `show`, then those that only classify the items, such as a maker.

    The frame has a row for each item. It is empty if there are no such columns.
    """
    headers = table.original.columns
    asked = [table.original[:, find_column(name, headers)] for name in split_names(show, headers)]
    safe = [column for column in table.descriptions if _classifies(column)][:_MOST_UNASKED]
    return pl.DataFrame({column.name: column.cast(pl.String) for column in (*asked, *safe)})


def about(table: DecisionTable, rows: Ints) -> list[dict[str, Any]]:
    """For JSON, the name and the describing cells of each of these items."""
    columns = describing_columns(table)
    return [
        {"item": table.names[row], "cells": {each.name: each[row] for each in columns}}
        for row in rows.tolist()
    ]


def _classifies(column: pl.Series) -> bool:
    """Whether a column holds short labels that items share, and no free text or contact data."""
    cells = column.cast(pl.String).drop_nulls().alias("cell")
    labels, counts = cells.value_counts()
    if len(labels) >= min(len(cells), len(cells) // 2 + 2) or _PRIVATE_HEADER.search(column.name):
        return False
    # A remark can hide among many cells that say "none". It is a phrase that occurs only once.
    phrases = labels.filter((counts == 1) & labels.str.contains(" "))
    if 2 * len(phrases) >= len(labels) or phrases.str.contains(r" \p{Ll}{2}").any():
        return False
    return not labels.str.contains(f"{_CONTACT}|{_PROSE}").any()
