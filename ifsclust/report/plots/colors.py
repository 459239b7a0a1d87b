"""One color and one marker for each group, the same in every plot and on the page."""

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


def group_color(group: int) -> str:
    """The color of a group, counted from 0, as "#rrggbb". Gray stands for no group, -1."""
    return UNGROUPED if group < 0 else _COLORS[group % len(_COLORS)]


def group_marker(group: int) -> str:
    return "X" if group < 0 else _MARKERS[group % len(_MARKERS)]


def ink_on(color: str) -> str:
    """White or dark text, whichever reads better on this "#rrggbb"."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(color[1:]))
    return "#ffffff" if 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.2 else "#000000"
