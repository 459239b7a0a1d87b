"""How far a grouping can be trusted, which group is best, and what counted."""

from collections.abc import Iterator

import numpy as np

from ifsclust.criteria.conditions.parsing import column_of, find_subject
from ifsclust.criteria.criterion import unread_ratings
from ifsclust.criteria.kinds.number import short_number, with_unit
from ifsclust.decision.classes.boundaries import Classes
from ifsclust.decision.cluster import NO_CLEAR_GROUPS
from ifsclust.decision.explanation import Borderline
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed
from ifsclust.ranking.weighting import undirected
from ifsclust.report.answer import Answer
from ifsclust.report.finding import Finding, Section, Table
from ifsclust.report.formulas import shares
from ifsclust.report.points import item_score, out_of_100

INDEX_NAMES = {
    "modified_partition_coefficient": "modified coefficient",
    "silhouette": "silhouette",
    "xie_beni": "Xie-Beni",
    "icl_gain": "likelihood",
}
# An item that keeps its group in a smaller share of the reruns is named as unsteady.
_STEADY = 0.8


def of_grouping(answer: Answer, grouping: Grouping, most: int) -> Iterator[Finding]:
    yield Finding("answer", "Shares", _totals(grouping))
    # Without a ranking, this finding says how to get one, so the reader should act on it.
    section: Section = "check" if grouping.ranking is None else "basis"
    yield Finding(section, "Ranking", best_groups(answer, grouping))
    if (ranking := grouping.ranking) is not None:
        names, top = [*grouping.partition.names, "no group"], ranking.order[:3]
        items = (
            f"{answer.name(row)} ({item_score(ranking, int(row))}, {names[label]})"
            for row, label in zip(top, grouping.labels[top], strict=True)
        )
        yield Finding("basis", "Best items", [", ".join(items)])
    yield from _accuracy(grouping)
    if grouping.classes is not None:
        yield from _of_classes(answer, grouping.classes, most)
        return
    yield Finding("answer", "How sure", [_certainty(grouping)])
    yield Finding("answer", "Sizes", _size_limit(grouping))
    if grouping.partition.m > 1 and grouping.c > 1:
        explanation = grouping.explanation
        between = [_between(answer, grouping, item) for item in explanation.borderline[:most]]
        yield Finding("check", "Between", between, len(explanation.between))
    yield Finding("check", "Stability", _stability(grouping))
    if len(grouping.table) < (grouping.sample_of or 0):
        exact = f"{'Sizes' if grouping.learned else 'Sizes and centers'} cover all rows."
        rest = f"Named items, figures and the verdict come from {len(grouping.table):,} rows."
        yield Finding("check", "Sample", [f"{exact} {rest}"])
    if not grouping.recipe.precomputed:
        yield from _what_counted(grouping)
    yield from _of_method(grouping)


def warnings(grouping: Grouping) -> list[str]:
    """The grouping's warnings, but for one that "How sure" already gives."""
    return [warning for warning in grouping.warnings if warning != NO_CLEAR_GROUPS]


def _of_classes(answer: Answer, classes: Classes, most: int) -> Iterator[Finding]:
    """The items that could easily be in another class."""
    near, unsure = len(classes.near_rows), len(classes.open_rows)
    first = f"{counted(near, 'item is', 'items are')} near" if near else "No item is near"
    second = f" {counted(unsure, 'item')} could be in another class." if unsure else ""
    yield Finding("answer", "How sure", [f"{first} a boundary.{second}"])
    names = [*classes.rules.names, "in no class"]

    def where(row: int) -> str:
        return f"{answer.name(row)} is {names[classes.labels[row]]}"

    lines = [f"{where(each.row)}, but {each}" for each in classes.open_items(most)]
    yield Finding("check", "Uncertain", lines, unsure)
    lines = [
        f"{where(each.row)}, and would be {each.group or names[-1]} "
        f"with {each.criterion} {each.after}, not {each.before}"
        for each in classes.near_items(most)
    ]
    yield Finding("check", "Near", lines, near)


