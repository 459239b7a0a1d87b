"""Why the groups are what they are: what sets each apart, and what pulls an item two ways."""

from typing import Self

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.partition import Partition, group_names
from ifsclust.clustering.space import Space
from ifsclust.decision.criterion import Criterion
from ifsclust.decision.recipe import Prepared
from ifsclust.decision.table import DecisionTable
from ifsclust.decision.typical_rows import sampled_rows
from ifsclust.decision.wording import contrast
from ifsclust.values import Bools, Floats, Ints, Value, seal

Center = float | list[float] | dict[str, float] | None

_TRAITS = 3
# A criterion is mentioned if it does at least this much of what the leading one does.
_WORTH_MENTION = 0.15
# An item is between groups if its second membership is at least this share of its first.
_BETWEEN = 2 / 3
_BORDERLINE_EXPLAINED = 100
_MOSTLY = 0.6


@attrs.frozen
class Trait:
    """A criterion that sets a group apart.

    Attributes:
        criterion: Its name.
        comparison: "higher", "lower", "better", "worse", "more doubt on", "less doubt on", or ""
            for yes/no and categories.
        value: The group's center, in the table's units or words. For a yes/no or a category,
            the share of its members.
        others: The same for the other groups together.
        share: Its part of the squared distance between the two.
    """

    criterion: str
    comparison: str
    value: str
    others: str
    share: float

    @property
    def brief(self) -> str:
        """As in "lower price: $120"."""
        slightly = "slightly" if self.comparison and self.value == self.others else ""
        return f"{slightly} {self.comparison} {self.criterion}: {self.value}".lstrip()

    def __str__(self) -> str:
        return self.brief if self.value == self.others else f"{self.brief}, others {self.others}"


@attrs.frozen(eq=False)
class Group(Value):
    """One group, described.

    Attributes:
        name: G1, G2, ...
        size: How many items it has.
        center: By criterion, in the table's units: a number, the share of yes, [mu, nu], or the
            share of each level.
        traits: What sets it apart, the strongest first.
        mostly: What unused text columns say of it, as (column, value, share of the members).
        typical: The row of its most typical item, or None if it is empty.
        certainty: Its members' mean membership.
    """

    name: str
    size: int
    center: dict[str, Center]
    traits: tuple[Trait, ...]
    mostly: tuple[tuple[str, str, float], ...]
    typical: int | None
    certainty: float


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


