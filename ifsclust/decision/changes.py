"""A grouping beside an earlier one: the same names for the same groups, and what has changed."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import attrs
import numpy as np

from ifsclust.atomic import PathLike
from ifsclust.clustering.partition import Partition
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import KINDS, kind_of
from ifsclust.errors import InputError, listed
from ifsclust.labels import fold
from ifsclust.reading.formats.source import read_bytes, to_utf8
from ifsclust.table import DecisionTable

# What reading a file of another shape can raise.
_MALFORMED = (
    *(ValueError, LookupError, TypeError, AttributeError),
    *(AssertionError, OverflowError, RecursionError),
)


class Move(NamedTuple):
    """An item in another group than before, or in none.

    `cells` has each criterion that changed, with the cell before and now. It is empty if only the
    groups have shifted, and None if the earlier result kept no cells.
    """

    item: str
    before: str | None
    now: str | None
    cells: dict[str, tuple[str, str]] | None

    def to_dict(self) -> dict[str, Any]:
        criteria = None if self.cells is None else list(self.cells)
        return {
            "item": self.item,
            "from": self.before,
            "to": self.now,
            "criteria": criteria,
            "cells": self.cells,
        }


@attrs.frozen
class Changes:
    """The items that `moved`, are `new`, or are `gone` since an earlier result."""

    moved: tuple[Move, ...]
    new: tuple[str, ...]
    gone: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        moved = [move.to_dict() for move in self.moved]
        return {"moved": moved, "new": list(self.new), "gone": list(self.gone)}


@attrs.frozen
class Earlier:
    """What is needed of an earlier result.

    Attributes:
        items: Each item's name and row, by its folded name.
        groups: Each row's group, by name, or None.
        names: The groups' names, each with the label that the user gave it, or "".
        cells: By folded criterion, each row's cell as plain values; empty if none were kept.
    """

    items: dict[str, tuple[str, int]]
    groups: list[str | None]
    names: dict[str, str]
    cells: dict[str, list[Any]]

    @classmethod
    def of(cls, result: PathLike | Mapping[str, Any], table: DecisionTable) -> Self:
        """From a file of `cluster --json`, or `Grouping.to_dict()`, of the same criteria."""
        source = "The earlier result"
        try:
            if not isinstance(result, Mapping):
                raw, source = read_bytes(result)
                result = json.loads(to_utf8(raw, source)[0])
            assert isinstance(result, Mapping)
            names = {g["name"]: g["label"] if g.get("named") else "" for g in result["groups"]}
            groups = [None if k is None else result["groups"][k]["name"] for k in result["labels"]]
            items = _by_name(result["items"], source)
            criteria = {fold(each["name"]): each["name"] for each in result["criteria"]}
            kinds = {fold(each["name"]): each["kind"] for each in result["criteria"]}
            cells = {fold(name): list(each) for name, each in result.get("cells", {}).items()}
            assert {len(items), *map(len, cells.values())} == {len(groups)}
            assert names
            assert all(re.fullmatch("G[0-9]{1,9}", name) for name in names)
            assert not cells or cells.keys() == kinds.keys()
            for criterion in table.criteria:
                if (key := fold(criterion.name)) in kinds:
                    _check_kind(criterion, kinds[key], cells.get(key, []), source)
        except InputError:
            raise
        except _MALFORMED:
            raise InputError(
                f"{source} is not what `ifsclust cluster FILE --json` prints, which --since needs."
            ) from None
        now = {fold(criterion.name): criterion.name for criterion in table.criteria}
        if odd := [repr((criteria | now)[key]) for key in sorted(criteria.keys() ^ now.keys())]:
            raise InputError(
                f"{source} has other criteria than this table: only one of them has {listed(odd)}. "
                "Choose the same ones with --use or --ignore."
            )
        if table.roles and not any(role.job == "names" for role in table.roles):
            raise InputError("--since follows items by name, and these have none. Give --id.")
        if not items.keys() & _by_name(table.all_names(), table.source).keys():
            raise InputError(f"{source} has none of this table's items. Check --id.")
        return cls(items, groups, names, cells)

    def follow(self, partition: Partition, table: DecisionTable) -> Partition:
        """Give each group the name of the earlier one that shares most members with it.

        A group that matches none takes a number that was not in use.
        """
        from scipy.optimize import linear_sum_assignment

        numbers = {name: k for k, name in enumerate(self.names)}
        shared = np.zeros((partition.c, len(numbers)))
        for name, label in zip(table.names, partition.labels.tolist(), strict=True):
            if label >= 0 and (group := self._group(name)):
                shared[label, numbers[group]] += 1
        known = [int(name[1:]) for name in self.names]
        taken = np.zeros(partition.c, int)
        for k, old in zip(*linear_sum_assignment(shared, maximize=True), strict=True):
            taken[k] = known[old] * (shared[k, old] > 0)
        taken[taken == 0] = max(known) + 1 + np.arange((taken == 0).sum())
        return partition.renamed([f"G{number}" for number in np.sort(taken)], np.argsort(taken))

    def changes(self, partition: Partition, table: DecisionTable) -> Changes:
        names = table.all_names()
        rows = table.in_file_order(list(range(len(table))))
        groups = [*partition.names, None]
        moved = []
        for name, row in zip(names, rows, strict=True):
            now = None if row is None else groups[partition.labels[row]]
            if fold(name) in self.items and (before := self._group(name)) != now:
                cells = self._changed(table, name, row) if self.cells and row is not None else None
                moved.append(Move(name, before, now, cells))
        present = set(map(fold, names))
        return Changes(
            tuple(moved),
            tuple(name for name in names if fold(name) not in self.items),
            tuple(name for key, (name, _) in self.items.items() if key not in present),
        )

    def _group(self, name: str) -> str | None:
        return self.groups[self.items[fold(name)][1]] if fold(name) in self.items else None

    def _changed(self, table: DecisionTable, name: str, row: int) -> dict[str, tuple[str, str]]:
        found = {}
        for criterion, cells in zip(table.criteria, table.columns, strict=True):
            kind, now = kind_of(criterion), kind_of(criterion).to_cells(cells[row : row + 1])[0]
            before = self.cells[fold(criterion.name)][self.items[fold(name)][1]]
            if not kind.ordered:
                if before != now:
                    found[criterion.name] = (before or "blank", now or "blank")
                continue
            old = np.full(kind.shape, np.nan if before is None else before, float)
            if not np.allclose(old, cells[row], rtol=1e-9, atol=0, equal_nan=True):
                first, second = kind.say(old, cells[row])
                found[criterion.name] = (first, second)
        return found


def _check_kind(criterion: Criterion, before: str, cells: list[Any], source: str) -> None:
    """Cells can be compared only if they are of one kind. Malformed ones raise ValueError."""
    kind = kind_of(criterion)
    if before != criterion.kind:
        held = KINDS[before].holds if before in KINDS else f"cells of the kind {before!r}"
        raise InputError(
            f"The column {criterion.name!r} now holds {kind.holds}, but {source} has {held} there. "
            "Type it as before, or leave it out of both runs with --ignore."
        )
    if kind.ordered and (known := [cell for cell in cells if cell is not None]):
        np.array(known, float).reshape(len(known), *kind.shape)


def _by_name(names: list[str], source: str) -> dict[str, tuple[str, int]]:
    items: dict[str, tuple[str, int]] = {}
    for row, name in enumerate(names):
        if items.setdefault(fold(name), (name, row))[1] != row:
            raise InputError(
                f"{source} has two items named {name!r}, and --since follows items by name. "
                "Choose a column of unique names with --id."
            )
    return items
