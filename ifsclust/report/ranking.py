"""A ranking on one screen of a terminal."""

from collections.abc import Iterator

import numpy as np
from rich.console import Group, RenderableType

from ifsclust.decision.experts import disagreements
from ifsclust.decision.ranking import Ranking
from ifsclust.errors import counted, listed
from ifsclust.report.phrases import disagreement
from ifsclust.report.terminal import plain, table
from ifsclust.report.weights import closing

_IN_FULL = 40
_BEST_SHOWN, _WORST_SHOWN = 15, 3


def ranking_text(ranking: Ranking, saved: bool = False) -> RenderableType:
    """`saved` says that the items went to a file, so that the text need not point to --out."""
    order, names = ranking.order, ranking.table.names
    title = plain(f"{counted(len(order), 'item')}, best first", "bold")
    title += plain(f"  ({ranking.method}, {ranking.weighting} weights)", "dim")
    long = len(order) > _IN_FULL
    shown = np.r_[order[:_BEST_SHOWN], order[-_WORST_SHOWN:]] if long else order
    rows = [
        [f"{ranking.ranks[row]:,}", names[row], f"{ranking.scores[row]:.4f}"]
        for row in shown.tolist()
    ]
    lines = list(_basis(ranking))
    if long:
        rows.insert(_BEST_SHOWN, ["...", f"{len(order) - len(shown):,} more", ""])
        lines += [] if saved else ["--out ranks.csv writes each item's rank and score."]
    if disputed := disagreements(ranking.table, most=3):
        lines += ["The experts disagree most on:", *(f"  {disagreement(d)}" for d in disputed)]
    body = table(["Rank", "Item", "Score"], rows, "rlr")
    return Group(title, body, *closing(ranking.table, ranking.warnings, lines))


def _basis(ranking: Ranking) -> Iterator[str]:
    """The criteria with their weights, by direction."""
    weighted = zip(ranking.table.criteria, ranking.weights, strict=True)
    heaviest = sorted(weighted, key=lambda pair: -round(pair[1], 9))
    for direction, heading in (("benefit", "More"), ("cost", "Less")):
        named = [f"{c.name} {w:.3f}" for c, w in heaviest if w > 0 and c.direction == direction]
        if named:
            yield f"{heading} is better, with weight: {listed(named, most=12)}"
