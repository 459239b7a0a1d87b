"""Bootstrap stability of a grouping, under resampled items, experts and weights."""

from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.clustering.engine.rows import NO_GROUP
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import Progress, check_whole
from ifsclust.decision.group_ranking import group_means
from ifsclust.decision.pipeline import ClusterOptions, Prepared
from ifsclust.errors import InputError
from ifsclust.ranking.resampling import draw_experts, draw_weights
from ifsclust.ranking.result import Ranking, standings
from ifsclust.ranking.weighting import Weighting
from ifsclust.table import DecisionTable
from ifsclust.values import Bools, Floats, Ints, Tabular, Value, seal

# A resample has up to about this many rows, and at least this many of each group that has them.
_FITTED_ROWS, _LEAST_PER_GROUP = 2000, 20
_MOST_RESAMPLES, _FEWEST_RESAMPLES = 100, 20
# Resamples x items x groups x coordinates that take a second or two.
_BUDGET = 4_000_000
# Resamples are fitted to this loose tolerance, since labels settle long before the centers do.
_TOLERANCE = 1e-3


@attrs.frozen(eq=False)
class Stability(Value, Tabular):
    """How often the result held under resampling. Memberships, in contrast, describe one fit.

    Attributes:
        items: (n,) how often each item kept its group; NaN for an item with no group.
        groups: (c,) the mean over each group's members; NaN for an empty group.
        best_group: How often the best group stayed the best; None if nothing was ranked.
        resamples: How many resamples could be grouped.
    """

    items: Floats
    groups: Floats
    best_group: float | None
    resamples: int

    def to_frame(self) -> pl.DataFrame:
        """A row per item, in file order."""
        return pl.Series("stability", self.items, nan_to_null=True).to_frame()

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values, with null for NaN."""
        items, groups = (np.where(np.isnan(s), None, s).tolist() for s in (self.items, self.groups))  # type: ignore[call-overload]
        return {
            "items": items,
            "groups": groups,
            "best_group": self.best_group,
            "resamples": self.resamples,
        }


def stability(
    table: DecisionTable,
    recipe: ClusterOptions,
    partition: Partition,
    *,
    resamples: int | None = None,
    ranking: Ranking | None,
) -> Stability:
    """Bootstrap stability (after Hennig 2007): the share of resamples in which the result holds.

    Each resample weighs the experts at random, perturbs the criteria's weights, and draws each
    group's items with replacement. The method starts afresh on those, and then places every item.

    Args:
        table: What was grouped.
        recipe: How.
        partition: The result.
        resamples: By default 100, and down to 20 as the table grows.
        ranking: The table's ranking, if it has one, by which to follow the best group too.
    """
    prepared, labels, c = recipe.prepare(table), partition.labels, partition.c
    if resamples is None:
        affordable = _BUDGET // (prepared.features.values.size * c)
        if recipe.algorithm.learns_space:  # Each run of it fits many mixtures.
            affordable = 0
        resamples = int(np.clip(affordable, _FEWEST_RESAMPLES, _MOST_RESAMPLES))
    check_whole("resamples", resamples, 1)
    trial, rng = _Resampler(table, recipe, prepared, partition), np.random.default_rng(recipe.seed)
    best = _best(ranking, table.columns, prepared.weights, labels, c) if ranking else None
    kept, best_kept, done = np.zeros(len(labels)), 0, 0
    for number in range(resamples):
        if progress := recipe.options.get("progress"):
            progress(Progress("resampling", number, resamples))
        columns, weights, rows = trial.draw(rng)
        try:
            found = trial.regroup(columns, weights, rows)
        except InputError as error:
            # Skip a resample that has, say, too few distinct items or no cut with c groups.
            if not done and number == resamples - 1:
                raise InputError(f"No resample of this table can be grouped. {error}") from None
            continue
        done += 1
        origins = _matched_groups(labels, found, c)
        kept += origins[found] == labels
        if ranking is not None and best is not None:
            drawn = tuple(cells[rows] for cells in columns)
            leaders = origins[:-1][_best(ranking, drawn, weights, found[rows], len(origins) - 1)]
            best_kept += bool(best[leaders[leaders != NO_GROUP]].any())
    grouped = labels != NO_GROUP
    items = np.where(grouped, kept / done, np.nan)
    groups = group_means(items[grouped], labels[grouped], c)
    return Stability(seal(items), seal(groups), None if best is None else best_kept / done, done)


@attrs.define(eq=False)
class _Resampler:
    """What all resamples share. The scales and the fuzzifier stay as they were."""

    table: DecisionTable
    recipe: ClusterOptions
    prepared: Prepared
    partition: Partition
    by_group: Ints = attrs.field(init=False)
    sizes: Ints = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.by_group = np.argsort(self.partition.labels, kind="stable")
        self.sizes = np.bincount(self.partition.labels - NO_GROUP)

    def draw(self, rng: np.random.Generator) -> tuple[tuple[Floats, ...], Weights, Ints]:
        """One resample: the cells under reweighted experts, the criteria's weights and the rows."""
        columns, weights = draw_experts(self.table, rng), self.prepared.weights
        if self.recipe.algorithm.takes_weights(self.recipe.options):
            weights = Weights(draw_weights(weights.values, rng), names=weights.names)
        # Drawing group by group keeps a small group from vanishing by the draw alone.
        sizes = self.sizes
        quotas = np.minimum(
            sizes, np.maximum(sizes * _FITTED_ROWS // sizes.sum(), _LEAST_PER_GROUP)
        )
        places = np.repeat(np.cumsum(sizes) - sizes, quotas) + rng.integers(
            np.repeat(sizes, quotas)
        )
        if self.recipe.algorithm.learns_space:
            # To a mixture, a few copies of one stray item would look like a tight group.
            places = np.unique(places)
        return columns, weights, np.sort(self.by_group[places])

    def regroup(self, columns: tuple[Floats, ...], weights: Weights, rows: Ints) -> Ints:
        """(n,) labels of all items, from a fit to some rows."""
        method, features = self.recipe.algorithm, self.prepared.features
        if columns is not self.table.columns:
            features = attrs.evolve(features, values=self.prepared.encoding.encode(columns))
        keywords = self.recipe.keywords(
            attrs.evolve(
                self.prepared, features=features, weighting=Weighting("perturbed", weights)
            )
        )
        fixed = {"m": self.partition.m, "progress": None}
        if keywords.get("stop", "centers") == "centers" and "tol" not in method.defaults:
            fixed["tol"] = _TOLERANCE
        keywords |= {name: value for name, value in fixed.items() if name in method.options}
        if keywords.get("item_weights") is not None:
            keywords["item_weights"] = np.asarray(keywords["item_weights"])[rows]
        start = keywords.get("init", "")
        c = self.partition.c if isinstance(start, str) else len(start)
        cut = any(keywords.get(name) is not None for name in method.count_set_by)
        found = method.run(features.take(rows), None if cut else c, **keywords)
        if found.tree is None and found.fixed is None:
            return found.predict(features)
        # Without centers, an item goes with the drawn item that is nearest to it.
        leaves = np.arange(len(rows)) if found.tree is None else found.tree.leaves
        nearest = found.data.place(features, "items").nearest(found.data.rows.whole.points[leaves])
        return np.append(found.labels[leaves], NO_GROUP)[nearest]


def _matched_groups(labels: Ints, found: Ints, c: int) -> Ints:
    """Hungarian matching: each found group's original group. Index -1 holds NO_GROUP."""
    from scipy.optimize import linear_sum_assignment

    width = int(found.max()) - NO_GROUP + 1
    cells = (labels - NO_GROUP).astype(np.intp) * width + (found - NO_GROUP)
    shared = np.bincount(cells, minlength=(c + 1) * width).reshape(-1, width)[1:, 1:]
    first, later = linear_sum_assignment(shared, maximize=True)
    origins = np.full(width, NO_GROUP)
    origins[later] = first
    return origins


def _best(
    ranking: Ranking, columns: tuple[Floats, ...], weights: Weights, labels: Ints, c: int
) -> Bools:
    """(c,) whether each group has the highest mean score, on the ranking's scales."""
    scores = ranking.scorecard.scores(columns, weights.values * (ranking.weights.values > 0))
    scored = (labels != NO_GROUP) & ~np.isnan(scores)
    return np.asarray(standings(group_means(scores[scored], labels[scored], c))[1] == 1)
