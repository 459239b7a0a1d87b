"""The search for a better optimum of J than the first start leads to.

It tries swaps, as in J-means (Hansen and Mladenovic 2001): drop the least useful center, and split
another group in two. A small job also tries several new starts.
"""

from collections.abc import Iterator

import attrs
import numpy as np

from ifsclust.clustering.cmeans.initialization import kmeans_plus_plus_batch
from ifsclust.clustering.cmeans.loop import Run, iterate
from ifsclust.clustering.cmeans.robust_statistics import squared_gaps
from ifsclust.clustering.cmeans.splits import best_splits
from ifsclust.clustering.engine.numpy_pass import Block, powers_and_costs
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.prototypes import P, Prototypes
from ifsclust.clustering.settings import Progress, Settings
from ifsclust.values import Floats

_SWAPS_TRIED = 4
# Restarts are tried up to this many rows x groups x coordinates, where they cost little.
_SMALL_JOB = 200_000
# Up to this many rows x groups, several starts are faster as one batch than one by one.
_TINY_JOB = 8_000
_RESTARTS_IN_BATCH, _RESTARTS_ONE_BY_ONE = 10, 6
# A batch gets _SHORT_ROUND updates before each halving. For a given m below _NEARLY_HARD, J falls
# in irregular jumps, so it takes _LONG_ROUND updates to tell the good starts from the bad.
_SHORT_ROUND, _LONG_ROUND, _NEARLY_HARD = 3, 12, 1.3
# The cost of dropping a center is estimated before the other centers move to take over its items,
# so it may be this many times too high.
_OVERSTATED = 4
# A trial is given up if this many more steps like its last one would not make it the best.
_PATIENCE = 30
_TRIAL_TOLERANCE = 1e-3
_TRIAL_ITERATIONS = 100
# If J falls by less than this share, the run has only come closer to the same optimum.
_REAL_DROP = 1e-5
# Finding a missed group lowers J by several times J / c. So the search of a large job ends when a
# swap gains less than both _SLIGHT_SHARE * J / c and _SLIGHT_DROP * J.
_SLIGHT_SHARE, _SLIGHT_DROP = 0.25, 1e-3


def trial_settings(settings: Settings) -> Settings:
    """Settings for runs that only need to show which optimum they lead to."""
    return attrs.evolve(
        settings, tol=_TRIAL_TOLERANCE, max_iter=_TRIAL_ITERATIONS, stop="centers", progress=None
    )


def beats(objective: float, best: Run[P]) -> bool:
    return objective < best.objective * (1 - _REAL_DROP)


