"""One bidder's debrief: its own marks beside the winner's.

The template is given only the texts that are made here, and never the result, the findings or the
command, since any of those can name an evaluator or reveal another bid.
"""

import re
from collections.abc import Iterator

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import InputError, counted, listed
from ifsclust.ranking.result import Ranking
from ifsclust.report import record
from ifsclust.report.answer import Answer
from ifsclust.report.formulas import cell, rule_lines
from ifsclust.report.page import PAGE_SUFFIXES
from ifsclust.report.page.document import templates
from ifsclust.report.points import estimate_key, percent, score_text
from ifsclust.system.atomic import PathLike, replacing
from ifsclust.table import DecisionTable
from ifsclust.text.labels import rows_named

# With more evaluators than this, an item's marks are too many to list in a cell.
_MOST_MARKS = 15
_MOST_CRITERIA = 1000
# This replaces the usual wording of the rule "offset", which quotes a figure from the other bids.
_OFFSET = "full points for the least amount, and fewer the farther an amount lies above it"


def write_debrief(
    result: Grouping | Ranking, name: str, path: PathLike, title: str | None = None
) -> None:
    """Write an .html page for one item, ranked or excluded, with its marks beside the winner's.

    The page holds nothing of any other item, and no evaluator's name.
    """
    answer = Answer.of(result, "A debrief")
    if (ranking := answer.ranking) is None:
        raise InputError("A debrief needs a ranking. Give the criteria directions, as with --cost.")
    table, winners = ranking.table, np.flatnonzero(ranking.first)
    excluded = rows_named(table.excluded.names, name)
    if len(excluded) == 1 and not len(rows_named(table.names, name)):
        # `cell` needs a table, so one is made of the excluded items.
        out = table.excluded
        own = attrs.evolve(table, names=out.names, columns=out.columns, truth=None)
        row, place = int(excluded[0]), int(out.rows[excluded[0]])
    else:
        own, row = table, table.find_item(name)
        place = int(np.flatnonzero(table.excluded.places(len(table)) == row)[0])
    ranked = own is table and bool(ranking.ranks[row])
    rivals = [] if ranked and row in winners else winners[:3].tolist()
    name, shown = own.names[row], {own.names[row], *table.names.gather(winners)}
    if own is not table:
        reason = _without_names(table.excluded.reasons[row], table, shown)
        outcome = f"{name} was excluded: {reason}"
    elif ranked:
        score = _score(ranking, row)
        outcome = f"{name} ranks {ranking.ranks[row]:,} of {len(ranking.order):,}, scoring {score}"
    else:
        outcome = f"{name} has no score, since no cell that counts is known"
    places = np.flatnonzero(ranking.weights.values)[:_MOST_CRITERIA].tolist()
    columns = [
        ["Criterion", *(_heading(table.criteria[j]) for j in places), "Score"],
        ["Weight", *(percent(ranking.weights.values[j]) for j in places), ""],
        *_marks(answer, place, places),
        [name, *(cell(own, row, j) for j in places), ""],
        *(_points(ranking, row, places) if ranked else ()),
    ]
    for rival in rivals:
        columns.append([table.names[rival], *(cell(table, rival, j) for j in places), ""])
        columns += _points(ranking, rival, places)
    estimated = any(text.startswith("~") for column in columns for text in column)
    facts = {
        "Winner": _winner(ranking) if rivals or len(winners) > 1 else [],
        "Must-haves": [_without_names(each, table, shown) for each in record.requirements(table)],
        "Marks": list(_panel(answer, place)),
        "Points": [*_rules(ranking, places), *record.sums(table)],
        "Input": [f"SHA-256 {table.fingerprint[1]}"] if table.fingerprint else [],
    }
    page = templates().get_template("debrief.html")
    text = page.render(
        short=answer.short,
        title=title,
        name=name,
        outcome=answer.public(outcome.rstrip(".") + "."),
        rows=list(zip(*columns, strict=True)),
        key=estimate_key(ranking) if estimated else "",
        facts=facts,
    )
    with replacing(path, PAGE_SUFFIXES, [table.file]) as draft:
        draft.write_bytes(text.encode("utf-8", "backslashreplace"))


