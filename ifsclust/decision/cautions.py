"""What a reader should know about the table before trusting its groups."""

import numpy as np

from ifsclust.clustering.partition import Partition
from ifsclust.decision.recipe import Prepared
from ifsclust.decision.table import DecisionTable
from ifsclust.decision.weighting import constant_warning
from ifsclust.decision.wording import with_unit
from ifsclust.errors import counted, listed

NO_CLEAR_GROUPS = "No clear groups: a table with no structure would split about as well."
_NAMED = 4


def cautions(
    table: DecisionTable, prepared: Prepared, partition: Partition, sampled: bool
) -> tuple[str, ...]:
    found = []
    if far_out := _far_out(table, prepared):
        found.append(far_out)
    if len(ungrouped := np.flatnonzero(partition.labels < 0)):
        blank = np.isnan(partition.memberships[ungrouped, 0])
        for rows, reason in (
            (ungrouped[blank], "no cell that counts is known"),
            (ungrouped[~blank], "no membership reaches the threshold"),
        ):
            if len(rows):
                names = listed(table.names.gather(rows[:6]).to_list(), total=len(rows))
                found.append(f"In no group, since {reason}: {names}.")
    if sampled:
        found = [f"In a sample of {len(table):,}: {caution}" for caution in found]
    return (*partition.warnings, *constant_warning(table, prepared.weights), *found)


def _far_out(table: DecisionTable, prepared: Prepared) -> str:
    """Name the cells that lie farthest beyond the fences."""
    worst: list[tuple[float, str, str]] = []
    total = 0
    for criterion, scale, cells, weight in zip(
        table.criteria, prepared.encoding.scales, table.columns, prepared.weights, strict=True
    ):
        if scale.fences is None or weight == 0:
            continue
        rows = np.flatnonzero(scale.far_out(cells))
        total += len(rows)
        excess = np.abs(scale.unit(cells[rows]) - 0.5)
        for place in np.argsort(-excess, kind="stable")[:_NAMED]:
            name, value = table.names[int(rows[place])], f"{cells[rows[place]]:.10g}"
            cell = f"{name} ({criterion.name} {with_unit(value, criterion.unit)})"
            worst.append((excess[place], name, cell))
    if not total:
        return ""
    worst_of_item: dict[str, str] = {}
    for _, name, cell in sorted(worst, reverse=True):
        worst_of_item.setdefault(name, cell)
    cells_named = listed(list(worst_of_item.values()), most=_NAMED, total=total)
    return f"{counted(total, 'far-out value')} counted for less in the grouping: {cells_named}."
