"""A table of new items, matched by name to the criteria of a model."""

from collections.abc import Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.decision.criterion import Criterion, Ignored
from ifsclust.decision.lookup import find_column, fold
from ifsclust.decision.quantities import unit_key
from ifsclust.decision.table import DecisionTable
from ifsclust.errors import InputError, listed
from ifsclust.values import Floats, seal

_ADVICE = "Read the new items with like=model.criteria, or pass their file to assign."


def matched(table: DecisionTable, known: Sequence[Criterion]) -> DecisionTable:
    """The table with just the known criteria, in their order and with their levels."""
    if table.criteria == tuple(known):
        return table
    names = [criterion.name for criterion in table.criteria]
    try:
        places = [find_column(each.name, names, "criterion", by_position=False) for each in known]
    except InputError as error:
        raise InputError(f"The new items do not fit the model. {error} {_ADVICE}") from None
    columns, notes = [], []
    for criterion, j in zip(known, places, strict=True):
        _check_alike(table.criteria[j], criterion)
        cells = table.columns[j]
        if criterion.kind == "category":
            cells, unseen = _relevelled(cells, table.criteria[j].levels, criterion.levels)
            if unseen:
                notes.append(f"Took unknown levels of {names[j]!r} as blank: {listed(unseen)}.")
        columns.append(cells)
    spare = sorted(set(range(len(names))) - set(places))
    unused = (Ignored(names[j], "it is not among the known criteria") for j in spare)
    return attrs.evolve(
        table,
        criteria=tuple(known),
        columns=columns,
        panel=None,
        ignored=(*table.ignored, *unused),
        notes=(*table.notes, *notes),
    )


def _check_alike(new: Criterion, known: Criterion) -> None:
    meanings = {fold(term.word): (term.mu, term.nu) for term in known.terms}
    changed = [
        t.word for t in new.terms if meanings.get(fold(t.word), (t.mu, t.nu)) != (t.mu, t.nu)
    ]
    if new.kind != known.kind:
        problem = f"is of the kind {new.kind!r}, but the model's is {known.kind!r}"
    elif new.unit and unit_key(pl.Series([new.unit, known.unit])).n_unique() > 1:
        problem = f"is in {new.unit}, but the model's is in {known.unit or 'no unit'}"
    elif changed:
        problem = f"gives {changed[0]!r} another meaning than the model does"
    else:
        return
    raise InputError(f"The criterion {new.name!r} {problem}. {_ADVICE}")


def _relevelled(
    cells: Floats, levels: Sequence[str], known: Sequence[str]
) -> tuple[Floats, list[str]]:
    """Cells that index `levels` as indices into `known`, and the levels that it lacks."""
    place = {fold(level): index for index, level in enumerate(known)}
    codes = np.array([*(place.get(fold(level), np.nan) for level in levels), np.nan])
    indices = np.nan_to_num(cells, nan=len(levels)).astype(np.intp)
    unseen = [repr(levels[i]) for i in np.unique(indices) if i < len(levels) and np.isnan(codes[i])]
    return seal(codes[indices]), unseen
