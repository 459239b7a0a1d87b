"""One item on one screen of a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.group_summary import usual_figures
from ifsclust.decision.improvement import Improvement
from ifsclust.decision.item import ItemProfile
from ifsclust.errors import listed
from ifsclust.report import ranking_sentences, sentences
from ifsclust.report.answer import Answer
from ifsclust.report.points import score_text
from ifsclust.report.text.terminal import labelled, plain, under


def item_text(profile: ItemProfile) -> RenderableType:
    table = profile.grouping.table
    cells = [
        f"{criterion.name} {ranking_sentences.cell(table, profile.row, j)}"
        for j, criterion in enumerate(table.criteria[:12])
    ]
    lines = [("Cells", listed(cells, 12, len(table.criteria))), *_group(profile), *_rank(profile)]
    return Group(plain(profile.name, "bold"), "", labelled(lines, 14))


def _group(profile: ItemProfile) -> Iterator[tuple[str, str]]:
    grouping, row = profile.grouping, profile.row
    table, groups = grouping.table, grouping.groups
    if (own := grouping.labels[row]) < 0:
        yield "Group", "none"
        return
    places = [own] if profile.runner_up is None else [own, profile.runner_up]
    said = [f"{groups[k].title}, fit {grouping.memberships[row, k]:.0%}" for k in places]
    yield "Group", "; next ".join(said)
    reasons = []
    for j in profile.why:
        criterion = table.criteria[j]
        figures = usual_figures([groups[k].summary[criterion.name] for k in places])[0]
        usual = (
            f"{groups[k].name} {kind_of(criterion).say(x)[0]}"
            for k, x in zip(places, figures, strict=True)
        )
        reasons.append(
            f"{criterion.name} {ranking_sentences.cell(table, row, j)} ({', '.join(usual)})"
        )
    yield from under("Why", reasons)
    names = [*(group.name for group in groups), "no group"]
    alike = [f"{table.names[other]} ({names[grouping.labels[other]]})" for other in profile.nearest]
    yield "Most like it", listed(alike)


def _rank(profile: ItemProfile) -> Iterator[tuple[str, str]]:
    grouping, row = profile.grouping, profile.row
    answer = Answer.of(grouping, "summary")
    if (ranking := grouping.ranking) is None or profile.dominated_by is None:
        yield from under("Rank", sentences.best_groups(answer) if ranking is None else ["none"])
        return
    score = score_text(ranking, ranking.scores[row])
    yield "Rank", f"{ranking.ranks[row]:,} of {len(ranking.order):,}, score {score} out of 100"
    yield "Outdone by", listed(profile.dominated_by) or "no item"
    ways = [" and ".join(map(_change, way)) for way in profile.to_first]
    if ranking.ranks[row] == 1 and not ways:
        yield "How safe", ranking_sentences.safety(ranking)
    else:
        ways = _either(ways) or ["no change within the table's scales is enough"]
        yield from under("To be first", ways)
    standing, own = grouping.group_ranking, grouping.labels[row]
    has_better_group = standing is not None and own >= 0 and standing.ranks[own] > 1
    if has_better_group and not grouping.partition.tree:
        moves = [f"{_change(each)}, for {each.group}" for each in profile.to_better_group]
        yield from under("Better group", _either(moves) or ["no single improvement is enough"])


def _change(change: Improvement) -> str:
    return f"{change.criterion} from {change.before} to {change.after}"


def _either(ways: list[str]) -> list[str]:
    return [f"or {way}" if at else way for at, way in enumerate(ways[:4])]
