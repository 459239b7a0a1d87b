"""Building blocks for terminal output, in which users' text is never markup or control codes."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

import attrs
from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.text import Text

# Control codes, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
WIDTH = 100
AS_TYPED: dict[str, Any] = {"markup": False, "emoji": False, "highlight": False}


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot move the cursor or change colors."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def plain(text: str, style: str = "") -> Text:
    """One paragraph, shown as it is."""
    return Text(printable(text), style=style)


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> RenderableType:
    """A light table. `align` holds "l" or "r" for each column; the rest align left."""
    columns = [list(map(printable, cells)) for cells in zip_longest(headers, *rows, fillvalue="")]
    return _Columns(columns, align.ljust(len(headers), "l"))


@attrs.frozen
class _Columns:
    _columns: list[list[str]]
    _align: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Pad the cells here, and use Rich's Table, which is 50 times slower, only to wrap."""
        padded = list(map(_padded, self._columns, self._align))
        header, *lines = map("  ".join, zip(*padded, strict=True))
        if (width := cell_len(header)) > options.max_width:
            yield self._wrapped()
            return
        yield Segment(header + "\n", Style(bold=True))
        rule = "-" if options.ascii_only else box.SIMPLE_HEAD.head_row_horizontal
        yield Segment("\n".join([rule * width, *lines, ""]))

    def _wrapped(self) -> Table:
        result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for cells, side in zip(self._columns, self._align, strict=True):
            result.add_column(
                Text(cells[0]), justify="right" if side == "r" else "left", overflow="fold"
            )
        for row in list(zip(*self._columns, strict=True))[1:]:
            result.add_row(*map(Text, row))
        return result


def _padded(cells: list[str], side: str) -> list[str]:
    lengths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
    widest = max(lengths)
    gaps = [" " * (widest - length) for length in lengths]
    return [
        gap + cell if side == "r" else cell + gap for gap, cell in zip(gaps, cells, strict=True)
    ]


def to_text(content: RenderableType, width: int = WIDTH, encoding: str = "utf-8") -> str:
    """Lay content out as plain text. Rules become hyphens if `encoding` lacks their sign."""
    page = io.StringIO()
    Console(file=page, width=width, color_system=None, **AS_TYPED).print(content, crop=False)
    text = "\n".join(line.rstrip() for line in page.getvalue().splitlines())
    rule = box.SIMPLE_HEAD.head_row_horizontal
    return text if rule.encode(encoding, "ignore") else text.replace(rule, "-")


def under(label: str, lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Rows for `labelled`, with the label beside the first line only."""
    return ((label if not number else "", line) for number, line in enumerate(lines))


def labelled(lines: Sequence[tuple[str, str]], width: int = 12) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text in lines:
        grid.add_row(plain(label.ljust(width), "dim" if label[:1] == " " else "bold"), plain(text))
    return grid
