"""`ifsclust item`: all about one item."""

from typing import Any

import click

import ifsclust as ic
from ifsclust.clustering.methods.registry import method_options
from ifsclust.decision.pipeline import ClusterOptions
from ifsclust.options import options_of
from ifsclust_cli.config import configurable
from ifsclust_cli.options import TableSource, add_options, count_option, table_input
from ifsclust_cli.output import json_option, progress_bar, show, show_json

_GROUPING = {name: each for name, each in options_of(ClusterOptions).items() if name != "stability"}


@click.command()
@configurable
@count_option
@table_input
@click.argument("name")
@add_options(method_options() | _GROUPING, "options")
@json_option
def item(source: TableSource, name: str, c: str, options: dict[str, Any], as_json: bool) -> None:
    """Show one item's group and rank, and what it must improve.

    It takes the options of `cluster`, and shows why the item is in its group, the items most like
    it, those that beat it on every criterion, and the least change that would make it first.

    \b
    Examples:
      ifsclust item examples/suppliers.csv Birch
      ifsclust item laptops.csv "Aero 13" --cost price,weight --c 3
    """
    table = source.read()
    table.find_item(name)
    with progress_bar() as progress:
        profile = ic.item(ic.cluster(table, c, progress=progress, **options), name)
    if as_json:
        show_json(profile.to_dict())
    else:
        from ifsclust.report.text.item import item_text

        show(item_text(profile))
