"""Naming some of a table's items in a sentence."""

import numpy as np

from ifsclust.decision.table import DecisionTable
from ifsclust.errors import listed
from ifsclust.values import Bools


def named_items(table: DecisionTable, chosen: Bools, most: int = 6) -> str:
    """The items where (n,) `chosen` holds, as in "a, b, c and 4 more"."""
    rows = np.flatnonzero(chosen)
    return listed(table.names.gather(rows[:most]).to_list(), most, len(rows))
