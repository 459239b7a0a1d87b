"""A grouping on one screen of a terminal."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl
from rich.console import Group, RenderableType

from ifsclust.criteria.kinds.number import short_number
from ifsclust.decision.cluster import NO_CLEAR_GROUPS
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed
from ifsclust.ranking.result import Ranking
from ifsclust.report import ranking_sentences, sentences
from ifsclust.report.steps import steps
from ifsclust.report.text.terminal import labelled, plain, table, under
from ifsclust.values import Floats

# Up to this many items, every name is shown.
_SHORT_TABLE = 40
_GROUPS_IN_FULL = 4
_GROUPS_SHOWN = 40
_WEIGHTS_SHOWN = 12
_BORDERLINE_SHOWN = 3
_EXPLAINED_ITEMS = 200
_EXPLAINED_COLUMNS = 7
_EXPLAINED_PAIRS = 4


def grouping_text(grouping: Grouping, saved: bool = False) -> RenderableType:
    """`saved` says that the items went to a file, so that the text need not point to --out."""
    title = plain(sentences.headline(grouping), "bold") + plain(
        f"  ({sentences.method(grouping)})", "dim"
    )
    groups: Iterable[RenderableType] = (
        _in_full(grouping)
        if grouping.c <= _GROUPS_IN_FULL
        else [labelled(list(_in_brief(grouping)), width=3), ""]
    )
    parts: list[RenderableType] = [title, "", *groups, labelled(list(_findings(grouping, saved)))]
    if grouping.truth is not None:
        parts += ["", *_truth(grouping)]
    return Group(*parts)


def steps_text(result: Grouping | Ranking) -> RenderableType:
    """The intermediate tables, numbered and captioned."""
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
    return Group(*parts)


def _in_full(grouping: Grouping) -> Iterator[RenderableType]:
    for k, group in enumerate(grouping.groups):
        head = plain(f"{group.name}  {group.label}", "bold cyan")
        head += plain(f": {counted(group.size, 'item')}", "bold")
        if group.size > 1 and group.typical is not None:
            head += plain(f", most typical {grouping.table.names[group.typical]}")
        if group.size and grouping.partition.m > 1:
            head += plain(f", {'mean ' * (group.size > 1)}membership {group.certainty:.2f}")
        traits = [*map(str, group.traits), *sentences.mostly(list(group.mostly))]
        lines = [("  Members", _members(grouping, k)), *under("  Stands out", traits)]
        yield from (head, labelled(lines if group.size else []), "")


def _in_brief(grouping: Grouping) -> Iterator[tuple[str, str]]:
    """Two lines for each group, so that many still fit on a screen."""
    for k, group in enumerate(grouping.groups[:_GROUPS_SHOWN]):
        items = f"{group.label}: {counted(group.size, 'item')}"
        if len(grouping.table) <= _SHORT_TABLE:
            items += f" ({_members(grouping, k)})"
        elif group.typical is not None:
            items += f", most typical {grouping.table.names[group.typical]}"
        traits = [trait.brief for trait in group.traits]
        traits += [f"{column} mostly {value}" for column, value, _ in group.mostly[:1]]
        yield from under(group.name, [items, "; ".join(traits)])
    if grouping.c > _GROUPS_SHOWN:
        yield "", f"and {counted(grouping.c - _GROUPS_SHOWN, 'more group')}"


def _members(grouping: Grouping, k: int) -> str:
    most = _SHORT_TABLE if len(grouping.table) <= _SHORT_TABLE else 5
    return listed(grouping.members(k, most), most, grouping.groups[k].size)


def _findings(grouping: Grouping, saved: bool) -> Iterator[tuple[str, str]]:
    is_sample = len(grouping.table) < (grouping.sample_of or 0)
    between, shown = grouping.explanation.between, grouping.explanation.borderline
    torn = [sentences.borderline(grouping, item) for item in shown[:_BORDERLINE_SHOWN]]
    if len(between) > len(torn):
        more = counted(len(between) - len(torn), "more item")
        torn.append(f"and {more}" + " of the sample" * is_sample)
    if grouping.partition.m > 1 and grouping.c > 1:
        nobody = "no item" + " of the sample" * is_sample
        yield from under("Between", torn or [f"{nobody} sits between groups"])
    yield from under("Ranking", sentences.best_groups(grouping))
    yield from under("Best items", sentences.best_items(grouping))
    if grouping.ranking is not None:
        yield from under("Directions", ranking_sentences.directions(grouping.ranking))
        yield "How safe", ranking_sentences.safety(grouping.ranking)
    yield from under("Excluded", ranking_sentences.excluded(grouping.table, 3))
    yield from under("Changes", sentences.changes(grouping))
    if grouping.choice is not None:
        yield "How many", sentences.choice(grouping)
    yield "How sure", sentences.certainty(grouping)
    yield from under("Stability", sentences.stability(grouping))
    yield from under("Disputed", list(map(sentences.disagreement, grouping.disagreements[:3])))
    if not grouping.recipe.precomputed:
        yield from _what_counted(grouping)
    yield from under("Left out", sentences.left_out(grouping))
    said = [warning for warning in grouping.warnings if warning != NO_CLEAR_GROUPS]
    said += grouping.ranking.warnings if grouping.ranking else ()
    yield from under("Warning", list(dict.fromkeys(said)))
    if is_sample:
        source = f"Named items, figures and the verdict come from {len(grouping.table):,} rows."
        covered = "Sizes" if grouping.learned else "Sizes and centers"
        yield "Sample", f"{covered} cover all rows. {source}"
    if len(grouping.table) > _SHORT_TABLE and not saved:
        out = "groups.csv" if grouping.sample_of is None else "groups/"
        yield "All items", f"--out {out} writes each item's group and memberships."


def _what_counted(grouping: Grouping) -> Iterator[tuple[str, str]]:
    weights = _shares(grouping, grouping.weights.values, "{:.3f}", _WEIGHTS_SHOWN)
    if grouping.learned:
        yield "Grouped by", _shares(grouping, grouping.importances, "{:.0%}", _WEIGHTS_SHOWN)
        if grouping.ranking is not None:
            yield "Ranked by", weights
    else:
        yield "Weights", weights
        if grouping.c > 1:
            yield "Separation", _shares(grouping, grouping.explanation.separation, "{:.0%}", 6)
    if grouping.log_scaled:
        yield "Log scale", listed(list(grouping.log_scaled), _WEIGHTS_SHOWN)


def _shares(grouping: Grouping, shares: Floats, form: str, most: int) -> str:
    order = np.argsort(-shares.round(9), kind="stable")[:most]
    named = [f"{grouping.table.criteria[j].name} {form.format(shares[j])}" for j in order]
    return listed(named, most, len(shares))


def _truth(grouping: Grouping) -> Iterator[RenderableType]:
    truth = grouping.truth
    assert truth is not None
    scores = f"accuracy {truth.accuracy:.1%}, ARI {truth.ari:.3f}"
    yield plain(f"Against the known classes: {scores}", "bold")
    if len(truth.classes) <= 12 and grouping.c <= _GROUPS_SHOWN:
        yield _frame(truth.to_frame())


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
    headers = frame.columns
    return table(headers, ([cell(value) for value in row] for row in frame.iter_rows()), align)
