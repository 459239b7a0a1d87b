"""What a typed cell looks like: a blank, a number, an IF number, a rating word, or yes or no."""

import io
from collections.abc import Iterable
from typing import TypeVar

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Term
from ifsclust.criteria.terms import built_in
from ifsclust.values import Bools, Floats

Text = TypeVar("Text", pl.Series, pl.Expr)

_MANY = 1_000

BLANKS = (
    *("", "?", "-", "--", "–", "—", "/"),
    *("na", "n/a", "n.a.", "nan", "null", "#n/a", "not available"),
)
_YES = "yes true y t 是 有 ✓ ✔ ✅ ja wahr oui vrai sí verdadero"
_NO = "no false n f 否 无 ✗ ✘ ❌ nein falsch non faux falso"
YES_NO = dict.fromkeys(_YES.split(), 1.0) | dict.fromkeys(_NO.split(), 0.0)
OPENING, CLOSING = "(<[{〈⟨〈《【", ")>]}〉⟩〉》】"
SPACES = " \t\n\r\xa0\u2009\u202f\u3000\u200b\ufeff"

# Full-width forms, and the typographic minus and spaces. Unicode's own compatibility mapping
# would also turn 10² into 102.
_PLAIN_FORMS = {
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},
    **dict.fromkeys(SPACES, " "),
    "−": "-",
    "’": "'",
}
_SIGN = "[$¢-¥₠-₿￥]"
_CODES = (
    "USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|HKD|SGD|TWD|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RUB|"
    "TRY|BRL|MXN|ZAR|AED|SAR|IDR|MYR|THB|VND|PKR"
)
CURRENCY = rf"(?:[A-Za-z]{{0,2}}{_SIGN}|(?i-u:{_CODES}|Rs\.?|Rp))"
_LETTER = r"[A-Za-z%$\x{a1}-\x{b1}\x{b5}\x{c0}-\x{2012}\x{2030}-\x{ffff}]"
_WORD = rf"/?{_LETTER}(?:{_LETTER}|[/.·²³])*(?:/100 ?km)?"
_UNIT = rf"""(?:{_WORD}|[ck]?m[23]|(?i-u:sq\.? (?:ft|m))|/ ?(?:5|10|100)|["'])"""
DIGITS = {
    ".": r"(?:(?:[1-9][0-9]{0,2}(?:[, '][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|[0-9]+)"
    r"(?:\.[0-9]*)?|\.[0-9]+)",
    ",": r"(?:(?:[1-9][0-9]{0,2}(?:[. '][0-9]{3})+|[0-9]+)(?:,[0-9]+)?|,[0-9]+)",
}
_EXPONENT = "(?:[eE][-+]?[0-9]+)?"
_GRADE = rf"(?:[01]?[.,][0-9]+|[01]\.?|[1-9][.,]?[0-9]*[eE]-[0-9]+){_EXPONENT}"
_ANY = rf"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+){_EXPONENT}"
_GAP = "(?: *[,;/] *| +)"
_OPEN, _CLOSE = (f"[{''.join(f'{chr(92)}x{{{ord(c):x}}}' for c in s)}]" for s in (OPENING, CLOSING))
BRACKETED = rf"{_OPEN} *{_ANY}(?:{_GAP}{_ANY}){{1,2}} *{_CLOSE}"
# An interval, as pandas, polars and R label their bins.
_HALF_OPEN = r"^(?:\(.*\]|\[.*\))$"
_BARE_PAIR = rf"{_GRADE}(?:{_GAP}{_GRADE}){{1,2}}"


def number_pattern(digits: str) -> str:
    """A whole cell that holds these digits, with the parts around them as named groups."""
    return (
        rf"^(?P<open>\()?(?P<sign>[-+])? ?(?P<currency>{CURRENCY})? ?(?P<late>[-+])?"
        rf"(?P<digits>{digits}{_EXPONENT}) ?(?P<unit>{_UNIT})?(?P<close>\))?$"
    )


def tidy(text: Text) -> Text:
    """Cells with plain digits, signs and spaces, and no space around them."""
    plain = text.str.replace_many(list(_PLAIN_FORMS), list(_PLAIN_FORMS.values()))
    return plain.str.strip_chars()


