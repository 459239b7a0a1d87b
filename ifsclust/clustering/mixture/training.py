"""The rows that a mixture is fitted to, as z-scores."""

from functools import cache
from typing import Self

import attrs
import numpy as np

from ifsclust.clustering.dataset import checked_item_weights, criterion_weights
from ifsclust.clustering.engine.dask_rows import rows_of
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Features, Layout
from ifsclust.clustering.metrics import require_narrow
from ifsclust.clustering.mixture.sample import SAMPLE_ROWS, Sample, covering_rows, imputed
from ifsclust.clustering.mixture.starts import best_kmeans
from ifsclust.clustering.mixture.variables import MOST_COLUMNS, Variables, standardize
from ifsclust.clustering.sampling import CANONICAL_ROWS, canonical_order
from ifsclust.clustering.settings import Settings
from ifsclust.clustering.space import Space
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats, Ints

_SAMPLE_PER_GROUP = 40
# Log scales are judged within this many k-means groups, which are found before taking any logs.
_PRELIMINARY_GROUPS = 8


@attrs.frozen(eq=False)
class TrainingSet:
    """All items, or a random 50,000, in an order that depends only on their values.

    Attributes:
        rows: The items in `space`, with weights of mean 1.
        offset: The log-Jacobian per item, which turns J of z-scores into J in the data's units.
        population: The summed weight of all items, including those that were not drawn.
    """

    space: Space
    variables: Variables
    rows: MemoryRows
    offset: float
    population: float

    @classmethod
    def of(cls, features: Features, settings: Settings) -> Self | None:
        """Draw the rows and standardize them. The result is None if all items are equal."""
        require_narrow(features, MOST_COLUMNS, "gath-geva")
        layout, (drawn, weights, total_weight) = features.layout, _drawn(features, settings)
        values = rows_of(features.values).take(drawn).points.astype(np.float64)
        # An infinite value is refused later, by `Space.embed`, which can name its row.
        values[np.isinf(values)] = np.nan
        used = _in_use(features, settings)[layout.owners]
        space, variables = standardize(values, layout, used, None)
        if not len(variables.columns):
            return None
        unlogged = MemoryRows(space.embed(values), space.shares, weights)
        order = canonical_order(unlogged)
        order = order[unlogged.whole.has_known[order]]
        population = total_weight * weights[order].sum() / weights.sum()
        values, weights = values[order], weights[order] / weights[order].mean()

        @cache
        def preliminary_labels() -> Ints:
            points = unlogged.whole.points[order]
            return best_kmeans(
                points[None], weights, _PRELIMINARY_GROUPS, settings.generator()
            ).ravel()

        space, variables = standardize(values, layout, used, preliminary_labels)
        rows = MemoryRows(space.embed(values), space.shares, weights, settings.threads)

        # By the change of variables, each known number adds ln(sqrt(2 pi) / |dz / dx|) to J.
        assert space.transform is not None
        slopes = (space.factors * space.transform.slopes(values))[:, variables.numeric]
        known = ~np.isnan(rows.points[:, variables.numeric])
        offsets = np.log(np.sqrt(2 * np.pi) / slopes).sum(axis=1, where=known)
        return cls(space, variables, rows, np.average(offsets, weights=weights), population)

    @property
    def features(self) -> Features:
        """The modelled variables as plain numbers, for c-means."""
        columns = self.variables.columns
        return Features(self.rows.points[:, columns], Layout.uniform("number", len(columns)))

    def sample(self, c: int, rng: np.random.Generator) -> Sample:
        """Enough of the rows to compare fits of up to c groups."""
        variables, item_weights = self.variables, self.rows.whole.weights
        z, levels = variables.read(self.rows.points)
        size = max(SAMPLE_ROWS, _SAMPLE_PER_GROUP * c)
        at, weights = covering_rows(np.hstack([np.nan_to_num(z), levels]), size, rng)
        weights *= item_weights[at] / np.average(item_weights[at], weights=weights)
        effect = design_effect(item_weights)
        return Sample(
            imputed(z[at]), levels[at], weights, variables.floors, variables.categories, effect
        )


def design_effect(weights: Floats) -> float:
    """Kish's design effect: how many weighted items tell as much as one unweighted item."""
    return float(((weights / weights.mean()) ** 2).mean())


def _drawn(features: Features, settings: Settings) -> tuple[Ints, Floats, float]:
    """Up to 50,000 random rows of positive weight, their weights, and the sum of all weights."""
    n, rng = len(features), settings.generator()
    if (given := checked_item_weights(settings.item_weights, features)) is None:
        rows = np.sort(rng.choice(n, min(n, CANONICAL_ROWS), replace=False))
        return rows, np.ones(len(rows)), n
    weights = np.asarray(given)
    rows = np.sort(rng.permutation(np.flatnonzero(weights))[:CANONICAL_ROWS])
    return rows, weights[rows] / weights.max(), float(weights.sum())


def _in_use(features: Features, settings: Settings) -> Bools:
    """(s,) whether each criterion has weight."""
    weights = criterion_weights(features, settings.weights, settings.threads)
    if weights is None:
        return np.ones(len(features.layout.forms), bool)
    if np.ptp(weights.values[weights.values > 0]) > 1e-12:
        raise InputError(
            "gath-geva learns what each criterion counts for, so weights must be equal or 0. "
            "To group by your weights, use ifs-fcm."
        )
    return weights.values > 0
