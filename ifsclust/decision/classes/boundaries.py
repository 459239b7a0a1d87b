"""How certain each item's class is: which could be in another, and which are near a boundary."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.conditions.condition import Column, Subject
from ifsclust.criteria.sampling import sampled_rows
from ifsclust.criteria.scaling import blanks, known_cells
from ifsclust.decision.classes.rules import Columns, Masks, Rules
from ifsclust.ranking.cell_change import CellChange
from ifsclust.table import DecisionTable
from ifsclust.text.labels import named_items
from ifsclust.values import Bools, Floats, Ints

# An item is near a boundary if it is within this share of the column's interquartile range from
# it. An amount must also be within this share of the threshold itself.
_NEAR = 0.1
_EXPLAINED = 100


class OpenItem(NamedTuple):
    """An item that could be in other classes, with the reasons. None stands for no class."""

    row: int
    could_be: tuple[str | None, ...]
    reasons: tuple[str, ...]

    def __str__(self) -> str:
        classes = " or ".join(name or "in no class" for name in self.could_be)
        return f"could be {classes}: {'; '.join(self.reasons)}"


@attrs.frozen(eq=False, repr=False, slots=False)
class Classes:
    """A table's items under some rules. Trying other cells never moves a median or a top share.

    Attributes:
        rules: The classes, with their thresholds as numbers.
        table: The items.
        columns: The cells of each subject that a condition names.
        typed: The classes as they were given.
    """

    rules: Rules
    table: DecisionTable
    columns: Columns
    typed: tuple[str, ...] = ()

    @cached_property
    def labels(self) -> Ints:
        return self.rules.first(self._masks.values())

    @property
    def memberships(self) -> Floats:
        """(n, c) 1 for an item's own class and 0 for the others; NaN if it has none."""
        c = len(self.rules.names)
        return np.asarray(np.vstack([np.eye(c), np.full(c, np.nan)]).take(self.labels, axis=0))

    @property
    def warnings(self) -> tuple[str, ...]:
        left = self.labels < 0
        return (f"In no class: {named_items(self.table.names, left)}.",) if left.any() else ()

    @cached_property
    def _masks(self) -> dict[Subject, Masks]:
        return {each: self.rules.masks(each, column) for each, column in self.columns.items()}

    @cached_property
    def open_rows(self) -> Ints:
        """The items whose class depends on a blank, on hesitancy, or on which expert is right."""
        return np.flatnonzero(self._possible[0].any(axis=0))

    def open_items(self, most: int | None = None) -> list[OpenItem]:
        return list(filter(None, map(self.open_item, self.open_rows[:most].tolist())))

    def open_item(self, row: int) -> OpenItem | None:
        """The other classes that this item could be in, or None if its class is certain."""
        others, causes = self._possible
        names = [*self.rules.names, None]
        could_be = tuple(names[k] for k in np.flatnonzero(others[:, row]))
        reasons = tuple(cause for cause, rows in causes.items() if rows[row])
        return OpenItem(row, could_be, reasons) if could_be else None

    def could_be(self) -> pl.Series:
        """For each item, the other classes that it could be in, as text; null if there are none."""
        pairs = zip(self._possible[0], [*self.rules.names, "no class"], strict=True)
        names = [pl.when(pl.Series(rows)).then(pl.lit(name)) for rows, name in pairs]
        joined = pl.concat_str(names, separator=" | ", ignore_nulls=True)
        return pl.select(could_be=joined.replace("", None)).to_series()

    @cached_property
    def _possible(self) -> tuple[Bools, dict[str, Bools]]:
        """Which other classes each item could be in, and why.

        The first result is (c + 1, n), with a last row for "no class". The second gives, for each
        reason in words, the (n,) items that it applies to.
        """
        rules, count = self.rules, len(self.table)
        others = np.zeros((len(rules.names) + 1, count), bool)
        causes: dict[str, Bools] = {}
        states, anything = [], []
        for subject, column in self.columns.items():
            blank = column.cells.is_null().to_numpy() if subject.as_text else blanks(column.cells)
            own, (low, high) = self._masks[subject], self._ends(subject, column)
            unsure = "could fall on either side" if subject.points else "is too hesitant to tell"
            causes[f"{subject.name} is blank"] = blank
            causes[f"{subject.name} {unsure}"] = ((low != own) | (high != own)) & ~blank
            states += [blank, own, low, high]
            anything.append(rules.every_mask(subject, column))
        # An item's state on a subject is four numbers: whether the cell is blank, its own mask, and
        # the masks at its low and its high end. A blank could have any mask. Items with equal
        # states can reach the same classes, so each distinct state is worked out once.
        rows = np.flatnonzero(np.logical_or.reduce(list(causes.values())))
        keys = pl.DataFrame([state[rows] for state in states]).hash_rows().to_numpy()
        _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
        found = np.zeros((len(others), len(firsts)), bool)
        for at, row in enumerate(rows[firsts]):
            held = np.array([state[row] for state in states], np.uint64).reshape(-1, 4)
            choices = (every if s[0] else s[1:] for s, every in zip(held, anything, strict=True))
            found[list(rules.reachable(choices)), at] = True
        others[:, rows] = found[:, alike]
        if self.table.panel is not None:
            items, labels = self._by_each_expert()
            others[labels, items] = True
            differing = items[labels != self.labels[items]]
            causes["the experts differ"] = np.bincount(differing, minlength=count) > 0
        others[self.labels, np.arange(count)] = False
        return others, causes

    def _ends(self, subject: Subject, column: Column) -> list[Masks]:
        """The masks if all hesitancy and blanks count against the item, and if all count for it."""
        rules = self.rules
        if rules.points and subject.points:
            ends = column.cells + rules.points.shifts(subject, self.table.columns)
            return [rules.masks(subject, column.with_cells(end)) for end in ends]
        if subject.as_text or not column.kind.parts:
            return [self._masks[subject]] * 2
        return [rules.masks(subject, column, upward) for upward in (0.0, 1.0)]

    def _by_each_expert(self) -> tuple[Ints, Ints]:
        """For each expert's row of ratings, its item and the class that those ratings alone give.

        A cell that the expert skipped takes the merged rating.
        """
        table, panel = self.table, self.table.panel
        assert panel is not None
        counts = panel.weights[panel.expert_of] > 0
        items = panel.item_of[counts]
        cells = [
            np.where(np.isnan(own[counts]), merged[items], own[counts])
            for own, merged in zip(panel.columns, table.columns, strict=True)
        ]
        return items, self.rules.labels_with(table, self.columns, items, cells)

    @cached_property
    def near_rows(self) -> Ints:
        """The items that a small change in one value would move, the nearest first."""
        gaps = np.full(len(self.table), np.inf)
        for subject, crossings in self._crossings.items():
            column = self.columns[subject]
            scores, spread = column.kind.score(column.cells), _spread(self._sample(column))
            masks = self.rules.masks(subject, column.with_cells(crossings))
            for target, mask in zip(column.kind.score(crossings), masks, strict=True):
                reach = _NEAR * (min(spread, abs(target)) if column.kind.is_amount else spread)
                rows = np.flatnonzero((scores >= target - reach) & (scores <= target + reach))
                rest = [own[rows] for each, own in self._masks.items() if each != subject]
                rows = rows[
                    self.rules.first([np.full(len(rows), mask), *rest]) != self.labels[rows]
                ]
                gaps[rows] = np.minimum(gaps[rows], np.abs(scores[rows] - target) / spread)
        rows = np.flatnonzero(np.isfinite(gaps))
        return rows[np.argsort(gaps[rows], kind="stable")]

    def near_items(self, most: int = _EXPLAINED) -> list[CellChange]:
        """The least change that moves each of the items nearest to a boundary."""
        changes = (self.least_changes(row) for row in self.near_rows[:most].tolist())
        return [each[0] for each in changes if each]

    def least_changes(self, row: int) -> list[CellChange]:
        """For each criterion, the least change that leads to each other class; the least first."""
        table, found = self.table, []
        for j, steps in self._steps(row):
            kind, cell = self._samples[j].kind, table.columns[j][row]
            gaps = np.abs(kind.score(steps) - kind.score(cell))
            steps, rows = steps[np.argsort(gaps, kind="stable")], np.full(len(steps), row)
            cells = [steps if k == j else each[rows] for k, each in enumerate(table.columns)]
            labels = self.rules.labels_with(table, self.columns, rows, cells)
            sizes = np.sort(gaps) / self._spreads[j]
            for k, at in zip(*np.unique(labels, return_index=True), strict=True):
                if k != self.labels[row]:
                    name = self.rules.names[k] if k >= 0 else None
                    found.append(CellChange.of(table, row, j, steps[at], sizes[at], name))
        return sorted(found, key=lambda change: change.size)

    def _steps(self, row: int) -> Iterator[tuple[int, Floats]]:
        """Each criterion that a rule names or that earns points, with the cells to try on it."""
        points = self.rules.points
        for j, sample in enumerate(self._samples):
            cell, subject = self.table.columns[j][row], Subject(sample.criterion.name)
            steps = [self._crossings[subject]] if subject in self._crossings else []
            if points and points.weights[j] and len(sample.cells) and not np.isnan(cell).any():
                steps += _steps_away(sample, cell)
            if sum(map(len, steps)) and not np.isnan(cell).any():
                yield j, np.concatenate(steps)

    @cached_property
    def _samples(self) -> list[Column]:
        return list(map(self._sample, map(Column, self.table.criteria, self.table.columns)))

    @cached_property
    def _spreads(self) -> list[float]:
        return [_spread(each) if len(each.cells) else 1.0 for each in self._samples]

    def _sample(self, column: Column) -> Column:
        """A column's known cells, or a sample of them if the table is long."""
        return column.with_cells(known_cells(column.cells[self._sampled_rows]))

    @cached_property
    def _sampled_rows(self) -> Ints:
        return sampled_rows(len(self.table))

    @cached_property
    def _crossings(self) -> dict[Subject, Floats]:
        """For each criterion or score, the values on its thresholds and just beside them."""
        names, found = {criterion.name for criterion in self.table.criteria}, {}
        for subject, column in self.columns.items():
            if not subject.as_text and (subject.points or subject.name in names):
                sample = self._sample(column)
                thresholds = [
                    np.array(v) for _, c in self.rules.conditions[subject] for v in c.values
                ]
                if len(sample.cells):
                    found[subject] = np.concatenate(
                        [_around(threshold, sample) for threshold in np.unique(thresholds, axis=0)]
                    )
        return found

    def to_dict(self) -> dict[str, Any]:
        """What `classify --json` adds to the keys of `cluster`."""
        names = self.table.names
        return {
            "rules": self.rules.to_dicts(),
            "open": [{"item": names[each.row], **each._asdict()} for each in self.open_items()],
            "near": names.gather(self.near_rows).to_list(),
            "least_changes": [{"item": names[e.row], **e._asdict()} for e in self.near_items()],
        }


