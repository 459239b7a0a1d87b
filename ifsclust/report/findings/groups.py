"""The groups themselves: each one's members, and what sets it apart."""

from collections.abc import Iterator

import numpy as np

from ifsclust.decision.explanation import Group
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed
from ifsclust.report.answer import Answer
from ifsclust.report.finding import Finding, heading

# Up to this many items, every member is named.
LISTED_IN_FULL = 40
_GROUPS_IN_FULL, _GROUPS_SHOWN = 4, 40


def of_groups(answer: Answer, grouping: Grouping) -> Iterator[Finding]:
    yield heading(size(grouping))
    short = len(grouping.table) <= LISTED_IN_FULL
    most = LISTED_IN_FULL if short else 5
    in_full = grouping.c <= _GROUPS_IN_FULL
    for k, group in enumerate(grouping.groups[:_GROUPS_SHOWN]):
        head = f"{group.label}: {counted(group.size, 'item')}"
        members = listed(grouping.members(k, most), most, group.size)
        if group.size == 1 or (short and not in_full):
            head, members = f"{head} ({members})", ""
        elif group.typical is not None:
            head += f", most typical {grouping.table.names[group.typical]}"
        if in_full:
            fit = f", fit {group.certainty:.0%}" if group.size and grouping.partition.m > 1 else ""
            yield heading(f"{group.name}  {head}{fit}")
            yield Finding("result", "  Members".ljust(12), [members] if members else [])
            yield Finding("result", "  Stands out", traits(answer, group) if group.size else [])
        else:
            brief = [trait.brief for trait in group.traits]
            brief += [f"{column} mostly {value}" for column, value, _ in answer.mostly(group)[:1]]
            yield Finding("result", group.name.ljust(3), [head, "; ".join(brief)])
    if grouping.c > _GROUPS_SHOWN:
        yield Finding("result", "", [f"and {counted(grouping.c - _GROUPS_SHOWN, 'more group')}"])


def traits(answer: Answer, group: Group) -> list[str]:
    """The criteria on which a group stands out, and the labels that most of its members have."""
    mostly = (f"mostly {x} ({column}, {share:.0%})" for column, x, share in answer.mostly(group))
    return [*map(str, group.traits), *mostly]


def size(grouping: Grouping) -> str:
    grouped = sum(group.size for group in grouping.groups)
    total = grouping.sample_of or len(grouping.table)
    items = counted(total, "item")
    if grouped < total:
        items = f"{grouped:,} of {items}"
    groups = counted(grouping.c, *(("class", "classes") if grouping.classes else ("group",)))
    if grouping.clear_groups is False:
        return f"No clear groups. The best split of {items} into {groups} is below."
    return f"{items} in {groups}"


def headline(answer: Answer) -> str:
    """The winner, or else the groups."""
    if answer.ranking is None or (answer.grouping and answer.grouping.classes):
        assert answer.grouping is not None
        return "No clear groups" if answer.grouping.clear_groups is False else size(answer.grouping)
    first = np.flatnonzero(answer.ranking.first)
    if len(first) > 1:
        return f"{listed(list(map(answer.name, first[:3])), 3, len(first))} share first place"
    name, hint = answer.name(first[0]), answer.hint(first[0])
    return f"{name} ({hint}) ranks first" if hint else f"{name} ranks first"
