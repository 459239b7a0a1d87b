"""`ifsclust rank`: which item is best?"""

from typing import Any

import click

from ifsclust import DecisionTable, InputError
from ifsclust.atomic import check_output
from ifsclust.decision import rank as ranking
from ifsclust.io.export import TABLE_SUFFIXES, write_beside
from ifsclust.labels import fold, folded
from ifsclust_cli.config import configurable
from ifsclust_cli.options import TableSource, table_input, weights_options
from ifsclust_cli.output import format_option, json_option, show, show_json, show_markup, show_notes


@click.command()
@configurable
@click.option(
    "--method",
    type=click.Choice(ranking.RANKINGS),
    default="points",
    help="The ranking formula. Default: points, the weighted sum.",
)
@click.option("--v", type=float, help="For vikor, the share of S in Q. Default: 0.5.")
@table_input
@weights_options
@click.option("--why", metavar="A,B", help="Say why one item is above or below another.")
@click.option("--stability", is_flag=True, help="Count how often each item wins in resamples.")
@click.option("--explain", is_flag=True, help="Print every intermediate table.")
@json_option
@format_option
@click.option("--out", metavar="FILE", help="Write ranks and scores: .csv, .xlsx or .parquet.")
def rank(
    source: TableSource,
    method: str,
    v: float | None,
    weighing: dict[str, Any],
    why: str | None,
    stability: bool,
    explain: bool,
    as_json: bool,
    markup: str | None,
    out: str | None,
) -> None:
    """Rank the items from best to worst.

    IF numbers and good or bad words are benefits. Numbers need a direction: name the costs with
    --cost, or end a header in (cost) or (benefit).

    \b
    Examples:
      ifsclust rank examples/suppliers.csv
      ifsclust rank examples/suppliers.csv --method vikor --weights critic --out ranks.xlsx
      ifsclust rank examples/suppliers.csv --require "quality>=good" --why Cedar,Alder
      ifsclust rank laptops.csv --cost price,weight --weights price=40%
    """
    if explain and as_json:
        raise InputError("--explain prints text, so it cannot go with --json.")
    if out is not None:
        check_output(out, TABLE_SUFFIXES, source.inputs)
    table = source.read()
    result = ranking.rank(table, method, stability=stability, v=v, **weighing)
    difference = None if why is None else result.why(*_two_items(why, table))
    if out is not None:
        write_beside(table, result.to_frame(), out)
        show_notes([f"Wrote {out}."])
    if as_json:
        show_json(result.to_dict() | ({"why": difference.to_dict()} if difference else {}))
        return
    if markup:
        show_markup(markup, difference or result, explain)
        return
    from ifsclust.report.text.grouping import steps_text
    from ifsclust.report.text.ranking import ranking_text, why_text

    if explain:
        show(steps_text(result))
    show(
        why_text(result, difference) if difference else ranking_text(result, saved=out is not None)
    )


def _two_items(text: str, table: DecisionTable) -> tuple[str, str]:
    """A name may itself hold commas, so the comma that counts is the one with a name before it."""
    parts = text.split(",")
    pairs = [
        (",".join(parts[:at]).strip(), ",".join(parts[at:]).strip()) for at in range(1, len(parts))
    ]
    if len(pairs) > 1:
        names = folded(table.names)
        pairs = [pair for pair in pairs if all(fold(name) in names for name in pair)]
    if len(pairs) != 1:
        raise InputError(f"--why takes the names of two items, as in A,B; got {text!r}.")
    return pairs[0]
