"""What the plots need of a Grouping or a bare Partition, on a sample if the items are many."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.engine.dask_rows import is_lazy
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.sampling import by_group, shuffled_rows
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.classes.boundaries import Classes
from ifsclust.decision.group_summary import usual_figures
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import InputError
from ifsclust.report.names import shortened
from ifsclust.table import DecisionTable
from ifsclust.text.labels import Cols, find_column, split_names
from ifsclust.values import Floats, Ints

Result = Grouping | Partition

_MOST_ITEMS = 4000
_MOST_CELLS = 2_000_000


@attrs.frozen(eq=False)
class Coordinate:
    """Positions along one axis of a plot: a number itself, an IF score, or a level's index.

    Attributes:
        label: What to call the axis.
        items: (n,) the sampled items, NaN where blank.
        centers: (c,) the groups.
        ticks: For a category or a yes/no, the words to show at the positions 0, 1, and so on.
    """

    label: str
    items: Floats
    centers: Floats
    ticks: tuple[str, ...] = ()

    @classmethod
    def of(cls, criterion: Criterion, items: Floats, centers: Floats) -> Self:
        unit, ticks = kind_of(criterion).axis
        label = shortened(criterion.name, 36) + (f" ({shortened(unit)})" if unit else "")
        return cls(label, items, centers, ticks)


@attrs.frozen(eq=False)
class Scene:
    """A result, and the `rows` of it that are drawn: all, or a sample that misses no group."""

    partition: Partition
    grouping: Grouping | None
    rows: Ints

    @classmethod
    def of(cls, result: Result, most: int = _MOST_ITEMS) -> Self:
        partition = partition_of(result)
        if is_lazy(partition.labels):
            raise InputError(
                "This plot needs the items in memory, and these are in a Dask array. Run the "
                "method on a sample of rows, with init=partition.centers, and plot that."
            )
        most = min(most, max(200, _MOST_CELLS // len(partition.data.space.shares)))
        rows = np.arange(len(partition.labels))
        if len(rows) > most:
            drawn = shuffled_rows(partition.data.rows, 2 * most, np.random.default_rng(0))
            rows = np.sort(by_group(partition.labels, drawn, most)[0])
        return cls(partition, result if isinstance(result, Grouping) else None, rows)

    @property
    def labels(self) -> Ints:
        return self.partition.labels[self.rows]

    @property
    def groups(self) -> tuple[str, ...]:
        return self.partition.names

    @property
    def classes(self) -> Classes | None:
        return None if self.grouping is None else self.grouping.classes

    @property
    def sampling(self) -> str:
        """What to tell the reader if not every item is drawn."""
        total = len(self.partition.labels)
        return (
            f"A sample of {len(self.rows):,} of {total:,} items" if len(self.rows) < total else ""
        )

    @cached_property
    def criteria(self) -> tuple[Criterion, ...]:
        if self.grouping is not None:
            return self.grouping.table.criteria
        forms = self.partition.data.space.layout.forms
        names = self.partition.data.criteria or [f"column {j + 1}" for j in range(len(forms))]
        return tuple(
            Criterion(name, "if" if form == "pair" else "number")
            for name, form in zip(names, forms, strict=True)
        )

    @cached_property
    def points(self) -> Floats:
        """(n, d) coordinates in the method's space. A blank takes the value of its group."""
        points = self.partition.data.rows.take(self.rows).points
        centers = np.vstack([self.partition.prototypes.centers, np.zeros(points.shape[1])])
        return np.where(np.isnan(points), centers[self.labels], points)

    @cached_property
    def separation(self) -> Floats:
        """(s,) how much each criterion sets the groups apart."""
        if self.grouping is not None:
            return self.grouping.explanation.separation
        space, centers = self.partition.data.space, self.partition.prototypes.centers
        return np.add.reduceat(self.partition.sizes @ centers**2, space.layout.starts)

    def names(self, rows: Ints) -> list[str]:
        items = self.partition.data.items
        return (pl.Series(rows).cast(pl.String) if items is None else items.gather(rows)).to_list()

    def leading(self, most: int) -> list[int]:
        """The criteria that set the groups apart most, the strongest first."""
        return np.argsort(-self.separation.round(12), kind="stable")[:most].tolist()  # type: ignore[no-any-return]

    def find(self, criteria: Cols) -> list[int]:
        if self.grouping is not None:
            return find_criteria(self.grouping.table, criteria)
        names = [criterion.name for criterion in self.criteria]
        return [find_column(each, names, "criterion") for each in split_names(criteria, names)]

    def cells(self, j: int) -> Floats:
        """The sampled cells of a criterion, as a DecisionTable holds them."""
        if self.grouping is not None:
            return self.grouping.table.columns[j][self.rows]
        return self._part(self._restored, j)

    def centers(self, j: int) -> Floats:
        """(c,) numbers, (c, 2) pairs or (c, levels) shares; NaN where a group has only blanks."""
        if self.grouping is None:
            return self._part(np.asarray(self.partition.centers).reshape(self.partition.c, -1), j)
        criterion = self.criteria[j]
        shape = kind_of(criterion).shape or ((len(criterion.levels),) if criterion.levels else ())
        centers = np.full((self.partition.c, *shape), np.nan)
        for k, group in enumerate(self.grouping.groups):
            if (center := group.center[criterion.name]) is not None:
                centers[k] = list(center.values()) if isinstance(center, dict) else center
        return centers

    def figures(self, j: int) -> Floats:
        """Each group's mean or median, shaped like `centers`. A Partition gives its centers."""
        if self.grouping is None:
            return self.centers(j)
        return usual_figures([g.summary[self.criteria[j].name] for g in self.grouping.groups])[0]

    def coordinate(self, j: int, centers: Floats | None = None) -> Coordinate:
        criterion, cells = self.criteria[j], self.cells(j)
        centers = self.centers(j) if centers is None else centers
        kind = kind_of(criterion)
        return Coordinate.of(criterion, kind.score(cells), kind.score(centers))

    @cached_property
    def _restored(self) -> Floats:
        return self.partition.data.space.restore(self.partition.data.rows.take(self.rows).points)

    def _part(self, features: Floats, j: int) -> Floats:
        layout, kind = self.partition.data.space.layout, kind_of(self.criteria[j])
        part = features[:, layout.starts[j] : layout.starts[j] + layout.widths[j]]
        # A bare partition knows no kinds, so a criterion of several components shows their mean.
        return np.asarray(part.reshape(len(features), -1, *kind.shape).mean(axis=1))


def partition_of(result: Result) -> Partition:
    if not isinstance(result, Grouping | Partition):
        raise InputError(
            f"This plot takes a Grouping or a Partition, not {type(result).__name__}. "
            "Pass what cluster or fcm returns."
        )
    return result.partition if isinstance(result, Grouping) else result


def find_criteria(table: DecisionTable, criteria: Cols) -> list[int]:
    names: Sequence[str] = [*table.original.columns, *(each.name for each in table.criteria)]
    return [table.find_criterion(each) for each in split_names(criteria, names)]


def at_most(chosen: Sequence[int], most: int, plot: str) -> None:
    if len(chosen) > most:
        takes = {0: "no criteria", 1: "one criterion"}.get(most, f"up to {most} criteria")
        raise InputError(f"The {plot} plot takes {takes}; got {len(chosen)}.")
