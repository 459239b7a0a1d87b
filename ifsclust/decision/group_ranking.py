"""Which group is best, by the mean score of its members."""

import attrs
import numpy as np
import polars as pl

from ifsclust.ranking.result import NO_RANK, Ranking
from ifsclust.values import Floats, Ints, Tabular, Value, seal

_STANDARD_ERRORS = 2
# Among thousands of items any gap is significant, so a gap must also be at least this large.
_LEAST_GAP = 0.01


@attrs.frozen(eq=False)
class GroupRanking(Value, Tabular):
    """Groups from best to worst.

    Attributes:
        scores: (c,) the mean score of the members; NaN if none has a score.
        ranks: (c,) 1 is best, and groups that tie share a rank; 0 where there is no score.
        best: The row of each group's best item, or None.
        names: The groups' names.
    """

    scores: Floats
    ranks: Ints
    best: tuple[int | None, ...]
    names: tuple[str, ...]

    @property
    def order(self) -> list[int]:
        """The groups that have a score, from the highest down."""
        return [int(k) for k in np.argsort(-self.scores, kind="stable") if self.ranks[k]]

    def level_with(self, k: int) -> list[int]:
        """The other groups whose mean score cannot be told from that of group k."""
        return [other for other in self.order if other != k and self.ranks[other] == self.ranks[k]]

    def to_frame(self) -> pl.DataFrame:
        """A row per group: `group`, `rank` and `score`, null where there is no score."""
        ranks = pl.Series(self.ranks).replace(NO_RANK, None)
        scores = pl.Series(self.scores, nan_to_null=True)
        return pl.DataFrame({"group": self.names, "rank": ranks, "score": scores})


def rank_groups(ranking: Ranking, labels: Ints, names: tuple[str, ...]) -> GroupRanking:
    """Rank the named groups, given (n,) labels.

    A group shares the current rank if its mean is within two standard errors of that rank's best.
    """
    c = len(names)
    rows, n = np.flatnonzero((labels >= 0) & (ranking.ranks != NO_RANK)), len(labels)
    scores, groups = ranking.scores[rows], labels[rows]
    means, sizes = group_means(scores, groups, c), np.bincount(groups, minlength=c)
    squares = np.bincount(groups, (scores - means[groups]) ** 2, minlength=c)
    # Shrink each group's variance toward the pooled one, as if the group had two more members.
    pooled = squares.sum() / max(len(rows) - np.count_nonzero(sizes), 1)
    squared_errors = (squares + 2 * pooled) / (sizes + 1) / sizes.clip(min=1)
    ranks, leader = np.full(c, NO_RANK), None
    for place, k in enumerate(np.argsort(-means, kind="stable")[: np.count_nonzero(sizes)]):
        if leader is None or means[leader] - means[k] > max(
            _STANDARD_ERRORS * np.sqrt(squared_errors[leader] + squared_errors[k]), _LEAST_GAP
        ):
            leader, ranks[k] = k, place + 1
        ranks[k] = ranks[leader]
    # Each group's best item has the least rank * n + row, which breaks ties by row.
    places = np.full(c, np.iinfo(np.int64).max)
    np.minimum.at(places, groups, ranking.ranks[rows] * n + rows)
    best = (int(place % n) if size else None for size, place in zip(sizes, places, strict=True))
    return GroupRanking(seal(means), seal(ranks), tuple(best), names)


def group_means(scores: Floats, labels: Ints, c: int) -> Floats:
    """(c,) mean scores, NaN for an empty group."""
    sizes = np.bincount(labels, minlength=c)
    return np.bincount(labels, scores, minlength=c) / np.where(sizes > 0, sizes, np.nan)
