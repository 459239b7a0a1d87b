"""All that is needed to place new items in a grouping's groups, and none of its items."""

from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.clustering.cmeans.robust_statistics import closest_gap
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.partition import Assignment
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import Settings
from ifsclust.clustering.space import Space
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.sampling import sampled_rows
from ifsclust.decision.classes.rules import Rules
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.pipeline import FeatureScaler, method_of
from ifsclust.errors import InputError, counted
from ifsclust.options import given, options_of
from ifsclust.ranking.saved import SavedRanking
from ifsclust.reading.options import ReadOptions
from ifsclust.skew.outliers import tukey_fences
from ifsclust.table import DecisionTable
from ifsclust.values import Floats, Ints, Tabular, Value


@attrs.frozen
class SavedGroup:
    """What a model knows of a group.

    Attributes:
        name, label: Such as G1 and "light, dear". A model of the first release has no labels.
        size: How many items it had.
        radius: An item beyond this distance from its center is far from it.
        traits: What sets it apart, in words.
        rank: Its place among the groups, if they were ranked.
    """

    name: str
    label: str
    size: int
    radius: float = attrs.field(validator=attrs.validators.gt(0))
    traits: tuple[str, ...]
    rank: int | None


def _saved_reading(table: DecisionTable) -> ReadOptions:
    """The options by which new items are read alike, with what the reader found for itself."""
    declared, headers = options_of(ReadOptions), {role.job: role.name for role in table.roles}
    saved = {name: value for name, value in given(table.options).items() if declared[name].saved}
    saved |= {"id": headers.get("names"), "missing": table.missing}
    # The experts' weights are saved outside the reading, since new items may have other experts.
    saved |= {"reading": attrs.evolve(table.reading, expert_weights=(), merge="mean")}
    saved |= {"expert": None, "expert_weights": ()}
    if table.as_read is not None and (plan := table.as_read.roll_up) is not None:
        rules = (f"{each.name}={'*'.join(each.columns) or each.rule}" for each in plan.columns)
        saved["roll_up"] = (plan.by, *rules)
    if (panel := table.panel) is not None:
        saved |= {"expert": headers.get("experts"), "merge": panel.merge}
        if np.ptp(panel.weights) > 0:
            saved["expert_weights"] = tuple(zip(panel.experts, panel.weights.tolist(), strict=True))
    return ReadOptions(**saved)


@attrs.frozen(eq=False, repr=False, kw_only=True)
class Model(Value, Tabular):
    """Saved groups.

    Attributes:
        method: The method that found them.
        reading: How names, experts and blanks were read.
        encoding: The criteria, with their words and scales.
        ranges: For each number criterion its least and greatest value; None for any other.
        weights: The criteria's weights.
        space: The map from scaled cells to coordinates.
        prototypes: The centers there, with the membership function.
        assignment: How memberships become labels.
        groups: Each group's name, size, radius, traits and rank.
        ranking: The scales on which items got points, if they were ranked.
        rules: The classes of `classify`. They then place new items, and the centers do not.
    """

    method: str
    reading: ReadOptions
    encoding: FeatureScaler
    ranges: tuple[tuple[float, float] | None, ...]
    weights: Floats
    space: Space
    prototypes: Prototypes
    assignment: Assignment
    groups: tuple[SavedGroup, ...]
    ranking: SavedRanking | None = None
    rules: Rules | None = None

    def __attrs_post_init__(self) -> None:
        space, width = self.space, sum(self.encoding.layout.widths)
        Weights(self.weights, names=[criterion.name for criterion in self.criteria])
        Settings(
            m=self.prototypes.m, assign=self.assignment.rule, threshold=self.assignment.threshold
        )
        shapes = {part.shape for part in (space.origin, space.factors, space.shares)}
        if shapes != {(width,)} or self.prototypes.centers.shape != (len(self.groups), width):
            raise InputError("A model needs a center for each group, on all of its criteria.")

    @classmethod
    def of(cls, grouping: Grouping) -> Self:
        """The model of a grouping, whose method must have centers."""
        if not isinstance(grouping, Grouping):
            raise InputError(
                f"A model is made from what cluster returns, not from {type(grouping).__name__}. "
                "For an array, call partition.predict."
            )
        if grouping.partition.fixed is not None and not (grouping.classes or grouping.size_limit):
            raise InputError(
                f"This run of {grouping.partition.method} has no centers to place new items by, so "
                "it cannot be saved as a model. Use a built-in method and the Euclidean distance."
            )
        require_centers(grouping.recipe.method)
        table, partition, weights = grouping.table, grouping.partition, grouping.weights.values
        space, group_ranking = partition.data.space, grouping.group_ranking
        centers = space.restore(partition.prototypes.centers)
        measure = GroupRadii.of(grouping.encoding, weights, centers)
        radii = measure.radii(table.columns, partition.labels).tolist()
        ranks = [0] * partition.c if group_ranking is None else group_ranking.ranks.tolist()
        ranking = None if grouping.ranking is None else SavedRanking.of(grouping.ranking)
        rules = None if grouping.classes is None else grouping.classes.rules
        return cls(
            method=partition.method,
            reading=_saved_reading(table),
            encoding=grouping.encoding,
            ranges=tuple(map(_range, table.criteria, table.columns)),
            weights=weights,
            space=space,
            prototypes=partition.prototypes,
            assignment=partition.assignment,
            groups=tuple(
                SavedGroup(g.name, g.label, g.size, radius, tuple(map(str, g.traits)), rank or None)
                for g, radius, rank in zip(grouping.groups, radii, ranks, strict=True)
            ),
            ranking=ranking,
            rules=None if rules is None else attrs.evolve(rules, points=ranking),
        )

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """What new items are rated on; pass it as `like` when reading them."""
        return self.encoding.criteria

    def to_frame(self) -> pl.DataFrame:
        """A row per group: `group`, `size`, `rank`, `stands out` and `label`."""
        rows = [(g.name, g.size, g.rank, "; ".join(g.traits), g.label) for g in self.groups]
        schema = {"group": str, "size": int, "rank": int, "stands out": str, "label": str}
        return pl.DataFrame(rows, schema, orient="row")

    def __repr__(self) -> str:
        criteria = counted(len(self.criteria), "criterion", "criteria")
        return f"<Model: {counted(len(self.groups), 'group')} on {criteria}, by {self.method}>"


