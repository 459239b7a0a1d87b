"""A file or a frame to the fields of a decision table.

    file -> grid -> split_header -+
                                  +-> ROW_RULES, with LAYOUTS -> build_fields, with ROLE_RULES
    frame or Parquet -------------+

A row rule takes a `Sheet` and returns one: the same, if the rule does not apply.
"""

from collections.abc import Sequence
from typing import Any

import attrs

from ifsclust.errors import InputError
from ifsclust.reading import header_rules, row_rules
from ifsclust.reading.formats import frame_book, open_book
from ifsclust.reading.formats.source import Source
from ifsclust.reading.header_rules import split_header
from ifsclust.reading.layouts import apply_layouts
from ifsclust.reading.maxima import take_maxima
from ifsclust.reading.non_items import set_aside_totals_and_weights
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import Sheet, sheet_of
from ifsclust.reading.text_rule import RowRule
from ifsclust.reading.worksheets import Workbook, read_workbook

TEXT_RULES: list[RowRule] = [
    row_rules.drop_working_tables,
    row_rules.drop_repeated_headers,
    header_rules.take_corner_row,
    header_rules.take_directions,
    header_rules.take_weights_above,
    header_rules.note_titles,
    header_rules.drop_units,
    row_rules.drop_ruled_lines,
    row_rules.drop_side_table,
    row_rules.drop_footnotes,
    header_rules.add_missing_corner,
    row_rules.take_section_titles,
    row_rules.refuse_second_header,
    row_rules.check_widths,
    row_rules.drop_side_remarks,
    header_rules.name_columns,
]
ROW_RULES: list[RowRule] = [*TEXT_RULES, apply_layouts, set_aside_totals_and_weights, take_maxima]


def read_file(source: Source, options: ReadOptions, rules: Sequence[RowRule] = ROW_RULES) -> Sheet:
    """The table in a file, whose format is told by its content."""
    header, vocabulary = options.header, options.vocabulary()
    if header is not None and not (isinstance(header, int) and header >= 0):
        raise InputError(f"header must be a row number, or 0 for none; got {header!r}.")

    def find_table(grid: Sheet, row: int | None = header) -> Sheet:
        return _apply(rules, split_header(attrs.evolve(grid, options=options), vocabulary, row))

    book = open_book(source, options.encoding)
    name = book.name
    if book.titles != [""]:
        sheet = read_workbook(Workbook(book, options.area), options, find_table)
    elif options.sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    elif (grid := book.grid("")).headers is None:
        sheet = find_table(sheet_of(grid, options.area))
    elif options.area is not None:
        raise InputError(f"{name} has no lettered columns. Leave out --area.")
    else:
        sheet = _apply(rules, attrs.evolve(sheet_of(grid), vocabulary=vocabulary, options=options))
    return attrs.evolve(sheet, fingerprint=book.fingerprint)


def read_frame(frame: Any, options: ReadOptions) -> Sheet:
    """The table in a frame. With known criteria it may be part of one, and keeps every row."""
    sheet = attrs.evolve(
        sheet_of(frame_book(frame).grid("")), vocabulary=options.vocabulary(), options=options
    )
    return _apply(ROW_RULES if options.like is None else (), sheet)


def _apply(rules: Sequence[RowRule], sheet: Sheet) -> Sheet:
    for rule in rules:
        sheet = rule(sheet)
    return sheet
