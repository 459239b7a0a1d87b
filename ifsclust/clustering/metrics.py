"""A-norms, d^2 = (x - v)' A (x - v), as a change of the space that leaves the loop as it is."""

import attrs
import numpy as np

from ifsclust.algebra.axes import order_of
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.features import Data, Features, Layout, as_features
from ifsclust.clustering.settings import Settings
from ifsclust.clustering.space import Space
from ifsclust.errors import InputError, choose
from ifsclust.values import Floats

NORMS = ("euclidean", "diagonal", "mahalanobis")
# Factoring a full norm matrix takes cubic time, so its size is limited.
MOST_COORDINATES = 2000
# A smaller eigenvalue of a correlation matrix is rounding error: the data does not vary that way.
_SINGULAR = 1e-10


def under_norm(given: Data, settings: Settings, norm: Data) -> Dataset:
    """The data in a space whose Euclidean distance is the named or given A-norm."""
    if isinstance(norm, str):
        choose("norm", norm, dict.fromkeys(NORMS))
        if norm == "euclidean":
            return Dataset.of(given, settings)
    features = as_features(given)
    data = Dataset.of(features, settings)
    if not isinstance(norm, str):
        _require_full_matrix(features, data, "A norm matrix")
        space = _given(data.space, _by_name(as_features(norm, "norm"), features.criteria))
    elif norm == "diagonal":
        space = _diagonal(data)
    else:
        _require_full_matrix(features, data, "The Mahalanobis norm")
        space = _mahalanobis(data)
    return Dataset.within(space, features, settings, data.weights)


def refuse_blanks(features: Features, shares: Floats, who: str) -> None:
    """Raise an InputError that names the first blank in a column of positive weight, if any."""
    blank = np.isnan(features.values) & (shares > 0)
    if not blank.any():
        return
    row, column = map(int, np.unravel_index(blank.argmax(), blank.shape))
    at = int(features.layout.owners[column])
    item = f"row {row}" if features.items is None else repr(features.items[row])
    criterion = f"column {at}" if features.criteria is None else repr(features.criteria[at])
    raise InputError(
        f"{who} cannot take blanks, and {item} has one in {criterion}. "
        "Fill them in, or use ifs-fcm, which can."
    )


def require_narrow(features: Features, most: int, who: str) -> None:
    if (width := features.values.shape[1]) > most:
        raise InputError(
            f"{who} is limited to {most:,} columns, where an IF criterion counts as two and a "
            f"category as its levels; got {width:,}. Use fewer, or use ifs-fcm."
        )


def variances(data: Dataset) -> Floats:
    """(k,) each coordinate's variance; 0 if it has no weight or varies by rounding alone."""

    def moments(block: Block) -> Floats:
        known = np.ones_like(block.points) if block.known is None else block.known
        return np.array([block.weights @ part for part in (known, block.points, block.points**2)])

    space = data.space
    mass, total, squares = np.sum(data.rows.map(moments), axis=0)
    mass = np.where(mass > 0, mass, 1)
    found = squares / mass - (total / mass) ** 2
    # The mu + nu of an IF criterion carries the rounding error of numbers near 1.
    sizes = np.where(space.layout.has_form("pair"), 1, np.abs(space.origin))
    noise = 2 * np.finfo(data.rows.points.dtype).eps * sizes * space.factors
    varies = (space.shares > 0) & (found > noise**2) & (found > 1e-12 * squares / mass)
    return np.where(varies, found, 0.0)


def covariance(data: Dataset) -> Floats:
    """(k, k) the covariance of the coordinates, with a blank at its column's mean."""
    width = len(data.space.shares)
    mass, total, products = 0.0, np.zeros(width), np.zeros((width, width))
    for block in data.rows.blocks():
        weighted = block.points.T * block.weights
        mass += float(block.weights.sum())
        total += weighted.sum(axis=1)
        products += weighted @ block.points
    mean = total / (mass or 1.0)
    return products / (mass or 1.0) - np.outer(mean, mean)


def _require_full_matrix(features: Features, data: Dataset, who: str) -> None:
    require_narrow(features, MOST_COORDINATES, who)
    # The matrix mixes all coordinates, so a blank would spread even from one that has no weight.
    refuse_blanks(features, np.ones_like(data.rows.shares), who)


