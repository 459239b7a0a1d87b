"""IF numbers, typed as pairs such as (0.6, 0.3) or as rating words."""

import io
from collections.abc import Container, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import ClassVar

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra.aggregation import AGGREGATES
from ifsclust.algebra.generalized import invalid_rungs
from ifsclust.algebra.validation import invalid_pairs, settled
from ifsclust.criteria.criterion import Direction, Term
from ifsclust.criteria.kinds.base import Kind, Parsed, Tally, is_spelled
from ifsclust.criteria.kinds.text import (
    BRACKETED,
    CLOSING,
    EXPONENT,
    GAP,
    OPENING,
    TWO_INTERVALS,
    TypedColumn,
    Vocabulary,
    with_choices,
)
from ifsclust.criteria.scaling import Scale
from ifsclust.criteria.terms import BALLOT, MIDDLE, built_in, is_built_in, words_of_scale
from ifsclust.doubts import Choice
from ifsclust.errors import suggestion
from ifsclust.text.labels import fold, folded, tidy
from ifsclust.values import Bools, Floats

# A column with more cells than this is first tried with the quick parser for plain pairs.
_MANY = 1_000
_GRADE = rf"(?:[01]?[.,][0-9]+|[01]\.?|[1-9][.,]?[0-9]*[eE]-[0-9]+){EXPONENT}"
# A half-open interval such as (0, 1] is the label of a bin from pandas, polars or R, and no pair.
_HALF_OPEN = r"^(?:\(.*\]|\[.*\))$"
_BARE_PAIR = rf"{_GRADE}(?:{GAP}{_GRADE}){{1,2}}"
# How far a typed pi may be from 1 - mu - nu: three figures, each rounded to two decimals.
PI_ROUNDING = 0.0151


