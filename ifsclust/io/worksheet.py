"""Writing one worksheet, row by row, so that text is never taken for a formula."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

# The characters that fit across a landscape page at the smallest scale that reads well.
_PAGE_WIDTH = 200
_A4 = 9


class Formula(NamedTuple):
    """A formula with its result, which is all that a reader without a spreadsheet sees."""

    text: str
    result: float | str


class Worksheet:
    """A sheet of a workbook. `raw` is XlsxWriter's own, to use for anything but writing cells."""

    def __init__(self, book: Any, name: str) -> None:
        self._book, self.raw = book, book.add_worksheet(name)
        self._styles: dict[tuple[tuple[str, Any], ...], Any] = {}

    def style(self, **properties: Any) -> Any:
        if (key := tuple(properties.items())) not in self._styles:
            self._styles[key] = self._book.add_format(properties)
        return self._styles[key]

    def put(self, row: int, place: int, value: Formula | float | str | None, **style: Any) -> None:
        look = self.style(**style)
        if isinstance(value, Formula):
            self.raw.write_formula(row, place, value.text, look, value.result)
        elif isinstance(value, str):
            self.text(row, place, value, look)
        elif value is None or math.isnan(value):
            self.raw.write_blank(row, place, None, look)
        else:
            self.raw.write_number(row, place, value, look)

    def text(self, row: int, place: int, text: str, style: Any = None) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy this into the file as XML.
            parts = text[0], text[1], text[2:]
            self.raw.write_rich_string(row, place, *parts, *filter(None, [style]))
        elif text:
            self.raw.write_string(row, place, text, style)
        else:
            self.raw.write_blank(row, place, None, style)

    def set_table(self, header: int, rows: int, widths: Sequence[float], names: int = 0) -> None:
        """Filter a table, and keep its header and first `names` columns in view and in print."""
        raw = self.raw
        raw.freeze_panes(header + 1, names)
        raw.autofilter(header, 0, header + rows, len(widths) - 1)
        raw.repeat_rows(header)
        if names:
            raw.repeat_columns(0, names - 1)
        self.set_print(sum(widths))

    def print_leading(self, rows: int, widths: Sequence[float]) -> None:
        """Print only the columns that fit across one page."""
        fitting = sum(total <= _PAGE_WIDTH for total in accumulate(widths))
        self.raw.print_area(0, 0, rows - 1, fitting - 1)
        self.set_print(_PAGE_WIDTH)

    def set_print(self, width: float) -> None:
        """Print in landscape, on as few pages across as `width` characters need."""
        self.raw.set_landscape()
        self.raw.set_paper(_A4)
        self.raw.set_margins(0.5, 0.5, 0.5, 0.7)
        self.raw.set_footer("&L&A&RPage &P of &N")
        self.raw.fit_to_pages(math.ceil(width / _PAGE_WIDTH), 0)
