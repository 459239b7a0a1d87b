"""Users' text made safe to show, and cut to fit."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from os.path import commonprefix

from ifsclust.algebra.display import text_width

# Control codes, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot move the cursor or change colors."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def shortened(name: str, most: int = 26) -> str:
    """A printable name of at most this width. Its middle is cut, as names differ at their ends."""
    text = printable(name if len(name) <= 2 * most else name[:most] + name[-most:])
    if len(name) <= 2 * most and text_width(text) <= most:
        return text
    keep = (most - 1) * len(text) // max(text_width(text), most)
    return f"{text[: keep - keep // 3]}…{text[len(text) - keep // 3 :]}"


def shortened_apart(names: Sequence[str], most: int = 26) -> list[str]:
    """As `shortened`, but names that would then look alike keep the part in which they differ."""
    alike: dict[str, list[str]] = {}
    for name in sorted(set(names)):
        alike.setdefault(shortened(name, most), []).append(name)
    short: dict[str, str] = {}
    for text, group in alike.items():
        shared = [0, *(len(commonprefix(pair)) for pair in pairwise(group)), 0]  # noqa: RUF071
        for at, name in enumerate(group):
            # Start at the word in which the name first differs from its neighbors in sorted order.
            parting = max(shared[at : at + 2])
            start = max(name.rfind(" ", 0, parting) + 1, parting - most // 8)
            head = text[: most // 4] + "…" if start else ""
            short[name] = head + shortened(name[start:], most - len(head))
    taken: Counter[str] = Counter()
    for name, text in short.items():
        taken[text] += 1
        if taken[text] > 1:
            short[name] = f"{text} ({taken[text]})"
    return [short[name] for name in names]
