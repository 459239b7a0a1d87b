"""A grouping in plain sentences, shared by the terminal and the page."""

import numpy as np

from ifsclust.criteria.criterion import Code, Reason, unread_ratings
from ifsclust.criteria.experts import Disagreement
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import known_cells
from ifsclust.decision.explanation import Borderline
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed
from ifsclust.ranking.result import Ranking
from ifsclust.ranking.weighting import undirected
from ifsclust.table import DecisionTable

_STEADY = 0.8
INDEX_NAMES = {
    "modified_partition_coefficient": "modified coefficient",
    "silhouette": "silhouette",
    "xie_beni": "Xie-Beni",
    "icl_gain": "likelihood",
}


def headline(grouping: Grouping) -> str:
    grouped = sum(group.size for group in grouping.groups)
    total = grouping.sample_of or len(grouping.table)
    items = f"{grouped:,} of " * (grouped < total) + counted(total, "item")
    groups = counted(grouping.c, "group")
    if grouping.clear_groups is False:
        return f"No clear groups. The best split of {items} into {groups} is below."
    return f"{items} in {groups}"


def method(grouping: Grouping) -> str:
    """How the groups were found, as in "ifs-fcm, m = 2, auto weights"."""
    partition = grouping.partition
    parts = [partition.method, f"m = {partition.m:.3g}" if partition.m > 1 else ""]
    parts.append(f"{grouping.weighting} weights")
    if grouping.learned:
        parts = [partition.method, "learned shapes"]
    if (panel := grouping.table.panel) is not None:
        parts.append(f"{counted(len(panel.experts), 'expert')} merged by {panel.merge}")
    return ", ".join(filter(None, parts))


def mostly(labels: list[tuple[str, str, float]]) -> list[str]:
    return [f"mostly {value} ({column}, {share:.0%})" for column, value, share in labels]


def borderline(grouping: Grouping, item: Borderline) -> str:
    """As in "y1: G1 0.45 by comfort, or G2 0.40 by safety"."""
    sides = [
        f"{grouping.groups[k].name} {grade:.2f}" + (f" by {' and '.join(pulls)}" if pulls else "")
        for k, grade, pulls in zip(item.groups, item.memberships, item.pulls, strict=True)
    ]
    return f"{grouping.table.names[item.row]}: {', or '.join(sides)}"


def certainty(grouping: Grouping, index: bool = True) -> str:
    """How sure the grouping as a whole is, with or without the `index` behind it."""
    if grouping.c == 1:
        return "One group holds every item."
    verdict = {
        True: "The groups stand out from chance.",
        False: "Tables with no structure split about as well, so do not rely on these groups.",
        None: "Too few items to tell these groups from chance.",
    }[grouping.clear_groups]
    if grouping.partition.data.distances is not None:
        verdict = "Groups from distances alone are not tested against chance."
    silhouette = grouping.validity.silhouette
    if silhouette is None or grouping.clear_groups is False:
        return verdict
    # The usual reading of Kaufman and Rousseeuw's scale.
    gaps = "lie well apart" if silhouette > 0.5 else "touch" if silhouette > 0.25 else "overlap"
    return f"{verdict} They {gaps}" + f" (silhouette {silhouette:.2f})" * index + "."


def left_out(result: Grouping | Ranking) -> list[str]:
    """The unused columns, a line for each reason, with the option that brings them in."""
    alike: dict[tuple[Reason, str], list[str]] = {}
    for column in result.table.ignored:
        option = column.remedy.partition(" ")[0]
        alike.setdefault((column.why, option), []).append(column.name)
    remedies = {column.name: column.remedy for column in result.table.ignored}
    lines = []
    for (reason, option), names in alike.items():
        remedy = remedies[names[0]] + (" and so on" if len(names) > 1 else "")
        remedy += ", or --terms FILE for ratings" * (reason.code is Code.TEXT)
        advice = f"; to use: {remedy}" if option else ""
        lines.append(f"{listed(names, most=12)} ({reason}{advice})")
    return lines


def choice(grouping: Grouping) -> str:
    """Why this many groups, as in "Chose c = 3. Best c by silhouette 3, ..."."""
    assert grouping.choice is not None
    votes = [f"{INDEX_NAMES[index]} {c}" for index, c in grouping.choice.votes.items()]
    chosen = f"Chose c = {grouping.choice.c}"
    if grouping.choice.gains is not None and len(set(grouping.choice.votes.values())) > 1:
        chosen += ", weighing fit against separation"
    return f"{chosen}. Best c by {', '.join(votes)}." if votes else f"{chosen}."


def best_groups(grouping: Grouping, most: int = 6) -> list[str]:
    """The groups from best to worst, each with its best item; or how to get a ranking."""
    standing, names = grouping.group_ranking, grouping.table.names
    if grouping.sample_of is not None or grouping.recipe.precomputed:
        return []
    if reason := unread_ratings(grouping.table.ignored):
        return [reason]
    if standing is None:
        missing = listed(undirected(grouping.table, grouping.weights), most=3)
        advice = f"Needs directions for {missing}: give --cost COLS or --cost none."
        return [advice] if missing else []
    lines = [
        f"{standing.ranks[k]}. {grouping.groups[k].name}, mean score {standing.scores[k]:.2f}, "
        f"best item {names[best]}{level(grouping, k)}"
        for k in standing.order
        if (best := standing.best[k]) is not None
    ]
    return lines if len(lines) <= most + 1 else [*lines[:most], f"and {len(lines) - most} more"]


