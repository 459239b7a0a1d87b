"""The answer to the main job: which items belong together, why, and how sure that is."""

from collections.abc import Mapping
from typing import Any, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import check_whole
from ifsclust.clustering.validation.agreement import Agreement
from ifsclust.clustering.validation.choose_count import CountChoice
from ifsclust.clustering.validation.indices import Validity
from ifsclust.criteria.experts import Disagreement
from ifsclust.decision.classes.boundaries import Classes
from ifsclust.decision.explanation import Explanation, Group
from ifsclust.decision.group_labels import Names, own_labels, parse_names
from ifsclust.decision.group_ranking import GroupRanking
from ifsclust.decision.pipeline import ClusterOptions, FeatureScaler
from ifsclust.decision.sizes import SizeLimit
from ifsclust.decision.stability import Stability
from ifsclust.errors import counted, listed
from ifsclust.ranking.changes import Changes, kept_cells
from ifsclust.ranking.result import Ranking
from ifsclust.table import DecisionTable
from ifsclust.values import Floats, Ints, Tabular, Value


@attrs.frozen(eq=False, repr=False, kw_only=True)
class Grouping(Value, Tabular):
    """A table's items in groups.

    Attributes:
        table: What was grouped.
        recipe: How.
        encoding: The scales measured on the table.
        weighting: The name of the weights' formula, "your own" or "the table's own".
        weights: The criteria's weights and entropies. Gath-Geva uses them only for the ranking.
        partition: Labels, memberships and the run itself.
        explanation: What sets the groups apart, and which items sit between them.
        choice: The counts tried, if c was chosen.
        validity: The indices.
        clear_groups: Whether the groups stand out from chance; None if the table is too small.
        truth: The agreement with known classes, if the table has them.
        ranking: The items from best to worst, if every criterion has a direction.
        group_ranking: The same for the groups, with the best item of each.
        stability: How often the result survives resampling, if that was asked for.
        changes: What is different from the result given as `since`, if one was.
        classes: From `classify`, the rules, and the items that are open or near a boundary.
        size_limit: What a limit on the groups' sizes cost, if there was one.
        totals: By column, the (c + 1,) sums of each group and then of the items in none.
        disagreements: The cells on which the experts differ most.
        warnings: What the user should know about this result.
        sample_of: From `cluster_parts`, the number of rows of which `table` is a sample.
        first_c: The c that the method was given, which isodata may change; None if a tree was
            cut at a level.
        method_reason: Why auto ran IFS-FCM and not Gath-Geva, if it did.
    """

    table: DecisionTable
    recipe: ClusterOptions = attrs.field(eq=False)
    encoding: FeatureScaler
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
    changes: Changes | None = None
    classes: Classes | None = attrs.field(default=None, eq=False)
    size_limit: SizeLimit | None = None
    totals: dict[str, Floats] = attrs.field(factory=dict, eq=False)
    disagreements: tuple[Disagreement, ...]
    warnings: tuple[str, ...]
    sample_of: int | None = None
    first_c: int | None = None
    method_reason: str | None = None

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

    @property
    def learned(self) -> bool:
        """Whether the groups' shapes, and the criteria's importances, came from the data."""
        return self.recipe.algorithm.learns_space

    @property
    def importances(self) -> Floats:
        """(s,) each criterion's weight in the grouping, whether it was learned or given."""
        learned = self.partition.weights if self.learned else None
        return (self.weights if learned is None else learned).values

    @property
    def log_scaled(self) -> tuple[str, ...]:
        """The criteria that were grouped on a log scale."""
        space, logged = self.partition.data.space, [s.shift > 0 for s in self.encoding.scales]
        if space.transform is not None:
            logged = list((space.layout.per_criterion(space.transform.shifts) > 0) | logged)
        return tuple(c.name for c, log in zip(self.table.criteria, logged, strict=True) if log)

    def members(self, group: int, most: int | None = None) -> list[str]:
        """The names in a group, counted from 0, in file order."""
        rows = np.flatnonzero(self.labels == check_whole("group", group, 0, self.c - 1))
        return self.table.names.gather(rows[:most]).to_list()

    def named(self, names: Names, earlier: Mapping[str, str] | None = None) -> Self:
        """The same groups with your labels, given as for the option `names`.

        A group that gets none keeps its label in `earlier`, unless another group now has that one.
        """
        labels, warnings = own_labels(names, self.partition, self.table), self.warnings
        if lost := {label for _, label in parse_names(names)} - {*labels.values()}:
            warnings += (f"No group now holds most of the items labelled {listed(sorted(lost))}.",)
        kept = {g: old for g, old in (earlier or {}).items() if old and old not in labels.values()}
        return attrs.evolve(
            self,
            recipe=attrs.evolve(self.recipe, names=names),
            explanation=self.explanation.labelled(kept | labels),
            warnings=warnings,
        )

    def to_frame(self) -> pl.DataFrame:
        """A row per item: `item`, `group`, and a membership column per group."""
        return self.partition.to_frame()

    def to_dict(self) -> dict[str, Any]:
        """What `cluster --json` prints."""
        return _record(self)

    def __repr__(self) -> str:
        lines = [f"Grouping of {counted(len(self.table), 'item')} by {self.partition.method}"]
        for k, group in enumerate(self.groups):
            lines.append(
                f"  {group.name}: {listed(list(map(repr, self.members(k, 8))), 8, group.size)}"
            )
        return "\n".join(lines)


