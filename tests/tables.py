"""Tables from text and from lists of cells, without files."""

import io

import numpy as np
import pytest
import xlsxwriter

import ifsclust as ic


def read(text, **options):
    """Read bytes, or text in which " / " stands for a line end."""
    raw = text if isinstance(text, bytes) else text.replace(" / ", "\n").encode()
    return ic.read_table(io.BytesIO(raw), **options)


def answered(text, *answers, **options):
    """Read a table, and at each doubt take the first choice whose label holds the next answer."""
    for answer in answers:
        with pytest.raises(ic.InputError) as stop:
            read(text, **options)
        choice = next(each for each in stop.value.doubts[0].choices if answer in each.label)
        for name, value in choice.keywords.items():
            options[name] = (
                [*np.ravel(options[name]), *np.ravel(value)] if name in options else value
            )
    return read(text, **options)


def workbook(sheets, hidden=()):
    """The bytes of a workbook, from each sheet's rows. A tuple is a formula and its value."""
    raw = io.BytesIO()
    options = {"default_date_format": "yyyy-mm-dd", "strings_to_formulas": False, "in_memory": True}
    with xlsxwriter.Workbook(raw, options) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for index, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        sheet.write_formula(index, column, cell[0], None, cell[1])
                    else:
                        sheet.write(index, column, cell)
            sheet.hide() if title in hidden else sheet.activate()
    return raw.getvalue()


def cells(table):
    """Each criterion's cells as lists, with None for a blank."""
    return {
        criterion.name: [_plain(cell) for cell in column.round(9).tolist()]
        for criterion, column in zip(table.criteria, table.columns, strict=True)
    }


def _plain(cell):
    if isinstance(cell, list):
        return None if cell[0] != cell[0] else tuple(cell)
    return None if cell != cell else cell
