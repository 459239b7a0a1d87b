"""Rating words, and the IF numbers that they stand for."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ifsclust.algebra import IFN, IVIFN, QRung
from ifsclust.algebra.amounts import Amounts
from ifsclust.algebra.number import Single
from ifsclust.criteria.criterion import Term
from ifsclust.errors import InputError
from ifsclust.text.labels import fold
from ifsclust.values import Floats

# The grades of Boran, Genç, Kurt and Akay (2009), and <0, 1> to mirror their best.
_GRADES = (
    *((1.0, 0.0), (0.9, 0.1), (0.8, 0.1), (0.7, 0.2), (0.6, 0.3), (0.5, 0.4)),
    *((0.4, 0.5), (0.25, 0.6), (0.1, 0.75), (0.1, 0.9), (0.0, 1.0)),
)
# Each scale has one entry for each grade: the grade's name, and then its synonyms and initials.
_QUALITY = (
    "extremely good, perfect, eg",
    "very very good, excellent, outstanding, vvg",
    "very good, vg",
    "good, g",
    "medium good, fairly good, above average, satisfactory, mg",
    "fair, average, ok, okay, f",
    "medium bad, medium poor, fairly bad, fairly poor, below average, unsatisfactory, mb, mp",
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
# The indices into `_GRADES` of the seven points of a questionnaire's scale.
_SEVEN = (1, 3, 4, 5, 6, 7, 9)
_AGREEMENT = (
    "strongly agree, completely agree, totally agree, agree strongly",
    "agree, mostly agree",
    "somewhat agree, slightly agree, tend to agree, agree somewhat",
    "neutral, neither agree nor disagree, neither agree or disagree, neither disagree nor agree",
    "somewhat disagree, slightly disagree, tend to disagree, disagree somewhat",
    "disagree, mostly disagree",
    "strongly disagree, completely disagree, totally disagree, disagree strongly",
)
_CHINESE_AGREEMENT = (
    "完全同意, 非常同意, 十分同意",
    "同意, 比较同意",
    "有点同意",
    "中立",
    "有点不同意",
    "不同意, 比较不同意, 不太同意",
    "完全不同意, 非常不同意, 很不同意",
)


def _bipolar(good: str, bad: str) -> tuple[str, ...]:
    """A scale of nine points, so that it has room for both "very" and "extremely"."""

    def side(word: str) -> list[str]:
        degrees = ("extremely _, completely _", "very _, highly _", "_, moderately _, mostly _")
        return [line.replace("_", word) for line in (*degrees, "somewhat _, slightly _, fairly _")]

    return *side(good), f"neutral, neither {good} nor {bad}", *side(bad)[::-1]


_NINE = (0, *_SEVEN, 10)
_SATISFACTION = tuple(
    f"{line}, {line.replace('dissatisfied', 'unsatisfied')}"
    for line in _bipolar("satisfied", "dissatisfied")
)
_LIKELIHOOD = _bipolar("likely", "unlikely")
_FREQUENCY = (
    "always, every time",
    "very often, usually, almost always, almost every time, very frequently, most of the time",
    "often, frequently",
    "sometimes, about half the time",
    "occasionally",
    "rarely, seldom",
    "very rarely, almost never",
    "never",
)
_STARS = tuple(
    ", ".join(("★" * n + "☆" * (5 - n), "★" * n, "⭐" * n, "⭐\ufe0f" * n)) for n in range(5, 0, -1)
)
# The marks of Japanese comparison tables. The circle is typed in several ways.
_CIRCLES = ("◎", "○, 〇, ◯", "△", "×, ✕")
# Each scale's words, their indices into `_GRADES`, and whether its top is always best. That is not
# so for agreement or frequency: agreeing with a statement, or doing a thing often, may be bad.
_SCALES: tuple[tuple[tuple[str, ...], Sequence[int], bool], ...] = (
    (_QUALITY, range(11), True),
    (_LEVEL, range(11), False),
    (_CHINESE_QUALITY, range(11), True),
    (_CHINESE_LEVEL, range(11), False),
    (_AGREEMENT, _SEVEN, False),
    (_CHINESE_AGREEMENT, _SEVEN, False),
    (_LIKELIHOOD, _NINE, False),
    (_SATISFACTION, _NINE, True),
    (_FREQUENCY, (1, 2, 3, 5, 6, 7, 8, 9), False),
    (_STARS, (1, 3, 5, 7, 9), True),
    (_CIRCLES, (1, 3, 6, 9), False),
)
MIDDLE = _GRADES[5]
# An abstention is all hesitancy, so the mean of ballots is <yes / all, no / all>.
BALLOT = tuple(
    Term(word, *grade)
    for line, grade in (
        ("yes, y, for, aye, yea, approve, 赞成", (1.0, 0.0)),
        ("abstain, abstained, abstention, absent, undecided, maybe, 弃权", (0.0, 0.0)),
        ("no, n, against, nay, reject, 反对", (0.0, 1.0)),
    )
    for word in line.split(", ")
)


class TermSet(NamedTuple):
    """A built-in scale, with one term for each grade.

    `judges` is true if its words say what is better, as "good" does. `measures` is true if they say
    only how much, as "high" does. Both are false for a scale of agreement or frequency.
    """

    terms: tuple[Term, ...]
    judges: bool
    measures: bool


@cache
def built_in() -> dict[str, tuple[Term, TermSet]]:
    """Every built-in rating word, in lower case, with its grade and the scale that it is on."""
    words = {}
    for lines, places, judging in _SCALES:
        spellings = [line.split(", ") for line in lines]
        terms = tuple(Term(w[0], *_GRADES[at]) for w, at in zip(spellings, places, strict=True))
        scale = TermSet(terms, judging, measures=lines in (_LEVEL, _CHINESE_LEVEL))
        for term, synonyms in zip(terms, spellings, strict=True):
            words.update(dict.fromkeys(synonyms, (term, scale)))
            short = [word for word in synonyms if word.isascii() and len(word) <= 3]
            glossed = (f"{word} ({initials})" for word in synonyms for initials in short)
            words.update(dict.fromkeys(glossed, (term, scale)))
    return words


def is_built_in(terms: Iterable[Term]) -> bool:
    """Whether every term means what the built-in word of that name means."""
    found = ((term, built_in().get(fold(term.word))) for term in terms)
    return all(known and known[0].cell == t.cell and not t.number for t, known in found)


def judges(terms: Sequence[Term]) -> bool:
    """Whether these are built-in words of praise and blame, such as good and bad."""
    return (
        bool(terms)
        and is_built_in(terms)
        and all(built_in()[fold(t.word)][1].judges for t in terms)
    )


def is_order(terms: object) -> bool:
    """Whether terms are given in order, as in "top>fine>weak", and not as the name of a file."""
    return isinstance(terms, str) and ">" in terms


def _in_order(text: str) -> Iterator[Term]:
    """Evenly spaced grades from best to worst. ";" separates scales, "=" joins synonyms."""
    for scale in text.split(";"):
        steps = scale.split(">")
        for mu, step in zip(
            np.linspace(0.9, 0.1, len(steps)).round(9).tolist(), steps, strict=True
        ):
            yield from (Term(word.strip(), mu, round(1 - mu, 9)) for word in step.split("="))


def as_terms(terms: str | Mapping[str, Any] | Iterable[Term]) -> tuple[Term, ...]:
    """A checked scale, from Terms, words in order, or a mapping of each word to its number."""
    if isinstance(terms, str):
        terms = list(_in_order(terms))
    if isinstance(terms, Mapping):
        amounts = [np.asarray(each) for each in terms.values() if isinstance(each, Amounts)]
        ends = np.concatenate([[0.0], *amounts])
        terms = [_term(str(word), value, ends) for word, value in terms.items()]
    scale: dict[str, Term] = {}
    for term in terms if isinstance(terms, Iterable) else [terms]:
        if not isinstance(term, Term):
            raise InputError("Give terms as a mapping such as {'good': (0.7, 0.2)}.")
        first = scale.setdefault(fold(term.word), term)
        if first.cell != term.cell:
            raise InputError(f"The term {term.word!r} is given two meanings. Keep one.")
    return tuple(scale.values())


def _term(word: str, value: Any, ends: Floats) -> Term:
    """A word's Term. An interval or a triangle is graded by its place among all their `ends`."""
    if isinstance(value, Amounts) and isinstance(value, Single):
        share = float(np.clip((value.score - ends.min()) / (np.ptp(ends) or 1.0), 0, 1))
        return Term(word.strip(), share, 1 - share, number=value)
    if isinstance(value, IVIFN | QRung):
        mu, nu = np.mean(value._pairs, axis=0).tolist()
        return Term(word.strip(), mu, nu, number=value)
    try:
        mu, nu = map(float, (value.mu, value.nu) if isinstance(value, IFN) else value)
    except (TypeError, ValueError):
        raise InputError(f"The term {word!r} is {value!r}: give it as (mu, nu).") from None
    return Term(word.strip(), mu, nu)


def words_of_scale(terms: Sequence[Term], used: Collection[Term]) -> tuple[str, ...]:
    """The words that a column uses, then the rest of their scale.

    A terms file may hold several scales. A new scale starts wherever the scores stop rising or stop
    falling. The column's scale is the one that holds most of its words.
    """
    runs, way = [[terms[0]]], 0.0
    for before, term in pairwise(terms):
        step = (term.mu - term.nu) - (before.mu - before.nu)
        if step * way < 0:
            runs.append([])
            step = way = 0.0
        way = step or way
        runs[-1].append(term)
    scale = max(runs, key=lambda run: sum(term in used for term in run))
    return tuple(dict.fromkeys(term.word for term in (*(t for t in terms if t in used), *scale)))