class Intuitionistic(Kind):
    """An IF number <mu, nu> (Atanassov 1986), whose score is mu - nu (Chen and Tan 1994)."""

    name, title, holds = "if", "rating", "ratings"
    parts: ClassVar[tuple[str, ...]] = ("mu", "nu")
    form, rated, is_amount, rule = "pair", True, False, "an IF number"

    @classmethod
    def recognize(cls, key: pl.Expr, vocabulary: Vocabulary) -> pl.Expr:
        bracketed = key.str.contains(f"^{BRACKETED}$") & ~key.str.contains(_HALF_OPEN)
        words = key.is_in([*built_in(), *vocabulary.own])
        return bracketed | key.str.contains(f"^(?:{_BARE_PAIR}|{TWO_INTERVALS})$") | words

    @classmethod
    def votes(cls, tallies: Sequence[Tally], vocabulary: Vocabulary) -> list[int]:
        # Single letters are ratings only in a table that also has initials such as VG.
        letters = any(_are_ratings(t, True) and any(map(_is_initials, t.words)) for t in tallies)
        votes = []
        for tally in tallies:
            own = _count(tally, vocabulary.own)
            known = _count(tally, built_in()) if _are_ratings(tally, letters) else 0
            pairs = tally.recognized - sum(tally.words.values())
            # The user's own terms may be digits. If every cell is such a term, one extra vote makes
            # this kind beat "number".
            votes.append(pairs + max(own, known) + (own == tally.filled))
        return votes

    def parse(self, column: TypedColumn) -> Parsed:
        cells, criterion = column.text, self.criterion
        values = _pairs_unless_words(cells, cells.head(100))
        rest = np.flatnonzero(np.isnan(values[:, 0]))
        direction: Direction | None = "benefit"
        meanings: dict[str, Term] = {}
        if rest.size:
            text = cells.gather(rest).fill_null("")
            spellings = text.unique().sort()
            words = folded(spellings)
            meanings, grades = self._meanings(column, words), _pairs_unless_words(spellings, words)
            for part, name in enumerate(self.parts):
                table = {word: getattr(term, name) for word, term in meanings.items()}
                found = words.replace_strict(table, default=None, return_dtype=pl.Float64)
                grades[:, part] = found.fill_null(pl.Series(grades[:, part])).to_numpy()
            values[rest] = grades[spellings.search_sorted(text).to_numpy()]
            if used := words.filter(words.is_in(list(meanings))).to_list():
                terms, direction = _term_set(used, meanings)
                own = (
                    () if is_built_in(terms) else words_of_scale(terms, {meanings[w] for w in used})
                )
                criterion = attrs.evolve(criterion, terms=terms, words=own)
        if column.vocabulary.missing:
            values[column.vocabulary.blank(cells)] = np.nan

        def hint(cell: str) -> str:
            if not criterion.terms:
                return "The column holds IF numbers such as (0.6, 0.3)."
            words = [term.word for term in criterion.terms]
            # A misspelling may be of a synonym, as "Excelent" is, which the scale does not list.
            near = suggestion(
                cell[:40], get_close_matches(fold(cell[:40]), meanings, 1, 0.8) or words
            )
            own = "" if column.known else " Words of your own go in a --terms file."
            return f"The column holds rating words. {near}{own}"

        column.refuse_unread(np.isnan(values[:, 0]), hint)
        directed = attrs.evolve(criterion, direction=criterion.direction or direction)
        return self.criterion if column.known else directed, valid_pairs(column, [cells], *values.T)

    def _meanings(self, column: TypedColumn, words: pl.Series) -> dict[str, Term]:
        """The terms to read a column with, by word: the user's own if it uses any of those."""
        own = self.criterion.terms if column.known else column.vocabulary.terms
        if column.known:
            uses_own = not is_built_in(own)
        else:
            uses_own = words.is_in(column.vocabulary.own).any()
        if uses_own:
            return {fold(term.word): term for term in own if term.number is None}
        if is_ballot(words.filter(~words.is_in(column.vocabulary.blanks))):
            return {term.word: term for term in BALLOT}
        return {word: term for word, (term, _) in built_in().items()}

    def invalid(self, cells: Floats) -> Bools:
        mu, nu = cells.T
        return np.asarray(invalid_pairs(mu, nu) | (np.isnan(mu) != np.isnan(nu)))

    def merge(self, ratings: Floats, weights: Floats, how: str) -> Floats:
        return np.column_stack(AGGREGATES[how](ratings[..., 0], ratings[..., 1], weights, 1))

    def encode(self, cells: Floats, scale: Scale) -> Floats:
        return cells

    def decode(self, features: Floats, scale: Scale) -> Floats:
        return features.clip(0, 1)

    def variance(self, known: Floats, scale: Scale) -> float:
        mu, nu = self.as_if_numbers(known)
        return float(((mu - nu).var(axis=0) / 4 + 3 * (mu + nu).var(axis=0) / 4).mean())

    @property
    def signs(self) -> Floats:
        return np.array([1.0, -1.0])

    def resolved(self, cells: Floats, upward: float | Floats) -> Floats:
        mu = cells[:, 0] + upward * (1 - cells.sum(axis=1))
        return np.column_stack([mu, 1 - mu])

    def steps(self, cell: Floats, column: Floats, up: bool, limit: float) -> Floats:
        way = 1 if up else -1
        if terms := self.criterion.scale:
            cells = np.array([(term.mu, term.nu) for term in terms])
        else:
            cells = (cell.round(2) + way * np.arange(101)[:, None] * self.signs / 100).round(2)
            cells = cells.clip(0, 1)
            cells[:, int(up)] = np.minimum(cells[:, int(up)], 1 - cells[:, int(not up)]).round(2)
        return self._beyond(cell, cells, up)

    def as_if_numbers(self, cells: Floats) -> tuple[Floats, Floats]:
        return cells[:, 0], cells[:, 1]

    @property
    def score_formula(self) -> str:
        return "mu - nu"

    def compare(self, offsets: Floats) -> str:
        # A group that differs far more in its hesitancy than in its score is described by its
        # doubt. Accuracy is 1 - hesitancy, so a positive offset means less doubt.
        accuracy = offsets.sum(axis=1)
        mostly = (np.abs(accuracy) > 2 * np.abs(self.score(offsets))).all()
        if mostly and not np.ptp(np.sign(accuracy)):
            return "less doubt on" if accuracy[0] > 0 else "more doubt on"
        return super().compare(offsets)

    def format(self, figure: Floats) -> str:
        if self.criterion.scale:
            return self._nearest_word(figure)
        return f"({figure[0]:.2f}, {figure[1]:.2f})"

    def format_cell(self, cell: Floats) -> str:
        words = (term.word for term in self.criterion.scale if (term.mu, term.nu) == tuple(cell))
        return next(words, f"({cell[0]:g}, {cell[1]:g})")

    def say_range(self, low: Floats, high: Floats) -> str:
        return super().say_range(low, high) if self.criterion.terms else ""

    @property
    def axis(self) -> tuple[str, tuple[str, ...]]:
        return "score, μ − ν", ()


