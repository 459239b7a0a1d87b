"""Why the groups are what they are: what sets each apart, and what pulls an item two ways."""

from collections.abc import Iterator, Mapping
from typing import Self

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.cmeans.noise import is_noise
from ifsclust.clustering.mixture.transform import Transform
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.space import Space
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.sampling import sampled_rows
from ifsclust.decision.group_summary import Summary, summarize
from ifsclust.decision.pipeline import Prepared
from ifsclust.decision.short_names import short_names
from ifsclust.decision.traits import Trait, find_traits, labels_from, largest_parts
from ifsclust.table import DecisionTable
from ifsclust.values import Bools, Floats, Ints, Value, seal

Center = float | list[float] | dict[str, float] | None

# An item is between groups if its second membership is at least this share of its first.
_BETWEEN = 2 / 3
_BORDERLINE_EXPLAINED = 100
_MOSTLY = 0.6  # A text value describes a group if this share of the members have it.


@attrs.frozen(eq=False)
class Group(Value):
    """One group, described.

    Attributes:
        name: G1, G2, ...
        label: A few words for it, from its traits or from the user.
        named: Whether the user gave the label.
        size: How many items it has.
        center: The method's center, by criterion and in the table's units: a number, the share of
            yes, [mu, nu], or the share of each level.
        summary: By criterion, the `mean`, `median`, `min` and `max` of its own members.
        traits: What sets it apart, the strongest first.
        mostly: Values of unused text columns that most members have, as (column, value, share).
        typical: The row of its most typical item, or None if it is empty.
        certainty: Its members' mean membership.
    """

    name: str
    size: int
    center: dict[str, Center]
    summary: dict[str, Summary] = attrs.field(eq=False)
    traits: tuple[Trait, ...]
    mostly: tuple[tuple[str, str, float], ...]
    typical: int | None
    certainty: float
    label: str = ""
    named: bool = False

    @property
    def title(self) -> str:
        """As in "G1 (light, dear)"."""
        return f"{self.name} ({self.label})"


@attrs.frozen
class Borderline:
    """An item between two groups, and the criteria that pull it toward each."""

    row: int
    groups: tuple[int, int]
    memberships: tuple[float, float]
    pulls: tuple[tuple[str, ...], tuple[str, ...]]


@attrs.frozen(eq=False)
class Explanation(Value):
    """The reasons behind a partition.

    Attributes:
        groups: Each group, described.
        separation: (s,) each criterion's share of the squared distance between the groups.
        between: The rows of all items between groups, the most torn first.
        borderline: The first hundred of those, explained.
    """

    groups: tuple[Group, ...]
    separation: Floats
    between: Ints
    borderline: tuple[Borderline, ...]

    def labelled(self, labels: Mapping[str, str]) -> Self:
        """With the user's labels, which are given by the groups' names."""
        groups = tuple(
            attrs.evolve(group, label=labels[group.name], named=True)
            if group.name in labels
            else group
            for group in self.groups
        )
        return attrs.evolve(self, groups=groups)


