"""What each column holds, by a vote of its cells."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from ifsclust.criteria.kinds import KINDS, shapes
from ifsclust.criteria.kinds.base import Tally
from ifsclust.criteria.kinds.text import Vocabulary, as_text
from ifsclust.reading.sheet import Sheet

_VOTERS = 1_000
_DATE = r"^[0-9]{1,4}[-/. ](?:[0-9]{1,2}|[a-z]{3,9})[-/. ][0-9]{1,4}(?:[ t]|$)"
CLOCK = r"^(-?)([0-9]{1,7}):([0-5][0-9]):([0-5][0-9](?:\.[0-9]{1,6})?)$"


class Column(NamedTuple):
    """A column's cells, what most of them are, and their values if all are plain numbers."""

    cells: pl.Series
    kind: str  # A name in KINDS, or "text", "date" or "blank"
    plain: pl.Series | None = None


def classify(sheet: Sheet, vocabulary: Vocabulary) -> list[Column]:
    """Each column with its kind. Stray cells do not change a kind: parsing reports them."""
    numbered_terms = any(word[:1].isdigit() for word in vocabulary.own)
    columns, voting = [], {}
    for index, cells in enumerate(sheet.cells):
        plain = sheet.plain.get(cells.name)
        columns.append(Column(cells, _typed_kind(cells, plain), plain))
        if columns[-1].kind == "text" or (numbered_terms and columns[-1].kind == "number"):
            voting[index] = voters(as_text(cells), vocabulary)
    if voting:
        for index, kind in _vote(voting, vocabulary).items():
            columns[index] = columns[index]._replace(kind=kind)
    return columns


def _typed_kind(cells: pl.Series, plain: pl.Series | None) -> str:
    if cells.null_count() == len(cells):
        return "blank"
    if plain is not None:
        return "blank" if np.isnan(plain[0] or 0) and plain.is_nan().all() else "number"
    if cells.dtype.is_temporal():
        return "date"
    return "yes/no" if cells.dtype == pl.Boolean else "text"


def voters(cells: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    """A seeded sample of a long column, drawn from its filled cells if most are blank."""
    if len(cells) <= _VOTERS:
        return cells
    picks = np.random.default_rng(0).random(_VOTERS)
    sample = cells.gather((picks * len(cells)).astype(np.int64))
    if vocabulary.blank(sample).mean() < 0.5:
        return sample
    filled = cells.filter(~vocabulary.blank(cells))
    return filled if len(filled) <= _VOTERS else voters(filled, vocabulary)


def _vote(voting: dict[int, pl.Series], vocabulary: Vocabulary) -> dict[int, str]:
    """For each sampled column, the kind that at least half of its filled cells are, or "text"."""
    owners = np.repeat(list(voting), [len(cells) for cells in voting.values()])
    key = pl.col("key")
    worded = ~key.str.contains("[0-9]") | key.is_in(vocabulary.own)
    columns = (
        shapes(pl.concat(list(voting.values()), rechunk=True), vocabulary)
        .with_columns(column=owners, worded=worded, date=key.str.contains(f"{_DATE}|{CLOCK}"))
        .filter(~pl.col("blank"))
        .group_by("column")
        .agg(
            pl.col(*KINDS, "date").sum(),
            *(key.filter(name, "worded").alias(f"{name} words") for name in KINDS),
            filled=pl.len(),
            numbers=key.filter("number").n_unique(),
            others=key.filter(~pl.col("number")).n_unique(),
        )
        .to_dicts()
    )
    votes = {"date": [column["date"] for column in columns]}
    for name, kind in KINDS.items():
        tallies = [Tally(c["filled"], c[name], Counter(c[f"{name} words"])) for c in columns]
        votes[name] = kind.votes(tallies, vocabulary)
    kinds = dict.fromkeys(voting, "blank")
    for at, column in enumerate(columns):
        winner = max(reversed(votes), key=lambda name: votes[name][at])
        if 2 * votes[winner][at] < column["filled"]:
            # Numbers mixed with a single word, such as "tbd", are numbers with many blanks.
            winner = "number" if column["others"] == 1 < column["numbers"] else "text"
        kinds[column["column"]] = winner
    return kinds
