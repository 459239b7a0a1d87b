"""Which item is best."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.clustering.features import Data
from ifsclust.criteria.criterion import unread_ratings
from ifsclust.criteria.directions import Ranges
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.decision.points import ValueFunction, points_of, value_functions
from ifsclust.decision.ranking_methods import IDEAL_SOLUTION_METHODS, ROUNDING, NormalizedMatrix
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
        points: (n, s) each item's points by criterion, which add up to its score. None under a
            method other than "points".
        value_functions: Under "points", how each criterion that counts was valued, by its place.
        warnings: What the user should know about this result.
    """

    table: DecisionTable
    method: str
    weighting: str
    weights: Weights
    scores: Floats
    ranks: Ints
    points: Floats | None
    value_functions: dict[int, ValueFunction]
    warnings: tuple[str, ...]

    @property
    def order(self) -> Ints:
        """The rows of the ranked items, best first."""
        return np.argsort(self.ranks, kind="stable")[np.count_nonzero(self.ranks == NO_RANK) :]

    @property
    def out_of(self) -> float | None:
        """The top of the scale, such as 5, if all criteria that count are scores on that one."""
        tops = {f.high if f.rule == "score" else None for f in self.value_functions.values()}
        return tops.pop() if len(tops) == 1 else None

    @cached_property
    def winners(self) -> dict[str, tuple[str, ...]]:
        """The names that points, topsis, mean and vikor each rank first under these weights."""
        table, weights = self.table, self.weights.values
        matrix = _normalized(table, weights, None)
        scores = {
            "points": points_of(value_functions(table, weights), table.columns, weights).sum(1)
        }
        scores |= {
            name: IDEAL_SOLUTION_METHODS[name](matrix) for name in ("topsis", "mean", "vikor")
        }
        return {
            name: tuple(table.names.filter(pl.Series(each >= np.fmax.reduce(each) - ROUNDING)))
            for name, each in scores.items()
        }

    def to_frame(self) -> pl.DataFrame:
        """A row per item, in file order: `item`, `rank`, `score`."""
        ranks = pl.Series("rank", self.ranks).replace(NO_RANK, None)
        scores = pl.Series("score", self.scores, nan_to_null=True)
        return pl.DataFrame([self.table.names.alias("item"), ranks, scores])

    def to_dict(self) -> dict[str, Any]:
        """What `rank --json` prints."""
        frame, criteria = self.to_frame(), self.table.criteria
        points = None
        if self.points is not None:
            names = [criterion.name for criterion in criteria]
            points = [
                None if rank == NO_RANK else dict(zip(names, row, strict=True))
                for rank, row in zip(self.ranks.tolist(), self.points.tolist(), strict=True)
            ]
        return {
            "method": self.method,
            "weighting": self.weighting,
            "items": frame["item"].to_list(),
            "scores": frame["score"].to_list(),
            "ranks": frame["rank"].to_list(),
            "points": points,
            "out_of": self.out_of,
            "winners": {method: list(names) for method, names in self.winners.items()},
            "criteria": [
                {"name": each.name, "kind": each.kind, "direction": each.direction, "weight": w}
                for each, w in zip(criteria, self.weights, strict=True)
            ],
            "ignored": [column.to_dict() for column in self.table.ignored],
            "warnings": list(self.warnings),
            "notes": list(self.table.notes),
        }

    def __repr__(self) -> str:
        order = self.order
        names = list(map(repr, self.table.names.gather(order[:8])))
        return f"Ranking by {self.method}: {listed(names, 8, len(order))}"


def rank(
    table: DecisionTable,
    method: str = "points",
    *,
    weights: Data = None,
    entropy: str | None = None,
    cost: Cols | None = None,
    benefit: Cols | None = None,
    range: Ranges | None = None,
) -> Ranking:
    """Rank a table's items. A number or a yes/no is never ranked on a guessed direction.

    Args:
        table: From `read_table` or `DecisionTable.from_frame`.
        method: "points", "topsis", "mean", "vikor" or "topsis-boran".
        weights: As for `weigh`. "topsis-boran" uses IF numbers and importance words as they are.
        entropy: The name of the entropy formula.
        cost, benefit, range: As for `read_table`.
    """
    require_table(table, "rank")
    if reason := unread_ratings(table.ignored):
        raise InputError(reason)
    choose("ranking method", method, dict.fromkeys(RANKINGS))
    table = table.with_costs(cost, benefit).with_ranges(range)
    if method != "points" and any(criterion.bounds for criterion in table.criteria):
        raise InputError(
            f"--range has no effect on {method}. Leave it out, or use --method points."
        )
    weighting = resolve_weights(table, weights, entropy)
    check_entropy(weighting.name, entropy)
    return rank_under(table, weighting, method)


def rank_under(table: DecisionTable, weighting: Weighting, method: str = "points") -> Ranking:
    """Rank under weights that are already resolved."""
    weights = _without_categories(table, weighting)
    points, functions = None, {}
    if method == "points":
        functions = value_functions(table, weights.values)
        points = seal(points_of(functions, table.columns, weights.values))
        scores = points.sum(axis=1)
    else:
        importances = None if weighting.typed is None else weighting.typed.importances
        scores = IDEAL_SOLUTION_METHODS[method](_normalized(table, weights.values, importances))
    scores, ranks = standings(scores)
    return Ranking(
        table=table,
        method=method,
        weighting=weighting.name,
        weights=weights,
        scores=scores,
        ranks=ranks,
        points=points,
        value_functions=functions,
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
    """Whether `rank` has a criterion to go by, and the direction of each."""
    return bool(weights.values[_ordered(table)].any()) and not undirected(table, weights)


def standings(scores: Floats) -> tuple[Floats, Ints]:
    """The scores with those that differ by rounding alone made equal, and their ranks."""
    order = np.argsort(-scores)[: np.count_nonzero(~np.isnan(scores))]
    ordered = scores[order]
    falls = np.diff(ordered, prepend=np.inf) < -ROUNDING
    leaders = np.maximum.accumulate(np.arange(len(order)) * falls)
    settled, ranks = np.full(len(scores), np.nan), np.full(len(scores), NO_RANK)
    settled[order], ranks[order] = ordered[leaders], leaders + 1
    return seal(settled), seal(ranks)


def _normalized(
    table: DecisionTable, weights: Floats, importances: Floats | None
) -> NormalizedMatrix:
    places = np.flatnonzero(weights)
    pairs = np.column_stack([weights, 1 - weights]) if importances is None else importances
    criteria, columns = ([part[j] for j in places] for part in (table.criteria, table.columns))
    return NormalizedMatrix.of(criteria, columns, weights[places], pairs[places])  # type: ignore[arg-type]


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
