"""Lines across the items that are worked out from the criteria: totals, subtotals and ranks."""

import re
from itertools import pairwise

import numpy as np

from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.lines.arithmetic import DOUBTFUL, SURE, evidence, ranks_of
from ifsclust.reading.guess.lines.draft import Draft
from ifsclust.reading.guess.lines.working import MOST_BY_HAND, Working
from ifsclust.reading.guess.words import SUMMARY, TOTAL, header_matches, words
from ifsclust.text.labels import fold
from ifsclust.values import Floats


def find_derived_criteria(draft: Draft, working: Working) -> None:
    """Mark the lines that are derived from the criteria.

    The final one gets the role "total" instead, since `check_totals` tests the reading against it.
    """
    axis, weighing = 1 - draft.items, working.weighing[draft.items]
    items = [at for at in working.lines[draft.items] if axis == ROWS or at > draft.top]
    lines, numbers = draft.body(axis), draft.numbers(axis, items)
    _find_sums(draft, working, numbers)
    if weighing is not None and weighing.totals:
        for at in draft.having(axis, "total"):
            draft.change(axis, at, "total" if at == weighing.totals[-1] else "derived")
        draft.give(axis, weighing.totals[-1], "total")
        draft.give(axis, weighing.totals, "derived")
    _find_computed(draft, working, lines)
    labels, (weights, weighed) = draft.labels(axis), draft.weights()
    named_once = [at for at in lines[1:] if weighed.any() and labels.count(labels[at]) == 1]
    for at in lines[1:] if axis == ROWS else named_once:
        # A criterion such as "Total cost" has a weight of its own, less than their sum.
        has_share = 0 < weights[at] < np.fmax.reduce(weights) if axis == ROWS else weighed[at]
        if header_matches(f"{TOTAL}|{words('place')}", labels[at]) and not has_share:
            draft.give(axis, at, "derived")
    if weighed.any() and len(lines) > 2:
        score, place = lines[-2:]
        if not weighed[score] and ranks_of(numbers[place], numbers[score]):
            draft.give(axis, [score, place], "derived")
    if not draft.having(axis, "total"):
        _choose_total(draft, working, numbers)
    # A last criterion that is headed "Total" may add up the others by weights that no cell shows.
    for at in draft.body(axis)[2:][-1:] if axis == COLUMNS and not weighed.any() else ():
        is_named = header_matches(words("total"), labels[at])
        if is_named and draft.valued[at] and at not in _directed(draft):
            question = f"{draft.describe(axis, at)} is named like a total. What is it?"
            meanings = {"Worked out from the criteria": "derived", "A criterion": "criterion"}
            draft.ask_role(axis, at, question, meanings, stops=False)
    for total in draft.having(axis, "total"):
        for at in draft.body(axis):
            follows = axis == ROWS or ranks_of(numbers[at], numbers[total])
            if at > total and not weighed[at] and follows:
                draft.give(axis, at, "derived")


def _choose_total(draft: Draft, working: Working, numbers: Floats) -> None:
    """Choose the total among the derived lines that follow the criteria.

    It is the last that is labelled as a total, or else that the next line ranks, or else a sum.
    """
    axis = 1 - draft.items
    labels, formulas = draft.labels(axis), draft.along(axis, draft.cells.formula)
    last = max(working.criteria(draft), default=0)
    later = [at for at in draft.having(axis, "derived") if at > last]
    named = [at for at in later if header_matches(TOTAL, labels[at])]
    ranked = [at for at, place in pairwise(later) if ranks_of(numbers[place], numbers[at])]
    sums = {each.line for each in working.summaries[axis] if each.how == "sum"}
    # A formula such as =0.3*D3+0.7*C3 adds up too, by weights that no cell shows.
    added = [at for at in later[-1:] if at in sums or re.search(r"\+|SUM", "".join(formulas[at]))]
    if found := named or ranked or added:
        draft.change(axis, found[-1], "total")


