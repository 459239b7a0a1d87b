"""`ifsclust item`: all about one item."""

from typing import Any

import click

import ifsclust as ic
from ifsclust.clustering.methods.registry import method_options
from ifsclust.decision.pipeline import ClusterOptions
from ifsclust.options import options_of
from ifsclust.ranking.rank import METHOD_OF_OPTION, RANKINGS
from ifsclust.report.page import PAGE_SUFFIXES
from ifsclust.system.atomic import check_output
from ifsclust.text.labels import rows_named, split_names
from ifsclust_cli.config import configurable, load
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, add_options, count_option, table_input
from ifsclust_cli.output import json_option, progress_bar, show, show_json, show_notes

_GROUPING = {name: each for name, each in options_of(ClusterOptions).items() if name != "stability"}


@click.command(cls=Command)
@configurable
@count_option
@table_input
@click.argument("name")
@add_options(method_options() | _GROUPING, "options")
@json_option
@click.option("--report", metavar="FILE.html", help="Write this item's debrief, to send to it.")
@click.option("--title", metavar="TEXT", help="The heading of the debrief.")
def item(
    source: TableSource,
    name: str,
    c: str,
    options: dict[str, Any],
    as_json: bool,
    report: str | None,
    title: str | None,
) -> None:
    """Show one item's group and rank, and what it must improve.

    It takes the options of `cluster`, and shows why the item is in its group, the items most like
    it, those that beat it on every criterion, and the least change that would make it first.

    \b
    Examples:
      ifsclust item examples/suppliers.csv Birch
      ifsclust item laptops.csv "Aero 13" --cost price,weight --c 3
      ifsclust item examples/suppliers.csv Birch --report birch.html
    """
    if report is not None:
        check_output(report, PAGE_SUFFIXES, source.inputs)
    elif title is not None:
        raise ic.InputError("--title has no effect without --report.")
    table = source.read()
    if report is not None:
        weighing = {key: options[key] for key in options.keys() & {"weights", "entropy"}}
        ranking = ic.rank(table, **weighing, **_saved_method())
        ic.write_debrief(ranking, name, report, title)
        show_notes([f"Wrote {report}."])
        if not len(rows_named(ranking.table.names, name)):
            return  # An excluded item has a debrief, but no group or rank to print.
    table.find_item(name)
    with progress_bar() as progress:
        profile = ic.item(ic.cluster(table, c, progress=progress, **options), name)
    if as_json:
        show_json(profile.to_dict())
    else:
        from ifsclust.report.text.item import item_text

        show(item_text(profile))


def _saved_method() -> dict[str, Any]:
    """The ranking method in the settings file, so that a debrief tells of the award as made."""
    path = click.get_current_context().params["config"]
    stored = load(path) if path else {}
    methods = [each for each in split_names(stored.get("method", ())) if each in RANKINGS]
    shares = {k: stored[k] for k in stored.keys() & {"v", "lam"} if METHOD_OF_OPTION[k] in methods}
    return {"method": methods[0], **shares} if methods else {}
