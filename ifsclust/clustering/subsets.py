"""Even samples of rows for judging a result, which do not depend on the order of the rows."""

import numpy as np

from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.sampling import CANONICAL_ROWS, canonical_order
from ifsclust.values import Floats, Ints

_LEAST_PER_GROUP = 8


def shuffled_rows(rows: MemoryRows, size: int, rng: np.random.Generator) -> Ints:
    """Up to `size` row numbers in random order, so that any leading part is a sample too."""
    drawn = rng.choice(len(rows), min(size, len(rows)), replace=False)
    return canonical_order(rows)[drawn] if len(rows) <= CANONICAL_ROWS else drawn


def by_group(labels: Ints, shuffled: Ints, size: int) -> tuple[Ints, Floats]:
    """About `size` of the shuffled rows, missing no group, and how many items each stands for."""
    strata = labels + 1
    sizes = np.bincount(strata)
    quotas = np.maximum(sizes * size // len(labels), np.minimum(sizes, _LEAST_PER_GROUP))
    met = strata[shuffled]
    parts = []
    for stratum in np.flatnonzero(sizes):
        members = shuffled[met == stratum]
        if len(members) < quotas[stratum]:
            members = np.flatnonzero(strata == stratum)
            members = members[:: len(members) // quotas[stratum]]
        parts.append(members[: quotas[stratum]])
    chosen = np.concatenate(parts)
    return chosen, sizes[strata[chosen]] / quotas[strata[chosen]]
