"""The names of items and columns."""

from collections.abc import Iterable
from typing import Any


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
