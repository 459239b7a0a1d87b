"""What a challenge to an award asks for: who marked what, and by which rules."""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.experts import Panel
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import counted, listed
from ifsclust.reading.options import as_entries
from ifsclust.table import DecisionTable
from ifsclust.values import Bools, Floats, Ints

_MERGED = {"mean": "mean", "ifwa": "IF arithmetic mean", "ifwg": "IF geometric mean"}


@attrs.frozen(eq=False, slots=False)
class Marks:
    """The experts' own marks, those for excluded items included.

    Attributes:
        panel: The marks as they were given, with the weights by which they were merged.
        names: The items' names, in the file's order.
        places: The indices of the criteria that the experts judged. An amount on which they all
            agree, such as a price, is left out.
    """

    panel: Panel
    names: pl.Series
    places: list[int]

    @classmethod
    def of(cls, table: DecisionTable) -> Self | None:
        if table.panel is None:
            return None
        panel = attrs.evolve(table.excluded.panel or table.panel, weights=table.panel.weights)
        places = [
            j
            for j, (criterion, cells) in enumerate(zip(table.criteria, panel.columns, strict=True))
            if not kind_of(criterion).is_amount
            or (criterion.value_scale and criterion.value_scale.rule == "marks")
            or _differ(cells, panel.item_of)
        ]
        return cls(panel, pl.Series(table.all_names()), places) if places else None

    @cached_property
    def given(self) -> Bools:
        """For each row of ratings, whether its expert counts as having marked the item.

        An expert who stood aside may still have a row that holds only a price. So a row counts only
        if it has over half as many marks as the fullest row for that item.
        """
        panel, fullest = self.panel, np.zeros(len(self.names))
        filled = np.sum([~blanks(panel.columns[j]) for j in self.places], axis=0)
        np.maximum.at(fullest, panel.item_of, filled)
        return np.asarray(2 * filled > fullest[panel.item_of])

    @cached_property
    def absences(self) -> Ints:
        """(k, 2) pairs of an item and an expert who marked most items, but not that one.

        Where each expert was given only a few items, nobody has stood aside from the rest.
        """
        items, experts = self.panel.item_of[self.given], self.panel.expert_of[self.given]
        regular = np.flatnonzero(2 * np.bincount(experts) >= len(self.names))
        absent, among = np.ones((len(self.names), len(regular)), bool), np.isin(experts, regular)
        absent[items[among], np.searchsorted(regular, experts[among])] = False
        item, expert = np.nonzero(absent)
        return np.column_stack([item, regular[expert]])

    def stood_aside(self, most: int) -> list[str]:
        return [
            f"{self.panel.experts[expert]} did not mark {self.names[item]}."
            for item, expert in self.absences[:most].tolist()
        ]

    def missed(self, items: pl.Series) -> list[str]:
        """A sentence for each of these items that some expert did not mark."""
        said = []
        for item in self.names.is_in(items.implode()).arg_true():
            if absent := [
                self.panel.experts[k] for k in self.absences[self.absences[:, 0] == item, 1]
            ]:
                name = self.names[item]
                said.append(
                    f"{listed(absent)} did not mark {name}, so only the others' marks count there."
                )
        return said

    def word(self, row: int, j: int) -> str:
        """One mark, as it was typed. Empty if it is blank."""
        criterion, cell = self.panel.criteria[j], self.panel.columns[j][row]
        if np.isnan(cell).any():
            return ""
        typed = self.panel.typed.get(criterion.name)
        return kind_of(criterion).format_cell(cell) if typed is None else str(typed[row])

    def rows(self, most_cells: int) -> list[tuple[str, str, list[str]]]:
        """The first rating rows by item: its name, the expert's, and the marks."""
        panel = self.panel
        order = np.lexsort([panel.expert_of, panel.item_of])[: most_cells // len(self.places) or 1]
        return [
            (
                self.names[int(panel.item_of[row])],
                panel.experts[panel.expert_of[row]],
                [self.word(row, j) for j in self.places],
            )
            for row in order.tolist()
        ]

    @property
    def merging(self) -> str:
        """A sentence on how the experts' marks were merged. It names no expert."""
        weights = self.panel.weights[self.panel.weights > 0]
        mean = ("weighted " if np.ptp(weights) > 1e-9 else "") + _MERGED[self.panel.merge]
        whose = " by those who count" if len(weights) < len(self.panel.weights) else ""
        return f"An item's mark is the {mean} of the marks that it was given{whose}."

    def evaluators(self, most: int) -> list[str]:
        names, weights = self.panel.experts, self.panel.weights
        named = list(names[:most])
        if np.ptp(weights) > 1e-9:
            named = [f"{name} {weight:.1%}" for name, weight in zip(named, weights, strict=False)]
        who = f"{counted(len(names), 'evaluator')}: {listed(named, most, len(names))}."
        return [who, self.merging]


def _differ(cells: Floats, item_of: Ints) -> bool:
    """Whether two experts gave some item different numbers."""
    least = np.full((item_of.max() + 1, *cells.shape[1:]), np.inf)
    np.fmin.at(least, item_of, cells)
    return bool((cells > least[item_of]).any())


def requirements(table: DecisionTable) -> list[str]:
    return list(map(str, as_entries(table.options.require)))


def sums(table: DecisionTable) -> Iterator[str]:
    """A sentence for each criterion that adds up several rows or columns of the sheet."""
    for field in table.reading.criteria:
        if field.is_sum:
            each = ", each times its quantity" if field.form == "unit prices" else ""
            yield f"{field.name} is the sum of {listed(list(field.headers), 25)}{each}."
