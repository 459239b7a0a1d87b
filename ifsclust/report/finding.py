"""A finding is one thing that is said about a result, in plain text and with no layout."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self

# What a finding is for. The page and the workbook place each finding by its section.
Section = Literal[
    "heading",  # A title over the findings that follow.
    "result",  # The scores or the groups themselves, which the page draws in its own way.
    "answer",  # What a reader in a hurry needs.
    "check",  # What the person who signs should look at first.
    "basis",  # What counted, and how much.
    "record",  # What someone needs who checks or challenges an award.
    "warning",
    "method",  # How the result was found. Only this section may use the literature's terms.
]


class Table(NamedTuple):
    """A table of texts.

    Attributes:
        columns: Each column's header, followed by its cells.
        align: "l" or "r" for each column. The last letter also holds for any further columns.
        keys: How many leading columns identify a row. If there are any, a table that is too wide
            continues in a further table that repeats them. Otherwise its longest cells are wrapped.
    """

    columns: Sequence[Sequence[str]]
    align: str = "l"
    keys: int = 0

    @classmethod
    def of_rows(
        cls, headers: Sequence[str], rows: Iterable[Sequence[str]], align: str = "l", keys: int = 0
    ) -> Self:
        return cls(list(zip(headers, *rows, strict=True)), align, keys)


class Finding(NamedTuple):
    """Some lines of text under a label, perhaps below a table. A heading has only its label.

    Attributes:
        total: How many lines there are in all, if `lines` holds only the first of them.
    """

    section: Section
    label: str
    lines: Sequence[str] = ()
    total: int = 0
    table: Table | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.lines or self.table or self.section == "heading")

    def first(self, most: int) -> list[str]:
        """The first `most` lines, followed by a count of any that are left off."""
        shown = list(self.lines[:most])
        left = max(self.total, len(self.lines)) - len(shown)
        return [*shown, f"and {left:,} more"] if left else shown


def heading(text: str) -> Finding:
    return Finding("heading", text)


def tabled(table: Table, *notes: str) -> Finding:
    """A table of results, with any lines that go below it."""
    return Finding("result", "", notes, table=table)