def _spread(column: Column) -> float:
    """The interquartile range, or the standard deviation where that is 0."""
    scores = column.kind.score(column.cells)
    return float(np.ptp(np.quantile(scores, [0.25, 0.75])) or scores.std() or 1.0)


def _steps_away(column: Column, cell: Floats) -> list[Floats]:
    """The steps up from this cell to the column's greatest, and those down to its least."""
    kind, scores = column.kind, column.kind.score(column.cells)
    ends = (True, scores.max()), (False, scores.min())
    return [kind.steps(cell, column.cells, up, limit) for up, limit in ends]


def _around(threshold: Floats, column: Column) -> Floats:
    """The cells on a threshold and on either side of it, with no more digits than the column."""
    cells = column.cells
    if column.criterion.kind != "number":
        words: list[Any] = [term.cell for term in column.criterion.scale]
        return np.array(
            words or [threshold, *(x for way in _steps_away(column, threshold) for x in way[:1])]
        )
    finest = max(3 - int(np.floor(np.log10(_spread(column)))), 2)
    digits = next((d for d in range(finest) if (cells.round(d) == cells).all()), finest)
    near = (threshold.round(digits) + np.arange(-1, 2) / 10.0**digits).round(digits)
    # A threshold may itself be the end of the scale, as 0 defects or 100% are.
    ends = 0 if cells.min() >= 0 else -np.inf, np.inf
    if column.criterion.unit == "%" and cells.max() <= 100:
        ends = ends[0], 100
    return np.asarray(near.clip(*ends))
