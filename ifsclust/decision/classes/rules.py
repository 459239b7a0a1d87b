"""Classes as rules that are tried in order.

Each cell gets a bit mask, in which bit k is set if the cell meets rule k's conditions on its
column. The AND of an item's masks holds the rules that the item meets, and the lowest of those bits
gives its class.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple, Self

import attrs
import numpy as np
import polars as pl
from numpy.typing import NDArray

from ifsclust.clustering.engine.rows import NO_GROUP
from ifsclust.criteria.conditions.condition import Column, Condition, Subject
from ifsclust.criteria.conditions.parsing import (
    SIGN,
    TypedCondition,
    absent_words,
    column_of,
    quoting,
    split_conditions,
)
from ifsclust.errors import InputError
from ifsclust.ranking.requirements import Points
from ifsclust.reading.options import as_entries
from ifsclust.table import DecisionTable
from ifsclust.text.labels import fold
from ifsclust.values import Floats, Ints

Definitions = str | Iterable[str] | Mapping[str, str | Iterable[str] | None]
Columns = dict[Subject, Column]
Masks = NDArray[np.uint64]

MOST_RULES = 64
# A result has a column named after each class, so a class cannot share a name with these columns.
_TAKEN = {"item", "group", "rank", "score", "far", "outside", "could be", "group label", "excluded"}


class Rule(NamedTuple):
    """A class's name, and the conditions that must all hold. With none, every item meets it."""

    name: str
    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return ", ".join(map(str, self.conditions)) or "the rest"


def typed_rules(
    classes: Definitions, table: DecisionTable
) -> list[tuple[str, dict[str, TypedCondition]]]:
    """Each class's name and its conditions by their text, from "NAME: CONDITIONS" or a mapping."""
    if isinstance(classes, Mapping):
        pairs = [(str(name), ",".join(map(str, as_entries(own)))) for name, own in classes.items()]
    else:
        pairs = [str(text).partition(":")[::2] for text in as_entries(classes)]
    if not 0 < len(pairs) <= MOST_RULES:
        raise InputError(f'Give 1 to {MOST_RULES} classes, as in --class "A: spend>=1000".')
    found, spellings = [], dict[str, str]()
    for name, text in pairs:
        if not name.strip() or (re.search(SIGN, name) and not text.strip()):
            raise InputError(f'--class {name!r}: Begin with a name, as in "A: spend>=1000".')
        if fold(name) in _TAKEN:
            raise InputError(f"A result has a column {fold(name)!r}. Give the class another name.")
        conditions = {}
        for part in filter(None, split_conditions(text)):
            with quoting("--class", part):
                conditions[part] = TypedCondition.parse(part, table)
        found.append((spellings.setdefault(fold(name), name.strip()), conditions))
    return found


def columns_of(subjects: Iterable[Subject], table: DecisionTable, points: Points | None) -> Columns:
    return {
        subject: points.column(subject, table.columns)
        if points and subject.points
        else column_of(subject, table)
        for subject in dict.fromkeys(subjects)
    }


