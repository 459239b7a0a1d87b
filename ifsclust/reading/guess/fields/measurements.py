"""Columns of numbers that measure nothing: codes, survey weights, ranks and totals."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Code, Reason
from ifsclust.criteria.kinds.number import numbers_of
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.criteria.terms import built_in
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import listed
from ifsclust.reading.guess.fields.assignment import Assignment
from ifsclust.reading.guess.fields.column_types import Column
from ifsclust.reading.guess.fields.identifiers import beside_scores, holds_scores
from ifsclust.reading.guess.words import header_matches, words
from ifsclust.text.labels import fold, folded
from ifsclust.values import Floats

_SAMPLE_ROWS = 2_000
_MOST_CODES = 31
_MOST_GRADES = 11
_SCORECARD_ROWS = 20
CODED = f"{words('class', 'coded', 'date part')}( {words('number', 'class')}| code| cd)?"
_TOTAL = rf"{words('total score')}( ?\(.*\))?"
_MAYBE_TOTAL = rf"({words('total', 'all')}( {words('value')})?|score|points|result)( ?\(.*\))?"
TOTALLED = f"{_TOTAL}|{_MAYBE_TOTAL}"
_NO_ANSWER = (77, 88, 97, 98, 99, 999, 9999, -9, -77, -88, -98, -99, -999, -9999)
_ANSWERS = frozenset((*range(11), *_NO_ANSWER))


def holds_codes(column: Column, columns: Sequence[Column]) -> bool:
    """Whether a column with a CODED header, such as `region`, repeats a few whole numbers."""
    header = column.cells.name
    if column.kind == "yes/no":
        return header_matches(words("class"), header)
    if column.kind != "number":
        return False
    if column.plain is None and column.cells.head(100).str.contains(r"[0-9] ?[^\d\s.,]").any():
        return False
    values = _known(column)
    count = len(np.unique(values))
    scored = len(column.cells) < _SCORECARD_ROWS and beside_scores(column, columns)
    few = count <= _MOST_CODES and 2 * count <= len(values)
    return few and not scored and bool((values % 1 == 0).all())


def weighs_items(column: Column, columns: Sequence[Column]) -> bool:
    """Whether a column holds a survey's weights for its respondents.

    A plain "weight" may be a mass, so it must average about 1 and stand among scores.
    """
    header = column.cells.name
    if column.kind != "number":
        return False
    if header_matches(words("survey weight"), header):
        return True
    if not header_matches(words("maybe survey weight"), header):
        return False
    others = [other for other in columns if other is not column and other.kind in ("number", "if")]
    rated = sum(other.kind == "if" or holds_scores(other) for other in others)
    surveyed = len(column.cells) >= _SCORECARD_ROWS and 2 * rated > len(others)
    asked = any(header_matches(words("of a survey"), other.cells.name) for other in columns)
    return surveyed and abs(_known(column).mean() - 1) < (0.5 if asked else 0.05)


def holds_ranks(column: Column) -> bool:
    if column.kind != "number" or not header_matches(words("place"), column.cells.name):
        return False
    values = numbers_of(column.cells)
    values = values[~np.isnan(values)]
    within = len(values) and values.min() == 1 and values.max() <= len(column.cells)
    return bool(within and 2 * len(np.unique(values)) > len(values))


def sums_others(column: Column, others: Sequence[Column]) -> bool:
    """Whether a column with a TOTALLED header is a weighted sum of the others, by least squares.

    A clear header such as "Total score" needs only a rough fit, and none if there are few rows.
    """
    header = column.cells.name
    sure = header_matches(_TOTAL, header)
    if column.kind != "number":
        return False
    parts = [other for other in others if other.kind == "number" and not holds_ranks(other)]
    rated = any(other.kind in ("if", "yes/no") for other in others)
    if sure and rated and len(others) > 1:
        return True
    if len(parts) < 2:
        return False
    values = np.column_stack([numbers_of(c.cells.head(_SAMPLE_ROWS)) for c in (column, *parts)])
    values = values[~np.isnan(values[:, 0])]
    total, terms = values[:, 0], np.nan_to_num(values[:, 1:])
    if len(total) < 3 or not np.ptp(total):
        return sure
    if len(total) < len(parts) + 2:  # So few rows fit any weights.
        return sure
    errors = total - terms @ np.linalg.lstsq(terms, total)[0]
    return bool(errors.std() < (0.5 if sure else 0.02) * total.std())


def is_weighed(weight: str) -> bool:
    """Whether a weight is other than 0, or has a word such as "mandatory" in its place."""
    return bool(re.search(words("must-have"), fold(weight)) or re.search("[1-9]", weight))


def on_unknown_scale(column: Column, vocabulary: Vocabulary) -> bool:
    """Whether a column of text has a few labels that read like grades."""
    cells = column.cells.head(_SAMPLE_ROWS).cast(pl.String)
    if cells.n_unique() > 3 * _MOST_GRADES or header_matches(CODED, cells.name):
        return False
    labels = folded(cells.filter(~vocabulary.blank(cells))).unique()
    if not 1 < len(labels) <= _MOST_GRADES or (labels.str.count_matches(" ") > 5).any():
        return False
    known = [word for word in built_in() if len(word) > 3 and word != "medium"]
    graded = labels.str.contains(rf"\b{words('grading')}\b|[★☆⭐]") | labels.is_in(known)
    letters = labels.str.contains("^[a-f][-+]?$").all() and len(labels) > 2
    said = header_matches(rf"(.*\W)?{words('rated')}( ?\(.*\))?\??", cells.name)
    return bool(2 * graded.sum() >= len(labels) or letters or said)


def ask_about_no_answer_codes(state: Assignment) -> None:
    """Ask about a 99 or the like among scores from 0 to 10. Surveys code "don't know" that way."""
    numbers, vocabulary = {}, state.options.vocabulary()
    for at, field in state.fields.items():
        cells, plain = state.columns[at].cells, state.columns[at].plain
        if plain is None and len(cells) <= _SAMPLE_ROWS:
            plain = cells.cast(pl.Float64, strict=False)
        if field.why != Reason(Code.KIND, "numbers") or plain is None:
            continue
        first = plain.head(50).drop_nulls().drop_nans().to_numpy()
        if _ANSWERS.issuperset(first[~vocabulary.missing_numbers(first)].tolist()):
            values = plain.to_numpy()
            numbers[field.name] = np.where(vocabulary.missing_numbers(values), np.nan, values)
    found: dict[str, list[float]] = {}
    for name, values in numbers.items():
        if not (np.fmin.reduce(values) < -8 or np.fmax.reduce(values) > 10):
            found[name] = []
            continue
        seen = np.unique(values[~np.isnan(values)])
        codes, scores = seen[np.isin(seen, _NO_ANSWER)], np.count_nonzero(abs(values - 5) <= 5)
        if _ANSWERS.issuperset(seen) and 2 * scores > len(values) > 3:
            found[name] = codes.tolist()
    if not any(found.values()):
        found = _single_digit_codes({name: numbers[name] for name in found})
    coded = [name for name in found if found[name]]
    # Alone, a column of 2, 5 and 99 may as well be a count.
    if coded and (len(found) > 1 or len(numbers[coded[0]]) >= _SCORECARD_ROWS):
        codes_said = ",".join(f"{code:g}" for code in sorted({*chain(*found.values())}))
        choices = [
            Choice("No answer", {"missing": codes_said}),
            Choice("A real value", {"number": coded}),
        ]
        among = listed(list(map(repr, coded)))
        question = f"{state.sheet.source} has {codes_said} among the scores of {among}. What is it?"
        raise unanswered([Doubt(question, choices, criteria=tuple(coded))])


def _single_digit_codes(scores: dict[str, Floats]) -> dict[str, list[float]]:
    """The codes 8 and 9, if several columns have a few of them among scores of at most 5."""
    found = {}
    for name, values in scores.items():
        seen = np.unique(head := values[:_SAMPLE_ROWS])
        codes, few = seen[seen > 5], 4 * np.count_nonzero(head > 5) < len(head)
        if len(head) >= _SCORECARD_ROWS and few and np.isin(codes, (8, 9)).all():
            found[name] = codes.tolist()
    return found if sum(map(bool, found.values())) > 1 and 2 * len(found) > len(scores) else {}


def _known(column: Column) -> Floats:
    step = 1 + len(column.cells) // _SAMPLE_ROWS
    values = numbers_of(column.cells.gather_every(step))
    return values[~np.isnan(values)]
