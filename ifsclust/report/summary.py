"""Any result as the text that its command prints."""

from collections.abc import Iterator

from ifsclust.decision.assignment import Placement
from ifsclust.decision.comparison import Comparison
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.item import ItemProfile
from ifsclust.errors import InputError
from ifsclust.ranking.comparison import RankingComparison
from ifsclust.ranking.result import Ranking
from ifsclust.report.finding import Finding
from ifsclust.report.findings.comparison import of_groupings, of_rankings
from ifsclust.report.findings.inspection import of_inspection
from ifsclust.report.findings.item import of_item
from ifsclust.report.findings.placement import of_placement
from ifsclust.report.findings.result import of_result
from ifsclust.report.terminal import Terminal
from ifsclust.table import DecisionTable

Result = (
    Grouping | Ranking | Comparison | RankingComparison | Placement | ItemProfile | DecisionTable
)


def summary(result: Result, explain: bool = False) -> str:
    """The result in plain text. `explain` adds what the option --explain does."""
    return Terminal().text(findings(result, explain))


def findings(result: Result, explain: bool = False) -> Iterator[Finding]:
    """What `summary` prints, part by part, for a program that lays it out in its own way."""
    match result:
        case Grouping() | Ranking():
            return of_result(result, explain)
        case Comparison():
            return of_groupings(result, explain)
        case _ if explain:
            raise InputError("Only a Grouping, a Ranking or a Comparison has more to explain.")
        case RankingComparison():
            return of_rankings(result)
        case Placement():
            return of_placement(result)
        case ItemProfile():
            return of_item(result)
        case DecisionTable():
            return of_inspection(result)
    raise InputError(f"There is no summary of a {type(result).__name__}: print it instead.")
