"""Exports of online forms, and headers that cross criteria with items or with experts.

A form adds columns of its own to the answers, such as a timestamp. They show that a table is such
an export. `bookkeeping` finds them, and the functions here take them as the argument `own`.
"""

import re
from collections.abc import Sequence

import numpy as np

from ifsclust.errors import InputError, counted
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.fields.column_pairs import result_columns
from ifsclust.reading.guess.lines.arithmetic import are_marks
from ifsclust.reading.guess.lines.crossing import Crossing, find_crossing, without_shared_words
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import (
    CRITERION,
    EXPERT_WEIGHT,
    bookkeeping,
    criteria_share,
    header_matches,
    is_expert_header,
    is_name_header,
    words,
)
from ifsclust.reading.record import ANY
from ifsclust.reading.sheet import quoted
from ifsclust.text.labels import fold

_RESPONDENT = rf"{words('respondent')}( ?{words('expert suffix')})?"
_THING = words("item", "rated thing")
_ASKS_FOR_ITEM = rf"(q?[0-9]+\W+)?(which|what|who).*\b{words('rates')}.*|{_THING}( name)?:?"
_MENTIONS_ITEM = rf"(?!(q?[0-9]+[a-z]?\W+)?{words('not which')} )(.*\W)?{_THING}(\W.*)?"
_BY_ROWS = {"The rows": {"layout": "rows"}}
_SEPARATOR = " | "


def as_form(draft: Draft) -> bool:
    """Give the roles of a form's export or of crossed headers, if the block is one of those."""
    if draft.top == NONE:
        return False
    own, layout = bookkeeping(draft.headers), draft.options.layout
    for column in sorted(own):
        cells = draft.cells.text[:, column]
        if trials := [at for at in draft.body(ROWS) if header_matches(words("trial"), cells[at])]:
            draft.give(ROWS, trials, "ignored")
            draft.give(COLUMNS, column, "labels")
    if result_columns(draft.headers) and _read_joined_experts(draft):
        return True
    if layout not in (None, "grid"):
        return False
    if not (own or layout) and header_matches(CRITERION, draft.headers[max(draft.side, 0)]):
        return False  # The rows are criteria, so they are neither items nor respondents.
    crossing = find_crossing(draft, own)
    if crossing is None and layout:
        source = draft.cells.grid.source
        raise InputError(f"{source} has no headers such as 'Quality [Acme]'. Pass --layout rows")
    if crossing is None or not (layout or _is_grid(draft, crossing, own)):
        return bool(own) and _read_responses(draft, own)
    draft.give(ROWS, [at for at in (draft.upper, draft.top) if at != NONE], "labels")
    others = [at for at in range(len(draft.headers)) if at not in crossing.columns.values()]
    if (by_experts := crossing.by_experts(bool(own))) or draft.named(draft.options.id):
        _read_experts_across(draft, by_experts or crossing, others)
    else:
        _read_items_across(draft, crossing, others)
    return True


def _is_grid(draft: Draft, crossing: Crossing, own: set[int]) -> bool:
    """Whether crossed headers may be a grid. If the items are unclear, this raises a doubt too."""
    options, headers = draft.options, draft.headers
    form = bool(own) or any(is_expert_header(x) or header_matches(_RESPONDENT, x) for x in headers)
    rated = _hold_marks(draft, list(crossing.columns.values()))
    stem, label = crossing.stems[0], crossing.labels[0]
    choices = {f"{quoted(label)} and the like": {"layout": "grid"}}
    if len(crossing.stems) == 1:
        # A form's one grid may list items, or else aspects on which to group the respondents.
        sentences = any(len(each.split()) > 3 for each in crossing.labels)
        if sentences or criteria_share(crossing.labels) > 0 or options.id:
            return False
        bracketed = headers[crossing.columns[stem, label]].endswith("]")
        if not (form and rated and bracketed) or _item_column(draft, own)[1]:
            return False
    elif crossing.by_experts(form) or (form and crossing.stems_are_criteria() is not None):
        return True
    elif not form and (not rated or options.id is not None or options.use or draft.upper != NONE):
        return False
    else:
        choices[f"{quoted(stem)} and the like"] = {"layout": "grid", "id": stem}
        if len(names := list(filter(is_name_header, headers))) == 1:
            rows = f"The rows, with experts such as {quoted(label)}"
            choices[rows] = {"layout": "grid", "id": names[0]}
    if not options.like:
        draft.ask("its headers cross two lists. Which are the items?", choices | _BY_ROWS)
    return True


def _read_experts_across(draft: Draft, crossing: Crossing, others: Sequence[int]) -> None:
    """Each row is an item, with a column for each criterion and expert."""
    for (criterion, expert), at in crossing.columns.items():
        draft.give(COLUMNS, at, criterion=criterion, expert=expert)
    names = draft.named(draft.options.id) or [at for at in [draft.side] if at != NONE]
    draft.give(COLUMNS, names, "items")
    stems = "|".join(re.escape(fold(stem)) for stem in crossing.stems)
    merged = f"({stems}) {words('total', 'statistic')}|{words('total', 'statistic')} ({stems})"
    headers = draft.headers
    for at in others:
        if header_matches(merged, headers[at]) or not headers[at]:
            draft.give(COLUMNS, at, "derived")
        else:
            draft.give(COLUMNS, at, criterion=headers[at])
    draft.notes.append(
        "Read a column for each expert and criterion. "
        "To keep each as a criterion, pass --layout rows."
    )


