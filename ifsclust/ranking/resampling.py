"""Drawing a decision again: other weights, other experts, and hesitancy settled at random."""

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


def examined(ranking: Ranking, draws: int) -> Ranking:
    """Add each committee member's winner and, if `draws` is not 0, the resampling results."""
    if draws:
        wins, shares = first_places(ranking, draws), acceptability(ranking, draws)
        ranking = attrs.evolve(ranking, wins=wins, draws=draws, acceptability=shares)
    winners = winners_by_member(ranking)
    return attrs.evolve(ranking, member_winners=winners) if winners else ranking


def first_places(ranking: Ranking, draws: int) -> Floats:
    """(n,) each item's share of first places when all is drawn again. Ties split one."""
    rows, rng = _contenders(ranking), np.random.default_rng(0)
    some, wins = ranking.table.take(rows), np.zeros(len(ranking.table))
    kinds = list(map(kind_of, some.criteria))
    fitting = _plausible_weights(ranking, draws) if _is_partly_known(ranking) else None
    for k in range(draws):
        cells = zip(kinds, draw_experts(some, rng), strict=True)
        columns = [kind.resolved(each, rng.random(len(each))) for kind, each in cells]
        weights = draw_weights(ranking.weights.values, rng) if fitting is None else fitting[k]
        first = rows[are_first(ranking.rescored(columns, weights))]
        wins[first] += 1 / len(first)
    return seal(wins / draws)


def acceptability(ranking: Ranking, draws: int = DRAWS) -> smaa.Acceptability:
    """SMAA over the weights that fit, in file order. An item that takes no part has NaN.

    Of a long table only the first ranks are given, since the others would need every item.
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
    """Roughly how often the winner is first under the weights that fit, from fewer draws."""
    rows, count = _contenders(ranking), _draw_count(ranking, DRAWS) // 5
    at, scores = int(rows.searchsorted(ranking.order[0])), _scorer(ranking, rows)
    blocks = map(scores, np.array_split(_plausible_weights(ranking, count), 1 + len(rows) // 50))
    with one_blas_thread(count * len(rows)):
        wins = sum(np.count_nonzero(x[:, at] >= x.max(axis=1) - ROUNDING) for x in blocks)
    return wins / count


def winners_by_member(ranking: Ranking) -> dict[str, list[str]]:
    """Who would win by each member's weights alone, if a committee's judgments gave the weights."""
    typed, table = ranking.resolved.typed, ranking.table
    if typed is None or typed.judgments is None or typed.spread is None:
        return {}
    found = {}
    for member, own in typed.judgments.by_member.items():
        scores = ranking.rescored(table.columns, _normalized(ranking, own.values @ typed.spread))
        found[member] = table.names.filter(are_first(scores)).to_list()
    return found


def weights_are_open(ranking: Ranking) -> bool:
    """Whether nobody stated the weights, or many weights fit what was stated."""
    return ranking.resolved.name == "auto" or _is_partly_known(ranking)


def _draw_count(ranking: Ranking, draws: int) -> int:
    """Points are linear in the weights, so many more draws cost next to nothing."""
    return max(draws, smaa.DRAWS) if ranking.method == "points" else draws


def _is_partly_known(ranking: Ranking) -> bool:
    typed = ranking.resolved.typed
    return typed is not None and typed.judgments is not None and typed.judgments.partly_known


def _plausible_weights(ranking: Ranking, count: int) -> Floats:
    """(count, s) random weights that fit what was stated, or that lie near exact weights."""
    typed, weights, rng = ranking.resolved.typed, ranking.weights, np.random.default_rng(0)
    if typed and typed.judgments and typed.spread is not None and _is_partly_known(ranking):
        return _normalized(ranking, typed.judgments.draw(count, rng) @ typed.spread)
    shape, places = (count, len(weights)), np.argsort(by_name(weights.names or ()))
    if ranking.resolved.name == "auto":
        return _normalized(ranking, rng.exponential(size=shape)[:, places])
    return _normalized(ranking, weights.values * rng.lognormal(0, _WEIGHT_SPREAD, shape)[:, places])


def _normalized(ranking: Ranking, weights: Floats) -> Floats:
    """Set to 0 the weights of criteria that the ranking does not use, and rescale the rest."""
    used = weights * (ranking.weights.values > 0)
    return np.asarray(used / used.sum(axis=-1, keepdims=True))


def _contenders(ranking: Ranking) -> Ints:
    """The rows that are resampled: all, or of a long table the best and the extreme ones."""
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