def _record(grouping: Grouping) -> dict[str, Any]:
    partition, table = grouping.partition, grouping.table
    graded = ~np.isnan(grouping.memberships[:, 0])
    result: dict[str, Any] = {
        "method": partition.method,
        "method_reason": grouping.method_reason,
        "c": partition.c,
        "m": partition.m,
        "converged": partition.converged,
        "iterations": partition.iterations,
        "objective": partition.objective if np.isfinite(partition.objective) else None,
        "items": table.all_names(),
        "labels": table.in_file_order(grouping.labels.tolist(), grouping.labels >= 0),
        "memberships": table.in_file_order(grouping.memberships.tolist(), graded),
        "groups": [_group(grouping, k) for k in range(grouping.c)],
        "between": [
            {"item": table.names[each.row], **attrs.asdict(each)}
            for each in grouping.explanation.borderline
        ],
        "weighting": grouping.weighting,
        "criteria": _criteria(grouping),
        "excluded": table.excluded.to_dicts(),
        "ignored": [column.to_dict() for column in table.ignored],
        "validity": {**grouping.validity.to_dict(), "clear_groups": grouping.clear_groups},
        "clear_groups": grouping.clear_groups,
        "warnings": list(grouping.warnings),
        "notes": list(table.notes),
    }
    if grouping.choice is not None:
        result["counts"] = grouping.choice.to_frame().fill_nan(None).to_dicts()
    if grouping.ranking is not None:
        result["ranking"] = grouping.ranking.results()
    if grouping.stability is not None:
        held = grouping.stability.to_dict()
        result["stability"] = held | {"items": table.in_file_order(held["items"])}
    if grouping.changes is not None:
        result["changes"] = grouping.changes.to_dict()
    if grouping.classes is not None:
        result |= grouping.classes.to_dict()
    if grouping.size_limit is not None:
        result["size_limit"] = grouping.size_limit.to_dict()
    if grouping.sample_of is None:
        result |= kept_cells(table)
    if table.panel is not None:
        result["experts"] = dict(
            zip(table.panel.experts, table.panel.weights.tolist(), strict=True)
        )
        result["disagreements"] = [attrs.asdict(cell) for cell in grouping.disagreements]
    if (truth := grouping.truth) is not None:
        result["truth"] = {
            "accuracy": truth.accuracy,
            "ari": truth.ari,
            "classes": list(truth.classes),
            "confusion": truth.confusion.tolist(),
        }
    if grouping.sample_of is not None:
        # Drop the lists of items, which cover only the sample and could be taken for all rows.
        for key in ("items", "labels", "memberships"):
            del result[key]
        for group in result["groups"]:
            del group["members"]
        result |= {"rows": grouping.sample_of, "sample": len(table)}
    return result


def _group(grouping: Grouping, k: int) -> dict[str, Any]:
    group, ranking = grouping.groups[k], grouping.group_ranking
    ranked: dict[str, Any] = {}
    if ranking is not None and (best := ranking.best[k]) is not None:
        rank, score = int(ranking.ranks[k]), float(ranking.scores[k])
        ranked = {"rank": rank, "score": score, "best": grouping.table.names[best]}
        ranked["level_with"] = [grouping.groups[other].name for other in ranking.level_with(k)]
    return {
        "name": group.name,
        "label": group.label,
        "named": group.named,
        "size": group.size,
        "members": grouping.members(k),
        "center": group.center,
        "summary": {c.name: group.summary[c.name].to_dict(c) for c in grouping.table.criteria},
        "traits": [attrs.asdict(trait) for trait in group.traits],
        "mostly": [dict(zip(("column", "value", "share"), m, strict=True)) for m in group.mostly],
        "typical": None if group.typical is None else grouping.table.names[group.typical],
        "certainty": group.certainty,
        "shares": {
            name: {"total": float(sums[k]), "share": float(sums[k] / sums.sum())}
            for name, sums in grouping.totals.items()
        },
        **ranked,
    }


def _criteria(grouping: Grouping) -> list[dict[str, Any]]:
    entropies, logged = grouping.weights.entropies, set(grouping.log_scaled)
    return [
        {
            "name": criterion.name,
            "kind": criterion.kind,
            "weight": float(grouping.weights.values[j]),
            "entropy": None if entropies is None else float(entropies[j]),
            "importance": float(grouping.importances[j]),
            "log_scale": criterion.name in logged,
            "separation": float(grouping.explanation.separation[j]),
            "direction": criterion.direction,
            "unit": criterion.unit,
        }
        for j, criterion in enumerate(grouping.table.criteria)
    ]
