"""A grouping in plain sentences, shared by the terminal and the page."""

from ifsclust.decision.explanation import Borderline, Group
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed

INDEX_NAMES = {
    "modified_partition_coefficient": "modified coefficient",
    "silhouette": "silhouette",
    "xie_beni": "Xie-Beni",
}


def headline(grouping: Grouping) -> str:
    items = counted(sum(group.size for group in grouping.groups), "item")
    groups = counted(grouping.c, "group")
    if grouping.clear_groups is False:
        return f"No clear groups. The best split of {items} into {groups} is below."
    return f"{items} in {groups}"


def method(grouping: Grouping) -> str:
    """How the groups were found, as in "ifs-fcm, m = 2, entropy weights"."""
    partition = grouping.partition
    parts = [partition.method, f"m = {partition.m:.3g}" if partition.m > 1 else ""]
    parts.append(f"{grouping.recipe.weighting} weights")
    return ", ".join(filter(None, parts))


def mostly(group: Group) -> str:
    return "; ".join(
        f"mostly {value} ({column}, {share:.0%})" for column, value, share in group.mostly
    )


def borderline(grouping: Grouping, item: Borderline) -> str:
    """As in "y1: G1 0.45 by comfort, or G2 0.40 by safety"."""
    sides = [
        f"{grouping.groups[k].name} {grade:.2f}" + (f" by {' and '.join(pulls)}" if pulls else "")
        for k, grade, pulls in zip(item.groups, item.memberships, item.pulls, strict=True)
    ]
    return f"{grouping.table.names[item.row]}: {', or '.join(sides)}"


def certainty(grouping: Grouping) -> str:
    """How sure the grouping as a whole is."""
    verdict = {
        True: "The groups are clear: tables with no structure split far worse.",
        False: "Tables with no structure split about as well, so do not rely on these groups.",
        None: "Too few items or groups to test against chance.",
    }[grouping.clear_groups]
    silhouette = grouping.validity.silhouette
    return verdict if silhouette is None else f"{verdict} Silhouette {silhouette:.2f} (1 is best)."


def left_out(grouping: Grouping) -> list[str]:
    """The unused columns, a line for each reason, with the option that brings them in."""
    alike: dict[tuple[str, str], list[str]] = {}
    for column in grouping.table.ignored:
        option = column.remedy.split(" ")[0] if column.remedy.startswith("--") else column.remedy
        alike.setdefault((column.reason, option), []).append(column.name)
    return [
        f"{listed(names, most=12)} ({reason}{f'; to use: {option} COL' if option else ''})"
        for (reason, option), names in alike.items()
    ]


def choice(grouping: Grouping) -> str:
    """Why this many groups, as in "Chose 3 groups: silhouette is best at 3, ..."."""
    assert grouping.choice is not None
    votes = [f"{INDEX_NAMES[index]} {c}" for index, c in grouping.choice.votes.items()]
    chosen = f"Chose c = {grouping.choice.c}"
    return f"{chosen}. Best c by {', '.join(votes)}." if votes else f"{chosen}."
