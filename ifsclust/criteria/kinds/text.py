"""What all kinds need to parse text: blanks, spellings, and the column as it was typed."""

from collections.abc import Callable, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Term
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, listed
from ifsclust.text.labels import fold, folded
from ifsclust.values import Bools, Floats

BLANKS = (
    *("", "?", "-", "--", "–", "—", "/"),
    *("na", "n/a", "n.a.", "nan", "null", "#n/a", "not available", "not applicable"),
    *("don't know", "dont know", "do not know", "i don't know", "not sure", "unsure", "can't say"),
    *("no opinion", "no answer", "prefer not to say", "don't know / not applicable"),
)
_MOST_WORDS = 5
OPENING, CLOSING = "(<[{〈⟨〈《【", ")>]}〉⟩〉》】"
EXPONENT = "(?:[eE][-+]?[0-9]+)?"
_ANY = rf"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+){EXPONENT}"
GAP = "(?: *[,;/] *| +)"
_OPEN, _CLOSE = (f"[{''.join(f'{chr(92)}x{{{ord(c):x}}}' for c in s)}]" for s in (OPENING, CLOSING))
BRACKETED = rf"{_OPEN} *{_ANY}(?:{GAP}{_ANY}){{1,2}} *{_CLOSE}"
_INTERVAL = rf"({_OPEN} *{_ANY}{GAP}{_ANY} *{_CLOSE})"
TWO_INTERVALS = rf"{_OPEN}? *{_INTERVAL} *[,;/]? *{_INTERVAL} *{_CLOSE}?"


@attrs.frozen
class Vocabulary:
    """The user's own words: a rating scale, and further ways to write a blank."""

    terms: tuple[Term, ...] = ()
    missing: tuple[str, ...] = ()
    own: list[str] = attrs.field(init=False)
    blanks: list[str] = attrs.field(init=False)

    @own.default
    def _own(self) -> list[str]:
        return [fold(term.word) for term in self.terms]

    @blanks.default
    def _blanks(self) -> list[str]:
        return [word for word in BLANKS if word not in self.own] + list(map(fold, self.missing))

    def blank(self, cells: pl.Series) -> Bools:
        """Which cells are blank."""
        if cells.dtype.is_numeric():
            values = cells.cast(pl.Float64).to_numpy()
            return np.asarray(np.isnan(values) | self.missing_numbers(values, cells.dtype))
        text = cells.cast(pl.String)
        words = text.unique()
        blanks = words.filter(folded(words).is_in(self.blanks))
        return text.is_in(blanks.implode()).fill_null(True).to_numpy()

    def missing_numbers(self, values: Floats, stored: pl.DataType | None = None) -> Bools:
        """Which values stand for a blank, such as -999, rounded as the `stored` type rounds it."""
        numbers = pl.Series(self.missing, dtype=pl.String).cast(pl.Float64, strict=False)
        if stored is not None and stored.is_float():
            numbers = numbers.cast(stored).cast(pl.Float64)
        return np.isin(values, numbers.drop_nulls().to_numpy())


def as_text(cells: pl.Series) -> pl.Series:
    """Cells as text, with a whole float written as the integer that it is."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String)


def canonical_labels(cells: pl.Series) -> pl.Series:
    """Text cells, with all the spellings of a label that fold alike changed to its commonest."""
    counts = cells.drop_nulls().alias("text").value_counts()
    spellings = counts.sort("count", "text", descending=[True, False])
    usual = pl.col("text").str.strip_chars().first().over(folded(pl.col("text")))
    return cells.replace(spellings["text"], spellings.select(usual).to_series())


def looked_up(cells: pl.Series, table: dict[str, float]) -> Floats:
    """Each cell's value in a table of folded words; NaN if it is not there."""
    spellings = cells.drop_nulls().unique()
    if not (table and len(spellings)):
        return np.full(len(cells), np.nan)
    found = folded(spellings).replace_strict(table, default=None, return_dtype=pl.Float64)
    return cells.replace_strict(spellings, found, default=None, return_dtype=pl.Float64).to_numpy()


@attrs.frozen(eq=False)
class TypedColumn:
    """A column as it was typed, with what a kind needs to parse it.

    Attributes:
        cells: The cells, under the column's header.
        plain: Their values, if all are plain numbers.
        vocabulary: The user's own words.
        known: Whether the criterion is already known, as from a model, and the cells must fit it.
        first: Whether it is the table's first column, which may name the items.
        decimal_mark: "." or ",".
        fault: Makes an error that quotes bad cells, given their columns, a mask and the problem.
        note: Records a note for the user.
    """

    cells: pl.Series
    plain: pl.Series | None
    vocabulary: Vocabulary
    known: bool
    first: bool
    decimal_mark: str
    fault: Callable[[Sequence[pl.Series], Bools, str], InputError]
    note: Callable[[str], None]

    @property
    def text(self) -> pl.Series:
        return as_text(self.cells)

    def refuse_unread(self, unread: Bools, hint: str | Callable[[str], str]) -> None:
        """Stop at cells that gave no value and are not blank. `hint` may take the first one."""
        if not unread.any():
            return
        bad = unread.copy()
        bad[unread] = ~self.vocabulary.blank(self.cells.filter(unread))
        if bad.any():
            said = self.text.filter(bad).str.strip_chars().unique(maintain_order=True)
            problem = f"{hint if isinstance(hint, str) else hint(said[0])} Correct the cell."
            # Offer to read these as blanks only if they are a few short words. `missing` would
            # split one at a comma, and a cell with digits is unlikely to mean a blank.
            words = said.head(_MOST_WORDS + 1).to_list()
            blanks = len(words) <= _MOST_WORDS and not said.str.contains("[,0-9]|.{30}").any()
            choice = Choice(f"Read {listed(list(map(repr, words)))} as blank", {"missing": words})
            raise self.error(bad, problem, *([choice] if blanks else []))

    def error(self, bad: Bools, problem: str, *choices: Choice) -> InputError:
        """The error for some cells. It offers these choices, and then those that any column has."""
        name, fault = self.cells.name, self.fault([self.cells], bad, problem)
        if not self.known:
            if self.text.filter(bad).str.contains("[0-9]").all():
                choices += (Choice("Take each cell's first amount", {"number": name}),)
            if self.first:
                choices += (Choice("The column names the items", {"id": name}),)
            else:
                choices += (Choice("The column holds labels", {"category": name}),)
            choices += (Choice(f"Do without {name!r}", {"ignore": name}),)
        return with_choices(fault, choices, name)


def with_choices(fault: InputError, choices: Sequence[Choice], criterion: str) -> InputError:
    """The error for some bad cells as a doubt, if some choice lets the run go on."""
    doubt = Doubt(f"{fault} Or choose:", choices, criteria=(criterion,))
    return unanswered([doubt]) if choices else fault
