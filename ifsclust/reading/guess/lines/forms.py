"""Exports of online forms, and headers that cross criteria with items or with experts."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ifsclust.errors import InputError, counted
from ifsclust.labels import fold
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.fields.column_pairs import result_columns
from ifsclust.reading.guess.lines.arithmetic import are_marks
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import (
    DIRECTIONS,
    EXPERT,
    EXPERT_WEIGHT,
    PARTS,
    bookkeeping,
    criteria_share,
    header_matches,
    is_expert_header,
    is_expert_title,
    is_name_header,
    words,
)
from ifsclust.reading.record import ANY
from ifsclust.reading.sheet import quoted

_ONE_EXPERT = rf"(?:{EXPERT}|e) ?[0-9]{{1,2}}"
_CROSSINGS = (
    r"(?s)(.*\S)\s*\[(.+)\]",
    r"(?s)(.*\S)\s+[-–]\s+(.+)",
    rf"(?i)(.*[^\W_])[\W_]+({_ONE_EXPERT})\)?",
    rf"(?i)({_ONE_EXPERT})[\W_]+(.*[^\W\d].*)",
)
_DOTTED = r"(?s)(.*[^\s0-9])\.(\w.*)"
_RESPONDENT = rf"{words('respondent')}( ?{words('expert suffix')})?"
_ASKS = (
    rf"(?!(q?[0-9]+[a-z]?\W+)?{words('not which')} )(.*\W)?{words('item', 'rated thing')}(\W.*)?"
)
_EACH_ROW = f"Expert {ANY}"
_LONGEST, _CLEAR = 500, 0.2


class Crossing(NamedTuple):
    """Columns whose headers cross two lists, as `Quality [Acme]` does."""

    stems: list[str]
    labels: list[str]
    columns: dict[tuple[str, str], int]

    def swapped(self) -> "Crossing":
        return Crossing(
            self.labels, self.stems, {(b, a): at for (a, b), at in self.columns.items()}
        )


def as_form(draft: Draft) -> bool:
    """Give the roles of a form's export or of crossed headers, if the block is one of those."""
    if draft.top == NONE:
        return False
    text, layout = draft.cells.text, draft.options.layout
    if own := bookkeeping(draft.headers):
        trials = [
            (at, j)
            for at in draft.body(ROWS)
            for j in own
            if header_matches(words("trial"), text[at, j])
        ]
        draft.give(ROWS, [at for at, _ in trials], "ignored")
        draft.give(COLUMNS, [j for _, j in trials[:1]], "labels")
    if result_columns(draft.headers) and _joined_experts(draft):
        return True
    if layout not in (None, "grid"):
        return False
    crossing = _crossing(draft, own)
    if crossing is None and layout:
        raise InputError(
            f"{draft.cells.grid.source} has no headers such as 'Quality [Acme]'. Pass --layout rows"
        )
    if crossing is not None and (layout or _is_grid(draft, crossing, bool(own))):
        _read_grid(draft, crossing, own)
        return True
    return bool(own) and _read_responses(draft, own)


def _is_grid(draft: Draft, crossing: Crossing, exported: bool) -> bool:
    options, headers = draft.options, draft.headers
    form = exported or any(is_expert_header(x) or header_matches(_RESPONDENT, x) for x in headers)
    rated = _hold_ratings(draft, list(crossing.columns.values()))
    stem, label = crossing.stems[0], crossing.labels[0]
    choices = {f"{quoted(label)} and the like": {"layout": "grid"}}
    if len(crossing.stems) == 1:
        # A form's one grid may list items, or else aspects on which to group the respondents.
        aspects = (
            any(len(x.split()) > 3 for x in crossing.labels) or criteria_share(crossing.labels) > 0
        )
        bracketed = headers[crossing.columns[stem, label]].endswith("]")
        if (
            aspects
            or not (form and rated and bracketed)
            or options.id
            or _item_question(draft, bookkeeping(headers))
        ):
            return False
    elif _by_experts(crossing, form) or (form and abs(_lean(crossing)) > _CLEAR):
        return True
    elif not form and (not rated or options.id is not None or options.use or draft.upper != NONE):
        return False
    else:
        choices[f"{quoted(stem)} and the like"] = {"layout": "grid", "id": stem}
        if len(names := list(filter(is_name_header, headers))) == 1:
            choices[f"The rows, with experts such as {quoted(label)}"] = {
                "layout": "grid",
                "id": names[0],
            }
    if not options.like:
        draft.ask(
            "its headers cross two lists. Which are the items?",
            choices | {"The rows": {"layout": "rows"}},
        )
    return True


