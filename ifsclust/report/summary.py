"""Any result as the text that its command prints."""

from ifsclust.decision.assignment import Placement
from ifsclust.decision.comparison import Comparison
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.item import ItemProfile
from ifsclust.errors import InputError
from ifsclust.ranking.comparison import RankingComparison
from ifsclust.ranking.result import Ranking
from ifsclust.table import DecisionTable

Result = (
    Grouping | Ranking | Comparison | RankingComparison | Placement | ItemProfile | DecisionTable
)


def summary(result: Result, explain: bool = False) -> str:
    """The result in plain text. `explain` puts the intermediate tables first."""
    # These load rich, which a script that prints nothing should not wait for.
    from ifsclust.report.text import comparison, grouping, inspection, item, placement, ranking
    from ifsclust.report.text.terminal import to_text

    match result:
        case Grouping() | Ranking() if explain:
            return f"{to_text(grouping.steps_text(result))}\n{summary(result)}"
        case _ if explain:
            raise InputError("Only a Grouping or a Ranking has intermediate tables to explain.")
        case Grouping():
            return to_text(grouping.grouping_text(result))
        case Ranking():
            return to_text(ranking.ranking_text(result))
        case Comparison():
            return to_text(comparison.comparison_text(result))
        case RankingComparison():
            return to_text(ranking.rankings_text(result))
        case Placement():
            return to_text(placement.placement_text(result))
        case ItemProfile():
            return to_text(item.item_text(result))
        case DecisionTable():
            return to_text(inspection.inspection_text(result))
    raise InputError(f"There is no summary of a {type(result).__name__}: print it instead.")
