"""Which column names the items, and which names the experts."""

import re
from collections.abc import Mapping
from string import ascii_uppercase

import numpy as np
import polars as pl

from ifsclust.decision.cells import SPACES
from ifsclust.decision.kinds import Column, as_text
from ifsclust.decision.lookup import fold
from ifsclust.decision.sheet import Sheet
from ifsclust.values import Floats

_NAME = "name|model|alternative|名称|姓名|名字|型号|方案"
_ID = "id|uuid|identifier|sku|编号"
_INDEX = r"#|no\.?|nr\.?|s/n|s\.? ?no\.?|index|idx|row|row (no\.?|number)|serial|序号"
_INDEX += "|unnamed: 0|index level 0"
# These may also head a category or a count, so their cells must tell the items apart.
_THING = (
    "item|product|option|candidate|supplier|vendor|object|sample|subject|patient|customer|"
    "project|car|title|code|供应商|产品"
)
EXPERT = r"(expert|rater|judge|evaluator|assessor|decision ?maker|dm|专家|评委)"
_NEARLY_UNIQUE = 0.7
_HEADED = "its header says so"


def heads_names(header: str) -> bool:
    """Whether a header is one that stands over the items' names."""
    return _says(f"{_NAME}|{_ID}|{_INDEX}|{_THING}", header)


def heads_experts(header: str) -> bool:
    return _says(f"{EXPERT}s?( ?(name|id|no))?", header)


def identifiers(sheet: Sheet, columns: Mapping[int, Column]) -> dict[int, str]:
    """The columns that label rows and measure nothing, each with the reason to think so."""
    reasons = {index: _identifies(sheet, index, columns) for index in columns}
    return {index: reason for index, reason in reasons.items() if reason}


def name_column(
    columns: Mapping[int, Column], labels: Mapping[int, str], experts: pl.Series | None = None
) -> tuple[int, str] | None:
    """The best column for the items' names, and why, given the `identifiers` among them."""
    choices = []
    for index, column in columns.items():
        header, text = column.cells.name, column.kind == "text"
        among_experts = experts is not None and heads_names(header) and not _has_fractions(column)
        if not (text or index in labels or among_experts):
            continue
        if experts is not None and not _shared(column.cells, experts):
            continue
        unique = _tells_apart(column.cells, experts)
        if experts is not None and not (unique or among_experts):
            continue
        named = among_experts or (
            index in labels and (_ends_in_name(header) or heads_names(header))
        )
        counts = index in labels and not text and (not named or _says(_INDEX, header))
        if counts:
            rank = 5
        elif named:
            rank = (
                (0 if text else 2)
                if unique
                else (3 if heads_names(header) and experts is None else 7)
            )
        elif unique and text and (index == 0 or index - 1 in labels):
            rank = 4
        elif unique:
            rank = 6
        else:
            continue
        reason = labels.get(index, _HEADED if named else "it tells the items apart")
        choices.append((rank, not _says(f"(.* )?({_NAME})", header), index, reason))
    return min(choices)[2:] if choices else None


def labels_of(cells: pl.Series) -> pl.Series:
    """Cells as text without the space around them, null where empty."""
    return as_text(cells).str.strip_chars(SPACES).replace("", None)


def _says(pattern: str, header: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z]{3})\.(?=[A-Za-z])", " ", header)
    return bool(re.fullmatch(pattern, fold(words)))


def _identifies(sheet: Sheet, index: int, columns: Mapping[int, Column]) -> str:
    column = columns[index]
    header, text = column.cells.name, column.kind == "text"
    if column.kind == "blank":
        return ""
    if _says("name|id", header):
        return _HEADED
    if column.kind == "if" and index < 2 and _names_like_ratings(column.cells, index):
        return "it holds names that only look like ratings"
    if column.kind in ("if", "yes/no", "date"):
        return ""
    if _ends_in_name(header) and (text or not _has_fractions(column)):
        return _HEADED
    if text:
        return _HEADED if heads_names(header) and _unique(column.cells) else ""
    if not (index == 0 or heads_names(header)) or (whole := _whole_numbers(column)) is None:
        return ""
    if _says(_INDEX, header) or (heads_names(header) and _unique(column.cells)):
        return _HEADED
    if index or len(columns) < 2:
        return ""
    if sheet.headed and 0 in sheet.unnamed:
        return "it is an index without a header"
    if (
        len(whole) >= (10 if sheet.headed else 5)
        and whole[0] in (0, 1)
        and (np.diff(whole) == 1).all()
    ):
        return "it counts the rows"
    if as_text(column.cells.head(100)).str.contains("^0[0-9]{2}").any() and _unique(column.cells):
        return "it holds codes with leading zeros"
    if sheet.headed or len(columns) < 3 or np.median(whole) < 10_000 or not _unique(column.cells):
        return ""
    others = (_whole_numbers(other) for at, other in columns.items() if at)
    alike = any(values is not None and np.median(values) >= 1_000 for values in others)
    return "" if alike else "it holds long, nearly unique integers"


def _ends_in_name(header: str) -> bool:
    return _says(f"(.* )?({_NAME}|{_ID})", header)


def _names_like_ratings(cells: pl.Series, index: int) -> bool:
    """Whether words stand under a header for names, or the first column runs A, B, C."""
    words = labels_of(cells.head(100)).drop_nulls()
    if _says(f"{_NAME}|{_THING}", cells.name):
        return not words.str.contains("[0-9]").any()
    return index == 0 and len(cells) > 2 and words.to_list() == list(ascii_uppercase[: len(cells)])


def _has_fractions(column: Column) -> bool:
    return column.plain is not None and bool((column.plain.fill_nan(0) % 1 > 0).any())


def _whole_numbers(column: Column) -> Floats | None:
    plain = column.plain
    if plain is None:
        plain = labels_of(column.cells).cast(pl.Float64, strict=False)
    values = plain.to_numpy()
    return values if np.isfinite(values).all() and (values == np.floor(values)).all() else None


def _unique(cells: pl.Series) -> bool:
    return cells.drop_nulls().n_unique() >= _NEARLY_UNIQUE * len(cells)


def _tells_apart(cells: pl.Series, experts: pl.Series | None) -> bool:
    """Nearly unique, or nearly so within each expert's rows."""
    if experts is None:
        return _unique(cells)
    rated = pl.DataFrame({"item": labels_of(cells).forward_fill(), "expert": experts})
    return rated.drop_nulls().n_unique() >= _NEARLY_UNIQUE * len(cells)


def _shared(cells: pl.Series, experts: pl.Series) -> bool:
    """Whether a label comes back, as that of an item does when several experts rate it."""
    return (
        labels_of(cells).drop_nulls().str.to_lowercase().n_unique() < len(cells)
        or experts.n_unique() == 1
    )
