"""The decision table: named items rated on typed criteria."""

import attrs
import polars as pl

from ifsclust.decision.criterion import Criterion, Ignored
from ifsclust.values import Floats, Ints, Tabular, Value


@attrs.frozen(eq=False)
class Panel(Value):
    """The experts' own ratings, before they were merged into one row per item.

    Attributes:
        experts: Their names.
        weights: One for each expert, summing to 1.
        merge: "mean", "ifwa" or "ifwg".
        expert_of: For each rating row, its index into `experts`.
        item_of: For each rating row, its index into the table's items.
        columns: For each criterion, the cells of the rating rows.
    """

    experts: tuple[str, ...]
    weights: Floats
    merge: str
    expert_of: Ints
    item_of: Ints
    columns: tuple[Floats, ...]


@attrs.frozen(eq=False)
class DecisionTable(Value, Tabular):
    """Items rated on criteria, and what the reader decided on the way.

    Attributes:
        names: The items' names, as typed; row numbers where the table has none.
        criteria: What each column means.
        columns: For each criterion its read-only cells, NaN where blank: (n, 2) holding mu and
            nu for the kind "if", else (n,) holding the number, 1 or 0 for yes or no, or the
            index into a category's levels.
        ignored: The columns left out, apart from those that gave names, experts or classes.
        descriptions: Unused text columns, which describe the groups.
        truth: Known classes as text, null where blank; scored against and never used.
        panel: The experts' ratings, where several rated each item.
        original: The table's own columns, one row for each item, for writing results beside.
        source: The file's name, for messages.
        notes: Choices made in reading that the user should hear of.
    """

    names: pl.Series
    criteria: tuple[Criterion, ...]
    columns: tuple[Floats, ...]
    ignored: tuple[Ignored, ...] = attrs.field(default=(), eq=False)
    descriptions: pl.DataFrame = attrs.field(factory=pl.DataFrame, eq=False)
    truth: pl.Series | None = None
    panel: Panel | None = None
    original: pl.DataFrame = attrs.field(factory=pl.DataFrame, eq=False)
    source: str = attrs.field(default="", eq=False)
    notes: tuple[str, ...] = attrs.field(default=(), eq=False)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def items(self) -> tuple[str, ...]:
        """The items' names, in file order."""
        return tuple(self.names)
