"""The options of a grouping, and how they turn a table into scaled and weighted features."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.algebra.entropy import Entropy
from ifsclust.clustering.cmeans.initialization import STARTS
from ifsclust.clustering.cmeans.noise import Noise
from ifsclust.clustering.dataset import SharedFeatures
from ifsclust.clustering.features import MAX_CRITERIA, Data, Features, Layout, items_for
from ifsclust.clustering.methods.registry import METHODS, MembershipFunction, Method, as_method
from ifsclust.clustering.pairwise.distances import Distance
from ifsclust.clustering.pairwise.precomputed import (
    PRECOMPUTED,
    is_precomputed,
    refuse_distance_matrix,
)
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import FitKeywords, check_whole
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.sampling import typical_cells
from ifsclust.criteria.scaling import SCALINGS, Scale
from ifsclust.criteria.variance_cap import variance_caps
from ifsclust.decision.group_labels import Names, parse_names
from ifsclust.decision.sizes import SizeRange
from ifsclust.errors import InputError, choose, counted, listed, suggestion
from ifsclust.options import option, options_of
from ifsclust.ranking.weighting import Weighting, WeightOptions, check_entropy, resolve_weights
from ifsclust.system.atomic import PathLike
from ifsclust.system.memory import require_memory
from ifsclust.system.parallel import allowed_threads
from ifsclust.table import DecisionTable
from ifsclust.table_like import TableKeywords
from ifsclust.text.labels import Cols, split_names
from ifsclust.text.spelling import option_name
from ifsclust.values import Floats, seal

AUTO, PLAIN_METHOD = "auto", "ifs-fcm"
FOR_ANY_METHOD = frozenset({"seed", "threads", "progress"})


def method_of(name: str | MembershipFunction) -> Method:
    """The method of this name. For "auto" it is IFS-FCM, whose options auto accepts."""
    return as_method(PLAIN_METHOD if name == AUTO else name)


@attrs.frozen
class FeatureScaler:
    """Criteria with the scales measured on one table, which then apply to any other."""

    criteria: tuple[Criterion, ...]
    scales: tuple[Scale, ...]

    @classmethod
    def fit(cls, table: DecisionTable, scale: str = "auto", guards: bool = True) -> Self:
        """Without `guards`, no far-out value is compressed and no criterion is shrunk."""
        for criterion in table.criteria:
            if len(criterion.levels) > MAX_CRITERIA:
                raise InputError(
                    f"The category {criterion.name!r} has {len(criterion.levels):,} levels; "
                    f"the limit is {MAX_CRITERIA:,}. Leave it out of --category."
                )
        fit, columns = choose("scale", scale, SCALINGS), typical_cells(table.columns)
        scales = [
            kind_of(criterion).fit_scale(cells, fit)
            for criterion, cells in zip(table.criteria, columns, strict=True)
        ]
        if not guards:
            scales = [attrs.evolve(each, fences=None) for each in scales]
        elif scale == "auto":
            factors = variance_caps(table.criteria, columns, scales)
            scales = [attrs.evolve(s, shrink=by) for s, by in zip(scales, factors, strict=True)]
        return cls(table.criteria, tuple(scales))

    @property
    def layout(self) -> Layout:
        kinds = list(map(kind_of, self.criteria))
        widths = (len(s.levels) or kind.width for kind, s in zip(kinds, self.scales, strict=True))
        return Layout(tuple(kind.form for kind in kinds), tuple(widths))

    def features(self, table: DecisionTable) -> Features:
        """A table whose criteria are these, in this order, as scaled features."""
        names = tuple(criterion.name for criterion in self.criteria)
        return Features(self.encode(table.columns), self.layout, table.names, names)

    def encode(self, columns: Sequence[Floats]) -> Floats:
        """(n, k) features from each criterion's cells."""
        layout, count = self.layout, len(columns[0])
        require_memory(2 * 8 * count * sum(layout.widths), "Scaling this table")
        values = np.empty((count, sum(layout.widths)), order="F")
        parts = np.split(values, layout.starts[1:], axis=1)
        for criterion, scale, cells, part in zip(
            self.criteria, self.scales, columns, parts, strict=True
        ):
            part[:] = kind_of(criterion).encode(cells, scale)
        return seal(values)

    def decode(self, values: Floats) -> tuple[Floats, ...]:
        """(c, k) features, such as centers, as each criterion's figures."""
        parts = zip(
            self.criteria, np.split(values, self.layout.starts[1:], 1), self.scales, strict=True
        )
        return tuple(kind_of(criterion).decode(part, scale) for criterion, part, scale in parts)


