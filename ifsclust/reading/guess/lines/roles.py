"""The roles of a block's lines, once it is known which way its items run.

A line along the items is an item, unless it gives weights or directions or is derived. A line
across them is a criterion, unless it heads a category or is derived.
"""

import re

import numpy as np

from ifsclust.errors import listed
from ifsclust.labels import fold, split_names
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import BLANK, NUMBER, TEXT
from ifsclust.reading.guess.lines import arithmetic
from ifsclust.reading.guess.lines.arithmetic import DOUBTFUL, SURE, are_marks, evidence, is_whole
from ifsclust.reading.guess.lines.draft import NONE, Answers, Draft
from ifsclust.reading.guess.lines.working import MOST_BY_HAND, Working
from ifsclust.reading.guess.words import (
    CATEGORY_WEIGHTS,
    MAXIMA,
    NO_ITEM,
    SIGNS,
    SUMMARY,
    TOTAL,
    WEIGHTS,
    direction_of,
    header_matches,
    states_weights,
    words,
)
from ifsclust.reading.sheet import quoted

_MAYBE_WEIGHTS = rf"{words('maybe weights')}(?: ?\(.*\))? ?:?"
_NAMES_A_PART = rf"(.*\W)?{words('weighted')}(\W.*)?"


def find_lines(draft: Draft, working: Working) -> None:
    """Give a role to every line that holds neither an item nor a criterion."""
    _unnamed_rows_below(draft)
    _traits(draft, working)
    _derived_criteria(draft, working)
    _weights_by_shape(draft, working)
    _derived_items(draft, working)
    _other_lines(draft)
    _check_totals(draft, working)


def _unnamed_rows_below(draft: Draft) -> None:
    """Below a gap, rows that have lost their labels are most often the steps of a calculation."""
    if draft.side == NONE or draft.top == NONE or not draft.cells.whole:
        return
    rows = np.array(draft.body(ROWS))
    rows = rows[(draft.cells.kind[rows] >= NUMBER).sum(axis=1) > 1]
    named = draft.cells.text[rows, draft.side] != ""
    for at in np.flatnonzero(draft.cells.after_gap(ROWS)[rows]):
        if at > 1 and named[:at].all() and (~named[at:]).sum() > max(named[at:].sum(), 1):
            first = int(rows[at])
            if (ROWS, first) not in draft.stated:
                choices = {
                    "No, the table ends above it": draft.as_role(ROWS, first, "end"),
                    "Yes, it goes on": draft.as_role(ROWS, first, "values"),
                }
                question = f"does the table go on from {draft.describe(ROWS, first)}?"
                draft.ask(question, choices, (ROWS, first))
                draft.give(ROWS, range(first, draft.cells.shape[ROWS]), "end")
            return


def _criteria(draft: Draft, working: Working) -> list[int]:
    """The lines across the items that hold values so far."""
    axis = 1 - draft.items
    held = draft.along(axis, draft.cells.kind)[:, draft.body(draft.items)] >= NUMBER
    lines = [at for at in draft.body(axis) if held[at].any()]
    if axis == COLUMNS:
        lines = [at for at in lines if at > draft.side or at in working.lines[axis]]
    return lines or draft.body(axis)


