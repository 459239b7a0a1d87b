"""Comparing a result with an earlier one: which groups are the same, and which items moved."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import KINDS, kind_of
from ifsclust.criteria.kinds.number import percent_factor
from ifsclust.errors import InputError, listed
from ifsclust.ranking.methods import ROUNDING
from ifsclust.ranking.points import ValueFunction
from ifsclust.reading.formats.source import read_bytes, to_utf8
from ifsclust.system.atomic import PathLike
from ifsclust.table import DecisionTable
from ifsclust.text.labels import fold
from ifsclust.values import Bools, Floats, Ints

if TYPE_CHECKING:
    # A ranking should not wait for the clustering modules to load.
    from ifsclust.clustering.partition import Partition

# A larger result does not store its cells, since they would double the size of its JSON.
_MOST_CELLS_KEPT = 1_000_000
# The errors that JSON of an unexpected shape can raise while it is read.
_MALFORMED = (
    *(ValueError, LookupError, TypeError, AttributeError),
    *(AssertionError, OverflowError, RecursionError),
)


# A group's name or a rank; None for an item that has neither.
Place = str | int | None
Cells = Sequence[Floats]


class Move(NamedTuple):
    """An item in another group than before, or at another rank.

    Attributes:
        cells: Each criterion that changed, with the cell before and now; None if that is unknown.
        cause: "item" if a change in its own cells moved it. "others" if it would have moved even
            with its earlier cells, since the other items changed. None if that is unknown.
    """

    item: str
    before: Place
    now: Place
    cells: dict[str, tuple[str, str]] | None
    cause: Literal["item", "others"] | None = None

    def to_dict(self) -> dict[str, Any]:
        criteria = None if self.cells is None else list(self.cells)
        return {
            "item": self.item,
            "from": self.before,
            "to": self.now,
            "cause": self.cause,
            "criteria": criteria,
            "cells": self.cells,
        }


class LargeChange(NamedTuple):
    """A cell that changed by `size` standard deviations of its column, which is over one.

    `way` is "better" or "worse", or without a direction "higher" or "lower".
    """

    item: str
    criterion: str
    before: str
    now: str
    way: str
    size: float


@attrs.frozen
class Changes:
    """The items that `moved`, are `new` or are `gone`, and the `large` changes, largest first."""

    moved: tuple[Move, ...]
    new: tuple[str, ...]
    gone: tuple[str, ...]
    large: tuple[LargeChange, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "moved": [move.to_dict() for move in self.moved],
            "new": list(self.new),
            "gone": list(self.gone),
            "large": [change._asdict() for change in self.large],
        }


def kept_cells(table: DecisionTable) -> dict[str, Any]:
    """The "cells" entry of a JSON result, from which a later run tells what has changed."""
    if len(table) * len(table.criteria) > _MOST_CELLS_KEPT:
        return {}
    pairs = zip(table.criteria, table.columns, strict=True)
    return {"cells": {c.name: table.in_file_order(kind_of(c).to_cells(x)) for c, x in pairs}}


@attrs.frozen
class Earlier:
    """What is needed of an earlier result.

    Attributes:
        items: Each item's name and row, by its folded name.
        places: Each row's group or rank.
        names: The groups' names, each with the label that the user gave it, or "".
        cells: By folded criterion, each row's cell as plain values; empty if none were kept.
    """

    items: dict[str, tuple[str, int]]
    places: list[Place]
    names: dict[str, str]
    cells: dict[str, list[Any]]

    @classmethod
    def of(
        cls, result: PathLike | Mapping[str, Any], table: DecisionTable, ranks: bool = False
    ) -> Self:
        """Read a `--json` file or a `to_dict()` result: its groups, or with `ranks` its ranks."""
        source = "The earlier result"
        try:
            if not isinstance(result, Mapping):
                raw, source = read_bytes(result)
                result = json.loads(to_utf8(raw, source)[0])
            assert isinstance(result, Mapping)
            groups = [] if ranks else result["groups"]
            names = {g["name"]: g["label"] if g.get("named") else "" for g in groups}
            places: list[Place]
            if ranks:
                places = [k and int(k) for k in result.get("ranking", result)["ranks"]]
            else:
                places = [None if k is None else groups[k]["name"] for k in result["labels"]]
            items = _by_name(result["items"], source)
            criteria = {fold(each["name"]): each["name"] for each in result["criteria"]}
            kinds = {fold(each["name"]): each["kind"] for each in result["criteria"]}
            units = {fold(each["name"]): each.get("unit", "") for each in result["criteria"]}
            cells = {fold(name): list(each) for name, each in result.get("cells", {}).items()}
            assert {len(items), *map(len, cells.values())} == {len(places)}
            assert ranks or {type(name) for name in names} == {str}
            assert not cells or cells.keys() == kinds.keys()
            for criterion, today in zip(table.criteria, table.columns, strict=True):
                if (key := fold(criterion.name)) in kinds:
                    _check_kind(criterion, kinds[key], cells.get(key, []), source)
                if key in cells and criterion.kind == "number":
                    then = np.array(cells[key], float)
                    factor = percent_factor(criterion.name, today, criterion.unit, then, units[key])
                    cells[key] = [cell and cell / factor for cell in cells[key]]
        except InputError:
            raise
        except _MALFORMED:
            command = "rank" if ranks else "cluster or classify"
            raise InputError(
                f"{source} is not what {command} prints with --json, which --since needs."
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
        return cls(items, places, names, cells)

    def follow(self, partition: "Partition", table: DecisionTable) -> "Partition":
        """Give each group the name of the earlier one that shares most members with it.

        A group that matches none takes a number that was not in use.
        """
        from scipy.optimize import linear_sum_assignment

        if not all(re.fullmatch("G[0-9]{1,9}", name) for name in self.names):
            raise InputError("The earlier result is not what cluster gives. Pass it to classify.")
        numbers: dict[Place, int] = {name: k for k, name in enumerate(self.names)}
        shared = np.zeros((partition.c, len(numbers)))
        for name, label in zip(table.names, partition.labels.tolist(), strict=True):
            if label >= 0 and (group := self._place(name)):
                shared[label, numbers[group]] += 1
        known = [int(name[1:]) for name in self.names]
        taken = np.zeros(partition.c, int)
        for k, old in zip(*linear_sum_assignment(shared, maximize=True), strict=True):
            if shared[k, old]:
                taken[k] = known[old]
        taken[taken == 0] = max(known) + 1 + np.arange((taken == 0).sum())
        return partition.renamed([f"G{number}" for number in np.sort(taken)], np.argsort(taken))

    def changes(
        self,
        table: DecisionTable,
        labels: Ints,
        groups: Sequence[str],
        lands_elsewhere: Callable[[Cells], Bools] | None,
    ) -> Changes:
        """The changes in groups or classes.

        `lands_elsewhere` takes the items' earlier cells, and says for each item whether those would
        put it outside the group that it is in today. Without it, no move gets a cause.
        """
        now = [groups[k] if k >= 0 else None for k in labels.tolist()]
        return self._compared(table, now, lands_elsewhere)

    def group_changes(
        self, table: DecisionTable, partition: "Partition", encode: Callable[[DecisionTable], Any]
    ) -> Changes:
        """The changes in the groups of a partition. `encode` gives a table's features."""
        labels = partition.labels

        def features(cells: Cells) -> Any:
            return encode(attrs.evolve(table, columns=cells))

        def margins(cells: Cells) -> Floats:
            """(n, c) how much nearer each item is to each center than to that of its own group."""
            rows = partition.data.place(features(cells), "items")
            squares = rows.whole.squared_distances(partition.prototypes.centers)
            return np.asarray(np.take_along_axis(squares, labels[:, None], axis=1) - squares)

        def lands_elsewhere(cells: Cells) -> Bools:
            if partition.tree is None and partition.fixed is None:
                return np.asarray(partition.predict(features(cells)) != labels)
            # A tree or a limit on sizes does not assign by the nearest center. The boundary
            # between two groups is then put halfway between their members that lie nearest to it,
            # but never short of a group's own farthest member.
            reach, placed = np.full((partition.c, partition.c), -np.inf), labels >= 0
            np.fmax.at(reach, labels[placed], margins(table.columns)[placed])
            boundaries = np.maximum(reach, (reach - reach.T) / 2)
            beyond = margins(cells) > boundaries[labels] + ROUNDING
            return np.asarray(beyond.any(axis=1) | ~placed)

        return self.changes(table, labels, partition.names, lands_elsewhere)

    def rank_changes(
        self, table: DecisionTable, ranks: Ints, score: Callable[[Cells], Floats] | None
    ) -> Changes:
        """The changes in ranks. `score` gives today's scores for other cells, if it can."""

        def by_own_cells(cells: Cells) -> Bools:
            """Whether the item's own change accounts for at least half of its move."""
            assert score is not None
            then, now = score(cells), score(table.columns)
            # How many other items would be ahead of each one today, had its own cells not changed.
            ahead = np.searchsorted(np.sort(-now), -then - ROUNDING) - (now > then + ROUNDING)
            before = np.array([self._place(name) or 0 for name in table.names])
            return np.asarray((ranks - ahead - 1) * (ranks - before) >= (ranks - before) ** 2 / 2)

        return self._compared(table, [k or None for k in ranks.tolist()], score and by_own_cells)

    def _compared(
        self,
        table: DecisionTable,
        places: Sequence[Place],
        by_own_cells: Callable[[Cells], Bools] | None,
    ) -> Changes:
        """The items that moved, came or went, given today's `places` by row of the table.

        `by_own_cells` takes the earlier cells, and tells for each item whether those would put it
        in another place today. Without it, no move gets a cause.
        """
        earlier_rows = np.array([self.items.get(fold(name), ("", -1))[1] for name in table.names])
        cells, has_cells = self._earlier_cells(table, earlier_rows)
        moved_itself = by_own_cells(cells) if by_own_cells and has_cells.any() else None
        large = sorted(self._large(table, earlier_rows, cells), key=lambda change: -change.size)
        changed_much = {change.item for change in large}
        differs: list[Any] = [
            ~np.isclose(then, now, rtol=1e-9, atol=0, equal_nan=True).reshape(len(now), -1).all(1)
            for then, now in zip(cells, table.columns, strict=True)
        ]

        def explained(move: Move, row: int) -> Move:
            """The move with the item's changed cells, and with its cause if that can be told."""
            changed = {
                criterion.name: self._before_and_after(criterion, earlier_rows[row], column[row])
                for criterion, column, differ in zip(
                    table.criteria, table.columns, differs, strict=True
                )
                if differ[row]
            }
            if moved_itself is None:
                return move._replace(cells=changed)
            by_itself = move.item in changed_much or (moved_itself[row] and changed)
            return move._replace(cells=changed, cause="item" if by_itself else "others")

        names, moved = table.all_names(), []
        # An excluded item has no row in the table, and so no place today.
        for name, row in zip(names, table.in_file_order(list(range(len(table)))), strict=True):
            move = Move(name, self._place(name), None if row is None else places[row], None)
            if fold(name) in self.items and move.before != move.now:
                moved.append(explained(move, row) if row is not None and has_cells[row] else move)
        present = set(map(fold, names))
        return Changes(
            tuple(moved),
            tuple(name for name in names if fold(name) not in self.items),
            tuple(name for key, (name, _) in self.items.items() if key not in present),
            tuple(large),
        )

    def _place(self, name: str) -> Place:
        return self.places[self.items[fold(name)][1]] if fold(name) in self.items else None

    def _earlier_cells(self, table: DecisionTable, rows: Ints) -> tuple[Cells, Bools]:
        """The earlier cells in today's order, and which items had any. A new item keeps today's."""
        columns, known = [], np.zeros(len(table), bool)
        for criterion in table.criteria:
            kind, kept = kind_of(criterion), self.cells.get(fold(criterion.name))
            plain = [kept[row] if kept and row >= 0 else None for row in rows.tolist()]
            known |= [cell is not None for cell in plain]
            if not kind.ordered:
                levels = {fold(level): k for k, level in enumerate(criterion.levels)}
                plain = [None if cell is None else levels.get(fold(str(cell))) for cell in plain]
            blank = np.full(kind.shape, np.nan)
            columns.append(np.array([blank if cell is None else cell for cell in plain], float))
        for then, now in zip(columns, table.columns, strict=True):
            then[~known] = now[~known]
        return columns, known

    def _before_and_after(self, criterion: Criterion, row: int, now: Floats) -> tuple[str, str]:
        kind, before = kind_of(criterion), self.cells[fold(criterion.name)][row]
        if not kind.ordered:
            return before or "blank", kind.to_cells(now[None])[0] or "blank"
        first, second = kind.say(np.full(kind.shape, np.nan if before is None else before), now)
        return first, second

    def _large(self, table: DecisionTable, rows: Ints, cells: Cells) -> Iterator[LargeChange]:
        for criterion, then, now in zip(table.criteria, cells, table.columns, strict=True):
            kind = kind_of(criterion)
            scores = np.array([kind.score(then), kind.score(now)])
            if not kind.ordered or np.isnan(scores).all() or not (spread := np.nanstd(scores)):
                continue
            sizes = (scores[1] - scores[0]) / spread
            gains, ways = sizes, ("lower", "higher")
            if criterion.direction:
                value = ValueFunction.of(criterion, np.concatenate([then, now]))
                gains, ways = value(now) - value(then), ("worse", "better")
            for row in np.flatnonzero((np.abs(sizes) > 1) & (gains != 0)).tolist():
                said, way = (
                    self._before_and_after(criterion, rows[row], now[row]),
                    ways[int(gains[row] > 0)],
                )
                size = float(abs(sizes[row]))
                yield LargeChange(table.names[row], criterion.name, *said, way, size)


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
