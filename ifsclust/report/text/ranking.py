"""A ranking on one screen of a terminal."""

from collections.abc import Iterator

import numpy as np
from rich.console import Group, RenderableType

from ifsclust.errors import counted, listed
from ifsclust.ranking.comparison import RankingComparison
from ifsclust.ranking.result import Difference, Ranking
from ifsclust.report import ranking_sentences as say
from ifsclust.report.answer import Answer
from ifsclust.report.sentences import disagreement
from ifsclust.report.text.terminal import plain, table
from ifsclust.report.text.weights import closing
from ifsclust.values import Floats

_IN_FULL, _BEST_SHOWN = 25, 12
_POINTS_SHOWN = 6


def ranking_text(ranking: Ranking, saved: bool = False) -> RenderableType:
    """`saved` says that the items went to a file, so that the text need not point to --out."""
    order = ranking.order
    title = plain(f"{counted(len(order), 'item')}, best first", "bold")
    title += plain(f"  ({ranking.method}, {ranking.weighting} weights)", "dim")
    shown = order if len(order) <= _IN_FULL else order[:_BEST_SHOWN]
    parts = _parts(ranking)
    headers = ["Rank", "Item", "Score", *["On the scale"] * bool(ranking.out_of)]
    headers += parts
    answer = Answer(ranking.table, None, ranking)
    rows = [_row(answer, row, parts) for row in shown.tolist()]
    named = answer.named
    lines = [f"How safe: {say.safety(named)}", *say.wins(named), *say.dominated(named)]
    lines += [*_basis(ranking), *_valuation(ranking, bool(parts))]
    if len(shown) < len(order):
        rows.append(["...", f"{len(order) - len(shown):,} more"])
        lines += [] if saved else ["--out ranks.csv writes each item's rank and score."]
    if disputed := ranking.table.disagreements(1):
        lines.append(f"The experts disagree most on {disagreement(disputed[0])}.")
    body = table(headers, rows, "rl".ljust(len(headers), "r"))
    return Group(title, body, *closing(ranking.table, ranking.warnings, lines))


def why_text(ranking: Ranking, difference: Difference) -> RenderableType:
    """Two items side by side, on the criteria that part them most."""
    places = {criterion.name: j for j, criterion in enumerate(ranking.table.criteria)}
    rows = [
        [
            name,
            *(say.cell(ranking.table, row, places[name]) for row in difference.rows),
            f"{gap + 0.0:+.4f}",
        ]
        for name, gap in difference.differences.items()
    ]
    if len(rows) > _IN_FULL:
        rest = sum(list(difference.differences.values())[_BEST_SHOWN:])
        rows[_BEST_SHOWN:] = [[f"{len(rows) - _BEST_SHOWN:,} more", "", "", f"{rest:+.4f}"]]
    headers = ["Criterion", *difference.items, f"Points for {difference.items[0]}"]
    body = table(headers, rows, "lllr")
    return Group(plain(say.lead(difference), "bold"), body, *map(plain, say.directions(ranking)))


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


def _parts(ranking: Ranking) -> dict[str, Floats]:
    """The points by category, or else by criterion, where they fit."""
    functions = ranking.value_functions
    if 1 < len(ranking.points_by_category) <= _POINTS_SHOWN:
        return ranking.points_by_category
    if 1 < len(functions) <= _POINTS_SHOWN:
        return {
            f.criterion.name: ranking.weights.values[j] * ranking.values[j]
            for j, f in functions.items()
        }
    return {}


def _row(answer: Answer, row: int, parts: dict[str, Floats]) -> list[str]:
    ranking, hint = answer.ranking, answer.hint(row)
    assert ranking is not None
    name = ranking.table.names[row] + f" ({hint})" * bool(hint)
    cells = [f"{ranking.ranks[row]:,}", name, f"{ranking.scores[row]:.4f}"]
    if top := ranking.out_of:
        cells.append(f"{round(ranking.scores[row] * top, 2)} of {top:g}")
    return cells + [f"{points[row]:.3f}" for points in parts.values()]


def _valuation(ranking: Ranking, by_criterion: bool) -> Iterator[str]:
    """How cells became points, so that a reader can work a score out again."""
    alike: dict[str, list[str]] = {}
    for j, function in ranking.value_functions.items():
        alike.setdefault(function.formula, []).append(ranking.table.criteria[j].name)
    if alike:
        formulas = [f"{listed(names)}: {formula}" for formula, names in alike.items()]
        more = f"; and {len(formulas) - 12:,} more" * (len(formulas) > 12)
        shown = "The columns give points" if by_criterion else "Scores add up points"
        yield f"{shown}: weight times value. Values: {'; '.join(formulas[:12])}{more}."


def _basis(ranking: Ranking) -> Iterator[str]:
    """The criteria with their weights, by direction."""
    weighted = zip(ranking.table.criteria, ranking.weights, strict=True)
    heaviest = sorted(weighted, key=lambda pair: -round(pair[1], 9))
    for direction, heading in (
        ("benefit", "More"),
        ("cost", "Less"),
        ("target", "Nearer the target"),
    ):
        named = [f"{c.name} {w:.3f}" for c, w in heaviest if w > 0 and c.direction == direction]
        if named:
            yield f"{heading} is better, with weight: {listed(named, most=12)}"
    if unweighted := [c.name for c, w in heaviest if w == 0]:
        yield f"No weight: {listed(unweighted, most=12)}"