def require_centers(method: str) -> None:
    """Refuse a method whose groups cannot be saved. Call it before the work starts."""
    if not method_of(method).has_centers:
        raise InputError(
            f"The method {method} has no centers to place new items by, so it cannot be saved "
            "as a model. Leave out --save, or use another method, such as ifs-fcm."
        )


def _range(criterion: Criterion, cells: Floats) -> tuple[float, float] | None:
    if criterion.kind != "number" or np.isnan(low := np.fmin.reduce(cells)):
        return None
    return float(low), float(np.fmax.reduce(cells))


# Coordinates are near 1 in size, so an item this near a center is on it.
_ROUNDING = 1e-9


@attrs.frozen(eq=False)
class GroupRadii:
    """Measures how far items lie from the centers, to tell which are far from every group.

    The grouping's scales compress outliers, which would hide how far out an item lies. So distances
    are measured here with that compression undone.
    """

    encoding: FeatureScaler
    space: Space
    centers: Floats

    @classmethod
    def of(cls, encoding: FeatureScaler, weights: Floats, centers: Floats) -> Self:
        """From (s,) weights and (c, k) centers as features."""
        scales = tuple(attrs.evolve(scale, fences=None) for scale in encoding.scales)
        layout, centers = encoding.layout, centers.copy()
        for compressed, linear, first in zip(encoding.scales, scales, layout.starts, strict=True):
            if compressed.fences is not None:
                centers[:, first] = linear.apply(compressed.restore(centers[:, first]))
        space = Space.fit(centers, layout, weights)
        if len(centers) == 1:  # One center has no spread from which to take a unit.
            space = Space.fit(np.vstack([centers, centers + np.abs(centers) + 1]), layout, weights)
        return cls(FeatureScaler(encoding.criteria, scales), space, space.embed(centers))

    def radii(self, columns: Sequence[Floats], labels: Ints) -> Floats:
        """(c,) the distance from each center beyond which an item is too far to be a member."""
        groups = (np.flatnonzero(labels == k) for k in range(len(self.centers)))
        members = [rows[sampled_rows(len(rows))] for rows in groups]
        gaps = [
            self._rows([cells[rows] for cells in columns]).whole.squared_distances(center[None])
            ** 0.5
            for rows, center in zip(members, self.centers, strict=True)
        ]
        # The radii get a floor, since a group of one item, or of copies, has no spread of its own.
        room = closest_gap(self.centers) / 4 if len(self.centers) > 1 else 0.0
        least = max(_fence(np.concatenate(gaps)), room, _ROUNDING)
        return np.maximum(list(map(_fence, gaps)), least) * self.space.unit

    def relative_distances(self, columns: Sequence[Floats], radii: Floats) -> Floats:
        """(n,) the least distance to a center, in radii of its group; 0 with no known cell."""
        reaches = (radii / self.space.unit) ** 2
        ratios = self._rows(columns).each(
            lambda block: (block.squared_distances(self.centers) / reaches).min(axis=1), len(radii)
        )
        return np.asarray(np.sqrt(ratios))

    def _rows(self, columns: Sequence[Floats]) -> MemoryRows:
        points = self.space.embed(self.encoding.encode(columns))
        # Zero the criteria of weight 0. `Space` only makes them tiny, and an outlier could show.
        return MemoryRows(points * (self.space.shares > 0), self.space.shares)


def _fence(gaps: Floats) -> float:
    """The limit on distances: Q3 + 3 IQR, which outliers cannot stretch, and at least 2 Q3."""
    if not len(gaps):
        return 0.0
    return max(tukey_fences(gaps, "lower")[1], 2 * float(np.quantile(gaps, 0.75, method="lower")))
