"""What headers and cells show of each field: how it is written, its weight, and its scale."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra.validation import invalid_pairs
from ifsclust.criteria.criterion import Code, Reason
from ifsclust.criteria.kinds.intuitionistic import is_ballot
from ifsclust.criteria.kinds.number import numbers_of
from ifsclust.criteria.kinds.text import Vocabulary, as_text
from ifsclust.criteria.kinds.yes_no import YES_NO
from ifsclust.criteria.terms import BALLOT, built_in
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import listed
from ifsclust.labels import fold, folded
from ifsclust.reading.apply.amounts import NUMBERED_WORD, OUT_OF
from ifsclust.reading.apply.weights import said_of
from ifsclust.reading.guess.fields.assignment import Assignment, grades
from ifsclust.reading.guess.fields.column_pairs import header_weights, numbered_pairs
from ifsclust.reading.guess.fields.column_types import Column
from ifsclust.reading.guess.tables.side_tables import Legend
from ifsclust.reading.guess.words import PASSING, SIGNS, direction_word, words
from ifsclust.reading.sheet import Sheet, labels_of, quoted

_MOST_SPELLINGS, _SAMPLE_ROWS = 30, 2_000
_MOST_IN_HEADER = (
    r"(?i)(?:(/|out of)|\bmax(?:imum|\.)?:?) ?([0-9]{1,3})(?: ?(?:pts|points|marks))?\W*$"
    r"|\b([0-9]{1,3}) ?(?:pts|points|marks)\W*$"
)
_WEIGHT_IN_LABEL = r"(?i)([0-9][0-9.,]* ?%)|([0-9]+) ?(?:pts|points|marks)"
_VOTES = {term.word for term in BALLOT}
_USUAL_TOPS = {"5", "10", "100"}


def written_forms(
    columns: Sequence[Column], vocabulary: Vocabulary, legends: Sequence[Legend]
) -> dict[int, dict[str, Any]]:
    """For each column that is not written plainly, the parts of its `Field` that say how it is."""
    spellings = {
        at: labels_of(column.cells.head(_SAMPLE_ROWS))
        .drop_nulls()
        .unique(maintain_order=True)
        .to_list()
        for at, column in enumerate(columns)
        if column.plain is None and column.cells.dtype == pl.String
    }
    found = _signs(columns, spellings)
    for at, typed in spellings.items():
        said = [x for x in typed if fold(x) not in vocabulary.blanks]
        if (
            at in found
            or not said
            or re.fullmatch(r"[(<\[].*", said[0])
            or len(typed) > _MOST_SPELLINGS
            or vocabulary.own
        ):
            continue
        if form := _by_legend(said, legends) or _by_words(said, columns[at].kind, vocabulary):
            found[at] = form
    return found


def _signs(columns: Sequence[Column], spellings: dict[int, list[str]]) -> dict[int, dict[str, Any]]:
    """In a Pugh matrix, a dash is no blank, and all criteria share one scale."""
    signed = {at: {fold(x) for x in said} for at, said in spellings.items()}
    signed = {at: said for at, said in signed.items() if said and said <= SIGNS.keys()}
    plain = [
        at for at, column in enumerate(columns) if column.kind == "number" and at not in signed
    ]
    zeros = [
        at for at in plain if (values := columns[at].plain) is not None and not values.abs().max()
    ]
    used = set().union(*signed.values())
    if len(signed) < 2 or not (
        {"+", "++"} & used or (len(plain) == len(zeros) and {"0", "s"} & used)
    ):
        return {}
    most = max(abs(SIGNS[sign]) for sign in used)
    terms = {
        sign: [number]
        for sign, number in SIGNS.items()
        if (abs(number) <= max(most, 1) and sign.isascii()) or sign in used
    }
    # The datum is often left empty, since it is the same as itself.
    form = {
        "kind": "number",
        "direction": "benefit",
        "scale": f"range -{most}..{most}",
        "terms": terms,
        "blank": 0.0,
    }
    return dict.fromkeys([*signed, *zeros], form)


def _by_legend(said: list[str], legends: Sequence[Legend]) -> dict[str, Any]:
    for legend in legends:
        known = {fold(word): cell for word, cell in legend.items()}
        cells = [known.get(fold(word)) for word in said]
        if (
            None in cells
            or len(sizes := {len(cell or ()) for cell in cells}) > 1
            or (len(said) < 2 and len(legends) > 1)
        ):
            continue
        size = sizes.pop()
        terms = {word: cell for word, cell in legend.items() if len(cell) == size}
        grades = all(min(cell) >= 0 and sum(cell) <= 1.011 for cell in terms.values())
        if size == 1:
            return {"kind": "number", "terms": terms}
        if grades and (size == 2 or all(sum(cell) > 0.989 for cell in terms.values())):
            return {"kind": "if", "terms": {word: cell[:2] for word, cell in terms.items()}}
        if all(list(cell) == sorted(cell) for cell in terms.values()):
            return {"kind": "interval" if size == 2 else "triangular", "terms": terms}
    return {}


def _by_words(said: list[str], kind: str, vocabulary: Vocabulary) -> dict[str, Any]:
    if not any(re.search("[0-9]", x) or fold(x) in _VOTES for x in said):
        return {}
    labels = folded(pl.Series(said))
    if is_ballot(labels.unique()):
        return {"kind": "if"}
    if labels.str.contains(OUT_OF).all() and labels.str.extract(OUT_OF, 2).n_unique() == 1:
        top, marks = labels.str.extract(OUT_OF, 2)[0], numbers_of(labels.str.extract(OUT_OF, 1))
        if (marks <= int(top)).all():
            return {"top": top} | ({} if kind == "number" else {"kind": "number", "form": "points"})
    meanings, numbers = (labels.str.replace(NUMBERED_WORD, x) for x in ("${2}${3}", "${1}${4}"))
    rated = [
        (built_in()[word], float(n))
        for word, n in zip(meanings, numbers, strict=True)
        if word in built_in() and n.isdecimal()
    ]
    if not rated:
        return {}
    # In "4 - Poor" the word says which end is good.
    pairs = [(term.mu - term.nu, n) for (term, scale), n in rated if scale.judges]
    if pairs and min(pairs)[1] > max(pairs)[1]:
        points = {
            x: float(n)
            for x, n, word in zip(said, numbers, meanings, strict=True)
            if n.isdecimal() and word not in vocabulary.blanks
        }
        top = max(5, *points.values())
        terms = {
            x: [round((top + 1 - n) / top, 9), round((n - 1) / top, 9)] for x, n in points.items()
        }
        unknown = [x for x, word in zip(said, meanings, strict=True) if word in vocabulary.blanks]
        return {"kind": "if", "terms": terms, "missing": unknown}
    return {"kind": "number", "form": "points"} | ({"direction": "benefit"} if pairs else {})


def add_weights_and_directions(state: Assignment, tops: dict[int, str]) -> None:
    """From lines of directions, from headers such as "Price (20%)", and from stated maxima."""
    sheet, headers = state.sheet, state.sheet.cells.columns
    guessed = {
        at: f for at, f in state.fields.items() if f.role == "criterion" and at not in state.given
    }
    weighed = any(trait.role in ("weights", "order", "maxima") for trait in sheet.traits)
    weights = {} if weighed else {at: weight for at, (_, weight) in header_weights(headers).items()}
    said = {
        at: m
        for at, f in guessed.items()
        if f.kind == "number" and (m := re.search(_MOST_IN_HEADER, headers[at][-40:]))
    }
    tops = {at: top for at, top in tops.items() if at in guessed} | {
        at: m[2] or m[3] for at, m in said.items()
    }
    # "stars /5" beside "score /100" gives two scales, but "max 50" and "max 20" give points.
    scales = set(tops.values()) <= _USUAL_TOPS and all(match[1] for match in said.values())
    whole = len(tops) == len(guessed) or sum(map(int, tops.values())) == 100
    if len(tops) > 1 and whole and not (weighed or weights or scales):
        weights = tops
    for at, field in guessed.items():
        changes: dict[str, Any] = {"weight": weights.get(at, "")}
        if ways := said_of(field, sheet.trait("directions")):
            changes["direction"] = direction_word(ways[0])
        stated = at in tops and (
            weights is tops or (at in said and not said[at][1]) or field.form == "points"
        )
        if (
            stated
            and not (
                numbers_of(as_text(state.columns[at].cells).str.replace(" ?(/|o).*", ""))
                > int(tops[at])
            ).any()
        ):
            changes["scale"] = f"marks 0..{tops[at]}"
        state.fields[at] = attrs.evolve(field, **changes)


def category_weights(sheet: Sheet) -> dict[str, str]:
    """The weights in labels such as "Technical (70%)", where no line gives any."""
    names = dict.fromkeys(sheet.trait("categories").values())
    found = {
        name: match[1] or match[2] for name in names if (match := re.search(_WEIGHT_IN_LABEL, name))
    }
    return found if len(found) > 1 and not sheet.trait("category weights") else {}


def find_must_haves(state: Assignment) -> Iterator[Doubt]:
    """A column of Pass and Fail is a must-have if the sheet says so, and else in doubt."""
    sheet = state.sheet
    for at, field in state.fields.items():
        unsettled = at in state.free or (field.role == "must-have" and not field.must_be)
        if not unsettled or field.kind not in ("text", "yes/no") or len(field.headers) > 1:
            continue
        said = (
            labels_of(state.columns[at].cells.head(_SAMPLE_ROWS))
            .drop_nulls()
            .unique(maintain_order=True)
            .head(5)
            .to_list()
        )
        passing = {x: (YES_NO | PASSING).get(fold(x)) for x in said}
        about = [field.name, *(trait.cells.get(field.name, "") for trait in sheet.traits)]
        stated = field.role == "must-have" or any(
            re.search(rf"\b{words('must-have')}", fold(x)) for x in about
        )
        passes = next((x for x in said if passing[x]), None)
        if passes is None or None in passing.values() or state.options.use:
            continue
        if stated and at not in (
            *state.named(state.options.cost),
            *state.named(state.options.benefit),
        ):
            state.give(at, "must-have", Code.MUST_HAVE, must_be=passes)
        elif field.kind == "text":
            state.give(at, "describes", Code.TEXT)
            choices = [
                Choice(
                    f"A must-have: only items with {quoted(passes)} compete",
                    {"role": f"{field.name}=must-have"},
                ),
                Choice("A criterion, which earns points", {"role": f"{field.name}=criterion"}),
                Choice("A description, which does not count", {"role": f"{field.name}=describes"}),
            ]
            if len(said) > 1:
                yield Doubt(
                    f"{sheet.source}: what is {quoted(field.name)}?",
                    choices,
                    False,
                    criteria=(field.name,),
                )


def words_for_no_mark(state: Assignment, names: pl.Series | None) -> list[str]:
    """The words with which an expert stood aside, such as "COI". "No bid" is a doubt."""
    vocabulary, sheet = state.options.vocabulary(), state.sheet
    headers = [
        name
        for f in state.fields.values()
        if f.role == "criterion" and f.kind == "number" and not f.terms
        for name in f.headers
    ]
    worded = [labels_of(sheet.cells[name]) for name in headers if name not in sheet.plain]
    if not worded or sheet.cells.height > _SAMPLE_ROWS:
        return []
    text = pl.DataFrame(worded).fill_null("").to_numpy()
    stray = [
        word
        for word in dict.fromkeys(text.flat)
        if not re.search(r"\d", word) and fold(word) not in vocabulary.blanks
    ]
    if names is not None and (
        no_bids := [word for word in stray if re.fullmatch(words("no bid"), fold(word))]
    ):
        where = np.argwhere(np.isin(text, no_bids)).tolist()
        reasons = {
            names[row]: f"{names[row]}={text[row, at]} on {worded[at].name}" for row, at in where
        }
        who = listed(list(map(quoted, reasons)))
        choices = [
            Choice(f"Leave {who} out", {"missing": no_bids, "exclude": list(reasons.values())}),
            Choice(
                "Count it as the worst that anyone offers", {"missing": no_bids, "blanks": "worst"}
            ),
            Choice("Estimate it from the other cells", {"missing": no_bids, "blanks": "estimate"}),
        ]
        place = sheet.place(where[0][0], worded[where[0][1]].name)
        raise unanswered(
            [
                Doubt(
                    f"{sheet.source}: {who} has {quoted(no_bids[0])} in {place}. How should that count?",
                    choices,
                )
            ]
        )
    counts = {word: (text == word).sum(axis=1) for word in stray if state.column_of("experts")}
    return [
        word
        for word, count in counts.items()
        if (2 * count[count > 0] > max(len(headers), 2)).all()
    ]


def refuse_other_initials(state: Assignment) -> None:
    """MB and B are "medium bad" and "bad" in English, but "very good" and "good" in other languages."""
    rated = [
        at
        for at, f in state.fields.items()
        if f.role == "criterion"
        and f.kind == "if"
        and not f.terms
        and not f.columns
        and at not in state.given
    ]
    if not rated or state.options.terms or state.options.like:
        return
    said = set(
        folded(
            pl.concat([as_text(state.columns[at].cells.head(200)) for at in rated]).unique()
        ).drop_nulls()
    )
    if {"mb", "b"} <= said <= {"mb", "b", "m", "r", "mr", "mm"}:
        order = [word.upper() for word in ("mb", "b", "r", "m", "mr", "mm") if word in said]
        choices = [
            Choice("MB is the best, as in muito bom or muy bueno", {"terms": ">".join(order)}),
            Choice("MB is medium bad, and B is bad", {"terms": "M>MB>B"}),
        ]
        raise unanswered(
            [Doubt(f"{state.sheet.source}: what do the ratings MB and B stand for?", choices)]
        )


def refuse_numbered_pairs(state: Assignment) -> None:
    """Columns such as x_1 and x_2 that never add up to over 1 may be mu and nu."""
    numbers = {
        at: f.name for at, f in state.fields.items() if f.why == Reason(Code.KIND, "numbers")
    }
    pairs = [columns for _, columns in numbered_pairs(numbers)]
    cells = ([grades(state.columns[at]).to_numpy() for at in pair] for pair in pairs)
    if pairs and 2 * len(pairs) == len(numbers) and not any(invalid_pairs(*x).any() for x in cells):
        choices = [
            Choice("The mu and nu of one rating", {"kind": "if"}),
            Choice("Two criteria", {"number": list(numbers.values())}),
        ]
        names = " and ".join(quoted(numbers[at]) for at in pairs[0])
        raise unanswered([Doubt(f"{state.sheet.source}: what are {names}?", choices)])
