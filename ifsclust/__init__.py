"""Group, rank and explain rated items with intuitionistic fuzzy c-means."""

from ifsclust.algebra import *  # noqa: F403
from ifsclust.clustering import *  # noqa: F403
from ifsclust.errors import InputError as InputError

__version__ = "0.1.0"
