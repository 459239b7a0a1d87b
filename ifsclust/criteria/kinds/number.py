"""Numbers as people type them: with separators, signs, units and currencies."""

import re

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.base import Kind, Parsed
from ifsclust.criteria.kinds.text import BRACKETED, EXPONENT, TypedColumn, Vocabulary, as_text
from ifsclust.criteria.scaling import known_cells
from ifsclust.errors import InputError
from ifsclust.text.labels import Text, tidy
from ifsclust.values import Bools, Floats

_CURRENCY_SIGN = "[$¢-¥₠-₿￥]"
_CODES = (
    "USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|HKD|SGD|TWD|KRW|SEK|NOK|DKK|PLN|CZK|HUF|RUB|"
    "TRY|BRL|MXN|ZAR|AED|SAR|IDR|MYR|THB|VND|PKR"
)
CURRENCY = rf"(?:[A-Za-z]{{0,2}}{_CURRENCY_SIGN}|(?i-u:{_CODES}|Rs\.?|Rp))"
_LETTER = r"[A-Za-z%$\x{a1}-\x{b1}\x{b5}\x{c0}-\x{2012}\x{2030}-\x{ffff}]"
_WORD = rf"/?{_LETTER}(?:{_LETTER}|[/.·²³])*(?:/100 ?km)?"
_UNIT = rf"""(?:{_WORD}|[ck]?m[23]|(?i-u:sq\.? (?:ft|m))|/ ?(?:5|10|100)|["'])"""
DIGITS = {
    ".": r"(?:(?:[1-9][0-9]{0,2}(?:[, '][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|[0-9]+)"
    r"(?:\.[0-9]*)?|\.[0-9]+)",
    ",": r"(?:(?:[1-9][0-9]{0,2}(?:[. '][0-9]{3})+|[0-9]+)(?:,[0-9]+)?|,[0-9]+)",
}
MULTIPLES = {"k": 1e3, "m": 1e6, "mn": 1e6, "bn": 1e9}
_SYMBOLS = ("$", "€", "£", "¥", "₹")
_MOST_STEPS = 200_000
# A larger power of ten could overflow.
_MOST_DIGITS = 100
_ADJECTIVES = {
    **dict.fromkeys(("price", "cost"), ("cheap", "mid-priced", "dear")),
    **dict.fromkeys(("weight", "mass"), ("light", "mid-weight", "heavy")),
    **dict.fromkeys(("size", "inches", "area"), ("small", "mid-size", "large")),
    **dict.fromkeys(("speed", "velocity"), ("slow", "mid-speed", "fast")),
    "length": ("short", "mid-length", "long"),
    "age": ("young", "mid-age", "old"),
}


class Number(Kind):
    """A crisp number, perhaps with a unit."""

    name, title, holds = "number", "number", "numbers"

    @classmethod
    def recognize(cls, key: pl.Expr, vocabulary: Vocabulary) -> pl.Expr:
        pattern = number_pattern(f"(?:{DIGITS['.']}|{DIGITS[',']})")
        return undo_accounting_format(key).str.contains(pattern) & ~key.str.contains(
            f"^{BRACKETED}$"
        )

    def parse(self, column: TypedColumn) -> Parsed:
        cells, vocabulary, criterion = column.cells, column.vocabulary, self.criterion
        mark = column.decimal_mark if cells.dtype == pl.String else "."
        if column.plain is not None and mark == ".":
            values, unit, odd = column.plain.to_numpy(), "", np.zeros(len(cells), dtype=bool)
        else:
            values, units = parse_numbers(column.text, mark)
            unit, odd = main_unit(values, units)
        unread = ~np.isfinite(values)
        if vocabulary.missing:
            blank = vocabulary.missing_numbers(values) | vocabulary.blank(cells)
            values, odd = np.where(blank, np.nan, values), odd & ~blank
            unread &= ~blank

        def hint(cell: str) -> str:
            if mark == "," or "," in cell:
                return f"The column holds numbers with the decimal mark {mark!r}."
            return "The column holds numbers."

        _refuse_typo(column, unread | odd, unit)
        column.refuse_unread(unread, hint)
        if odd.any():
            usual = f"are in {unit}" if unit else "have no unit"
            raise column.error(odd, f"The column's other numbers {usual}. Give them all one unit.")
        # If only the saved or only the new cells have a % sign, `percent_factor` converts them
        # later, since that needs the saved values.
        if not column.known or {unit, criterion.unit} == {"", "%"}:
            return attrs.evolve(criterion, unit=unit), values
        if not criterion.unit and pl.Series([unit]).str.contains(f"^{CURRENCY}$")[0]:
            # In a workbook a currency is only a cell format, so the saved criterion may lack it.
            column.note(f"Took the saved {cells.name!r}, which has no unit, to be in {unit}.")
        elif unit and unit_key(pl.Series([unit, criterion.unit])).n_unique() > 1:
            saved = f"in {criterion.unit}" if criterion.unit else "without a unit"
            problem = f"The criterion is known {saved}, not in {unit}."
            raise column.error(~np.isnan(values), f"{problem} Convert the column.")
        if criterion.unit and not unit and not np.isnan(values).all():
            column.note(f"Took {cells.name!r}, which has no unit, to be in {criterion.unit}.")
        return criterion, values

    def steps(self, cell: Floats, column: Floats, up: bool, limit: float) -> Floats:
        """Round numbers, a step apart that is 1 in the fourth digit of the column's range.

        If the column is typed with fewer decimals, the step is 1 in its last decimal.
        """
        known, way = known_cells(column), 1 if up else -1
        digits = min(3 - int(np.floor(np.log10(np.ptp(known) or 1.0))), _MOST_DIGITS)
        digits = next((d for d in range(digits) if (known.round(d) == known).all()), digits)
        first, last = (np.floor(np.round(way * end * 10.0**digits, 6)) for end in (cell, limit))
        steps = np.arange(first + 1, min(last, first + _MOST_STEPS) + 1)
        return np.asarray((way * steps / 10.0**digits).round(max(digits, 0)) + 0.0)

    def tag(self, comparison: str, figure: Floats, others: Floats) -> str:
        words, scale = _ADJECTIVES.get(self.short_name.lower(), ()), self.criterion.value_scale
        if words and scale is not None and scale.rule == "marks":
            # High marks for price go to the cheap item, so the adjectives would say the opposite.
            return f"{super().tag(comparison, figure, others)} marks"
        tags = dict(zip(("lower", "middle", "higher"), words, strict=False))
        return tags.get(comparison) or super().tag(comparison, figure, others)

    def format(self, figure: Floats, digits: int = 3) -> str:
        unit = self.criterion.unit
        # A price keeps its cents, since $19.99 shown as $20.0 would read as another price.
        digits = max(digits, 4) if unit in _SYMBOLS and 10 <= abs(figure) < 100 else digits
        return with_unit(short_number(float(figure), digits), unit)

    def format_cell(self, cell: Floats) -> str:
        return with_unit(f"{cell:.12g}", self.criterion.unit)

    def say(self, *figures: Floats) -> list[str]:
        for digits in () if np.isnan(figures).any() else range(3, 13):
            if len(set(said := [self.format(each, digits) for each in figures])) == len(said):
                return said
        return super().say(*figures)


