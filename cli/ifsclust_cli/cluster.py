"""`ifsclust cluster`: which items belong together."""

from typing import Any

import attrs
import click

import ifsclust as ic
from ifsclust.reading.source import local_path
from ifsclust_cli.meaning import entropy_option, scale_option, weights_option
from ifsclust_cli.method_options import method_options
from ifsclust_cli.options import TableSource, table_input
from ifsclust_cli.outputs import Outputs, output_options
from ifsclust_cli.printing import json_option, show, show_json, show_notes
from ifsclust_cli.progress import progress_bar


@click.command()
@click.option("--c", default="auto", metavar="N|A..B|auto", help="How many groups. Default: auto.")
@click.option(
    "--method",
    type=click.Choice(list(ic.METHODS)),
    default="ifs-fcm",
    metavar="NAME",
    help=f"{', '.join(ic.METHODS)}. Default: ifs-fcm.",
)
@output_options
@json_option
@click.option("--explain", is_flag=True, help="Print every intermediate table.")
@click.option("--stability", is_flag=True, help="Count how often the result survives resampling.")
@click.option(
    "--dask",
    metavar="local|ADDRESS",
    help="Run on a Dask cluster; FILE is then a quoted pattern or a folder of Parquet parts.",
)
@table_input
@weights_option
@entropy_option
@scale_option
@method_options
def cluster(
    source: TableSource,
    outputs: Outputs,
    c: str,
    method: str,
    options: dict[str, Any],
    as_json: bool,
    explain: bool,
    stability: bool,
    dask: str | None,
    **recipe: Any,
) -> None:
    """Group the items, and say why and how surely.

    FILE has a row for each item and a column for each criterion: numbers, rating words, yes or no,
    or IF numbers such as (0.6,0.3). It may be CSV, a workbook or Parquet, or - for standard input.

    \b
    Examples:
      ifsclust cluster examples/cars.csv --c 3
      ifsclust cluster examples/suppliers.csv --stability --report suppliers.html
      ifsclust cluster laptops.xlsx --c 2..8 --cost price,weight --out groups.xlsx
      ifsclust cluster 'parts/*.parquet' --c 8 --dask local --out groups/
    """
    from ifsclust.report.text.grouping import grouping_text, steps_text

    if explain and as_json:
        raise ic.InputError("--explain prints text, so it cannot go with --json.")
    options |= recipe
    if dask is None:
        grouping = _in_memory(source, outputs, c, method, options | {"stability": stability})
    else:
        asked = {"--explain": explain, "--stability": stability}
        asked |= {"--report": outputs.report is not None, "--plot": outputs.plot is not None}
        if flag := next((flag for flag, given in asked.items() if given), None):
            raise ic.InputError(f"{flag} needs all rows in memory, so it cannot go with --dask.")
        grouping = _on_dask(source, outputs, c, method, options | {"dask": dask})
    if as_json:
        show_json(grouping.to_dict())
    else:
        if explain:
            show(steps_text(grouping))
        show(grouping_text(grouping, saved=outputs.out is not None))


def _in_memory(
    source: TableSource, outputs: Outputs, c: str, method: str, options: dict[str, Any]
) -> ic.Grouping:
    if "*" in source.path and not local_path(source.path).exists():
        raise ic.InputError(f"{source.path} is a pattern. For Parquet parts, add --dask local.")
    outputs.check_paths(source.inputs, method)
    table = source.read()
    outputs.check_table(table, method, c)
    with progress_bar() as progress:
        grouping = ic.cluster(table, c, method=method, progress=progress, **options)
    outputs.write(grouping)
    return grouping


def _on_dask(
    source: TableSource, outputs: Outputs, c: str, method: str, options: dict[str, Any]
) -> ic.Grouping:
    folder, files = outputs.out, attrs.evolve(outputs, out=None)
    files.check_paths(source.inputs, method)
    with progress_bar() as progress:
        options = {**source.options, **options, "progress": progress}
        grouping = ic.cluster_parts(source.path, c, out=folder, method=method, **options)
    show_notes(grouping.table.notes)
    if folder is not None:
        show_notes([f"Wrote {folder}."])
    files.write(grouping)
    return grouping