def level(grouping: Grouping, k: int) -> str:
    """As in " (level with G2)", where mean scores cannot be told apart."""
    others = grouping.group_ranking.level_with(k) if grouping.group_ranking else []
    return f" (level with {listed([grouping.groups[g].name for g in others])})" if others else ""


def best_items(grouping: Grouping, most: int = 3) -> list[str]:
    """The first few of the ranking, which need not be in the best group."""
    if (ranking := grouping.ranking) is None:
        return []
    names = [*(group.name for group in grouping.groups), "no group"]
    items = [
        f"{ranking.table.names[row]} ({ranking.scores[row]:.3f}, {names[grouping.labels[row]]})"
        for row in ranking.order[:most].tolist()
    ]
    return [", ".join(items)]


def stability(grouping: Grouping) -> list[str]:
    """How often the groups, the least steady items and the best group survive resampling."""
    held = grouping.stability
    if held is None:
        return []
    shares = zip(grouping.groups, held.groups, strict=True)
    groups = listed([f"{group.name} {share:.0%}" for group, share in shares if group.size], most=8)
    lines = [f"In {held.resamples} resamples, members kept their group: {groups}."]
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


def changes(grouping: Grouping, most: int = 6) -> list[str]:
    """Who has moved since the earlier result and on which cells, and who is new or gone."""
    if (found := grouping.changes) is None:
        return []
    lines = []
    for move in found.moved[:most]:
        cells = [f"{name} {old} to {new}" for name, (old, new) in (move.cells or {}).items()]
        why = "" if move.cells is None else f": {listed(cells, 3) or 'its own cells are the same'}"
        lines.append(
            f"{move.item} moved from {move.before or 'no group'} to {move.now or 'no group'}{why}"
        )
    lines += [f"and {len(found.moved) - most:,} more moved"] * (len(found.moved) > most)
    lines += [
        f"{way}: {listed(names)}"
        for way, names in (("New", found.new), ("Gone", found.gone))
        if names
    ]
    return lines or ["No item has moved, come or gone."]


def disagreement(cell: Disagreement) -> str:
    """As in "S4 on quality: Buyer very good, Engineer bad"."""
    opinions = listed([f"{expert} {said}" for expert, said in cell.opinions], most=5)
    return f"{cell.item} on {cell.criterion}: {opinions}"


def dispute(table: DecisionTable, cell: Disagreement, most: int = 5) -> str:
    """As `disagreement`, but of many experts it names those farthest from the rest."""
    if len(cell.opinions) <= most or (panel := table.panel) is None:
        return disagreement(cell)
    j = [criterion.name for criterion in table.criteria].index(cell.criterion)
    kind = kind_of(table.criteria[j])
    rated = panel.columns[j][panel.item_of == table.find_item(cell.item)]
    scores = kind.score(known_cells(rated))
    words = [said for _, said in cell.opinions]
    usual, counts = max(words, key=words.count), np.array(list(map(words.count, words)))
    apart = np.abs(scores - np.median(scores)) if kind.ordered else -counts
    farthest = np.argsort(-apart, kind="stable").tolist()
    ends = [int(scores.argmin()), int(scores.argmax())] * kind.ordered
    majority = 2 * counts.max() > len(words)
    named = [at for at in dict.fromkeys(ends + farthest) if not (majority and words[at] == usual)]
    rest = [at for at in np.argsort(scores, kind="stable").tolist() if at not in named[: most - 1]]
    others = list(dict.fromkeys(words[at] for at in rest))
    span = f"{others[0]} to {others[-1]}" if kind.ordered and len(others) > 1 else listed(others, 3)
    dissent = ", ".join(" ".join(cell.opinions[at]) for at in named[: most - 1])
    return f"{cell.item} on {cell.criterion}: {dissent}; the other {len(rest)} say {span}"


def overview(grouping: Grouping, counts: bool = True) -> str:
    """The groups by their labels, which is best, and whether they are real."""
    first, _, rest = headline(grouping).partition(". ")
    if grouping.clear_groups is False:
        return f"{first}. " * counts + f"{rest} {certainty(grouping)}"
    if grouping.c == 1:
        return certainty(grouping)
    titles = listed([group.title for group in grouping.groups if group.size], 4)
    said = [f"{first}: " * counts + f"{titles}."]
    if (standing := grouping.group_ranking) is not None:
        best = [grouping.groups[k].name for k in standing.order if standing.ranks[k] == 1]
        if len(best) == len(standing.order) or len(best) > 3:
            said.append("None scores clearly above the others.")
        else:
            said.append(f"{' and '.join(best)} {'scores' if len(best) == 1 else 'score'} best.")
    return " ".join([*said, certainty(grouping, index=False)])