def _accuracy(grouping: Grouping) -> Iterator[Finding]:
    """How well the groups match the known classes of --truth."""
    if (truth := grouping.truth) is None:
        return
    matched = f"{truth.accuracy:.1%} of the items are in the group that matches their known class"
    counts = None
    if len(truth.classes) <= 12 and grouping.c <= 40:
        columns = [[each.name, *map(str, each)] for each in truth.to_frame()]
        counts = Table(columns, "lr", keys=1)
    yield Finding("check", "Accuracy", [f"{matched} (ARI {truth.ari:.3f})."], table=counts)


def _of_method(grouping: Grouping) -> Iterator[Finding]:
    """How the groups and their number were found, in the literature's terms."""
    partition = grouping.partition
    parts = [partition.method]
    if partition.m > 1 and not grouping.learned:
        parts.append(f"m = {partition.m:.3g}")
    parts.append("learned shapes" if grouping.learned else f"{grouping.weighting} weights")
    if (panel := grouping.table.panel) is not None:
        parts.append(f"{counted(len(panel.experts), 'expert')} merged by {panel.merge}")
    lines = [", ".join(parts)]
    if grouping.method_reason:
        lines.append(f"The groups' shapes were not learned, because {grouping.method_reason}.")
    yield Finding("method", "Method", lines)
    if (choice := grouping.choice) is not None:
        said = f"Chose c = {choice.c}"
        if choice.gains is not None and len(set(choice.votes.values())) > 1:
            said += ", weighing fit against separation"
        votes = ", ".join(f"{INDEX_NAMES[index]} {c}" for index, c in choice.votes.items())
        yield Finding(
            "method", "How many", [f"{said}. Best c by {votes}." if votes else f"{said}."]
        )
    if grouping.c > 1 and (index := grouping.validity.silhouette) is not None:
        said = f"The silhouette is {index:.2f}: near 1 for groups far apart, near 0 if they blend."
        yield Finding("method", "How far apart", [said])


def _certainty(grouping: Grouping) -> str:
    """How sure the grouping as a whole is."""
    if grouping.c == 1:
        return "One group holds every item."
    verdict = {
        True: "The groups stand out from chance.",
        False: "Tables with no structure split about as well, so do not rely on these groups.",
        None: "With so little data, these groups may be a coincidence.",
    }[grouping.clear_groups]
    if grouping.partition.data.distances is not None:
        verdict = "Groups from distances alone are not tested against chance."
    silhouette = grouping.validity.silhouette
    if silhouette is None or grouping.clear_groups is False:
        return verdict
    # The limits are those of Kaufman and Rousseeuw for the silhouette.
    if silhouette > 0.5 and grouping.clear_groups is None:
        return f"{verdict} Even so, they differ clearly."
    if silhouette > 0.5:
        return f"{verdict} They lie well apart."
    if silhouette > 0.25:
        return f"{verdict} They lie close together."
    return f"{verdict} They overlap."


def _between(answer: Answer, grouping: Grouping, item: Borderline) -> str:
    """As in "y1: fits G1 45% by comfort, or G2 40% by safety"."""
    groups = grouping.groups
    sides = [
        f"{groups[k].name} {grade:.0%}" + (f" by {' and '.join(pulls)}" if pulls else "")
        for k, grade, pulls in zip(item.groups, item.memberships, item.pulls, strict=True)
    ]
    return f"{answer.name(item.row)}: fits {', or '.join(sides)}"


def best_groups(answer: Answer, grouping: Grouping, most: int = 6) -> list[str]:
    """The groups from best to worst, each with its best item, or else how to get a ranking."""
    standing = grouping.group_ranking
    if grouping.sample_of is not None or grouping.recipe.precomputed:
        return []
    if grouping.classes is not None and standing is None:
        return []
    if reason := unread_ratings(grouping.table.ignored):
        return [reason]
    if standing is None:
        missing = listed(undirected(grouping.table, grouping.weights), most=3)
        advice = f"Needs directions for {missing}: give --cost COLS or --cost none."
        return [advice] if missing else []
    lines = [
        f"{standing.ranks[k]}. {grouping.groups[k].name}, "
        f"mean score {out_of_100(standing.scores[k])}, "
        f"best item {answer.best_of(k)}{_level_with(grouping, k)}"
        for k in standing.order[: most + 1]
        if standing.best[k] is not None
    ]
    left = len(standing.order) - most
    return lines if left <= 1 else [*lines[:most], f"and {left} more"]


