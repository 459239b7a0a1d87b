"""The table of methods, from which `--method` and `compare` take their choices."""

from collections.abc import Callable

import attrs

from ifsclust.clustering.methods.fcm import fcm
from ifsclust.clustering.methods.ifs_fcm import ifs_fcm
from ifsclust.clustering.methods.kmeans import kmeans
from ifsclust.clustering.methods.li_yu import li_yu
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import Options

__all__ = ["METHODS", "Method", "fcm", "ifs_fcm", "kmeans", "li_yu"]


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


_FUZZY = frozenset(Options.__annotations__)
_HARD = _FUZZY - {"m", "accelerate", "assign", "threshold"}

METHODS: dict[str, Method] = {
    "ifs-fcm": Method(ifs_fcm, "entropy-weighted IF fuzzy c-means", _FUZZY, "entropy"),
    "li-yu": Method(li_yu, "Li and Yu's IF fuzzy c-means", _FUZZY, "entropy"),
    "fcm": Method(fcm, "fuzzy c-means", _FUZZY),
    "kmeans": Method(kmeans, "hard c-means", _HARD),
}
