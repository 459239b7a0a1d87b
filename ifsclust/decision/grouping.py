"""The answer to the main job: which items belong together, why, and how sure that is."""

from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.clustering.agreement import Agreement
from ifsclust.clustering.count import CountChoice
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import check_whole
from ifsclust.clustering.validity import Validity
from ifsclust.decision.encoding import Encoding
from ifsclust.decision.experts import Disagreement
from ifsclust.decision.explanation import Explanation, Group
from ifsclust.decision.group_ranking import GroupRanking
from ifsclust.decision.ranking import Ranking
from ifsclust.decision.recipe import Recipe
from ifsclust.decision.stability import Stability
from ifsclust.decision.table import DecisionTable
from ifsclust.errors import counted, listed
from ifsclust.values import Floats, Ints, Tabular, Value


@attrs.frozen(eq=False, repr=False, kw_only=True)
class Grouping(Value, Tabular):
    """A table's items in groups.

    Attributes:
        table: What was grouped.
        recipe: How.
        encoding: The scales measured on the table.
        weighting: The name of the weights' formula, "your own" or "the table's own".
        weights: The criteria's weights and entropies.
        partition: Labels, memberships and the run itself.
        explanation: What sets the groups apart, and which items sit between them.
        choice: The counts tried, if c was chosen.
        validity: The indices.
        clear_groups: Whether the groups stand out from chance; None if the table is too small.
        truth: The agreement with known classes, if the table has them.
        ranking: The items from best to worst, if every criterion has a direction.
        group_ranking: The same for the groups, with the best item of each.
        stability: How often the result survives resampling, if that was asked for.
        disagreements: The cells on which the experts differ most.
        warnings: What the user should know about this result.
        sample_of: From `cluster_parts`, the number of rows of which `table` is a sample.
        first_c: The c that the method was given, which isodata may leave; None after a cut.
    """

    table: DecisionTable
    recipe: Recipe = attrs.field(eq=False)
    encoding: Encoding
    weighting: str
    weights: Weights
    partition: Partition
    explanation: Explanation
    choice: CountChoice | None
    validity: Validity
    clear_groups: bool | None
    truth: Agreement | None
    ranking: Ranking | None
    group_ranking: GroupRanking | None
    stability: Stability | None = None
    disagreements: tuple[Disagreement, ...]
    warnings: tuple[str, ...]
    sample_of: int | None = None
    first_c: int | None = None

    @property
    def c(self) -> int:
        return self.partition.c

    @property
    def labels(self) -> Ints:
        """(n,) each item's index into `groups`, or -1."""
        return self.partition.labels

    @property
    def memberships(self) -> Floats:
        """(n, c), NaN for an item with no known cell."""
        return self.partition.memberships

    @property
    def groups(self) -> tuple[Group, ...]:
        return self.explanation.groups

    def members(self, group: int, most: int | None = None) -> list[str]:
        """The names in a group, counted from 0, in file order."""
        rows = np.flatnonzero(self.labels == check_whole("group", group, 0, self.c - 1))
        return self.table.names.gather(rows[:most]).to_list()

    def to_frame(self) -> pl.DataFrame:
        """A row per item: `item`, `group`, and a membership column per group."""
        return self.partition.to_frame()

    def to_dict(self) -> dict[str, Any]:
        """What `cluster --json` prints."""
        from ifsclust.decision.record import record

        return record(self)

    def __repr__(self) -> str:
        lines = [f"Grouping of {counted(len(self.table), 'item')} by {self.partition.method}"]
        for k, group in enumerate(self.groups):
            lines.append(
                f"  {group.name}: {listed(list(map(repr, self.members(k, 8))), 8, group.size)}"
            )
        return "\n".join(lines)
