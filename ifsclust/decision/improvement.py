"""What an item must improve to come first, or to join a better group. Each change is tested."""

from bisect import bisect_left
from collections.abc import Iterator

import attrs
import numpy as np

from ifsclust.algebra.entropy import Entropy
from ifsclust.criteria.cells import LARGEST
from ifsclust.criteria.experts import with_cells
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.sampling import extreme_rows
from ifsclust.criteria.scaling import blanks
from ifsclust.decision.grouping import Grouping
from ifsclust.ranking.cell_change import CellChange
from ifsclust.ranking.rank import rank_under
from ifsclust.ranking.result import Ranking
from ifsclust.ranking.weighting import WEIGHTINGS, resolve_weights
from ifsclust.table import DecisionTable
from ifsclust.values import Floats

_CRITERIA_TRIED = 12
_CONTENDERS = 2_000
# An amount is tried up to this many times the column's greatest, or down to this part of its least.
_BEYOND = 2


def to_first_place(
    ranking: Ranking, row: int, entropy: Entropy | None = None
) -> list[list[CellChange]]:
    """Ways for an item to be first alone, the smallest first.

    Each way is a change to one cell, unless no single change is enough. The table is ranked again
    for each change that is tried, since one cell can move a scale or a weight.
    """
    if not ranking.ranks[row] or _wins_alone(ranking, row):
        return []
    table = ranking.table
    rows = np.union1d([row, *ranking.order[:_CONTENDERS]], extreme_rows(table.columns))
    some, at = table.take(rows), int(rows.searchsorted(row))
    # Weights from a formula are worked out again, except in a long table, where one cell hardly
    # moves them.
    measured = len(some) == len(table) and ranking.weighting in WEIGHTINGS

    def wins(changes: dict[int, Floats]) -> bool:
        trial = attrs.evolve(some, columns=with_cells(some.columns, at, changes))
        weighting = (
            resolve_weights(trial, ranking.weighting, entropy) if measured else ranking.resolved
        )
        return _wins_alone(rank_under(trial, weighting), at)

    def least(j: int, steps: Floats, others: dict[int, Floats]) -> list[CellChange]:
        """The first step on criterion j that wins together with the `others`, by bisection."""
        if not wins(others | {j: steps[-1]}):
            return []
        index = bisect_left(steps[:-1], True, key=lambda cell: wins(others | {j: cell}))
        changes = others | {j: steps[index]}
        return [_change(table, row, k, cell) for k, cell in changes.items()]

    candidates = dict(_candidate_cells(ranking, row))
    if singles := [way for j, steps in candidates.items() if (way := least(j, steps, {}))]:
        return sorted(singles, key=lambda way: way[0].size)
    # No single change is enough, so raise one criterion after another to its column's best.
    made: dict[int, Floats] = {}
    for j, steps in _candidate_cells(ranking, row, beyond=1):
        if way := least(j, steps, made):
            return [way]
        made[j] = steps[-1]
    return []


def to_better_group(grouping: Grouping, row: int) -> list[CellChange]:
    """For each criterion, the least improvement that alone leads to a better ranked group.

    The groups stay as they are. The smallest change comes first.
    """
    ranking, standing, own = grouping.ranking, grouping.group_ranking, grouping.labels[row]
    has_centers = grouping.partition.tree is None and grouping.partition.fixed is None
    if ranking is None or standing is None or own < 0 or not has_centers:
        return []
    better = np.flatnonzero((standing.ranks > 0) & (standing.ranks < standing.ranks[own]))
    table, found = grouping.table, []
    for j, steps in _candidate_cells(ranking, row, beyond=1) if len(better) else ():
        copies = table.take(np.full(len(steps), row))
        trial = attrs.evolve(copies, columns=[*copies.columns[:j], steps, *copies.columns[j + 1 :]])
        labels = grouping.partition.predict(grouping.encoding.features(trial))
        if (arrived := np.isin(labels, better)).any():
            first = int(arrived.argmax())
            found.append(_change(table, row, j, steps[first], grouping.groups[labels[first]].name))
    return sorted(found, key=lambda change: change.size)


def _candidate_cells(
    ranking: Ranking, row: int, beyond: float = _BEYOND
) -> Iterator[tuple[int, Floats]]:
    """The criteria with the most points to gain, each with ever better cells to try on it."""
    room = ranking.weights.values * (1 - ranking.values[:, row])
    for j in sorted(ranking.value_functions, key=lambda j: -room[j])[:_CRITERIA_TRIED]:
        function, column = ranking.value_functions[j], ranking.table.columns[j]
        kind, up = kind_of(function.criterion), not function.cost
        limit, worst = (function.high, function.low) if up else (function.low, function.high)
        if function.rule == "ratio":
            # An interval's high end lies beyond its score, and must stay below LARGEST too.
            limit = min(limit * beyond, LARGEST / 2) if up else limit / beyond
        if function.rule == "target":
            scores = kind.score(column)
            worst = scores[np.nanargmin(function(column))]
            start = worst if blanks(column)[row] else scores[row]
            up, limit = start < function.low, np.clip(start, function.low, function.high)
        cell = column[row]
        if blanks(column)[row]:
            cell = column[np.nanargmin(function(column))] if kind.parts else np.float64(worst)
        if len(steps := kind.steps(cell, column, up, limit)):
            yield j, steps


def _wins_alone(ranking: Ranking, row: int) -> bool:
    return bool(ranking.first[row] and ranking.first.sum() == 1)


def _change(
    table: DecisionTable, row: int, j: int, cell: Floats, group: str | None = None
) -> CellChange:
    kind = kind_of(table.criteria[j])
    scores = kind.score(table.columns[j])
    size = abs(kind.score(cell) - scores[row]) / (np.nanmax(scores) - np.nanmin(scores) or 1.0)
    return CellChange.of(table, row, j, cell, np.nan_to_num(size, nan=1), group)
