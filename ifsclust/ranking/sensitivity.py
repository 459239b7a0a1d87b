"""Weight sensitivity of a weighted sum: how far one weight may move before the winner changes.

Set w_k to t, and scale the others by (1 - t) / (1 - w_k). With g the winner's lead over an item
and d that item's lead on the value of criterion k, the two meet at (t - w_k) / (1 - w_k) =
g / (g + d). Scores are linear in t, so the ends are exact.
"""

from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.ranking.methods import ROUNDING
from ifsclust.values import Floats, Ints


@attrs.frozen
class WeightRange:
    """The weights of one criterion at which the winner stays first.

    Attributes:
        name: The criterion.
        weight: Its weight now.
        low, high: The ends of the range, from 0 to 1.
        below, above: Who wins just beyond each end; None if the range reaches 0 or 1.
    """

    name: str
    weight: float
    low: float
    high: float
    below: str | None
    above: str | None

    def to_dict(self) -> dict[str, Any]:
        keys = {"low": "from", "high": "to"}
        return {keys.get(key, key): value for key, value in attrs.asdict(self).items()}


def weight_ranges(
    criteria: dict[int, str], weights: Floats, values: Floats, scores: Floats, names: pl.Series
) -> tuple[WeightRange, ...]:
    """A range for each of the `criteria`, given by index, from (s, n) values and (n,) scores.

    If several items tie for first place, the ranges are those of the first in the file.
    """
    winner = int(np.nanargmax(scores))
    leads = scores[winner] - scores
    tied, unranked = np.flatnonzero(leads <= ROUNDING), np.flatnonzero(np.isnan(scores))
    reciprocals = np.divide(1, leads, out=np.zeros_like(leads), where=leads > ROUNDING)
    ratios, found = np.empty_like(leads), []

    def crossing(j: int, way: int) -> tuple[float, str | None]:
        """The nearest t in this direction at which another item draws level, and that item."""
        weight, end = float(weights[j]), float(way > 0)
        ahead = way * (values[j, tied] - values[j, winner])
        if weight == end or weight > 1 - ROUNDING:
            return end, None
        if ahead.max() > ROUNDING:
            return weight, names[int(tied[ahead.argmax()])]
        ratio = ratios.max() if way > 0 else ratios.min()
        meet = weight + (1 - weight) / (1 + ratio) if way * (1 + ratio) > 0 else end
        if not ROUNDING < meet < 1 - ROUNDING:
            return end, None
        # If several items draw level at the same t, the one that started farthest behind is
        # rising fastest, and so wins just beyond it.
        rivals: Ints = np.flatnonzero(
            ratios >= ratio - 1e-9 * abs(ratio) if way > 0 else ratios <= ratio - 1e-9 * ratio
        )
        return float(meet), names[int(rivals[leads[rivals].argmax()])]

    for j, name in criteria.items():
        # This is d / g for every item, worked out in place since the table may be long.
        np.subtract(values[j], values[j, winner], out=ratios)
        ratios *= reciprocals
        ratios[unranked] = 0
        (low, below), (high, above) = crossing(j, -1), crossing(j, 1)
        found.append(WeightRange(name, float(weights[j]), low, high, below, above))
    return tuple(found)
