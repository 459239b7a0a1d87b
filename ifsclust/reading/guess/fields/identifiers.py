"""Identifier detection: the columns that label the rows, and the best one for the names."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Code
from ifsclust.criteria.kinds.text import as_text
from ifsclust.reading.apply.names import ADDRESS
from ifsclust.reading.guess.fields.column_pairs import part_of
from ifsclust.reading.guess.fields.column_types import Column
from ifsclust.reading.guess.words import header_matches, is_expert_header, is_name_header, words
from ifsclust.reading.sheet import Sheet, labels_of
from ifsclust.text.labels import folded
from ifsclust.values import Floats

_NAME, _INDEX = words("name"), words("index")
_NUMBERED, _NUMBER, _LONG_CODE = words("item", "numbered"), words("number"), words("long code")
_COUNTED = f"{words('name', 'item', 'numbered', 'counted')}s?|i"
_ENDS_IN_NAME = f"(.* )?{words('name', 'id')}"
# "Brand name" and "Clean code" may be criteria that are scored, but "Product code" is not one.
_SCORED_NAME = f"(?!{words('item', 'numbered', 'coded', 'class', 'counted')} ).* ({_NAME}|code)"
_COUNTER = f"{_INDEX}|{words('item', 'numbered', 'counted')} ?{_NUMBER}"
_REMARKS = (
    rf"(.* )?{words('remarks', 'reasons')}( ?\(.*\)| ?[0-9]+| {words('remarks suffix')})?[:?]?"
)
_NEARLY_UNIQUE = 0.7
_REPEATING_EXPERT = f"{words('repeating expert')}( ?{words('expert suffix')})?"


class Priority(IntEnum):
    """How likely a column is to hold the items' names, likeliest first."""

    HEADED_TEXT = auto()
    HEADED_NUMBER = auto()
    HEADED_REPEATS = auto()
    LEADING_TEXT = auto()
    COUNTER = auto()
    LATER_TEXT = auto()
    LAST_RESORT = auto()


def holds_remarks(column: Column) -> bool:
    """Whether a column holds remarks. If it is full of numbers, "Notes" is a count or a grade."""
    cells = column.cells
    if not header_matches(_REMARKS, cells.name):
        return False
    return column.kind != "number" or 2 * labels_of(cells).count() < len(cells)


def is_open_question(column: Column) -> bool:
    """Whether a form's column holds free answers. Those are all distinct, but are no names."""
    header = column.cells.name
    asks = "?" in header or len(header.split()) > 3
    return asks and not header_matches(rf".*\b({words('name', 'id')}|who are)\b.*", header)


def names_versions(header: str) -> bool:
    """Whether a header is that of versions, since 1.2.3.4 would pass for a network address."""
    return header_matches("(.* )?(version|release|build)", header)


def holds_addresses(column: Column) -> bool:
    if column.kind not in ("text", "date") or names_versions(column.cells.name):
        return False
    sample = as_text(column.cells.drop_nulls().head(200))
    return 2 * sample.str.contains(ADDRESS).sum() > len(sample)


def holds_scores(column: Column) -> bool:
    """Whether a column starts with small whole numbers, as scores are."""
    if column.kind != "number":
        return False
    values = labels_of(column.cells.head(200)).cast(pl.Float64, strict=False).drop_nulls()
    return len(values) > 0 and values.is_in(list(map(float, range(11)))).all()


def beside_scores(column: Column, columns: Sequence[Column]) -> bool:
    """Whether a column holds scores, as do two others."""
    others = (other for other in columns[:50] if other is not column)
    return holds_scores(column) and sum(map(holds_scores, others)) > 1


def name_column(
    columns: Mapping[int, Column], labels: Mapping[int, Code], experts: pl.Series | None = None
) -> tuple[int, Code] | None:
    """The best column for the items' names, and why, given the identifiers (`labels`)."""
    choices = []
    for index, column in columns.items():
        if labels.get(index) == Code.INDEX and (experts is None or _repeats(column.cells, experts)):
            return index, Code.INDEX
        if (fitness := _fitness(index, column, labels, experts)) is not None:
            choices.append(fitness)
    return (min(choices).place, min(choices).reason) if choices else None


class _Fitness(NamedTuple):
    """How well a column would name the items. These sort as tuples, with the best first."""

    repeats_for_one_expert: bool
    priority: Priority
    share_of_repeats: float
    lacks_name_header: bool
    place: int
    reason: Code


