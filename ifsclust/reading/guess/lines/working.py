"""The working in a block: which lines its author computed, and which weights they used."""

from typing import NamedTuple, Self

import attrs
import numpy as np

from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import NUMBER, references
from ifsclust.reading.guess.lines import arithmetic
from ifsclust.reading.guess.lines.arithmetic import DOUBTFUL, SURE, Derivation, are_shares, evidence
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import header_matches, states_weights, words
from ifsclust.values import Bools, Floats

# Nobody lays out more lines than these by hand, with weights and points for each.
MOST_BY_HAND = 60


class Weighing(NamedTuple):
    """A line of weights, and what the sheet's author worked out with it.

    Attributes:
        weights: The index of the line.
        points: The parallel lines that hold one item's marks times the weights.
        crossing_points: The crossing lines that hold one criterion's marks times its weight.
        totals: The crossing lines that hold each item's weighted sum.
        evidence: How much those prove, on the scale of `arithmetic.evidence`.
    """

    weights: int
    points: list[Derivation]
    crossing_points: list[int]
    totals: list[int]
    evidence: int


@attrs.frozen
class Working:
    """What formulas and arithmetic show. Each attribute has an entry for ROWS and for COLUMNS.

    Attributes:
        lines: The lines that hold numbers or formulas.
        computed: Those whose formulas work on the block's own cells.
        summaries: Those that are sums, means or extremes of others.
        weighing: The line by which the others are weighed, if the sheet shows one.
    """

    lines: tuple[list[int], list[int]]
    computed: tuple[set[int], set[int]]
    summaries: tuple[list[Derivation], list[Derivation]]
    weighing: tuple[Weighing | None, Weighing | None] = (None, None)

    @classmethod
    def of(cls, draft: Draft) -> Self:
        roles = tuple(frozenset(lines.items()) for lines in draft.lines)
        key = "working", draft.top, draft.upper, draft.side, roles, frozenset(draft.stated)
        return draft.cells.cached(key, lambda: cls._found_in(draft))

    @classmethod
    def _found_in(cls, draft: Draft) -> Self:
        cells = draft.cells
        numeric = np.isfinite(cells.value) | (cells.formula != "")
        numeric[[at for at in (draft.top, draft.upper) if at != NONE]] = False
        numeric[draft.having(ROWS, "ignored", "labels", "end")] = False
        numeric[:, draft.having(COLUMNS, "ignored", "labels", "end")] = False
        numeric[:, [at for at in [draft.side, *_counters(draft)] if at != NONE]] = False
        rows, columns = (np.flatnonzero(numeric.any(axis=axis)).tolist() for axis in (1, 0))
        body = [at for at in rows if at > draft.top]
        summaries = list[Derivation](), list[Derivation]()
        if rows:
            summaries[COLUMNS].extend(arithmetic.summaries(draft.numbers(COLUMNS, body), columns))
        if rows and cells.whole:
            numbers = draft.numbers(ROWS, columns)
            summaries[ROWS].extend(arithmetic.summaries(numbers, body))
            # A row that the user left out with --role is still part of the sheet's own total.
            left_out = [at for at in draft.having(ROWS, "ignored") if (ROWS, at) in draft.stated]
            if left_out and not summaries[ROWS]:
                sums = arithmetic.summaries(numbers, sorted([*body, *left_out]))
                summaries[ROWS].extend(each for each in sums if each.line in body)
        found = cls((rows, columns), _computed(draft, numeric), summaries)
        weighing = found._weighing(draft, ROWS), found._weighing(draft, COLUMNS)
        return attrs.evolve(found, weighing=weighing)

    def criteria(self, draft: Draft) -> list[int]:
        """The lines across the items that hold values, and have no other role so far."""
        axis = 1 - draft.items
        held = draft.along(axis, draft.cells.kind)[:, draft.body(draft.items)] >= NUMBER
        lines = [at for at in draft.body(axis) if held[at].any()]
        if axis == COLUMNS:
            lines = [at for at in lines if at > draft.side or at in self.lines[axis]]
        return lines or draft.body(axis)

    def _weighing(self, draft: Draft, axis: int) -> Weighing | None:
        """The line of this axis that best explains the others as weighted points or totals.

        It tries the line that --role states, or else the one that formulas multiply by, or else
        the first and last few.
        """
        lines, most = self.lines[axis], 2 * MOST_BY_HAND
        if len(lines) < 2 or not 1 < len(self.lines[1 - axis]) <= most:
            return None
        if axis == COLUMNS and len(lines) > most:
            return None
        stated, used = draft.having(axis, "weights"), self._most_used(draft, axis)
        ends = [at for at in sorted({*lines[:4], *lines[-3:]}) if at not in draft.lines[axis]]
        means = {each.line for each in self.summaries[axis] if each.how != "sum"}
        # Values above the last row of labels are weights or their working, and no item's.
        start = max([draft.top, *draft.having(ROWS, "labels")]) if axis == ROWS else NONE
        items = [at for at in lines if at > start and at not in means][: 2 * most]
        numbers, labels = draft.numbers(axis, self.lines[1 - axis]), draft.labels(axis)
        if max(len(lines), len(self.lines[1 - axis])) > MOST_BY_HAND / 2:
            # The search is slow, so a larger table is spared it unless a line looks like weights.
            ends = [at for at in ends if states_weights(labels[at]) or are_shares(numbers[at])]
        found = []
        for line in stated or used or ends:
            weighing = self._weighed_by(numbers, axis, line, [at for at in items if at != line])
            named = states_weights(labels[line]) and (weighing.totals or weighing.points)
            if are_shares(numbers[line]) and (weighing.totals or weighing.points):
                # Adding up to 100% is as much evidence as one unusual cell.
                weighing = weighing._replace(evidence=weighing.evidence + 3)
            if used or (weighing.totals and header_matches(words("quantity"), labels[line])):
                found.append(weighing._replace(evidence=weighing.evidence + SURE))
            elif stated or named or weighing.evidence >= DOUBTFUL:
                found.append(weighing)
        return max(found, key=lambda weighing: weighing.evidence, default=None)

    def _weighed_by(self, numbers: Floats, axis: int, line: int, others: list[int]) -> Weighing:
        """What follows from taking this line as the weights of the others."""
        across, numbers = self.lines[1 - axis], numbers.copy()
        weights = numbers[line] = self._weights_in(numbers, axis, line)
        points = arithmetic.products(numbers, line, others)
        # One product, as of a quantity and a price, is common in a table of measurements.
        if len(points) < 2 or 4 * len(points) < len(others):
            points = []
        strength = evidence(numbers[others][:, weights > 0], [others.index(x.line) for x in points])
        marks = [each.parts[0] for each in points]
        for own, each in zip(marks, points, strict=True):
            # An item's total may stand in its line of points, and not in its line of marks.
            moved = ~(weights > 0) & ~np.isnan(numbers[each.line])
            numbers[own, moved] = numbers[each.line, moved]
        marks = marks or [at for at in others if at not in self.computed[axis]]
        crossing = arithmetic.crossing_products(numbers[marks], weights)
        weights[crossing] = numbers[line, crossing] = np.nan
        totals = list(arithmetic.weighted_total(numbers, line, marks)) if len(marks) > 1 else []
        # A line that has a weight is a criterion, unless its numbers are unlike the marks.
        totals = [
            at
            for at in totals
            if not weights[at] > 0 or evidence(numbers[marks].T, [at]) >= DOUBTFUL - 1
        ]
        if (
            totals
            and (of_totals := max(evidence(numbers[marks].T, [at]) for at in totals)) > strength
        ):
            strength = of_totals + 1
        strength = max(strength, evidence(numbers[marks].T, crossing))
        # If an item's marks are all equal, a plain total looks like a total weighted by that item.
        plain = {each.line for each in self.summaries[1 - axis]} >= {across[at] for at in totals}
        alike = np.nanmax(weights, initial=0) == np.nanmin(weights, initial=np.inf) >= 1
        if plain and alike and not points:
            strength = 0
        crossing, totals = ([across[at] for at in sorted(each)] for each in (crossing, totals))
        return Weighing(line, points, crossing, totals, strength)

    def _weights_in(self, numbers: Floats, axis: int, line: int) -> Floats:
        """A line's numbers as weights. Its subtotals and its total become NaN."""
        across = self.lines[1 - axis]
        sums = [
            each.line
            for each in self.summaries[1 - axis]
            if evidence(numbers.T, [across.index(each.line)]) >= DOUBTFUL - 1
        ]
        weights = np.where(
            np.isin(across, [*sums, *self.computed[1 - axis]]), np.nan, numbers[line]
        )
        if len(weights) > 2 and are_shares(weights[:-1]) and are_shares(weights / 2):
            weights[-1] = np.nan
        return weights

    def _most_used(self, draft: Draft, axis: int) -> list[int]:
        """The line that formulas multiply by far more often than any other, as a list of 0 or 1.

        Formulas use each mark once, but each weight once for every item.
        """
        if not draft.cells.uses.any():
            return []
        across = [at for at in self.lines[1 - axis] if at not in self.computed[1 - axis]]
        uses = draft.along(axis, draft.cells.uses)[:, across]
        typed = draft.along(axis, draft.cells.kind)[:, across] >= NUMBER
        usual = {
            at: np.median(uses[at, typed[at]]) for at in self.lines[axis] if typed[at].sum() > 1
        }
        best = max(usual, key=usual.__getitem__, default=NONE)
        others = [count for at, count in usual.items() if at != best]
        return [best] if usual and usual[best] >= max(2, 1.5 * max(others, default=0)) else []


