"""A user's data, weighted and placed in its space."""

from collections.abc import Mapping
from typing import Self

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.algebra.entropy import ENTROPIES
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Data, Features, as_features
from ifsclust.clustering.settings import Settings
from ifsclust.clustering.space import Space
from ifsclust.errors import InputError, choose, listed
from ifsclust.values import Floats, Value, seal


@attrs.frozen(eq=False)
class Dataset(Value):
    """The one copy of the data that a method works on, and the names that travel with it."""

    space: Space
    rows: MemoryRows
    weights: Weights | None = None
    items: pl.Series | None = None
    criteria: tuple[str, ...] | None = None

    @classmethod
    def of(cls, data: Data, settings: Settings) -> Self:
        features = as_features(data)
        weights = criterion_weights(features, settings.weights)
        count = len(features.layout.forms)
        # Unweighted numbers keep their textbook distance; the IF distance is a mean over criteria.
        unweighted = np.full(count, 1.0 if features.layout.is_all("number") else 1 / count)
        space = Space.fit(
            features.values, features.layout, unweighted if weights is None else weights.values
        )
        return cls.within(space, features, settings, weights)

    @classmethod
    def within(
        cls, space: Space, features: Features, settings: Settings, weights: Weights | None
    ) -> Self:
        item_weights = _item_weights(settings.item_weights, len(features))
        rows = MemoryRows(space.embed(features.values), space.shares, item_weights)
        return cls(space, rows, weights, features.items, features.criteria)

    def place(self, data: Data, what: str) -> MemoryRows:
        """Other items, such as new ones or given centers, in this space."""
        features = as_features(data, what).by_name(self.criteria)
        layout = self.space.layout
        if np.ndim(data) == 1 and len(features) == len(layout.forms) and layout.is_all("number"):
            features = Features(features.values.T, layout)
        if features.layout != layout:
            cells = "IF numbers" if layout.is_all("pair") else "numbers"
            raise InputError(
                f"The {what} must be rows of {len(layout.forms)} {cells}, as the data is."
            )
        return MemoryRows(self.space.embed(features.values), self.space.shares)


def criterion_weights(features: Features, given: Data) -> Weights | None:
    """Resolve the `weights` keyword of an array function."""
    names, count = features.criteria, len(features.layout.forms)
    if given is None:
        return None
    if isinstance(given, str):
        by_entropy = choose("weighting", given, {"entropy": True, "equal": False})
        if by_entropy:
            return Weights.from_entropies(_entropies(features), names)
        return Weights(np.ones(count), names=names)
    if isinstance(given, Mapping):
        weights = Weights(list(given.values()), names=tuple(given))
    else:
        weights = given if isinstance(given, Weights) else Weights(given)
    if len(weights.values) != count:
        raise InputError(f"weights has {len(weights.values)} values for {count} criteria.")
    if names is None or weights.names is None or weights.names == names:
        return weights
    if absent := [name for name in names if name not in weights.names]:
        raise InputError(f"weights lacks the criteria {listed(absent)}.")
    order = [weights.names.index(name) for name in names]
    entropies = None if weights.entropies is None else weights.entropies[order]
    return Weights(weights.values[order], entropies, names)


def mean_entropy(mu: Floats, nu: Floats, formula: str = "default") -> float:
    """The mean entropy of a criterion's known cells; 1 if it has none."""
    entropies = choose("entropy formula", formula, ENTROPIES)(mu, nu)
    known = entropies[~np.isnan(entropies)]
    return float(known.mean()) if len(known) else 1.0


def _entropies(features: Features) -> list[float]:
    values, layout = features.values, features.layout
    if layout.is_all("pair"):
        return [mean_entropy(values[:, first], values[:, first + 1]) for first in layout.starts]
    # Numbers within [0, 1] are grades already. Others are read on their column's range.
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not np.isfinite(np.nan_to_num(high - low, posinf=np.inf)).all():
        return [1.0] * len(low)
    if not ((low < 0) | (high > 1)).any():
        low, high = np.zeros_like(low), np.ones_like(high)
    spans = np.where(high > low, high - low, np.nan)
    grades = (
        (column - start) / span for column, start, span in zip(values.T, low, spans, strict=True)
    )
    return [mean_entropy(grade, 1 - grade) for grade in grades]


def _item_weights(given: Data, count: int) -> Floats | None:
    if given is None:
        return None
    values = as_features(given, "item_weights").values
    if values.shape != (count, 1):
        raise InputError(f"item_weights must hold one number for each of the {count:,} items.")
    weights = values[:, 0].astype(np.float64)
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise InputError(
            f"item_weights[{bad[0]}] is {weights[bad[0]]}; give a finite number of at least 0."
        )
    if not weights.any():
        raise InputError("item_weights are all zero; at least one item must count.")
    return seal(weights)
