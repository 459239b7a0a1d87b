"""One item: where it belongs and why, what is like it or better, and what it must improve."""

from typing import Any

import attrs
import numpy as np

from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.improvement import to_better_group, to_first_place
from ifsclust.decision.traits import largest_parts
from ifsclust.errors import require
from ifsclust.ranking.cell_change import CellChange
from ifsclust.values import Floats, Ints

_NEAREST, _REASONS = 3, 3


@attrs.frozen(eq=False, repr=False, kw_only=True)
class ItemProfile:
    """One item of a grouping.

    Attributes:
        grouping, row: The result, and the item's row in its table.
        runner_up: The group that would suit it next best, if any. Classes have none.
        why: The indices of the criteria that most set it apart from that group, in that order.
        nearest: The rows of the items most like it, the nearest first.
        dominated_by: The items that are nowhere worse and somewhere better; None with no ranking.
        to_first: Ways to come first, the least first. Each lists the cells that must change.
        to_better_group: Single changes that would each move it to a better group.
    """

    grouping: Grouping
    row: int
    runner_up: int | None
    why: tuple[int, ...]
    nearest: tuple[int, ...]
    dominated_by: tuple[str, ...] | None
    to_first: tuple[tuple[CellChange, ...], ...]
    to_better_group: tuple[CellChange, ...]

    @property
    def name(self) -> str:
        return str(self.grouping.table.names[self.row])

    def to_dict(self) -> dict[str, Any]:
        """What `item --json` prints."""
        grouping, row = self.grouping, self.row
        table, ranking, label = grouping.table, grouping.ranking, grouping.labels[row]
        group = grouping.groups[label] if label >= 0 else None
        ranked = ranking if ranking is not None and ranking.ranks[row] else None
        pairs = zip(table.criteria, table.columns, strict=True)
        result = {
            "item": self.name,
            "cells": {c.name: kind_of(c).to_cells(cells[row : row + 1])[0] for c, cells in pairs},
            "group": group and group.name,
            "label": group and group.label,
            "memberships": np.nan_to_num(grouping.memberships[row]).tolist(),
            "why": [table.criteria[j].name for j in self.why],
            "rank": ranked and int(ranked.ranks[row]),
            "score": ranked and float(ranked.scores[row]),
            "nearest": [table.names[other] for other in self.nearest],
            "dominated_by": None if self.dominated_by is None else list(self.dominated_by),
            "to_first": [list(map(_as_dict, way)) for way in self.to_first],
            "to_better_group": list(map(_as_dict, self.to_better_group)),
        }
        if (classes := grouping.classes) is not None:
            unsure = classes.open_item(row)
            result["could_be"] = list(unsure.could_be) if unsure else []
            result["reasons"] = list(unsure.reasons) if unsure else []
            result["least_changes"] = [each._asdict() for each in classes.least_changes(row)]
        return result

    def __repr__(self) -> str:
        return f"<ItemProfile of {self.name!r}>"


def _as_dict(change: CellChange) -> dict[str, Any]:
    cells = {"from": change.before, "to": change.after, "value": change.value}
    return {"criterion": change.criterion, **cells} | (
        {"group": change.group} if change.group else {}
    )


def item(grouping: Grouping, name: str) -> ItemProfile:
    """Explain one item of a `cluster` or `classify` result: its group, rank and prospects."""
    require(grouping, Grouping, "item", "Pass what cluster or classify returns.")
    row, ranking = grouping.table.find_item(name), grouping.ranking
    own, runner_up, why = int(grouping.labels[row]), None, []
    if own >= 0 and grouping.c > 1 and grouping.classes is None:
        gaps = _gaps(grouping, row, grouping.partition.prototypes.centers)
        # Hard memberships tie at 0, and the distance then decides.
        order = np.lexsort([np.nansum(gaps, axis=1), -grouping.memberships[row]])
        runner_up = int(order[order != own][0])
        why = largest_parts(np.nan_to_num(gaps[runner_up] - gaps[own]), _REASONS)
    ranked = ranking if ranking is not None and ranking.ranks[row] else None
    ways = to_first_place(ranked, row, grouping.recipe.entropy) if ranked else []
    return ItemProfile(
        grouping=grouping,
        row=row,
        runner_up=runner_up,
        why=tuple(why),
        nearest=tuple(nearest_items(grouping, row, _NEAREST).tolist()),
        dominated_by=tuple(ranked.dominators(row)) if ranked else None,
        to_first=tuple(map(tuple, ways)),
        to_better_group=tuple(to_better_group(grouping, row)),
    )


def nearest_items(grouping: Grouping, row: int, count: int, among: Ints | None = None) -> Ints:
    """The rows of the items nearest to one. A blank counts as the mean gap on its criterion."""
    points = grouping.partition.data.rows.points
    rows = np.arange(len(points)) if among is None else among
    gaps = _gaps(grouping, row, points if among is None else points[among])
    known = ~np.isnan(gaps)
    usual = np.nansum(gaps, axis=0) / known.sum(axis=0).clip(min=1)
    distances = np.where(known, gaps, usual).sum(axis=1).astype(np.float32)
    others = np.flatnonzero(known.any(axis=1) & (rows != row))
    return rows[others[np.argsort(distances[others], kind="stable")[:count]]]


def _gaps(grouping: Grouping, row: int, points: Floats) -> Floats:
    """(m, s) each criterion's part of the squared distance from the item to (m, k) points."""
    data = grouping.partition.data
    squares = (points - data.rows.points[row]) ** 2 * (data.space.shares > 0)
    return np.asarray(np.add.reduceat(squares, data.space.layout.starts, axis=1))
