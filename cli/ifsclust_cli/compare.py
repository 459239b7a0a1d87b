"""`ifsclust compare`: would another method agree?"""

from typing import Any

import click

from ifsclust import Comparison, InputError, RankingComparison, compare_rankings
from ifsclust.clustering.methods import METHODS
from ifsclust.clustering.methods.registry import method_options
from ifsclust.decision import comparison
from ifsclust.decision.pipeline import OF_ONE_RESULT, ClusterOptions
from ifsclust.options import options_of
from ifsclust.report.findings.comparison import of_groupings, of_rankings
from ifsclust.text.spelling import as_flag
from ifsclust_cli.help import Command
from ifsclust_cli.options import (
    TableSource,
    add_options,
    configurable,
    count_option,
    table_input,
    was_typed,
)
from ifsclust_cli.output import (
    Printer,
    print_options,
    progress_line,
)

_FOR_ALL_METHODS = {k: v for k, v in options_of(ClusterOptions).items() if k not in OF_ONE_RESULT}


@click.command(cls=Command)
@configurable
@count_option
@click.option(
    "--methods",
    "--method",
    metavar="NAMES",
    multiple=True,
    help=f"Which to compare, with commas between. Default: all of {', '.join(METHODS)}.",
)
@click.option("--rankings", is_flag=True, help="Compare the ranking methods instead.")
@table_input
@add_options(method_options() | _FOR_ALL_METHODS, "options")
@print_options(explain="Add each method's iterations and validity indices.")
def compare(
    source: TableSource,
    c: str,
    methods: tuple[str, ...],
    rankings: bool,
    options: dict[str, Any],
    printer: Printer,
) -> None:
    """Run several methods on a table, side by side.

    Shows each method's groups and how well they are separated, and how far the methods agree.
    An option such as --m goes to the methods that act on it.

    \b
    Examples:
      ifsclust compare examples/cars.csv --c 3
      ifsclust compare examples/cars10.csv --c 3 --methods ifs-fcm,kmeans,hierarchical
      ifsclust compare iris.csv --c 3 --truth species --json
      ifsclust compare examples/suppliers.csv --rankings
    """
    result: Comparison | RankingComparison
    if rankings:
        weighing = {name: options.pop(name) for name in ("weights", "entropy") if name in options}
        if name := next(filter(was_typed, ["c", "explain", *options]), None):
            raise InputError(f"{as_flag(name)} has no effect on rankings. Leave it out.")
        result = compare_rankings(source.read(), methods or None, **weighing)
        printer.show(result, of_rankings(result))
        return
    table = source.read()
    with progress_line() as progress:
        result = comparison.compare(table, c, methods or None, progress=progress, **options)
    printer.show(result, of_groupings(result, printer.explain))
