"""Numbers inside other text, such as `128GB SSD` or `5 - Excellent`."""

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.number import CURRENCY, MULTIPLES, parse_numbers
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.text.labels import folded, tidy

# The size of each unit, in the smallest unit of its family. Sellers count 1,000 GB to the TB.
_FAMILIES = (
    {"kb": 1, "mb": 1e3, "gb": 1e6, "tb": 1e9},
    {"kbps": 1, "mbps": 1e3, "gbps": 1e6},
    {"mg": 1, "g": 1e3, "kg": 1e6, "oz": 28_349.523125, "lb": 453_592.37, "lbs": 453_592.37},
    {"mm": 1, "cm": 10, "m": 1e3, "km": 1e6, "in": 25.4, "inch": 25.4, "inches": 25.4, "ft": 304.8},
    {"ml": 1, "cl": 10, "l": 1e3},
    {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    {"w": 1, "kw": 1e3},
    {"wh": 1, "kwh": 1e3},
    {"ms": 1, "s": 1e3, "sec": 1e3, "min": 6e4, "mins": 6e4, "minutes": 6e4}
    | dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3.6e6)
    | {"day": 8.64e7, "days": 8.64e7, "week": 6.048e8, "weeks": 6.048e8},
    {"month": 1, "months": 1, "year": 12, "years": 12, "yr": 12, "yrs": 12},
)
_DIGITS = r"-?(?:[0-9]{1,3}(?: [0-9]{3})+\b|[0-9]+)(?:[.,'][0-9]+)*"
# The group `gap` is a space before the unit. After money, as in "$80 each", such a word is no unit.
# The group `more` matches if a second number follows, as in "1-2 weeks" or "1h 30min".
_AMOUNT = (
    rf"(?:^|\s|[~≈<>])(?P<money>{CURRENCY})? ?(?P<digits>{_DIGITS})(?P<gap> )?"
    r"(?P<unit>\pL+|[%€$£])?(?P<more> ?(?:[-–~:]|to )? ?[0-9])?"
)
OUT_OF = r"^((?:0|[1-9][0-9]{0,2})(?:[.,][0-9]+)?) ?(?:/|of|out of) ?([1-9][0-9]{0,2})$"
NUMBERED_WORD = r"^([0-9]{1,2}) ?[-–=:.(] ?(\pL[^()]*)\)?$|^(\pL[^()]*) \(([0-9]{1,2})\)$"


def starts_with_amounts(cells: pl.Series) -> bool:
    """Whether most cells begin with a number and go on with text, as "128GB SSD" does."""
    sample = cells.head(100).cast(pl.String).drop_nulls()
    return 2 * sample.str.contains(rf"^{CURRENCY}? ?[0-9][0-9.,]* ?[\pL(]").sum() > len(sample)


def points(cells: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    """The number in each cell such as "4 - Good" or "35/40". "6 - Don't know" is a blank."""
    text = tidy(cells)
    unknown = folded(text).str.replace(NUMBERED_WORD, "${2}${3}").is_in(vocabulary.blanks)
    numbers = text.str.replace(NUMBERED_WORD, "${1}${4}").str.replace(OUT_OF, "${1}")
    return numbers.set(unknown.fill_null(False), None)


def amount_parts(cells: pl.Series) -> pl.DataFrame:
    return tidy(cells).str.extract_groups(_AMOUNT).struct.unnest()


def first_amounts(cells: pl.Series, decimal: str, unit: str = "") -> pl.Series:
    """Each cell's first amount, in this unit or else the commonest. Other cells are unchanged."""
    parts = amount_parts(cells)
    digits, typed = parts["digits"], parts["unit"]
    typed = typed.set(parts["money"].is_not_null() & parts["gap"].is_not_null(), None)
    found = digits.is_not_null() & parts["more"].is_null()
    numbers = parse_numbers(digits, decimal)[0]

    def times(factors: pl.Series) -> pl.Series:
        """The digits, multiplied wherever a factor is given."""
        values = pl.Series(np.round(numbers * factors.to_numpy(), 9)).cast(pl.String)
        converted = values.str.replace(".", decimal, literal=True)
        return converted.zip_with((factors != 1).fill_null(False), digits)

    # In a column that also holds 12000, 15k means 15000. If the column holds 12 instead, the k was
    # probably left off there, so k is kept as the unit.
    if (pl.Series(numbers).filter(found & typed.is_null()) >= 1_000).any():
        metres = (typed == "m") & parts["money"].is_null()
        factors = typed.set(metres, None).str.to_lowercase().replace_strict(MULTIPLES, default=None)
        digits, typed = times(factors), typed.set(factors.is_not_null(), None)
    counts = typed.filter(found).drop_nulls().value_counts().sort("count", "unit", descending=True)
    unit = unit or (counts["unit"][0] if counts.height else "")
    if family := next((family for family in _FAMILIES if unit.lower() in family), None):
        sizes = {name: size / family[unit.lower()] for name, size in family.items()}
        factors = typed.str.to_lowercase().replace_strict(sizes, default=None)
        digits = times(factors)
        typed = typed.set(factors.is_not_null() | typed.is_null(), unit)
    amounts = parts["money"].fill_null("") + digits + typed.fill_null("")
    return amounts.zip_with(found, cells).alias(cells.name)
