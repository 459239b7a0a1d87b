"""Fuzzy ISODATA: c-means that drops, splits and merges groups until nothing changes."""

from collections.abc import Callable
from typing import Unpack

import attrs
import numpy as np

from ifsclust.clustering.cmeans.fit import FUZZIFIERS, first_centers, fit_cmeans
from ifsclust.clustering.cmeans.local_search import trial_settings
from ifsclust.clustering.cmeans.loop import iterate
from ifsclust.clustering.cmeans.robust_start import sample_for, starting_at
from ifsclust.clustering.cmeans.robust_statistics import (
    APART,
    Cluster,
    groups_around,
    zero_unweighted,
)
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.isodata_rules import Rules
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import (
    MAX_GROUPS,
    FitKeywords,
    Progress,
    Settings,
    check_number,
    check_whole,
)
from ifsclust.options import Option
from ifsclust.values import Floats

_ROUNDS = 10


@register_method(
    "isodata",
    "fuzzy ISODATA",
    own={
        "min_size": Option("Drop a group of fewer items.", parse=int),
        "split_above": Option("Split a group wider than this share of the data.", parse=float),
        "merge_below": Option("Merge groups nearer than this many summed spreads.", parse=float),
    },
    finds_count=True,
)
def isodata(
    data: Data,
    c: int,
    *,
    min_size: int | None = None,
    split_above: float = 0.5,
    merge_below: float = APART,
    **options: Unpack[FitKeywords],
) -> Partition:
    """Fuzzy ISODATA (after Ball and Hall 1965): FCM that finds its number of groups, from c.

    A spread is the standard deviation along the main axis. A group is also split if its halves
    would not merge. `min_size` is by default sqrt(n) / 4, and at least 2. `data` is as for `fcm`.
    """
    settings = METHODS["isodata"].settings(options)
    check_number("split_above", split_above, 0)
    check_number("merge_below", merge_below, 0)
    dataset = Dataset.of(data, settings)
    n, sample = len(dataset.rows), sample_for(dataset, c, settings)
    if min_size is None:
        min_size = min(n, max(2, round(n**0.5 / 4)))
    check_whole("min_size", min_size, 1, n, also=" (the number of items)")
    start = first_centers(dataset, sample, c, settings)
    sample = zero_unweighted(sample)
    (whole,) = groups_around(np.zeros_like(start[:1]), sample)
    rules = Rules(min_size * whole.size / n, split_above * whole.spread, merge_below)
    centers, warnings = _settle(start, sample, rules, settings)
    run, merged = fit_cmeans(
        dataset, len(centers), starting_at(centers, dataset, settings), Prototypes
    )
    # Number the groups by first member, since the given centers may have been split or merged.
    numbered = attrs.evolve(settings, init="density")
    return Partition.of("isodata", dataset, numbered, run, warnings + merged)


def _settle(
    centers: Floats, sample: MemoryRows, rules: Rules, settings: Settings
) -> tuple[Floats, tuple[str, ...]]:
    """Drop, split and merge in rounds, until a round ends with group sizes seen before."""
    quick = trial_settings(settings)
    # A fuzzier m can merge centers by itself, which would hide the groups from the rules.
    m = FUZZIFIERS[-2] if settings.m == "auto" else settings.m

    def refit(centers: Floats) -> list[Cluster]:
        settings.tell(Progress("regrouping", len(centers)))
        return groups_around(
            iterate(Prototypes(centers, m), sample, quick).prototypes.centers, sample
        )

    def exhaust(
        rule: Callable[[list[Cluster]], list[Floats]], groups: list[Cluster]
    ) -> list[Cluster]:
        while len(groups) != len(changed := rule(groups)) <= MAX_GROUPS:
            groups = refit(np.array(changed))
        return groups

    groups, seen = refit(centers), []
    for _ in range(_ROUNDS):
        for rule in (rules.drop, rules.split, rules.drop, rules.merge, rules.drop):
            groups = exhaust(rule, groups)
        centers = np.array([group.center for group in groups])
        if (sizes := sorted(len(group.points) for group in groups)) in seen:
            return centers, ()
        seen.append(sizes)
    return centers, (f"The groups still changed after {_ROUNDS} rounds of splits and merges.",)
