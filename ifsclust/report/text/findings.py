"""The list of findings, laid out for a terminal."""

from rich.console import RenderableType

from ifsclust.report.answer import Answer
from ifsclust.report.findings import findings
from ifsclust.report.text.terminal import labelled, under

_ITEMS, _LINES = 3, 25


def findings_text(answer: Answer, hint: str = "", explain: bool = False) -> RenderableType:
    """The findings in plain words and a `hint` on getting all items; or those on the method."""
    details = ("method",) if answer.grouping is None else ("method", "record")
    lines = [
        line
        for each in findings(answer, _LINES if explain else _ITEMS)
        if (each.section in details) == explain
        for line in under(each.label, each.first(_LINES))
    ]
    return labelled([*lines, ("All items", hint)] if hint else lines)