@attrs.frozen(slots=False)
class Rules:
    """Rules with their thresholds as numbers. Several rules may lead to one class.

    Attributes:
        rules: In the order in which they are tried.
        points: The scales and weights behind a score, if a rule asks for one.
    """

    rules: tuple[Rule, ...]
    points: Points | None = None

    @classmethod
    def settled(
        cls,
        typed: Sequence[tuple[str, dict[str, TypedCondition]]],
        table: DecisionTable,
        columns: Columns,
        points: Points | None,
    ) -> Self:
        """The rules with each median and top share worked out on this table."""

        def settle(text: str, each: TypedCondition) -> Condition:
            with quoting("--class", text):
                condition = each.settled(columns[each.subject], table)
                # A word that no item has is allowed, since a class may be empty. It is refused only
                # if it looks like a typing mistake, in which case the advice is a question.
                for word, advice in absent_words(condition, columns[each.subject]).items():
                    if advice.endswith("?"):
                        raise InputError(f"No item has {word!r} there. {advice}")
            return condition

        rules = (Rule(name, tuple(map(settle, own, own.values()))) for name, own in typed)
        return cls(tuple(rules), points)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rule.name for rule in self.rules))

    @cached_property
    def conditions(self) -> dict[Subject, list[tuple[int, Condition]]]:
        """Each subject's conditions, with the indices of their rules."""
        found: dict[Subject, list[tuple[int, Condition]]] = {}
        for place, rule in enumerate(self.rules):
            for condition in rule.conditions:
                found.setdefault(condition.subject, []).append((place, condition))
        return found

    def described(self, name: str) -> str:
        return "; or ".join(str(rule) for rule in self.rules if rule.name == name)

    def masks(self, subject: Subject, column: Column, upward: float | None = None) -> Masks:
        """(n,) each cell's mask. `upward` is as for `Condition.holds`."""
        failed = np.zeros(len(column.cells), np.uint64)
        for place, condition in self.conditions[subject]:
            failed |= ~condition.holds(column, upward) * np.uint64(1 << place)
        return ~failed

    def first(self, masks: Iterable[Masks]) -> Ints:
        """(n,) each item's class, given its masks on all subjects; -1 if it meets no rule."""
        joined = reduce(np.bitwise_and, masks)
        classes = np.full(MOST_RULES + 1, NO_GROUP)
        classes[: len(self.rules)] = [self.names.index(rule.name) for rule in self.rules]
        # The count of trailing zeros is the index of the lowest set bit, or 64 if none is set.
        return np.asarray(classes[np.bitwise_count(~joined & (joined - np.uint64(1)))])

    def labels_with(
        self, table: DecisionTable, columns: Columns, rows: Ints, cells: Sequence[Floats]
    ) -> Ints:
        """The classes that the items in these rows would have with other cells."""
        by_name = dict(zip((criterion.name for criterion in table.criteria), cells, strict=True))

        def changed(subject: Subject, column: Column) -> Column:
            if self.points and subject.points:
                return self.points.column(subject, cells)
            given = not subject.as_text and subject.name in by_name
            return column.with_cells(by_name[subject.name] if given else column.cells[rows])

        return self.first(self.masks(s, changed(s, column)) for s, column in columns.items())

    def every_mask(self, subject: Subject, column: Column) -> Masks:
        """Every mask that a known value can have, found by trying values around each threshold."""
        values = [value for _, each in self.conditions[subject] for value in each.values]
        if subject.as_text:
            # For "contains", texts that hold two of the words, or all of them, are tried too.
            joined = [f"{one}~{other}" for one in values for other in ["", *values]]
            probes: Any = pl.Series(["", *values, *joined, "~".join(values)])
        else:
            cells = np.array(values, float)
            step = 1e-6 * np.where(cells == 0, 1e-6, np.abs(cells)) * column.kind.signs
            probes = np.concatenate([cells - step, cells, cells + step])
        return np.unique(self.masks(subject, column.with_cells(probes)))

    def reachable(self, choices: Iterable[Masks]) -> set[int]:
        """The classes that can result when each subject takes any one of its masks."""
        joined = reduce(lambda a, b: np.unique(np.bitwise_and.outer(a, b)), choices)
        return set(self.first([joined]).tolist())

    def check(self, columns: Columns) -> None:
        """Refuse a class that no item could ever take."""
        if not columns:
            raise InputError('Give a class a condition, as in --class "A: spend>=1000".')
        choices = []
        for subject, column in columns.items():
            # A blank fails every rule that has a condition on its subject.
            named = sum({1 << place for place, _ in self.conditions[subject]})
            blank = ~np.array([named], np.uint64)
            choices.append(np.append(self.every_mask(subject, column), blank))
        for k in sorted(set(range(len(self.names))) - self.reachable(choices)):
            raise InputError(
                f"No item can ever be {self.names[k]} ({self.described(self.names[k])}): its "
                "conditions contradict each other, or earlier classes take all that meet them. "
                "Classes are tried in order, so put the strictest first."
            )

    def to_dicts(self) -> list[dict[str, Any]]:
        return [
            {"name": rule.name, "conditions": [each.to_dict() for each in rule.conditions]}
            for rule in self.rules
        ]

    @classmethod
    def from_dicts(cls, saved: list[dict[str, Any]], points: Points | None) -> Self:
        rules = (Rule(r["name"], tuple(map(Condition.from_dict, r["conditions"]))) for r in saved)
        return cls(tuple(rules), points)