def _find_sums(draft: Draft, working: Working, numbers: Floats) -> None:
    """Lines whose numbers are the sums or the means of others."""
    axis = 1 - draft.items
    lines, labels, (weights, weighed) = draft.body(axis), draft.labels(axis), draft.weights()
    found = [each for each in working.summaries[axis] if each.how != "extreme"]
    sums = {each.line for each in found}
    strength = evidence(numbers[lines], [lines.index(at) for at in sums if at in lines])
    directed, weighing = _directed(draft), working.weighing[draft.items]
    settled = {*draft.lines[axis], *working.computed[axis], *(weighing.totals if weighing else ())}
    for line, how, parts in found:
        named = not labels[line] or header_matches(f"{TOTAL}|{SUMMARY}", labels[line])
        # In a long table, a column with a few small values may count some others by chance.
        coarse = numbers.shape[1] > MOST_BY_HAND and len(np.unique(numbers[line])) < 5
        halfway = how == "mean" and len(parts) < 3 and line != lines[-1]
        if not named and (coarse or halfway or strength < DOUBTFUL):
            continue
        if any(
            line in draft.cells.sources_of(axis, at) for at in working.computed[axis] & {*parts}
        ):
            # The parts are computed from it, as a discount and a net price are from a price.
            continue
        # A true sum has no weight of its own, or else has the weight of its parts together.
        fits = not weighed[line] or np.isclose(weights[list(parts)].sum(), weights[line])
        if not (named or fits):
            continue
        if not (named or weighed.any() or line in settled) and strength < SURE:
            question = f"{draft.describe(axis, line)} holds the {how}s of other lines. What is it?"
            meanings = {"Worked out from the criteria": "derived", "A criterion": "criterion"}
            draft.ask_role(axis, line, question, meanings)
        if how == "sum" and line in directed and directed.isdisjoint(parts):
            # With --cost "Total price", the total is the criterion and its parts are left out.
            draft.give(axis, line, "values")
            draft.give(axis, parts, "derived")
        earlier = {at for at in working.criteria(draft) if at < line}
        if axis == ROWS and weighed[line] and labels[line] and line < parts[0]:
            draft.give(axis, line, "category heading")
        elif parts[-1] < line == max(sums) and earlier <= {*parts, *sums}:
            draft.give(axis, line, "total")
        else:
            draft.give(axis, line, "derived")


def _directed(draft: Draft) -> set[int]:
    """The lines across the items that an option or their own label calls a cost or a benefit."""
    axis = 1 - draft.items
    lines, labels = draft.body(axis), draft.labels(axis)
    said = draft.directed_among(labels)
    if axis == ROWS and not draft.weights()[1][lines[-1:]].any():
        lines = lines[:-1]  # A last row that adds up a price list is left to `check_totals`.
    return {
        at
        for at in lines
        if fold(labels[at]) in said
        or fold(labels[at]).endswith(("(cost)", "(min)"))
        or (axis == COLUMNS and str(at + 1) in said)
    }


def _find_computed(draft: Draft, working: Working, lines: list[int]) -> None:
    """Mark the lines of formulas as derived. One with a typed weight of its own is a criterion."""
    axis, (weights, weighed) = 1 - draft.items, draft.weights()
    formulas = draft.along(axis, draft.cells.formula)
    weighing = draft.having(draft.items, "weights", "maxima")[:1]
    for at in sorted(working.computed[axis]):
        sources = [line for line in draft.cells.sources_of(axis, at) if line in lines]
        if not weighed[at] or formulas[at, weighing[0]]:
            draft.give(axis, at, "derived")
        elif np.isclose(np.nansum(weights[sources]), weights[at]):
            # Its weight is that of the criteria which it sums up.
            heads = axis == ROWS and at + 1 in sources
            draft.give(axis, at, "category heading" if heads else "derived")
        else:
            # It replaces its unweighted inputs, as a three-year cost replaces the yearly fees.
            draft.give(axis, [line for line in sources if not weighed[line]], "ignored")
