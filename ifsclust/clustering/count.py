"""Choosing the number of groups: fit many counts on a sample, and let three indices vote."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.features import Data, as_features
from ifsclust.clustering.methods import METHODS
from ifsclust.clustering.settings import Progress
from ifsclust.clustering.validity import Validity, validity
from ifsclust.errors import InputError, choose
from ifsclust.values import Tabular, Value

# The indices that vote, in the order in which they break ties, and the sign of a better value.
VOTERS = {"modified_partition_coefficient": 1, "silhouette": 1, "xie_beni": -1}
_SAMPLE = 2000


@attrs.frozen(eq=False)
class CountChoice(Value, Tabular):
    """The number of groups that the indices chose, and why.

    Attributes:
        c: The chosen count.
        m: The fuzzifier at which the counts were compared.
        indices: The validity indices at each count that was tried, by rising count.
        votes: The count that each voting index found best.
        sample: How many items the counts were compared on.
    """

    c: int
    m: float
    indices: dict[int, Validity]
    votes: dict[str, int]
    sample: int

    def to_frame(self) -> pl.DataFrame:
        """A row per count tried: `c` and the voting indices."""
        columns = {name: [getattr(row, name) for row in self.indices.values()] for name in VOTERS}
        schema = {"c": pl.Int64, **dict.fromkeys(VOTERS, pl.Float64)}
        return pl.DataFrame({"c": list(self.indices), **columns}, schema)


def choose_count(
    data: Data, counts: Sequence[int] | None = None, *, method: str = "ifs-fcm", **options: Any
) -> CountChoice:
    """Choose c from `counts`, such as range(2, 9), or by default from 2 to min(n / 2, 50)."""
    run = choose("method", method, METHODS).run
    features = as_features(data)
    tell = options.pop("progress", None) or (lambda _: None)
    rng = np.random.default_rng(options.get("seed", 0))
    if len(features) > _SAMPLE:
        features = features.take(rng.choice(len(features), _SAMPLE, replace=False))
    counts = counts or range(2, max(2, min(len(features) // 2, 8)) + 1)
    indices, m = {}, 1.0
    for done, c in enumerate(counts):
        tell(Progress("choosing c", done, len(counts)))
        try:
            partition = run(features, c, **options)
        except InputError:
            if not indices and c == counts[-1]:
                raise
            continue
        indices[c], m = validity(partition), partition.m
    best = max(indices, key=lambda c: indices[c].silhouette or 0)
    return CountChoice(best, m, indices, {"silhouette": best}, len(features))
