"""Whether a table lists transactions, and the rule by which each of its columns rolls up."""

import re
from collections.abc import Sequence

import attrs
import polars as pl

from ifsclust.criteria.kinds.text import as_text
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, counted, listed
from ifsclust.reading.apply.roll_up import dates_of
from ifsclust.reading.guess.fields.column_types import Column, classify
from ifsclust.reading.guess.fields.decimal_mark import DecimalMark
from ifsclust.reading.guess.fields.identifiers import as_identifier
from ifsclust.reading.guess.words import spaced
from ifsclust.reading.options import ReadOptions, as_entries
from ifsclust.reading.record import Field, RollUp
from ifsclust.reading.sheet import Sheet, quoted
from ifsclust.text.labels import find_column, fold, folded, split_names

_SAMPLE_ROWS = 20_000
_SUMMED = r"\b(total|amount|sum|qty|quantity|units|count|revenue|sales|spend|value)\b"
_AVERAGED = (
    r"%|preis|prix|precio|单价|评分|\b(price|unit|per|each|rate|rating|score|stars|mark|risk|discount|margin|mean|average|avg"
    r"|age|days|time)\b"
)
_NO_AMOUNT = (
    r"\b(invoice|order|receipt|transaction|line|year|month|week|zip|postcode|no\.?|id|code)$"
)
_ORDER = (
    r"(sales |purchase )?(order|invoice|receipt|transaction|basket|po) ?(id|no\.?|num|number|#)?"
)
_QUANTITY = r"(order )?(qty|quantity|units)( ordered| sold)?"
_PRICE = r"(unit (price|cost)|price( each| per unit)?)( ?\(.*\))?"
_PARTY = r"(customer|client|account|supplier|vendor|product|sku)( ?(name|id|no\.?|number|code))?"
# A catalogue may list a name twice. With this many rows for each name on average, the rows are
# more likely transactions.
_ROWS_PER_NAME = 1.5
_FEWEST_LINES = 10


def propose_roll_up(sheet: Sheet, options: ReadOptions, saved: RollUp | None) -> RollUp | None:
    """How to add up each column for each item, or None if no roll-up was asked for.

    A rule comes from --roll-up, or else from the `saved` plan, or else from the column itself.
    """
    headers, entries = sheet.cells.columns, list(map(str, as_entries(options.roll_up)))
    keys = [each for each in entries if "=" not in each or each in headers]
    if len(set(keys)) > 1 or (entries and not (keys or saved)):
        raise InputError("--roll-up takes one column, and then any rules, as in Qty=mean.")
    if not (keys or saved):
        return None
    by = find_column(keys[0] if keys or saved is None else saved.by, headers)
    known = {fold(field.name): field for field in (saved.columns if saved else ())}
    rules = dict(each.rpartition("=")[::2] for each in entries if each not in keys)
    stated = {find_column(name, headers): fold(r) for name, r in rules.items() if "*" not in r}
    ignored = {fold(str(name)) for name in split_names(options.ignore, headers)}
    stated |= {at: "none" for at, name in enumerate(headers) if fold(name) in ignored}
    sample = attrs.evolve(sheet, cells=sheet.cells.head(_SAMPLE_ROWS))
    columns = classify(sample, options.vocabulary())
    numbers = [column.cells for column in columns if column.kind == "number"]
    marks, fields = DecimalMark(sheet, numbers, options.decimal), []
    numbering = (name for name in headers if re.fullmatch(_ORDER, spaced(name)))
    needed = "sum per order" in stated.values()
    found = (name for name in numbering if needed or _has_long_orders(sheet, name, by))
    orders = (saved.orders if saved else "") or next(found, "")
    for at, (name, column) in enumerate(zip(headers, columns, strict=True)):
        field = known.get(fold(name))
        if field is None and at != by:
            field = Field(name, kind=column.kind if column.kind != "blank" else "number")
            rule = "distinct" if name == orders else ""
            rule = stated.get(at) or rule or _usual_rule(sheet, sample, columns, at, by)
            if rule == "sum" and orders and at not in stated:
                _ask_if_repeated(sheet, headers[by], orders, name)
            if column.kind == "number" and rule != "none" and column.cells.dtype == pl.String:
                mark = marks.of(sheet.cells[name], column.plain is not None)
                field = attrs.evolve(field, decimal=mark)
            field = attrs.evolve(field, rule=rule)
        if field is not None and at != by:
            fields.append(attrs.evolve(field, rule=stated.get(at, field.rule)))
    products = {f.name: f for f in known.values() if f.columns}
    typed = {name.strip(): rule.split("*") for name, rule in rules.items() if "*" in rule}
    for name, factors in (typed or ({} if saved else _usual_product(fields))).items():
        parts = [
            fields[find_column(x, [f.name for f in fields], by_position=False)] for x in factors
        ]
        mark = "," if any(part.decimal == "," for part in parts) else "."
        products[name] = Field(name, columns=[p.name for p in parts], rule="sum", decimal=mark)
    return RollUp(headers[by], [*fields, *products.values()], orders)


