"""What has changed since an earlier run."""

import math
from collections.abc import Iterator

from ifsclust.errors import counted, listed
from ifsclust.ranking.changes import Move
from ifsclust.report.answer import Answer
from ifsclust.report.finding import Finding


def of_changes(answer: Answer, most: int) -> Iterator[Finding]:
    if (changes := (answer.grouping or answer.named).changes) is None:
        return
    most, moved = max(most, 6), sorted(changes.moved, key=_sort_key)
    for cause in ("item", None):
        moves = [move for move in moved if move.cause == cause]
        yield Finding("check", "Moved", list(map(_move, moves[:most])), len(moves))
    if shifted := [move for move in moved if move.cause == "others"]:
        why = "the other items changed"
        if answer.grouping is not None:
            why = f"the {'thresholds' if answer.grouping.classes else 'groups'} shifted"
        some = ", such as" if len(shifted) > most else ""
        head = f"{counted(len(shifted), 'item')} moved only because {why}{some}:"
        yield Finding("check", "Shifted", [head, *map(_move, shifted[:most])])
    large = [
        f"{each.item} is much {each.way} on {each.criterion}: {each.before} to {each.now}"
        for each in changes.large[:most]
    ]
    yield Finding("check", "Big changes", large, len(changes.large))
    ways = {"New": changes.new, "Gone": changes.gone}
    lines = [f"{way}: {listed(names)}" for way, names in ways.items() if names]
    nothing = ["No item has moved, come or gone."]
    yield Finding("check", "Changes", lines if lines or moved else nothing)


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
