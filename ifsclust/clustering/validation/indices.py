"""Cluster validity indices: how compact and how far apart the groups of a partition are."""

import math

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.cmeans.robust_statistics import closest_gap, squared_gaps
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block, block_rows
from ifsclust.clustering.engine.rows import NO_GROUP, MemoryRows
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.sampling import by_group, shuffled_rows
from ifsclust.clustering.settings import check_whole
from ifsclust.errors import require
from ifsclust.values import Bools, Floats, Ints, Tabular

# Up to these many items the indices are exact. Beyond, they come from samples of these sizes.
_EXACT_ITEMS, _SAMPLE = 50_000, 20_000
_EXACT_PAIRS, _PAIR_SAMPLE = 5000, 2000  # The same for the silhouettes, which compare all pairs.
_NEED_CENTERS = ("xie_beni", "fukuyama_sugeno", "davies_bouldin", "xu_tang")


def _finite(value: float | None) -> float | None:
    # Adding zero turns -0.0 into 0.0.
    return float(value) + 0.0 if value is not None and math.isfinite(value) else None


@attrs.frozen
class Validity(Tabular):
    """The validity indices of one partition; None where an index is undefined.

    u are the memberships, v the centers, x0 the mean of the n items, and J = sum u^m d^2.

    Attributes:
        partition_coefficient: Bezdek's PC = sum u^2 / n, from 1/c to 1; higher is crisper.
        modified_partition_coefficient: Dave's 1 - c (1 - PC) / (c - 1), from 0 to 1 at any c.
        partition_entropy: -sum u ln u / n, from 0 to ln c; lower is crisper.
        xie_beni: J / (n min |v_j - v_k|^2); lower is better.
        fukuyama_sugeno: J - sum u^m |v - x0|^2, in squared units; lower is better.
        davies_bouldin: The mean over groups j of max (S_j + S_k) / d_jk, with S the mean distance
            to a group's mean and d the distance between means; lower is better.
        silhouette: Rousseeuw's mean (b - a) / max(a, b), from -1 to 1; higher is better.
        fuzzy_silhouette: Campello and Hruschka's: weighted by each item's top u less its second.
        xu_tang: Xu and Tang's F = sum |v - x0| + sum u d / n, in the data's units; lower is better.
    """

    partition_coefficient: float | None = attrs.field(converter=_finite)
    modified_partition_coefficient: float | None = attrs.field(converter=_finite)
    partition_entropy: float | None = attrs.field(converter=_finite)
    xie_beni: float | None = attrs.field(converter=_finite)
    fukuyama_sugeno: float | None = attrs.field(converter=_finite)
    davies_bouldin: float | None = attrs.field(converter=_finite)
    silhouette: float | None = attrs.field(converter=_finite)
    fuzzy_silhouette: float | None = attrs.field(converter=_finite)
    xu_tang: float | None = attrs.field(converter=_finite)

    def to_dict(self) -> dict[str, float | None]:
        return attrs.asdict(self)

    def to_frame(self) -> pl.DataFrame:
        """A row per index: `index` and `value`."""
        schema = {"index": pl.String, "value": pl.Float64}
        return pl.DataFrame(list(self.to_dict().items()), schema, orient="row")


@attrs.frozen(eq=False)
class _Items:
    """The rows that an index is taken over, with their labels, sampling weights and row numbers."""

    rows: MemoryRows
    labels: Ints
    counts: Floats
    places: Ints

    def grouped(self) -> "_Items":
        kept = np.flatnonzero(self.labels != NO_GROUP)
        if len(kept) == len(self.rows):
            return self
        return _Items(self.rows.take(kept), self.labels[kept], self.counts[kept], self.places[kept])

    def parts(self, c: int) -> list[slice]:
        size = block_rows(c, len(self.rows.shares))
        return [slice(start, start + size) for start in range(0, len(self.rows), size)]

    def block(self, part: slice) -> Block:
        return Block.of(self.rows.points[part], self.counts[part], self.rows.shares)


def validity(partition: Partition, seed: int = 0, *, squared: bool = False) -> Validity:
    """Every index of a partition, in the distance of its space, with each item counted once.

    The silhouettes are exact up to 5,000 items and the others up to 50,000. Beyond that they come
    from a sample of every group, drawn with `seed`. With `squared`, the silhouettes are of squared
    distances, as in R's fclust.
    """
    require(partition, Partition, "validity", "Pass what fcm returns, or grouping.partition.")
    return validity_in(partition.data, partition, seed, squared)


