"""The part of a ranking that a model keeps, so that new items get points on the same scales."""

from typing import Any, Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.ranking.imputation import Regression
from ifsclust.ranking.methods import ROUNDING
from ifsclust.ranking.points import Scorecard, ValueFunction
from ifsclust.ranking.requirements import Points
from ifsclust.ranking.result import NO_RANK, Ranking
from ifsclust.values import Floats, Ints, sealed_floats

_SCORES_KEPT = 1000


@attrs.frozen(eq=False)
class SavedRanking(Points):
    """The scales and weights of a points ranking, with the best `scores` of its `size` items."""

    scores: Floats = attrs.field(converter=sealed_floats)
    size: int

    @classmethod
    def of(cls, ranking: Ranking) -> Self:
        scorecard, order = ranking.scorecard.fitted(ranking.table.columns), ranking.order
        return cls(
            scorecard, ranking.weights.values, ranking.scores[order[:_SCORES_KEPT]], len(order)
        )

    def ranks(self, scores: Floats) -> Ints:
        """The rank that each score would have among the saved items.

        It is 0 for a score below all that were kept, unless every item's score was kept.
        """
        ahead = np.searchsorted(-self.scores, -scores - ROUNDING)
        known = ~np.isnan(scores) & ((ahead < len(self.scores)) | (len(self.scores) == self.size))
        return np.where(known, ahead + 1, NO_RANK)

    def to_dict(self) -> dict[str, Any]:
        pairs = zip(self.scorecard.functions.items(), self.scorecard.lines, strict=True)
        scales = [
            {
                "criterion": j,
                "rule": f.rule,
                "low": f.low,
                "high": f.high,
                "span": f.span,
                "blank": np.hstack([np.ravel(x) for x in line]).tolist(),
            }
            for (j, f), line in pairs
        ]
        return {
            "scales": scales,
            "weights": self.weights.tolist(),
            "scores": self.scores.tolist(),
            "size": self.size,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], criteria: tuple[Criterion, ...]) -> Self:
        functions, lines = {}, []
        for scale in saved["scales"]:
            j, (mean, *line) = scale["criterion"], scale["blank"]
            # Model files of versions 1 and 2 have no span, and none of their rules needs one.
            ends = scale["low"], scale["high"], scale.get("span", 0.0)
            functions[j] = ValueFunction(criteria[j], scale["rule"], *ends)
            lines.append(Regression(mean, *np.reshape(line, (-1, 1, 1))))
        return cls(
            Scorecard(functions, tuple(lines)), saved["weights"], saved["scores"], saved["size"]
        )
