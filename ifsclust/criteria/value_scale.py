"""The scale on which a criterion's numbers become values from 0 to 1 in a ranking."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import attrs
import numpy as np

from ifsclust.errors import InputError, choose, listed
from ifsclust.text.labels import Col

Ranges = str | Iterable[str] | Mapping[Col, Sequence[float] | float | str]

# Each rule has an option of the same name. The text says what that option takes, for messages.
RULES = {
    "marks": "COLS=LOW..HIGH with LOW from 0 up and below HIGH, as in quality=1..5",
    "range": "COL=LOW..HIGH with LOW below HIGH, as in price=0..500",
    "target": "COL=VALUE or COL=LOW..HIGH, as in pH=6.5..7.5",
    "amount": "COLS, and no ends",
}
# In a table of at least this many items, a column with only two values is taken for a code or a
# flag rather than an amount.
MANY_ITEMS = 10


@attrs.frozen
class ValueScale:
    """How a criterion's numbers earn points. It prints as the text that `parse` reads.

    Attributes:
        rule: "marks" out of a top, a "range" in which a number has its place, a "target" that is
            best, or an "amount", which is measured against the other items.
        low, high: The lowest and highest mark, the range's ends, or those of the best values.
        proposed: Whether the scale is only the reader's proposal, which nobody has stated.
    """

    rule: str = "amount"
    low: float = attrs.field(default=0.0, converter=float)
    high: float = attrs.field(default=0.0, converter=float)
    proposed: bool = attrs.field(default=False, eq=False, kw_only=True)

    def __attrs_post_init__(self) -> None:
        form = choose("scale", self.rule, RULES)
        ordered = {
            "marks": 0 <= self.low < self.high,
            "range": self.low < self.high,
            "target": self.low <= self.high,
            "amount": self.low == self.high == 0,
        }
        if not (ordered[self.rule] and math.isfinite(self.high - self.low)):
            raise InputError(f"--{self.rule} takes {form}.")

    @classmethod
    def parse(cls, text: str) -> Self:
        """From text such as "marks 1..5", "range 0..500", "target 7" or "amount"."""
        rule, _, ends = text.strip().partition(" ")
        form = choose("scale", rule, RULES)
        try:
            numbers = [float(end) for end in ends.split("..")] if ends else []
            if len(numbers) == 1 and rule in ("marks", "target"):
                numbers.insert(0, 0 if rule == "marks" else numbers[0])
            if len(numbers) == (0 if rule == "amount" else 2):
                return cls(rule, *numbers)
        except ValueError:
            pass
        raise InputError(f"--{rule} takes {form}; got {ends!r}.")

    @property
    def ends(self) -> str:
        """The ends as they are typed, such as "1..5". An amount has none."""
        ends = dict.fromkeys(repr(end).removesuffix(".0") for end in (self.low, self.high))
        return "" if self.rule == "amount" else "..".join(ends)

    def __str__(self) -> str:
        return f"{self.rule} {self.ends}".strip()

    def in_words(self, cost: bool = False) -> str:
        """How a number earns its share of the criterion's points."""
        ends, top = self.ends.replace("..", " to "), f"{self.high:g}"
        if self.rule == "target":
            return f"full points at {ends}, and fewer in step with the distance from that"
        if self.rule == "range":
            return f"its place in the range {ends}, counted from the {'top' if cost else 'bottom'}"
        if self.rule == "marks":
            return f"a mark from {ends}, reversed, out of {top}" if cost else f"a mark out of {top}"
        return "the least amount over this one" if cost else "this amount over the greatest"


def described(scales: Mapping[str, ValueScale]) -> str:
    """Marks and amounts in words, as in "fit, feel as marks out of 5; size as amounts"."""
    said = {
        scale: f"marks out of {scale.high:g}" if scale.rule == "marks" else "amounts"
        for scale in scales.values()
    }
    return "; ".join(f"{listed(names, 20)} as {said[s]}" for s, names in _by_scale(scales).items())


def as_keywords(scales: Mapping[str, ValueScale]) -> dict[str, tuple[str, ...]]:
    """The keywords of `read_table` that state these criteria's scales."""
    keywords: dict[str, tuple[str, ...]] = {}
    for scale, names in _by_scale(scales).items():
        # A name that holds a comma gets an entry of its own, since commas separate the names.
        lists = names if re.search("[,，]", "".join(names)) else [",".join(names)]
        entries = (f"{each}={scale.ends}" if scale.ends else each for each in lists)
        keywords[scale.rule] = (*keywords.get(scale.rule, ()), *entries)
    return keywords


def _by_scale(scales: Mapping[str, ValueScale]) -> dict[ValueScale, list[str]]:
    names: dict[ValueScale, list[str]] = {}
    for name, scale in scales.items():
        names.setdefault(scale, []).append(name)
    return names


def parse_scales(rule: str, given: Any) -> list[tuple[Col, ValueScale]]:
    """The columns that one option names, each with its scale.

    `given` is text such as "price=0..500", several such, or a mapping from columns to ends.
    """
    if isinstance(given, Mapping):
        entries = [(name, "..".join(map(str, np.ravel(ends)))) for name, ends in given.items()]
    else:
        texts = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        if rule == "amount":
            return [(names, ValueScale()) for names in texts]
        # A name may hold commas, so a comma separates two entries only if it follows a number.
        lines = (re.sub(r"(=[-+.\de ]+),(?=[^=]+=)", "\\1\n", str(text)) for text in texts)
        entries = [part.rpartition("=")[::2] for line in lines for part in line.split("\n")]
    for name, ends in entries:
        if name == "":
            raise InputError(f"--{rule} takes {RULES[rule]}; got {ends!r}.")
    return [(name, ValueScale.parse(f"{rule} {ends}")) for name, ends in entries]
