"""The sheet of notes: what sets each group apart, every finding in full, and the input."""

from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted
from ifsclust.io.worksheet import Worksheet
from ifsclust.report.answer import Answer
from ifsclust.report.finding import Finding
from ifsclust.report.findings.groups import traits
from ifsclust.report.page.provenance import facts
from ifsclust.report.workbook.layout import TITLE, Layout

_MOST_LINES = 200
_WIDTHS = (18, 55, 55)
_ENTROPY = "On the sheet “weights”, entropy is how undecided a criterion's cells are, from 0 to 1."
_SEPARATION = "Separation is how much of the difference between the groups comes from a criterion."


def write_notes(answer: Answer, found: list[Finding], sheet: Worksheet) -> None:
    page = Layout(sheet, _WIDTHS)
    page.paragraph("Notes", **TITLE)
    if (grouping := answer.grouping) is not None:
        for k, group in enumerate(grouping.groups[:_MOST_LINES]):
            page.lines(group.name, _group(answer, grouping, k))
    for finding in found:
        page.lines(finding.label, finding.first(_MOST_LINES))
    for label, lines in facts(answer).items():
        if label != "Reading":  # The sheet of settings has the reader's notes.
            page.lines(label, lines)
    page.lines("Terms", [_ENTROPY, _SEPARATION] if grouping else [_ENTROPY])
    sheet.set_print(sum(_WIDTHS))


def _group(answer: Answer, grouping: Grouping, k: int) -> list[str]:
    group = grouping.groups[k]
    head = f"{group.label}: {counted(group.size, 'item')}"
    if group.size > 1 and group.typical is not None:
        head += f", most typical {answer.name(group.typical)}"
    return [head, *traits(answer, group)]
