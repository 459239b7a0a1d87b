"""`ifsclust assign`: where do new items fit?"""

import click

import ifsclust as ic
from ifsclust.io.export import TABLE_SUFFIXES, write_beside
from ifsclust.options import options_of
from ifsclust.reading.options import ReadOptions
from ifsclust.report.findings.placement import of_placement
from ifsclust.system.atomic import check_output
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, table_input
from ifsclust_cli.output import (
    Printer,
    print_options,
    show_notes,
)


@click.command(cls=Command)
@click.argument("model")
@table_input
@print_options(markup=False)
@click.option("--out", metavar="FILE", help="Write groups and flags: .csv, .xlsx or .parquet.")
def assign(model: str, source: TableSource, printer: Printer, out: str | None) -> None:
    """Place new items in saved groups.

    MODEL comes from `cluster --save`, and holds the words, scales, weights and centers. The columns
    of FILE match its criteria by name. An item far from every group is flagged.

    \b
    Examples:
      ifsclust cluster examples/suppliers.csv --save model.json
      ifsclust assign model.json examples/new_suppliers.csv
      ifsclust assign model.json examples/new_suppliers.csv --out placed.csv
    """
    if out is not None:
        check_output(out, TABLE_SUFFIXES, (model, *source.inputs))
    placement = ic.assign(model, source.path, **source.options)
    show_notes(placement.table.notes)
    if out is not None:
        write_beside(placement.table, placement.to_frame(), out)
        show_notes([f"Wrote {out}."])
    printer.show(placement, of_placement(placement, saved=out is not None))


# The model fixes these reading options, so the help does not offer them.
_FIXED = {name for name, each in options_of(ReadOptions).items() if each.fixed_by_model}
for option in assign.params:
    if isinstance(option, click.Option):
        option.hidden = option.name in _FIXED
