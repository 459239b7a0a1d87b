"""The files that the app gives out."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path

import attrs

import ifsclust as ic
from ifsclust_cli.app.state import Version
from ifsclust_cli.cluster import names_by_members

_BLANK_SCORECARD = [
    ["Criterion", "Weight", "Direction", "Bidder A", "Bidder B", "Bidder C"],
    ["Price", 0.4, "cost"],
    ["Quality (0-10)", 0.3, "benefit"],
    ["Delivery (0-10)", 0.2, "benefit"],
    ["Service (0-10)", 0.1, "benefit"],
]


@attrs.frozen
class Outcome:
    """A version's result and its report page. `unnamed` is the result without group labels."""

    version: Version
    result: ic.Ranking | ic.Grouping
    page: bytes
    unnamed: ic.Ranking | ic.Grouping

    @classmethod
    def of(
        cls, version: Version, progress: Callable[[ic.Progress], None], earlier: list["Outcome"]
    ) -> "Outcome":
        """If an `earlier` outcome differs only in the groups' labels, its groups are reused."""
        bare = version.changed(names=None)
        alike = (x.unnamed for x in earlier if x.version.changed(names=None).is_like(bare))
        result = unnamed = next(alike, None) or bare.result(progress)
        if version.goal == "cluster" and isinstance(unnamed, ic.Grouping):
            result = unnamed.named(version.options("cluster").get("names", ()))
        progress(ic.Progress("writing the page", 0))
        page = _written(".html", lambda path: ic.write_report(result, path, version.command))
        return cls(version, result, page, unnamed)

    def file(self, kind: str) -> bytes:
        """The page, the workbook, the model or the settings, by the file's ending."""
        result = self.result
        if kind == "xlsx":
            return _written(".xlsx", lambda path: ic.write_table(result, path))
        if kind == "json" and isinstance(result, ic.Grouping):
            return _written(".json", lambda path: ic.save_model(result, path))
        if kind != "toml":
            return self.page
        version = self.version
        if version.goal == "cluster" and isinstance(result, ic.Grouping):
            version = version.changed(names=names_by_members(result))
        return version.settings_text().encode()


def _written(suffix: str, write: Callable[[Path], None]) -> bytes:
    """The library writes to paths, so a file lies in a private folder until it is read back."""
    with tempfile.TemporaryDirectory(prefix="ifsclust-") as folder:
        write(path := Path(folder, f"result{suffix}"))
        return path.read_bytes()


def blank_scorecard() -> bytes:
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Scorecard")
        sheet.set_column("A:A", 28)
        sheet.set_column("B:B", 10, book.add_format({"num_format": "0%"}))
        sheet.set_column("C:Z", 14)
        sheet.set_row(0, None, book.add_format({"bold": True, "bg_color": "#E3EDF7"}))
        for number, row in enumerate(_BLANK_SCORECARD):
            sheet.write_row(number, 0, row)
        advice = "Choose cost if less is better, and benefit if more is better."
        choice = {"validate": "list", "source": ["cost", "benefit"], "input_message": advice}
        sheet.data_validation("C2:C100", choice)
        sheet.freeze_panes(1, 1)
    return file.getvalue()
