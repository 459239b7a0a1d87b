"""`ifsclust cluster`: which items belong together."""

from typing import Any

import click

import ifsclust as ic
from ifsclust.clustering.methods import METHODS
from ifsclust_cli.meaning import entropy_option, scale_option, weights_option
from ifsclust_cli.method_options import method_options
from ifsclust_cli.printing import json_option, show, show_json
from ifsclust_cli.progress import progress_bar
from ifsclust_cli.reading import table_input


@click.command()
@click.option("--c", "c", default="auto", metavar="N|A..B|auto", help="How many groups.")
@click.option("--method", type=click.Choice(list(METHODS)), default="ifs-fcm")
@table_input
@weights_option
@entropy_option
@scale_option
@method_options
@click.option("--stability", is_flag=True, help="Resample.")
@json_option
@click.option("--explain", is_flag=True, help="Print every intermediate table.")
def cluster(
    source: Any, c: str, options: dict[str, Any], as_json: bool, explain: bool, **recipe: Any
) -> None:
    """Group the items of a table."""
    from ifsclust.report.grouping import grouping_text, steps_text

    table = source.read()
    with progress_bar() as progress:
        grouping = ic.cluster(table, c, progress=progress, **recipe, **options)
    if as_json:
        show_json(grouping.to_dict())
    else:
        if explain:
            show(steps_text(grouping))
        show(grouping_text(grouping))
