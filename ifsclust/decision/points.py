"""Simple additive weighting: each cell has a value from 0 to 1, and earns that times its weight."""

from collections.abc import Sequence
from typing import Literal, Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.imputation import impute
from ifsclust.decision.score_scales import ScoreScale, score_scales
from ifsclust.table import DecisionTable
from ifsclust.values import Floats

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

    criterion: Criterion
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
    def formula(self) -> str:
        """The function as a reader would type it, of a cell x."""
        low, high, span = (f"{end:.8g}" for end in (self.low, self.high, self.high - self.low))
        placed = "x" if self.low == 0 else f"(x - {low})".replace("- -", "+ ")
        benefit, cost = {
            "rating": ("(1 + mu - nu) / 2", "(1 + nu - mu) / 2"),
            "yes/no": ("1 for yes", "1 for no"),
            "score": (f"x / {high}", f"({self.high + self.low:g} - x) / {high}"),
            "ratio": (f"x / {high}", f"{low} / x"),
        }.get(self.rule, (f"{placed} / {span}", f"({high} - x) / {span}"))
        return cost if self.cost else benefit

    def __call__(self, cells: Floats) -> Floats:
        """(n,) values, NaN where blank. A number beyond a range counts as that range's end."""
        x = kind_of(self.criterion).score(cells)
        if self.rule == "score":
            return (self.high + self.low - x if self.cost else x) / self.high
        if self.rule == "ratio":
            return self.low / x if self.cost else x / self.high
        values: Floats = ((x - self.low) / (self.high - self.low or 1.0)).clip(0, 1)
        return 1 - values if self.cost else values


def value_functions(table: DecisionTable, weights: Floats) -> dict[int, ValueFunction]:
    """A function for each criterion whose weight is above 0, by its place."""
    scales = score_scales(table)
    return {
        j: ValueFunction.of(table.criteria[j], table.columns[j], scales.get(j))
        for j in np.flatnonzero(weights).tolist()
    }


def points_of(
    functions: dict[int, ValueFunction], columns: Sequence[Floats], weights: Floats
) -> Floats:
    """(n, s) each cell's weight times its value, with blanks imputed; NaN with no known cell."""
    values = np.zeros((len(columns), len(columns[0])))
    for j, function in functions.items():
        values[j] = function(columns[j])
    impute([values[j : j + 1] for j in functions], weights[list(functions)])
    values *= weights[:, None]
    return values.T
