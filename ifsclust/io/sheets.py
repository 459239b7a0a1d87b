"""A grouping or a ranking as the frames that are written out."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np
import polars as pl

from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.explanation import Group
from ifsclust.decision.grouping import Grouping
from ifsclust.ranking.result import Ranking

_LONGEST_CELL = 30_000


def item_results(result: Grouping | Ranking) -> pl.DataFrame:
    return result.to_frame() if isinstance(result, Ranking) else _grouped_items(result)


def summary_sheets(result: Grouping | Ranking) -> dict[str, pl.DataFrame]:
    groups = {"groups": _groups(result)} if isinstance(result, Grouping) else {}
    return groups | {"weights": _weights(result), "settings": _settings(result)}


def _grouped_items(grouping: Grouping) -> pl.DataFrame:
    """Each item's group and memberships, any score, rank and stability, and its group's label."""
    columns = grouping.to_frame().get_columns()
    if grouping.ranking is not None:
        columns += grouping.ranking.to_frame().select("score", "rank").get_columns()
    if grouping.stability is not None:
        columns.append(pl.Series("stability", grouping.stability.items, nan_to_null=True))
    if grouping.classes is not None:
        columns.append(grouping.classes.could_be())
    labels = pl.Series("group_label", [None, *(group.label for group in grouping.groups)])
    return pl.DataFrame([*columns, labels.gather(grouping.labels + 1)])


def _groups(grouping: Grouping) -> pl.DataFrame:
    names = grouping.table.names
    rows = [
        {
            "group": group.name,
            "label": group.label,
            "items": group.size,
            "most typical": None if group.typical is None else names[group.typical],
            "mean membership": group.certainty,
            **{f"share of {name}": sums[k] / sums.sum() for name, sums in grouping.totals.items()},
            **_standing(grouping, k),
            "stands out": "; ".join(map(str, group.traits)),
            **dict(_figures(grouping, group)),
        }
        for k, group in enumerate(grouping.groups)
    ]
    return pl.DataFrame(rows, infer_schema_length=None)


def _standing(grouping: Grouping, k: int) -> dict[str, object]:
    """Group k's rank, mean score, best item and stability, as far as these were worked out."""
    cells: dict[str, object] = {}
    if (ranked := grouping.group_ranking) is not None and (best := ranked.best[k]) is not None:
        cells["rank"], cells["mean score"] = int(ranked.ranks[k]), float(ranked.scores[k])
        cells["level with"] = ", ".join(grouping.groups[g].name for g in ranked.level_with(k))
        cells["best item"] = grouping.table.names[best]
    if grouping.stability is not None:
        cells["stability"] = float(grouping.stability.groups[k])
    return cells


def _figures(grouping: Grouping, group: Group) -> Iterator[tuple[str, float]]:
    """The members' own figures on each criterion, then the center."""
    criteria = grouping.table.criteria
    figures = [(c, *each) for c in criteria for each in group.summary[c.name].to_dict(c).items()]
    for criterion, heading, figure in (
        *figures,
        *((c, "center", group.center[c.name]) for c in criteria),
    ):
        if figure is not None:
            numbers = figure.values() if isinstance(figure, dict) else np.ravel(figure).tolist()
            for part, number in zip(kind_of(criterion).figure_parts, numbers, strict=True):
                yield f"{heading}: {criterion.name}" + (f" ({part})" if part else ""), number


def _weights(result: Grouping | Ranking) -> pl.DataFrame:
    criteria, entropies = result.table.criteria, result.weights.entropies
    columns: dict[str, Any] = {
        "criterion": [criterion.name for criterion in criteria],
        "kind": [criterion.kind for criterion in criteria],
        "direction": [criterion.direction or "" for criterion in criteria],
        "entropy": entropies,
        "weight": result.weights.values,
    }
    if isinstance(result, Grouping):
        columns["separation"] = result.explanation.separation
        columns["importance"] = result.importances if result.learned else None
    return pl.DataFrame({name: cells for name, cells in columns.items() if cells is not None})


def _settings(result: Grouping | Ranking) -> pl.DataFrame:
    table = result.table
    settings: dict[str, object] = {
        "ifsclust": version("ifsclust"),
        "input": table.file.name if table.file else table.source,
    }
    if isinstance(result, Grouping):
        settings |= _grouping_settings(result)
    else:
        settings |= {"method": result.method, "weights": result.weighting}
    rows = [(k, str(v)) for k, v in settings.items() if v is not None and not callable(v)]
    rows += [("required", str(text)) for text in table.options.require]
    rows += [("left out", f"{column.name}: {column.reason}") for column in table.ignored]
    rows += [("note", note) for note in table.notes]
    rows += [("warning", warning) for warning in result.warnings]
    reading = json.dumps(table.reading.to_dict(), ensure_ascii=False)
    rows.append(("reading", reading if len(reading) <= _LONGEST_CELL else "too long for a cell"))
    return pl.DataFrame(rows, schema=["setting", "value"], orient="row")


def _grouping_settings(grouping: Grouping) -> dict[str, object]:
    partition, recipe = grouping.partition, grouping.recipe
    return {
        **recipe.options,
        "method": partition.method,
        "c": partition.c,
        "m": partition.m,
        "weights": grouping.weighting,
        "entropy": getattr(recipe.entropy, "__name__", recipe.entropy),
        "scale": recipe.scale,
        "seed": recipe.seed,
        "converged": partition.converged,
        "iterations": partition.iterations,
        "objective": partition.objective,
        "clear_groups": grouping.clear_groups,
        **grouping.validity.to_dict(),
    }