def _fitness(
    index: int, column: Column, labels: Mapping[int, Code], experts: pl.Series | None
) -> _Fitness | None:
    """None if the column cannot name the items. With `experts`, each name must repeat."""
    header, text, labelling = column.cells.name, column.kind == "text", index in labels
    # Beside a column of experts, the items' numbers repeat, so only a header can show them.
    headed = is_name_header(header) and experts is not None and not _has_fractions(column)
    if not (text or labelling or headed) or header_matches(_REMARKS, header):
        return None
    share = _distinct_share(column.cells, experts)
    unique = share >= _NEARLY_UNIQUE
    if experts is not None and not (_repeats(column.cells, experts) and (unique or headed)):
        return None
    named = headed or (
        labelling and (header_matches(_ENDS_IN_NAME, header) or is_name_header(header))
    )
    if labelling and not text and (not named or header_matches(_INDEX, header)):
        if not (unique or (index == 0 and labels[index] != Code.INDEX_LEVEL)):
            return None
        priority = Priority.COUNTER if index == 0 else Priority.LAST_RESORT
    elif named and unique:
        priority = Priority.HEADED_TEXT if text else Priority.HEADED_NUMBER
    elif named:
        sure = is_name_header(header) and experts is None
        priority = Priority.HEADED_REPEATS if sure else Priority.LAST_RESORT
    elif unique:
        leads = index == 0 or index - 1 in labels
        priority = Priority.LEADING_TEXT if leads else Priority.LATER_TEXT
    else:
        return None
    return _Fitness(
        repeats_for_one_expert=experts is not None and share < 1 and not named,
        priority=priority,
        share_of_repeats=1 - share if priority == Priority.LAST_RESORT and text else 1,
        lacks_name_header=not header_matches(f"(.* )?({_NAME})", header),
        place=index,
        reason=labels.get(index, Code.HEADER if named else Code.DISTINCT),
    )


def counts_rows(values: Floats, fewest: int) -> bool:
    """Whether there are at least `fewest` values, and they count up from 0 or 1."""
    return len(values) >= fewest and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def as_identifier(sheet: Sheet, index: int, columns: Sequence[Column]) -> Code | None:
    """The reason to think that a column labels the rows and measures nothing, if any."""
    column = columns[index]
    header, text = column.cells.name, column.kind == "text"
    # A roll-up's "Distinct Order ID" counts identifiers, and is none itself.
    if column.kind == "blank" or (header.startswith("Distinct ") and not text):
        return None
    if header in sheet.index and (len(sheet.index) == 1 or not text):
        return Code.INDEX if len(sheet.index) == 1 else Code.INDEX_LEVEL
    if header_matches(words("always name"), header):
        return Code.HEADER
    if column.kind == "if" and index < 2 and _names_like_ratings(column.cells, index):
        return Code.LIKE_RATINGS
    if column.kind in ("if", "yes/no", "date"):
        return None
    if index and header_matches(_SCORED_NAME, header) and beside_scores(column, columns):
        return None
    if index and not text and re.search("[1-9]", sheet.trait("weights").get(header, "")):
        return None  # The sheet weighs it, so it is a criterion whatever its header.
    if header_matches(_ENDS_IN_NAME, header) and (text or not _has_fractions(column)):
        return Code.HEADER
    if is_name_header(header) and (text or _holds_names(column)) and _unique(column.cells):
        return Code.HEADER
    return None if text else _numeric_identifier(sheet, index, columns)


def _holds_names(column: Column) -> bool:
    """Whether words stand among the numbers, as in 911, 718 and Macan."""
    return column.plain is None and bool(column.cells.str.contains(r"^\pL[\pL\d]{2}").any())


def _numeric_identifier(sheet: Sheet, index: int, columns: Sequence[Column]) -> Code | None:
    """Numbers are identifiers by their header, by their leading zeros, or by counting the rows."""
    column = columns[index]
    header = column.cells.name
    if _is_code(column, index) and not _has_fractions(column):
        return Code.HEADER
    if header_matches(_COUNTER, header) and _counts_up(column):
        return Code.COUNTER if index or _whole_numbers(column) is None else Code.HEADER
    padded = not _has_fractions(column) and (
        as_text(column.cells.head(100)).str.contains("^0[0-9]{2,}$").any()
    )
    if not (index == 0 or padded or is_name_header(header)):
        return None
    if (whole := _whole_numbers(column)) is None:
        return None
    if is_name_header(header):
        unique = _unique(column.cells)
        if header_matches(_INDEX, header):
            # Past the first column, "No." may count those who said no, unless it counts up.
            named = 2 * (np.diff(whole) == 1).sum() >= len(whole) - 1 or (index == 0 and unique)
        else:
            named = index == 0 or unique
        if named:
            return Code.HEADER
    if padded and len(columns) > 1:
        return Code.LEADING_ZEROS
    return _first_column_identifier(sheet, columns, whole) if index == 0 and columns[1:] else None


def _first_column_identifier(sheet: Sheet, columns: Sequence[Column], whole: Floats) -> Code | None:
    """A first column of whole numbers labels the rows if it has no header, counts, or is long."""
    header, unique = columns[0].cells.name, _unique(columns[0].cells)
    # Our own export writes "column 1" over a first column that had no header. If "column 2"
    # follows, then the input had no header at all, and the first column is like the others.
    exported = header == "column 1" and "column 2" not in sheet.cells and unique
    if sheet.headed and (header in sheet.unnamed or exported):
        return Code.UNNAMED_INDEX
    years = header_matches(words("year"), header) and all(c.kind != "text" for c in columns)
    if years or header_matches(words("rank"), header):
        counts = counts_rows(whole - whole[0], 1)
    else:
        counts = counts_rows(whole, _fewest_to_count(sheet, columns))
    if counts:
        return Code.COUNTER
    if sheet.headed or len(columns) < 3 or not unique or (whole < 10_000).mean() > 0.5:
        return None
    others = (_whole_numbers(other) for other in columns[1:])
    alike = any(values is not None and (values >= 1_000).mean() >= 0.5 for values in others)
    return None if alike else Code.LONG_INTEGERS


