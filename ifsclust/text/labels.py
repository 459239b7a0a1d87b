"""Names of items, columns and experts: folding, numbering and lookup."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
import polars as pl

from ifsclust.errors import InputError, counted, listed, suggestion
from ifsclust.text.spelling import to_paste
from ifsclust.values import Bools, Ints

Col = str | int
Cols = Col | Iterable[Col]
Text = TypeVar("Text", pl.Series, pl.Expr)

SPACES = " \t\n\r\xa0\u2009\u202f\u3000\u200b\ufeff"

# Full-width forms and the typographic minus, apostrophe and spaces become plain ones. Unicode's
# NFKC mapping is not used for this, since it would also turn 10² into 102.
_PLAIN_FORMS = {
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},
    **dict.fromkeys(SPACES, " "),
    "−": "-",
    "’": "'",
}
# Subscripts, and the Greek letters of equation editors and keyboards, fold as plain ones.
_FOLDED_FORMS = _PLAIN_FORMS | {c: unicodedata.normalize("NFKC", c) for c in "₀₁₂₃₄₅₆₇₈₉µ𝜇𝜈𝜋𝜐𝛾"}
_FOLDING = str.maketrans(_FOLDED_FORMS)
# Python handles this many cells in the time that polars takes to start on a text operation.
FEW_CELLS = 200
# `re` and polars each have their own way to write the edge of an ASCII word.
_JOINERS = r"{edge}-{edge}|[\s_]+"


def index_labels(data: Any) -> tuple[str, ...] | None:
    """The labels of a pandas Series or frame, or of a fuzzy set; None if they are 0, 1, 2, ..."""
    labels = data.index if hasattr(type(data), "iloc") else getattr(data, "universe", ())
    return None if list(labels) == list(range(len(labels))) else tuple(map(str, labels))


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


def tidy(text: Text) -> Text:
    """Cells with plain digits, signs and spaces, and no space around them."""
    plain = text.str.replace_many(list(_PLAIN_FORMS), list(_PLAIN_FORMS.values()))
    return plain.str.strip_chars()


@lru_cache(maxsize=2**14)
def fold(text: str) -> str:
    """Text in a form for comparing, in which "Unit_Price" and "unit-price" are "unit price"."""
    lower = unicodedata.normalize("NFC", text.translate(_FOLDING)).lower()
    return re.sub(_JOINERS.format(edge=r"(?a:\b)"), " ", lower.strip())


def folded(text: Text) -> Text:
    """`fold` for a column of cells."""
    if isinstance(text, pl.Series) and len(text) <= FEW_CELLS:
        return pl.Series(text.name, [cell and fold(cell) for cell in text.to_list()], pl.String)
    plain = text.str.replace_many(list(_FOLDED_FORMS), list(_FOLDED_FORMS.values()))
    lower = plain.str.normalize("NFC").str.to_lowercase().str.strip_chars()
    return lower.str.replace_all(_JOINERS.format(edge=r"(?-u:\b)"), " ")


def find_column(
    wanted: Col,
    names: Sequence[str],
    what: str = "column",
    by_position: bool = True,
    by_word: bool = False,
) -> int:
    """The index of a name, whatever its letter case and spacing, or of a position from 1.

    With `by_word`, "price" also finds "Annual price", if no other name holds that word.
    """
    text = str(wanted).strip()
    if not isinstance(wanted, Integral):
        if text in names:
            return names.index(text)
        # After NFKC, a typed m2 matches the header m².
        key, *keys = (fold(unicodedata.normalize("NFKC", name)) for name in (text, *names))
        matches = [index for index, other in enumerate(keys) if other == key]
        # The user may leave off a unit, as in "price (USD)", and the words that a roll-up puts
        # before a header. The "(2)" that numbers a repeated header may not be left off.
        extras = r"^(?:distinct|days since) | ?[(\[](?![0-9]+\))[^()]*[)\]]$"
        bare = (re.sub(extras, "", other) for other in keys)
        matches = matches or [index for index, other in enumerate(bare) if key and other == key]
        if by_word and not matches and re.search(r"[^\W\d]", key):
            word = rf"(?<!\w){re.escape(key)}(?!\w)"
            matches = [index for index, other in enumerate(keys) if re.search(word, other)]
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
    """Split one comma-separated list of names, or several, into single names.

    An entry that is one of the known `names` stays whole, even if it holds a comma. A range such as
    3..240 stands for each position from the first to the last.
    """
    whole = {fold(name) for name in names if re.search(r"[,，]|\.\.", name)}
    parts: list[Col] = []
    for entry in (
        [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else wanted
    ):
        if not isinstance(entry, str) or fold(entry) in whole:
            parts.append(entry)
            continue
        for part in filter(None, map(str.strip, re.split("[,，]", entry))):
            ends = re.fullmatch(r"([0-9]{1,5}) ?\.\. ?([0-9]{1,5})", part)
            if ends and fold(part) not in whole and int(ends[1]) <= int(ends[2]):
                parts += range(int(ends[1]), int(ends[2]) + 1)
            else:
                parts.append(part)
    return parts


def rows_named(names: pl.Series, name: str) -> Ints:
    """The rows of the items with this name, whatever its letter case and spacing."""
    if not len(rows := (names == name).arg_true()):
        rows = (folded(names) == fold(name)).arg_true()
    if not len(rows) and fold(name).startswith("item "):  # The page calls row 7 "Item 7".
        rows = (names == name.split()[-1]).arg_true()
    return rows.to_numpy().astype(np.intp)


def flag(option: str, value: str) -> str:
    """An option with its value, ready to paste into a shell or into a call."""
    return to_paste(**{option: value})


def named_items(names: pl.Series, chosen: Bools, most: int = 6) -> str:
    """The items where (n,) `chosen` holds, as in "a, b, c and 4 more"."""
    rows = np.flatnonzero(chosen)
    return listed(names.gather(rows[:most]).to_list(), most, len(rows))
