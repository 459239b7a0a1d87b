"""Headers that cross two lists, as `Quality [Acme]` crosses the criteria with the items."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import NamedTuple

from ifsclust.reading.apply.locate import COLUMNS
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import (
    DIRECTIONS,
    EXPERT,
    PARTS,
    criteria_share,
    header_matches,
    is_expert_title,
)
from ifsclust.text.labels import fold

_ONE_EXPERT = rf"(?:{EXPERT}|e) ?[0-9]{{1,2}}"
# Each pattern splits a header into its stem and its label.
_PATTERNS = (
    r"(?s)(.*\S)\s*\[(.+)\]",
    r"(?s)(.*\S)\s+[-–]\s+(.+)",
    rf"(?i)(.*[^\W_])[\W_]+({_ONE_EXPERT})\)?",
    rf"(?i)({_ONE_EXPERT})[\W_]+(.*[^\W\d].*)",
)
_DOTTED = r"(?s)(.*[^\s0-9])\.(\w.*)"
_LONGEST_HEADER = 500


class Crossing(NamedTuple):
    """Headers such as `Quality [Acme]`, in which Quality is the stem and Acme is the label.

    `columns` gives the index of the column for each pair of a stem and a label.
    """

    stems: list[str]
    labels: list[str]
    columns: dict[tuple[str, str], int]

    def swapped(self) -> "Crossing":
        columns = {(label, stem): at for (stem, label), at in self.columns.items()}
        return Crossing(self.labels, self.stems, columns)

    def stems_are_criteria(self) -> bool | None:
        """Whether the stems read more like criteria than the labels do; None if it is unclear."""
        stems, labels = (criteria_share(without_shared_words(x)) for x in (self.stems, self.labels))
        return None if abs(stems - labels) <= 0.2 else stems > labels

    def by_experts(self, form: bool) -> "Crossing | None":
        """The crossing with experts as its labels. In a form, E1 and E2 may be what is rated."""
        for turned in self, self.swapped():
            short = any(len(label) < 4 and label[0] in "Ee" for label in turned.labels)
            if all(map(is_expert_title, turned.labels)) and not (form and short):
                return turned
        return None


def find_crossing(draft: Draft, bookkeeping: Collection[int]) -> Crossing | None:
    """The largest set of headers whose stems share their labels."""
    headers = _spelled_out(draft, bool(bookkeeping))
    unused = {*bookkeeping, *draft.lines[COLUMNS], *draft.unused}
    for pattern in (*_PATTERNS, _DOTTED) if bookkeeping else _PATTERNS:
        matches = ((at, re.fullmatch(pattern, header)) for at, header in enumerate(headers))
        columns = {
            (match[1].strip(), match[2].strip()): at
            for at, match in matches
            if match and at not in unused and fold(match[2]) not in PARTS
        }
        # "Price [cost]" gives a direction, but "Acme [Cost]" stands beside "Acme [Quality]".
        crossed = {stem for stem, label in columns if fold(label) not in DIRECTIONS}
        labels_of: dict[str, list[str]] = {}
        for stem, label in columns:
            if stem in crossed:
                labels_of.setdefault(stem, []).append(label)
        usual = set(max(labels_of.values(), key=len, default=()))
        stems = [stem for stem, own in labels_of.items() if 2 * len(usual & {*own}) > len(usual)]
        labels = list(dict.fromkeys(label for stem in stems for label in labels_of[stem]))
        if len(labels) > 1:
            return Crossing(stems, labels, {k: at for k, at in columns.items() if k[0] in stems})
    return None


def _spelled_out(draft: Draft, exported: bool) -> list[str]:
    """The headers, with each way in which forms write a grid turned into `Stem [label]`."""
    headers = [name if len(name) < _LONGEST_HEADER else "" for name in draft.headers]
    if draft.upper != NONE:
        stem = ""
        for at, (above, label) in enumerate(draft.cells.text[[draft.upper, draft.top]].T):
            stem = above or stem
            labelled = stem and label and not header_matches("(open ended )?response", label)
            headers[at] = f"{stem} [{label}]" if labelled else stem
    elif exported:
        # Microsoft Forms heads a second grid's rows Acme2 and Brin2, and leaves the questions out.
        again = {name for name in headers if name and f"{name}2" in headers}
        for at, name in enumerate(headers):
            if (parts := re.fullmatch(r"(?s)(.*?)([0-9]{0,2})", name)) and parts[1] in again:
                headers[at] = f"Question {parts[2] or 1} [{parts[1]}]"
    else:
        # A form asks the same questions again for each item. pandas numbers the repeats as ".1".
        bare = [re.sub(r"\.[1-9]$", "", name) for name in headers]
        again = {name for name, count in Counter(bare).items() if count > 1 and name}
        for at, name in enumerate(bare):
            if len(again) > 1 and name in again:
                headers[at] = f"{name} [Item {bare[: at + 1].count(name)}]"
    return headers


def without_shared_words(labels: Sequence[str]) -> list[str]:
    """The labels without the words that all start or end with: "Acme" for "How is Acme?"."""
    parts = [label.rstrip("?:").split() for label in labels]

    def shared(lists: Sequence[list[str]]) -> int:
        return len(list(takewhile(lambda said: len(set(said)) == 1, zip(*lists, strict=False))))

    start, end = shared(parts), shared([part[::-1] for part in parts])
    if start and all(len(part) > start and len(part[start]) < 3 for part in parts):
        start -= 1  # A number or a letter keeps its noun: "course 2".
    short = [" ".join(part[start : len(part) - end]) for part in parts]
    return short if start + end > 1 and all(short) else list(labels)
