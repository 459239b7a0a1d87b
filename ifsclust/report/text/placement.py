"""New items and their groups on one screen of a terminal."""

from collections.abc import Iterator

import numpy as np
from rich.console import Group, RenderableType

from ifsclust.criteria.kinds.number import with_unit
from ifsclust.decision.assignment import Placement
from ifsclust.errors import counted, listed
from ifsclust.report.points import out_of_100
from ifsclust.report.text.findings import closing
from ifsclust.report.text.terminal import plain, table

_IN_FULL = 40
_OUTSIDE_SHOWN = 5


def placement_text(placement: Placement, saved: bool = False) -> RenderableType:
    """`saved` says that the items went to a file, so that the text need not point to --out."""
    model, count = placement.model, len(placement.table)
    title = plain(counted(count, "new item"), "bold")
    title += plain(f"  ({counted(len(model.groups), 'saved group')})", "dim")
    lines = list(_outside(placement))
    items: list[RenderableType] = []
    if count <= _IN_FULL:
        rows = (_item(placement, row) + _standing(placement, row) for row in range(count))
        ranked = ["Score", "Rank", "Among the saved"] if model.ranking else []
        items = [table(["Item", "Group", "Fit", *ranked], rows, "lllrrr" if ranked else ""), ""]
    elif not saved:
        lines.append("--out placed.csv writes each item's group, memberships and flags.")
    return Group(
        title, *items, _groups(placement), *closing(placement.table, placement.warnings, lines)
    )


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


def _groups(placement: Placement) -> RenderableType:
    """Each group with its count of new items, less the far ones. Of many, only the fullest."""
    groups = placement.model.groups
    joined = np.bincount(placement.labels[~placement.far] + 1, minlength=len(groups) + 1)[1:]
    shown = np.sort(np.argsort(-joined, kind="stable")[: max(6, min(_IN_FULL, (joined > 0).sum()))])
    ranked = any(group.rank for group in groups)
    rows = [
        [
            f"{groups[k].name} {groups[k].label}".strip(),
            f"{joined[k]:,}",
            *([str(groups[k].rank or "")] if ranked else []),
            "; ".join(groups[k].traits[:2]),
        ]
        for k in shown
    ]
    if len(shown) < len(groups):
        rows.append(["...", f"{joined.sum() - joined[shown].sum():,}"])
    headers = ["Group", "New", *(["Rank"] if ranked else []), "How the saved items stood out"]
    return table(headers, rows, "lrr" if ranked else "lr")


def _outside(placement: Placement) -> Iterator[str]:
    if not len(outside := placement.outside):
        return
    units = {criterion.name: criterion.unit for criterion in placement.model.criteria}
    cells = []
    for _, item, criterion, *numbers in outside.head(_OUTSIDE_SHOWN).iter_rows():
        value, low, high = (with_unit(f"{number:.10g}", units[criterion]) for number in numbers)
        cells.append(f"{item} ({criterion} {value}; saved {low} to {high})")
    yield f"Outside the saved range: {listed(cells, total=len(outside))}."