def _read_grid(draft: Draft, crossing: Crossing, own: set[int]) -> None:
    others = [at for at in range(len(draft.headers)) if at not in crossing.columns.values()]
    draft.give(ROWS, [at for at in (draft.upper, draft.top) if at != NONE], "labels")
    named = draft.named(draft.options.id)
    if rated := _by_experts(crossing, bool(own)) or (crossing if named else None):
        for (criterion, expert), at in rated.columns.items():
            draft.give(COLUMNS, at, criterion=criterion, expert=expert)
        draft.give(COLUMNS, named or [at for at in [draft.side] if at != NONE], "items")
        stems = "|".join(re.escape(fold(stem)) for stem in rated.stems)
        merged = f"({stems}) {words('total', 'statistic')}|{words('total', 'statistic')} ({stems})"
        for at in others:
            if header_matches(merged, draft.headers[at]) or not draft.headers[at]:
                draft.give(COLUMNS, at, "derived")
            draft.give(COLUMNS, at, criterion=draft.headers[at])
        draft.notes.append(
            "Read a column for each expert and criterion. To keep each as a criterion, pass --layout rows."
        )
        return
    given = None if draft.options.id is None else fold(str(draft.options.id))
    if given in [*map(fold, crossing.stems)] or (given is None and _lean(crossing) < -_CLEAR):
        crossing = crossing.swapped()
    names = dict(zip(crossing.labels, _without_shared_words(crossing.labels), strict=True))
    for (criterion, item), at in crossing.columns.items():
        draft.give(COLUMNS, at, criterion=criterion, item=names[item])
    if (weight := draft.headed(f"{EXPERT_WEIGHT}|{words('survey weight')}", others)) is not None:
        draft.give(COLUMNS, weight, criterion=draft.headers[weight])
    _name_experts(draft, others)
    draft.give(COLUMNS, others, "ignored")
    draft.notes.append(
        f"Read a form's grid: each row is an expert who rated {counted(len(names), 'item')}. "
        "To group the respondents, pass --layout rows."
    )


def _read_responses(draft: Draft, own: set[int]) -> bool:
    """A form with one response to a row, and a question that asks for the item."""
    if (item := _item_question(draft, own, ask=True)) is None:
        return False
    draft.give(ROWS, draft.top, "criteria")
    draft.give(COLUMNS, item, "items")
    _name_experts(draft, [at for at in range(len(draft.headers)) if at != item], item)
    draft.notes.append(
        f"Read each row as one expert's response, on the item in {quoted(draft.headers[item])}. "
        "To group the responses, pass --layout rows."
    )
    return True


def _name_experts(draft: Draft, among: Sequence[int], *item: int) -> None:
    """By the column that says who answered, unless that leaves two answers under one name."""
    if (person := _respondent(draft, among)) is not None:
        rows = draft.body(ROWS)
        keys = [tuple(map(fold, row)) for row in draft.cells.text[np.ix_(rows, [person, *item])]]
        latest = dict(zip(keys, rows, strict=True))
        earlier = [at for at, key in zip(rows, keys, strict=True) if latest[key] != at]
        if (
            3 * len(earlier) <= len(rows)
            and draft.cells.whole
            and not draft.stated & {(ROWS, at) for at in earlier}
        ):
            if earlier:
                choices = {
                    "Only each one's last answer": draft.as_role(ROWS, earlier, "ignored"),
                    "Every answer": draft.as_role(ROWS, earlier, "values"),
                }
                place = draft.cells.position(ROWS, earlier[0])
                draft.ask(
                    f"the respondent of {place} answered again. What should count?",
                    choices,
                    (ROWS, earlier[0]),
                    False,
                )
            draft.give(ROWS, earlier, "ignored")
            draft.give(COLUMNS, person, "experts")
            return
    draft.block["expert"] = _EACH_ROW


