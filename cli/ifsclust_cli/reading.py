"""The FILE argument and the reading options, shared by every command that takes a table."""

import functools
from typing import Any

import attrs
import click

from ifsclust.algebra.aggregation import AGGREGATES
from ifsclust.table import DecisionTable, read_table
from ifsclust_cli.bundles import Command, bundle
from ifsclust_cli.printing import show_notes


def _columns(help: str) -> dict[str, Any]:
    return {"metavar": "COLS", "multiple": True, "help": help}


# Each is a keyword of read_table.
_OPTIONS: dict[str, dict[str, Any]] = {
    "id": {"metavar": "COL", "help": "The column of the items' names."},
    "ignore": _columns("Leave these columns out."),
    "use": _columns("Take only these columns as criteria."),
    "category": _columns("Take these columns of labels as criteria."),
    "truth": {"metavar": "COL", "help": "Known classes: scored against, never used."},
    "cost": _columns("Criteria on which less is better, or none. The rest are benefits."),
    "benefit": _columns("Criteria on which more is better."),
    "range": {
        "metavar": "COL=LOW..HIGH",
        "multiple": True,
        "help": "Give points on a number by its place in this range.",
    },
    "expert": {"metavar": "COL", "help": "The column of experts, or sheets for one sheet each."},
    "expert_weights": {"metavar": "LIST", "help": "Such as buyer=2,chef=1, or importance words."},
    "merge": {
        "type": click.Choice(list(AGGREGATES)),
        "help": "How experts' ratings merge.  [default: mean]",
    },
    "terms": {"metavar": "FILE", "help": "Your own rating words, as rows of term, mu, nu."},
    "missing": {"metavar": "WORDS", "multiple": True, "help": "More ways to write a blank."},
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook, by name or position."},
    "header": {
        "metavar": "ROW",
        "type": click.IntRange(min=0),
        "help": "The header's row number, or 0 for none.",
    },
    "encoding": {"metavar": "NAME", "help": "The text's encoding, such as gbk or cp1252."},
    "decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark."},
}


@attrs.frozen
class TableSource:
    """A table that the user named, not yet read, with the reading options that were given."""

    path: str
    options: dict[str, Any]

    @property
    def inputs(self) -> tuple[str, ...]:
        """The files that no output may overwrite."""
        return tuple(p for p in (self.path, self.options.get("terms")) if p and p != "-")

    def read(self, **overrides: Any) -> DecisionTable:
        """Read the table, and print its notes to standard error."""
        table = read_table(self.path, **(self.options | overrides))
        show_notes(table.notes)
        return table


def table_input(command: Command) -> Command:
    """Add FILE and the reading options to a command, which gets them as one argument, `source`."""

    @functools.wraps(command)
    def with_source(file: str, reading: dict[str, Any], **arguments: Any) -> None:
        command(source=TableSource(file, reading), **arguments)

    return click.argument("file")(bundle(_OPTIONS, "reading", dict)(with_source))
