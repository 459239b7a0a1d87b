"""From a row for each expert and item to a table with one row for each item."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import polars as pl

from ifsclust.criteria.experts import Panel, merge_panel, one_row_each
from ifsclust.criteria.kinds.text import canonical_labels
from ifsclust.criteria.weights import parse_weights
from ifsclust.errors import InputError, counted, listed
from ifsclust.labels import flag, named_items
from ifsclust.reading.fields import Fields
from ifsclust.reading.identifiers import labels_of
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import Sheet
from ifsclust.values import Floats, Ints, seal

_TYPED_BY_HAND = 10_000
_MOST_GRADES = 11


def merged(
    rows: Fields,
    sheet: Sheet,
    items: pl.Series | None,
    raters: pl.Series,
    weights: pl.Series | None,
    options: ReadOptions,
) -> Fields:
    """Merge the `rows`, given the columns of items, of experts and of their weights."""
    if items is None:
        raise InputError(
            f"{sheet.source}: no column names the items that the experts in {raters.name!r} "
            f"rated. Name it with --id, or pass {flag('ignore', raters.name)} if it lists none."
        )
    (names, item_of), (experts, expert_of) = (_indexed(sheet, c) for c in (items, raters))
    again = pl.Series(item_of * len(experts) + expert_of).is_duplicated().to_numpy()
    if again.any():
        problem = (
            "An expert has one row for an item, with a column for each criterion. "
            "Remove a row, or name the items with --id."
        )
        raise sheet.fault([raters.forward_fill(), items.forward_fill()], again, problem)
    given = options.expert_weights
    if given is None:
        given = [1] * len(experts) if weights is None else _typed(sheet, weights, expert_of)
    shares = parse_weights(given, experts.to_list(), "expert").values
    criteria, truth = rows["criteria"], rows["truth"]
    worded = {criterion.name for criterion in criteria if criterion.terms}
    typed = {r.name: sheet.cells[:, r.positions[0] - 1] for r in rows["roles"] if r.name in worded}
    panel = Panel(
        tuple(experts), shares, options.merge, expert_of, item_of, rows["columns"], criteria, typed
    )
    columns, hints = merge_panel(panel), _unknown_scales(rows["descriptions"], item_of)
    return {
        **rows,
        "names": names.alias("name"),
        "columns": columns,
        "descriptions": one_row_each(rows["descriptions"], item_of),
        "truth": None if truth is None else one_row_each(truth.to_frame(), item_of).to_series(),
        "panel": panel,
        "original": one_row_each(rows["original"], item_of),
        "notes": (*rows["notes"], *_notes(panel, names, columns), *hints),
    }


def unmerged(texts: Sequence[pl.Series]) -> Iterator[str]:
    """A note if two text columns cross as experts and items do, though no header says so."""
    for one, other in combinations(texts[:3], 2):
        if not 4 <= len(one) <= _TYPED_BY_HAND:
            return
        few, many = sorted((one, other), key=pl.Series.n_unique)
        crossed = 1 < few.n_unique() == len(one) / many.n_unique()
        if crossed and pl.DataFrame([few, many]).is_unique().all():
            yield (
                f"There is one row for each {few.name!r} and {many.name!r}, and each row is an "
                "item. If one of the two lists experts, name it with --expert."
            )
            return


def _indexed(sheet: Sheet, labels: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct labels in order, and each row's index. A merged cell labels the rows below."""
    filled = canonical_labels(labels.forward_fill())
    if filled.has_nulls():
        raise sheet.fault([labels], filled.is_null().to_numpy(), "Fill in the name.")
    names = filled.unique(maintain_order=True)
    index = filled.replace_strict(names, pl.int_range(len(names), eager=True))
    return names, seal(index.to_numpy())


def _typed(sheet: Sheet, cells: pl.Series, expert_of: Ints) -> list[str]:
    """Each expert's weight, from a column that gives it once or on each of that expert's rows."""
    weight = canonical_labels(labels_of(cells)).str.replace(r"^([0-9]+),([0-9]+)$", "${1}.${2}")
    rows = pl.DataFrame({"expert": expert_of, "weight": weight})
    given = pl.col("weight").drop_nulls()
    unsure = rows.select(given.n_unique().over("expert") != 1).to_series().to_numpy()
    if unsure.any():
        raise sheet.fault([cells], unsure, "Give each expert one weight.")
    return rows.group_by("expert").agg(given.first()).sort("expert")["weight"].to_list()


def _unknown_scales(texts: pl.DataFrame, item_of: Ints) -> Iterator[str]:
    """A note on text columns that hold few words, on which an item's experts differ."""
    graded = []
    for cells in texts:
        said = pl.DataFrame({"item": item_of, "word": cells}).drop_nulls()
        few = said["word"].n_unique() <= min(_MOST_GRADES, 0.7 * said.height)
        if few and said.n_unique() > said["item"].n_unique():
            graded.append(repr(cells.name))
    if graded:
        yield f"If the words in {listed(graded)} are ratings, give their meanings with --terms."


def _notes(panel: Panel, names: pl.Series, merged: Sequence[Floats]) -> Iterator[str]:
    """What was merged, and the two slips that merging would hide."""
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
