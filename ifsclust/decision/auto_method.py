"""`--method auto`: Gath-Geva where a table can support learned shapes, and else IFS-FCM."""

from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Features
from ifsclust.clustering.mixture.training import ROWS_PER_GROUP, design_effect
from ifsclust.clustering.mixture.variables import MOST_COLUMNS
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.sampling import require_distinct
from ifsclust.clustering.warp import FEW_VALUES, most_strays
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import is_constant, is_two_valued
from ifsclust.decision.pipeline import AUTO, FOR_ANY_METHOD, ClusterOptions
from ifsclust.errors import InputError
from ifsclust.table import DecisionTable

LEARNER = "gath-geva"
# IFS-FCM splits its groups by any yes/no, so beside one, learning pays on a smaller table.
_FEWEST_ITEMS, _FEWEST_WITH_FLAG = 40, 24


def may_learn(table: DecisionTable, recipe: ClusterOptions) -> bool:
    """Whether the user has named no method and no priority, and the table is large enough."""
    stated = recipe.weights, recipe.entropy
    effect = 1 if table.item_weights is None else design_effect(table.item_weights)
    return (
        recipe.method == AUTO
        and all(each is None for each in stated)
        and not table.weights_rows
        and recipe.scale in ("auto", "log")
        and recipe.options.keys() <= FOR_ANY_METHOD
        and _has_enough(table, len(table) / effect)
        and len(table.criteria) <= len(table)
        and sum(kind_of(criterion).width for criterion in table.criteria) <= MOST_COLUMNS
    )


def _has_enough(table: DecisionTable, items: float) -> bool:
    if not _FEWEST_WITH_FLAG <= items < _FEWEST_ITEMS:
        return items >= _FEWEST_ITEMS
    plain = [cells for cells in table.columns if cells.ndim == 1 and not is_constant(cells)]
    return 0 < sum(map(is_two_valued, plain)) < len(table.columns)


def require_variety(features: Features) -> None:
    """A handful of distinct rows have no shapes."""
    shares = features.layout.component_shares
    require_distinct(MemoryRows(features.values, shares), FEW_VALUES + 1)


def require_support(partition: Partition) -> None:
    """Refuse groups that are too few, too many or too small for their shapes to mean anything."""
    n, c = len(partition.labels), partition.c
    if c == 1 or n < ROWS_PER_GROUP * c or partition.sizes.min() <= most_strays(n):
        raise InputError("Too few items in a group to learn its shape.")
