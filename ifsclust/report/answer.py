"""A grouping or a ranking as the page and the workbook tell it."""

from functools import cached_property
from typing import Self, SupportsInt

import attrs
import numpy as np
import polars as pl

from ifsclust.decision.cluster import NO_CLEAR_GROUPS
from ifsclust.decision.explanation import Group
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import InputError, counted, listed
from ifsclust.labels import Cols
from ifsclust.ranking.result import Ranking
from ifsclust.report import ranking_sentences, sentences
from ifsclust.report.describing import describing_columns
from ifsclust.report.plots.style import shortened
from ifsclust.table import DecisionTable
from ifsclust.values import Ints

NAME_WIDTH, SENTENCE_WIDTH = 70, 1000
_DISPUTES = 5


@attrs.frozen(eq=False)
class Answer:
    """A table with its groups, its ranking, or both. `show` names columns to show as well."""

    table: DecisionTable
    grouping: Grouping | None
    ranking: Ranking | None
    show: Cols = ()

    @classmethod
    def of(cls, result: object, taker: str, show: Cols = ()) -> Self:
        if isinstance(result, Grouping):
            return cls(result.table, result, result.ranking, show)
        if isinstance(result, Ranking):
            return cls(result.table, None, result, show)
        raise InputError(
            f"{taker} takes a Grouping or a Ranking, not {type(result).__name__}. "
            "Pass what cluster returns, or rank."
        )

    @cached_property
    def numbered(self) -> bool:
        """Whether the items have numbers for names, which a reader would take for figures."""
        return bool(self.table.names.str.contains("^[0-9]+$").all())

    def name(self, row: SupportsInt) -> str:
        return "Item " * self.numbered + shortened(self.table.names[int(row)], NAME_WIDTH)

    @cached_property
    def described(self) -> pl.DataFrame:
        """The unused columns that a reader may see. Renderers take such text only from here."""
        return describing_columns(self.table, self.show)

    def mostly(self, group: Group) -> list[tuple[str, str, float]]:
        """The column, the value and its share, for each label that most members have."""
        return [each for each in group.mostly if each[0] in self.described]

    def hint(self, row: SupportsInt) -> str:
        """What the first text columns say of an item that has only a number."""
        texts = self.described[int(row), :2].row(0) if self.is_hinted else ()
        return ", ".join(shortened(str(text), 24) for text in texts if text)

    @property
    def is_hinted(self) -> bool:
        return self.numbered and self.described.width > 0

    @property
    def headline(self) -> str:
        """The winner, or else the groups."""
        if self.ranking is None:
            assert self.grouping is not None
            return sentences.headline(self.grouping).partition(". ")[0]
        first = np.flatnonzero(self.ranking.ranks == 1)
        if len(first) > 1:
            return f"{listed(list(map(self.name, first[:3])), 3, len(first))} share first place"
        hint = self.hint(first[0])
        return self.name(first[0]) + f" ({hint})" * bool(hint) + " ranks first"

    @cached_property
    def findings(self) -> dict[str, str]:
        """What follows the headline, by label."""
        found = {}
        if (ranking := self.ranking) is not None:
            found["Why"] = ranking_sentences.why_first(ranking)
            if np.count_nonzero(ranking.ranks == 1) == 1:
                named = self.named
                safety = [ranking_sentences.safety(named), *ranking_sentences.wins(named)]
                found["How safe"] = " ".join(safety)
        if (grouping := self.grouping) is not None:
            found["Groups"] = sentences.overview(grouping, counts=ranking is not None)
        if excluded := len(self.table.excluded):
            reasons = "; ".join(ranking_sentences.excluded(self.table, 2))
            found["Excluded"] = f"{counted(excluded, 'item')}. {reasons}."
        return {label: text for label, text in found.items() if text}

    @property
    def weight_limits(self) -> dict[str, str]:
        """By criterion, the weights at which another item wins."""
        ranges = self.named.sensitivity or ()
        return {each.name: ranking_sentences.limits(each) for each in ranges}

    @property
    def rivals(self) -> Ints:
        """The rows of the items that win first as one weight moves, or when it is all."""
        ranking = self.named
        ranges = ranking.sensitivity or ()
        names = [name for each in ranges for name in (each.below, each.above) if name]
        tops = [np.nanargmax(ranking.values[j]) for j in ranking.value_functions]
        return np.array([*ranking.table.names.is_in(names).arg_true()[: len(names)], *tops], int)

    @property
    def warnings(self) -> list[str]:
        found = [each.warnings for each in (self.grouping, self.ranking) if each is not None]
        said = dict.fromkeys(warning for warnings in found for warning in warnings)
        return [warning for warning in said if warning != NO_CLEAR_GROUPS]

    @property
    def disputes(self) -> list[str]:
        table, grouping = self.table, self.grouping
        cells = table.disagreements(_DISPUTES) if grouping is None else grouping.disagreements
        return [sentences.dispute(table, cell) for cell in cells[:_DISPUTES]]

    @cached_property
    def named(self) -> Ranking:
        """The ranking, with the names that `name` gives."""
        assert self.ranking is not None
        if not self.numbered:
            return self.ranking
        table = attrs.evolve(self.table, names="Item " + self.table.names)
        return attrs.evolve(self.ranking, table=table)
