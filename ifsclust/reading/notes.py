"""Readings that follow the rules, but may not be what the table's author meant."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Role
from ifsclust.errors import InputError, listed
from ifsclust.labels import flag, fold
from ifsclust.reading.column_pairs import PARTS
from ifsclust.reading.column_types import Column
from ifsclust.reading.identifiers import EXPERT
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import Sheet

_GLANCE = 200


def reading_notes(
    sheet: Sheet, columns: Sequence[Column], roles: Sequence[Role], options: ReadOptions
) -> Iterator[str]:
    """A note on each, with the way to the other reading."""
    used = [(role, columns[role.positions[0] - 1]) for role in roles if role.job == "criterion"]
    singles = [(role, column) for role, column in used if len(role.positions) == 1]
    named = any(role.job == "names" for role in roles)
    if graded := [repr(r.name) for r, c in singles if r.kind == "if" and c.plain is not None]:
        yield (
            f"Read the numbers of {listed(graded, 12)} as ratings, by --terms. "
            "To keep one a number, type its unit in the cells."
        )
    raters = [role.name for role, _ in used if re.fullmatch(f"{EXPERT} ?[0-9]+", fold(role.name))]
    if len(raters) > 1:
        yield (
            f"Read {listed(raters)} as criteria. To merge experts, give each a row for each item, "
            "with a column for each criterion."
        )
    for role, column in singles:
        header = column.cells.name
        if role.kind != "number":
            continue
        if role.marked and header.lower().endswith("(min)"):
            yield (
                f"Took {header!r} to say that less is better. If it means minutes, write (minutes)."
            )
        if (
            role.positions == (1,)
            and not (named or options.use)
            and len(used) > 1
            and _counts(column)
        ):
            remedy = flag("id", header)
            yield f"Took {header!r} as a criterion. If it numbers the items, pass {remedy}."
        if sheet.separator == "," and not options.decimal and _may_be_thousands(column):
            yield f"Took the points in {header!r} for decimals. For thousands, pass --decimal ,"


def refuse_pairs_in_rows(sheet: Sheet, columns: Sequence[Column]) -> None:
    """A row for mu and a row for nu would pass for two items."""
    for column in columns[:3]:
        if column.kind == "text":
            words = map(fold, column.cells.head(_GLANCE).cast(pl.String).drop_nulls().unique())
            if {PARTS.get(word) for word in words} - {"pi"} == {"mu", "nu"}:
                raise InputError(
                    f"{sheet.source} gives mu and nu on rows of their own, in the column "
                    f"{column.cells.name!r}. Give each item one row, with cells such as (0.6,0.3) "
                    "or columns such as price_mu and price_nu."
                )


def _counts(column: Column) -> bool:
    values = column.plain
    if values is None or not 2 < len(values) <= _GLANCE:
        return False
    return values[0] in (0, 1) and bool((np.diff(values.to_numpy()) == 1).all())


def _may_be_thousands(column: Column) -> bool:
    """Whether the cells are all like 1.299 or like 899, and some of each."""
    cells = column.cells.head(_GLANCE).drop_nulls()
    if column.plain is None or cells.dtype != pl.String:
        return False
    marked, bare = (cells.str.contains(p) for p in (r"^[1-9][0-9]?\.[0-9]{3}$", "^[1-9][0-9]{2}$"))
    return marked.any() and bare.any() and (marked | bare).all()
