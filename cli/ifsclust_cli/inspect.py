"""`ifsclust inspect`"""

import click

from ifsclust.report.text.inspection import inspection, inspection_text
from ifsclust_cli.config import configurable
from ifsclust_cli.options import TableSource, table_input
from ifsclust_cli.output import json_option, show, show_json


@click.command()
@configurable
@table_input
@json_option
def inspect(source: TableSource, as_json: bool) -> None:
    """Show how each column was read, and why any is left out.

    FILE is CSV, a workbook, Parquet, or - for standard input. COL is a column's name or its
    position from 1, and COLS is a comma-separated list.

    \b
    Examples:
      ifsclust inspect examples/cars.csv
      ifsclust inspect examples/grades.csv --terms examples/terms.csv --json
    """
    table = source.read()
    if as_json:
        show_json(inspection(table))
    else:
        show(inspection_text(table))
