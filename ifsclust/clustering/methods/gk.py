"""Gustafson and Kessel's c-means, in which each group learns its own A-norm."""

from typing import Self, Unpack

import attrs
import numpy as np

from ifsclust.clustering.cmeans.fit import FUZZIFIERS, first_centers
from ifsclust.clustering.cmeans.local_search import improve, trial_settings
from ifsclust.clustering.cmeans.loop import iterate
from ifsclust.clustering.cmeans.robust_start import sample_for
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block, Sums, block_rows, powers_and_costs
from ifsclust.clustering.engine.rows import MemoryRows, Rows
from ifsclust.clustering.features import Data, as_features
from ifsclust.clustering.methods.registry import METHODS, register_method
from ifsclust.clustering.metrics import covariance, refuse_blanks, require_narrow, variances
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import NOT_SAVED, NonEuclideanPrototypes, Prototypes, Step
from ifsclust.clustering.settings import FitKeywords, Settings, check_number
from ifsclust.errors import InputError
from ifsclust.options import Option
from ifsclust.values import Floats, sealed_floats

# Each pass factors a matrix of this size for every group.
MOST_COORDINATES = 200
_CLEAR_MARGIN = 0.25  # Between an item's two largest memberships.
_WEAK, _STRONG = 1e-4, 0.3  # The two default regularizations.
_MOST_WORDS, _ITEMS_PER_COORDINATE = 12, 2


@attrs.frozen(eq=False)
class Ellipsoids(NonEuclideanPrototypes):
    """Centers, each with an A-norm of determinant 1.

    J = sum u^m d^2 + sum (trace(A R) - its least value), with R a small diagonal ridge. The best A
    then follows from a group's scatter plus R, which is never singular, and J still never rises.

    Attributes:
        factors: (c, k, k) L with A = L L'.
        ridges: (c, k) the diagonal of R; 0 on a coordinate that is constant or has no weight.
    """

    rule = "ellipsoids"
    factors: Floats = attrs.field(converter=sealed_floats)
    ridges: Floats = attrs.field(
        default=attrs.Factory(lambda self: np.any(self.factors, axis=2), takes_self=True),
        converter=sealed_floats,
        metadata=NOT_SAVED,
    )

    def dissimilarities(self, block: Block) -> Floats:
        if block.known is not None and not block.known[:, self.ridges[0] > 0].all():
            raise InputError("gk cannot take blanks. Fill them in, or use ifs-fcm, which can.")
        squares = np.empty((len(self.centers), len(block.points)))
        for center, factor, out in zip(self.centers, self.factors, squares, strict=True):
            offsets = (block.points - center) @ factor
            np.einsum("ij,ij->i", offsets, offsets, out=out)
        return squares.T

    def step(self, rows: Rows) -> Step[Self]:
        def add_up(part: MemoryRows, _: int) -> tuple[Sums, Floats]:
            block = part.whole
            powers, costs = powers_and_costs(self.dissimilarities(block), self.m)
            scatters = np.empty_like(self.factors)
            for center, power, out in zip(self.centers, powers.T, scatters, strict=True):
                offsets = block.points - center
                np.matmul(offsets.T * (power * block.weights), offsets, out=out)
            return block.sums(powers, float(costs @ block.weights)), scatters

        size = block_rows(*self.centers.shape)
        sums, scatters = rows.fold(add_up, lambda a, b: (a[0] + b[0], a[1] + b[1]), size)
        centers = self.means(sums, rows)
        # The scatter was taken about the old centers, and is wanted about the new ones.
        shifts = (centers - self.centers) * np.sqrt(sums.masses)
        scatters -= shifts[:, :, None] * shifts[:, None, :]
        updated = self.moved(centers).shaped(scatters)
        return Step(updated, sums.objective + self._penalty(), sums.spread)

    def shaped(self, scatters: Floats) -> Self:
        """With the best norms for these (c, k, k) scatter matrices."""
        varying = np.flatnonzero(self.ridges[0])
        factors = np.zeros_like(self.factors)
        if len(varying):
            scales = self.ridges[0, varying] ** -0.5
            ridged = scatters[:, varying[:, None], varying] * scales * scales[:, None] + np.eye(
                len(varying)
            )
            lower = np.linalg.cholesky(ridged)
            sizes = np.exp(np.log(lower.diagonal(axis1=1, axis2=2) / scales).mean(axis=1))
            inverse = np.linalg.inv(lower).swapaxes(1, 2)
            factors[:, varying[:, None], varying] = sizes[:, None, None] * scales[:, None] * inverse
        return attrs.evolve(self, factors=factors)

    def _penalty(self) -> float:
        ridge = self.ridges[0][self.ridges[0] > 0]
        least = len(ridge) * np.exp(np.log(ridge).mean()) if len(ridge) else 0.0
        traces = ((self.factors**2).sum(axis=2) * self.ridges).sum(axis=1)
        return float((traces - least).clip(min=0).sum())


