"""Parsing the option `kind`, by which the user says what cells in brackets are."""

import re
from typing import NamedTuple

from ifsclust.errors import InputError, suggestion

_RUNGS = {"pythagorean": 2.0, "fermatean": 3.0}
_NAMES = ("if", "interval", "triangular")


class Asked(NamedTuple):
    """The name of the kind that was asked for, or "" if none was, and its rung q."""

    name: str = ""
    q: float = 1.0


def asked_kind(text: object) -> Asked:
    if text is None:
        return Asked()
    word = str(text).lower().replace(" ", "")
    if word in _NAMES:
        return Asked(word)
    given = re.fullmatch(r"q=([0-9]{1,2}(?:\.[0-9]+)?)", word)
    q = float(given[1]) if given else _RUNGS.get(word, 0.0)
    if q < 1:
        hint = "q is from 1 to 99." if "=" in word else suggestion(word, [*_NAMES, *_RUNGS, "q=N"])
        raise InputError(f"Unknown kind {text!r}. {hint}")
    return Asked("q-rung", q) if q > 1 else Asked("if")
