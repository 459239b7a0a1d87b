"""Whether a point or a comma starts the decimals."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.number import CURRENCY, DIGITS, number_pattern, undo_accounting_format
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError
from ifsclust.reading.formats.grid import WORKBOOK
from ifsclust.reading.sheet import Sheet
from ifsclust.text.labels import tidy
from ifsclust.values import Bools

_MARK_SAMPLE = 5_000


class Marks(NamedTuple):
    """Which cells can only have a decimal point, only a decimal comma, or could have either."""

    point: Bools
    comma: Bools
    either: Bools


def marks(cells: pl.Series) -> Marks:
    text = undo_accounting_format(tidy(cells)).fill_null("")
    marked = text.str.contains("[.,][0-9]").to_numpy()
    point, comma = (
        text.str.contains(number_pattern(DIGITS[mark])).to_numpy() & marked for mark in ".,"
    )
    return Marks(point & ~comma, comma & ~point, point & comma)


@attrs.frozen(eq=False, slots=False)
class DecimalMark:
    """Settles whether 1,234 and 1.234 are about one or about a thousand.

    Attributes:
        sheet: The table.
        numbers: Its columns of numbers, whose other cells may show which mark it uses.
        given: The user's own answer, if any.
    """

    sheet: Sheet
    numbers: Sequence[pl.Series]
    given: str | None = None

    def of(self, cells: pl.Series, plain: bool) -> str:
        """The decimal mark of a column. `plain` means that all its cells parse as Python floats.

        The evidence is the column's own cells, then the other columns, then a currency sign.
        """
        separator = self.sheet.separator
        if plain and separator == WORKBOOK:
            return "."
        if self.given:
            return "." if plain and self.given == "," and marks(cells).point.any() else self.given
        if plain and (self._shown == {"."} or (not self._shown and separator not in (";", "\t"))):
            return "."
        marked = cells.filter(cells.str.contains("[.,．，]"))
        own = marks(marked.gather_every(1 + len(marked) // _MARK_SAMPLE))
        settled = own.point.any() or own.comma.any()
        if own.either.any() and (not settled or marked.head(100).str.contains(CURRENCY).any()):
            self._ask_about_both_marks(cells, marked)
        if settled:
            return "," if own.comma.sum() > own.point.sum() else "."
        if not own.either.any():
            return "."
        if len(self._shown) == 1:
            return next(iter(self._shown))
        if marked.str.contains("^ *-?[$£₹¥]").any():
            return "."
        if not (self._shown or self._doubtful(cells, marked)):
            return "."
        problem = "That mark could start decimals or part thousands."
        raise self._doubt(cells, marks(cells).either, problem)

    def _doubt(self, cells: pl.Series, bad: Bools, problem: str) -> InputError:
        choices = [Choice("The point", {"decimal": "."}), Choice("The comma", {"decimal": ","})]
        question = f"{self.sheet.fault([cells], bad, problem)} Which mark starts decimals?"
        return unanswered(
            [Doubt(question, choices[::-1] if self.sheet.separator == ";" else choices)]
        )

    def _ask_about_both_marks(self, cells: pl.Series, marked: pl.Series) -> None:
        """Ask if a column has both 1,299 and 1.450. One of the two marks is probably a slip."""
        forms = [rf"^[^0-9.,]*[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}[^0-9.,]*$" for mark in ".,"]
        counts = [int(marked.str.contains(form).sum()) for form in forms]
        if min(counts):
            rare = cells.str.contains(forms[int(np.argmin(counts))]).fill_null(False).to_numpy()
            problem = "Other cells have the other mark before their last three digits."
            raise self._doubt(cells, rare, problem)

    def _doubtful(self, cells: pl.Series, marked: pl.Series) -> bool:
        """With no other evidence, whether the file may come from where a comma starts decimals."""
        separator = self.sheet.separator
        if separator == ";" or marked.str.contains("€|EUR").any():
            return True
        if marked.str.contains(",").any():
            return separator != ","
        # Pasted from a spreadsheet, 1.299 beside 899 is more likely 1299.
        return separator == "\t" and bool(cells.str.contains("^ *[1-9][0-9]{2} *$").any())

    @cached_property
    def _shown(self) -> set[str]:
        """The decimal marks that some cell of the table leaves in no doubt."""
        text = [cells for cells in self.numbers if cells.dtype == pl.String]
        if not text:
            return set()
        step = 1 + min(sum(map(len, text)) // _MARK_SAMPLE, len(text[0]) // 10)
        sample = pl.DataFrame(text)[::step].get_columns()
        found = marks(pl.concat(sample, rechunk=True))
        return {mark for mark, seen in zip(".,", found[:2], strict=True) if seen.any()}
