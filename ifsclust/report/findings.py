"""The one list of what is said about a result. The terminal, the page and the workbook lay it out.

A new statement about a grouping or a ranking is a line here, and then appears in all three.
"""

from collections.abc import Iterator
from typing import Literal, get_args

import attrs
import numpy as np

from ifsclust.decision.cluster import NO_CLEAR_GROUPS
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import listed
from ifsclust.ranking.result import Ranking
from ifsclust.report import ranking_sentences, record, segments, sentences, weight_sentences
from ifsclust.report.answer import Answer, are_numbers
from ifsclust.table import DecisionTable

# The sections, in the order in which they are shown.
Section = Literal["answer", "check", "basis", "record", "warning", "method"]


@attrs.frozen
class Finding:
    """Some lines of plain text under a label.

    Attributes:
        section: "answer" is for a reader in a hurry, "check" and "warning" for one who must sign,
            "basis" says what counted, and "record" is for one who checks the award. Only "method"
            may use the literature's terms.
        total: How many lines there are in all, of which `lines` may hold only the first.
    """

    section: Section
    label: str
    lines: list[str]
    total: int = 0

    def first(self, most: int) -> list[str]:
        """The first `most` lines, followed by a count of any that are left off."""
        shown = self.lines[:most]
        left = max(self.total, len(self.lines)) - len(shown)
        return [*shown, f"and {left:,} more"] if left else shown


def findings(answer: Answer, most: int) -> list[Finding]:
    """The findings in the order of reading. A list of items holds up to `most` of them."""
    table = answer.table
    found = [
        *(() if answer.ranking is None else _of_ranking(answer, answer.named, most)),
        *(() if answer.grouping is None else _of_grouping(answer, answer.grouping, most)),
        *_of_changes(answer, most),
        exclusions(table, most),
        Finding("check", "Answers", list(table.answers)),
        Finding("check", "Disputed", sentences.disputes(answer, min(most, 5))),
        Finding("check", "Left out", sentences.left_out(table)),
        *_of_record(answer, most),
        Finding("warning", "Warning", _warnings(answer)),
    ]
    order = get_args(Section)
    return sorted((each for each in found if each.lines), key=lambda x: order.index(x.section))


def public_findings(answer: Answer, most: int) -> list[Finding]:
    """The findings for a page or a workbook, which is passed on to others."""
    found = findings(answer, most)
    return [attrs.evolve(each, lines=list(map(answer.public, each.lines))) for each in found]


def exclusions(table: DecisionTable, most: int) -> Finding:
    """The first items that were excluded, each with its reason."""
    names, reasons = table.excluded.names[:most], table.excluded.reasons[:most]
    prefix = "Item " if are_numbers(names) else ""
    lines = [f"{prefix}{name}: {why}" for name, why in zip(names, reasons, strict=True)]
    return Finding("answer", "Excluded", lines, len(table.excluded))


def _of_record(answer: Answer, most: int) -> Iterator[Finding]:
    yield Finding("record", "Must-haves", record.requirements(answer.table))
    if (marks := answer.marks) is not None:
        yield Finding("record", "Evaluators", marks.evaluators(max(most, 6)))
        yield Finding("record", "Stood aside", marks.stood_aside(most), len(marks.absences))
    functions = answer.ranking.value_functions.values() if answer.ranking else ()
    points = [*ranking_sentences.valuation(functions), *record.sums(answer.table)]
    yield Finding("record", "Points", points)


