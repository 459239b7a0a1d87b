"""`ifsclust weights`: how much does each criterion count?"""

from typing import Any

import click

from ifsclust.ranking.weighting import resolve_weights
from ifsclust.report.text.weights import weights_record, weights_text
from ifsclust_cli.config import configurable
from ifsclust_cli.options import TableSource, table_input, weights_options
from ifsclust_cli.output import format_option, json_option, show, show_json, show_markup


@click.command()
@configurable
@table_input
@weights_options
@json_option
@format_option
def weights(
    source: TableSource, weighing: dict[str, Any], as_json: bool, markup: str | None
) -> None:
    """Show the entropy and weight of each criterion.

    The default is the table's own row of weights. Without one it is auto: decisive ratings weigh
    more, and a number as much as the mean rating. CRITIC weights favor criteria that tell items
    apart and say something that the others do not.

    \b
    Examples:
      ifsclust weights examples/cars.csv
      ifsclust weights examples/cars.csv --entropy szmidt-kacprzyk
      ifsclust weights examples/suppliers.csv --weights critic --json
    """
    table = source.read()
    weighting = resolve_weights(table, weighing.get("weights"), weighing.get("entropy"))
    result = table, weighting.weights, weighting.name
    if as_json:
        show_json(weights_record(*result))
    elif markup:
        show_markup(markup, weighting.weights)
    else:
        show(weights_text(*result))
