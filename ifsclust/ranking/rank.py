"""Ranking a table, by the name of a method or by a function."""

from collections.abc import Iterator, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any, Unpack

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.algebra.entropy import Entropy
from ifsclust.criteria.criterion import unread_ratings
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.doubts import unanswered
from ifsclust.errors import InputError, choose, listed
from ifsclust.ranking.changes import Earlier
from ifsclust.ranking.methods import (
    FORMULAS,
    ROUNDING,
    Formula,
    OwnRanking,
    Working,
    are_first,
    compromise_set,
    name_of,
    own_method,
)
from ifsclust.ranking.normalized_matrix import NormalizedMatrix
from ifsclust.ranking.points import Scorecard
from ifsclust.ranking.requirements import Points
from ifsclust.ranking.resampling import DRAWS, resampled
from ifsclust.ranking.result import Ranking
from ifsclust.ranking.trials import tried
from ifsclust.ranking.weighting import (
    OWN,
    GivenWeights,
    Weighting,
    check_entropy,
    constant_warning,
    resolve_weights,
    undirected,
)
from ifsclust.reading.guess.fields.directions import missing_directions
from ifsclust.system.atomic import PathLike
from ifsclust.table import DecisionTable
from ifsclust.table_like import TableKeywords, TableLike, as_table
from ifsclust.text.labels import named_items
from ifsclust.values import Bools, Floats, seal

RANKINGS = ("points", *FORMULAS)
# The options that only one method takes.
METHOD_OF_OPTION = {"range": "points", "v": "vikor", "lam": "waspas"}


def rank(
    table: TableLike,
    method: str | OwnRanking = "points",
    *,
    weights: GivenWeights = None,
    entropy: Entropy | None = None,
    stability: bool | int = False,
    v: float | None = None,
    lam: float | None = None,
    since: PathLike | Mapping[str, Any] | None = None,
    **stated: Unpack[TableKeywords],
) -> Ranking:
    """Rank a table's items. Where the winner depends on a doubt, it raises an error that asks.

    Args:
        table: From `read_table`, or a data frame, a matrix or an array.
        method: A name in `RANKINGS`, or a function `f(matrix, weights)` that returns a score for
            each row. It gets an IFMatrix with no blanks, in which more is always better.
        weights: As for `weigh`. "topsis-boran" uses IF numbers and importance words as they are.
        entropy: The name of the entropy formula.
        stability: Also count how often each item wins when weights, experts and hesitancy are
            varied at random. It is the number of draws, or True for 500.
        v: For "vikor", the share of the summed regret S in Q. By default 0.5.
        lam: For "waspas", lambda: the share of the weighted sum in the score. By default 0.5.
        since: An earlier result, as a file of `--json` or from `to_dict`, to list the changes.
        stated: `cost`, `benefit`, `range`, `assume`, `marks`, `amount`, `target`, `require`,
            `exclude`, `blanks`, `real`, `slip` and `raters_of`, as for `read_table`.
    """
    if isinstance(stability, bool | np.bool_ | None):
        stability = DRAWS if stability else 0
    if not (isinstance(stability, Integral) and stability >= 0):
        raise InputError(f"stability must be True, False or a number of draws, not {stability!r}.")
    table = as_table(table, "rank", stated)
    if method != "points" and table.options.range:
        raise InputError(
            f"--range has no effect on {name_of(method)}. Leave it out, or use --method points."
        )
    weighting = resolve_weights(table, weights, entropy)
    check_entropy(weighting.name, entropy)
    ranking = rank_or_ask(table, weighting, method, v=v, lam=lam)
    if since is not None:
        score = partial(ranking.rescored, weights=ranking.weights.values)
        changes = Earlier.of(since, table, ranks=True).rank_changes(
            ranking.table, ranking.ranks, score if method == "points" else None
        )
        ranking = attrs.evolve(ranking, changes=changes)
    return resampled(ranking, int(stability)) if stability else ranking


def _formula(method: str | OwnRanking, shares: dict[str, float | None]) -> Formula | None:
    """The method's function with its options `v` or `lam` bound, or None for "points"."""
    given = {name: share for name, share in shares.items() if share is not None}
    for name, share in given.items():
        if method != (taker := METHOD_OF_OPTION[name]):
            raise InputError(f"--{name} has no effect on {name_of(method)}. Use --method {taker}.")
        if not (isinstance(share, Real) and 0 <= share <= 1):
            raise InputError(f"--{name} must be a number from 0 to 1, not {share!r}.")
    if callable(method):
        return partial(own_method, method)
    known: dict[str, Formula | None] = {"points": None, **FORMULAS}
    formula = choose("ranking method", method, known)
    return partial(formula, **given) if formula and given else formula


def rank_or_ask(
    table: DecisionTable,
    weighting: Weighting,
    method: str | OwnRanking = "points",
    **shares: float | None,
) -> Ranking:
    """Rank, or raise an error that asks if the winner depends on an open doubt.

    Every result that names a winner to the user must come from here, and not from `rank_under`.
    """

    def weighed(other: DecisionTable) -> Weighting:
        if other is table:
            return weighting
        # Most answers change no cell, and measuring the entropies again would double their cost.
        same_cells = list(map(id, other.columns)) == list(map(id, table.columns))
        return resolve_weights(other, *weighting.asked, weighting if same_cells else None)

    def ranker(other: DecisionTable) -> Ranking:
        if other.deferred:
            ungated = rank_under(other, weighed(other))
            other = Points(ungated.scorecard, ungated.weights.values).qualifying(other)
        return rank_under(other, weighed(other), method, **shares)

    return tried(table, ranker)


