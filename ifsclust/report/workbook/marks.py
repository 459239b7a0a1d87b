"""The sheet of marks: a row for each item and evaluator."""

from ifsclust.io.worksheet import Worksheet
from ifsclust.report.answer import Answer
from ifsclust.report.record import Marks
from ifsclust.report.workbook.layout import ASIDE, TITLE, Field, Layout

_MOST_CELLS = 100_000


def write_marks(answer: Answer, marks: Marks, sheet: Worksheet) -> None:
    items, experts, cells = zip(*marks.rows(_MOST_CELLS), strict=True)
    fields = [
        Field("Item", list(map(answer.short, items)), {"bold": True}),
        Field("Evaluator", [answer.short(answer.public(name)) for name in experts], {}),
    ]
    for j, words in zip(marks.places, zip(*cells, strict=True), strict=True):
        fields.append(Field(marks.panel.criteria[j].name, list(map(_as_cell, words))))
    page = Layout(sheet, [field.width for field in fields])
    page.paragraph("Each evaluator's marks", **TITLE)
    said = [marks.merging, *map(answer.public, marks.stood_aside(3))]
    if len(marks.absences) > 3:
        said.append("The sheet “notes” lists more who stood aside.")
    if len(items) < len(marks.panel.item_of):
        said.append(f"These are the first {len(items):,} rows. A .csv export has all.")
    page.paragraph(" ".join(said), **ASIDE)
    page.table(fields, 2)


def _as_cell(word: str) -> float | str:
    """A plain number stays a number, so that a reader can take the mean again."""
    return float(word) if word.removeprefix("-").replace(".", "", 1).isdecimal() else word
