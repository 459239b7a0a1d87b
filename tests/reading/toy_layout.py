"""A layout from outside the package: items across the top, after a corner that says so."""

import numpy as np


def detect(sheet):
    return sheet.cells.columns[0] == "turn me"


def reshape(sheet):
    cells = sheet.cells[:, 1:].transpose(
        include_header=True, header_name="name", column_names=sheet.cells["turn me"].to_list()
    )
    rows, columns = np.arange(-1, sheet.cells.height), np.arange(1, sheet.cells.width)[:, None]
    return sheet.reshaped(cells, rows, columns).noted("Turned the table.")