def _refuse_typo(column: TypedColumn, bad: Bools, unit: str) -> None:
    """Stop at a number with a letter for a digit, such as 98O. Only correcting it will do."""
    if not bad.any():
        return
    # Beside other units, a final l stands for litres.
    letters = "[OoI]" if unit else "[OoIl]"
    slip = rf"(?<=[0-9]){letters}+(?![A-Za-z])|(?<![A-Za-z])[OoIl]+(?=[0-9])"
    for cell in column.text.filter(bad).drop_nulls().head(100):
        meant = re.sub(slip, lambda found: found[0].translate(str.maketrans("OoIl", "0011")), cell)
        if meant != cell and np.isfinite(numbers_of(pl.Series([meant]))[0]):
            rows = (column.text == cell).fill_null(False).to_numpy()
            problem = f"This may be a typo for {meant.strip()}. Correct the cell."
            raise column.fault([column.cells], rows, problem)


def parse_numbers(cells: pl.Series, decimal: str = ".") -> tuple[Floats, pl.DataFrame]:
    """The (n,) values of text cells, and a frame of the `row` and `unit` of those with a unit.

    A cell that holds no number gives NaN.
    """
    plain = cells.str.strip_chars(" ")
    if decimal == ",":
        plain = plain.str.replace_many([",", "."], [".", "x"])
    values = plain.cast(pl.Float64, strict=False).to_numpy(writable=True)
    rest = np.flatnonzero(np.isnan(values) & cells.is_not_null().to_numpy())
    if not rest.size:
        return values, pl.DataFrame(schema={"row": pl.Int64, "unit": pl.String})
    text = pl.DataFrame({"row": rest, "text": cells.gather(rest)})
    spellings = text["text"].unique()
    pattern = number_pattern(DIGITS[decimal])
    parts = undo_accounting_format(tidy(spellings)).str.extract_groups(pattern).struct.unnest()
    thousands = "[, ']" if decimal == "." else "[. ']"
    digits = pl.col("digits").str.replace_all(thousands, "").str.replace(",", ".", literal=True)
    bracketed = pl.col("open").is_not_null()
    signs = pl.concat_str("open", "sign", "late", ignore_nulls=True)
    well_formed = (bracketed == pl.col("close").is_not_null()) & (signs.str.len_bytes() <= 1)
    sign = pl.when(signs.is_in(["-", "("])).then(-1.0).otherwise(1.0)
    parsed = parts.select(
        text=spellings,
        value=pl.when(well_formed).then(sign * digits.cast(pl.Float64, strict=False)),
        unit=pl.concat_str("currency", "unit", separator=" ", ignore_nulls=True),
    )
    found = text.join(parsed, on="text", how="left", maintain_order="left")
    values[rest] = found["value"].to_numpy()
    with_unit = pl.col("value").is_not_null() & (pl.col("unit") != "")
    return values, found.filter(with_unit).select("row", "unit")


