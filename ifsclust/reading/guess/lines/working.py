"""The working in a block: which lines its author computed, and which weights they used."""

from typing import NamedTuple, Self

import attrs
import numpy as np

from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import NUMBER, references
from ifsclust.reading.guess.lines import arithmetic
from ifsclust.reading.guess.lines.arithmetic import DOUBTFUL, Finding, evidence
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import states_weights

# Nobody lays out more lines than these by hand, with weights and points for each.
MOST_BY_HAND = 60


class Weighing(NamedTuple):
    """A line of weights, the lines of points that it gives, and the crossing lines of totals."""

    weights: int
    points: list[Finding]
    totals: list[int]
    evidence: int


@attrs.frozen
class Working:
    """What formulas and arithmetic show, for the rows and for the columns.

    Attributes:
        lines: The lines that hold numbers or formulas.
        computed: Those whose formulas work on the block's own cells.
        summaries: Those that are sums, means or extremes of others.
        weighing: The line by which the others are weighed, if the sheet shows one.
    """

    lines: tuple[list[int], list[int]]
    computed: tuple[set[int], set[int]]
    summaries: tuple[list[Finding], list[Finding]]
    weighing: tuple[Weighing | None, Weighing | None]

    @classmethod
    def of(cls, draft: Draft) -> Self:
        cells = draft.cells
        numeric = np.isfinite(cells.value) | (cells.formula != "")
        numeric[[at for at in (draft.top, draft.upper) if at != NONE]] = False
        numeric[draft.having(ROWS, "ignored", "labels", "end")] = False
        numeric[:, draft.having(COLUMNS, "ignored", "labels", "end")] = False
        numeric[:, [at for at in [draft.side, *_counters(draft)] if at != NONE]] = False
        rows, columns = (np.flatnonzero(numeric.any(axis=1 - axis)).tolist() for axis in (0, 1))
        lines, computed = (rows, columns), _computed(draft, numeric)
        body = [at for at in rows if at > draft.top], columns
        summaries = list[Finding](), list[Finding]()
        for axis in (ROWS, COLUMNS) if rows and cells.whole else (COLUMNS,) * bool(rows):
            numbers = draft.numbers(axis, body[1 - axis])
            summaries[axis].extend(arithmetic.summaries(numbers, body[axis]))
        partial = cls(lines, computed, summaries, (None, None))
        return attrs.evolve(
            partial, weighing=(partial._weighing(draft, ROWS), partial._weighing(draft, COLUMNS))
        )

    def _weighing(self, draft: Draft, axis: int) -> Weighing | None:
        lines, across = self.lines[axis], self.lines[1 - axis]
        if len(lines) < 2 or not 1 < len(across) <= 2 * MOST_BY_HAND:
            return None
        if axis == COLUMNS and len(lines) > 2 * MOST_BY_HAND:
            return None
        stated, used = draft.having(axis, "weights"), self._most_used(draft, axis)
        sums = {finding.line for finding in self.summaries[axis] if finding.how != "sum"}
        ends = [
            at for at in dict.fromkeys([*lines[:4], *lines[-3:]]) if at not in draft.lines[axis]
        ]
        labels = draft.labels(axis)
        found, top = [], max(draft.top, _inner_header(draft))
        for line in stated or used or ends:
            others = [at for at in lines if at != line and at not in sums]
            others = [at for at in others if axis == COLUMNS or at > top]
            weighing = self._weighed_by(draft, axis, line, others[: 4 * MOST_BY_HAND])
            named = states_weights(labels[line]) and (weighing.totals or weighing.points)
            if stated or used or named or weighing.evidence >= DOUBTFUL:
                bonus = arithmetic.SURE if used else 0
                found.append(weighing._replace(evidence=weighing.evidence + bonus))
        return max(found, key=lambda weighing: weighing.evidence, default=None)

    def _weighed_by(self, draft: Draft, axis: int, line: int, others: list[int]) -> Weighing:
        across = self.lines[1 - axis]
        numbers = draft.numbers(axis, across).copy()
        # A line of sums has the sum of the weights, which weighs nothing.
        summed = {
            each.line
            for each in self.summaries[1 - axis]
            if evidence(numbers.T, [across.index(each.line)]) >= 6
        }
        weights = numbers[line].copy()
        weights[np.isin(across, [*summed, *self.computed[1 - axis]])] = np.nan
        if (
            not arithmetic.is_whole(weights)
            and np.isclose(2 * weights[-1], np.nansum(weights))
            and len(weights) > 2
        ):
            weights[-1] = np.nan if arithmetic.is_whole(weights[:-1]) else weights[-1]
        numbers[line] = weights
        points = arithmetic.products(numbers, line, others)
        marks = [at for at in others if at not in {finding.line for finding in points}]
        strength = evidence(
            numbers[others][:, weights > 0], [others.index(each.line) for each in points]
        )
        # One product, as of a quantity and a price, is common in a table of measurements.
        if len(points) < 2 or 3 * len(points) < len(marks):
            points, marks, strength = [], others, 0
        for each in points:
            own = numbers[each.line]
            numbers[each.parts[0]] = np.where(
                (weights > 0) | np.isnan(own), numbers[each.parts[0]], own
            )
        marks = [each.parts[0] for each in points] or [
            at for at in marks if at not in self.computed[axis]
        ]
        totals = list(arithmetic.weighted_total(numbers, line, marks)) if len(marks) > 1 else []
        strength += max((evidence(numbers[marks].T, [at]) + 1 for at in totals), default=0)
        # A plain total is also the weighted total by any item whose marks are all alike.
        if not points and np.nanmax(weights, initial=0) == np.nanmin(weights, initial=np.inf) >= 1:
            strength = 0
        return Weighing(line, points, sorted(across[at] for at in totals), strength)

    def _most_used(self, draft: Draft, axis: int) -> list[int]:
        """Each mark is multiplied once, but a weight once for each item."""
        if not draft.cells.uses.any():
            return []
        across = [at for at in self.lines[1 - axis] if at not in self.computed[1 - axis]]
        uses = np.where(draft.cells.kind >= NUMBER, draft.cells.uses, -1)
        uses = draft.along(axis, uses)[:, across]
        usual = {
            at: np.median(own) for at in self.lines[axis] if len(own := uses[at][uses[at] >= 0]) > 1
        }
        best = max(usual, key=usual.__getitem__, default=NONE)
        others = [count for at, count in usual.items() if at != best]
        return [best] if usual and usual[best] >= max(2, 1.5 * max(others, default=0)) else []


