"""The rows of the page's lists and tables, each capped so that the page stays small."""

from typing import Any

import numpy as np

from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.cluster import NO_CLEAR_GROUPS
from ifsclust.decision.grouping import Grouping
from ifsclust.report.plots.bars import by_membership
from ifsclust.report.plots.data import Scene
from ifsclust.report.plots.profiles import Profile, profile

Row = dict[str, Any]

LISTED_IN_FULL = 40
_LISTED = 1500
_GROUPS = 60
_GROUPS_ACROSS = 6
_CRITERIA = 25
_LEADERS = 10

_DIRECTIONS = {"benefit": ", more is better", "cost": ", less is better", None: ""}


def fixed(number: float | None, places: int = 2) -> str:
    return "–" if number is None or np.isnan(number) else f"{number:.{places}f}"


def cards(grouping: Grouping) -> list[Row]:
    return [_group(grouping, k) for k in range(min(grouping.c, _GROUPS))]


def best_groups(grouping: Grouping) -> list[Row]:
    """The best groups, if there is a ranking. They need not be among the cards."""
    if (ranked := grouping.group_ranking) is None or grouping.c == 1:
        return []
    return [_group(grouping, k) for k in ranked.order[:_LEADERS]]


def deciding(scene: Scene) -> list[str]:
    """The criterion that separates the groups most, and the next if it comes near."""
    shares = scene.separation
    return [scene.criteria[j].name for j in scene.leading(2) if shares[j] > shares.max() / 3]


def warnings(grouping: Grouping) -> list[str]:
    """All but those that the headline and the ranking give."""
    elsewhere = (NO_CLEAR_GROUPS, *(grouping.ranking.warnings if grouping.ranking else ()))
    return [each for each in grouping.warnings if each not in elsewhere]


def leaders(grouping: Grouping) -> list[Row]:
    """The best items, if there is a ranking."""
    if (ranking := grouping.ranking) is None:
        return []
    return [_item(grouping, row) for row in ranking.order[:_LEADERS].tolist() if ranking.ranks[row]]


def profiles(scene: Scene) -> Row:
    """The criteria that differ most. Many groups run down the page, which leaves room for few."""
    across = len(scene.groups) <= _GROUPS_ACROSS
    shown: list[Profile] = [profile(scene, j) for j in scene.leading(15 if across else 6)]
    return {"across": across, "criteria": shown}


def items(grouping: Grouping) -> list[Row]:
    """Every item by group, unless there are too many to list."""
    if len(grouping.table) > _LISTED:
        return []
    whole = Scene(grouping.partition, grouping, np.arange(len(grouping.table)))
    return [_item(grouping, row) for row in by_membership(whole).tolist()]


def criteria(grouping: Grouping) -> list[Row]:
    weights, separation = grouping.weights.values, grouping.explanation.separation
    order = np.lexsort([-separation.round(9), -weights.round(9)])
    # A criterion of little weight still belongs here if it is what splits the groups.
    shown = {*order[: _CRITERIA - 5], *np.argsort(-separation)[:5]}
    longest = max(weights.max(), separation.max())
    return [
        {
            "name": (criterion := grouping.table.criteria[j]).name,
            "kind": kind_of(criterion).title + _DIRECTIONS[criterion.direction],
            "shares": [(share, share / longest) for share in (weights[j], separation[j])],
        }
        for j in order
        if j in shown or len(order) <= _CRITERIA
    ]


def _group(grouping: Grouping, k: int) -> Row:
    names, group, ranked = grouping.table.names, grouping.groups[k], grouping.group_ranking
    best = None if ranked is None else ranked.best[k]
    return {
        "index": k,
        "group": group,
        "members": grouping.members(k) if len(names) <= LISTED_IN_FULL else [],
        "typical": "" if group.typical is None else names[group.typical],
        "rank": 0 if ranked is None or grouping.c == 1 else int(ranked.ranks[k]),
        "level": ranked is not None and bool(ranked.level_with(k)),
        "score": None if ranked is None else ranked.scores[k],
        "best": "" if best is None else names[best],
    }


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
