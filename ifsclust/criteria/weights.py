"""Weights as people type them: numbers, percentages, importance words and IF numbers."""

import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ifsclust.algebra import IFN, IVIFN, TFN, Interval, QRung, Weights
from ifsclust.algebra.sets import NamedSet
from ifsclust.errors import InputError, counted, listed, suggestion
from ifsclust.labels import find_column, fold, index_labels
from ifsclust.values import Bools, Floats

IMPORTANCE = {
    "very important": (0.9, 0.1),
    "important": (0.75, 0.2),
    "medium": (0.5, 0.45),
    "unimportant": (0.35, 0.6),
    "very unimportant": (0.1, 0.9),
}
_SYNONYMS = (
    ("vi", "非常重要", "很重要"),
    ("i", "重要"),
    ("m", "一般", "中等"),
    ("u", "不重要"),
    ("vu", "非常不重要", "很不重要"),
)
_PAIR = r"[(<\[]\s*([\d.]+)[\s,;]+([\d.]+)\s*[)>\]]"
_TRIANGLE = r"[(<\[]\s*([\d.]+)[\s,;]+([\d.]+)[\s,;]+([\d.]+)\s*[)>\]]"
# Shares are typed rounded, as 33%, 33% and 33%.
_ROUNDING = 0.0101


class TypedWeights(NamedTuple):
    """What a list of weights says.

    Attributes:
        values: (s,) summing to 1.
        importances: (s, 2) as IF numbers, if any was given as one or as a word; else None.
        sharing: (s,) those that were not named, and share what is left of 100%.
        fractions: (s,) those given a number under 1, beside others that were left to count 1.
    """

    values: Floats
    importances: Floats | None
    sharing: Bools
    fractions: Bools


def parse_weights(
    given: object, names: Sequence[str], what: str, optional: Bools | None = None
) -> TypedWeights:
    """Weights for `names`, in their order. `what` is what the messages call one of the names.

    `given` is text such as "price=3,quality=very important" or "3,1", a mapping from names, or a
    sequence in the order of `names`. With `optional`, it may name only some. The others where that
    is true then count 1, or "medium" beside words, or share what is left of 100%; the rest, 0.
    """
    entries = _by_place(given, names, what)
    absent = np.array([j not in entries for j in range(len(names))])
    if optional is None and absent.any():
        lacking = listed([repr(names[j]) for j in np.flatnonzero(absent).tolist()])
        raise InputError(f"No weight is given for {lacking}. Give every {what} one; 0 is allowed.")
    read: dict[int, float | IFN] = {}
    for j, value in entries.items():
        try:
            read[j] = read_importance(value)
        except InputError as error:
            raise InputError(f"The weight of {names[j]!r}: {error}") from None
    others = absent if optional is None else absent & optional
    percent = [j for j, value in entries.items() if str(value).strip().endswith(("%", "％"))]
    graded = any(isinstance(value, IFN) for value in read.values())
    usual: float | IFN = IFN(*IMPORTANCE["medium"]) if graded else 1.0
    if percent:
        usual = _remainder(read, names, others) / max(others.sum(), 1)
    full = [read.get(j, usual if others[j] else 0.0) for j in range(len(names))]
    pairs = [(v.mu, v.nu) if isinstance(v, IFN) else (v, 1 - v) for v in full]
    values = Weights(list(map(crisp, full))).values
    fractions = (
        np.array([0 < crisp(v) < 1 for v in full]) & others.any() & (not (percent or graded))
    )
    return TypedWeights(
        values, np.array(pairs) if graded else None, others & bool(percent), fractions
    )


def read_importance(value: Any) -> float | IFN:
    """A number from 0 up, a percentage, an importance word or an IF number."""
    if isinstance(value, str):
        value = _from_text(value)
    if isinstance(value, Interval | TFN):
        value = value.score
    if isinstance(value, IVIFN | QRung):
        value = np.mean(value._pairs, axis=0).tolist()
    if isinstance(value, tuple | list) and len(value) == 2:
        value = IFN(*value)
    if isinstance(value, IFN):
        if value.mu + value.nu == 0:
            raise InputError("<0, 0> says nothing about importance. Give a number or a word.")
        return value
    if isinstance(value, Real) and math.isfinite(value) and float(value) >= 0:
        return float(value)
    raise InputError(f"{value!r} is no weight. Give a number from 0 up, or an importance word.")


