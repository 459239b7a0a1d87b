"""`ifsclust rank`: which item is best?"""

from typing import Any

import click

from ifsclust import DecisionTable, InputError
from ifsclust.options import options_of
from ifsclust.ranking import rank as ranking
from ifsclust.report.findings.result import of_result
from ifsclust.text.labels import fold, folded
from ifsclust_cli.documents import Documents
from ifsclust_cli.help import Command
from ifsclust_cli.options import (
    TableSource,
    add_options,
    configurable,
    table_input,
    weights_options,
)
from ifsclust_cli.output import (
    Printer,
    print_options,
    show_json,
)


@click.command(cls=Command)
@configurable
@click.option(
    "--method",
    type=click.Choice(ranking.RANKINGS),
    metavar="NAME",
    default="points",
    help=f"One of {', '.join(ranking.RANKINGS)}. Default: points, the weighted sum.",
)
@click.option("--v", type=float, help="For vikor, the weight of the summed regret. Default: 0.5.")
@click.option(
    "--lam", "--lambda", type=float, help="For waspas, the weighted sum's share. Default: 0.5."
)
@table_input
@weights_options
@click.option("--why", metavar="A,B", help="Say why one item is above or below another.")
@click.option("--stability", is_flag=True, help="Count how often each item wins in resamples.")
@click.option("--since", metavar="FILE", help="An earlier --json result: say what changed.")
@print_options(explain="Print every intermediate table.")
@add_options(options_of(Documents), "documents", Documents)
def rank(
    source: TableSource,
    method: str,
    v: float | None,
    lam: float | None,
    weighing: dict[str, Any],
    why: str | None,
    stability: bool,
    since: str | None,
    printer: Printer,
    documents: Documents,
) -> None:
    """Rank the items from best to worst.

    IF numbers and good or bad words are benefits. Numbers need a direction: name the costs with
    --cost, or end a header in (cost) or (benefit).

    \b
    Examples:
      ifsclust rank examples/suppliers.csv --report ranks.html --title "Supplier award"
      ifsclust rank examples/suppliers.csv --method vikor --weights critic --out ranks.xlsx
      ifsclust rank examples/suppliers.csv --require "quality>=good" --why Cedar,Alder
      ifsclust rank laptops.csv --cost price,weight --weights price=40%
    """
    documents.check_paths(source.inputs)
    table = source.read()
    documents.check_size(table)
    result = ranking.rank(table, method, stability=stability, v=v, lam=lam, since=since, **weighing)
    # --save-config writes down the answers that the ranking assumed.
    click.get_current_context().meta["assumed"] = result.table.assumed
    difference = None if why is None else result.why(*_two_items(why, table))
    documents.write_documents(result)
    if printer.as_json and difference:
        show_json(result.to_dict() | {"why": difference.to_dict()})
    else:
        findings = of_result(result, printer.explain, documents.out is not None, difference)
        printer.show(result, findings, difference)


def _two_items(text: str, table: DecisionTable) -> tuple[str, str]:
    """Split "A,B". A name may hold commas too, so the split must give two items' names."""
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
