"""A ranking in plain sentences, for the list of findings."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import counted, listed
from ifsclust.ranking.dominance import LISTED_IN_FULL
from ifsclust.ranking.methods import ROUNDING
from ifsclust.ranking.points import ValueFunction
from ifsclust.ranking.result import Difference, Ranking
from ifsclust.ranking.sensitivity import WeightRange
from ifsclust.report.points import margin, percent, score_text
from ifsclust.table import DecisionTable
from ifsclust.text.labels import named_items
from ifsclust.values import Floats


def safety(ranking: Ranking) -> str:
    """How safe the winner is: its lead, the nearest weight that undoes it, and what is open."""
    names, first = ranking.table.names, ranking.ranks == 1
    if first.sum() > 1:
        return f"First place is shared by {named_items(names, first)}."
    winner = int(first.argmax())
    if not (behind := ranking.ranks == 2).any():
        return f"{names[winner]} has no rival."
    second = int(behind.argmax())
    said = [f"{names[winner]} leads {names[second]} by {margin(ranking, winner, second)}."]
    if ranking.sensitivity is not None and ranking.bounds is not None:
        upsets = [upset for each in ranking.sensitivity for upset in _upsets(each)]
        said.append(min(upsets)[1] if upsets else "No change of one weight undoes that.")
        low, high = ranking.bounds
        if rivals := int(np.count_nonzero(np.delete(high, winner) > low[winner] + ROUNDING)):
            said.append(f"Unsure or missing ratings leave {counted(rivals, 'other')} within reach.")
    for loser, other in list((ranking.winners_without or {}).items())[:2]:
        said.append(f"Without {loser}, {other} would win instead.")
    return " ".join(said)


def _upsets(weights: WeightRange) -> Iterator[tuple[float, str]]:
    """For each end of the range at which a rival wins: how far off it is, and a sentence."""
    for end, rival, side in (
        (weights.low, weights.below, "under"),
        (weights.high, weights.above, "over"),
    ):
        if rival is not None:
            places = 1 if abs(end - weights.weight) < 0.02 or end < 0.02 else 0
            moved = f"{side} {end:.{places}%}, not {percent(weights.weight, places)}"
            if abs(end - weights.weight) < 0.001:
                way = "less" if side == "under" else "more"
                moved = f"even slightly {way} than its {percent(weights.weight)}"
            yield abs(end - weights.weight), f"{rival} wins if {weights.name} weighs {moved}."


def directions(ranking: Ranking) -> list[str]:
    """Which way each amount counts. It is said because --cost makes benefits of the rest."""
    weighted = zip(ranking.table.criteria, ranking.weights, strict=True)
    amounts = [c for c, weight in weighted if weight and kind_of(c).is_amount and not c.terms]
    more, less = ([c.name for c in amounts if c.direction == way] for way in ("benefit", "cost"))
    said = f"Less is better on {listed(less)}, and more on {listed(more)}."
    return [said] if more and less else []


def best_excluded(ranking: Ranking) -> list[str]:
    """Where an excluded item had the best amount, its exclusion has changed the others' points."""
    excluded, found = ranking.table.excluded, []
    if ranking.method != "points" or not len(excluded):
        return []
    for j, function in ranking.value_functions.items():
        if ranking.weights.values[j] and function.rule in ("ratio", "offset", "min-max"):
            amounts = kind_of(function.criterion).score(excluded.columns[j])
            lead = function.low - amounts if function.cost else amounts - function.high
            if (lead > 0).any():
                found.append((j, function, int(np.nanargmax(lead))))
    if not found:
        return []
    (j, function, row), *others = sorted(found, key=lambda x: -ranking.weights.values[x[0]])
    end, best = (function.low, "least") if function.cost else (function.high, "greatest")
    said = (
        f"{function.criterion.name} is scored against the {best} among those who compete "
        f"({end:,.10g}), and not against that of {excluded.names[row]}, which is excluded "
        f"({float(kind_of(function.criterion).score(excluded.columns[j])[row]):,.10g})."
    )
    alike = listed([each.criterion.name for _, each, _ in others])
    return [f"{said} An excluded item was also best on {alike}." if others else said]


def wins(ranking: Ranking) -> list[str]:
    if ranking.wins is None:
        return []
    rows = np.argsort(-ranking.wins, kind="stable")[: np.count_nonzero(ranking.wins >= 0.005)]
    shares = [f"{ranking.table.names[row]} {ranking.wins[row]:.0%}" for row in rows[:5].tolist()]
    return [f"Wins when weights and ratings are varied at random: {listed(shares, 5, len(rows))}."]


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


