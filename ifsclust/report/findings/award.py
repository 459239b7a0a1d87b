"""Who wins a ranking, why, and how safely."""

from collections.abc import Iterator

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import counted, listed
from ifsclust.ranking.dominance import LISTED_IN_FULL
from ifsclust.ranking.methods import ROUNDING
from ifsclust.ranking.resampling import weights_are_open, winners_share
from ifsclust.ranking.result import Ranking
from ifsclust.ranking.sensitivity import WeightRange
from ifsclust.report.answer import NAME_WIDTH, Answer
from ifsclust.report.finding import Finding
from ifsclust.report.findings.committee import agreement
from ifsclust.report.formulas import cell, shares
from ifsclust.report.names import shortened
from ifsclust.report.points import RELATIVE_RULES, item_score, margin, percent, sole_amount
from ifsclust.text.labels import named_items
from ifsclust.values import Floats


def of_award(answer: Answer, most: int) -> Iterator[Finding]:
    ranking, alone = answer.named, answer.grouping is None
    if answer.grouping is not None and answer.grouping.classes is not None:
        yield Finding("basis", "Scored by", _weights(ranking))
        return
    yield from _winners(answer)
    yield Finding("answer", "Why", [_why_first(ranking)])
    leaders = answer.table.names.gather(ranking.order[:2])
    missed = answer.marks.missed(leaders) if answer.marks else []
    unstated = open_weights(ranking) if alone else []
    yield Finding("answer", "How safe", [safety(ranking), *missed, *unstated, *_wins(ranking)])
    moved = list(_best_excluded(ranking))
    yield Finding("answer", "Benchmark", moved[:most], len(moved))
    yield Finding("check", "First", _central_weights(ranking, min(most, 5)))
    if (typed := ranking.resolved.typed) is not None and typed.judgments is not None:
        yield Finding("check", "Committee", agreement(typed.judgments, ranking.member_winners))
    yield Finding("basis", "Weights" if alone else "Ranked by", _weights(ranking))
    if alone and len(ranking.table.criteria) > 1:
        yield Finding("check", "Outdone", _dominated(ranking))
    yield Finding("method", "Ranking by", [f"{ranking.method}, {ranking.weighting} weights"])
    limits = [f"{name}: {text}" for name, text in weight_limits(ranking).items()]
    yield Finding("method", "Weight limits", limits[:most], len(limits))


def _winners(answer: Answer) -> Iterator[Finding]:
    """Each winner's describing cells and then its criteria, if the table has describing cells."""
    winners = np.flatnonzero(answer.named.first)
    for row in winners[:3].tolist():
        texts = [f"{c.name}: {shortened(c[row], NAME_WIDTH)}" for c in answer.described if c[row]]
        criteria = answer.table.criteria
        cells = [f"{c.name}: {cell(answer.table, row, j)}" for j, c in enumerate(criteria[:12])]
        if len(criteria) > 12:
            cells.append("…")
        if texts:
            whose = f"{answer.name(row)} has " if len(winners) > 1 else ""
            yield Finding("answer", "Winner", [whose + "; ".join(texts), "; ".join(cells)])


def _why_first(ranking: Ranking) -> str:
    """The winner's score, and the criteria on which it stands above or below the mean item."""
    row = int(ranking.order[0])
    tied = np.count_nonzero(ranking.first)
    if (criterion := sole_amount(ranking)) is not None:
        who = f"{tied:,} items share" if tied > 1 else f"{ranking.table.names[row]} has"
        best = "least" if criterion.direction == "cost" else "greatest"
        return f"Only {criterion.name} counts, and {who} the {best}: {item_score(ranking, row)}."
    score, top = ranking.scores[row], ranking.out_of
    scale = "out of 100" if ranking.method == "points" else f"by {ranking.method}"
    said = f"{item_score(ranking, row)} {scale}"
    if top and top != 100:
        said += f", or {score * top:.2f} out of {top:g}"
    if tied > 1:
        return f"The first {tied:,} items each score {said}."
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
            # If both round to the same text, the reader would see no difference.
            if kind.format(mean) == kind.format(cells[row]):
                continue
            own += f", average {kind.format(mean)}"
        if abs(points) > ROUNDING and points * better > 0:
            yield points, f"{criterion.name} {own if own.startswith('(') else f'({own})'}"


def _quoted(criterion: Criterion, value: Floats) -> str:
    """A cell as text. A price keeps its cents, while a long fraction is rounded."""
    kind = kind_of(criterion)
    exact = kind.is_amount and not value.ndim and value.round(2) == value and abs(value) < 10_000
    return kind.format_cell(value) if exact else kind.format(value)