def validity_in(data: Dataset, partition: Partition, seed: int, squared: bool = False) -> Validity:
    """The same, with the silhouettes and Davies-Bouldin measured in another space of the items."""
    rng = np.random.default_rng(check_whole("seed", seed, 0))
    labels, n = partition.labels, len(partition.labels)
    shuffled = shuffled_rows(data.rows, 2 * _SAMPLE, rng) if n > _EXACT_PAIRS else None

    def drawn(exact: int, size: int) -> tuple[Ints, Floats]:
        if shuffled is None or n <= exact:
            return np.arange(n), np.ones(n)
        return by_group(labels, shuffled, size)

    def items(source: Dataset, chosen: Ints, counts: Floats) -> _Items:
        return _Items(source.rows.take(chosen), labels[chosen], counts, chosen)

    many, few = drawn(_EXACT_ITEMS, _SAMPLE), drawn(_EXACT_PAIRS, _PAIR_SAMPLE)
    own = items(partition.data, *many)
    measured = own if data is partition.data else items(data, *many)
    if (partition.noise is not None or partition.fixed is not None) and (labels >= 0).any():
        own = own.grouped()
    margins = _margins(partition, items(partition.data, *few).grouped())
    crisp, fuzzy = _silhouettes(items(data, *few).grouped(), margins, squared, data.distances)
    found = Validity(
        **_from_memberships(partition, own),
        davies_bouldin=_davies_bouldin(measured.grouped()),
        silhouette=crisp,
        fuzzy_silhouette=fuzzy,
    )
    return found if data.distances is None else attrs.evolve(found, **dict.fromkeys(_NEED_CENTERS))


def _memberships(partition: Partition, items: _Items, part: slice) -> Floats:
    """(b, c) memberships, scaled to sum to 1 since the typicalities of PCM do not."""
    if partition.tree is not None:
        return _one_hot(items.labels[part], partition.c)
    if partition.fixed is None:
        grades = partition.prototypes.grade(items.block(part))
    else:
        grades = partition.fixed[items.places[part]]
    totals = grades.sum(axis=1, keepdims=True)
    shared: Floats = np.divide(
        grades, totals, out=np.full_like(grades, 1 / partition.c), where=totals > 0
    )
    return shared


def _one_hot(labels: Ints, c: int) -> Floats:
    return np.asarray(labels[:, None] == np.arange(c), dtype=np.float64)


def _means(items: _Items, labels: Ints, c: int) -> Floats:
    """(c, d) each group's mean over its known cells."""
    sums = [items.block(part).sums(_one_hot(labels[part], c), 0.0) for part in items.parts(c)]
    return sum(sums[1:], sums[0]).means


def _from_memberships(partition: Partition, items: _Items) -> dict[str, float | None]:
    c, centers, unit = partition.c, partition.prototypes.centers, partition.data.space.unit
    offsets = ((centers - _means(items, np.zeros_like(items.labels), 1)) ** 2).sum(axis=1)

    def totals(part: slice) -> Floats:
        block = items.block(part)
        grades = _memberships(partition, items, part)
        squares, u_m = block.squared_distances(centers), grades**partition.m
        logs = np.log(grades.clip(min=np.finfo(float).tiny))
        terms = (grades**2, -grades * logs, u_m * squares, u_m * offsets)
        sums = [(block.weights @ term).sum() for term in (*terms, grades * np.sqrt(squares))]
        return np.array([block.weights.sum(), *sums])

    n, squared, entropy, within, between, distance = np.sum(
        [totals(part) for part in items.parts(c)], axis=0
    ).tolist()
    gap = closest_gap(centers)
    return {
        "partition_coefficient": squared / n,
        "modified_partition_coefficient": 1 - c * (1 - squared / n) / (c - 1) if c > 1 else None,
        "partition_entropy": entropy / n,
        "xie_beni": within / n / gap / gap if c > 1 and gap > 0 else None,
        "fukuyama_sugeno": (within - between) * unit * unit,
        "xu_tang": (float(np.sqrt(offsets).sum()) + distance / n) * unit,
    }


