"""How far a committee's judgments agree, between the members and within each one's own."""

from collections.abc import Mapping, Sequence

import numpy as np

from ifsclust.errors import listed
from ifsclust.judgments.committee import Judgments


def agreement(judgments: Judgments, winners: Mapping[str, Sequence[str]]) -> list[str]:
    """How far the members agree, and who `winners` says would win by each one's weights alone."""
    said = []
    if (concordance := judgments.agreement()) is not None:
        scale = "where 0 is none and 1 is full"
        said.append(f"Agreement on the criteria's order is {concordance:.2f}, {scale}.")
        members = sorted(judgments.by_member)
        rows = np.array([judgments.by_member[member].values for member in members]).round(6)
        gap, name = max(zip(np.ptp(rows, axis=0), judgments.criteria, strict=True))
        if gap >= 0.005:
            own = rows[:, judgments.criteria.index(name)]
            low, high = (f"{own[k]:.0%} ({members[k]})" for k in (own.argmin(), own.argmax()))
            said.append(f"The members differ most on {name}, from {low} to {high}.")
    backers: dict[str, list[str]] = {}
    for member, names in winners.items():
        backers.setdefault(" tied with ".join(names[:3]), []).append(member)
    if len(backers) < 2:
        return said + [f"Each member's own weights choose {name}." for name in backers]
    choices = "; ".join(f"{name} for {listed(members)}" for name, members in backers.items())
    return [*said, f"By each member's weights alone, the winner is {choices}."]


def consistency(judgments: Judgments) -> list[str]:
    """Whether each set of answers is consistent, and which comparison is most at fault."""
    said = []
    for part in judgments.parts:
        if (check := part.consistency()) is None or len(part.names) < 3:
            continue
        whose = f"{part.title}: " if part.title else ""
        if check.limit is None:
            said.append(f"{whose}No comparison can be checked against the others.")
            continue
        verdict = "fit together" if check.acceptable else "contradict each other"
        figures = f"consistency ratio {check.ratio:.2f}, limit {check.limit:.2f}"
        said.append(f"{whose}The answers {verdict} ({figures}).")
        if check.contradiction and (check.contradiction.alone or not check.acceptable):
            said.append(f"{whose}{check.contradiction}")
    return said
