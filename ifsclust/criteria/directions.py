"""Applying the options that give the criteria their directions and their value scales."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from ifsclust.criteria.criterion import Criterion, Role
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.terms import judges
from ifsclust.criteria.value_scale import RULES, ValueScale, parse_scales
from ifsclust.errors import InputError, listed
from ifsclust.text.labels import Col, Cols, fold, split_names

# A table's `find_criteria`.
Finder = Callable[[Cols], list[Criterion]]


class Directed(NamedTuple):
    """The criteria, the names of those whose direction was stated, and notes for the user."""

    criteria: list[Criterion]
    said: set[str]
    notes: list[str]


def with_directions(
    criteria: Sequence[Criterion],
    roles: Sequence[Role],
    find: Finder,
    cost: Cols | None,
    benefit: Cols | None,
) -> Directed:
    """The criteria with the directions that `cost`, `benefit` and their headers give them.

    Once `cost` is given, every other criterion is a benefit, unless its header marks it as a cost.
    `cost` may also be "all", or "none", which overrides such headers.
    """
    headers = [role.name for role in roles] or [criterion.name for criterion in criteria]
    words = {"none", "all"} - set(map(fold, headers))
    entries = [] if cost is None else split_names(cost, headers)
    given = {fold(str(entry)) for entry in entries}
    columns = [entry for entry in entries if fold(str(entry)) not in words]
    no_costs = given == {"none"}
    costs = set() if no_costs else _named(find, columns)
    benefits = set() if benefit is None else _named(find, benefit)
    if both := sorted(costs & benefits):
        raise InputError(f"{both[0]!r} is named by both --cost and --benefit. Keep one.")
    marked = {role.name: role.marked for role in roles if role.marked}
    free = [c for c in criteria if kind_of(c).ordered and c.direction != "target"]
    if "all" in given & words:
        costs |= {c.name for c in free} - benefits - marked.keys()
    marked_costs, notes = {name for name in marked if marked[name] == "cost"}, []
    if overridden := marked_costs if no_costs else marked_costs & benefits:
        option, names = "--cost none" if no_costs else "--benefit", sorted(map(repr, overridden))
        notes.append(f"{option} overrides the header: more is better on {listed(names)}.")
    if judged := [repr(c.name) for c in criteria if c.name in costs and judges(c.terms)]:
        notes.append(
            f"As a cost, a good rating on {listed(judged)} counts against an item. If good "
            "means good for you, leave it out of --cost."
        )
    costs |= marked_costs - overridden
    directed = {
        c.name: attrs.evolve(c, direction="cost" if c.name in costs else "benefit")
        for c in free
        if cost is not None or c.name in benefits
    }
    said = costs | benefits | marked.keys()
    return Directed([directed.get(c.name, c) for c in criteria], said, notes)


def _named(find: Finder, wanted: Cols | list[Col]) -> set[str]:
    found = find(wanted)
    for criterion in found:
        if not kind_of(criterion).ordered:
            raise InputError(f"{criterion.name!r} is a category, which has no direction.")
    return {criterion.name for criterion in found}


def stated_scales(find: Finder, keywords: Mapping[str, Any]) -> dict[str, ValueScale]:
    """The scales that these keywords of `read_table` state, by criterion."""
    scales: dict[str, ValueScale] = {}
    for rule in RULES:
        for names, scale in (
            () if keywords.get(rule) is None else parse_scales(rule, keywords[rule])
        ):
            for criterion in find(names):
                if not kind_of(criterion).is_amount:
                    raise InputError(f"--{rule} cannot apply: {criterion.name!r} holds no numbers.")
                if (first := scales.setdefault(criterion.name, scale)) != scale:
                    raise InputError(
                        f"{criterion.name!r} has two scales, {first} and {scale}. Keep one."
                    )
    return scales


def with_scale(criterion: Criterion, scale: ValueScale | None) -> Criterion:
    """The criterion with this scale, or with its own if that is None.

    A target scale also sets the direction to "target".
    """
    if (scale := scale or criterion.value_scale) is None:
        return criterion
    direction = None if criterion.direction == "target" else criterion.direction
    return attrs.evolve(
        criterion, value_scale=scale, direction="target" if scale.rule == "target" else direction
    )
