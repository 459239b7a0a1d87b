"""`ifsclust compare`: would another method agree?"""

from typing import Any

import click
from click.core import ParameterSource

from ifsclust import Comparison, InputError, RankingComparison, compare_rankings
from ifsclust.clustering.methods import METHODS
from ifsclust.clustering.methods.registry import method_options
from ifsclust.decision import comparison
from ifsclust.decision.pipeline import OF_ONE_RESULT, ClusterOptions
from ifsclust.options import options_of
from ifsclust.text.spelling import as_flag
from ifsclust_cli.config import configurable
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, add_options, count_option, table_input
from ifsclust_cli.output import (
    format_option,
    json_option,
    progress_bar,
    show,
    show_json,
    show_markup,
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
@json_option
@format_option
def compare(
    source: TableSource,
    c: str,
    methods: tuple[str, ...],
    rankings: bool,
    options: dict[str, Any],
    as_json: bool,
    markup: str | None,
) -> None:
    """Run several methods on a table, side by side.

    Shows each method's group sizes, iterations and validity indices, and how far the methods
    agree. An option such as --m goes to the methods that act on it.

    \b
    Examples:
      ifsclust compare examples/cars.csv --c 3
      ifsclust compare examples/cars10.csv --c 3 --methods ifs-fcm,kmeans,hierarchical
      ifsclust compare iris.csv --c 3 --truth species --json
      ifsclust compare examples/suppliers.csv --rankings
    """
    from ifsclust.report.text.comparison import comparison_text
    from ifsclust.report.text.ranking import rankings_text

    result: Comparison | RankingComparison
    if rankings:
        weighing = _weighing(options | ({} if c == "auto" else {"c": c}))
        result = compare_rankings(source.read(), methods or None, **weighing)
    else:
        table = source.read()
        with progress_bar() as progress:
            result = comparison.compare(table, c, methods or None, progress=progress, **options)
    if as_json:
        show_json(result.to_dict())
    elif markup:
        show_markup(markup, result)
    else:
        show(comparison_text(result) if isinstance(result, Comparison) else rankings_text(result))


def _weighing(options: dict[str, Any]) -> dict[str, Any]:
    """The options that bear on rankings. Any other may come only from --config."""
    weighing: dict[str, Any] = {
        name: options.pop(name) for name in ("weights", "entropy") if name in options
    }
    for name in options:
        if click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise InputError(f"{as_flag(name)} has no effect on rankings. Leave it out.")
    return weighing
