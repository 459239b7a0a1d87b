"""Finding what the user named: a column, a criterion, an expert or a sheet."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Integral

from ifsclust.decision.criterion import Role
from ifsclust.errors import InputError, counted, suggestion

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


def find_role(wanted: Col, roles: Sequence[Role], headers: Sequence[str]) -> int:
    """The index of the role with this name, or else of the one that holds this column."""
    try:
        return find_column(wanted, [role.name for role in roles], by_position=False)
    except InputError:
        position = find_column(wanted, headers) + 1
    return next(index for index, role in enumerate(roles) if position in role.positions)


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
