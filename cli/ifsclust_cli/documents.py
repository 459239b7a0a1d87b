"""What `cluster` and `rank` both write: the items, and the page."""

from collections.abc import Sequence
from pathlib import Path

import attrs
import click

import ifsclust as ic
from ifsclust.atomic import check_output
from ifsclust.io.export import TABLE_SUFFIXES, check_fits
from ifsclust.options import option
from ifsclust.report.page import PAGE_SUFFIXES
from ifsclust_cli.output import show_notes


@attrs.frozen
class Documents:
    """Both are checked before the work starts."""

    out: str | None = option(None, "Write ranks and scores: .csv, .xlsx or .parquet.", "FILE")
    report: str | None = option(None, "Write one page that explains the result.", "FILE.html")
    title: str | None = option(None, "The heading of the page and of a workbook.", "TEXT")

    def check_paths(self, inputs: Sequence[str]) -> None:
        workbook = Path(self.out or "").suffix.lower() == ".xlsx"
        if self.title is not None and self.report is None and not workbook:
            raise ic.InputError("--title has no effect without --report or --out FILE.xlsx.")
        for path, suffixes in ((self.out, TABLE_SUFFIXES), (self.report, PAGE_SUFFIXES)):
            if path is not None:
                check_output(path, suffixes, inputs)

    def check_size(self, table: ic.DecisionTable) -> None:
        if self.out is not None:
            check_fits(self.out, len(table))

    def write_documents(self, result: ic.Grouping | ic.Ranking) -> None:
        if self.out is not None:
            ic.write_table(result, self.out, self.title)
            show_notes([f"Wrote {self.out}."])
        if self.report is not None:
            command = click.get_current_context().meta["typed"]
            ic.write_report(result, self.report, command, self.title)
            show_notes([f"Wrote {self.report}."])
