"""The table of methods, from which `--method` and `compare` take their choices."""

from collections.abc import Callable

import attrs

from ifsclust.clustering.methods.equivalence import EQUIVALENCE_KEYWORDS, equivalence
from ifsclust.clustering.methods.fcm import FCM_KEYWORDS, fcm, ifs_fcm, kmeans
from ifsclust.clustering.methods.gk import GK_KEYWORDS, Ellipsoids, gk
from ifsclust.clustering.methods.hierarchical import HIERARCHICAL_KEYWORDS, hierarchical
from ifsclust.clustering.methods.isodata import ISODATA_KEYWORDS, isodata
from ifsclust.clustering.methods.kernel_fcm import KERNEL_KEYWORDS, Kernels, kernel_fcm
from ifsclust.clustering.methods.kmedians import Medians, kmedians
from ifsclust.clustering.methods.li_yu import li_yu
from ifsclust.clustering.methods.pcm import PCM_KEYWORDS, Possibilities, pcm
from ifsclust.clustering.methods.weighted_fcm import (
    SMOOTHED_KEYWORDS,
    WEIGHTED_KEYWORDS,
    smoothed_fcm,
    weighted_fcm,
)
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import FUZZY, HARD

__all__ = [
    "METHODS",
    "Method",
    "equivalence",
    "fcm",
    "gk",
    "hierarchical",
    "ifs_fcm",
    "isodata",
    "kernel_fcm",
    "kmeans",
    "kmedians",
    "li_yu",
    "pcm",
    "smoothed_fcm",
    "weighted_fcm",
]


@attrs.frozen
class Method:
    """One way to group.

    Attributes:
        run: The library function, called as `run(data, c, **options)`.
        title: What it is, in a few words.
        options: The keywords that it acts on. Any other is an error in `cluster`.
        weights: How `cluster` weighs a table's criteria for it by default.
        count_set_by: Its options that settle the number of groups, so that c may be None.
        finds_count: Whether c is only where it starts.
    """

    run: Callable[..., Partition]
    title: str
    options: frozenset[str]
    weights: str = "equal"
    count_set_by: frozenset[str] = frozenset()
    finds_count: bool = False


METHODS: dict[str, Method] = {
    "ifs-fcm": Method(ifs_fcm, "entropy-weighted IF fuzzy c-means", FUZZY, "auto"),
    "li-yu": Method(li_yu, "Li and Yu's IF fuzzy c-means", FUZZY, "entropy"),
    "fcm": Method(fcm, "fuzzy c-means", FCM_KEYWORDS),
    "kmeans": Method(kmeans, "hard c-means", HARD),
    "kmedians": Method(kmedians, "hard c-medians", HARD),
    "weighted-fcm": Method(weighted_fcm, "density-weighted fuzzy c-means", WEIGHTED_KEYWORDS),
    "kernel-fcm": Method(kernel_fcm, "Gaussian kernel fuzzy c-means", KERNEL_KEYWORDS),
    "smoothed-fcm": Method(smoothed_fcm, "Xu and Tang's smoothed fuzzy c-means", SMOOTHED_KEYWORDS),
    "isodata": Method(isodata, "fuzzy ISODATA", ISODATA_KEYWORDS, finds_count=True),
    "hierarchical": Method(
        hierarchical,
        "hierarchical linkage",
        HIERARCHICAL_KEYWORDS,
        count_set_by=frozenset({"height"}),
    ),
    "equivalence": Method(
        equivalence,
        "cut of a fuzzy equivalence",
        EQUIVALENCE_KEYWORDS,
        count_set_by=frozenset({"level"}),
    ),
    "gk": Method(gk, "Gustafson-Kessel fuzzy c-means", GK_KEYWORDS),
    "pcm": Method(pcm, "possibilistic c-means", PCM_KEYWORDS),
}

# Saved models hold these names, so they never change.
PROTOTYPES: dict[str, type[Prototypes]] = {
    "means": Prototypes,
    "medians": Medians,
    "kernels": Kernels,
    "ellipsoids": Ellipsoids,
    "possibilities": Possibilities,
}
