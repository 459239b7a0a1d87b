"""`ifsclust rank`: which item is best?"""

from typing import Any

import click

from ifsclust.atomic import check_output
from ifsclust.decision import ranking
from ifsclust.io.export import TABLE_SUFFIXES, write_beside
from ifsclust_cli.options import TableSource, table_input, weights_options
from ifsclust_cli.output import json_option, show, show_json, show_notes


@click.command()
@click.option(
    "--method",
    type=click.Choice(ranking.RANKINGS),
    default="points",
    help="The ranking formula. Default: points, the weighted sum.",
)
@table_input
@weights_options
@json_option
@click.option("--out", metavar="FILE", help="Write ranks and scores: .csv, .xlsx or .parquet.")
def rank(
    source: TableSource, method: str, weighing: dict[str, Any], as_json: bool, out: str | None
) -> None:
    """Rank the items from best to worst.

    IF numbers and good or bad words are benefits. Numbers need a direction: name the costs with
    --cost, or end a header in (cost) or (benefit).

    \b
    Examples:
      ifsclust rank examples/suppliers.csv
      ifsclust rank examples/suppliers.csv --method vikor --weights critic --out ranks.xlsx
      ifsclust rank laptops.csv --cost price,weight --weights price=40%
    """
    if out is not None:
        check_output(out, TABLE_SUFFIXES, source.inputs)
    table = source.read()
    result = ranking.rank(table, method, **weighing)
    if out is not None:
        write_beside(table, result.to_frame(), out)
        show_notes([f"Wrote {out}."])
    if as_json:
        show_json(result.to_dict())
    else:
        from ifsclust.report.text.ranking import ranking_text

        show(ranking_text(result, saved=out is not None))
