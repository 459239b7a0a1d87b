"""Excel's older .xls files. xlrd parses them, with their number formats and hidden lines."""

import io
import re
import struct
from typing import Any

from ifsclust.reading.formats.number_formats import is_percent_or_money, style_forms
from ifsclust.reading.formats.worksheet import Worksheet

_LARGE_BYTES = 250_000


def is_large_and_plain(raw: bytes) -> bool:
    """Whether calamine should read this file, which it does twenty times as fast as xlrd.

    Only the note on hidden lines is lost then. A stored cell takes at least six bytes, so a used
    range with more cells than the file has bytes is mostly empty.
    """
    if len(raw) < _LARGE_BYTES:
        return False
    # Each sheet's Dimensions record gives the ends of its used rows and of its used columns.
    ranges = re.findall(rb"(?s)\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", raw)
    ends = struct.iter_unpack("<IIHH", b"".join(ranges))
    cells = sum((bottom - top) * (right - left) for top, bottom, left, right in ends)
    return 0 < cells < len(raw) and not any(map(is_percent_or_money, _forms(_opened(raw))))


def _opened(raw: bytes) -> Any:
    import xlrd

    # Ragged rows are not padded to the longest, so a far cell costs one row.
    options = {"formatting_info": True, "ragged_rows": True, "on_demand": True}
    return xlrd.open_workbook(file_contents=raw, logfile=io.StringIO(), **options)


def _forms(book: Any) -> list[str]:
    """The form of each cell style."""
    codes = {key: code.format_str for key, code in book.format_map.items() if code.format_str}
    styles = [0 if style.is_style else style.format_key for style in book.xf_list]
    return style_forms(styles, codes, bool(book.datemode))


class Xls:
    """An open file. `shown` tells for each sheet's title whether the sheet is visible."""

    def __init__(self, raw: bytes) -> None:
        self._book = _opened(raw)
        self.shown = {sheet.name: not sheet.visibility for sheet in self._book.sheets()}
        self._forms = _forms(self._book)

    def sheet(self, title: str) -> Worksheet:
        import xlrd

        stored, sheet = self._book.sheet_by_name(title), Worksheet()
        for i in range(stored.nrows):
            cells = zip(stored.row_types(i), stored.row_values(i), strict=True)
            for j, (kind, value) in enumerate(cells):
                if kind == xlrd.XL_CELL_TEXT:
                    sheet.add(i + 1, j + 1, value)
                elif kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                    sheet.add(i + 1, j + 1, repr(value), self._forms[stored.cell_xf_index(i, j)])
                elif kind == xlrd.XL_CELL_BOOLEAN:
                    sheet.add(i + 1, j + 1, "true" if value else "false")
                elif kind == xlrd.XL_CELL_ERROR:
                    sheet.add_error(xlrd.error_text_from_code.get(value, ""))
        sheet.merges = [
            (i + 1, j + 1, bottom, right) for i, bottom, j, right in stored.merged_cells
        ]
        sheet.hidden_rows, sheet.hidden_columns = (
            [range(at + 1, at + 2) for at, line in lines.items() if line.hidden]
            for lines in (stored.rowinfo_map, stored.colinfo_map)
        )
        return sheet