def qualified(
    table: DecisionTable, weights: GivenWeights, entropy: Entropy | None
) -> DecisionTable:
    """The table without the items that fail a requirement on points, such as score>=60%."""
    if not table.deferred:
        return table
    return rank_or_ask(table, resolve_weights(table, weights, entropy)).table


def rank_under(
    table: DecisionTable,
    weighting: Weighting,
    method: str | OwnRanking = "points",
    **shares: float | None,
) -> Ranking:
    """Rank under weights that are already resolved. `shares` are `v` and `lam`."""
    formula = _formula(method, shares)
    if reason := unread_ratings(table.ignored):
        raise InputError(reason)
    weights = _without_categories(table, weighting)
    scorecard = Scorecard.of(table)
    values = seal(scorecard.values(table.columns, weights.values))
    if formula is None:
        working: Working = {"score": weights.values @ values}
    else:
        cells = table.criteria, table.columns
        working = formula(
            NormalizedMatrix.of(*cells, weights.values, weighting.importances, scorecard.worst)
        )
    first = are_first(working["score"])
    return Ranking(
        table=table,
        method=name_of(method),
        formula=formula,
        weights=weights,
        scorecard=scorecard,
        values=values,
        working=working,
        resolved=weighting,
        warnings=(
            *weighting.warnings,
            *(() if weighting.name == OWN else _against_own_total(table, first)),
            *_column_warnings(table, weighting.weights, weights.values),
            *_blank_warnings(table, weights.values, working["score"]),
            *(_no_clear_winner(table, working) if method == "vikor" else ()),
        ),
    )


def rankable(table: DecisionTable, weights: Weights) -> bool:
    """Whether `rank` has a criterion to go by, the direction of each, and all the ratings."""
    known = not (undirected(table, weights) or unread_ratings(table.ignored))
    return known and bool(weights.values[_ordered(table)].any())


def _ordered(table: DecisionTable) -> Bools:
    """(s,) which criteria can rank the items. A category or a blank column cannot."""
    pairs = zip(table.criteria, table.columns, strict=True)
    return np.array([kind_of(c).ordered and not blanks(cells).all() for c, cells in pairs])


def _without_categories(table: DecisionTable, weighting: Weighting) -> Weights:
    """The weights, with those of categories and blank columns passed to the other criteria."""
    weights, ordered = weighting.weights, _ordered(table)
    if names := undirected(table, weights):
        raise unanswered([missing_directions(names, table.criteria)])
    if not (values := weights.values * ordered).any():
        raise InputError("Nothing to rank on: only categories have weight, and they have no order.")
    # Percentages that the user gave stay as they are, and the unnamed criteria share the rest.
    if weighting.typed is not None and (sharing := weighting.typed.sharing & ordered).any():
        values[sharing] = weights.values[weighting.typed.sharing].sum() / sharing.sum()
    return Weights(values, weights.entropies, weights.names)


def _no_clear_winner(table: DecisionTable, working: Working) -> Iterator[str]:
    if (proposed := compromise_set(working)).sum() > 1:
        items = named_items(table.names, proposed)
        yield f"VIKOR finds no clear winner. Its compromise set is {items}."


def _against_own_total(table: DecisionTable, first: Bools) -> Iterator[str]:
    """Warn if the table's own total has another winner, which suggests a misreading."""
    if table.leaders and any(criterion.direction == "benefit" for criterion in table.criteria):
        leading = table.names.is_in(list(table.leaders)).to_numpy()
        if leading.any() and not first[leading].any():
            yield (
                f"The table's own total puts {named_items(table.names, leading)} first. Check the "
                "weights and directions: a score for price is no cost, since more is better."
            )


def _column_warnings(table: DecisionTable, given: Weights, used: Floats) -> Iterator[str]:
    """Warn of criteria that do not count, and of numbers that lie outside their scale."""
    yield from constant_warning(table, given)
    if len(places := np.flatnonzero((used == 0) & (given.values > 0))):
        names = listed([table.criteria[j].name for j in places])
        yield f"Not ranked on, since a category has no order: {names}."
    for criterion, cells, weight in zip(table.criteria, table.columns, used, strict=True):
        scale = criterion.value_scale
        if weight and scale and scale.rule in ("range", "marks"):
            numbers = kind_of(criterion).score(cells)
            if (beyond := (numbers < scale.low) | (numbers > scale.high)).any():
                items = named_items(table.names, beyond)
                yield f"Outside the range of {criterion.name}, and counted as its end: {items}."


def _blank_warnings(table: DecisionTable, weights: Floats, scores: Floats) -> Iterator[str]:
    """Name the items that have blanks, by how much of their score rests on them."""
    pairs = zip(weights, map(blanks, table.columns), strict=True)
    if not (weighted := [weight * blank for weight, blank in pairs if blank.any()]):
        return
    blank_weight, unranked = np.sum(weighted, axis=0), np.isnan(scores)
    estimated, mostly = (blank_weight > 0) & ~unranked, blank_weight > 0.5 + ROUNDING
    worst = table.options.blanks == "worst"
    filled = "counted as the worst" if worst else "estimated from the known cells"
    for rows, treatment in (
        (estimated & ~mostly, f"Ranked with blanks {filled}"),
        (estimated & mostly, "Ranked on little, since most of what counts is blank"),
        (
            estimated & are_first(scores) & (not worst),
            "The first place rests on an estimate, so fill in the blanks of",
        ),
        (unranked, "Not ranked, since no cell that counts is known"),
    ):
        if rows.any():
            yield f"{treatment}: {named_items(table.names, rows)}."
