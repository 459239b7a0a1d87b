"""Which item is best."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.clustering.features import Data
from ifsclust.criteria.criterion import Criterion, unread_ratings
from ifsclust.criteria.directions import Ranges
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.decision.dominance import LISTED_IN_FULL, UNSETTLED, best_dominators, dominators_of
from ifsclust.decision.points import Scorecard, ValueFunction
from ifsclust.decision.ranking_methods import (
    IDEAL_SOLUTION_METHODS,
    ROUNDING,
    NormalizedMatrix,
    Working,
    are_first,
)
from ifsclust.decision.resampling import first_places
from ifsclust.decision.sensitivity import WeightRange, weight_ranges
from ifsclust.decision.weighting import Weighting, check_entropy, constant_warning, resolve_weights
from ifsclust.errors import InputError, choose, listed
from ifsclust.labels import Cols, named_items
from ifsclust.table import DecisionTable, require_table
from ifsclust.values import Bools, Floats, Ints, Tabular, Value, seal

RANKINGS = ("points", *IDEAL_SOLUTION_METHODS)
NO_RANK = 0


@attrs.frozen(eq=False, repr=False, kw_only=True)
class Ranking(Value, Tabular):
    """A table's items from best to worst. The arrays are in file order.

    Attributes:
        table: What was ranked, with its directions.
        method: A name in `RANKINGS`.
        weighting: The name of the weights' formula, "your own" or "the table's own".
        weights: The criteria's weights; a category's is 0.
        scores: (n,) higher is better; NaN for an item with no known cell.
        ranks: (n,) 1 is best, and ties share the better rank; 0 where there is no score.
        scorecard: How each criterion's cells become values.
        values: (s, n) each cell's value from 0 to 1, with blanks estimated.
        working: The method's intermediate (n,) columns, such as d+ and d-.
        wins: (n,) each item's share of first places in resamples, if that was asked for.
        resolved: The weights as they were given.
        warnings: What the user should know about this result.
    """

    table: DecisionTable
    method: str
    weighting: str
    weights: Weights
    scores: Floats
    ranks: Ints
    scorecard: Scorecard
    values: Floats
    working: Working = attrs.field(eq=False)
    warnings: tuple[str, ...]
    wins: Floats | None = None
    resolved: Weighting = attrs.field(eq=False)

    @cached_property
    def order(self) -> Ints:
        """The rows of the ranked items, best first."""
        return seal(
            np.argsort(self.ranks, kind="stable")[np.count_nonzero(self.ranks == NO_RANK) :]
        )

    @property
    def value_functions(self) -> dict[int, ValueFunction]:
        """Under "points", how each criterion that counts was valued, by its place."""
        functions = self.scorecard.functions.items() if self.method == "points" else ()
        return {j: function for j, function in functions if self.weights.values[j] > 0}

    @property
    def out_of(self) -> float | None:
        """The top of the scale, such as 5, if all criteria that count are scores on that one."""
        tops = {f.high if f.rule == "score" else None for f in self.value_functions.values()}
        return tops.pop() if len(tops) == 1 else None

    @cached_property
    def points(self) -> Floats | None:
        """(n, s) the points by criterion, which add up to the scores; only under "points"."""
        return seal(self.values.T * self.weights.values) if self.method == "points" else None

    @cached_property
    def bounds(self) -> Floats | None:
        """(2, n) each score's ends, given hesitancy and blanks; only under "points"."""
        if self.method != "points":
            return None
        shifts = self.scorecard.bounds(self.table.columns, self.weights.values, self.values)
        return seal(self.scores + shifts)

    @cached_property
    def sensitivity(self) -> tuple[WeightRange, ...] | None:
        """For each criterion, the weights at which the winner stays first; only under "points"."""
        if self.method != "points":
            return None
        criteria = {j: f.criterion.name for j, f in self.scorecard.functions.items() if f.varies}
        return weight_ranges(
            criteria, self.weights.values, self.values, self.scores, self.table.names
        )

    @cached_property
    def dominated_by(self) -> list[list[str] | None]:
        """For each item, those with values no worse and one better, the best first.

        Beyond 1,024 items only the best is named. None where there is no score, or no answer.
        """
        if len(self.order) <= LISTED_IN_FULL:
            return [self.dominators(row) if rank else None for row, rank in enumerate(self.ranks)]
        best = best_dominators(self.values[self.weights.values > 0], self._complete)
        rows = np.where(self.ranks == NO_RANK, UNSETTLED, best)
        return [
            None if row == UNSETTLED else [name] * (row >= 0)
            for row, name in zip(
                rows.tolist(), self.table.names.gather(rows.clip(min=0)), strict=True
            )
        ]

    def dominators(self, row: int) -> list[str]:
        """All items that dominate the one in this row, the best first."""
        if row not in self._complete:
            return []
        rows = dominators_of(self.values[self.weights.values > 0], self._complete, row)
        return self.table.names.gather(rows).to_list()

    @cached_property
    def _complete(self) -> Ints:
        """`order` without the items that have a blank, since an estimate proves no dominance."""
        counted = (self.table.columns[j] for j in np.flatnonzero(self.weights.values))
        gappy: Bools = np.logical_or.reduce(list(map(blanks, counted)))
        return self.order[~gappy[self.order]]

    @cached_property
    def winners(self) -> dict[str, tuple[str, ...]]:
        """The names that points, topsis, mean and vikor each rank first under these weights."""
        matrix = normalized(self.table.criteria, self.table.columns, self.weights.values, None)
        scores: Working = {"points": self.weights.values @ self.values}
        scores |= {
            n: IDEAL_SOLUTION_METHODS[n](matrix)["score"] for n in ("topsis", "mean", "vikor")
        }
        return {n: tuple(self.table.names.filter(are_first(each))) for n, each in scores.items()}

    def why(self, item: str, other: str) -> "Difference":
        """Why one item scores above or below another: the gap in points on each criterion."""
        if self.method != "points":
            raise InputError(
                f"Scores by {self.method} do not add up, so --why needs --method points."
            )
        rows = self.table.find_item(item), self.table.find_item(other)
        first, second = self.table.names.gather(list(rows))
        if rows[0] == rows[1]:
            raise InputError(f"--why takes two different items, and got {first!r} twice.")
        for row, name in zip(rows, (first, second), strict=True):
            if self.ranks[row] == NO_RANK:
                raise InputError(f"{name!r} has no score, since no cell that counts is known.")
        gaps = self.weights.values * (self.values[:, rows[0]] - self.values[:, rows[1]])
        places = sorted(self.value_functions, key=lambda j: -round(abs(float(gaps[j])), 12))
        differences = {self.table.criteria[j].name: float(gaps[j]) for j in places}
        return Difference((first, second), rows, differences)

    def to_frame(self) -> pl.DataFrame:
        """A row per item, in file order: `item`, `rank`, `score`, and any `wins`."""
        ranks = pl.Series("rank", self.ranks).replace(NO_RANK, None)
        scores = pl.Series("score", self.scores, nan_to_null=True)
        wins = [] if self.wins is None else [pl.Series("wins", self.wins)]
        return pl.DataFrame([self.table.names.alias("item"), ranks, scores, *wins])

    def to_dict(self) -> dict[str, Any]:
        """What `rank --json` prints."""
        table = self.table
        return {
            "items": table.all_names(),
            **self.results(),
            "weighting": self.weighting,
            "criteria": [
                {"name": each.name, "kind": each.kind, "direction": each.direction, "weight": w}
                for each, w in zip(table.criteria, self.weights, strict=True)
            ],
            "excluded": table.excluded.to_dicts(),
            "ignored": [column.to_dict() for column in table.ignored],
            "notes": list(table.notes),
        }

    def results(self) -> dict[str, Any]:
        """The part of that which a grouping shares. Lists by item have null for an excluded one."""
        names, ranked = [each.name for each in self.table.criteria], self.ranks != NO_RANK
        points = self.points
        by_item = {
            "scores": self.scores.tolist(),
            "ranks": self.ranks.tolist(),
            "points": None
            if points is None
            else pl.DataFrame(points, names, orient="row").to_dicts(),
            "low": None if self.bounds is None else self.bounds[0].tolist(),
            "high": None if self.bounds is None else self.bounds[1].tolist(),
            "dominated_by": self.dominated_by,
            **({} if self.wins is None else {"wins": self.wins.tolist()}),
        }
        ranges = self.sensitivity
        return {
            "method": self.method,
            **{
                key: each and self.table.in_file_order(each, ranked)
                for key, each in by_item.items()
            },
            "out_of": self.out_of,
            "sensitivity": ranges and [each.to_dict() for each in ranges],
            "winners": {method: list(names) for method, names in self.winners.items()},
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        order = self.order
        names = list(map(repr, self.table.names.gather(order[:8])))
        return f"Ranking by {self.method}: {listed(names, 8, len(order))}"


@attrs.frozen
class Difference:
    """Why one item leads another, or trails it.

    Attributes:
        items, rows: The two items.
        differences: The first one's points less the second's, by criterion, the largest first.
    """

    items: tuple[str, str]
    rows: tuple[int, int]
    differences: dict[str, float]

    @property
    def gap(self) -> float:
        return sum(self.differences.values())

    def to_dict(self) -> dict[str, Any]:
        return {"items": list(self.items), "gap": self.gap, "differences": self.differences}


def rank(
    table: DecisionTable,
    method: str = "points",
    *,
    weights: Data = None,
    entropy: str | None = None,
    cost: Cols | None = None,
    benefit: Cols | None = None,
    range: Ranges | None = None,
    stability: bool = False,
) -> Ranking:
    """Rank a table's items. A number or a yes/no is never ranked on a guessed direction.

    Args:
        table: From `read_table` or `DecisionTable.from_frame`.
        method: "points", "topsis", "mean", "vikor" or "topsis-boran".
        weights: As for `weigh`. "topsis-boran" uses IF numbers and importance words as they are.
        entropy: The name of the entropy formula.
        cost, benefit, range: As for `read_table`.
        stability: Also count how often each item wins when all that is open is drawn again.
    """
    require_table(table, "rank")
    choose("ranking method", method, dict.fromkeys(RANKINGS))
    table = table.with_costs(cost, benefit).with_ranges(range)
    if method != "points" and any(criterion.bounds for criterion in table.criteria):
        raise InputError(
            f"--range has no effect on {method}. Leave it out, or use --method points."
        )
    weighting = resolve_weights(table, weights, entropy)
    check_entropy(weighting.name, entropy)
    ranking = rank_under(table, weighting, method)
    if not stability:
        return ranking

    def scores(columns: Sequence[Floats], drawn: Floats) -> Floats:
        if method == "points":
            return ranking.scorecard.scores(columns, drawn)
        return _working(method, table.criteria, columns, drawn, weighting)["score"]

    wins = first_places(table, ranking.weights.values, ranking.order, scores)
    return attrs.evolve(ranking, wins=wins)


def rank_under(table: DecisionTable, weighting: Weighting, method: str = "points") -> Ranking:
    """Rank under weights that are already resolved."""
    if reason := unread_ratings(table.ignored):
        raise InputError(reason)
    weights = _without_categories(table, weighting)
    scorecard = Scorecard.of(table)
    values = seal(scorecard.values(table.columns, weights.values))
    if method == "points":
        working: Working = {"score": weights.values @ values}
    else:
        working = _working(method, table.criteria, table.columns, weights.values, weighting)
    scores, ranks = standings(working["score"])
    return Ranking(
        table=table,
        method=method,
        weighting=weighting.name,
        weights=weights,
        scores=scores,
        ranks=ranks,
        scorecard=scorecard,
        values=values,
        working=working,
        resolved=weighting,
        warnings=(*weighting.warnings, *_warnings(table, weighting.weights, weights.values, ranks)),
    )


def undirected(table: DecisionTable, weights: Weights) -> tuple[str, ...]:
    """The criteria that would count in a ranking, but have no direction."""
    return tuple(
        criterion.name
        for criterion, weight in zip(table.criteria, weights, strict=True)
        if weight > 0 and kind_of(criterion).ordered and criterion.direction is None
    )


def rankable(table: DecisionTable, weights: Weights) -> bool:
    """Whether `rank` has a criterion to go by, the direction of each, and all the ratings."""
    known = not (undirected(table, weights) or unread_ratings(table.ignored))
    return known and bool(weights.values[_ordered(table)].any())


def standings(scores: Floats) -> tuple[Floats, Ints]:
    """The scores with those that differ by rounding alone made equal, and their ranks."""
    order = np.argsort(-scores)[: np.count_nonzero(~np.isnan(scores))]
    ordered = scores[order]
    falls = np.diff(ordered, prepend=np.inf) < -ROUNDING
    leaders = np.maximum.accumulate(np.arange(len(order)) * falls)
    settled, ranks = np.full(len(scores), np.nan), np.full(len(scores), NO_RANK)
    settled[order], ranks[order] = ordered[leaders], leaders + 1
    return seal(settled), seal(ranks)


def normalized(
    criteria: Sequence[Criterion],
    columns: Sequence[Floats],
    weights: Floats,
    importances: Floats | None,
) -> NormalizedMatrix:
    """The normalized matrix of the criteria that have weight."""
    places = np.flatnonzero(weights).tolist()
    pairs = np.column_stack([weights, 1 - weights]) if importances is None else importances
    counted = [criteria[j] for j in places], [columns[j] for j in places]
    return NormalizedMatrix.of(*counted, weights[places], pairs[places])


def _working(
    method: str,
    criteria: Sequence[Criterion],
    columns: Sequence[Floats],
    weights: Floats,
    given: Weighting,
) -> Working:
    importances = None if given.typed is None else given.typed.importances
    return IDEAL_SOLUTION_METHODS[method](normalized(criteria, columns, weights, importances))


def _ordered(table: DecisionTable) -> Bools:
    """(s,) the criteria that can rank: no category, and not wholly blank."""
    pairs = zip(table.criteria, table.columns, strict=True)
    return np.array([kind_of(c).ordered and not blanks(cells).all() for c, cells in pairs])


def _without_categories(table: DecisionTable, weighting: Weighting) -> Weights:
    weights, ordered = weighting.weights, _ordered(table)
    if names := undirected(table, weights):
        raise InputError(
            f"Cannot rank without knowing whether more or less is better on: "
            f"{listed(names, most=20)}. Name those on which less is better with --cost COLS, or "
            "give --cost none if more is better on all; or end each header in (cost) or (benefit)."
        )
    if not (values := weights.values * ordered).any():
        raise InputError("Nothing to rank on: only categories have weight, and they have no order.")
    # A percentage that the user named stays as it is.
    if weighting.typed is not None and (sharing := weighting.typed.sharing & ordered).any():
        values[sharing] = weights.values[weighting.typed.sharing].sum() / sharing.sum()
    return Weights(values, weights.entropies, weights.names)


def _warnings(table: DecisionTable, given: Weights, used: Floats, ranks: Ints) -> Iterator[str]:
    yield from constant_warning(table, given)
    if len(places := np.flatnonzero((used == 0) & (given.values > 0))):
        names = listed([table.criteria[j].name for j in places])
        yield f"Not ranked on, since a category has no order: {names}."
    blank = np.zeros(len(table))
    for criterion, cells, weight in zip(table.criteria, table.columns, used, strict=True):
        if weight and (unknown := blanks(cells)).any():
            blank += weight * unknown
        if weight and criterion.bounds:
            beyond = (cells < criterion.bounds[0]) | (cells > criterion.bounds[1])
            if beyond.any():
                items = named_items(table.names, beyond)
                yield f"Outside the range of {criterion.name}, and counted as its end: {items}."
    estimated, thin = (blank > 0) & (ranks != NO_RANK), blank > 0.5 + ROUNDING
    for rows, treatment in (
        (estimated & ~thin, "Ranked with blanks estimated from the known cells"),
        (estimated & thin, "Ranked on little, since most of what counts is blank"),
        (
            estimated & (ranks == 1),
            "The first place rests on an estimate, so fill in the blanks of",
        ),
        (ranks == NO_RANK, "Not ranked, since no cell that counts is known"),
    ):
        if rows.any():
            yield f"{treatment}: {named_items(table.names, rows)}."
