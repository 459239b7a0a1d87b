"""Which column names the items, and which names the experts."""

import re
from collections.abc import Mapping
from enum import IntEnum, auto
from string import ascii_uppercase

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import SPACES, as_text
from ifsclust.labels import fold
from ifsclust.reading.column_pairs import part_of
from ifsclust.reading.column_types import Column
from ifsclust.reading.sheet import Sheet
from ifsclust.values import Floats

_NAME = "name|model|alternative|名称|姓名|名字|型号|方案"
_ID = "id|uuid|identifier|sku|编号"
_SAVED_INDEX = "unnamed: 0|index level 0"
# Further along a row these may head a score, or the count of those who said no.
_INDEX = r"#|no\.?|nr\.?|s/n|s\.? ?no\.?|index|idx|row|row (no\.?|number)|serial|序号"
_CODE = r"(?!.* of )(.* )?code|.*(代码|编码|学号|工号)"
# These head a code only if the numbers are long: "phone" may also head a score or a count.
_LONG_CODE = (
    r"(.* )?(zip|zipcode|postcode|barcode|ean|upc|gtin|isbn|ssn|(tele)?phone( no\.?| number)?)"
    "|(?!.* to )(.* )?(date|timestamp)|邮编|电话"
)
_NUMBERED = r"(no\.?|nr\.?|#|number|num|key|ref\.?|id)"
_REMARKS = (
    "(.* )?(comments?|notes?|remarks?|memo|bemerkung(en)?|anmerkung(en)?|kommentare?|commentaires?"
    r"|remarques?|comentarios?|observaciones|备注|備註|评语)( ?\(.*\)| ?[0-9]+| if any)?[:?]?"
)
# These may also head a category or a count, so their cells must tell the items apart.
_THING = (
    "item|product|option|candidate|supplier|vendor|object|sample|subject|patient|customer|"
    "project|car|title|code|供应商|产品"
)
_HAS_NUMBER = f"{_THING}|part|order|invoice|account|serial|employee|student|user|member|store|case"
# Over 1, 2, 3 these head the items' numbers, though "alt" may also be an altitude.
_COUNTED = f"({_NAME}|{_HAS_NUMBER}|alt|respondent|participant|person|site|obs|observation)s?|i"
EXPERT = r"(expert|rater|judge|reviewer|evaluator|assessor|decision ?maker|dm|专家|评委)"
_NEARLY_UNIQUE = 0.7
_HEADED = "its header says so"
_FRAME_INDEX, _INDEX_LEVEL = "it is the index", "it is a level of the index"


class Priority(IntEnum):
    """The claims that a column may have to name the items, strongest first."""

    HEADED_TEXT = auto()
    HEADED_NUMBER = auto()
    HEADED_REPEATS = auto()
    LEADING_TEXT = auto()
    COUNTER = auto()
    LATER_TEXT = auto()
    LAST_RESORT = auto()


def is_name_header(header: str) -> bool:
    """Whether a header is one that stands over the items' names."""
    return _says(f"{_NAME}|{_ID}|{_INDEX}|{_SAVED_INDEX}|{_THING}", header)


def holds_remarks(column: Column) -> bool:
    """Whether a column is headed as remarks. Filled with numbers, it is a count or a grade."""
    cells = column.cells
    if not _says(_REMARKS, cells.name):
        return False
    return column.kind != "number" or 2 * labels_of(cells).count() < len(cells)


def is_expert_header(header: str) -> bool:
    return _says(f"{EXPERT}s?( ?(name|id|no))?", header)


def is_expert_weight_header(header: str) -> bool:
    return _says(f"{EXPERT}('?s)? ?(weights?|importance|权重)", header)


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
        if labels.get(index) == _FRAME_INDEX and (
            experts is None or _shared(column.cells, experts)
        ):
            return index, _FRAME_INDEX
        header, text = column.cells.name, column.kind == "text"
        headed = is_name_header(header) and experts is not None and not _has_fractions(column)
        if not (text or index in labels or headed) or _says(_REMARKS, header):
            continue
        apart = _distinct_share(column.cells, experts)
        unique = apart >= _NEARLY_UNIQUE
        if experts is not None and not (_shared(column.cells, experts) and (unique or headed)):
            continue
        named = headed or (index in labels and (_ends_in_name(header) or is_name_header(header)))
        if index in labels and not text and (not named or _says(_INDEX, header)):
            if not (unique or (index == 0 and labels[index] != _INDEX_LEVEL)):
                continue
            standing = Priority.COUNTER if index == 0 else Priority.LAST_RESORT
        elif named and unique:
            standing = Priority.HEADED_TEXT if text else Priority.HEADED_NUMBER
        elif named:
            sure = is_name_header(header) and experts is None
            standing = Priority.HEADED_REPEATS if sure else Priority.LAST_RESORT
        elif unique:
            leads = index == 0 or index - 1 in labels
            standing = Priority.LEADING_TEXT if leads else Priority.LATER_TEXT
        else:
            continue
        reason = labels.get(index, _HEADED if named else "it tells the items apart")
        # An expert rates an item once, so a column with no repeat at all is the better guess.
        repeats = experts is not None and apart < 1
        choices.append(
            (repeats and not named, standing, not _says(f"(.* )?({_NAME})", header), index, reason)
        )
    return min(choices)[3:] if choices else None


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
    if header in sheet.index and (len(sheet.index) == 1 or not text):
        return _FRAME_INDEX if len(sheet.index) == 1 else _INDEX_LEVEL
    if _says("name|id", header):
        return _HEADED
    if column.kind == "if" and index < 2 and _names_like_ratings(column.cells, index):
        return "it holds names that only look like ratings"
    if column.kind in ("if", "yes/no", "date"):
        return ""
    if _ends_in_name(header) and (text or not _has_fractions(column)):
        return _HEADED
    if is_name_header(header) and (text or _holds_names(column)) and _unique(column.cells):
        return _HEADED
    return "" if text else _numbers_identify(sheet, index, columns)


