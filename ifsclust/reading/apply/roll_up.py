"""A list of transactions to a sheet with one row for each customer or product.

Here a *line* is one row of the list, as a line of an invoice is.
"""

import operator
from collections.abc import Iterator
from functools import reduce

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.number import CURRENCY
from ifsclust.criteria.kinds.text import Vocabulary, as_text, canonical_labels
from ifsclust.errors import InputError, counted
from ifsclust.reading.apply.parsing import Parser
from ifsclust.reading.record import Field, RollUp
from ifsclust.reading.sheet import Sheet, labels_of, quoted
from ifsclust.text.labels import distinct, find_column, folded

_DATE_FORMATS = {
    "ymd": ("%Y-%m-%d",),
    "dmy": ("%d-%m-%Y", "%d-%b-%Y"),
    "mdy": ("%m-%d-%Y", "%b-%d-%Y"),
}


def dates_of(cells: pl.Series, order: str) -> pl.Series:
    """The date in each cell, or null. `order` is "ymd", "dmy" or "mdy"."""
    if cells.dtype.is_temporal():
        return cells.cast(pl.Date, strict=False)
    text = as_text(cells)
    if order == "ymd" and text.head(1).str.contains("^[0-9]{4}-").all():
        days = text.str.head(10).str.to_date("%Y-%m-%d", strict=False)
        if days.null_count() == text.null_count():
            return days
    first = "[0-9]{4}" if order == "ymd" else "[0-9]{1,2}|[A-Za-z]+"
    spellings = text.drop_nulls().unique()
    plain = spellings.str.extract(rf"^\s*((?:{first})[-/. ]+\w+[-/., ]+[0-9]+)")
    plain = plain.str.replace_all("[-/., ]+", "-")
    tried = (pl.lit(plain.str.to_date(form, strict=False)) for form in _DATE_FORMATS[order])
    days = pl.select(pl.coalesce(tried)).to_series()
    return text.replace_strict(spellings, days, default=None, return_dtype=pl.Date)


def rolled_up(sheet: Sheet, plan: RollUp, vocabulary: Vocabulary) -> Sheet:
    """The items in the order of their first lines, with their counts and each rule's value."""
    by = _column(sheet, plan.by).name
    parts = [
        _Part.of(sheet, plan, field, vocabulary, f"{at}")
        for at, field in enumerate(plan.columns)
        if field.rule != "none"
    ]
    lines = pl.DataFrame([sheet.cells[by].alias("key"), *(x for p in parts for x in p.values)])

    def grouped(frame: pl.DataFrame) -> pl.DataFrame:
        rules = (each for part in parts for each in part.aggregates())
        groups = frame.lazy().with_row_index("first").group_by("key")
        return groups.agg(pl.col("first").min(), pl.len(), *rules).sort("first").collect()

    items = grouped(lines)
    # Grouping by the raw text is faster, and most lists spell each name in one way.
    if folded(labels_of(items["key"])).is_duplicated().any():
        items = grouped(lines.with_columns(key=canonical_labels(labels_of(lines["key"]))))
    nameless = vocabulary.blank(items["key"])
    notes = [*sheet.notes]
    if nameless.all():
        raise InputError(f"{sheet.source}: {quoted(by)} is blank, so it cannot name the items.")
    if nameless.any():
        left = counted(int(items["len"].filter(nameless).sum()), "line")
        notes.append(f"Left out {left} with no {quoted(by)}.")
        items = items.filter(~nameless)
    columns = [items["key"], items["len"], *(part.cells(items) for part in parts)]
    names = distinct([by, "Lines", *(part.header for part in parts)])
    # If the orders are counted, the number of lines is no criterion, since both measure how often a
    # customer buys.
    counts_orders = any((f.name, f.rule) == (plan.orders, "distinct") for f in plan.columns)
    return Sheet(
        pl.DataFrame(dict(zip(names, columns, strict=True))),
        sheet.source,
        lambda index, _: f"the roll-up of {quoted(items['key'][index])}",
        moved=True,
        roles={by: "items"} | ({names[1]: "derived"} if counts_orders else {}),
        traits=sheet.traits,
        passed_over=frozenset(folded(pl.Series(sheet.cells.columns))),
        notes=tuple(notes),
    )


