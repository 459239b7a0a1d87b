"""Classes, shares of a total, limited sizes and changes over time, in plain sentences."""

import math

from ifsclust.criteria.conditions.parsing import column_of, find_subject
from ifsclust.criteria.kinds.number import short_number, with_unit
from ifsclust.decision.classes.boundaries import Classes
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed
from ifsclust.ranking.changes import Changes, Move
from ifsclust.report.answer import Answer

_GROUPS_NAMED = 12


def firmness(classes: Classes) -> str:
    """How many items could easily be in another class."""
    near, unsure = len(classes.near_rows), len(classes.open_rows)
    first = f"{counted(near, 'item is', 'items are')} near" if near else "No item is near"
    second = f" {counted(unsure, 'item')} could be in another class." if unsure else ""
    return f"{first} a boundary.{second}"


def open_items(answer: Answer, classes: Classes, most: int) -> list[str]:
    """As in "Acme is Routine, but could be Leverage: spend is blank"."""
    return [
        f"{answer.name(each.row)} is {_class(classes, each.row)}, but {each}"
        for each in classes.open_items(most)
    ]


def near_items(answer: Answer, classes: Classes, most: int) -> list[str]:
    """As in "Acme is Routine, and would be Leverage with spend $1,000, not $990"."""
    return [
        f"{answer.name(each.row)} is {_class(classes, each.row)}, and would be "
        f"{each.group or 'in no class'} with {each.criterion} {each.after}, not {each.before}"
        for each in classes.near_items(most)
    ]


def _class(classes: Classes, row: int) -> str:
    return classes.rules.names[k] if (k := classes.labels[row]) >= 0 else "in no class"


def shares(grouping: Grouping) -> list[str]:
    """As in "spend, of $1,000: A 80%, B 20%"."""
    names, lines = [*grouping.partition.names, "no group"], []
    for name, sums in grouping.totals.items():
        kind = column_of(find_subject(name, ">", grouping.table), grouping.table).kind
        whole = with_unit(short_number(sums.sum()), kind.criterion.unit)
        parts = [
            f"{names[k]} {x / sums.sum():.1%}" for k, x in enumerate(sums) if x or k < grouping.c
        ]
        lines.append(f"{name}, of {whole}: {listed(parts, _GROUPS_NAMED)}")
    return lines


def size_limit(grouping: Grouping) -> list[str]:
    """What --sizes cost."""
    if (limit := grouping.size_limit) is None:
        return []
    asked, (least, greatest) = f"{limit.low:,} to {limit.high:,} items a group", limit.free_sizes
    if limit.low <= least and greatest <= limit.high:
        return [f"The limit of {asked} cost nothing: the groups met it anyway."]
    lines = [
        f"Held to {asked}. Left free, they had {least:,} to {greatest:,}.",
        f"{counted(limit.displaced, 'item lies', 'items lie')} nearer to another group's center.",
    ]
    if limit.cost is not None and limit.cost > 0:
        lines.append(f"The spread within the groups grew by {limit.cost:.1%}.")
    return lines


def moves(changes: Changes, cause: str | None, most: int) -> tuple[list[str], int]:
    """The first of the moves that have this cause, and how many there are."""
    found = sorted((move for move in changes.moved if move.cause == cause), key=_sort_key)
    return list(map(_move, found[:most])), len(found)


def shifts(answer: Answer, changes: Changes, most: int) -> list[str]:
    """The items that moved through no change of their own."""
    lines, count = moves(changes, "others", most)
    why = "the other items changed"
    if answer.grouping is not None:
        why = f"the {'thresholds' if answer.grouping.classes else 'groups'} shifted"
    head = (
        f"{counted(count, 'item')} moved only because {why}{', such as' if count > most else ''}:"
    )
    return [head, *lines] if lines else []


def _sort_key(move: Move) -> float:
    """Put large relative moves first: from rank 4 to 1 matters more than from 104 to 101."""
    if isinstance(move.before, int) and isinstance(move.now, int):
        return -abs(math.log(move.before / move.now))
    return 0.0


def _move(move: Move) -> str:
    ranked = isinstance(move.before or move.now, int)
    before, now = (
        (f"rank {place:,}" if place else "no rank") if ranked else place or "no group"
        for place in (move.before, move.now)
    )
    text = f"{move.item} moved from {before} to {now}"
    if move.cells is None or move.cause == "others":
        return text
    cells = [f"{name} {old} to {new}" for name, (old, new) in move.cells.items()]
    return f"{text}: {listed(cells, 3) or 'its own cells are the same'}"


def large_changes(changes: Changes, most: int) -> list[str]:
    return [
        f"{each.item} is much {each.way} on {each.criterion}: {each.before} to {each.now}"
        for each in changes.large[:most]
    ]


def arrivals(changes: Changes) -> list[str]:
    """Who is new or gone."""
    ways = {"New": changes.new, "Gone": changes.gone}
    lines = [f"{way}: {listed(names)}" for way, names in ways.items() if names]
    return lines if lines or changes.moved else ["No item has moved, come or gone."]
