"""Weights that sum to 1, and those that follow from entropy."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Self

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike, DTypeLike

from ifsclust.algebra.axes import Axis, Names, as_names, order_of, place, position
from ifsclust.algebra.entropy import Entropy
from ifsclust.algebra.matrix import require_matrix
from ifsclust.algebra.validation import as_floats, checked_grades
from ifsclust.errors import InputError, counted
from ifsclust.text.labels import index_labels
from ifsclust.values import Floats, Tabular, Value, seal


@attrs.frozen(eq=False, init=False)
class Weights(Value, Tabular):
    """One weight for each criterion, scaled to sum to 1. Index it by name or by position.

    Attributes:
        values: (s,) weights.
        entropies: (s,) entropies that they came from, or None.
        names: The criteria's names, or None.
    """

    values: Floats
    entropies: Floats | None
    names: Names

    def __init__(
        self,
        values: ArrayLike,
        entropies: ArrayLike | None = None,
        names: Iterable[str] | None = None,
    ) -> None:
        shares = as_floats(values, "Weights", 1)
        named = as_names(index_labels(values) if names is None else names, len(shares), "names")
        bad = np.flatnonzero(~np.isfinite(shares) | (shares < 0))
        if bad.size:
            where = f"at index {bad[0]}" if named is None else f"of {named[bad[0]]!r}"
            raise InputError(
                f"The weight {where} is {shares[bad[0]]}: it must be finite and at least 0."
            )
        if not shares.any():
            raise InputError("At least one weight must be above 0.")
        if entropies is not None:
            entropies = seal(as_floats(entropies, "Entropies", 1))
            if len(entropies) != len(shares):
                raise InputError(f"Give one entropy for each of {counted(len(shares), 'weight')}.")
        # Scaling by a power of two first is exact, and keeps the sum from overflowing.
        shares = np.ldexp(shares, -np.frexp(shares.max())[1])
        self.__attrs_init__(seal(shares / shares.sum()), entropies, named)

    @classmethod
    def from_entropies(cls, entropies: ArrayLike, names: Iterable[str] | None = None) -> Self:
        """w = (1 - E) / sum (1 - E) from (s,) entropies, or equal weights if every E is 1."""
        found = as_floats(entropies, "Entropies", 1)
        named = as_names(names, len(found), "names")
        checked_grades(found, partial(place, (named,)), "The entropy")
        # An entropy that misses 1 by rounding alone must not win all the weight.
        information = np.where(found > 1 - 1e-12, 0, 1 - found)
        return cls(information if information.any() else np.ones(len(found)), found, named)

    def to_frame(self) -> pl.DataFrame:
        """One row for each criterion."""
        columns = {"criterion": self.names, "entropy": self.entropies, "weight": self.values}
        return pl.DataFrame({name: part for name, part in columns.items() if part is not None})

    def to_dict(self) -> dict[Any, float]:
        """By name, or by position if there are no names."""
        return dict(zip(self.names or range(len(self)), self, strict=True))

    def __getitem__(self, criterion: str | int) -> float:
        return float(self.values[position(criterion, self.names, len(self), "criterion")])

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[float]:
        return map(float, self.values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype=dtype, copy=copy)


WeightsLike = Weights | Mapping[Any, float] | ArrayLike | None


def entropy_weights(matrix: Any, formula: Entropy = "default") -> Weights:
    """Entropy weights, (1 - E) / sum (1 - E), from the mean entropy E of each of s columns."""
    require_matrix(matrix, "entropy_weights")
    return Weights.from_entropies(matrix.entropies(formula).mean(axis=0), matrix.columns)


def weights_along(weights: WeightsLike, count: int, names: Axis) -> Floats:
    """(count,) weights that sum to 1, equal by default. Named weights are matched by name."""
    if weights is None:
        return np.full(count, 1 / count)
    return as_weights(weights, count, names).values


def as_weights(given: Any, count: int, names: Axis) -> Weights:
    """A list, a mapping, a pandas Series or a Weights, in the order of `names` if both have any."""
    if isinstance(given, Mapping):
        weights = Weights(list(given.values()), names=given)
        if names is None and set(given) != set(range(count)):
            raise InputError("Weights by name need named values. Give a list of weights.")
        names = names or tuple(range(count))
    else:
        weights = given if isinstance(given, Weights) else Weights(given)
    wanted = as_names(names, count, "names")
    order = order_of(wanted, weights.names, "The values' names and the weights'")
    if len(weights) != count:
        raise InputError(f"Got {counted(len(weights), 'weight')}, but need {count:,}.")
    if isinstance(order, slice):
        return weights
    entropies = None if weights.entropies is None else weights.entropies[order]
    return Weights(weights.values[order], entropies, wanted)
