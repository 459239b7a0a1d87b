"""The rows that shapes are learned from, with the IFS-FCM groups that learning starts at."""

from typing import Self

import attrs
import numpy as np

from ifsclust.clustering.cmeans.fit import fit_cmeans
from ifsclust.clustering.dataset import (
    Dataset,
    SharedFeatures,
    checked_item_weights,
    criterion_weights,
)
from ifsclust.clustering.engine.dask_rows import rows_of
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Features, Layout
from ifsclust.clustering.metrics import require_narrow
from ifsclust.clustering.mixture.estimation import Shape
from ifsclust.clustering.mixture.sample import SAMPLE_ROWS, Sample, covering_rows, imputed
from ifsclust.clustering.mixture.starts import starts, views_of
from ifsclust.clustering.mixture.variables import MOST_COLUMNS, Variables, standardize
from ifsclust.clustering.mixture.vote import Vote, vote
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.sampling import CANONICAL_ROWS, canonical_order
from ifsclust.clustering.settings import Settings
from ifsclust.clustering.space import Space
from ifsclust.errors import InputError
from ifsclust.parallel import one_blas_thread
from ifsclust.values import Bools, Floats, Ints

# A vote holds all groups' rows.
MOST_GROUPS = 100
ROWS_PER_GROUP = 8
_SAMPLE_PER_GROUP = 40
_START_ROWS = 8192


@attrs.frozen(eq=False)
class Survey:
    """The rows that are looked at: all, or a random 50,000, in an order that their content sets.

    Attributes:
        values: (n, k) features.
        weights: (n,) how much each item counts, with mean 1.
        used: (k,) whether each column's criterion has weight.
        scaled: The same as z-scores, without log scales.
    """

    values: Floats
    weights: Floats
    layout: Layout
    used: Bools
    scaled: Features
    settings: Settings
    population: float

    @classmethod
    def of(cls, features: Features, settings: Settings) -> Self | None:
        """None if all items are equal."""
        require_narrow(features, MOST_COLUMNS, "gath-geva")
        layout, (drawn, weights, population) = features.layout, _drawn(features, settings)
        values = rows_of(features.values).take(drawn).points.astype(np.float64)
        # The final space refuses an infinite value, and can say in which row it is.
        values[np.isinf(values)] = np.nan
        used = _in_use(features, settings)[layout.owners]
        space, variables = standardize(values, layout, used, None)
        if not len(variables.columns):
            return None
        rows = MemoryRows(space.embed(values), space.shares, weights)
        order = canonical_order(rows)
        order = order[rows.whole.stretch[order] > 0]
        scaled = rows.points[order][:, variables.columns]
        plain = Layout.uniform("number", scaled.shape[1])
        population *= weights[order].sum() / weights.sum()
        weights = weights[order] / weights[order].mean()
        shared = SharedFeatures(scaled, plain)
        return cls(values[order], weights, layout, used, shared, settings, population)

    def start(self, c: int) -> Ints:
        """(n,) labels by IFS-FCM."""
        few, settings = self.scaled, self.settings
        if len(few) > _START_ROWS:
            points = np.nan_to_num(few.values)
            few = few.take(covering_rows(points, _START_ROWS, settings.generator())[0])
        shared = {key: getattr(settings, key) for key in ("seed", "threads")}
        plain = Settings(weights="equal", tol=1e-4, **shared)
        data = Dataset.of(few, plain)
        found = Partition.of("ifs-fcm", data, plain, *fit_cmeans(data, c, plain, Prototypes))
        # Unlike `predict`, this one pass does not load the compiler.
        rows, centers = found.data.place(self.scaled, "items"), found.prototypes.centers
        return rows.each(lambda block: block.squared_distances(centers).argmin(axis=1), c)


def design_effect(weights: Floats) -> float:
    """Kish's count of the items under these weights that say as much as one of equal ones."""
    return float(((weights / weights.mean()) ** 2).mean())


def _drawn(features: Features, settings: Settings) -> tuple[Ints, Floats, float]:
    """Up to 50,000 random rows that count, their item weights, and the sum of all weights."""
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


@attrs.frozen(eq=False)
class Training:
    """A survey in its standard space, ready for votes.

    Attributes:
        rows: All of the survey's rows.
        drawn: Those of the `sample`, with their blanks.
        start: IFS-FCM's labels of the sample.
    """

    space: Space
    variables: Variables
    rows: MemoryRows
    drawn: MemoryRows
    sample: Sample
    views: list[Floats]
    start: Ints
    seed: int
    offset: float
    population: float

    @classmethod
    def of(cls, survey: Survey, c: int) -> Self:
        """From IFS-FCM's c groups."""
        start, settings = survey.start(c), survey.settings
        space, variables = standardize(survey.values, survey.layout, survey.used, start)
        rows = MemoryRows(
            space.embed(survey.values), space.shares, survey.weights, settings.threads
        )
        z, levels = variables.read(rows.points)
        points, size = (
            np.hstack([np.nan_to_num(z), levels]),
            max(SAMPLE_ROWS, _SAMPLE_PER_GROUP * c),
        )
        at, weights = covering_rows(points, size, settings.generator())
        weights *= survey.weights[at] / np.average(survey.weights[at], weights=weights)
        sample = Sample(
            imputed(z[at]),
            levels[at],
            weights,
            variables.floors,
            variables.categories,
            design_effect(survey.weights),
        )
        views = views_of(sample)
        # By the change of variables, each known number adds ln(sqrt(2 pi) / |dz / dx|) to J.
        assert space.warp is not None
        slopes = (space.factors * space.warp.slopes(survey.values))[:, variables.numeric]
        offset = (
            survey.weights @ np.log(np.sqrt(2 * np.pi) / slopes).sum(1, where=~np.isnan(z)) / len(z)
        )
        return cls(
            space,
            variables,
            rows,
            rows.take(at),
            sample,
            views,
            start[at],
            settings.seed,
            offset,
            survey.population,
        )

    def vote(self, c: int, shapes: list[Shape]) -> Vote | None:
        rng = np.random.default_rng([self.seed, c])
        # The products are many and small, so BLAS threads would mostly wait for each other.
        with one_blas_thread(SAMPLE_ROWS * len(self.sample)):
            found = starts(self.views, self.sample.weights, c, rng)
            found += [self.start] * int(self.start.max() == c - 1)
            return vote(self.sample, found, c, shapes)
