"""Choosing the number of groups for a mixture, by its likelihood and its silhouette together.

Likelihood alone keeps cutting skewed groups, and the silhouette alone stops at two.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.mixture.estimation import VOLUME_ROWS
from ifsclust.clustering.mixture.sample import Sample
from ifsclust.clustering.mixture.training import ROWS_PER_GROUP, Training
from ifsclust.clustering.mixture.vote import Vote
from ifsclust.clustering.settings import Progress
from ifsclust.clustering.validation.indices import silhouette_widths
from ifsclust.values import Floats

_MOST_SCANNED = 20
# How far past the best fit the scan looks: up to a dozen groups, and beyond.
_DOZEN, _PATIENCE, _LATE_PATIENCE = 12, 4, 1
# Gains of ICL per row below this vary from sample to sample, so the silhouette decides there.
_SLIGHT_GAIN = 0.2
_NEARLY_BEST = 0.9
_SAME_ENTROPY = 0.005
# Deviations between two means, of which the halves of a Gaussian cloud have 2.7; and standard
# errors by which the count of items halfway falls short of that at the means.
_APART, _DIP = 3.0, 3.0
# Shares of the average group's size.
_SLIVER, _SIZABLE = 0.1, 0.25
# The share of the silhouette that must remain with further groups.
_KEPT_IF_SURE, _KEPT_IF_APART = 0.85, 0.4
# A rounding floor, in variances, that only ratings and the like reach.
_COARSE = 0.02
# Kass and Raftery's bar for a log Bayes factor.
_VERY_STRONG = 5.0


class CountScore(NamedTuple):
    gain: float  # of ICL per row, over one group
    entropy: float  # of the memberships, per row
    silhouette: float
    apart: bool  # whether every two groups lie apart
    smallest: float  # a group's size, over the average

    @property
    def merit(self) -> float:
        """A sliver off a tail always adds some likelihood, so it must win by more."""
        merit = max(self.gain + _SLIGHT_GAIN, 0) * max(self.silhouette, 1e-3)
        return merit * _NEARLY_BEST if self.smallest < _SLIVER else merit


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
        patience = _PATIENCE if c <= _DOZEN else _LATE_PATIENCE
        wanted = asked or c <= best + patience or c == own
        if wanted and (vote := training.vote(c, sample.shapes)):
            votes[c] = vote
            best = c if vote.icl >= votes[best].icl else best
    return {c: _score(sample, vote, votes[1]) for c, vote in votes.items() if c > 1}


def is_blind(scores: dict[int, CountScore], sample: Sample) -> bool:
    """Whether likelihood cannot count the groups: the floors of ratings blur near ones into one."""
    return (
        sample.floors.size > 0
        and min(sample.floors) > _COARSE
        and all(score.gain < 0 for score in scores.values())
    )


def best_count(scores: dict[int, CountScore], rows: int) -> int:
    """The least count whose merit is nearly the best, or a higher one that is plainly real."""
    best = max(score.merit for score in scores.values())
    if not best:
        return max(scores, key=lambda c: scores[c].gain)
    least = min(c for c, score in scores.items() if score.merit >= _NEARLY_BEST * best)
    finer = [c for c in scores if c > least and _is_real(scores[c], scores[least], rows)]
    return max(finer, key=lambda c: scores[c].gain, default=least)


def _is_real(finer: CountScore, coarse: CountScore, rows: int) -> bool:
    """Further groups must fit clearly better and add no doubt, or fit better and all lie apart.

    The silhouette misses them where one group lies far from the rest.
    """
    lead, kept = finer.gain - coarse.gain, finer.silhouette / max(coarse.silhouette, 1e-3)
    sure = lead > max(coarse.entropy / 2, _VERY_STRONG / rows)
    sure &= finer.entropy <= coarse.entropy + _SAME_ENTROPY
    apart = lead > 0 and finer.apart and finer.smallest >= _SIZABLE
    return (sure and kept >= _KEPT_IF_SURE) or (apart and kept >= _KEPT_IF_APART)


def _score(sample: Sample, vote: Vote, single: Vote) -> CountScore:
    members = np.asarray(vote.labels[:, None] == np.unique(vote.labels), np.float64)
    weighed = members * sample.weights[:, None]
    sizes = weighed.sum(axis=0)
    means = weighed.T @ sample.z / sizes[:, None]
    offsets = sample.z - members @ means
    scatters = np.array([(offsets.T * weights) @ offsets for weights in weighed.T])
    within = scatters.sum(axis=0) / len(sample)
    covariances = (scatters + VOLUME_ROWS * within) / (sizes + VOLUME_ROWS)[:, None, None]
    return CountScore(
        float(vote.icl - single.icl),
        float(vote.entropy),
        _silhouette(sample, members, within.diagonal()),
        _lie_apart(sample.z, weighed, means, covariances + np.diag(sample.floors + 1e-9)),
        float(sizes.min() / sizes.mean()),
    )


def _lie_apart(z: Floats, weighed: Floats, means: Floats, covariances: Floats) -> bool:
    """Whether every two groups have distant means, and a dip in the density between those.

    Each pair is measured by its own mean covariance, less what few items add by chance. The dip is
    needed since the halves of an even cloud have distant means too.
    """
    d, sizes = means.shape[1], weighed.sum(axis=0)
    if sizes.min() <= d:  # So few items lie apart in some direction, whichever they are.
        return False
    for a, b in combinations(range(len(means)), 2):
        n, step = sizes[a] + sizes[b], means[a] - means[b]
        shared = (covariances[a] + covariances[b]) / 2 * (n + d * np.eye(d)) / (n + d)
        direction, chance = np.linalg.solve(shared, step), d / sizes[a] + d / sizes[b]
        if step @ direction * n / (n + d) - chance < _APART**2:
            return False
        along = (z - means[b]) @ direction / (step @ direction)
        windows = np.abs(along - np.array([[0], [0.5], [1]])) < 1 / 6
        first, middle, last = windows @ (weighed[:, a] + weighed[:, b])
        if (peak := (first + last) / 2) - middle <= _DIP * np.sqrt(peak / 2 + middle):
            return False
    return True


def _silhouette(sample: Sample, members: Floats, within: Floats) -> float:
    """The mean width, with each variable in units of its (d,) variance within the groups."""
    weighed = members * sample.weights[:, None]
    points = np.hstack([sample.z / np.sqrt(within + sample.floors), sample.levels])
    squares = Block.of(points, None, np.ones(points.shape[1])).squared_distances(points)
    # An item takes its own weight, not 1, out of its group.
    sizes = weighed.sum(axis=0) + members - weighed
    widths = silhouette_widths(np.sqrt(squares) @ weighed, sizes, members)
    return float(sample.weights @ widths / len(sample))
