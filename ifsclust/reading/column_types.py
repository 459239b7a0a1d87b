"""What each column holds, by a vote of its cells."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import Vocabulary, shapes
from ifsclust.criteria.terms import MIDDLE, built_in

_VOTERS = 1_000
_DATE = r"^[0-9]{1,4}[-/. ](?:[0-9]{1,2}|[a-z]{3,9})[-/. ][0-9]{1,4}(?:[ t]|$)"
CLOCK = r"^(-?)([0-9]{1,7}):([0-5][0-9]):([0-5][0-9](?:\.[0-9]{1,6})?)$"


class Column(NamedTuple):
    """A column's cells, what most of them are, and their values if all are plain numbers."""

    cells: pl.Series
    kind: str  # "number", "if", "yes/no", "text", "date" or "blank"
    plain: pl.Series | None = None


def classify(frame: pl.DataFrame, vocabulary: Vocabulary) -> list[Column]:
    """Each column with its kind. Stray cells do not change a kind: parsing reports them."""
    as_numbers = frame.select(
        pl.selectors.by_dtype(pl.String).cast(pl.Float64, strict=False),
        pl.selectors.numeric().cast(pl.Float64),
    )
    numbers = {cells.name: cells for cells in as_numbers}
    numbered_terms = any(word[:1].isdigit() for word in vocabulary.own)
    columns, voting = [], {}
    for index, cells in enumerate(frame):
        plain = numbers.get(cells.name)
        if plain is not None and plain.null_count() > cells.null_count():
            plain = None
        columns.append(Column(cells, _typed_kind(cells, plain), plain))
        if columns[-1].kind == "text" or (numbered_terms and columns[-1].kind == "number"):
            voting[index] = _voters(as_text(cells), vocabulary)
    if voting:
        for index, kind in _vote(voting, vocabulary).items():
            columns[index] = columns[index]._replace(kind=kind)
    return columns


def as_text(cells: pl.Series) -> pl.Series:
    """Cells as text, with a whole float written as the integer that it is."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String)


def _typed_kind(cells: pl.Series, plain: pl.Series | None) -> str:
    if cells.null_count() == len(cells):
        return "blank"
    if plain is not None:
        return "blank" if np.isnan(plain[0] or 0) and plain.is_nan().all() else "number"
    if cells.dtype.is_temporal():
        return "date"
    return "yes/no" if cells.dtype == pl.Boolean else "text"


def _voters(cells: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    if len(cells) <= _VOTERS:
        return cells
    picks = np.random.default_rng(0).random(_VOTERS)
    sample = cells.gather((picks * len(cells)).astype(np.int64))
    if vocabulary.blank(sample).mean() < 0.5:
        return sample
    filled = cells.filter(~vocabulary.blank(cells))
    return filled if len(filled) <= _VOTERS else _voters(filled, vocabulary)


def _vote(voting: dict[int, pl.Series], vocabulary: Vocabulary) -> dict[int, str]:
    owners = np.repeat(list(voting), [len(cells) for cells in voting.values()])
    key, word = pl.col("key"), pl.col("word")
    tallies = (
        shapes(pl.concat(list(voting.values()), rechunk=True), vocabulary)
        .with_columns(column=owners, date=key.str.contains(f"{_DATE}|{CLOCK}"))
        .filter(~pl.col("blank"))
        .group_by("column")
        .agg(
            pl.col("number", "pair", "own", "word", "yes_no", "date").sum(),
            filled=pl.len(),
            numbers=key.filter("number").n_unique(),
            others=key.filter(~pl.col("number")).n_unique(),
            words=key.filter(word).unique(),
            answers=key.filter(pl.col("yes_no")).unique(),
        )
        .to_dicts()
    )
    initials = any(
        _rates(tally, letters=True) and any(_is_initials(word) for word in tally["words"])
        for tally in tallies
    )
    kinds = dict.fromkeys(voting, "blank")
    return kinds | {tally["column"]: _winner(tally, initials) for tally in tallies}


def _winner(tally: dict[str, Any], letters: bool) -> str:
    filled, answers = tally["filled"], tally["answers"]
    words = max(tally["own"], tally["word"] if _rates(tally, letters) else 0)
    if tally["own"] == filled:
        return "if"
    # Letters are little to go on: F stands beside M as often as beside T.
    both = {"t", "f"} <= set(answers) or {"y", "n"} <= set(answers)
    answered = _spelled(answers) or (both and 3 * tally["yes_no"] > 2 * filled)
    answered = answered or tally["yes_no"] == filled
    votes = {
        "number": tally["number"],
        "if": words + tally["pair"],
        "yes/no": tally["yes_no"] if answered else 0,
        "date": tally["date"],
    }
    kind = max(votes, key=votes.__getitem__)
    if 2 * votes[kind] >= filled:
        return kind
    # One word among numbers, however often it stands there, is a way to write a blank.
    return "number" if tally["others"] == 1 < tally["numbers"] else "text"


def _rates(tally: dict[str, Any], letters: bool) -> bool:
    """Whether a column's built-in words are ratings, and not a chance likeness."""
    words = tally["words"]
    if 2 * (tally["word"] + tally["pair"]) < tally["filled"]:
        return False
    if not _spelled(words) and (not letters or {"m", "f"} <= set(words)):
        return False
    if tally["word"] + tally["pair"] == tally["filled"]:
        return True
    # Beside other text, "medium" may be a size and "VP" a post.
    grades = {(built_in()[word][0].mu, built_in()[word][0].nu) for word in words}
    spelled_out = any(not _is_initials(word) and _spelled([word]) for word in words)
    return len(grades) > 1 or (spelled_out and grades != {MIDDLE})


def _spelled(words: Sequence[str]) -> bool:
    """Whether some word is more than a single Latin letter."""
    return any(len(word) > 1 or not word.isascii() for word in words)


def _is_initials(word: str) -> bool:
    return word.isascii() and 1 < len(word) <= 3 and word not in ("bad", "low", "med", "ok")
