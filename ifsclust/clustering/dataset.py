"""A user's data, weighted and placed in its space."""

from operator import add
from typing import Any, Self, cast

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import IVIFMatrix, Weights, entropy_weights
from ifsclust.algebra.axes import order_of
from ifsclust.algebra.entropy import ENTROPIES
from ifsclust.algebra.weights import as_weights
from ifsclust.clustering.engine.dask_rows import is_lazy, rows_of
from ifsclust.clustering.engine.numpy_pass import block_rows
from ifsclust.clustering.engine.rows import MemoryRows, Rows
from ifsclust.clustering.features import Data, Features, Layout, as_features, require_room
from ifsclust.clustering.settings import Settings
from ifsclust.clustering.space import Space, column_ranges
from ifsclust.errors import InputError, choose
from ifsclust.text.labels import index_labels
from ifsclust.values import Floats, Value, seal


@attrs.frozen(eq=False)
class SharedFeatures(Features):
    """Features that a job fits many times, with a cache of what was last computed from them."""

    # The weights, item weights and threads of the last Dataset, and that Dataset.
    last: list[Any] = attrs.field(init=False, factory=list, eq=False, repr=False)
    # The last Dataset and function whose distances were worked out, and those distances.
    measured: list[Any] = attrs.field(init=False, factory=list, eq=False, repr=False)

    @classmethod
    def of(cls, features: Features) -> Self:
        return (
            features if isinstance(features, cls) else cls(**attrs.asdict(features, recurse=False))
        )


def _is_same(one: object, other: object) -> bool:
    return one is other or (
        isinstance(one, Weights) and isinstance(other, Weights) and one == other
    )


@attrs.frozen(eq=False)
class Dataset(Value):
    """The one copy of the data that a method works on, with the names of its items and criteria.

    `source` holds the rows, in memory or in a Dask array. Code that needs them in memory reads
    `rows`, which raises an InputError for a Dask array. Work that needs the rows at
    hand asks for `rows`, and so refuses a Dask array.
    """

    space: Space
    source: Rows = attrs.field(alias="rows")
    weights: Weights | None = None
    items: pl.Series | None = None
    criteria: tuple[str, ...] | None = None
    distances: Floats | None = None

    @property
    def rows(self) -> MemoryRows:
        return _in_memory(self.source)

    @classmethod
    def of(cls, data: Data, settings: Settings) -> Self:
        """The data in its weighted space. `SharedFeatures` are embedded only once."""
        if not isinstance(data, SharedFeatures):
            return cls._build(data, settings)
        inputs = settings.weights, settings.item_weights, settings.threads
        if not (data.last and all(map(_is_same, inputs, data.last[0]))):
            data.last.clear()  # Free the old Dataset before the new one is built.
            data.last.extend([inputs, cls._build(data, settings)])
        return cast(Self, data.last[1])

    @classmethod
    def _build(cls, data: Data, settings: Settings) -> Self:
        features = as_features(data)
        weights = criterion_weights(features, settings.weights, settings.threads)
        count = len(features.layout.forms)
        # Unweighted numbers keep their textbook distance; the IF distance is a mean over criteria.
        unweighted = np.full(count, 1.0 if features.layout.is_all("number") else 1 / count)
        space = Space.fit(
            features.values, features.layout, unweighted if weights is None else weights.values
        )
        values = features.values
        # If converting the data already made a copy, that copy is overwritten to save memory.
        spare = features is not data and not is_lazy(values) and values.flags.carray
        return cls.within(space, features, settings, weights, in_place=spare)

    @classmethod
    def within(
        cls,
        space: Space,
        features: Features,
        settings: Settings,
        weights: Weights | None,
        in_place: bool = False,
    ) -> Self:
        if not (in_place or is_lazy(features.values)):
            require_room(features.values.shape, features.values.itemsize, "data")
        item_weights = checked_item_weights(settings.item_weights, features)
        points = space.embed(features.values, settings.threads, in_place)
        rows = rows_of(points, space.shares, item_weights, settings.threads)
        return cls(space, rows, weights, features.items, features.criteria, features.distances)

    def place(self, data: Data, what: str) -> MemoryRows:
        """Other items, such as new ones or given centers, in this space and in memory."""
        return _in_memory(self.embed(np.asarray(data) if is_lazy(data) else data, what))

    def embed(self, data: Data, what: str) -> Rows:
        """As `place`, but a Dask array stays one."""
        features, layout = as_features(data, what), self.space.layout
        # A flat list is one item, unless the data has one criterion.
        if len(layout.forms) > 1 and features.values.shape[1] == 1 and np.ndim(data) == 1:
            numbers = Layout.uniform("number", len(features))
            features = Features(features.values.T, numbers, criteria=index_labels(data))
        features = features.by_name(self.criteria)
        if features.layout != layout:
            cells = "IF numbers" if layout.is_all("pair") else "numbers"
            raise InputError(
                f"The {what} must be rows of {len(layout.forms)} {cells}, as the data is."
            )
        threads = self.source.threads
        return rows_of(self.space.embed(features.values, threads), self.space.shares, None, threads)


