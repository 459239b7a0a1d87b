"""What headers say: a criterion's direction, and which columns hold its mu and nu."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

from ifsclust.criteria.criterion import Direction
from ifsclust.labels import distinct, fold
from ifsclust.reading.keywords import DIRECTIONS, PARTS, SHORT_PARTS

_MARK = rf"(?is)(.*[^\s_])[\s_]*[(\[（]\s*({'|'.join(DIRECTIONS)})\s*[)\]）]"
_PART = "|".join(part.replace(" ", "[ _-]") for part in PARTS | SHORT_PARTS)
_GAP = r"[\s_.:/(\[-]"
# A Greek, Chinese or capitalized part needs no gap before it, but "menu" is not the nu of "me".
_BREAK = r"(?=[^\x00-\x7f])|(?-i:(?<=[a-z0-9])(?=[A-Z][a-z]))"
_SUFFIXED = rf"(?is)(?P<stem>.*?)(?:^|{_GAP}+|{_BREAK})(?P<part>{_PART})[)\]]?"
_PREFIXED = rf"(?is)(?P<part>{_PART})(?:{_GAP}+|(?=[0-9]))(?P<stem>.*?)[)\]]?"
_LONGEST = 200
_RESULTS = dict(
    zip(("group", "G", "score", "rank", "stability", "far", "outside"), "gGsrtfo", strict=True)
)


class Field(NamedTuple):
    """One column, or those that hold a criterion's mu, nu and perhaps pi, by index."""

    name: str
    columns: tuple[int, ...]
    direction: Direction | None = None


def fields(
    headers: Sequence[str],
    numeric: Sequence[bool],
    graded: Callable[[int], bool] = lambda index: False,
) -> list[Field]:
    """Group columns into fields, in file order. Only `numeric` columns can pair up.

    `graded` says whether the column at an index holds only numbers from 0 to 1.
    """
    marked = [_unmarked(header) for header in headers]
    free = {index: name for index, (name, _) in enumerate(marked) if numeric[index]}
    found = []
    for pattern in (_SUFFIXED, _PREFIXED):
        for stem, columns in _pairs(free, pattern, graded):
            name, direction = _unmarked(stem)
            directions = [direction, *(marked[index][1] for index in columns)]
            # A criterion named 2 could be taken for the second column.
            name = f"rating {name}".strip() if not name or name.isdecimal() else name
            found.append(Field(name, columns, next(filter(None, directions), None)))
            for index in columns:
                del free[index]
    paired = {index for field in found for index in field.columns}
    # "size (min)" beside "size (max)" gives two ends of a range, not two directions.
    uses = Counter(name for name, _ in marked)
    for index, (name, direction) in enumerate(marked):
        if index not in paired:
            clash = uses[name] > 1
            found.append(
                Field(headers[index], (index,)) if clash else Field(name, (index,), direction)
            )
    found.sort(key=lambda field: min(field.columns))
    names = distinct(field.name for field in found)
    return [field._replace(name=name) for field, name in zip(found, names, strict=True)]


def result_columns(headers: Sequence[str]) -> list[range]:
    """The runs of columns that are headed as those which an export adds."""
    letters = "".join(_RESULTS.get(re.sub(r"^(G)[0-9]+|_input", r"\1", h), ".") for h in headers)
    return [range(*run.span()) for run in re.finditer("gG+(sr)?t?(fo)?|rs", letters)]


def part_of(header: str) -> str | None:
    """Whether a header ends like that of a mu, a nu or a pi column."""
    match = re.fullmatch(_SUFFIXED, header) if len(header) < _LONGEST else None
    return PARTS.get(fold(match["part"])) if match else None


def _unmarked(header: str) -> tuple[str, Direction | None]:
    match = re.fullmatch(_MARK, header) if len(header) < _LONGEST else None
    return (match[1], cast(Direction, DIRECTIONS.get(fold(match[2])))) if match else (header, None)


def _pairs(
    names: dict[int, str], pattern: str, graded: Callable[[int], bool]
) -> list[tuple[str, tuple[int, ...]]]:
    stems: dict[str, tuple[str, dict[str, int]]] = {}
    bare = {fold(name): index for index, name in names.items()}
    for index, name in names.items():
        match = re.fullmatch(pattern, name) if len(name) < _LONGEST else None
        word = fold(match["part"]) if match else ""
        if match and (word in PARTS or (word in SHORT_PARTS and graded(index))):
            key = fold(match["stem"])
            parts = stems.setdefault(key, (match["stem"], {}))[1]
            parts.setdefault((PARTS | SHORT_PARTS)[word], index)
            if word == "non" and key in bare and not part_of(match["stem"]):
                parts.setdefault("mu", bare[key])
    return [
        (stem, tuple(parts[part] for part in ("mu", "nu", "pi") if part in parts))
        for stem, parts in stems.values()
        if "mu" in parts and "nu" in parts
    ]
