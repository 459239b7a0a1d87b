"""Agglomerative clustering by SciPy's linkage, under the weighted IF distances."""

import numpy as np

from ifsclust.algebra.distances import DISTANCES
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.pairwise.distances import (
    DISTANCE,
    Distance,
    distance_name,
    pair_distances,
    takes_weights,
)
from ifsclust.clustering.pairwise.job import TREE_METHOD, PairwiseJob
from ifsclust.clustering.pairwise.tree import Tree
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import check_number
from ifsclust.errors import InputError, choose
from ifsclust.options import Option
from ifsclust.values import Floats, seal

LINKAGES = ("ward", "average", "complete", "single")


@register_method(
    "hierarchical",
    "hierarchical linkage",
    own={
        "linkage": Option("How to join.", choices=LINKAGES),
        "distance": DISTANCE,
        "height": Option("Cut the tree here, in place of c.", parse=float),
    },
    count_set_by=frozenset({"height"}),
    takes_weights=takes_weights,
    **TREE_METHOD,
)
def hierarchical(
    data: Data,
    c: int | None = None,
    *,
    linkage: str = "ward",
    distance: Distance = "euclidean",
    height: float | None = None,
    **options: Data,
) -> Partition:
    """Agglomerative hierarchical clustering: merge the two nearest groups until one is left.

    The tree is cut into c groups, or at a `height` in the data's own units. `data` is as for `fcm`,
    without blanks, and of at most 20,000 items. Ward's linkage takes a function's distances, or
    precomputed ones, as Euclidean.
    """
    settings = METHODS["hierarchical"].settings(options)
    choose("linkage", linkage, dict.fromkeys(LINKAGES))
    name = distance_name(distance)
    if (
        linkage == "ward"
        and isinstance(distance, str)
        and distance in DISTANCES.keys() - {"euclidean"}
    ):
        raise InputError(
            f"Ward's linkage needs the Euclidean distance. For {distance}, give the linkage "
            "average, complete or single."
        )
    height = None if height is None else check_number("height", height, 0)
    job = PairwiseJob.of("hierarchical", data, settings, distance)
    job.check_cut(c, "height", height)
    tree = Tree(seal(_merges(job, linkage, distance)), job.leaves, f"{name} distance")
    c = c or tree.count_at(height or 0.0)
    tie = f"Merges tie at this cut, so other splits into {c} groups are just as good."
    return job.cut(tree, c, () if c in tree.counts else (tie,))


def _merges(job: PairwiseJob, linkage: str, distance: Distance) -> Floats:
    from scipy.cluster import hierarchy

    if len(job.leaves) == 1:
        return np.empty((0, 4))
    merges: Floats = hierarchy.linkage(pair_distances(job, distance), linkage)
    merges[:, 2] *= job.data.space.unit
    return merges