@register_method(
    "gk",
    "Gustafson-Kessel fuzzy c-means",
    own={"regularization": Option("More makes groups rounder.", parse=float)},
    prototypes=Ellipsoids,
    takes_blanks=False,
    # With too many groups, a fit runs on for hundreds of updates after its indices have settled.
    brief={"max_iter": 20},
)
def gk(
    data: Data, c: int, *, regularization: float | None = None, **options: Unpack[FitKeywords]
) -> Partition:
    """Gustafson-Kessel clustering (1979): c ellipsoids of equal volume, such as parallel bands.

    d^2 = (x - v)' A (x - v), with A = det(F)^(1/k) F^-1 for a group's (k, k) fuzzy covariance F.
    `data` is as for `fcm`, without blanks. `regularization` is the share of each column's variance
    that is added to the covariance of a group of average size; more makes the groups rounder.
    By default it is 0.0001, but 0.3 for rating words, categories and very small groups.
    """
    settings = METHODS["gk"].settings(options)
    if regularization is not None:
        check_number("regularization", regularization, 1e-9, 1000)
    features = as_features(data)
    require_narrow(features, MOST_COORDINATES, "gk")
    dataset = Dataset.of(features, settings)
    refuse_blanks(features, dataset.rows.shares, "gk")
    sample = sample_for(dataset, c, settings)
    shares = regularization or _usual_regularization(dataset, sample, c)
    ridge = shares * sample.whole.weights.sum() / c * variances(dataset)
    spheres = Ellipsoids(
        first_centers(dataset, sample, c, settings),
        FUZZIFIERS[0] if settings.m == "auto" else settings.m,
        np.tile(np.diag(ridge > 0), (c, 1, 1)),
        np.tile(ridge, (c, 1)),
    )
    start = spheres
    if settings.m == "auto" or settings.search:
        start = _best_start(spheres, dataset, sample, settings)
    run = iterate(start, dataset.rows, settings, dataset.space.unit)
    merged = settings.m != "auto" and not _decisive(run.prototypes, sample)
    warning = f"The groups blur together at m = {start.m:g}. Use a lower m, or leave m at auto."
    return Partition.of("gk", dataset, settings, run, (warning,) if merged else ())


def _usual_regularization(data: Dataset, sample: MemoryRows, c: int) -> Floats:
    """(k,) the default regularization: strong where a covariance may be singular by chance.

    Items that share one rating word lie in a plane, and so do any few items in many coordinates.
    """
    layout = data.space.layout
    rated = ~layout.has_form("number") | (layout.per_column(layout.widths) > 1)
    levels = 1 + np.count_nonzero(np.diff(np.sort(sample.points, axis=0), axis=0), axis=0)
    few_items = len(sample) < _ITEMS_PER_COORDINATE * c * np.count_nonzero(variances(data))
    return np.where(few_items | (rated & (levels <= _MOST_WORDS)), _STRONG, _WEAK)


def _best_start(
    spheres: Ellipsoids, data: Dataset, sample: MemoryRows, settings: Settings
) -> Ellipsoids:
    """Where the last run starts, at the user's m or the fuzziest that gives decisive groups."""
    c, quick = len(spheres.centers), trial_settings(settings)
    quick = attrs.evolve(quick, max_iter=min(quick.max_iter, settings.max_iter))
    starts = [spheres]
    if settings.search:
        # Round groups would cut across parallel bands. So also start under the Mahalanobis norm of
        # the whole data, in which the gap between the bands is as long as the bands.
        scatter = covariance(data) * sample.whole.weights.sum() / c
        whitened = spheres.shaped(np.broadcast_to(scatter, spheres.factors.shape))
        starts = [_by_kmeans(each, sample, settings) for each in (spheres, whitened)]
    for m in FUZZIFIERS if settings.m == "auto" else (settings.m,):
        runs = [iterate(attrs.evolve(start, m=m), sample, quick) for start in starts]
        best = min(runs, key=lambda run: run.objective)
        if settings.search and _decisive(best.prototypes, sample):
            best = improve(best, sample, settings)
        if _decisive(best.prototypes, sample):
            break
    return best.prototypes if settings.search else attrs.evolve(spheres, m=m)


def _by_kmeans(start: Ellipsoids, sample: MemoryRows, settings: Settings) -> Ellipsoids:
    """Move the centers to those of the best hard groups under the norm that they all share."""
    factor, quick = start.factors[0], trial_settings(settings)
    moved = attrs.evolve(sample, points=sample.whole.points @ factor)
    run = iterate(Prototypes(start.centers @ factor, 1.0), moved, quick)
    labels = improve(run, moved, settings).prototypes.labels(moved)
    sums = sample.whole.sums(np.eye(len(start.centers))[labels], 0.0)
    return start.moved(start.means(sums, sample))


def _decisive(found: Ellipsoids, sample: MemoryRows) -> bool:
    """Whether each group has members that, on average, clearly prefer it to their next best.

    Groups that cross may share a center, so the distance between centers is no test here.
    """
    c = len(found.centers)
    if c == 1:
        return True
    grades = found.memberships(sample)
    labels, ranked = grades.argmax(axis=1), np.sort(grades, axis=1)
    margins = np.bincount(labels, ranked[:, -1] - ranked[:, -2], minlength=c)
    return bool((margins > _CLEAR_MARGIN * np.bincount(labels, minlength=c)).all())
