"""The distance between each two items: by a name, by a function, or as given."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ifsclust.algebra import IFSet
from ifsclust.algebra.distances import DISTANCES
from ifsclust.clustering.dataset import SharedFeatures
from ifsclust.clustering.pairwise.job import PairwiseJob
from ifsclust.clustering.pairwise.precomputed import PRECOMPUTED, is_precomputed
from ifsclust.errors import InputError, choose
from ifsclust.options import Option
from ifsclust.system.memory import require_memory
from ifsclust.values import Floats, seal

Distance = str | Callable[..., float]
DISTANCE = Option(
    "The distance between items; precomputed if the table holds the distances themselves.",
    choices=(*DISTANCES, PRECOMPUTED),
)
_NOISE_BITS = 16  # `_round_off` clears this many low bits of each distance.


def distance_name(distance: Distance) -> str:
    """What to call a distance, which must be a function or a known name."""
    if callable(distance):
        return str(getattr(distance, "__name__", "your own"))
    choose("distance", distance, dict.fromkeys(DISTANCE.choices))
    return distance


def takes_weights(keywords: Mapping[str, Any]) -> bool:
    distance = keywords.get("distance")
    return not (callable(distance) or is_precomputed(distance))


def pair_distances(job: PairwiseJob, distance: Distance) -> Floats:
    """The upper triangle, as SciPy's `pdist` lays it out, by `job.leaves` and in coordinates."""
    if not (callable(distance) and isinstance(job.features, SharedFeatures)):
        return _measured(job, distance)
    # The user's function is called for each pair, so keep its results for the next count tried.
    kept = job.features.measured
    if not (kept and kept[0] is job.data and kept[1] is distance):
        kept[:] = job.data, distance, seal(_measured(job, distance))
    return np.array(kept[2])


def _measured(job: PairwiseJob, distance: Distance) -> Floats:
    n, space = len(job.leaves), job.data.space
    require_memory(8 * n * n, "Comparing all pairs")
    if distance == "euclidean":
        from scipy.spatial.distance import pdist

        pairs: Floats = pdist(job.data.rows.whole.points[np.ix_(job.leaves, space.shares > 0)])
    else:
        to_later = _to_later_items(job, distance)
        pairs = np.empty(n * (n - 1) // 2)
        lines = np.split(pairs, np.cumsum(np.arange(n - 1, 1, -1)))
        for item, line in enumerate(lines[: n - 1]):
            line[:] = to_later(item) / space.unit
    _round_off(pairs)
    return pairs


def square_distances(job: PairwiseJob, distance: Distance) -> Floats:
    """The same as an (n, n) matrix."""
    from scipy.spatial.distance import squareform

    return np.asarray(squareform(pair_distances(job, distance)))


def _to_later_items(job: PairwiseJob, distance: Distance) -> Callable[[int], Floats]:
    leaves, given = job.leaves, job.features.distances
    if isinstance(distance, str) and distance in DISTANCES:
        block = DISTANCES[distance](*job.terms()[:2])
        return lambda item: block(slice(item, item + 1), slice(item + 1, None))[0][0]
    shares = job.features.layout.per_criterion(job.data.space.shares)
    unequal = bool(np.ptp(shares[shares > 0]) > 1e-9 * shares.max())
    if unequal and not (callable(distance) and _takes(distance, 3)):
        advice = " Let it take them, as f(a, b, weights)." if callable(distance) else ""
        raise InputError(f"Weights cannot act on the distance {distance_name(distance)!r}.{advice}")
    if callable(distance):
        return _by_function(job, distance, unequal or not _takes(distance, 2))
    assert given is not None
    return lambda item: given[leaves[item], leaves[item + 1 :]]


def _takes(function: Callable[..., float], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # A compiled function may have no signature.
        return arguments == 2
    return True


def _by_function(
    job: PairwiseJob, function: Callable[..., float], weighted: bool
) -> Callable[[int], Floats]:
    """The function gets two IFSets if all criteria are IF numbers, and else two rows of numbers."""
    features, leaves = job.features, job.leaves
    layout, used = features.layout, job.data.space.shares > 0
    rows = seal(features.values[np.ix_(leaves, used)].astype(np.float64))
    items: list[Any] = list(rows)
    weights = job.data.space.shares[used] / job.data.space.shares.sum()
    if set(layout.widths) == {2} and layout.has_form("pair")[used].all():
        names = [(features.criteria or range(len(used)))[j] for j in layout.owners[used][::2]]
        items = [IFSet(dict(zip(names, row.reshape(-1, 2).tolist(), strict=True))) for row in rows]
        weights = 2 * weights[::2]
    more = (seal(weights),) if weighted else ()

    def between(i: int, j: int) -> float:
        found = function(items[i], items[j], *more)
        if isinstance(found, int | float | np.integer | np.floating) and 0 <= found < np.inf:
            return float(found)
        pair = sorted(leaves[[i, j]].tolist())
        a, b = (f"row {k}" if features.items is None else repr(features.items[k]) for k in pair)
        raise InputError(
            f"The distance {distance_name(function)!r} must return a finite number of at least 0, "
            f"but for {a} and {b} it gave {found}."
        )

    return lambda item: np.array([between(item, later) for later in range(item + 1, len(items))])


def _round_off(distances: Floats) -> None:
    """Make near ties exact, in place, so that the order of the columns does not break them."""
    bits = distances.view(np.int64)
    bits += 1 << (_NOISE_BITS - 1)
    bits &= -1 << _NOISE_BITS