def _traits(draft: Draft, working: Working) -> None:
    """Lines whose labels state their role, and the weights that the sheet's own working uses."""
    axis, weighing = draft.items, working.weighing[draft.items]
    labels, across = draft.labels(axis), _criteria(draft, working)
    text = draft.along(axis, draft.cells.text)[:, across]
    lines = [
        at for at in draft.free(axis) if at not in ((draft.top, draft.upper), (draft.side,))[axis]
    ]
    if weighing is not None:
        draft.give(axis, weighing.weights, "weights")
        draft.give(axis, [each.line for each in weighing.points], "derived")
    has_experts = axis == ROWS and draft.headed(words("expert") + ".*") is not None
    ends = lines if has_experts or len(lines) <= MOST_BY_HAND else [*lines[:5], *lines[-5:]]
    for at in ends:
        label = labels[at]
        if has_experts:
            label = next((x for x in draft.cells.text[at, :2] if header_matches(WEIGHTS, x)), label)
        above = axis == ROWS and at < draft.top
        if not (text[at] != "").any():
            continue
        if direction_of(label, text[at], strict=not above):
            draft.give(axis, at, "directions")
        elif header_matches(CATEGORY_WEIGHTS, label):
            draft.give(axis, at, "category weights")
        elif header_matches(MAXIMA, label):
            draft.give(axis, at, "maxima")
        elif axis == COLUMNS and header_matches(words("category"), label):
            draft.give(axis, at, "categories")
        elif states_weights(label) or (
            label == "W" and all(x[-1:].isdigit() for x in (labels[j] for j in lines if j != at))
        ):
            # A label that comes again among the items is a kind of item.
            if (
                not above
                and not has_experts
                and axis == ROWS
                and labels.count(label)
                > 1 + any(header_matches(WEIGHTS, x) for x in labels[: max(draft.top, 0)])
            ):
                continue
            sparse = 2 * (text[at] != "").sum() <= len(across) and len(across) > 3
            taken = draft.having(axis, "weights") and not has_experts
            role = "derived" if taken else "weights"
            later = any(header_matches(WEIGHTS, labels[j]) for j in ends if j > at)
            draft.give(axis, at, "category weights" if sparse and later and not taken else role)


def _weights_by_shape(draft: Draft, working: Working) -> None:
    """A first or last line of shares may be the weights, whatever its label."""
    axis, across = draft.items, _criteria(draft, working)
    numbers, labels = draft.numbers(axis, across), draft.labels(axis)
    lines = [at for at in working.lines[axis] if at not in draft.lines[axis]]
    lines = [at for at in lines if np.isfinite(numbers[at]).sum() > 1]
    if weights := draft.having(axis, "weights"):
        own = numbers[weights[0]]
        again = (
            at
            for at in lines[:3] + lines[-3:]
            if is_whole(numbers[at])
            and not (labels[at] and axis == ROWS and at > draft.top and (numbers[at] > 1).any())
        )
        draft.give(
            axis,
            [
                at
                for at in again
                if np.allclose(
                    numbers[at] / np.nansum(numbers[at]),
                    own / np.nansum(own),
                    atol=0.006,
                    equal_nan=True,
                )
            ],
            "derived",
        )
        return
    if draft.having(axis, "order") or len(lines) < 2 or len(across) < 2:
        return
    items = [at for at in lines if axis == COLUMNS or at > draft.top]
    for at in dict.fromkeys([*(at for at in lines if at not in items), *items[:1], *items[-1:]]):
        own, others = numbers[at], numbers[[j for j in items if j != at]]
        known = own[np.isfinite(own)]
        shares = is_whole(own) and 2 * sum(map(is_whole, others[:20])) < min(len(others), 20)
        worded = header_matches(_MAYBE_WEIGHTS, labels[at])
        if worded and sorted(known) == list(range(1, len(known) + 1)):
            draft.give(axis, at, "order")
            choices = {
                "An order, with 1 for the most important": draft.as_role(axis, at, "order"),
                "Weights, so that the highest number counts most": draft.as_role(
                    axis, at, "weights"
                ),
            }
            draft.ask(f"what does {draft.describe(axis, at)} give?", choices, (axis, at), False)
            return
        # Beside marks, fractions or large numbers that make up a whole are no item's.
        fractions = np.fmin.reduce(others, None, initial=np.inf) >= 1 > known.max()
        unlike = fractions or (are_marks(others) and not are_marks(own))
        unnamed = not labels[at] and draft.side != NONE and sum(not labels[j] for j in items) < 2
        if shares and (
            worded
            or labels[at] == "W"
            or unnamed
            or at not in items
            or (unlike and (len(across) > 2 or axis == COLUMNS) and draft.side != NONE)
        ):
            draft.give(axis, at, "weights")
            _weights_by_shape(draft, working)
            return
        turned = axis == COLUMNS and at == items[0] and len(items) > 2
        if (
            (turned and (shares or unlike))
            or (shares and unlike and draft.side != NONE and len(items) > 2)
            or (worded and (turned or axis == ROWS))
            or (at not in items and len(known) == len(across) and (known >= 0).all())
            or (fractions and draft.side != NONE and len(items) > 3 and len(across) > 2)
        ):
            choices = {
                "The criteria's weights": draft.as_role(axis, at, "weights"),
                "An item like the others": draft.as_role(axis, at, "item"),
                "Something to leave out": draft.as_role(axis, at, "ignored"),
            }
            if at not in items:
                del choices["An item like the others"]
            draft.ask(f"what is {draft.describe(axis, at)}?", choices, (axis, at))
            draft.give(axis, at, "weights")
            return


