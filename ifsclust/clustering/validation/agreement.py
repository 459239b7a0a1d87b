"""External validation: accuracy, and the adjusted Rand index (Hubert and Arabie 1985)."""

from collections.abc import Sequence
from itertools import combinations

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.engine.rows import NO_GROUP
from ifsclust.clustering.features import Data
from ifsclust.clustering.partition import group_names, partition_of
from ifsclust.clustering.settings import MAX_GROUPS
from ifsclust.errors import InputError, counted
from ifsclust.values import Bools, Floats, Ints, Tabular, Value, seal

MAX_CLASSES = 1000


@attrs.frozen(eq=False)
class Agreement(Value, Tabular):
    """Groups against known classes, over the items whose class is known.

    Attributes:
        accuracy: The share of items that are right under the best one-to-one matching of groups to
            classes. An item with no group counts as wrong.
        ari: The adjusted Rand index: 1 for the same split, near 0 for a chance one. An item with
            no group counts as a group of its own.
        classes: The classes' names, sorted.
        confusion: (groups, classes) counts of items.
        groups: The groups' names, if they are not G1, G2 and so on.
    """

    accuracy: float
    ari: float
    classes: tuple[str, ...]
    confusion: Ints
    groups: tuple[str, ...] = ()

    def to_frame(self) -> pl.DataFrame:
        """The confusion table: a row per group, and a column per class."""
        header, count = "group", len(self.confusion)
        while header in self.classes:
            header += "_"
        counts = dict(zip(self.classes, self.confusion.T, strict=True))
        return pl.DataFrame({header: (self.groups or group_names(count))[:count], **counts})


def agreement(labels: Data, truth: Data) -> Agreement:
    """Score (n,) labels, counted from 0 with -1 for no group, against (n,) known classes.

    A class may be text or a number. Items whose class is null or NaN are left out. A Partition or
    a Grouping may be given for either argument, and its items with no group count as wrong.
    """
    if known := partition_of(truth):
        truth = np.where(known.labels == NO_GROUP, np.nan, known.labels)
    found = partition_of(labels)
    groups = _labels(found.labels if found else labels)
    names, has_class, codes = class_codes(truth, len(groups))
    counts = _contingency(groups[has_class], codes, int(groups.max()) + 1, len(names))
    confusion = counts[1:]
    scored = groups if known else groups[has_class]
    n, sizes = len(scored), np.bincount(scored[scored != NO_GROUP])
    return Agreement(
        _best_matching(confusion) / n,
        _adjusted_rand(confusion, sizes, counts.sum(axis=0), n),
        tuple(names.cast(pl.String)),
        seal(confusion),
    )


def class_codes(truth: Data, n: int) -> tuple[pl.Series, Bools, Ints]:
    """The sorted classes, (n,) whether each item has one, and the index of each such item's."""
    classes = _classes(truth)
    if len(classes) != n:
        raise InputError(f"truth has {counted(len(classes), 'value')} for {counted(n, 'item')}.")
    known = classes.drop_nulls()
    names = known.unique()
    # Sort numbers by value even if they came as text, so that 2 comes before 10.
    names = names.to_frame().sort(names.cast(pl.Float64, strict=False), names).to_series()
    if not 0 < len(names) <= MAX_CLASSES:
        raise InputError(
            f"The known classes must have from 1 to {MAX_CLASSES:,} different values, but have "
            f"{len(names):,}. Give the column that holds each item's class."
        )
    codes = known.replace_strict(names, range(len(names)), return_dtype=pl.Int64).to_numpy()
    return names, classes.is_not_null().to_numpy(), codes


def adjusted_rand(first: Ints, second: Ints) -> float:
    """The ARI between two (n,) labelings, in which an item with no group is a group of its own."""
    counts = _contingency(first, second - NO_GROUP, int(first.max()) + 1, int(second.max()) + 2)
    sizes = counts[1:].sum(axis=1), counts[:, 1:].sum(axis=0)
    return _adjusted_rand(counts[1:, 1:], *sizes, len(first))


def adjusted_rand_matrix(labelings: Sequence[Ints]) -> Floats:
    """The ARI between each two labelings."""
    scores = np.eye(len(labelings))
    for i, j in combinations(range(len(labelings)), 2):
        scores[i, j] = scores[j, i] = adjusted_rand(labelings[i], labelings[j])
    return scores


def _contingency(labels: Ints, codes: Ints, c: int, width: int) -> Ints:
    """The (1 + c, width) contingency table, with the items of no group in the first row."""
    cells = (labels.astype(np.int64) - NO_GROUP) * width + codes
    return np.bincount(cells, minlength=(c + 1) * width).reshape(c + 1, width)


def _adjusted_rand(both: Ints, first: Ints, second: Ints, n: int) -> float:
    """(index - expected) / (maximum - expected), from a contingency table and its margins."""
    # Use Python's integers, since products of pair counts pass 2^63 from about 80,000 items.
    together, left, right = (int((part * (part - 1) // 2).sum()) for part in (both, first, second))
    pairs = n * (n - 1) // 2
    denominator = (left + right) * pairs - 2 * left * right
    return 2 * (together * pairs - left * right) / denominator if denominator else 1.0


def _labels(given: Data) -> Ints:
    labels = np.asarray(given)
    whole = labels.ndim == 1 and labels.size > 0 and labels.dtype.kind in "iu"
    if not whole or labels.min() < NO_GROUP or labels.max() >= MAX_GROUPS:
        raise InputError(
            f"labels must hold one whole number for each item, from 0 to {MAX_GROUPS - 1} or -1 "
            "for no group, as partition.labels does."
        )
    return labels


def _classes(given: Data) -> pl.Series:
    if hasattr(given, "isna"):
        given = given.to_numpy(dtype=object, na_value=None)
    if isinstance(given, str) or not hasattr(given, "__len__") or getattr(given, "ndim", 1) != 1:
        raise InputError("truth must be a list, array or series with one class for each item.")
    if isinstance(given, np.ndarray) and given.dtype.kind == "O":
        given = given.tolist()
    if isinstance(given, list | tuple):
        given = [None if value != value else value for value in given]
    classes = pl.Series(values=given, strict=False).alias("class")
    if classes.dtype.is_nested() or classes.dtype == pl.Object:
        raise InputError("truth must hold one name or number for each item.")
    if classes.dtype.is_float():
        classes = classes.fill_nan(None)
        whole = classes.cast(pl.Int64, strict=False)
        return whole if whole.eq_missing(classes).all() else classes
    return classes if classes.dtype.is_integer() else classes.cast(pl.String)


def _best_matching(confusion: Ints) -> int:
    """The most items that a one-to-one matching of groups to classes gets right."""
    from scipy.optimize import linear_sum_assignment

    return int(confusion[linear_sum_assignment(confusion, maximize=True)].sum())
