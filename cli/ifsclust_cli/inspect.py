"""`ifsclust inspect`"""

import click

from ifsclust import open_book, view_blocks
from ifsclust.report.text.inspection import inspection, inspection_text
from ifsclust_cli.config import configurable
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, table_input
from ifsclust_cli.output import json_option, show, show_json

# So many rows and columns of values show what a sheet is like.
_SHOWN = 8, 8


@click.command(cls=Command)
@configurable
@table_input
@json_option
def inspect(source: TableSource, as_json: bool) -> None:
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
    if as_json:
        show_json(inspection(table, blocks))
    else:
        show(inspection_text(table, blocks))
