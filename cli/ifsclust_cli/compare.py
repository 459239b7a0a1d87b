"""`ifsclust compare`: would another method agree?"""

from typing import Any

import click

from ifsclust.clustering.methods import METHODS
from ifsclust.clustering.methods.registry import method_options
from ifsclust.decision import comparison
from ifsclust.decision.pipeline import ClusterOptions
from ifsclust.options import options_of
from ifsclust_cli.options import TableSource, add_options, count_option, table_input
from ifsclust_cli.output import json_option, progress_bar, show, show_json

_FOR_ALL_METHODS = {
    k: v for k, v in options_of(ClusterOptions).items() if k not in ("method", "stability")
}


@click.command()
@count_option
@click.option(
    "--methods",
    "--method",
    metavar="NAMES",
    multiple=True,
    help=f"Which to compare, with commas between. Default: all of {', '.join(METHODS)}.",
)
@table_input
@add_options(method_options() | _FOR_ALL_METHODS, "options")
@json_option
def compare(
    source: TableSource, c: str, methods: tuple[str, ...], options: dict[str, Any], as_json: bool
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
        result = comparison.compare(table, c, methods or None, progress=progress, **options)
    if as_json:
        show_json(result.to_dict())
    else:
        from ifsclust.report.text.comparison import comparison_text

        show(comparison_text(result))
