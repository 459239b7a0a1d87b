"""The result of every method."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from operator import add
from typing import Any, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import FuzzyMatrix, FuzzySet, IFMatrix, Weights
from ifsclust.clustering.cmeans.loop import Run
from ifsclust.clustering.cmeans.noise import NoisePrototypes
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.dask_rows import DaskArray, is_lazy, rows_of
from ifsclust.clustering.engine.rows import NO_GROUP, MemoryRows, Rows
from ifsclust.clustering.features import Data
from ifsclust.clustering.memberships import checked_memberships, labels_of, run_of
from ifsclust.clustering.mixture.covariances import covariances
from ifsclust.clustering.mixture.prototypes import Mixture
from ifsclust.clustering.pairwise.tree import Tree
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import MAX_FUZZIFIER, Settings, check_number, check_whole
from ifsclust.errors import InputError, counted, listed
from ifsclust.system.memory import require_memory
from ifsclust.text.labels import distinct
from ifsclust.values import Floats, Ints, Tabular, Value, seal, sealed_floats

_LABEL_ROWS = 2**16


def group_names(c: int) -> tuple[str, ...]:
    return tuple(f"G{number}" for number in range(1, c + 1))


@attrs.frozen
class Assignment:
    """How memberships become labels: see `assign` and `threshold` in Settings."""

    rule: str = "membership"
    threshold: float | None = None

    def labels(self, prototypes: Prototypes, rows: Rows) -> Ints:
        nearest = self.rule == "nearest"
        labels = rows.nearest(prototypes.centers) if nearest else prototypes.labels(rows)
        if self.threshold is None:
            return labels
        largest = rows.each(lambda b: prototypes.grade(b).max(axis=1), len(prototypes.centers))
        return np.where(largest >= self.threshold, labels, NO_GROUP)


@attrs.frozen(eq=False, repr=False)
class Partition(Value, Tabular):
    """n items in c groups, numbered by their first member (given centers keep their order).

    If the data was a Dask array, `labels` and `memberships` are Dask arrays too.

    Attributes:
        method: The method's name.
        labels: (n,) each item's group from 0, or -1 if it has none.
        history: J after each center update of the run that won.
        converged: Whether the stopping rule held before `max_iter`.
        warnings: What the user should know about this result.
        tree: The merges, for a tree method.
        data: The items in their space.
        prototypes: The centers in that space, with the membership function.
        start: The first centers in that space, before any search, for a method that runs once.
        fixed: The (n, c) memberships, where the prototypes do not give them.
        medoids: (c,) the row that is each group's center, for `fcmedoids`.
        names: The groups' names: G1, G2 and so on.
    """

    method: str
    labels: Ints
    history: Floats
    converged: bool
    warnings: tuple[str, ...]
    data: Dataset
    prototypes: Prototypes
    assignment: Assignment
    tree: Tree | None = None
    start: Floats | None = attrs.field(default=None, eq=False)
    fixed: Floats | None = attrs.field(default=None, kw_only=True)
    medoids: Ints | None = attrs.field(default=None, kw_only=True)
    names: tuple[str, ...] = attrs.field(kw_only=True)

    @names.default
    def _numbered(self) -> tuple[str, ...]:
        return group_names(self.c)

    @classmethod
    def of(
        cls,
        method: str,
        data: Dataset,
        settings: Settings,
        run: Run[Prototypes],
        warnings: tuple[str, ...] = (),
        cut: tuple[Tree, Ints] | None = None,
        *,
        fixed: Floats | None = None,
        medoids: Ints | None = None,
    ) -> Self:
        """Label the items and number the groups. A tree method gives its own labels in `cut`."""
        prototypes, c = run.prototypes, len(run.prototypes.centers)
        assignment = Assignment(settings.assign, settings.threshold)
        if fixed is None:
            tree, labels = cut or (None, assignment.labels(prototypes, data.source))
        else:
            sure = fixed.max(axis=1) >= (settings.threshold or 0)
            tree, labels = None, np.where(sure, labels_of(fixed), NO_GROUP)
        firsts = _first_members(labels, c)
        if isinstance(settings.init, str):
            order = np.argsort(firsts, kind="stable")
            prototypes, firsts = prototypes.reordered(order), firsts[order]
            fixed = None if fixed is None else fixed[:, order]
            medoids = None if medoids is None else seal(medoids[order])
            numbers = np.append(np.argsort(order), NO_GROUP)
            labels = _renumbered(labels, numbers) if cut is None else numbers[labels]
        if empty := [group_names(c)[k] for k in np.flatnonzero(firsts == len(labels))]:
            warnings += (f"No item is assigned to {listed(empty)}.",)
        if not run.converged:
            updates = counted(len(run.history), "iteration")
            warnings += (f"Stopped after {updates} without converging; raise max_iter.",)
        history = seal(
            np.array([prototypes.true_objective(j, data.space.unit) for j in run.history])
        )
        return cls(
            method,
            labels if is_lazy(labels) else seal(labels),
            history,
            run.converged,
            warnings,
            data,
            prototypes,
            assignment,
            tree,
            None if run.start is None else sealed_floats(run.start),
            fixed=None if fixed is None else seal(fixed),
            medoids=medoids,
        )

    @classmethod
    def from_memberships(
        cls, data: Data, u: Data, *, m: float = 2.0, weights: Data = None, method: str = "your own"
    ) -> Self:
        """Anyone's result, for `validity` and the plots. The groups keep their order.

        Args:
            data: The items, as for `fcm`.
            u: (n, c) memberships. A row sums to 1, or is all NaN for an item in no group.
            m: The fuzzifier, by which the centers are the means under u^m; 1 if u is hard.
            weights: Of the criteria, as for `fcm`.
            method: The name to show.
        """
        check_number("m", m, 1, MAX_FUZZIFIER)
        dataset = Dataset.of(data, Settings(weights=weights))
        grades = checked_memberships(u, "memberships", len(dataset.rows))
        run = run_of(dataset.rows, grades, m)
        return cls.of(method, dataset, Settings(init=run.prototypes.centers), run, fixed=grades)

    @property
    def noise(self) -> float | None:
        """The noise cluster's distance in the data's units, if there is one."""
        if not isinstance(self.prototypes, NoisePrototypes):
            return None
        return self.prototypes.distance * self.data.space.unit

    @property
    def c(self) -> int:
        return len(self.prototypes.centers)

    @property
    def m(self) -> float:
        return self.prototypes.m

    @property
    def objective(self) -> float:
        """J at the final centers."""
        return float(self.history[-1])

    @property
    def iterations(self) -> int:
        return len(self.history) if self.tree is None else 0

    @property
    def weights(self) -> Weights | None:
        """The criteria's weights, if any were used."""
        return self.data.weights

    @property
    def sizes(self) -> Ints:
        """(c,) how many items each group has."""
        bins = self.c + 1

        def count(part: MemoryRows, _: int) -> Ints:
            return np.bincount(part.points[:, 0].astype(np.intp) + 1, minlength=bins)

        return _label_rows(self.labels).fold(count, add, _LABEL_ROWS)[1:]

    @cached_property
    def memberships(self) -> Floats:
        """(n, c), worked out on first use; NaN for an item with no known cell."""
        if self.fixed is not None:
            return self.fixed
        if is_lazy(self.labels):
            return self.prototypes.memberships(self.data.source)
        cell_bytes = self.data.rows.points.itemsize
        require_memory(len(self.labels) * self.c * cell_bytes, "The table of memberships")
        if self.tree is None:
            return seal(self.prototypes.memberships(self.data.source))
        return seal(np.vstack([np.eye(self.c), np.full(self.c, np.nan)])[self.labels])

    @property
    def centers(self) -> Any:
        """(c, s) in the data's own units; a matrix of the data's kind if it held fuzzy numbers."""
        values = self.data.space.restore(self.prototypes.centers)
        layout = self.data.space.layout
        if layout.example is not None:
            return layout.as_matrix(values, self.names, self.data.criteria)
        if layout.is_all("pair") and max(layout.widths) == 2:
            return IFMatrix(values[:, ::2], values[:, 1::2], self.names, self.data.criteria)
        return seal(values)

    @property
    def covariances(self) -> Floats | None:
        """(c, k, k) each group's fitted covariance in the data's units, for `gath_geva`.

        An IF number has two of the k columns. A column that is not modelled has NaN.
        """
        if not isinstance(self.prototypes, Mixture):
            return None
        return seal(covariances(self.prototypes, self.data.space))

    @property
    def matrix(self) -> FuzzyMatrix:
        """The memberships as a fuzzy relation. An item with no known cell is in no group."""
        items = self.data.items
        names = None if items is None else tuple(distinct(items.to_list()))
        return FuzzyMatrix(np.nan_to_num(self._memberships_in_memory()), names, self.names)

    def renamed(self, names: Sequence[str], order: Ints) -> Self:
        """With the groups in this order, under these names, which the warnings then use too."""
        new = dict(zip((self.names[k] for k in order), names, strict=True))
        return attrs.evolve(
            self,
            names=tuple(names),
            labels=seal(np.append(np.argsort(order), NO_GROUP)[self.labels]),
            prototypes=self.prototypes.reordered(order),
            fixed=None if self.fixed is None else seal(self.fixed[:, order]),
            medoids=None if self.medoids is None else seal(self.medoids[order]),
            warnings=tuple(
                re.sub(r"\bG\d+\b", lambda g: new.get(g[0], g[0]), w) for w in self.warnings
            ),
        )

    def fuzzy_set(self, group: int) -> FuzzySet:
        """One group, counted from 0, as a fuzzy set over the items' names or row indices."""
        grades = np.nan_to_num(
            self._memberships_in_memory()[:, check_whole("group", group, 0, self.c - 1)]
        )
        return FuzzySet(dict(zip(distinct(self._names().to_list()), grades.tolist(), strict=True)))

    def predict(self, new: Data) -> Ints:
        """(n,) labels for new items, given in the form of the data."""
        return self.assignment.labels(self.prototypes, self._placed(new))

    def predict_memberships(self, new: Data) -> Floats:
        """(n, c) memberships for new items."""
        return self.prototypes.memberships(self._placed(new))

    def to_frame(self) -> pl.DataFrame:
        """A row per item: `item`, `group`, and a membership column per group."""
        memberships = self._memberships_in_memory()
        return membership_frame(self._names(), self.labels, memberships, self.names)

    def __repr__(self) -> str:
        state = "converged" if self.converged else "not converged"
        return (
            f"Partition({self.method}, {len(self.labels):,} items, c={self.c}, m={self.m:.3g}, "
            f"J={self.objective:.6g}, {state})"
        )

    def _repr_html_(self) -> str:
        return repr(self) if is_lazy(self.labels) else Tabular._repr_html_(self)

    def _memberships_in_memory(self) -> Floats:
        if is_lazy(self.labels):
            raise InputError(
                "This would bring every row of a Dask array into memory. Use .labels and "
                ".memberships, which are Dask arrays, and store or compute what you need."
            )
        return self.memberships

    def _names(self) -> pl.Series:
        if self.data.items is not None:
            return self.data.items
        return pl.int_range(len(self.labels), eager=True).cast(pl.String)

    def _placed(self, new: Data) -> Rows:
        if self.tree is not None or self.fixed is not None:
            raise InputError(f"{self.method} has no centers to place new items by; use fcm.")
        return self.data.embed(new, "new items")