def _level_with(grouping: Grouping, k: int) -> str:
    """As in " (level with G2)", where mean scores cannot be told apart."""
    others = grouping.group_ranking.level_with(k) if grouping.group_ranking else []
    return f" (level with {listed([grouping.groups[g].name for g in others])})" if others else ""


def _stability(grouping: Grouping) -> list[str]:
    """How often the groups, the least steady items and the best group survive resampling."""
    held = grouping.stability
    if held is None:
        return []
    kept_by = zip(grouping.groups, held.groups, strict=True)
    groups = listed([f"{group.name} {share:.0%}" for group, share in kept_by if group.size], most=8)
    lines = [f"In {held.resamples} varied reruns, members kept their group: {groups}."]
    shaky = np.flatnonzero(held.items < _STEADY)
    if len(shaky):
        rows = shaky[np.argsort(held.items[shaky], kind="stable")[:4]]
        items = [f"{grouping.table.names[int(row)]} {held.items[row]:.0%}" for row in rows]
        lines.append(f"Least steady: {listed(items, total=len(shaky))}.")
    if held.best_group is not None and (ranked := grouping.group_ranking) is not None:
        kept = "The best group stayed the best"
        if ranked.level_with(first := ranked.order[0]):
            kept = f"{grouping.groups[first].name} kept the highest mean score"
        lines.append(f"{kept} in {held.best_group:.0%}.")
    return lines


def _totals(grouping: Grouping) -> list[str]:
    """Each group's share of a total, as in "spend, of $1,000: A 80%, B 20%"."""
    names, lines = [*grouping.partition.names, "no group"], []
    for name, sums in grouping.totals.items():
        kind = column_of(find_subject(name, ">", grouping.table), grouping.table).kind
        whole = with_unit(short_number(sums.sum()), kind.criterion.unit)
        parts = [
            f"{names[k]} {x / sums.sum():.1%}" for k, x in enumerate(sums) if x or k < grouping.c
        ]
        lines.append(f"{name}, of {whole}: {listed(parts, 12)}")
    return lines


def _size_limit(grouping: Grouping) -> list[str]:
    """How much worse the groups are for keeping to the limit of --sizes."""
    if (limit := grouping.size_limit) is None:
        return []
    asked, (least, greatest) = f"{limit.low:,} to {limit.high:,} items a group", limit.free_sizes
    if limit.low <= least and greatest <= limit.high:
        return [f"The limit of {asked} cost nothing: the groups met it anyway."]
    lines = [
        f"Held to {asked}. Left free, they had {least:,} to {greatest:,}.",
        f"{counted(limit.displaced, 'item lies', 'items lie')} nearer to another group's center.",
    ]
    if limit.cost is not None and limit.cost > 0:
        lines.append(f"The spread within the groups grew by {limit.cost:.1%}.")
    return lines


def _what_counted(grouping: Grouping) -> Iterator[Finding]:
    criteria, weights, ranking = grouping.table.criteria, grouping.weights.values, grouping.ranking
    same = ranking is not None and np.allclose(ranking.weights.values, weights)
    if not (grouping.learned or same):
        yield Finding("basis", "Weights", [shares(criteria, weights)])
    if grouping.c > 1:
        counts = grouping.importances if grouping.learned else grouping.explanation.separation
        yield Finding("basis", "Grouped by", [shares(criteria, counts, 0)])
    if grouping.log_scaled:
        yield Finding("basis", "Log scale", [listed(list(grouping.log_scaled), 12)])
