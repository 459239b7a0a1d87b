"""A grouping in plain sentences, for the list of findings."""

import numpy as np

from ifsclust.criteria.criterion import Code, Reason, unread_ratings
from ifsclust.criteria.experts import Disagreement
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import known_cells
from ifsclust.decision.explanation import Borderline
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed
from ifsclust.ranking.weighting import undirected
from ifsclust.report.answer import Answer
from ifsclust.report.plots.diagnostics import INDEX_NAMES
from ifsclust.report.points import out_of_100
from ifsclust.report.segments import firmness
from ifsclust.table import DecisionTable

# An item that keeps its group in fewer reruns than this is named as unsteady.
_STEADY = 0.8


def headline(answer: Answer) -> str:
    """The winner, or else the groups."""
    if answer.ranking is None or (answer.grouping and answer.grouping.classes):
        assert answer.grouping is not None
        return "No clear groups" if answer.grouping.clear_groups is False else size(answer.grouping)
    first = np.flatnonzero(answer.ranking.ranks == 1)
    if len(first) > 1:
        return f"{listed(list(map(answer.name, first[:3])), 3, len(first))} share first place"
    return f"{answer.hinted(first[0])} ranks first"


def size(grouping: Grouping) -> str:
    grouped = sum(group.size for group in grouping.groups)
    total = grouping.sample_of or len(grouping.table)
    items = counted(total, "item")
    if grouped < total:
        items = f"{grouped:,} of {items}"
    groups = counted(grouping.c, *(("class", "classes") if grouping.classes else ("group",)))
    if grouping.clear_groups is False:
        return f"No clear groups. The best split of {items} into {groups} is below."
    return f"{items} in {groups}"


def method(grouping: Grouping) -> list[str]:
    """How the groups were found, as in "ifs-fcm, m = 2, auto weights", and why auto chose so."""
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
    return lines


def mostly(labels: list[tuple[str, str, float]]) -> list[str]:
    return [f"mostly {value} ({column}, {share:.0%})" for column, value, share in labels]


def borderline(answer: Answer, item: Borderline) -> str:
    """As in "y1: fits G1 45% by comfort, or G2 40% by safety"."""
    assert answer.grouping is not None
    groups = answer.grouping.groups
    sides = [
        f"{groups[k].name} {grade:.0%}" + (f" by {' and '.join(pulls)}" if pulls else "")
        for k, grade, pulls in zip(item.groups, item.memberships, item.pulls, strict=True)
    ]
    return f"{answer.name(item.row)}: fits {', or '.join(sides)}"


def certainty(grouping: Grouping) -> str:
    """How sure the grouping as a whole is."""
    if grouping.classes is not None:
        return firmness(grouping.classes)
    if grouping.c == 1:
        return "One group holds every item."
    verdict = {
        True: "The groups stand out from chance.",
        False: "Tables with no structure split about as well, so do not rely on these groups.",
        None: "With so few items, these groups may be a coincidence.",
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


def accuracy(grouping: Grouping) -> list[str]:
    """How well the groups match the known classes of --truth."""
    if (truth := grouping.truth) is None:
        return []
    matched = f"{truth.accuracy:.1%} of the items are in the group that matches their known class"
    return [f"{matched} (ARI {truth.ari:.3f})."]


def silhouette(grouping: Grouping) -> list[str]:
    if grouping.c == 1 or (index := grouping.validity.silhouette) is None:
        return []
    return [f"The silhouette is {index:.2f}: near 1 for groups far apart, near 0 if they blend."]


def sampling(grouping: Grouping) -> list[str]:
    if len(grouping.table) >= (grouping.sample_of or 0):
        return []
    source = f"Named items, figures and the verdict come from {len(grouping.table):,} rows."
    return [f"{'Sizes' if grouping.learned else 'Sizes and centers'} cover all rows. {source}"]


def left_out(table: DecisionTable) -> list[str]:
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
    return lines


def choice(grouping: Grouping) -> list[str]:
    """Why this many groups, as in "Chose c = 3. Best c by silhouette 3, ..."."""
    if grouping.choice is None:
        return []
    votes = [f"{INDEX_NAMES[index]} {c}" for index, c in grouping.choice.votes.items()]
    chosen = f"Chose c = {grouping.choice.c}"
    if grouping.choice.gains is not None and len(set(grouping.choice.votes.values())) > 1:
        chosen += ", weighing fit against separation"
    return [f"{chosen}. Best c by {', '.join(votes)}." if votes else f"{chosen}."]


def best_groups(answer: Answer, most: int = 6) -> list[str]:
    """The groups from best to worst, each with its best item; or how to get a ranking."""
    grouping = answer.grouping
    assert grouping is not None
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


def best_items(answer: Answer, most: int = 3) -> list[str]:
    """The first few of the ranking, which need not be in the best group."""
    if (ranking := answer.ranking) is None or (grouping := answer.grouping) is None:
        return []
    names = [*(group.name for group in grouping.groups), "no group"]
    top = ranking.order[:most]
    items = [
        f"{answer.name(row)} ({out_of_100(ranking.scores[row])}, {names[label]})"
        for row, label in zip(top, grouping.labels[top], strict=True)
    ]
    return [", ".join(items)]


def stability(grouping: Grouping) -> list[str]:
    """How often the groups, the least steady items and the best group survive resampling."""
    held = grouping.stability
    if held is None:
        return []
    shares = zip(grouping.groups, held.groups, strict=True)
    groups = listed([f"{group.name} {share:.0%}" for group, share in shares if group.size], most=8)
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


def disputes(answer: Answer, most: int) -> list[str]:
    """The cells on which the experts differ most."""
    table, grouping = answer.table, answer.grouping
    cells = table.disagreements(most) if grouping is None else grouping.disagreements
    return [_dispute(table, cell) for cell in cells[:most]]


def _dispute(table: DecisionTable, cell: Disagreement, most: int = 5) -> str:
    """As in "S4 on quality: Buyer good, Chef bad". Of many experts it names those who dissent."""
    if len(cell.opinions) <= most or (panel := table.panel) is None:
        opinions = listed([f"{expert} {said}" for expert, said in cell.opinions], most)
        return f"{cell.item} on {cell.criterion}: {opinions}"
    j = [criterion.name for criterion in table.criteria].index(cell.criterion)
    kind = kind_of(table.criteria[j])
    rated = panel.columns[j][panel.item_of == table.find_item(cell.item)]
    scores = kind.score(known_cells(rated))
    words = [said for _, said in cell.opinions]
    usual, counts = max(words, key=words.count), np.array(list(map(words.count, words)))
    apart = np.abs(scores - np.median(scores)) if kind.ordered else -counts
    farthest = np.argsort(-apart, kind="stable").tolist()
    ends = [int(scores.argmin()), int(scores.argmax())] if kind.ordered else []
    # Name the extremes first and then the farthest, but nobody who says what a majority says.
    majority = 2 * counts.max() > len(words)
    named = [at for at in dict.fromkeys(ends + farthest) if not (majority and words[at] == usual)]
    rest = [at for at in np.argsort(scores, kind="stable").tolist() if at not in named[: most - 1]]
    others = list(dict.fromkeys(words[at] for at in rest))
    span = f"{others[0]} to {others[-1]}" if kind.ordered and len(others) > 1 else listed(others, 3)
    dissent = ", ".join(" ".join(cell.opinions[at]) for at in named[: most - 1])
    return f"{cell.item} on {cell.criterion}: {dissent}; the other {len(rest)} say {span}"
