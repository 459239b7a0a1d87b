"""The roles that the user states with --role, and the check that each of them names something."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ifsclust.errors import InputError, suggestion
from ifsclust.reading.apply.locate import position_of
from ifsclust.reading.options import ReadOptions, as_entries
from ifsclust.reading.record import FIELD_ROLES, LINE_ROLES
from ifsclust.text.labels import fold

_KNOWN_ROLES = [*LINE_ROLES, *FIELD_ROLES, "item"]


class StatedRole(NamedTuple):
    """One --role. "Scores!row 9=derived" has the sheet "Scores" and the key "row 9"."""

    sheet: str
    key: str
    role: str


def stated_roles(options: ReadOptions) -> list[StatedRole]:
    stated = []
    for text in as_entries(options.role):
        key, _, role = (part.strip() for part in str(text).rpartition("="))
        if not key:
            raise InputError(f'--role takes LINE=ROLE, as in "Total=derived"; got {text!r}.')
        if (role := role.lower()) not in _KNOWN_ROLES:
            raise InputError(f"--role: there is no role {role!r}. {suggestion(role, _KNOWN_ROLES)}")
        sheet, _, line = key.rpartition("!")
        stated.append(
            StatedRole(sheet, line, role) if position_of(line) else StatedRole("", key, role)
        )
    return stated


def stated_as_ignored(options: ReadOptions, name: str) -> list[StatedRole]:
    """The entries of --role that leave out the line, the field or the sheet with this name."""
    return [x for x in stated_roles(options) if x.role == "ignored" and fold(x.key) == fold(name)]


def refuse_unmatched(
    stated: Iterable[StatedRole], matched: Collection[StatedRole], labels: Iterable[str]
) -> None:
    """Raise an error for the first role that named nothing, and suggest one of the `labels`."""
    for each in stated:
        if each in matched:
            continue
        name = f"{each.sheet}!{each.key}".removeprefix("!")
        if not position_of(each.key):
            known = dict.fromkeys(filter(None, labels))
            if fold(each.key) not in map(fold, known):
                advice = suggestion(each.key, known)
                raise InputError(f"--role: no row or column is labelled {name!r}. {advice}")
        elif each.role in (*LINE_ROLES, "item", "criterion"):
            raise InputError(f"--role: the table has nothing in {name}.")
        raise InputError(
            f"--role: {name!r} cannot take the role {each.role!r}. Name a criterion by its header, "
            "or give another role to a row or column by its position, as in row 9 or column B."
        )
