"""Merging the rows that several experts gave each item."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.experts import Panel
from ifsclust.criteria.kinds.text import canonical_labels
from ifsclust.criteria.weights import parse_weights
from ifsclust.errors import counted, listed
from ifsclust.reading.apply.labels import factorize
from ifsclust.reading.sheet import Sheet, labels_of
from ifsclust.text.labels import named_items
from ifsclust.values import Floats, Ints, seal


def panel_of(
    sheet: Sheet,
    labels: tuple[pl.Series, pl.Series],
    parsed: Sequence[tuple[Criterion, Floats]],
    typed: dict[str, pl.Series],
    weights: object,
    merge: str,
) -> tuple[pl.Series, Panel]:
    """The items' names and the experts' ratings, from each row's item and expert.

    `weights` are the experts', as the user gave them or as a column of the sheet.
    """
    # A name in a merged cell stands only in its first row, so it is copied down.
    items, raters = (cells.forward_fill() for cells in labels)
    for cells in items, raters:
        if cells.has_nulls():
            raise sheet.fault([cells], cells.is_null().to_numpy(), "Fill in the name.")
    (names, item_of), (experts, expert_of) = factorize(items), factorize(raters)
    if (again := pl.Series(item_of * len(experts) + expert_of).is_duplicated().to_numpy()).any():
        problem = (
            "An expert has one row for an item, with a column for each criterion. "
            "Remove a row, or name the items with --id."
        )
        raise sheet.fault([raters, items], again, problem)
    if isinstance(weights, pl.Series):
        weights = _from_column(sheet, weights, expert_of)
    shares = seal(np.full(len(experts), 1 / len(experts)))
    if weights is not None:
        shares = parse_weights(weights, experts.to_list(), "expert").values
    criteria, columns = zip(*parsed, strict=True)
    return names, Panel(tuple(experts), shares, merge, expert_of, item_of, columns, criteria, typed)


def _from_column(sheet: Sheet, cells: pl.Series, expert_of: Ints) -> list[str]:
    """Each expert's weight, from a column that gives it once or on each of that expert's rows."""
    weight = canonical_labels(labels_of(cells)).str.replace(r"^([0-9]+),([0-9]+)$", "${1}.${2}")
    rows = pl.DataFrame({"expert": expert_of, "weight": weight})
    given = pl.col("weight").drop_nulls()
    unsure = rows.select(given.n_unique().over("expert") != 1).to_series().to_numpy()
    if unsure.any():
        raise sheet.fault([cells], unsure, "Give each expert one weight.")
    return rows.group_by("expert").agg(given.first()).sort("expert")["weight"].to_list()


def merge_notes(panel: Panel, names: pl.Series, merged: Sequence[Floats]) -> Iterator[str]:
    """Notes on what was merged, on missing rows, and on facts that differ between the experts."""
    yield (
        f"Merged the ratings of {counted(len(panel.experts), 'expert')} ({listed(panel.experts)}) "
        f"on {counted(len(names), 'item')}, by {panel.merge}."
    )
    if (partial := np.bincount(panel.item_of) < len(panel.experts)).any():
        yield f"Not every expert has a row for {named_items(names, partial)}."
    for criterion, cells, mean in zip(panel.criteria, panel.columns, merged, strict=True):
        if criterion.kind == "number":
            differs = np.bincount(panel.item_of, np.abs(cells - mean[panel.item_of]) > 0) > 0
            # A number on which the experts nearly always agree is a fact, such as a price.
            if 0 < 4 * differs.sum() <= len(names):
                yield (
                    f"Took the mean where {criterion.name!r} differs between the rows of "
                    f"{named_items(names, differs)}."
                )
