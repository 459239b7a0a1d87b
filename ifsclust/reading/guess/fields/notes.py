"""Notes on columns that were read by the rules, but that the author may have meant otherwise."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import polars as pl

from ifsclust.criteria.criterion import Code
from ifsclust.errors import InputError, listed
from ifsclust.reading.guess.fields.assignment import Assignment
from ifsclust.reading.guess.fields.column_sets import column_sets
from ifsclust.reading.guess.fields.column_types import Column
from ifsclust.reading.guess.fields.identifiers import counts_rows
from ifsclust.reading.guess.words import EXPERT, PARTS, header_matches, words
from ifsclust.reading.record import Field
from ifsclust.reading.sheet import Sheet
from ifsclust.text.labels import flag, fold

_SAMPLE_ROWS = 200
_TYPED_BY_HAND = 10_000


def reading_notes(state: Assignment) -> Iterator[str]:
    """A note on each doubtful column, with the option that reads it the other way."""
    sheet, options = state.sheet, state.options
    used = [
        (field, state.columns[at])
        for at, field in state.fields.items()
        if field.role == "criterion"
    ]
    singles = [(field, column) for field, column in used if len(field.headers) == 1]
    named = state.column_of("items") is not None
    yield from (
        f"Read {f.name!r} as votes: <yes / all, no / all>." for f, _ in used if f.form == "votes"
    )
    if any(field.kind == "number" and "+" in dict(field.terms) for field, _ in used):
        yield "Read + as 1, - as -1 and S as 0. A double sign counts twice."
    if unrated := [repr(field.name) for field in state.fields.values() if field.role == "unrated"]:
        yield f"If the words in {listed(unrated)} are ratings, give their meanings with --terms."
    if state.column_of("experts") is None:
        yield from _unmerged_experts(
            [
                c.cells
                for at, c in enumerate(state.columns)
                if c.kind == "text" and at in state.fields and state.fields[at].role != "truth"
            ]
        )
    if graded := [repr(r.name) for r, c in singles if r.kind == "if" and c.plain is not None]:
        yield (
            f"Read the numbers of {listed(graded, 12)} as ratings, by --terms. "
            "To keep one a number, type its unit in the cells."
        )
    raters = [
        field.name for field, _ in used if re.fullmatch(f"{EXPERT} ?[0-9]+", fold(field.name))
    ]
    if len(raters) > 1:
        yield (
            f"Read {listed(raters)} as criteria. To merge experts, give each a row for each item, "
            "with a column for each criterion."
        )
    yield from _left_out(sheet, list(state.fields.values()))
    numbers = {at: field.name for at, (field, _) in enumerate(singles) if field.kind == "number"}
    if ends := [repr(stem) for stem, _, _ in column_sets(numbers, ["interval"]) if stem]:
        yield (
            f"Read the low and high of {listed(ends)} as separate criteria. If they are the ends "
            "of one, pass --kind interval or --kind triangular."
        )
    for field, column in singles:
        header = column.cells.name
        if field.kind != "number":
            continue
        if field.direction and header.lower().endswith("(min)"):
            yield (
                f"Took {header!r} to say that less is better. If it means minutes, write (minutes)."
            )
        if (
            column is state.columns[0]
            and not (named or options.use)
            and len(used) > 1
            and column.plain is not None
            and len(column.plain) <= _SAMPLE_ROWS
            and counts_rows(column.plain.to_numpy(), 3)
        ):
            remedy = flag("id", header)
            yield f"Took {header!r} as a criterion. If it numbers the items, pass {remedy}."
        if sheet.separator == "," and not options.decimal and _may_be_thousands(column):
            yield f"Took the points in {header!r} for decimals. For thousands, pass --decimal ,"


def _left_out(sheet: Sheet, fields: Sequence[Field]) -> Iterator[str]:
    """Notes on the columns that a user might expect to be criteria, and on the weights' source."""
    codes = {field.name: field.why and field.why.code for field in fields}
    for field in fields:
        name, code = field.name, codes[field.name]
        keep = f" For a criterion, pass {flag('number', name)}." if field.kind == "number" else ""
        if code == Code.CODES and header_matches(words("class"), name):
            truth = flag("truth", name)
            yield f"{name!r} describes the groups. To score them against it, pass {truth}."
        elif code in (Code.CODES, Code.TOTAL, Code.RANK) and keep and name not in sheet.roles:
            yield f"Left out {name!r}: {field.why}.{keep}"
        elif field.role == "item weights":
            yield f"Took {name!r} as the items' weights.{keep}"
        elif field.role == "must-have":
            yield f"Took {name!r} as a must-have: only items with {field.must_be!r} compete."
    if any(field.weight for field in fields):
        yield "Took weights from the headers, unless --weights gives others."
    elif Code.RESULT in codes.values():
        yield (
            f"{sheet.source} is an export, which keeps no row of weights. If the first run had "
            "any, give them with --weights."
        )


def _unmerged_experts(texts: Sequence[pl.Series]) -> Iterator[str]:
    """A note if each pair of labels from two columns has one row, as experts and items do."""
    for one, other in combinations(texts[:3], 2):
        if not 4 <= len(one) <= _TYPED_BY_HAND:
            return
        few, many = sorted((one, other), key=pl.Series.n_unique)
        crossed = 1 < few.n_unique() == len(one) / many.n_unique()
        if crossed and pl.DataFrame([few, many]).is_unique().all():
            yield (
                f"There is one row for each {few.name!r} and {many.name!r}, and each row is an "
                "item. If one of the two lists experts, name it with --expert."
            )
            return


def refuse_pairs_in_rows(sheet: Sheet, columns: Sequence[Column]) -> None:
    """Refuse a table that has one row for mu and one for nu. They would pass for two items."""
    for column in columns[:3]:
        if column.kind == "text":
            said = map(fold, column.cells.head(_SAMPLE_ROWS).cast(pl.String).drop_nulls().unique())
            if {PARTS.get(word) for word in said} - {"pi"} == {"mu", "nu"}:
                raise InputError(
                    f"{sheet.source} gives mu and nu on rows of their own, in the column "
                    f"{column.cells.name!r}. Give each item one row, with cells such as (0.6,0.3) "
                    "or columns such as price_mu and price_nu."
                )


def _may_be_thousands(column: Column) -> bool:
    """Whether the cells are all like 1.299 or like 899, and some of each."""
    if column.plain is None or column.cells.dtype != pl.String:
        return False
    values = column.plain.to_numpy()[:_SAMPLE_ROWS]
    if ((values < 1) | (values > 999)).any() or not (values >= 100).any():
        return False
    cells = column.cells.head(_SAMPLE_ROWS).drop_nulls()
    marked, bare = (cells.str.contains(p) for p in (r"^[1-9][0-9]?\.[0-9]{3}$", "^[1-9][0-9]{2}$"))
    return marked.any() and bare.any() and (marked | bare).all()
