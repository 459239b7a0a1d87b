"""The labels that a user gives to groups, as in G1=Premium."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ifsclust.clustering.partition import Partition
from ifsclust.errors import InputError, listed
from ifsclust.table import DecisionTable
from ifsclust.text.labels import fold

Names = str | Iterable[str] | Mapping[str, str]


def parse_names(names: Names) -> list[tuple[str, str]]:
    """(group or member, label) pairs. Only the last comma between two "=" separates pairs."""
    if isinstance(names, Mapping):
        pairs = [(str(key), str(label)) for key, label in names.items()]
    else:
        texts = [names] if isinstance(names, str) else map(str, names)
        parted = (re.sub(r"(=[^=]*),(?=[^,=]+=)", "\\1\0", text) for text in texts)
        parts = (part for text in parted for part in text.split("\0"))
        pairs = [part.partition("=")[::2] for part in parts]
    for key, label in pairs:
        if not (key.strip() and label.strip()):
            raise InputError(f"--names takes a group and its label, as in G1=Premium; got {key!r}.")
    return [(key.strip(), label.strip()) for key, label in pairs]


def own_labels(names: Names, partition: Partition, table: DecisionTable) -> dict[str, str]:
    """Labels by the groups' names. A group is given by its name, by one member, or by several.

    Several members may have moved or left since they were listed. The label goes to the group that
    holds most of those that remain, unless another label has more members there.
    """
    groups, labels = {fold(name): name for name in partition.names}, dict[str, str]()
    keys: dict[str, list[str]] = {}
    for key, label in dict.fromkeys(parse_names(names)):
        keys.setdefault(label, []).append(key)
    claims = []
    for label, given in keys.items():
        if len(given) > 1 and not groups.keys() & map(fold, given):
            held = Counter(partition.labels[table.names.is_in(given).to_numpy()].tolist())
            for k, count in held.most_common(1):
                if k >= 0 and 2 * count > held.total():
                    claims.append((-count, partition.names[k], label))
            continue
        for key in given:
            group = groups.get(fold(key)) or _group_of(key, partition, table)
            if labels.setdefault(group, label) != label:
                both = f"{labels[group]!r} and {label!r}"
                raise InputError(f"--names gives {group} two labels: {both}.")
    for _, group, label in sorted(claims):
        labels.setdefault(group, label)
    if len(set(map(fold, labels.values()))) < len(labels):
        raise InputError("--names gives two groups the same label.")
    return labels


def _group_of(member: str, partition: Partition, table: DecisionTable) -> str:
    try:
        k = int(partition.labels[table.find_item(member)])
    except InputError as error:
        known = listed(partition.names, most=12)
        raise InputError(f"--names: {member!r} is none of the groups {known}. {error}") from None
    if k < 0:
        raise InputError(f"--names: {member!r} is in no group.")
    return partition.names[k]
