"""A frame, a matrix or an array as a `DecisionTable`, for the functions that take any of them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra.display import default_columns
from ifsclust.algebra.matrix import Matrix
from ifsclust.algebra.validation import as_floats
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import InputError, suggestion
from ifsclust.reading.formats.frames import is_frame
from ifsclust.reading.options import AnswerKeywords, ReadKeywords, ReadOptions
from ifsclust.table import DecisionTable, read_options
from ifsclust.values import Floats

# A DecisionTable, a data frame, a matrix of the algebra or an array. They share no static type.
TableLike = Any
# With a frame, `cluster`, `rank` and their like take the keywords of `read_table`.
TableKeywords = ReadKeywords
# With any other table they take these, which need no reading.
_AFTER_READING = {*AnswerKeywords.__annotations__, "cost", "benefit", "range", "require", "assume"}


def as_table(given: TableLike, taker: str, keywords: Mapping[str, Any]) -> DecisionTable:
    """What the function `taker` was given, as a table under its `TableKeywords`."""
    if unknown := sorted(keywords.keys() - TableKeywords.__annotations__):
        advice = suggestion(unknown[0], sorted(TableKeywords.__annotations__))
        raise InputError(f"{taker} has no keyword {unknown[0]!r}. {advice}")
    if is_frame(given):
        return DecisionTable.from_frame(given, **keywords)
    if late := sorted(keywords.keys() - _AFTER_READING):
        raise InputError(f"{taker} takes {late[0]!r} only with a frame. Pass it to read_table.")
    options = read_options(keywords)
    if isinstance(given, DecisionTable):
        table = given
    elif isinstance(given, Matrix):
        table = DecisionTable.from_matrix(given)
    else:
        table = _from_array(given, taker)
    # Only a table that has been through the reader has a scale for each amount.
    unscaled = (c.direction and kind_of(c).is_amount and not c.value_scale for c in table.criteria)
    return table.with_options(options) if options != ReadOptions() or any(unscaled) else table


def table_keywords(options: Any) -> dict[str, Any]:
    """Take the `TableKeywords` out of a function's own dictionary of keywords."""
    return {name: options.pop(name) for name in TableKeywords.__annotations__ if name in options}


def _from_array(given: ArrayLike, taker: str) -> DecisionTable:
    """Every row is an item and every column a criterion, so nothing is guessed."""
    cells: Floats = np.empty(0)
    with suppress(InputError):
        cells = as_floats(given, "The array")
    if cells.ndim == 1:
        cells = cells[:, None]
    if not (cells.size and cells.ndim and cells.shape[2:] in ((), (2,))):
        raise InputError(
            f"{taker} takes a DecisionTable, a data frame, a matrix such as an IFMatrix, or an "
            f"array of n x s numbers or n x s x 2 IF pairs. This {type(given).__name__} is empty, "
            "or none of them. For a file, pass read_table(path)."
        )
    criteria = [
        Criterion(name, "if", "benefit") if cells.ndim == 3 else Criterion(name, "number")
        for name in default_columns(cells.shape[1])
    ]
    columns = [cells[:, at].copy() for at in range(len(criteria))]
    return DecisionTable(range(1, len(cells) + 1), criteria, columns, source="the array")
