"""The max-min transitive closure, and the spanning tree that gives a symmetric one in O(n^2)."""

from collections.abc import Callable

import attrs
import numpy as np

from ifsclust.algebra.base import Parts
from ifsclust.algebra.composition import max_of
from ifsclust.system.parallel import allowed_threads
from ifsclust.values import Floats, Ints, Value, seal


@attrs.frozen(eq=False)
class SpanningTree(Value):
    """A maximum spanning tree, in the order in which Prim's algorithm grew it.

    Prim's algorithm adds all of a connected group before it leaves that group. So in every cut,
    each class is a contiguous slice of `order`, and the closure's grade for two items is the
    weakest of the `links` between their positions in `order`.

    Attributes:
        order: (n,) the items, from item 0.
        links: (n - 1,) the strength of the link by which order[k + 1] joined the tree.
    """

    order: Ints
    links: Floats

    def closure(self, diagonal: Floats) -> Floats:
        """(n, n) the strength of the best path between each two items."""
        count = len(self.order)
        places = np.argsort(self.order)
        out, line = np.empty((count, count)), np.zeros(count)
        for at, item in enumerate(self.order):
            np.minimum.accumulate(self.links[at:], out=line[at + 1 :])
            np.minimum.accumulate(self.links[:at][::-1], out=line[:at][::-1])
            out[item] = line[places]
        np.fill_diagonal(out, diagonal)
        return out


def maximum_spanning_tree(count: int, row: Callable[[int], Floats]) -> SpanningTree:
    """The tree of a symmetric relation, of which `row(i)` gives one (n,) row at a time.

    Each row is asked for at most once, so the n x n matrix need never exist.
    """
    order, links = np.zeros(count, dtype=np.intp), np.empty(count - 1)
    best, outside = np.full(count, -np.inf), np.ones(count, dtype=bool)
    item = 0
    for step in range(count - 1):
        outside[item], best[item] = False, -np.inf
        best = np.where(outside, np.maximum(best, row(item)), best)
        item = int(best.argmax())
        order[step + 1], links[step] = item, best[item]
    return SpanningTree(seal(order), seal(links))


def close(square: Parts, threads: int | None) -> Parts:
    """The closure of n x n grades: max-min on mu, and through negation min-max on nu."""
    cores = allowed_threads(threads)
    return _max_min_closure(square[0], cores), *(-_max_min_closure(-x, cores) for x in square[1:])


def _max_min_closure(relation: Floats, threads: int) -> Floats:
    """The least max-min transitive n x n array that is nowhere below `relation`."""
    if np.array_equal(relation, relation.T):
        tree = maximum_spanning_tree(len(relation), relation.__getitem__)
        # An item reaches itself directly, or out and back along its strongest link.
        return tree.closure(diagonal=relation.max(axis=1))
    while True:  # Each round doubles the length of the paths covered.
        longer = np.maximum(relation, max_of(relation, relation, False, threads))
        if np.array_equal(longer, relation):
            return longer
        relation = longer
