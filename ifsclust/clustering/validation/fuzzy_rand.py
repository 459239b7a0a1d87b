"""The fuzzy Rand indices (Campello 2007), with the minimum as t-norm."""

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra.distances import MOST_ITEMS
from ifsclust.clustering.features import Data
from ifsclust.clustering.memberships import checked_memberships
from ifsclust.clustering.partition import partition_of
from ifsclust.clustering.validation.agreement import class_codes
from ifsclust.errors import InputError
from ifsclust.values import Floats, Tabular

_PAIRS_AT_ONCE = 2**16


@attrs.frozen
class FuzzyRand(Tabular):
    """How far two fuzzy partitions agree. On hard ones, these are the usual indices.

    Over all pairs of items, a sums how far a pair is together in both, d apart in both, and b and
    c together in only one.

    Attributes:
        rand: (a + d) / (a + b + c + d).
        ari: 2 (a d - b c) / (b^2 + c^2 + 2 a d + (a + d) (b + c)).
        jaccard: a / (a + b + c).
    """

    rand: float
    ari: float
    jaccard: float

    def to_frame(self) -> pl.DataFrame:
        """A row per index: `index` and `value`."""
        return pl.DataFrame(list(attrs.asdict(self).items()), ["index", "value"], orient="row")


def fuzzy_rand(memberships: Data, truth: Data) -> FuzzyRand:
    """Score (n, c) memberships against (n,) known classes, or against other memberships.

    Items that are blank on either side are left out. It takes at most 20,000 items. A Partition
    or a Grouping may be given for either argument.
    """
    if partition_of(truth) and not partition_of(memberships):
        memberships, truth = truth, memberships
    memberships, truth = (
        held.memberships if (held := partition_of(side)) else side for side in (memberships, truth)
    )
    found = checked_memberships(memberships, "memberships")
    if len(found) > MOST_ITEMS:
        raise InputError(
            f"fuzzy_rand compares all pairs, so it is limited to {MOST_ITEMS:,} items; "
            f"got {len(found):,}. Take a sample."
        )
    if np.asarray(truth, dtype=object).ndim == 2:
        known = checked_memberships(truth, "true memberships", len(found))
    else:
        names, has_class, codes = class_codes(truth, len(found))
        known = np.full((len(found), len(names)), np.nan)
        known[has_class] = np.eye(len(names))[codes]
    kept = ~np.isnan(found[:, 0] + known[:, 0])
    if (n := int(kept.sum())) < 2:
        raise InputError("fuzzy_rand needs two items that have both memberships and a class.")
    sides, sums = (_Pairs(known[kept]), _Pairs(found[kept])), np.zeros((2, 2))
    step = max(1, _PAIRS_AT_ONCE // n)
    for start in range(0, n, step):
        first, second = (side.from_row(start, step) for side in sides)
        sums += np.minimum(np.triu(first, 1)[:, None], second).sum(axis=(2, 3))
    a, b, c, d = sums.ravel().tolist()
    chance = b * b + c * c + 2 * a * d + (a + d) * (b + c)
    return FuzzyRand(
        (a + d) / (a + b + c + d),
        2 * (a * d - b * c) / chance if chance else 1.0,
        a / (a + b + c) if a + b + c else 1.0,
    )


class _Pairs:
    """The degree to which two items are in one group (max-min), and in two different groups."""

    def __init__(self, grades: Floats) -> None:
        self._groups, self._labels = np.ascontiguousarray(grades.T), grades.argmax(axis=1)
        self._second, self._top = np.sort(np.pad(grades, ((0, 0), (1, 0))))[:, -2:].T.copy()

    def from_row(self, start: int, count: int) -> Floats:
        """(2, count, n - start) both degrees, for `count` items against all from `start` on."""
        i, j = np.s_[start : start + count, None], np.s_[start:]
        top, second = self._top, self._second
        together = np.zeros((len(top[i]), len(top[j])))
        for group in self._groups:
            np.maximum(together, np.minimum(group[i], group[j]), out=together)
        # The best two different groups are among each item's top two.
        shared_top = np.maximum(np.minimum(top[i], second[j]), np.minimum(second[i], top[j]))
        apart = np.where(self._labels[i] == self._labels[j], shared_top, np.minimum(top[i], top[j]))
        return np.array([together, apart])
