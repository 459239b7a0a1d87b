"""`ifsclust cluster`: which items belong together."""

from collections.abc import Sequence
from typing import Any

import attrs
import click
import numpy as np

import ifsclust as ic
from ifsclust.clustering.methods.registry import method_options
from ifsclust.decision.pipeline import ClusterOptions
from ifsclust.options import option, options_of
from ifsclust.reading.formats.source import local_path
from ifsclust.report.findings.result import of_result
from ifsclust.report.plots import PLOT_KINDS, PLOT_SUFFIXES
from ifsclust.system.atomic import check_output
from ifsclust_cli.documents import Documents
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, add_options, configurable, count_option, table_input
from ifsclust_cli.output import (
    Printer,
    print_options,
    progress_line,
    show_notes,
)

_MEMBERS_SAVED = 15


@attrs.frozen
class Outputs(Documents):
    """The files that `cluster` and `classify` can write. All are checked before the work starts."""

    out: str | None = option(
        None,
        "Write items with their groups: .csv, .xlsx or .parquet; a folder with --dask.",
        "FILE",
    )
    plot: str | None = option(None, "Draw the result: .png, .svg or .pdf.", "FILE")
    plot_kind: str | None = option(None, "What --plot draws. Default: map.", choices=PLOT_KINDS)
    plot_criteria: tuple[str, ...] = option((), "The criteria to draw.", "COLS", multiple=True)
    save: str | None = option(None, "Save the groups for `ifsclust assign`.", "MODEL.json")

    def check(self, inputs: Sequence[str], method: str) -> None:
        self.check_paths(inputs)
        if self.plot is None and (self.plot_kind or self.plot_criteria):
            raise ic.InputError("--plot-kind and --plot-criteria have no effect without --plot.")
        if self.plot is not None:
            check_output(self.plot, PLOT_SUFFIXES, inputs)
        if self.save is not None:
            from ifsclust.decision.model import require_centers
            from ifsclust.io.model_file import MODEL_SUFFIXES

            require_centers(method)
            check_output(self.save, MODEL_SUFFIXES, inputs)

    def check_table(self, table: ic.DecisionTable, method: str, c: str) -> None:
        self.check_size(table)
        if self.plot is not None:
            from ifsclust.report.plots.save import check_plot

            check_plot(table, self.plot_kind or "map", self.plot_criteria, method=method, c=c)

    def write(self, grouping: ic.Grouping) -> None:
        # The plot comes first, since it is the only output that can still be refused.
        if self.plot is not None:
            notes = ic.write_plot(grouping, self.plot, self.plot_kind or "map", self.plot_criteria)
            show_notes([f"Wrote {self.plot}.", *notes])
        self.write_documents(grouping)
        if self.save is not None:
            ic.save_model(grouping, self.save)
            show_notes([f"Wrote {self.save}."])


@click.command(cls=Command)
@configurable
@count_option
@add_options(options_of(ClusterOptions), "options")
@add_options(options_of(Outputs), "outputs", Outputs)
@print_options(explain="Print every intermediate table.")
@click.option(
    "--dask",
    metavar="local|ADDRESS",
    help="Run on a Dask cluster; FILE is then a quoted pattern or a folder of Parquet parts.",
)
@table_input
@add_options(method_options(), "tuning")
def cluster(
    source: TableSource,
    outputs: Outputs,
    c: str,
    options: dict[str, Any],
    tuning: dict[str, Any],
    printer: Printer,
    dask: str | None,
) -> None:
    """Group the items, and say why and how surely.

    FILE has a row for each item and a column for each criterion: numbers, rating words, yes or no,
    or IF numbers such as (0.6,0.3). It may be CSV, a workbook or Parquet, or - for standard input.

    \b
    Examples:
      ifsclust cluster examples/cars.csv --c 3
      ifsclust cluster examples/suppliers.csv --stability --report suppliers.html
      ifsclust cluster laptops.xlsx --c 2..8 --cost price,weight --out groups.xlsx
      ifsclust cluster 'parts/*.parquet' --c 8 --dask local --out groups/
    """
    options |= tuning
    method = options.get("method", ClusterOptions().method)
    if dask is None:
        grouping = _in_memory(source, outputs, c, method, options)
    else:
        asked = {"--explain": printer.explain, "--stability": "stability" in options}
        asked |= {"--report": outputs.report is not None, "--plot": outputs.plot is not None}
        if flag := next((flag for flag, given in asked.items() if given), None):
            raise ic.InputError(f"{flag} needs all rows in memory, so it cannot go with --dask.")
        grouping = _on_dask(source, outputs, c, method, options | {"dask": dask})
    if "names" in options and click.get_current_context().params["save_config"] is not None:
        click.get_current_context().params["names"] = names_by_members(grouping)
    printer.show(grouping, of_result(grouping, printer.explain, saved=outputs.out is not None))


def names_by_members(grouping: ic.Grouping) -> list[str]:
    """The user's labels as --save-config stores them, each tied to its group's surest members.

    In the next run the name G1 may go to another group, but the members still identify this one.
    """
    table = grouping.table
    if grouping.sample_of is not None or not any(role.job == "names" for role in table.roles):
        return [f"{group.name}={group.label}" for group in grouping.groups if group.named]
    usable = (table.names.is_unique() & ~table.names.str.contains("=")).to_numpy()
    saved = []
    for k, group in enumerate(grouping.groups):
        if group.named:
            rows = np.flatnonzero(usable & (grouping.labels == k))
            surest = rows[
                np.argsort(-grouping.memberships[rows, k], kind="stable")[:_MEMBERS_SAVED]
            ]
            saved += [f"{key}={group.label}" for key in [*table.names[surest]] or [group.name]]
    return saved


def _in_memory(
    source: TableSource, outputs: Outputs, c: str, method: str, options: dict[str, Any]
) -> ic.Grouping:
    if "*" in source.path and not local_path(source.path).exists():
        raise ic.InputError(f"{source.path} is a pattern. For Parquet parts, add --dask local.")
    outputs.check(source.inputs, method)
    table = source.read()
    outputs.check_table(table, method, c)
    with progress_line() as progress:
        grouping = ic.cluster(table, c, progress=progress, **options)
    outputs.write(grouping)
    return grouping


def _on_dask(
    source: TableSource, outputs: Outputs, c: str, method: str, options: dict[str, Any]
) -> ic.Grouping:
    folder, files = outputs.out, attrs.evolve(outputs, out=None)
    files.check(source.inputs, method)
    with progress_line() as progress:
        options = {**source.options, **options, "progress": progress}
        grouping = ic.cluster_parts(source.path, c, out=folder, **options)
    show_notes(grouping.table.notes)
    if folder is not None:
        show_notes([f"Wrote {folder}."])
    files.write(grouping)
    return grouping
