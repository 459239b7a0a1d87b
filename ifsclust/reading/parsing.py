"""One column of cells to one typed criterion. A cell that does not fit is an error."""

from collections.abc import Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra.validation import invalid_pairs, settled
from ifsclust.criteria.criterion import Criterion, Direction, Term
from ifsclust.criteria.kinds.number import main_unit, parse_numbers, unit_key
from ifsclust.criteria.kinds.text import YES_NO, Vocabulary, folded, keys, parse_pairs
from ifsclust.criteria.terms import MIDDLE, built_in, is_built_in, words_of_scale
from ifsclust.errors import InputError, counted, listed, suggestion
from ifsclust.labels import flag
from ifsclust.reading.column_types import Column, as_text
from ifsclust.reading.decimal_mark import DecimalMark
from ifsclust.reading.sheet import Sheet
from ifsclust.values import Bools, Floats, seal

MOST_LEVELS = 1_000
# How far a typed pi may be from 1 - mu - nu: three figures, each rounded to two decimals.
_PI_ROUNDING = 0.0151

Parsed = tuple[Criterion, Floats]


@attrs.frozen(eq=False)
class Parser:
    """Parses the columns of one sheet. With `known`, a column must fit the criterion given."""

    sheet: Sheet
    vocabulary: Vocabulary
    decimal: DecimalMark
    known: bool = False
    notes: list[str] = attrs.field(factory=list)

    def parse(self, columns: Sequence[Column], criterion: Criterion) -> Parsed:
        """The criterion with what its cells add to it, and its read-only cells."""
        if len(columns) > 1:
            criterion, values = self._column_pair(columns, criterion)
        else:
            read = {
                "number": self._number,
                "if": self._rating,
                "yes/no": self._yes_no,
                "category": self._category,
            }
            criterion, values = read[criterion.kind](columns[0], criterion)
        return criterion, seal(values)

    def _number(self, column: Column, criterion: Criterion) -> Parsed:
        cells, plain, unit = column.cells, column.plain, ""
        mark = self.decimal.of(cells, plain is not None) if cells.dtype == pl.String else "."
        if plain is not None and mark == ".":
            values, odd = plain.to_numpy(), np.zeros(len(cells), dtype=bool)
        else:
            values, units = parse_numbers(as_text(cells), mark)
            unit, odd = main_unit(values, units)
        unread = ~np.isfinite(values)
        if self.vocabulary.missing:
            blank = self.vocabulary.missing_numbers(values) | self.vocabulary.blank(cells)
            values, odd = np.where(blank, np.nan, values), odd & ~blank
            unread &= ~blank
        numbers = "numbers"
        if mark == "," or self.decimal.given:
            numbers += f" with the decimal mark {mark!r}"
        self._refuse_strays(cells, unread, f"The column holds {numbers}.")
        if odd.any():
            usual = f"are in {unit}" if unit else "have no unit"
            fix = self._ways_out(cells.name, "Give them all one unit")
            raise self.sheet.fault([cells], odd, f"The column's other numbers {usual}. {fix}")
        if not self.known:
            return attrs.evolve(criterion, unit=unit), values
        if unit and unit_key(pl.Series([unit, criterion.unit])).n_unique() > 1:
            saved = f"in {criterion.unit}" if criterion.unit else "without a unit"
            problem = f"The criterion is known {saved}, not in {unit}. Convert the column."
            raise self.sheet.fault([cells], ~np.isnan(values), problem)
        if criterion.unit and not unit and not np.isnan(values).all():
            self.notes.append(f"Took {cells.name!r}, which has no unit, to be in {criterion.unit}.")
        return criterion, values

    def _column_pair(self, columns: Sequence[Column], criterion: Criterion) -> Parsed:
        cells = [column.cells for column in columns]
        if criterion.kind != "if":
            raise InputError(
                f"{self.sheet.source}: {criterion.name!r} is a pair of columns, so it can only be "
                f"an IF criterion, not a {criterion.kind}. Give it as one column."
            )
        plain = attrs.evolve(self, known=False)
        parts = [plain._number(column, criterion) for column in columns]
        grades = [values / 100 if part.unit == "%" else values for part, values in parts]
        halves = np.isnan(grades[0]) != np.isnan(grades[1])
        if halves.any():
            raise self.sheet.fault(cells[:2], halves, "Give both mu and nu, or leave both blank.")
        pi = grades[2] if len(grades) > 2 else np.full(len(halves), np.nan)
        return self._rated(criterion, (), "benefit"), self._valid(cells, grades[0], grades[1], pi)

    def _rating(self, column: Column, criterion: Criterion) -> Parsed:
        cells = as_text(column.cells)
        values = _pairs_if(cells, cells.head(100))
        rest = np.flatnonzero(np.isnan(values[:, 0]))
        terms: tuple[Term, ...] = ()
        direction: Direction | None = "benefit"
        hint = "The column holds IF numbers such as (0.6, 0.3)."
        if rest.size:
            text = cells.gather(rest).fill_null("")
            spellings = text.unique().sort()
            words = folded(spellings)
            meanings = self._meanings(criterion, words)
            grades = _pairs_if(spellings, words)
            for part, name in enumerate(("mu", "nu")):
                table = {word: getattr(term, name) for word, term in meanings.items()}
                found = words.replace_strict(table, default=None, return_dtype=pl.Float64)
                grades[:, part] = found.fill_null(pl.Series(grades[:, part])).to_numpy()
            values[rest] = grades[spellings.search_sorted(text).to_numpy()]
            if used := words.filter(words.is_in(list(meanings))).to_list():
                terms, direction = self._scale(used, meanings)
                if not (self.known or is_built_in(terms)):
                    own = words_of_scale(terms, {meanings[word] for word in used})
                    criterion = attrs.evolve(criterion, words=own)
            if used or criterion.terms:
                hint = ""
        if self.vocabulary.missing:
            values[self.vocabulary.blank(cells)] = np.nan
        self._refuse_strays(cells, np.isnan(values[:, 0]), hint, terms or criterion.terms)
        return self._rated(criterion, terms, direction), self._valid([cells], *values.T)

    def _meanings(self, criterion: Criterion, words: pl.Series) -> dict[str, Term]:
        """The one scale that a column is read with: the user's own if it uses any of it."""
        own = criterion.terms if self.known else self.vocabulary.terms
        meanings = dict(zip(keys(term.word for term in own), own, strict=True))
        uses_own = not is_built_in(own) if self.known else words.is_in(self.vocabulary.own).any()
        return meanings if uses_own else {word: term for word, (term, _) in built_in().items()}

    def _scale(
        self, used: list[str], meanings: dict[str, Term]
    ) -> tuple[tuple[Term, ...], Direction | None]:
        """The scale to keep with a column, in the column's own words, and its direction."""
        known = [built_in()[word] for word in used if word in built_in()]
        telling = [scale for term, scale in known if (term.mu, term.nu) != MIDDLE]
        direction: Direction | None = "benefit" if all(s.judges for s in telling) else None
        if len(meanings) != len(built_in()) or not known:
            return tuple(meanings.values()), direction
        scale = (telling or [known[0][1]])[0].terms
        spelled = {
            (meanings[word].mu, meanings[word].nu): word
            for word in used
            if len(word) > 3 or not word.isascii() or word in ("bad", "low")
        }
        terms = (Term(spelled.get((t.mu, t.nu), t.word), t.mu, t.nu) for t in scale)
        return tuple(terms), direction

    def _rated(
        self, criterion: Criterion, terms: tuple[Term, ...], direction: Direction | None
    ) -> Criterion:
        if self.known:
            return criterion
        return attrs.evolve(criterion, terms=terms, direction=criterion.direction or direction)

    def _valid(self, cells: Sequence[pl.Series], mu: Floats, nu: Floats, pi: Floats) -> Floats:
        if (invalid := invalid_pairs(mu, nu)).any():
            rule = "In an IF number, mu and nu are at least 0 and add up to at most 1."
            raise self.sheet.fault(cells, invalid, f"{rule} Correct the values.")
        if (wrong := np.abs(1 - mu - nu - pi) > _PI_ROUNDING).any():
            rule = "A third value is the hesitancy, and must equal 1 - mu - nu."
            raise self.sheet.fault(cells, wrong, f"{rule} Write two values, as (0.3, 0.5).")
        return np.column_stack(settled(mu, nu))

    def _yes_no(self, column: Column, criterion: Criterion) -> Parsed:
        cells = as_text(column.cells)
        answers = YES_NO | {"1": 1.0, "0": 0.0}
        answers = {word: answers[word] for word in answers if word not in self.vocabulary.blanks}
        values = _looked_up(cells, answers)
        self._refuse_strays(cells, np.isnan(values), "The column holds yes or no.")
        if not self.known and np.isnan(values).any() and np.nansum(1 - values) == 0:
            self.notes.append(
                f"{cells.name!r} holds only yes and blanks, and a blank is unknown. "
                "If it means no, fill it in."
            )
        return criterion, values

    def _category(self, column: Column, criterion: Criterion) -> Parsed:
        cells = as_text(column.cells)
        blank = self.vocabulary.blank(cells)
        if not self.known:
            labels = canonical_labels(cells.filter(~blank)).unique().sort()
            if len(labels) > MOST_LEVELS:
                raise InputError(
                    f"{self.sheet.source}, column {cells.name!r}: it has {len(labels):,} different "
                    f"values, and the limit for a category is {MOST_LEVELS:,}. Leave it out."
                )
            criterion = attrs.evolve(criterion, levels=tuple(labels), direction=None)
        values = _looked_up(cells, {key: float(i) for i, key in enumerate(keys(criterion.levels))})
        if (unseen := np.isnan(values) & ~blank).any():
            levels = cells.filter(unseen).unique(maintain_order=True)
            self.notes.append(
                f"Read {counted(int(unseen.sum()), 'cell')} of {cells.name!r} as blank, for an "
                f"unknown level: {listed(list(map(repr, levels.head(6))), total=len(levels))}."
            )
        return criterion, values

    def _refuse_strays(
        self, cells: pl.Series, unread: Bools, hint: str, terms: Sequence[Term] = ()
    ) -> None:
        """Raise for the cells that gave no value and are not blank."""
        if not unread.any():
            return
        strays = unread.copy()
        strays[unread] = ~self.vocabulary.blank(cells.filter(unread))
        if not strays.any():
            return
        row = int(strays.argmax())
        first = str(cells[row]).strip()
        if not hint:
            near = suggestion(first[:40], [term.word for term in terms])
            own = "" if self.known else " Words of your own go in a --terms file."
            hint = f"The column holds rating words. {near}{own}"
        blank = [f"read it as blank with {flag('missing', first)}"] if _is_word(first) else []
        fix = self._ways_out(cells.name, "Correct the cell", *blank)
        raise self.sheet.fault([cells], strays, f"{hint} {fix}")

    def _ways_out(self, name: str, *ways: str) -> str:
        if not self.known:
            role = "id" if name == self.sheet.cells.columns[0] else "category"
            ways += (f"pass {flag(role, name)} or {flag('ignore', name)}",)
        return ", or ".join(ways) + "."


