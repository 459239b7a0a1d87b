"""Initialization: each method takes the sample, c and a random generator, for (c, d) centers."""

from collections.abc import Callable

import numpy as np

from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.values import Floats, Ints

Start = Callable[[MemoryRows, int, np.random.Generator], Floats]

# Density is judged among this many rows, since it takes the distance between every two.
_DENSITY_ROWS = 256
# Distances between items are computed this many at a time, to keep the memory small.
_PAIRS_AT_ONCE = 2**18


def density(sample: MemoryRows, c: int, rng: np.random.Generator) -> Floats:
    """Farthest-first traversal from the densest item, over the densest nine in ten."""
    sample = _subsample(sample, max(_DENSITY_ROWS, 8 * c), rng)
    n = len(sample)
    neighbors = min(n, 1 + int(np.clip(n // (2 * c), 1, 20)))
    return _densest_and_farthest(sample, c, neighbors, keep=max(c, int(np.ceil(0.9 * n))))


def li_yu_density(sample: MemoryRows, c: int, rng: np.random.Generator) -> Floats:
    """Li and Yu's start, where (n + c) / 2 is both the items in a ball and the items kept."""
    half = (len(sample) + c + 1) // 2
    return _densest_and_farthest(sample, c, neighbors=half, keep=half)


def _densest_and_farthest(sample: MemoryRows, c: int, neighbors: int, keep: int) -> Floats:
    """Rank items by k-nearest-neighbor radius, with k = `neighbors`, and keep the first `keep`.

    The first center is the densest item. Each next one is the kept item farthest from those chosen.
    """
    points = sample.whole.points

    def radius(part: MemoryRows, _: int) -> Floats:
        squares = np.ascontiguousarray(_with_exact_ties(part.whole.squared_distances(points)))
        squares.partition(neighbors - 1, axis=1)
        return squares[:, neighbors - 1].copy()

    radii = sample.per_row(radius, max(1, _PAIRS_AT_ONCE // len(points)))
    by_density = np.argsort(radii, kind="stable")
    ranked = sample.take(by_density).whole
    chosen = [0]
    gaps = np.full(len(points), np.inf)
    while len(chosen) < c:
        gaps = np.minimum(gaps, ranked.squared_distances(ranked.points[chosen[-1:]])[:, 0])
        # If all the dense items are copies of chosen centers, choose among the other items too.
        pool = gaps[:keep] if gaps[:keep].any() else gaps
        chosen.append(int(_with_exact_ties(pool).argmax()))
    return ranked.points[chosen]


def kmeans_plus_plus(sample: MemoryRows, c: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007): the best of 2 + ln c draws by d^2."""
    return np.asarray(kmeans_plus_plus_batch(sample, c, rng, 1)[0])


def kmeans_plus_plus_batch(
    sample: MemoryRows, c: int, rng: np.random.Generator, count: int
) -> Floats:
    """(count, c, d) several k-means++ starts, which take hardly longer to draw than one."""
    block, each, tries = sample.whole, np.arange(count), 2 + int(np.log(c))
    chosen = weighted_choice(np.tile(block.weights, (count, 1)), 1, rng).T.tolist()
    gaps = block.squared_distances(block.points[chosen[0]]).T
    while len(chosen) < c:
        drawn = weighted_choice(gaps * block.weights, tries, rng)
        after = block.squared_distances(block.points[drawn.ravel()]).T.reshape(count, tries, -1)
        np.minimum(after, gaps[:, None], out=after)
        best = _with_exact_ties(after @ block.weights).argmin(axis=1)
        chosen.append(drawn[each, best])
        gaps = after[each, best]
    return np.asarray(block.points[np.transpose(chosen)])


def random_items(sample: MemoryRows, c: int, rng: np.random.Generator) -> Floats:
    """Forgy's start: c random items that differ from each other."""
    shuffled = sample.whole.points[rng.permutation(len(sample))]
    firsts = np.sort(np.unique(shuffled, axis=0, return_index=True)[1])
    return shuffled[np.resize(firsts, c)]


def uniform(sample: MemoryRows, c: int, rng: np.random.Generator) -> Floats:
    """Points drawn evenly from the box that holds the data."""
    points = sample.whole.points
    return rng.uniform(points.min(axis=0), points.max(axis=0), (c, points.shape[1]))


def random_memberships(sample: MemoryRows, c: int, rng: np.random.Generator) -> Floats:
    """The centers of a random fuzzy partition, as in Bezdek's algorithm."""
    return sample.whole.sums(rng.dirichlet(np.ones(c), len(sample)) ** 2, 0.0).means


STARTS: dict[str, Start] = {
    "density": density,
    "li-yu": li_yu_density,
    "kmeans++": kmeans_plus_plus,
    "random": random_items,
    "uniform": uniform,
    "memberships": random_memberships,
}


def _subsample(sample: MemoryRows, size: int, rng: np.random.Generator) -> MemoryRows:
    if len(sample) <= size:
        return sample
    return sample.take(np.sort(rng.choice(len(sample), size, replace=False)))


def weighted_choice(odds: Floats, count: int, rng: np.random.Generator) -> Ints:
    """(..., count) items, drawn with chances in proportion to (..., n) odds."""
    edges = odds.cumsum(axis=-1)[..., None, :]
    draws = rng.random((*odds.shape[:-1], count, 1)) * edges[..., -1:]
    return np.asarray((edges[..., :-1] <= draws).sum(axis=-1))


def _with_exact_ties(values: Floats) -> Floats:
    """Make near ties exact, so that the canonical row order breaks them and not rounding error."""
    return values.astype(np.float32)
