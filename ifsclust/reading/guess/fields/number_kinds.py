"""Which kind of number a column of bracketed cells holds, by its cells and by --kind."""

from collections.abc import Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra.validation import invalid_pairs
from ifsclust.criteria.criterion import Code, Reason
from ifsclust.criteria.kinds import COMPOUND, KINDS, kind_name
from ifsclust.criteria.kinds.amounts import RANGE, unclear_commas
from ifsclust.criteria.kinds.asked import Asked
from ifsclust.criteria.kinds.intuitionistic import PI_ROUNDING, parse_pairs
from ifsclust.criteria.kinds.text import TWO_INTERVALS, Vocabulary, as_text
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, listed
from ifsclust.reading.guess.fields.assignment import Assignment
from ifsclust.reading.guess.fields.column_types import Column, voters
from ifsclust.reading.sheet import quoted
from ifsclust.text.labels import folded, tidy
from ifsclust.values import Bools

# Pairs in square brackets may be intervals even if this share of them has its ends reversed.
_SLIPS = 0.25
# A square bracket, or three numbers.
_NO_PLAIN_PAIR = r"[\[【［]|[0-9０-９](?:[^0-9０-９.．]+[0-9０-９.．]+){2}"


def with_ranges(columns: Sequence[Column], vocabulary: Vocabulary) -> list[Column]:
    """Under --kind interval: text such as 3-5 or 3 to 5 counts as a cell in brackets does."""

    def holds_ranges(column: Column) -> bool:
        cells = _sample(column, vocabulary)
        return 2 * cells.str.contains(RANGE).sum() >= len(cells)

    return [
        column._replace(kind="if") if column.kind == "text" and holds_ranges(column) else column
        for column in columns
    ]


def settle_kinds(state: Assignment, asked: Asked) -> None:
    """Give each criterion that was voted "if" the kind of number that it holds."""
    source, vocabulary = state.sheet.source, state.options.vocabulary()
    criteria = {at: f for at, f in state.fields.items() if f.role == "criterion"}
    rated = [
        at
        for at, f in criteria.items()
        if f.kind == "if" and not f.terms and (asked.name or at not in state.given)
    ]
    single = {at: state.columns[at] for at in rated if len(criteria[at].headers) == 1}
    if single and not (asked.name or vocabulary.own):
        # Most tables hold only words and plain pairs, which one look at all of them shows.
        cells = pl.concat([as_text(column.cells).alias("") for column in single.values()])
        if not cells.str.contains(_NO_PLAIN_PAIR).any():
            return
    samples = {at: _sample(column, vocabulary) for at, column in single.items()}
    any_square = any(map(_is_square, samples.values()))
    kinds = {at: kind_held(cells, asked, vocabulary, any_square) for at, cells in samples.items()}
    if unclear := [at for at, kind in kinds.items() if kind is None]:
        names = listed([repr(criteria[at].name) for at in unclear])
        raise ambiguous(f"{source}, in {names}", samples[unclear[0]])
    if asked.name == "q-rung":
        kinds = dict.fromkeys(rated, asked.name) | kinds
    for at, kind in kinds.items():
        field, q = criteria[at], asked.q if kind == "q-rung" else 1.0
        why = (
            Reason(Code.KIND, KINDS[str(kind)].holds)
            if field.why and field.why.code == Code.KIND
            else field.why
        )
        state.fields[at] = attrs.evolve(field, kind=str(kind), q=q, why=why)
    if asked.name not in ("", "if", *(state.fields[at].kind for at in criteria)):
        raise InputError(
            f"--kind has no effect: no column of {source} holds {KINDS[asked.name].holds} "
            f"such as {next(k.example for k in COMPOUND if k.name == asked.name)}. Write them so, "
            "or leave it out."
        )


def kind_held(
    cells: pl.Series, asked: Asked, vocabulary: Vocabulary, any_square: bool = False
) -> str | None:
    """The kind that most of these filled cells are; None if they may be intervals or IF pairs."""
    if len(used := folded(cells).filter(folded(cells).is_in(vocabulary.own))):
        return kind_name(vocabulary.terms[vocabulary.own.index(used[0])].number)
    if _most(cells.str.contains(f"^{TWO_INTERVALS}$").to_numpy()):
        return "interval-if"
    if asked.name == "interval" and _most(cells.str.contains(RANGE).to_numpy()):
        return "interval"
    if _is_square(cells) and unclear_commas(cells).any():
        return "interval"  # The parser of intervals has a message for cells such as [1,200,300].
    values = parse_pairs(cells)
    if not _most(known := ~np.isnan(values[:, 0])):
        return "if"  # Built-in words.
    first, second, third = values[known].T
    # Three numbers are a triangular number, or mu, nu and pi.
    if not _most(np.isnan(third)):
        total = first + second + third
        # IF grades with their pi add up to 1, or as percentages to 100.
        whole = _most(np.abs(total - 1) <= PI_ROUNDING) or (total == 100).all()
        rising = _most((first <= second) & (second <= third))
        if asked.name == "triangular" and (rising or not whole):
            return asked.name
        if asked.name == "q-rung" and _most(np.abs((values[known] ** asked.q).sum(1) - 1) < 0.1):
            return asked.name
        if rising and not whole and asked.name != "if":
            return "triangular"
        return "if"
    if asked.name in ("if", "q-rung"):
        return asked.name
    square, valid = _is_square(cells), not invalid_pairs(first, second).any()
    if asked.name == "interval":
        # Beside intervals in square brackets, valid pairs in round ones are IF numbers.
        return "if" if any_square and valid and not square else "interval"
    if square and np.mean(first > second) <= _SLIPS:
        return "interval" if _most(invalid_pairs(first, second)) else None
    return "if"


def ambiguous(where: str, cells: pl.Series) -> InputError:
    choices = [
        Choice("An interval", {"kind": "interval"}),
        Choice("An IF pair of mu and nu", {"kind": "if"}),
    ]
    question = (
        f"{where}: a cell such as {quoted(cells[0])} may be an interval or an IF pair. Which is it?"
    )
    return unanswered([Doubt(question, choices)])


def _sample(column: Column, vocabulary: Vocabulary) -> pl.Series:
    cells = voters(as_text(column.cells), vocabulary)
    return tidy(cells.filter(~vocabulary.blank(cells)))


def _is_square(cells: pl.Series) -> bool:
    return _most(cells.str.contains(r"^[\[【][^\[]*[\]】]$").to_numpy())


def _most(holds: Bools) -> bool:
    return bool(2 * holds.sum() >= len(holds) > 0)
