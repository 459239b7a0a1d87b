"""A matrix of the distances between items: how it is recognized and checked."""

from collections.abc import Sequence

import numpy as np

from ifsclust.clustering.engine.dask_rows import is_lazy
from ifsclust.errors import InputError
from ifsclust.values import Floats, seal

PRECOMPUTED = "precomputed"
# Two halves that were worked out apart may differ by this share of the largest distance.
_ROUNDING = 1e-6


def is_precomputed(distance: object) -> bool:
    return isinstance(distance, str) and distance == PRECOMPUTED


def refuse_distance_matrix(cells: Floats) -> None:
    """Refuse (n, k) cells that would be taken as features, if they are plainly distances."""
    if is_lazy(cells) or not 2 < len(cells) == cells.shape[1]:
        return
    if _fault(cells := _mirrored(cells)) is None and cells.any():
        raise InputError(
            "This looks like the distances between items: it is square and symmetric, with a zero "
            "diagonal. Give --distance precomputed and the "
            "method hierarchical, equivalence, fcmedoids or relational-fcm. If its columns are "
            "criteria, put its rows in another order."
        )


def checked_distances(cells: Floats, names: Sequence[str] | None = None) -> Floats:
    """An exactly symmetric copy of a valid matrix of distances."""
    if is_lazy(cells) or len(cells) != cells.shape[1]:
        raise InputError(
            "Precomputed distances must be in memory, with a row and a column for each item; "
            f"got {len(cells):,} x {cells.shape[1]:,}."
        )
    fault = _fault(cells := _mirrored(cells))
    if fault is None and cells.min() < -_ROUNDING * cells.max():
        fault = "be at least 0", int(cells.argmin())
    if fault is not None:
        row, column = divmod(fault[1], len(cells))
        at = f"{row}, column {column} (counting from 0)"
        at = f"{names[row]!r}, column {names[column]!r}" if names else at
        value = "blank" if np.isnan(cells[row, column]) else f"{cells[row, column]:g}"
        raise InputError(f"Precomputed distances must {fault[0]}, but row {at} is {value}.")
    distances = np.maximum(cells, cells.T, dtype=np.float64).clip(min=0)
    np.fill_diagonal(distances, 0)
    return seal(distances)


def _mirrored(cells: Floats) -> Floats:
    """A square matrix, with one triangle filled from the other if that one is all blank."""
    if not (blank := np.isnan(cells)).any():
        return cells
    below = np.tri(len(cells), k=-1, dtype=bool)
    whole = np.array_equal(blank, below) or np.array_equal(blank, below.T)
    return np.where(blank, cells.T, cells) if whole else cells


def _fault(cells: Floats) -> tuple[str, int] | None:
    """The first rule that a square matrix breaks, and the flat index of a cell that breaks it."""
    if not (finite := np.isfinite(cells)).all():
        return "all be finite numbers", int(finite.argmin())
    slack = _ROUNDING * max(cells.max(), -cells.min())
    if (odd := np.abs(cells.diagonal()) > slack).any():
        return "be 0 on the diagonal", int(odd.argmax()) * (len(cells) + 1)
    if (odd := np.abs(cells - cells.T) > slack).any():
        return "be the same both ways", int(odd.argmax())
    return None
