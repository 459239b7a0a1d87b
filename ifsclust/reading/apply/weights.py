"""The table's own weights: by criterion, by category, by order, or as the most points."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.kinds.compound import Compound
from ifsclust.criteria.kinds.number import numbers_of
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.criteria.weights import WeightsRow
from ifsclust.judgments.order import Order
from ifsclust.reading.record import Field, Reading
from ifsclust.reading.sheet import Sheet, Trait
from ifsclust.text.labels import fold


def said_of(field: Field, cells: Mapping[str, str]) -> list[str]:
    """A field's entries in a line such as the weights, whose `cells` are given by header.

    That is the entry under the field's name, or else one under each of its columns.
    """
    names = (field.name,) if field.is_sum or field.name in cells else field.headers
    return [cells[name] for name in names if name in cells]


def weights_rows(
    sheet: Sheet, reading: Reading, criteria: Mapping[str, Criterion], vocabulary: Vocabulary
) -> Iterator[WeightsRow]:
    """The table's weights, as one row for each expert who gives any, or else as a single row.

    A weight that the reading states overrules the one in the sheet.
    """
    lines = [trait for trait in sheet.traits if trait.role in ("weights", "order")]
    lines = lines or [trait for trait in sheet.traits if trait.role == "maxima"]
    experts = [field for field in reading.fields if field.role == "experts"]
    by_expert: dict[str, Trait] = {}
    for line in lines:
        named = [name for field in experts for name in said_of(field, line.cells)]
        expert = line.expert or "".join(named[:1])
        # Several blocks may each weigh their own criteria.
        earlier = by_expert.get(expert, line)
        by_expert[expert] = Trait(line.role, expert, line.cells | earlier.cells)
    shared = by_expert.pop("", Trait("weights", "", {}))
    # Weights that are no expert's fill the gaps in each expert's own.
    completed = [each._replace(cells=shared.cells | each.cells) for each in by_expert.values()]
    for line in completed or [shared]:
        own = {}
        for field in reading.criteria:
            parts = [x for x in said_of(field, line.cells) if fold(x) not in vocabulary.blanks]
            if field.weight or parts:
                own[field.name] = field.weight or _one_weight(criteria[field.name], parts)
        if line.role == "order" and len(own) > 1:
            own = _centroids(own)
        if own := _within_categories(own, sheet, reading, criteria):
            yield WeightsRow(line.expert, tuple(own.items()))


def _one_weight(criterion: Criterion, parts: list[str]) -> str:
    """One weight from the entries under a criterion's columns. Two entries make an IF number."""
    kind = kind_of(criterion)
    if isinstance(kind, Compound):
        return kind.as_weight(parts) or " ".join(parts)
    return f"({'; '.join(parts[:2]).replace(',', '.')})" if len(parts) > 1 else parts[0]


def _centroids(places: dict[str, str]) -> dict[str, str]:
    """Rank-order centroid weights. Criteria with one place share the weights of those places."""
    numbers = numbers_of(pl.Series(list(places.values())))
    weights = Order(dict(zip(places, numbers, strict=True))).weights()
    return dict(zip(places, map(str, weights), strict=True))


def _within_categories(
    own: dict[str, str], sheet: Sheet, reading: Reading, criteria: Mapping[str, Criterion]
) -> dict[str, str]:
    """Divide each category's weight among its criteria, in proportion to their `own` weights.

    If none of them has a weight, they get equal parts.
    """
    typed, stated = sheet.trait("category weights"), dict(reading.category_weights)
    members: dict[str, list[str]] = {}
    outer, category = dict[str, str](), ""
    for field in reading.criteria:
        weight = "".join(said_of(field, typed)[:1])
        # Where categories have no names, a new one begins at each category weight.
        category = criteria[field.name].category or (field.name if weight else category)
        if weight := str(stated.get(category, "")) or weight:
            outer.setdefault(category, weight)
        if criteria[field.name].category or not field.weight:
            members.setdefault(category, []).append(field.name)
    shares = dict(own)
    for category, weight in outer.items():
        names, whole = members[category], _fraction(weight)
        parts = np.array([_fraction(own.get(name, "")) for name in names])
        parts = np.ones(len(parts)) if np.isnan(parts).all() else np.nan_to_num(parts)
        if np.isfinite(whole) and parts.sum() > 0:
            shares |= zip(names, map(str, (whole * parts / parts.sum()).round(12)), strict=True)
    return {name: shares[name] for name in criteria if name in shares}


@lru_cache(maxsize=2**10)
def _fraction(text: str) -> float:
    number = float(numbers_of(pl.Series([text]))[0])
    return number / 100 if text.endswith("%") else number
