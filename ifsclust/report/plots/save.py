"""Plots as files, by the name of their kind."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ifsclust.decision.grouping import Grouping
from ifsclust.decision.pipeline import AUTO, method_of
from ifsclust.errors import InputError, choose
from ifsclust.report.plots import PLOT_SUFFIXES
from ifsclust.report.plots.bars import plot_memberships, plot_weights
from ifsclust.report.plots.data import Result, Scene, at_most, find_criteria
from ifsclust.report.plots.diagnostics import (
    NO_CHOICE,
    NO_OBJECTIVE,
    NO_TREE,
    plot_dendrogram,
    plot_indices,
    plot_objective,
)
from ifsclust.report.plots.heatmap import plot_matrix
from ifsclust.report.plots.map import check_map, plot_map
from ifsclust.report.plots.membership import if_criterion, plot_functions, plot_triangle
from ifsclust.report.plots.profiles import plot_profiles
from ifsclust.system.atomic import Inputs, PathLike, replacing
from ifsclust.table import DecisionTable
from ifsclust.text.labels import Cols

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOTS: dict[str, Callable[..., "Axes"]] = {
    "map": plot_map,
    "map3d": partial(plot_map, dimensions=3),
    "profiles": plot_profiles,
    "memberships": plot_memberships,
    "weights": plot_weights,
    "objective": plot_objective,
    "indices": plot_indices,
    "dendrogram": plot_dendrogram,
    "matrix": plot_matrix,
    "functions": plot_functions,
    "triangle": plot_triangle,
}

_MOST_CRITERIA = {"map": 3, "map3d": 3, "profiles": 60, "functions": 1, "triangle": 1}
# Leaving out the date makes the same plot give the same bytes.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def check_plot(
    table: DecisionTable,
    kind: str = "map",
    criteria: Cols = (),
    *,
    method: str = AUTO,
    c: int | str | range = "auto",
) -> None:
    """Refuse, before any grouping, a plot that this table, method and c cannot give."""
    choose("kind of plot", kind, PLOTS)
    chosen = find_criteria(table, criteria)
    at_most(chosen, _MOST_CRITERIA.get(kind, 0), kind)
    # Only a tree method has an option, its cut height, that sets the number of groups.
    has_tree = bool(method_of(method).count_set_by)
    if kind == "map3d":
        check_map(chosen, 3)
    elif kind == "triangle":
        if_criterion(table.criteria, chosen, range(len(table.criteria)))
    elif kind == "dendrogram" and not has_tree:
        raise InputError(NO_TREE)
    elif kind == "objective" and has_tree:
        raise InputError(NO_OBJECTIVE)
    elif kind == "indices" and str(c).strip().isdigit():
        raise InputError(NO_CHOICE)


def write_plot(
    result: Result, path: PathLike, kind: str = "map", criteria: Cols = ()
) -> tuple[str, ...]:
    """Write one of `PLOTS` to a .png, .svg or .pdf file, and return any notes for the user."""
    draw = choose("kind of plot", kind, PLOTS)
    chosen = Scene.of(result).find(criteria)
    at_most(chosen, _MOST_CRITERIA.get(kind, 0), kind)
    keep = [result.table.file] if isinstance(result, Grouping) else []
    return save_plot(draw(result, criteria) if chosen else draw(result), path, keep)


def save_plot(ax: "Axes", path: PathLike, keep: Inputs = ()) -> tuple[str, ...]:
    """Write the figure of these axes, never over `keep`, and return any notes for the user."""
    form = Path(path).suffix.lower()[1:]
    with replacing(path, PLOT_SUFFIXES, keep) as draft:
        complete = render(ax, draft, form)
    if complete or form == "svg":
        return ()
    return (
        f"No installed font has every letter of the names, so {path} shows boxes for some. "
        "Install one that does, such as Noto Sans CJK, or write an .svg file.",
    )


def render(ax: "Axes", target: Path | IO[Any], form: str, dpi: int = 200, salt: str = "") -> bool:
    """Save the figure, with an SVG's text kept as text. Return whether every letter had a font."""
    import matplotlib
    from matplotlib.font_manager import findfont
    from matplotlib.text import Text

    figure: Any = ax.figure
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": f"ifsclust{salt}"}
    fonts = (findfont(text.get_fontproperties()) for text in figure.figure.findobj(Text))
    if form == "pdf" and all(font.lower().endswith(".ttf") for font in fonts):
        # Many journals refuse Type 3 fonts, the default. Type 42 works only for TrueType files.
        style["pdf.fonttype"] = 42
    with matplotlib.rc_context(style), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing from")
        figure.figure.savefig(target, format=form, dpi=dpi, metadata=_METADATA.get(form))
    return not any(str(each.message).startswith("Glyph") for each in caught)
