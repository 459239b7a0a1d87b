"""Memberships that were found elsewhere: their checks, and the centers that they imply."""

import numpy as np

from ifsclust.clustering.cmeans.loop import Run
from ifsclust.clustering.engine.rows import NO_GROUP, MemoryRows
from ifsclust.clustering.features import Data, as_features
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import MAX_GROUPS
from ifsclust.errors import InputError
from ifsclust.values import Floats, Ints

# Memberships may have been rounded to two places, so a row's sum may be off by this much for each
# group, and by this much in all.
_ROUNDING, _MOST_ROUNDING = 0.005, 0.05


def checked_memberships(
    given: Data, what: str, n: int | None = None, c: int | None = None
) -> Floats:
    """A copy of (n, c) memberships. A row sums to 1, or is all NaN for an item in no group."""
    if given is None or (isinstance(given, tuple) and np.ndim(given[:1]) > 2):
        raise InputError(f"The {what} must be one array, not {type(given).__name__}.")
    features = as_features(given, what)
    grades = np.array(features.values, np.float64)
    rows, columns = grades.shape
    wanted = n or rows, c or columns
    are_labels = columns == 1 and grades.max() > 1
    if grades.shape != wanted or not features.layout.is_all("number") or are_labels:
        advice = " Transpose them." if grades.shape != wanted and columns == n else ""
        if columns == 1:
            advice += " For labels, give np.eye(c)[labels]."
        raise InputError(
            f"The {what} must have a row for each of the {wanted[0]:,} items and a column for each "
            f"{f'of the {c} groups' if c else 'group'}; got {rows:,} x {columns:,}.{advice}"
        )
    if columns > MAX_GROUPS:
        raise InputError(f"The {what} have {columns:,} groups; the limit is {MAX_GROUPS:,}.")
    blank = np.isnan(grades).all(axis=1, keepdims=True)
    if blank.all():
        raise InputError(f"The {what} are all NaN.")
    if len(bad := np.argwhere(~(np.abs(grades - 0.5) <= 0.5 + 1e-6) & ~blank)):
        row, column = bad[0]
        raise InputError(
            f"The {what} must be from 0 to 1, but row {row}, column {column} (counting from 0) "
            f"is {grades[row, column]:g}."
        )
    sums = grades.sum(axis=1)
    tolerance = min(_ROUNDING * columns, _MOST_ROUNDING) + 1e-9
    if len(off := np.flatnonzero(np.abs(sums - 1) > tolerance)):
        raise InputError(
            f"The {what} must sum to 1 for each item, but row {off[0]} (counting from 0) sums to "
            f"{sums[off[0]]:g}. Divide each row by its sum."
        )
    return grades.clip(0, 1)


def labels_of(grades: Floats) -> Ints:
    """(n,) each item's group of largest membership."""
    return np.where(np.isnan(grades[:, 0]), NO_GROUP, grades.argmax(axis=1))


def run_of(rows: MemoryRows, grades: Floats, m: float = 2.0) -> Run[Prototypes]:
    """The means under u^m as centers, with J = sum u^m d^2. Hard memberships have m = 1."""
    m = float(m) if ((grades > 0) & (grades < 1)).any() else 1.0
    block, powers = rows.whole, np.nan_to_num(grades) ** m
    centers = block.sums(powers, 0.0).means
    objective = float(block.weights @ (powers * block.squared_distances(centers)).sum(axis=1))
    return Run(Prototypes(centers, m), (objective,), converged=True)
