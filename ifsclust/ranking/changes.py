"""Comparing a result with an earlier one: which groups are the same, and which items moved."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.conditions.condition import Column
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import KINDS, kind_of
from ifsclust.criteria.kinds.number import percent_factor
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import InputError, listed
from ifsclust.ranking.methods import ROUNDING
from ifsclust.ranking.points import ValueFunction
from ifsclust.reading.formats.source import read_bytes, to_utf8
from ifsclust.system.atomic import PathLike
from ifsclust.table import DecisionTable
from ifsclust.text.labels import fold, folded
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


@attrs.frozen(eq=False)
class Earlier:
    """What is needed of an earlier result.

    Attributes:
        items: The items' names.
        places: Each item's group or rank.
        names: The groups' names, each with the label that the user gave it, or "".
        columns: For each of today's criteria, the earlier cells; empty if none were kept.
    """

    items: pl.Series
    places: list[Place]
    names: dict[str, str]
    columns: list[Column]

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
            items, columns = (
                pl.Series(result["items"], dtype=pl.String),
                _columns(result, table, source),
            )
            assert {len(items) - items.null_count(), *(len(c.cells) for c in columns)} == {
                len(places)
            }
            assert all(isinstance(name, str) for name in names)
        except InputError:
            raise
        except _MALFORMED:
            command = "rank" if ranks else "cluster or classify"
            raise InputError(
                f"{source} is not what {command} prints with --json, which --since needs."
            ) from None
        if table.roles and not any(role.job == "names" for role in table.roles):
            raise InputError("--since follows items by name, and these have none. Give --id.")
        today = pl.Series(table.all_names())
        for each, where in (items, source), (today, table.source):
            if len(twice := each.filter(~folded(each).is_first_distinct())):
                raise InputError(
                    f"{where} has two items named {twice[0]!r}, and --since follows items by name. "
                    "Choose a column of unique names with --id."
                )
        if (_rows_of(today, items) < 0).all():
            raise InputError(f"{source} has none of this table's items. Check --id.")
        return cls(items, places, names, columns)

    def _places_of(self, names: pl.Series) -> list[Place]:
        """The earlier group or rank of each of these items; None for a new one."""
        places = [*self.places, None]
        return [places[row] for row in _rows_of(names, self.items).tolist()]

    def follow(self, partition: "Partition", table: DecisionTable) -> "Partition":
        """Give each group the name of the earlier one that shares most members with it.

        A group that matches none takes a number that was not in use.
        """
        from scipy.optimize import linear_sum_assignment

        if not all(re.fullmatch("G[0-9]{1,9}", name) for name in self.names):
            raise InputError("The earlier result is not what cluster gives. Pass it to classify.")
        numbers: dict[Place, int] = {name: k for k, name in enumerate(self.names)}
        shared = np.zeros((partition.c, len(numbers)))
        for group, label in zip(self._places_of(table.names), partition.labels, strict=True):
            if label >= 0 and group:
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
            before = np.array([rank or 0 for rank in self._places_of(table.names)])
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
        names = pl.Series(table.all_names())
        is_new, is_gone = _rows_of(names, self.items) < 0, _rows_of(self.items, names) < 0
        then, has_cells = self._aligned(table)
        large = sorted(_large_changes(table, then), key=lambda change: -change.size)
        causes = np.full(len(table), None)
        differ = np.array(
            [_differ(old.cells, new) for old, new in zip(then, table.columns, strict=True)]
        )
        if by_own_cells and has_cells.any():
            own = by_own_cells(list(map(_with_known_levels, then, table.criteria))) & differ.any(
                axis=0
            )
            own |= table.names.is_in([change.item for change in large]).to_numpy()
            causes[has_cells] = np.where(own, "item", "others")[has_cells]
        moved, rows = [], table.in_file_order(list(range(len(table))))
        for name, before, row, new in zip(names, self._places_of(names), rows, is_new, strict=True):
            # An excluded item has no row in the table, and so no place today.
            if new or before == (now := None if row is None else places[row]):
                continue
            cells = None
            if row is not None and has_cells[row]:
                cells = {
                    then[j].criterion.name: _before_and_after(then[j], table.columns[j], row)
                    for j in np.flatnonzero(differ[:, row]).tolist()
                }
            moved.append(Move(name, before, now, cells, None if row is None else causes[row]))
        new, gone = tuple(names.filter(is_new)), tuple(self.items.filter(is_gone))
        return Changes(tuple(moved), new, gone, tuple(large))

    def _aligned(self, table: DecisionTable) -> tuple[list[Column], Bools]:
        """The earlier cells in today's order, and which items had any. The rest keep today's."""
        aligned, rows = (
            list(map(Column, table.criteria, table.columns)),
            _rows_of(table.names, self.items),
        )
        filled = [~blanks(column.cells[rows]) & (rows >= 0) for column in self.columns]
        has_cells = np.logical_or.reduce([np.zeros(len(table), bool), *filled])
        for j, column in enumerate(self.columns):
            cells = table.columns[j].copy()
            cells[has_cells] = column.cells[rows[has_cells]]
            aligned[j] = column.with_cells(cells)
        return aligned, has_cells


def _rows_of(names: pl.Series, among: pl.Series) -> Ints:
    """The row that each name has among the others, whatever its case and spacing; else -1."""
    rows = pl.int_range(len(among), eager=True)
    return folded(names).replace_strict(folded(among), rows, default=-1).to_numpy()


def _columns(result: Mapping[str, Any], table: DecisionTable, source: str) -> list[Column]:
    """A result's cells on each of the table's criteria, which must be the same ones."""
    saved = {fold(each["name"]): each for each in result["criteria"]}
    names = {key: each["name"] for key, each in saved.items()}
    today = {fold(criterion.name): criterion.name for criterion in table.criteria}
    if odd := [repr((names | today)[key]) for key in sorted(names.keys() ^ today.keys())]:
        raise InputError(
            f"{source} has other criteria than this table: only one of them has {listed(odd)}. "
            "Choose the same ones with --use or --ignore."
        )
    columns = []
    for criterion, now in zip(table.criteria, table.columns, strict=True):
        kind, earlier = kind_of(criterion), saved[fold(criterion.name)]
        if (was := earlier["kind"]) != criterion.kind:
            held = KINDS[was].holds if was in KINDS else f"cells of the kind {was!r}"
            raise InputError(
                f"The column {criterion.name!r} now holds {kind.holds}, but {source} has {held} "
                "there. Type it as before, or leave it out of both runs with --ignore."
            )
        if not result.get("cells"):
            continue
        plain = result["cells"][earlier["name"]]
        if not kind.ordered:
            # Levels that no item has any more are added, so that they can still be shown.
            levels = {fold(level): level for level in criterion.levels}
            levels |= {fold(cell): cell for cell in plain if cell and fold(cell) not in levels}
            criterion = attrs.evolve(criterion, levels=tuple(levels.values()))
            index = {key: k for k, key in enumerate(levels)}
            plain = [cell and index[fold(cell)] for cell in plain]
        blank = np.full(kind.shape, np.nan)
        cells = np.array([blank if cell is None else cell for cell in plain], float)
        assert cells.shape[1:] == kind.shape
        if criterion.kind == "number":
            cells /= percent_factor(
                criterion.name, now, criterion.unit, cells, earlier.get("unit", "")
            )
        columns.append(Column(criterion, cells))
    return columns


def _with_known_levels(column: Column, today: Criterion) -> Floats:
    """Earlier cells that today's criterion can hold: a level that it lacks becomes a blank."""
    cells: Floats = column.cells
    return cells if column.kind.ordered else np.where(cells < len(today.levels), cells, np.nan)


