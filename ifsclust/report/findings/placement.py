"""New items, and the saved groups that they join."""

from collections.abc import Iterator

import numpy as np

from ifsclust.criteria.kinds.number import with_unit
from ifsclust.decision.assignment import Placement
from ifsclust.errors import counted
from ifsclust.report.finding import Finding, Table, heading, tabled
from ifsclust.report.findings.groups import LISTED_IN_FULL
from ifsclust.report.findings.table import of_table
from ifsclust.report.points import out_of_100


def of_placement(placement: Placement, saved: bool = False) -> Iterator[Finding]:
    """`saved` says that the items went to a file, so there is no need to say how to get them."""
    model, count = placement.model, len(placement.table)
    yield heading(f"{counted(count, 'new item')}  ({counted(len(model.groups), 'saved group')})")
    if count <= LISTED_IN_FULL:
        rows = (_item(placement, row) + _standing(placement, row) for row in range(count))
        ranked = ["Score", "Rank", "Among the saved"] if model.ranking else []
        yield tabled(Table.of_rows(["Item", "Group", "Fit", *ranked], rows, "lllr"))
    yield _groups(placement)
    units = {criterion.name: criterion.unit for criterion in model.criteria}
    cells = []
    for _, item, criterion, *numbers in placement.outside.head(5).iter_rows():
        value, low, high = (with_unit(f"{number:.10g}", units[criterion]) for number in numbers)
        cells.append(f"{item} has {criterion} {value}, and the saved items had {low} to {high}")
    yield Finding("check", "Out of range", cells, len(placement.outside))
    yield from of_table(placement.table, placement.warnings)
    if count > LISTED_IN_FULL and not saved:
        advice = "--out placed.csv writes each item's group, memberships and flags."
        yield Finding("basis", "All items", [advice])


def _item(placement: Placement, row: int) -> list[str]:
    label, grades = placement.labels[row], placement.memberships[row]
    names = [group.name for group in placement.model.groups]
    group = "none" if label < 0 else names[label]
    if placement.far[row]:
        group = "far from all" + ("" if label < 0 else f" (nearest {group})")
    largest = np.argsort(-grades, kind="stable")[:3]
    shown = [f"{names[k]} {grades[k]:.0%}" for k in largest if grades[k] >= 0.005]
    return [placement.table.names[row], group, ", ".join(shown)]


def _standing(placement: Placement, row: int) -> list[str]:
    saved, scores, ranks = placement.model.ranking, placement.scores, placement.ranks
    if saved is None or scores is None or ranks is None:
        return []
    if not ranks[row]:
        return [""] * 3
    place = saved.ranks(scores[row : row + 1])[0]
    among = f"{place:,} of {saved.size + 1:,}" if place else f"below {len(saved.scores):,}"
    return [out_of_100(scores[row]), f"{ranks[row]:,}", among]


def _groups(placement: Placement) -> Finding:
    """How many new items join each group, not counting those that are far from all groups."""
    groups = placement.model.groups
    joined = np.bincount(placement.labels[~placement.far] + 1, minlength=len(groups) + 1)[1:]
    most = np.clip(np.count_nonzero(joined), 6, LISTED_IN_FULL)
    shown = np.sort(np.argsort(-joined, kind="stable")[:most])
    columns = [
        ["Group", *(f"{groups[k].name} {groups[k].label}".strip() for k in shown)],
        ["New", *(f"{joined[k]:,}" for k in shown)],
        ["Rank", *(str(groups[k].rank or "") for k in shown)],
        ["How the saved items stood out", *("; ".join(groups[k].traits[:2]) for k in shown)],
    ]
    if not any(group.rank for group in groups):
        del columns[2]
    table = Table(columns, "lrrl" if len(columns) == 4 else "lrl")
    rest = counted(int(joined.sum() - joined[shown].sum()), "new item")
    more = f"and {counted(len(groups) - len(shown), 'more group')}, with {rest}"
    return tabled(table, more) if len(shown) < len(groups) else tabled(table)
