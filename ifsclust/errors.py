"""The one error that bad input raises, and the phrases that its messages share."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from ifsclust.text.spelling import as_typed, spelled

T = TypeVar("T")


class InputError(ValueError):
    """Input that cannot be used. The message names the cell or argument, and the fix.

    Where the input could be used once a question is answered, `doubts` holds each `Doubt`.
    """

    doubts: tuple[Any, ...] = ()

    def __str__(self) -> str:
        # Flags become keywords in Python. The text of a doubt has been through that already.
        return super().__str__() if self.doubts else spelled(super().__str__())


def require(value: object, kind: type, taker: str, advice: str) -> None:
    """Refuse an argument of another type, and say what to pass."""
    if not isinstance(value, kind):
        raise InputError(f"{taker} takes a {kind.__name__}, not {type(value).__name__}. {advice}")


def listed(words: Sequence[str], most: int = 6, total: int | None = None) -> str:
    """Join words as "a, b, c and 4 more". `total` counts words that the caller left off too."""
    count = len(words) if total is None else total
    shown = list(map(as_typed, words[:most]))
    if count > len(shown):
        return f"{', '.join(shown)} and {count - len(shown):,} more"
    return ", ".join(shown)


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return "1 item" or "2,000 items"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to a misspelt one, or else lists them."""
    by_folded = {word.casefold(): word for word in known}
    wanted = name.strip().casefold()
    # Prefer a likely typo, then a longer name that contains the word, then any similar name.
    close = (
        get_close_matches(wanted, by_folded, n=1, cutoff=0.8)
        or [word for word in by_folded if wanted in re.split(r"[\s_]+", word)]
        or get_close_matches(wanted, by_folded, n=1)
    )
    if close:
        return f"Did you mean {by_folded[close[0]]!r}?"
    return f"Choose from: {listed(list(by_folded.values()), most=15)}."


def choose(what: str, name: object, choices: Mapping[str, T]) -> T:
    """Look a name up in a table of choices, or say which names exist."""
    if isinstance(name, str) and name in choices:
        return choices[name]
    raise InputError(f"Unknown {what} {name!r}. {suggestion(str(name), choices)}")