def _differ(then: Floats, now: Floats) -> Bools:
    same = np.isclose(then, now, rtol=1e-9, atol=0, equal_nan=True)
    return np.asarray(~same.reshape(len(now), -1).all(axis=1))


def _before_and_after(then: Column, now: Floats, row: int) -> tuple[str, str]:
    kind, cells = then.kind, (then.cells[row], now[row])
    said = kind.say(*cells) if kind.ordered else kind.to_cells(np.array(cells))
    return said[0] or "blank", said[1] or "blank"


def _large_changes(table: DecisionTable, earlier: Sequence[Column]) -> Iterator[LargeChange]:
    for then, now in zip(earlier, table.columns, strict=True):
        kind, criterion = then.kind, then.criterion
        scores = np.array([kind.score(then.cells), kind.score(now)])
        if not kind.ordered or np.isnan(scores).all() or not (spread := np.nanstd(scores)):
            continue
        sizes = (scores[1] - scores[0]) / spread
        gains, ways = sizes, ("lower", "higher")
        if criterion.direction:
            value = ValueFunction.of(criterion, np.concatenate([then.cells, now]))
            gains, ways = value(now) - value(then.cells), ("worse", "better")
        for row in np.flatnonzero((np.abs(sizes) > 1) & (gains != 0)).tolist():
            said, way = _before_and_after(then, now, row), ways[int(gains[row] > 0)]
            yield LargeChange(table.names[row], criterion.name, *said, way, float(abs(sizes[row])))