def improve(run: Run[P], sample: MemoryRows, settings: Settings) -> Run[P]:
    """The best run that swaps and restarts find. Without `settings.search`, the given one."""
    c = len(run.prototypes.centers)
    if c == 1 or not settings.search:
        return run
    is_small = sample.points.size * c <= _SMALL_JOB
    # With m = "auto", the hard run only prepares for a fuzzy one, so it gets fewer rounds of swaps
    # and no restarts.
    is_final = run.prototypes.m > 1 or settings.m != "auto"
    for done in range(2 * c if is_final else c // 2):
        settings.tell(Progress("searching", done))
        starts = _swaps(run.prototypes, sample)
        # If no swap looks promising, the groups are well separated and fuzzy restarts gain nothing.
        restart = is_small and is_final and done == 0 and (bool(starts) or settings.m == 1)
        if restart:
            count = _RESTARTS_IN_BATCH if _can_batch(run, sample) else _RESTARTS_ONE_BY_ONE
            starts += list(kmeans_plus_plus_batch(sample, c, settings.generator(), count))
        slight = 0.0 if is_small else min(_SLIGHT_DROP, _SLIGHT_SHARE / c) * run.objective
        before = run.objective
        # A round with restarts tries every start. Any other takes the first that lowers J.
        for better in _improvements(run, starts, sample, settings, slight):
            run = better
            if not restart:
                break
        if before - run.objective <= slight:
            break
    return run


def _improvements(
    best: Run[P], starts: list[Floats], sample: MemoryRows, settings: Settings, slight: float
) -> Iterator[Run[P]]:
    """Run from each start, and yield every run that is the best so far.

    A fuzzy run is given up once it cannot hope to lower the best J by more than `slight`.
    """
    if starts and _can_batch(best, sample):
        is_nearly_hard = settings.m != "auto" and settings.m < _NEARLY_HARD
        updates = _LONG_ROUND if is_nearly_hard else _SHORT_ROUND
        centers, objective = _successive_halving(starts, best.prototypes.m, sample.whole, updates)
        starts = [centers] if beats(objective, best) else []

    def is_hopeless(run: Run[P]) -> bool:
        # Extrapolate the last drop in J. A hard run is never given up, as its J falls in jumps.
        projected = run.objective - _PATIENCE * (run.history[-2] - run.objective)
        return run.prototypes.m > 1 and projected >= best.objective - slight

    for centers in starts:
        start = best.prototypes.moved(centers)
        trial = iterate(start, sample, trial_settings(settings), give_up=is_hopeless)
        if beats(trial.objective, best):
            yield (best := trial)


def _can_batch(run: Run[P], sample: MemoryRows) -> bool:
    """Whether starts can be updated as one batch, which only plain c-means allows."""
    cells = len(sample) * len(run.prototypes.centers)
    return type(run.prototypes) is Prototypes and cells <= _TINY_JOB


def _successive_halving(
    starts: list[Floats], m: float, block: Block, updates: int
) -> tuple[Floats, float]:
    """The best of the starts and its J, by successive halving (Jamieson and Talwalkar 2016).

    All starts get a few updates as one batch, then the worse half is dropped, and so on. On a
    tiny job the time goes into calling NumPy, so a batch takes little longer than one run.
    """
    centers = np.stack(starts, axis=1)
    while True:
        c, count, d = centers.shape
        all_centers = centers.reshape(c * count, d)
        for _ in range(updates):
            # This has one row for each item and start, with the distances to that start's centers.
            squares = block.squared_distances(all_centers).T.reshape(c, -1).T
            powers, costs = powers_and_costs(squares, m)
            sums = block.sums(powers.T.reshape(c * count, -1).T, 0.0)
            np.divide(sums.totals, sums.masses, out=all_centers, where=sums.masses > 0)
        objectives = costs.reshape(count, -1) @ block.weights
        kept = objectives.argsort(kind="stable")[: (count + 1) // 2]
        centers = all_centers.reshape(c, count, d)[:, kept]
        if len(kept) == 1:
            return centers[:, 0], float(objectives.min())


def _swaps(prototypes: Prototypes, sample: MemoryRows) -> list[Floats]:
    """The most promising few ways to drop one center and split another group in two.

    Each is returned as the (c, d) centers after the swap. If several swaps can be made at once,
    that combination is listed first.
    """
    centers, whole = prototypes.centers, sample.whole
    c = len(centers)

    def two_nearest(block: Block) -> Floats:
        squares = block.squared_distances(centers)
        rows, nearest = np.arange(len(squares)), squares.argmin(axis=1)
        first = squares[rows, nearest]
        squares[rows, nearest] = np.inf
        return np.array([nearest, first, squares.min(axis=1)]).T

    nearest, first, second = sample.each(two_nearest, c).T
    labels = nearest.astype(np.intp)
    errors, costs = (
        np.bincount(labels, x * whole.weights, c).astype(float) for x in (first, second - first)
    )
    offsets = whole.points - centers[labels]
    if whole.known is not None:
        offsets *= whole.known
    gains, halves = best_splits(offsets, whole.weights, labels, c)

    def swapped(pairs: list[tuple[int, int]]) -> Floats:
        moved = centers.copy()
        for dropped, split in pairs:
            moved[[dropped, split]] = centers[split] + halves[split]
        return moved

    net_gains = gains[None, :] - costs[:, None]
    net_gains[:, gains == 0] = -np.inf
    np.fill_diagonal(net_gains, -np.inf)
    if type(prototypes) is Prototypes:
        # Leave out the swaps that cost far more than they can gain. A second fuzzy center in a
        # group multiplies its J by 2^(1 - m) even if both centers coincide, which adds to the gain.
        possible_gains = gains + errors * (1 - 2 ** (1 - prototypes.m))
        net_gains[costs[:, None] > _OVERSTATED * possible_gains] = -np.inf
    best = np.argsort(-net_gains, axis=None, kind="stable")[:_SWAPS_TRIED]
    singles = [[divmod(int(flat), c)] for flat in best if np.isfinite(net_gains.flat[flat])]
    together = _independent_swaps(centers, costs, gains) if c > _SWAPS_TRIED else []
    return list(map(swapped, [together, *singles] if len(together) > 1 else singles))


def _independent_swaps(centers: Floats, costs: Floats, gains: Floats) -> list[tuple[int, int]]:
    """Profitable swaps that can be made at once, as none moves a dropped center's neighbor."""
    gaps = squared_gaps(centers)
    np.fill_diagonal(gaps, np.inf)
    neighbors, pairs, touched = gaps.argmin(axis=1), [], set[int]()
    splits = (int(k) for k in np.argsort(-gains, kind="stable") if k not in touched)
    for dropped in np.argsort(costs, kind="stable").tolist():
        if not touched & {dropped, neighbors[dropped]}:
            touched |= {dropped, int(neighbors[dropped])}
            if (split := next(splits, None)) is None or gains[split] <= costs[dropped]:
                break
            touched.add(split)
            pairs.append((dropped, split))
    return pairs
