"""The lines that describe the criteria: their weights, directions, maxima and categories."""

import re
from collections.abc import Sequence

import numpy as np

from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.lines.arithmetic import SURE, are_marks, are_shares
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.working import MOST_BY_HAND, Working
from ifsclust.reading.guess.words import (
    CATEGORY_WEIGHTS,
    MAXIMA,
    WEIGHTS,
    direction_of,
    header_matches,
    states_weights,
    words,
)
from ifsclust.values import Floats

_WEIGHTS_OR_ITEM = {"The criteria's weights": "weights", "An item like the others": "item"}
_MAYBE_WEIGHTS = rf"{words('maybe weights')}(?: ?\(.*\))? ?:?"


def find_stated_traits(draft: Draft, working: Working) -> None:
    """Find the weights that the sheet's working uses, and the lines whose labels state a role."""
    axis = draft.items
    header = (draft.top, draft.upper) if axis == ROWS else (draft.side,)
    lines = [at for at in draft.free(axis) if at not in header]
    if (weighing := working.weighing[axis]) is not None:
        line = weighing.weights
        if not (
            weighing.evidence >= SURE
            or line in draft.lines[axis]
            or states_weights(draft.labels(axis)[line])
        ):
            question = (
                f"other lines may be worked out from {draft.describe(axis, line)}. What is it?"
            )
            draft.ask_role(axis, line, question, _WEIGHTS_OR_ITEM)
        draft.give(axis, line, "weights")
        draft.give(axis, [each.line for each in weighing.points], "derived")
        draft.give(1 - axis, weighing.crossing_points, "derived")
    labels = draft.labels(axis)
    cells = draft.along(axis, draft.cells.text)[:, working.criteria(draft)]
    # Each expert may have a row of weights, anywhere in the table.
    has_experts = axis == ROWS and draft.headed(words("expert") + ".*") is not None
    if not has_experts and len(lines) > MOST_BY_HAND:
        lines = [*lines[:5], *lines[-5:]]
    for at in lines:
        label, filled = labels[at], np.count_nonzero(cells[at] != "")
        if has_experts:
            label = next((x for x in draft.cells.text[at, :2] if header_matches(WEIGHTS, x)), label)
        if not filled and not np.isfinite(draft.along(axis, draft.cells.value)[at]).any():
            continue
        if direction_of(label, cells[at], strict=axis == COLUMNS or at > draft.top):
            draft.give(axis, at, "directions")
        elif header_matches(CATEGORY_WEIGHTS, label):
            draft.give(axis, at, "category weights")
        elif header_matches(MAXIMA, label):
            draft.give(axis, at, "maxima")
        elif axis == COLUMNS and header_matches(words("category"), label):
            draft.give(axis, at, "categories")
        elif not _names_weights(label, [labels[other] for other in lines if other != at]):
            continue
        elif has_experts:
            draft.give(axis, at, "weights")
        elif axis == ROWS and at > draft.top and labels[draft.top + 1 :].count(label) > 1:
            continue  # Several rows have this label, so it names a kind of item.
        elif draft.having(axis, "weights"):
            draft.give(axis, at, "derived")
        else:
            # Of two lines of weights, a sparse first one has a weight for each category.
            sparse = 2 * filled <= cells.shape[1] and cells.shape[1] > 3
            again = any(header_matches(WEIGHTS, labels[other]) for other in lines if other > at)
            draft.give(axis, at, "category weights" if sparse and again else "weights")


def find_weights_within_categories(draft: Draft) -> None:
    """Find two columns of weights: one for the categories, and one that is 100% within each."""
    rows, outer = draft.body(ROWS), draft.having(COLUMNS, "weights")
    inner = [at for at in draft.body(COLUMNS) if at > draft.side and draft.valued[at]][:1]
    if not (outer and inner) or draft.having(COLUMNS, "category weights"):
        return
    rows = [at for at in rows if np.isfinite(draft.cells.value[at, inner[0]])]
    shares, parts = draft.numbers(COLUMNS, rows)[[outer[0], inner[0]]]
    groups = np.split(parts, np.flatnonzero(np.isfinite(shares))[1:])
    sums = {round(float(group.sum()), 2) for group in groups}
    if 1 < len(groups) < len(rows) and sums in ({1}, {100}):
        draft.change(COLUMNS, outer[0], "category weights")
        draft.give(COLUMNS, inner, "weights")


def _names_weights(label: str, others: Sequence[str]) -> bool:
    """A plain W is an item beside V and X, but the weights beside A1 and A2."""
    return states_weights(label) or (label == "W" and all(x[-1:].isdigit() for x in others))