def numbers_of(cells: pl.Series) -> Floats:
    """The cells under whichever decimal mark reads more of them, NaN where one is no number."""
    text = as_text(cells)
    readings = (
        parse_numbers(text, mark)[0] for mark in (".," if text.str.contains(",").any() else ".")
    )
    values = max(readings, key=lambda reading: np.isfinite(reading).sum())
    return np.where(np.abs(values) < 1e300, values, np.nan)


def unit_key(units: pl.Series) -> pl.Series:
    """Units without their letter case, full stop or plural, so that "Days" is "day"."""
    return units.str.to_lowercase().str.replace(r"([a-z]{2})s?\.?$", "${1}")


def percent_factor(name: str, cells: Floats, unit: str, saved: Floats, saved_unit: str) -> float:
    """What to multiply new cells by, if only they or only the `saved` values have a % sign.

    The bare numbers are fractions or percentages, whichever puts more cells in the saved range.
    """
    cells, saved = known_cells(cells), known_cells(saved)
    if {unit, saved_unit} != {"", "%"} or not (cells.any() and len(saved)):
        return 1.0
    factor, bare = (0.01, saved) if unit else (100.0, cells)
    as_percent, as_fraction = (
        np.count_nonzero((saved.min() <= each) & (each <= saved.max()))
        for each in (cells, factor * cells)
    )
    if as_percent != as_fraction:
        return factor if as_fraction > as_percent else 1.0
    if np.abs(bare).max() > 1:
        return 1.0
    if unit:
        return factor
    cell = cells[cells != 0][0]
    raise InputError(
        f"{name!r} was saved in %, so {cell:g} could be {cell:g}% or {100 * cell:g}%. "
        "Write its cells with a % sign."
    )


def is_fraction(number: float, cells: Floats, unit: str) -> bool:
    """Whether a threshold or a scale for cells in % looks like a fraction, as 0.9 for 90%."""
    cells = cells[cells > 0]
    far_below = number < cells.min(initial=np.inf) or 20 * number < cells.max(initial=0)
    return unit == "%" and 0 < number <= 1 and bool(far_below)


def main_unit(values: Floats, units: pl.DataFrame) -> tuple[str, Bools]:
    """The unit that most numbers of a column have, and which numbers do not share it."""
    bare = ~np.isnan(values)
    odd = np.zeros(len(values), dtype=bool)
    if units.is_empty():
        return "", odd
    rows = units["row"].to_numpy()
    bare[rows] = False
    spellings = units["unit"].value_counts().sort("count", "unit", descending=[True, False])
    unit = str(spellings["unit"][0])
    same = spellings["unit"].filter(unit_key(spellings["unit"]) == unit_key(spellings["unit"])[0])
    if re.match("[mM][A-Z]", unit):  # In mW and MW, the letter case matters.
        same = same.filter(same != unit[0].swapcase() + unit[1:])
    odd[rows] = ~units["unit"].is_in(same.implode()).to_numpy()
    if pl.Series([unit]).str.contains(f"^{CURRENCY}$")[0]:
        return unit, odd  # Accounts often show the currency on the first row alone.
    bare &= values != 0  # Zero is zero in any unit.
    if bare.sum() > len(rows):
        odd[rows] = True
        return "", odd
    return unit, odd | bare


def number_pattern(digits: str) -> str:
    """A whole cell that holds these digits, with the parts around them as named groups."""
    return (
        rf"^(?P<open>\()?(?P<sign>[-+])? ?(?P<currency>{CURRENCY})? ?(?P<late>[-+])?"
        rf"(?P<digits>{digits}{EXPONENT}) ?(?P<unit>{_UNIT})?(?P<close>\))?\**$"
    )


def undo_accounting_format(text: Text) -> Text:
    """Tidy cells with the accounting format undone: $ - is $0, $(45) is ($45), 9,- is 9,00."""
    whole = text.str.replace("([0-9][.,])[-–]{1,2}( |$)", "${1}00${2}")
    zero = whole.str.replace(f"^(?:({CURRENCY}) *-|- *({CURRENCY}))$", "${1}0${2}")
    return zero.str.replace(rf"^({CURRENCY}) *\(", "(${1}").str.replace_all("  +", " ")


def short_number(number: float, digits: int = 3) -> str:
    """About three significant digits, and every digit of a whole part."""
    if 10 ** (digits - 1) <= abs(number) < 1e15:
        return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number:.0f}"
    return f"{number + 0.0:.{digits}g}"


def with_unit(number: str, unit: str) -> str:
    if unit[:1] in _SYMBOLS and unit[2:].lower() in MULTIPLES:
        return f"{unit[0]}{number}{unit[2:]}".replace(f"{unit[0]}-", f"-{unit[0]}")
    if unit in _SYMBOLS:
        if re.search(r"\.[0-9]$", number):
            number += "0"  # Money has two decimals, as in $4.50.
        return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
    return number + unit if unit in ("", "%") else f"{number} {unit}"
