"""Rating words and importance words, and the IF numbers that they stand for."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ifsclust.algebra import IFN, Weights
from ifsclust.decision.criterion import Term
from ifsclust.decision.lookup import find_column, fold
from ifsclust.errors import InputError, counted, listed, suggestion
from ifsclust.values import Floats

# The grades of Boran, Genç, Kurt and Akay (2009), and <0, 1> to mirror their best.
_GRADES = (
    *((1.0, 0.0), (0.9, 0.1), (0.8, 0.1), (0.7, 0.2), (0.6, 0.3), (0.5, 0.4)),
    *((0.4, 0.5), (0.25, 0.6), (0.1, 0.75), (0.1, 0.9), (0.0, 1.0)),
)
# For each grade, its name and then its synonyms and initials.
_QUALITY = (
    "extremely good, perfect, eg",
    "very very good, excellent, outstanding, vvg",
    "very good, vg",
    "good, g",
    "medium good, fairly good, above average, mg",
    "fair, average, ok, okay, f",
    "medium bad, medium poor, fairly bad, fairly poor, below average, mb, mp",
    "bad, poor, b, p",
    "very bad, very poor, vb, vp",
    "very very bad, very very poor, terrible, awful, vvb, vvp",
    "extremely bad, extremely poor, eb, ep",
)
_LEVEL = (
    "extremely high, eh",
    "very very high, vvh",
    "very high, vh",
    "high, h",
    "medium high, fairly high, mh",
    "medium, moderate, med, m",
    "medium low, fairly low, ml",
    "low, l",
    "very low, vl",
    "very very low, vvl",
    "extremely low, el",
)
_CHINESE_QUALITY = (
    "极好, 極好",
    "非常好, 优秀, 優秀, 优, 優",
    "很好",
    "好, 良好, 良",
    "较好, 較好",
    "一般",
    "较差, 較差",
    "差",
    "很差",
    "非常差",
    "极差, 極差",
)
_CHINESE_LEVEL = (
    "极高, 極高",
    "非常高",
    "很高",
    "高",
    "较高, 較高",
    "中, 中等",
    "较低, 較低",
    "低",
    "很低",
    "非常低",
    "极低, 極低",
)
MIDDLE = _GRADES[5]

IMPORTANCE = {
    "very important": (0.9, 0.1),
    "important": (0.75, 0.2),
    "medium": (0.5, 0.45),
    "unimportant": (0.35, 0.6),
    "very unimportant": (0.1, 0.9),
}
_IMPORTANCE_SYNONYMS = (
    ("vi", "非常重要", "很重要"),
    ("i", "重要"),
    ("m", "一般", "中等"),
    ("u", "不重要"),
    ("vu", "非常不重要", "很不重要"),
)
_PAIR = r"[(<\[]\s*([\d.]+)[\s,;]+([\d.]+)\s*[)>\]]"


class Scale(NamedTuple):
    """Built-in words: one term for each grade, and whether they judge or only measure."""

    terms: tuple[Term, ...]
    judges: bool


@cache
def built_in() -> dict[str, tuple[Term, Scale]]:
    """Every built-in rating word, in lower case, with its grade and the scale that it is on."""
    words = {}
    for lines in (_QUALITY, _LEVEL, _CHINESE_QUALITY, _CHINESE_LEVEL):
        spellings = [line.split(", ") for line in lines]
        terms = tuple(Term(w[0], *grade) for w, grade in zip(spellings, _GRADES, strict=True))
        scale = Scale(terms, judges=lines in (_QUALITY, _CHINESE_QUALITY))
        for term, synonyms in zip(terms, spellings, strict=True):
            words.update(dict.fromkeys(synonyms, (term, scale)))
            short = [word for word in synonyms if word.isascii() and len(word) <= 3]
            glossed = (f"{word} ({initials})" for word in synonyms for initials in short)
            words.update(dict.fromkeys(glossed, (term, scale)))
    return words


def is_built_in(terms: Iterable[Term]) -> bool:
    """Whether every term means what the built-in word of that name means."""
    found = ((term, built_in().get(fold(term.word))) for term in terms)
    return all(known and (known[0].mu, known[0].nu) == (t.mu, t.nu) for t, known in found)


def as_terms(terms: Mapping[str, Any] | Iterable[Term]) -> tuple[Term, ...]:
    """A checked scale, from Terms or from a mapping of each word to (mu, nu) or an IFN."""
    if isinstance(terms, Mapping):
        terms = [_term(str(word), value) for word, value in terms.items()]
    scale: dict[str, Term] = {}
    for term in terms if isinstance(terms, Iterable) else [terms]:
        if not isinstance(term, Term):
            raise InputError("Give terms as a mapping such as {'good': (0.7, 0.2)}.")
        first = scale.setdefault(fold(term.word), term)
        if (first.mu, first.nu) != (term.mu, term.nu):
            raise InputError(f"The term {term.word!r} is given two meanings. Keep one.")
    return tuple(scale.values())


def _term(word: str, value: Any) -> Term:
    try:
        mu, nu = map(float, (value.mu, value.nu) if isinstance(value, IFN) else value)
    except (TypeError, ValueError):
        raise InputError(f"The term {word!r} is {value!r}: give it as (mu, nu).") from None
    return Term(word.strip(), mu, nu)


def importance(value: object) -> float:
    """The weight of a number, an importance word, or an IF number: mu + pi mu / (mu + nu)."""
    if isinstance(value, str):
        value = typed_importance(value)
    if isinstance(value, tuple | list) and len(value) == 2:
        value = IFN(*value)
    if isinstance(value, IFN):
        if value.mu + value.nu == 0:
            raise InputError("<0, 0> says nothing about importance. Give a number or a word.")
        return float(value.mu / (value.mu + value.nu))  # The same formula, simplified.
    if isinstance(value, Real) and math.isfinite(value) and float(value) >= 0:
        return float(value)
    raise InputError(f"{value!r} is no weight. Give a number from 0 up, or an importance word.")


def typed_importance(text: str) -> float | tuple[float, float]:
    word = fold(text)
    for (name, grade), synonyms in zip(IMPORTANCE.items(), _IMPORTANCE_SYNONYMS, strict=True):
        if word == name or word in synonyms:
            return grade
    pair = re.fullmatch(_PAIR, word)
    try:
        if pair:
            return float(pair[1]), float(pair[2])
        return float(text.strip()[:-1]) / 100 if word.endswith("%") else float(text)
    except ValueError:
        hint = suggestion(word, IMPORTANCE)
        raise InputError(f"{text.strip()!r} is no number or importance word. {hint}") from None


def parse_weights(given: object, names: Sequence[str], what: str = "criterion") -> Floats:
    """Weights for `names`, in their order and summing to 1.

    `given` is text such as "price=3,quality=very important" or "3,1", a mapping from names, or
    a sequence in the order of `names`. `what` is what the messages call one of the names.
    """
    pairs = weight_entries(given)
    if all(name is None for name, _ in pairs):
        if len(pairs) != len(names):
            raise InputError(
                f"Got {counted(len(pairs), 'weight')}, but need one for each {what}: "
                f"{listed(names, 15)}. Give them in that order, or as NAME=WEIGHT."
            )
        values = {index: value for index, (_, value) in enumerate(pairs)}
    else:
        values = {}
        for name, value in pairs:
            if name is None:
                raise InputError(f"The weight {value!r} names no {what}. Write NAME=WEIGHT.")
            index = find_column(name, names, what, by_position=False)
            if index in values:
                raise InputError(f"The {what} {names[index]!r} is given two weights. Keep one.")
            values[index] = value
    if absent := [repr(name) for index, name in enumerate(names) if index not in values]:
        raise InputError(
            f"No weight is given for {listed(absent)}. Give every {what} one; 0 is allowed."
        )
    weights = np.empty(len(names))
    for index, value in values.items():
        try:
            weights[index] = importance(value)
        except InputError as error:
            raise InputError(f"The weight of {names[index]!r}: {error}") from None
    return Weights(weights).values


def weight_entries(given: Any) -> list[tuple[str | None, object]]:
    if isinstance(given, Weights) and given.names is not None:
        return list(zip(given.names, given, strict=True))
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
