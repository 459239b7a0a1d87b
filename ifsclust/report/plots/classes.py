"""The map of classes: the items on what defines them, with a line at each threshold."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ifsclust.criteria.conditions.condition import Subject
from ifsclust.criteria.scaling import known_cells
from ifsclust.report.names import shortened
from ifsclust.report.plots.data import Coordinate, Scene
from ifsclust.report.plots.style import FIXED, MUTED, SMALL, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# An axis is logarithmic if its greatest value is over this many times the median.
_SKEWED = 10


def defining(scene: Scene, chosen: list[int]) -> list[Subject]:
    """What a map of classes shows: the chosen criteria, or the two that most conditions name."""
    if (classes := scene.classes) is None:
        return []
    conditions = classes.rules.conditions
    ordered = (subject for subject in conditions if not subject.as_text)
    usual = sorted(ordered, key=lambda subject: -len(conditions[subject]))[:2]
    return [Subject(scene.criteria[j].name) for j in chosen] or usual


def class_axes(scene: Scene) -> list[Coordinate]:
    """The items and each class's median on what defines the classes; empty for other groups."""
    if (classes := scene.classes) is None:
        return []
    coordinates = []
    for subject in defining(scene, []):
        column = classes.columns[subject]
        scores = column.kind.score(column.cells[scene.rows])
        members = (known_cells(scores[scene.labels == k]) for k in range(scene.partition.c))
        medians = np.array([np.median(each) if len(each) else np.nan for each in members])
        coordinates.append(Coordinate.of(column.criterion, scores, medians))
    return coordinates


def draw_thresholds(
    ax: "Axes", scene: Scene, chosen: list[int], coordinates: list[Coordinate]
) -> None:
    if (classes := scene.classes) is None:
        return
    style: dict[str, Any] = {"color": MUTED, "fontsize": SMALL - 1, "ha": "right", "va": "top"}
    style["label"] = FIXED
    for axis, subject, coordinate in zip("xy", defining(scene, chosen), coordinates, strict=False):
        known = known_cells(coordinate.items)
        thresholds = {
            float(classes.columns[subject].kind.score(np.array(value))): condition.said
            for _, condition in classes.rules.conditions.get(subject, [])
            for value in condition.values
        }
        positive = len(known) and min([known.min(), *thresholds]) > 0
        if positive and known.max() > _SKEWED * np.median(known):
            getattr(ax, f"set_{axis}scale")("log")
            getattr(ax, f"{axis}axis").set_major_formatter("{x:,.10g}")
        for at, said in thresholds.items():
            (ax.axvline if axis == "x" else ax.axhline)(at, color=MUTED, lw=1, ls="--", zorder=0.8)
            x, y, turn = (at, 1.0, 90) if axis == "x" else (1.0, at, 0)
            along = getattr(ax, f"get_{axis}axis_transform")()
            literal(ax.text(x, y, shortened(said), transform=along, rotation=turn, **style))
