"""Lines along the items that are worked out from them: sums, means, extremes and ideal solutions.

Arithmetic can prove that a line is derived. A label such as "Total" alone only raises a doubt.
"""

import re

import numpy as np

from ifsclust.errors import listed
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import BLANK, TEXT
from ifsclust.reading.guess.lines.arithmetic import DOUBTFUL, SURE, evidence, summaries
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.working import MOST_BY_HAND, Working
from ifsclust.reading.guess.words import NO_ITEM, SUMMARY, header_matches, words
from ifsclust.reading.sheet import quoted
from ifsclust.values import Floats

_HOLDS_SUMMARY_WORD = rf"(.*\W)?({SUMMARY}|{words('all')})(\W.*)?|.*{words('unspaced total')}.*"
_WEIGHTED = rf"(.*\W)?{words('weighted')}(\W.*)?"
_IDEAL = r"[A-Za-z] ?[-+*−⁺⁻]"
# Each line that may be derived, with the reason to think so.
Suspects = dict[int, str]


def find_derived_items(draft: Draft, working: Working) -> None:
    axis = draft.items
    draft.give(axis, working.computed[axis], "derived")
    if draft.options.like and draft.cells.grid.headers is not None:
        return  # A frame that is read as known criteria may be one part of a table.
    numeric = [at for at in working.criteria(draft) if at in working.lines[1 - axis]]
    numbers, lines = draft.numbers(axis, numeric), draft.body(axis)
    suspects: Suspects = {}
    if numbers.size and draft.cells.whole:
        suspects = _by_arithmetic(draft, numbers)
    elif numbers.size and lines:
        # Only a sample of a long table is known. Its last row is a total if it is at least the
        # sum of the sampled rows in most columns.
        outweighs = numbers[lines[-1]] >= np.nansum(np.abs(numbers[lines[:-1]]), axis=0)
        draft.give(axis, lines[-1:] if outweighs.mean() > 0.6 else [], "derived")
    count = len(draft.body(axis))
    suspects = _by_label(draft, working, numbers) | suspects | _merged_experts(draft)
    suspects = _footers(draft, working) | suspects
    suspects = {at: suspects[at] for at in sorted(suspects) if at not in draft.lines[axis]}
    if 0 < len(suspects) < count:
        _ask(draft, suspects)


def _by_arithmetic(draft: Draft, numbers: Floats) -> Suspects:
    """Give their role to the lines that surely sum up others, and return the doubtful ones."""
    axis = draft.items
    lines, labels = draft.body(axis), draft.labels(axis)
    found, few = summaries(numbers, lines), len(lines) <= MOST_BY_HAND
    found_labels = [labels[each.line] for each in found]
    unnamed = sum(not labels[at] for at in lines)
    together = evidence(numbers[lines], [lines.index(each.line) for each in found]) if few else 0
    suspects = {}
    for line, how, parts in found:
        label = labels[line]
        # A label such as "Total" is evidence only if every line that has it adds up.
        named = header_matches(_HOLDS_SUMMARY_WORD, label)
        named = named and labels.count(label) == found_labels.count(label)
        # A real item may be the mean of two others, or the center of a cloud of unnamed points.
        halfway = len(parts) < 3 and line != lines[-1]
        if how == "mean" and not named and (halfway or draft.side == NONE):
            continue
        # Among many lines some add up by chance, so only the last few count there.
        alone = evidence(numbers[lines], [lines.index(line)]) if few or line > lines[-4] else 0
        strength = max(alone, together)
        in_place = 1 < len(found) < len(lines) / 2 or line in (lines[0], lines[-1])
        if named or (not label and unnamed <= len(found)) or (strength >= SURE and in_place):
            draft.give(axis, line, "derived")
        elif strength >= DOUBTFUL - (len(parts) > 2):
            suspects[line] = f"holds the {how}s of other lines"
    return suspects


