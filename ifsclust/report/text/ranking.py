"""A ranking on one screen of a terminal."""

from collections.abc import Iterator

import numpy as np
from rich.console import Group, RenderableType

from ifsclust.algebra.display import text_width
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import counted
from ifsclust.ranking.comparison import RankingComparison
from ifsclust.ranking.result import Difference, Ranking
from ifsclust.report import ranking_sentences as say
from ifsclust.report.answer import Answer
from ifsclust.report.points import (
    apportioned,
    as_points,
    estimate_key,
    lumped,
    point_gaps,
    score_text,
    tenths,
    uncategorized,
)
from ifsclust.report.text.findings import closing, findings_text
from ifsclust.report.text.terminal import WIDTH, plain, table

_IN_FULL, _BEST_SHOWN = 25, 12
_PARTS_SHOWN = 20


def ranking_text(ranking: Ranking, saved: bool = False) -> RenderableType:
    """`saved` says that the items went to a file, so that the text need not point to --out."""
    order, answer, hint = ranking.order, Answer.of(ranking, "summary"), ""
    scale = "scores out of 100" if ranking.method == "points" else f"by {ranking.method}"
    title = plain(f"{counted(len(order), 'item')}, best first", "bold")
    title += plain(f"  ({scale})", "dim")
    shown = (order if len(order) <= _IN_FULL else order[:_BEST_SHOWN]).tolist()
    hints = [f" ({about})" if about else "" for about in map(answer.hint, shown)]
    names = [ranking.table.names[row] + about for row, about in zip(shown, hints, strict=True)]
    columns = [
        ["Rank", *(f"{ranking.ranks[row]:,}" for row in shown)],
        ["Item", *names],
        ["Score", *(score_text(ranking, ranking.scores[row]) for row in shown)],
    ]
    if (top := ranking.out_of) and top != 100:
        marks = (f"{round(ranking.scores[row] * top, 2)} of {top:g}" for row in shown)
        columns.append(["On the scale", *marks])
    points = _points(ranking, shown)
    below = [f"and {len(order) - len(shown):,} more"] if len(shown) < len(order) else []
    if below and not saved:
        hint = "--out ranks.csv writes each item's rank and score."
    if any(cell.startswith("~") for column in points for cell in column[1:]):
        below.append(estimate_key(ranking))
    return Group(
        title, *_tables(columns, points), *map(plain, below), "", findings_text(answer, hint)
    )


def why_text(ranking: Ranking, difference: Difference) -> RenderableType:
    """Two items side by side, on the criteria that part them most."""
    places = {criterion.name: j for j, criterion in enumerate(ranking.table.criteria)}
    by_place = point_gaps(ranking, *difference.rows)
    gaps = [by_place[places[name]] for name in difference.differences]
    rows = []
    for name, points in zip(difference.differences, gaps, strict=True):
        cells = [say.cell(ranking.table, row, places[name]) for row in difference.rows]
        rows.append([name, *cells, ("~" if "blank" in cells else "") + as_points(points, "+")])
    if len(rows) > _IN_FULL:
        rest = as_points(sum(gaps[_BEST_SHOWN:]), "+")
        rows[_BEST_SHOWN:] = [[f"{len(rows) - _BEST_SHOWN:,} more", "", "", rest]]
    keys = [estimate_key(ranking)] if any(row[-1].startswith("~") for row in rows) else []
    scores = (score_text(ranking, ranking.scores[row]) for row in difference.rows)
    rows.append(["Score", *scores, as_points(sum(gaps), "+")])
    headers = ["Criterion", *difference.items, f"Points for {difference.items[0]}"]
    title = plain(say.lead(ranking, difference), "bold")
    return Group(title, table(headers, rows, "lllr"), *map(plain, keys + say.directions(ranking)))


def rankings_text(comparison: RankingComparison) -> RenderableType:
    """The items that some method ranks high, with their rank under each."""
    rankings, first = comparison.rankings, comparison.rankings[0]
    wins = np.sum([each.ranks == 1 for each in rankings], axis=0)
    winner, count = first.table.names[int(wins.argmax())], counted(len(rankings), "method")
    agreed = f"{winner} is first under {wins.max()} of {count}"
    if np.isin(wins, (0, len(rankings))).all():
        agreed = f"{count} agree on the winner"
    title = f"{counted(len(first.order), 'item')}: {agreed}"
    best = np.min([each.ranks[first.order] for each in rankings], axis=0)
    shown = first.order if len(best) <= _IN_FULL else first.order[best <= _BEST_SHOWN][:_IN_FULL]
    methods = [each.method for each in rankings]
    ranks = (
        [first.table.names[row], *(f"{r.ranks[row]:,}" for r in rankings)] for row in shown.tolist()
    )
    rhos = (
        [method, *(f"{rho:.2f}".replace("nan", "-") for rho in row)]
        for method, row in zip(methods, comparison.correlations(), strict=True)
    )
    align = "l" + "r" * len(methods)
    return Group(
        plain(title, "bold") + plain(f"  ({first.weighting} weights)", "dim"),
        table(["Item", *methods], ranks, align),
        "",
        plain("Rank correlation (Spearman: 1 is the same order)", "bold"),
        table(["", *methods], rhos, align),
        *closing(first.table, first.warnings),
    )


def _points(ranking: Ranking, rows: list[int]) -> list[list[str]]:
    """A column of points, under its heading, for each category or else each criterion."""
    counting = {j: function.criterion for j, function in ranking.value_functions.items()}
    by_category = len({criterion.category for criterion in counting.values()}) > 1
    rest = uncategorized(counting.values())
    named: dict[str, list[int]] = {}
    for j, criterion in counting.items():
        heading = (criterion.category or rest) if by_category else criterion.name
        named.setdefault(heading, []).append(j)
    if len(named) < 2:
        return []
    weights = ranking.weights.values
    parts = lumped(named, weights, _PARTS_SHOWN)
    blank = np.array([blanks(cells[rows]) for cells in ranking.table.columns])
    columns = [[name] for name, _ in parts]
    for at, row in enumerate(rows):
        exact = [float(weights[places] @ ranking.values[places, row]) for _, places in parts]
        shown = apportioned(exact, tenths(ranking.scores[row]))
        for column, (_, places), points in zip(columns, parts, shown, strict=True):
            column.append(("~" if blank[places, at].any() else "") + as_points(points))
    return columns


def _tables(first: list[list[str]], more: list[list[str]]) -> Iterator[RenderableType]:
    """The columns side by side. Those that pass the screen's edge go on in a further table."""
    tables = [[*first]]
    for column in more:
        width = sum(max(map(text_width, each)) + 2 for each in (*tables[-1], column)) - 2
        if width > WIDTH and len(tables[-1]) > len(first):
            tables.append(first[:2])
        tables[-1].append(column)
    for at, columns in enumerate(tables):
        headers, *rows = zip(*columns, strict=True)
        if at:
            yield ""
        yield table(headers, rows, "rl".ljust(len(headers), "r"))
