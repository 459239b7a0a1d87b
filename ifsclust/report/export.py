"""A grouping or a ranking as a file of its items."""

from pathlib import Path

import polars as pl

from ifsclust.decision.grouping import Grouping
from ifsclust.io.export import write_beside
from ifsclust.io.sheets import item_results, summary_sheets
from ifsclust.ranking.result import Ranking
from ifsclust.report.answer import Answer
from ifsclust.system.atomic import PathLike
from ifsclust.text.labels import Cols


def write_table(
    result: Grouping | Ranking, path: PathLike, title: str | None = None, *, show: Cols = ()
) -> None:
    """Write each item's own columns and its results to a .csv, .xlsx or .parquet file.

    A workbook opens with the answer, under `title`, and a scorecard whose weights can be edited.
    Free text and contact data stay out of the answer, unless `show` names their columns.
    """
    answer = Answer.of(result, "write_table", show)
    if Path(path).suffix.lower() != ".xlsx":
        write_beside(result.table, item_results(result), path)
        return
    from ifsclust.report.workbook import front_sheets  # It loads XlsxWriter.

    front, back = front_sheets(answer, title), summary_sheets(result)
    values = [answer.public(value) for value in back["settings"]["value"]]
    back["settings"] = back["settings"].with_columns(value=pl.Series(values))
    write_beside(result.table, item_results(result), path, front, back)
