"""Sentences on weights that a committee judged, or that nobody knows."""

from collections.abc import Mapping, Sequence

import numpy as np

from ifsclust.errors import listed
from ifsclust.judgments.committee import Judgments
from ifsclust.ranking.resampling import weights_are_open, winners_share
from ifsclust.ranking.result import Ranking


def open_weights(ranking: Ranking) -> list[str]:
    """For "How safe": how often the winner wins, unless exact weights were stated or chosen."""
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


def central_weights(ranking: Ranking, most: int = 3) -> list[str]:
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


def committee(ranking: Ranking) -> list[str]:
    """How far the members who gave the weights agree, and whom each one's would choose."""
    typed = ranking.resolved.typed
    if typed is None or typed.judgments is None:
        return []
    return agreement(typed.judgments) + member_winners(ranking.member_winners)


def agreement(judgments: Judgments) -> list[str]:
    if (concordance := judgments.agreement()) is None:
        return []
    members = sorted(judgments.by_member)
    rows = np.array([judgments.by_member[member].values for member in members]).round(6)
    gap, name = max(zip(np.ptp(rows, axis=0), judgments.criteria, strict=True))
    said = [
        f"Agreement on the criteria's order is {concordance:.2f}, where 0 is none and 1 is full."
    ]
    if gap >= 0.005:
        own = rows[:, judgments.criteria.index(name)]
        low, high = (f"{own[k]:.0%} ({members[k]})" for k in (own.argmin(), own.argmax()))
        said.append(f"The members differ most on {name}, from {low} to {high}.")
    return said


def member_winners(winners: Mapping[str, Sequence[str]]) -> list[str]:
    backers: dict[str, list[str]] = {}
    for member, names in winners.items():
        backers.setdefault(" tied with ".join(names[:3]), []).append(member)
    if len(backers) < 2:
        return [f"Each member's own weights choose {name}." for name in backers]
    choices = "; ".join(f"{name} for {listed(members)}" for name, members in backers.items())
    return [f"By each member's weights alone, the winner is {choices}."]


def consistency(judgments: Judgments) -> list[str]:
    """A line on each judgment of three names or more, and one on any comparison at fault."""
    said = []
    for part in judgments.parts:
        if (check := part.consistency()) is None or len(part.names) < 3:
            continue
        whose = f"{part.title}: " if part.title else ""
        if check.limit is None:
            said.append(f"{whose}No comparison can be checked against the others.")
            continue
        verdict = "within" if check.acceptable else "over"
        said.append(f"{whose}CR {check.ratio:.2f}, {verdict} the limit of {check.limit:.2f}.")
        if check.contradiction and (check.contradiction.alone or not check.acceptable):
            said.append(f"{whose}{check.contradiction}")
    return said


def _share(share: float) -> str:
    """A share in words. It is never 0% or 100%, since random draws cannot prove either."""
    return "over 99%" if share > 0.99 else "less than 1%" if share < 0.01 else f"about {share:.0%}"
