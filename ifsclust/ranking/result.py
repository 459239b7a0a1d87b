"""The result of a ranking, and the answers to the questions that follow from it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import Weights
from ifsclust.criteria.sampling import extreme_rows
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import InputError, listed
from ifsclust.judgments.smaa import Acceptability
from ifsclust.ranking.changes import Changes, kept_cells
from ifsclust.ranking.describing import about
from ifsclust.ranking.dominance import LISTED_IN_FULL, UNSETTLED, best_dominators, dominators_of
from ifsclust.ranking.methods import FORMULAS, ROUNDING, Formula, Working, are_first, compromise_set
from ifsclust.ranking.normalized_matrix import NormalizedMatrix
from ifsclust.ranking.points import Scorecard, ValueFunction
from ifsclust.ranking.sensitivity import WeightRange, weight_ranges
from ifsclust.ranking.weighting import Weighting
from ifsclust.table import DecisionTable
from ifsclust.text.labels import named_items
from ifsclust.values import Bools, Floats, Ints, Tabular, Value, seal

NO_RANK = 0
_MOST_REMOVED = 25


@attrs.frozen(eq=False, repr=False, kw_only=True)
class Ranking(Value, Tabular):
    """A table's items from best to worst. The arrays are in file order.

    Attributes:
        table: What was ranked, with its directions.
        method: A name in `RANKINGS`, or that of the user's function.
        weights: The criteria's weights; a category's is 0.
        scorecard: How each criterion's cells become values.
        values: (s, n) each cell's value from 0 to 1, with blanks estimated.
        working: The method's intermediate (n,) columns, such as d+ and d-, and its "score".
        wins: (n,) each item's share of first places in resamples, if that was asked for.
        draws: How many resamples there were.
        acceptability: With `wins`, each item's share of each rank over the weights that fit.
        changes: What is different from the result given as `since`, if one was.
        formula: The method's function; None for "points".
        resolved: The weights before those of categories were set to 0, and where they came from.
        warnings: What the user should know about this result.
    """

    table: DecisionTable
    method: str
    weights: Weights
    scorecard: Scorecard
    values: Floats
    working: Working
    warnings: tuple[str, ...]
    wins: Floats | None = None
    draws: int = 0
    acceptability: Acceptability | None = None
    changes: Changes | None = None
    formula: Formula | None = attrs.field(eq=False)
    resolved: Weighting = attrs.field(eq=False)

    @property
    def weighting(self) -> str:
        """The name of the weights' formula, "your own" or "the table's own"."""
        return self.resolved.name

    @cached_property
    def first(self) -> Bools:
        """(n,) which items are in first place. Unlike `ranks`, this needs no sorting."""
        return seal(are_first(self.working["score"]))

    @cached_property
    def _standings(self) -> tuple[Floats, Ints]:
        return standings(self.working["score"])

    @property
    def scores(self) -> Floats:
        """(n,) higher is better; NaN for an item with no known cell."""
        return self._standings[0]

    @property
    def ranks(self) -> Ints:
        """(n,) 1 is best, and ties share the better rank; 0 where there is no score."""
        return self._standings[1]

    @cached_property
    def order(self) -> Ints:
        """The rows of the ranked items, best first. Items that tie stay in file order."""
        count, unranked = len(self.ranks), np.count_nonzero(self.ranks == NO_RANK)
        # Sorting rank and row as one number is several times as fast as a stable argsort.
        return seal(np.sort(self.ranks * count + np.arange(count))[unranked:] % count)

    @property
    def value_functions(self) -> dict[int, ValueFunction]:
        """Under "points", the value function of each criterion that has weight, by its index."""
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
    def points_by_category(self) -> dict[str, Floats]:
        """(n,) points under each of a scorecard's categories, if it has any."""
        headings = np.array([criterion.category for criterion in self.table.criteria])
        if not any(headings) or self.points is None:
            return {}
        return {
            str(each) or "other": self.points[:, headings == each].sum(axis=1)
            for each in dict.fromkeys(headings)
        }

    @cached_property
    def bounds(self) -> Floats | None:
        """Under "points", the (2, n) lowest and highest scores that hesitancy and blanks allow."""
        if self.method != "points":
            return None
        return seal(self.scores + self.scorecard.bounds(self.table.columns, self.weights.values))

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
    def winners_without(self) -> dict[str, str] | None:
        """Rank reversals: each loser whose removal would change the winner, with the new winner.

        An amount is measured against the best in its column, so a third item can decide between two
        others. Up to 25 items are tried, starting with the extremes of the heaviest criteria. It
        is None beyond 1,024 items, and under the user's own method.
        """
        table, first = self.table, self.first
        if len(table) > LISTED_IN_FULL or self.method not in ("points", *FORMULAS):
            return None
        heaviest = np.argsort(-self.weights.values, kind="stable")[:_MOST_REMOVED]
        extremes = [row for j in heaviest for row in extreme_rows([table.columns[j]]).tolist()]
        losing = [row for row in dict.fromkeys([*extremes, *self.order.tolist()]) if not first[row]]
        found = {}
        for row in losing[:_MOST_REMOVED]:
            rest = table.take(kept := np.arange(len(table)) != row)
            weights = self.weights.values * [not blanks(cells).all() for cells in rest.columns]
            others = attrs.evolve(self, scorecard=Scorecard.of(rest))
            leading = are_first(others.rescored(rest.columns, weights, as_stated=True))
            if not (leading & first[kept]).any():
                found[table.names[row]] = named_items(rest.names, leading)
        return found

    @cached_property
    def dominated_by(self) -> list[list[str] | None]:
        """For each item, those that are no worse on any criterion and better on one, best first.

        Beyond 1,024 items only the best is named. It is None for an item that has no score, or that
        the search did not reach.
        """
        values, complete = self.values[self.weights.values > 0], self._complete
        if len(self.order) <= LISTED_IN_FULL:
            names = self.table.names.to_numpy()
            found = dict(zip(complete, dominators_of(values, complete, complete), strict=True))
            return [
                names[found.get(row, [])].tolist() if rank else None
                for row, rank in enumerate(self.ranks)
            ]
        best = best_dominators(values, complete)
        rows = np.where(self.ranks == NO_RANK, UNSETTLED, best)
        pairs = zip(rows.tolist(), self.table.names.gather(rows.clip(min=0)), strict=True)
        return [None if row == UNSETTLED else [name] if row >= 0 else [] for row, name in pairs]

    def dominators(self, row: int) -> list[str]:
        """All items that dominate the one in this row, the best first."""
        if row not in self._complete:
            return []
        (rows,) = dominators_of(
            self.values[self.weights.values > 0], self._complete, np.array([row])
        )
        return self.table.names.gather(rows).to_list()

    @cached_property
    def _complete(self) -> Ints:
        """`order` without the items that have a blank, since an estimate proves no dominance."""
        counted = (self.table.columns[j] for j in np.flatnonzero(self.weights.values))
        has_blank: Bools = np.logical_or.reduce(list(map(blanks, counted)))
        return self.order[~has_blank[self.order]]

    @cached_property
    def winners(self) -> dict[str, tuple[str, ...]]:
        """The names that points, topsis, mean and vikor each rank first under these weights."""
        matrix = self._matrix(self.table.columns, self.weights.values)
        scores: Working = {"points": self.weights.values @ self.values}
        scores |= {n: FORMULAS[n](matrix)["score"] for n in ("topsis", "mean", "vikor")}
        return {n: tuple(self.table.names.filter(are_first(each))) for n, each in scores.items()}

    @cached_property
    def member_winners(self) -> dict[str, list[str]]:
        """Who would win by each member's weights alone, if a committee judged the weights."""
        scores = {
            member: self.rescored(self.table.columns, self.usable(weights))
            for member, weights in self.resolved.by_member().items()
        }
        return {m: self.table.names.filter(are_first(each)).to_list() for m, each in scores.items()}

    def usable(self, weights: Floats) -> Floats:
        """Other (..., s) weights, with 0 for the criteria that this ranking omits, and rescaled."""
        used = weights * (self.weights.values > 0)
        return np.asarray(used / used.sum(axis=-1, keepdims=True))

    @cached_property
    def compromise(self) -> tuple[str, ...] | None:
        """Under "vikor", its compromise set, the best first. A clear winner is its only member."""
        if "Q" not in self.working:
            return None
        return tuple(self.table.names.gather(self.order[compromise_set(self.working)[self.order]]))

    @property
    def gaps(self) -> tuple[Floats, ...]:
        """For each criterion that has weight, the cells' (parts, n) distances from the ideal."""
        matrix = self._matrix(self.table.columns, self.weights.values)
        by_length = self.method == "topsis" and matrix.crisp
        return (matrix.vector_normalized() if by_length else matrix).gaps

    def rescored(
        self, columns: Sequence[Floats], weights: Floats, as_stated: bool = False
    ) -> Floats:
        """(n,) the scores by this method of other cells, or under other weights.

        `as_stated` says that the weights are this ranking's, so that IF weights keep their form.
        """
        if self.formula is None:
            return self.scorecard.scores(columns, weights)
        importances = self.resolved.importances if as_stated else None
        return self.formula(self._matrix(columns, weights, importances))["score"]

    def _matrix(
        self, columns: Sequence[Floats], weights: Floats, importances: Floats | None = None
    ) -> NormalizedMatrix:
        criteria, worst = self.table.criteria, self.scorecard.worst
        return NormalizedMatrix.of(criteria, columns, weights, importances, worst)

    def sweep(self, weights: Iterable[float] = (0.1, 0.3, 0.5, 0.7, 0.9)) -> pl.DataFrame:
        """Who wins as each criterion in turn takes these weights. The rest keep their ratios."""
        now, names = self.weights.values, self.table.names
        places = [j for j in np.flatnonzero(now).tolist() if now[j] < 1]
        frame: dict[str, list[Any]] = {
            "criterion": [self.table.criteria[j].name for j in places],
            "weight": now[places].tolist(),
        }
        for weight in weights:
            if not 0 <= weight <= 1:
                raise InputError(f"A weight to try must be from 0 to 1, not {weight}.")
            moved = (
                np.where(np.arange(len(now)) == j, weight, now * (1 - weight) / (1 - now[j]))
                for j in places
            )
            firsts = (are_first(self.rescored(self.table.columns, each)) for each in moved)
            frame[f"at {weight:g}"] = [named_items(names, first) for first in firsts]
        return pl.DataFrame(frame)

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
                {
                    "name": each.name,
                    "kind": each.kind,
                    "direction": each.direction,
                    "scale": each.value_scale and str(each.value_scale),
                    "weight": w,
                }
                for each, w in zip(table.criteria, self.weights, strict=True)
            ],
            **kept_cells(table),
            **({} if self.changes is None else {"changes": self.changes.to_dict()}),
            "excluded": table.excluded.to_dicts(),
            "ignored": [column.to_dict() for column in table.ignored],
            "notes": list(table.notes),
        }

    def results(self) -> dict[str, Any]:
        """The keys that `rank` and `cluster` share in JSON. An excluded item's entry is null."""
        names, ranked = [each.name for each in self.table.criteria], self.ranks != NO_RANK
        points = None if self.points is None else pl.DataFrame(self.points, names, orient="row")
        by_item = {
            "scores": self.scores.tolist(),
            "ranks": self.ranks.tolist(),
            "points": None if points is None else points.to_dicts(),
            "points_by_category": pl.DataFrame(self.points_by_category).to_dicts() or None,
            "low": None if self.bounds is None else self.bounds[0].tolist(),
            "high": None if self.bounds is None else self.bounds[1].tolist(),
            "dominated_by": self.dominated_by,
            **({} if self.wins is None else {"wins": self.wins.tolist()}),
            **({} if self.acceptability is None else self.acceptability.to_dict(names)),
        }
        in_order = {key: x and self.table.in_file_order(x, ranked) for key, x in by_item.items()}
        ranges = self.sensitivity
        return {
            "method": self.method,
            **in_order,
            "out_of": self.out_of,
            "sensitivity": ranges and [each.to_dict() for each in ranges],
            "about_winners": about(self.table, np.flatnonzero(self.first)[:25]),
            "winners_without": self.winners_without,
            "answers": list(self.table.answers),
            "winners": {method: list(names) for method, names in self.winners.items()},
            **({} if self.compromise is None else {"compromise": list(self.compromise)}),
            **({"member_winners": self.member_winners} if self.member_winners else {}),
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        order = self.order
        names = list(map(repr, self.table.names.gather(order[:8])))
        return f"Ranking by {self.method}: {listed(names, 8, len(order))}"


@attrs.frozen
class Difference(Tabular):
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

    def to_frame(self) -> pl.DataFrame:
        return pl.DataFrame(
            {"criterion": [*self.differences], "difference": [*self.differences.values()]}
        )

    def to_dict(self) -> dict[str, Any]:
        return {"items": list(self.items), "gap": self.gap, "differences": self.differences}


def standings(scores: Floats) -> tuple[Floats, Ints]:
    """The scores and their ranks. Scores that differ by rounding alone are made equal, and tie."""
    order = np.argsort(-scores)[: np.count_nonzero(~np.isnan(scores))]
    ordered = scores[order]
    falls = np.diff(ordered, prepend=np.inf) < -ROUNDING
    leaders = np.maximum.accumulate(np.arange(len(order)) * falls)
    settled, ranks = np.full(len(scores), np.nan), np.full(len(scores), NO_RANK)
    settled[order], ranks[order] = ordered[leaders], leaders + 1
    return seal(settled), seal(ranks)