def _derived_criteria(draft: Draft, working: Working) -> None:
    """Totals, subtotals and ranks, and the headings of categories."""
    axis, weighing = 1 - draft.items, working.weighing[draft.items]
    lines, labels = draft.body(axis), draft.labels(axis)
    items = [at for at in working.lines[draft.items] if axis == ROWS or at > draft.top]
    numbers = draft.numbers(axis, items)
    weights = draft.having(draft.items, "weights", "maxima")[:1]
    weight = draft.numbers(axis, weights)[:, 0] if weights else np.full(len(labels), np.nan)
    weighed = draft.along(axis, draft.cells.kind)[:, weights].max(axis=1, initial=0) > BLANK
    found = [each for each in working.summaries[axis] if each.how != "extreme"]
    pooled = evidence(
        numbers[lines], [lines.index(each.line) for each in found if each.line in lines]
    )
    said = {
        fold(str(x))
        for given in (draft.options.cost, draft.options.benefit)
        for x in split_names(given or (), labels)
    }
    directed = {
        at
        for at in lines
        if said & {fold(labels[at]), str(at + 1) * (axis == COLUMNS)}
        or fold(labels[at]).endswith(("(cost)", "(min)"))
    }
    directed -= set(draft.body(ROWS)[-1:] if axis == ROWS and not weights else ())
    for each in found:
        named = not labels[each.line] or header_matches(f"{TOTAL}|{SUMMARY}", labels[each.line])
        if not (named or pooled >= DOUBTFUL) or (
            not named and len(numbers[0]) > MOST_BY_HAND and len(np.unique(numbers[each.line])) < 5
        ):
            continue
        if each.how == "sum" and each.line in directed and not directed & {*each.parts}:
            # Whoever names a total as a cost means the total, and not its parts as well.
            draft.give(axis, each.line, "values")
            draft.give(axis, each.parts, "derived")
        heads = weighed[each.line] and each.line < each.parts[0] and labels[each.line]
        covers = set(each.parts) | {f.line for f in found} >= {
            at for at in _criteria(draft, working) if at < each.line
        }
        whole = each.line > each.parts[-1] and covers and (each.line == max(f.line for f in found))
        draft.give(
            axis,
            each.line,
            "category heading" if heads and axis == ROWS else "total" if whole else "derived",
        )
    if weighing is not None and weighing.totals:
        for at in draft.having(axis, "total"):
            if (axis, at) not in draft.stated:
                del draft.lines[axis][at]
                draft.give(axis, at, "total" if at == weighing.totals[-1] else "derived")
        draft.give(axis, weighing.totals[-1], "total")
        draft.give(axis, weighing.totals, "derived")
    for at in sorted(working.computed[axis]):
        # A computed line with a typed weight of its own, such as a price's points, is a criterion.
        typed_weight = weighed[at] and not draft.along(axis, draft.cells.formula)[at, weights[0]]
        if not typed_weight:
            draft.give(axis, at, "derived")
        elif at + 1 in lines and np.isclose(np.nancumsum(weight[at + 1 :]), weight[at])[1:].any():
            draft.give(axis, at, "category heading" if axis == ROWS else "derived")
    for at in lines[1:] if axis == ROWS else ():
        if header_matches(f"{TOTAL}|{words('place')}", labels[at]) and not 0 < weight[
            at
        ] < np.fmax.reduce(weight):
            draft.give(axis, at, "derived")
    for at in lines[-2:-1] if weights else ():
        if not weighed[at] and arithmetic.ranks_of(numbers[lines[-1]], numbers[at]):
            draft.give(axis, [at, lines[-1]], "derived")
    derived = [at for at in draft.having(axis, "derived") if (axis, at) not in draft.stated]
    totals = [
        at
        for at in derived
        if header_matches(TOTAL, labels[at]) and at > max(draft.body(axis), default=0)
    ]
    if totals and not draft.having(axis, "total"):
        del draft.lines[axis][totals[-1]]
        draft.give(axis, totals[-1], "total")
    for total in draft.having(axis, "total"):
        later = [at for at in draft.body(axis) if at > total and not weighed[at]]
        draft.give(
            axis,
            [
                at
                for at in later
                if axis == ROWS or arithmetic.ranks_of(numbers[at], numbers[total])
            ],
            "derived",
        )
    if axis == ROWS:
        _categories(draft, weight, weighed)


