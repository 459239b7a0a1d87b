"""A grouping as plain JSON values."""

from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

if TYPE_CHECKING:
    from ifsclust.decision.grouping import Grouping


def record(grouping: "Grouping") -> dict[str, Any]:
    partition, table = grouping.partition, grouping.table
    memberships = grouping.memberships.tolist()
    for row in np.flatnonzero(np.isnan(grouping.memberships[:, 0])):
        memberships[row] = None
    result: dict[str, Any] = {
        "method": partition.method,
        "c": partition.c,
        "m": partition.m,
        "converged": partition.converged,
        "iterations": partition.iterations,
        "objective": partition.objective if np.isfinite(partition.objective) else None,
        "items": table.names.to_list(),
        "labels": [None if label < 0 else label for label in grouping.labels.tolist()],
        "memberships": memberships,
        "groups": [_group(grouping, k) for k in range(grouping.c)],
        "between": [
            {"item": table.names[each.row], **attrs.asdict(each)}
            for each in grouping.explanation.borderline
        ],
        "weighting": grouping.weighting,
        "criteria": _criteria(grouping),
        "ignored": [attrs.asdict(column) for column in table.ignored],
        "validity": {**grouping.validity.to_dict(), "clear_groups": grouping.clear_groups},
        "clear_groups": grouping.clear_groups,
        "warnings": list(grouping.warnings),
        "notes": list(table.notes),
    }
    if grouping.choice is not None:
        result["counts"] = grouping.choice.to_frame().fill_nan(None).to_dicts()
    if grouping.ranking is not None:
        ranking = grouping.ranking.to_dict()
        keys = "method", "scores", "ranks", "points", "out_of", "winners", "warnings"
        result["ranking"] = {key: ranking[key] for key in keys}
    if grouping.stability is not None:
        result["stability"] = grouping.stability.to_dict()
    if table.panel is not None:
        result["experts"] = dict(
            zip(table.panel.experts, table.panel.weights.tolist(), strict=True)
        )
        result["disagreements"] = [attrs.asdict(cell) for cell in grouping.disagreements]
    if (truth := grouping.truth) is not None:
        result["truth"] = {
            "accuracy": truth.accuracy,
            "ari": truth.ari,
            "classes": list(truth.classes),
            "confusion": truth.confusion.tolist(),
        }
    if grouping.sample_of is not None:
        # A sample's lists would pass for the whole's.
        for key in ("items", "labels", "memberships"):
            del result[key]
        for group in result["groups"]:
            del group["members"]
        result |= {"rows": grouping.sample_of, "sample": len(table)}
    return result


def _group(grouping: "Grouping", k: int) -> dict[str, Any]:
    group, standing = grouping.groups[k], grouping.group_ranking
    ranked: dict[str, Any] = {}
    if standing is not None and (best := standing.best[k]) is not None:
        rank, score = int(standing.ranks[k]), float(standing.scores[k])
        ranked = {"rank": rank, "score": score, "best": grouping.table.names[best]}
        ranked["level_with"] = [grouping.groups[other].name for other in standing.level_with(k)]
    return {
        "name": group.name,
        "size": group.size,
        "members": grouping.members(k),
        "center": group.center,
        "summary": {c.name: group.summary[c.name].to_dict(c) for c in grouping.table.criteria},
        "traits": [attrs.asdict(trait) for trait in group.traits],
        "mostly": [dict(zip(("column", "value", "share"), m, strict=True)) for m in group.mostly],
        "typical": None if group.typical is None else grouping.table.names[group.typical],
        "certainty": group.certainty,
        **ranked,
    }


def _criteria(grouping: "Grouping") -> list[dict[str, Any]]:
    entropies = grouping.weights.entropies
    return [
        {
            "name": criterion.name,
            "kind": criterion.kind,
            "weight": float(grouping.weights.values[j]),
            "entropy": None if entropies is None else float(entropies[j]),
            "separation": float(grouping.explanation.separation[j]),
            "direction": criterion.direction,
            "unit": criterion.unit,
        }
        for j, criterion in enumerate(grouping.table.criteria)
    ]
