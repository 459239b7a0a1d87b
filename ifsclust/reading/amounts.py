"""Numbers inside other text: `128GB SSD` under --number, and a scale's `5 - Excellent`."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.intuitionistic import is_ballot
from ifsclust.criteria.kinds.number import CURRENCY
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.criteria.terms import built_in
from ifsclust.labels import folded, tidy
from ifsclust.reading.column_types import Column, classify
from ifsclust.reading.decimal_mark import DecimalMark
from ifsclust.reading.non_items import numbers_of

# Each unit in the smallest of its family. Sellers count 1,000 GB to the TB.
_FAMILIES = (
    {"kb": 1, "mb": 1e3, "gb": 1e6, "tb": 1e9},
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
_AMOUNT = (
    rf"(?:^|\s|[~≈<>])(?P<money>{CURRENCY})? ?(?P<digits>-?[0-9]+(?:[.,'][0-9]+)*)"
    r" ?(?P<unit>\pL+|[%€$£])?"
)
_OUT_OF = r"^((?:0|[1-9][0-9]{0,2})(?:\.[0-9]+)?) ?(?:/|of|out of) ?([1-9][0-9]{0,2})$"
_POINT = r"^([0-9]{1,2}) ?[-–=:.(] ?(\pL[^()]*)\)?$|^(\pL[^()]*) \(([0-9]{1,2})\)$"


def with_cells_read(
    columns: Sequence[Column], forced: Collection[int], vocabulary: Vocabulary, mark: DecimalMark
) -> list[Column]:
    """The columns, with numbers taken out of their text, and ballots known as ratings."""
    result = []
    for at, column in enumerate(columns):
        if column.plain is None and column.cells.dtype == pl.String:
            if at in forced:
                cells = _leading_amounts(column.cells, vocabulary, mark)
                column = classify(cells.to_frame(), vocabulary)[0]._replace(kind="number")
            elif column.kind in ("text", "number", "yes/no"):
                column = _as_scale(column, vocabulary)
        result.append(column)
    return result


def starts_with_amounts(cells: pl.Series) -> bool:
    sample = cells.head(100).cast(pl.String).drop_nulls()
    return 2 * sample.str.contains(rf"^{CURRENCY}? ?[0-9][0-9.,]* ?[\pL(]").sum() > len(sample)


def _as_scale(column: Column, vocabulary: Vocabulary) -> Column:
    spellings = column.cells.head(2_000).unique()
    if len(spellings) > 30:
        return column
    labels = folded(spellings)
    labels = labels.filter(~labels.is_in(vocabulary.blanks))
    if is_ballot(labels) and not vocabulary.own:
        return column._replace(kind="if")
    if column.kind == "text" and _are_marks(labels):
        marks = tidy(column.cells).str.replace(_OUT_OF, "${1}")
        return classify(marks.to_frame(), vocabulary)[0]
    if vocabulary.own or not labels.str.contains(_POINT).any():
        return column
    said = labels.str.replace(_POINT, "${2}${3}")
    if not (said.is_in(list(built_in())) & (said != labels)).any():
        return column
    points = tidy(column.cells).str.replace(_POINT, "${1}${4}")
    return classify(points.to_frame(), vocabulary)[0]


def _are_marks(labels: pl.Series) -> bool:
    """Whether all are marks out of one total, as 35/40 and 38/40 are."""
    if not labels.str.contains(_OUT_OF).all():
        return False
    marks, totals = (labels.str.extract(_OUT_OF, part).cast(pl.Float64) for part in (1, 2))
    return totals.n_unique() == 1 and (marks <= totals).all()


def _leading_amounts(cells: pl.Series, vocabulary: Vocabulary, mark: DecimalMark) -> pl.Series:
    """Each cell's first amount, in the commonest unit. Other cells stay, to be refused."""
    parts = tidy(cells).str.extract_groups(_AMOUNT).struct.unnest()
    units = parts["unit"].str.to_lowercase()
    found = parts["digits"].is_not_null() & pl.Series(~vocabulary.blank(cells))
    counts = units.filter(found).drop_nulls().value_counts().sort("count", "unit", descending=True)
    usual = counts["unit"][0] if counts.height else ""
    family = next((family for family in _FAMILIES if usual in family), None)
    digits, unit = parts["digits"].alias(cells.name), parts["unit"]
    if family is not None:
        sizes = {name: float(size) for name, size in family.items()}
        factors = units.replace_strict(sizes, default=None, return_dtype=pl.Float64) / family[usual]
        shown = unit.filter(units == usual)[0]
        if (converted := (factors != 1).fill_null(False)).any():
            decimal = mark.of(digits, False)
            values = pl.Series(np.round(numbers_of(digits, decimal) * factors.to_numpy(), 9))
            # A last zero keeps 1.024 from looking like a thousand.
            text = (values.cast(pl.String) + "000").str.replace(".", decimal, literal=True)
            digits = text.zip_with(converted, digits)
        unit = unit.scatter((factors.is_not_null() | unit.is_null()).arg_true(), shown)
    elif units.filter(found).n_unique() > 1:
        known = [*"%€$£", *(name for each in _FAMILIES for name in each)]
        unit = unit.scatter((~units.is_in(known)).arg_true(), None)  # Other words are no units.
    amounts = parts["money"].fill_null("") + digits + unit.fill_null("")
    return amounts.zip_with(found, cells).alias(cells.name)
