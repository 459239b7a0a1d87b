"""Choosing the number of groups for a mixture, by its likelihood and its silhouette together.

A count is a number of groups. Its gain is its best ICL per row, less that of a single group.
Likelihood alone keeps cutting skewed groups into pieces, and the silhouette alone stops at two.
"""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ifsclust.clustering.methods.gath_geva import best_fits, vote
from ifsclust.clustering.mixture.estimation import VOLUME_ROWS, Shape
from ifsclust.clustering.mixture.sample import Fit, Sample
from ifsclust.clustering.mixture.starts import best_kmeans
from ifsclust.clustering.settings import Progress, Settings
from ifsclust.clustering.validation.indices import all_distances, silhouette_widths
from ifsclust.values import Floats, Ints

ROWS_PER_GROUP = 8
# The scan goes up to _MOST_SCANNED groups, but ends _PATIENCE counts after the highest gain.
_MOST_SCANNED, _PATIENCE = 20, 4
# Gains below this are mostly noise. It is added to every gain, so the silhouette decides there.
_SLIGHT_GAIN = 0.2
_NEARLY_BEST = 0.9  # As a share of the best gain x silhouette.
# Two groups lie apart if their means are this many deviations apart, and the number of items midway
# is this many standard errors below that at the means. The halves of one Gaussian are 2.7 apart.
_APART = 3.0
# Groups count as lying apart only if the smallest has this share of their mean size.
_LEAST_SHARE = 0.25
# Kass and Raftery's bar for very strong evidence, as a log Bayes factor.
_VERY_STRONG = 5.0
# If k-means with this many groups has a silhouette over this, the scan may have stopped too early.
_FINE_COUNT, _SOME_STRUCTURE = 24, 0.3
# Only ratings and other coarse values have a variance floor above this share of their variance.
_COARSE = 0.02


class CountScore(NamedTuple):
    gain: float
    entropy: float  # That of the memberships, per row.
    silhouette: float
    apart: bool  # Whether every two groups lie apart.


def score_counts(
    sample: Sample, settings: Settings, counts: Collection[int] | None = None
) -> dict[int, CountScore]:
    """Score the given counts, or else those from 2 until the ICL stops rising.

    A count at which some group holds only stray items is left out.
    """
    shapes, seed = sample.shapes, settings.seed
    single = max(fit.icl for fit in best_fits(sample, 1, shapes, seed))
    tried = counts or range(2, _last_count(sample) + 1)
    scores, best, best_gain = {}, 1, 0.0
    for done, c in enumerate(sorted({*tried} - {1})):
        if counts is None and c > best + _PATIENCE:
            break
        settings.tell(Progress("learning shapes", done, len(tried)))
        fits = best_fits(sample, c, shapes, seed)
        winner, likeliest = vote(fits, sample.width), max(fits, key=lambda fit: fit.icl)
        if not winner.has_strays:
            gain = float(likeliest.icl - single)
            scores[c] = CountScore(gain, likeliest.entropy, *_separation(sample, winner.labels))
            if gain >= best_gain:
                best, best_gain = c, gain
            shapes = [shape for shape in shapes if not _loses_to_simpler(shape, fits)]
    return scores


def _loses_to_simpler(shape: Shape, fits: list[Fit]) -> bool:
    """Whether a simpler model has a higher ICL. More groups would only add to this one's cost."""
    own = next((fit.icl for fit in fits if fit.shape == shape), np.inf)
    return any(fit.shape.is_simpler_than(shape) and fit.icl > own for fit in fits)


def best_count(scores: dict[int, CountScore], rows: int) -> int:
    """The least count with nearly the best gain x silhouette, unless a higher one is supported.

    The silhouette overlooks further groups where one group lies far from the rest. So a higher
    count wins if it raises the ICL and its groups lie apart, or raises it much and adds no overlap.
    """
    merits = {c: max(s.gain + _SLIGHT_GAIN, 0) * max(s.silhouette, 1e-3) for c, s in scores.items()}
    first = min(c for c in scores if merits[c] >= _NEARLY_BEST * max(merits.values()))
    base = scores[first]

    def is_supported(finer: CountScore) -> bool:
        rise = finer.gain - base.gain
        by_much = rise > max(base.entropy / 2, _VERY_STRONG / rows)
        return (rise > 0 and finer.apart) or (by_much and finer.entropy <= base.entropy + 0.005)

    supported = [c for c in scores if c > first and is_supported(scores[c])]
    return max(supported, key=lambda c: scores[c].gain, default=first)


