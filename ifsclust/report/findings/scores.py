"""A ranking's scores as tables: of the best items, and of two items side by side."""

from collections.abc import Iterator

import numpy as np

from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import counted, listed
from ifsclust.ranking.methods import ROUNDING
from ifsclust.ranking.result import Difference, Ranking
from ifsclust.report import points
from ifsclust.report.answer import Answer
from ifsclust.report.finding import Finding, Table, heading, tabled
from ifsclust.report.formulas import cell

# A list of up to IN_FULL rows is shown whole. Of a longer one, only the first BEST_SHOWN are.
IN_FULL, BEST_SHOWN = 25, 12
_PARTS_SHOWN = 20


def best_items(answer: Answer, ranking: Ranking) -> Iterator[Finding]:
    order, name = ranking.order, "Score"
    scale = "scores out of 100" if ranking.method == "points" else f"by {ranking.method}"
    if (sole := points.sole_amount(ranking)) is not None:
        name, scale = sole.name, f"by {sole.name} alone"
    yield heading(f"{counted(len(order), 'item')}, best first  ({scale})")
    shown = (order if len(order) <= IN_FULL else order[:BEST_SHOWN]).tolist()
    hints = [f" ({about})" if about else "" for about in map(answer.hint, shown)]
    columns = [
        ["Rank", *(f"{ranking.ranks[row]:,}" for row in shown)],
        ["Item", *(ranking.table.names[row] + x for row, x in zip(shown, hints, strict=True))],
        [name, *(points.item_score(ranking, row) for row in shown)],
    ]
    if (top := ranking.out_of) and top != 100:
        marks = (f"{round(ranking.scores[row] * top, 2)} of {top:g}" for row in shown)
        columns.append(["On the scale", *marks])
    parts = _points(ranking, shown)
    below = [f"and {len(order) - len(shown):,} more"] if len(shown) < len(order) else []
    if any(text.startswith("~") for column in parts for text in column[1:]):
        below.append(points.estimate_key(ranking))
    yield tabled(Table(columns + parts, "rlr", keys=2), *below)


def _points(ranking: Ranking, rows: list[int]) -> list[list[str]]:
    """A column of points, under its heading, for each category or else each criterion."""
    counting = {j: function.criterion for j, function in ranking.value_functions.items()}
    weights = ranking.weights.values
    parts = points.score_parts(counting, weights, _PARTS_SHOWN)
    if len(parts) < 2:
        return []
    blank = np.array([blanks(cells[rows]) for cells in ranking.table.columns]).T
    shown = (
        points.part_points(
            [*parts.values()], weights * ranking.values[:, row], own, ranking.scores[row]
        )
        for row, own in zip(rows, blank, strict=True)
    )
    return list(map(list, zip(parts, *shown, strict=True)))


def of_difference(ranking: Ranking, difference: Difference) -> Iterator[Finding]:
    """Two items side by side, on the criteria on which they differ most."""
    first, second = difference.items
    if abs(difference.gap) <= ROUNDING:
        yield heading(f"{first} and {second} tie")
    else:
        side = "above" if difference.gap > 0 else "below"
        yield heading(f"{first} is {side} {second} by {points.margin(ranking, *difference.rows)}")
    places = {criterion.name: j for j, criterion in enumerate(ranking.table.criteria)}
    by_place = points.point_gaps(ranking, *difference.rows)
    gaps = [by_place[places[name]] for name in difference.differences]
    rows = []
    for name, gap in zip(difference.differences, gaps, strict=True):
        cells = [cell(ranking.table, row, places[name]) for row in difference.rows]
        rows.append([name, *cells, ("~" if "blank" in cells else "") + points.as_points(gap, "+")])
    if len(rows) > IN_FULL:
        rest = points.as_points(sum(gaps[BEST_SHOWN:]), "+")
        rows[BEST_SHOWN:] = [[f"{len(rows) - BEST_SHOWN:,} more", "", "", rest]]
    keys = [points.estimate_key(ranking)] if any(row[-1].startswith("~") for row in rows) else []
    scores = (points.score_text(ranking, ranking.scores[row]) for row in difference.rows)
    rows.append(["Score", *scores, points.as_points(sum(gaps), "+")])
    headers = ["Criterion", first, second, f"Points for {first}"]
    yield tabled(Table.of_rows(headers, rows, "lllr"), *keys, *_directions(ranking))


def _directions(ranking: Ranking) -> list[str]:
    """Which way each amount counts, since naming one cost makes benefits of all the others."""
    weighted = zip(ranking.table.criteria, ranking.weights, strict=True)
    amounts = [c for c, weight in weighted if weight and kind_of(c).is_amount and not c.terms]
    more, less = ([c.name for c in amounts if c.direction == way] for way in ("benefit", "cost"))
    said = f"Less is better on {listed(less)}, and more on {listed(more)}."
    return [said] if more and less else []
