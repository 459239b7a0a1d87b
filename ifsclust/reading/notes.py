"""Reading notes: where the rules were followed, but the author may have meant otherwise."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import polars as pl

from ifsclust.criteria.criterion import Code, Role
from ifsclust.errors import InputError, listed
from ifsclust.labels import flag, fold
from ifsclust.reading.column_pairs import header_weights
from ifsclust.reading.column_sets import column_sets
from ifsclust.reading.column_types import Column
from ifsclust.reading.identifiers import counts_rows
from ifsclust.reading.keywords import EXPERT, PARTS, header_matches, words
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import Sheet

_SAMPLE_ROWS = 200
_TYPED_BY_HAND = 10_000


def reading_notes(
    sheet: Sheet, columns: Sequence[Column], roles: Sequence[Role], options: ReadOptions
) -> Iterator[str]:
    """A note on each doubtful column, with the option that reads it the other way."""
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
    yield from _left_out(sheet, roles)
    numbers = {at: role.name for at, (role, _) in enumerate(singles) if role.kind == "number"}
    if ends := [repr(stem) for stem, _, _ in column_sets(numbers, ["interval"]) if stem]:
        yield (
            f"Read the low and high of {listed(ends)} as separate criteria. If they are the ends "
            "of one, pass --kind interval or --kind triangular."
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
            and column.plain is not None
            and len(column.plain) <= _SAMPLE_ROWS
            and counts_rows(column.plain.to_numpy(), 3)
        ):
            remedy = flag("id", header)
            yield f"Took {header!r} as a criterion. If it numbers the items, pass {remedy}."
        if sheet.separator == "," and not options.decimal and _may_be_thousands(column):
            yield f"Took the points in {header!r} for decimals. For thousands, pass --decimal ,"


def _left_out(sheet: Sheet, roles: Sequence[Role]) -> Iterator[str]:
    """Numbers that are no criteria, which a user would not expect."""
    for role in roles:
        name, code = role.name, role.why.code
        keep = f" For a criterion, pass {flag('number', name)}." * (role.kind == "number")
        if code == Code.CODES and header_matches(words("class"), name):
            truth = flag("truth", name)
            yield f"{name!r} describes the groups. To score them against it, pass {truth}."
        elif code in (Code.CODES, Code.TOTAL, Code.RANK) and role.kind != "text":
            yield f"Left out {name!r}: {role.why}.{keep}"
        elif role.job == "item weights":
            yield f"Took {name!r} as the items' weights.{keep}"
    if sheet.weights is not None:
        return
    if header_weights(sheet.cells.columns):
        yield "Took the criteria's weights from the headers, unless --weights gives others."
    elif any(role.why.code == Code.RESULT for role in roles):
        yield (
            f"{sheet.source} is an export, which keeps no row of weights. If the first run had "
            "any, give them with --weights."
        )


def unmerged_experts(texts: Sequence[pl.Series]) -> Iterator[str]:
    """A note if two text columns cross as experts and items do, though no header says so."""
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
    """A row for mu and a row for nu would pass for two items."""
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
