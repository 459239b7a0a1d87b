"""Excel's older .xls files, which xlrd parses."""

import io

from ifsclust.reading.formats.number_formats import style_forms
from ifsclust.reading.formats.worksheet import Worksheet


class Xls:
    """An open file. `shown` tells for each sheet's title whether the sheet is visible."""

    def __init__(self, raw: bytes) -> None:
        import xlrd

        # Ragged rows are not padded to the longest, so a far cell costs one row.
        self._book = book = xlrd.open_workbook(
            file_contents=raw, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
        )
        self.shown = {sheet.name: not sheet.visibility for sheet in book.sheets()}
        codes = {key: code.format_str for key, code in book.format_map.items() if code.format_str}
        styles = [style.format_key if not style.is_style else 0 for style in book.xf_list]
        self._forms = style_forms(styles, codes, bool(book.datemode))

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
