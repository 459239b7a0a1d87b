"""Workbooks of any format through calamine, a fast library that gives only the cells' values.

It tells nothing of formulas, number formats or hidden lines, and it keeps every empty cell up to
the farthest filled one. So each format's module first checks that neither matters for its file.
"""

import io
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
import polars as pl
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from ifsclust.reading.formats.number_formats import DATE, DURATION, EPOCHS, PLAIN
from ifsclust.reading.formats.worksheet import Worksheet, check_memory

_DAY = timedelta(days=1)
# Excel counts a 29 February 1900, which never was. So an earlier date is one day off the epoch.
_AFTER_FALSE_LEAP_DAY = datetime(1900, 3, 1)
_NUMBER, _TEXT, _EMPTY = np.array([float, int]), np.array([str]), np.array([type(None)])
_type_of = np.frompyfunc(type, 1, 1)


class Calamine:
    """An open file. `shown` tells for each sheet's title whether the sheet is visible."""

    def __init__(self, raw: bytes, with_merges: bool = False) -> None:
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        self._with_merges = with_merges
        self.shown = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
        }

    def sheet(self, title: str) -> Worksheet:
        stored = self._book.get_sheet_by_name(title, load_merged_cells=self._with_merges)
        sheet = Worksheet()
        if stored.start is None:
            return sheet
        check_memory(stored.height * stored.width, f"the sheet {title!r}")
        values = np.array(stored.to_python(preserve_errors=True, empty_as_none=True), dtype=object)
        top, left = stored.start[0] + 1, stored.start[1] + 1
        types = _type_of(values)
        # Numbers and text are nearly all of a large sheet, so they are added in bulk.
        numbers, texts = np.isin(types, _NUMBER), np.isin(types, _TEXT)
        digits = pl.Series(values[numbers].astype(float)).cast(pl.String).str.strip_suffix(".0")
        words = pl.Series(values[texts].tolist(), dtype=pl.String)
        for chosen, text, form in (numbers, digits, PLAIN), (texts, words, None):
            rows, columns = np.nonzero(chosen)
            sheet.add_many(rows + top, columns + left, text, form)
        for i, j in np.argwhere(~(numbers | texts | np.isin(types, _EMPTY))).tolist():
            if isinstance(value := values[i, j], CellError):
                sheet.add_error(value.value)
            else:
                sheet.add(top + i, left + j, *_text_and_form(value))
        if self._with_merges:
            sheet.merges = [
                (top + 1, left + 1, bottom + 1, right + 1)
                for (top, left), (bottom, right) in stored.merged_cell_ranges
            ]
        return sheet


def _text_and_form(value: Any) -> tuple[str, str | None]:
    """A truth value as text, or a date or time as the number of days that a spreadsheet stores."""
    if isinstance(value, bool):
        return str(value).lower(), None
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta):
        return repr(value / _DAY), DURATION
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    days = (moment - EPOCHS[DATE]) / _DAY
    return repr(days - 1 if days > 1 and moment < _AFTER_FALSE_LEAP_DAY else days), DATE
