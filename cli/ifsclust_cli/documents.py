"""What `cluster` and `rank` both write: the items, and the page."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import attrs
import click

import ifsclust as ic
from ifsclust.io.export import TABLE_SUFFIXES, check_fits
from ifsclust.options import option
from ifsclust.ranking.describing import describing_columns
from ifsclust.report.page import PAGE_SUFFIXES
from ifsclust.system.atomic import check_output, expanded
from ifsclust_cli.output import show_notes


@attrs.frozen
class Documents:
    """The options for a table of results and a page. Their paths are checked before the work."""

    out: str | None = option(None, "Write ranks and scores: .csv, .xlsx or .parquet.", "FILE")
    report: str | None = option(None, "Write one page that explains the result.", "FILE.html")
    title: str | None = option(None, "The heading of the page and of a workbook.", "TEXT")
    show: tuple[str, ...] = option(
        (),
        "Put these columns on the page and in a workbook's answer, even if they hold free text or "
        "contact data.",
        "COLS",
        multiple=True,
    )

    def check_paths(self, inputs: Sequence[str]) -> None:
        workbook = Path(self.out or "").suffix.lower() == ".xlsx"
        if (self.title is not None or self.show) and self.report is None and not workbook:
            flag = "--show" if self.show else "--title"
            raise ic.InputError(f"{flag} has no effect without --report or --out FILE.xlsx.")
        for path, suffixes in ((self.out, TABLE_SUFFIXES), (self.report, PAGE_SUFFIXES)):
            if path is not None:
                check_output(path, suffixes, inputs)

    def check_size(self, table: ic.DecisionTable) -> None:
        if self.out is not None:
            check_fits(self.out, len(table))
        if self.show:
            describing_columns(table, self.show)  # It refuses a column that the table lacks.

    def write_documents(self, result: "ic.Grouping | ic.Ranking") -> None:
        if self.out is not None:
            ic.write_table(result, self.out, self.title, show=self.show)
            show_notes([f"Wrote {self.out}."])
        if self.report is not None:
            command = shlex.join(
                map(_without_folder, shlex.split(click.get_current_context().meta["typed"]))
            )
            ic.write_report(result, self.report, command, self.title, show=self.show)
            show_notes([f"Wrote {self.report}."])


def _without_folder(word: str) -> str:
    """A word of the command with any path cut to its file's name, since the page is passed on."""
    flag = word[: word.find("=") + 1] if word.startswith("--") else ""
    folder, name = os.path.split(word.removeprefix(flag))
    # Unlike Path.is_dir, this does not raise on a word that is too long to be a path.
    is_path = name and os.path.isdir(expanded(folder))  # noqa: PTH112
    return flag + name if is_path else word
