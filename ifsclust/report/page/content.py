"""The rows of the page's lists and tables, each capped so that the page stays small."""

from typing import Any

import numpy as np

from ifsclust.decision.grouping import Grouping
from ifsclust.report.plots.profiles import Profile, profile
from ifsclust.report.plots.scene import Scene
from ifsclust.report.plots.shares import by_membership

Row = dict[str, Any]

LISTED_IN_FULL = 40
_LISTED = 1500
_GROUPS = 60
_GROUPS_ACROSS = 6
_CRITERIA = 25
_LEADERS = 10
_KINDS = {"if": "rating", "number": "number", "yes/no": "yes or no", "category": "category"}
_DIRECTIONS = {"benefit": ", more is better", "cost": ", less is better", None: ""}


def fixed(number: float | None, places: int = 2) -> str:
    return "–" if number is None or np.isnan(number) else f"{number:.{places}f}"


def cards(grouping: Grouping) -> list[Row]:
    names, ranked, rows = grouping.table.names, grouping.group_ranking, []
    most = LISTED_IN_FULL if len(names) <= LISTED_IN_FULL else 5
    for k, group in enumerate(grouping.groups[:_GROUPS]):
        best = None if ranked is None else ranked.best[k]
        rows.append(
            {
                "index": k,
                "group": group,
                "members": grouping.members(k, most),
                "typical": names[group.typical]
                if group.size > 1 and group.typical is not None
                else "",
                "rank": 0 if ranked is None or grouping.c == 1 else int(ranked.ranks[k]),
                "score": None if ranked is None else ranked.scores[k],
                "best": "" if best is None else names[best],
            }
        )
    return rows


def deciding(scene: Scene) -> list[str]:
    """The criterion that separates the groups most, and the next if it comes near."""
    shares = scene.separation
    return [scene.criteria[j].name for j in scene.leading(2) if shares[j] > shares.max() / 3]


def warnings(grouping: Grouping) -> list[str]:
    """All but the one that the headline gives."""
    said = (*grouping.warnings, *(grouping.ranking.warnings if grouping.ranking else ()))
    return [each for each in dict.fromkeys(said) if not each.startswith("No clear groups")]


def leaders(grouping: Grouping) -> list[Row]:
    """The best items, if there is a ranking."""
    if (ranking := grouping.ranking) is None:
        return []
    return [_item(grouping, row) for row in ranking.order[:_LEADERS].tolist()]


def profiles(scene: Scene) -> Row:
    """The criteria that differ most. Many groups run down the page, which leaves room for few."""
    across = len(scene.groups) <= _GROUPS_ACROSS
    shown: list[Profile] = [profile(scene, j) for j in scene.leading(15 if across else 6)]
    return {"across": across, "criteria": shown}


def items(scene: Scene) -> Row:
    """Every item by group, unless there are too many to list."""
    assert scene.grouping is not None
    count = len(scene.grouping.table)
    whole = Scene(scene.partition, scene.grouping, np.arange(count * (count <= _LISTED)))
    rows = [_item(scene.grouping, row) for row in by_membership(whole).tolist()]
    return {"rows": rows, "folded": count > LISTED_IN_FULL}


def criteria(grouping: Grouping) -> list[Row]:
    weights, separation = grouping.weights.values, grouping.explanation.separation
    order = np.lexsort([-separation.round(9), -weights.round(9)])
    # A criterion of little weight still belongs here if it is what splits the groups.
    shown = {*order[: _CRITERIA - 5], *np.argsort(-separation)[:5]}
    longest = max(weights.max(), separation.max())
    return [
        {
            "name": (criterion := grouping.table.criteria[j]).name,
            "kind": _KINDS[criterion.kind] + _DIRECTIONS[criterion.direction],
            "shares": [(share, share / longest) for share in (weights[j], separation[j])],
        }
        for j in order
        if j in shown or len(order) <= _CRITERIA
    ]


def _item(grouping: Grouping, row: int) -> Row:
    grades = np.nan_to_num(grouping.memberships[row])
    largest = np.argsort(-grades, kind="stable")[:4].tolist()
    ranking, stability = grouping.ranking, grouping.stability
    return {
        "name": grouping.table.names[row],
        "group": int(grouping.labels[row]),
        "grades": [(k, grades[k]) for k in largest if grades[k] >= 0.005],
        "rank": None if ranking is None else int(ranking.ranks[row]),
        "score": None if ranking is None else ranking.scores[row],
        "steady": None if stability is None else stability.items[row],
    }
