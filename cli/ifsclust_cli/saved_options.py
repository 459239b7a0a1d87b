"""How the options of a settings file combine with those that are typed."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ifsclust.clustering.methods.registry import METHODS, load_installed, method_options
from ifsclust.criteria.conditions.parsing import SIGN
from ifsclust.criteria.value_scale import RULES, parse_scales
from ifsclust.decision.group_labels import parse_names
from ifsclust.decision.pipeline import AUTO, FOR_ANY_METHOD
from ifsclust.errors import InputError, suggestion
from ifsclust.ranking.rank import METHOD_OF_OPTION, RANKINGS
from ifsclust.text.labels import fold, split_names

# These options are lists, whose typed entries add to the saved ones. Each maps to the options that
# can overrule it: a typed `--benefit price` drops price from a saved `cost`. A typed --use means
# "only these", and so replaces the saved one.
_OVERRULED_BY = {
    "cost": ("cost", "benefit"),
    "benefit": ("cost", "benefit"),
    "category": ("category", "number"),
    "number": ("category", "number"),
    "ignore": ("ignore", "use"),
    "use": ("ignore",),
    "missing": (),
    **dict.fromkeys(RULES, tuple(RULES)),
    **dict.fromkeys(("real", "slip"), ("real", "slip")),
    "exclude": ("exclude",),
    "require": ("require",),
    "names": ("names",),
    "role": ("role",),
    "roll_up": ("roll_up",),
}


def combined(
    saved: Mapping[str, Any], typed: Mapping[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """The options to run with, and the names of the saved ones that were replaced whole."""
    values, replaced = without_overruled(saved, typed), []
    for name, value in typed.items():
        # "none" says that there are no costs, so it can neither be added nor added to.
        no_costs = name == "cost" and any(map(_is_none, (value, values.get(name, ()))))
        if name in _OVERRULED_BY and name != "use" and not no_costs:
            value = tuple(dict.fromkeys([*values.get(name, ()), *value]))
        elif saved.get(name, value) != value:
            replaced.append(name)
        values[name] = value
    return values, replaced


def without_overruled(saved: Mapping[str, Any], typed: Mapping[str, Any]) -> dict[str, Any]:
    """The saved options, without the list entries that a typed option overrules."""
    values = dict(saved)
    for name in saved.keys() & _OVERRULED_BY:
        entries = (
            entry
            for rival in _OVERRULED_BY[name]
            for entry in _entries(rival, typed.get(rival, ()))
        )
        overruled = {subject for entry in entries for subject in _subjects(name, entry)}
        values[name] = ()
        for text in saved[name]:
            entries_of_text = _entries(name, [text])
            kept = [each for each in entries_of_text if not overruled & _subjects(name, each)]
            # A text stays whole where it can, since its comma may be part of one column's name.
            values[name] += (text,) if kept == entries_of_text else tuple(kept)
        if name == "use" and not values[name]:
            # An empty list would take every column, so the reader is left to name the conflict.
            values[name] = saved[name]
    return values


def _entries(name: str, texts: Iterable[str]) -> list[str]:
    """A list's entries one by one. One text may hold several, with commas between."""
    if name in RULES and name != "amount":
        scales = parse_scales(name, texts)
        return [f"{each}={scale.ends}" for names, scale in scales for each in split_names(names)]
    if name == "names":
        return [f"{group}={label}" for group, label in parse_names(texts)]
    whole = name in ("require", "exclude", "real", "slip", "role", "roll_up")
    return list(texts) if whole else list(map(str, split_names(texts)))


def _subjects(name: str, entry: str) -> set[str]:
    """The names that an entry is about, such as a column. Entries that share one conflict."""
    if name == "names":
        return set(map(fold, entry.split("=", 1)))
    if name in ("role", "roll_up"):
        # An entry with no "=" is the column to roll up by. All such entries have the subject "".
        return {fold(entry.rpartition("=")[0])}
    if name == "require":
        return {fold(re.split(SIGN, entry)[0])}
    return {fold(entry.rsplit("=", 1)[0] if name in (*RULES, "exclude") else entry)}


def _is_none(costs: Iterable[str]) -> bool:
    return list(map(fold, costs)) == ["none"]


def methods_by_family(texts: list[str], ranking: bool, source: str) -> tuple[list[str], list[str]]:
    """Split saved methods into those of this run's kind, ranking or grouping, and the others."""
    names = list(map(str, split_names(texts)))
    for name in names:
        if name not in (*RANKINGS, AUTO):
            load_installed(name)
        if name not in (known := [*RANKINGS, AUTO, *METHODS]):
            raise InputError(f"{source} has the unknown method {name!r}. {suggestion(name, known)}")
    suited = [name for name in names if (name in RANKINGS) == ranking]
    return suited, [name for name in names if name not in suited]


def has_effect(name: str, values: Mapping[str, Any], ranking: bool) -> bool:
    """Whether a saved option bears on this run. It may have been saved for another method."""
    method = values.get("method")
    if name == "entropy":
        return values.get("weights", "auto").lower() in ("auto", "entropy")
    if ranking and name in METHOD_OF_OPTION:
        return METHOD_OF_OPTION[name] == (method or "points")
    if method in METHODS and name in method_options():
        return name in METHODS[method].options | FOR_ANY_METHOD
    return True
