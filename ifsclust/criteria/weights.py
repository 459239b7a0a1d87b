"""Weights as people type them: numbers, percentages, importance words and IF numbers."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ifsclust.algebra import IFN, IVIFN, TFN, Interval, QRung, Weights
from ifsclust.algebra.sets import NamedSet
from ifsclust.errors import InputError, counted, listed, suggestion
from ifsclust.judgments.committee import Judgments
from ifsclust.text.labels import find_column, fold, index_labels
from ifsclust.text.spelling import as_typed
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
# Shares may miss their total by this much, since people round them, as in 33%, 33% and 33%.
_ROUNDING = 0.0101


class TypedWeights(NamedTuple):
    """What a list of weights, or a committee's judgments, say about s criteria.

    Attributes:
        values: (s,) the weights, which sum to 1.
        importances: (s, 2) as IF numbers, if any was given as one or as a word; else None.
        sharing: (s,) which criteria were not named, and share what is left of 100% equally.
        total: The sum of the weights as they were typed.
        warning: A warning that a weight may not do what was meant, or "".
        judgments: The order, ranges or comparisons that gave the weights, if any did.
        spread: (k, s) how each of the judgments' k weights is shared among the criteria.
    """

    values: Floats
    importances: Floats | None = None
    sharing: Bools | bool = False
    total: float = 1.0
    warning: str = ""
    judgments: Judgments | None = None
    spread: Floats = np.empty((0, 0))


def parse_weights(
    given: object,
    names: Sequence[str],
    what: str,
    optional: Bools | None = None,
    categories: Sequence[str] = (),
    own: Callable[[], TypedWeights | None] = lambda: None,
) -> TypedWeights:
    """Weights for `names`, in their order. `what` is what the messages call one of the names.

    `given` is text such as "price=3,quality=very important" or "3,1", a mapping from names, or a
    sequence in the order of `names`.

    Without `optional`, every name needs a weight. With it, a name that is left out gets 0 where
    `optional` is false. The other unnamed ones keep the table's weights, which `own` returns. If
    the table has none they count 1, or "medium" beside importance words. Beside percentages they
    share what is left of 100%, in those proportions.

    A weight may also be given to one of the `categories`. Its criteria share it in the same way.
    """
    entries = _by_place(given, names, what, categories)
    absent = ~np.isin(np.arange(len(names)), [j for places in entries for j in places])
    if optional is None and absent.any():
        lacking = listed([repr(names[j]) for j in np.flatnonzero(absent).tolist()])
        raise InputError(f"No weight is given for {lacking}. Give every {what} one; 0 is allowed.")
    counts = np.ones(len(names), bool) if optional is None else optional
    others, read = absent & counts, dict[tuple[int, ...], float | IFN]()
    for places, value in entries.items():
        try:
            read[places] = read_importance(value)
        except InputError as error:
            name = categories[places[0]] if len(places) > 1 else names[places[0]]
            raise InputError(f"The weight of {name!r}: {error}") from None
    percent = any(str(value).strip().endswith(("%", "％")) for value in entries.values())
    graded = any(isinstance(value, IFN) for value in read.values())
    base = own() if others.any() or len(read) < np.count_nonzero(~absent) else None
    usual = _unnamed_weights(
        base if others.any() else None, read, len(names), graded and not percent, percent
    )
    proportions = base.values if base else np.ones(len(names))
    full = [usual[j] if others[j] else 0.0 for j in range(len(names))]
    for places, value in sorted(read.items(), key=lambda entry: len(entry[0])):
        # A category's weight includes those of its criteria that have their own.
        rest = [j for j in places if (j,) not in read]
        left = crisp(value) - sum(crisp(full[j]) for j in places)
        if len(places) == 1:
            full[places[0]] = value
        elif left < -_ROUNDING or (left > _ROUNDING and not rest):
            raise InputError(f"The weights in {categories[places[0]]!r} do not add up to its own.")
        else:
            _share(full, rest, max(left, 0), proportions)
    if percent:
        named = [crisp(full[j]) for j in np.flatnonzero(~absent)]
        _share(full, np.flatnonzero(others).tolist(), _remainder(named, names, others), proportions)
    amounts = np.array(list(map(crisp, full)))
    values, warning = Weights(amounts).values, ""
    # A weight such as price=0.6 may have been meant as 60%.
    fractions = [places[0] for places, value in read.items() if 0 < crisp(value) < 1]
    if fractions and not (percent or graded) and amounts[others].max(initial=0) >= 1:
        counted_as = "keeps the table's weight" if base else "counts 1"
        warning = (
            f"{as_typed(names[fractions[0]])} has {values[fractions[0]]:.0%} of the weight, since "
            f"each criterion that --weights does not name {counted_as}. To give it a share, write "
            "a percentage."
        )
    pairs = [(v.mu, v.nu) if isinstance(v, IFN) else (v, 1 - v) for v in full]
    sharing = others & (percent and base is None)
    return TypedWeights(
        values, np.array(pairs) if graded else None, sharing, amounts.sum(), warning
    )


def _unnamed_weights(
    base: TypedWeights | None, read: dict[Any, float | IFN], count: int, graded: bool, percent: bool
) -> list[float | IFN]:
    """What each criterion counts if it is not named, in the units of those that are."""
    if base is None or percent:
        return [IFN(*IMPORTANCE["medium"]) if graded else 1.0] * count
    if graded != (base.importances is not None):
        raise InputError(
            "Words and numbers do not mix, and the criteria that --weights leaves out keep the "
            "table's weights. Write it as the table does, or as a percentage."
        )
    if base.importances is not None:
        return [IFN(*pair) if pair[0] <= 1 else pair[0] for pair in base.importances.tolist()]
    # If the table's weights are shares of 1 and the user types 40, that means 40%.
    unit = 100 if abs(base.total - 1) < _ROUNDING and max(map(crisp, read.values())) > 1 else 1
    return list(base.values * base.total * unit)


def _share(full: list[float | IFN], places: list[int], amount: float, proportions: Floats) -> None:
    """Divide an amount among these entries of `full`, in proportion, or else equally."""
    parts = proportions[places] if proportions[places].any() else np.ones(len(places))
    for j, part in zip(places, parts, strict=True):
        full[j] = amount * part / parts.sum()


def places_of(name: str, names: Sequence[str], what: str, categories: Sequence[str]) -> list[int]:
    """The index of a name, or else the indices of all names in the category of that name."""
    headings = [each for each in dict.fromkeys(categories) if each and each not in names]
    at = find_column(name, [*names, *headings], what, by_position=False, by_word=True)
    if at < len(names):
        return [at]
    return [j for j, each in enumerate(categories) if each == headings[at - len(names)]]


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


def is_one_or_hundred(total: float) -> bool:
    """Whether a sum of weights is 1 or 100, but for rounding, so that they are shares."""
    return any(abs(total / whole - 1) < _ROUNDING for whole in (1, 100))


def _remainder(named: Sequence[float], names: Sequence[str], others: Bools) -> float:
    """What the percentages leave of 100%."""
    total = sum(named)
    if total > 1 + _ROUNDING and (others.any() or max(named) > 1):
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
    # Three numbers that add up to 1 are mu, nu and pi. Any others are a triangular number.
    if triangle and abs(sum(parts) - 1) > _ROUNDING:
        return TFN(*parts).score
    if pair and word.startswith("[") and parts[0] < parts[1]:
        raise InputError(
            f"{text.strip()} may be an interval or an IF pair. Give the interval's middle, or the "
            "pair in round brackets."
        )
    return parts[0], parts[1]


def _by_place(
    given: object, names: Sequence[str], what: str, categories: Sequence[str]
) -> dict[tuple[int, ...], object]:
    """Each weight as it was given, by the indices of the names that it is for."""
    entries = named_entries(given)
    if all(name is None for name, _ in entries):
        if len(entries) != len(names):
            raise InputError(
                f"Got {counted(len(entries), 'weight')}, but need one for each {what}: "
                f"{listed(names, 15)}. Give them in that order, or as NAME=WEIGHT."
            )
        return {(index,): value for index, (_, value) in enumerate(entries)}
    values: dict[tuple[int, ...], object] = {}
    for name, value in entries:
        if name is None:
            raise InputError(f"The weight {value!r} names no {what}. Write NAME=WEIGHT.")
        if (places := tuple(places_of(name, names, what, categories))) in values:
            raise InputError(f"The {what} {names[places[0]]!r} is given two weights. Keep one.")
        values[places] = value
    return values


def named_entries(given: Any) -> list[tuple[str | None, object]]:
    """Each weight in a text, a mapping or a sequence, with its name if it has one."""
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
    # A name is all the text before its "=", so it may hold commas. Any text after the last weight
    # is returned without a name, for the caller to refuse.
    found = re.findall(r"([^=]*)=(\s*[(<\[][^)>\]]*[)>\]]\s*|[^,]*),?|(.+)", given.rstrip(", "))
    return [(None, rest) if rest else (name, value) for name, value, rest in found]


class WeightsRow(NamedTuple):
    """A row of weights in the table: its expert's name or "", and each criterion's typed cell."""

    expert: str
    cells: tuple[tuple[str, str], ...]
