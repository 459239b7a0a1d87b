"""Simple additive weighting: each cell has a value from 0 to 1, and earns that times its weight."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.criteria.value_scale import ValueScale
from ifsclust.ranking.imputation import Regression, fit_lines, impute, worst_lines
from ifsclust.table import DecisionTable
from ifsclust.values import Floats, Value

# Model files store these names, so they must not change.
Rule = Literal["rating", "yes/no", "score", "range", "ratio", "min-max", "offset", "target"]
# A cost is valued as least / x, unless some amount is over this many times the least. The rule
# "offset" then takes over, so that one tiny cost does not flatten all the other values.
_WIDEST_RATIO = 10


@attrs.frozen
class ValueFunction:
    """How one criterion's cells become values from 0 to 1. x is a cell's score.

    | rule                   | benefit                  | cost                      |
    | rating                 | (1 + mu - nu) / 2        | 1 less that               |
    | score                  | x / high                 | (high + low - x) / high   |
    | ratio                  | x / high                 | low / x                   |
    | offset                 |                          | span / (span + x - low)   |
    | yes/no, range, min-max | (x - low) / (high - low) | 1 less that               |
    | target                 | 1 - (distance of x from low..high) / span            |

    The rule "score" is for marks out of a top. `low` and `high` are the ends of the criterion's
    scale, or for an amount the least and the greatest in its column.
    """

    criterion: Criterion = attrs.field(eq=False)
    rule: Rule
    low: float = 0.0
    high: float = 1.0
    span: float = 0.0

    @classmethod
    def of(cls, criterion: Criterion, cells: Floats) -> Self:
        """The function for the criterion's scale. An amount's ends are taken from these cells."""
        scale = criterion.value_scale or ValueScale()
        if kind_of(criterion).is_amount and scale.rule in ("marks", "range"):
            rule: Rule = "score" if scale.rule == "marks" else "range"
            return cls(criterion, rule, scale.low, scale.high)
        linear = cls.linear(criterion, cells)
        least, greatest = linear.low, linear.high
        if scale.rule == "target":
            # The span is at least the target's size, so that 99 against 100 loses only 1%.
            span = max(abs(scale.low), abs(scale.high), scale.low - least, greatest - scale.high)
            return cls(criterion, "target", scale.low, scale.high, span or 1.0)
        span = (greatest - min(least, 0)) / _WIDEST_RATIO
        if linear.cost and kind_of(criterion).is_amount and span > max(least, 0):
            return cls(criterion, "offset", least, greatest, span)
        return linear

    @classmethod
    def linear(cls, criterion: Criterion, cells: Floats) -> Self:
        """The textbook normalization, which ignores any stated scale.

        It is x / max or min / x for positive amounts, and min-max for any others.
        """
        kind = kind_of(criterion)
        if not kind.is_amount:
            return cls(criterion, "rating", -1.0) if kind.rated else cls(criterion, "yes/no")
        least, greatest = (float(end.reduce(kind.score(cells))) for end in (np.fmin, np.fmax))
        return cls(criterion, "ratio" if least > 0 else "min-max", least, greatest)

    @property
    def cost(self) -> bool:
        return self.criterion.direction == "cost"

    @property
    def varies(self) -> bool:
        return self.low < self.high or self.rule == "target"

    @property
    def formula(self) -> str:
        """The function of a cell x, as a reader would type it into a spreadsheet."""
        numbers = self.low, self.high, self.span or self.high - self.low or 1.0
        low, high, span = (f"{number:.8g}" for number in numbers)
        above = "x" if self.low == 0 else f"x - {low}"
        placed = above if self.low == 0 else f"({above})"
        distance = f"ABS({above})" if low == high else f"MAX({low} - x, x - {high}, 0)"
        score = kind_of(self.criterion).score_formula
        benefit, cost = {
            "rating": (f"(1 + {score}) / 2", f"(1 + {' - '.join(score.split(' - ')[::-1])}) / 2"),
            "yes/no": ("1 for yes", "1 for no"),
            "score": (f"x / {high}", f"({self.high + self.low:g} - x) / {high}"),
            "ratio": (f"x / {high}", f"{low} / x"),
            "offset": ("", f"{span} / ({span} + {above})"),
            "target": (f"1 - {distance} / {span}", ""),
        }.get(self.rule, (f"{placed} / {span}", f"({high} - x) / {span}"))
        return (cost if self.cost else benefit).replace("- -", "+ ").replace("x", score)

    @property
    def in_words(self) -> str:
        """The function for a reader who does not read formulas."""
        if self.rule == "rating" and (terms := self.criterion.scale):
            shares = self(np.array([term.cell for term in terms]))
            pairs = zip(terms, 100 * shares, strict=True)
            return ", ".join(f"{term.word} {share:.4g}%" for term, share in pairs)
        way = "against" if self.cost else "for"
        return {
            "rating": f"how far the rating speaks {way} it, plus half of what is undecided",
            "yes/no": f"full points for {'no' if self.cost else 'yes'}, and none otherwise",
            "min-max": "its place between the worst and the best of the items",
            "offset": f"full points for the least amount, and half at {self.low + self.span:.8g}",
        }.get(self.rule) or (self.criterion.value_scale or ValueScale()).in_words(self.cost)

    def __call__(self, cells: Floats) -> Floats:
        """(n,) values, NaN where blank.

        A number beyond the ends, as a new item's may be, earns no more than the criterion's weight.
        """
        x = kind_of(self.criterion).score(cells)
        if self.rule == "score":
            values: Floats = (self.high + self.low - x if self.cost else x) / self.high
        elif self.rule == "ratio":
            values = self.low / np.maximum(x, self.low) if self.cost else x / self.high
        elif self.rule == "offset":
            values = self.span / (self.span + (x - self.low).clip(min=0))
        elif self.rule == "target":
            values = 1 - np.maximum(self.low - x, x - self.high) / self.span
        else:
            values = (x - self.low) / (self.high - self.low or 1.0)
            values = 1 - values if self.cost else values
        return values.clip(0, 1, out=values)


@attrs.frozen(eq=False)
class Scorecard(Value):
    """A table's value functions, by which its items or any others can be given points.

    Attributes:
        functions: One for each criterion that has a direction, by its index.
        lines: For each function, the regression that estimates its blanks. If this is empty, they
            are fitted to the cells that are being scored.
        worst: Whether a blank counts as the worst in its column, and is not estimated.
    """

    functions: dict[int, ValueFunction]
    lines: tuple[Regression, ...] = attrs.field(default=(), eq=False)
    worst: bool = False

    @classmethod
    def of(cls, table: DecisionTable) -> Self:
        pairs = enumerate(zip(table.criteria, table.columns, strict=True))
        return cls(
            {
                j: ValueFunction.of(criterion, cells)
                for j, (criterion, cells) in pairs
                if criterion.direction and kind_of(criterion).ordered and not blanks(cells).all()
            },
            worst=table.options.blanks == "worst",
        )

    def values(self, columns: Sequence[Floats], weights: Floats) -> Floats:
        """(s, n) each cell's value, with blanks imputed; NaN if no cell that counts is known.

        The estimates do not depend on the weights, so that scores are exactly linear in those.
        """
        values, parts = self._known(columns)
        unknown = np.logical_and.reduce([np.isnan(values[j]) for j in np.flatnonzero(weights)])
        impute(parts, np.ones(len(parts)), self.lines or (worst_lines(parts) if self.worst else ()))
        values[:, unknown] = np.nan
        return values

    def scores(self, columns: Sequence[Floats], weights: Floats) -> Floats:
        return weights @ self.values(columns, weights)

    def fitted(self, columns: Sequence[Floats]) -> Self:
        """A copy that keeps the regressions of these cells, to estimate other items' blanks by."""
        parts = self._known(columns)[1]
        lines = worst_lines(parts) if self.worst else fit_lines(parts, np.ones(len(parts)))
        return attrs.evolve(self, lines=tuple(lines))

    def bounds(self, columns: Sequence[Floats], weights: Floats) -> Floats:
        """(2, n) how far each score can fall and rise, given its hesitancy and its blanks.

        Hesitancy may go to mu or to nu, and a blank may be the column's worst or its best.
        """
        shifts, values = (
            np.zeros((2, len(columns[0]))),
            cache(lambda: self.values(columns, weights)),
        )
        for j, function in self.functions.items():
            kind, blank = kind_of(function.criterion), blanks(columns[j])
            if kind.parts or blank.any():
                ends = np.sort([function(kind.resolved(columns[j], way)) for way in (0.0, 1.0)], 0)
                ends[:, blank] = [[np.nanmin(ends)], [np.nanmax(ends)]]
                shifts += weights[j] * (ends - values()[j])
        return shifts

    def _known(self, columns: Sequence[Floats]) -> tuple[Floats, list[Floats]]:
        """The (s, n) values, and a (1, n) view of each row that can be imputed."""
        values: Floats = np.zeros((len(columns), len(columns[0])))
        parts = []
        for j, function in self.functions.items():
            values[j] = function(columns[j])
            if self.lines or not np.isnan(values[j]).all():
                parts.append(values[j : j + 1])
            else:
                values[j] = 0
        return values, parts