def safety(ranking: Ranking) -> str:
    """How safe the winner is: its lead, and the least change of a weight that undoes it."""
    names, first = ranking.table.names, ranking.first
    if first.sum() > 1:
        return f"First place is shared by {named_items(names, first)}."
    winner = int(first.argmax())
    if not (behind := ranking.ranks == 2).any():
        return f"{names[winner]} has no rival."
    second = int(behind.argmax())
    said = [f"{names[winner]} leads {names[second]} by {margin(ranking, winner, second)}."]
    if sole_amount(ranking) is not None:
        return said[0]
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
    """Each change of one weight that lets a rival win, as its size and a sentence."""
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


def weight_limits(ranking: Ranking) -> dict[str, str]:
    """By criterion, the weights at which others win, as in "Below 10.2%, Fir wins."."""
    limits = {}
    tied = np.count_nonzero(ranking.first) > 1
    for each in ranking.sensitivity or ():
        ends = (each.below, "Below", each.low), (each.above, "Above", each.high)
        said = " ".join(f"{side} {end:.1%}, {rival} wins." for rival, side, end in ends if rival)
        limits[each.name] = said or "No weight changes the winner."
    return dict.fromkeys(limits, "First place is shared at this weight.") if tied else limits


def open_weights(ranking: Ranking) -> list[str]:
    """How often the winner wins under random weights, unless exact ones were stated or chosen."""
    rivalry = len(ranking.order) > 1 and np.count_nonzero(ranking.weights.values) > 1
    if not (rivalry and weights_are_open(ranking)):
        return []
    row, found = int(ranking.order[0]), ranking.acceptability
    share = winners_share(ranking) if found is None else float(found.shares[row, 0])
    wins = f"{ranking.table.names[row]} wins {_share(share)} of the time"
    if ranking.resolved.name == "auto":
        return [f"No weights were stated. With weights picked at random, {wins}."]
    return [
        f"The exact weights were left open. With random ones that respect your priorities, {wins}."
    ]


def _central_weights(ranking: Ranking, most: int) -> list[str]:
    """The items that win most often, each with the weights at which it does."""
    if (found := ranking.acceptability) is None:
        return []
    firsts, said = np.nan_to_num(found.shares[:, 0]), []
    for row in np.argsort(-firsts, kind="stable")[: min(most, np.count_nonzero(firsts))].tolist():
        weights = found.central_weights[row]
        heaviest = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        named = [f"{ranking.table.criteria[j].name} {weights[j]:.0%}" for j in heaviest]
        name = ranking.table.names[row]
        said.append(f"{name} in {_share(firsts[row])} of draws, typically at {listed(named)}.")
    return said


def _share(share: float) -> str:
    """A share in words. It is never 0% or 100%, since random draws cannot prove either."""
    return "over 99%" if share > 0.99 else "less than 1%" if share < 0.01 else f"about {share:.0%}"


def _wins(ranking: Ranking) -> list[str]:
    if ranking.wins is None:
        return []
    rows = np.argsort(-ranking.wins, kind="stable")[: np.count_nonzero(ranking.wins >= 0.005)]
    often = [f"{ranking.table.names[row]} {ranking.wins[row]:.0%}" for row in rows[:5].tolist()]
    return [f"Wins when weights and ratings are varied at random: {listed(often, 5, len(rows))}."]


def _best_excluded(ranking: Ranking) -> Iterator[str]:
    """Say where an excluded item had the best amount, since that changes the others' points."""
    excluded = ranking.table.excluded
    for j, function in ranking.value_functions.items():
        if function.rule not in RELATIVE_RULES or not len(excluded):
            continue
        end, best = (function.low, "least") if function.cost else (function.high, "greatest")
        amounts = kind_of(function.criterion).score(excluded.columns[j])
        lead = end - amounts if function.cost else amounts - end
        if (lead > 0).any():
            row = int(np.nanargmax(lead))
            yield (
                f"{function.criterion.name} is scored against the {best} among those who compete "
                f"({end:,.10g}), and not against that of {excluded.names[row]}, which is excluded "
                f"({amounts[row]:,.10g})."
            )


def _dominated(ranking: Ranking) -> list[str]:
    """The items that cannot win under any weights. A long table is not searched for them."""
    if len(ranking.order) > LISTED_IN_FULL:
        return []
    beaten = [
        f"{ranking.table.names[row]} (by {better[0]})"
        for row in ranking.order.tolist()
        if (better := ranking.dominated_by[row])
    ]
    return [f"Matched or beaten on every criterion: {listed(beaten, 3)}."] if beaten else []


def _weights(ranking: Ranking) -> list[str]:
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
