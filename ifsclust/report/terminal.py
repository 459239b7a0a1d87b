"""Findings laid out as text for a terminal. Users' text never becomes control codes."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

import attrs

from ifsclust.algebra.display import text_width
from ifsclust.report.finding import Finding, Table
from ifsclust.report.names import printable

_GAP = "  "
_LABEL_WIDTH = 12
_MOST_LINES = 50
# However narrow the window is, text is not wrapped to fewer characters than this.
_NARROWEST = 8


@attrs.frozen
class Terminal:
    """Where text will be shown: its width, whether it has bold type, and the sign for a rule."""

    width: int = 100
    has_bold: bool = False
    rule: str = "─"

    def text(self, findings: Iterable[Finding]) -> str:
        """The findings in their order, with an empty line before each heading or new block."""
        lines: list[str] = []
        after_heading = False
        for kind, block in groupby((each for each in findings if not each.is_empty), _block_of):
            found = list(block)
            if lines and (kind == "heading" or not after_heading):
                lines.append("")
            after_heading = kind == "heading"
            if after_heading:
                titles = ("\n".join(_wrapped(printable(x.label), self.width)) for x in found)
                lines.append("\n\n".join(map(self._bold, titles)))
            else:
                lines += self._labelled(found, 0 if kind == "result" else _LABEL_WIDTH)
        return "\n".join(line.rstrip() for line in lines)

    def _labelled(self, found: list[Finding], least: int) -> Iterator[str]:
        """The findings side by side with their labels, which take at least `least` characters."""
        labels = [printable(each.label) for each in found]
        indent = max(least, *map(text_width, labels)) + len(_GAP) if any(labels) else 0
        width = self.width - indent
        for label, each in zip(labels, found, strict=True):
            lines = [] if each.table is None else list(self._table(each.table, width))
            lines += (
                x for line in each.first(_MOST_LINES) for x in _wrapped(printable(line), width)
            )
            yield self._bold(label) + " " * (indent - text_width(label)) + lines[0]
            yield from (" " * indent + line for line in lines[1:])

    def _table(self, table: Table, width: int) -> Iterator[str]:
        columns = [list(map(printable, cells)) for cells in table.columns]
        sides = table.align.ljust(len(columns), table.align[-1])
        widths = [max(map(text_width, cells)) for cells in columns]
        for number, places in enumerate(_parts(widths, table.keys, width)):
            limits = _fitted([widths[j] for j in places], width)
            rows = zip(*(columns[j] for j in places), strict=True)
            header, *body = (_row(row, limits, [sides[j] for j in places]) for row in rows)
            if number:
                yield ""
            yield from map(self._bold, header)
            yield self.rule * _span(limits)
            yield from (line for row in body for line in row)

    def _bold(self, text: str) -> str:
        return f"\x1b[1m{text}\x1b[0m" if self.has_bold and text else text


def _block_of(finding: Finding) -> object:
    """Neighbors that return the same value form one block. An unlabelled finding stands alone."""
    if not finding.label:
        return id(finding)
    return finding.section if finding.section in ("heading", "result") else "remarks"


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _parts(widths: list[int], keys: int, width: int) -> list[list[int]]:
    """Split a table's columns into tables that fit. Each begins with the `keys` first columns."""
    parts = [list(range(keys))]
    for place in range(keys, len(widths)):
        # A very long name is wrapped later, so it need not push every other column away.
        span = _span([min(widths[j], width // 2) for j in (*parts[-1], place)])
        if keys and span > width and len(parts[-1]) > keys:
            parts.append(list(range(keys)))
        parts[-1].append(place)
    return parts


def _fitted(widths: list[int], width: int) -> list[int]:
    """The columns' widths, with the widest narrowed until the table fits."""
    limit = width
    while limit > _NARROWEST and _span([min(each, limit) for each in widths]) > width:
        limit -= 1
    return [min(each, limit) for each in widths]


def _row(cells: Sequence[str], widths: list[int], sides: list[str]) -> list[str]:
    lines = zip_longest(*map(_wrapped, cells, widths), fillvalue="")
    return [_GAP.join(map(_padded, line, widths, sides)) for line in lines]


def _padded(text: str, width: int, side: str) -> str:
    gap = " " * (width - text_width(text))
    return gap + text if side == "r" else text + gap


def _wrapped(text: str, width: int) -> list[str]:
    if text_width(text) <= width:
        return [text]
    # textwrap counts characters, so each double-width letter is given a null character as its
    # second half. A break between the halves would add one cell, for which room is left.
    spaced = "".join(letter.ljust(text_width(letter), "\0") for letter in text)
    room = max(width, _NARROWEST) - (spaced != text)
    lines = textwrap.wrap(spaced, room, break_on_hyphens=False)
    return [line.replace("\0", "") for line in lines] or [""]
