"""A grouping or a ranking, with its items named as a reader should see them."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Self, SupportsInt

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import InputError, listed
from ifsclust.ranking.describing import describing_columns
from ifsclust.ranking.result import Ranking
from ifsclust.report.names import shortened, shortened_apart
from ifsclust.report.record import Marks
from ifsclust.table import DecisionTable
from ifsclust.text.labels import Cols
from ifsclust.values import Ints

if TYPE_CHECKING:
    from ifsclust.decision.explanation import Group
    from ifsclust.decision.grouping import Grouping

NAME_WIDTH, SENTENCE_WIDTH = 70, 1000
_MAIL = re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"\+?(?:\d[ ()-]{0,2}){6,}\d")


def are_numbers(names: pl.Series) -> bool:
    return bool(names.str.contains("^[0-9]+$").all())


@attrs.frozen(eq=False)
class Answer:
    """A table with its groups, its ranking, or both. `show` names columns to show as well."""

    table: DecisionTable
    grouping: "Grouping | None"
    ranking: Ranking | None
    show: Cols = ()

    @classmethod
    def of(cls, result: object, taker: str, show: Cols = ()) -> Self:
        """`taker` names the caller in the error for a result of any other kind."""
        if isinstance(result, Ranking):
            return cls(result.table, None, result, show)
        from ifsclust.decision.grouping import Grouping  # A ranking need not load clustering.

        if isinstance(result, Grouping):
            return cls(result.table, result, result.ranking, show)
        raise InputError(
            f"{taker} takes a Grouping or a Ranking, not {type(result).__name__}. "
            "Pass what cluster returns, or rank."
        )

    @cached_property
    def numbered(self) -> bool:
        """Whether the items have numbers for names, which a reader would take for figures."""
        return are_numbers(self.table.names)

    def name(self, row: SupportsInt) -> str:
        name = self.table.names[int(row)]
        return self.short(f"Item {name}" if self.numbered else name)

    def short(self, name: str) -> str:
        """An item's or a criterion's name, cut to fit a table but still distinct from the rest."""
        return self._long_names.get(name) or shortened(name, NAME_WIDTH)

    @cached_property
    def _long_names(self) -> dict[str, str]:
        names = self.table.names.filter(self.table.names.str.len_bytes() > NAME_WIDTH)
        # Only names that start and end alike can be cut to the same text.
        names = names.filter((names.str.head(20) + names.str.tail(10)).is_duplicated())
        every = [*names, *(criterion.name for criterion in self.table.criteria)]
        return dict(zip(every, shortened_apart(every, NAME_WIDTH), strict=True))

    def best_of(self, k: int) -> str:
        """The best ranked member of a group, or those that tie for that. Empty if it has none."""
        grouping, ranking = self.grouping, self.ranking
        assert grouping is not None
        standing = grouping.group_ranking
        if ranking is None or standing is None or (best := standing.best[k]) is None:
            return ""
        tied = np.flatnonzero((grouping.labels == k) & (ranking.ranks == ranking.ranks[best]))
        names = listed(list(map(self.name, tied[:3])), 3, len(tied))
        return f"{names} (tied)" if len(tied) > 1 else names

    @cached_property
    def described(self) -> pl.DataFrame:
        """The describing columns, such as a maker. No other unused column may be shown."""
        return describing_columns(self.table, self.show)

    @cached_property
    def marks(self) -> Marks | None:
        return Marks.of(self.table)

    def public(self, text: str, hidden: str = "(address)") -> str:
        """Text made fit to pass on, by removing folders, mail addresses and experts' phones.

        A mail address is replaced by `hidden`, unless it names an item or is in a shown column.
        """
        if (path := self.table.file) is not None:
            folder = self.table.source[: max(self.table.source.find(path.name), 0)]
            text = text.replace(folder + path.name, path.name)
        phones, mails = self._replacements
        for phone, replacement in phones.items():
            text = text.replace(phone, replacement)
        return _MAIL.sub(lambda found: mails.get(found[0], hidden), text)

    @cached_property
    def _replacements(self) -> tuple[dict[str, str], dict[str, str]]:
        """What to show in place of each expert's phone number, and of each known mail address."""
        experts = list(enumerate(self.table.panel.experts if self.table.panel else (), 1))
        phones, mails = (
            {found: f"Evaluator {k}" for k, name in experts for found in pattern.findall(name)}
            for pattern in (_PHONE, _MAIL)
        )
        texts = pl.concat([self.table.names, self.table.excluded.names, *self.described])
        shown = texts.filter(texts.str.contains("@")).str.extract_all(_MAIL.pattern).explode()
        return phones, mails | {mail: mail for mail in shown}

    def mostly(self, group: "Group") -> list[tuple[str, str, float]]:
        """The column, the value and its share, for each label that most members have."""
        return [each for each in group.mostly if each[0] in self.described]

    def hint(self, row: SupportsInt) -> str:
        """For an item named by a number, its first two describing cells, as in "HP, Notebook"."""
        texts = self.described[int(row), :2].row(0) if self.is_hinted else ()
        return ", ".join(shortened(str(text), 24) for text in texts if text)

    @property
    def is_hinted(self) -> bool:
        return self.numbered and self.described.width > 0

    @property
    def rivals(self) -> Ints:
        """The rows of the items that would win if one weight moved, or took all the weight."""
        ranking = self.named
        ranges = ranking.sensitivity or ()
        names = [name for each in ranges for name in (each.below, each.above) if name]
        tops = [np.nanargmax(ranking.values[j]) for j in ranking.value_functions]
        return np.array([*ranking.table.names.is_in(names).arg_true()[: len(names)], *tops], int)

    @cached_property
    def named(self) -> Ranking:
        """The ranking, with "Item" before any names that are only numbers."""
        assert self.ranking is not None
        if not self.numbered:
            return self.ranking
        table = attrs.evolve(self.table, names="Item " + self.table.names)
        return attrs.evolve(self.ranking, table=table)
