"""Several experts' ratings of the same items: merging them, and where they differ."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.algebra.validation import as_floats
from ifsclust.algebra.weights import weights_along
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import InputError
from ifsclust.text.labels import fold
from ifsclust.values import Bools, Floats, Ints, Value, seal


def read_only(columns: Iterable[Any]) -> tuple[Floats, ...]:
    """The columns as read-only floats. Any that the caller could still change is copied."""
    return tuple(
        cells
        if isinstance(cells, np.ndarray) and cells.dtype == np.float64 and not cells.flags.writeable
        else seal(as_floats(cells, "A column"))
        for cells in columns
    )


@attrs.frozen(eq=False)
class Panel(Value):
    """The experts' own ratings, before they were merged into one row per item.

    Attributes:
        experts: Their names.
        weights: One for each expert, summing to 1.
        merge: "mean", "ifwa" or "ifwg".
        expert_of: For each rating row, its index into `experts`.
        item_of: For each rating row, its index into the table's items.
        columns: For each criterion, the cells of the rating rows.
        criteria: What they rated.
        typed: The cells of each column of rating words as they were typed, by criterion.
    """

    experts: tuple[str, ...]
    weights: Floats
    merge: str
    expert_of: Ints
    item_of: Ints
    columns: tuple[Floats, ...] = attrs.field(converter=read_only)
    criteria: tuple[Criterion, ...] = attrs.field(eq=False)
    typed: dict[str, pl.Series] = attrs.field(factory=dict, eq=False)

    def take(self, items: Ints) -> Self:
        """The ratings of the items at these indices, which become items 0, 1, and so on."""
        order = np.argsort(self.item_of, kind="stable")
        counts = np.bincount(self.item_of)
        starts, sizes = (np.cumsum(counts) - counts)[items], counts[items]
        item_of = np.repeat(np.arange(len(items)), sizes)
        rows = order[(starts - np.cumsum(sizes) + sizes)[item_of] + np.arange(len(item_of))]
        return attrs.evolve(
            self,
            expert_of=seal(self.expert_of[rows]),
            item_of=seal(item_of),
            columns=[seal(cells[rows]) for cells in self.columns],
            typed={name: words.gather(rows) for name, words in self.typed.items()},
        )

    def marked(self, items: Iterable[int]) -> Bools:
        """(items, experts) whether each expert marked each of these items and has weight.

        An expert who skipped an item may still have a row with facts such as its price. So an item
        counts as skipped if the expert filled at most half as many cells as for another of them.
        """
        counts = []
        for item in items:
            rows = np.flatnonzero(self.item_of == item)
            filled = sum(~blanks(cells[rows]) for cells in self.columns)
            counts.append(np.bincount(self.expert_of[rows], filled, len(self.experts)))
        return np.asarray((2 * np.array(counts) > np.max(counts, axis=0)) & (self.weights > 0))

    def weights_by_name(self) -> dict[str, float]:
        """Each expert's weight, by the expert's folded name."""
        return dict(zip(map(fold, self.experts), self.weights.tolist(), strict=True))

    def only(self, chosen: Bools) -> Self:
        """The panel in which only the experts where `chosen` is true have weight."""
        if not (weights := self.weights * chosen).any():
            raise InputError("No expert marked all the items that --raters-of names.")
        return attrs.evolve(self, weights=seal(weights / weights.sum()))

    def blanked(self, item: int, j: int) -> Self:
        """The panel without its ratings of one item on one criterion."""
        return attrs.evolve(
            self, columns=with_cells(self.columns, self.item_of == item, {j: np.nan})
        )


def with_cells(
    columns: Sequence[Floats], rows: int | Bools, changes: Mapping[int, Floats | float]
) -> list[Floats]:
    """The columns, in which these rows have the new cell that `changes` gives by column index."""
    result = list(columns)
    for j, cell in changes.items():
        result[j] = columns[j].copy()
        result[j][rows] = cell
    return list(map(seal, result))


@attrs.frozen
class Disagreement:
    """A cell on which the experts differ.

    Attributes:
        item: The item's name.
        criterion: The criterion's name.
        gap: How far apart the extreme opinions are, from 0 to 1.
        opinions: Each expert who rated the cell, with that expert's word or value.
    """

    item: str
    criterion: str
    gap: float
    opinions: tuple[tuple[str, str], ...]


def merge_panel(panel: Panel, weights: ArrayLike | None = None) -> tuple[Floats, ...]:
    """A table's `columns` from its panel, under (experts,) weights or else the panel's own.

    A cell is merged over the experts who filled it. A rating that only experts of weight 0 gave is
    blank. A number, a yes or no and a category are kept, since they may be facts such as a price.
    """
    shares = panel.weights if weights is None else weights_along(weights, len(panel.experts), None)
    count = int(panel.item_of.max()) + 1
    merged = [np.empty((count, *cells.shape[1:])) for cells in panel.columns]
    for items, rows in _by_rater_count(panel.item_of):
        weight = shares[panel.expert_of[rows]]
        for criterion, cells, result in zip(panel.criteria, panel.columns, merged, strict=True):
            result[items] = kind_of(criterion).merge(cells[rows], weight, panel.merge)
    return tuple(map(seal, merged))


def disagreements(panel: Panel, names: pl.Series, most: int = 5) -> tuple[Disagreement, ...]:
    """The cells on which experts differ most, widest gap first.

    For ratings, the gap is the mean of the experts' ranges in mu and in nu. For numbers it is their
    range divided by that of the scale, or else of the whole column. For categories it is 1.
    """
    gaps = np.zeros((len(names), len(panel.criteria)))
    for items, rows in _by_rater_count(panel.item_of):
        for index, cells in enumerate(panel.columns):
            ranges = np.nan_to_num(np.fmax.reduce(cells[rows], 1) - np.fmin.reduce(cells[rows], 1))
            gaps[items, index] = ranges.mean(axis=1) if ranges.ndim > 1 else ranges
    for index, (criterion, cells) in enumerate(zip(panel.criteria, panel.columns, strict=True)):
        gaps[:, index] = kind_of(criterion).disagreement(gaps[:, index], cells)
    found = []
    for flat in np.argsort(-gaps.round(12), axis=None, kind="stable")[:most].tolist():
        item, index = divmod(flat, len(panel.criteria))
        if gaps[item, index] > 0:
            criterion, cells = panel.criteria[index], panel.columns[index]
            opinions = tuple(
                (panel.experts[panel.expert_of[row]], _as_typed(panel, criterion, cells[row], row))
                for row in np.flatnonzero(panel.item_of == item).tolist()
                if not np.isnan(cells[row]).any()
            )
            gap = float(gaps[item, index])
            found.append(Disagreement(names[item], criterion.name, gap, opinions))
    return tuple(found)


def one_row_each(frame: pl.DataFrame, item_of: Ints, blank: str | None = None) -> pl.DataFrame:
    """One row for each item. Where its rows differ, the cell lists them all: "good | fair".

    With a `blank`, an empty cell keeps its place in the list.
    """
    if not frame.width:
        return frame
    cells = frame.rename({name: str(index) for index, name in enumerate(frame.columns)})
    groups = cells.with_columns(item=item_of).group_by("item", maintain_order=True)
    filled = [pl.col(name).drop_nulls() for name in cells.columns]
    differ = groups.agg(column.n_unique() > 1 for column in filled).drop("item").max().row(0)
    merged = groups.agg(
        pl.when(column.n_unique() > 1)
        .then(pl.col(name).cast(pl.String).fill_null(pl.lit(blank, pl.String)).str.join(" | "))
        .otherwise(column.cast(pl.String).first())
        if differs
        else column.first()
        for name, column, differs in zip(cells.columns, filled, differ, strict=True)
    )
    return merged.drop("item").rename(dict(zip(cells.columns, frame.columns, strict=True)))


def _by_rater_count(item_of: Ints) -> list[tuple[Ints, Ints]]:
    """For each count k of raters, the items that have k, and their (items, k) rating rows."""
    order = np.argsort(item_of, kind="stable")
    counts = np.bincount(item_of)
    starts = np.cumsum(counts) - counts
    groups = ((np.flatnonzero(counts == size), size) for size in np.unique(counts))
    return [(items, order[starts[items, None] + np.arange(size)]) for items, size in groups]


def _as_typed(panel: Panel, criterion: Criterion, cell: Floats, row: int) -> str:
    if criterion.name in panel.typed:
        return " ".join(str(panel.typed[criterion.name][row]).split())
    return kind_of(criterion).format_cell(cell)
