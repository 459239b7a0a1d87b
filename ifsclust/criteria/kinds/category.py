"""Categories: labels that have no order."""

from collections.abc import Callable
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.base import Kind, Parsed, known_shares
from ifsclust.criteria.kinds.text import (
    TypedColumn,
    canonical_labels,
    looked_up,
)
from ifsclust.criteria.scaling import Scale
from ifsclust.errors import InputError, counted, listed
from ifsclust.text.labels import fold
from ifsclust.values import Bools, Floats

MOST_LEVELS = 1_000
# If one-hot coding would need more cells than this, only the commonest levels get a feature. Little
# is lost, since a rare level is about equally far from every center.
_MOST_CELLS, _COMMON_LEVELS = 2**22, 100


class Category(Kind):
    """A cell is an index into the criterion's levels, and a figure the (levels,) shares."""

    name, title, holds, rule = "category", "category", "labels", "the index of a level"
    form, ordered, is_amount = "levels", False, False

    def parse(self, column: TypedColumn) -> Parsed:
        cells, criterion = column.text, self.criterion
        blank = column.vocabulary.blank(cells)
        if not column.known:
            labels = canonical_labels(cells.filter(~blank)).unique().sort()
            if len(labels) > MOST_LEVELS:
                raise InputError(
                    f"The column {cells.name!r} has {len(labels):,} different values, and the "
                    f"limit for a category is {MOST_LEVELS:,}. Leave it out."
                )
            criterion = attrs.evolve(criterion, levels=tuple(labels), direction=None)
        values = looked_up(cells, {fold(name): float(i) for i, name in enumerate(criterion.levels)})
        if (unseen := np.isnan(values) & ~blank).any():
            levels = cells.filter(unseen).unique(maintain_order=True)
            column.note(
                f"Read {counted(int(unseen.sum()), 'cell')} of {cells.name!r} as blank, for an "
                f"unknown level: {listed(list(map(repr, levels.head(6))), total=len(levels))}."
            )
        return criterion, values

    def invalid(self, cells: Floats) -> Bools:
        return (cells < 0) | (cells >= self.width) | (cells > np.floor(cells))

    def merge(self, ratings: Floats, weights: Floats, how: str) -> Floats:
        """The level that has the most weight of experts behind it. A tie goes to the first."""
        shares = known_shares(ratings, weights)
        best, most = np.full(len(ratings), np.nan), np.zeros(len(ratings))
        for level in np.unique(ratings[~np.isnan(ratings)]):
            support = (shares * (ratings == level)).sum(axis=1)
            wins = support > most + 1e-12
            best[wins], most[wins] = level, support[wins]
        return best

    def disagreement(self, ranges: Floats, cells: Floats) -> Floats:
        return np.sign(ranges)

    @property
    def width(self) -> int:
        return len(self.criterion.levels) or 1

    def fit_scale(self, cells: Floats, scaling: Callable[[Floats], Scale]) -> Scale:
        if self.width <= 2 * _COMMON_LEVELS or len(cells) * self.width <= _MOST_CELLS:
            return Scale()
        commonest = np.argsort(-self.mean_and_order(cells)[0], kind="stable")[:_COMMON_LEVELS]
        return Scale(levels=tuple(sorted(commonest.tolist())))

    def encode(self, cells: Floats, scale: Scale) -> Floats:
        one_hot: Floats = scale.shrink * (cells[:, None] == (scale.levels or np.arange(self.width)))
        one_hot[np.isnan(cells)] = np.nan
        return one_hot

    def decode(self, features: Floats, scale: Scale) -> Floats:
        """The share of each level. Levels without a feature share the remainder equally."""
        shares = (features / scale.shrink).clip(0, 1)
        if not scale.levels:
            return shares
        rest = (1 - shares.sum(axis=1, keepdims=True)).clip(0) / (self.width - len(scale.levels))
        figures: Floats = rest.repeat(self.width, axis=1)
        figures[:, scale.levels] = shares
        return figures

    def variance(self, known: Floats, scale: Scale) -> float:
        shares = self.mean_and_order(known)[0]
        return float(1 - shares @ shares) / 2

    def score(self, cells: Floats) -> Floats:
        """A cell's index among the levels, for plots. A figure gives its commonest level."""
        if cells.ndim == 1:
            return cells
        return np.where(np.isnan(cells[:, 0]), np.nan, cells.argmax(axis=1))

    def mean_and_order(self, cells: Floats) -> tuple[Floats, Floats]:
        known = cells[~np.isnan(cells)].astype(np.intp)
        return np.bincount(known, minlength=self.width) / (len(known) or np.nan), cells[:0]

    def compare(self, offsets: Floats) -> str:
        return ""

    def tag(self, comparison: str, figure: Floats, others: Floats) -> str:
        return self.criterion.levels[int(np.nan_to_num(figure - others).argmax())]

    def format(self, figure: Floats) -> str:
        share, level = f"{figure.max():.0%}", self.criterion.levels[int(figure.argmax())]
        return level if share == "100%" else f"{share} {level}"

    def format_cell(self, cell: Floats) -> str:
        return self.criterion.levels[int(cell)]

    def say(self, *figures: Floats) -> list[str]:
        if len(figures) != 2 or np.isnan(figures).any():
            return super().say(*figures)
        level = int((figures[0] - figures[1]).argmax())
        return [
            f"{figures[0][level]:.0%} {self.criterion.levels[level]}",
            f"{figures[1][level]:.0%}",
        ]

    @property
    def axis(self) -> tuple[str, tuple[str, ...]]:
        return "", self.criterion.levels

    def to_plain(self, figure: Floats) -> Any:
        shares = super().to_plain(figure)
        return shares and dict(zip(self.criterion.levels, shares, strict=True))

    def to_cells(self, cells: Floats) -> list[Any]:
        return self.to_columns(cells)[""].to_list()

    def to_columns(self, cells: Floats) -> dict[str, pl.Series]:
        indices = pl.Series(cells, nan_to_null=True).cast(pl.Int64)
        return {"": pl.Series(self.criterion.levels, dtype=pl.String).gather(indices)}

    @property
    def figure_parts(self) -> tuple[str, ...]:
        return tuple(f"share of {level}" for level in self.criterion.levels)