def _read_items_across(draft: Draft, crossing: Crossing, others: Sequence[int]) -> None:
    """Each row is an expert, with a column for each criterion and item."""
    if (item := draft.options.id) is None:
        turned = crossing.stems_are_criteria() is False
    else:
        turned = fold(str(item)) in map(fold, crossing.stems)
    crossing = crossing.swapped() if turned else crossing
    names = dict(zip(crossing.labels, without_shared_words(crossing.labels), strict=True))
    for (criterion, label), at in crossing.columns.items():
        draft.give(COLUMNS, at, criterion=criterion, item=names[label])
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
    item, sure = _item_column(draft, own)
    if item is None:
        return False
    question = draft.headers[item]
    if not sure:
        if not draft.options.like:
            choices = {f"The answers to {quoted(question)}": {"id": question}} | _BY_ROWS
            draft.ask(
                "the items could be the responses, or what they rate. Which are they?", choices
            )
        return False
    draft.give(ROWS, draft.top, "criteria")
    draft.give(COLUMNS, item, "items")
    _name_experts(draft, [at for at in range(len(draft.headers)) if at != item], item)
    draft.notes.append(
        f"Read each row as one expert's response, on the item in {quoted(question)}. "
        "To group the responses, pass --layout rows."
    )
    return True


def _item_column(draft: Draft, own: set[int]) -> tuple[int | None, bool]:
    """The column that may say what each response rates, and whether it surely does."""
    options, valued, every = draft.options, draft.valued, range(len(draft.headers))
    text, given = draft.cells.text[draft.body(ROWS)], draft.named(options.id)
    person = _respondent(draft, every)
    unused = own.union(*map(draft.named, (options.ignore, options.category, options.truth)))
    columns = given or [at for at in every if at not in unused]
    repeating = [at for at in columns if 1 < len(set(text[:, at])) < len(text)]
    labels = [at for at in repeating if not valued[at] and at != person]
    # A log of orders has a timestamp and a supplier too, but amounts where a form has marks.
    answers = [_hold_marks(draft, [at]) for at in every if valued[at] and at not in own]
    if not labels or len(given) > 1 or 2 * sum(answers) <= len(answers):
        return None, False
    if (stated := labels[0] if given else draft.headed(_ASKS_FOR_ITEM, labels)) is not None:
        return stated, True
    # If each person answered several times, the items are in the column that differs among all
    # the answers of one person.
    if person is not None and 3 * len(set(text[:, person])) <= 2 * len(text):
        for at in labels:
            if len(set(map(tuple, text[:, [person, at]]))) == len(text):
                return at, True
    return draft.headed(_MENTIONS_ITEM, labels), False


def _respondent(draft: Draft, among: Sequence[int]) -> int | None:
    """The column that says who answered: by name if it can, and else by address."""
    if given := draft.named(draft.options.expert):
        return given[0]
    text, headers = draft.cells.text[draft.body(ROWS)], draft.headers
    # SurveyMonkey's "Respondent ID" is a long number, which would make a poor name.
    filled = [at for at in among if all(text[:, at]) and fold(headers[at]) != "respondent id"]
    found = [
        *(at for at in filled if is_expert_header(headers[at])),
        *(at for at in filled if header_matches(f"((your|full) )?name|{_RESPONDENT}", headers[at])),
        *(at for at in filled if all("@" in cell for cell in text[:, at])),
    ]
    return found[0] if found else None


def _name_experts(draft: Draft, among: Sequence[int], *item: int) -> None:
    """Name the experts by the column that says who answered, or else number them.

    If a few people answered twice about one `item`, their last answers count, and that is a doubt.
    If many did, the names are not of single people, so the experts are numbered.
    """
    person, rows = _respondent(draft, among), draft.body(ROWS)
    if person is not None and draft.cells.whole:
        keys = [tuple(map(fold, row)) for row in draft.cells.text[np.ix_(rows, [person, *item])]]
        latest = set(dict(zip(keys, rows, strict=True)).values())
        earlier = [at for at in rows if at not in latest]
        kept = any((ROWS, at) in draft.stated for at in earlier)
        if 3 * len(earlier) <= len(rows) and not kept:
            if earlier:
                row = draft.cells.position(ROWS, earlier[0])
                question = f"the respondent of {row} answered again. What should count?"
                meanings = {"Only each one's last answer": "ignored", "Every answer": "values"}
                draft.ask_role(ROWS, earlier, question, meanings, stops=False)
            draft.give(ROWS, earlier, "ignored")
            draft.give(COLUMNS, person, "experts")
            return
    draft.block["expert"] = f"Expert {ANY}"


def _read_joined_experts(draft: Draft) -> bool:
    """In an export of several experts, one column lists them all, as in "Sales | Tech"."""
    headers, columns = draft.headers, draft.cells.text[draft.body(ROWS)].T

    def lists_names(at: int) -> bool:
        lists = [cell.split(_SEPARATOR) for cell in columns[at]]
        distinct = max(map(len, lists)) > 1 and all(len(set(x)) == len(x) for x in lists)
        return distinct and (is_expert_header(headers[at]) or len(set(columns[at])) == 1)

    def fitness(at: int) -> tuple[bool, bool, bool]:
        named = header_matches(f"name|{_RESPONDENT}", headers[at])
        return is_expert_header(headers[at]), "@" not in columns[at][0], named

    if found := list(filter(lists_names, range(len(headers)))):
        draft.give(ROWS, draft.top, "criteria")
        draft.give(COLUMNS, max(found, key=fitness), "experts")
        draft.block["separator"] = _SEPARATOR
    return bool(found)


def _hold_marks(draft: Draft, columns: Sequence[int]) -> bool:
    numbers = draft.numbers(ROWS, columns)[draft.body(ROWS)]
    return bool(draft.valued[list(columns)].all()) and are_marks(numbers)