def _fewest_to_count(sheet: Sheet, columns: Sequence[Column]) -> int:
    """How long a run of 1, 2, 3 must be to count as row numbers. A short one may be scores."""
    if header_matches(_COUNTED, columns[0].cells.name):
        return 2
    rated = any(c.kind == "if" or part_of(c.cells.name) == "mu" for c in columns)
    if rated or (sheet.headed and len(columns) > 3):
        return 3
    return 10 if sheet.headed else 5


def _counts_up(column: Column) -> bool:
    """Whether most numbers are one more than the last, whatever blanks lie between."""
    steps = labels_of(column.cells.head(1_000)).cast(pl.Float64, strict=False).drop_nulls().diff()
    return len(steps) > 2 and 3 * (steps == 1).sum() >= 2 * (len(steps) - 1)


def _is_code(column: Column, index: int) -> bool:
    """Whether a column is headed like a code. A vaguer header also needs four digits or more."""
    header = column.cells.name
    if header_matches(f"{words('code', 'saved index')}|{_NUMBERED}id", header):
        return True
    if index == 0 and header_matches(f"{_NUMBERED} ?{_NUMBER}", header):
        return True
    if not header_matches(f"{_LONG_CODE}|.* {_NUMBER}", header):
        return False
    digits = labels_of(column.cells).str.extract("^[+]?([0-9]+)$").str.len_bytes().drop_nulls()
    # "Employee number" may be a count, but counts differ in length.
    alike = header_matches(_LONG_CODE, header) or digits.n_unique() == 1
    return alike and len(digits) > 0 and bool((digits >= 4).all())


def _names_like_ratings(cells: pl.Series, index: int) -> bool:
    """Whether cells that parse as ratings are names: they are headed as names, or run A, B, C."""
    labels = labels_of(cells.head(100)).drop_nulls()
    if header_matches(words("name", "item"), cells.name):
        return not labels.str.contains("[0-9]").any()
    return index == 0 and len(cells) > 2 and labels.to_list() == list(ascii_uppercase[: len(cells)])


def _has_fractions(column: Column) -> bool:
    if column.plain is None:
        return False
    values = column.plain.to_numpy()
    return any((part > np.floor(part)).any() for part in (values[:100], values))


def _whole_numbers(column: Column) -> Floats | None:
    plain = column.plain
    if plain is None:
        plain = labels_of(column.cells).cast(pl.Float64, strict=False)
    values = plain.to_numpy()
    return values if ((np.abs(values) < 1e30) & (values == np.floor(values))).all() else None


def _unique(cells: pl.Series) -> bool:
    return _distinct_share(cells, None) >= _NEARLY_UNIQUE


def _distinct_share(cells: pl.Series, experts: pl.Series | None) -> float:
    """The share of rows with a label of their own, within each expert's rows if there are any."""
    if experts is None:
        return cells.drop_nulls().n_unique() / len(cells)
    rated = pl.DataFrame({"item": labels_of(cells).forward_fill(), "expert": experts})
    return rated.drop_nulls().n_unique() / len(cells)


def _repeats(cells: pl.Series, experts: pl.Series) -> bool:
    """Whether a label repeats, as an item's does when several experts rate it."""
    return (
        folded(labels_of(cells).drop_nulls().unique()).n_unique() < len(cells)
        or experts.n_unique() == 1
    )


def lists_experts(
    index: int, columns: dict[int, Column], labels: dict[int, Code], names: Column | None
) -> bool:
    """Whether a column is headed like one of experts, and some item has a row from two of them."""
    column = columns[index]
    repeating = header_matches(_REPEATING_EXPERT, column.cells.name)
    repeating = repeating and 3 * column.cells.n_unique() <= 2 * len(column.cells)
    if not (repeating or is_expert_header(column.cells.name)) or column.kind in ("blank", "date"):
        return False
    others = {at: other for at, other in columns.items() if at != index}
    if names is not None:
        others, labels = {0: names}, {0: Code.GIVEN}
    experts = labels_of(column.cells).forward_fill()
    if experts.n_unique() < 2:
        return False
    # These are the best columns of names if this column lists experts, and if it does not.
    shared, alone = name_column(others, labels, experts), name_column(others, labels)
    if shared is None:
        # No names repeat. If no column names the items at all, this one still counts as experts,
        # so that an error asks for --id. Numbers other than 1, 2 may be an expert's scores.
        counted = experts.unique(maintain_order=True).head(2).to_list() == ["1", "2"]
        return alone is None and (column.kind == "text" or counted)
    # If an earlier column gives each row a name of its own, each row is an item, and the column
    # that repeats is only a category.
    return alone is None or alone[0] >= shared[0] or others[alone[0]].kind != "text"
