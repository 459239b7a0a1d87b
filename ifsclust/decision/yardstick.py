"""How far each cell falls short of the best in its column, which is all that a ranking reads."""

from typing import Self

import attrs
import numpy as np

from ifsclust.decision.criterion import Criterion
from ifsclust.decision.scaling import Scale, guarded
from ifsclust.decision.typical_rows import sampled_rows
from ifsclust.values import Floats


@attrs.frozen(eq=False)
class Yardstick:
    """One criterion's ideal. Its arrays have t rows: mu and nu, or else the one number.

    Attributes:
        scale: Compresses a number's far-out values.
        step: What one unit of that scale counts for.
        best: (t, 1) the ideal.
        reach: (t, 1) the shortfall of the worst.
        best_score: The ideal's mu - nu, or nu - mu on a cost; 1 for a number.
    """

    scale: Scale | None
    step: float
    best: Floats
    reach: Floats
    best_score: float

    @classmethod
    def of(cls, criterion: Criterion, cells: Floats) -> Self:
        """From a column with a direction and at least one known cell."""
        parts = cells.reshape(len(cells), -1).T
        ends = np.array([(np.fmin.reduce(part), np.fmax.reduce(part)) for part in parts])
        side = 0 if criterion.direction == "cost" else 1
        if criterion.kind == "if":
            best = np.array([[ends[0, side]], [ends[1, 1 - side]]])
            score = float(best[0, 0] - best[1, 0]) * (1 if side else -1)
            return cls(None, 1.0, best, np.ptp(ends, axis=1, keepdims=True), score)
        scale, step = Scale(), 1.0
        if criterion.kind == "number":
            some = cells[sampled_rows(len(cells))]
            scale = guarded(some if len(some) == len(cells) else np.append(some, ends))
            ends = scale.unit(ends[0])[None]
            # Over the range alone, a price of 100 against 101 would count as best against worst.
            step = 1 / float(max(np.ptp(ends), np.abs(scale.low / scale.span + ends).max()) or 1)
        return cls(scale, step, ends[:, [side]], step * np.ptp(ends, axis=1, keepdims=True), 1.0)

    def shortfalls(self, cells: Floats) -> Floats:
        """(t, b) from 0 to `reach`, NaN where blank."""
        parts = cells.T if self.scale is None else self.scale.unit(cells)[None]
        gaps: Floats = np.subtract(parts, self.best, order="C")
        np.abs(gaps, out=gaps)
        gaps *= self.step
        return gaps
