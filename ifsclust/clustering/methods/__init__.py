"""The built-in methods. Each file registers its own when it is imported."""

from ifsclust.clustering.methods.equivalence import equivalence
from ifsclust.clustering.methods.fcm import fcm, ifs_fcm, kmeans
from ifsclust.clustering.methods.gath_geva import gath_geva
from ifsclust.clustering.methods.gk import gk
from ifsclust.clustering.methods.hierarchical import hierarchical
from ifsclust.clustering.methods.isodata import isodata
from ifsclust.clustering.methods.kernel_fcm import kernel_fcm
from ifsclust.clustering.methods.kmedians import kmedians
from ifsclust.clustering.methods.li_yu import li_yu
from ifsclust.clustering.methods.pcm import pcm
from ifsclust.clustering.methods.registry import METHODS
from ifsclust.clustering.methods.relational import fcmedoids, relational_fcm
from ifsclust.clustering.methods.weighted_fcm import smoothed_fcm, weighted_fcm

# In the order in which `compare` and the help list the methods.
__all__ = [  # noqa: RUF022
    "METHODS",
    "ifs_fcm",
    "gath_geva",
    "li_yu",
    "fcm",
    "kmeans",
    "kmedians",
    "weighted_fcm",
    "kernel_fcm",
    "smoothed_fcm",
    "isodata",
    "hierarchical",
    "equivalence",
    "gk",
    "pcm",
    "fcmedoids",
    "relational_fcm",
]
for _name in (function.replace("_", "-") for function in __all__[1:]):
    METHODS[_name] = METHODS.pop(_name)
