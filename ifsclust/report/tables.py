"""A result's tables for a paper, in Markdown or LaTeX."""

from collections.abc import Iterator

import polars as pl

from ifsclust.decision.grouping import Grouping
from ifsclust.errors import InputError
from ifsclust.markup import MARKUPS
from ifsclust.ranking.comparison import RankingComparison
from ifsclust.ranking.result import Ranking
from ifsclust.report.steps import steps
from ifsclust.values import Tabular


def to_markdown(result: Tabular | pl.DataFrame, explain: bool = False, digits: int = 4) -> str:
    """A result or a frame as pipe tables. `explain` gives every intermediate table."""
    return marked_up("markdown", result, explain, digits)


def to_latex(result: Tabular | pl.DataFrame, explain: bool = False, digits: int = 4) -> str:
    """A result or a frame as LaTeX tables. `explain` gives every intermediate table."""
    return marked_up("latex", result, explain, digits)


def marked_up(
    markup: str, result: Tabular | pl.DataFrame, explain: bool = False, digits: int = 4
) -> str:
    return "\n".join(
        MARKUPS[markup](frame, digits, caption) for caption, frame in _tables(result, explain)
    )


def _tables(result: Tabular | pl.DataFrame, explain: bool) -> Iterator[tuple[str, pl.DataFrame]]:
    match result:
        case Grouping() | Ranking() if explain:
            yield from steps(result)
        case _ if explain:
            raise InputError("Only a Grouping or a Ranking has intermediate tables to explain.")
        case RankingComparison():
            names = [each.method for each in result.rankings]
            rhos = pl.DataFrame(result.correlations(), names, orient="row")
            yield "Ranks by method", result.to_frame()
            yield "Spearman's rank correlations", pl.DataFrame([pl.Series(" ", names), *rhos])
        case Tabular():
            yield "", result.to_frame()
        case pl.DataFrame():
            yield "", result
        case _:
            raise InputError(
                f"A {type(result).__name__} is no table. Pass a result or a polars frame."
            )
