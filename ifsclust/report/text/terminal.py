"""Building blocks for terminal output, in which users' text is never markup or control codes."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

# Control codes, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot move the cursor or change colors."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def plain(text: str, style: str = "") -> Text:
    """One paragraph, shown as it is."""
    return Text(printable(text), style=style)


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> Table:
    """A light table. `align` holds "l" or "r" for each column; the rest align left."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for header, side in zip(headers, align.ljust(len(headers), "l"), strict=True):
        result.add_column(
            plain(header), justify="right" if side == "r" else "left", overflow="fold"
        )
    for row in rows:
        result.add_row(*map(plain, row))
    return result


def to_text(content: RenderableType, width: int = 100, encoding: str = "utf-8") -> str:
    """Lay content out as plain text with no trailing spaces, and rules that `encoding` has."""
    page = io.StringIO()
    Console(file=page, width=width, color_system=None).print(content)
    text = "\n".join(line.rstrip() for line in page.getvalue().splitlines())
    rule = box.SIMPLE_HEAD.head_row_horizontal
    return text if rule.encode(encoding, "ignore") else text.replace(rule, "-")


def under(label: str, lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    return ((label if not number else "", line) for number, line in enumerate(lines))


def labelled(lines: Sequence[tuple[str, str]], width: int = 12) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text in lines:
        grid.add_row(plain(label.ljust(width), "dim" if label[:1] == " " else "bold"), plain(text))
    return grid
