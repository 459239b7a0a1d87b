"""Columns that hold the parts of one interval, triangular or interval-valued IF criterion."""

import re
from collections.abc import Collection, Iterator, Mapping

from ifsclust.text.labels import fold

_LOW, _HIGH = "low|lower|lo|l|min|left", "high|upper|up|hi|u|h|r|max|right"
_PEAK = "peak|mode|middle|mid|likely|m"
_GAP = r"[\s_.:/(\[-]+"
_ENDS = [rf"(?:{grade})[\s_.-]*(?:{end})" for grade in ("mu|μ", "nu|ν") for end in (_LOW, _HIGH)]
# For each kind, the words that end the headers of its parts.
_ALWAYS = {"interval-if": _ENDS, "triangular": [_LOW, "peak", _HIGH]}
# A day's low and high are two measurements, unless the user says that they are an interval.
_IF_ASKED = {"triangular": [_LOW, _PEAK, _HIGH], "interval": [_LOW, _HIGH]}

ColumnSet = tuple[str, tuple[int, ...], str]


def column_sets(names: Mapping[int, str], asked: Collection[str]) -> list[ColumnSet]:
    """The name, the columns and the kind of each complete set among these headers."""
    found: list[ColumnSet] = []
    # Most tables have none, and a wide one should not pay for each pattern on each header.
    ends = re.compile(rf"(?i)(?:{_LOW}|{_PEAK}|{_HIGH})[)\]]?$")
    free = {at: name for at, name in names.items() if ends.search(name[-10:]) and len(name) < 200}
    for kind, parts in (*_ALWAYS.items(), *(x for x in _IF_ASKED.items() if x[0] in asked)):
        for stem, columns in list(_complete(free, parts)):
            found.append((stem, columns, kind))
            for at in columns:
                del free[at]
    return found


def _complete(names: Mapping[int, str], parts: list[str]) -> Iterator[tuple[str, tuple[int, ...]]]:
    stems: dict[str, tuple[str, dict[int, int]]] = {}
    for part, words in enumerate(parts):
        for at, name in names.items():
            if match := re.fullmatch(rf"(?is)(?:(.*?){_GAP})?(?:{words})[)\]]?", name):
                stem = match[1] or ""
                stems.setdefault(fold(stem), (stem, {}))[1].setdefault(part, at)
    for stem, columns in stems.values():
        if len(columns) == len(parts):
            yield stem, tuple(columns.values())