def lead(ranking: Ranking, difference: Difference) -> str:
    (first, second), gap = difference.items, difference.gap
    if abs(gap) <= ROUNDING:
        return f"{first} and {second} tie"
    side = "above" if gap > 0 else "below"
    return f"{first} is {side} {second} by {margin(ranking, *difference.rows)}"


def shares(criteria: Sequence[Criterion], values: Floats, places: int = 1) -> str:
    """As in "price 40.0%, quality 35.0%", the largest first."""
    order = np.argsort(-values.round(9), kind="stable")[:12]
    return listed(
        [f"{criteria[j].name} {percent(values[j], places)}" for j in order], 12, len(values)
    )


def weights(ranking: Ranking) -> list[str]:
    """The criteria with their weights, by direction."""
    criteria, values, lines = ranking.table.criteria, ranking.weights.values, []
    headings = {"benefit": "More", "cost": "Less", "target": "Nearer the target"}
    for direction, heading in headings.items():
        if places := [j for j in np.flatnonzero(values) if criteria[j].direction == direction]:
            named = shares([criteria[j] for j in places], values[places])
            lines.append(f"{heading} is better: {named}")
    if unweighted := [criteria[j].name for j in np.flatnonzero(values == 0)]:
        lines.append(f"No weight: {listed(unweighted, most=12)}")
    return lines


def valuation(functions: Iterable[ValueFunction]) -> list[str]:
    """How cells become points, so that a reader can work a score out again."""
    if not (rules := formulas(functions)):
        return []
    return ["A cell x earns a share of its criterion's weight. That share is, for", *rules]


def formulas(functions: Iterable[ValueFunction]) -> list[str]:
    """Each criterion's rule in words, and for a number also as a formula."""
    rules = {}
    for function in functions:
        formula = "" if function.rule in ("rating", "yes/no") else f", as {function.formula}"
        rules[function.criterion.name] = function.in_words + formula
    return rule_lines(rules)


def rule_lines(rules: dict[str, str]) -> list[str]:
    """From each criterion's rule, a line for each rule: "quality, service: a mark out of 5"."""
    alike: dict[str, list[str]] = {}
    for name, rule in rules.items():
        alike.setdefault(rule, []).append(name)
    return [f"{listed(names, 25)}: {rule}" for rule, names in alike.items()]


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


def why_first(ranking: Ranking) -> str:
    """The winner's score, and the criteria on which it stands above or below the mean item."""
    row = int(ranking.order[0])
    score, top = ranking.scores[row], ranking.out_of
    scale = "out of 100" if ranking.method == "points" else f"by {ranking.method}"
    said = f"{score_text(ranking, score)} {scale}"
    if top and top != 100:
        said += f", or {score * top:.2f} out of {top:g}"
    if (count := np.count_nonzero(ranking.ranks == 1)) > 1:
        return f"The first {count:,} items each score {said}."
    leads = sorted(_leads(ranking, row), key=lambda pair: -round(pair[0], 12))
    reasons = []
    if gains := [text for points, text in leads[:2] if points > 0]:
        reasons.append(f"gains most on {' and '.join(gains)}")
    if leads and leads[-1][0] < 0:
        reasons.append(f"loses most on {leads[-1][1]}")
    against = f" Against the average item it {', and '.join(reasons)}." if reasons else ""
    return f"{ranking.table.names[row]} scores {said}.{against}"


def _leads(ranking: Ranking, row: int) -> Iterator[tuple[float, str]]:
    """An item's points over the mean item's on each criterion, with the cell that earns them.

    Points need not be linear in the cells: a price under the mean may earn less than the mean
    points. The table itself would contradict such a reason, so it is passed over.
    """
    for j in np.flatnonzero(ranking.weights.values):
        criterion, cells = ranking.table.criteria[j], ranking.table.columns[j]
        if np.isnan(cells[row]).any():
            continue
        kind, values = kind_of(criterion), ranking.values[j]
        points = ranking.weights.values[j] * (values[row] - np.nanmean(values))
        scores = kind.score(cells)
        mean = np.asarray(np.nanmean(scores))
        better = (scores[row] - mean) * {"benefit": 1, "cost": -1}.get(criterion.direction or "", 0)
        own = _quoted(criterion, cells[row])
        if kind.is_amount and not kind.parts:
            # Rounding must not carry the average past the item's own figure.
            if kind.format(mean) == kind.format(cells[row]):
                continue
            own += f", average {kind.format(mean)}"
        if abs(points) > ROUNDING and points * better > 0:
            yield points, f"{criterion.name} {_bracketed(own)}"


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
