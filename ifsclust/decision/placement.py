"""Where new items fit among saved groups."""

from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.engine.rows import NO_GROUP, MemoryRows
from ifsclust.clustering.methods.gk import Ellipsoids
from ifsclust.clustering.norms import refuse_blanks
from ifsclust.clustering.partition import group_names, membership_frame
from ifsclust.decision.matching import matched
from ifsclust.decision.mentions import named_items
from ifsclust.decision.model import Model
from ifsclust.decision.table import DecisionTable
from ifsclust.decision.territory import Territory
from ifsclust.errors import counted
from ifsclust.values import Bools, Floats, Ints, Tabular, Value, seal

_OUTSIDE = {
    "row": pl.Int64,
    "item": pl.String,
    "criterion": pl.String,
    **dict.fromkeys(("value", "low", "high"), pl.Float64),
}
# A value this many ranges away is as far as can be told, and its square cannot overflow.
_FARTHEST = 1e50


@attrs.frozen(eq=False, repr=False, kw_only=True)
class Placement(Value, Tabular):
    """New items in a model's groups.

    Attributes:
        model: The groups.
        table: The new items, on the model's criteria.
        labels: (n,) each item's group from 0, or -1. A far item has one too: the least bad fit.
        memberships: (n, c), NaN for an item with no known cell.
        far: (n,) whether the item lies beyond the radius of every group.
        outside: A row for each number outside the saved range: `row` (from 0), `item`,
            `criterion`, `value`, `low`, `high`.
        warnings: What the user should know about this result.
    """

    model: Model
    table: DecisionTable
    labels: Ints
    memberships: Floats
    far: Bools
    outside: pl.DataFrame
    warnings: tuple[str, ...]

    def to_frame(self) -> pl.DataFrame:
        """A row per item: `item`, `group`, the memberships, `far`, and the criteria `outside`."""
        named = self.outside.group_by("row").agg(pl.col("criterion").str.join(", "))
        outside = pl.repeat(None, len(self.table), dtype=pl.String, eager=True)
        return membership_frame(self.table.names, self.labels, self.memberships).with_columns(
            far=self.far, outside=outside.scatter(named["row"], named["criterion"])
        )

    def to_dict(self) -> dict[str, Any]:
        """What `assign --json` prints."""
        groups = zip(group_names(len(self.model.groups)), self.model.groups, strict=True)
        grades = pl.Series(self.memberships).arr.to_list()
        return {
            "items": self.table.names.to_list(),
            "labels": pl.Series(self.labels).replace(NO_GROUP, None).to_list(),
            "memberships": pl.select(pl.when(grades.list.first().is_not_nan()).then(grades))
            .to_series()
            .to_list(),
            "far": self.far.tolist(),
            "outside": self.outside.to_dicts(),
            "groups": [{"name": name, "rank": g.rank, "traits": [*g.traits]} for name, g in groups],
            "ignored": [attrs.asdict(column) for column in self.table.ignored],
            "warnings": list(self.warnings),
            "notes": list(self.table.notes),
        }

    def __repr__(self) -> str:
        items, groups = counted(len(self.table), "item"), counted(len(self.model.groups), "group")
        return f"<Placement of {items} in {groups}: {int(self.far.sum()):,} far from all>"


def place(model: Model, new: DecisionTable) -> Placement:
    """Grade new items against the saved centers. Nothing is measured on them, or clipped."""
    table, space = matched(new, model.criteria), model.space
    finite = attrs.evolve(table, columns=list(map(_bounded, table.columns, model.ranges)))
    features = model.encoding.features(finite)
    if space.norm is not None:
        refuse_blanks(features, np.ones_like(space.shares), "A model with a full norm")
    elif isinstance(model.prototypes, Ellipsoids):
        refuse_blanks(features, space.shares, "A gk model")
    points = space.embed(features.values)
    del features
    rows = MemoryRows(points, space.shares)
    labels = model.assignment.labels(model.prototypes, rows)
    memberships = model.prototypes.memberships(rows)
    stretch = rows.each(lambda block: block.stretch)
    del rows, points
    territory = Territory.of(model.encoding, model.weights, space.restore(model.prototypes.centers))
    far = territory.remoteness(finite.columns, np.array([g.radius for g in model.groups])) > 1
    return Placement(
        model=model,
        table=table,
        labels=seal(labels),
        memberships=seal(memberships),
        far=seal(far),
        outside=_outside(model, table),
        warnings=tuple(_cautions(table, labels, far, stretch)),
    )


def _bounded(cells: Floats, ends: tuple[float, float] | None) -> Floats:
    if ends is None:
        return cells
    reach = _FARTHEST * (ends[1] - ends[0] or abs(ends[0]) or 1.0)
    return seal(cells.clip(ends[0] - reach, ends[1] + reach))


def _outside(model: Model, table: DecisionTable) -> pl.DataFrame:
    parts = [pl.DataFrame(schema=_OUTSIDE)]
    for criterion, ends, cells in zip(model.criteria, model.ranges, table.columns, strict=True):
        if ends is not None and len(rows := np.flatnonzero((cells < ends[0]) | (cells > ends[1]))):
            columns = rows, table.names.gather(rows), criterion.name, cells[rows], *ends
            parts.append(pl.DataFrame(dict(zip(_OUTSIDE, columns, strict=True)), _OUTSIDE))
    return pl.concat(parts).sort("row", maintain_order=True)


def _cautions(table: DecisionTable, labels: Ints, far: Bools, stretch: Floats) -> Iterator[str]:
    """`stretch` is the total weight over the known weight, and 0 with no known cell."""
    for rows, finding in (
        (far, "Far from every group, so the memberships say little"),
        (stretch > 2, "Placed on little, since most of what counts is blank"),
        (stretch == 0, "Not placed, since no cell that counts is known"),
        ((labels == NO_GROUP) & (stretch > 0), "Not placed, being under the saved threshold"),
    ):
        if rows.any():
            yield f"{finding}: {named_items(table, rows)}."
