"""Short names for the criteria in a group's label, from the words in which their headers differ."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of

# Fewer shared words, as in "number of calls made", are part of the name and not a form's question.
_QUESTION_WORDS = 4
_END_OF_QUESTION = ("?", ":", "-", "–", "？", "：")


def short_names(criteria: Sequence[Criterion]) -> list[str]:
    """A name for each criterion that tells it from the others.

    "Do you agree? [I buy online]" becomes "I buy online" beside another row of that question.
    "Price (2024)" becomes "price", but "Price 2024" beside "Price (2025)".
    """
    whole = [re.sub(r"[()\[\]]", " ", criterion.name).split() for criterion in criteria]
    names = []
    for criterion, words, rest in zip(criteria, whole, _without_questions(whole), strict=True):
        is_shorter = len(rest) < len(words)
        names.append(" ".join(rest).strip(" ?.:-") if is_shorter else kind_of(criterion).short_name)
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else " ".join(words) or criterion.name
        for name, words, criterion in zip(names, whole, criteria, strict=True)
    ]


def _without_questions(headers: list[list[str]]) -> list[list[str]]:
    """Each header's words, less the question with which it and others start."""
    families = defaultdict(list)
    for place, words in enumerate(headers):
        families[tuple(_question(words[:_QUESTION_WORDS]))].append(place)
    shortened = list(headers)
    for places in families.values():
        columns = zip(*(headers[place] for place in places), strict=False)
        shared = [column[0] for column in takewhile(lambda words: len({*words}) == 1, columns)]
        for place in places if len(places) > 1 else ():
            shortened[place] = headers[place][len(_question(shared)) :] or headers[place]
    return shortened


def _question(words: list[str]) -> list[str]:
    """The words up to the last that ends a question, or all of them if none does."""
    ends = [at for at, word in enumerate(words, 1) if word.endswith(_END_OF_QUESTION)]
    return words[: max(ends, default=len(words))]
