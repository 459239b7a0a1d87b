"""What a cell's number format adds to its stored number: a date, duration, percent or currency.

A number's *form* says which of these it is. It is one of the constants here, or else the sign of a
currency.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache

import polars as pl

from ifsclust.criteria.kinds.number import CURRENCY
from ifsclust.reading.formats.dtypes import MAYBE_THOUSANDS, clock_text

PLAIN, DATE, DATE_1904, DURATION, PERCENT = "", "date", "date from 1904", "duration", "%"
EPOCHS = {DATE: datetime(1899, 12, 30), DATE_1904: datetime(1904, 1, 1)}
_NOT_MONEY = {PLAIN, DATE, DATE_1904, DURATION, PERCENT}
# Dates and times are both stored as days from the epoch, so a small value is a time.
_LONGEST_TIME, _LAST_DAY = 1_000, 2_957_003
# The formats that Excel knows by number. Those for money show the sign of whoever opens the file.
_BUILT_IN = {
    **dict.fromkeys((5, 6, 7, 8, 42, 44), "$0"),
    **dict.fromkeys((*range(14, 23), *range(27, 37), 45, 47, *range(50, 59)), "d"),
    **dict.fromkeys((9, 10), "0%"),
    46: "[h]",
}
# Four currencies are written kr. A format tells them apart by the code of its language.
_CROWNS = {"406": "DKK", "40F": "ISK", "414": "NOK", "814": "NOK", "41D": "SEK"}
_LETTERED_SIGN = r"\b(?:[Kk]r|zł|Kč|Ft|lei|лв|руб|грн|元|円)\b"
# Excel stores 0.07 as 7.0000000000000007E-2, and some programs store 3 as 3.0.
_UNTIDY = r"[eE]|\.0+$|\.[0-9]*(?:0{6}|9{6})"


def style_forms(styles: Sequence[int], codes: Mapping[int, str], from_1904: bool) -> list[str]:
    """The form of each of Excel's cell styles.

    `styles` has the number of each style's format, and `codes` the formats that the file defines.
    """
    known = {**_BUILT_IN, **codes}
    forms = {number: _form(known.get(number, ""), from_1904) for number in set(styles)}
    # If the workbook has only one currency, the sign adds nothing, so its numbers stay plain.
    if len(set(forms.values()) - _NOT_MONEY) == 1:
        forms = {number: form if form in _NOT_MONEY else PLAIN for number, form in forms.items()}
    return [forms[number] for number in styles]


def is_percent_or_money(form: str) -> bool:
    return form == PERCENT or form not in _NOT_MONEY


@cache
def currency_in(text: str) -> str:
    """The sign of a currency in some text, or PLAIN."""
    return pl.Series([text]).str.extract(f"({_LETTERED_SIGN}|{CURRENCY})")[0] or PLAIN


def _form(code: str, from_1904: bool) -> str:
    # Text is quoted or escaped, and _x and *x only pad the cell.
    bare = re.sub(r'"[^"]*"|[\\_*].', "", code).partition(";")[0]
    if re.search(r"(?i)\[(?:h+|m+|s+)\]", bare):
        return DURATION
    if re.search("(?i)[dmyhs]", re.sub(r"\[[^\]]*\]", "", bare)):
        return DATE_1904 if from_1904 else DATE
    if "%" in bare:
        return PERCENT
    if named := re.search(r"\[\$([^\]-]+)-?([^\]]*)\]", code):
        sign, language = named[1].strip(" ."), named[2].upper().lstrip("0")
        return _CROWNS.get(language, "kr") if sign.lower() == "kr" else sign
    text = re.sub(r'\[[^\]]*\]|[_*].|["\\]|General', "", code)
    return currency_in(re.sub("[0#?]", " ", text)) if text.strip("0#,.") else PLAIN


def shown_text(text: pl.Series, forms: pl.Series) -> pl.Series:
    """Stored values as a spreadsheet shows them, but unrounded. A text cell has a null form."""
    if forms.null_count() == len(forms):
        return text
    untidy = (text.str.contains(_UNTIDY) & forms.is_not_null()).arg_true()
    if len(untidy):
        shortest = text.gather(untidy).cast(pl.Float64).cast(pl.String)
        text = text.scatter(untidy, shortest.str.strip_suffix(".0"))
    formatted = (forms != PLAIN).arg_true()
    if not len(formatted):
        return text
    cells = pl.DataFrame({"at": formatted, "text": text[formatted], "form": forms[formatted]})
    parts = cells.partition_by("form")
    shown = pl.concat(_in_form(part["text"], part["form"][0]).alias("text") for part in parts)
    return text.scatter(pl.concat(part["at"] for part in parts), shown)


def _in_form(numbers: pl.Series, form: str) -> pl.Series:
    if form == PERCENT:
        percents = (100 * numbers.cast(pl.Float64)).round_sig_figs(15).cast(pl.String)
        return percents.str.strip_suffix(".0").str.replace(MAYBE_THOUSANDS, "${0}0") + "%"
    if form not in _NOT_MONEY:
        amounts = numbers.str.replace(MAYBE_THOUSANDS, "${0}0")
        return amounts + f" {form}" if form.isalpha() else form + amounts
    days = numbers.cast(pl.Float64)
    in_range = days.abs() <= _LAST_DAY
    spans = (days.set(~in_range, None) * 86_400_000).round().cast(pl.Int64).cast(pl.Duration("ms"))
    text = clock_text(spans)
    if form != DURATION:
        dates = (spans + EPOCHS[form]).dt.to_string("%F %T%.f").str.strip_suffix(" 00:00:00")
        text = text.zip_with(days.abs() <= _LONGEST_TIME, dates)
    return text.zip_with(in_range, numbers)


def iso_date(stored: str) -> str:
    """A date that is stored as 2024-05-01T00:00:00, in the spelling of the other dates."""
    return re.sub(r"(?: 00:00:00)?(?:\.0+)?Z?$", "", stored.replace("T", " "))
