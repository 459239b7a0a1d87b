"""The ISODATA rules (Ball and Hall 1965): drop, split and merge. Each returns the next centers."""

import attrs
import numpy as np

from ifsclust.clustering.cmeans.robust_statistics import Cluster, neighbors, separation
from ifsclust.clustering.cmeans.splits import best_splits
from ifsclust.values import Floats

# Many groups side by side look like one even cloud, so a split looks this many halvings ahead.
_LOOKAHEAD = 3


@attrs.frozen
class Rules:
    """The thresholds, for a sample in coordinates.

    Attributes:
        least: The least weight of a group.
        widest: The largest spread of a group.
        apart: The least distance between two centers, in sums of their groups' spreads.
    """

    least: float
    widest: float
    apart: float

    def drop(self, groups: list[Cluster]) -> list[Floats]:
        """Drop the smaller half of the undersized groups. Their items may fill up the others."""
        small = sorted((g for g in groups if self._is_small(g)), key=lambda group: group.size)
        dropped = small[: min((len(small) + 1) // 2, len(groups) - 1)]
        return [group.center for group in groups if group not in dropped]

    def split(self, groups: list[Cluster]) -> list[Floats]:
        return [part.center for group in groups for part in self._parts(group, _LOOKAHEAD)]

    def merge(self, groups: list[Cluster]) -> list[Floats]:
        """Merge the pairs that overlap most, each group at most once."""
        merged, taken = [], set[Cluster]()
        for pair in sorted(neighbors(groups), key=lambda pair: separation(*pair)):
            if taken.isdisjoint(pair) and self._belong_together(*pair):
                merged.append(_joined(*pair).center)
                taken.update(pair)
        return merged + [group.center for group in groups if group not in taken]

    def _is_small(self, group: Cluster) -> bool:
        return group.size < self.least * (1 - 1e-9)

    def _belong_together(self, first: Cluster, second: Cluster) -> bool:
        if (gap := separation(first, second)) >= self.apart:
            return False
        # Strongly overlapping groups merge even if too wide. The halves of a round cloud are as
        # wide as the whole, so it would otherwise be split without end.
        return gap < 1 or _joined(first, second).spread <= self.widest

    def _parts(self, group: Cluster, depth: int) -> list[Cluster]:
        """Halve the group up to `depth` times, and keep the cuts that lead to separate parts."""
        halves = [half for half in (_halves(group) if depth else ()) if not self._is_small(half)]
        parts = [part for half in halves for part in self._parts(half, depth - 1)]
        if len(parts) > len(halves) or (len(halves) == 2 and not self._belong_together(*halves)):
            return parts
        return [group]


def _halves(group: Cluster) -> list[Cluster]:
    """The two sides of the best cut across the principal axis; none if all items are equal."""
    one = np.zeros(len(group.points), np.intp)
    (gain,), ((left, right),) = best_splits(group.points - group.mean, group.weights, one, 1)
    side = (group.points - group.mean - (left + right) / 2) @ (right - left) > 0
    if gain == 0 or side.all() or not side.any():
        return []
    return [
        Cluster(group.mean + shift, group.points[rows], group.weights[rows])
        for shift, rows in ((left, ~side), (right, side))
    ]


def _joined(first: Cluster, second: Cluster) -> Cluster:
    points = np.concatenate([first.points, second.points])
    weights = np.concatenate([first.weights, second.weights])
    return Cluster(weights @ points / weights.sum(), points, weights)
