"""Simple additive weighting: each cell has a value from 0 to 1, and earns that times its weight."""

from collections.abc import Sequence
from typing import Literal, Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.ranking.imputation import Line, fit_lines, impute
from ifsclust.ranking.score_scales import ScoreScale, score_scales
from ifsclust.table import DecisionTable
from ifsclust.values import Floats, Value

Rule = Literal["rating", "yes/no", "score", "range", "ratio", "min-max"]


@attrs.frozen
class ValueFunction:
    """How one criterion's cells become values from 0 to 1.

    | rule                   | benefit                  | cost                    |
    | rating                 | (1 + mu - nu) / 2        | 1 less that             |
    | score                  | x / high                 | (high + low - x) / high |
    | ratio                  | x / high                 | low / x                 |
    | yes/no, range, min-max | (x - low) / (high - low) | 1 less that             |

    `low` and `high` are the ends of a score's scale, of the user's range, or else of the column.
    """

    criterion: Criterion = attrs.field(eq=False)
    rule: Rule
    low: float = 0.0
    high: float = 1.0

    @classmethod
    def of(cls, criterion: Criterion, cells: Floats, scale: ScoreScale | None) -> Self:
        kind = kind_of(criterion)
        if not kind.is_amount:
            return cls(criterion, "rating", -1.0) if kind.rated else cls(criterion, "yes/no")
        if criterion.bounds is not None:
            return cls(criterion, "range", *criterion.bounds)
        if scale is not None:
            return cls(criterion, "score", *scale)
        least, greatest = (float(end.reduce(kind.score(cells))) for end in (np.fmin, np.fmax))
        return cls(criterion, "ratio" if least > 0 else "min-max", least, greatest)

    @property
    def cost(self) -> bool:
        return self.criterion.direction == "cost"

    @property
    def varies(self) -> bool:
        return self.low < self.high

    @property
    def formula(self) -> str:
        """The function as a reader would type it, of a cell x."""
        low, high, span = (f"{end:.8g}" for end in (self.low, self.high, self.high - self.low))
        placed = "x" if self.low == 0 else f"(x - {low})".replace("- -", "+ ")
        score = kind_of(self.criterion).score_formula
        benefit, cost = {
            "rating": (f"(1 + {score}) / 2", f"(1 + {' - '.join(score.split(' - ')[::-1])}) / 2"),
            "yes/no": ("1 for yes", "1 for no"),
            "score": (f"x / {high}", f"({self.high + self.low:g} - x) / {high}"),
            "ratio": (f"x / {high}", f"{low} / x"),
        }.get(self.rule, (f"{placed} / {span}", f"({high} - x) / {span}"))
        return (cost if self.cost else benefit).replace("x", score)

    def __call__(self, cells: Floats) -> Floats:
        """(n,) values, NaN where blank.

        A number beyond the ends, as a new item's may be, earns no more than the criterion's weight.
        """
        x = kind_of(self.criterion).score(cells)
        if self.rule == "score":
            values: Floats = (self.high + self.low - x if self.cost else x) / self.high
        elif self.rule == "ratio":
            values = self.low / np.maximum(x, self.low) if self.cost else x / self.high
        else:
            values = (x - self.low) / (self.high - self.low or 1.0)
            values = 1 - values if self.cost else values
        return values.clip(0, 1, out=values)


@attrs.frozen(eq=False)
class Scorecard(Value):
    """The scales of a table, on which it or any other can be given points.

    Attributes:
        functions: One for each criterion that has a direction, by its place.
        lines: What a blank counts as on each of those, if that is settled. A model keeps them.
    """

    functions: dict[int, ValueFunction]
    lines: tuple[Line, ...] = attrs.field(default=(), eq=False)

    @classmethod
    def of(cls, table: DecisionTable) -> Self:
        scales = score_scales(table)
        pairs = enumerate(zip(table.criteria, table.columns, strict=True))
        return cls(
            {
                j: ValueFunction.of(criterion, cells, scales.get(j))
                for j, (criterion, cells) in pairs
                if criterion.direction and kind_of(criterion).ordered and not blanks(cells).all()
            }
        )

    def values(self, columns: Sequence[Floats], weights: Floats) -> Floats:
        """(s, n) each cell's value, with blanks imputed; NaN if no cell that counts is known.

        The weights have no say in the estimates, so that scores are exactly linear in them.
        """
        values, parts = self._known(columns)
        unknown = np.logical_and.reduce([np.isnan(values[j]) for j in np.flatnonzero(weights)])
        impute(parts, np.ones(len(parts)), self.lines)
        values[:, unknown] = np.nan
        return values

    def scores(self, columns: Sequence[Floats], weights: Floats) -> Floats:
        return weights @ self.values(columns, weights)

    def settled(self, columns: Sequence[Floats]) -> Self:
        """With the lines that these cells give."""
        parts = self._known(columns)[1]
        return attrs.evolve(self, lines=tuple(fit_lines(parts, np.ones(len(parts)))))

    def bounds(self, columns: Sequence[Floats], weights: Floats, values: Floats) -> Floats:
        """(2, n) how far each score falls or rises if all that is open goes one way.

        Hesitancy may go to mu or to nu, and a blank may be the column's worst or its best.
        """
        shifts = np.zeros((2, values.shape[1]))
        for j, function in self.functions.items():
            kind, blank = kind_of(function.criterion), blanks(columns[j])
            if kind.parts or blank.any():
                ends = np.sort([function(kind.resolved(columns[j], way)) for way in (0.0, 1.0)], 0)
                ends[:, blank] = [[np.nanmin(ends)], [np.nanmax(ends)]]
                shifts += weights[j] * (ends - values[j])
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
