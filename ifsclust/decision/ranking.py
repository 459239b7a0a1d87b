"""Which item is best, and which group."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.clustering.features import Data
from ifsclust.clustering.partition import group_names
from ifsclust.decision.if_weights import if_weights
from ifsclust.decision.lookup import Cols
from ifsclust.decision.mentions import named_items
from ifsclust.decision.recipe import Recipe
from ifsclust.decision.scoring import GENERAL, ROUNDING, Contest, Totals, topsis_boran
from ifsclust.decision.table import DecisionTable, require_table
from ifsclust.decision.weighting import constant_warning, weigh
from ifsclust.errors import InputError, choose, listed
from ifsclust.values import Bools, Floats, Ints, Tabular, Value, seal

RANKINGS = (*GENERAL, "topsis-boran")
NO_RANK = 0
_NARROW = 0.1


@attrs.frozen(eq=False, repr=False)
class Ranking(Value, Tabular):
    """A table's items from best to worst. The arrays are in file order.

    Attributes:
        table: What was ranked, with its directions.
        method: A name in `RANKINGS`.
        weighting: "entropy", "equal", "critic" or "your own".
        weights: The criteria's weights; a category's is 0.
        scores: (n,) higher is better; NaN for an item with no known cell.
        ranks: (n,) 1 is best, and ties share the better rank; 0 where there is no score.
        winners: The names that topsis, mean and vikor each rank first.
        warnings: What the user should know, such as that those winners differ.
    """

    table: DecisionTable
    method: str
    weighting: str
    weights: Weights
    scores: Floats
    ranks: Ints
    winners: dict[str, tuple[str, ...]]
    warnings: tuple[str, ...]

    @property
    def order(self) -> Ints:
        """The rows of the ranked items, best first."""
        return np.argsort(self.ranks, kind="stable")[np.count_nonzero(self.ranks == NO_RANK) :]

    def to_frame(self) -> pl.DataFrame:
        """A row per item, in file order: `item`, `rank`, `score`."""
        ranks = pl.Series("rank", self.ranks).replace(NO_RANK, None)
        scores = pl.Series("score", self.scores, nan_to_null=True)
        return pl.DataFrame([self.table.names.alias("item"), ranks, scores])

    def to_dict(self) -> dict[str, Any]:
        """What `rank --json` prints."""
        frame = self.to_frame()
        return {
            "method": self.method,
            "items": frame["item"].to_list(),
            "scores": frame["score"].to_list(),
            "ranks": frame["rank"].to_list(),
            "winners": {method: list(names) for method, names in self.winners.items()},
            "criteria": [
                {"name": each.name, "kind": each.kind, "direction": each.direction, "weight": w}
                for each, w in zip(self.table.criteria, self.weights, strict=True)
            ],
            "ignored": [attrs.asdict(column) for column in self.table.ignored],
            "warnings": list(self.warnings),
            "notes": list(self.table.notes),
        }

    def __repr__(self) -> str:
        order = self.order
        names = list(map(repr, self.table.names.gather(order[:8])))
        return f"Ranking by {self.method}: {listed(names, 8, len(order))}"


@attrs.frozen(eq=False)
class GroupRanking(Value, Tabular):
    """Groups from best to worst.

    Attributes:
        scores: (c,) the mean score of the members; NaN if none has a score.
        ranks: (c,) 1 is best; 0 where there is no score.
        best: The row of each group's best item, or None.
    """

    scores: Floats
    ranks: Ints
    best: tuple[int | None, ...]

    def to_frame(self) -> pl.DataFrame:
        """A row per group: `group`, `rank` and `score`, null where there is no score."""
        ranks = pl.Series(self.ranks).replace(NO_RANK, None)
        scores = pl.Series(self.scores, nan_to_null=True)
        return pl.DataFrame({"group": group_names(len(ranks)), "rank": ranks, "score": scores})


def rank(
    table: DecisionTable,
    method: str = "topsis",
    *,
    weights: Data = "entropy",
    entropy: str | None = None,
    cost: Cols | None = None,
) -> Ranking:
    """Rank a table's items. A number or a yes/no is never ranked on a guessed direction.

    Args:
        table: From `read_table` or `DecisionTable.from_frame`.
        method: "topsis", "mean", "vikor" or "topsis-boran".
        weights: As for `weigh`. "topsis-boran" uses IF numbers and importance words as they are.
        entropy: The name of the entropy formula.
        cost: The criteria on which less is better, or "none". The rest are then benefits.
    """
    require_table(table, "rank")
    choose("ranking method", method, dict.fromkeys(RANKINGS))
    table = table if cost is None else table.with_costs(cost)
    weighting = Recipe(weights=weights, entropy=entropy).weighting
    given = weigh(table, weights, entropy)
    used = _without_categories(table, given)
    contest = Contest.of(table.criteria, table.columns, used.values)
    totals = Totals.of(contest)
    scores = {name: formula(totals) for name, formula in GENERAL.items()}
    if method not in GENERAL:
        importances = if_weights(weights, used)[list(contest.places)]
        scores[method] = topsis_boran(contest, importances)
    first = {name: each >= np.fmax.reduce(each) - ROUNDING for name, each in scores.items()}
    winners = {name: tuple(table.names.filter(pl.Series(first[name]))) for name in GENERAL}
    warnings = (*_dispute(table, first), *_cautions(table, given, contest.known, first[method]))
    if method != "vikor":
        warnings += _muted(table, contest)
    return Ranking(table, method, weighting, used, *standings(scores[method]), winners, warnings)


def undirected(table: DecisionTable, weights: Weights) -> tuple[str, ...]:
    """The criteria that would count in a ranking, but have no direction."""
    return tuple(
        criterion.name
        for criterion, weight in zip(table.criteria, weights, strict=True)
        if weight > 0 and criterion.kind != "category" and criterion.direction is None
    )


def rankable(table: DecisionTable, weights: Weights) -> bool:
    """Whether `rank` has a criterion to go by, and the direction of each."""
    return bool(weights.values[_ordered(table)].any()) and not undirected(table, weights)


def rank_groups(ranking: Ranking, labels: Ints, c: int) -> GroupRanking:
    """Rank c groups by the mean score of their members, given (n,) labels."""
    scored = (labels >= 0) & (ranking.ranks != NO_RANK)
    rows, n = np.flatnonzero(scored), len(labels)
    # One number that orders by rank and then by row.
    places = np.full(c, np.iinfo(np.int64).max)
    np.minimum.at(places, labels[rows], ranking.ranks[rows] * n + rows)
    scores, ranks = standings(group_means(ranking.scores[rows], labels[rows], c))
    best = (None if r == NO_RANK else int(p % n) for r, p in zip(ranks, places, strict=True))
    return GroupRanking(scores, ranks, tuple(best))


def group_means(scores: Floats, labels: Ints, c: int) -> Floats:
    """(c,) mean scores, NaN for an empty group."""
    sizes = np.bincount(labels, minlength=c)
    return np.bincount(labels, scores, minlength=c) / np.where(sizes > 0, sizes, np.nan)


def standings(scores: Floats) -> tuple[Floats, Ints]:
    """The scores with those that differ by rounding alone made equal, and their ranks."""
    order = np.argsort(-scores)[: np.count_nonzero(~np.isnan(scores))]
    ordered = scores[order]
    falls = np.diff(ordered, prepend=np.inf) < -ROUNDING
    leaders = np.maximum.accumulate(np.arange(len(order)) * falls)
    settled, ranks = np.full(len(scores), np.nan), np.full(len(scores), NO_RANK)
    settled[order], ranks[order] = ordered[leaders], leaders + 1
    return seal(settled), seal(ranks)


def _ordered(table: DecisionTable) -> Bools:
    return np.array([criterion.kind != "category" for criterion in table.criteria])


def _without_categories(table: DecisionTable, weights: Weights) -> Weights:
    if names := undirected(table, weights):
        raise InputError(
            f"Cannot rank without knowing whether more or less is better on: "
            f"{listed(names, most=20)}. Name those on which less is better with --cost COLS, or "
            "give --cost none if more is better on all; or end each header in (cost) or (benefit)."
        )
    if not rankable(table, weights):
        raise InputError("Nothing to rank on: only categories have weight, and they have no order.")
    return Weights(weights.values * _ordered(table), weights.entropies, weights.names)


def _dispute(table: DecisionTable, first: dict[str, Bools]) -> Iterator[str]:
    if not reduce(np.logical_and, first.values()).any():
        picks = [f"{method} {named_items(table, rows, 3)}" for method, rows in first.items()]
        yield f"The methods disagree on the winner: {'; '.join(picks)}."


def _muted(table: DecisionTable, contest: Contest) -> tuple[str, ...]:
    """Say so if the weightiest criterion is a number that barely varies for its size."""
    weights = contest.weights
    if len(weights) < 2 or np.count_nonzero(weights > weights.max() - ROUNDING) > 1:
        return ()
    j = int(weights.argmax())
    criterion, reach = table.criteria[contest.places[j]], float(contest.yardsticks[j].reach.max())
    if criterion.kind != "number" or not 0 < reach < _NARROW:
        return ()
    return (
        f"{criterion.name} has the most weight, but varies by only {100 * reach:.2g}% and so moves "
        "the scores little. To count its worst against its best, use rank --method vikor.",
    )


def _cautions(table: DecisionTable, weights: Weights, known: Floats, first: Bools) -> Iterator[str]:
    yield from constant_warning(table, weights)
    if len(places := np.flatnonzero(~_ordered(table) & (weights.values > 0))):
        names = listed([table.criteria[j].name for j in places])
        yield f"Not ranked on, since a category has no order: {names}."
    estimated, thin = (known > 0) & (known < 1 - ROUNDING), known < 0.5 - ROUNDING
    for rows, treatment in (
        (estimated & ~thin, "Ranked with blanks estimated from the known cells"),
        (estimated & thin, "Ranked on little, since most of what counts is blank"),
        (estimated & first, "The first place rests on an estimate, so fill in the blanks of"),
        (known == 0, "Not ranked, since no cell that counts is known"),
    ):
        if rows.any():
            yield f"{treatment}: {named_items(table, rows)}."
