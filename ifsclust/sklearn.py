"""`fcm`, `ifs_fcm` and `gath_geva` as scikit-learn estimators."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import attrs
import numpy as np

from ifsclust.algebra import FuzzyMatrix, IFMatrix
from ifsclust.algebra.axes import Names, order_of
from ifsclust.algebra.display import suffixes
from ifsclust.algebra.weights import as_weights
from ifsclust.clustering.engine.numpy_pass import Block
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Data, as_frame_or_array, column_names
from ifsclust.clustering.methods import fcm, gath_geva, ifs_fcm
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import check_whole
from ifsclust.errors import InputError
from ifsclust.values import Floats, Ints

try:
    from sklearn.base import (
        BaseEstimator,
        ClassNamePrefixFeaturesOutMixin,
        ClusterMixin,
        TransformerMixin,
    )
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import _safe_indexing, check_random_state
    from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "ifsclust.sklearn needs scikit-learn 1.6 or later. In ifsclust's folder, run: "
        'pip install ".[sklearn]"'
    ) from error

__all__ = ["FuzzyCMeans", "GathGeva", "IFSFuzzyCMeans"]

# Whole sample weights become copies up to this many rows, beyond which row order would matter.
_MOST_REPEATED = 50_000


class _Clusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """What the estimators share: reading X, keeping a Partition, and placing new rows by it."""

    n_clusters: int

    def predict(self, X: Data) -> Ints:
        """(n,) each row's group from 0, or -1 for a row with no known cell."""
        rows = self._placed(X)
        return self._prototypes.labels(rows)

    def predict_proba(self, X: Data) -> Floats:
        """(n, c) memberships. They sum to 1, and are grades rather than probabilities."""
        rows = self._placed(X)
        return self._prototypes.memberships(rows)

    def transform(self, X: Data) -> Floats:
        """(n, c) distances to the centers, in the weighted distance that the fit used."""
        rows = self._placed(X)

        def distances(block: Block) -> Floats:
            squares = block.squared_distances(self._prototypes.centers)
            return np.where(block.has_known[:, None], np.sqrt(squares), np.nan)

        found: Floats = rows.each(distances, self._n_features_out) * self._data.space.unit
        return found.astype(rows.points.dtype, copy=False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _count(self, rows: Floats) -> int:
        return check_whole("n_clusters", self.n_clusters, 1, len(rows), f" (n_samples={len(rows)})")

    def _keep(self, found: Partition, rows: Floats, by_center: bool = True) -> Self:
        c = found.c
        centers = np.asarray(found.centers).reshape(c, -1)
        # Numbering by center, not by first member, makes labels the same in any order of rows.
        order = np.lexsort(centers.T[::-1]) if by_center else np.arange(c)
        self._prototypes = found.prototypes.reordered(order)
        # A fitted estimator is pickled and passed around, so it keeps none of the rows.
        self._data = attrs.evolve(found.data, rows=found.data.rows.take(np.arange(0)))
        self._n_features_out = c
        self.cluster_centers_ = centers[order].astype(rows.dtype)
        self.labels_ = self._prototypes.labels(self._data.place(rows, "samples"))
        self.weights_ = None if found.weights is None else found.weights.values
        self.m_, self.objective_, self.n_iter_ = found.m, found.objective, found.iterations
        for message in found.warnings:
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    def _placed(self, X: Data) -> MemoryRows:
        check_is_fitted(self)
        return self._data.place(self._rows(X, reset=False), "samples")

    def _rows(self, X: Data, reset: bool) -> Floats:
        X, names = self._columns(X)
        if reset:
            self._column_names = names
        X, dtypes = self._aligned(X, names), [np.float64, np.float32]
        return self._shaped(
            validate_data(self, X, reset=reset, dtype=dtypes, ensure_all_finite="allow-nan")
        )

    def _columns(self, X: Data) -> tuple[Data, Names]:
        """X in a form that scikit-learn reads rightly, and the names of its columns."""
        X = as_frame_or_array(X)
        return X.values if isinstance(X, FuzzyMatrix) else X, column_names(X)

    def _aligned(self, X: Data, names: Names) -> Data:
        order = order_of(self._column_names, names, "The columns of the fit and those given")
        return X if isinstance(order, slice) else _safe_indexing(X, order, axis=1)

    def _criteria(self) -> Names:
        return self._column_names

    def _shaped(self, columns: Floats) -> Floats:
        return columns


@dataclass(eq=False, repr=False)
class FuzzyCMeans(_Clusterer):
    """Textbook fuzzy c-means. The parameters are those of `ifsclust.fcm`.

    Attributes:
        cluster_centers_: (c, s) in the data's units.
        labels_: (n,) each training row's group.
        weights_: (s,) the criteria's weights, or None.
        m_: The fuzzifier that was used.
        objective_: J at the centers.
        n_iter_: The number of center updates.
    """

    _method: ClassVar[Callable[..., Partition]] = staticmethod(fcm)

    n_clusters: int = 3
    _: KW_ONLY
    m: float | str = "auto"
    weights: Data = None
    init: Data = "density"
    tol: float | None = None
    max_iter: int = 500
    search: bool = True
    accelerate: bool = True
    random_state: Any = 0

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        """Find the groups of (n, s) rows, in which NaN is a blank. `y` is ignored."""
        rows = self._rows(X, reset=True)
        c = self._count(rows)
        fitted, item_weights = _weighted_rows(rows, sample_weight)
        init = self.init
        if not isinstance(init, str):
            init = self._shaped(np.asarray(self._aligned(*self._columns(init))))
        found = self._method(
            fitted,
            c,
            init=init,
            weights=self._weights(rows.shape[1]),
            item_weights=item_weights,
            seed=_seed(self.random_state),
            **{key: getattr(self, key) for key in ("m", "tol", "max_iter", "search", "accelerate")},
        )
        return self._keep(found, rows, by_center=isinstance(init, str))

    def score(self, X: Data, y: Data = None, sample_weight: Data = None) -> float:
        """Minus J on these rows. J falls as c or m rises, so it cannot choose either."""
        rows = self._placed(X)
        weighted = attrs.evolve(rows, weights=_check_sample_weight(sample_weight, rows.points))
        objective = weighted.sums(self._prototypes.centers, self.m_).objective
        return -self._prototypes.true_objective(objective, self._data.space.unit)

    def _weights(self, count: int) -> Data:
        given, names = self.weights, self._criteria()
        if names is None and isinstance(given, Mapping) and str in map(type, given):
            raise InputError(
                "The weights are by name, but X came without distinct column names. In a pipeline, "
                'an earlier step drops them unless you call set_output(transform="pandas") on the '
                "pipeline. Do that, or give a list of weights."
            )
        return given if isinstance(given, str | None) else as_weights(given, count, names)


@dataclass(eq=False, repr=False, kw_only=True)
class IFSFuzzyCMeans(FuzzyCMeans):
    """Entropy-weighted fuzzy c-means, as `ifsclust.ifs_fcm`; the attributes are FuzzyCMeans's.

    With `pairs=True` the 2s columns are IF numbers: mu and nu of one criterion, then of the next.
    """

    _method = staticmethod(ifs_fcm)

    pairs: bool = False
    weights: Data = "entropy"

    def _columns(self, X: Data) -> tuple[Data, Names]:
        X, names = super()._columns(X)
        if isinstance(X, IFMatrix) or getattr(X, "ndim", 2) == 3:
            cells = np.asarray(X)
            if not self.pairs or cells.shape[2] != 2:
                raise InputError("For IF numbers, set pairs=True and give n x s x 2 or n x 2s.")
            X = cells.reshape(len(cells), -1)
            names = names and tuple(name + suffix for name in names for suffix in suffixes())
        return X, names

    def _criteria(self) -> Names:
        names = self._column_names
        if names is None or not self.pairs:
            return names
        return tuple(name.removesuffix(suffixes()[0]) for name in names[::2])

    def _shaped(self, columns: Floats) -> Floats:
        if not self.pairs or columns.ndim != 2:
            return columns
        if columns.shape[1] % 2:
            raise InputError(
                f"With pairs=True each criterion takes two columns, mu and nu; got "
                f"{columns.shape[1]}."
            )
        return columns.reshape(len(columns), -1, 2)


@dataclass(eq=False, repr=False)
class GathGeva(_Clusterer):
    """Groups with learned shapes, as `ifsclust.gath_geva`. It needs no scaler.

    The attributes are FuzzyCMeans's; `weights_` holds the columns' learned importances.
    """

    n_clusters: int = 3
    _: KW_ONLY
    shape: str | None = None
    random_state: Any = 0

    def fit(self, X: Data, y: Data = None) -> Self:
        """Find the groups of (n, s) rows, in which NaN is a blank. `y` is ignored."""
        rows = self._rows(X, reset=True)
        if len(rows) == 1:
            raise InputError("No shape can be learned from n_samples=1.")
        found = gath_geva(rows, self._count(rows), shape=self.shape, seed=_seed(self.random_state))
        return self._keep(found, rows)


def _weighted_rows(rows: Floats, sample_weight: Data) -> tuple[Floats, Floats | None]:
    """Rows and item weights. Whole weights become copies, to affect the start and entropies too."""
    if sample_weight is None:
        return rows, None
    weights = _check_sample_weight(sample_weight, rows[:, 0], ensure_non_negative=True)
    if not weights.any():
        raise InputError("Every sample_weight is zero; at least one row must count.")
    if weights.sum() <= _MOST_REPEATED and not (weights % 1).any():
        return rows.repeat(weights.astype(np.intp), axis=0), None
    return rows[weights > 0], weights[weights > 0]


def _seed(random_state: Any) -> Any:
    if isinstance(random_state, int | np.integer):
        return random_state
    return int(check_random_state(random_state).randint(2**31))
