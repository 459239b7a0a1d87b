"""How far each group reaches, so that an item beyond all of them can be flagged.

Scales compress far-out values, which would make the oddest item look nearly ordinary. Distances
here are therefore taken on straight scales, and under the plain weights whatever the method.
"""

from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.fuzzifier import closest_gap
from ifsclust.clustering.space import Space
from ifsclust.decision.encoding import Encoding
from ifsclust.decision.typical_rows import sampled_rows
from ifsclust.values import Floats, Ints

# Coordinates are near 1 in size, so an item this near a center is on it.
_ROUNDING = 1e-9


@attrs.frozen(eq=False)
class Territory:
    """Centers in the space of the straight scales."""

    encoding: Encoding
    space: Space
    centers: Floats

    @classmethod
    def of(cls, encoding: Encoding, weights: Floats, centers: Floats) -> Self:
        """From (s,) weights and (c, k) centers as features."""
        scales = tuple(attrs.evolve(scale, fences=None) for scale in encoding.scales)
        layout, centers = encoding.layout, centers.copy()
        for bent, straight, first in zip(encoding.scales, scales, layout.starts, strict=True):
            if bent.fences is not None:
                centers[:, first] = straight.apply(bent.restore(centers[:, first]))
        space = Space.fit(centers, layout, weights)
        if len(centers) == 1:  # One center has no spread from which to take a unit.
            space = Space.fit(np.vstack([centers, centers + np.abs(centers) + 1]), layout, weights)
        return cls(Encoding(encoding.criteria, scales), space, space.embed(centers))

    def radii(self, columns: Sequence[Floats], labels: Ints) -> Floats:
        """(c,) the distance from each center beyond which an item would not be one of its kind."""
        groups = (np.flatnonzero(labels == k) for k in range(len(self.centers)))
        members = [rows[sampled_rows(len(rows))] for rows in groups]
        gaps = [
            self._rows([cells[rows] for cells in columns]).whole.squared_distances(center[None])
            ** 0.5
            for rows, center in zip(members, self.centers, strict=True)
        ]
        # A group of one item, or of copies, has no spread of its own.
        room = closest_gap(self.centers) / 4 if len(self.centers) > 1 else 0.0
        least = max(_fence(np.concatenate(gaps)), room, _ROUNDING)
        return np.maximum(list(map(_fence, gaps)), least) * self.space.unit

    def remoteness(self, columns: Sequence[Floats], radii: Floats) -> Floats:
        """(n,) the least distance to a center, in radii of its group; 0 with no known cell."""
        reaches = (radii / self.space.unit) ** 2
        ratios = self._rows(columns).each(
            lambda block: (block.squared_distances(self.centers) / reaches).min(axis=1), len(radii)
        )
        return np.asarray(np.sqrt(ratios))

    def _rows(self, columns: Sequence[Floats]) -> MemoryRows:
        points = self.space.embed(self.encoding.encode(columns))
        # A criterion of weight 0 is carried at a tiny size, which a wild value could outgrow.
        return MemoryRows(points * (self.space.shares > 0), self.space.shares)


def _fence(gaps: Floats) -> float:
    """Tukey's far fence, which a mistyped member cannot stretch, and at least twice Q3."""
    if not len(gaps):
        return 0.0
    first, third = np.quantile(gaps, [0.25, 0.75], method="lower")
    return float(third + max(3 * (third - first), third))
