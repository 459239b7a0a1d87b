"""A grouping on one screen of a terminal."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl
from rich.console import Group, RenderableType

from ifsclust.criteria.kinds.number import short_number
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed
from ifsclust.ranking.result import Ranking
from ifsclust.report import sentences
from ifsclust.report.answer import Answer
from ifsclust.report.steps import steps
from ifsclust.report.text.findings import findings_text
from ifsclust.report.text.terminal import labelled, plain, table, under

# Up to this many items, every name is shown.
_SHORT_TABLE = 40
_GROUPS_IN_FULL = 4
_GROUPS_SHOWN = 40
_EXPLAINED_ITEMS = 200
_EXPLAINED_COLUMNS = 7
_EXPLAINED_PAIRS = 4


def grouping_text(grouping: Grouping, saved: bool = False) -> RenderableType:
    """`saved` says that the items went to a file, so that the text need not point to --out."""
    answer, hint = Answer.of(grouping, "summary"), ""
    if len(grouping.table) > _SHORT_TABLE and not saved:
        out = "groups.csv" if grouping.sample_of is None else "groups/"
        hint = f"--out {out} writes each item's group and memberships."
    title = plain(sentences.size(grouping), "bold")
    groups: Iterable[RenderableType] = (
        _in_full(answer, grouping)
        if grouping.c <= _GROUPS_IN_FULL
        else [labelled(list(_in_brief(answer, grouping)), width=3), ""]
    )
    parts: list[RenderableType] = [title, "", *groups, findings_text(answer, hint)]
    truth = grouping.truth
    if truth is not None and len(truth.classes) <= 12 and grouping.c <= _GROUPS_SHOWN:
        parts += ["", plain("Against the known classes", "bold"), _frame(truth.to_frame())]
    return Group(*parts)


def steps_text(result: Grouping | Ranking) -> RenderableType:
    """The intermediate tables, numbered and captioned, and then the findings on the method."""
    parts: list[RenderableType] = []
    if len(result.table) > _EXPLAINED_ITEMS:
        parts += [plain(f"Tables of items show the first {_EXPLAINED_ITEMS}."), ""]
    for number, (caption, frame) in enumerate(steps(result, _EXPLAINED_ITEMS), start=1):
        parts.append(plain(f"Table {number}. {caption}", "bold"))
        wide = any(dtype.is_nested() for dtype in frame.dtypes)
        size = _EXPLAINED_PAIRS if wide else _EXPLAINED_COLUMNS
        for start in range(1, frame.width, size):
            shown = frame[:, [0, *range(start, min(start + size, frame.width))]]
            parts += [_frame(shown, 9 if frame.columns == ["update", "J"] else 4), ""]
    return Group(*parts, findings_text(Answer.of(result, "summary"), explain=True), "")


def _in_full(answer: Answer, grouping: Grouping) -> Iterator[RenderableType]:
    for k, group in enumerate(grouping.groups):
        head = plain(f"{group.name}  {group.label}", "bold cyan")
        head += plain(f": {counted(group.size, 'item')}", "bold")
        members = [_members(grouping, k)]
        if group.size == 1:
            head += plain(f" ({members.pop()})")
        elif group.typical is not None:
            head += plain(f", most typical {grouping.table.names[group.typical]}")
        if group.size and grouping.partition.m > 1:
            head += plain(f", fit {group.certainty:.0%}")
        traits = [*map(str, group.traits), *sentences.mostly(answer.mostly(group))]
        lines = [*under("  Members", members), *under("  Stands out", traits)]
        yield from (head, labelled(lines if group.size else []), "")


def _in_brief(answer: Answer, grouping: Grouping) -> Iterator[tuple[str, str]]:
    """Two lines for each group, so that many still fit on a screen."""
    for k, group in enumerate(grouping.groups[:_GROUPS_SHOWN]):
        items = f"{group.label}: {counted(group.size, 'item')}"
        if len(grouping.table) <= _SHORT_TABLE:
            items += f" ({_members(grouping, k)})"
        elif group.typical is not None:
            items += f", most typical {grouping.table.names[group.typical]}"
        traits = [trait.brief for trait in group.traits]
        traits += [f"{column} mostly {value}" for column, value, _ in answer.mostly(group)[:1]]
        yield from under(group.name, [items, "; ".join(traits)])
    if grouping.c > _GROUPS_SHOWN:
        yield "", f"and {counted(grouping.c - _GROUPS_SHOWN, 'more group')}"


def _members(grouping: Grouping, k: int) -> str:
    most = _SHORT_TABLE if len(grouping.table) <= _SHORT_TABLE else 5
    return listed(grouping.members(k, most), most, grouping.groups[k].size)


def _frame(frame: pl.DataFrame, digits: int = 4) -> RenderableType:
    def cell(value: Any) -> str:
        if isinstance(value, dict):
            value = list(value.values())
        if isinstance(value, list):
            return "" if np.isnan(value[0]) else f"({', '.join(f'{x:.3f}' for x in value)})"
        if isinstance(value, float):
            small = 0.001 <= abs(value) < 1
            return f"{value:.{digits}f}" if small else short_number(value, digits + 1)
        return "" if value is None else str(value)

    align = "".join("r" if dtype.is_numeric() else "l" for dtype in frame.dtypes)
    return table(frame.columns, (list(map(cell, row)) for row in frame.iter_rows()), align)
