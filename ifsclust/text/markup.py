"""A frame as a Markdown or LaTeX table, in which users' text stays text."""

import math
import re
from collections.abc import Callable
from typing import Any

import polars as pl

_LATEX = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    # After the \\ that ends a row, these would be read as its arguments.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
)


def markdown(frame: pl.DataFrame, digits: int = 4, caption: str = "") -> str:
    """A pipe table, as GitHub and Pandoc read it."""

    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", text)

    header, *body = _cells(frame, digits, escaped, "({}, {})")
    rule = ["--:" if dtype.is_numeric() else "---" for dtype in frame.dtypes]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *body)]
    title = [f"**{escaped(_one_line(caption))}**", ""] if caption else []
    return "\n".join([*title, *lines, ""])


def latex(frame: pl.DataFrame, digits: int = 4, caption: str = "") -> str:
    """A `tabular` that needs no package; with a caption, inside a `table`."""
    rows = _cells(frame, digits, lambda text: text.translate(_LATEX), r"$\langle {}, {} \rangle$")
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    sides = "".join("r" if dtype.is_numeric() else "l" for dtype in frame.dtypes)
    lines = [
        rf"\begin{{tabular}}{{{sides}}}",
        r"\hline",
        header,
        r"\hline",
        *body,
        r"\hline",
        r"\end{tabular}",
    ]
    if caption:
        title = rf"\caption{{{_one_line(caption).translate(_LATEX)}}}"
        lines = [r"\begin{table}[htbp]", r"\centering", title, *lines, r"\end{table}"]
    return "\n".join(lines) + "\n"


MARKUPS = {"markdown": markdown, "latex": latex}


def _cells(
    frame: pl.DataFrame, digits: int, escaped: Callable[[str], str], pair: str
) -> list[list[str]]:
    """The header and the rows as text. `pair` is the template for an IF cell's mu and nu."""

    def cell(value: Any) -> str:
        numbers = list(value.values()) if isinstance(value, dict) else []
        if len(numbers) not in (2, 4) or not all(isinstance(x, float | None) for x in numbers):
            return escaped(_one_line(text(value)))
        if not all(parts := list(map(text, numbers))):
            return ""
        if len(parts) == 4:
            parts = [f"[{parts[0]}, {parts[1]}]", f"[{parts[2]}, {parts[3]}]"]
        return pair.format(*parts)

    def text(value: Any) -> str:
        if isinstance(value, list):
            parts = list(map(text, value))
            return f"({', '.join(parts)})" if all(parts) else ""
        if not isinstance(value, float):
            return "" if value is None else str(value)
        if math.isnan(value):
            return ""
        # Tiny and huge figures keep their digits.
        plain = value == 0 or 10.0**-digits <= abs(value) < 1e15
        return f"{value + 0.0:.{digits}{'f' if plain else 'g'}}"

    return [list(map(cell, row)) for row in (frame.columns, *frame.iter_rows())]


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)