def _categories(draft: Draft, weight: np.ndarray, weighed: np.ndarray) -> None:
    """Where criteria run down the side: rows without marks head them, and rows of working follow."""
    labels, items = (
        draft.labels(ROWS),
        [at for at in draft.body(COLUMNS) if at > draft.side] or draft.body(COLUMNS),
    )
    valued = [at for at in items if draft.valued[at]] or items
    scored = np.asarray((draft.cells.kind[:, valued] > BLANK).any(axis=1))
    rows = draft.body(ROWS)
    if weighed.any() and not is_whole(weight[rows]):
        # Categories that have their own marks show by their weights, which count everything twice.
        starts, at = [], 0
        while (
            at < len(rows)
            and (
                ends := np.flatnonzero(
                    np.isclose(np.nancumsum(weight[rows[at + 1 :]]), weight[rows[at]])
                )
            ).size
        ):
            starts.append(rows[at])
            at += int(ends[-1]) + 2
        if at >= len(rows) > 2 * len(starts) > 2 and is_whole(weight[starts]):
            draft.give(ROWS, starts, "category heading")
    rows = draft.body(ROWS)
    last = max((at for at in rows if scored[at]), default=NONE)
    for at in rows:
        if not scored[at]:
            heads = labels[at] and at < last and (scored[at + 1] or not weighed[at])
            alone = weighed[at] and scored[rows[0]] and is_whole(weight[rows])
            draft.give(ROWS, at, "category heading" if heads and not alone else "ignored")
    rows = draft.body(ROWS)
    signed = np.asarray(
        np.isin(draft.cells.text[:, valued], [x for x in SIGNS if x != "0"]).any(axis=1)
    )
    for own in weighed, signed if 2 * signed[rows].sum() > 2 else weighed:
        if len(kept := [at for at in rows if own[at]]) > 1 and 4 * len(kept) > 3 * rows.index(
            kept[-1]
        ):
            numeric = np.asarray((draft.cells.kind[:, valued] == NUMBER).any(axis=1))
            below = [at for at in rows if at > kept[-1] and numeric[at] and not weighed[at]]
            tallies = (
                own is signed
                and np.nanmax(np.abs(draft.cells.value[np.ix_(below, valued)]), initial=0) > 0
            )
            if tallies or (own is weighed and not draft.having(COLUMNS, "category weights")):
                draft.give(ROWS, below, "derived")
    unnamed = [at for at in draft.body(ROWS) if not labels[at]]
    draft.give(
        ROWS, [at for at in unnamed if not weighed[at] and 2 * len(unnamed) <= len(rows)], "ignored"
    )


