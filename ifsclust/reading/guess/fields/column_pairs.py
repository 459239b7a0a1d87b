"""What can be read from headers alone: directions, weights, and the columns that belong together.

Several columns make one criterion if they hold its mu and nu, its votes, or an interval's ends.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, cast

from ifsclust.criteria.criterion import Direction
from ifsclust.criteria.weights import is_one_or_hundred
from ifsclust.reading.guess.fields.column_sets import column_sets
from ifsclust.reading.guess.words import (
    DIRECTIONS,
    PARTS,
    SHORT_PARTS,
    VOTES,
    header_matches,
    words,
)
from ifsclust.text.labels import distinct, fold

_MARK = rf"(?is)(.*[^\s_])[\s_]*[(\[（]\s*({'|'.join(DIRECTIONS)})\s*[)\]）]"
_PART = "|".join(part.replace(" ", "[ _-]") for part in PARTS | SHORT_PARTS)
_GAP = r"[\s_.:/(\[-]"
# "priceμ" and "priceMu" split without a separator. Other headers need one, or "menu" would split.
_BREAK = r"(?=[^\x00-\x7f])|(?-i:(?<=[a-z0-9])(?=[A-Z][a-z]))"
_SUFFIXED = rf"(?is)(?P<stem>.*?)(?:^|{_GAP}+|{_BREAK})(?P<part>{_PART})[)\]]?"
_PREFIXED = rf"(?is)(?P<part>{_PART})(?:{_GAP}+|(?=[0-9]))(?P<stem>.*?)[)\]]?"
_LONGEST = 200
# The headers that an export adds, in their order, each with a comma after it.
_RESULTS = (
    "(group,(G,)+(score,rank,)?(stability,)?(far,outside,)?|rank,score,)"
    "((group_label|wins|excluded),)*"
)
_WEIGHTED = (
    r"(?is)(?P<name>.*?[^\s(\[,:-])(?:\s*[(\[]\s*|[\s,:-]+(?=[0-9.,]+ ?%|w))"
    r"(?P<word>(?:weight|wt|w)\b\W{0,3}?)?\s*(?P<weight>[0-9]+(?:[.,][0-9]+)?(?: ?%)?)"
    r"(?: weight)?\s*[)\]]?(?P<rest>(?: ?[(\[]\w+[)\]])?)"
)
_VOTE = f"(?:votes?[ _])?(?P<vote>{'|'.join(VOTES)})(?:[ _]votes?)?"
_VOTED = (rf"(?is)(?:(?P<stem>.*?){_GAP}+)??{_VOTE}[)\]]?", rf"(?is){_VOTE}{_GAP}+(?P<stem>.+)")


class ColumnGroup(NamedTuple):
    """One column, or those that hold a criterion's mu, nu and perhaps pi, by index."""

    name: str
    columns: tuple[int, ...]
    direction: Direction | None = None
    kind: str = "if"  # What several columns make.
    form: str = ""


def fields(
    headers: Sequence[str],
    numeric: Sequence[bool],
    graded: Callable[[int], bool] = lambda index: False,
    asked: Collection[str] = (),
) -> list[ColumnGroup]:
    """Group columns into fields, in file order. Only `numeric` columns can pair up.

    `graded` says whether the column at an index holds only numbers from 0 to 1. `asked` holds
    the kinds that the table is known to have.
    """
    weighted = header_weights(headers)
    plain = [weighted[at][0] if at in weighted else name for at, name in enumerate(headers)]
    marked = [_unmarked(header) for header in _bracketed_directions(plain)]
    free = {index: name for index, (name, _) in enumerate(marked) if numeric[index]}
    found = []
    finders: list[Callable[[], Sequence[tuple[Any, ...]]]] = [
        lambda: column_sets(free, asked),
        lambda: _pairs(free, _SUFFIXED, graded),
        lambda: _pairs(free, _PREFIXED, graded),
        lambda: _lettered_pairs(free, graded),
        lambda: numbered_pairs(free) if "if" in asked else [],
        lambda: [(*found, "if", "votes") for found in _vote_counts(free)],
    ]
    for find in finders:
        for stem, columns, *kind in find():
            name, direction = _unmarked(stem)
            directions = [direction, *(marked[index][1] for index in columns)]
            # A criterion named 2 could be taken for the second column.
            name = f"rating {name}".strip() if not name or name.isdecimal() else name
            found.append(ColumnGroup(name, columns, next(filter(None, directions), None), *kind))
            for index in columns:
                del free[index]
    paired = {index for field in found for index in field.columns}
    # "size (min)" beside "size (max)" gives two ends of a range, not two directions.
    uses = Counter(name for name, _ in marked)
    for index, (name, direction) in enumerate(marked):
        if index not in paired:
            clash = uses[name] > 1
            found.append(
                ColumnGroup(headers[index], (index,))
                if clash
                else ColumnGroup(name, (index,), direction)
            )
    found.sort(key=lambda field: min(field.columns))
    names = distinct(field.name for field in found)
    return [field._replace(name=name) for field, name in zip(found, names, strict=True)]


def result_columns(headers: Sequence[str]) -> list[range]:
    """The runs of columns that are headed as those which an export adds."""
    # G1, G2 and so on all become G. The "_input" that an export adds to a clashing name is cut.
    plain = (re.sub(r"^(G)[0-9]+|_input|,", r"\1", header) for header in headers)
    line = "".join(f",{header}" for header in plain) + ","
    runs = re.finditer(f"(?<=,){_RESULTS}", line)
    return [range(*(line.count(",", 0, end) - 1 for end in run.span())) for run in runs]


