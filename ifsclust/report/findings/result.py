"""The findings on a grouping or a ranking, which the terminal, the page and the workbook share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, get_args

from ifsclust.ranking.result import Difference, Ranking
from ifsclust.report import formulas
from ifsclust.report.answer import Answer
from ifsclust.report.finding import Finding, Section
from ifsclust.report.findings import award, scores, table
from ifsclust.report.findings.changes import of_changes
from ifsclust.report.record import requirements, sums

if TYPE_CHECKING:
    from ifsclust.decision.grouping import Grouping

# How many items a finding names in the terminal: by default, and under --explain.
_ITEMS, _EXPLAINED_ITEMS = 3, 25


def of_result(
    result: "Grouping | Ranking",
    explain: bool = False,
    saved: bool = False,
    why: Difference | None = None,
) -> Iterator[Finding]:
    """What `cluster`, `classify` and `rank` print.

    Args:
        explain: Begin with the intermediate tables, and the findings that are otherwise left out.
        saved: The items went to a file, so there is no need to say how to get them all.
        why: Two items of a ranking to compare, in place of the whole ranking.
    """
    answer = Answer.of(result, "summary")
    details = ("method",) if isinstance(result, Ranking) else ("method", "record")
    if explain:
        from ifsclust.report.findings.explanation import of_steps

        yield from of_steps(result)
        yield from (x for x in findings(answer, _EXPLAINED_ITEMS) if x.section in details)
    if isinstance(result, Ranking) and why is not None:
        yield from scores.of_difference(result, why)
        yield table.exclusions(result.table, _ITEMS)
        return
    if isinstance(result, Ranking):
        yield from scores.best_items(answer, result)
        is_cut = len(result.order) > scores.IN_FULL
        advice = "--out ranks.csv writes each item's rank and score."
    else:
        from ifsclust.report.findings import groups

        yield from groups.of_groups(answer, result)
        is_cut = len(result.table) > groups.LISTED_IN_FULL
        out = "groups.csv" if result.sample_of is None else "groups/"
        advice = f"--out {out} writes each item's group and memberships."
    yield from (x for x in findings(answer, _ITEMS) if x.section not in details)
    if is_cut and not saved:
        yield Finding("basis", "All items", [advice])


def findings(answer: Answer, most: int) -> list[Finding]:
    """The findings in the order of their sections. A list of items holds up to `most` of them."""
    found = [*award.of_award(answer, most)] if answer.ranking else []
    warnings = list(answer.ranking.warnings if answer.ranking else ())
    if answer.grouping is not None:
        from ifsclust.report.findings import grouping  # A ranking alone need not load clustering.

        found += grouping.of_grouping(answer, answer.grouping, most)
        warnings[:0] = grouping.warnings(answer.grouping)
    disputed = answer.grouping.disagreements if answer.grouping else answer.table.disagreements()
    found += [
        *of_changes(answer, most),
        table.exclusions(answer.table, most),
        Finding("check", "Answers", answer.table.answers),
        table.disputes(answer.table, disputed[: min(most, 5)]),
        table.left_out(answer.table),
        *_of_record(answer, most),
        table.warnings(each for each in warnings if each not in answer.table.answers),
    ]
    order = get_args(Section)
    return sorted((x for x in found if not x.is_empty), key=lambda x: order.index(x.section))


def public_findings(answer: Answer, most: int) -> list[Finding]:
    """The findings for a page or a workbook, which is passed on to others."""
    return [x._replace(lines=list(map(answer.public, x.lines))) for x in findings(answer, most)]


def _of_record(answer: Answer, most: int) -> Iterator[Finding]:
    yield Finding("record", "Must-haves", requirements(answer.table))
    if (marks := answer.marks) is not None:
        yield Finding("record", "Evaluators", marks.evaluators(max(most, 6)))
        yield Finding("record", "Stood aside", marks.stood_aside(most), len(marks.absences))
    rules = formulas.rules(answer.ranking.value_functions.values() if answer.ranking else ())
    if rules:
        rules.insert(0, "A cell x earns a share of its criterion's weight. That share is, for")
    yield Finding("record", "Points", [*rules, *sums(answer.table)])
