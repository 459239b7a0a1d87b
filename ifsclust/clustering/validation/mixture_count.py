"""Choosing the number of groups for a mixture, by its likelihood and its silhouette together.

Likelihood alone keeps cutting skewed groups, and the silhouette alone stops at two.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.mixture.sample import Sample
from ifsclust.clustering.mixture.training import ROWS_PER_GROUP, Training
from ifsclust.clustering.mixture.vote import Vote
from ifsclust.clustering.settings import Progress
from ifsclust.clustering.validation.indices import silhouette_widths
from ifsclust.values import Ints

_MOST_SCANNED, _PATIENCE = 12, 4
# Gains of ICL per row below this vary from sample to sample, so the silhouette decides there.
_SLIGHT_GAIN = 0.1
_NEARLY_BEST = 0.9
_SAME_ENTROPY = 0.005
# Kass and Raftery's bar for a log Bayes factor.
_VERY_STRONG = 5.0


class CountScore(NamedTuple):
    gain: float  # of ICL per row, over one group
    entropy: float  # of the memberships, per row
    silhouette: float

    @property
    def merit(self) -> float:
        return float(max(self.gain + _SLIGHT_GAIN, 0) ** 0.5 * max(self.silhouette, 1e-3))


def score_counts(
    training: Training, asked: Sequence[int] | None, tell: Callable[[Progress], None]
) -> dict[int, CountScore]:
    """Vote at each count asked for, or else from 2 until the fit stops improving.

    A count that gives a group of strays is left out. That of IFS-FCM's start is always tried.
    """
    sample, own = training.sample, int(training.start.max()) + 1
    usual = range(2, min(_MOST_SCANNED, len(sample) // ROWS_PER_GROUP) + 1)
    counts, best = sorted({1, own, *(asked or usual)}), 1
    votes: dict[int, Vote] = {}
    for done, c in enumerate(counts):
        tell(Progress("learning shapes", done, len(counts)))
        wanted = asked or c <= best + _PATIENCE or c == own
        if wanted and (vote := training.vote(c, sample.shapes)):
            votes[c] = vote
            best = c if vote.icl >= votes[best].icl else best
    return {
        c: CountScore(float(v.icl - votes[1].icl), float(v.entropy), _silhouette(sample, v.labels))
        for c, v in votes.items()
        if c > 1
    }


def best_count(scores: dict[int, CountScore], rows: int) -> int:
    """The least count whose merit is nearly the best, or a higher one that is plainly real."""
    best = max(score.merit for score in scores.values())
    if not best:
        return max(scores, key=lambda c: scores[c].gain)
    least = min(c for c, score in scores.items() if score.merit >= _NEARLY_BEST * best)
    # A further group is real, however small, if it clearly fits better and adds no doubt.
    gain, entropy, _ = scores[least]
    bar = gain + max(_VERY_STRONG / rows, entropy / 2)
    apart = [
        c
        for c, score in scores.items()
        if c > least and score.gain > bar and score.entropy <= entropy + _SAME_ENTROPY
    ]
    return max(apart, key=lambda c: scores[c].gain, default=least)


def _silhouette(sample: Sample, labels: Ints) -> float:
    """The mean width, with each variable in units of its spread within the groups."""
    z, weights = sample.z, sample.weights
    members = np.asarray(labels[:, None] == np.unique(labels), np.float64)
    weighed = members * weights[:, None]
    sizes = weighed.sum(axis=0)
    within = weights @ (z - members @ (weighed.T @ z / sizes[:, None])) ** 2 / len(z)
    points = np.hstack([z / np.sqrt(within + sample.floors), sample.levels])
    squares = Block.of(points, None, np.ones(points.shape[1])).squared_distances(points)
    # An item takes its own weight, not 1, out of its group.
    widths = silhouette_widths(np.sqrt(squares) @ weighed, sizes + members - weighed, members)
    return float(weights @ widths / len(z))
