"""`ifsclust classify`: which of your own classes is each item in?"""

from typing import Any

import click

import ifsclust as ic
from ifsclust.decision.pipeline import AUTO, ClusterOptions
from ifsclust.options import options_of
from ifsclust.report.findings.result import of_result
from ifsclust_cli.cluster import Outputs
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, add_options, class_option, configurable, table_input
from ifsclust_cli.output import (
    Printer,
    print_options,
)

_SHARED = ("weights", "entropy", "total", "since")


@click.command(cls=Command)
@configurable
@class_option
@add_options({name: options_of(ClusterOptions)[name] for name in _SHARED}, "options")
@add_options(options_of(Outputs), "outputs", Outputs)
@print_options()
@table_input
def classify(
    source: TableSource,
    classes: tuple[str, ...],
    options: dict[str, Any],
    outputs: Outputs,
    printer: Printer,
) -> None:
    """Put the items in classes that you define.

    Classes are tried in order, and an item takes the first whose conditions it all meets. Beside
    the values of a column, a condition may use score, median, and a share of the total.

    \b
    Examples:
      ifsclust classify examples/suppliers.csv --class "Preferred: score>=70%" --class Approved
      ifsclust classify spend.csv --class "A: spend in top 80%" --class B
      ifsclust classify spend.csv --class "Watch: spend>=median, risk>=3" --class Routine
    """
    outputs.check(source.inputs, AUTO)
    table = source.read()
    outputs.check_table(table, AUTO, "auto")
    grouping = ic.classify(table, classes, **options)
    outputs.write(grouping)
    printer.show(grouping, of_result(grouping, saved=outputs.out is not None))
