"""The names along an axis: checking them, lining two lists up, and pointing at a position."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ifsclust.errors import InputError, counted, listed, suggestion
from ifsclust.values import Ints

Element = str | float
Names = tuple[str, ...] | None
Axis = tuple[Any, ...] | None


def as_tuple(names: Iterable[Any], count: int, what: str) -> tuple[Any, ...]:
    """One name for each of `count` positions."""
    if isinstance(names, str | bytes | set | frozenset) or not isinstance(names, Iterable):
        raise InputError(f"{what} must be a list of names, but got {names!r:.60}.")
    found = tuple(names.tolist() if isinstance(names, np.ndarray) else names)
    if len(found) != count:
        raise InputError(f"{what} has {counted(len(found), 'name')}, but needs {count:,}.")
    return found


def as_names(names: Iterable[object] | None, count: int, what: str) -> Names:
    """Optional names, as text. They may repeat, as the items of a table may."""
    return None if names is None else tuple(map(str, as_tuple(names, count, what)))


def repeated(names: Iterable[Any]) -> list[Any]:
    """The names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


def order_of(wanted: Axis, given: Axis, what: str) -> Ints | slice:
    """The index that puts `given` in the order of `wanted`. An unnamed axis goes by position."""
    if wanted is None or given is None or wanted == given:
        return slice(None)
    positions = {name: index for index, name in enumerate(given)}
    known = set(wanted)
    if known != positions.keys():
        sides = {
            "first": [repr(name) for name in wanted if name not in positions],
            "second": [repr(name) for name in given if name not in known],
        }
        odd = [f"only the {side} has {listed(names)}" for side, names in sides.items() if names]
        raise InputError(f"{what} differ: {'; '.join(odd)}. Give both the same names.")
    if twice := repeated(wanted) or repeated(given):
        raise InputError(
            f"{what} cannot be matched by name, since {twice[0]!r} repeats. "
            "Put them in one order, or make the names unique."
        )
    return np.array([positions[name] for name in wanted])


def position(key: object, names: Names, count: int, what: str) -> int:
    """The index of a row or column that is given by name, or by position from 0."""
    if isinstance(key, int | np.integer):
        if -count <= key < count:
            return int(key)
        raise InputError(f"There is no {what} {key}: the positions run from 0 to {count - 1}.")
    if names is None or not isinstance(key, str):
        raise InputError(f"There is no {what} {key!r}. Give a position from 0.")
    if names.count(key) > 1:
        raise InputError(f"Several {what}s are called {key!r}. Give a position from 0.")
    if key not in names:
        raise InputError(f"There is no {what} {key!r}. {suggestion(key, names)}")
    return names.index(key)


def place(axes: tuple[Axis, ...], index: tuple[int, ...]) -> str:
    """Where a cell is, for a message: by name where there is one, else by position from 0."""
    labels = [at if names is None else names[at] for names, at in zip(axes, index, strict=True)]
    if len(labels) == 2:
        return f" at row {labels[0]!r}, column {labels[1]!r}"
    return f" of {labels[0]!r}" if labels else ""
