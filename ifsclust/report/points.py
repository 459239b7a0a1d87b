"""Scores out of 100 as a reader sees them, rounded so that the parts add up to their total."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds.number import with_unit
from ifsclust.ranking.result import Ranking
from ifsclust.values import Bools, Floats

# The rules that measure an amount against the best among the items.
RELATIVE_RULES = ("ratio", "offset", "min-max")


def estimate_key(ranking: Ranking) -> str:
    if ranking.scorecard.worst:
        return "~ marks points for a blank cell, which counts as the worst in its column."
    return "~ marks points that rest on an estimate for a blank cell."


def tenths(score: float) -> int:
    """A score from 0 to 1 in tenths of a point. Halves round up, as in a spreadsheet."""
    return math.floor(round(1000 * score, 6) + 0.5)


def as_points(tenths: int, sign: str = "") -> str:
    """Tenths as text, such as "75.2". Pass "+" as `sign` to mark a gain; zero is never signed."""
    return f"{tenths / 10:{sign if tenths else ''}.1f}"


def out_of_100(score: float) -> str:
    return as_points(tenths(score))


def percent(share: float, places: int = 1) -> str:
    """A weight as text. Halves round up, as they do in the page's sliders."""
    return f"{share + 1e-11:.{places}%}"


def score_text(ranking: Ranking, score: float) -> str:
    """Points are out of 100. Any other method keeps the scale on which papers give it."""
    if np.isnan(score):
        return "–"
    return out_of_100(score) if ranking.method == "points" else f"{score:.4f}"


def sole_amount(ranking: Ranking) -> Criterion | None:
    """The table's only criterion, if that is a number with no scale, such as a total or a price.

    Such a number is scored against the best item, so the winner always gets 100. A reader would
    take that for full marks, and is therefore shown the numbers themselves.
    """
    criterion, *others = ranking.table.criteria
    relative = any(x.rule in RELATIVE_RULES for x in ranking.value_functions.values())
    return criterion if relative and not others and criterion.kind == "number" else None


def item_score(ranking: Ranking, row: int) -> str:
    """An item's score as text, or its amount if that is all that counts."""
    if (criterion := sole_amount(ranking)) is None or not ranking.ranks[row]:
        return score_text(ranking, ranking.scores[row])
    return with_unit(f"{ranking.table.columns[0][row]:,.12g}", criterion.unit)


def apportioned(parts: Sequence[float] | Floats, total: int) -> list[int]:
    """The parts in tenths that add up to `total`, by the largest remainder method.

    Each is rounded down or up, so no part changes its sign, and a part of zero stays zero.
    """
    whole, remainders = np.divmod((1000 * np.asarray(parts)).round(6), 1)
    whole[np.argsort(-remainders.round(6), kind="stable")[: max(total - int(whole.sum()), 0)]] += 1
    return [int(each) for each in whole]


def _gap(ranking: Ranking, first: int, second: int) -> int:
    """The difference in tenths between two rows' scores as they are shown."""
    return tenths(ranking.scores[first]) - tenths(ranking.scores[second])


def point_gaps(ranking: Ranking, first: int, second: int) -> list[int]:
    """By criterion, one item's lead over another, in tenths that add up to the gap shown."""
    points = {row: ranking.weights.values * ranking.values[:, row] for row in (first, second)}
    exact = (points[first] - points[second]).round(9)
    rounded = {row: apportioned(x, tenths(ranking.scores[row])) for row, x in points.items()}
    shown = np.subtract(rounded[first], rounded[second])
    # Subtract the rounded points that the reader sees, unless rounding would then invent a lead or
    # reverse one.
    if ((shown == 0) | (shown * exact > 0)).all():
        return list(map(int, shown))
    return apportioned(exact, _gap(ranking, first, second))


def margin(ranking: Ranking, first: int, second: int) -> str:
    """How far apart two unequal scores are shown, as in "1.2 points"."""
    if (criterion := sole_amount(ranking)) is not None:
        gap = np.ptp(ranking.table.columns[0][[first, second]])
        return f"{with_unit(f'{gap:,.10g}', criterion.unit)} on {criterion.name}"
    if ranking.method != "points":
        shown = [float(score_text(ranking, ranking.scores[row])) for row in (first, second)]
        return f"{abs(shown[0] - shown[1]):.4f}" if shown[0] != shown[1] else "less than 0.0001"
    apart = abs(_gap(ranking, first, second))
    return f"{as_points(apart)} points" if apart else "less than 0.1 points"


def score_parts(
    criteria: Mapping[int, Criterion], weights: Floats, most: int
) -> dict[str, list[int]]:
    """The named parts in which a score is shown, each with the indices of its criteria.

    The parts are the categories if there are several, and otherwise the criteria. Beyond `most`
    parts, the lightest are joined into one.
    """
    by_category = len({criterion.category for criterion in criteria.values()}) > 1
    rest = uncategorized(criteria.values())
    parts: dict[str, list[int]] = {}
    for j, each in criteria.items():
        parts.setdefault((each.category or rest) if by_category else each.name, []).append(j)
    if len(parts) > most:
        light = sorted(parts, key=lambda name: -round(weights[parts[name]].sum(), 9))[most - 1 :]
        joined = sorted(j for name in light for j in parts.pop(name))
        parts.setdefault("all others", []).extend(joined)
    return parts


def part_points(
    parts: Sequence[list[int]], points: Floats, blank: Bools, score: float
) -> list[str]:
    """One item's `points` by criterion, summed by part and rounded so as to add up to its score."""
    rounded = zip(parts, apportioned([points[x].sum() for x in parts], tenths(score)), strict=True)
    return [("~" if blank[part].any() else "") + as_points(x) for part, x in rounded]


def uncategorized(criteria: Iterable[Criterion]) -> str:
    """The heading over the criteria with no category. A lone one, often the price, is named."""
    categories = {criterion.name: criterion.category for criterion in criteria}
    names = [name for name, category in categories.items() if not category]
    return names[0] if len(names) == 1 and names[0] not in categories.values() else "other"
