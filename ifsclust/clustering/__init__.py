"""Groups of rows in one Euclidean space."""

from ifsclust.clustering import methods
from ifsclust.clustering.methods import *  # noqa: F403
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import Progress
from ifsclust.clustering.validation.agreement import Agreement, agreement
from ifsclust.clustering.validation.choose_count import CountChoice, choose_count
from ifsclust.clustering.validation.indices import Validity, validity
from ifsclust.clustering.validation.tendency import clear_groups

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
