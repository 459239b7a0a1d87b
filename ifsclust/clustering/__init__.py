"""Groups of rows in one Euclidean space."""

from ifsclust.clustering.methods import *  # noqa: F403
from ifsclust.clustering.partition import Partition as Partition
from ifsclust.clustering.settings import Progress as Progress
