"""Heat maps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ifsclust.algebra import FuzzyMatrix, IFMatrix
from ifsclust.algebra.validation import as_floats
from ifsclust.clustering.partition import Partition
from ifsclust.criteria.kinds.number import short_number
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import InputError
from ifsclust.report.names import shortened_apart
from ifsclust.report.plots.data import Result, Scene
from ifsclust.report.plots.style import (
    INK,
    MUTED,
    SMALL,
    UNGROUPED,
    caption,
    footnote,
    height_for,
    ink_on,
    name_ticks,
    styled,
)
from ifsclust.values import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMES = 36
_WRITTEN_ROWS, _WRITTEN_COLUMNS = 20, 10
_MOST_ITEMS = 300
_MOST_PIXELS = 2000
_MOST_BORDERS = 12
_NAME_WIDTH = 20


def plot_matrix(
    matrix: FuzzyMatrix | IFMatrix | Result | ArrayLike, *, ax: "Axes | None" = None
) -> "Axes":
    """A matrix as a heat map, with its values written in if it is small.

    An IFMatrix is colored by score. A Grouping or a Partition shows the distances between its
    items, group by group, on a sample of 300.
    """
    note, texts, limits = "", None, None
    borders: list[float] = []
    rows: Sequence[str] | None = getattr(matrix, "rows", None)
    columns: Sequence[str] | None = getattr(matrix, "columns", None)
    if isinstance(matrix, Grouping | Partition):
        scene = Scene.of(matrix, _MOST_ITEMS)
        values, rows, borders = _distances(scene)
        columns, label, note = rows, "distance", scene.sampling
    elif isinstance(matrix, IFMatrix):
        values, label, limits = matrix.score, "score, μ − ν (cells: μ over ν)", (-1, 1)
        texts = (matrix.mu, matrix.nu)
    elif isinstance(matrix, FuzzyMatrix):
        values, label, limits = matrix.values, "grade", (0, 1)
    else:
        values, label, rows, columns = as_floats(matrix, "A matrix", 2), "", None, None
    height, width = values.shape
    if not values.size:
        raise InputError("There is nothing to plot: the matrix is empty, or no item has a group.")
    rows = rows or [str(at + 1) for at in range(height)]
    columns = columns or [str(at + 1) for at in range(width)]
    for_names = 0.07 * min(max(map(len, columns)), _NAME_WIDTH)
    ax = styled(ax, min(height_for(2 * height) + for_names, 6.4))
    heat_map(ax, values, rows, columns, label, limits, texts)
    for border in borders if len(borders) < _MOST_BORDERS else ():
        ax.axhline(border, color=INK, linewidth=0.8)
        ax.axvline(border, color=INK, linewidth=0.8)
    footnote(ax, note)
    return ax


def heat_map(
    ax: "Axes",
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    label: str,
    limits: tuple[float, float] | None,
    texts: tuple[Floats, ...] | None = None,
) -> None:
    """Draw (rows, columns) values. A small map shows `texts` in its cells, or else the values."""
    from matplotlib import colormaps
    from matplotlib.colors import to_hex

    height, width = values.shape
    low, high = limits or (None, None)
    shades: Any = colormaps["PuOr" if low == -1 else "Purples"].with_extremes(bad=UNGROUPED)
    image = ax.imshow(
        values[:: 1 + height // _MOST_PIXELS, :: 1 + width // _MOST_PIXELS],
        extent=(-0.5, width - 0.5, height - 0.5, -0.5),
        cmap=shades,
        vmin=low,
        vmax=high,
        aspect="auto",
        interpolation="nearest",
    )
    key = ax.figure.colorbar(image, ax=ax, fraction=0.05, pad=0.02)
    key.ax.spines[:].set_visible(False)
    key.ax.tick_params(length=0, labelsize=SMALL - 1, labelcolor=MUTED)
    caption(key.ax, y=label)
    for axis, names in ((ax.yaxis, rows), (ax.xaxis, columns)):
        named = [at for at, name in enumerate(names) if name]
        places = _spaced(named, len(names) / _MOST_NAMES)
        shown = shortened_apart([names[at] for at in places], _NAME_WIDTH)
        crowded = axis is ax.xaxis and max(map(len, shown), default=0) * len(shown) > 50
        style: dict[str, Any] = {"rotation": 90} if crowded else {}
        name_ticks(axis, places, shown, fontsize=SMALL - 1 if len(shown) > 20 else SMALL, **style)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if height <= _WRITTEN_ROWS // len(texts or [values]) + 2 and width <= _WRITTEN_COLUMNS:
        for row, column in np.argwhere(np.isfinite(values)):
            text = "\n".join(short_number(part[row, column], 2) for part in texts or [values])
            ink = ink_on(to_hex(shades(image.norm(values[row, column]))))
            ax.text(column, row, text, ha="center", va="center", color=ink, fontsize=SMALL - 1)


def _spaced(places: list[int], gap: float) -> list[int]:
    kept: list[int] = []
    for place in places:
        if not kept or place - kept[-1] >= gap:
            kept.append(place)
    return kept


def _distances(scene: Scene) -> tuple[Floats, list[str], list[float]]:
    """The distances between the items that have a group, some rows' names, and the borders."""
    from scipy.spatial.distance import pdist, squareform

    order = np.argsort(scene.labels, kind="stable")[(scene.labels < 0).sum() :]
    values = squareform(pdist(scene.points[order])) * scene.partition.data.space.unit
    groups, firsts, sizes = np.unique(scene.labels[order], return_index=True, return_counts=True)
    if len(order) <= _MOST_NAMES:
        names = scene.names(scene.rows[order])
    else:
        names = [""] * len(values)
        for k, middle in zip(groups, firsts + sizes // 2, strict=True):
            names[middle] = scene.groups[k]
    return values[: len(order)], names, (firsts[1:] - 0.5).tolist()