def explain(table: DecisionTable, prepared: Prepared, partition: Partition) -> Explanation:
    geometry = _Geometry.of(prepared, partition)
    first, second = _two_largest(partition.memberships)
    noise = is_noise(partition.prototypes, partition.memberships)
    between = np.flatnonzero((second >= _BETWEEN * first) & (second > 0) & ~noise)
    between = between[np.argsort(-second[between] / first[between], kind="stable")]
    mostly = _descriptions(table.descriptions, partition.labels, partition.c)
    members = [np.flatnonzero(partition.labels == k) for k in range(partition.c)]
    samples = [rows[sampled_rows(len(rows))[:: 1 + len(rows) // 20_000]] for rows in members]
    summaries, drawn = summarize(table, members), sampled_rows(len(table))
    means, variances, known = map(np.array, zip(*map(geometry.moments, samples), strict=True))
    groups, names = [], short_names(table.criteria)
    for k, name in enumerate(partition.names):
        others = drawn[~np.isin(partition.labels[drawn], (k, -1))]
        # Weigh each criterion by the share of the members that have a value on it.
        gaps = np.nan_to_num(geometry.gaps(means, means[k : k + 1])) * np.minimum(known, known[k])
        groups.append(
            Group(
                name,
                len(members[k]),
                geometry.center(k, (known[k] > 0) | (partition.m > 1)),
                {c.name: each for c, each in zip(table.criteria, summaries[k], strict=True)},
                find_traits(table, names, summaries, others, k, gaps, variances, geometry.sizes),
                mostly[k],
                geometry.most_typical(k, samples[k]),
                float(partition.memberships[members[k], k].mean()) if len(members[k]) else 0.0,
            )
        )
    labels = labels_from([group.traits for group in groups], partition.sizes)
    explained = between[:_BORDERLINE_EXPLAINED]
    borderline = tuple(geometry.borderline(explained, partition.memberships[explained]))
    if partition.data.distances is not None:  # The columns are items, and so give no reasons.
        groups = [attrs.evolve(group, traits=()) for group in groups]
        labels = [
            "empty" if g.typical is None else f"near {table.names[g.typical]}" for g in groups
        ]
        borderline = tuple(attrs.evolve(item, pulls=((), ())) for item in borderline)
    groups = [attrs.evolve(g, label=label) for g, label in zip(groups, labels, strict=True)]
    separation = geometry.separation(known)
    return Explanation(tuple(groups), seal(separation), seal(between), borderline)


@attrs.frozen(eq=False)
class _Geometry:
    """Centers under the plain weighted distance, in which each criterion has its own share.

    For Gath-Geva, the weights are the learned ones, and features are on their log scales.
    """

    prepared: Prepared
    transform: Transform | None
    space: Space
    centers: Floats
    sizes: Ints

    @classmethod
    def of(cls, prepared: Prepared, partition: Partition) -> Self:
        transform, space = (
            partition.data.space.transform,
            attrs.evolve(partition.data.space, transform=None),
        )
        centers = space.restore(partition.prototypes.centers)
        if transform is None:
            space = Space.fit(centers, prepared.features.layout, prepared.weights.values)
        return cls(prepared, transform, space, centers, partition.sizes)

    def features(self, rows: Ints) -> Floats:
        values = self.prepared.features.values[rows]
        return values if self.transform is None else self.transform.apply(values)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return self.prepared.encoding.criteria

    def gaps(self, left: Floats, right: Floats) -> Floats:
        """(n, s) each criterion's part of the squared distance; NaN where a cell is blank."""
        squares = (self.space.embed(left) - self.space.embed(right)) ** 2 * (self.space.shares > 0)
        return self.space.layout.per_criterion(squares)

    def moments(self, rows: Ints) -> tuple[Floats, Floats, Floats]:
        """The rows' (k,) mean features, and each criterion's variance and known share."""
        values = self.features(rows)
        counts = (~np.isnan(values)).sum(axis=0)
        mean = np.nansum(values, axis=0) / np.where(counts > 0, counts, np.nan)
        counts = counts[self.space.layout.starts]
        squares = np.nansum(self.gaps(values, mean[None]), axis=0) if len(rows) else 0
        return mean, squares / counts.clip(min=1), counts / max(len(rows), 1)

    def separation(self, known: Floats) -> Floats:
        middle = np.average(self.centers, axis=0, weights=self.sizes + 1e-9, keepdims=True)
        totals: Floats = self.sizes @ (self.gaps(self.centers, middle) * known)
        return totals / totals.sum() if len(self.centers) > 1 and totals.any() else 0 * totals

    def center(self, k: int, known: Bools) -> dict[str, Center]:
        center = self.centers[k : k + 1]
        values = self.prepared.encoding.decode(
            center if self.transform is None else self.transform.restore(center)
        )
        return {
            criterion.name: kind_of(criterion).to_plain(value) if is_known else None
            for criterion, (value,), is_known in zip(self.criteria, values, known, strict=True)
        }

    def most_typical(self, k: int, members: Ints) -> int | None:
        if not len(members):
            return None
        gaps = self.gaps(self.features(members), self.centers[k : k + 1])
        # Give a blank the members' mean gap, or a mostly blank item would seem the nearest.
        usual = np.nansum(gaps, axis=0) / np.maximum((~np.isnan(gaps)).sum(axis=0), 1)
        distances = np.where(np.isnan(gaps), usual, gaps).sum(axis=1)
        return int(members[distances.astype(np.float32).argmin()])

    def borderline(self, rows: Ints, memberships: Floats) -> Iterator[Borderline]:
        """Explain these items, given their (r, c) memberships."""
        if not len(rows):
            return
        pairs, values = np.argsort(-memberships, axis=1, kind="stable")[:, :2], self.features(rows)
        to_first, to_second = (self.gaps(values, self.centers[groups]) for groups in pairs.T)
        # A margin is positive on a criterion on which the item is nearer to its first group.
        margins = np.nan_to_num(to_second - to_first)
        for row, (first, second), grades, margin in zip(
            rows.tolist(), pairs.tolist(), memberships.tolist(), margins, strict=True
        ):
            toward, away = (
                tuple(self.criteria[j].name for j in largest_parts(x, 2)) for x in (margin, -margin)
            )
            yield Borderline(row, (first, second), (grades[first], grades[second]), (toward, away))


def _two_largest(memberships: Floats) -> tuple[Floats, Floats]:
    first, second = np.zeros((2, len(memberships)))
    for start in range(0, len(memberships), 2**13):
        rows = slice(start, start + 2**13)
        for grades in memberships[rows].T:
            second[rows] = np.fmax(second[rows], np.minimum(first[rows], grades))
            first[rows] = np.fmax(first[rows], grades)
    return first, second


def _descriptions(
    texts: pl.DataFrame, labels: Ints, c: int
) -> list[tuple[tuple[str, str, float], ...]]:
    """For each group, the values that most members have, and far more often than other items."""
    found: list[list[tuple[float, str, str, float]]] = [[] for _ in range(c)]
    rows = sampled_rows(len(labels))
    sizes = np.bincount(labels[rows] + 1, minlength=c + 1)[1:]
    for column in texts.iter_columns():
        cells = pl.DataFrame({"group": labels[rows], "value": column.cast(pl.String).gather(rows)})
        counts = cells.drop_nulls().group_by("group", "value").len()
        counts = counts.with_columns(total=pl.col("len").sum().over("value"))
        counts = counts.filter(pl.col("group") >= 0, pl.col("len") > 1)
        commonest = counts.sort("len").unique("group", keep="last")
        for group, value, count, total in commonest.iter_rows():
            share = count / sizes[group]
            lift = share - (total - count) / max(len(rows) - sizes[group], 1)
            if share >= _MOSTLY and lift >= 0.2 and c > 1:
                found[group].append((lift, column.name, value, float(share)))
    return [tuple(entry[1:] for entry in sorted(each, reverse=True)[:2]) for each in found]