def _has_long_orders(sheet: Sheet, name: str, by: int) -> bool:
    """Whether some of the orders that this column numbers have several lines."""
    lines = sheet.cells.select(item=pl.nth(by), order=sheet.cells[name]).drop_nulls()
    return any(part.n_unique() < len(part) for part in (lines.head(_SAMPLE_ROWS), lines))


def _ask_if_repeated(sheet: Sheet, by: str, orders: str, name: str) -> None:
    """Ask whether to count an amount once for each order, if all its rows repeat that amount.

    Many exports repeat an order's total on each of its rows, and a plain sum would multiply it.
    """
    cells = sheet.cells
    lines = pl.DataFrame({"item": cells[by], "order": cells[orders], "amount": cells[name]})
    for part in (lines.head(_SAMPLE_ROWS).drop_nulls(), lines.drop_nulls()):
        if (count := part.n_unique(["item", "order"])) < part.n_unique():
            return
    if count < len(part) and part["amount"].n_unique() > 1:
        choices = [
            Choice(f"Once for each {each}", {"roll_up": f"{name}={rule}"})
            for each, rule in (("order", "sum per order"), ("line", "sum"))
        ]
        same = f"{quoted(name)} is the same on all lines of each {quoted(orders)}"
        raise unanswered([Doubt(f"{sheet.source}: {same}. How does it count?", choices)])


def _usual_product(fields: Sequence[Field]) -> dict[str, list[str]]:
    """A list with a quantity and a unit price, and no amount, gets their product."""
    numbers = [f for f in fields if f.kind == "number" and f.rule != "none"]
    quantities, prices = (
        [f.name for f in numbers if re.fullmatch(words, spaced(f.name))]
        for words in (_QUANTITY, _PRICE)
    )
    others = (spaced(f.name) for f in fields if f.name not in quantities)
    if len(quantities) == len(prices) == 1 and not any(re.search(_SUMMED, x) for x in others):
        return {"Amount": [*quantities, *prices]}
    return {}


def _usual_rule(sheet: Sheet, sample: Sheet, columns: Sequence[Column], at: int, by: int) -> str:
    """Sum quantities and amounts, average prices and ratings, and leave identifiers out."""
    cells, kind = columns[at].cells, columns[at].kind
    header = spaced(cells.name)
    if kind == "date":
        return _date_rule(sheet, cells.name)
    if kind in ("if", "yes/no"):
        return "mean"
    pairs = pl.DataFrame([folded(as_text(columns[by].cells)), cells]).drop_nulls()
    # What never differs among an item's lines is a fact about the item, such as its region.
    steady = len(pairs) > pairs.n_unique() == pairs.to_series().n_unique()
    if kind != "number":
        return "last" if steady else "none"
    if re.search(_SUMMED, header) and not re.search(r"%|\b(per|unit|mean|average|avg)\b", header):
        return "sum"
    if re.search(_NO_AMOUNT, header) or as_identifier(sample, at, columns):
        return "none"
    averaged = re.search(_AVERAGED, header) or as_text(cells).str.contains("%").any()
    return "mean" if averaged or steady else "sum"


