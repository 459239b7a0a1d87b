"""Choosing m. On wide data m = 2 merges the centers, and every membership becomes 1/c."""

from collections.abc import Callable

import numpy as np

from ifsclust.clustering.engine.block import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.loop import Run
from ifsclust.clustering.prototypes import P, Prototypes
from ifsclust.values import Floats

# m = 1 + 1/p with a whole p needs no general power in the compiled pass.
FUZZIFIERS = tuple(1 + 1 / p for p in (1, 2, 3, 4, 6, 10, 20))


def closest_gap(centers: Floats) -> float:
    """The distance between the two closest centers; infinite if there is only one."""
    squares = Block.of(centers, None, np.ones(centers.shape[1])).squared_distances(centers)
    np.fill_diagonal(squares, np.inf)
    return float(np.sqrt(squares.min()))


def stay_apart(fuzzy: Prototypes, hard: Prototypes, sample: MemoryRows) -> bool:
    """Whether each group has a member, and its center at least half the room of a hard one."""
    if closest_gap(fuzzy.centers) < closest_gap(hard.centers) / 2:
        return False
    return len(np.unique(fuzzy.labels(sample))) == len(fuzzy.centers)


def fuzziest(
    run_at: Callable[[float], Run[P]],
    refine: Callable[[Run[P]], Run[P]],
    hard: Prototypes,
    sample: MemoryRows,
    below: float = np.inf,
) -> Run[P]:
    """The run at the largest m under `below` whose centers stay apart, or else at the least m."""
    for m in FUZZIFIERS[:-1]:
        if m < below and stay_apart((run := run_at(m)).prototypes, hard, sample):
            run = refine(run)
            if stay_apart(run.prototypes, hard, sample):
                return run
    return run_at(FUZZIFIERS[-1])
