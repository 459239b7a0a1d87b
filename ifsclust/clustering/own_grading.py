"""Prototypes that grade items by something other than the Euclidean distance."""

import attrs
import numpy as np

from ifsclust.clustering.engine.block import Block
from ifsclust.clustering.engine.rows import NO_GROUP, Rows
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.values import Floats, Ints


@attrs.frozen(eq=False)
class OwnGrading(Prototypes):
    """Memberships follow `grade` and labels follow `remoteness`, a block at a time."""

    def remoteness(self, block: Block) -> Floats:
        """(b, c) least where the membership is largest, even if memberships round to a tie."""
        return self.dissimilarities(block)

    def memberships(self, rows: Rows) -> Floats:
        def grade(block: Block) -> Floats:
            return np.where(block.stretch[:, None] > 0, self.grade(block), np.nan)

        return rows.each(grade, len(self.centers))

    def labels(self, rows: Rows) -> Ints:
        def label(block: Block) -> Ints:
            return np.where(block.stretch > 0, self.remoteness(block).argmin(axis=1), NO_GROUP)

        return rows.each(label, len(self.centers))