def _of_ranking(answer: Answer, ranking: Ranking, most: int) -> Iterator[Finding]:
    say, alone = ranking_sentences, answer.grouping is None
    if answer.grouping is not None and answer.grouping.classes is not None:
        yield Finding("basis", "Scored by", say.weights(ranking))
        return
    winners = np.flatnonzero(ranking.ranks == 1)
    for row in winners[:3].tolist():
        about = answer.about(row)
        if about and len(winners) > 1:
            about[0] = f"{answer.name(row)} has {about[0]}"
        yield Finding("answer", "Winner", about)
    yield Finding("answer", "Why", [say.why_first(ranking)])
    unstated = weight_sentences.open_weights(ranking) if alone else []
    leaders = answer.table.names.gather(ranking.order[:2])
    missed = answer.marks.missed(leaders) if answer.marks else []
    yield Finding(
        "answer", "How safe", [say.safety(ranking), *missed, *unstated, *say.wins(ranking)]
    )
    yield Finding("answer", "Benchmark", say.best_excluded(ranking))
    yield Finding("check", "First", weight_sentences.central_weights(ranking, min(most, 5)))
    yield Finding("check", "Committee", weight_sentences.committee(ranking))
    yield Finding("basis", "Weights" if alone else "Ranked by", say.weights(ranking))
    if alone:
        yield Finding("check", "Outdone", say.dominated(ranking))
    yield Finding("method", "Ranking by", [f"{ranking.method}, {ranking.weighting} weights"])
    limits = [f"{name}: {text}" for name, text in answer.weight_limits.items()]
    yield Finding("method", "Weight limits", limits[:most], len(limits))


def _of_grouping(answer: Answer, grouping: Grouping, most: int) -> Iterator[Finding]:
    yield Finding("answer", "Shares", segments.shares(grouping))
    yield Finding("answer", "How sure", [sentences.certainty(grouping)])
    yield Finding("answer", "Sizes", segments.size_limit(grouping))
    # Without a ranking, these lines say how to get one, which is no part of the answer.
    section: Section = "check" if grouping.ranking is None else "basis"
    yield Finding(section, "Ranking", sentences.best_groups(answer))
    yield Finding("basis", "Best items", sentences.best_items(answer))
    yield Finding("check", "Accuracy", sentences.accuracy(grouping))
    if (classes := grouping.classes) is not None:
        unsure, near = len(classes.open_rows), len(classes.near_rows)
        yield Finding("check", "Uncertain", segments.open_items(answer, classes, most), unsure)
        yield Finding("check", "Near", segments.near_items(answer, classes, most), near)
        return
    if grouping.partition.m > 1 and grouping.c > 1:
        explanation = grouping.explanation
        between = [sentences.borderline(answer, item) for item in explanation.borderline[:most]]
        yield Finding("check", "Between", between, len(explanation.between))
    yield Finding("check", "Stability", sentences.stability(grouping))
    yield Finding("check", "Sample", sentences.sampling(grouping))
    if not grouping.recipe.precomputed:
        yield from _what_counted(grouping)
    yield Finding("method", "Method", sentences.method(grouping))
    yield Finding("method", "How many", sentences.choice(grouping))
    yield Finding("method", "How far apart", sentences.silhouette(grouping))


def _of_changes(answer: Answer, most: int) -> Iterator[Finding]:
    if (changes := (answer.grouping or answer.named).changes) is None:
        return
    most = max(most, 6)
    for cause in ("item", None):
        yield Finding("check", "Moved", *segments.moves(changes, cause, most))
    yield Finding("check", "Shifted", segments.shifts(answer, changes, most))
    yield Finding("check", "Big changes", segments.large_changes(changes, most), len(changes.large))
    yield Finding("check", "Changes", segments.arrivals(changes))


def _what_counted(grouping: Grouping) -> Iterator[Finding]:
    criteria, weights, ranking = grouping.table.criteria, grouping.weights.values, grouping.ranking
    same = ranking is not None and np.allclose(ranking.weights.values, weights)
    if not (grouping.learned or same):
        yield Finding("basis", "Weights", [ranking_sentences.shares(criteria, weights)])
    if grouping.c > 1:
        shares = grouping.importances if grouping.learned else grouping.explanation.separation
        yield Finding("basis", "Grouped by", [ranking_sentences.shares(criteria, shares, 0)])
    if grouping.log_scaled:
        yield Finding("basis", "Log scale", [listed(list(grouping.log_scaled), 12)])


def _warnings(answer: Answer) -> list[str]:
    """Each warning once. That no groups are clear is already said under "How sure"."""
    results = (each for each in (answer.grouping, answer.ranking) if each is not None)
    said = dict.fromkeys(warning for each in results for warning in each.warnings)
    return [warning for warning in said if warning != NO_CLEAR_GROUPS]
