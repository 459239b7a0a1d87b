"""Agglomerative clustering by SciPy's linkage, under the weighted IF distances."""

import numpy as np

from ifsclust.algebra.distances import DISTANCES
from ifsclust.clustering.all_pairs import TREE_METHOD, TreeJob
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import check_number
from ifsclust.clustering.tree import Tree
from ifsclust.errors import InputError, choose
from ifsclust.memory import require_memory
from ifsclust.options import Option
from ifsclust.values import Floats, seal

LINKAGES = ("ward", "average", "complete", "single")
_NOISE_BITS = 16


@register_method(
    "hierarchical",
    "hierarchical linkage",
    own={
        "linkage": Option("How to join.", choices=LINKAGES),
        "distance": Option(
            "The distance between items; Ward's needs euclidean.", choices=DISTANCES
        ),
        "height": Option("Cut the tree here, in place of c.", parse=float),
    },
    count_set_by=frozenset({"height"}),
    **TREE_METHOD,
)
def hierarchical(
    data: Data,
    c: int | None = None,
    *,
    linkage: str = "ward",
    distance: str = "euclidean",
    height: float | None = None,
    **options: Data,
) -> Partition:
    """Agglomerative hierarchical clustering: merge the two nearest groups until one is left.

    The tree is cut into c groups, or at a `height` in the data's own units. `data` is as for `fcm`,
    without blanks, and of at most 20,000 items.
    """
    settings = METHODS["hierarchical"].settings(options)
    choose("linkage", linkage, dict.fromkeys(LINKAGES))
    choose("distance", distance, DISTANCES)
    if linkage == "ward" and distance != "euclidean":
        raise InputError(
            f"Ward's linkage needs the Euclidean distance. For {distance}, give the linkage "
            "average, complete or single."
        )
    height = None if height is None else check_number("height", height, 0)
    job = TreeJob.of("hierarchical", data, settings)
    job.check_cut(c, "height", height)
    tree = Tree(seal(_merges(job, linkage, distance)), job.leaves, f"{distance} distance")
    c = c or tree.count_at(height or 0.0)
    tie = f"Merges tie at this cut, so other splits into {c} groups are just as good."
    return job.cut(tree, c, () if c in tree.counts else (tie,))


def _merges(job: TreeJob, linkage: str, distance: str) -> Floats:
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    n, space = len(job.leaves), job.data.space
    if n == 1:
        return np.empty((0, 4))
    require_memory(8 * n * n, "Comparing all pairs")
    if distance == "euclidean":
        pairs = pdist(job.data.rows.whole.points[np.ix_(job.leaves, space.shares > 0)])
    else:
        terms, weights, _ = job.terms()
        block = DISTANCES[distance](terms, weights / space.unit)
        pairs = np.empty(n * (n - 1) // 2)
        for item, line in enumerate(np.split(pairs, np.cumsum(np.arange(n - 1, 1, -1)))):
            line[:] = block(slice(item, item + 1), slice(item + 1, n))[0][0]
    _round_off(pairs)
    merges: Floats = hierarchy.linkage(pairs, linkage)
    merges[:, 2] *= space.unit
    return merges


def _round_off(distances: Floats) -> None:
    """Make near ties exact, in place, so that the order of the columns does not break them."""
    bits = distances.view(np.int64)
    bits += 1 << (_NOISE_BITS - 1)
    bits &= -1 << _NOISE_BITS