def _holds_names(column: Column) -> bool:
    """Whether words stand among the numbers, as in 911, 718 and Macan."""
    return column.plain is None and bool(column.cells.str.contains(r"^\pL[\pL\d]{2}").any())


def _numbers_identify(sheet: Sheet, index: int, columns: Mapping[int, Column]) -> str:
    column = columns[index]
    header = column.cells.name
    if _heads_code(column, index) and not _has_fractions(column):
        return _HEADED
    padded = as_text(column.cells.head(100)).str.contains("^0[0-9]{2,}$").any()
    if not (index == 0 or padded or is_name_header(header)):
        return ""
    if (whole := _whole_numbers(column)) is None:
        return ""
    if is_name_header(header):
        counts = 2 * (np.diff(whole) == 1).sum() >= len(whole) - 1
        unique = _unique(column.cells)
        if (counts or (index == 0 and unique)) if _says(_INDEX, header) else (index == 0 or unique):
            return _HEADED
    if padded and len(columns) > 1:
        return "it holds codes with leading zeros"
    if index or len(columns) < 2:
        return ""
    # An export heads it "column 1", and the next "column 2" only if there was no header at all.
    exported = header == "column 1" and "column 2" not in sheet.cells and _unique(column.cells)
    if sheet.headed and (0 in sheet.unnamed or exported):
        return "it is an index without a header"
    rated = any(c.kind == "if" or part_of(c.cells.name) == "mu" for c in columns.values())
    fewest = 2 if _says(_COUNTED, header) else 3 if rated else 10 if sheet.headed else 5
    long = len(whole) >= fewest and whole[0] in (0, 1)
    years = _says("year|年份", header) and all(c.kind != "text" for c in columns.values())
    if (long or years or _says("rank|ranking|排名", header)) and (np.diff(whole) == 1).all():
        return "it counts the rows"
    if (
        sheet.headed
        or len(columns) < 3
        or (whole < 10_000).mean() > 0.5
        or not _unique(column.cells)
    ):
        return ""
    others = (_whole_numbers(other) for at, other in columns.items() if at)
    alike = any(values is not None and (values >= 1_000).mean() >= 0.5 for values in others)
    return "" if alike else "it holds long, nearly unique integers"


def _heads_code(column: Column, index: int) -> bool:
    header = column.cells.name
    if _says(f"{_CODE}|{_SAVED_INDEX}|({_HAS_NUMBER})id", header):
        return True
    if index == 0 and _says(f"({_HAS_NUMBER}) ?{_NUMBERED}", header):
        return True
    if not _says(f"{_LONG_CODE}|.* {_NUMBERED}", header):
        return False
    digits = labels_of(column.cells).str.extract("^[+]?([0-9]+)$").str.len_bytes().drop_nulls()
    # "Employee number" may be a count, but counts differ in length.
    alike = _says(_LONG_CODE, header) or digits.n_unique() == 1
    return alike and len(digits) > 0 and bool((digits >= 4).all())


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
    return values if ((np.abs(values) < 1e30) & (values == np.floor(values))).all() else None


def _unique(cells: pl.Series) -> bool:
    return _distinct_share(cells, None) >= _NEARLY_UNIQUE


def _distinct_share(cells: pl.Series, experts: pl.Series | None) -> float:
    """The share of rows with a label of their own, within each expert's rows if there are any."""
    if experts is None:
        return cells.drop_nulls().n_unique() / len(cells)
    rated = pl.DataFrame({"item": labels_of(cells).forward_fill(), "expert": experts})
    return rated.drop_nulls().n_unique() / len(cells)


def _shared(cells: pl.Series, experts: pl.Series) -> bool:
    """Whether a label comes back, as that of an item does when several experts rate it."""
    return (
        labels_of(cells).drop_nulls().str.to_lowercase().n_unique() < len(cells)
        or experts.n_unique() == 1
    )