def _derived_items(draft: Draft, working: Working) -> None:
    """Sums, means and extremes over the items. A label that says so is no proof, so it only asks."""
    axis, labels = draft.items, draft.labels(draft.items)
    draft.give(axis, working.computed[axis], "derived")
    if draft.options.like and draft.cells.grid.headers is not None:
        return  # A frame that is read as known criteria may be one part of a table.
    lines, across = draft.body(axis), _criteria(draft, working)
    numbers = draft.numbers(axis, [at for at in across if at in working.lines[1 - axis]])
    found = arithmetic.summaries(numbers, lines) if draft.cells.whole and numbers.size else []
    few = len(lines) <= MOST_BY_HAND
    pooled = evidence(numbers[lines], [lines.index(each.line) for each in found]) if few else 0
    unnamed = sum(not labels[at] for at in lines)
    suspects = {}
    for each in found:
        named = header_matches(
            rf"(.*\W)?({SUMMARY}|{words('all')})(\W.*)?|.*{words('unspaced total')}.*",
            labels[each.line],
        )
        named = named and labels.count(labels[each.line]) == sum(
            labels[f.line] == labels[each.line] for f in found
        )
        if not named and each.how == "mean" and len(each.parts) < 3 and each.line != lines[-1]:
            continue  # One item may well lie halfway between two others.
        own = (
            evidence(numbers[lines], [lines.index(each.line)])
            if few or each.line > lines[-4]
            else 0
        )
        if (
            named
            or (not labels[each.line] and unnamed <= len(found))
            or (max(own, pooled) >= SURE and (len(found) > 1 or each.line in (lines[0], lines[-1])))
        ):
            draft.give(axis, each.line, "derived")
        elif max(own, pooled) >= DOUBTFUL - (len(each.parts) > 2):
            suspects[each.line] = f"holds the {each.how}s of other lines"
    if not draft.cells.whole and numbers.size:
        # The last row of a long table is its total if it outweighs all the rows that were looked at.
        if (numbers[lines[-1]] >= np.nansum(np.abs(numbers[lines[:-1]]), axis=0)).mean() > 0.6:
            draft.give(axis, lines[-1], "derived")
    lines = draft.body(axis)
    foot = min(
        (
            at
            for at in draft.having(axis, "derived")
            if axis == ROWS and lines and at > lines[0] and at not in working.computed[axis]
        ),
        default=len(labels),
    )
    for at in lines:
        blank = not (draft.along(axis, draft.cells.kind)[at, across] > BLANK).any()
        if not labels[at]:
            continue
        if header_matches(SUMMARY, labels[at]) or (
            axis == COLUMNS and header_matches(f"{NO_ITEM}|{_NAMES_A_PART}", labels[at])
        ):
            others = numbers[
                [j for j in lines if j < at and not header_matches(SUMMARY, labels[j])] or [at]
            ]
            extreme = (numbers[at] == np.fmin.reduce(others)) | (
                numbers[at] == np.fmax.reduce(others)
            )
            if (
                blank
                or at > foot
                or (len(others) > 2 and extreme.size > 1 and extreme.all())
                or header_matches(_NAMES_A_PART, labels[at])
            ):
                draft.give(axis, at, "derived")
            elif axis == COLUMNS or at in (lines[0], *lines[-8:]) or not draft.cells.whole:
                suspects.setdefault(at, "is named like a line of working")
        elif (
            re.fullmatch(r"[A-Za-z] ?[-+*−⁺⁻]", labels[at])
            and at in lines[-2:]
            and labels[lines[0]][-1:].isdigit()
        ):
            suspects.setdefault(at, "is named like an ideal solution")
    if (
        axis == ROWS
        and (experts := draft.headed(f"{words('expert')}s?")) is not None
        and (draft.cells.kind[lines, experts] == TEXT).any()
    ):
        merged = (at for at in lines if header_matches(SUMMARY, draft.cells.text[at, experts]))
        suspects |= dict.fromkeys(merged, "may sum up the experts")
    suspects = {at: why for at, why in sorted(suspects.items()) if at not in draft.lines[axis]}
    if suspects and len(suspects) < len(lines):
        first, why = next(iter(suspects.items()))
        names = listed([quoted(labels[at]) for at in suspects if labels[at]]) or "It"
        one = len(suspects) == 1
        choices = {
            f"{names} {'is' if one else 'are'} worked out from the items": draft.as_role(
                axis, suspects, "derived"
            ),
            f"{names} {'is an item' if one else 'are items'} like the others": draft.as_role(
                axis, suspects, "item"
            ),
        }
        if header_matches(NO_ITEM, labels[first]):
            choices = dict(reversed(choices.items()))
        draft.ask(f"{draft.describe(axis, first)} {why}. What is it?", choices, (axis, first))


