"""Layouts of the user's own, which reshape a sheet before the guesser sees it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import attrs
import numpy as np

from ifsclust.errors import InputError
from ifsclust.reading.apply.arrange import arrange
from ifsclust.reading.apply.locate import ROWS, Area
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.grid import Grid
from ifsclust.reading.guess.cells import Cells
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.header import find_header
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Block
from ifsclust.reading.sheet import Sheet, traced


class Layout(NamedTuple):
    detect: Callable[[Sheet], bool]
    reshape: Callable[[Sheet], Sheet]


LAYOUTS: dict[str, Layout] = {}


def register_layout(
    name: str, detect: Callable[[Sheet], bool], reshape: Callable[[Sheet], Sheet]
) -> None:
    """Teach the reader another layout of table, in files and frames alike.

    Args:
        name: A name that no other layout has.
        detect: Says whether a sheet has this layout. It sees every table, so keep it quick.
        reshape: Returns the sheet with a row for each item, or for each expert and item. Move
            cells with `Sheet.reshaped`, and tell the user with `Sheet.noted`.
    """
    if name in LAYOUTS:
        raise InputError(f"There is already a layout named {name!r}. Choose another name.")
    LAYOUTS[name] = Layout(detect, reshape)


def with_layouts(book: Book, options: ReadOptions) -> Book:
    """The book with each sheet reshaped by the layouts that detect it, in their order."""
    if not LAYOUTS:
        return book
    loaders = {title: partial(_reshaped, book, title, options) for title in book.titles}
    return book.with_sheets(loaders, book.shown)


def plain_sheet(book: Book, title: str, options: ReadOptions) -> Sheet:
    """The rows of a sheet below its header, with no other guess."""
    if not len((grid := book.grid(title)).rows):
        raise InputError(f"{grid.source} is empty.")
    draft = Draft(Cells.of(grid, options), options)
    find_header(draft)
    top = int(draft.cells.numbers[ROWS][max(draft.top, 0)])
    rows = {} if draft.top == NONE else {f"row {top}": "criteria"}
    return arrange(book, [Block(sheet=title, area=str(Area(top, 1)), rows=rows)])


def _reshaped(book: Book, title: str, options: ReadOptions) -> Grid:
    """One sheet after the registered layouts. Messages still point at its original cells."""
    grid = book.grid(title)
    try:
        sheet = plain = plain_sheet(book, title, options)
    except InputError:
        return grid
    for layout in LAYOUTS.values():
        sheet = layout.reshape(sheet) if layout.detect(sheet) else sheet
    if sheet is plain:
        return grid
    names, (height, width) = sheet.cells.columns, sheet.cells.shape
    moved = Grid(sheet.cells, np.arange(1, height + 1), np.arange(1, width + 1), grid.source, title)
    moved = attrs.evolve(moved, separator=grid.separator, headers=tuple(names), notes=sheet.notes)
    return traced(moved, lambda row, column: sheet.place(row - 1, names[column - 1]))