def _column(sheet: Sheet, name: str) -> pl.Series:
    return sheet.cells.to_series(find_column(name, sheet.cells.columns, by_position=False))


@attrs.frozen(eq=False)
class _Part:
    """One field of the list, parsed. `values` holds one column, or two for IF numbers."""

    field: Field
    values: list[pl.Series]
    unit: str = ""

    @classmethod
    def of(
        cls, sheet: Sheet, plan: RollUp, field: Field, vocabulary: Vocabulary, key: str
    ) -> "_Part":
        """Parse a field into columns named after `key`. One with `columns` is their product."""
        if field.columns:
            fields = (attrs.evolve(field, name=name, columns=()) for name in field.columns)
            factors = [cls.of(sheet, plan, each, vocabulary, key) for each in fields]
            if any(part.unit == "%" for part in factors):
                raise InputError(f"--roll-up: {quoted(field.name)} cannot multiply a percentage.")
            money = (
                pl.Series([part.unit for part in factors])
                .str.extract(f"^({CURRENCY})")
                .drop_nulls()
            )
            product = reduce(operator.mul, (part.values[0] for part in factors))
            return cls(field, [product], money[0] if len(money) else "")
        cells = _column(sheet, field.name)
        if field.rule in ("last", "distinct"):
            return cls(field, [cells.alias(key)])
        if field.rule.startswith("days since"):
            days = dates_of(cells, field.rule[-3:])
            lost = days.null_count() > cells.null_count()
            if lost and (bad := days.is_null().to_numpy() & ~vocabulary.blank(cells)).any():
                raise sheet.fault([cells], bad, "Write each date as the others are.")
            return cls(field, [days.cast(pl.Int32).alias(key)])
        alone = attrs.evolve(sheet, cells=cells.to_frame())
        criterion, values = Parser(alone, vocabulary).parse(attrs.evolve(field, name=cells.name))
        unit = criterion.unit
        if field.kind == "yes/no" and field.rule == "mean":
            values, unit = 100 * values, "%"
        if field.rule == "sum per order":
            if not plan.orders:
                raise InputError(f"{sheet.source} has no column of orders, such as 'Order ID'.")
            item, order = _column(sheet, plan.by), _column(sheet, plan.orders)
            first = pl.struct(item=item, order=order, amount=pl.Series(values)).is_first_distinct()
            counts = pl.select(first).to_series().to_numpy() | vocabulary.blank(order)
            values = np.where(counts, values, np.nan)
        parts = enumerate(values.reshape(len(values), -1).T)
        return cls(field, [pl.Series(f"{key} {j}", x, nan_to_null=True) for j, x in parts], unit)

    @property
    def header(self) -> str:
        name, rule = self.field.name, self.field.rule
        if rule.startswith("days since"):
            return f"Days since {name}"
        return f"Distinct {name}" if rule == "distinct" else name

    def aggregates(self) -> Iterator[pl.Expr]:
        for values in self.values:
            column = pl.col(values.name)
            known = column.drop_nulls() if values.has_nulls() else column
            yield {
                # An item whose amounts are all blank has no sum, which is not a sum of 0.
                "sum": pl.when(column.count() > 0).then(column.sum()),
                "mean": column.mean(),
                "min": column.min(),
                "last": known.last(),
                "distinct": known.n_unique(),
            }.get(self.field.rule.removesuffix(" per order"), column.max())

    def cells(self, items: pl.DataFrame) -> pl.Series:
        """The items' cells, as a person would type them."""
        first, *others = (items[values.name] for values in self.values)
        if self.field.rule.startswith("days since"):
            return -(first - self.values[0].max())
        if not first.dtype.is_float() or self.field.rule == "last":
            return first
        if others:
            return "(" + as_text(first.round(9)) + "; " + as_text(others[0].round(9)) + ")"
        numbers = first.round_sig_figs(14)
        if not self.unit:
            return numbers
        # 1.024 is written 1.0240, so that its point is not read as a thousands separator.
        text = as_text(numbers).str.replace(r"(\.[0-9]{3})$", "${1}0")
        text = text.str.replace(".", self.field.decimal, literal=True) + f" {self.unit}"
        # In a unit of two parts, such as "$ k", the currency goes before the number.
        return text.str.replace(rf"^(\S+) ({CURRENCY}) ", "${2}${1} ")
