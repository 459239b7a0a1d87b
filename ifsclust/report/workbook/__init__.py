"""The sheets of an exported workbook that are for people."""

from collections.abc import Callable
from functools import partial

from ifsclust.io.worksheet import Worksheet
from ifsclust.report.answer import Answer
from ifsclust.report.findings.result import public_findings
from ifsclust.report.listing import MOST_ITEMS, why_not_adjustable
from ifsclust.report.workbook.answer import write_answer
from ifsclust.report.workbook.marks import write_marks
from ifsclust.report.workbook.notes import write_notes
from ifsclust.report.workbook.scorecard import write_scorecard

# How many items are listed of a table too long to list whole. This keeps large exports fast.
_EXCERPT = 200


def front_sheets(answer: Answer, title: str | None) -> dict[str, Callable[[Worksheet], None]]:
    most = MOST_ITEMS if len(answer.table) <= MOST_ITEMS else _EXCERPT
    found = public_findings(answer, _EXCERPT)
    sheets: dict[str, Callable[[Worksheet], None]] = {
        "answer": partial(write_answer, answer, found, title, most)
    }
    if answer.ranking is not None and not why_not_adjustable(answer.ranking):
        sheets["scorecard"] = partial(write_scorecard, answer, most)
    if answer.marks is not None:
        sheets["marks"] = partial(write_marks, answer, answer.marks)
    return sheets | {"notes": partial(write_notes, answer, found)}