def _date_rule(sheet: Sheet, name: str) -> str:
    """The rule for dates, in the order of day and month that parses most cells. A tie asks."""
    cells = sheet.cells[name]
    if dates_of(cells.head(_SAMPLE_ROWS), "ymd").count():
        return "days since ymd"
    day_first, month_first = dates_of(cells, "dmy"), dates_of(cells, "mdy")
    if day_first.count() == month_first.count() and not day_first.equals(month_first):
        choices = [
            Choice(f"The {part}", {"roll_up": f"{name}=days since {order}"})
            for part, order in (("day", "dmy"), ("month", "mdy"))
        ]
        question = f"{sheet.source}: which comes first in the dates of {quoted(name)}?"
        raise unanswered([Doubt(question, choices)])
    if not (day_first.count() or month_first.count()):
        return "none"
    return "days since dmy" if day_first.count() >= month_first.count() else "days since mdy"


def roll_up_note(plan: RollUp, lines: int) -> str:
    names: dict[str, list[str]] = {}
    for field in plan.columns:
        rule = re.sub("days since .*", "days since the last", field.rule)
        name = f"{field.name} ({' times '.join(field.columns)})" if field.columns else field.name
        names.setdefault("left out" if rule == "none" else rule, []).append(name)
    rules = "".join(f" {rule.capitalize()}: {listed(own, 12)}." for rule, own in names.items())
    return (
        f"Rolled up {counted(lines, 'line')} by {quoted(plan.by)}.{rules} "
        'To change a rule, add --roll-up "COL=mean" or the like.'
    )


def ask_about_repeated_names(sheet: Sheet, fields: Sequence[Field], given: bool) -> None:
    """Ask whether to roll up a table in which the items' names repeat.

    Grouping its rows would put one customer in several groups. Unless the user has `given` the
    column of names, this asks only about a list of dated amounts for customers or the like.
    """
    naming = named = [field.headers[0] for field in fields if field.role == "items"]
    if not given:
        dated = any(field.kind == "date" for field in fields)
        long = sheet.cells.height >= _FEWEST_LINES
        summed = any(re.search(_SUMMED, spaced(field.name)) for field in fields)
        parties = [name for name in sheet.cells.columns if re.fullmatch(_PARTY, spaced(name))]
        naming = parties if dated and summed and long else []
    if len(named) > 1 or sheet.moved or any(f.role == "experts" for f in fields):
        return
    counts = {name: count for name in naming if (count := _repeated_names(sheet.cells[name]))}
    if counts and all(name in counts for name in named):
        choices = [
            *(Choice(f"Each {quoted(n)}, with its rows added up", {"roll_up": n}) for n in counts),
            Choice("Each row", {"layout": "rows"}),
        ]
        have = listed([f"{counted(count, 'name')} in {quoted(n)}" for n, count in counts.items()])
        rows = counted(sheet.cells.height, "row")
        question = f"{sheet.source}: {rows} have only {have}. Which are the items?"
        raise unanswered([Doubt(question, choices)])


def _repeated_names(cells: pl.Series) -> int:
    """How many names a column has, or 0 if few of them repeat."""
    names = cells.drop_nulls()
    # Counting a long column's names exactly takes long, and is needed only if many repeat.
    estimate = names.to_frame().select(pl.first().approx_n_unique()).item()
    if len(names) > _SAMPLE_ROWS and estimate > 0.8 * len(names):
        return 0
    return count if len(names) >= _ROWS_PER_NAME * (count := names.n_unique()) else 0