def _joined_experts(draft: Draft) -> bool:
    """In an export of several experts, one column lists them all, as in "Ann | Bob"."""
    found = []
    for at, cells in enumerate(draft.cells.text[draft.body(ROWS)].T):
        parts, header = [cell.split(" | ") for cell in cells], draft.headers[at]
        if max(map(len, parts)) > 1 and all(len(set(each)) == len(each) for each in parts):
            if is_expert_header(header) or len(set(cells)) == 1:
                found.append(
                    (
                        is_expert_header(header),
                        "@" not in cells[0],
                        header_matches(f"name|{_RESPONDENT}", header),
                        -at,
                    )
                )
    if found:
        draft.give(ROWS, draft.top, "criteria")
        draft.give(COLUMNS, -max(found)[-1], "experts")
        draft.block["separator"] = " | "
    return bool(found)


def _crossing(draft: Draft, own: set[int]) -> Crossing | None:
    """The largest block of headers whose stems share their labels."""
    headers = [name if len(name) < _LONGEST else "" for name in draft.headers]
    unused = {
        *own,
        *draft.lines[COLUMNS],
        *draft.unused,
    }
    if draft.upper != NONE:
        upper = ""
        for at, (above, part) in enumerate(draft.cells.text[[draft.upper, draft.top]].T):
            upper = above or upper
            headers[at] = (
                f"{upper} [{part}]"
                if upper and part and not header_matches("(open ended )?response", part)
                else upper
            )
    elif own:
        # Microsoft Forms heads a second grid's rows Acme2 and Brin2, and leaves the questions out.
        again = {name for name in headers if name and f"{name}2" in headers}
        parts = [re.fullmatch(r"(?s)(.*?)([0-9]{0,2})", name) for name in headers]
        headers = [
            f"Question {p[2] or 1} [{p[1]}]" if p and p[1] in again else x
            for x, p in zip(headers, parts, strict=True)
        ]
    else:
        # A form asks the same questions again for each item. pandas numbers the repeats as ".1".
        bare = [re.sub(r"\.[1-9]$", "", name) for name in headers]
        if len(again := {name for name, count in Counter(bare).items() if count > 1 and name}) > 1:
            headers = [
                f"{x} [Item {bare[: at + 1].count(x)}]" if x in again else x
                for at, x in enumerate(bare)
            ]
    for pattern in (*_CROSSINGS, _DOTTED) if own else _CROSSINGS:
        matches = ((at, re.fullmatch(pattern, name)) for at, name in enumerate(headers))
        columns = {
            (match[1].strip(), match[2].strip()): at
            for at, match in matches
            if match and at not in unused and fold(match[2]) not in PARTS
        }
        # "Price [cost]" gives a direction, but "Acme [Cost]" stands beside "Acme [Quality]".
        crossed = {stem for stem, label in columns if fold(label) not in DIRECTIONS}
        asked: dict[str, dict[str, None]] = {}
        for stem, label in columns:
            if stem in crossed:
                asked.setdefault(stem, {})[label] = None
        usual = max(asked.values(), key=len, default={}).keys()
        stems = [
            stem for stem, labels in asked.items() if 2 * len(labels.keys() & usual) > len(usual)
        ]
        labels = list({label: None for stem in stems for label in asked[stem]})
        if len(labels) > 1:
            return Crossing(
                stems, labels, {key: at for key, at in columns.items() if key[0] in stems}
            )
    return None


