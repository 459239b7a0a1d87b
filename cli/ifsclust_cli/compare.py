"""`ifsclust compare`: would another method agree?"""

from typing import Any

import click

from ifsclust.clustering.methods import METHODS
from ifsclust.decision import comparison
from ifsclust_cli.meaning import entropy_option, scale_option, weights_option
from ifsclust_cli.method_options import method_options
from ifsclust_cli.options import TableSource, table_input
from ifsclust_cli.printing import json_option, show, show_json
from ifsclust_cli.progress import progress_bar


@click.command()
@click.option(
    "--c", "c", default="auto", metavar="N|A..B|auto", help="How many groups. Default: auto."
)
@click.option(
    "--methods",
    "--method",
    metavar="NAMES",
    multiple=True,
    help=f"Which to compare, with commas between. Default: all of {', '.join(METHODS)}.",
)
@table_input
@weights_option
@entropy_option
@scale_option
@method_options
@json_option
def compare(
    source: TableSource,
    c: str,
    methods: tuple[str, ...],
    options: dict[str, Any],
    as_json: bool,
    **meaning: Any,
) -> None:
    """Run several methods on a table, side by side.

    Shows each method's group sizes, iterations and validity indices, and how far the methods
    agree. An option such as --m goes to the methods that act on it.

    \b
    Examples:
      ifsclust compare examples/cars.csv --c 3
      ifsclust compare examples/cars10.csv --c 3 --methods ifs-fcm,kmeans,hierarchical
      ifsclust compare iris.csv --c 3 --truth species --json
    """
    table = source.read()
    with progress_bar() as progress:
        result = comparison.compare(
            table, c, methods or None, progress=progress, **meaning, **options
        )
    if as_json:
        show_json(result.to_dict())
    else:
        from ifsclust.report.text.comparison import comparison_text

        show(comparison_text(result))
