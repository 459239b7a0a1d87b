"""`ifsclust inspect`: how is the file read?"""

import click

from ifsclust import open_book, view_blocks
from ifsclust.report.findings.inspection import inspection, of_inspection
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, configurable, table_input
from ifsclust_cli.output import (
    Printer,
    print_options,
    show_json,
    show_text,
)

# How many rows and columns of each block are printed.
_SHOWN = 8, 8


@click.command(cls=Command)
@configurable
@table_input
@print_options(markup=False)
def inspect(source: TableSource, printer: Printer) -> None:
    """Show the sheet with the role of each row and column, and list what is in doubt.

    FILE is CSV, a workbook, Parquet, or - for standard input. COL is a column's name or its
    position from 1, and COLS is a comma-separated list.

    \b
    Examples:
      ifsclust inspect examples/cars.csv
      ifsclust inspect examples/suppliers.csv --save-config run.toml
      ifsclust inspect examples/grades.csv --terms examples/terms.csv --json
    """
    book = open_book(source.path, source.options.get("encoding"))
    # Each doubt is listed, and the table is shown as the likeliest answers make it.
    table = source.read(book, assume=True)
    blocks = view_blocks(book, table.reading, _SHOWN)
    if printer.as_json:
        show_json(inspection(table, blocks))
    else:
        show_text(of_inspection(table, blocks))
