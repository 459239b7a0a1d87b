"""The weights that a user states for a table: a list, an order, ranges, or a file of judgments."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any

import attrs
import numpy as np

from ifsclust.criteria.weights import TypedWeights, named_entries, parse_weights, places_of
from ifsclust.errors import InputError, listed
from ifsclust.judgments.base import EIGENVECTOR, PRIORITIES, Judgment
from ifsclust.judgments.committee import Judgments
from ifsclust.judgments.order import Order
from ifsclust.judgments.ranges import WeightRanges
from ifsclust.reading.judgments import read_judgments
from ifsclust.system.atomic import expanded
from ifsclust.table import DecisionTable
from ifsclust.text.labels import fold
from ifsclust.values import Bools, Floats

_SHARE = r"([0-9]*\.?[0-9]+)"
_RANGE = rf"{_SHARE} ?%?(?: ?\.\. ?{_SHARE} ?%?)?"
# Other ways to type a range (>=50%, <=20% and =50-60%), each with its rewriting as LOW..HIGH.
_OTHER_RANGES = (
    (rf">=? ?{_SHARE}", r"=\1..100%"),
    (rf"<=? ?{_SHARE}", r"=0..\1%"),
    (rf"= ?{_SHARE} ?%? ?[-–] ?{_SHARE}", r"=\1..\2%"),
)


def judgments_file(given: object) -> tuple[str, str] | None:
    """The path and the priority, if the weights are given as FILE or as geometric-mean:FILE."""
    if isinstance(given, os.PathLike):
        return os.fspath(given), EIGENVECTOR
    if not isinstance(given, str):
        return None
    priority, _, path = given.partition(":")
    if priority in PRIORITIES and path:
        return path, priority
    # A word of letters alone names a formula. Text that ends like a file name is taken as one even
    # if it is missing, so that the error says so.
    exists = not given.isalpha() and os.path.isfile(expanded(given))  # noqa: PTH113
    return (given, EIGENVECTOR) if exists or re.fullmatch(r"[^=>]*\.[a-zA-Z]+", given) else None


def stated_weights(
    table: DecisionTable, given: Any, varied: Bools, own: Callable[[], TypedWeights | None]
) -> TypedWeights:
    """The weights that the user gave, in any of their forms.

    `varied` is false for a constant criterion. `own` returns the table's own weights, if it has
    any; the criteria that the user leaves out keep those proportions.
    """
    names = [criterion.name for criterion in table.criteria]
    categories = [criterion.category for criterion in table.criteria]
    if callable(given):
        given = given(table)
    if file := judgments_file(given):
        given = read_judgments(*file)
    # A criterion on which all items are equal counts only if somebody has given it a weight.
    weighted = {name for row in table.weights_rows for name, _ in row.cells}
    counted = varied | [name in weighted for name in names]
    named = _Criteria(names, categories, varied, counted, own)
    if isinstance(given, str):
        for typed, meant in _OTHER_RANGES:
            given = re.sub(rf"{typed} ?%(?= *(,|$))", meant, given)
        # A criterion named like "uptime >99%" must not make the text look like an order or a range.
        signs = fold(given)
        for name in (fold(name) for name in names if re.search(r"[<>]|\.\.", name)):
            signs = signs.replace(name, "")
        if ">" in signs and "<" not in signs:
            given = Order(given)
        elif ".." in signs:
            return named.in_ranges(given)
    if isinstance(given, Order):
        return named.in_order(given)
    if isinstance(given, Judgment):
        given = Judgments([given])
    if isinstance(given, Judgments):
        ignored = {fold(column.name) for column in table.ignored} - set(map(fold, names))
        places = [[] if fold(name) in ignored else named.places(name) for name in given.criteria]
        return named.judged(_with_experts_weights(given, table), places)
    return parse_weights(given, names, "criterion", counted, categories, own)


@attrs.frozen
class _Criteria:
    """A table's criteria, which judgments name one by one or by their category.

    `counted` says which of them get a weight even if the judgments do not name them.
    """

    names: Sequence[str]
    categories: Sequence[str]
    varied: Bools
    counted: Bools
    own: Callable[[], TypedWeights | None]

    def places(self, name: str) -> list[int]:
        return places_of(name, self.names, "criterion", self.categories)

    def others(self, places: Sequence[Sequence[int]]) -> list[int]:
        return sorted(set(np.flatnonzero(self.counted).tolist()).difference(*places))

    def in_order(self, order: Order) -> TypedWeights:
        """Weights from an order. The criteria that it leaves out share the last place.

        If the order names categories, each category that it leaves out counts as one name.
        """
        places, rest = list(map(self.places, order.names)), dict[str, list[int]]()
        by_category = any(len(each) > 1 for each in places)
        for j in self.others(places):
            rest.setdefault((by_category and self.categories[j]) or self.names[j], []).append(j)
        full = dict(zip(order.names, order.places, strict=True)) | dict.fromkeys(rest, np.inf)
        notes = [f"The order leaves out {listed(list(rest))}, which share its last place."]
        judgments = Judgments([Order(full)], notes=tuple(notes if len(rest) > 1 else ()))
        return self.judged(judgments, [*places, *rest.values()])

    def in_ranges(self, text: str) -> TypedWeights:
        """Weights from text such as "price=50..60%". The other criteria may have any weight."""
        ranges, places = {}, []
        for name, typed in named_entries(text):
            found = re.fullmatch(_RANGE, str(typed).strip())
            whole = 100 if "%" in str(typed) else 1
            if name is None or found is None or float(found[2] or found[1]) > whole:
                raise InputError(
                    f"{typed!r} is no range of weights. Write NAME=50..60%, and any other weight "
                    "beside it as a percentage."
                )
            ranges[name.strip()] = float(found[1]) / whole, float(found[2] or found[1]) / whole
            places.append(self.places(name))
        others = self.others(places)
        # If the table has weights, the others share one range, and keep their proportions in it.
        for rest in [others] if others and self.own() else ([j] for j in others):
            ranges[listed([self.names[j] for j in rest])] = 0, 1
            places.append(rest)
        return self.judged(Judgments([WeightRanges(ranges)]), places)

    def judged(self, judgments: Judgments, places: Sequence[Sequence[int]]) -> TypedWeights:
        """Weights from judgments. `places` holds the criteria's indices for each judged name."""
        covered = [j for each in places for j in each]
        if twice := sorted({self.names[j] for j in covered if covered.count(j) > 1}):
            raise InputError(f"{listed(twice)} would get two weights. Name each criterion once.")
        if others := [j for j in self.others(places) if self.varied[j]]:
            raise InputError(
                f"The judgments say nothing of {listed([repr(self.names[j]) for j in others])}. "
                "Add that to them, or leave it out of the table with --ignore."
            )
        own = self.own() if any(len(each) > 1 for each in places) else None
        spread: Floats = np.zeros((len(places), len(self.names)))
        for row, each in zip(spread, map(list, places), strict=True):
            shares = own.values[each] if own else np.ones(len(each))
            row[each] = shares / shares.sum() if shares.any() else 1 / max(len(each), 1)
        return TypedWeights(judgments.weights().values @ spread, judgments=judgments, spread=spread)


def _with_experts_weights(judgments: Judgments, table: DecisionTable) -> Judgments:
    """If the members are all experts of the table, give them their weights from there."""
    experts = table.panel.weights_by_name() if table.panel else {}
    if judgments.shares or not all(fold(part.member) in experts for part in judgments.parts):
        return judgments
    return attrs.evolve(judgments, shares={name: experts[fold(name)] for name in judgments.members})
