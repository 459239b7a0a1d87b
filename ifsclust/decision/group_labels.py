"""The labels that a user gives to groups, as in G1=Premium."""

import re
from collections.abc import Iterable, Mapping

from ifsclust.clustering.partition import Partition
from ifsclust.errors import InputError, listed
from ifsclust.labels import fold
from ifsclust.table import DecisionTable

Names = str | Iterable[str] | Mapping[str, str]


def parse_names(names: Names) -> list[tuple[str, str]]:
    """(group or member, label) pairs. A comma parts two of them only where a G2= follows it."""
    if isinstance(names, Mapping):
        pairs = [(str(key), str(label)) for key, label in names.items()]
    else:
        texts = [names] if isinstance(names, str) else map(str, names)
        parts = (part for text in texts for part in re.split(r",(?=\s*[Gg][0-9]+\s*=)", text))
        pairs = [part.partition("=")[::2] for part in parts]
    for key, label in pairs:
        if not (key.strip() and label.strip()):
            raise InputError(f"--names takes a group and its label, as in G1=Premium; got {key!r}.")
    return [(key.strip(), label.strip()) for key, label in pairs]


def own_labels(names: Names, partition: Partition, table: DecisionTable) -> dict[str, str]:
    """Labels by the groups' names. A group is given by its name, or by one of its members."""
    groups, labels = {fold(name): name for name in partition.names}, dict[str, str]()
    for key, label in parse_names(names):
        if (group := groups.get(fold(key))) is None:
            try:
                group = [*partition.names, None][partition.labels[table.find_item(key)]]
            except InputError as error:
                known = listed(partition.names, most=12)
                raise InputError(
                    f"--names: {key!r} is none of the groups {known}. {error}"
                ) from None
        if group is None:
            raise InputError(f"--names: {key!r} is in no group.")
        if labels.setdefault(group, label) != label:
            raise InputError(f"--names gives {group} two labels: {labels[group]!r} and {label!r}.")
    if len(set(map(fold, labels.values()))) < len(labels):
        raise InputError("--names gives two groups the same label.")
    return labels