def crisp(importance: float | IFN) -> float:
    """An IF weight counts as mu + pi mu / (mu + nu) (Boran et al. 2009), or mu / (mu + nu)."""
    if isinstance(importance, IFN):
        return float(importance.mu / (importance.mu + importance.nu))
    return importance


def is_whole(total: float) -> bool:
    """Whether weights with this sum are shares, of 1 or of 100."""
    return any(abs(total / whole - 1) < _ROUNDING for whole in (1, 100))


def _remainder(read: dict[int, float | IFN], names: Sequence[str], others: Bools) -> float:
    """What the percentages leave of 100%."""
    total = sum(map(crisp, read.values()))
    if total > 1 + _ROUNDING and (others.any() or max(map(crisp, read.values())) > 1):
        unnamed = listed([repr(names[j]) for j in np.flatnonzero(others).tolist()])
        raise InputError(
            f"The weights add up to {total:,.0%}"
            + (f", which leaves nothing for {unnamed}" if unnamed else "")
            + ". Give them all as percentages of one whole, or all as plain numbers."
        )
    return max(round(1 - total, 12), 0.0)


def _from_text(text: str) -> float | tuple[float, float]:
    word = fold(text)
    for (name, grade), synonyms in zip(IMPORTANCE.items(), _SYNONYMS, strict=True):
        if word == name or word in synonyms:
            return grade
    pair, triangle = re.fullmatch(_PAIR, word), re.fullmatch(_TRIANGLE, word)
    try:
        if not (found := pair or triangle):
            return float(text.strip()[:-1]) / 100 if word.endswith("%") else float(text)
        parts = list(map(float, found.groups()))
    except ValueError:
        hint = suggestion(word, IMPORTANCE)
        raise InputError(f"{text.strip()!r} is no number or importance word. {hint}") from None
    if triangle and abs(sum(parts) - 1) > _ROUNDING:  # Else they are mu, nu and pi.
        return TFN(*parts).score
    if pair and word.startswith("[") and parts[0] < parts[1]:
        raise InputError(
            f"{text.strip()} may be an interval or an IF pair. Give the interval's middle, or the "
            "pair in round brackets."
        )
    return parts[0], parts[1]


def _by_place(given: object, names: Sequence[str], what: str) -> dict[int, object]:
    entries = _entries(given)
    if all(name is None for name, _ in entries):
        if len(entries) != len(names):
            raise InputError(
                f"Got {counted(len(entries), 'weight')}, but need one for each {what}: "
                f"{listed(names, 15)}. Give them in that order, or as NAME=WEIGHT."
            )
        return {index: value for index, (_, value) in enumerate(entries)}
    values = {}
    for name, value in entries:
        if name is None:
            raise InputError(f"The weight {value!r} names no {what}. Write NAME=WEIGHT.")
        index = find_column(name, names, what, by_position=False)
        if index in values:
            raise InputError(f"The {what} {names[index]!r} is given two weights. Keep one.")
        values[index] = value
    return values


def _entries(given: Any) -> list[tuple[str | None, object]]:
    if isinstance(given, Weights) and given.names is not None:
        return list(zip(given.names, given, strict=True))
    if isinstance(given, NamedSet):
        names = index_labels(given) or [None] * len(given)
        return [(name, given[each]) for name, each in zip(names, given, strict=True)]
    if hasattr(given, "items"):
        return [(str(name), value) for name, value in given.items()]
    if not isinstance(given, Iterable):
        raise InputError(f"Give weights as a list, a mapping or 'a=3,b=1', not {given!r}.")
    if not isinstance(given, str):
        return [(None, value) for value in given]
    if "=" not in given:
        return [(None, part) for part in re.findall(r"(?:[(<\[][^)>\]]*[)>\]]|[^,])+", given)]
    # A name runs up to its "=", so it may hold commas. Text after the last weight has no name.
    found = re.findall(r"([^=]*)=(\s*[(<\[][^)>\]]*[)>\]]\s*|[^,]*),?|(.+)", given.rstrip(", "))
    return [(None, rest) if rest else (name, value) for name, value, rest in found]


class WeightsRow(NamedTuple):
    """A row of weights in the table: whose it is, if any expert's, and each criterion's text."""

    expert: str
    cells: tuple[tuple[str, str], ...]
