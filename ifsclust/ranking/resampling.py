"""Drawing a decision again: other weights, other experts, and hesitancy settled at random."""

from collections.abc import Callable, Sequence

import numpy as np

from ifsclust.criteria.experts import merge_panel
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.sampling import extreme_rows
from ifsclust.ranking.methods import are_first
from ifsclust.table import DecisionTable
from ifsclust.values import Floats, Ints, seal

DRAWS = 500
# Each weight is multiplied by exp(z / 4): in 19 of 20 draws, by between 0.6 and 1.6.
_WEIGHT_SPREAD = 0.25
_CONTENDERS = 2_000


def draw_weights(weights: Floats, rng: np.random.Generator) -> Floats:
    drawn = weights * rng.lognormal(0, _WEIGHT_SPREAD, len(weights))
    return np.asarray(drawn / drawn.sum())


def draw_experts(table: DecisionTable, rng: np.random.Generator) -> tuple[Floats, ...]:
    """The Bayesian bootstrap (Rubin 1981). Drawing whole experts would blank what one rated."""
    if (panel := table.panel) is None:
        return table.columns
    return merge_panel(panel, panel.weights * rng.exponential(size=len(panel.weights)))


def first_places(
    table: DecisionTable,
    weights: Floats,
    order: Ints,
    score: Callable[[Sequence[Floats], Floats], Floats],
    draws: int,
) -> Floats:
    """(n,) each item's share of first places under `score(columns, weights)`. Ties split one.

    Of a long table, the first 2,000 in `order` take part, with those that are extreme on something.
    """
    rows = np.union1d(order[:_CONTENDERS], extreme_rows(table.columns))
    some, rng, wins = table.take(rows), np.random.default_rng(0), np.zeros(len(table))
    kinds = list(map(kind_of, table.criteria))
    for _ in range(draws):
        cells = zip(kinds, draw_experts(some, rng), strict=True)
        columns = [kind.resolved(each, rng.random(len(each))) for kind, each in cells]
        first = rows[are_first(score(columns, draw_weights(weights, rng)))]
        wins[first] += 1 / len(first)
    return seal(wins / draws)
