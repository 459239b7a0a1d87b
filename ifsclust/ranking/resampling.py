"""How often each item wins when weights, experts and hesitancy are varied at random."""

from collections.abc import Callable

import attrs
import numpy as np

from ifsclust.criteria.experts import merge_panel
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.sampling import extreme_rows
from ifsclust.judgments import smaa
from ifsclust.judgments.base import by_name
from ifsclust.ranking.methods import ROUNDING, are_first
from ifsclust.ranking.result import Ranking
from ifsclust.system.parallel import one_blas_thread
from ifsclust.table import DecisionTable
from ifsclust.values import Floats, Ints, seal

DRAWS = 500
# Each weight is multiplied by exp(z / 4): in 19 of 20 draws, by between 0.6 and 1.6.
_WEIGHT_SPREAD = 0.25
_CONTENDERS, _RANKS_OF_LONG_TABLE = 2_000, 3


def draw_weights(weights: Floats, rng: np.random.Generator) -> Floats:
    drawn = weights * rng.lognormal(0, _WEIGHT_SPREAD, len(weights))
    return np.asarray(drawn / drawn.sum())


def draw_experts(table: DecisionTable, rng: np.random.Generator) -> tuple[Floats, ...]:
    """The cells, merged under random expert weights (the Bayesian bootstrap, Rubin 1981).

    The ordinary bootstrap drops experts, and would blank the cells that only those had rated.
    """
    if (panel := table.panel) is None:
        return table.columns
    return merge_panel(panel, panel.weights * rng.exponential(size=len(panel.weights)))


def resampled(ranking: Ranking, draws: int) -> Ranking:
    """The ranking with its `wins` and its `acceptability`."""
    wins, shares = first_places(ranking, draws), acceptability(ranking, draws)
    return attrs.evolve(ranking, wins=wins, draws=draws, acceptability=shares)


def first_places(ranking: Ranking, draws: int) -> Floats:
    """(n,) each item's share of first places over the draws. Items that tie share a win."""
    rows, rng = _contenders(ranking), np.random.default_rng(0)
    some, wins = ranking.table.take(rows), np.zeros(len(ranking.table))
    kinds = list(map(kind_of, some.criteria))
    fitting = _plausible_weights(ranking, draws) if ranking.resolved.partly_known else None
    for k in range(draws):
        cells = zip(kinds, draw_experts(some, rng), strict=True)
        columns = [kind.resolved(each, rng.random(len(each))) for kind, each in cells]
        weights = draw_weights(ranking.weights.values, rng) if fitting is None else fitting[k]
        first = rows[are_first(ranking.rescored(columns, weights))]
        wins[first] += 1 / len(first)
    return seal(wins / draws)


def acceptability(ranking: Ranking, draws: int = DRAWS) -> smaa.Acceptability:
    """Each item's share of each rank, over random weights that fit what was stated (SMAA).

    In a long table only the contenders take part, and the other items have NaN. Only the first
    ranks are then given, since the later ones would need every item.
    """
    rows, count = _contenders(ranking), _draw_count(ranking, draws)
    weights, scores = _plausible_weights(ranking, count), _scorer(ranking, rows)
    found = smaa.tally(weights, lambda some: scores(weights[some]), len(rows))
    ranks = len(rows) if len(rows) == len(ranking.order) else _RANKS_OF_LONG_TABLE

    def of_all(part: Floats) -> Floats:
        full = np.full((len(ranking.table), part.shape[1]), np.nan)
        full[rows] = part
        return seal(full)

    return smaa.Acceptability(of_all(found.shares[:, :ranks]), of_all(found.central_weights))


def winners_share(ranking: Ranking) -> float:
    """The winner's share of first places in `acceptability`, estimated from fewer draws."""
    rows, count = _contenders(ranking), _draw_count(ranking, DRAWS) // 5
    at, scores = int(rows.searchsorted(ranking.order[0])), _scorer(ranking, rows)
    blocks = map(scores, np.array_split(_plausible_weights(ranking, count), 1 + len(rows) // 50))
    with one_blas_thread(count * len(rows)):
        wins = sum(np.count_nonzero(x[:, at] >= x.max(axis=1) - ROUNDING) for x in blocks)
    return wins / count


def weights_are_open(ranking: Ranking) -> bool:
    """Whether nobody stated the weights, or many weights fit what was stated."""
    return ranking.resolved.name == "auto" or ranking.resolved.partly_known


def _draw_count(ranking: Ranking, draws: int) -> int:
    """How many weights to draw. Points get more, since each draw is only a matrix product."""
    return max(draws, smaa.DRAWS) if ranking.method == "points" else draws


def _plausible_weights(ranking: Ranking, count: int) -> Floats:
    """(count, s) random weights that fit what was stated, or that lie near exact weights."""
    weights, rng = ranking.weights, np.random.default_rng(0)
    if ranking.resolved.partly_known:
        return ranking.usable(ranking.resolved.draw(count, rng))
    # The draws go to the criteria in order of name, so that the columns' order changes nothing.
    shape, by_criterion = (count, len(weights)), np.argsort(by_name(weights.names or ()))
    if ranking.resolved.name == "auto":
        return ranking.usable(rng.exponential(size=shape)[:, by_criterion])
    return ranking.usable(weights.values * rng.lognormal(0, _WEIGHT_SPREAD, shape)[:, by_criterion])


def _contenders(ranking: Ranking) -> Ints:
    """The rows to resample. A long table gives only its best items and each column's extremes."""
    if len(ranking.order) <= _CONTENDERS:
        return np.sort(ranking.order)
    return np.union1d(ranking.order[:_CONTENDERS], extreme_rows(ranking.table.columns))


def _scorer(ranking: Ranking, rows: Ints) -> Callable[[Floats], Floats]:
    """A function from (k, s) weights to the (k, rows) scores under them."""
    if ranking.method == "points":
        values = np.nan_to_num(ranking.values[:, rows])
        return lambda weights: weights @ values
    columns = [cells[rows] for cells in ranking.table.columns]
    return lambda weights: np.nan_to_num([ranking.rescored(columns, each) for each in weights])
