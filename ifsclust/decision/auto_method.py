"""The choice that `method="auto"` makes between Gath-Geva and IFS-FCM.

Gath-Geva is the default. Each `objection_to_` function returns a reason for IFS-FCM, or None.
"""

import attrs
import numpy as np

from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Features
from ifsclust.clustering.methods.gath_geva import MOST_GROUPS
from ifsclust.clustering.methods.registry import METHODS
from ifsclust.clustering.mixture.training import design_effect
from ifsclust.clustering.mixture.transform import FEW_VALUES, most_strays
from ifsclust.clustering.mixture.variables import MOST_COLUMNS
from ifsclust.clustering.partition import Assignment, Partition
from ifsclust.clustering.sampling import count_distinct
from ifsclust.clustering.settings import Settings
from ifsclust.clustering.validation.mixture_count import ROWS_PER_GROUP
from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.pipeline import ClusterOptions
from ifsclust.options import options_of
from ifsclust.table import DecisionTable

GATH_GEVA = "gath-geva"
# On samples of labelled tables, Gath-Geva was ahead from this size on, and behind at 16 items.
_FEWEST_ITEMS = 24


def as_gath_geva(recipe: ClusterOptions) -> ClusterOptions:
    """The same options for Gath-Geva, less those that only spell out a default of IFS-FCM."""
    taken = METHODS[GATH_GEVA].options
    options = {name: value for name, value in recipe.options.items() if name in taken}
    return attrs.evolve(recipe, method=GATH_GEVA, options=options)


def weights_are_given(recipe: ClusterOptions, table: DecisionTable) -> bool:
    if recipe.weights is None:
        return bool(table.weights_rows)
    return not (isinstance(recipe.weights, str) and recipe.weights == "auto")


def objection_to_options(recipe: ClusterOptions, table: DecisionTable) -> str | None:
    """An option rules out Gath-Geva only if that method lacks it, and it is not at its default."""
    if weights_are_given(recipe, table) or recipe.entropy:
        return "the criteria's weights were given"
    if recipe.scale not in ("auto", "log"):
        return "the scale was given"
    method, known = METHODS[GATH_GEVA], options_of(Settings) | dict(recipe.algorithm.own)
    for name in sorted(recipe.options.keys() - method.options):
        value, default = recipe.options[name], known[name].default
        usual = default, method.defaults.get(name, default)
        if not isinstance(value, str | int | float | None) or value not in usual:
            return f"{GATH_GEVA} has no option {name}"
    return None


def objection_to_table(table: DecisionTable) -> str | None:
    effect = 1 if table.item_weights is None else design_effect(table.item_weights)
    if len(table) / effect < _FEWEST_ITEMS:
        return f"fewer than {_FEWEST_ITEMS} items are too few to learn shapes from"
    if len(table.criteria) > len(table):
        return "there are more criteria than items"
    if sum(kind_of(criterion).width for criterion in table.criteria) > MOST_COLUMNS:
        return f"the table has over {MOST_COLUMNS} coordinates"
    return None


def objection_to_features(features: Features, asked: int | range | None) -> str | None:
    """`asked` is the count or the range of counts that the user gave, if any."""
    least = asked[0] if isinstance(asked, range) and asked else asked
    if isinstance(least, int) and least > MOST_GROUPS:
        return objection_to_count(least, len(features))
    rows = MemoryRows(features.values, features.layout.component_shares)
    if count_distinct(rows, FEW_VALUES + 1) <= FEW_VALUES:
        return f"no more than {FEW_VALUES} items differ from each other"
    return None


def objection_to_count(c: int, items: int) -> str | None:
    if not 1 < c <= MOST_GROUPS:
        return f"shapes are learned for 2 to {MOST_GROUPS} groups"
    if items < ROWS_PER_GROUP * c:
        return f"there are fewer than {ROWS_PER_GROUP} items to a group"
    return None


def objection_to_groups(partition: Partition) -> str | None:
    # Label without any threshold, since leaving doubtful items out must not change the method.
    labels = partition.labels
    if partition.assignment != Assignment():
        labels = partition.prototypes.labels(partition.data.source)
    if np.bincount(labels + 1, minlength=partition.c + 1)[1:].min() <= most_strays(len(labels)):
        return "a learned group held too few items to have a shape"
    return None
