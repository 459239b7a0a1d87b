"""A result's tables for a paper, in Markdown or LaTeX."""

import re
from collections.abc import Iterator

import polars as pl

from ifsclust.clustering.settings import check_whole
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import InputError
from ifsclust.ranking.comparison import RankingComparison
from ifsclust.ranking.result import Ranking
from ifsclust.report.steps import steps
from ifsclust.text.markup import MARKUPS
from ifsclust.values import Tabular

_PART = re.compile(r"(^|_)(mu|nu)(_low|_high)?$")
Tables = Tabular | pl.DataFrame


def to_markdown(result: Tables, explain: bool = False, digits: int = 4, caption: str = "") -> str:
    """A result or a frame as pipe tables. `explain` gives every intermediate table that it has."""
    return marked_up("markdown", result, explain, digits, caption)


def to_latex(result: Tables, explain: bool = False, digits: int = 4, caption: str = "") -> str:
    """A result or a frame as LaTeX tables. `explain` gives every intermediate table that it has."""
    return marked_up("latex", result, explain, digits, caption)


def marked_up(
    markup: str, result: Tables, explain: bool = False, digits: int = 4, caption: str = ""
) -> str:
    check_whole("digits", digits, 0, 17)
    return "\n".join(
        MARKUPS[markup](frame, digits, ": ".join(filter(None, [caption, title])))
        for title, frame in _tables(result, explain)
    )


def _tables(result: Tables, explain: bool) -> Iterator[tuple[str, pl.DataFrame]]:
    match result:
        case Grouping() | Ranking() if explain:
            yield from steps(result)
        case RankingComparison():
            names = [each.method for each in result.rankings]
            rhos = pl.DataFrame(result.correlations(), names, orient="row")
            yield "Ranks by method", result.to_frame()
            yield "Spearman's rank correlations", pl.DataFrame([pl.Series(" ", names), *rhos])
        case Tabular():
            yield "", _pairs_joined(result.to_frame())
        case pl.DataFrame():
            yield "", result
        case _:
            raise InputError(
                f"A {type(result).__name__} is no table. Pass a result or a polars frame."
            )


def _pairs_joined(frame: pl.DataFrame) -> pl.DataFrame:
    """A frame with X_mu and X_nu, or the four ends of an interval-valued pair, as one column X."""
    columns: dict[str, list[pl.Series]] = {}
    for column in frame:
        part = _PART.search(column.name)
        name = column.name if part is None else column.name[: part.start()] or "mu, nu"
        columns.setdefault(column.name if name in frame else name, []).append(column)
    return pl.DataFrame(
        parts[0] if len(parts) == 1 else pl.DataFrame(parts).to_struct(name)
        for name, parts in columns.items()
    )
