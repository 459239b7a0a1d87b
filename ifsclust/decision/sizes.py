"""Groups of limited size, by constrained k-means (Bradley, Bennett and Demiriz 2000)."""

import math
import re
from typing import Any, NamedTuple, Self

import attrs
import numpy as np

from ifsclust.clustering.memberships import run_of
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import Settings
from ifsclust.errors import InputError, counted
from ifsclust.system.memory import require_memory
from ifsclust.values import Bools, Floats, Ints

SizeRange = str | tuple[int, int] | range

# When c is not given, counts up to this are compared. If the sizes need more than half as many
# groups, c is simply the count that puts the mean size in the middle of the range.
_MOST_CHOSEN = 10
_MOST_UPDATES, _SETTLED = 20, 2e-3
_SOLVER_ROUNDING = 1e-9


class Sizes(NamedTuple):
    """The fewest and the most items that a group may have."""

    low: int
    high: int

    @classmethod
    def parse(cls, given: SizeRange, items: int) -> Self:
        if isinstance(given, range):
            given = given.start, given.stop - 1
        text = "..".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
        found = re.fullmatch(r"(\d{0,9})(\.\.)?(\d{0,9})", text.replace(" ", ""))
        if not (found and (found[1] or found[3]) and (found[2] or not found[3])):
            raise InputError(f"--sizes takes 20..40, 20.., ..40 or 30; got {given!r}.")
        low = max(int(found[1] or 1), 1)
        high = int(found[3] or max(items, low)) if found[2] else int(found[1])
        if low > high:
            raise InputError(f"--sizes runs from low to high, such as 20..40; got {given!r}.")
        return cls(low, high)

    def counts(self, items: int, asked: int | range | None) -> int | range:
        """The number of groups, or a range to choose it from, such that the items can fit."""
        fitting = range(math.ceil(items / self.high), items // self.low + 1)
        problem = f"of {self.low:,} to {self.high:,} can hold {counted(items, 'item')}"
        if not fitting:
            raise InputError(f"No number of groups {problem}. Widen --sizes.")
        if asked is None:
            usual = int(np.clip(round(2 * items / sum(self)), fitting[0], fitting[-1]))
            few = fitting[0] <= _MOST_CHOSEN // 2 and len(fitting) > 1
            asked = range(2, _MOST_CHOSEN + 1) if few else usual
        wanted = asked if isinstance(asked, range) else range(asked, asked + 1)
        both = range(max(wanted.start, fitting.start), min(wanted.stop, fitting.stop))
        if not both:
            ends = "..".join(map(str, dict.fromkeys([fitting[0], fitting[-1]])))
            raise InputError(
                f"With that --c, no groups {problem}. Use --c {ends}, or leave it out."
            )
        return both if len(both) > 1 else both[0]


@attrs.frozen
class SizeLimit:
    """What a limit on sizes cost.

    Attributes:
        low, high: The limit.
        free_sizes: The least and the greatest size without it.
        displaced: How many items are in a group other than that of their nearest center.
        cost: How much the sum of squared distances to the centers grew, as a share; None if it
            was 0 without the limit.
    """

    low: int
    high: int
    free_sizes: tuple[int, int]
    displaced: int
    cost: float | None

    def to_dict(self) -> dict[str, Any]:
        return attrs.asdict(self)


def limited(free: Partition, sizes: Sizes) -> tuple[Partition, SizeLimit]:
    """Continue k-means from a `free` result, but assign the items only within the sizes."""
    placed, c = np.flatnonzero(free.labels >= 0), free.c
    ends = int(free.sizes.min()), int(free.sizes.max())
    if sizes.low <= ends[0] and ends[1] <= sizes.high:
        return free, SizeLimit(*sizes, ends, 0, 0.0)
    sizes.counts(len(placed), c)
    require_memory(4 * 8 * len(placed) * c, "Limiting the groups' sizes")
    block = free.data.rows.take(placed).whole
    centers, history = free.prototypes.centers, [np.inf]
    prices: Floats = np.zeros(c)
    for _ in range(_MOST_UPDATES):
        costs = np.ascontiguousarray(block.squared_distances(centers) * block.weights[:, None])
        labels, prices = cheapest_assignment(costs, sizes, prices)
        centers = block.sums(np.eye(c)[labels], 0.0).means
        history.append(costs[np.arange(len(labels)), labels].sum())
        if history[-2] - history[-1] <= _SETTLED * history[-1]:
            break
    grades = np.full((len(free.labels), c), np.nan)
    grades[placed] = np.eye(c)[labels]
    run = run_of(free.data.rows, grades)
    partition = Partition.of(free.method, free.data, Settings(), run, fixed=grades)
    displaced = int((block.squared_distances(centers).argmin(axis=1) != labels).sum())
    cost = partition.objective / free.objective - 1 if free.objective else None
    return partition, SizeLimit(*sizes, ends, displaced, cost)


def cheapest_assignment(costs: Floats, sizes: Sizes, prices: Floats) -> tuple[Ints, Floats]:
    """The labels of least total cost within the sizes, and each group's dual price.

    This is a transportation problem, which HiGHS solves. Few of the (n, c) pairs of an item and a
    group matter, so it starts with each item's cheapest group, and adds the pairs that the dual
    prices show to be cheaper (column generation). Pass the `prices` of a similar problem for a good
    start.
    """
    n, c = costs.shape
    scale, everyone = costs.max() or 1.0, np.arange(n)
    costs, prices = costs / scale, prices / scale
    allowed = np.zeros((n, c), bool)
    labels = (costs + prices).argmin(axis=1)
    allowed[everyone, labels] = True
    solved, batch = False, max(n // 10, 100)
    while True:
        priced = costs + prices
        own = priced[everyone, labels]
        priced[allowed] = np.inf
        rivals = priced.argmin(axis=1)
        gains = own - priced[everyone, rivals]
        if solved and gains.max() <= _SOLVER_ROUNDING:
            return labels, prices * scale
        # Pairs that are almost cheaper are added too, since the next round would likely need them.
        rows = np.argsort(-gains)[:batch]
        allowed[rows, rivals[rows]] = True
        labels, prices = _solve(costs, allowed, sizes)
        solved, batch = True, batch + batch // 4


def _solve(costs: Floats, allowed: Bools, sizes: Sizes) -> tuple[Ints, Floats]:
    """The best assignment by the allowed pairs. A size may be missed, but at a prohibitive cost."""
    from scipy import sparse
    from scipy.optimize import linprog

    c, labels = costs.shape[1], allowed.argmax(axis=1)
    free = allowed.sum(axis=1) > 1
    held = np.bincount(labels[~free], minlength=c)
    items, groups = np.nonzero(allowed[free])
    pairs, count, eye = np.arange(len(items)), int(free.sum()), sparse.eye_array(c)
    by_item = sparse.coo_array((np.ones(len(items)), (items, pairs)), (count, len(items)))
    by_group = sparse.coo_array((np.ones(len(items)), (groups, pairs)), (c, len(items)))
    # The variables are the pairs, and each group's size, shortfall and excess. The last two cost
    # c + 1 an item. That is dearer than any chain of moves between groups, as no cost is over 1.
    bounds = np.repeat([[0, np.inf], sizes, [0, np.inf]], [len(items), c, 2 * c], axis=0)
    result = linprog(
        np.concatenate([costs[free][items, groups], np.zeros(c), np.full(2 * c, c + 1.0)]),
        A_eq=sparse.block_array([[by_item, None, None, None], [by_group, -eye, eye, -eye]]),
        b_eq=np.concatenate([np.ones(count), -held]),
        bounds=bounds,
        method="highs-ds",
        options={"presolve": False},
    )
    chosen = result.x[: len(items)] > 0.5
    labels[np.flatnonzero(free)[items[chosen]]] = groups[chosen]
    return labels, -result.eqlin.marginals[count:]
