"""The rows on which starts, the search and the choice of m run."""

import attrs
import numpy as np

from ifsclust.clustering.engine.block import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.starts import kmeans_plus_plus
from ifsclust.errors import InputError, counted
from ifsclust.values import Floats, Ints

CANONICAL_ROWS = 50_000
_SAMPLE_ROWS = 8192
_SORT_KEYS = 12


def sample_size(c: int) -> int:
    return max(_SAMPLE_ROWS, 32 * c)


def draw_sample(rows: MemoryRows, c: int, rng: np.random.Generator) -> MemoryRows:
    """The usable rows in canonical order, or a weighted sample where they are many."""
    if len(rows) <= CANONICAL_ROWS:
        rows = _usable(rows.take(canonical_order(rows)))
    sample = rows if len(rows) <= sample_size(c) else _by_importance(rows, c, rng)
    require_distinct(sample, c)
    return sample


def canonical_order(rows: MemoryRows) -> Ints:
    """An order of the rows that depends on their content, not on the order of rows or columns."""
    points = rows.whole.points[:, rows.shares > 0]
    # Relative to the whole, since the space's unit may differ by a power of two between scalings.
    points = points / (np.abs(points).max() or 1.0)
    squares = points * points
    lengths = squares.sum(axis=1)
    moments = [(squares * points).mean(axis=0), lengths @ squares / len(points), squares.mean(0)]
    columns = np.lexsort(np.round(moments, 10))[-_SORT_KEYS:]
    keys = np.round([rows.whole.weights, rows.whole.stretch, lengths, *points[:, columns].T], 10)
    return np.lexsort(keys)


def require_distinct(rows: MemoryRows, c: int) -> None:
    points = np.nan_to_num(rows.points[:, rows.shares > 0], nan=np.inf) + 0.0
    spaced = points[:: max(1, len(points) // (4 * c))]
    if len(np.unique(spaced, axis=0)) < c and (found := len(np.unique(points, axis=0))) < c:
        raise InputError(
            f"Too few distinct items for c = {c}: the data has {counted(found, 'distinct item')}."
            + (f" Give c from 1 to {found}." if found > 1 else "")
        )


def _usable(rows: MemoryRows) -> MemoryRows:
    usable = rows.whole.weights > 0
    if not usable.any():
        raise InputError("No item has a known value on a criterion that counts.")
    return rows if usable.all() else rows.take(np.flatnonzero(usable))


def _by_importance(rows: MemoryRows, c: int, rng: np.random.Generator) -> MemoryRows:
    """Draw half by weight and half by distance from rough centers, and weigh by the odds.

    An even draw would miss a small, distant group. This one keeps it, and J stays unbiased.
    """
    size = sample_size(c)
    even = rows.take(np.sort(rng.choice(len(rows), size // 4, replace=False)))
    anchors = kmeans_plus_plus(even, c, rng)
    sums = rows.sums(anchors, 1.0)

    def chance(block: Block) -> Floats:
        gaps = block.squared_distances(anchors).min(axis=1)
        odds: Floats = block.weights * (1 / sums.weight + gaps / (sums.objective or 1.0))
        return (odds * size / 2).clip(max=1.0)

    chances = rows.each(chance, c)
    drawn = np.flatnonzero(rng.random(len(rows)) < chances)
    sample = rows.take(drawn)
    return _usable(attrs.evolve(sample, weights=sample.whole.weights / chances[drawn]))