def _diagonal(data: Dataset) -> Space:
    """The diagonal norm, A = diag(w / variance), with one variance for each criterion."""
    space, layout = data.space, data.space.layout
    totals = layout.per_column(layout.per_criterion(variances(data)))
    weights = layout.per_column(layout.per_criterion(space.shares))
    squares = np.divide(weights, totals, out=np.ones_like(totals), where=totals > 0)
    return attrs.evolve(space, factors=space.factors * np.sqrt(squares), unit=1.0)


def _mahalanobis(data: Dataset) -> Space:
    """The Mahalanobis norm, by ZCA-cor whitening: z = W^(1/2) R^(-1/2) (x / sigma).

    R holds the correlations and W the weights; equal ones give the inverse covariance, up to a
    factor. The symmetric root keeps each coordinate closest to its criterion, in any column order.
    """
    space, deviations = data.space, np.sqrt(variances(data))
    varies = deviations > 0
    scales = np.divide(1, deviations, out=np.ones_like(deviations), where=varies)
    among = np.ix_(varies, varies)
    values, vectors = np.linalg.eigh((covariance(data) * scales * scales[:, None])[among])
    roots = np.where(values > _SINGULAR, values, 1.0) ** -0.5
    factor = np.eye(len(deviations))
    factor[among] = (vectors * roots) @ vectors.T * np.sqrt(space.shares[varies])
    return attrs.evolve(space, factors=space.factors * scales, unit=1.0, norm=factor)


def _by_name(norm: Features, criteria: tuple[str, ...] | None) -> Floats:
    """A matrix in the order of the criteria. Unnamed rows are taken to be in column order."""
    if norm.criteria is None or len(norm) != len(norm.criteria):
        return norm.values
    rows = norm.criteria if norm.items is None else tuple(norm.items)
    order = order_of(criteria, rows, "The criteria and the norm's rows")
    return norm.by_name(criteria).values[order]


def _couplings(layout: Layout) -> Floats:
    """(k, k) how much of the entry for two criteria goes to each two of their coordinates.

    Criteria with equally many components are coupled component by component, others by their
    means. A number is coupled with a pair's mu - nu.
    """
    slots = np.arange(sum(layout.widths)) - layout.starts[layout.owners]
    component, axis = np.divmod(slots, np.where(layout.has_form("pair"), 2, 1))
    shares = layout.component_shares
    by_means = np.sqrt(np.outer(shares, shares))
    couplings = np.where(shares == shares[:, None], component == component[:, None], by_means)
    return np.where(axis == axis[:, None], couplings, 0.0)


def _given(space: Space, norm: Floats) -> Space:
    """An s x s matrix over the criteria, extended to their coordinates."""
    layout, matrix = space.layout, norm.astype(np.float64)
    count = len(layout.forms)
    if "levels" in layout.forms:
        raise InputError("A norm matrix cannot weigh a category; use the Mahalanobis norm.")
    if matrix.shape != (count, count) or not np.isfinite(matrix).all():
        raise InputError(
            f"norm must be {count} x {count} finite numbers, a row and a column for each "
            f"criterion, or one of: {', '.join(NORMS)}."
        )
    sizes = np.sqrt(np.abs(matrix.diagonal()))
    scaled = matrix / np.where(sizes > 0, sizes, 1) / np.where(sizes > 0, sizes, 1)[:, None]
    if not np.allclose(scaled, scaled.T, atol=1e-8) or np.linalg.eigvalsh(scaled)[0] <= 1e-14:
        raise InputError("norm must be a symmetric, positive definite matrix.")
    criterion, has_weight = layout.owners, space.shares > 0
    linked = scaled[np.ix_(criterion, criterion)] * _couplings(layout)
    full = np.where(has_weight & has_weight[:, None], linked, np.eye(len(criterion)))
    values, vectors = np.linalg.eigh(full)
    largest = float(2.0 ** np.floor(np.log2(sizes[criterion][has_weight].max())))
    return attrs.evolve(
        space,
        factors=space.factors * np.where(has_weight, sizes[criterion] / largest, 1),
        unit=space.unit * largest,
        norm=(vectors * np.sqrt(values)) @ vectors.T,
    )