def explain(table: DecisionTable, prepared: Prepared, partition: Partition) -> Explanation:
    geometry = _Geometry.of(prepared, partition)
    first, second = _two_largest(partition.memberships)
    between = np.flatnonzero((second >= _BETWEEN * first) & (second > 0))
    between = between[np.argsort(-second[between] / first[between], kind="stable")]
    mostly = _descriptions(table.descriptions, partition.labels, partition.c)
    tallies = _tallies(table, partition.labels, partition.c)
    groups, filled = [], []
    for k, name in enumerate(group_names(partition.c)):
        members = np.flatnonzero(partition.labels == k)
        some = members[sampled_rows(len(members))[:: 1 + len(members) // 20_000]]
        filled.append(known := geometry.known_shares(some))
        groups.append(
            Group(
                name,
                len(members),
                geometry.center(k, (known > 0) | (partition.m > 1)),
                geometry.traits(k, known, tallies),
                mostly[k],
                geometry.most_typical(k, some),
                float(partition.memberships[members, k].mean()) if len(members) else 0.0,
            )
        )
    borderline = tuple(
        geometry.borderline(int(row), partition.memberships[row])
        for row in between[:_BORDERLINE_EXPLAINED]
    )
    separation = geometry.separation(np.array(filled))
    return Explanation(tuple(groups), seal(separation), seal(between), borderline)


@attrs.frozen(eq=False)
class _Geometry:
    """Centers under the plain weighted distance, in which each criterion has its own share."""

    prepared: Prepared
    space: Space
    centers: Floats
    sizes: Ints

    @classmethod
    def of(cls, prepared: Prepared, partition: Partition) -> Self:
        centers = partition.data.space.restore(partition.prototypes.centers)
        space = Space.fit(centers, prepared.features.layout, prepared.weights.values)
        return cls(prepared, space, centers, partition.sizes)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return self.prepared.encoding.criteria

    def gaps(self, left: Floats, right: Floats) -> Floats:
        """(n, s) each criterion's part of the squared distance; NaN where a cell is blank."""
        squares = (self.space.embed(left) - self.space.embed(right)) ** 2 * (self.space.shares > 0)
        parts: Floats = np.add.reduceat(squares, self.space.layout.starts, axis=1)
        return parts

    def known_shares(self, rows: Ints) -> Floats:
        """(s,) the share of these rows that have each criterion. It parts only those."""
        cells = self.prepared.features.values[rows][:, self.space.layout.starts]
        return np.asarray((~np.isnan(cells)).sum(axis=0) / max(len(rows), 1))

    def separation(self, known: Floats) -> Floats:
        middle = np.average(self.centers, axis=0, weights=self.sizes + 1e-9, keepdims=True)
        totals: Floats = self.sizes @ (self.gaps(self.centers, middle) * known)
        return totals / totals.sum() if len(self.centers) > 1 and totals.any() else 0 * totals

    def center(self, k: int, known: Bools) -> dict[str, Center]:
        values = self.prepared.encoding.decode(self.centers[k : k + 1])
        center: dict[str, Center] = {}
        for criterion, (value,), is_known in zip(self.criteria, values, known, strict=True):
            plain = value.tolist()
            by_level = dict(zip(criterion.levels, plain, strict=True)) if criterion.levels else None
            center[criterion.name] = (by_level or plain) if is_known else None
        return center

    def traits(self, k: int, known: Floats, tallies: dict[int, Floats]) -> tuple[Trait, ...]:
        if not np.delete(self.sizes, k).any():
            return ()
        both = self.beside_the_rest(k)
        gaps = self.gaps(both[:1], both[1:])[0] * known
        values = list(self.prepared.encoding.decode(both))
        for j, counts in tallies.items():
            # A fuzzy center would say "1% yes" of five members who all say no.
            sides = np.array([counts[k], counts.sum(axis=0) - counts[k]])
            if sides.sum(axis=1).all():
                shares = sides / sides.sum(axis=1, keepdims=True)
                values[j] = shares if self.criteria[j].levels else shares[:, 1]
        return tuple(
            Trait(
                self.criteria[j].name,
                _comparison(self.criteria[j], *values[j]),
                *contrast(self.criteria[j], *values[j]),
                float(gaps[j] / gaps.sum()),
            )
            for j in self.telling(k, gaps, known)
        )

    def beside_the_rest(self, k: int) -> Floats:
        sizes = np.where(np.arange(len(self.sizes)) == k, 0, self.sizes + 1e-9)
        return np.array([self.centers[k], np.average(self.centers, axis=0, weights=sizes)])

    def telling(self, k: int, gaps: Floats, known: Floats) -> list[int]:
        """The leading criteria, and what parts the nearest group if it has the same two."""
        leading, apart = _leading(gaps, _TRAITS), self.gaps(self.centers, self.centers[k : k + 1])
        nearest = int(np.where(np.arange(len(apart)) == k, np.inf, apart.sum(axis=1)).argmin())
        theirs = _leading(self.gaps(*self.beside_the_rest(nearest)[:, None])[0], 2)
        parting = [j for j in _leading(apart[nearest] * known, 1) if gaps[j] > 0]
        if set(theirs) != set(leading[:2]) or set(parting) <= set(theirs):
            return leading
        return list(dict.fromkeys([leading[0], *parting, *leading[1:]]))[:_TRAITS]

    def most_typical(self, k: int, members: Ints) -> int | None:
        if not len(members):
            return None
        gaps = self.gaps(self.prepared.features.values[members], self.centers[k : k + 1])
        # An item that is mostly blank is near every center, so a blank counts as a usual gap.
        usual = np.nansum(gaps, axis=0) / np.maximum((~np.isnan(gaps)).sum(axis=0), 1)
        distances = np.where(np.isnan(gaps), usual, gaps).sum(axis=1)
        return int(members[distances.astype(np.float32).argmin()])

    def borderline(self, row: int, memberships: Floats) -> Borderline:
        first, second = np.argsort(-memberships, kind="stable")[:2].tolist()
        gaps = self.gaps(
            self.prepared.features.values[row : row + 1], self.centers[[first, second]]
        )
        lean = np.nan_to_num(gaps[1] - gaps[0])
        toward, away = (tuple(self.criteria[j].name for j in _leading(s, 2)) for s in (lean, -lean))
        grades = float(memberships[first]), float(memberships[second])
        return Borderline(row, (first, second), grades, (toward, away))


def _tallies(table: DecisionTable, labels: Ints, c: int) -> dict[int, Floats]:
    """For each yes/no or category, by its place: (c, levels) how many members give each answer."""
    rows = sampled_rows(len(labels))
    found: dict[int, Floats] = {}
    for j, (criterion, cells) in enumerate(zip(table.criteria, table.columns, strict=True)):
        if criterion.kind in ("yes/no", "category"):
            known = rows[~np.isnan(cells[rows]) & (labels[rows] >= 0)]
            groups, answers = labels[known], cells[known]
            if criterion.levels:
                found[j] = np.zeros((c, len(criterion.levels)))
                np.add.at(found[j], (groups, answers.astype(np.intp)), 1)
            else:
                sums = [np.bincount(groups, side, c) for side in (1 - answers, answers)]
                found[j] = np.column_stack(sums)
    return found


def _leading(parts: Floats, most: int) -> list[int]:
    order = np.argsort(-parts.astype(np.float32), kind="stable")[:most]
    return [int(j) for j in order if parts[j] > max(1e-12, _WORTH_MENTION * parts.max())]


def _comparison(criterion: Criterion, value: Floats, others: Floats) -> str:
    if criterion.kind == "number":
        return "higher" if value > others else "lower"
    if criterion.kind != "if":
        return ""
    mu, nu = value - others
    if abs(mu + nu) > 2 * abs(mu - nu):
        return "less doubt on" if mu + nu > 0 else "more doubt on"
    more, less = ("better", "worse") if criterion.direction == "benefit" else ("higher", "lower")
    return more if mu > nu else less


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