def _lean(crossing: Crossing) -> float:
    """How much more the stems read like criteria than the labels do."""
    stems, labels = (
        criteria_share(_without_shared_words(x)) for x in (crossing.stems, crossing.labels)
    )
    return stems - labels


def _by_experts(crossing: Crossing, form: bool) -> Crossing | None:
    """The crossing with the experts as its labels. In a form, E1 and E2 may be what is rated."""
    for turned in crossing, crossing.swapped():
        if all(
            is_expert_title(x) and not (form and len(x) < 4 and x[0] in "Ee") for x in turned.labels
        ):
            return turned
    return None


def _without_shared_words(labels: Sequence[str]) -> list[str]:
    """Of "How do you rate Acme?" and "How do you rate Borealis?", the names."""
    parts = [label.rstrip("?:").split() for label in labels]
    places = (zip(*(part[::way] for part in parts), strict=False) for way in (1, -1))
    start, end = (len([*takewhile(lambda said: len(set(said)) == 1, each)]) for each in places)
    if start and all(len(part) > start and len(part[start]) < 3 for part in parts):
        start -= 1  # A number or a letter keeps its noun: "course 2".
    short = [" ".join(part[start : len(part) - end]) for part in parts]
    return short if start + end > 1 and all(short) else list(labels)


def _hold_ratings(draft: Draft, columns: Sequence[int]) -> bool:
    return bool(draft.valued[list(columns)].all()) and are_marks(
        draft.numbers(ROWS, columns)[draft.body(ROWS)]
    )


def _respondent(draft: Draft, among: Sequence[int]) -> int | None:
    """The column that says who answered: by name if it can, and else by address."""
    if given := draft.named(draft.options.expert):
        return given[0]
    text, headers = draft.cells.text[draft.body(ROWS)], draft.headers
    # A long number of the form's own is no name to show.
    filled = [at for at in among if all(text[:, at]) and fold(headers[at]) != "respondent id"]
    found = [
        *(at for at in filled if is_expert_header(headers[at])),
        *(at for at in filled if header_matches(f"((your|full) )?name|{_RESPONDENT}", headers[at])),
        *(at for at in filled if all("@" in cell for cell in text[:, at])),
    ]
    return found[0] if found else None


def _item_question(draft: Draft, own: set[int], ask: bool = False) -> int | None:
    """The column that says what each response rates. Where that is not plain, it is a doubt."""
    options, headers, valued = draft.options, draft.headers, draft.valued
    text, given = draft.cells.text[draft.body(ROWS)], draft.named(options.id)
    unused = {
        *own,
        *(at for x in (options.ignore, options.category, options.truth) for at in draft.named(x)),
    }
    person = _respondent(draft, range(len(headers)))
    asked = [
        at
        for at in given or [at for at in range(len(headers)) if at not in unused]
        if not valued[at] and at != person and 1 < len(set(text[:, at])) < len(text)
    ]
    # A log of orders has a timestamp and a supplier too, but amounts where a form has ratings.
    answers = [at for at in np.flatnonzero(valued).tolist() if at not in own]
    if (
        not asked
        or len(given) > 1
        or 2 * sum(_hold_ratings(draft, [at]) for at in answers) <= len(answers)
    ):
        return None
    likely = [at for at in asked if header_matches(_ASKS, headers[at])]
    stated = rf"(q?[0-9]+\W+)?(which|what|who).*\b{words('rates')}.*|{words('item', 'rated thing')}( name)?:?"
    if (at := asked[0] if given else draft.headed(stated, asked)) is not None:
        return at
    if person is not None and 3 * len(set(text[:, person])) <= 2 * len(text):
        # Where people answer several times, one column tells each person's answers apart.
        if apart := [at for at in asked if len({*map(tuple, text[:, [person, at]])}) == len(text)]:
            return apart[0]
    if likely and ask and not options.like:
        question = headers[likely[0]]
        choices = {
            f"The answers to {quoted(question)}": {"id": question},
            "The rows": {"layout": "rows"},
        }
        draft.ask("the items could be the responses, or what they rate. Which are they?", choices)
    return None