def header_weights(headers: Sequence[str]) -> dict[int, tuple[str, str]]:
    """The name and the weight in each header such as "Price (20%)", if they are weights."""
    matches = (re.fullmatch(_WEIGHTED, name) if len(name) < _LONGEST else None for name in headers)
    # "Total (100)" gives the sum of the others.
    found = {
        at: m for at, m in enumerate(matches) if m and not header_matches(words("total"), m["name"])
    }
    names = {at: (match["name"] + match["rest"], match["weight"]) for at, match in found.items()}
    total = sum(float(match["weight"].strip(" %").replace(",", ".")) for match in found.values())
    # The numbers are weights if a word says so, if they add up, or if every criterion has one.
    said = all(match["word"] for match in found.values())
    # "Quantile (25%)" beside "Quantile (75%)" is one thing measured twice.
    apart = len({fold(name) for name, _ in names.values()}) == len(names) > 1
    everywhere = sum(headers[at].endswith("%)") for at in found) >= max(3, len(headers) - 1)
    return names if apart and (said or is_one_or_hundred(total) or everywhere) else {}


def vote_of(header: str) -> tuple[str, str] | None:
    """The question, and "yes", "no" or "abstain", of a header such as "Quality yes"."""
    for pattern in _VOTED if len(header) < _LONGEST else ():
        if match := re.fullmatch(pattern, header):
            return match["stem"] or "", match["vote"].lower()
    return None


def part_of(header: str) -> str | None:
    """Whether a header ends like that of a mu, a nu or a pi column."""
    match = re.fullmatch(_SUFFIXED, header) if len(header) < _LONGEST else None
    return PARTS.get(fold(match["part"])) if match else None


def _bracketed_directions(headers: Sequence[str]) -> list[str]:
    """The headers, with each way to state a direction rewritten as "(min)" or "(max)".

    "fee MIN" counts only if nearly every header ends in MIN or MAX, since it may mean minutes.
    """
    said = [re.sub(r"(?i)\((?:lower|less) is better\)$|\(?↓\)?$", "(min)", h) for h in headers]
    said = [re.sub(r"(?i)\((?:higher|more) is better\)$|\(?↑\)?$", "(max)", h) for h in said]
    ends = [re.fullmatch(r"(?is)(.*\S)[ _](max|min)", header) for header in said]
    stems = {fold(match[1]) for match in ends if match}
    if len(stems) < max(2, len(headers) - 1) or not any(m and m[2].lower() == "max" for m in ends):
        return said
    return [f"{m[1]} ({m[2]})" if m else header for m, header in zip(ends, said, strict=True)]


def _lettered_pairs(
    names: dict[int, str], graded: Callable[[int], bool]
) -> list[tuple[str, tuple[int, ...]]]:
    """Adjacent columns such as q1 and q1n, which hold mu and nu if both lie from 0 to 1."""
    return [
        (name, (at, at + 1))
        for at, name in names.items()
        if names.get(at + 1) in (f"{name}n", f"{name}_n") and graded(at) and graded(at + 1)
        if names.get(at - 1) not in (name[:-1], name[:-2])
    ]


def numbered_pairs(names: dict[int, str]) -> list[tuple[str, tuple[int, ...]]]:
    """Adjacent columns such as x_1 and x_2, with no x_3. They may hold mu and nu."""
    stems = ((name[:-2], at) for at, name in names.items() if name.endswith("_1"))
    return [
        (x, (at, at + 1))
        for x, at in stems
        if names.get(at + 1) == f"{x}_2" and names.get(at + 2) != f"{x}_3"
    ]


def _vote_counts(names: dict[int, str]) -> list[tuple[str, tuple[int, ...]]]:
    """The sets of columns that count the votes for, against and abstaining.

    Two columns suffice only under "yes" and "no", since "for" and "against" may count goals.
    """
    questions: dict[str, dict[str, int]] = {}
    for at, name in names.items():
        if said := vote_of(name):
            questions.setdefault(said[0], {})[said[1]] = at
    found = []
    for stem, said_at in questions.items():
        votes = {VOTES[word]: at for word, at in said_at.items()}
        if len(votes) == len(said_at) and (len(votes) == 3 or said_at.keys() == {"yes", "no"}):
            order = tuple(votes[vote] for vote in ("yes", "no", "abstain") if vote in votes)
            found.append((stem or "votes", order))
    return found


def _unmarked(header: str) -> tuple[str, Direction | None]:
    """Split a header such as "Price (cost)" into its name and its direction."""
    match = re.fullmatch(_MARK, header) if len(header) < _LONGEST else None
    return (match[1], cast(Direction, DIRECTIONS.get(fold(match[2])))) if match else (header, None)


def _pairs(
    names: dict[int, str], pattern: str, graded: Callable[[int], bool]
) -> list[tuple[str, tuple[int, ...]]]:
    """The columns of mu, nu and perhaps pi that share a stem, as price_mu and price_nu do."""
    stems: dict[str, tuple[str, dict[str, int]]] = {}
    bare = {fold(name): index for index, name in names.items()}
    for index, name in names.items():
        match = re.fullmatch(pattern, name) if len(name) < _LONGEST else None
        word = fold(match["part"]) if match else ""
        if match and (word in PARTS or (word in SHORT_PARTS and graded(index))):
            key = fold(match["stem"])
            parts = stems.setdefault(key, (match["stem"], {}))[1]
            parts.setdefault((PARTS | SHORT_PARTS)[word], index)
            if word == "non" and key in bare and not part_of(match["stem"]):
                parts.setdefault("mu", bare[key])
    return [
        (stem, tuple(parts[part] for part in ("mu", "nu", "pi") if part in parts))
        for stem, parts in stems.values()
        if "mu" in parts and "nu" in parts
    ]