def partition_of(result: object) -> Partition | None:
    """A Partition itself, or the one that a Grouping holds. Anything else has none."""
    found = getattr(result, "partition", result)
    return found if isinstance(found, Partition) else None


def membership_frame(
    names: pl.Series, labels: Ints, memberships: Floats, groups: Sequence[str]
) -> pl.DataFrame:
    """`item`, `group` (its name, or null) and one membership column per group."""
    return pl.DataFrame(
        [
            names.alias("item"),
            pl.Series("group", [None, *groups]).gather(labels + 1),
            *(pl.Series(g, memberships[:, k], nan_to_null=True) for k, g in enumerate(groups)),
        ]
    )


def _label_rows(labels: DaskArray) -> Rows:
    return rows_of(labels[:, None], threads=1 if not is_lazy(labels) else None)


def _first_members(labels: Ints, c: int) -> Ints:
    """Each group's first row, or n if it has none. The leading rows usually suffice."""
    count = len(labels)

    def firsts_in(part: MemoryRows, start: int) -> Ints:
        firsts = np.full(c + 1, count)
        np.minimum.at(
            firsts, part.points[:, 0].astype(np.intp), np.arange(start, start + len(part))
        )
        return firsts[:c]

    for some in labels[: _LABEL_ROWS // 4], labels:
        firsts = _label_rows(some).fold(firsts_in, np.minimum, _LABEL_ROWS)
        if firsts.max() < count:
            break
    return firsts


def _renumbered(labels: DaskArray, numbers: Ints) -> Ints:
    """numbers[labels], lazily or else in place."""
    if is_lazy(labels):
        labels = labels.map_blocks(partial(np.take, numbers), dtype=labels.dtype)
    else:
        for start in range(0, len(labels), _LABEL_ROWS):
            labels[start : start + _LABEL_ROWS] = numbers[labels[start : start + _LABEL_ROWS]]
    renumbered: Ints = labels
    return renumbered
