"""The rows of the page's lists and tables, each capped so that the page stays small."""

from itertools import groupby
from typing import Any

import numpy as np

from ifsclust.decision.grouping import Grouping
from ifsclust.report.answer import Answer
from ifsclust.report.findings.groups import LISTED_IN_FULL
from ifsclust.report.listing import Listing, heaviest
from ifsclust.report.plots.data import Scene
from ifsclust.report.plots.profiles import Profile, profile

Row = dict[str, Any]

_GROUPS = 60
_GROUPS_ACROSS = 6
_CRITERIA = 25
_PRINTED_IN_FULL, _PRINTED = 200, 36


def cards(answer: Answer, grouping: Grouping) -> list[Row]:
    """The groups to show, in their order. If there are too many, only the best are shown."""
    ranked = grouping.group_ranking
    shown = range(grouping.c) if ranked is None or grouping.c <= _GROUPS else ranked.order
    return [_group(answer, grouping, k) for k in shown[:_GROUPS]]


def profiles(scene: Scene) -> Row:
    """The criteria on which the groups differ most. Few groups are columns, and many are rows."""
    across = len(scene.groups) <= _GROUPS_ACROSS
    shown: list[Profile] = [profile(scene, j) for j in scene.leading(15 if across else 6)]
    return {"across": across, "criteria": shown}


def heat_map(answer: Answer, listing: Listing) -> Row:
    """The heat map's columns, its rows group by group, and how many of each group to print."""
    shown = set(heaviest(answer)[:_CRITERIA].tolist())
    count, grouping = len(listing.rows), answer.grouping
    labels = [None] * count if grouping is None else grouping.labels[listing.rows].tolist()
    bands = [(k, list(run)) for k, run in groupby(range(count), labels.__getitem__)]
    return {
        "columns": [(at, each) for at, each in enumerate(listing.columns) if each.place in shown],
        "bands": bands,
        "printed": count if count <= _PRINTED_IN_FULL else max(_PRINTED // len(bands), 1),
    }


def marks(answer: Answer, most_cells: int) -> Row | None:
    """The evaluators' marks, with the rows of each item together."""
    if (given := answer.marks) is None:
        return None
    rows = given.rows(most_cells)
    return {
        "criteria": [given.panel.criteria[j].name for j in given.places],
        "runs": [(name, list(run)) for name, run in groupby(rows, lambda row: row[0])],
        "shown": len(rows),
        "total": len(given.panel.item_of),
    }


def _group(answer: Answer, grouping: Grouping, k: int) -> Row:
    group, ranked = grouping.groups[k], grouping.group_ranking
    few = len(grouping.table) <= LISTED_IN_FULL
    return {
        "index": k,
        "group": group,
        "members": list(map(answer.name, np.flatnonzero(grouping.labels == k))) if few else [],
        "typical": "" if group.typical is None else answer.name(group.typical),
        "rank": 0 if ranked is None or grouping.c == 1 else int(ranked.ranks[k]),
        "level": ranked is not None and bool(ranked.level_with(k)),
        "score": None if ranked is None else ranked.scores[k],
        "best": answer.best_of(k),
    }
