"""The sheet of notes: what sets each group apart, who is out, what has changed, what to heed."""

from collections.abc import Iterator

from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted
from ifsclust.io.worksheet import Worksheet
from ifsclust.report import ranking_sentences, sentences
from ifsclust.report.answer import Answer
from ifsclust.report.workbook.layout import TITLE, Layout

_MOST_LINES = 200
_WIDTHS = (18, 55, 55)


def write_notes(answer: Answer, sheet: Worksheet) -> None:
    page = Layout(sheet, _WIDTHS)
    page.paragraph("Notes", **TITLE)
    for label, lines in _topics(answer):
        for number, line in enumerate(lines):
            page.paragraph(line, " " if number else label)
    sheet.set_print(sum(_WIDTHS))


def _topics(answer: Answer) -> Iterator[tuple[str, list[str]]]:
    table, grouping = answer.table, answer.grouping
    yield "Warnings", answer.warnings
    if grouping is not None:
        for k, group in enumerate(grouping.groups[:_MOST_LINES]):
            yield group.name, _group(answer, grouping, k)
        torn = grouping.explanation.borderline[:10]
        yield "Between groups", [sentences.borderline(grouping, item) for item in torn]
        yield "Stability", sentences.stability(grouping)
        yield "Changes", sentences.changes(grouping, _MOST_LINES)
        yield "No ranking", [] if answer.ranking else sentences.best_groups(grouping)
    yield "Excluded", ranking_sentences.excluded(table, _MOST_LINES)
    if answer.ranking is not None:
        limits = list(answer.weight_limits.items())[:_MOST_LINES]
        yield "If a weight moves", [f"{name}: {text}" for name, text in limits]
    yield "Experts differ on", answer.disputes
    yield "Columns left out", [f"{c.name}: {c.reason}" for c in table.ignored[:_MOST_LINES]]


def _group(answer: Answer, grouping: Grouping, k: int) -> list[str]:
    group, standing = grouping.groups[k], grouping.group_ranking
    head = f"{group.label}: {counted(group.size, 'item')}"
    if group.size > 1 and group.typical is not None:
        head += f", most typical {answer.name(group.typical)}"
    if standing is not None and (best := standing.best[k]) is not None:
        head += f", best {answer.name(best)}, mean score {standing.scores[k]:.3f}"
    traits = [*map(str, group.traits), *sentences.mostly(answer.mostly(group))]
    return [head + sentences.level(grouping, k), *traits]