def _other_lines(draft: Draft) -> None:
    """Lines along the items that hold no values: titles, units, remarks and footnotes."""
    axis, labels = draft.items, draft.labels(draft.items)
    across = draft.body(1 - axis)
    kind = draft.along(axis, draft.cells.kind)[:, across]
    lines = draft.body(axis)
    values = kind[lines] >= NUMBER
    valued = values.any(axis=0) & (
        2 * values.sum(axis=0) >= np.minimum((kind[lines] > BLANK).sum(axis=0), len(lines))
    )
    if axis == COLUMNS:
        signs = np.isin(draft.cells.text[np.ix_(across, lines)], ["+", "++"]).any()
        right = any(at > draft.side for at in lines)
        for at in lines:
            rated = 3 * (kind[at] >= NUMBER).sum() >= values.any(axis=0).sum() or not values.any()
            filled = (kind[at] > BLANK).any()
            datum = (
                signs
                and labels[at]
                and (kind[at] > BLANK).sum() < 2
                and at < lines[-1]
                and at > draft.side
            )
            if right and at < draft.side:
                groups = [x for x in draft.cells.text[across, at] if x]
                heads = filled and not (kind[at] >= NUMBER).any() and len(set(groups)) < len(across)
                draft.give(
                    axis,
                    at,
                    "categories" if heads and not draft.having(axis, "categories") else "ignored",
                )
            elif not (datum or (rated and filled)) or header_matches(
                rf"(.* )?{words('remarks', 'unit', 'description')}", labels[at]
            ):
                draft.give(axis, at, "ignored")
        draft.give(
            ROWS, [at for at in draft.free(ROWS) if at < draft.top and at != draft.upper], "ignored"
        )
        return
    inner = max(
        (
            at
            for at in draft.having(ROWS, "labels")
            if any(draft.top < j < at for j in draft.having(ROWS, "weights"))
        ),
        default=draft.top,
    )
    draft.give(
        ROWS,
        [at for at in draft.free(ROWS) if at < inner and at not in (draft.top, draft.upper)],
        "ignored",
    )
    gaps, lines = draft.cells.after_gap(ROWS), draft.body(ROWS)
    if not valued.any() or not lines:
        return
    scored = (kind[:, valued] >= NUMBER).any(axis=1)
    last, remarks = max((at for at in lines if scored[at]), default=NONE), False
    for at in [at for at in lines if not scored[at]]:
        words_over = int((kind[at, valued] == TEXT).sum())
        unlabelled = draft.side != NONE and not draft.cells.text[at, draft.side]
        if (
            at == lines[0]
            and (unlabelled or header_matches(words("unit"), labels[at]))
            and draft.top != NONE
        ):
            draft.give(ROWS, at, "labels")
        elif at > last:
            sentence = (
                re.search(r"[:：]|^\W|(\S+ ){4}", labels[at])
                and (draft.cells.kind[at] > BLANK).sum() <= 2
            )
            remarks = remarks or bool(
                gaps[at]
                or sentence
                or (unlabelled and not (draft.cells.kind[at, : draft.side + 1] > 0).any())
            )
            if remarks:
                draft.give(ROWS, at, "ignored")
        if at not in draft.lines[ROWS] and words_over > 1 and 2 * words_over > valued.sum():
            choices = {
                "It is no item": draft.as_role(ROWS, at, "ignored"),
                "The table ends above it": draft.as_role(ROWS, at, "end"),
            }
            draft.ask(
                f"{draft.describe(ROWS, at)} has words where the items have values. What is it?",
                choices,
                (ROWS, at),
            )
            draft.give(ROWS, at, "ignored")


