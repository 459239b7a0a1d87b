"""A grouping of more rows than memory holds, described from a sample and a count of them all."""

from typing import Self

import attrs
import numpy as np

from ifsclust.clustering.count import CountChoice
from ifsclust.clustering.features import Features
from ifsclust.clustering.partition import Partition
from ifsclust.decision.cluster import describe
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.recipe import Prepared, Recipe
from ifsclust.decision.table import DecisionTable
from ifsclust.errors import counted
from ifsclust.values import Floats, Ints, seal


@attrs.frozen(eq=False)
class Census:
    """How many rows there are, and per group how many items and their summed membership."""

    rows: int
    sizes: Ints
    memberships: Floats

    @classmethod
    def of(cls, labels: Ints, memberships: Floats) -> Self:
        c, rows = memberships.shape[1], np.flatnonzero(labels >= 0)
        own = memberships[rows, labels[rows]]
        sums = np.bincount(labels[rows], own, c).astype(np.float64)
        return cls(len(labels), np.bincount(labels[rows], minlength=c), sums)

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.rows + other.rows, self.sizes + other.sizes, self.memberships + other.memberships
        )


def on_sample(whole: Partition, sample: Features) -> Partition:
    """The same run and centers, with the sample as its items."""
    data = attrs.evolve(whole.data, rows=whole.data.place(sample, "sample"), items=sample.items)
    return attrs.evolve(whole, data=data, labels=seal(whole.predict(sample)))


def describe_sample(
    sample: DecisionTable,
    recipe: Recipe,
    prepared: Prepared,
    partition: Partition,
    count: int | None,
    choice: CountChoice | None,
    census: Census,
) -> Grouping:
    """As `describe`, with the groups' true sizes. A sample cannot name the best, so none ranks."""
    grouping = describe(sample, recipe, prepared, partition, count, choice, sample_of=census.rows)
    means = census.memberships / np.maximum(census.sizes, 1)
    groups = tuple(
        attrs.evolve(group, size=int(size), certainty=float(mean))
        for group, size, mean in zip(grouping.groups, census.sizes, means, strict=True)
    )
    warnings = grouping.warnings
    if ungrouped := census.rows - int(census.sizes.sum()):
        warnings += (f"In no group, of all rows: {counted(ungrouped, 'item')}.",)
    explanation = attrs.evolve(grouping.explanation, groups=groups)
    return attrs.evolve(grouping, explanation=explanation, warnings=warnings)
