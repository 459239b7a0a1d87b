"""Names of items, columns and experts: folding, numbering and lookup."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from ifsclust.errors import InputError, counted, listed, suggestion
from ifsclust.values import Bools


def index_labels(data: Any) -> tuple[str, ...] | None:
    """The labels of a pandas Series or frame; None if it has none but 0, 1, 2 and so on."""
    if not hasattr(type(data), "iloc") or list(data.index) == list(range(len(data))):
        return None
    return tuple(map(str, data.index))


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with repeats numbered: price, price (2). A name that is there once is kept."""
    result = list(names)
    given = set(result)
    if len(given) == len(result):
        return result
    last_number: dict[str, int] = {}
    for at, name in enumerate(result):
        number = last_number.get(name, 0) + 1
        if number > 1:
            while (numbered := f"{name} ({number})") in given:
                number += 1
            result[at] = numbered
        last_number[name] = number
    return result


Col = str | int
Cols = Col | Iterable[Col]


def fold(text: str) -> str:
    """Text without what people vary freely: letter case, spacing, and joining marks."""
    joined = re.sub(r"(?a)\b-\b|_", " ", unicodedata.normalize("NFKC", text))
    return " ".join(joined.lower().split())


def find_column(
    wanted: Col, names: Sequence[str], what: str = "column", by_position: bool = True
) -> int:
    """The index of a name, whatever its letter case and spacing, or of a position from 1."""
    text = str(wanted).strip()
    if not isinstance(wanted, Integral):
        if text in names:
            return names.index(text)
        key = fold(text)
        matches = [index for index, name in enumerate(names) if fold(name) == key]
        if len(matches) > 1:
            both = " or ".join(repr(names[index]) for index in matches[:2])
            raise InputError(f"The {what} {text!r} could be {both}. Type it exactly.")
        if matches:
            return matches[0]
    if by_position and re.fullmatch(r"-?[0-9]{1,9}", text):
        if 1 <= int(text) <= len(names):
            return int(text) - 1
        have = counted(len(names), "position")
        raise InputError(f"There is no {what} {text}: there are {have}, counted from 1.")
    raise InputError(f"There is no {what} {text!r}. {suggestion(text, names)}")


def split_names(wanted: Cols, names: Iterable[str] = ()) -> list[Col]:
    """Each name in a name, a comma-separated list, or several. One of `names` is never split."""
    whole = {fold(name) for name in names if "," in name}
    parts: list[Col] = []
    for entry in (
        [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else wanted
    ):
        if isinstance(entry, str) and fold(entry) not in whole:
            parts += [part.strip() for part in entry.split(",") if part.strip()]
        else:
            parts.append(entry)
    return parts


def flag(option: str, value: str) -> str:
    """An option with its value, ready to paste into a shell."""
    return f"--{option} {value if value.isalnum() else shlex.quote(value)}"


def named_items(names: pl.Series, chosen: Bools, most: int = 6) -> str:
    """The items where (n,) `chosen` holds, as in "a, b, c and 4 more"."""
    rows = np.flatnonzero(chosen)
    return listed(names.gather(rows[:most]).to_list(), most, len(rows))
