"""Numbers as people type them: with separators, signs, units and currencies."""

import re

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import (
    CURRENCY,
    DIGITS,
    number_pattern,
    tidy,
    undo_accounting_format,
)
from ifsclust.values import Bools, Floats


def parse_numbers(cells: pl.Series, decimal: str = ".") -> tuple[Floats, pl.DataFrame]:
    """(n,) values of text cells, NaN where one is no number; and the `row` and `unit` of some."""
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


def unit_key(units: pl.Series) -> pl.Series:
    """Units without their letter case, full stop or plural, so that "Days" is "day"."""
    return units.str.to_lowercase().str.replace(r"([a-z]{2})s?\.?$", "${1}")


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
    if re.match("[mM][A-Z]", unit):  # Here the case tells milli from mega.
        same = same.filter(same != unit[0].swapcase() + unit[1:])
    odd[rows] = ~units["unit"].is_in(same.implode()).to_numpy()
    if pl.Series([unit]).str.contains(f"^{CURRENCY}$")[0]:
        return unit, odd  # Accounts often show the currency on the first row alone.
    bare &= values != 0  # Zero is zero in any unit.
    if bare.sum() > len(rows):
        odd[rows] = True
        return "", odd
    return unit, odd | bare
