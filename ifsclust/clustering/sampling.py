"""Row samples: a coreset for initialization and search, and a stratified one for the indices."""

from operator import add

import attrs
import numpy as np
from numpy.typing import NDArray

from ifsclust.clustering.cmeans.initialization import kmeans_plus_plus
from ifsclust.clustering.engine.numpy_pass import Sums
from ifsclust.clustering.engine.rows import MemoryRows, Rows
from ifsclust.errors import InputError, counted
from ifsclust.values import Floats, Ints

# Up to this many rows are sorted by `canonical_order`, so their given order cannot matter.
CANONICAL_ROWS = 50_000
_SAMPLE_ROWS = 8192
_SORT_KEYS = 12  # `canonical_order` sorts by at most this many columns.
_LEAST_PER_GROUP = 8
NO_USABLE_ITEM = "No item has a known value on a criterion that counts."


def sample_size(c: int) -> int:
    return max(_SAMPLE_ROWS, 32 * c)


def is_sampled(rows: Rows, c: int) -> bool:
    """Whether to search on a sample. Drawing one costs several passes, so it must save many."""
    return len(rows) > 1.5 * sample_size(c)


def draw_sample(rows: Rows, c: int, rng: np.random.Generator) -> MemoryRows:
    """The usable rows in canonical order, or a weighted sample where they are many."""
    compiled = rows.is_large(c)
    if len(rows) <= CANONICAL_ROWS:
        held = rows if isinstance(rows, MemoryRows) else rows.take(np.arange(len(rows)))
        rows = _usable(held.take(canonical_order(held)))
    if isinstance(rows, MemoryRows) and not is_sampled(rows, c):
        sample = rows
    else:
        sample = _coreset(rows, c, rng)
    require_distinct(sample, c)
    return attrs.evolve(sample, threads=rows.threads, compiled=compiled)


def canonical_order(rows: MemoryRows) -> Ints:
    """An order of the rows that depends on their content, not on the order of rows or columns."""
    points = rows.whole.points[:, rows.shares > 0]
    # Divide by the largest value, so that the order does not depend on the data's unit.
    points = points / (np.abs(points).max() or 1.0)
    squares = points * points
    lengths = squares.sum(axis=1)
    moments = [(squares * points).mean(axis=0), lengths @ squares / len(points), squares.mean(0)]
    columns = np.lexsort(np.round(moments, 10))[-_SORT_KEYS:]
    keys = np.round([rows.whole.weights, rows.whole.stretch, lengths, *points[:, columns].T], 10)
    # The last two keys come first in the sort, and usually leave no ties for the others to break.
    order = np.lexsort(keys[-2:])
    return order if np.diff(keys[-2:, order]).any(axis=0).all() else np.lexsort(keys)


def require_distinct(rows: MemoryRows, c: int) -> None:
    if (found := count_distinct(rows, c)) < c:
        raise InputError(
            f"Too few distinct items for c = {c}: the data has {counted(found, 'distinct item')}."
            + (f" Give c from 1 to {found}." if found > 1 else "")
        )


def count_distinct(rows: MemoryRows, enough: int) -> int:
    """How many rows differ from each other. Counting may stop at any number from `enough` up."""
    for step in max(1, len(rows) // (4 * enough)), 1:
        if (found := len(set(row_keys(rows.points[::step, rows.shares > 0]).tolist()))) >= enough:
            break
    return found


def row_keys(points: Floats) -> NDArray[np.void]:
    """(n,) each row's bytes, which are equal for equal rows, with blanks equal to each other."""
    # NaN and zero can each be written in several ways, so they are replaced by one.
    cells = np.ascontiguousarray(np.where(np.isnan(points), np.inf, points) + 0.0)
    return cells.view(f"V{cells.shape[1] * cells.itemsize}").ravel()


def _usable(rows: MemoryRows) -> MemoryRows:
    usable = rows.whole.weights > 0
    if not usable.any():
        raise InputError(NO_USABLE_ITEM)
    return rows if usable.all() else rows.take(np.flatnonzero(usable))


def _coreset(rows: Rows, c: int, rng: np.random.Generator) -> MemoryRows:
    """A weighted sample that keeps small, distant groups. Its anchors are k-means++ centers."""
    even = rows.take(np.sort(rng.choice(len(rows), sample_size(c) // 4, replace=False)))
    anchors, before = kmeans_plus_plus(even, c, rng), np.inf
    while True:
        sums = rows.sums(anchors, 1.0)
        sample = _importance_sample(rows, anchors, sums, sample_size(c), rng)
        if not 0 < sums.objective < before:
            return sample
        # If the anchors missed a very distant group, that group takes up the draws that were meant
        # for all distant ones. New anchors with a much lower J show this, and the draw is repeated.
        anchors, before = kmeans_plus_plus(sample, c, rng), sums.objective
        if sample.sums(anchors, 1.0).objective > before / 2:
            return sample


def _importance_sample(
    rows: Rows, anchors: Floats, sums: Sums, size: int, rng: np.random.Generator
) -> MemoryRows:
    """Draw a third of the rows by weight, a third by d^2, and a third evenly from each anchor.

    An even draw would miss a small, distant group. The second third keeps it if it has no anchor,
    and the last if it has one. Inverse-probability weights keep J unbiased.
    """
    if not sums.weight:
        raise InputError(NO_USABLE_ITEM)
    run, seed = rows.pass_at(anchors, 1.0), int(rng.integers(2**63))
    masses = sums.masses.max(axis=1)
    by_anchor = 1 / np.where(masses > 0, masses * np.count_nonzero(masses), np.inf)
    by_label = size / 3 * (1 / sums.weight + by_anchor)
    by_gap = size / 3 / (sums.objective or 1.0)

    def draw(part: MemoryRows, start: int) -> list[MemoryRows]:
        labels, gaps = run.nearest(part)
        chances = gaps * by_gap + by_label[labels]
        if part.weights is not None:
            chances *= part.weights
        # Row i gets the i-th number of one random stream, however the rows are split into parts.
        draws = np.random.Generator(np.random.PCG64(seed).advance(start)).random(len(part))
        drawn = np.flatnonzero((draws < chances) & (labels >= 0))
        weights = (1.0 if part.weights is None else part.weights[drawn]) / chances[drawn].clip(0, 1)
        return [attrs.evolve(part.take(drawn), weights=weights)] if len(drawn) else []

    return MemoryRows.joined(rows.fold(draw, add, run.size))


def shuffled_rows(rows: MemoryRows, size: int, rng: np.random.Generator) -> Ints:
    """Up to `size` row numbers in random order, so that any leading part is a sample too."""
    drawn = rng.choice(len(rows), min(size, len(rows)), replace=False)
    return canonical_order(rows)[drawn] if len(rows) <= CANONICAL_ROWS else drawn


def by_group(labels: Ints, shuffled: Ints, size: int) -> tuple[Ints, Floats]:
    """A stratified sample of about `size` shuffled rows, and their sampling weights."""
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
