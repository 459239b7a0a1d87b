"""`ifsclust item`: all about one item."""

from typing import Any

import click

import ifsclust as ic
from ifsclust.clustering.methods.registry import method_options
from ifsclust.decision.pipeline import ClusterOptions
from ifsclust.options import options_of
from ifsclust.ranking.rank import METHOD_OF_OPTION, RANKINGS
from ifsclust.report.findings.item import of_item
from ifsclust.report.page import PAGE_SUFFIXES
from ifsclust.system.atomic import check_output
from ifsclust.text.labels import rows_named, split_names
from ifsclust.text.spelling import as_flag
from ifsclust_cli.config import load
from ifsclust_cli.help import Command
from ifsclust_cli.options import (
    TableSource,
    add_options,
    class_option,
    configurable,
    count_option,
    table_input,
    was_typed,
)
from ifsclust_cli.output import (
    Printer,
    print_options,
    progress_line,
    show_notes,
)

_GROUPING = {name: each for name, each in options_of(ClusterOptions).items() if name != "stability"}


@click.command(cls=Command)
@configurable
@count_option
@class_option
@table_input
@click.argument("name")
@add_options(method_options() | _GROUPING, "options")
@print_options(markup=False)
@click.option("--report", metavar="FILE.html", help="Write this item's debrief, to send to it.")
@click.option("--title", metavar="TEXT", help="The heading of the debrief.")
def item(
    source: TableSource,
    name: str,
    c: str,
    classes: tuple[str, ...],
    options: dict[str, Any],
    printer: Printer,
    report: str | None,
    title: str | None,
) -> None:
    """Show one item's group or class and its rank, and what it must improve.

    It takes the options of `cluster`, or --class as `classify` does. It shows why the item is where
    it is, the items most like it, those that beat it on every criterion, and the least change that
    would make it first.

    \b
    Examples:
      ifsclust item examples/suppliers.csv Birch
      ifsclust item examples/suppliers.csv Birch --class "Preferred: score>=70%" --class Approved
      ifsclust item laptops.csv "Aero 13" --cost price,weight --c 3
      ifsclust item examples/suppliers.csv Birch --report birch.html
    """
    if report is not None:
        check_output(report, PAGE_SUFFIXES, source.inputs)
    elif title is not None:
        raise ic.InputError("--title has no effect without --report.")
    weighing = {key: options[key] for key in options.keys() & {"weights", "entropy"}}
    # Classes from a settings file give way to a typed option of `cluster`, such as --c.
    grouped = [key for key in ("c", *options) if key not in weighing and was_typed(key)]
    if grouped and was_typed("classes"):
        raise ic.InputError(f"{as_flag(grouped[0])} has no effect on classes. Leave it out.")
    table = source.read()
    if report is not None:
        ranking = ic.rank(table, **weighing, **_saved_method())
        ic.write_debrief(ranking, name, report, title)
        show_notes([f"Wrote {report}."])
        if not len(rows_named(ranking.table.names, name)):
            return  # An excluded item has a debrief, but no group or rank to print.
    table.find_item(name)
    if classes and not grouped:
        grouping = ic.classify(table, classes, **weighing)
    else:
        with progress_line() as progress:
            grouping = ic.cluster(table, c, progress=progress, **options)
    profile = ic.item(grouping, name)
    printer.show(profile, of_item(profile))


def _saved_method() -> dict[str, Any]:
    """The ranking method in the settings file, so that a debrief matches the award."""
    path = click.get_current_context().params["config"]
    stored = load(path) if path else {}
    methods = [each for each in split_names(stored.get("method", ())) if each in RANKINGS]
    shares = {k: stored[k] for k in stored.keys() & {"v", "lam"} if METHOD_OF_OPTION[k] in methods}
    return {"method": methods[0], **shares} if methods else {}