def _davies_bouldin(items: _Items) -> float | None:
    groups, labels = np.unique(items.labels, return_inverse=True)
    c = len(groups)
    if c < 2:
        return None
    means = _means(items, labels, c)
    own = [
        np.take_along_axis(items.block(part).squared_distances(means), labels[part, None], axis=1)
        for part in items.parts(c)
    ]
    scatter = np.bincount(labels, np.sqrt(np.concatenate(own)[:, 0])) / np.bincount(labels)
    gaps = np.sqrt(squared_gaps(means))
    np.fill_diagonal(gaps, np.inf)
    if not gaps.all():
        return None
    return float(((scatter[:, None] + scatter) / gaps).max(axis=1).mean())


def _margins(partition: Partition, items: _Items) -> Floats:
    """(n,) each item's largest membership less its second largest."""
    parts = (_memberships(partition, items, p) for p in items.parts(partition.c))
    return np.concatenate([[], *(np.ptp(np.sort(grades)[:, -2:], axis=1) for grades in parts)])


def _silhouettes(
    items: _Items, margins: Floats, squared: bool, distances: Floats | None
) -> tuple[float | None, float | None]:
    if not 1 < len(np.unique(items.labels)) < items.counts.sum():
        return None, None
    if distances is None:
        widths = silhouettes(items.rows, items.labels, squared)
    else:
        members = np.asarray(items.labels[:, None] == np.unique(items.labels), np.float64)
        among = distances[np.ix_(items.places, items.places)]
        totals = (among**2 if squared else among) @ members
        widths = silhouette_widths(totals, members.sum(axis=0), members)
    fuzzy = float(np.average(widths, weights=margins * items.counts)) if margins.any() else None
    return float(np.average(widths, weights=items.counts)), fuzzy


def silhouettes(rows: MemoryRows, labels: Ints, squared: bool = False) -> Floats:
    """(n,) silhouette widths, for labels that name at least two groups and leave no row out."""
    groups, labels = np.unique(labels, return_inverse=True)
    members = np.eye(len(groups))[labels]
    others = rows.whole

    def mean_distances(block: Block) -> Floats:
        counts = members.sum(axis=0)
        if others.known is None:
            squares = block.squared_distances(others.points)
        else:
            squares, apart = _partial_squares(block, others.points, others.known, rows.shares)
            counts = counts - apart @ members if apart.any() else counts
        totals = (squares if squared else np.sqrt(squares, out=squares)) @ members
        return np.stack([totals, np.broadcast_to(counts, totals.shape)], axis=1)

    totals, counts = rows.each(mean_distances, len(rows)).swapaxes(0, 1)
    return silhouette_widths(totals, counts, members)


def all_distances(points: Floats) -> Floats:
    """(..., n, n) distances between (..., n, d) points, in single precision."""
    lengths = np.vecdot(points, points)[..., None]
    ones = np.ones_like(lengths)
    left = np.concatenate([-2 * points, lengths, ones], axis=-1)
    right = np.concatenate([points, ones, lengths], axis=-1)
    squares = np.abs(left @ right.mT, dtype=np.float32)
    return np.asarray(np.sqrt(squares, out=squares))


def silhouette_widths(totals: Floats, counts: Floats, members: Floats) -> Floats:
    """Silhouette widths, (..., n): (b - a) / max(a, b), or 0 for an item alone in its group.

    a is the mean distance within the item's group, and b the least to another. The arguments are
    (..., n, c): summed distances, the items in each sum (counting itself), and one-hot labels.
    """
    counts = counts - members
    means = np.divide(totals, counts, out=np.full_like(totals, np.inf), where=counts > 0)
    within = np.where(members > 0, means, 0).sum(axis=-1)
    between = np.where(members > 0, np.inf, means).min(axis=-1)
    larger = np.maximum(within, between)
    defined = np.isfinite(larger) & (larger > 0)
    result: Floats = np.subtract(between, within, out=np.zeros_like(larger), where=defined)
    np.divide(result, larger, out=result, where=defined)
    return result


def _partial_squares(
    block: Block, points: Floats, known: Floats, shares: Floats
) -> tuple[Floats, Bools]:
    """Squared partial distances, over the cells that both items have; 0 where they have none."""
    own = np.ones_like(block.points) if block.known is None else block.known
    terms = np.hstack([block.points**2, own, -2 * block.points])
    squares = terms @ np.hstack([known, points**2, points]).T
    shared = (own * (shares / shares.sum())) @ known.T
    shared[apart := shared == 0] = np.inf
    return np.divide(np.maximum(squares, 0, out=squares), shared, out=squares), apart
