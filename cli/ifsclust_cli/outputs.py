"""The files that `cluster` can write. All are checked before the work starts."""

from collections.abc import Sequence
from typing import Any

import attrs
import click

import ifsclust as ic
from ifsclust.atomic import check_output
from ifsclust.decision.model import require_centers
from ifsclust.io.export import TABLE_SUFFIXES, check_fits
from ifsclust.io.model_file import MODEL_SUFFIXES
from ifsclust.report.page import PAGE_SUFFIXES
from ifsclust.report.plots import PLOT_SUFFIXES, PLOTS, check_plot
from ifsclust_cli.bundles import bundle
from ifsclust_cli.printing import show_notes

_OPTIONS: dict[str, dict[str, Any]] = {
    "out": {
        "metavar": "FILE",
        "help": "Write items with their groups: .csv, .xlsx or .parquet; a folder with --dask.",
    },
    "report": {"metavar": "FILE.html", "help": "Write one page that explains the result."},
    "plot": {"metavar": "FILE", "help": "Draw the result: .png, .svg or .pdf."},
    "plot_kind": {"type": click.Choice(list(PLOTS)), "help": "What --plot draws. Default: map."},
    "plot_criteria": {"metavar": "COLS", "multiple": True, "help": "The criteria to draw."},
    "save": {"metavar": "MODEL.json", "help": "Save the groups for `ifsclust assign`."},
}


@attrs.frozen
class Outputs:
    out: str | None = None
    report: str | None = None
    plot: str | None = None
    plot_kind: str | None = None
    plot_criteria: tuple[str, ...] = ()
    save: str | None = None

    def check_paths(self, inputs: Sequence[str], method: str) -> None:
        if self.plot is None and (self.plot_kind or self.plot_criteria):
            raise ic.InputError("--plot-kind and --plot-criteria have no effect without --plot.")
        if self.save is not None:
            require_centers(method)
        for path, suffixes in (
            (self.out, TABLE_SUFFIXES),
            (self.report, PAGE_SUFFIXES),
            (self.plot, PLOT_SUFFIXES),
            (self.save, MODEL_SUFFIXES),
        ):
            if path is not None:
                check_output(path, suffixes, inputs)

    def check_table(self, table: ic.DecisionTable, method: str, c: str) -> None:
        if self.out is not None:
            check_fits(self.out, len(table))
        if self.plot is not None:
            check_plot(table, self.plot_kind or "map", self.plot_criteria, method=method, c=c)

    def write(self, grouping: ic.Grouping) -> None:
        # First, since only a plot may still turn out not to suit the result.
        if self.plot is not None:
            notes = ic.write_plot(grouping, self.plot, self.plot_kind or "map", self.plot_criteria)
            show_notes([f"Wrote {self.plot}.", *notes])
        if self.out is not None:
            ic.write_table(grouping, self.out)
            show_notes([f"Wrote {self.out}."])
        if self.save is not None:
            ic.save_model(grouping, self.save)
            show_notes([f"Wrote {self.save}."])
        if self.report is not None:
            ic.write_report(grouping, self.report, click.get_current_context().meta["typed"])
            show_notes([f"Wrote {self.report}."])


output_options = bundle(_OPTIONS, "outputs", Outputs)