def undo_accounting_format(text: Text) -> Text:
    """Tidy cells with the accounting format undone: $ - is $0, $(45) is ($45), 9,- is 9,00."""
    whole = text.str.replace("([0-9][.,])[-–]{1,2}( |$)", "${1}00${2}")
    zero = whole.str.replace(f"^(?:({CURRENCY}) *-|- *({CURRENCY}))$", "${1}0${2}")
    return zero.str.replace(rf"^({CURRENCY}) *\(", "(${1}").str.replace_all("  +", " ")


def folded(text: Text) -> Text:
    """Cells without what people vary freely: letter case, spacing, and joining marks."""
    lower = tidy(text).str.normalize("NFC").str.to_lowercase()
    return lower.str.replace_all(r"(?-u:\b)-(?-u:\b)|[ _]+", " ")


def keys(words: Iterable[str]) -> list[str]:
    """Words as `folded` leaves them, for looking cells up."""
    series = pl.Series(list(words), dtype=pl.String)
    return folded(series).to_list() if len(series) else []


@attrs.frozen
class Vocabulary:
    """The user's own words: a rating scale, and further ways to write a blank."""

    terms: tuple[Term, ...] = ()
    missing: tuple[str, ...] = ()
    own: list[str] = attrs.field(init=False)
    blanks: list[str] = attrs.field(init=False)

    @own.default
    def _own(self) -> list[str]:
        return keys(term.word for term in self.terms)

    @blanks.default
    def _blanks(self) -> list[str]:
        return [word for word in BLANKS if word not in self.own] + keys(self.missing)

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


def shapes(cells: pl.Series, vocabulary: Vocabulary) -> pl.DataFrame:
    """For each text cell its folded `key`, and a true or false for each thing that it could be."""
    key = pl.col("key")
    bracketed = key.str.contains(f"^{BRACKETED}$")
    number = undo_accounting_format(key).str.contains(
        number_pattern(f"(?:{DIGITS['.']}|{DIGITS[',']})")
    )
    return pl.DataFrame({"key": folded(cells).fill_null("")}).with_columns(
        blank=key.is_in(vocabulary.blanks),
        number=number & ~bracketed,
        pair=(bracketed & ~key.str.contains(_HALF_OPEN)) | key.str.contains(f"^{_BARE_PAIR}$"),
        own=key.is_in(pl.Series(vocabulary.own, dtype=pl.String).implode()),
        word=key.is_in(list(built_in())),
        yes_no=key.is_in(list(YES_NO)),
    )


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
    if parts.height == len(cells):  # Else some cell holds a line break.
        mu, nu = parts["mu"].to_numpy(), parts["nu"].to_numpy()
        ended = (parts["more"].is_null() & parts["yet more"].is_null()).to_numpy()
        plain = np.isfinite(mu) & np.isfinite(nu) & ended
        np.copyto(values[:, 0], mu, where=plain)
        np.copyto(values[:, 1], nu, where=plain)


def _any_pairs(cells: pl.Series) -> pl.DataFrame:
    inner = pl.col("inner")
    # A comma parts the numbers unless something else does; then it is a decimal mark.
    parted = inner.str.contains("[;/]|[0-9] +[-+0-9.]|^[0-9]+,[0-9]+, |, [0-9]+,[0-9]+$")
    gaps = inner.str.replace_all(" *[;/] *|,? +", ";").str.replace_all(",", ".", literal=True)
    plain = pl.when(parted).then(gaps).otherwise(inner.str.replace_all(",", ";", literal=True))
    text = tidy(cells).str.strip_chars(OPENING + CLOSING + " ").to_frame("inner")
    parts = text.select(plain.str.splitn(";", 3)).unnest("inner")
    mu, nu, pi = (pl.nth(i).str.strip_chars().cast(pl.Float64, strict=False) for i in range(3))
    whole = mu.is_finite() & nu.is_finite() & (pl.nth(2).is_null() | pi.is_finite())
    grades = {"mu": mu, "nu": nu, "pi": pi}
    return parts.select(**{name: pl.when(whole).then(grade) for name, grade in grades.items()})