def _inner_header(draft: Draft) -> int:
    """The last row of labels in the block. Values above it are weights or their working."""
    return max(draft.having(ROWS, "labels"), default=NONE)


def _counters(draft: Draft) -> list[int]:
    """The columns of numbers to the left of the labels, if they count the rows."""
    values = draft.numbers(COLUMNS, draft.body(ROWS))[: max(draft.side, 1)]
    known = (line[np.isfinite(line)] for line in values)
    return [
        at
        for at, x in enumerate(known)
        if len(x) > 1 and x[0] < 2 and (np.diff(x) > 0).all() and (x[0] >= 1 or x[1] == 1)
    ]


def _computed(draft: Draft, numeric: np.ndarray) -> tuple[set[int], set[int]]:
    """Lines of formulas. A link to another table, or a formula such as =1/3, is an input."""
    cells, found = draft.cells, (set[int](), set[int]())
    inside = np.zeros(cells.shape, dtype=bool)
    for row, column in np.argwhere(cells.formula != ""):
        sources = references(cells.formula[row, column], cells.grid.title)
        inside[row, column] = any(cells.holds(*source) for source in sources)
    left = numeric.copy()
    while (inside & left).any():
        shares = [
            (inside & left).sum(axis=1 - axis) / left.sum(axis=1 - axis).clip(1) for axis in (0, 1)
        ]
        # Where a row and a column cross in one formula, the longer run of formulas owns it.
        counts = [(inside & left).sum(axis=1 - axis) * (shares[axis] > 0.7) for axis in (0, 1)]
        axis = int(counts[COLUMNS].max() > counts[ROWS].max())
        if not counts[axis].any():
            break
        found[axis].add(at := int(counts[axis].argmax()))
        draft.along(axis, left)[at] = False
    return found
