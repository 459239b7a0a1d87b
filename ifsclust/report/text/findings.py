"""The list of findings, laid out for a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from ifsclust.criteria.criterion import Code, Reason
from ifsclust.errors import counted, listed
from ifsclust.report.answer import Answer
from ifsclust.report.findings import exclusions, findings
from ifsclust.report.text.terminal import labelled, plain, under
from ifsclust.table import DecisionTable

_ITEMS, _LINES = 3, 25


def findings_text(answer: Answer, hint: str = "", explain: bool = False) -> RenderableType:
    """The findings in plain words, and a `hint` on how to get all the items.

    With `explain`, it gives only the details that the default text leaves out.
    """
    details = ("method",) if answer.grouping is None else ("method", "record")
    lines = [
        line
        for each in findings(answer, _LINES if explain else _ITEMS)
        if (each.section in details) == explain
        for line in under(each.label, each.first(_LINES))
    ]
    return labelled([*lines, ("All items", hint)] if hint else lines)


def closing(
    table: DecisionTable, warnings: Sequence[str], lines: Sequence[str] = ()
) -> Iterator[RenderableType]:
    """The end of any other command's text: `lines`, what was left out, and the warnings."""
    unused: dict[Reason, list[str]] = {}
    for column in table.ignored:
        unused.setdefault(column.why, []).append(column.name)
    said = [*lines, *(f"Left out: {listed(names, 12)} ({why})." for why, names in unused.items())]
    if count := len(table.excluded):
        said.append(f"Excluded, {counted(count, 'item')}:")
        said += [f"  {line}" for line in exclusions(table, 5).first(5)]
    if Reason(Code.TEXT) in unused:
        said.append("For rating words of your own, give --terms FILE.")
    said += [f"Warning: {warning}" for warning in warnings]
    if said:
        yield from map(plain, ["", *said])
