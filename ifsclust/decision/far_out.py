"""The warning that names far-out values, which are often typos."""

from collections.abc import Iterator

import numpy as np

from ifsclust.clustering.partition import Partition
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.kinds.number import with_unit
from ifsclust.decision.pipeline import Prepared
from ifsclust.errors import counted, listed
from ifsclust.table import DecisionTable
from ifsclust.values import Ints

_NAMED = 4


def far_out_warning(table: DecisionTable, prepared: Prepared, partition: Partition) -> str:
    """Name the cells that lie farthest beyond the fences; empty if none does."""
    worst: list[tuple[float, str, str]] = []
    total = 0
    for j, rows in _far_out_rows(table, prepared, partition):
        criterion, total = table.criteria[j], total + len(rows)
        cells = kind_of(criterion).score(table.columns[j][rows])
        excess = np.abs(prepared.encoding.scales[j].unit(cells) - 0.5)
        for place in np.argsort(-excess, kind="stable")[:_NAMED]:
            name, value = table.names[int(rows[place])], f"{cells[place]:.10g}"
            cell = f"{name} ({criterion.name} {with_unit(value, criterion.unit)})"
            worst.append((excess[place], name, cell))
    if not total:
        return ""
    worst_of_item: dict[str, str] = {}
    for _, name, cell in sorted(worst, reverse=True):
        worst_of_item.setdefault(name, cell)
    named = listed(list(worst_of_item.values()), most=_NAMED, total=total)
    effect = "counted for less" if partition.data.space.warp is None else "counted as blank"
    return f"{counted(total, 'far-out value')} {effect} in the grouping: {named}."


def _far_out_rows(
    table: DecisionTable, prepared: Prepared, partition: Partition
) -> Iterator[tuple[int, Ints]]:
    """Each criterion that counts, with the rows that its scale or the learned space set aside."""
    warp, features = partition.data.space.warp, prepared.features
    typos = None if warp is None else warp.typos(features.values)
    for j in np.flatnonzero(prepared.weights.values).tolist():
        if typos is not None:
            yield j, np.flatnonzero(typos[:, features.layout.owners == j].any(axis=1))
        elif (scale := prepared.encoding.scales[j]).fences is not None:
            yield (
                j,
                np.flatnonzero(scale.far_out(kind_of(table.criteria[j]).score(table.columns[j]))),
            )
