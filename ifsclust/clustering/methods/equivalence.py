"""Groups as the classes of a fuzzy equivalence: a similarity, its transitive closure, a cut."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from ifsclust.algebra.closure import SpanningTree, maximum_spanning_tree
from ifsclust.algebra.distances import DISTANCES, SIMILARITIES
from ifsclust.clustering.features import Data
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.pairwise.distances import (
    DISTANCE,
    Distance,
    distance_name,
    square_distances,
    takes_weights,
)
from ifsclust.clustering.pairwise.job import TREE_METHOD, PairwiseJob
from ifsclust.clustering.pairwise.tree import Tree
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import check_number
from ifsclust.errors import InputError, choose
from ifsclust.options import Option
from ifsclust.values import Floats, seal

# Numbers of a narrower range than this are rescaled, since similarities keep only 12 places.
_NARROW = 1e-6
_UNWEIGHTED = [name for name, formula in SIMILARITIES.items() if not formula.weighted]


@register_method(
    "equivalence",
    "cut of a fuzzy equivalence",
    own={
        "similarity": Option("How alike two items are.", choices=SIMILARITIES),
        "distance": DISTANCE,
        "level": Option("Cut at this similarity, in place of c.", parse=float),
    },
    count_set_by=frozenset({"level"}),
    takes_weights=lambda keywords: (
        keywords.get("similarity") not in _UNWEIGHTED
        and takes_weights(keywords)
        and not callable(keywords.get("similarity"))
    ),
    **TREE_METHOD,
)
def equivalence(
    data: Data,
    c: int | None = None,
    *,
    similarity: Distance = "euclidean",
    distance: Distance | None = None,
    level: float | None = None,
    **options: Data,
) -> Partition:
    """Transitive closure clustering (Tamura, Higuchi and Tanaka 1971), by a lambda-cut.

    Two items share a group if a chain of similarities of at least `level` links them. Give that,
    or a c that some level yields; the result's `tree` holds them all. A distance's name means
    1 minus that distance. `data` is as for `fcm`, without blanks, and of at most 20,000 items.
    Numbers that are not grades in [0, 1] are all divided by the widest range among them.
    A function's `distance`, or a precomputed one, is divided by its largest value if that passes 1.
    """
    settings = METHODS["equivalence"].settings(options)
    if distance is not None and similarity != "euclidean":
        raise InputError("equivalence takes a similarity or a distance; give one of the two.")
    if callable(similarity):
        distance = _one_minus(similarity)
    else:
        choose("similarity", similarity, SIMILARITIES)
    similarity = str(similarity) if distance is None else distance_name(distance)
    level = None if level is None else check_number("level", level, 0, 1)
    job = PairwiseJob.of("equivalence", data, settings, distance)
    job.check_cut(c, "level", level)
    spanning = maximum_spanning_tree(len(job.leaves), _similarities(job, similarity, distance))
    leaves = seal(job.leaves[spanning.order])
    tree = Tree(seal(_merges(spanning)), leaves, f"1 - {similarity} similarity", of_similarity=True)
    c = c or tree.count_at(level or 0.0)
    tree.require_level(c)
    return job.cut(tree, c)


def _one_minus(similarity: Callable[..., float]) -> Distance:
    @wraps(similarity)
    def distance(*arguments: object) -> float:
        name = f"What {distance_name(similarity)} returns"
        found = similarity(*arguments)
        return 1 - check_number(name, round(found, 12) if isinstance(found, float) else found, 0, 1)

    return distance


def _similarities(
    job: PairwiseJob, name: str, distance: Distance | None
) -> Callable[[int], Floats]:
    """A function from one leaf to its (n,) similarities."""
    if distance is None or distance in list(DISTANCES):
        block = SIMILARITIES[name](*_grades(job, name))
        return lambda item: block(slice(item, item + 1), slice(None))[0][0]
    matrix, unit = square_distances(job, distance), job.data.space.unit
    largest = float(matrix.max()) * unit
    matrix *= unit / (1.0 if largest == 0 or _NARROW <= largest <= 1 else largest)
    # Round away floating-point error, so that 1 - 0.1 is in the cut at 0.9.
    return lambda item: (1 - matrix[item]).round(10)


def _grades(job: PairwiseJob, similarity: str) -> tuple[Floats, Floats]:
    """The terms and weights for a similarity, with each number as the IF number <x, 1 - x>."""
    terms, weights, numbers = job.terms()
    layout = job.features.layout
    if similarity not in DISTANCES and job.data.space.shares[layout.has_form("levels")].any():
        raise InputError(f"The {similarity} similarity cannot compare categories; use euclidean.")
    given = layout.per_criterion(job.data.space.shares)
    if similarity in _UNWEIGHTED and np.ptp(given[given > 0]) > 1e-9 * given.max():
        raise InputError(
            f"The {similarity} similarity takes no weights. Use equal ones, or association."
        )
    if numbers.any():
        values = terms[0, numbers]
        widest = float(np.ptp(values, axis=1).max())
        if np.abs(values - 0.5).max() > 0.5 + 1e-9 or (numbers.all() and widest < _NARROW):
            values = (values - values.min(axis=1, keepdims=True)) / (widest or 1.0)
            if similarity in DISTANCES:  # Scale IF criteria alike, to keep their relative weight.
                terms /= widest or 1.0
        terms[0, numbers], terms[1, numbers] = values, 1 - values
    return terms, weights / job.data.space.shares.sum()


def _merges(spanning: SpanningTree) -> Floats:
    """SciPy's linkage over the items in `spanning.order`, where every group is a contiguous run."""
    n = len(spanning.order)
    # At both ends of each run: the place of its other end, and its number in the linkage.
    other_end, cluster = list(range(n)), list(range(n))
    merges = np.empty((n - 1, 4))
    for step, link in enumerate(np.argsort(-spanning.links, kind="stable").tolist()):
        first, last = other_end[link], other_end[link + 1]
        merges[step] = cluster[link], cluster[link + 1], 1 - spanning.links[link], last - first + 1
        other_end[first], other_end[last] = last, first
        cluster[first] = cluster[last] = n + step
    return merges