def is_ballot(words: pl.Series) -> bool:
    """Whether most of these distinct folded cells are votes, and one is an abstention."""
    said = set(words)
    cast = [term for term in BALLOT if term.word in said]
    return any(term.mu == term.nu for term in cast) and 2 * len(cast) > len(words.drop_nulls())


def valid_pairs(
    column: TypedColumn, typed: Sequence[pl.Series], mu: Floats, nu: Floats, pi: Floats
) -> Floats:
    """(n, 2) IF numbers, or an error that quotes the `typed` cells. pi is NaN where not given."""
    if (invalid := invalid_pairs(mu, nu)).any():
        rule = "In an IF number, mu and nu are at least 0 and add up to at most 1."
        fault = column.fault(typed, invalid, f"{rule} Correct the values.")
        raise with_choices(fault, [] if column.known else _other_kinds(mu, nu), typed[0].name)
    if (wrong := np.abs(1 - mu - nu - pi) > PI_ROUNDING).any():
        rule = "A third value is the hesitancy, and must equal 1 - mu - nu."
        raise column.fault(typed, wrong, f"{rule} Write two values, as (0.3, 0.5).")
    return np.column_stack(settled(mu, nu))


def _other_kinds(mu: Floats, nu: Floats) -> list[Choice]:
    """The kinds under which these pairs are all valid.

    They are offered and never assumed, since a mistyped IF number looks just the same.
    """
    rungs = {2: "pythagorean", 3: "fermatean"}
    fits = (rungs.get(q, f"q={q}") for q in range(2, 11) if not invalid_rungs(mu, nu, q).any())
    kinds = [*islice(fits, 1), *([] if (mu > nu).any() else ["interval"])]
    return [Choice(f"The cells are of the kind {kind}", {"kind": kind}) for kind in kinds]


def parse_pairs(cells: pl.Series) -> Floats:
    """(n, 3) mu, nu and pi of text cells. All are NaN where a cell is no pair, pi where absent."""
    values = np.full((len(cells), 3), np.nan, order="F")
    if len(cells) > _MANY:
        _read_plain_pairs(cells, values)
    rest = np.flatnonzero(np.isnan(values[:, 0]) & cells.is_not_null().to_numpy())
    if rest.size:
        text = cells.gather(rest).alias("text")
        spellings = text.unique()
        found = text.to_frame().join(
            _any_pairs(spellings).with_columns(spellings), "text", "left", maintain_order="left"
        )
        values[rest] = found.drop("text").to_numpy()
    return values


def _read_plain_pairs(cells: pl.Series, values: Floats) -> None:
    """Fill in cells such as (0.3,0.5), by the CSV reader: it splits and parses in one pass."""
    lines = io.BytesIO()
    inner = cells.str.strip_chars("()<>[]").to_frame("mu,nu,more,yet more")
    inner.write_csv(lines, quote_style="never")
    schema = {"mu": pl.Float64, "nu": pl.Float64, "more": pl.String, "yet more": pl.String}
    parts = pl.read_csv(
        lines.getvalue(),
        schema=schema,
        quote_char=None,
        ignore_errors=True,
        truncate_ragged_lines=True,
    )
    # If a cell holds a line break, the rows no longer match, and the slow parser takes them all.
    if parts.height == len(cells):
        mu, nu = parts["mu"].to_numpy(), parts["nu"].to_numpy()
        ended = (parts["more"].is_null() & parts["yet more"].is_null()).to_numpy()
        plain = np.isfinite(mu) & np.isfinite(nu) & ended
        np.copyto(values[:, 0], mu, where=plain)
        np.copyto(values[:, 1], nu, where=plain)


