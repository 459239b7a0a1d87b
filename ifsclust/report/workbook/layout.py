"""The look that the sheets share: paragraphs above a table of columns."""

import math
from collections.abc import Sequence
from typing import Any

import attrs

from ifsclust.algebra.display import text_width
from ifsclust.io.worksheet import Formula, Worksheet
from ifsclust.report.answer import NAME_WIDTH, SENTENCE_WIDTH, Answer
from ifsclust.report.listing import JUDGED
from ifsclust.report.names import shortened, shortened_apart
from ifsclust.report.plots.style import FAINT, INK, MUTED, group_color, ink_on
from ifsclust.values import Ints

Style = dict[str, Any]

TITLE: Style = {"bold": True, "font_size": 16, "font_color": INK}
ASIDE: Style = {"font_color": MUTED, "font_size": 10}
CENTER: Style = {"align": "center"}
VALUE: Style = {"num_format": "0.000", **CENTER}
POINTS: Style = {"num_format": "0.0", **CENTER}
_HEADER: Style = {"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"}
_RULE: Style = {"bottom": 1, "bottom_color": FAINT}
_LINE_HEIGHT = 1.36
# Paragraphs run about this many characters across, however narrow or wide the table is.
_PARAGRAPH = 115


@attrs.frozen
class Field:
    """A column of a sheet: its heading, its cells, their `style`, and extra style for `each`."""

    heading: str
    cells: Sequence[Formula | float | str | None]
    style: Style = CENTER
    each: Sequence[Style] = ()

    @property
    def width(self) -> float:
        """A width that fits the cells, and the heading on two lines beside its filter button."""
        texts = (cell for cell in self.cells if isinstance(cell, str))
        numbers = (f"{cell:,.2f}" for cell in self.cells if isinstance(cell, float))
        words = max(map(text_width, self.heading.split()), default=0)
        heading = max(words, text_width(self.heading) / 2) + 4
        return min(max([heading, *(text_width(text) + 2 for text in (*texts, *numbers))]), 42)


class Layout:
    """A sheet that is written from the top down. `row` is the next free one."""

    def __init__(self, sheet: Worksheet, widths: Sequence[float]) -> None:
        self.sheet, self.widths, self.row = sheet, widths, 0
        sheet.raw.hide_gridlines(2)
        self._across = [*widths]
        while sum(self._across) < _PARAGRAPH - 15:
            self._across.append(10)
        while sum(self._across[:-1]) > _PARAGRAPH:
            self._across.pop()
        for place, width in enumerate([*widths, *self._across[len(widths) :]]):
            sheet.raw.set_column(place, place, width)

    def paragraph(self, text: str | Formula, label: str = "", **style: Any) -> None:
        """Text across the sheet, after any label."""
        text = shortened(text, SENTENCE_WIDTH) if isinstance(text, str) else text
        first, size = int(bool(label)), style.get("font_size", 11)
        length = text_width(text if isinstance(text, str) else str(text.result)) * size / 11
        # Spreadsheets do not fit a row's height to a merged cell, so it is estimated here.
        lines = math.ceil(length / sum(self._across[first:]))
        self.sheet.raw.set_row(self.row, min(lines * size * _LINE_HEIGHT + 3, 400))
        style |= {"text_wrap": True, "valign": "top"}
        if label:
            self.sheet.put(self.row, 0, label, bold=True, valign="top")
        last = len(self._across) - 1
        self.sheet.raw.merge_range(self.row, first, self.row, last, "", self.sheet.style(**style))
        self.sheet.put(self.row, first, text, **style)
        self.row += 1

    def lines(self, label: str, lines: Sequence[str]) -> None:
        """A paragraph for each line, the first beside the label."""
        for number, line in enumerate(lines):
            self.paragraph(line, " " if number else label)

    def table(self, fields: Sequence[Field], names: int) -> None:
        """Write the fields as a table. The first `names` of them stay in view as it scrolls."""
        sheet, header, count = self.sheet, self.row, len(fields[0].cells)
        sheet.raw.set_row(header, 32)
        headings = shortened_apart([field.heading for field in fields], NAME_WIDTH)
        for place, (field, heading) in enumerate(zip(fields, headings, strict=True)):
            sheet.put(header, place, heading, **_HEADER, align=field.style.get("align", "left"))
        for at in range(count):
            for place, field in enumerate(fields):
                style = _RULE | field.style | (field.each[at] if field.each else {})
                sheet.put(header + 1 + at, place, field.cells[at], **style)
        sheet.set_table(header, count, self.widths, names)
        self.row += count + 1

    def color_scale(self, place: int, count: int) -> None:
        """Shade a column of the table just written, from its worst figure to its best."""
        colors = {"min_color": JUDGED[0], "mid_color": JUDGED[3], "max_color": JUDGED[-1]}
        cells = self.row - count, place, self.row - 1, place
        self.sheet.raw.conditional_format(*cells, {"type": "3_color_scale", **colors})


def name_fields(answer: Answer, rows: Ints) -> list[Field]:
    """The items' names. Items that are only numbered also get a column that describes them."""
    names = Field("Item", list(map(answer.name, rows)), {"bold": True})
    if not answer.is_hinted:
        return [names]
    return [names, Field("About", list(map(answer.hint, rows)), {})]


def group_field(answer: Answer, rows: Ints) -> list[Field]:
    """Each item's group in its color, if there are groups."""
    if (grouping := answer.grouping) is None:
        return []
    labels = grouping.labels[rows].tolist()
    names = [*(group.name for group in grouping.groups), "none"]
    fills = map(group_color, labels)
    colors = [{"bg_color": fill, "font_color": ink_on(fill)} for fill in fills]
    return [Field("Group", [names[k] for k in labels], CENTER | {"bold": True}, colors)]
