"""ISODATA's rules for dropping, splitting and merging groups. Each returns the next centers."""

from functools import cached_property

import attrs
import numpy as np

from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.local_search import best_split
from ifsclust.clustering.robust_statistics import squared_gaps
from ifsclust.values import Floats

# The halves of an even cloud are separated by sqrt(3), so more than that is a gap.
APART = 1.8
# Many groups side by side look like one even cloud until it has been halved this often.
_LOOKAHEAD = 3
_NEIGHBORS = 3


@attrs.frozen(eq=False)
class Cluster:
    """The (b, d) items nearest to a (d,) center, with their (b,) weights."""

    center: Floats
    points: Floats
    weights: Floats

    @property
    def size(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def mean(self) -> Floats:
        return self.weights @ self.points / self.size if self.size else self.center

    @cached_property
    def spread(self) -> float:
        """The standard deviation along the main axis."""
        if len(self.points) < 2 or not (self.points != self.points[0]).any():
            return 0.0
        offsets = (self.points - self.mean) * np.sqrt(self.weights / self.size)[:, None]
        return float(np.linalg.norm(offsets, 2))

    def halves(self) -> tuple["Cluster", ...]:
        """The two sides of the best cut across the main axis, or none if all items are equal."""
        gain, (left, right) = best_split(self.points - self.mean, self.weights)
        side = (self.points - self.mean - (left + right) / 2) @ (right - left) > 0
        if gain == 0 or side.all() or not side.any():
            return ()
        return (
            Cluster(self.mean + left, self.points[~side], self.weights[~side]),
            Cluster(self.mean + right, self.points[side], self.weights[side]),
        )

    def joined(self, other: "Cluster") -> "Cluster":
        points = np.concatenate([self.points, other.points])
        weights = np.concatenate([self.weights, other.weights])
        return Cluster(weights @ points / weights.sum(), points, weights)


def groups_around(centers: Floats, sample: MemoryRows) -> list[Cluster]:
    """The sample by nearest center, with a blank at its center's value."""
    labels, weights = sample.nearest(centers), sample.whole.weights
    points = np.where(np.isnan(sample.points), centers[labels], sample.points)
    return [
        Cluster(center, points[labels == k], weights[labels == k])
        for k, center in enumerate(centers)
    ]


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
        """Drop the smaller half of the groups that are too small; their items may save the rest."""
        small = sorted((g for g in groups if self._is_small(g)), key=lambda group: group.size)
        dropped = small[: min((len(small) + 1) // 2, len(groups) - 1)]
        return [group.center for group in groups if group not in dropped]

    def split(self, groups: list[Cluster]) -> list[Floats]:
        return [part.center for group in groups for part in self._parts(group, _LOOKAHEAD)]

    def merge(self, groups: list[Cluster]) -> list[Floats]:
        """Merge the pairs that overlap most, each group at most once."""
        merged, taken = [], set[Cluster]()
        for pair in sorted(_neighbors(groups), key=lambda pair: _separation(*pair)):
            if taken.isdisjoint(pair) and self._belong_together(*pair):
                merged.append(pair[0].joined(pair[1]).center)
                taken.update(pair)
        return merged + [group.center for group in groups if group not in taken]

    def _is_small(self, group: Cluster) -> bool:
        return group.size < self.least * (1 - 1e-9)

    def _belong_together(self, first: Cluster, second: Cluster) -> bool:
        separation = _separation(first, second)
        if separation >= self.apart:
            return False
        # The halves of a round cloud are as wide as the whole, so no split would ever be enough.
        return separation < 1 or first.joined(second).spread <= self.widest

    def _parts(self, group: Cluster, depth: int) -> list[Cluster]:
        """The group whole, unless its halves do not belong together or hold parts that do not."""
        halves = [half for half in (group.halves() if depth else ()) if not self._is_small(half)]
        parts = [part for half in halves for part in self._parts(half, depth - 1)]
        if len(parts) > len(halves) or (len(halves) == 2 and not self._belong_together(*halves)):
            return parts
        return [group]


def least_separation(groups: list[Cluster]) -> float:
    """How far apart the two groups that overlap most are, in sums of their spreads."""
    return min((_separation(*pair) for pair in _neighbors(groups)), default=np.inf)


def _neighbors(groups: list[Cluster]) -> list[tuple[Cluster, Cluster]]:
    squares = squared_gaps(np.array([group.mean for group in groups]))
    np.fill_diagonal(squares, np.inf)
    nearest = np.argsort(squares, axis=1)[:, : min(_NEIGHBORS, len(groups) - 1)]
    return [(groups[k], groups[j]) for k, row in enumerate(nearest) for j in row]


def _separation(first: Cluster, second: Cluster) -> float:
    """The distance between the means in sums of spreads. A few items may be close by chance."""
    room = sum(group.spread * (1 + 2 / len(group.points)) for group in (first, second))
    return float(np.linalg.norm(first.mean - second.mean)) / room if room else np.inf