def _in_memory(rows: Rows) -> MemoryRows:
    if not isinstance(rows, MemoryRows):
        raise InputError(
            "This needs the data in memory. Only fcm (with the Euclidean norm), ifs_fcm, kmeans "
            "and gath_geva run on a Dask array: use one of those, or pass array.compute() or a "
            "sample of rows."
        )
    return rows


def criterion_weights(
    features: Features, given: Data, threads: int | None = None
) -> Weights | None:
    """Resolve the `weights` keyword of an array function."""
    names, count = features.criteria, len(features.layout.forms)
    if given is None:
        return None
    if isinstance(given, str):
        by_entropy = choose("weighting", given, {"entropy": True, "equal": False})
        if by_entropy and isinstance(features.layout.example, IVIFMatrix):
            return entropy_weights(features.layout.as_matrix(features.values, None, names))
        if by_entropy:
            return Weights.from_entropies(_entropies(features, threads), names)
        return Weights(np.ones(count), names=names)
    return as_weights(given, count, names)


def _entropies(features: Features, threads: int | None) -> Floats:
    """(s,) each criterion's mean entropy over its known cells, a part of the rows at a time."""
    values, layout = features.values, features.layout
    mu, plain = layout.mu_columns, np.flatnonzero(~layout.has_form("pair"))
    low, spans = _grade_scales(features, threads)[:, plain, None] if len(plain) else (0.0, 1.0)

    def add_up(part: MemoryRows, _: int) -> Floats:
        columns = np.array(part.points.T, np.float64, order="C")
        grades, entropy = (columns[plain] - low) / spans, ENTROPIES["default"]
        entropies = np.vstack([entropy(columns[mu], columns[mu + 1]), entropy(grades, 1 - grades)])
        known = np.count_nonzero(~np.isnan(entropies), axis=1)
        return np.array([np.fmax(entropies, 0).sum(axis=1), known])

    rows = rows_of(values, threads=threads)
    totals = np.zeros((2, values.shape[1]))
    totals[:, np.append(mu, plain)] = rows.fold(add_up, add, block_rows(2 * values.shape[1]))
    sums, counts = layout.per_criterion(totals)
    means: Floats = np.divide(sums, counts, out=np.ones_like(sums), where=counts > 0)
    return means.clip(0, 1)


def _grade_scales(features: Features, threads: int | None) -> Floats:
    """(2, k) the offset and span that map each column to [0, 1]; NaN if it has no range."""
    layout, (low, high) = features.layout, column_ranges(features.values, threads)
    low = layout.per_column(np.fmin.reduceat(low, layout.starts))
    high = layout.per_column(np.fmax.reduceat(high, layout.starts))
    # Numbers within [0, 1] are grades already. Others are read on their criterion's range.
    if not ((low < 0) | (high > 1)).any():
        low, high = np.zeros_like(low), np.ones_like(high)
    low = np.where(np.isfinite(low) & np.isfinite(high) & (high > low), low, np.nan)
    return np.array([low, high - low])


def checked_item_weights(given: Data, features: Features) -> Floats | None:
    if given is None:
        return None
    values, count = as_features(given, "item_weights").values, len(features)
    if values.shape != (count, 1):
        raise InputError(f"item_weights must hold one number for each of the {count:,} items.")
    if features.items is not None and (labels := index_labels(given)):
        values = values[order_of(tuple(features.items), labels, "The items and item_weights")]

    def check_part(part: MemoryRows, start: int) -> bool:
        weights = part.points[:, 0]
        if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
            raise InputError(
                f"item_weights[{start + bad[0]}] is {weights[bad[0]]}; "
                "give a finite number of at least 0."
            )
        return bool(weights.any())

    if not rows_of(values).fold(check_part, max, count):
        raise InputError("item_weights are all zero; at least one item must count.")
    weights = values[:, 0].astype(np.float64)
    return weights if is_lazy(weights) else seal(weights)