def _pairs_if(cells: pl.Series, sample: pl.Series) -> Floats:
    """`parse_pairs`, which is slow to find that words are none, if the sample holds a digit."""
    has_digits = sample.str.contains("[0-9]").any()
    return parse_pairs(cells) if has_digits else np.full((len(cells), 3), np.nan)


def _is_word(cell: str) -> bool:
    """Whether --missing could take this cell: a comma would part it in two."""
    return len(cell) < 30 and "," not in cell


def canonical_labels(cells: pl.Series) -> pl.Series:
    """Text cells, with all the spellings of a label that fold alike changed to its commonest."""
    counts = cells.drop_nulls().alias("text").value_counts()
    spellings = counts.sort("count", "text", descending=[True, False])
    usual = pl.col("text").str.strip_chars().first().over(folded(pl.col("text")))
    return cells.replace(spellings["text"], spellings.select(usual).to_series())


def _looked_up(cells: pl.Series, table: dict[str, float]) -> Floats:
    spellings = cells.drop_nulls().unique()
    if not (table and len(spellings)):
        return np.full(len(cells), np.nan)
    found = folded(spellings).replace_strict(table, default=None, return_dtype=pl.Float64)
    return cells.replace_strict(spellings, found, default=None, return_dtype=pl.Float64).to_numpy()
