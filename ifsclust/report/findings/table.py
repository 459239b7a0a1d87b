"""Findings on the table itself, with which the text of every command ends."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ifsclust.criteria.criterion import Code, Reason
from ifsclust.criteria.experts import Disagreement
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import known_cells
from ifsclust.errors import listed
from ifsclust.report.answer import are_numbers
from ifsclust.report.finding import Finding
from ifsclust.table import DecisionTable


def of_table(table: DecisionTable, warned: Iterable[str]) -> list[Finding]:
    """The items and columns that took no part in a result, and the result's warnings."""
    return [exclusions(table, 5), left_out(table), warnings(warned)]


def warnings(warned: Iterable[str]) -> Finding:
    return Finding("warning", "Warning", list(dict.fromkeys(warned)))


def exclusions(table: DecisionTable, most: int) -> Finding:
    """The first items that were excluded, each with its reason."""
    names, reasons = table.excluded.names[:most], table.excluded.reasons[:most]
    prefix = "Item " if are_numbers(names) else ""
    lines = [f"{prefix}{name}: {why}" for name, why in zip(names, reasons, strict=True)]
    return Finding("answer", "Excluded", lines, len(table.excluded))


def left_out(table: DecisionTable) -> Finding:
    """The unused columns, a line for each reason, with the option that brings them in."""
    alike: dict[tuple[Reason, str], list[str]] = {}
    for column in (each for each in table.ignored if each.why.code is not Code.MUST_HAVE):
        option = column.remedy.partition(" ")[0]
        alike.setdefault((column.why, option), []).append(column.name)
    remedies = {column.name: column.remedy for column in table.ignored}
    lines = []
    for (reason, option), names in alike.items():
        remedy = remedies[names[0]] + (" and so on" if len(names) > 1 else "")
        if reason.code is Code.TEXT:
            remedy += ", or --terms FILE for ratings"
        advice = f"; to use: {remedy}" if option else ""
        lines.append(f"{listed(names, most=12)} ({reason}{advice})")
    return Finding("check", "Left out", lines)


def disputes(table: DecisionTable, cells: Sequence[Disagreement]) -> Finding:
    """The cells on which the experts differ most."""
    lines = [f"{cell.item} on {cell.criterion}: {_opinions(table, cell)}" for cell in cells]
    return Finding("check", "Disputed", lines)


def _opinions(table: DecisionTable, cell: Disagreement, most: int = 5) -> str:
    """As in "Buyer good, Chef bad". Of more than `most` experts, only the dissenters are named."""
    if len(cell.opinions) <= most or (panel := table.panel) is None:
        return listed([f"{expert} {said}" for expert, said in cell.opinions], most)
    j = [criterion.name for criterion in table.criteria].index(cell.criterion)
    kind = kind_of(table.criteria[j])
    rated = panel.columns[j][panel.item_of == table.find_item(cell.item)]
    scores = kind.score(known_cells(rated))
    words = [said for _, said in cell.opinions]
    tally = Counter(words)
    usual, counts = tally.most_common(1)[0][0], np.array([tally[word] for word in words])
    apart = np.abs(scores - np.median(scores)) if kind.ordered else -counts
    farthest = np.argsort(-apart, kind="stable").tolist()
    ends = [int(scores.argmin()), int(scores.argmax())] if kind.ordered else []
    # Name the lowest and highest raters, and then those farthest from the median. Skip any expert
    # who agrees with a majority.
    majority = 2 * counts.max() > len(words)
    named = [at for at in dict.fromkeys(ends + farthest) if not (majority and words[at] == usual)]
    rest = [at for at in np.argsort(scores, kind="stable").tolist() if at not in named[: most - 1]]
    others = list(dict.fromkeys(words[at] for at in rest))
    span = f"{others[0]} to {others[-1]}" if kind.ordered and len(others) > 1 else listed(others, 3)
    dissent = ", ".join(" ".join(cell.opinions[at]) for at in named[: most - 1])
    return f"{dissent}; the other {len(rest)} say {span}"