@attrs.frozen(eq=False)
class Prepared:
    """A table, scaled and weighted."""

    encoding: FeatureScaler
    features: Features
    weighting: Weighting
    item_weights: Floats | None = None

    @property
    def weights(self) -> Weights:
        return self.weighting.for_grouping


class CompareKeywords(FitKeywords, TableKeywords, total=False):
    """For type checkers: the options of the table and of every built-in method."""

    entropy: Entropy | None
    scale: str
    norm: Data
    density: str | None
    radius: float | None
    smoothing: int
    width: float | None
    min_size: int | None
    split_above: float
    merge_below: float
    regularization: float | None
    shape: str | None
    linkage: str
    distance: Distance
    noise: Noise
    height: float | None
    similarity: Distance
    level: float | None


class ClusterKeywords(CompareKeywords, total=False):
    method: str | MembershipFunction
    stability: bool | int
    names: Names
    since: PathLike | Mapping[str, Any] | None
    sizes: SizeRange | None
    total: Cols | None


# The options that are about one result, and so have no place in a comparison of methods.
OF_ONE_RESULT = ClusterKeywords.__annotations__.keys() - CompareKeywords.__annotations__.keys()


@attrs.frozen(eq=False, kw_only=True)
class ClusterOptions(WeightOptions):
    """The keywords of `cluster`. `options` holds those that were given for the method.

    A method that was given as a function, and is not registered, is `function`; `method` names it.
    """

    method: str = option(
        AUTO,
        "How to group. auto learns the groups' shapes (gath-geva), but runs ifs-fcm on a small "
        "table, or with weights or an option that only ifs-fcm has.",
        "NAME",
        choices=ChainMap[str, Any](METHODS, {AUTO: None}),
        on_dask=True,
    )
    scale: str = option(
        "auto",
        "How numbers are scaled; auto is min-max guarded against odd values.",
        choices=SCALINGS,
        on_dask=True,
    )
    stability: bool | int = option(False, "Count how often the result survives resampling.")
    names: Names = option(
        (),
        "Your label for a group, given by its name or by a member, as in G1=Premium.",
        "GROUP=LABEL",
        multiple=True,
        on_dask=True,
    )
    since: PathLike | Mapping[str, Any] | None = option(
        None, "An earlier --json result: keep its groups' names, and say what changed.", "FILE"
    )
    sizes: SizeRange | None = option(
        None, "The fewest and the most items in a group, by kmeans.", "LOW..HIGH"
    )
    total: Cols | None = option(
        None,
        "Give each group's share of these columns' totals, or none. Default: spend and the like.",
        "COLS",
        multiple=True,
    )
    options: Mapping[str, Any] = attrs.field(factory=dict)
    function: MembershipFunction | None = None

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        options = dict(keywords)
        fields = {name: options.pop(name) for name in options_of(cls) if name in options}
        if callable(function := fields.get("method")):
            method = as_method(function)
            registered = METHODS.get(method.name) is method
            fields |= {"method": method.name, "function": None if registered else function}
        start = options.get("init")
        if isinstance(start, str) and start not in STARTS and "," in start:
            options["init"] = split_names(start)
        return cls(**fields, options=options)

    def __attrs_post_init__(self) -> None:
        for name in self.options.keys() - self.algorithm.options - FOR_ANY_METHOD:
            takers = [other for other, row in METHODS.items() if name in row.options]
            if not takers:
                known = self.algorithm.options | options_of(ClusterOptions).keys()
                raise InputError(f"Unknown keyword {name!r}. {suggestion(name, sorted(known))}")
            raise InputError(
                f"{option_name(name)} has no effect on the method {self.method}. "
                f"Leave it out, or use --method {listed(takers)}."
            )
        parse_names(self.names)
        check_whole("seed", self.options.get("seed", 0), 0)
        allowed_threads(self.options.get("threads"))

    @property
    def algorithm(self) -> Method:
        return method_of(self.function or self.method)

    @property
    def seed(self) -> int:
        return int(self.options.get("seed", 0))

    @property
    def precomputed(self) -> bool:
        """Whether the table holds the distances between its items."""
        return is_precomputed(self.options.get("distance"))

    def prepare(self, table: DecisionTable) -> Prepared:
        distances = _given_distances(table, self.precomputed)
        if self.precomputed and (self.weights is not None or self.scale != "auto"):
            raise InputError("--weights and --scale have no effect on precomputed distances.")
        scale = "none" if self.precomputed else self.scale
        encoding = FeatureScaler.fit(table, scale, guards=not self.algorithm.learns_space)
        weighting = resolve_weights(table, self.weights, self.entropy, self.algorithm.weights)
        check_entropy(weighting.name, self.entropy)
        features = attrs.evolve(encoding.features(table), distances=distances)
        return Prepared(encoding, SharedFeatures.of(features), weighting, table.item_weights)

    def keywords(self, prepared: Prepared) -> dict[str, Any]:
        """What the method's function is called with."""
        keywords = {name: v for name, v in self.options.items() if name in self.algorithm.options}
        if prepared.item_weights is not None and "item_weights" in self.algorithm.options:
            keywords.setdefault("item_weights", prepared.item_weights)
        if not isinstance(keywords.get("init", ""), str):
            centers = _named_rows(prepared.features, keywords["init"])
            keywords["init"] = Features(centers, prepared.features.layout)
        weights = prepared.weights
        if self.algorithm.learns_space:
            weights = Weights(np.sign(weights.values), names=weights.names)
        return {**keywords, "weights": weights}

    def run(self, prepared: Prepared, c: int | None) -> Partition:
        if self.algorithm.needs_grades and self.scale in ("zscore", "none"):
            raise InputError(f"{self.method} needs grades from 0 to 1: use --scale auto or minmax.")
        if prepared.features.distances is not None and not self.precomputed:
            raise InputError(
                f"{self.method} needs criteria, and cannot take precomputed distances."
            )
        return self.algorithm.run(prepared.features, c, **self.keywords(prepared))


