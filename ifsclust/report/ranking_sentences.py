"""A ranking in plain sentences, shared by the terminal and the page."""

from collections.abc import Iterator

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import counted, listed
from ifsclust.labels import named_items
from ifsclust.ranking.dominance import LISTED_IN_FULL
from ifsclust.ranking.methods import ROUNDING
from ifsclust.ranking.result import Difference, Ranking
from ifsclust.ranking.sensitivity import WeightRange
from ifsclust.table import DecisionTable
from ifsclust.values import Floats


def safety(ranking: Ranking) -> str:
    """How safe the winner is: its lead, the nearest weight that undoes it, and what is open."""
    names, scores, first = ranking.table.names, ranking.scores, ranking.ranks == 1
    if first.sum() > 1:
        return f"First place is shared by {named_items(names, first)}."
    winner = int(first.argmax())
    if not (behind := ranking.ranks == 2).any():
        return f"{names[winner]} has no rival."
    second = int(behind.argmax())
    said = [f"{names[winner]} leads {names[second]} by {scores[winner] - scores[second]:.2g}."]
    if ranking.sensitivity is not None and ranking.bounds is not None:
        upsets = [upset for each in ranking.sensitivity for upset in _upsets(each)]
        said.append(min(upsets)[1] if upsets else "No change of one weight undoes that.")
        low, high = ranking.bounds
        if rivals := int(
            np.count_nonzero(high > low[winner] + ROUNDING)
            - (high[winner] > low[winner] + ROUNDING)
        ):
            said.append(f"Unsure or missing ratings leave {counted(rivals, 'other')} within reach.")
    return " ".join(said)


def _upsets(weights: WeightRange) -> Iterator[tuple[float, str]]:
    for end, rival, side in (
        (weights.low, weights.below, "under"),
        (weights.high, weights.above, "over"),
    ):
        if rival is not None:
            places = 1 if abs(end - weights.weight) < 0.02 or end < 0.02 else 0
            moved = (
                f"{weights.name} weighs {side} {end:.{places}%}, not {weights.weight:.{places}%}"
            )
            yield abs(end - weights.weight), f"{rival} wins if {moved}."


def directions(ranking: Ranking) -> list[str]:
    """Which way the amounts count, since --cost makes a benefit of every one that it leaves out."""
    weighted = zip(ranking.table.criteria, ranking.weights, strict=True)
    amounts = [c for c, weight in weighted if weight and kind_of(c).is_amount and not c.terms]
    more, less = ([c.name for c in amounts if c.direction == way] for way in ("benefit", "cost"))
    said = f"Less is better on {listed(less)}, and more on {listed(more)}."
    return [said] * bool(more and less)


def wins(ranking: Ranking) -> list[str]:
    if ranking.wins is None:
        return []
    rows = np.argsort(-ranking.wins, kind="stable")[: np.count_nonzero(ranking.wins >= 0.005)]
    shares = [f"{ranking.table.names[row]} {ranking.wins[row]:.0%}" for row in rows[:5].tolist()]
    return [
        f"Wins when weights, experts and hesitancy are redrawn: {listed(shares, 5, len(rows))}."
    ]


def dominated(ranking: Ranking) -> list[str]:
    """The items that cannot win under any weights, in a table short enough to tell at once."""
    if len(ranking.order) > LISTED_IN_FULL:
        return []
    beaten = [
        f"{ranking.table.names[row]} (by {better[0]})"
        for row in ranking.order.tolist()
        if (better := ranking.dominated_by[row])
    ]
    return [f"Matched or beaten on every criterion: {listed(beaten, 3)}."] if beaten else []


def lead(difference: Difference) -> str:
    (first, second), gap = difference.items, difference.gap
    if abs(gap) <= ROUNDING:
        return f"{first} and {second} tie"
    return f"{first} is {'above' if gap > 0 else 'below'} {second} by {abs(gap):.4f}"


def cell(table: DecisionTable, row: int, j: int) -> str:
    """One cell in the table's own units or words."""
    kind, value = kind_of(table.criteria[j]), table.columns[j][row]
    if np.isnan(value).any():
        return "blank"
    exact = not kind.ordered or (
        kind.is_amount and (table.panel is None or (value.round(4) == value).all())
    )
    if exact:
        return kind.format_cell(value)
    word = kind.format(value)
    # Merged experts fall between two words, so equal words may earn unequal points.
    for term in (each for each in kind.criterion.scale if each.word == word):
        if abs(gap := float(kind.score(value) - kind.score(np.array(term.cell)))) > 1e-9:
            return f"{word} ({'+' if gap > 0 else '−'})"
    return word


def excluded(table: DecisionTable, most: int = 5) -> list[str]:
    """The items that fail a requirement, each with its reason."""
    out = table.excluded
    lines = [
        f"{name}: {why}" for name, why in zip(out.names[:most], out.reasons[:most], strict=True)
    ]
    return lines + [f"and {len(out) - most:,} more"] * (len(out) > most)


def why_first(ranking: Ranking) -> str:
    """The winner's score, and the criteria on which it stands above or below the mean item."""
    table, row = ranking.table, int(ranking.order[0])
    score, top = ranking.scores[row], ranking.out_of
    said = f"{score:.3f} out of 1" + (f", or {score * top:.2f} out of {top:g}" if top else "")
    if ranking.method != "points":
        said = f"{score:.3f} by {ranking.method}"
    if np.count_nonzero(ranking.ranks == 1) > 1:
        return f"Each scores {said}."
    leads = {
        j: weight * (ranking.values[j, row] - np.nanmean(ranking.values[j]))
        for j, weight in enumerate(ranking.weights)
        if weight and not np.isnan(table.columns[j][row]).any()
    }
    order = sorted(leads, key=lambda j: -round(leads[j], 12))

    def named(places: list[int]) -> str:
        criteria = ((table.criteria[j], table.columns[j][row]) for j in places)
        return " and ".join(f"{c.name} {_bracketed(_quoted(c, x))}" for c, x in criteria)

    gains = named([j for j in order[:2] if leads[j] > ROUNDING])
    loses = named([j for j in order[-1:] if leads[j] < -ROUNDING])
    reasons = [f"gains most on {gains}"] * bool(gains) + [f"loses most on {loses}"] * bool(loses)
    against = f" Against the average item it {', and '.join(reasons)}." * bool(reasons)
    return f"It scores {said}.{against}"


def _quoted(criterion: Criterion, value: Floats) -> str:
    """A bid keeps its cents, and a long fraction is rounded."""
    kind = kind_of(criterion)
    exact = kind.is_amount and not value.ndim and value.round(2) == value and abs(value) < 10_000
    return kind.format_cell(value) if exact else kind.format(value)


def _bracketed(text: str) -> str:
    return text if text.startswith("(") else f"({text})"


def limits(weights: WeightRange) -> str:
    """As in "Below 10.2%, Fir wins. Above 41.0%, Oak wins."."""
    ends = (weights.below, "Below", weights.low), (weights.above, "Above", weights.high)
    said = [f"{side} {end:.1%}, {rival} wins." for rival, side, end in ends if rival is not None]
    return " ".join(said) or "No weight changes the winner."