def is_coarse(sample: Sample) -> bool:
    """Whether all numbers are ratings or the like, whose variance floors blur near groups."""
    return bool(sample.floors.size and sample.floors.min() > _COARSE)


def likelihood_allows(c: int, scores: dict[int, CountScore], rows: int) -> bool:
    """Whether no count fits better than one group, or c fits as well as the best count."""
    if all(score.gain < 0 for score in scores.values()):
        return True
    return c in scores and scores[c].gain >= scores[best_count(scores, rows)].gain


def may_have_more(scores: dict[int, CountScore], sample: Sample, seed: int) -> bool:
    """Whether there may be many more groups than the scan reached."""
    if max(scores, key=lambda c: scores[c].gain) > _last_count(sample) - _PATIENCE:
        return True
    if len(sample) < _FINE_COUNT * ROWS_PER_GROUP // 2:
        return False
    rng = np.random.default_rng(seed)
    (labels,) = best_kmeans(sample.points[None], sample.weights, _FINE_COUNT, rng)
    return _silhouette(sample.points, labels, sample.weights) > _SOME_STRUCTURE


def _last_count(sample: Sample) -> int:
    return min(_MOST_SCANNED, len(sample) // ROWS_PER_GROUP)


def _separation(sample: Sample, labels: Ints) -> tuple[float, bool]:
    """The groups' silhouette in units of their own deviations, and whether they all lie apart."""
    members = np.asarray(labels[:, None] == np.unique(labels), np.float64)
    weighted = members * sample.weights[:, None]
    sizes = weighted.sum(axis=0)
    means = weighted.T @ sample.z / sizes[:, None]
    offsets = sample.z - members @ means
    scatters = np.array([(offsets.T * weights) @ offsets for weights in weighted.T])
    within = scatters.sum(axis=0) / len(sample)
    covariances = (scatters + VOLUME_ROWS * within) / (sizes + VOLUME_ROWS)[:, None, None]
    points = np.hstack([sample.z / np.sqrt(within.diagonal() + sample.floors), sample.levels])
    return (
        _silhouette(points, labels, sample.weights),
        _lie_apart(sample.z, weighted, means, covariances + np.diag(sample.floors + 1e-9)),
    )


def _lie_apart(z: Floats, weighted: Floats, means: Floats, covariances: Floats) -> bool:
    """Whether every two groups have distant means, and a dip in the density between those.

    It takes the Mahalanobis distance under the pair's mean covariance, corrected for its bias in
    small groups. The dip is needed since the halves of a uniform cloud have distant means too.
    """
    d, sizes = means.shape[1], weighted.sum(axis=0)
    # Any d items lie apart in some direction, and so does the tail of a skewed group.
    if sizes.min() <= max(d, _LEAST_SHARE * sizes.mean()):
        return False
    for a, b in combinations(range(len(means)), 2):
        n, step = sizes[a] + sizes[b], means[a] - means[b]
        shared = (covariances[a] + covariances[b]) / 2 * (n + d * np.eye(d)) / (n + d)
        direction, chance = np.linalg.solve(shared, step), d / sizes[a] + d / sizes[b]
        if step @ direction * n / (n + d) - chance < _APART**2:
            return False
        along = (z - means[b]) @ direction / (step @ direction)
        windows = np.abs(along - np.array([[0], [0.5], [1]])) < 1 / 6
        first, middle, last = windows @ (weighted[:, a] + weighted[:, b])
        if (peak := (first + last) / 2) - middle <= _APART * np.sqrt(peak / 2 + middle):
            return False
    return True


def _silhouette(points: Floats, labels: Ints, weights: Floats) -> float:
    """The mean silhouette width of weighted points."""
    members = np.asarray(labels[:, None] == np.unique(labels), np.float64)
    weighted = members * weights[:, None]
    # `silhouette_widths` subtracts 1 for the item itself, so make that the item's own weight.
    sizes = weighted.sum(axis=0) + members - weighted
    widths = silhouette_widths(all_distances(points) @ weighted.astype(np.float32), sizes, members)
    return float(np.average(widths, weights=weights))
