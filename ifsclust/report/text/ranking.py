"""A ranking on one screen of a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from ifsclust.decision.ranking import Ranking
from ifsclust.errors import counted, listed
from ifsclust.report.sentences import disagreement
from ifsclust.report.text.terminal import plain, table
from ifsclust.report.text.weights import closing

_IN_FULL, _BEST_SHOWN = 25, 15
_POINTS_SHOWN = 6


def ranking_text(ranking: Ranking, saved: bool = False) -> RenderableType:
    """`saved` says that the items went to a file, so that the text need not point to --out."""
    order, criteria = ranking.order, ranking.table.criteria
    title = plain(f"{counted(len(order), 'item')}, best first", "bold")
    title += plain(f"  ({ranking.method}, {ranking.weighting} weights)", "dim")
    shown = order if len(order) <= _IN_FULL else order[:_BEST_SHOWN]
    places = list(ranking.value_functions)
    places = places if 1 < len(places) <= _POINTS_SHOWN else []
    headers = ["Rank", "Item", "Score", *["On the scale"] * bool(ranking.out_of)]
    headers += [criteria[j].name for j in places]
    rows = [_row(ranking, row, places) for row in shown.tolist()]
    lines = [*_basis(ranking), *_valuation(ranking, bool(places))]
    if len(shown) < len(order):
        rows.append(["...", f"{len(order) - len(shown):,} more"])
        lines += [] if saved else ["--out ranks.csv writes each item's rank and score."]
    if disputed := ranking.table.disagreements(3):
        lines += ["The experts disagree most on:", *(f"  {disagreement(d)}" for d in disputed)]
    body = table(headers, rows, "rl".ljust(len(headers), "r"))
    return Group(title, body, *closing(ranking.table, ranking.warnings, lines))


def _row(ranking: Ranking, row: int, places: list[int]) -> list[str]:
    cells = [f"{ranking.ranks[row]:,}", ranking.table.names[row], f"{ranking.scores[row]:.4f}"]
    if top := ranking.out_of:
        cells.append(f"{round(ranking.scores[row] * top, 2)} of {top:g}")
    return cells + [f"{ranking.points[row, j]:.3f}" for j in places if ranking.points is not None]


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
    for direction, heading in (("benefit", "More"), ("cost", "Less")):
        named = [f"{c.name} {w:.3f}" for c, w in heaviest if w > 0 and c.direction == direction]
        if named:
            yield f"{heading} is better, with weight: {listed(named, most=12)}"
    if unweighted := [c.name for c, w in heaviest if w == 0]:
        yield f"No weight: {listed(unweighted, most=12)}"
