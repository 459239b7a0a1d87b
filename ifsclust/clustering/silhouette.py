"""Rousseeuw's silhouette widths, a few rows at a time."""

import numpy as np

from ifsclust.clustering.engine.block import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.values import Floats, Ints


def silhouettes(rows: MemoryRows, labels: Ints) -> Floats:
    """(n,) each row's width, for labels that name at least two groups and leave no row out."""
    groups, labels = np.unique(labels, return_inverse=True)
    members = np.eye(len(groups))[labels]
    others = rows.whole

    def mean_distances(block: Block) -> Floats:
        if others.known is None:
            squares = block.squared_distances(others.points)
            totals = np.sqrt(squares, out=squares) @ members
            return np.stack([totals, np.broadcast_to(members.sum(axis=0), totals.shape)], axis=1)
        distances, comparable = _over_shared_cells(block, others.points, others.known, rows.shares)
        return np.stack([distances @ members, comparable @ members], axis=1)

    totals, counts = rows.each(mean_distances, len(rows)).swapaxes(0, 1)
    return widths(totals, counts, members)


def widths(totals: Floats, counts: Floats, members: Floats) -> Floats:
    """(..., n) widths from each item's summed distance to each group, all (..., n, c).

    `counts` says how many distances each sum holds, with the item's own among them, and `members`
    is one-hot. An item alone in its group has width 0.
    """
    counts = counts - members
    means = np.divide(totals, counts, out=np.full_like(totals, np.inf), where=counts > 0)
    within = np.where(members > 0, means, 0).sum(axis=-1)
    between = np.where(members > 0, np.inf, means).min(axis=-1)
    larger = np.maximum(within, between)
    defined = np.isfinite(larger) & (larger > 0)
    result: Floats = np.subtract(between, within, out=np.zeros_like(larger), where=defined)
    np.divide(result, larger, out=result, where=defined)
    return result


def _over_shared_cells(
    block: Block, points: Floats, known: Floats, shares: Floats
) -> tuple[Floats, Floats]:
    """Distances over the cells that both items have, and 1 where there is any such cell."""
    own = np.ones_like(block.points) if block.known is None else block.known
    squares = block.points**2 @ known.T + own @ (points**2).T - 2 * block.points @ points.T
    shared = (own * shares) @ known.T
    stretch = np.divide(shares.sum(), shared, out=np.zeros_like(shared), where=shared > 0)
    return np.sqrt(squares.clip(min=0) * stretch), (shared > 0).astype(np.float64)
