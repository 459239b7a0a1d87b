"""Cells that can be read in two ways: Pass and Fail, "No bid", initials, and numbered pairs."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from ifsclust.algebra.validation import invalid_pairs
from ifsclust.criteria.criterion import Code, Reason
from ifsclust.criteria.kinds.yes_no import YES_NO
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, listed
from ifsclust.reading.apply.names import item_names
from ifsclust.reading.guess.fields.assignment import Assignment, grades
from ifsclust.reading.guess.fields.column_pairs import numbered_pairs
from ifsclust.reading.guess.fields.written_forms import spellings
from ifsclust.reading.guess.words import PASSING, words
from ifsclust.reading.sheet import labels_of, quoted
from ifsclust.text.labels import fold

_TYPED_BY_HAND = 2_000
_PASS_OR_FAIL = YES_NO | PASSING


def find_must_haves(state: Assignment) -> Iterator[Doubt]:
    """A column of Pass and Fail is a must-have if the sheet says so, and else in doubt."""
    sheet, options = state.sheet, state.options
    weights = sheet.trait("weights")
    directed = {*state.named(options.cost), *state.named(options.benefit)}
    for at, field in state.fields.items():
        unsettled = at in state.free or (field.role == "must-have" and not field.must_be)
        if (
            options.use
            or not unsettled
            or field.kind not in ("text", "yes/no")
            or field.headers[1:]
        ):
            continue
        passing = {word: _PASS_OR_FAIL.get(fold(word)) for word in spellings(state.columns[at])[:5]}
        passes = next(filter(passing.get, passing), None)
        if passes is None or None in passing.values():
            continue
        about = [field.name, *(trait.cells.get(field.name, "") for trait in sheet.traits)]
        stated = any(re.search(rf"\b{words('must-have')}", fold(text)) for text in about)
        if (stated or field.role == "must-have") and at not in directed:
            state.give(at, "must-have", Code.MUST_HAVE, must_be=passes)
        elif field.kind == "text" or (weights and field.name not in weights and at not in directed):
            # Where the other criteria have weights, a yes or no without one is often a check.
            if field.kind == "text":
                state.give(at, "describes", Code.TEXT)
            roles = {
                f"A must-have: only items with {quoted(passes)} compete": "must-have",
                "A criterion, which earns points": "criterion",
                "A description, which does not count": "describes",
            }
            choices = [Choice(x, {"role": f"{field.name}={role}"}) for x, role in roles.items()]
            if len(passing) > 1:
                question = f"{sheet.source}: what is {quoted(field.name)}?"
                yield Doubt(question, choices, stops=False, criteria=(field.name,))


def words_for_no_mark(state: Assignment) -> list[str]:
    """The words, such as "COI", that an expert wrote in place of marks. They count as blanks.

    "No bid" and the like raise a doubt instead.
    """
    sheet, blanks = state.sheet, state.options.vocabulary().blanks
    numbers = (f for f in state.fields.values() if f.role == "criterion" and f.kind == "number")
    headers = [name for field in numbers if not field.terms for name in field.headers]
    worded = [name for name in headers if name not in sheet.plain]
    if not worded or sheet.cells.height > _TYPED_BY_HAND:
        return []
    text = pl.DataFrame([labels_of(sheet.cells[name]) for name in worded]).fill_null("").to_numpy()
    stray = [x for x in dict.fromkeys(text.flat) if not (re.search(r"\d", x) or fold(x) in blanks)]
    no_bids = [word for word in stray if re.fullmatch(words("no bid"), fold(word))]
    if no_bids and state.column_of("items") is not None:
        places = np.argwhere(np.isin(text, no_bids)).tolist()
        raise _no_bid(state, no_bids, [(row, worded[at], text[row, at]) for row, at in places])
    if state.column_of("experts") is None:
        return []
    # An expert who stands aside writes the word in most cells of a row. A typo stands alone.
    counts = {word: (text == word).sum(axis=1) for word in stray}
    return [word for word, n in counts.items() if (2 * n[n > 0] > max(len(headers), 2)).all()]


def _no_bid(state: Assignment, said: list[str], cells: list[tuple[int, str, str]]) -> InputError:
    """The doubt about cells such as "No bid", each given by its row, its header and its word."""
    sheet = state.sheet
    names = item_names(sheet, [field for field in state.fields.values() if field.role == "items"])
    bidders = [str(row + 1) if names is None else names[row] for row, _, _ in cells]
    reasons = {
        name: f"{name}={x} on {header}" for name, (_, header, x) in zip(bidders, cells, strict=True)
    }
    who = listed(list(map(quoted, reasons)))
    choices = [
        Choice(f"Leave {who} out", {"missing": said, "exclude": list(reasons.values())}),
        Choice("Count it as the worst that anyone offers", {"missing": said, "blanks": "worst"}),
        Choice("Estimate it from the other cells", {"missing": said, "blanks": "estimate"}),
    ]
    row, header, word = cells[0]
    found = f"{sheet.source}: {who} has {quoted(word)} in {sheet.place(row, header)}."
    about = tuple(field.name for field in state.fields.values() if header in field.headers)
    return unanswered([Doubt(f"{found} How should that count?", choices, criteria=about)])


def ask_about_initials(state: Assignment) -> None:
    """Ask about MB and B: "medium bad" and "bad" in English, "very good" and "good" in Spanish."""
    if state.options.terms or state.options.like:
        return
    said: set[str] = set()
    for at, field in state.fields.items():
        own_words = field.terms or field.columns or at in state.given
        if field.role == "criterion" and field.kind == "if" and not own_words:
            said.update(map(fold, spellings(state.columns[at])[:20]))
    scale = ("mb", "b", "r", "m", "mr", "mm")
    if {"mb", "b"} <= said <= set(scale):
        order = ">".join(word.upper() for word in scale if word in said)
        choices = [
            Choice("MB is the best, as in muito bom or muy bueno", {"terms": order}),
            Choice("MB is medium bad, and B is bad", {"terms": "M>MB>B"}),
        ]
        question = f"{state.sheet.source}: what do the ratings MB and B stand for?"
        raise unanswered([Doubt(question, choices)])


def ask_about_numbered_pairs(state: Assignment) -> None:
    """Ask whether columns such as x_1 and x_2, which never add up to over 1, are mu and nu."""
    plain = Reason(Code.KIND, "numbers")
    numbers = {at: field.name for at, field in state.fields.items() if field.why == plain}
    pairs = [columns for _, columns in numbered_pairs(numbers)]
    cells = ([grades(state.columns[at]).to_numpy() for at in pair] for pair in pairs)
    if pairs and 2 * len(pairs) == len(numbers) and not any(invalid_pairs(*x).any() for x in cells):
        choices = [
            Choice("The mu and nu of one rating", {"kind": "if"}),
            Choice("Two criteria", {"number": list(numbers.values())}),
        ]
        names = " and ".join(quoted(numbers[at]) for at in pairs[0])
        raise unanswered([Doubt(f"{state.sheet.source}: what are {names}?", choices)])
