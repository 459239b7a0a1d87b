"""One item: its group or class, its rank, and what it would have to change."""

from collections.abc import Iterator

import numpy as np

from ifsclust.criteria.conditions.condition import SIGN_WORDS, Condition
from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.classes.boundaries import Classes
from ifsclust.decision.group_summary import usual_figures
from ifsclust.decision.item import ItemProfile
from ifsclust.errors import listed
from ifsclust.ranking.cell_change import CellChange
from ifsclust.report.answer import Answer
from ifsclust.report.finding import Finding, heading
from ifsclust.report.findings.award import safety
from ifsclust.report.findings.grouping import best_groups
from ifsclust.report.formulas import cell
from ifsclust.report.points import item_score, out_of_100, sole_amount


def of_item(profile: ItemProfile) -> Iterator[Finding]:
    grouping, row = profile.grouping, profile.row
    table, classes = grouping.table, grouping.classes
    yield heading(profile.name)
    cells = [f"{c.name} {cell(table, row, j)}" for j, c in enumerate(table.criteria[:12])]
    yield _said("Cells", listed(cells, 12, len(table.criteria)))
    yield from _group(profile) if classes is None else _class(classes, row)
    names = [*grouping.partition.names, "no group" if classes is None else "no class"]
    if alike := [f"{table.names[x]} ({names[grouping.labels[x]]})" for x in profile.nearest]:
        yield _said("Most like it", listed(alike))
    yield from _rank(profile)


def _said(label: str, *lines: str) -> Finding:
    return Finding("answer", label, lines)


def _group(profile: ItemProfile) -> Iterator[Finding]:
    grouping, row = profile.grouping, profile.row
    table, groups = grouping.table, grouping.groups
    if (own := grouping.labels[row]) < 0:
        yield _said("Group", "none")
        return
    places = [own] if profile.runner_up is None else [own, profile.runner_up]
    said = [f"{groups[k].title}, fit {grouping.memberships[row, k]:.0%}" for k in places]
    yield _said("Group", "; next ".join(said))
    reasons = []
    for j in profile.why:
        criterion = table.criteria[j]
        figures = usual_figures([groups[k].summary[criterion.name] for k in places])[0]
        usual = (
            f"{groups[k].name} {kind_of(criterion).say(x)[0]}"
            for k, x in zip(places, figures, strict=True)
        )
        reasons.append(f"{criterion.name} {cell(table, row, j)} ({', '.join(usual)})")
    yield _said("Why", *reasons)


def _class(classes: Classes, row: int) -> Iterator[Finding]:
    """The item's class, the conditions that put it there, and how it could get another."""
    rules, own = classes.rules, classes.labels[row]
    yield _said("Class", rules.names[own] if own >= 0 else "none")
    reasons = []
    for rule in rules.rules:
        failed = [x for x in rule.conditions if not x.holds(classes.columns[x.subject])[row]]
        said = "; ".join(_compared(classes, row, x) for x in failed or rule.conditions)
        if not failed:
            reasons.append(f"{rule.name}: {said or 'it takes all the rest'}")
            break
        reasons.append(f"Not {rule.name}: {said}")
    yield _said("Why", *reasons)
    if (unsure := classes.open_item(row)) is not None:
        yield _said("Uncertain", f"It {unsure}")
    moves = [f"{_change(x)}, for {x.group or 'no class'}" for x in classes.least_changes(row)]
    yield _either("Other class", moves, "no change of one criterion is enough")


def _compared(classes: Classes, row: int, condition: Condition) -> str:
    """An item's value beside what a class asks, as in "spend is 990 (needs at least 1,000)"."""
    subject, names = condition.subject, [criterion.name for criterion in classes.table.criteria]
    column = classes.columns[subject]
    value = column.cells[row]
    if subject.as_text or np.isnan(value).any():
        text = value if isinstance(value, str) else "blank"
    elif subject.points:
        text = f"{out_of_100(value / 100)}%"
    elif subject.name in names:
        text = cell(classes.table, row, names.index(subject.name))
    else:
        text = column.say(value)
    return f"{subject.name} is {text} (needs {SIGN_WORDS[condition.sign]}{condition.said})"


def _rank(profile: ItemProfile) -> Iterator[Finding]:
    grouping, row = profile.grouping, profile.row
    if (ranking := grouping.ranking) is None:
        yield _said("Rank", *best_groups(Answer.of(grouping, "summary"), grouping))
        return
    if profile.dominated_by is None:
        yield _said("Rank", "none")
        return
    score = f"score {item_score(ranking, row)} out of 100"
    if (sole := sole_amount(ranking)) is not None:
        score = f"by {sole.name} alone"
    yield _said("Rank", f"{ranking.ranks[row]:,} of {len(ranking.order):,}, {score}")
    yield _said("Outdone by", listed(profile.dominated_by) or "no item")
    ways = [" and ".join(map(_change, way)) for way in profile.to_first]
    if ranking.ranks[row] == 1 and not ways:
        yield _said("How safe", safety(ranking))
    else:
        yield _either("To be first", ways, "no change within the table's scales is enough")
    standing, own = grouping.group_ranking, grouping.labels[row]
    has_better_group = standing is not None and own >= 0 and standing.ranks[own] > 1
    if has_better_group and not grouping.partition.tree and grouping.classes is None:
        moves = [f"{_change(each)}, for {each.group}" for each in profile.to_better_group]
        yield _either("Better group", moves, "no single improvement is enough")


def _change(change: CellChange) -> str:
    return f"{change.criterion} from {change.before} to {change.after}"


def _either(label: str, ways: list[str], otherwise: str) -> Finding:
    first, *others = ways[:4] or [otherwise]
    return _said(label, first, *(f"or {way}" for way in others))
