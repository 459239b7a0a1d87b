"""Groups of rows in one Euclidean space."""

from ifsclust.clustering import methods
from ifsclust.clustering.agreement import Agreement, agreement
from ifsclust.clustering.clarity import clear_groups
from ifsclust.clustering.count import CountChoice, choose_count
from ifsclust.clustering.methods import *  # noqa: F403
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import Progress
from ifsclust.clustering.validity import Validity, validity

__all__ = [
    "Agreement",
    "CountChoice",
    "Partition",
    "Progress",
    "Validity",
    "agreement",
    "choose_count",
    "clear_groups",
    "validity",
]
__all__ += methods.__all__
