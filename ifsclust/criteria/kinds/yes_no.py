"""Yes and no."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.base import Kind, Parsed, Tally, is_spelled
from ifsclust.criteria.kinds.text import (
    TypedColumn,
    Vocabulary,
    looked_up,
)
from ifsclust.values import Bools, Floats

_YES = "yes true y t 是 有 ✓ ✔ ✅ ja wahr oui vrai sí verdadero for aye yea 赞成"
_NO = "no false n f 否 无 ✗ ✘ ❌ nein falsch non faux falso against nay 反对"
YES_NO = dict.fromkeys(_YES.split(), 1.0) | dict.fromkeys(_NO.split(), 0.0)


class YesNo(Kind):
    """1 for yes and 0 for no. A figure, or a cell on which experts split, is the share of yes."""

    name, title, holds, rule = "yes/no", "yes or no", "yes or no", "from 0 to 1"
    is_amount = False

    @classmethod
    def recognize(cls, key: pl.Expr, vocabulary: Vocabulary) -> pl.Expr:
        return key.is_in(list(YES_NO))

    @classmethod
    def votes(cls, tallies: Sequence[Tally], vocabulary: Vocabulary) -> list[int]:
        def are_answers(filled: int, recognized: int, words: dict[str, int]) -> bool:
            # Single letters are weak evidence, since F means female as often as false.
            both = {"t", "f"} <= {*words} or {"y", "n"} <= {*words}
            return (
                is_spelled([*words])
                or (both and 3 * recognized > 2 * filled)
                or recognized == filled
            )

        return [tally.recognized if are_answers(*tally) else 0 for tally in tallies]

    def parse(self, column: TypedColumn) -> Parsed:
        answers = YES_NO | {"1": 1.0, "0": 0.0}
        answers = {word: answers[word] for word in answers if word not in column.vocabulary.blanks}
        values = looked_up(column.text, answers)
        column.refuse_unread(np.isnan(values), "The column holds yes or no.")
        if not column.known and np.isnan(values).any() and np.nansum(1 - values) == 0:
            column.note(
                f"{column.cells.name!r} holds only yes and blanks, and a blank is unknown. "
                "If it means no, fill it in."
            )
        return self.criterion, values

    def invalid(self, cells: Floats) -> Bools:
        return (cells < 0) | (cells > 1)

    def steps(self, cell: Floats, column: Floats, up: bool, limit: float) -> Floats:
        return np.full(int(cell != up), float(up))

    def compare(self, offsets: Floats) -> str:
        return ""

    def tag(self, comparison: str, figure: Floats, others: Floats) -> str:
        return f"{self.short_name}: {'yes' if figure > others else 'no'}"

    def format(self, figure: Floats) -> str:
        return {"0%": "no", "100%": "yes"}.get(share := f"{abs(figure):.0%}", f"{share} yes")

    def say_range(self, low: Floats, high: Floats) -> str:
        return ""

    @property
    def axis(self) -> tuple[str, tuple[str, ...]]:
        return "", ("no", "yes")

    def to_columns(self, cells: Floats) -> dict[str, pl.Series]:
        values = pl.Series(cells, nan_to_null=True)
        return {"": values if (cells % 1 > 0).any() else values.cast(pl.Boolean)}

    @property
    def figure_parts(self) -> tuple[str, ...]:
        return ("share of yes",)
