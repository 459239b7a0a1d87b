"""Cells that are not written plainly: signs, a legend's words, "4 - Good" and "35/40"."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import polars as pl

from ifsclust.criteria.kinds.intuitionistic import is_ballot
from ifsclust.criteria.kinds.number import numbers_of
from ifsclust.criteria.kinds.text import Vocabulary, as_text
from ifsclust.criteria.terms import BALLOT, built_in
from ifsclust.reading.apply.amounts import NUMBERED_WORD, OUT_OF
from ifsclust.reading.guess.fields.column_types import Column
from ifsclust.reading.guess.tables.side_tables import Legend
from ifsclust.reading.guess.words import SIGNS
from ifsclust.text.labels import fold, folded

_MOST_SPELLINGS, _SAMPLE_ROWS = 30, 2_000
_VOTES = {term.word for term in BALLOT}


@attrs.frozen
class Notation:
    """How one column is written.

    Attributes:
        kind: The kind of value that it holds.
        parts: The other attributes of its `Field` that say how to read it.
        top: The 40 of "35/40", if every cell gives the same.
        blanks: Its cells that mean no answer, such as "6 - Don't know".
    """

    kind: str
    parts: Mapping[str, Any] = attrs.Factory(dict)
    top: str = ""
    blanks: Sequence[str] = ()


def spellings(column: Column) -> list[str]:
    """The distinct cells at the top of a column, in their order."""
    distinct = as_text(column.cells.head(_SAMPLE_ROWS)).drop_nulls().unique(maintain_order=True)
    return list(filter(None, dict.fromkeys(" ".join(cell.split()) for cell in distinct)))


def written_forms(
    columns: Sequence[Column], vocabulary: Vocabulary, legends: Sequence[Legend]
) -> dict[int, Notation]:
    """The form of each column that is not written plainly."""
    typed = {
        at: spellings(column)
        for at, column in enumerate(columns)
        if column.plain is None and column.cells.dtype == pl.String
    }
    found = _signs(columns, typed)
    for at, cells in typed.items():
        said = [cell for cell in cells if fold(cell) not in vocabulary.blanks]
        if at in found or vocabulary.own or not said or len(cells) > _MOST_SPELLINGS:
            continue
        if said[0].startswith(("(", "<", "[")):
            continue  # These are IF pairs or intervals.
        if form := _by_legend(said, legends) or _by_words(said, columns[at].kind, vocabulary):
            found[at] = form
    return found


def _signs(columns: Sequence[Column], typed: Mapping[int, list[str]]) -> dict[int, Notation]:
    """The columns of a Pugh matrix, whose cells are +, S and -. They all share one scale."""
    said = {at: set(map(fold, cells)) for at, cells in typed.items()}
    signed = [at for at, own in said.items() if own and own <= SIGNS.keys()]
    numbers = {
        at: c.plain for at, c in enumerate(columns) if c.kind == "number" and at not in signed
    }
    zeros = [at for at, values in numbers.items() if values is not None and not values.abs().max()]
    used = {sign for at in signed for sign in said[at]}
    # Without a plus sign, dashes are blanks, unless the table holds nothing but dashes and zeros.
    only_signs = len(numbers) == len(zeros) and used & {"0", "s"}
    if len(signed) < 2 or not (used & {"+", "++"} or only_signs):
        return {}
    most = max(abs(SIGNS[sign]) for sign in used)
    terms = {
        sign: [number]
        for sign, number in SIGNS.items()
        if sign in used or (abs(number) <= max(most, 1) and sign.isascii())
    }
    # The baseline item is often left empty, so a blank counts as "the same".
    parts = {
        "direction": "benefit",
        "scale": f"range -{most}..{most}",
        "terms": terms,
        "blank": 0.0,
    }
    return dict.fromkeys([*signed, *zeros], Notation("number", parts))


def _by_legend(said: list[str], legends: Sequence[Legend]) -> Notation | None:
    """The notation of the first legend that gives all these words the same kind of number."""
    for legend in legends:
        known = {fold(word): cell for word, cell in legend.items()}
        sizes = {len(known.get(fold(word), ())) for word in said}
        # One word alone cannot tell several legends apart.
        if len(sizes) > 1 or 0 in sizes or len(said) == 1 < len(legends):
            continue
        (size,) = sizes
        terms = {word: cell for word, cell in legend.items() if len(cell) == size}
        grades = all(min(cell) >= 0 and sum(cell) <= 1.011 for cell in terms.values())
        if size == 1:
            return Notation("number", {"terms": terms})
        # Three grades that add up to 1 are mu, nu and pi.
        if grades and (size == 2 or all(sum(cell) > 0.989 for cell in terms.values())):
            return Notation("if", {"terms": {word: cell[:2] for word, cell in terms.items()}})
        if all(list(cell) == sorted(cell) for cell in terms.values()):
            return Notation("interval" if size == 2 else "triangular", {"terms": terms})
    return None


def _by_words(said: list[str], kind: str, vocabulary: Vocabulary) -> Notation | None:
    """Ballots, marks out of some top, and numbers that carry a rating word."""
    if not any(re.search("[0-9]", cell) or fold(cell) in _VOTES for cell in said):
        return None
    labels = folded(pl.Series(said))
    if is_ballot(labels.unique()):
        return Notation("if")
    tops = labels.str.extract(OUT_OF, 2).unique()
    if len(tops) == tops.count() == 1 and numbers_of(labels.str.extract(OUT_OF, 1)).max() <= int(
        tops[0]
    ):
        return Notation("number", {} if kind == "number" else {"form": "points"}, top=tops[0])
    meanings, numbers = (labels.str.replace(NUMBERED_WORD, x) for x in ("${2}${3}", "${1}${4}"))
    cells = [(cell, word, n) for cell, word, n in zip(said, meanings, numbers, strict=True)]
    rated = [
        (*built_in()[word], int(n)) for _, word, n in cells if word in built_in() and n.isdecimal()
    ]
    if not rated:
        return None
    # Words such as "good" show which end of the numbers is better. "High" and "often" do not.
    judged = [(term.mu - term.nu, number) for term, scale, number in rated if scale.judges]
    if not judged or min(judged)[1] <= max(judged)[1]:
        return Notation(
            "number", {"form": "points", **({"direction": "benefit"} if judged else {})}
        )
    # In "4 - Poor" the word shows that the scale runs downward, so each cell becomes a term.
    blanks = [cell for cell, word, _ in cells if word in vocabulary.blanks]
    marks = {cell: int(n) for cell, _, n in cells if n.isdecimal() and cell not in blanks}
    top = max(5, *marks.values())
    terms = {x: [round((top + 1 - n) / top, 9), round((n - 1) / top, 9)] for x, n in marks.items()}
    return Notation("if", {"terms": terms}, blanks=blanks)