def _any_pairs(cells: pl.Series) -> pl.DataFrame:
    inner = pl.col("inner")
    # A comma separates the numbers, unless something else does, as in (0,6; 0,3). Then it is a
    # decimal mark.
    parted = inner.str.contains("[;/]|[0-9] +[-+0-9.]|^[0-9]+,[0-9]+, |, [0-9]+,[0-9]+$")
    gaps = inner.str.replace_all(" *[;/] *|,? +", ";").str.replace_all(",", ".", literal=True)
    plain = pl.when(parted).then(gaps).otherwise(inner.str.replace_all(",", ";", literal=True))
    text = tidy(cells).str.strip_chars(OPENING + CLOSING + " ").to_frame("inner")
    parts = text.select(plain.str.splitn(";", 3)).unnest("inner")
    mu, nu, pi = (pl.nth(i).str.strip_chars().cast(pl.Float64, strict=False) for i in range(3))
    whole = mu.is_finite() & nu.is_finite() & (pl.nth(2).is_null() | pi.is_finite())
    grades = {"mu": mu, "nu": nu, "pi": pi}
    return parts.select(**{name: pl.when(whole).then(grade) for name, grade in grades.items()})


def _pairs_unless_words(cells: pl.Series, sample: pl.Series) -> Floats:
    """`parse_pairs`, but skipped if the sample has no digit, since it is slow on words."""
    has_digits = sample.str.contains("[0-9]").any()
    return parse_pairs(cells) if has_digits else np.full((len(cells), 3), np.nan)


def _term_set(
    used: list[str], meanings: dict[str, Term]
) -> tuple[tuple[Term, ...], Direction | None]:
    """The terms to store with a column that uses these words, and its direction if they give one.

    A built-in scale is stored with the column's own synonyms, such as "poor" for "bad".
    """
    known = [built_in()[word] for word in used if word in built_in()]
    off_middle = [scale for term, scale in known if (term.mu, term.nu) != MIDDLE]
    own = len(meanings) != len(built_in())
    # A user who gives "agree" a grade of their own has said that agreeing is good.
    judged = all(scale.judges or (own and not scale.measures) for scale in off_middle)
    direction: Direction | None = "benefit" if judged else None
    if own or not known:
        return tuple(meanings.values()), direction
    scale = (off_middle or [known[0][1]])[0].terms
    spelled = {
        (meanings[word].mu, meanings[word].nu): word
        for word in used
        if len(word) > 3 or not word.isascii() or word in ("bad", "low")
    }
    return tuple(Term(spelled.get((t.mu, t.nu), t.word), t.mu, t.nu) for t in scale), direction


def _count(tally: Tally, words: Container[str]) -> int:
    return sum(count for word, count in tally.words.items() if word in words)


def _are_ratings(tally: Tally, letters: bool) -> bool:
    """Whether a column's built-in words are ratings, and do not just happen to look like them.

    Single letters count only if `letters` is true, and never if both M and F occur.
    """
    words = [word for word in tally.words if word in built_in()]
    rated = tally.recognized - sum(tally.words.values()) + _count(tally, built_in())
    if 2 * rated < tally.filled or not (
        is_spelled(words) or (letters and not {"m", "f"} <= {*words})
    ):
        return False
    # Beside other text, "medium" may be a size and "VP" a job title.
    grades = {(built_in()[word][0].mu, built_in()[word][0].nu) for word in words}
    spelled_out = any(not _is_initials(word) and is_spelled([word]) for word in words)
    return rated == tally.filled or len(grades) > 1 or (spelled_out and grades != {MIDDLE})


def _is_initials(word: str) -> bool:
    short = word in built_in() and word.isascii() and 1 < len(word) <= 3
    return short and word not in ("bad", "low", "med", "ok")