def _check_totals(draft: Draft, working: Working) -> None:
    """The sheet's own totals confirm the reading, or else put it in doubt."""
    axis, weighing = 1 - draft.items, working.weighing[draft.items]
    criteria, items = draft.body(axis), draft.body(draft.items)
    labels, totals = draft.labels(axis), draft.having(axis, "total")
    numbers = draft.numbers(axis, items)[[at for at in criteria if at in working.lines[axis]]]
    if not totals or not numbers.size:
        return
    total, name = totals[-1], labels[totals[-1]] or "Total"
    weights = draft.having(draft.items, "weights")
    weighed = weighing is not None and total in weighing.totals
    summed = not weights and any(each.line == total for each in working.summaries[axis])
    marks = bool(np.nanmax(np.abs(numbers), initial=0) <= 100)
    if axis == ROWS and (summed or weighed) and _are_price_lines(draft, working, numbers):
        _add_up(draft, working, total, name)
        return
    if weighed or summed:
        how = "weights reproduce" if weighed else "criteria add up to"
        draft.notes.append(f"The {how} the sheet's own totals in {draft.describe(axis, total)}.")
        if (
            marks
            and np.isnan(numbers).any()
            and (axis == ROWS or len(items) <= MOST_BY_HAND)
            and not np.isnan(draft.numbers(axis, items)[total]).all()
        ):
            draft.fields["blank"] = 0.0
            draft.notes.append("A blank counts as 0, as it does in those totals.")
    known = np.isfinite(draft.numbers(axis, working.lines[draft.items])[total]).any()
    if (
        known
        and not ((weighed or summed) and marks)
        and not (summed and axis == COLUMNS)
        and not draft.options.use
    ):
        choices: Answers = {
            "The criteria, as they were read": draft.as_role(axis, total, "derived"),
            f"The sheet's own {quoted(name)} alone": {"use": name},
        }
        question = f"{draft.describe(axis, total)} gives totals that this reading may not. Which should count?"
        draft.ask(question, choices, (axis, total), stops=False)


def _are_price_lines(draft: Draft, working: Working, numbers: np.ndarray) -> bool:
    """Marks stay within 100. Larger amounts that are added up are parts of one sum."""
    weights = draft.numbers(COLUMNS, draft.body(ROWS))[draft.having(COLUMNS, "weights")]
    return (
        bool(np.nanmax(numbers) > 100)
        and not any(map(is_whole, weights))
        and not draft.having(COLUMNS, "maxima")
    )


def _add_up(draft: Draft, working: Working, total: int, name: str) -> None:
    """Lines that add up to a price are one criterion. With quantities, the products add up."""
    options = draft.options
    said = [
        fold(str(x))
        for given in (options.cost, options.benefit)
        for x in split_names(given or (), [name])
    ]
    if not {fold(name), "all"} & {*said} and (ROWS, total) not in draft.stated:
        choices: Answers = {
            f"By {quoted(name)}, where less is better": {"cost": name},
            f"By {quoted(name)}, where more is better": {"benefit": name},
            "By each row as a criterion of its own": draft.as_role(ROWS, total, "derived"),
        }
        draft.ask(
            f"the rows add up to {quoted(name)}. How should the items be compared?",
            choices,
            (ROWS, total),
        )
    draft.sum_name = name
    del draft.lines[ROWS][total]
    draft.give(ROWS, total, "derived")
    if (weighing := working.weighing[COLUMNS]) and weighing.points:
        for at in weighing.weights, *(each.line for each in weighing.points):
            del draft.lines[COLUMNS][at]
        draft.give(
            COLUMNS, [weighing.weights, *(each.parts[0] for each in weighing.points)], "ignored"
        )
