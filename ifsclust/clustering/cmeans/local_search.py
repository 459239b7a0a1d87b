"""Local search by swaps, as in J-means: drop the least useful center, split another group."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import attrs
import numpy as np

from ifsclust.clustering.cmeans.initialization import kmeans_plus_plus
from ifsclust.clustering.cmeans.loop import Run, iterate
from ifsclust.clustering.cmeans.robust_statistics import squared_gaps
from ifsclust.clustering.cmeans.splits import best_splits
from ifsclust.clustering.engine.numpy_pass import Block, powers_and_costs
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.prototypes import P, Prototypes
from ifsclust.clustering.settings import Progress, Settings
from ifsclust.values import Floats

_SWAPS_TRIED = 4
_RESTARTS = 6
# Up to this many rows x groups x coordinates, restarts take no noticeable time.
_SMALL_JOB = 200_000
# Up to this many rows x groups, several starts are faster as one batch than one by one.
_TINY_JOB = 8_000
# The cost of dropping a center is estimated before the other centers move to take over its items,
# so it may be this many times too high.
_OVERSTATED = 4
# A trial is given up if this many more steps like its last one would not make it the best.
_PATIENCE = 30
_TRIAL_TOLERANCE = 1e-3
_TRIAL_ITERATIONS = 100
# If J falls by less than this share, the run has only come closer to the same optimum.
_REAL_DROP = 1e-5
# Finding a missed group lowers J by several times an average group's part of it. On a large job,
# the search ends when a swap gains less than the first share of that part and the second of all J.
_SLIGHT_SHARE, _SLIGHT_DROP = 0.25, 1e-3


def trial_settings(settings: Settings) -> Settings:
    """Settings for runs that only need to show which optimum they lead to."""
    return attrs.evolve(
        settings, tol=_TRIAL_TOLERANCE, max_iter=_TRIAL_ITERATIONS, stop="centers", progress=None
    )


def improve(run: Run[P], sample: MemoryRows, settings: Settings) -> Run[P]:
    """The best run found from this one, by swaps and, on a small job, by restarts."""
    c = len(run.prototypes.centers)
    if c == 1:
        return run
    for done in range(2 * c):
        settings.tell(Progress("searching", done))
        starts, small = _swaps(run.prototypes, sample), sample.points.size * c <= _SMALL_JOB
        # With m = "auto", the hard run only prepares for a fuzzy one, which gets the restarts.
        may_restart = not done and small and (run.prototypes.m > 1 or settings.m != "auto")
        # If no swap looks promising, the groups are well separated and fuzzy restarts gain nothing.
        if restart := may_restart and (bool(starts) or settings.m == 1):
            rng = settings.generator()
            starts += [kmeans_plus_plus(sample, c, rng) for _ in range(_RESTARTS)]
        slight = 0.0 if small else min(_SLIGHT_DROP, _SLIGHT_SHARE / c) * run.objective
        better = _better(run, starts, sample, settings, slight)
        if not (found := list(islice(better, None if restart else 1))):
            break
        before, run = run.objective, found[-1]
        if before - run.objective < slight:
            break
    return run


def beats(objective: float, best: Run[P]) -> bool:
    return objective < best.objective * (1 - _REAL_DROP)


def _better(
    best: Run[P], starts: list[Floats], sample: MemoryRows, settings: Settings, slight: float
) -> Iterator[Run[P]]:
    """Run from each start, and yield every run that is the best so far.

    A fuzzy run is given up once it cannot hope to gain more than a `slight` amount.
    """
    if starts and type(best.prototypes) is Prototypes and len(sample) * len(starts[0]) <= _TINY_JOB:
        centers, objective = _best_of_batch(np.array(starts), best.prototypes.m, sample.whole)
        starts = [centers] if beats(objective, best) else []

    def hopeless(run: Run[P]) -> bool:
        # With hard groups J falls in irregular jumps, so its last step predicts nothing.
        return run.prototypes.m > 1 and not _may_reach(
            run.history[-2], run.objective, best.objective - slight
        )

    for centers in starts:
        start = best.prototypes.moved(centers)
        trial = iterate(start, sample, trial_settings(settings), give_up=hopeless)
        if beats(trial.objective, best):
            yield (best := trial)


def _may_reach(before: Any, now: Any, goal: float) -> Any:
    """Whether J would reach the goal in many more steps that are as good as its last one."""
    return now - _PATIENCE * (before - now) < goal


def _best_of_batch(starts: Floats, m: float, block: Block) -> tuple[Floats, float]:
    """Update (b, c, d) starts side by side, and return the best centers with their J.

    On a tiny job the time goes into NumPy's calls, so b runs take little longer than one.
    """
    (count, c, d), centers = starts.shape, starts.swapaxes(0, 1).reshape(-1, starts.shape[2])
    objectives = np.full(count, np.inf)
    for _ in range(_TRIAL_ITERATIONS):
        powers, costs = powers_and_costs(block.squared_distances(centers).T.reshape(c, -1).T, m)
        sums = block.sums(powers.T.reshape(c * count, -1).T, 0.0)
        np.divide(sums.totals, sums.masses, out=centers, where=sums.masses > 0)
        before, objectives = objectives, costs.reshape(count, -1) @ block.weights
        moving = before - objectives > _REAL_DROP * objectives
        if not (moving & _may_reach(before, objectives, objectives.min())).any():
            break
    return centers.reshape(c, count, d)[:, objectives.argmin()], float(objectives.min())


def _swaps(prototypes: Prototypes, sample: MemoryRows) -> list[Floats]:
    """The most promising few ways to drop one center and split another group in two.

    If several such swaps each lower J by themselves, making them all at once comes first.
    """
    centers, whole = prototypes.centers, sample.whole
    c = len(centers)

    def two_nearest(block: Block) -> Floats:
        squares = block.squared_distances(centers)
        rows, nearest = np.arange(len(squares)), squares.argmin(axis=1)
        first = squares[rows, nearest]
        squares[rows, nearest] = np.inf
        return np.column_stack([nearest, first, squares.min(axis=1)])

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
        # Two fuzzy centers lower a group's J by this much even where they coincide.
        possible_gains = gains + errors * (1 - 2 ** (1 - prototypes.m))
        net_gains[costs[:, None] > _OVERSTATED * possible_gains] = -np.inf
    best = np.argsort(-net_gains, axis=None, kind="stable")[:_SWAPS_TRIED]
    singles = [[divmod(int(flat), c)] for flat in best if np.isfinite(net_gains.flat[flat])]
    together = _independent(centers, costs, gains) if c > _SWAPS_TRIED else []
    return list(map(swapped, [together, *singles] if len(together) > 1 else singles))


def _independent(centers: Floats, costs: Floats, gains: Floats) -> list[tuple[int, int]]:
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