def _counters(draft: Draft) -> list[int]:
    """The columns to the left of the labels that number the rows, as 1.1 and 1.2 do too."""
    found = []
    for at, values in enumerate(draft.numbers(COLUMNS, draft.body(ROWS))[: max(draft.side, 1)]):
        known = values[np.isfinite(values)]
        steps = np.diff(known)
        rising = len(steps) > 0 and (steps > 0).all() and (1 <= known[0] < 2 or known[1] == 1)
        if rising or (len(steps) > 2 and (steps == 1).all()):
            found.append(at)
    return found


def _computed(draft: Draft, numeric: Bools) -> tuple[set[int], set[int]]:
    """The rows and the columns that are mostly formulas on this block's own cells.

    A link to another table, or a formula such as =1/3, counts as a typed value.
    """
    cells, found = draft.cells, (set[int](), set[int]())
    inside = np.zeros(cells.shape, dtype=bool)
    for row, column in np.argwhere(cells.formula != ""):
        sources = references(cells.formula[row, column], cells.grid.title)
        inside[row, column] = any(cells.holds(*source) for source in sources)
    left = numeric.copy()

    def formulas_in(axis: int) -> Floats:
        """How many formulas each line has, or 0 if they do not fill most of it."""
        counts = draft.along(axis, inside & left).sum(axis=1)
        return np.where(counts > 0.7 * draft.along(axis, left).sum(axis=1), counts, 0.0)

    # Each formula lies in a row and in a column, but shows only one of them to be computed. So the
    # line with the most formulas is taken first, and its cells no longer count for the others.
    while (inside & left).any():
        counts = formulas_in(ROWS), formulas_in(COLUMNS)
        axis = COLUMNS if counts[COLUMNS].max() > counts[ROWS].max() else ROWS
        if not counts[axis].any():
            break
        at = int(counts[axis].argmax())
        found[axis].add(at)
        draft.along(axis, left)[at] = False
    return found
