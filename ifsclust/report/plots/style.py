"""The plots' style: colors, markers, axes, and text that is shown as it was typed."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from ifsclust.errors import InputError
from ifsclust.report.names import shortened, shortened_apart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Text

WIDTH = 7.0
SMALL = 9
# A text with this matplotlib label is never covered by an item's name.
FIXED = "_fixed"
_ROW_HEIGHT = 0.24
# Okabe and Ito's colors without their faint yellow, then three of Paul Tol's and a dark gray.
_COLORS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#332288", "#ddcc77", "#882255", "#4d4d4d"),
)
# Seven markers against ten colors give 70 groups a pair of their own.
_MARKERS = "os^Dvp<"

INK = "#1d2733"
MUTED = "#5b6775"
FAINT = "#dde2e8"
WASH = "#f5f7f9"
UNGROUPED = "#9aa3ad"


def new_axes(width: float, height: float, dimensions: int = 2) -> "Axes":
    """Axes on a new figure of that many inches. The figure is not registered with pyplot."""
    from matplotlib import rc_context
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    from ifsclust.report.plots.figure import Picture

    figure = Picture((width, height), layout=ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.08))
    with rc_context({"grid.color": FAINT}):  # 3D axes read it once, when they are made.
        return figure.add_subplot(projection="3d" if dimensions == 3 else None)


def styled(ax: "Axes | None", height: float = 4.4, dimensions: int = 2) -> "Axes":
    """The caller's axes or new ones, with light spines and ticks."""
    if ax is None:
        ax = new_axes(WIDTH, height, dimensions)
    if (getattr(ax, "name", None) == "3d") != (dimensions == 3) or not hasattr(ax, "spines"):
        wanted = "made with projection='3d'" if dimensions == 3 else "in two dimensions"
        raise InputError(f"For this plot, ax must be matplotlib axes {wanted}, or None.")
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(FAINT)
    ax.tick_params(color=FAINT, labelcolor=MUTED, labelsize=SMALL)
    ax.set_axisbelow(True)
    if dimensions == 3:
        for axis in (getattr(ax, f"{name}axis") for name in "xyz"):
            axis.pane.set(facecolor=WASH, edgecolor=FAINT)
            axis.line.set_color(FAINT)
    return ax


def set_height(ax: "Axes", inches: float) -> None:
    """Resize the figure of axes from `new_axes`. A caller's own figure keeps its size."""
    from ifsclust.report.plots.figure import Picture

    if isinstance(ax.figure, Picture):
        ax.figure.set_figheight(inches)


def width_of(ax: "Axes") -> float:
    """About how many inches wide the axes are."""
    return float(ax.bbox.width / ax.figure.dpi)


def height_for(rows: int) -> float:
    """Inches for a plot with a line for each row."""
    return max(1.1 + _ROW_HEIGHT * rows, 2.2)


def literal(text: "Text") -> "Text":
    """Keep $ from starting a formula, and use a font that has the letters."""
    from matplotlib.font_manager import findfont

    text.set_parse_math(False)
    text.set_usetex(False)
    letters = frozenset(text.get_text().replace("\n", ""))
    font = text.get_fontproperties()
    if not _covers(findfont(font), letters) and (path := _font_for(letters)):
        font.set_file(path)
    return text


def caption(ax: "Axes", x: str = "", y: str = "", z: str = "") -> None:
    for name, label in zip("xyz", (x, y, z), strict=True):
        if label:
            write = getattr(ax, f"set_{name}label")
            literal(write(label, color=MUTED, fontsize=SMALL, linespacing=1.4))


def footnote(ax: "Axes", text: str) -> None:
    """Say above the plot what it leaves out."""
    literal(ax.set_title(text, loc="right", color=MUTED, fontsize=SMALL - 1))


def name_ticks(axis: Any, places: Sequence[float], names: Sequence[str], **style: Any) -> None:
    axis.set_ticks(places, names, **style)
    for label in axis.get_ticklabels():
        literal(label).set_color(INK)


def name_rows(ax: "Axes", names: Sequence[str]) -> None:
    """Name rows 0, 1, ... from the top down."""
    name_ticks(ax.yaxis, range(len(names)), shortened_apart(names))
    ax.tick_params(axis="y", length=0)
    ax.set_ylim(len(names) - 0.4, -0.6)


def legend(ax: "Axes", handles: Sequence[Any], names: Sequence[str]) -> None:
    """A key to the right of the plot."""
    key = ax.legend(
        handles,
        ["-"] * len(names),  # Matplotlib would hide a name that starts with an underscore.
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=SMALL,
        handlelength=1.4,
        handletextpad=0.5,
    )
    for text, name in zip(key.get_texts(), names, strict=True):
        text.set_text(shortened(name))
        literal(text).set_color(INK)


def _font_for(letters: frozenset[str]) -> str | None:
    return next((path for path in _installed_fonts() if _covers(path, letters)), None)


@cache
def _installed_fonts() -> tuple[str, ...]:
    """Font files, plain ones first. Matplotlib's own list misses any installed after it."""
    from matplotlib.font_manager import findSystemFonts

    def fanciness(path: str) -> tuple[int, int, str]:
        styles = ("bold", "italic", "oblique", "serif", "mono", "light", "thin", "black")
        return sum(style in path.lower() for style in styles), len(path), path

    # The font LastResort of macOS claims to have every letter, but draws a box for each.
    return tuple(sorted((p for p in findSystemFonts() if "LastResort" not in p), key=fanciness))


def _covers(path: str, letters: frozenset[str]) -> bool:
    from matplotlib.font_manager import get_font

    try:
        font = get_font(path)
    except (OSError, RuntimeError):
        return False
    return all(font.get_char_index(ord(letter)) for letter in letters)


def group_color(group: int) -> str:
    """The color of a group, counted from 0, as "#rrggbb". Gray stands for no group, -1."""
    return UNGROUPED if group < 0 else _COLORS[group % len(_COLORS)]


def group_marker(group: int) -> str:
    return "X" if group < 0 else _MARKERS[group % len(_MARKERS)]


def ink_on(color: str) -> str:
    """White or dark text, whichever reads better on this "#rrggbb"."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(color[1:]))
    return "#ffffff" if 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.2 else "#000000"