def _heading(criterion: Criterion) -> str:
    """A criterion's name with its category, so that a bidder can check a category's points."""
    name = f"{criterion.category}: {criterion.name}" if criterion.category else criterion.name
    return f"{name} (less is better)" if criterion.direction == "cost" else name


def _without_names(text: str, table: DecisionTable, shown: set[str]) -> str:
    """The buyer's own words, with the names of evaluators and of other items replaced."""
    kinds = dict.fromkeys(table.all_names(), "another bidder")
    kinds |= dict.fromkeys(table.panel.experts if table.panel else (), "an evaluator")
    # A name that is a number, one letter or a column's header probably means something else in this
    # text, so it stays.
    kept = {*shown, *table.original.columns}
    hidden = {
        name.lower(): f"[{kind}]"
        for name, kind in kinds.items()
        if name.lower() in text.lower() and len(name) > 1 and not name.isdigit()
    } | {name.lower(): "" for name in kept}
    names = "|".join(map(re.escape, sorted(hidden, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)({names})(?!\w)", re.IGNORECASE)
    return pattern.sub(lambda found: hidden.get(found[0].lower()) or found[0], text)


def _winner(ranking: Ranking) -> list[str]:
    names = ranking.table.names.filter(ranking.first).to_list()
    return [f"{listed(names)}, scoring {_score(ranking, int(ranking.order[0]))}."]


def _points(ranking: Ranking, row: int, places: list[int]) -> Iterator[list[str]]:
    """The column of an item's points, if the method has any."""
    if ranking.method != "points":
        return
    points = 100 * ranking.weights.values * ranking.values[:, row]
    signs = {j: "~" for j in places if np.isnan(ranking.table.columns[j][row]).any()}
    yield ["Points", *(f"{signs.get(j, '')}{points[j]:.2f}" for j in places), _score(ranking, row)]


def _score(ranking: Ranking, row: int) -> str:
    """A score with two decimals, so that it matches what a bidder works out by hand."""
    score = ranking.scores[row]
    return f"{100 * score:.2f}" if ranking.method == "points" else score_text(ranking, score)


def _marks(answer: Answer, item: int, places: list[int]) -> Iterator[list[str]]:
    """The column of the item's own marks. Each cell is sorted, so that none shows whose it is."""
    if (marks := answer.marks) is None:
        return
    panel = marks.panel
    rows = np.flatnonzero((panel.item_of == item) & (panel.weights[panel.expert_of] > 0)).tolist()

    def given(j: int) -> str:
        rising = sorted(rows, key=lambda row: np.nan_to_num(panel.columns[j][row]).tolist())
        return ", ".join(filter(None, (marks.word(row, j) for row in rising)))

    if len(rows) <= _MOST_MARKS:
        cells = [given(j) if j in marks.places else "" for j in places]
        yield [f"Marks for {marks.names[item]}", *cells, ""]


def _panel(answer: Answer, item: int) -> Iterator[str]:
    if (marks := answer.marks) is None:
        return
    yield f"The panel had {counted(len(marks.panel.experts), 'evaluator')}."
    if absent := np.count_nonzero(marks.absences[:, 0] == item):
        yield f"{absent} of them did not mark this item."
    if uncounted := np.count_nonzero(marks.panel.weights == 0):
        yield f"The marks of {uncounted} of them count for no item."
    yield marks.merging


def _rules(ranking: Ranking, places: list[int]) -> list[str]:
    """Each formula in words alone, since its figures may be another bidder's price."""
    if ranking.method != "points":
        return [f"Scores are by the method {ranking.method}, and are no sum of points."]
    functions = map(ranking.value_functions.__getitem__, places)
    rules = {f.criterion.name: _OFFSET if f.rule == "offset" else f.in_words for f in functions}
    intro = "A score is out of 100. Each criterion earns a share of its weight, which is for"
    return [intro, *rule_lines(rules)]
