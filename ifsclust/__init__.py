"""Group, rank and explain rated items with intuitionistic fuzzy c-means."""

from ifsclust.algebra import *  # noqa: F403
from ifsclust.clustering import *  # noqa: F403
from ifsclust.decision.cluster import cluster as cluster
from ifsclust.decision.criterion import Criterion as Criterion
from ifsclust.decision.criterion import Term as Term
from ifsclust.decision.grouping import Grouping as Grouping
from ifsclust.decision.ranking import Ranking as Ranking
from ifsclust.decision.ranking import rank as rank
from ifsclust.decision.table import DecisionTable as DecisionTable
from ifsclust.decision.weighting import weigh as weigh
from ifsclust.errors import InputError as InputError
from ifsclust.io.export import write_table as write_table
from ifsclust.io.reader import read_table as read_table

__version__ = "0.1.0"
