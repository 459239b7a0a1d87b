"""The ranking that the sliders move, and all that the page's script is given."""

import re

import attrs
import numpy as np

from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.item import nearest_items
from ifsclust.errors import listed
from ifsclust.ranking.dominance import LISTED_IN_FULL
from ifsclust.ranking.methods import ROUNDING
from ifsclust.report.answer import NAME_WIDTH, SENTENCE_WIDTH, Answer
from ifsclust.report.listing import Listing, WeightedSum, why_not_adjustable
from ifsclust.report.names import shortened
from ifsclust.report.page.charts import Charts
from ifsclust.report.page.content import Row
from ifsclust.report.points import item_score, part_points, score_parts, sole_amount
from ifsclust.values import Floats

# A ranking of up to _IN_FULL items is shown whole. Of a longer one, the first _LEADERS are.
_IN_FULL, _LEADERS = 25, 15
# How many segments a score's bar may have, which is as many as page.css has colors for.
_PARTS = 9
_NEAREST = 3
# A name that --weights reads as it is, and that any shell leaves alone in double quotes.
_PLAIN = re.compile(r"\w[\w ()./-]{0,69}")


@attrs.frozen(eq=False)
class Scoreboard:
    """The best items, and how their scores add up.

    Attributes:
        leaders: The best items' positions in the listing.
        fixed: Why there are no sliders, if there are none.
        card: The numbers behind the sliders.
        parts: The segments of a score's bar. Each has a name and its criteria's indices in `card`.
    """

    leaders: list[int]
    fixed: str
    card: WeightedSum | None = None
    parts: dict[str, list[int]] = attrs.field(factory=dict)

    def points(self, at: int, score: float) -> list[tuple[float, str]]:
        """A listed item's points on each part: exact, and as shown, so that they add up."""
        assert self.card is not None
        points, parts = self.card.weights * self.card.values[:, at], [*self.parts.values()]
        shown = part_points(parts, points, ~self.card.known[:, at], score)
        return [(points[part].sum(), text) for part, text in zip(parts, shown, strict=True)]

    def part_of(self, k: int) -> int:
        return next(part for part, places in enumerate(self.parts.values()) if k in places)


def scoreboard(answer: Answer, listing: Listing) -> Scoreboard | None:
    if (ranking := answer.ranking) is None:
        return None
    ranks = ranking.ranks[listing.rows]
    order = [at for at in np.lexsort([listing.rows, ranks]).tolist() if ranks[at]]
    leaders = order[: _shown(len(ranks))]
    if reason := why_not_adjustable(ranking):
        return Scoreboard(leaders, reason)
    card = WeightedSum.of(ranking, listing.rows)
    parts = score_parts(dict(enumerate(card.criteria)), card.weights, _PARTS)
    return Scoreboard(leaders, "", card, parts)


def _shown(count: int) -> int:
    return count if count <= _IN_FULL else _LEADERS


def data(
    answer: Answer, listing: Listing, board: Scoreboard | None, charts: Charts, command: str
) -> Row:
    """The JSON for the script. Items refer to each other by their position in the listing."""
    grouping, columns = answer.grouping, listing.columns
    sole = answer.ranking and sole_amount(answer.ranking)
    places = {row: at for at, row in enumerate(listing.rows.tolist())}
    return {
        "criteria": [
            {
                "name": answer.short(column.criterion.name),
                "order": _order(kind_of(column.criterion).score(column.cells)),
            }
            for column in columns
        ],
        "groups": [
            {"name": group.name, "label": shortened(group.label, NAME_WIDTH)}
            for group in (grouping.groups if grouping else ())
        ],
        "items": [_item(answer, listing, places, row) for row in places],
        "inPoints": answer.ranking is not None and answer.ranking.method == "points",
        "soleAmount": sole and answer.short(sole.name),
        "command": command,
        "total": len(answer.table),
        "texts": [shortened(name, NAME_WIDTH) for name in answer.described.columns],
        "spots": {
            size: [[places.get(row), *spot] for row, spot in spots.items()]
            for size, spots in charts.spots.items()
        },
        "card": board and board.card and _card(answer, board, board.card),
    }


def _order(scores: Floats) -> list[int | None]:
    """Each cell's rank among the distinct cells, by which the script sorts a column."""
    places = np.unique(scores, return_inverse=True)[1].tolist()
    return [None if np.isnan(score) else at for score, at in zip(scores, places, strict=True)]


def _item(answer: Answer, listing: Listing, places: dict[int, int], row: int) -> Row:
    table, grouping, ranking = answer.table, answer.grouping, answer.ranking
    texts = [column[row] for column in answer.described]
    item: Row = {
        "row": row,
        "name": answer.name(row),
        "hint": answer.hint(row),
        "cells": [column.words[places[row]] for column in listing.columns],
        "texts": [shortened(text or "", SENTENCE_WIDTH) for text in texts],
    }
    if grouping is not None and (label := int(grouping.labels[row])) >= 0:
        grades = grouping.memberships[row]
        largest = np.argsort(-grades, kind="stable")[:4].tolist()
        nearest = nearest_items(grouping, row, _NEAREST, listing.rows)
        item["group"] = label
        item["grades"] = [(k, round(grades[k], 2)) for k in largest if grades[k] >= 0.005]
        item["nearest"] = [places[other] for other in nearest.tolist()]
        if grouping.stability is not None and not np.isnan(kept := grouping.stability.items[row]):
            item["kept"] = round(kept, 2)
    if ranking is not None and ranking.ranks[row]:
        item["rank"], item["score"] = int(ranking.ranks[row]), float(ranking.scores[row])
        item["shown"] = item_score(ranking, row)
        if len(table) <= LISTED_IN_FULL and (better := ranking.dominated_by[row]):
            names = [f"Item {n}" if answer.numbered else answer.short(n) for n in better[:3]]
            item["beaten"] = listed(names, 3, len(better))
    return item


def _card(answer: Answer, board: Scoreboard, card: WeightedSum) -> Row:
    names = [criterion.name for criterion in answer.table.criteria]
    return {
        "places": card.places,
        "weights": card.weights.tolist(),
        "values": card.values.T.tolist(),
        "blanks": [np.flatnonzero(~known).tolist() for known in card.known.T],
        "parts": [
            {"name": shortened(name, NAME_WIDTH), "places": places}
            for name, places in board.parts.items()
        ],
        "categories": [
            {"name": shortened(name, NAME_WIDTH), "places": list(range(run.start, run.stop))}
            for name, run in card.categories.items()
        ],
        "keys": names if all(map(_PLAIN.fullmatch, names)) else None,
        "leaders": _shown(card.values.shape[1]),
        "rounding": ROUNDING,
    }