def _by_label(draft: Draft, working: Working, numbers: Floats) -> Suspects:
    """The lines that are suspect for a label such as "Average", or for standing below the totals.

    A line with such a label is marked as derived at once if there is more evidence: it is empty,
    it follows a proven total, or it holds the extremes of the items.
    """
    axis = draft.items
    lines, labels = draft.body(axis), draft.labels(axis)
    filled = (draft.along(axis, draft.cells.kind)[:, working.criteria(draft)] > BLANK).any(axis=1)
    proven = set(draft.having(ROWS, "derived")) - working.computed[ROWS] if axis == ROWS else set()
    pattern = SUMMARY if axis == ROWS else f"{SUMMARY}|{NO_ITEM}|{_WEIGHTED}"
    suspects: Suspects = {}
    foot = max(draft.having(ROWS, "derived"), default=NONE) if axis == ROWS else NONE
    below = [at for at in lines if at > foot]
    if len(lines) - len(below) > 1 and len(below) <= 2 and sum(j > lines[0] for j in proven) < 2:
        suspects = dict.fromkeys(filter(filled.__getitem__, below), "stands below the totals")
    for at in lines[-1:] + lines[:1] if axis == ROWS else ():
        if header_matches(NO_ITEM, labels[at]):
            apart = "stands below a gap, and " if draft.cells.after_gap(ROWS)[at] else ""
            suspects.setdefault(at, f"{apart}is named like a total or a yardstick")
    # Columns to the left of the criteria's names are never items.
    for at in [at for at in lines if axis == ROWS or at > draft.side]:
        if labels[at] and header_matches(pattern, labels[at]):
            items = [j for j in lines if j < at and not header_matches(SUMMARY, labels[j])]
            below_a_total = any(lines[0] < total < at for total in proven)
            extreme = _is_extreme(numbers[at], numbers[items])
            if not filled[at] or below_a_total or extreme or header_matches(_WEIGHTED, labels[at]):
                draft.give(axis, at, "derived")
            elif axis == COLUMNS or at in (lines[0], *lines[-8:]) or not draft.cells.whole:
                suspects[at] = "is named like a total or a yardstick"
    # After the items A1 and A2, A+ and A- are ideal solutions. After A and B they may be items.
    if lines and labels[lines[0]][-1:].isdigit():
        ideals = (at for at in lines[-2:] if re.fullmatch(_IDEAL, labels[at]))
        suspects |= dict.fromkeys(ideals, "is named like an ideal solution")
    return suspects


def _footers(draft: Draft, working: Working) -> Suspects:
    """Mostly blank rows below the only gap among the items, such as a budget under the prices."""
    rows, after_gap = draft.body(ROWS), draft.cells.after_gap(ROWS)
    gaps = [place for place, at in enumerate(rows) if place and after_gap[at]]
    if draft.items != ROWS or len(gaps) != 1:
        return {}
    filled = (draft.cells.kind[:, working.criteria(draft)] > BLANK).sum(axis=1)
    above, below = rows[: gaps[0]], rows[gaps[0] :]
    if len(above) < 2 or 2 * filled[below].max() > np.median(filled[above]):
        return {}
    return {at: "stands below a gap, and is mostly blank" for at in below if filled[at]}


def _is_extreme(line: Floats, others: Floats) -> bool:
    """Whether each of a line's numbers is the least or the greatest of several others'."""
    if len(others) < 3 or len(line) < 2:
        return False
    return bool(((line == np.fmin.reduce(others)) | (line == np.fmax.reduce(others))).all())


def _merged_experts(draft: Draft) -> Suspects:
    """Rows that have a word such as "Average" in place of an expert's name."""
    rows, experts = draft.body(ROWS), draft.headed(f"{words('expert')}s?")
    if draft.items != ROWS or experts is None or TEXT not in draft.cells.kind[rows, experts]:
        return {}
    merged = (at for at in rows if header_matches(SUMMARY, draft.cells.text[at, experts]))
    return dict.fromkeys(merged, "may sum up the experts")


def _ask(draft: Draft, suspects: Suspects) -> None:
    axis, labels = draft.items, draft.labels(draft.items)
    first, why = next(iter(suspects.items()))
    names = listed([quoted(labels[at]) for at in suspects if labels[at]]) or "It"
    verb, noun = ("is", "an item") if len(suspects) == 1 else ("are", "items")
    meanings = [
        (f"{names} {verb} worked out from the items, or a yardstick for them", "derived"),
        (f"{names} {verb} {noun} like the others", "item"),
    ]
    if header_matches(NO_ITEM, labels[first]) and "below" not in why:
        meanings.reverse()  # A bidder may well be called Target.
    question = f"{draft.describe(axis, first)} {why}. What is it?"
    draft.ask_role(axis, list(suspects), question, dict(meanings))