def _given_distances(table: DecisionTable, precomputed: bool) -> Floats | None:
    """The table's cells as distances, if `precomputed` says that they are.

    Otherwise a table that looks like a distance matrix is refused.
    """
    features = _as_square(table)
    if features is None:
        if precomputed:
            raise InputError(
                "Precomputed distances need a column of numbers for each item, but the table has "
                f"{counted(len(table), 'item')} and {counted(len(table.criteria), 'column')}."
            )
        return None
    if precomputed:
        return items_for(features, PRECOMPUTED).distances
    refuse_distance_matrix(features.in_order_of_items().values)
    return None


def _as_square(table: DecisionTable) -> Features | None:
    """The table's own numbers, if it has a column of them for each item."""
    n, names, columns = len(table), tuple(each.name for each in table.criteria), table.columns
    if n != len(names):
        # The reader may have taken a column of distances such as 0, 1, 2 for row numbers. So the
        # columns are looked up again among the original ones, by the items' names.
        if n > table.original.width or not set(table.names) <= set(table.original.columns):
            return None
        names = tuple(table.names)
        cells = (table.original[name].cast(pl.Float64, strict=False) for name in names)
        columns = tuple(each.to_numpy() for each in cells)
    if any(cells.ndim > 1 for cells in columns):
        return None
    return Features(np.column_stack(columns), Layout.uniform("number", n), table.names, names)


def _named_rows(features: Features, names: Data) -> Floats:
    assert features.items is not None
    rows = []
    for name in names:
        if not isinstance(name, str):
            raise InputError("For a table, init is the name of a start or a list of item names.")
        row = features.items.index_of(name)
        if row is None:
            advice = suggestion(name, features.items.head(10_000))
            raise InputError(f"--init names no item {name!r}. {advice}")
        rows.append(row)
    return features.values[rows]
