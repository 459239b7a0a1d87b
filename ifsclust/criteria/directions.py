"""What the user says of the criteria for a ranking: their directions, and their ranges."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.sampling import sampled_rows
from ifsclust.errors import InputError, listed
from ifsclust.labels import Col, flag, fold
from ifsclust.values import Floats

Ranges = str | Iterable[str] | Mapping[Col, Sequence[float] | str]

# "Min.Price", "unit price" and "price 2024" are all prices.
_QUALIFIER = r"min|max|avg|mean|average|total|unit|net|gross|list|base|old|new|per|of|[0-9]+"
# "C1" and "Criterion 2" say nothing of what they measure.
_PLACEHOLDER = (
    r"[a-zα-ω]|cr|crit(eri(on|a))?|attr(ibute)?|factor|feature|var(iable)?|indicator|col(umn)?"
    r"|question|[指标属性准则]"
)
_TOGETHER = 0.5


def refuse_lookalikes(
    criteria: Sequence[Criterion], columns: Sequence[Floats], costs: set[str], benefits: set[str]
) -> None:
    """A criterion with a cost's name, which also moves with it, is no benefit by default."""
    pairs = [(c, kind_of(c).score(cells)) for c, cells in zip(criteria, columns, strict=True)]
    named = [(c.name, _stem(c.name), cells) for c, cells in pairs if c.name in costs]
    found: dict[str, str] = {}
    for criterion, cells in pairs:
        if (
            criterion.direction
            or not kind_of(criterion).ordered
            or criterion.name in costs | benefits
        ):
            continue
        words = _words(criterion.name)
        for name, stem, other in named:
            if stem and stem <= words and _correlation(cells, other) > _TOGETHER:
                found.setdefault(criterion.name, name)
    if found:
        names, one = ",".join(found), len(found) == 1
        raise InputError(
            f"{listed(list(map(repr, found)))} {'is' if one else 'are'} named like the cost "
            f"{next(iter(found.values()))!r} and {'moves' if one else 'move'} with it, so more may "
            f"not be better. Add {flag('cost', names)}, or {flag('ignore', names)} to count that "
            f"cost once, or {flag('benefit', names)}."
        )


def parse_ranges(given: Ranges) -> list[tuple[Col, tuple[float, float]]]:
    """Each column with its ends, from "price=0..500", several such, or a mapping."""
    entries: list[tuple[Col, object]] = []
    if isinstance(given, Mapping):
        entries += given.items()
    else:
        for text in [given] if isinstance(given, str) or not isinstance(given, Iterable) else given:
            # A name may hold commas, so only one that follows a range parts two of them.
            for part in re.sub(r"(\.\.[^,=]+),(?=[^=]+=)", "\\1\n", str(text)).split("\n"):
                name, _, ends = part.rpartition("=")
                entries.append((name, ends))
    return [(name, _ends(name, ends)) for name, ends in entries]


def _ends(name: Col, ends: object) -> tuple[float, float]:
    try:
        low, high = map(float, ends.split("..") if isinstance(ends, str) else ends)  # type: ignore[call-overload]
    except (TypeError, ValueError):
        low = high = np.nan
    if name == "" or not -np.inf < low < high < np.inf:
        typed = f"{name}={ends}".removeprefix("=")
        raise InputError(
            f"--range takes COL=LOW..HIGH with LOW below HIGH, as in price=0..500; got {typed!r}."
        )
    return low, high


def _words(name: str) -> set[str]:
    """Scripts without spaces count by the character."""
    spaced = fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    words = re.findall(r"[\u3040-\u9fff]|[0-9]+|[^\W\d\u3040-\u9fff]+", spaced)
    return {word.removesuffix("s") if len(word) > 4 else word for word in words}


def _stem(name: str) -> set[str]:
    bare = re.sub(r"[(\[（].*?[)\]）]", " ", name)
    return {word for word in _words(bare) if not re.fullmatch(f"{_QUALIFIER}|{_PLACEHOLDER}", word)}


def _correlation(one: Floats, other: Floats) -> float:
    """Spearman's, over the items that have both; 0 if it is undefined."""
    rows = sampled_rows(len(one))
    both = np.array([one[rows], other[rows]])
    both = both[:, ~np.isnan(both).any(axis=0)]
    ranks = np.array([np.unique(values, return_inverse=True)[1] for values in both])
    return float(np.corrcoef(ranks)[0, 1]) if ranks.any(axis=1).all() else 0.0