def find_weights_by_shape(draft: Draft, working: Working) -> None:
    """Look for weights in the first and last lines, by their numbers and whatever their labels."""
    axis = draft.items
    numbers = draft.numbers(axis, working.criteria(draft))
    lines = [
        at
        for at in working.lines[axis]
        if at not in draft.lines[axis] and np.isfinite(numbers[at]).sum() > 1
    ]
    if not draft.having(axis, "weights", "order") and len(lines) > 1:
        items = [at for at in lines if axis == COLUMNS or at > draft.top]
        above = [at for at in lines if at not in items]
        # Among the labels A1, A2 and A3, each names an item, whatever its numbers add up to.
        stems = [re.fullmatch(r"(\D+)\d+", draft.labels(axis)[at]) for at in items[:3] + items[-3:]]
        numbered = len(items) > 2 and all(stems) and len({x[1] for x in stems if x}) == 1
        for at in dict.fromkeys(above if numbered else [*above, *items[:1], *items[-1:]]):
            if _give_if_weights(draft, at, numbers, items):
                break
    for weights in draft.having(axis, "weights")[:1]:
        _pass_over_rescaled_weights(draft, weights, numbers, [*lines[:MOST_BY_HAND], *lines[-3:]])


def _give_if_weights(draft: Draft, at: int, numbers: Floats, items: Sequence[int]) -> bool:
    """Take a line as the weights if it is plainly no item, and ask if it may be either.

    Return whether the line was given a role.
    """
    axis, labels = draft.items, draft.labels(draft.items)
    own, others = numbers[at], numbers[[other for other in items if other != at]]
    known, worded = own[np.isfinite(own)], header_matches(_MAYBE_WEIGHTS, labels[at])
    if worded and sorted(known) == list(range(1, len(known) + 1)):
        meanings = {
            "An order, with 1 for the most important": "order",
            "Weights, so that the highest number counts most": "weights",
        }
        draft.ask_role(axis, at, f"what does {draft.describe(axis, at)} give?", meanings, False)
        draft.give(axis, at, "order")
        return True
    named, above = draft.side != NONE, at not in items
    shares = are_shares(own) and 2 * sum(map(are_shares, others[:20])) < min(len(others), 20)
    fractions = np.fmin.reduce(others, None, initial=np.inf) >= 1 > known.max()
    unlike = fractions or (are_marks(others) and not are_marks(own))
    unnamed = named and not labels[at] and sum(not labels[other] for other in items) < 2
    stands_out = unlike and named and (len(own) > 2 or axis == COLUMNS)
    if shares and (worded or labels[at] == "W" or unnamed or above or stands_out):
        draft.give(axis, at, "weights")
        return True
    first_column = axis == COLUMNS and at == items[0] and len(items) > 2
    # If the items' names in the header's upper row start only after this column, it is no item.
    outside = (
        axis == COLUMNS
        and draft.upper != NONE
        and not draft.cells.text[draft.upper, : at + 1][draft.side + 1 :].any()
    )
    outside = outside and len(set(labels)) < len(labels)
    by_hand = named and 2 < len(items) <= MOST_BY_HAND / 2
    totalled = np.isfinite(draft.numbers(axis, draft.having(1 - axis, "total"))).sum(axis=1)
    # A line is suspect if it alone has no total, if it is an odd first column, if its label may
    # mean weights, if it adds up to 100%, if it alone has fractions, or if it is above the header.
    suspicious = (
        (by_hand and [other for other in items if not totalled[other]] == [at])
        or (first_column and (unlike or outside))
        or worded
        or (shares and by_hand and (len(own) > 2 or unlike or axis == COLUMNS))
        or (fractions and named and len(items) > 3 and len(own) > 2)
        or (above and len(known) == len(own) and (known >= 0).all())
    )
    if suspicious:
        meanings = dict(_WEIGHTS_OR_ITEM)
        if not (others > own).any():
            maxima = {"The most points that each criterion can earn": "maxima"}
            # Points come near their maxima. Marks out of 5 stay far below weights such as 40.
            reached = (2 * np.fmax.reduce(others, initial=0) > own).all() and not are_marks(own)
            meanings = maxima | meanings if reached else meanings | maxima
        meanings["Something to leave out"] = "ignored"
        meanings = {
            label: role for label, role in meanings.items() if not (above and role == "item")
        }
        draft.ask_role(axis, at, f"what is {draft.describe(axis, at)}?", meanings)
        draft.give(axis, at, "weights")
    return bool(suspicious)


def _pass_over_rescaled_weights(
    draft: Draft, weights: int, numbers: Floats, lines: Sequence[int]
) -> None:
    """Mark the lines that repeat the weights, as they are or as shares of their sum."""
    axis, labels = draft.items, draft.labels(draft.items)
    for at in lines:
        like_an_item = axis == ROWS and at > draft.top and labels[at] and (numbers[at] > 1).any()
        if are_shares(numbers[at]) and not like_an_item:
            own, typed = (x / np.nansum(x) for x in numbers[[at, weights]])
            if np.allclose(own, typed, atol=0.006, equal_nan=True):
                draft.give(axis, at, "derived")
