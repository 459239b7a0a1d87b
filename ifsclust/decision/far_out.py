"""Far-out values, which are often typos: leaving them out of the choice of c, and naming them."""

import numpy as np

from ifsclust.clustering.features import Features
from ifsclust.clustering.partition import Partition
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.kinds.number import with_unit
from ifsclust.criteria.scaling import is_constant
from ifsclust.decision.pipeline import Prepared
from ifsclust.errors import counted, listed
from ifsclust.table import DecisionTable
from ifsclust.values import Bools, Floats

_NAMED = 4
# Typos are left out of the choice of c only if they are at most one item in ten, and only up to
# this many items. In a longer table, one item cannot move the indices.
_ITEMS_PER_TYPO, _MOST_ITEMS = 10, 10_000


def without_likely_typos(table: DecisionTable, prepared: Prepared) -> Features:
    """The features without each item whose only far-out cell is also the only one in its column.

    Otherwise a price of 3000 among prices near 30 would be counted as one more group.
    """
    features = prepared.features
    if len(table) > _MOST_ITEMS:
        return features
    far, alone = np.zeros((2, len(table)), dtype=np.intp)
    for j, scale in enumerate(prepared.encoding.scales):
        if scale.fences is not None:
            cells = _numbers(table, j)
            beyond = scale.far_out(cells)
            far += beyond
            if beyond.sum() == 1 and not is_constant(cells[~beyond]):
                alone += beyond
    is_typo = (far == 1) & (alone == 1)
    if not 0 < _ITEMS_PER_TYPO * is_typo.sum() <= len(table):
        return features
    return features.take(np.flatnonzero(~is_typo))


def far_out_warnings(table: DecisionTable, prepared: Prepared, partition: Partition) -> list[str]:
    """Warnings that name the far-out cells, and state how the grouping treated them."""
    transform, features = partition.data.space.transform, prepared.features
    weighted = np.flatnonzero(prepared.weights.values).tolist()
    if transform is None:
        scales = prepared.encoding.scales
        fenced = (j for j in weighted if scales[j].fences is not None)
        far = {j: scales[j].far_out(_numbers(table, j)) for j in fenced}
        return _warning(table, prepared, far, "counted for less")
    if not (beyond := transform.beyond(features.values)).any():
        return []
    typos, owners = transform.typos(features.values), features.layout.owners
    blanked, kept = (
        {j: np.asarray(cells[:, owners == j].any(axis=1)) for j in weighted}
        for cells in (typos, beyond & ~typos)
    )
    return [
        *_warning(table, prepared, blanked, "counted as blank"),
        *_warning(table, prepared, kept, "counted in full"),
    ]


def _numbers(table: DecisionTable, j: int) -> Floats:
    return kind_of(table.criteria[j]).score(table.columns[j])


def _warning(
    table: DecisionTable, prepared: Prepared, far: dict[int, Bools], effect: str
) -> list[str]:
    """Name the farthest cells, given each criterion's (n,) marks; nothing if none is marked."""
    worst: list[tuple[float, str, str]] = []
    total = 0
    for j, marks in far.items():
        criterion, rows = table.criteria[j], np.flatnonzero(marks)
        cells, total = _numbers(table, j)[rows], total + len(rows)
        excess = np.abs(prepared.encoding.scales[j].unit(cells) - 0.5)
        for place in np.argsort(-excess, kind="stable")[:_NAMED]:
            name, value = table.names[int(rows[place])], f"{cells[place]:.10g}"
            cell = f"{name} ({criterion.name} {with_unit(value, criterion.unit)})"
            worst.append((excess[place], name, cell))
    if not total:
        return []
    worst_of_item: dict[str, str] = {}
    for _, name, cell in sorted(worst, reverse=True):
        worst_of_item.setdefault(name, cell)
    named = listed(list(worst_of_item.values()), most=_NAMED, total=total)
    return [f"{counted(total, 'far-out value')} {effect} in the grouping: {named}."]
