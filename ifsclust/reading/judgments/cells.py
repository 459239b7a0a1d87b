"""A small sheet as judgments are typed in it: names, and ratios such as 3, 1/3 or <0.6, 0.2>."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Self

import attrs
import numpy as np
import polars as pl
from numpy.typing import NDArray

from ifsclust.errors import InputError
from ifsclust.reading.formats.grid import Grid, column_letters
from ifsclust.values import Bools

Comparison = float | tuple[float, float] | None
Place = tuple[int, int]

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = "|".join(_MONTHS)
_NUMBER = r"-?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_GAP = r"[-–—?]|n/a"
# What a spreadsheet makes of a typed 1/3, with the two numbers as its groups.
_DATES = (
    r"\d{4}-(\d\d)-(\d\d)(?:[ t]00:00:00)?",
    r"(\d\d?)[/.](\d\d?)[/.]\d{2,4}",
    rf"(\d\d?)[-. ]+({_MONTH})",
    rf"({_MONTH})[-. ]+(\d\d?)",
    r"(\d\d?)月(\d\d?)日",
)
_NO_NAME = rf"(?i)^\s*(?:\P{{L}}*|{_NUMBER}|{_GAP}|{'|'.join(_DATES)})\s*$"
# A larger number is no comparison. It may be a fraction that became a date, which is near 45,000.
_LARGEST_RATIO = 1000


@attrs.frozen
class Cells:
    """A sheet's cells, padded with an empty column at each side and an empty row at the bottom.

    Attributes:
        text: Each cell's text, or "" where it is empty.
        named: Which cells could be names, as they are neither numbers, gaps nor dates.
        turned: Whether these arrays are the transpose of `grid`.
    """

    grid: Grid
    text: NDArray[np.object_]
    named: Bools
    turned: bool = False

    @classmethod
    def of(cls, grids: Sequence[Grid]) -> Iterator[Self]:
        """The cells of each grid. All are searched at once, since a book may have hundreds."""
        columns = [column for grid in grids for column in _text_columns(grid)]
        flat = pl.concat([pl.Series(dtype=pl.String), *columns]).fill_null("").str.strip_chars()
        text, named, start = flat.to_numpy(), ~flat.str.contains(_NO_NAME).to_numpy(), 0
        for grid in grids:
            width, height = grid.cells.width, grid.cells.height + (grid.headers is not None)
            own = slice(start, start := start + width * height)
            yield cls(grid, *_framed(*(x[own].reshape(width, height).T for x in (text, named))))

    def turn(self) -> Self:
        """The sheet transposed."""
        text, named = _framed(self.text[:-1, 1:-1].T, self.named[:-1, 1:-1].T)
        return type(self)(self.grid, text, named, turned=True)

    def name(self, row: int, column: int) -> str:
        """A cell's text, without the apostrophe that guards against its being run as a formula."""
        return re.sub(r"^'(?=[-=+@])", "", " ".join(self.text[row, column].split()))

    def names(self, row: int, column: int, down: bool, most: int) -> list[str]:
        """The names from this cell to the right, or `down`, as far as the first gap or repeat."""
        found: list[str] = []
        while self.named[row, column] and len(found) < most:
            if (name := self.name(row, column)) in found:
                break
            found.append(name)
            row, column = (row + 1, column) if down else (row, column + 1)
        return found

    def address(self, row: int, column: int) -> str:
        row, column = (column - 1, row + 1) if self.turned else (row, column)
        grid = self.grid
        number = row + 1 if grid.headers is not None else grid.rows[row]
        sheet = f"{grid.title}!" if grid.title else ""
        return f"{sheet}{column_letters(int(grid.columns[column - 1]))}{number}"

    def comparisons(self, places: Sequence[Place]) -> tuple[list[Comparison], list[str]]:
        """The cells' values, and a note if some were fractions that had become dates."""
        dates = {at: date for at in places if (date := _as_date(self.text[at]))}
        # Whether 1/3 became the 3rd of January or the 1st of March, one part is 1 in every date.
        side = next((k for k in (0, 1) if all(date[k] == 1 for date in dates.values())), None)
        if dates and (side is None or max(map(max, dates.values())) > 9):
            where = ", ".join(self.address(*at) for at in list(dates)[:6])
            raise InputError(
                f"A spreadsheet has turned fractions into dates, in {where}. Type them as =1/3."
            )
        values: list[Comparison] = []
        for at in places:
            try:
                values.append(1 / max(dates[at]) if at in dates else comparison(self.text[at]))
            except InputError as error:
                raise InputError(f"{self.address(*at)}: {error}") from None
        undone = [f"{self.address(*at)} as 1/{max(date)}" for at, date in dates.items()]
        note = f"Read dates as the fractions that were typed: {', '.join(undone)}."
        return values, [note] if dates else []

    def value(self, row: int, column: int) -> Comparison:
        """A cell's comparison, or NaN in place of an error if the cell holds something else."""
        try:
            return self.comparisons([(row, column)])[0][0]
        except InputError:
            return np.nan


def _text_columns(grid: Grid) -> list[pl.Series]:
    """The columns as text. A frame's header becomes their first cell."""
    if grid.headers is None:
        return [x if x.dtype == pl.String else x.cast(pl.String) for x in grid.cells]
    columns = zip(grid.headers, grid.cells, strict=True)
    return [pl.Series([top]).append(rest.cast(pl.String, strict=False)) for top, rest in columns]


def _framed(text: NDArray[np.object_], named: Bools) -> tuple[NDArray[np.object_], Bools]:
    """Pad with empty cells at the left, right and bottom, so that no search runs off the edge."""
    frame = ((0, 1), (1, 1))
    return np.pad(text, frame, constant_values=""), np.pad(named, frame)


def comparison(text: str) -> Comparison:
    """A number, a fraction or an IF pair; None for a gap."""
    typed = unicodedata.normalize("NFKC", text).strip().lower().lstrip("='")
    if not typed or re.fullmatch(_GAP, typed):
        return None
    if found := re.fullmatch(rf"({_NUMBER})(?: ?[/⁄:] ?({_NUMBER}))?", typed):
        above, below = (float(part.replace(",", ".")) for part in found.groups("1"))
        if below and abs(above / below) <= _LARGEST_RATIO:
            return above / below
    elif inner := re.fullmatch(r"[(<⟨〈\[](.*)[)>⟩〉\]]", typed):
        parts = [part.strip() for part in inner[1].split(";" if ";" in typed else ",")]
        if len(parts) in (2, 3) and all(re.fullmatch(_NUMBER, part) for part in parts):
            mu, nu, *pi = (float(part.replace(",", ".")) for part in parts)
            if not pi or abs(mu + nu + pi[0] - 1) < 0.0101:
                return mu, nu
    raise InputError(f"{text!r} is no comparison. Give one such as 3, 1/3 or <0.6, 0.2>.")


def _as_date(text: str) -> tuple[int, ...]:
    """The two numbers that a date was made from, or none."""
    found = next(filter(None, (re.fullmatch(each, text.lower()) for each in _DATES)), None)
    parts = found.groups() if found else ()
    return tuple(_MONTHS.index(part) + 1 if part in _MONTHS else int(part) for part in parts)
