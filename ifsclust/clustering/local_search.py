"""Local search by swaps, as in J-means: drop the least useful center, split another group."""

from collections.abc import Iterator

import attrs
import numpy as np

from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.initialization import kmeans_plus_plus
from ifsclust.clustering.loop import Run, iterate
from ifsclust.clustering.prototypes import P
from ifsclust.clustering.settings import Progress, Settings
from ifsclust.values import Floats

_SWAPS_TRIED = 4
_RESTARTS = 6
# Rows x groups x coordinates up to which restarts cost no noticeable time.
_SMALL_JOB = 200_000
_TRIAL_TOLERANCE = 1e-3
_TRIAL_ITERATIONS = 100
# A smaller drop in J is the same optimum, approached more closely.
_REAL_DROP = 1e-5


def trial_settings(settings: Settings) -> Settings:
    """Settings for runs that only need to show which optimum they lead to."""
    return attrs.evolve(
        settings, tol=_TRIAL_TOLERANCE, max_iter=_TRIAL_ITERATIONS, stop="centers", progress=None
    )


def improve(run: Run[P], sample: MemoryRows, settings: Settings) -> Run[P]:
    """The best run found from this one, by restarts on a small job and then by swaps."""
    c = len(run.prototypes.centers)
    if c == 1:
        return run
    quick = trial_settings(settings)
    if sample.points.size * c <= _SMALL_JOB:
        rng = settings.generator()
        for _ in range(_RESTARTS):
            trial = iterate(run.prototypes.moved(kmeans_plus_plus(sample, c, rng)), sample, quick)
            run = trial if _beats(trial, run) else run
    for swaps in range(2 * c):
        for centers in _swaps(run.prototypes.centers, sample):
            settings.tell(Progress("searching", swaps))
            trial = iterate(run.prototypes.moved(centers), sample, quick)
            if _beats(trial, run):
                run = trial
                break
        else:
            break
    return run


def _beats(trial: Run[P], best: Run[P]) -> bool:
    return trial.objective < best.objective * (1 - _REAL_DROP)


def _swaps(centers: Floats, sample: MemoryRows) -> Iterator[Floats]:
    """The most promising few ways to drop one center and split another group in two."""
    c, whole = len(centers), sample.whole

    def nearest_and_removal_cost(block: Block) -> Floats:
        squares = block.squared_distances(centers)
        rows, nearest = np.arange(len(squares)), squares.argmin(axis=1)
        first = squares[rows, nearest]
        squares[rows, nearest] = np.inf
        return np.column_stack([nearest, squares.min(axis=1) - first])

    nearest, extra = sample.each(nearest_and_removal_cost, c).T
    labels = nearest.astype(np.intp)
    removal_costs = np.bincount(labels, extra * whole.weights, minlength=c)
    offsets = whole.points - centers[labels]
    if whole.known is not None:
        offsets *= whole.known
    splits = [best_split(offsets[labels == k], whole.weights[labels == k]) for k in range(c)]
    gains = np.array([gain for gain, _ in splits])

    net_gains = gains[None, :] - removal_costs[:, None]
    net_gains[:, gains == 0] = -np.inf
    np.fill_diagonal(net_gains, -np.inf)
    for flat in np.argsort(-net_gains, axis=None, kind="stable")[:_SWAPS_TRIED]:
        dropped, split = divmod(int(flat), c)
        if np.isfinite(net_gains[dropped, split]):
            moved = centers.copy()
            moved[[dropped, split]] = centers[split] + splits[split][1]
            yield moved


def best_split(offsets: Floats, weights: Floats) -> tuple[float, Floats]:
    """Principal-direction split of (b, d) offsets: the drop in squared error, and (2, d) means."""
    if len(offsets) < 2 or not (offsets != offsets[0]).any():
        return 0.0, np.zeros((2, offsets.shape[1]))
    centered = offsets - np.average(offsets, axis=0, weights=weights)
    axis = centered[np.einsum("ij,ij->i", centered, centered).argmax()]
    for _ in range(8):
        axis = (weights * (centered @ (axis / np.abs(axis).max()))) @ centered
    along = centered @ (axis / np.linalg.norm(axis))
    order = np.argsort(along)
    below = np.cumsum(weights[order])[:-1]
    above = np.cumsum(weights[order][::-1])[-2::-1]
    gains = np.cumsum((weights * along)[order])[:-1] ** 2 * (1 / below + 1 / above)
    halves = np.split(order, [int(gains.argmax()) + 1])
    means = [np.average(offsets[half], axis=0, weights=weights[half]) for half in halves]
    return float(gains.max()), np.array(means)
