"""The checks on a criterion's cells, which hold for every table."""

import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import InputError
from ifsclust.values import Floats

# Beyond this, the sums and ranges of a column could overflow.
LARGEST = 1e200


def check_cells(criterion: Criterion, cells: Floats, names: pl.Series) -> None:
    kind = kind_of(criterion)
    if cells.shape != (shape := (len(names), *kind.shape)):
        raise InputError(f"{criterion.name!r} needs cells of shape {shape}, not {cells.shape}.")
    if (bad := kind.invalid(cells)).any():
        row = int(bad.argmax())
        raise InputError(
            f"{criterion.name!r} of {names[row]!r} is {cells[row]}: it must be {kind.rule}, or NaN."
        )
    if (huge := np.abs(cells) > LARGEST).any():
        row = int(np.nonzero(huge)[0][0])
        raise InputError(
            f"{criterion.name!r} of {names[row]!r} is {cells[row]}, and the limit is "
            f"±{LARGEST:g}. Use a larger unit, or --missing if it stands for a blank."
        )
